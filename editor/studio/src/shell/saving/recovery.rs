//! Keeps a copy of the unsaved edits outside the project, to offer after a crash or a kill.
//!
//! Each editor has a draft and a lock of its own. A draft whose lock nobody holds was left by one that died.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use tickloft_project::{Draft, Project};

use crate::context::history::History;
use crate::context::tasks::threads;

/// A draft is this much behind at most, besides the time that writing it takes.
const DELAY: Duration = Duration::from_millis(500);

enum Order {
    Keep(Box<Project>),
    /// Delete the draft, since nothing is unsaved.
    Forget,
}

pub struct Recovery {
    /// This editor's draft.
    path: PathBuf,
    orders: Option<Sender<Order>>,
    failures: Receiver<String>,
    thread: Option<JoinHandle<()>>,
    /// The revision that was last sent, and whether it was unsaved.
    sent: (u64, bool),
    /// A shared lock that every editor of the project holds, by which they detect each other.
    _presence: Option<File>,
    /// Another editor had the project open when this one came.
    pub has_company: bool,
}

/// What an editor that died had not saved.
pub struct Found {
    pub draft: Draft,
    /// The draft's files, each with whether it has also changed on disk since.
    pub files: Vec<(String, bool)>,
    pub age: Duration,
    path: PathBuf,
}

impl Found {
    pub fn delete(&self) {
        delete(&self.path);
    }
}

/// Deletes a draft and its lock. A failure is harmless: the draft is only offered again.
fn delete(draft: &Path) {
    let _ = (fs::remove_file(draft), fs::remove_file(draft.with_extension("lock")));
}

fn lock(draft: &Path) -> Option<File> {
    fs::create_dir_all(draft.parent()?).ok()?;
    File::create(draft.with_extension("lock")).ok().filter(|file| file.try_lock().is_ok())
}

impl Recovery {
    pub fn start(config_folder: &Path, root: &Path) -> Self {
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        // FNV-1a, since the standard library's hash may differ in the next version.
        let bytes = root.as_os_str().as_encoded_bytes().iter();
        let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let path = config_folder.join(format!("recovery/{hash:016x}/{now}-{}.draft", std::process::id()));
        let ((orders, inbox), (outbox, failures), own) = (mpsc::channel(), mpsc::channel(), path.clone());
        let thread = threads::spawn("recovery", move || keep(&own, &inbox, &outbox));
        let presence = path.parent().and_then(|folder| {
            fs::create_dir_all(folder).and_then(|()| File::create(folder.join("editors"))).ok()
        });
        let has_company = presence.as_ref().is_some_and(|file| {
            let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            // Without the lock, the next editor is only not told of this one.
            let _ = file.unlock().and_then(|()| file.lock_shared());
            is_held
        });
        let (orders, thread) = (Some(orders), Some(thread));
        Self { path, orders, failures, thread, sent: (0, false), _presence: presence, has_company }
    }

    /// The newest draft that was left behind and differs from the project.
    pub fn find(&self, project: &Project) -> Option<Found> {
        let entries = fs::read_dir(self.path.parent()?).ok()?.flatten().map(|entry| entry.path());
        let mut drafts: Vec<_> =
            entries.filter(|path| path.extension().is_some_and(|end| end == "draft")).collect();
        drafts.sort();
        drafts.into_iter().rev().find_map(|path| {
            drop(lock(&path)?);
            let mut draft = Draft::from_bytes(&fs::read(&path).ok()?)?;
            let files = draft.compare(project);
            if files.is_empty() {
                delete(&path);
                return None;
            }
            let age =
                fs::metadata(&path).and_then(|about| about.modified()).ok().and_then(|at| at.elapsed().ok());
            Some(Found { draft, files, age: age.unwrap_or_default(), path })
        })
    }

    /// Makes a recovered draft this editor's own, so that at no moment is there none.
    pub fn adopt(&self, found: &Found) {
        if fs::rename(&found.path, &self.path).is_ok() {
            found.delete();
        }
    }

    /// Keeps the draft up to date with the document. Returns why it could not be written, the first time
    /// that it cannot.
    pub fn follow(&mut self, history: &History) -> Option<String> {
        let now = (history.revision(), history.is_unsaved());
        match std::mem::replace(&mut self.sent, now) {
            before if before != now && now.1 => self.send(Order::Keep(Box::new(history.project().clone()))),
            (_, true) if !now.1 => self.send(Order::Forget),
            _ => {}
        }
        self.failures.try_recv().ok()
    }

    /// The user is leaving, having saved the edits or chosen to lose them.
    pub fn close(self) {
        self.send(Order::Forget);
    }

    fn send(&self, order: Order) {
        if let Some(orders) = &self.orders {
            let _ = orders.send(order);
        }
    }
}

impl Drop for Recovery {
    /// Waits for the last draft, also when a panic is ending the editor.
    fn drop(&mut self) {
        self.orders = None;
        self.thread.take().map(JoinHandle::join);
    }
}

fn keep(path: &Path, orders: &Receiver<Order>, failures: &Sender<String>) {
    let (mut held, mut warned) = (None, false);
    while let Ok(mut order) = orders.recv() {
        let due = Instant::now() + DELAY;
        while matches!(order, Order::Keep(_))
            && let Some(left) = due.checked_duration_since(Instant::now())
            && let Ok(newer) = orders.recv_timeout(left)
        {
            order = newer;
        }
        let Order::Keep(project) = order else {
            held = None;
            delete(path);
            continue;
        };
        held = held.or_else(|| lock(path));
        if let Err(why) = tickloft_export::write_atomically(path, &project.draft().to_bytes())
            && !std::mem::replace(&mut warned, true)
        {
            let _ = failures
                .send(format!("Unsaved edits cannot be kept for after a crash, so save often.\n{why}"));
        }
    }
}
