//! Hot reload: notices and reads what other programs change in the project's folder.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use eframe::egui;
use notify::{Config, Event, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher};
use tickloft_project::Outside;

use super::history::History;
use super::tasks::threads;

/// The debounce time. A save is often several events (a new file, a rename, a change of mode), which end within this.
const QUIET: Duration = Duration::from_millis(80);
/// The longest that a burst is debounced, so that a program that never stops writing cannot block hot reload.
const LONGEST_WAIT: Duration = Duration::from_millis(400);
/// The polling interval, where the system has no file notifications.
const POLL: Duration = Duration::from_millis(400);

pub struct Watch {
    /// Dropping it ends the watching.
    _watcher: Option<Box<dyn Watcher + Send>>,
    /// One for each burst of changes: whether it had a file that only the baker reads.
    bursts: Receiver<bool>,
    /// The folder has changed since the last reading began.
    stale: bool,
    reading: Option<Receiver<Outside>>,
    /// Changes that have been read, and wait for a drag to end or a dialog to close.
    read: Option<Outside>,
}

impl Watch {
    pub fn start(ctx: &egui::Context, root: &Path) -> Self {
        let ((events, inbox), (outbox, bursts), ctx) = (mpsc::channel(), mpsc::channel(), ctx.clone());
        threads::spawn("watch", move || {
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
        // A bake opens thousands of files, and each opening would be an event.
        let changes = Config::default().with_event_kinds(EventKindMask::CORE);
        let native = RecommendedWatcher::new(handler(), changes).ok().map(|it| Box::new(it) as _);
        let polling = || PollWatcher::new(handler(), Config::default().with_poll_interval(POLL)).ok();
        let watcher = watching(native).or_else(|| watching(polling().map(|it| Box::new(it) as _)));
        // Something may have changed between reading the project and now.
        Self { _watcher: watcher, bursts, stale: true, reading: None, read: None }
    }

    /// Returns the files that other programs have changed, once they are read. While `is_busy`, it holds them back.
    pub fn poll(&mut self, egui: &egui::Context, history: &mut History, is_busy: bool) -> Option<Outside> {
        if let Some(sources) = self.bursts.try_iter().reduce(|one, other| one | other) {
            self.stale = true;
            if sources {
                history.touch();
            }
        }
        match self.reading.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return None,
            Some(read) => (self.reading, self.read) = (None, read.ok()),
            None => {}
        }
        if let Some(outside) = self.read.take_if(|_| !is_busy) {
            if history.project().is_base_of(&outside) {
                // A further reading must start from the project as it is once these changes are taken in.
                if self.stale {
                    egui.request_repaint();
                }
                return Some(outside);
            }
            self.stale = true;
        }
        if std::mem::take(&mut self.stale) {
            let project = history.project().clone();
            self.reading = Some(threads::compute("read changes", egui, move || project.outside_changes()));
        }
        None
    }
}

fn handler(root: PathBuf, events: Sender<bool>) -> impl FnMut(notify::Result<Event>) + Send + use<> {
    move |event| match event {
        Ok(event) if !event.need_rescan() => {
            for path in event.paths.iter().filter(|path| matters(path.strip_prefix(&root).unwrap_or(path))) {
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
    let made = ["target", "plugins", "replays", "captures"].iter().any(|folder| path.starts_with(folder));
    let name = path.to_string_lossy();
    !hidden && !made && ![".apk", ".aab", ".pack", ".tmp", ".swp", "~"].iter().any(|end| name.ends_with(end))
}
