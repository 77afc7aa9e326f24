//! The Android jobs that the command line and the editor share: export, run on a phone, and watch a running game.
//!
//! Each blocks until it is done, reports through its [`Job`], and can be cancelled from another thread.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use tickloft_export::adb::{Adb, Device, Forward, Phone};
use tickloft_export::{
    App, AppId, Error, Job, Orientation, Result, SigningKey, Variant, player_library, signed_apk,
    write_atomically,
};
use tickloft_player::link::{Address, Client, Status};
use tickloft_project::{Project, document};
use tickloft_shared::link::phone_socket;
use tickloft_shared::pack::Pack;

/// A slow phone's first start of a large game.
const ANSWER_LIMIT: Duration = Duration::from_secs(30);

pub(crate) enum Signing {
    Debug,
    /// With the user's own release key, unless another is named.
    Release {
        key: Option<PathBuf>,
    },
}

pub(crate) struct Exported {
    pub app_id: AppId,
    pub bytes: usize,
    pub player_bytes: usize,
    pub pack_bytes: usize,
}

/// The live link to a game on a phone. Dropping it closes the port, and leaves the game running.
pub(crate) struct Connection {
    pub client: Client,
    pub device: Device,
    _forward: Forward,
}

/// Writes a signed APK of `pack`, which was baked from `project`.
pub(crate) fn export_apk(
    project: &Project,
    pack: &Pack,
    signing: Signing,
    path: &Path,
    job: &Job,
) -> Result<Exported> {
    // Whatever can fail at once does so before the player's long first build.
    if let Some(plugin) = pack.header.plugins.first() {
        return Err(Error::Failed(format!(
            "The game uses the Rust plugin \"{plugin}\", which the Android player cannot include yet. Remove its \
             components to export an APK."
        )));
    }
    let (variant, key) = match signing {
        Signing::Debug => (Variant::Debug, SigningKey::debug()?),
        Signing::Release { key } => {
            (Variant::Release, SigningKey::release(&key.map_or_else(SigningKey::release_path, Ok)?)?)
        }
    };
    let app = describe(project, variant)?;
    app.check()?;
    let player = player_library(variant, job)?;
    job.step("Packing and signing")?;
    let pack = pack.to_bytes();
    let apk = signed_apk(&app, &player, &pack, &key)?;
    job.check()?;
    write_atomically(path, &apk)?;
    Ok(Exported { app_id: app.id, bytes: apk.len(), player_bytes: player.len(), pack_bytes: pack.len() })
}

/// Exports a debug app, installs and starts it, and connects to it. With no `serial`, the only ready phone is used.
pub(crate) fn run(project: &Project, pack: &Pack, serial: Option<&str>, job: &Job) -> Result<Connection> {
    let phone = find_phone(serial, job)?;
    let folder = tempfile::tempdir()
        .map_err(|error| Error::Failed(format!("Cannot make a temporary folder for the APK: {error}.")))?;
    let apk = folder.path().join("game.apk");
    let app_id = export_apk(project, pack, Signing::Debug, &apk, job)?.app_id;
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

fn describe(project: &Project, variant: Variant) -> Result<App> {
    let app = project.app();
    let read_icon = |path: &PathBuf| {
        let picture = image::ImageReader::open(path).and_then(image::ImageReader::with_guessed_format);
        let picture = picture.map_err(image::ImageError::from).and_then(image::ImageReader::decode);
        picture.map_err(|error| Error::Failed(format!("Cannot read the icon {}: {error}", path.display())))
    };
    Ok(App {
        id: AppId::new(&app.id, variant)?,
        variant,
        label: app.label,
        version_name: app.version_name,
        version_code: app.version_code,
        orientation: match app.orientation {
            document::Orientation::Portrait => Orientation::Portrait,
            document::Orientation::Landscape | document::Orientation::Auto => Orientation::Landscape,
            document::Orientation::Any => Orientation::Any,
        },
        icon: app.icon.as_ref().map(read_icon).transpose()?.map(image::DynamicImage::into_rgba8),
    })
}
