//! The studio's end of the link. It keeps connecting until it is dropped.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};
use std::{fmt, thread};

use tickloft_shared::link::{LinkError, Message, News, Order, Resume, SectionId, gather};
use tickloft_shared::pack::Section;

use super::{Address, call};

/// Messages that wait to be polled. Beyond this the player drops frames, and they are counted.
const QUEUE: usize = 4096;
const RETRY: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// No player answers yet, or any more, for this reason.
    Waiting(String),
    Connected,
    /// The peer refused or is incompatible, such as a player of another version. The user has to act.
    Rejected(String),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Waiting(why) => write!(f, "waiting for the game ({why})"),
            Self::Connected => f.write_str("connected"),
            Self::Rejected(why) => f.write_str(why),
        }
    }
}

impl From<io::Error> for Status {
    fn from(error: io::Error) -> Self {
        Self::Waiting(match error.kind() {
            io::ErrorKind::ConnectionRefused => "nothing is listening there".into(),
            _ => error.to_string(),
        })
    }
}

impl From<LinkError> for Status {
    fn from(error: LinkError) -> Self {
        Self::Rejected(error.to_string())
    }
}

/// The link's ping time and jitter, both smoothed over the last few pings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Latency {
    /// The round-trip time.
    pub ping_ms: f64,
    /// The mean deviation of the round-trip time.
    pub jitter_ms: f64,
}

impl Latency {
    /// Adds one ping to the moving averages, with the weights of TCP's round-trip estimator.
    pub(super) fn with(self, ping_ms: f64) -> Self {
        let off = ping_ms - self.ping_ms;
        Self {
            ping_ms: self.ping_ms + off / 8.0,
            jitter_ms: self.jitter_ms + (off.abs() - self.jitter_ms) / 4.0,
        }
    }
}

/// How the latest reload stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reloading {
    Idle,
    /// The reload is in progress. It is resent after a reconnection, and waits while the game is in the background.
    Sending,
    Done {
        took: Duration,
        sent_bytes: usize,
    },
    /// The reload failed for this reason, and the old game goes on.
    Failed(String),
}

pub(super) struct Reload {
    pub id: u64,
    pub sections: Vec<Section>,
    pub resume: Resume,
    pub asked: Instant,
    pub sent_bytes: usize,
}

pub(super) struct State {
    pub status: Status,
    pub latency: Option<Latency>,
    pub heard_frame: bool,
    pub orders: Vec<Order>,
    pub reload: Option<Reload>,
    pub reloading: Reloading,
    /// Whether to download the running pack's missing sections from the player.
    pub fetches: bool,
    pub library: HashMap<SectionId, Section>,
    /// The section ids that `library` keeps: those of the running pack, the one before it, and the last one offered.
    kept: [Vec<SectionId>; 3],
}

impl State {
    /// Notes the running pack and prunes `library`. The previous pack stays, for a caller yet to poll the change.
    pub fn keep_only(&mut self, running: &[SectionId]) {
        if self.kept[0] != running {
            self.kept[1] = std::mem::replace(&mut self.kept[0], running.to_vec());
        }
        self.prune();
    }

    fn prune(&mut self) {
        let kept: HashSet<_> = self.kept.iter().flatten().collect();
        self.library.retain(|id, _| kept.contains(id));
    }
}

pub(super) struct Shared {
    state: Mutex<State>,
    stop: AtomicBool,
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

/// The studio's end of the link. None of its methods waits for the player, except `receive`.
pub struct Client {
    messages: Receiver<Message<'static>>,
    shared: Arc<Shared>,
}

/// What [`Client::poll`] hands a player's messages to.
pub trait MessageSink {
    fn receive(&mut self, message: &Message<'_>);
}

impl Client {
    /// Returns at once, and connects on a thread of its own.
    pub fn connect(address: Address) -> Self {
        let state = State {
            status: Status::Waiting("connecting".into()),
            latency: None,
            heard_frame: false,
            orders: Vec::new(),
            reload: None,
            reloading: Reloading::Idle,
            fetches: false,
            library: HashMap::new(),
            kept: Default::default(),
        };
        let shared = Arc::new(Shared { state: Mutex::new(state), stop: false.into() });
        let (sender, messages) = mpsc::sync_channel(QUEUE);
        let theirs = shared.clone();
        let keep_connecting = move || {
            let mut heard = call::Heard::default();
            while !theirs.stopped() {
                if let Err(status) = call::make(&address, &sender, &theirs, &mut heard) {
                    let mut state = theirs.lock();
                    (state.status, state.latency, state.orders) = (status, None, Vec::new());
                    drop(state);
                    thread::sleep(RETRY);
                }
            }
        };
        if let Err(error) = thread::Builder::new().name("tickloft-link".into()).spawn(keep_connecting) {
            shared.lock().status = Status::Rejected(format!("cannot start the link's thread: {error}"));
        }
        Self { messages, shared }
    }

    pub fn status(&self) -> Status {
        self.shared.lock().status.clone()
    }

    /// Whether any frame has arrived, even if it is yet to be polled.
    pub fn has_heard_frame(&self) -> bool {
        self.shared.lock().heard_frame
    }

    /// `None` until a ping has come back on this connection.
    pub fn latency(&self) -> Option<Latency> {
        self.shared.lock().latency
    }

    /// Queues an order for the player. It is dropped if the connection fails first, since it would be stale by the
    /// next.
    pub fn order(&self, order: Order) {
        self.shared.lock().orders.push(order);
    }

    /// Gives the player another pack, sending only the sections that it lacks. It replaces a reload that is waiting.
    pub fn reload(&self, sections: Vec<Section>, resume: Resume) {
        self.offer(&sections);
        let id = SystemTime::UNIX_EPOCH.elapsed().map_or(1, |since| since.as_nanos() as u64);
        let mut state = self.shared.lock();
        state.reload = Some(Reload { id, sections, resume, asked: Instant::now(), sent_bytes: 0 });
        state.reloading = Reloading::Sending;
    }

    pub fn reloading(&self) -> Reloading {
        self.shared.lock().reloading.clone()
    }

    /// Sections that the player may be running, which then need not be fetched from it.
    pub fn offer(&self, sections: &[Section]) {
        let mut state = self.shared.lock();
        state.kept[2] = sections.iter().map(Section::id).collect();
        state.library.extend(sections.iter().map(|section| (section.id(), section.clone())));
        state.prune();
    }

    /// A run's pack, once all of it is here. The first call starts fetching it.
    pub(crate) fn sections(&self, ids: &[SectionId]) -> Option<Vec<Section>> {
        let mut state = self.shared.lock();
        state.fetches = true;
        gather(ids, &state.library)
    }

    /// The messages that have arrived, up to `QUEUE` of them, without waiting.
    pub fn arrived(&self) -> impl Iterator<Item = Message<'static>> {
        self.messages.try_iter().take(QUEUE)
    }

    /// Adds all that has arrived to `sink`, and returns the player's console lines.
    pub fn poll(&self, sink: &mut dyn MessageSink) -> Vec<String> {
        let mut lines = Vec::new();
        for message in self.arrived() {
            match message {
                Message::News { news: News::Log(line), .. } => lines.push(line.to_string()),
                other => sink.receive(&other),
            }
        }
        lines
    }

    /// The next message, if one comes within `timeout`.
    pub fn receive(&self, timeout: Duration) -> Option<Message<'static>> {
        self.messages.recv_timeout(timeout).ok()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }
}
