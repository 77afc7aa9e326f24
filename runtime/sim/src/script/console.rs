//! What scripts have to say: their `log` lines and their faults, in a fixed ring. It is no part of the state.

use std::collections::VecDeque;

use tickloft_shared::ids::ScriptId;
use tickloft_shared::pack::Pack;
use tickloft_shared::sentence::Sentence;

use super::Site;
use super::fault::Fault;
use crate::Game;
use crate::level::Level;

const KEPT: usize = 128;
/// The most lines at which faults are remembered. Faults at others are still counted.
const REPORTED: usize = 256;

/// With this many handlers running away in one step, all count as doing so.
const RUNAWAYS: usize = 16;

pub(super) type Words = Sentence<200>;

/// A line from a script's `log`, or a fault that stopped a handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptMessage<'a> {
    pub is_fault: bool,
    /// From the project's folder.
    pub file: &'a str,
    pub line: u32,
    pub text: &'a str,
}

pub(crate) struct Console {
    waiting: VecDeque<(Site, bool, Words)>,
    /// How many log lines found the ring full, and where the last of them came from.
    dropped: Option<(Site, u32)>,
    reported: Vec<Site>,
    /// The handlers that have run away in this step. It is emptied as each step begins.
    pub runaways: Vec<(ScriptId, usize)>,
    pub faults: u32,
    /// The call that is being made, while a script runs one.
    pub site: Option<Site>,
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
        }
    }

    /// Half of the ring is kept for faults, so that a chatty script hides none.
    pub(super) fn log(&mut self, site: Site, words: impl FnOnce(&mut Words)) {
        if self.waiting.len() < KEPT / 2 {
            let mut line = Words::EMPTY;
            words(&mut line);
            self.waiting.push_back((site, false, line));
        } else {
            self.dropped = Some((site, self.dropped.map_or(1, |(_, count)| count.saturating_add(1))));
        }
    }

    pub(super) fn fault(&mut self, pack: &Pack, site: Site, fault: Fault) {
        self.faults = self.faults.saturating_add(1);
        let known = self.reported.iter().any(|known| known.source(pack) == site.source(pack));
        if !known && self.reported.len() < REPORTED && self.waiting.len() < KEPT {
            self.reported.push(site);
            self.waiting.push_back((site, true, Words::new(fault)));
        }
    }

    #[inline]
    pub(super) fn has_run_away(&self, handler: (ScriptId, usize)) -> bool {
        self.runaways.len() == RUNAWAYS || self.runaways.contains(&handler)
    }

    pub(super) fn note_runaway(&mut self, handler: (ScriptId, usize)) {
        if !self.has_run_away(handler) {
            self.runaways.push(handler);
        }
    }

    /// Forgets what has not been read.
    pub fn clear(&mut self) {
        self.waiting.clear();
        self.dropped = None;
    }
}

impl Game {
    /// Hands over what scripts have logged, and each line's first fault, since the last call. It does not
    /// allocate. Call it after each frame, before a pending scene is loaded.
    pub fn drain_script_log(&mut self, mut read: impl FnMut(ScriptMessage)) {
        let (console, pack) = (&mut self.stage.console, &self.stage.level.pack);
        let dropped = console.dropped.take().map(|(site, count)| {
            (site, false, Words::new(format_args!("and {count} more lines in this frame")))
        });
        for (site, is_fault, words) in console.waiting.drain(..).chain(dropped) {
            let (file, line) = site.source(pack);
            read(ScriptMessage { is_fault, file, line, text: words.as_str() });
        }
    }

    /// How often a fault has stopped a handler, over all scenes.
    pub fn script_faults(&self) -> u32 {
        self.stage.console.faults
    }
}
