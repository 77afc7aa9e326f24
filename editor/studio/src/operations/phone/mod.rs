//! The Android jobs that the command line and the editor share: run on a phone, and watch a running game.
//!
//! Each blocks until it is done, reports through its [`Job`], and can be cancelled from another thread.

pub(crate) mod scenarios;

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tickloft_bake::Baked;
use tickloft_export::adb::{Adb, Device, Forward, Launch, Phone};
use tickloft_export::{AppId, Error, Job, Result, Variant};
use tickloft_player::link::{Address, Client, Status};
use tickloft_project::Project;
use tickloft_shared::link::phone_socket;

use crate::operations::export::{ExportFormat, Request};

/// How long to wait for a game to answer: enough for a slow phone's first start of a large game.
const ANSWER_LIMIT: Duration = Duration::from_secs(30);
/// How long Android may take to give a started app its process.
const PROCESS_LIMIT: Duration = Duration::from_secs(5);
const PROCESS_LOOK_EVERY: Duration = Duration::from_millis(500);

/// The live link to a game on a phone. Dropping it closes the port, and leaves the game running.
pub(crate) struct Connection {
    pub client: Client,
    pub device: Device,
    /// The launch, if the studio started the game.
    launch: Option<Box<Launch>>,
    _forward: Forward,
}

/// A debug app for one phone, in a temporary folder.
pub(crate) struct DebugApk {
    id: AppId,
    path: PathBuf,
    _folder: TempDir,
}

/// Exports a debug app that holds only the player that `phone` needs.
pub(crate) fn export_for(
    phone: &Phone,
    project: &Project,
    baked: &Baked,
    scenarios: Vec<Vec<u8>>,
    job: &Job,
) -> Result<DebugApk> {
    let folder = tempfile::tempdir()
        .map_err(|error| Error::Failed(format!("Cannot make a temporary folder for the APK: {error}.")))?;
    let (abis, output) = (vec![phone.abi(job)?], folder.path().join("game.apk"));
    let request =
        Request { kind: ExportFormat::Apk, variant: Variant::Debug, abis, scenarios, key: None, output };
    let id = request.run(project, baked, &mut || None, job)?.app_id.expect("an APK has an id");
    Ok(DebugApk { id, path: request.output, _folder: folder })
}

impl DebugApk {
    pub fn install(self, phone: &Phone, job: &Job) -> Result<AppId> {
        job.step(format!("Installing on {}", phone.device()))?;
        phone.install(&self.path, job).map(|()| self.id)
    }
}

/// Exports a debug app, installs and starts it, and connects to it. With no `serial`, the only ready phone is used.
///
/// If no frame arrives, `warn` is given the phone's log and the game is started once more. A player that died in a
/// graphics driver then takes the other API.
pub(crate) fn run(
    project: &Project,
    baked: &Baked,
    serial: Option<&str>,
    warn: &mut dyn FnMut(String),
    job: &Job,
) -> Result<Connection> {
    let phone = find_phone(serial, job)?;
    let app = export_for(&phone, project, baked, Vec::new(), job)?.install(&phone, job)?;
    let mut start = |step: &str, is_last: bool| {
        job.step(step)?;
        let launch = phone.launch(&app, job)?;
        let mut connection = Connection::open(&phone, &phone_socket(app.as_str()), job)?;
        connection.launch = Some(launch.clone().into());
        let (mut process, mut looked) = (Process::default(), Instant::now());
        let mut died = false;
        connection.wait(job, |client| {
            if looked.elapsed() > PROCESS_LOOK_EVERY {
                (died, looked) = (process.has_ended(&launch, job)?, Instant::now());
            }
            Ok(died || client.has_heard_frame())
        })?;
        if !died && connection.client.has_heard_frame() {
            return Ok(Some(connection));
        }
        let device = phone.device();
        let why = match died {
            true => format!("The game on {device} died as it started."),
            false => format!(
                "The game on {device} has drawn no frame. Unlock the phone and bring the game to the front."
            ),
        };
        let why = with_log(&why, &launch, job)?;
        // A game that answers is most likely behind the lock screen, and its frames will come.
        let answers = !died && connection.client.status() == Status::Connected;
        if is_last && !answers {
            return Err(Error::Failed(why));
        }
        warn(why);
        Ok(is_last.then_some(connection))
    };
    match start("Starting the game", false)? {
        Some(connection) => Ok(connection),
        None => Ok(start("Starting the game once more", true)?.expect("the last start connects or fails")),
    }
}

/// Connects to the debug game that is already running on a phone.
pub(crate) fn watch(serial: Option<&str>, job: &Job) -> Result<Connection> {
    let phone = find_phone(serial, job)?;
    let (device, prefix) = (phone.device(), phone_socket(""));
    match &phone.sockets(&prefix, job)?[..] {
        [socket] => {
            let connection = Connection::open(&phone, socket, job)?;
            connection.wait(job, |client| Ok(client.status() == Status::Connected))?;
            match connection.client.status() {
                Status::Connected => Ok(connection),
                status => Err(Error::Failed(format!(
                    "The game on {device} does not answer, and the studio is still {status}. Unlock the phone and \
                     bring the game to the front. If it has closed, `adb logcat -d -s Tickloft` says why."
                ))),
            }
        }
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

impl Connection {
    fn open(phone: &Phone, socket: &str, job: &Job) -> Result<Self> {
        job.step("Connecting to the game")?;
        let forward = phone.forward(socket, job)?;
        let client = Client::connect(Address::Tcp { address: forward.address(), token: String::new() });
        Ok(Self { client, device: phone.device().clone(), launch: None, _forward: forward })
    }

    /// What the phone has logged of a game that the studio started, if the game has crashed since.
    pub fn crash_log(&self, job: &Job) -> Option<String> {
        let log = self.launch.as_ref()?.crash_log(job).ok()?;
        // A line begins with its priority: fatal, error or warning.
        log.lines().any(|line| line.starts_with(['F', 'E'])).then_some(log)
    }

    /// Returns when `done` says so, or after [`ANSWER_LIMIT`].
    fn wait(&self, job: &Job, mut done: impl FnMut(&Client) -> Result<bool>) -> Result<()> {
        let began = Instant::now();
        while !done(&self.client)? && began.elapsed() < ANSWER_LIMIT {
            if let Status::Rejected(why) = self.client.status() {
                return Err(Error::Failed(format!("Cannot watch the game on {}: {why}", self.device)));
            }
            job.check()?;
            thread::sleep(Duration::from_millis(20));
        }
        Ok(())
    }
}

/// Tells an app's process that has ended from one that has yet to begin.
#[derive(Default)]
struct Process {
    first_look: Option<Instant>,
    seen: bool,
}

impl Process {
    fn has_ended(&mut self, launch: &Launch, job: &Job) -> Result<bool> {
        let waited = self.first_look.get_or_insert_with(Instant::now).elapsed();
        let running = launch.is_running(job)?;
        self.seen |= running;
        Ok(!running && (self.seen || waited > PROCESS_LIMIT))
    }
}

/// `why`, and then what the phone has logged of trouble since the launch.
fn with_log(why: &str, launch: &Launch, job: &Job) -> Result<String> {
    let log = launch.crash_log(job)?;
    Ok(if log.is_empty() { why.into() } else { format!("{why} The phone's log says:\n{log}") })
}
