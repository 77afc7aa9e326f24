//! Drives the `adb` program: lists phones, installs and starts a game, and forwards a port to it.

mod app;
mod devices;
mod failures;
mod pairing;

use std::ffi::OsStr;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub use app::Launch;
pub use devices::{Device, DeviceState};
pub use pairing::Pairing;

use crate::error::{Result, failed};
use crate::files::path_from_env;
use crate::process::{Output, find_program, run};
use crate::{Abi, Job};

const COMMAND_LIMIT: Duration = Duration::from_secs(30);
/// The timeout for optional queries, to a phone that may have left the network.
const QUESTION_LIMIT: Duration = Duration::from_secs(5);
/// The install timeout: enough for a large game on a slow network, and a phone that asks its owner first.
const INSTALL_LIMIT: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Debug)]
pub struct Adb {
    program: PathBuf,
}

impl Adb {
    /// Takes `TICKLOFT_ADB`, or looks on `PATH` and then where an Android SDK is usually kept.
    pub fn find() -> Result<Self> {
        if let Some(program) = path_from_env("TICKLOFT_ADB") {
            return if program.is_file() {
                Ok(Self { program })
            } else {
                Err(failed!("There is no adb at {}. Correct or unset TICKLOFT_ADB.", program.display()))
            };
        }
        let sdks = [
            path_from_env("ANDROID_HOME"),
            path_from_env("ANDROID_SDK_ROOT"),
            dirs::home_dir().map(|home| home.join("Android/Sdk")),
            dirs::home_dir().map(|home| home.join("Library/Android/sdk")),
            dirs::data_local_dir().map(|data| data.join("Android/Sdk")),
        ];
        let program = find_program("adb", sdks.into_iter().flatten().map(|sdk| sdk.join("platform-tools")));
        program.map(|program| Self { program }).ok_or_else(|| {
            failed!(
                "adb was not found, and it is needed to reach a phone. Install it (Debian and Ubuntu: `sudo apt \
                 install adb`; elsewhere: Android's Platform-Tools) and put it on PATH, or set TICKLOFT_ADB to it."
            )
        })
    }

    /// Every phone that adb knows of, usable or not. One that it reaches in several ways is listed once.
    pub fn devices(&self, job: &Job) -> Result<Vec<Device>> {
        let identity = |device: &Device| {
            // Use both ids: cheap phones share serial numbers, and emulators from one snapshot share a boot id.
            let command = "getprop ro.serialno; cat /proc/sys/kernel/random/boot_id";
            let phone = Phone { adb: self.clone(), device: device.clone() };
            let output = phone.run(&["shell", command], QUESTION_LIMIT, job).ok()?;
            output.success.then_some(output.stdout)
        };
        let devices = devices::without_repeats(self.listing(job)?, identity);
        job.check().map(|()| devices)
    }

    /// The phone with this serial, or the only usable one.
    pub fn phone(&self, serial: Option<&str>, job: &Job) -> Result<Phone> {
        let devices = if serial.is_some() { self.listing(job)? } else { self.devices(job)? };
        Ok(Phone { adb: self.clone(), device: devices::choose(devices, serial)? })
    }

    /// Every entry of `adb devices`, in which one phone may appear several times.
    fn listing(&self, job: &Job) -> Result<Vec<Device>> {
        Ok(devices::parse(&failures::check(self.run(&["devices", "-l"], job)?, "list phones")?))
    }

    fn run(&self, arguments: &[&str], job: &Job) -> Result<Output> {
        run(Command::new(&self.program).args(arguments), job, Some(COMMAND_LIMIT), |_| ())
    }
}

/// A phone that was ready when it was chosen.
#[derive(Clone, Debug)]
pub struct Phone {
    adb: Adb,
    device: Device,
}

impl Phone {
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Installs or updates the app, keeping its saved games. Never uninstalls.
    pub fn install(&self, apk: &Path, job: &Job) -> Result<()> {
        // -d lets a debug app go back to a lower version code, as after switching branches.
        let arguments = ["install".as_ref(), "-r".as_ref(), "-d".as_ref(), apk.as_os_str()];
        self.check(self.run::<&OsStr>(&arguments, INSTALL_LIMIT, job)?, "install the game").map(drop)
    }

    /// The supported ABI that the phone prefers.
    pub fn abi(&self, job: &Job) -> Result<Abi> {
        let list = self.shell("getprop ro.product.cpu.abilist", "ask for the processor", job)?;
        devices::best_abi(&list).ok_or_else(|| {
            let known = Abi::ALL.map(Abi::name).join(", ");
            failed!("{} runs only {:?}, and Tickloft has players for {known}.", self.device, list.trim())
        })
    }

    /// The names of the abstract Unix sockets on the phone that start with `prefix`.
    pub fn sockets(&self, prefix: &str, job: &Job) -> Result<Vec<String>> {
        let table = self.shell("cat /proc/net/unix", "look for a running game", job)?;
        let names = table.lines().filter_map(|row| row.split_whitespace().nth(7)?.strip_prefix('@'));
        let mut names: Vec<_> = names.filter(|name| name.starts_with(prefix)).map(String::from).collect();
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// Opens a local port that leads to an abstract Unix socket on the phone.
    ///
    /// While nothing listens there, a connection to the port succeeds and then reads end-of-file.
    pub fn forward(&self, socket: &str, job: &Job) -> Result<Forward> {
        // The command cannot be cancelled, or it could leave a forward that nobody knows to remove.
        job.check()?;
        let arguments = ["forward", "tcp:0", &format!("localabstract:{socket}")];
        let answer =
            self.check(self.run(&arguments, COMMAND_LIMIT, &Job::quiet())?, "open a port to the game")?;
        let port = answer.lines().find_map(|line| line.trim().parse().ok());
        let port =
            port.ok_or_else(|| failed!("adb did not say which port it opened. Install a newer adb."))?;
        Ok(Forward { phone: self.clone(), port })
    }

    /// What a command prints on the phone. `action` completes "Could not …".
    fn shell(&self, command: &str, action: &str, job: &Job) -> Result<String> {
        self.check(self.run(&["shell", command], COMMAND_LIMIT, job)?, action)
    }

    fn run<T: AsRef<OsStr>>(&self, arguments: &[T], limit: Duration, job: &Job) -> Result<Output> {
        run(
            Command::new(&self.adb.program).args(["-s", &self.device.serial]).args(arguments),
            job,
            Some(limit),
            |_| (),
        )
    }

    fn check(&self, output: Output, action: &str) -> Result<String> {
        failures::check(output, &format!("{action} on {}", self.device))
    }
}

/// A forwarded port, which is closed when this is dropped.
#[derive(Debug)]
pub struct Forward {
    phone: Phone,
    port: u16,
}

impl Forward {
    pub fn address(&self) -> SocketAddr {
        (Ipv4Addr::LOCALHOST, self.port).into()
    }
}

impl Drop for Forward {
    fn drop(&mut self) {
        // This fails if the phone has gone, in which case adb has closed the port itself.
        let arguments = ["forward", "--remove", &format!("tcp:{}", self.port)];
        let _ = self.phone.run(&arguments, Duration::from_secs(5), &Job::quiet());
    }
}
