//! The Android jobs that the command line and the editor share: run on a phone, and watch a running game.
//!
//! Each blocks until it is done, reports through its [`Job`], and can be cancelled from another thread.

use std::thread;
use std::time::{Duration, Instant};

use tickloft_export::adb::{Adb, Device, Forward, Phone};
use tickloft_export::{Error, Job, Result, Variant};
use tickloft_player::link::{Address, Client, Status};
use tickloft_project::{Baked, Project};
use tickloft_shared::link::phone_socket;

use crate::export::{Kind, Request};

/// A slow phone's first start of a large game.
const ANSWER_LIMIT: Duration = Duration::from_secs(30);

/// The live link to a game on a phone. Dropping it closes the port, and leaves the game running.
pub(crate) struct Connection {
    pub client: Client,
    pub device: Device,
    _forward: Forward,
}

/// Exports a debug app, installs and starts it, and connects to it. With no `serial`, the only ready phone is used.
pub(crate) fn run(project: &Project, baked: &Baked, serial: Option<&str>, job: &Job) -> Result<Connection> {
    let phone = find_phone(serial, job)?;
    let folder = tempfile::tempdir()
        .map_err(|error| Error::Failed(format!("Cannot make a temporary folder for the APK: {error}.")))?;
    let apk = folder.path().join("game.apk");
    // An emulator runs the computer's own kind of code.
    let x86_64 = cfg!(target_arch = "x86_64") && phone.device().serial.starts_with("emulator-");
    let request =
        Request { kind: Kind::Apk, variant: Variant::Debug, x86_64, key: None, output: apk.clone() };
    let app_id = request.run(project, baked, &mut || None, job)?.app_id.expect("an APK has an id");
    job.step(format!("Installing on {}", phone.device()))?;
    phone.install(&apk, job)?;
    job.step("Starting the game")?;
    phone.launch(&app_id, job)?;
    connect(&phone, &phone_socket(app_id.as_str()), job)
}

/// Connects to the debug game that is already running on a phone.
pub(crate) fn watch(serial: Option<&str>, job: &Job) -> Result<Connection> {
    let phone = find_phone(serial, job)?;
    let (device, prefix) = (phone.device(), phone_socket(""));
    match &phone.sockets(&prefix, job)?[..] {
        [socket] => connect(&phone, socket, job),
        [] => Err(Error::Failed(format!(
            "No Tickloft game is running on {device}. Start one with `tickloft run PROJECT --android`; a release \
             has no live link."
        ))),
        several => {
            let games: Vec<_> = several.iter().map(|socket| &socket[prefix.len()..]).collect();
            Err(Error::Failed(format!(
                "Several games are running on {device}: {}. Swipe the others away from the recent apps.",
                games.join(", ")
            )))
        }
    }
}

fn find_phone(serial: Option<&str>, job: &Job) -> Result<Phone> {
    job.step("Looking for a phone")?;
    Adb::find()?.phone(serial, job)
}

fn connect(phone: &Phone, socket: &str, job: &Job) -> Result<Connection> {
    job.step("Connecting to the game")?;
    let forward = phone.forward(socket, job)?;
    let client = Client::connect(Address::Tcp { address: forward.address(), token: String::new() });
    let (device, start) = (phone.device().clone(), Instant::now());
    loop {
        match client.status() {
            Status::Connected => return Ok(Connection { client, device, _forward: forward }),
            Status::Rejected(why) => {
                return Err(Error::Failed(format!("Cannot watch the game on {device}: {why}")));
            }
            Status::Waiting(why) if start.elapsed() > ANSWER_LIMIT => {
                return Err(Error::Failed(format!(
                    "The game on {device} does not answer: {why}. Unlock the phone and bring the game to the front. \
                     If it has closed, `adb logcat -d -s Tickloft` says why."
                )));
            }
            Status::Waiting(_) => job.check()?,
        }
        thread::sleep(Duration::from_millis(20));
    }
}
