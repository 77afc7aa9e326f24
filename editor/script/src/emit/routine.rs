//! Writes one handler's or function's instructions: its registers, its part of the stack, its constants and its jumps.
//!
//! Registers are a stack too: the parameters, the locals, and then what an expression needs for a moment.

use tickloft_shared::bytecode::{MAX_CODE, MAX_CONSTANTS, MAX_STACK, Op, Register};
use tickloft_shared::ids::RefKind;

use super::places::{Base, Place};
use super::{Emitter, INLINED, Val};
use crate::flaw::Span;
use crate::types::{Const, Ty};

/// Each is copied in whenever its routine starts, so the rest are loaded where they are used.
const CONSTANT_REGISTERS: usize = 32;
const REGISTERS: usize = 256 - CONSTANT_REGISTERS;

/// A place further on, which jumps can name before it is written.
#[derive(Clone, Copy)]
pub struct Label(usize);

#[derive(Default)]
pub struct Routine {
    /// Its place among the functions that are called, unless it is a handler.
    pub function: Option<usize>,
    /// The next instruction can be reached. While it cannot, nothing is written.
    pub live: bool,
    /// The first free register, and the most that have been in use.
    pub top: usize,
    pub registers: usize,
    /// The same for words of the stack.
    pub stack_top: u32,
    pub frame: u32,
    /// If it waits: the most registers, and words of the stack, that are in use while it does.
    pub kept: Option<(usize, u32)>,
    pub constants: Vec<Const>,
    /// The registers that hold addresses in another entity's memory.
    pub foreign: Vec<Register>,
    /// For each label, the jumps that wait for it.
    labels: Vec<Vec<usize>>,
    /// The last place that a jump may lead to.
    landing: usize,
}

impl Routine {
    pub fn starting_at(top: usize, function: Option<usize>) -> Self {
        Self { function, live: true, top, registers: top.max(2), ..Self::default() }
    }
}

fn target(op: &mut Op) -> Option<&mut u16> {
    use Op::*;
    match op {
        Jump { target } | JumpIf { target, .. } | JumpUnless { target, .. } | Next { target, .. } => {
            Some(target)
        }
        JumpIfLess { target, .. } | JumpIfAtMost { target, .. } => Some(target),
        _ => None,
    }
}

impl Emitter<'_> {
    /// As the program's table of lines has it.
    pub(super) fn line(&mut self, span: Span) -> (u16, u32) {
        let file = self.frame.file;
        let place = self.files.iter().position(|&known| known == file).unwrap_or_else(|| {
            self.files.push(file);
            self.files.len() - 1
        });
        (place as u16, self.units[file].listing.line(span.start))
    }

    pub(super) fn emit(&mut self, op: Op) {
        self.emit_at(op, self.frame.site);
    }

    pub(super) fn emit_at(&mut self, op: Op, span: Span) {
        if !self.routine.live || self.is_loaded(op) {
            return;
        }
        let (line, program) = (self.line(span), &mut self.draft.program);
        program.code.push(op);
        program.lines.push(line);
        self.routine.live =
            !matches!(op, Op::Jump { .. } | Op::Go { .. } | Op::Return | Op::Leave { .. } | Op::Fail { .. });
        if program.code.len().max(program.inlined.len()) >= MAX_CODE {
            self.halt(format!("the script has more than {MAX_CODE} instructions"), INLINED);
        }
    }

    /// Whether `op` loads a word of memory into the register that holds it already.
    fn is_loaded(&self, op: Op) -> bool {
        use Op::*;
        let Load { to, word } = op else { return false };
        let mut since_landing = self.draft.program.code.iter().skip(self.routine.landing).rev();
        let last = since_landing.find(|op| {
            !matches!(op, JumpIf { .. } | JumpUnless { .. } | JumpIfLess { .. } | JumpIfAtMost { .. })
        });
        last.is_some_and(|&last| last == op || last == Store { word, a: to })
    }

    pub(super) fn label(&mut self) -> Label {
        self.routine.labels.push(Vec::new());
        Label(self.routine.labels.len() - 1)
    }

    /// Writes a jump whose target is filled in by [`Self::bind`].
    pub(super) fn jump_with(&mut self, op: Op, to: Label) {
        if self.routine.live {
            self.routine.labels[to.0].push(self.draft.program.code.len());
            self.emit(op);
        }
    }

    pub(super) fn jump(&mut self, to: Label) {
        self.jump_with(Op::Jump { target: 0 }, to);
    }

    pub(super) fn bind(&mut self, label: Label) {
        let (mut jumps, program) =
            (std::mem::take(&mut self.routine.labels[label.0]), &mut self.draft.program);
        self.routine.live |= !jumps.is_empty() && self.fuel > 0;
        let end = program.code.len();
        let leads_here = jumps.last().is_some_and(|&last| last + 1 == end);
        if leads_here && self.routine.landing != end && matches!(program.code.last(), Some(Op::Jump { .. })) {
            jumps.pop();
            program.code.pop();
            program.lines.pop();
            self.notes.shorten(program.code.len() as u16);
        }
        for jump in jumps {
            let here = self.here();
            target(&mut self.draft.program.code[jump]).into_iter().for_each(|target| *target = here);
        }
    }

    /// The place of the next instruction, for a jump to it.
    pub(super) fn here(&mut self) -> u16 {
        self.routine.landing = self.draft.program.code.len();
        self.routine.landing as u16
    }

    /// Sends a jump that leads to another straight on, and makes one that leads to the end return.
    pub(super) fn shorten_jumps(&mut self, first: usize) {
        let code = &mut self.draft.program.code;
        for at in (first..code.len()).rev() {
            let mut op = code[at];
            let is_plain = matches!(op, Op::Jump { .. });
            let Some(target) = target(&mut op).filter(|target| usize::from(**target) > at) else { continue };
            match code.get(usize::from(*target)) {
                Some(&Op::Jump { target: further }) if further > *target => *target = further,
                Some(Op::Return) if is_plain => op = Op::Return,
                _ => {}
            }
            code[at] = op;
        }
    }

    /// Takes `count` registers, and gives the first.
    pub(super) fn take(&mut self, count: usize) -> Register {
        let routine = &mut self.routine;
        if routine.top + count > REGISTERS {
            self.halt(
                format!("a handler has room for {REGISTERS} local values"),
                "put some in an array or a struct",
            );
            return 0;
        }
        routine.foreign.retain(|&register| usize::from(register) < routine.top);
        routine.top += count;
        routine.registers = routine.registers.max(routine.top);
        (routine.top - count) as Register
    }

    /// Takes room on the stack, until the end of the statement or, for a local, of its block.
    pub(super) fn room_for(&mut self, words: u32) -> Place {
        let place = Place { base: Base::Stack, offset: self.routine.stack_top };
        if self.routine.stack_top + words > MAX_STACK {
            self.halt(
                format!("local data has room for {MAX_STACK} words"),
                "declare large data with `scene var`",
            );
        } else {
            self.routine.stack_top += words;
        }
        self.routine.frame = self.routine.frame.max(self.routine.stack_top);
        place
    }

    /// Frees the registers from `mark` on, and gives the one for the result of the next instruction.
    pub(super) fn result(&mut self, mark: usize, to: Option<Register>) -> Register {
        self.routine.top = mark;
        to.unwrap_or_else(|| self.take(1))
    }

    /// Writes an instruction that has a result.
    pub(super) fn compute(
        &mut self,
        mark: usize,
        to: Option<Register>,
        op: impl FnOnce(Register) -> Op,
    ) -> Val {
        let to = self.result(mark, to);
        self.emit(op(to));
        Val::Register(to)
    }

    /// A register that holds a value, or the address of one of several words.
    pub(super) fn operand(&mut self, val: &Val) -> Register {
        match val {
            Val::Register(register) | Val::Data(Place { base: Base::Pointer(register, _), offset: 0 }) => {
                return *register;
            }
            _ if !self.routine.live => return 0,
            Val::Data(place) if let Some(address) = place.fixed_address() => return self.operand(&address),
            Val::Known(known) => {
                let constant = known.constant();
                self.note_texts(std::slice::from_ref(&constant));
                let constants = &mut self.routine.constants;
                if !constants.contains(&constant) && constants.len() < CONSTANT_REGISTERS {
                    constants.push(constant.clone());
                }
                if let Some(at) = constants.iter().position(|known| *known == constant) {
                    return Register::MAX - at as Register;
                }
            }
            _ => {}
        }
        let register = self.take(1);
        self.put(val, register);
        register
    }

    /// Copies a value into a register, or the address of one of several words.
    pub(super) fn put(&mut self, val: &Val, to: Register) {
        match *val {
            _ if !self.routine.live => {}
            Val::Register(a) if a == to => {}
            Val::Register(a) => self.emit(Op::Copy { to, a }),
            Val::Me => self.emit(Op::Me { to }),
            Val::Known(ref known) => {
                let constant = self.constants(vec![known.constant()]);
                self.emit(Op::Constant { to, constant });
            }
            Val::Data(Place { base: Base::Stack, offset }) => {
                self.emit(Op::LocalAddress { to, word: offset })
            }
            Val::Data(Place { base: Base::Pointer(a, _), offset: 0 }) => self.put(&Val::Register(a), to),
            Val::Data(Place { base: Base::Pointer(a, _), offset }) => {
                self.emit(Op::Offset { to, a, words: offset })
            }
            Val::Data(Place { base: Base::Fixed(_), .. }) => {
                let a = self.operand(val);
                self.emit(Op::Copy { to, a });
            }
        }
    }

    /// Copies values into new registers, and gives the first.
    pub(super) fn in_a_row(&mut self, vals: &[Val]) -> Register {
        let first = self.take(vals.len());
        vals.iter().enumerate().for_each(|(at, val)| self.put(val, first.wrapping_add(at as Register)));
        first
    }

    /// Where these lie among the program's constants.
    pub(super) fn constants(&mut self, words: Vec<Const>) -> u32 {
        self.spend(words.len() / 16);
        self.note_texts(&words);
        let all = &mut self.draft.constants;
        let place = *self.constant_places.entry(words).or_insert_with_key(|words| {
            all.extend(words.iter().cloned());
            (all.len() - words.len()) as u32
        });
        if all.len() > MAX_CONSTANTS {
            self.halt(
                format!("the script has more than {MAX_CONSTANTS} constants"),
                "declare large data with `scene var`",
            );
        }
        place
    }

    /// A release leaves out the words of texts that are only logged.
    fn note_texts(&mut self, constants: &[Const]) {
        for constant in constants {
            if let Const::Name(RefKind::Text, name) = constant {
                *self.draft.texts.entry(name.clone()).or_insert(true) &= self.frame.is_logged;
            }
        }
    }

    /// The number by which instructions name a type of several words.
    pub(super) fn layout_of(&mut self, ty: Ty) -> u16 {
        self.baked.layout(self.types, ty)
    }
}
