//! Hot reload: notices what other programs change in the project's folder, and takes it in.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use eframe::egui;
use notify::{Config, Event, PollWatcher, RecursiveMode, Watcher};
use tickloft_project::Outside;

use super::dialogs::Dialog;
use super::log::{Cause, Level};
use super::widgets::count;
use super::workspace::Workspace;

/// A save is often several events: a new file, a rename, a change of mode. They end within this.
const QUIET: Duration = Duration::from_millis(80);
/// A program that never stops writing does not hold up the rest for longer.
const LONGEST_WAIT: Duration = Duration::from_millis(400);
/// Where the system cannot tell of changes.
const POLL: Duration = Duration::from_millis(400);

pub struct Watch {
    /// It watches for as long as it is kept.
    _watcher: Option<Box<dyn Watcher + Send>>,
    /// One for each burst of changes: whether it had a file that only the baker reads.
    bursts: Receiver<bool>,
    /// The folder has changed since the last reading began.
    stale: bool,
    reading: Option<Receiver<Outside>>,
    /// It waits for a drag to end or a dialog to close.
    read: Option<Outside>,
}

impl Watch {
    pub fn start(ctx: &egui::Context, root: &Path) -> Self {
        let ((events, inbox), (outbox, bursts), ctx) = (mpsc::channel(), mpsc::channel(), ctx.clone());
        thread::spawn(move || {
            while let Ok(mut sources) = inbox.recv() {
                let began = Instant::now();
                while let Ok(more) = inbox.recv_timeout(QUIET) {
                    sources |= more;
                    if began.elapsed() > LONGEST_WAIT {
                        break;
                    }
                }
                if outbox.send(sources).is_ok() {
                    ctx.request_repaint();
                }
            }
        });
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let watching = |watcher: Option<Box<dyn Watcher + Send>>| {
            watcher.and_then(|mut it| it.watch(&root, RecursiveMode::Recursive).is_ok().then_some(it))
        };
        let handler = || handler(root.clone(), events.clone());
        let native = notify::recommended_watcher(handler()).ok().map(|it| Box::new(it) as _);
        let polling = || PollWatcher::new(handler(), Config::default().with_poll_interval(POLL)).ok();
        let watcher = watching(native).or_else(|| watching(polling().map(|it| Box::new(it) as _)));
        // Something may have changed between reading the project and now.
        Self { _watcher: watcher, bursts, stale: true, reading: None, read: None }
    }
}

fn handler(root: PathBuf, events: Sender<bool>) -> impl FnMut(notify::Result<Event>) + Send + use<> {
    move |event| match event {
        Ok(event) if !event.need_rescan() => {
            let paths = event.paths.iter().filter(|_| !event.kind.is_access());
            for path in paths.filter(|path| matters(path.strip_prefix(&root).unwrap_or(path))) {
                let _ = events.send(!path.extension().is_some_and(|end| end == "ron" || end == "tick"));
            }
        }
        // Events were lost, so anything may have changed.
        _ => drop(events.send(true)),
    }
}

/// False for editors' and git's own files, and for what is made from the project rather than read by it.
fn matters(path: &Path) -> bool {
    let hidden = path.iter().any(|part| part.to_string_lossy().starts_with('.'));
    let made = ["target", "replays", "captures"].iter().any(|folder| path.starts_with(folder));
    let name = path.to_string_lossy();
    !hidden && !made && ![".apk", ".aab", ".pack", ".tmp", ".swp", "~"].iter().any(|end| name.ends_with(end))
}

impl Workspace {
    pub fn follow_disk(&mut self) {
        if let Some(sources) = self.watch.bursts.try_iter().reduce(|one, other| one | other) {
            self.watch.stale = true;
            if sources {
                self.history.touch();
            }
        }
        match self.watch.reading.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return,
            Some(read) => (self.watch.reading, self.watch.read) = (None, read.ok()),
            None => {}
        }
        let asking = matches!(self.dialog, Some(Dialog::Outside(_)));
        let free = (self.dialog.is_none() || asking) && self.ctx.dragged_id().is_none();
        if let Some(outside) = self.watch.read.take_if(|_| free) {
            match self.history.project().is_base_of(&outside) {
                true => self.take_in(outside),
                false => self.watch.stale = true,
            }
        }
        if std::mem::take(&mut self.watch.stale) {
            let ((sender, receiver), project) = (mpsc::channel(), self.history.project().clone());
            let ctx = self.ctx.clone();
            thread::spawn(move || {
                sender.send(project.outside_changes()).map(|()| ctx.request_repaint()).is_ok()
            });
            self.watch.reading = Some(receiver);
        }
    }

    /// Takes the files that have no edits here, and asks about those that have.
    fn take_in(&mut self, outside: Outside) {
        self.dialog.take_if(|dialog| matches!(dialog, Dialog::Outside(_)));
        let (unsaved, ours) = (self.history.project().unsaved(), self.history.doc());
        let mut theirs = ours.clone();
        outside.files().iter().for_each(|path| outside.put(path, &mut theirs));
        let (disputed, free): (Vec<_>, Vec<_>) = outside
            .files()
            .iter()
            .cloned()
            .partition(|path| unsaved.contains(path) && !ours.agrees_on(path, &theirs));
        self.history.take_in(&outside, &free);
        match free.as_slice() {
            [] => {}
            [file] => self.log.add_at(Level::Info, "Reloaded.", Cause::file(file)),
            files => self.log.add(Level::Info, format!("Reloaded {}.", count(files.len(), "file", "files"))),
        }
        if !disputed.is_empty() {
            self.dialog = Some(Dialog::Outside(Box::new((outside, disputed))));
        }
    }
}
