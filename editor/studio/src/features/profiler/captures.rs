//! What the user can do with a run: save it, open it, export it, and keep it as a test.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use tickloft_export::{Error, write_atomically};
use tickloft_player::profile::Capture;

use super::Profiler;
use crate::context::Context;
use crate::context::commands::{Commands, ProfilerCommand};
use crate::context::log::Level;
use crate::context::tasks::{TaskKind, failed, finish};
use crate::operations::trace;

const CAPTURES: &str = "captures";

/// The project's saved captures, by name.
pub fn saved_captures(root: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(root.join(CAPTURES)).into_iter().flatten().flatten().map(|file| file.path());
    let mut files: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "capture")).collect();
    files.sort_by(|a, b| crate::wording::by_name(&a.to_string_lossy(), &b.to_string_lossy()));
    files
}

impl Commands for Profiler {
    type Own = ProfilerCommand;

    fn is_enabled(&self, command: ProfilerCommand, cx: &Context) -> bool {
        cx.runs.shown().is_some()
            && (command == ProfilerCommand::KeepRun || !cx.tasks.is_running(TaskKind::Capture))
    }

    fn run(&mut self, command: ProfilerCommand, cx: &mut Context) {
        match command {
            ProfilerCommand::SaveCapture => save_capture(cx),
            ProfilerCommand::ExportTrace => export_trace(cx),
            ProfilerCommand::KeepRun => keep_run(cx),
        }
    }
}

fn save_capture(cx: &mut Context) {
    write_run(cx, "capture", "Saved the capture as", |capture| Ok(capture.to_bytes()));
}

fn export_trace(cx: &mut Context) {
    write_run(cx, "json", "Open this trace in Perfetto:", |capture| {
        let mut bytes = Vec::new();
        trace::write_capture(capture, &mut bytes).map(|()| bytes).map_err(failed)
    });
}

/// Writes the shown run to a new file in `captures/`.
fn write_run(
    cx: &mut Context,
    extension: &'static str,
    done: &'static str,
    bytes: fn(&Capture) -> Result<Vec<u8>, Error>,
) {
    let Some((_, capture)) = cx.runs.shown() else { return };
    let (capture, root) = (capture.clone(), cx.history.project().root().to_owned());
    cx.tasks.spawn(TaskKind::Capture, move |_| {
        let mut names = (1..).map(|number| format!("{CAPTURES}/run-{number}.{extension}"));
        let name = names.find(|name| !root.join(name).exists()).unwrap_or_default();
        write_atomically(&root.join(&name), &bytes(&capture)?)?;
        finish(move |cx| cx.log.announce(Level::Success, format!("{done} {name}")))
    });
}

pub fn open_capture(cx: &mut Context, path: PathBuf) {
    cx.tasks.spawn(TaskKind::Capture, move |_| {
        let mut capture = Capture::open(&path).map_err(failed)?;
        // Give the capture an id of its own, so that it is not confused with the live run or another capture of it.
        capture.run = BuildHasherDefault::<DefaultHasher>::default().hash_one((capture.run, &path));
        finish(move |cx| {
            cx.runs.chosen = Some(capture.run);
            cx.runs.shelve(path.file_name().unwrap_or_default().to_string_lossy().into(), capture);
        })
    });
}

/// Keeps a run as a test: the one that time travel shows, or else the profiler's.
fn keep_run(cx: &mut Context) {
    let travelled = cx.runs.travelled.and_then(|run| cx.runs.run(run));
    let Some((_, capture)) = travelled.or(cx.runs.shown()) else { return };
    if capture.ticks() == 0 {
        return cx
            .log
            .announce(Level::Warning, "This run has no recording. Restart the game, and play again.");
    }
    match capture.keep_as_test(cx.history.project().root()) {
        Ok(path) => {
            cx.assets.list_again();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            cx.log.announce(
                Level::Success,
                format!("Kept the run as replays/{name}, which `tickloft test` plays."),
            );
        }
        Err(why) => cx.log.announce(Level::Error, format!("The run was not kept: {why}.")),
    }
}
