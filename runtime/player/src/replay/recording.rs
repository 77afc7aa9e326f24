//! A recording together with its file, so that an error can show the line that it is about.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{MAX_REPLAY_BYTES, Replay, ReplayError};

pub struct Recording {
    /// The file's path, for error messages.
    pub path: String,
    pub bytes: Vec<u8>,
    pub replay: Arc<Replay>,
}

impl Recording {
    /// The warning for a recording whose hashes another version of the simulation made.
    pub fn uncompared(&self) -> Option<ReplayError> {
        let (then, now) =
            (self.replay.outcome.other_simulation()?, tickloft_shared::replay::SIMULATION_VERSION);
        let message = format!(
            "its hashes are of version {then} of the simulation, and this is version {now}, so they were not compared"
        );
        Some(
            ReplayError::new(message)
                .help("see that it still plays as it should, and run `tickloft test --bless`"),
        )
    }

    /// Reads and parses a recording's file. The error is ready to print.
    pub fn open(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(MAX_REPLAY_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|error| format!("error: cannot read {}: {error}", path.display()))?;
        Self::from_bytes(path.display().to_string(), bytes)
    }

    pub fn from_bytes(path: String, bytes: Vec<u8>) -> Result<Self, String> {
        let replay = Replay::from_bytes(&bytes).map_err(|error| error.render("error", &path, &bytes))?;
        Ok(Self { path, bytes, replay: Arc::new(replay) })
    }

    /// Formats an error with its source line and a caret. `label` is `error` or `warning`.
    pub fn render(&self, label: &str, error: &ReplayError) -> String {
        error.render(label, &self.path, &self.bytes)
    }

    /// An error for each name in the recording that the pack lacks.
    pub fn misfits(&self, pack: &Pack) -> Vec<ReplayError> {
        self.replay.misfits(pack, str::from_utf8(&self.bytes).unwrap_or_default())
    }
}
