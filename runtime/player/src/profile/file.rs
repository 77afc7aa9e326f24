//! Saves and opens capture files, and keeps a capture's recording as a test.
//!
//! The file is a header, a [`Run`], its [`Passes`] and its [`Handlers`] in postcard, and then the pack, if any.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tickloft_shared::header::Format;
use tickloft_shared::pack::{Pack, PackError, Section};
use tickloft_shared::replay::Replay;

use super::Capture;
use super::stored::{Handlers, Passes, Run};

/// A larger pack is left out of a capture.
const MAX_PACK_BYTES: u64 = 1 << 30;
/// Room for the largest pack, the longest recording and the frames.
const MAX_BYTES: u64 = 4 << 30;

impl Capture {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = postcard::to_extend(
            &(Run::of(self), Passes::of(self), Handlers::of(self)),
            Format::CAPTURE.header(),
        )
        .expect("a capture is plain data");
        let sections = self.pack.as_ref().map(|pack| pack.to_sections());
        let sections = sections.filter(|sections| Section::pack_len(sections) <= MAX_PACK_BYTES);
        file.extend(sections.and_then(|sections| Section::join(&sections).ok()).unwrap_or_default());
        file
    }

    /// Reads a capture's file. The error names it.
    pub fn open(path: &Path) -> Result<Self, String> {
        let read = || match fs::metadata(path)? {
            about if !about.is_file() => Err(io::Error::other("it is not a file")),
            about if about.len() > MAX_BYTES => Err(io::Error::other("it is too large to be a capture")),
            _ => fs::read(path),
        };
        let capture = read().map_err(|why| why.to_string()).and_then(|file| Self::from_bytes(&file));
        capture.map_err(|why| format!("{}: {why}", path.display()))
    }

    /// Frames, log and recording open in every later release. Packs do not, so an old capture may have none.
    pub fn from_bytes(file: &[u8]) -> Result<Self, String> {
        let damaged = || "the capture is damaged or cut short".to_owned();
        let (version, rest) = Format::CAPTURE.split(file).ok_or("this is not a Tickloft capture")?;
        if !Format::CAPTURE.reads(version) {
            return Err(format!(
                "{}; open it with the Tickloft that made it",
                Format::CAPTURE.refusal(version)
            ));
        }
        let (run, mut pack): (Run, _) = postcard::take_from_bytes(rest).map_err(|_| damaged())?;
        let mut capture = run.into_capture();
        if version >= 2 {
            let passes: Passes;
            (passes, pack) = postcard::take_from_bytes(pack).map_err(|_| damaged())?;
            passes.add_to(&mut capture);
        }
        if version >= 3 {
            let handlers: Handlers;
            (handlers, pack) = postcard::take_from_bytes(pack).map_err(|_| damaged())?;
            handlers.add_to(&mut capture);
        }
        if !capture.is_sound() || capture.decoder.feed(&capture.tape).is_err() {
            return Err(damaged());
        }
        match Pack::from_bytes(pack) {
            Ok(pack) => capture.pack = Some(Arc::new(pack)),
            Err(_) if pack.is_empty() => capture.why_no_pack = Some("it has no pack"),
            Err(PackError::Version(_)) => capture.why_no_pack = Some("its pack is from another release"),
            Err(_) => capture.why_no_pack = Some("its pack cannot be played"),
        }
        capture.count_bytes();
        Ok(capture)
    }

    fn is_sound(&self) -> bool {
        let fits = |frame: &super::Frame| {
            let pools = self.visits.get(frame.visit).map(|visit| visit.pools.len());
            (frame.lines.len(), frame.scripts.len(), Some(frame.live.len()))
                == (self.lines.len(), self.scripts.len(), pools)
                && frame.handlers.iter().all(|&(handler, _)| (handler as usize) < self.handlers.len())
        };
        self.frames.iter().all(fits)
            && self.frames.iter().is_sorted_by(|a, b| a.stats.number < b.stats.number && a.visit <= b.visit)
            && self.visits.iter().all(|visit| visit.pools.len() == visit.scene.pools.len())
    }

    /// The run so far, as a whole recording's file.
    pub fn recording(&self) -> Option<Vec<u8>> {
        Replay::bless(&self.tape, &self.replay()?.outcome).ok()
    }

    /// Writes the run to a new file in the project's `replays/`, named after its last scene.
    pub fn keep_as_test(&self, project: &Path) -> io::Result<PathBuf> {
        let bytes = self.recording().ok_or_else(|| io::Error::other("the player has sent no recording"))?;
        let scene = self.visits.back().map_or("run", |visit| &visit.scene.scene);
        let stem: String = scene
            .chars()
            .take(60)
            .map(|letter| if letter.is_alphanumeric() { letter } else { '-' })
            .collect();
        let folder = project.join("replays");
        fs::create_dir_all(&folder)?;
        let mut number = 1;
        loop {
            let path = folder.join(format!("{stem}-{number}.replay"));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                file => {
                    file?.write_all(&bytes).inspect_err(|_| drop(fs::remove_file(&path)))?;
                    return Ok(path);
                }
            }
        }
    }
}
