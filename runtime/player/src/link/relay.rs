//! The link's thread in a player: passes frames on to every peer, and keeps what a late one will need.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rtrb::Consumer;
use tickloft_shared::link::{
    DeviceInfo, LogLevel, LogLine, Message, News, Order, Resume, SectionId, decode, encode,
};
use tickloft_shared::pack::{Pack, Section};
use tickloft_shared::replay::{Encoder, Entry, MAX_REPLAY_BYTES};

use super::Device;
use super::peer::Peer;
use super::socket::{self, Accept};

const MAX_PEERS: usize = 8;
/// The longest that the thread sleeps between rounds with a peer, and with none.
const BUSY_NAP: Duration = Duration::from_millis(8);
const IDLE_NAP: Duration = Duration::from_millis(25);
const THERMAL_EVERY: Duration = Duration::from_secs(2);
/// How many of the latest info lines, and of the latest other news, are kept for a peer that connects late.
const KEPT_NEWS: usize = 128;

/// What the game thread sends to the relay, mostly at a load.
pub(super) enum RelayInput {
    Run {
        run: u64,
        sections: Vec<Section>,
        recording: Option<Arc<Mutex<LiveRecording>>>,
    },
    /// Each scene has a ring of its own, sized for its pools.
    Scene {
        scene: Vec<u8>,
        ring: Consumer<u8>,
    },
    /// A panic's message. The sender is dropped once it has been sent, which lets the panicking thread go on.
    Panic(String, Sender<()>),
    Stop,
}

/// What a studio has asked for. The game thread carries it out between two frames.
pub(crate) enum Command {
    Order(Order),
    /// A hot reload, whose pack is already complete and validated.
    Reload {
        id: u64,
        pack: Arc<Pack>,
        sections: Vec<Section>,
        resume: Resume,
    },
}

/// A run's recording, as far as it has come.
pub(super) struct LiveRecording {
    encoder: Encoder,
    entries: Consumer<Entry>,
    bytes: Vec<u8>,
}

impl LiveRecording {
    pub fn new(encoder: Encoder, entries: Consumer<Entry>) -> Self {
        Self { encoder, entries, bytes: Vec::new() }
    }

    /// The recording encoded so far, cut off at `MAX_REPLAY_BYTES` so that it can still be opened.
    pub fn bytes(&mut self) -> &[u8] {
        std::iter::from_fn(|| self.entries.pop().ok()).for_each(|entry| self.encoder.push(entry));
        let more = self.encoder.take();
        self.bytes.extend_from_slice(&more[..more.len().min(MAX_REPLAY_BYTES - self.bytes.len())]);
        &self.bytes
    }
}

/// What a new peer needs to catch up: the latest encoded message of each kind, and the run's recent news.
#[derive(Default)]
pub(super) struct Context {
    run: Vec<u8>,
    scene: Vec<u8>,
    display: Vec<u8>,
    state: Vec<u8>,
    device: Vec<u8>,
    reloaded: Vec<u8>,
    /// Encoded news, each with whether it is only an info line from a script.
    news: VecDeque<(bool, Vec<u8>)>,
}

impl Context {
    /// What a peer is told when it comes, and after it has missed something.
    pub fn messages(&self) -> impl Iterator<Item = &[u8]> {
        let Self { run, scene, display, state, device, reloaded, news } = self;
        let standing = [run, scene, display, state, device, reloaded].into_iter();
        standing.chain(news.iter().map(|(_, bytes)| bytes)).map(Vec::as_slice)
    }

    fn note(&mut self, bytes: &[u8]) {
        match decode(&bytes[4..]) {
            Ok(Message::Display(_)) => self.display = bytes.to_vec(),
            Ok(Message::State(_)) => self.state = bytes.to_vec(),
            Ok(Message::Device(_)) => self.device = bytes.to_vec(),
            Ok(Message::Reloaded { .. }) => self.reloaded = bytes.to_vec(),
            Ok(Message::News { news, .. }) => {
                let chatter = matches!(news, News::Log(LogLine { level: LogLevel::Info, .. }));
                let alike = || self.news.iter().enumerate().filter(|(_, (other, _))| *other == chatter);
                if let Some((oldest, _)) = alike().next().filter(|_| alike().count() >= KEPT_NEWS) {
                    self.news.remove(oldest);
                }
                self.news.push_back((chatter, bytes.to_vec()));
            }
            _ => {}
        }
    }
}

/// What every peer is served from.
pub(super) struct ServerState {
    /// Empty where the socket itself decides who may connect.
    pub token: String,
    pub context: Context,
    /// The running pack's sections, by id.
    pub sections: HashMap<SectionId, Section>,
    pub commands: SyncSender<Command>,
}

pub(super) struct Relay {
    accept: Accept,
    server: ServerState,
    peers: Vec<Peer>,
    ring: Option<Consumer<u8>>,
    recording: Option<Arc<Mutex<LiveRecording>>>,
    device: Device,
    thermal_due: Instant,
    watched: Arc<AtomicBool>,
}

impl Relay {
    pub fn new(
        accept: Accept,
        token: String,
        device: Device,
        commands: SyncSender<Command>,
        watched: Arc<AtomicBool>,
    ) -> Self {
        let server = ServerState { token, context: Context::default(), sections: HashMap::new(), commands };
        Self {
            accept,
            server,
            peers: Vec::new(),
            ring: None,
            recording: None,
            device,
            thermal_due: Instant::now(),
            watched,
        }
    }

    pub fn run(mut self, feeds: &Receiver<RelayInput>) {
        loop {
            socket::wait_for_any(
                self.peers.iter().map(Peer::stream),
                if self.peers.is_empty() { IDLE_NAP } else { BUSY_NAP },
            );
            for feed in feeds.try_iter() {
                // Send the queued frames first, so that they arrive before the change of run or scene.
                self.drain();
                match feed {
                    RelayInput::Run { run, sections, recording } => {
                        self.exchange();
                        let message = encode(&Message::Run {
                            run,
                            sections: sections.iter().map(Section::id).collect(),
                        });
                        self.broadcast(&message);
                        self.peers.iter_mut().for_each(Peer::rewind_tape);
                        let context = &mut self.server.context;
                        (context.run, context.scene, context.news) = (message, Vec::new(), VecDeque::new());
                        self.server.sections =
                            sections.into_iter().map(|section| (section.id(), section)).collect();
                        self.recording = recording;
                    }
                    RelayInput::Scene { scene, ring } => {
                        self.broadcast(&scene);
                        (self.server.context.scene, self.ring) = (scene, Some(ring));
                    }
                    RelayInput::Panic(mut text, _done) => {
                        text.truncate(text.floor_char_boundary(16 << 10));
                        let line = LogLine { level: LogLevel::Panic, source: None, text: text.into() };
                        self.broadcast(&encode(&Message::News { number: 0, news: News::Log(line) }));
                        self.exchange();
                    }
                    RelayInput::Stop => return self.exchange(),
                }
            }
            self.drain();
            self.watch_device();
            if let Ok(stream) = (self.accept)() {
                // Connections that never say hello must not keep a studio out.
                if let Some(idle) = self
                    .peers
                    .iter()
                    .position(|peer| !peer.is_served())
                    .filter(|_| self.peers.len() == MAX_PEERS)
                {
                    self.peers.remove(idle);
                }
                self.peers.extend((self.peers.len() < MAX_PEERS).then(|| Peer::new(stream)));
            }
            self.exchange();
        }
    }

    fn broadcast(&mut self, message: &[u8]) {
        self.peers.iter_mut().for_each(|peer| peer.offer(message, &self.server.context));
        self.server.context.note(message);
    }

    fn exchange(&mut self) {
        self.peers.retain_mut(|peer| peer.hear(&self.server));
        self.watched.store(self.peers.iter().any(Peer::is_served), Ordering::Relaxed);
        let mut recording =
            self.recording.as_ref().map(|recording| recording.lock().unwrap_or_else(PoisonError::into_inner));
        let tape = recording.as_mut().map_or(&[][..], |recording| recording.bytes());
        self.peers.retain_mut(|peer| peer.speak(&self.server.context, tape));
    }

    fn drain(&mut self) {
        let Some(ring) = &mut self.ring else { return };
        // Messages go in whole, so what is there is always a whole number of them.
        let mut bytes = vec![0; ring.slots()];
        let mut rest = &*ring.pop_partial_slice(&mut bytes).0;
        while let Some(message) =
            rest.first_chunk().and_then(|&len| rest.split_off(..4 + u32::from_le_bytes(len) as usize))
        {
            self.broadcast(message);
        }
    }

    fn watch_device(&mut self) {
        if !self.peers.is_empty() && Instant::now() >= self.thermal_due {
            self.thermal_due = Instant::now() + THERMAL_EVERY;
            let device = DeviceInfo { model: self.device.model.clone(), thermal: (self.device.thermal)() };
            let message = encode(&Message::Device(device));
            if message != self.server.context.device {
                self.broadcast(&message);
            }
        }
    }
}
