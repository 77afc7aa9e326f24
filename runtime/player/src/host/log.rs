//! Carries warnings off the game thread, through a fixed ring, so that writing one never stalls a frame.

use std::io::Write;
use std::sync::{Arc, Mutex};
use std::{fmt, thread};

use rtrb::{Producer, RingBuffer};
use tickloft_shared::link::{LogLevel, LogLine};
use tickloft_shared::sentence::Sentence;

use super::threads::Worker;
use crate::PlayerError;

pub(crate) const LINE_BYTES: usize = 512;
const RING_LINES: usize = 128;

/// A [`LogLine`] in fixed-size buffers, so that making one does not allocate.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub level: LogLevel,
    pub source: Option<(Sentence<128>, u32)>,
    pub text: Sentence<LINE_BYTES>,
}

impl Entry {
    pub fn line(&self) -> LogLine<'_> {
        let source = self.source.as_ref().map(|(file, line)| (file.as_str().into(), *line));
        LogLine { level: self.level, source, text: self.text.as_str().into() }
    }
}

type Sink = Box<dyn Fn(&LogLine) + Send>;

/// Writes to a log from a thread that may wait and allocate.
#[derive(Clone)]
pub(crate) struct Warner(Arc<Mutex<Sink>>);

impl Warner {
    pub fn warn(&self, warning: impl fmt::Display) {
        self.write(&LogLine::warning(&warning.to_string()));
    }

    fn write(&self, line: &LogLine) {
        if let Ok(sink) = self.0.lock() {
            sink(line);
        }
    }
}

/// Dropping it waits for what is still in the ring, so that a short run loses no warning.
pub(crate) struct Log {
    ring: Producer<Entry>,
    warner: Warner,
    worker: Worker,
}

impl Log {
    /// Writes to standard error until it is given another sink.
    pub fn start() -> Result<Self, PlayerError> {
        let to_stderr: Sink = Box::new(|line| {
            let _ = writeln!(std::io::stderr(), "{}: {line}", line.level.name());
        });
        let (ring, mut lines) = RingBuffer::<Entry>::new(RING_LINES);
        let warner = Warner(Arc::new(Mutex::new(to_stderr)));
        let theirs = warner.clone();
        let worker = Worker::start("log", warner.clone(), move |context| {
            loop {
                let last_round = context.should_stop();
                while let Ok(entry) = lines.pop() {
                    theirs.write(&entry.line());
                }
                if last_round {
                    return;
                }
                thread::park();
            }
        });
        let worker = worker.ok_or_else(|| PlayerError::Platform("cannot start the log's thread".into()))?;
        Ok(Self { ring, warner, worker })
    }

    pub fn warner(&self) -> Warner {
        self.warner.clone()
    }

    pub fn set_sink(&self, sink: Sink) {
        if let Ok(mut current) = self.warner.0.lock() {
            *current = sink;
        }
    }

    /// False if the ring is full. Scripts' info lines may fill only half of it, leaving room for warnings and errors.
    pub fn send(&mut self, line: Entry) -> bool {
        let room = line.level != LogLevel::Info || self.ring.slots() > RING_LINES / 2;
        let sent = room && self.ring.push(line).is_ok();
        self.worker.wake();
        sent
    }
}
