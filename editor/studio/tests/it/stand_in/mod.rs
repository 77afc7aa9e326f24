//! A stand-in for a phone. The real adb talks to it, and it plays an installed APK's own pack in the desktop player.
//!
//! ```text
//! stand_in::isolated(|| {
//!     let phone = StandIn::plug_in();
//!     // Run the studio, in this process or as a command.
//! });
//! ```

mod isolation;
mod wire;

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

pub use isolation::isolated;
use tempfile::TempDir;
use tickloft_shared::link::phone_socket;
use wire::Service;

pub struct StandIn {
    pub serial: String,
    phone: Arc<Phone>,
}

struct Phone {
    /// Holds `<app id>.apk` for each installed app.
    storage: TempDir,
    game: Mutex<Option<Child>>,
    install_failure: Mutex<Option<&'static str>>,
}

impl StandIn {
    /// Starts a phone, and waits until adb lists it.
    pub fn plug_in() -> Self {
        assert!(isolation::is_isolated(), "wrap the test in stand_in::isolated");
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let serial = listener.local_addr().unwrap().to_string();
        let phone = Arc::new(Phone {
            storage: TempDir::new().unwrap(),
            game: None.into(),
            install_failure: None.into(),
        });
        let served = Arc::clone(&phone);
        thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                // It ends with an error whenever adb hangs up.
                let _ = wire::serve(connection, |name| served.open(name));
            }
        });
        adb(&["connect", &serial]);
        adb(&["-s", &serial, "wait-for-device"]);
        Self { serial, phone }
    }

    /// The APK that adb installed under this id.
    pub fn installed(&self, app_id: &str) -> Option<Vec<u8>> {
        fs::read(self.phone.apk(app_id)).ok()
    }

    /// Makes the package manager answer every install with this code.
    pub fn refuse_installs(&self, code: &'static str) {
        *self.phone.install_failure.lock().unwrap() = Some(code);
    }

    /// Starts a game as if it had been installed earlier, and tapped.
    pub fn start_game(&self, app_id: &str, pack: &[u8]) {
        self.phone.start(app_id, pack).unwrap();
    }

    /// Ends the running game, as swiping it away would.
    pub fn close_game(&self) {
        self.phone.stop();
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.phone.stop();
    }
}

/// What adb prints for these arguments.
pub fn adb(arguments: &[&str]) -> String {
    assert!(isolation::is_isolated(), "wrap the test in stand_in::isolated");
    String::from_utf8(output_of(Command::new("adb").args(arguments)).unwrap()).unwrap()
}

impl Phone {
    fn open(self: &Arc<Self>, service: &str) -> Option<Service> {
        let phone = Arc::clone(self);
        let (kind, request) = service.split_once(':')?;
        let request = request.to_owned();
        match kind.split(',').next()? {
            "localabstract" => bridge(&request),
            "exec" => {
                let size = request.strip_prefix("cmd package 'install'")?.split_once(" -S ")?.1;
                let mut apk = vec![0; size.split(' ').next()?.parse().ok()?];
                Some(Box::new(move |mut input, mut output| {
                    input.read_exact(&mut apk)?;
                    match phone.install(&apk) {
                        Ok(()) => output.write_all(b"Success\n"),
                        Err(code) => output.write_all(format!("Failure [{code}]\n").as_bytes()),
                    }
                }))
            }
            "shell" => Some(Box::new(move |_input, mut output| {
                // Version 2 of the shell protocol: packets of standard output (1), error (2) and exit status (3).
                let (stream, text, status) = match phone.shell(&request) {
                    Ok(text) => (1, text, 0),
                    Err(error) => (2, format!("Error: {error}\n"), 1),
                };
                let packet =
                    |kind: u8, data: &[u8]| [&[kind][..], &(data.len() as u32).to_le_bytes(), data].concat();
                output.write_all(&[packet(stream, text.as_bytes()), packet(3, &[status])].concat())
            })),
            _ => None,
        }
    }

    fn apk(&self, app_id: &str) -> PathBuf {
        self.storage.path().join(format!("{app_id}.apk"))
    }

    fn install(&self, apk: &[u8]) -> Result<(), &'static str> {
        self.install_failure.lock().unwrap().map_or(Ok(()), Err)?;
        let incoming = self.apk("incoming");
        fs::write(&incoming, apk).unwrap();
        output_of(Command::new("apksigner").arg("verify").arg(&incoming))
            .map_err(|_| "INSTALL_PARSE_FAILED_NO_CERTIFICATES")?;
        let app_id = output_of(Command::new("aapt2").args(["dump", "packagename"]).arg(&incoming))
            .map_err(|_| "INSTALL_PARSE_FAILED_BAD_MANIFEST")?;
        fs::rename(incoming, self.apk(String::from_utf8_lossy(&app_id).trim())).unwrap();
        Ok(())
    }

    fn shell(&self, command: &str) -> io::Result<String> {
        if command == "cat /proc/net/unix" {
            return fs::read_to_string("/proc/net/unix");
        }
        let unknown = || io::Error::other(format!("the stand-in cannot run `{command}`"));
        let component = command.strip_prefix("am start -S -n ").ok_or_else(unknown)?;
        let app_id = component.strip_suffix("/android.app.NativeActivity").ok_or_else(unknown)?;

        self.start(
            app_id,
            &output_of(Command::new("unzip").arg("-p").arg(self.apk(app_id)).arg("assets/game.pack"))?,
        )?;
        Ok(format!("Starting: Intent {{ cmp={component} }}\n"))
    }

    fn start(&self, app_id: &str, pack: &[u8]) -> io::Result<()> {
        self.stop();
        let path = self.storage.path().join("game.pack");
        fs::write(&path, pack)?;
        let mut player = crate::tickloft();
        player.arg("play").arg(path).args(["--no-window", "--listen", &format!("@{}", phone_socket(app_id))]);
        *self.game.lock().unwrap() = Some(player.stdin(Stdio::null()).spawn()?);
        Ok(())
    }

    fn stop(&self) {
        if let Some(mut game) = self.game.lock().unwrap().take() {
            let _ = game.kill();
            let _ = game.wait();
        }
    }
}

/// Joins a stream to an abstract socket, or refuses it if nothing listens there.
fn bridge(name: &str) -> Option<Service> {
    let socket = UnixStream::connect_addr(&SocketAddr::from_abstract_name(name).ok()?).ok()?;
    Some(Box::new(move |mut input, mut output| {
        let mut to_game = socket.try_clone()?;
        thread::spawn(move || {
            let _ = io::copy(&mut input, &mut to_game);
            to_game.shutdown(Shutdown::Both)
        });
        io::copy(&mut &socket, &mut output).map(drop)
    }))
}

fn output_of(command: &mut Command) -> io::Result<Vec<u8>> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(io::Error::other(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr))))
}
