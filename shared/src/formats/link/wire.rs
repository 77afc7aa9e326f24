//! Link messages as bytes: after the greeting, each is its length (4 bytes, little-endian) and postcard.

use std::fmt;

use super::Message;
use crate::formats::header::Format;

/// Limits on a scene's profiler lines and pools, far above any real scene's. They bound a studio's memory and time.
const MAX_LINES: usize = 1024;
const MAX_POOLS: usize = 2 * crate::formats::pack::MAX_POOLS;
/// The longest message. A scene with the most pools that a pack can have fits.
pub const MAX_MESSAGE_BYTES: usize = 2 << 20;
/// The longest message that a player takes from a peer that has yet to be admitted.
pub const MAX_HELLO_BYTES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkError {
    /// The other side did not open with a greeting.
    NotTickloft,
    /// It speaks this version.
    Version(u32),
    TooLong(usize),
    Garbled,
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotTickloft => write!(f, "what answers is not a Tickloft player; check the address"),
            Self::Version(found) => {
                write!(f, "{}; export the game again with this studio", Format::LINK.refusal(*found))
            }
            Self::TooLong(bytes) => write!(f, "a message of {bytes} bytes is more than the link allows"),
            Self::Garbled => write!(f, "a message on the link cannot be read"),
        }
    }
}

impl std::error::Error for LinkError {}

/// What each side sends first.
pub fn greeting() -> Vec<u8> {
    Format::LINK.header()
}

pub fn encode(message: &Message<'_>) -> Vec<u8> {
    let body = postcard::to_allocvec(message).expect("link types always serialise");
    [(body.len() as u32).to_le_bytes().as_slice(), &body].concat()
}

/// Encodes without allocating. Gives nothing if the message does not fit `buffer`.
pub fn encode_into<'a>(message: &Message<'_>, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    let (head, body) = buffer.split_first_chunk_mut()?;
    let len = postcard::to_slice(message, body).ok()?.len();
    *head = (len as u32).to_le_bytes();
    Some(&buffer[..4 + len])
}

/// Reads what follows a message's length.
pub fn decode(body: &[u8]) -> Result<Message<'static>, LinkError> {
    match postcard::from_bytes(body) {
        Ok(Message::Scene(scene))
            if scene.lines.len() > MAX_LINES
                || scene.pools.len() > MAX_POOLS
                || scene.handlers.len() > super::MAX_HANDLERS =>
        {
            Err(LinkError::Garbled)
        }
        message => message.map_err(|_| LinkError::Garbled),
    }
}

/// Gathers the bytes from a peer, however they are cut up, and gives back whole messages.
pub struct Inbox {
    bytes: Vec<u8>,
    /// How many of `bytes` have been used.
    read: usize,
    greeted: bool,
    limit: usize,
}

impl Inbox {
    /// `limit` is the longest message to accept.
    pub fn new(limit: usize) -> Self {
        Self { bytes: Vec::new(), read: 0, greeted: false, limit }
    }

    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.read));
        self.bytes.extend_from_slice(bytes);
    }

    /// The next message, once all of it has arrived. After an error the stream is beyond use.
    pub fn take(&mut self) -> Result<Option<Message<'static>>, LinkError> {
        if !self.greeted {
            if !Format::LINK.could_open(&self.bytes) {
                return Err(LinkError::NotTickloft);
            }
            match Format::LINK.split(&self.bytes) {
                None => return Ok(None),
                Some((other, _)) if !Format::LINK.reads(other) => return Err(LinkError::Version(other)),
                Some(_) => (self.greeted, self.read) = (true, Format::HEADER_BYTES),
            }
        }
        let Some(len) = self.number_at(self.read).map(|len| len as usize) else { return Ok(None) };
        if len > self.limit {
            return Err(LinkError::TooLong(len));
        }
        let Some(body) = self.bytes[self.read + 4..].get(..len) else { return Ok(None) };
        self.read += 4 + len;
        decode(body).map(Some)
    }

    fn number_at(&self, at: usize) -> Option<u32> {
        self.bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use super::*;
    use crate::formats::link::{FrameStats, PoolSample, Sample};
    use crate::frame::alloc::{self, Counts};

    fn first_of(bytes: &[u8]) -> Result<Option<Message<'static>>, LinkError> {
        let mut inbox = Inbox::new(MAX_HELLO_BYTES);
        inbox.feed(bytes);
        inbox.take()
    }

    #[test]
    fn messages_survive_being_cut_anywhere() {
        let sent = [
            Message::Refused { why: "pool «bullets» is full".into() },
            Message::Idle,
            Message::Hello { token: "t".into() },
        ];
        let stream = [greeting(), sent.iter().flat_map(encode).collect()].concat();
        for size in 1..=stream.len() {
            let (mut inbox, mut received) = (Inbox::new(MAX_MESSAGE_BYTES), Vec::new());
            for piece in stream.chunks(size) {
                inbox.feed(piece);
                received.extend(std::iter::from_fn(|| inbox.take().unwrap()));
            }
            assert_eq!(received, sent);
        }
    }

    #[test]
    fn the_largest_sample_fits_its_bound_and_encodes_without_allocating() {
        let (big, huge) = (u32::MAX, u64::MAX);
        let frame = FrameStats {
            number: huge,
            tick: huge,
            start_ns: huge,
            interval_ns: huge,
            wall_ns: huge,
            cpu_ns: huge,
            gpu: Some((huge, huge)),
            gpu_passes: [big; _],
            steps: big,
            spawns: big,
            deaths: big,
            sprites: big,
            draw_calls: big,
            uploaded_bytes: huge,
            allocations: Counts { engine: huge, graphics: huge },
            engine_allocations_so_far: huge,
            quality: crate::game::Quality::Low,
        };
        let pool = PoolSample { live: big, peak: big, overflows: big };
        let sample = Sample {
            frame,
            lines: vec![big; 200],
            scripts: vec![big; 300],
            pools: vec![pool; 5000],
            handlers: vec![(big, big); 400],
        };
        let (message, mut buffer) = (Message::Frame(Cow::Borrowed(&sample)), vec![0; sample.most_bytes()]);
        let expected = encode(&message);
        let counts = alloc::measure(|| assert!(encode_into(&message, &mut buffer) == Some(&expected)));
        assert_eq!(counts.engine, 0);
        assert_eq!(encode_into(&message, &mut [0; 64]), None);
    }

    #[test]
    fn another_version_is_named_with_what_to_do() {
        let error = first_of(b"TICKLINK\x63\0\0\0").unwrap_err();
        assert_eq!(error, LinkError::Version(99));
        let said = error.to_string();
        assert!(
            said.contains("a newer Tickloft: it has format 99") && said.contains("export the game again")
        );
    }

    #[test]
    fn strangers_and_garbage_are_errors_at_once() {
        assert_eq!(first_of(b"HT"), Err(LinkError::NotTickloft));
        assert_eq!(
            first_of(&[greeting(), vec![255; 4]].concat()),
            Err(LinkError::TooLong(u32::MAX as usize))
        );
        assert_eq!(first_of(&[greeting(), vec![1, 0, 0, 0, 99]].concat()), Err(LinkError::Garbled));
    }
}
