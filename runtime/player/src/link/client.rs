//! The studio's end of the link. It keeps connecting until it is dropped.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use tickloft_shared::link::{Inbox, LinkError, MAX_MESSAGE_BYTES, Message, encode, greeting};

use super::Address;
use super::socket::{self, is_transient};
use crate::Timings;

/// Messages that wait to be polled. Beyond this the player drops frames, and they are counted.
const QUEUE: usize = 4096;
const RETRY: Duration = Duration::from_millis(200);
/// A player speaks at least once a second, so one that is silent this long is gone.
const SILENCE: Duration = Duration::from_secs(5);
/// More than any player's frame has. It bounds the memory that a scene's timings take.
const MAX_LINES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// No player answers yet, or any more, for this reason.
    Waiting(String),
    Connected,
    /// Something answers that will not do, such as a player of another version. The user has to act.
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

struct Shared {
    status: Mutex<Status>,
    stop: AtomicBool,
}

impl Shared {
    fn set(&self, status: Status) {
        *self.status.lock().unwrap_or_else(PoisonError::into_inner) = status;
    }

    fn stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

pub struct Client {
    messages: Receiver<Message<'static>>,
    shared: Arc<Shared>,
}

impl Client {
    /// Returns at once, and connects on a thread of its own.
    pub fn connect(address: Address) -> Self {
        let status = Mutex::new(Status::Waiting("connecting".into()));
        let shared = Arc::new(Shared { status, stop: false.into() });
        let (sender, messages) = mpsc::sync_channel(QUEUE);
        let theirs = shared.clone();
        let keep_connecting = move || {
            while !theirs.stopped() {
                if let Err(status) = listen_to(&address, &sender, &theirs) {
                    theirs.set(status);
                    thread::sleep(RETRY);
                }
            }
        };
        if let Err(error) = thread::Builder::new().name("tickloft-link".into()).spawn(keep_connecting) {
            shared.set(Status::Rejected(format!("cannot start the link's thread: {error}")));
        }
        Self { messages, shared }
    }

    pub fn status(&self) -> Status {
        self.shared.status.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Adds all that has arrived to `timings`, without waiting, and returns the player's warnings.
    pub fn poll(&self, timings: &mut Timings) -> Vec<String> {
        let mut warnings = Vec::new();
        for message in self.messages.try_iter().take(QUEUE) {
            match message {
                Message::Log(line) => warnings.push(line.into_owned()),
                other => timings.apply(&other),
            }
        }
        warnings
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

/// One connection, from start to end. It returns `Ok` only when the client has been dropped.
fn listen_to(
    address: &Address,
    sender: &SyncSender<Message<'static>>,
    shared: &Shared,
) -> Result<(), Status> {
    let mut stream = socket::connect(address, RETRY)?;
    let token = if let Address::Tcp { token, .. } = address { token.as_str() } else { "" };
    stream.write_all(&[greeting(), encode(&Message::Hello { token: token.into() })].concat())?;

    let (mut inbox, mut bytes) = (Inbox::new(MAX_MESSAGE_BYTES), vec![0; 64 << 10]);
    let (mut connected, mut heard) = (false, Instant::now());
    while !shared.stopped() {
        match stream.read(&mut bytes) {
            Ok(0) if connected => return Err(Status::Waiting("it closed the connection".into())),
            // adb accepts a forwarded connection before it knows whether the game is there.
            Ok(0) => return Err(Status::Waiting("it is not listening yet".into())),
            Ok(count) => inbox.feed(&bytes[..count]),
            Err(error) if !is_transient(&error) => return Err(error.into()),
            Err(_) if heard.elapsed() > SILENCE => return Err(Status::Waiting("it has gone silent".into())),
            Err(_) => continue,
        }
        while let Some(message) = inbox.take()? {
            match &message {
                Message::Refused { why } => return Err(Status::Rejected(why.to_string())),
                Message::Scene(scene) if scene.lines.len() > MAX_LINES => {
                    return Err(LinkError::Garbled.into());
                }
                _ => {}
            }
            if !std::mem::replace(&mut connected, true) {
                shared.set(Status::Connected);
            }
            if sender.send(message).is_err() {
                return Ok(());
            }
        }
        heard = Instant::now();
    }
    Ok(())
}
