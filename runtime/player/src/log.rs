//! Carries warnings off the game thread, through a fixed ring, so that writing one never stalls a frame.

use std::fmt::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use rtrb::{Producer, RingBuffer};
use tickloft_shared::link::{LogLevel, LogLine};

use crate::PlayerError;

pub(crate) const LINE_BYTES: usize = 512;
const RING_LINES: usize = 128;

/// A line of text on the stack. What does not fit is cut off.
#[derive(Clone, Copy)]
pub(crate) struct Text<const BYTES: usize = LINE_BYTES> {
    bytes: [u8; BYTES],
    len: usize,
}

impl<const BYTES: usize> Text<BYTES> {
    pub fn new(text: impl fmt::Display) -> Self {
        let mut line = Self { bytes: [0; BYTES], len: 0 };
        // An error only means that the line is full.
        let _ = write!(line, "{text}");
        line
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len]).unwrap_or_default()
    }
}

impl<const BYTES: usize> Write for Text<BYTES> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(BYTES - self.len);
        self.bytes[self.len..][..fits].copy_from_slice(&text.as_bytes()[..fits]);
        self.len += fits;
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

/// A [`LogLine`] on the stack.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub level: LogLevel,
    pub source: Option<(Text<128>, u32)>,
    pub text: Text,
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
pub(crate) struct Warner(Arc<std::sync::Mutex<Sink>>);

impl Warner {
    pub fn warn(&self, warning: impl fmt::Display) {
        if let Ok(sink) = self.0.lock() {
            sink(&LogLine::warning(&warning.to_string()));
        }
    }
}

pub(crate) struct Log {
    ring: Producer<Entry>,
    sink: Arc<std::sync::Mutex<Sink>>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Log {
    /// Writes to standard error until it is given another sink.
    pub fn start() -> Result<Self, PlayerError> {
        let to_stderr: Sink = Box::new(|line| {
            let _ = std::io::Write::write_fmt(
                &mut std::io::stderr(),
                format_args!("{}: {line}\n", line.level.name()),
            );
        });
        let (ring, mut lines) = RingBuffer::<Entry>::new(RING_LINES);
        let (sink, stop) = (Arc::new(std::sync::Mutex::new(to_stderr)), Arc::new(AtomicBool::new(false)));
        let (their_sink, stopping) = (sink.clone(), stop.clone());
        let write = move || {
            loop {
                let last_round = stopping.load(Ordering::Acquire);
                while let (Ok(line), Ok(sink)) = (lines.pop(), their_sink.lock()) {
                    sink(&line.line());
                }
                if last_round {
                    return;
                }
                thread::park();
            }
        };
        let thread = thread::Builder::new()
            .name("tickloft-log".into())
            .spawn(write)
            .map_err(|error| PlayerError::Platform(format!("cannot start the log's thread: {error}")))?;
        Ok(Self { ring, sink, stop, thread: Some(thread) })
    }

    pub fn warner(&self) -> Warner {
        Warner(self.sink.clone())
    }

    pub fn set_sink(&self, sink: Sink) {
        if let Ok(mut current) = self.sink.lock() {
            *current = sink;
        }
    }

    /// False if the ring is full. Scripts' chatter gets only half of it, so that it hides nothing graver.
    pub fn send(&mut self, line: Entry) -> bool {
        let room = line.level != LogLevel::Info || self.ring.slots() > RING_LINES / 2;
        let sent = room && self.ring.push(line).is_ok();
        if let Some(thread) = &self.thread {
            thread.thread().unpark();
        }
        sent
    }
}

/// Waits for what is still in the ring, so that a short run loses no warning.
impl Drop for Log {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Release);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_between_characters() {
        let line: Text = Text::new(format_args!("a{}", "é".repeat(LINE_BYTES)));
        assert_eq!(line.as_str(), format!("a{}", "é".repeat(LINE_BYTES / 2 - 1)));
    }
}
