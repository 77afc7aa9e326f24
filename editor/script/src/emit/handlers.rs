//! Writes a whole script: its variables, its handlers, the functions that those call, and the room that it needs.

use tickloft_shared::bytecode::{
    self as code, HEADER_WORDS, MAX_CALLS, MAX_HANDLERS, MAX_MEMORY, MAX_STACK, Op,
};

use super::routine::Routine;
use super::{Emitter, Frame, Val};
use crate::compiled::Draft;
use crate::typed::{Handler, Timer};
use crate::types::Const;

impl<'a> Emitter<'a> {
    pub(super) fn script(mut self) -> Draft {
        let script = &self.checked.scripts[self.file];
        self.draft.program.name = self.units[self.file].listing.name.clone();
        self.draft.program.states = script.states.clone();
        self.draft.memory = vec![Const::ZERO; HEADER_WORDS.into()];
        for (variable, word) in self.layout.instance_variables(self.checked, self.file) {
            let (name, ty) = (variable.name.text.clone(), self.baked.bake(self.types, variable.ty));
            self.draft.program.variables.push(code::Variable { name, ty, word, field: variable.field });
            self.draft.memory.extend(variable.start.words());
        }
        let handlers = script
            .handlers
            .iter()
            .flat_map(|handler| handler.states.clone().map(move |state| (handler, state)));
        handlers.take(MAX_HANDLERS).for_each(|(handler, state)| self.handler(handler, state));
        while self.draft.functions.len() < self.called.len() {
            self.function(self.draft.functions.len());
        }
        self.size_stack();
        self.count_sites();
        self.draft.program.files =
            self.files.iter().map(|&file| crate::path(&self.units[file].listing.name)).collect();
        self.draft.program.types = self.baked.finish();
        self.draft.program.symbols = self.notes.finish().to_bytes();
        self.draft
    }

    fn handler(&mut self, handler: &'a Handler, state: usize) {
        let (first, frame) = (self.draft.program.code.len(), Frame::new(&handler.body, handler.event.span));
        self.routine = Routine::starting_at(
            handler.given.iter().rposition(Option::is_some).map_or(0, |last| last + 1),
            None,
        );
        (self.routine.live, self.frame) = (self.fuel > 0, frame);
        self.notes.symbols.handlers.push(format!("on {}", handler.event.text));
        self.scoped(|this| this.handler_body(handler));
        self.shorten_jumps(first);
        let Routine { registers, frame, kept, constants, .. } = std::mem::take(&mut self.routine);
        let (registers_kept, frame_kept) = kept.unwrap_or_default();
        let written = code::Handler {
            on: handler.on,
            state: state as u16,
            code: first as u16..self.draft.program.code.len() as u16,
            registers: registers as u8,
            kept: registers_kept as u8,
            frame,
            kept_frame: frame_kept.min(u16::MAX.into()) as u16,
            constants: Vec::new(),
            sequence: kept.map(|_| self.draft.memory.len() as u16),
            always: handler.always,
            restarts: handler.restarts,
        };
        let words = self.draft.memory.len() + kept.map_or(0, |_| written.sequence_words());
        if words > MAX_MEMORY {
            let message = format!("with this handler, each entity needs more than {MAX_MEMORY} words");
            self.halt(
                message,
                "its local data is kept while it waits, so declare large data with `scene var`",
            );
        } else {
            self.draft.memory.resize(words, Const::ZERO);
        }
        self.draft.handlers.push((constants, handler.awaited.clone()));
        self.draft.program.handlers.push(written);
    }

    fn handler_body(&mut self, handler: &Handler) {
        let given = handler.given.iter().zip(0..).filter_map(|(local, at)| Some(((*local)?, at)));
        given.for_each(|(local, at)| self.declare(local, Val::Register(at), true));
        let target = self.here();
        match &handler.timer {
            Some(Timer::After(seconds)) => self.wait(|a| Op::Wait { a }, seconds),
            Some(Timer::Every(seconds)) => {
                self.wait(|a| Op::Every { a }, seconds);
                self.frame.exit = Some(self.label());
            }
            None => {}
        }
        self.block(&handler.body.block);
        if let Some(next) = self.frame.exit {
            self.bind(next);
            self.emit(Op::Jump { target });
        }
        self.emit(Op::Return);
    }

    /// A call takes its function's data, and at most its caller's registers. Without recursion, each function is under way once.
    fn size_stack(&mut self) {
        let program = &mut self.draft.program;
        let saves = u32::from(!program.functions.is_empty());
        let handlers =
            program.handlers.iter().map(|handler| handler.frame + saves * u32::from(handler.registers));
        let words = |function: &code::Function| function.frame + u32::from(function.registers);
        let once = program.functions.iter().map(words).fold(handlers.max().unwrap_or(0), u32::saturating_add);
        let functions = self.called.iter().zip(&program.functions);
        let recursive = functions
            .filter(|((id, _), _)| self.checked.functions[id.0].is_recursive)
            .map(|(_, it)| words(it))
            .max();
        program.stack = once.saturating_add(recursive.unwrap_or(0).saturating_mul(MAX_CALLS)).min(MAX_STACK);
        program.depth = recursive.map_or(program.functions.len() as u32, |_| MAX_CALLS).min(MAX_CALLS);
    }

    /// A caller that is written later than its callee counts as what it is known to be so far, so a recursion counts once.
    fn count_sites(&mut self) {
        let functions = &mut self.draft.program.functions;
        for _ in 0..2 {
            for (at, (id, callers)) in self.called.iter().enumerate() {
                let is_recursive = |place: usize| self.checked.functions[self.called[place].0.0].is_recursive;
                let repeats = self.checked.functions[id.0].is_recursive;
                let sites = |caller: &Option<usize>| {
                    caller
                        .filter(|&it| !(repeats && is_recursive(it)))
                        .map_or(1, |it| functions[it].sites.max(1))
                };
                functions[at].sites = callers.iter().map(sites).fold(0, u32::saturating_add);
            }
        }
    }
}
