//! One running script: its program, and the words of memory that hold its variables, state and waits.

use std::cell::Cell;
use std::fmt;

use glam::Vec2;
use tickloft_shared::bytecode::{Handler, Program, STATE_WORD, Word};
use tickloft_shared::ids::ScriptId;

use super::calls;
use super::fault::Fault;
use crate::core::call_site::CallSite;
use crate::core::entity::EntityRow;
use crate::core::persist::Writer;
use crate::core::timing::is_due;
use crate::scene::level::PreparedScript;
use crate::scene::trace::Point;
use crate::scene::{Origin, Words, World};

/// The header's second word holds the time at which the state began in its low 32 bits, and flags above them.
const FLAGS_WORD: usize = 1;
const STARTED: u64 = 1 << 32;
/// The first of the bits that say, for each `on leave_view`, that the entity has been in the view.
const SEEN_BIT: usize = 33;

pub(super) fn hash_words(words: &[Cell<Word>], out: &mut Writer) {
    // Zero adds nothing, and most of a large grid is zero.
    let used = words.iter().enumerate().filter(|(_, word)| word.get().0 != 0);
    used.for_each(|(at, word)| out.item(at).put("word", &word.get().0));
}

/// The script of one entity, or of the scene, with its memory.
#[derive(Clone, Copy)]
pub(super) struct ScriptInstance<'w> {
    pub me: Option<EntityRow>,
    pub script: ScriptId,
    pub program: &'w Program,
    pub prepared: &'w PreparedScript,
    pub words: &'w [Cell<Word>],
}

impl<'w> ScriptInstance<'w> {
    #[inline]
    pub fn of(world: &World<'w>, me: Option<EntityRow>) -> Option<Self> {
        let script = match me {
            None => world.level.settings().script?,
            Some(at) => world.shared_fields(at, |prefab| &prefab.script)?.name,
        };
        let program = &world.level.pack.scripts.programs[script.index()];
        let words = match me {
            None => world.memory.of_scene(),
            Some(at) => world.memory.of_row(&world.tables[at.pool], at.row, program.memory.len()),
        };
        Some(Self { me, script, program, prepared: &world.level.prepared_scripts[script.index()], words })
    }

    /// Leaves out what the compiler chooses, so that a better one changes no hash: where variables lie, and the
    /// instruction and the registers of a sequence that waits.
    pub fn hash(self, out: &mut Writer) {
        out.put("state", &self.state());
        out.put("flags", &self.flags());
        for (nth, variable) in self.program.variables.iter().enumerate() {
            let words = &self.words[variable.word.into()..][..self.program.types.size(variable.ty) as usize];
            hash_words(words, &mut out.section("variables").item(nth));
        }
        for (nth, handler) in self.program.handlers.iter().enumerate() {
            if self.is_waiting(handler) {
                out.section("sequences").item(nth).put("due", &self.due(handler));
            }
        }
    }

    /// Becomes the instance of another row of its pool, which has the same script.
    #[inline]
    pub fn move_to(&mut self, world: &World<'w>, at: EntityRow) {
        (self.me, self.words) =
            (Some(at), world.memory.of_row(&world.tables[at.pool], at.row, self.words.len()));
    }

    #[inline]
    pub fn entity(&self) -> Result<EntityRow, Fault> {
        self.me.ok_or(Fault::NoEntity)
    }

    #[inline]
    pub fn state(self) -> u16 {
        self.words[usize::from(STATE_WORD)].get().as_number() as u16
    }

    #[inline]
    fn flags(self) -> u64 {
        self.words[FLAGS_WORD].get().0
    }

    fn set_flags(self, flags: u64) {
        self.words[FLAGS_WORD].set(Word(flags));
    }

    /// One that a script has just created does nothing until its `Start` event is delivered.
    #[inline]
    pub fn has_started(self) -> bool {
        self.flags() & STARTED != 0
    }

    pub fn mark_started(self) {
        self.set_flags(self.flags() | STARTED);
    }

    pub fn enter(self, world: &World, state: u16) {
        self.words[usize::from(STATE_WORD)].set(Word::number(state.into()));
        self.set_flags(self.flags() >> 32 << 32 | u64::from(world.state.now.time));
    }

    /// The steps that a handler's timer has counted.
    pub fn age(self, world: &World, handler: &Handler) -> u32 {
        match (handler.state, self.me) {
            (0, Some(at)) => world.age(at),
            (0, None) => world.state.now.time,
            _ => world.state.now.time.wrapping_sub(self.flags() as u32),
        }
    }

    /// True once each time that it goes out. `nth` tells the script's handlers apart.
    pub fn leaves_view(self, world: &World, nth: usize, margin: f32) -> bool {
        let Some(at) = self.me else { return false };
        let (seen, view, place) = (1 << (SEEN_BIT + nth % (64 - SEEN_BIT)), world.view(), world.place(at));
        let leaves = self.flags() & seen != 0 && !view.grown(Vec2::splat(margin)).contains(place);
        if leaves {
            self.set_flags(self.flags() & !seen);
        } else if view.contains(place) {
            self.set_flags(self.flags() | seen);
        }
        leaves
    }

    /// A waiting handler's words: its resume address plus 1 (0 if it is not waiting), its due time, its registers,
    /// and its part of the stack.
    #[inline]
    pub fn sequence(self, handler: &Handler) -> Option<&'w [Cell<Word>]> {
        Some(&self.words[usize::from(handler.sequence?)..][..handler.sequence_words()])
    }

    #[inline]
    pub fn is_waiting(self, handler: &Handler) -> bool {
        self.sequence(handler).is_some_and(|kept| kept[0].get().0 != 0)
    }

    pub fn cancel(self, handler: &Handler) {
        self.sequence(handler).into_iter().for_each(|kept| kept[0].set(Word(0)));
    }

    /// When its last wait ends or ended, as a [due time](crate::core::timing).
    #[inline]
    pub fn due(self, handler: &Handler) -> f64 {
        // The verifier lets a script store to any word of its own memory, this one too.
        self.sequence(handler)
            .map(|kept| kept[1].get().as_number())
            .filter(|due| due.is_finite())
            .unwrap_or(0.0)
    }

    pub fn set_due(self, handler: &Handler, due: f64) {
        self.sequence(handler).into_iter().for_each(|kept| kept[1].set(Word::number(due)));
    }

    pub fn sleep(self, handler: &Handler, at: usize, due: f64, registers: &[Word], stack: &[Cell<Word>]) {
        let Some(kept) = self.sequence(handler) else { return };
        let header = [Word(at as u64 + 1), Word::number(due)];
        let words = header
            .iter()
            .chain(&registers[..handler.kept.into()])
            .copied()
            .chain(stack.iter().map(Cell::get));
        kept.iter().zip(words).for_each(|(word, value)| word.set(value));
    }

    /// Ends a wait that is over, and says where the handler goes on.
    #[inline]
    pub fn wake(self, world: &World, handler: &Handler) -> Option<u16> {
        let kept = self.sequence(handler)?;
        let at =
            kept[0].get().0.checked_sub(1).filter(|_| is_due(self.due(handler), clock(world, handler)))?;
        kept[0].set(Word(0));
        // The verifier lets a script store to any word of its own memory, this one too.
        u16::try_from(at).ok().filter(|at| handler.code.contains(at))
    }

    /// Counts as a fault, whether or not the handler goes on.
    #[cold]
    pub fn report(self, world: &mut World, at: u16, fault: impl fmt::Display) {
        self.tell(world, at, true, &fault);
    }

    #[cold]
    pub fn warn(self, world: &mut World, at: u16, warning: impl fmt::Display) {
        self.tell(world, at, false, &warning);
    }

    fn tell(self, world: &mut World, at: u16, is_fault: bool, what: &dyn fmt::Display) {
        world.trace(Point::Fault { script: self.script, at });
        let caller = calls::callers(&world.memory.stack, self.program, at).next().map(|(_, (_, line))| line);
        let origin = Origin { site: CallSite { script: self.script, at }, caller };
        if world.console.is_news(&world.level.pack, origin, is_fault) {
            let mut trace = Words::EMPTY;
            // An error only means that it is full.
            let _ = calls::trace(world, self, at, &mut trace);
            world.console.report(origin, is_fault, Words::new(what), trace);
        }
        world.console.faults = world.console.faults.saturating_add(is_fault.into());
    }
}

#[inline]
pub(super) fn clock(world: &World, handler: &Handler) -> u32 {
    if handler.always { world.state.now.steps } else { world.state.now.time }
}
