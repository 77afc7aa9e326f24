//! The player's end of the link, as the game thread sees it.
//!
//! The game thread only copies each message into a fixed ring, and drops it if the ring is full. A thread
//! of the link's own does everything else, so no peer can stall a frame.

use std::borrow::Cow;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rtrb::{Consumer, Producer, RingBuffer};
use tickloft_shared::link::{Message, News, Sample, SceneInfo, Thermal, encode, encode_into};
use tickloft_shared::pack::{Pack, Section};
use tickloft_shared::replay::{Encoder, Entry, MadeWith, Replay, Start};

use super::relay::{Command, LiveRecording, Relay, RelayInput};
use super::{Address, socket};
use crate::PlayerError;
use crate::host::log::LINE_BYTES;

/// The ring holds at least this many frames.
const RING_FRAMES: usize = 128;
/// More orders than this between two frames are dropped.
const WAITING_COMMANDS: usize = 64;
/// How long a panic waits to be sent, before the process may end.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// What a player runs on.
pub struct Device {
    pub model: String,
    /// Reads the thermal status. The link's thread calls it every few seconds.
    pub thermal: Box<dyn FnMut() -> Option<Thermal> + Send>,
}

impl Device {
    fn this_computer() -> Self {
        let about = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let processor = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
        let processor = processor.map_or(std::env::consts::ARCH, |(_, name)| name.trim());
        Self { model: format!("{processor}, {}", std::env::consts::OS), thermal: Box::new(|| None) }
    }
}

/// Listens until it is dropped, which frees the address at once. Give it to [`Player::serve`].
///
/// [`Player::serve`]: crate::Player::serve
pub struct Server {
    address: Address,
    ring: Option<Producer<u8>>,
    scratch: Vec<u8>,
    news: u64,
    recording: Option<Arc<Mutex<LiveRecording>>>,
    feeds: Sender<RelayInput>,
    commands: Receiver<Command>,
    watched: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    /// A TCP address must be on loopback. Port 0 picks a free one, and an empty token makes a random one.
    pub fn bind(address: &Address) -> Result<Self, PlayerError> {
        Self::bind_on(address, Device::this_computer())
    }

    pub fn bind_on(address: &Address, device: Device) -> Result<Self, PlayerError> {
        let failed = |error: io::Error| PlayerError::Platform(format!("cannot listen on {address}: {error}"));
        let (accept, address) = socket::listen(address).map_err(failed)?;
        let token = match &address {
            Address::Tcp { token, .. } => token.clone(),
            Address::Abstract(_) => String::new(),
        };
        let ((feeds, inbound), (outbound, commands)) =
            (mpsc::channel(), mpsc::sync_channel(WAITING_COMMANDS));
        let watched = Arc::new(AtomicBool::new(false));
        let relay = Relay::new(accept, token, device, outbound, watched.clone());
        let thread = thread::Builder::new().name("tickloft-link".into());
        let thread = Some(thread.spawn(move || relay.run(&inbound)).map_err(failed)?);
        Ok(Self {
            address,
            ring: None,
            scratch: Vec::new(),
            news: 0,
            recording: None,
            feeds,
            commands,
            watched,
            thread,
        })
    }

    /// What a client connects to.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// From now on a panic on any thread of the process also goes to the studio, before the earlier hook runs.
    pub fn report_panics(&self) {
        let (feeds, earlier) = (self.feeds.clone(), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            let (done, sent) = mpsc::channel();
            if feeds.send(RelayInput::Panic(panic.to_string(), done)).is_ok() {
                let _ = sent.recv_timeout(LAST_WORDS);
            }
            earlier(panic);
        }));
    }

    /// Announces a new run, during a load. If `tape` gives its start and its entries, its recording is served too.
    pub(crate) fn set_run(
        &mut self,
        run: u64,
        pack: &Pack,
        sections: Vec<Section>,
        tape: Option<(&Start, Consumer<Entry>)>,
    ) {
        self.recording = tape.map(|(start, entries)| {
            Arc::new(Mutex::new(LiveRecording::new(
                Encoder::new(pack, MadeWith::of_sections(&sections), start),
                entries,
            )))
        });
        self.feed(RelayInput::Run { run, sections, recording: self.recording.clone() });
    }

    /// Announces a scene, during a load, and allocates its ring. `sample` gives the size of the scene's frame messages.
    pub(crate) fn set_scene(&mut self, scene: &SceneInfo, sample: &Sample) {
        self.scratch = vec![0; sample.most_bytes().max(2 * LINE_BYTES)];
        let (producer, ring) = RingBuffer::new(self.scratch.len() * RING_FRAMES);
        self.ring = Some(producer);
        self.feed(RelayInput::Scene { scene: encode(&Message::Scene(Cow::Borrowed(scene))), ring });
    }

    fn feed(&self, feed: RelayInput) {
        // Sending cannot fail, since the relay thread runs until it is told to stop.
        let _ = self.feeds.send(feed);
    }

    /// Never allocates or waits, and says whether there was room. A frame that is dropped shows at the other end
    /// as a gap in the numbers.
    pub(crate) fn send(&mut self, message: &Message<'_>) -> bool {
        let (Some(ring), Some(bytes)) = (&mut self.ring, encode_into(message, &mut self.scratch)) else {
            return false;
        };
        ring.push_entire_slice(bytes).is_ok()
    }

    pub(crate) fn tell(&mut self, news: News<'_>) {
        self.news += 1;
        self.send(&Message::News { number: self.news, news });
    }

    /// The next command from a studio, if any. It neither allocates nor waits.
    pub(crate) fn next_command(&self) -> Option<Command> {
        self.commands.try_recv().ok()
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.watched.load(Ordering::Relaxed)
    }

    /// The run's recording so far. Call it only during a load, since it can wait for the link's thread.
    pub(crate) fn recording(&self) -> Option<Replay> {
        let mut recording = self.recording.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        Replay::from_bytes(recording.bytes()).ok()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.feed(RelayInput::Stop);
        self.thread.take().map(JoinHandle::join);
    }
}
