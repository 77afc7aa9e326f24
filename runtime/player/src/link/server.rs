//! The player's end of the link.
//!
//! The game thread only copies each message into a fixed ring, and drops it if the ring is full. A thread
//! of the link's own does everything else, so no peer can stall a frame.

use std::borrow::Cow;
use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rtrb::{Consumer, Producer, RingBuffer};
use tickloft_shared::link::{Message, Sample, SceneInfo, decode, encode, encode_into};

use super::Address;
use super::peer::Peer;
use super::socket::{self, Accept};
use crate::PlayerError;
use crate::log::LINE_BYTES;

/// The ring holds at least this many frames.
const RING_FRAMES: usize = 128;
const MAX_PEERS: usize = 8;
/// How long the thread sleeps between rounds with a peer, and with none.
const BUSY_NAP: Duration = Duration::from_millis(8);
const IDLE_NAP: Duration = Duration::from_millis(50);

/// Each scene has a ring of its own, sized for its pools.
struct Feed {
    scene: Vec<u8>,
    ring: Consumer<u8>,
}

/// Listens until it is dropped, which frees the address at once. Give it to [`Player::serve`].
///
/// [`Player::serve`]: crate::Player::serve
pub struct Server {
    address: Address,
    ring: Option<Producer<u8>>,
    scratch: Vec<u8>,
    thread: Option<(Sender<Feed>, JoinHandle<()>)>,
}

impl Server {
    /// A TCP address must be on loopback. Port 0 picks a free one, and an empty token makes a random one.
    pub fn bind(address: &Address) -> Result<Self, PlayerError> {
        let failed = |error: io::Error| PlayerError::Platform(format!("cannot listen on {address}: {error}"));
        let (accept, address) = socket::listen(address).map_err(failed)?;
        let token = match &address {
            Address::Tcp { token, .. } => token.clone(),
            Address::Abstract(_) => String::new(),
        };
        let relay = Relay { accept, token, peers: Vec::new(), ring: None, context: Default::default() };
        let (feeds, inbound) = mpsc::channel();
        let thread = thread::Builder::new().name("tickloft-link".into());
        let thread = thread.spawn(move || relay.run(&inbound)).map_err(failed)?;
        Ok(Self { address, ring: None, scratch: Vec::new(), thread: Some((feeds, thread)) })
    }

    /// What a client connects to.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Part of a load, so it allocates. `sample` has the shape of the scene's frames.
    pub(crate) fn set_scene(&mut self, scene: &SceneInfo, sample: &Sample) {
        self.scratch = vec![0; sample.most_bytes().max(2 * LINE_BYTES)];
        let (producer, ring) = RingBuffer::new(self.scratch.len() * RING_FRAMES);
        self.ring = Some(producer);
        if let Some((feeds, _)) = &self.thread {
            // The thread ends only once this sender has been dropped.
            let _ = feeds.send(Feed { scene: encode(&Message::Scene(Cow::Borrowed(scene))), ring });
        }
    }

    /// Never allocates or waits. A frame that is dropped shows at the other end as a gap in the numbers.
    pub(crate) fn send(&mut self, message: &Message<'_>) {
        if let (Some(ring), Some(bytes)) = (&mut self.ring, encode_into(message, &mut self.scratch)) {
            let _ = ring.push_entire_slice(bytes);
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((feeds, thread)) = self.thread.take() {
            drop(feeds);
            let _ = thread.join();
        }
    }
}

/// The link's thread: passes what is in the ring on to every peer.
struct Relay {
    accept: Accept,
    /// Empty where the socket itself decides who may connect.
    token: String,
    peers: Vec<Peer>,
    ring: Option<Consumer<u8>>,
    /// What a newcomer is told first: the latest scene and display, encoded.
    context: [Vec<u8>; 2],
}

impl Relay {
    fn run(mut self, feeds: &Receiver<Feed>) {
        loop {
            let next = feeds.recv_timeout(if self.peers.is_empty() { IDLE_NAP } else { BUSY_NAP });
            self.drain();
            let ending = matches!(next, Err(RecvTimeoutError::Disconnected));
            if let Ok(Feed { scene, ring }) = next {
                self.peers.iter_mut().for_each(|peer| peer.offer(&scene, &self.context));
                (self.context[0], self.ring) = (scene, Some(ring));
            }
            if self.peers.len() < MAX_PEERS
                && let Ok(stream) = (self.accept)()
            {
                self.peers.push(Peer::new(stream));
            }
            self.peers.retain_mut(|peer| peer.exchange(&self.token, &self.context));
            if ending {
                return;
            }
        }
    }

    fn drain(&mut self) {
        let Some(ring) = &mut self.ring else { return };
        // Messages go in whole, so what is there is always a whole number of them.
        let mut bytes = vec![0; ring.slots()];
        let mut rest = &*ring.pop_partial_slice(&mut bytes).0;
        while let Some(message) =
            rest.first_chunk().and_then(|&len| rest.split_off(..4 + u32::from_le_bytes(len) as usize))
        {
            self.peers.iter_mut().for_each(|peer| peer.offer(message, &self.context));
            if matches!(decode(&message[4..]), Ok(Message::Display(_))) {
                self.context[1] = message.to_vec();
            }
        }
    }
}
