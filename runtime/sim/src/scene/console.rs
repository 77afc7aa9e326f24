//! What scripts have to say: their `log` lines and their faults, in a fixed ring. It is no part of the state.

use std::collections::VecDeque;
use std::fmt;

use tickloft_shared::ids::ScriptId;
use tickloft_shared::pack::Pack;
use tickloft_shared::sentence::Sentence;

use super::HandlerTimes;
use crate::core::call_site::CallSite;
use crate::scene::level::Level;

const KEPT: usize = 128;
/// The most lines at which faults are remembered. Faults at others are still counted.
const REPORTED: usize = 256;

/// With this many handlers running away in one step, all count as doing so.
const RUNAWAYS: usize = 16;

pub(crate) type Words = Sentence<320>;

/// A line from a script's `log`, or a fault that stopped a handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptMessage<'a> {
    pub is_fault: bool,
    /// From the project's folder.
    pub file: &'a str,
    pub line: u32,
    pub text: &'a str,
    /// The entity, and the calls that led there. It is empty for a line of `log`, and for nothing else.
    pub trace: &'a str,
}

impl fmt::Display for ScriptMessage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)?;
        if self.trace.is_empty() { Ok(()) } else { write!(f, " ({})", self.trace) }
    }
}

/// Where a fault happened.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub site: CallSite,
    /// In a function, the line of its call.
    pub caller: Option<u32>,
}

struct Line {
    site: CallSite,
    is_fault: bool,
    text: Words,
    trace: Words,
}

impl Line {
    fn logged(site: CallSite, text: Words) -> Self {
        Self { site, is_fault: false, text, trace: Words::EMPTY }
    }
}

pub(crate) struct Console {
    waiting: VecDeque<Line>,
    /// How many log lines found the ring full, and where the last of them came from.
    dropped: Option<(CallSite, u32)>,
    reported: Vec<(Origin, bool)>,
    /// The handlers that have run away in this step. It is emptied as each step begins.
    pub runaways: Vec<(ScriptId, u16)>,
    pub faults: u32,
    /// The call that is being made, while a script runs one.
    pub site: Option<CallSite>,
    pub handler_times: HandlerTimes,
}

impl Console {
    pub fn new(level: &Level) -> Self {
        let room = |count| if level.scripts.is_empty() { 0 } else { count };
        Self {
            waiting: VecDeque::with_capacity(room(KEPT)),
            dropped: None,
            reported: Vec::with_capacity(room(REPORTED)),
            runaways: Vec::with_capacity(room(RUNAWAYS)),
            faults: 0,
            site: None,
            handler_times: HandlerTimes::default(),
        }
    }

    /// Half of the ring is kept for faults, so that a chatty script hides none.
    pub fn log(&mut self, site: CallSite, words: impl FnOnce(&mut Words)) {
        if self.waiting.len() < KEPT / 2 {
            let mut line = Words::EMPTY;
            words(&mut line);
            self.waiting.push_back(Line::logged(site, line));
        } else {
            self.dropped = Some((site, self.dropped.map_or(1, |(_, count)| count.saturating_add(1))));
        }
    }

    /// A fault or a warning is reported once for each line, and in a function once for each line that calls that.
    pub fn is_news(&self, pack: &Pack, origin: Origin, is_fault: bool) -> bool {
        let is_same = |&(known, was_fault): &(Origin, bool)| {
            was_fault == is_fault
                && known.caller == origin.caller
                && known.site.source(pack) == origin.site.source(pack)
        };
        self.reported.len() < REPORTED && self.waiting.len() < KEPT && !self.reported.iter().any(is_same)
    }

    /// For what [`Self::is_news`].
    pub fn report(&mut self, origin: Origin, is_fault: bool, text: Words, trace: Words) {
        self.reported.push((origin, is_fault));
        self.waiting.push_back(Line { site: origin.site, is_fault, text, trace });
    }

    #[inline]
    pub fn has_run_away(&self, handler: (ScriptId, u16)) -> bool {
        self.runaways.len() == RUNAWAYS || self.runaways.contains(&handler)
    }

    pub fn note_runaway(&mut self, handler: (ScriptId, u16)) {
        if !self.has_run_away(handler) {
            self.runaways.push(handler);
        }
    }

    /// Hands over all that is waiting.
    pub fn drain(&mut self, pack: &Pack, mut read: impl FnMut(ScriptMessage)) {
        let dropped = self.dropped.take().map(|(site, count)| {
            Line::logged(site, Words::new(format_args!("and {count} more lines in this frame")))
        });
        for Line { site, is_fault, text, trace } in self.waiting.drain(..).chain(dropped) {
            let (file, line) = site.source(pack);
            read(ScriptMessage { is_fault, file, line, text: text.as_str(), trace: trace.as_str() });
        }
    }

    /// Forgets what has not been read.
    pub fn clear(&mut self) {
        self.waiting.clear();
        self.dropped = None;
    }
}
