//! A game in a window of its own: the studio's program, started again to play a pack.
//!
//! The player makes its own token, as it always does, and writes it to a pipe that only the editor reads. So the token is
//! on no command line, in no environment and in no file.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tickloft_bake::Baked;
use tickloft_export::{Error, Job};
use tickloft_player::desktop::{BEFORE_ADDRESS, Edition, save_file};
use tickloft_player::link::{Address, Client};
use tickloft_shared::pack::Section;

use crate::context::tasks::{failed, threads};

/// How often a start looks for a cancellation.
const POLL: Duration = Duration::from_millis(50);

/// How long a game has to save and quit before it is killed.
const GRACE: Duration = Duration::from_secs(3);

/// The threads that wait for games which were asked to quit.
static CLOSING: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// Dropping it closes the game's standard input, at which the game saves and quits. The drop does not wait for that.
pub struct Window {
    /// `None` only while it is dropped.
    child: Option<Child>,
    /// Gives the last error on its standard error, once that has closed.
    errors: mpsc::Receiver<String>,
    /// Holds the pack, which the player reads as it plays.
    _folder: TempDir,
}

impl Window {
    /// Returns once the game listens. It keeps the save that `tickloft run` does.
    pub fn open(
        program: &Path,
        baked: &Baked,
        scene: Option<&str>,
        job: &Job,
    ) -> Result<(Client, Self), Error> {
        job.step("Opening the window")?;
        // The last game must have written its save before this one reads it.
        let closing = std::mem::take(&mut *CLOSING.lock().unwrap_or_else(PoisonError::into_inner));
        closing.into_iter().for_each(|thread| drop(thread.join()));
        let folder = TempDir::with_prefix("tickloft-").map_err(failed)?;
        let pack = folder.path().join("game.pack");
        let written =
            File::create(&pack).and_then(|mut file| Section::write_pack(&baked.sections, &mut file));
        written.map_err(|why| failed(format_args!("Cannot write {}: {why}", pack.display())))?;

        let mut command = Command::new(program);
        command.arg("play").arg(&pack).args(["--until-input-ends", "--listen", "127.0.0.1:0"]);
        command.args(scene.map(|scene| format!("--scene={scene}")));
        match save_file(&baked.pack, Edition::Development) {
            Some(save) => command.arg("--save-to").arg(save),
            None => command.arg("--no-save"),
        };
        let started = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut child =
            started.map_err(|why| failed(format_args!("Cannot start {}: {why}", program.display())))?;

        let said = BufReader::new(child.stderr.take().expect("it was piped"));
        let ((address_sender, addresses), (error_sender, errors)) = (mpsc::channel(), mpsc::sync_channel(1));
        // The console gets the game's lines over the link, but a pipe that nobody reads would stall it.
        threads::spawn("window", move || {
            let (mut address_sender, mut error) = (Some(address_sender), String::new());
            for line in said.split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&line);
                if let Some(address) =
                    line.strip_prefix(BEFORE_ADDRESS).and_then(|it| it.parse::<Address>().ok())
                {
                    address_sender.take().into_iter().for_each(|sender| drop(sender.send(address.clone())));
                } else if let Some(why) = line.strip_prefix("error: ") {
                    why.clone_into(&mut error);
                }
            }
            let _ = error_sender.send(error);
        });
        let mut window = Self { child: Some(child), errors, _folder: folder };
        loop {
            job.check()?;
            match addresses.recv_timeout(POLL) {
                Ok(address) => {
                    let client = Client::connect(address);
                    client.offer(&baked.sections);
                    return Ok((client, window));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(failed(window.why_it_failed())),
            }
        }
    }

    /// `None` while it runs.
    pub fn outcome(&mut self) -> Option<Result<(), String>> {
        let status = self.child.as_mut()?.try_wait().ok()??;
        Some(if status.success() { Ok(()) } else { Err(self.why_it_failed()) })
    }

    /// Call it once the player has ended, or is ending.
    fn why_it_failed(&mut self) -> String {
        let said = self.errors.recv_timeout(10 * POLL).ok().filter(|said| !said.is_empty());
        said.unwrap_or_else(|| match self.child.as_mut().map(Child::try_wait) {
            Some(Ok(Some(status))) => format!("The player ended with {status}."),
            _ => "The player ended without saying why.".into(),
        })
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        let Some(mut child) = self.child.take() else { return };
        drop(child.stdin.take());
        let thread = threads::spawn("closing", move || {
            let asked = Instant::now();
            while matches!(child.try_wait(), Ok(None)) && asked.elapsed() < GRACE {
                std::thread::sleep(POLL);
            }
            // Both fail only if it has already ended.
            let _ = (child.kill(), child.wait());
        });
        CLOSING.lock().unwrap_or_else(PoisonError::into_inner).push(thread);
    }
}
