//! One connection to a player, as the link's thread sees it. Nothing here blocks.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tickloft_shared::link::{Inbox, MAX_HELLO_BYTES, Message, encode, greeting};

use super::socket::{Stream, is_transient};

/// With more than this waiting for it, a peer misses messages.
const OUTBOX_BYTES: usize = 256 << 10;
/// A peer is dropped if it takes this long to say hello, or to read anything.
const PATIENCE: Duration = Duration::from_secs(10);
/// After this long with nothing to send, the peer is told that the player is still there.
const HEARTBEAT: Duration = Duration::from_secs(1);

#[derive(PartialEq)]
enum Stage {
    Greeting,
    Served,
    /// It is dropped once the outbox is empty.
    Refused,
}

pub(super) struct Peer {
    stream: Box<dyn Stream>,
    inbox: Inbox,
    outbox: VecDeque<u8>,
    stage: Stage,
    /// It has missed something, so it needs the scene before any frame makes sense.
    behind: bool,
    last_write: Instant,
}

impl Peer {
    pub fn new(stream: Box<dyn Stream>) -> Self {
        Self {
            stream,
            inbox: Inbox::new(MAX_HELLO_BYTES),
            outbox: greeting().into(),
            stage: Stage::Greeting,
            behind: true,
            last_write: Instant::now(),
        }
    }

    /// Queues an encoded message, unless the peer is too far behind. `context` is the scene and display.
    pub fn offer(&mut self, message: &[u8], context: &[Vec<u8>]) {
        if self.stage != Stage::Served || self.outbox.len() > OUTBOX_BYTES {
            self.behind = true;
            return;
        }
        if std::mem::take(&mut self.behind) {
            self.outbox.extend(context.iter().flatten());
        }
        self.outbox.extend(message);
    }

    /// Reads and writes what can be at once. False when the connection is over.
    pub fn exchange(&mut self, token: &str, context: &[Vec<u8>]) -> bool {
        let heard = self.hear(token);
        if self.stage == Stage::Served && self.outbox.is_empty() {
            if self.behind || self.last_write.elapsed() > HEARTBEAT {
                self.offer(&encode(&Message::Idle), context);
            } else {
                return heard;
            }
        }
        // Even one that speaks another version gets the greeting, so that it can say what is wrong.
        while !self.outbox.is_empty() {
            match self.stream.write(self.outbox.as_slices().0) {
                Ok(0) => return false,
                Ok(written) => {
                    self.outbox.drain(..written);
                    self.last_write = Instant::now();
                }
                Err(error) if is_transient(&error) => break,
                Err(_) => return false,
            }
        }
        let finished = self.stage == Stage::Refused && self.outbox.is_empty();
        heard && !finished && self.last_write.elapsed() < PATIENCE
    }

    fn hear(&mut self, expected: &str) -> bool {
        let mut bytes = [0; 512];
        match self.stream.read(&mut bytes) {
            Ok(0) => return false,
            Ok(count) => self.inbox.feed(&bytes[..count]),
            Err(error) => return is_transient(&error),
        }
        match self.inbox.take() {
            Ok(None) => {}
            Ok(Some(Message::Hello { token })) if self.stage == Stage::Greeting => {
                if expected.is_empty() || same_token(&token, expected) {
                    self.stage = Stage::Served;
                } else {
                    let why = "the player wants its token; give the whole address that it printed".into();
                    self.outbox.extend(encode(&Message::Refused { why }));
                    self.stage = Stage::Refused;
                }
            }
            Ok(Some(_)) | Err(_) => return false,
        }
        true
    }
}

/// Takes as long wherever the first difference is.
fn same_token(given: &str, expected: &str) -> bool {
    let difference = given.bytes().zip(expected.bytes()).fold(0, |bits, (a, b)| bits | (a ^ b));
    given.len() == expected.len() && difference == 0
}
