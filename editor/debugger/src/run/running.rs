//! A handler that is about to run an instruction: its calls, inlined or not, and their registers.

use tickloft_shared::bytecode::{Inlined, Register, Word};
use tickloft_sim::debug::{Caller, Handle, Instruction, Sight};

use super::{Place, Scene};

/// One function among those under way. Deeper ones are greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Level {
    /// How many real calls lead to it.
    pub calls: u32,
    /// How many inlined ones follow the last of those.
    pub nesting: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct Running<'a, 'w> {
    pub sight: Sight<'a, 'w>,
    pub scene: &'a Scene,
    pub instruction: Instruction<'a>,
}

impl Running<'_, '_> {
    pub fn owner(self) -> Handle {
        self.instruction.me.into()
    }

    pub fn level(self, nesting: u8) -> Level {
        Level { calls: self.sight.call_depth(), nesting }
    }

    /// Whether it is at the first instruction of its handler.
    pub fn is_at_start(self) -> bool {
        let Instruction { script, handler, at, .. } = self.instruction;
        self.scene.program(script).handlers[handler].code.start == at
    }

    /// The call that is made from so many calls down.
    fn caller(self, calls: u32) -> Option<Caller> {
        self.sight.caller(self.scene.program(self.instruction.script), calls)
    }

    /// The instruction at which a routine is, or `None` if no routine is that deep.
    pub fn at(self, calls: u32) -> Option<u16> {
        let own = (calls == self.sight.call_depth()).then_some(self.instruction.at);
        own.or_else(|| Some(self.caller(calls)?.at))
    }

    pub fn register(self, calls: u32, register: Register) -> Option<Word> {
        match self.caller(calls) {
            None => Some(self.instruction.registers[usize::from(register)]),
            Some(Caller { base, kept, .. }) => self
                .sight
                .stack_word(base - u32::from(kept.checked_sub(register).filter(|&below| below > 0)?)),
        }
    }

    /// The first word of a routine's part of the stack.
    pub fn base(self, calls: u32) -> u32 {
        calls.checked_sub(1).and_then(|outer| self.caller(outer)).map_or(0, |caller| caller.base)
    }

    /// The handler and each function under way, outermost first, with the line that it is at. Of the functions that
    /// are inlined at the instruction, only `nesting` count as entered.
    pub fn frames(self, nesting: u8) -> Vec<(Level, String, Place)> {
        let Instruction { script, handler, .. } = self.instruction;
        let (program, mut frames) = (self.scene.program(script), Vec::new());
        let event = self.scene.symbols(script).handlers.get(handler).map_or("a handler", String::as_str);
        let state =
            usize::from(program.handlers[handler].state).checked_sub(1).and_then(|at| program.states.get(at));
        let mut name = state.map_or_else(|| event.to_owned(), |state| format!("{event} in {state}"));
        for calls in 0..=self.sight.call_depth() {
            let (caller, at) = (self.caller(calls), self.at(calls).unwrap_or_default());
            let inlined: Vec<&Inlined> =
                program.inlined.iter().rev().filter(|it| it.code.contains(&at)).collect();
            let entered = if caller.is_some() { inlined.len() } else { inlined.len().min(nesting.into()) };
            for depth in 0..=entered {
                let level = Level { calls, nesting: depth as u8 };
                let exact = inlined.get(depth).map_or(program.lines[usize::from(at)], |next| next.called_at);
                let starts = self.scene.starting_at(script, at).iter().find(|it| it.nesting == nesting);
                let line =
                    starts.filter(|_| caller.is_none() && depth == entered).map_or(exact, |it| it.line);
                frames.push((level, name.clone(), self.scene.place(script, line)));
                inlined.get(depth).into_iter().for_each(|next| name.clone_from(&next.function));
            }
            caller
                .into_iter()
                .for_each(|it| name.clone_from(&program.functions[usize::from(it.function)].name));
        }
        frames
    }
}
