//! Checks a program before it runs: no instruction can name a register, a word or a place that is not there.

use super::Pack;
use crate::formats::bytecode::*;
use crate::schema::units::LENGTH;

type Checked = Result<(), &'static str>;

fn ensure(holds: bool, why: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(why) }
}

impl Program {
    pub(crate) fn verify(&self, pack: &Pack) -> Result<(), String> {
        self.check_tables(pack)?;
        // In order and apart, so that checking takes one pass however the handlers lie.
        let mut ranges: Vec<_> = self.handlers.iter().map(|handler| &handler.code).collect();
        ranges.sort_by_key(|range| range.start);
        ensure(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start), "two handlers share code")?;
        for handler in &self.handlers {
            let scope = Scope { pack, program: self, handler };
            scope.check_handler()?;
            for at in handler.code.clone() {
                let checked = scope.check_op(self.code[usize::from(at)]);
                checked.map_err(|why| format!("instruction {at}: {why}"))?;
            }
        }
        Ok(())
    }

    fn check_tables(&self, pack: &Pack) -> Checked {
        let lengths = [self.code.len(), self.constants.len(), self.spans.len(), self.states.len()];
        ensure(lengths.iter().all(|&len| len <= MAX_CODE), "it is too long")?;
        ensure(self.handlers.len() <= MAX_HANDLERS, "it has too many handlers")?;
        ensure(
            (usize::from(HEADER_WORDS)..=MAX_MEMORY).contains(&self.memory.len()),
            "its memory is too small or too large",
        )?;
        ensure(
            self.lines.len() == self.code.len()
                && self.lines.iter().all(|&(file, _)| usize::from(file) < self.files.len()),
            "an instruction has no source line",
        )?;
        let fits = |first: u16, len: u16, room: usize| usize::from(first) + usize::from(len) <= room;
        ensure(
            self.variables.iter().all(|own| own.len > 0 && fits(own.word, own.len, self.memory.len())),
            "a variable lies outside its memory",
        )?;
        ensure(self.screens.iter().all(|screen| pack.admits(screen)), "it names a missing screen")?;
        self.spans.iter().try_for_each(|span| {
            let room = match span.space {
                Space::Registers => 256,
                Space::Memory => self.memory.len(),
                Space::Globals => pack.scripts.globals.len(),
                Space::Constants => self.constants.len(),
                Space::Value(value) => {
                    pack.settings().values.get(value.index()).ok_or("an array is of no value")?.count as usize
                }
            };
            ensure(fits(span.first, span.len, room), "an array lies outside its space")
        })
    }
}

/// One handler, and all that its instructions can name.
struct Scope<'a> {
    pack: &'a Pack,
    program: &'a Program,
    handler: &'a Handler,
}

impl Scope<'_> {
    fn check_handler(&self) -> Checked {
        let Self { pack, program, handler } = self;
        let code = program.code.get(handler.code.start.into()..handler.code.end.into());
        ensure(
            matches!(code.and_then(<[Op]>::last), Some(Op::Return | Op::Go { .. } | Op::Jump { .. })),
            "a handler has no end",
        )?;
        ensure(usize::from(handler.state) <= program.states.len(), "a handler is of no state")?;
        ensure(
            handler.registers >= handler.kept.max(2)
                && usize::from(handler.registers) + handler.constants.len() <= 256,
            "a handler has too few or too many registers",
        )?;
        let words = usize::from(SEQUENCE_WORDS) + usize::from(handler.kept);
        ensure(
            handler.sequence.is_none_or(|first| {
                first >= HEADER_WORDS && usize::from(first) + words <= program.memory.len()
            }),
            "a sequence lies outside its memory",
        )?;
        let known = match handler.on {
            On::Rule(trigger) => pack.admits(&trigger),
            On::LeaveView(margin) => LENGTH.admits(margin.into()),
            On::Enter | On::Exit | On::Button(_) | On::Widget(..) | On::Suspend | On::Resume | On::Back => {
                true
            }
        };
        ensure(known, "a handler waits for something out of range")
    }

    fn reads(&self, registers: &[Register]) -> Checked {
        let constants = 256 - self.handler.constants.len();
        let has =
            |&register: &Register| register < self.handler.registers || usize::from(register) >= constants;
        ensure(registers.iter().all(has), "it reads a register that its handler lacks")
    }

    /// `count` registers from `first` on are the handler's own.
    fn owns(&self, first: usize, count: usize) -> Checked {
        ensure(
            count == 0 || first + count <= self.handler.registers.into(),
            "it uses a register that its handler lacks",
        )
    }

    fn computes(&self, to: Register, from: &[Register]) -> Checked {
        self.owns(to.into(), 1).and(self.reads(from))
    }

    fn jumps(&self, target: u16, on: &[Register]) -> Checked {
        ensure(self.handler.code.contains(&target), "it jumps out of its handler").and(self.reads(on))
    }

    fn span(&self, span: u16, writes: bool) -> Checked {
        let span = self.program.spans.get(usize::from(span)).ok_or("it names no array")?;
        match span.space {
            Space::Registers => self.owns(span.first.into(), span.len.into()),
            Space::Constants => ensure(!writes, "it writes to a constant"),
            Space::Memory | Space::Globals | Space::Value(_) => Ok(()),
        }
    }

    fn check_op(&self, op: Op) -> Checked {
        use Op::*;
        let Self { pack, program, handler } = self;
        let within = |index: u16, len: usize| ensure(usize::from(index) < len, "it names what is not there");
        let (memory, globals, values) =
            (program.memory.len(), pack.scripts.globals.len(), pack.settings().values.len());
        let writable = |property: Property| ensure(property.is_writable(), "it sets what can only be read");
        match op {
            Me { to } | GetOwn { to, .. } => self.computes(to, &[]),
            Constant { to, constant } => {
                self.computes(to, &[]).and(within(constant, program.constants.len()))
            }
            Load { to, word } => self.computes(to, &[]).and(within(word, memory)),
            Store { word, a } => self.reads(&[a]).and(within(word, memory)),
            LoadGlobal { to, word } => self.computes(to, &[]).and(within(word, globals)),
            StoreGlobal { word, a } => self.reads(&[a]).and(within(word, globals)),
            // Only an instance value reads `of`, and the machine checks any handle.
            LoadValue { to, value, .. } => self.computes(to, &[]).and(within(value.0, values)),
            StoreValue { value, a, .. } => self.reads(&[a]).and(within(value.0, values)),
            LoadField { to, of, .. } | Get { to, of, .. } => self.computes(to, &[of]),
            StoreField { of, a, .. } => self.reads(&[of, a]),
            LoadItem { to, span, index } => self.computes(to, &[index]).and(self.span(span, false)),
            StoreItem { span, index, a } => self.reads(&[index, a]).and(self.span(span, true)),
            Set { of, property, a } => self.reads(&[of, a]).and(writable(property)),
            SetOwn { property, a } => self.reads(&[a]).and(writable(property)),
            Copy { to, a } | Negate { to, a } | Not { to, a } | X { to, a } | Y { to, a } => {
                self.computes(to, &[a])
            }
            Add { to, a, b }
            | Subtract { to, a, b }
            | Multiply { to, a, b }
            | Divide { to, a, b }
            | Remainder { to, a, b }
            | Less { to, a, b }
            | AtMost { to, a, b }
            | Equal { to, a, b }
            | EqualVectors { to, a, b }
            | EqualEntities { to, a, b }
            | Vector { to, a, b }
            | AddVectors { to, a, b }
            | SubtractVectors { to, a, b }
            | MultiplyVectors { to, a, b }
            | Scale { to, a, b }
            | Shrink { to, a, b } => self.computes(to, &[a, b]),
            Jump { target } => self.jumps(target, &[]),
            JumpIf { a, target } | JumpUnless { a, target } => self.jumps(target, &[a]),
            JumpIfLess { a, b, target } | JumpIfAtMost { a, b, target } => self.jumps(target, &[a, b]),
            Next { first, target } => self.jumps(target, &[]).and(self.owns(first.into(), 5)),
            Pick { to, into, weights } => {
                self.computes(to, &[]).and(self.span(into, true)).and(self.span(weights, false))
            }
            Call { to, native, first } => {
                let signature = native.signature();
                self.owns(to.into(), signature.result.is_some().into())?;
                match signature.parameters.len() {
                    1 => self.reads(&[first]),
                    count => self.owns(first.into(), count),
                }
            }
            Wait { a } | Every { a } => {
                ensure(handler.sequence.is_some(), "it waits outside a sequence").and(self.reads(&[a]))
            }
            Go { state } => {
                ensure(state > 0 && usize::from(state) <= program.states.len(), "it goes to no state")
            }
            Return => Ok(()),
        }
    }
}
