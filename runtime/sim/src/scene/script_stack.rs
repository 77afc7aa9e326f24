//! The stack on which a script's functions run. Nothing on it outlasts a handler, so it is no part of the state.

use std::cell::Cell;

use tickloft_shared::bytecode::Word;

use crate::scene::level::Level;

/// A call that is under way.
#[derive(Clone, Copy, Default)]
pub(crate) struct Call {
    /// The instruction that made it.
    pub at: u16,
    pub function: u16,
    /// The first word of the function's own data.
    pub base: u32,
}

/// It has room for the most that any script of the scene can need.
pub(crate) struct CallStack {
    words: Box<[Cell<Word>]>,
    /// Apart from the words, so that no address reaches them.
    calls: Box<[Cell<Call>]>,
    depth: Cell<u32>,
}

impl CallStack {
    pub fn new(level: &Level) -> Self {
        let words = level.programs().map(|program| program.stack).max().unwrap_or(0);
        let calls = level.programs().map(|program| program.depth).max().unwrap_or(0);
        Self {
            words: vec![Cell::default(); words as usize].into(),
            calls: vec![Cell::default(); calls as usize].into(),
            depth: Cell::new(0),
        }
    }

    #[inline]
    pub fn words(&self) -> &[Cell<Word>] {
        &self.words
    }

    pub fn depth(&self) -> u32 {
        self.depth.get()
    }

    /// Outermost first.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = Call> {
        self.calls[..self.depth() as usize].iter().map(Cell::get)
    }

    #[inline]
    pub fn innermost(&self) -> Option<Call> {
        self.calls().next_back()
    }

    /// The first word of the data of what is running.
    #[inline]
    pub fn base(&self) -> u32 {
        self.innermost().map_or(0, |call| call.base)
    }

    /// False if there is no room.
    pub fn push(&self, call: Call) -> bool {
        let Some(free) = self.calls.get(self.depth() as usize) else { return false };
        free.set(call);
        self.depth.set(self.depth() + 1);
        true
    }

    pub fn pop(&self) -> Option<Call> {
        self.innermost().inspect(|_| self.depth.set(self.depth() - 1))
    }

    pub fn truncate(&self, depth: u32) {
        self.depth.set(self.depth().min(depth));
    }
}
