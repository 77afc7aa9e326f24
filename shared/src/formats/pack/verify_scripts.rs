//! Checks a program before it runs: no instruction can name a register, a word or a place that is not there.

use std::ops::Range;

use super::Pack;
use crate::formats::bytecode::*;
use crate::ids::ValueId;
use crate::schema::units::LENGTH;

type Checked = Result<(), &'static str>;

fn ensure(holds: bool, why: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(why) }
}

impl Scripts {
    /// Checks what all programs share.
    pub(crate) fn verify(&self, pack: &Pack) -> Checked {
        self.types.verify()?;
        let Image { len, fills } = &self.globals;
        ensure(*len <= MAX_DATA, "they share too many variables")?;
        // In order and apart, so that they cannot take longer to copy than the globals are long.
        let end = fills.iter().try_fold(0, |end, fill| {
            let words = (fill.words.len() as u64).saturating_mul(fill.times.into());
            (u64::from(fill.first) >= end).then(|| words.saturating_add(fill.first.into()))
        });
        ensure(end.is_some_and(|end| end <= u64::from(*len)), "a shared variable starts outside its memory")?;
        let mut words = 0u32;
        for column in &self.columns {
            let count = column.count();
            let holds = |value: ValueId| {
                pack.settings().values.get(value.index()).is_some_and(|it| it.count == count)
            };
            let has_home = match column.home {
                Home::Value(value) => holds(value),
                Home::Vector(x, y) => holds(x) && holds(y),
                Home::Globals(first) => first.saturating_add(count) <= *len,
            };
            words = words.saturating_add(count);
            let is_sound = count > 0 && column.steps.len() <= MAX_NESTING && words <= MAX_VALUE_WORDS;
            ensure(is_sound && has_home, "a column of a shared variable has no place")?;
        }
        let is_inside = |column: &Column| column.word(column.count() - 1) < words;
        ensure(self.columns.iter().all(is_inside), "a column lies outside the shared variables")?;
        let sizes =
            self.variables.iter().map(|it| self.types.has(it.ty).then(|| u64::from(self.types.size(it.ty))));
        let total = sizes.sum::<Option<u64>>().ok_or("a shared variable has no type")?;
        ensure(
            total <= u64::from(*len) + u64::from(words),
            "the shared variables are larger than their memory",
        )
    }
}

impl Types {
    fn has(&self, ty: Type) -> bool {
        !matches!(ty, Type::Data(layout) if usize::from(layout) >= self.layouts.len())
    }

    /// No layout holds itself, and each has the size of its parts. So a walk over a value is bounded by its size.
    fn verify(&self) -> Checked {
        let mut depths = Vec::<usize>::new();
        for Layout { shape, size } in &self.layouts {
            let (parts, times, header) = match *shape {
                Shape::Struct { ref fields, .. } => (fields.iter().map(|(_, ty)| *ty).collect(), 1, 0),
                Shape::Array { item, len } => (vec![item], len, 0),
                Shape::List { item, capacity } => (vec![item], capacity, 1),
                Shape::Map { key, value, capacity } => (vec![key, value], capacity, 1),
                Shape::Text { capacity } => (vec![Type::Number], capacity, 1),
            };
            let depth = parts.iter().try_fold(1, |deepest: usize, part| match part {
                Type::Data(layout) => Some(deepest.max(depths.get(usize::from(*layout))? + 1)),
                _ => Some(deepest),
            });
            depths.push(depth.filter(|&depth| depth <= MAX_NESTING).ok_or("a type nests too deeply")?);
            let each: u64 = parts.iter().map(|&part| u64::from(self.size(part))).sum();
            let words = each.saturating_mul(times.into());
            let is_right = words > 0 && *size <= MAX_DATA && words.saturating_add(header) == u64::from(*size);
            ensure(is_right, "a type has the wrong size")?;
        }
        Ok(())
    }
}

impl Program {
    pub(crate) fn verify(&self, pack: &Pack) -> Result<(), String> {
        self.check_tables(pack)?;
        let scope = |code, registers, constants: &[Word], handler| Scope {
            pack,
            program: self,
            code,
            registers,
            constants: constants.len(),
            handler,
        };
        let handlers = self.handlers.iter().map(|it| scope(&it.code, it.registers, &it.constants, Some(it)));
        let functions = self.functions.iter().map(|it| scope(&it.code, it.registers, &it.constants, None));
        let mut scopes: Vec<_> = handlers.chain(functions).collect();
        // In order and apart, so that checking takes one pass however the handlers lie.
        scopes.sort_by_key(|scope| scope.code.start);
        ensure(
            scopes.windows(2).all(|pair| pair[0].code.end <= pair[1].code.start),
            "two handlers share code",
        )?;
        for scope in scopes {
            scope.check_routine()?;
            for at in scope.code.clone() {
                let checked = scope.check_op(self.code[usize::from(at)]);
                checked.map_err(|why| format!("instruction {at}: {why}"))?;
            }
        }
        Ok(())
    }

    fn check_tables(&self, pack: &Pack) -> Checked {
        let lengths = [self.code.len(), self.functions.len(), self.inlined.len(), self.states.len()];
        ensure(
            lengths.iter().all(|&len| len <= MAX_CODE) && self.constants.len() <= MAX_CONSTANTS,
            "it is too long",
        )?;
        ensure(self.handlers.len() <= MAX_HANDLERS, "it has too many handlers")?;
        ensure(
            (usize::from(HEADER_WORDS)..=MAX_MEMORY).contains(&self.memory.len()),
            "its memory is too small or too large",
        )?;
        ensure(self.stack <= MAX_STACK && self.depth <= MAX_CALLS, "its stack is too large")?;
        let mut lines = self.lines.iter().chain(self.inlined.iter().map(|inlined| &inlined.called_at));
        ensure(
            self.lines.len() == self.code.len()
                && lines.all(|&(file, _)| usize::from(file) < self.files.len()),
            "an instruction has no source line",
        )?;
        self.types.verify()?;
        let mut pieces = self.templates.iter().flatten();
        ensure(
            pieces.all(|piece| !matches!(*piece, Piece::Hole(_, ty) if !self.types.has(ty))),
            "a text shows a value of no type",
        )?;
        let fits = |own: &Variable| {
            self.types.has(own.ty)
                && usize::from(own.word) + self.types.size(own.ty) as usize <= self.memory.len()
        };
        ensure(self.variables.iter().all(fits), "a variable lies outside its memory")?;
        ensure(
            self.functions.iter().all(|it| it.parameters <= it.registers && it.frame <= self.stack),
            "a function has too little room",
        )?;
        ensure(self.screens.iter().all(|screen| pack.admits(screen)), "it names a missing screen")
    }
}

/// One handler or function, and all that its instructions can name.
struct Scope<'a> {
    pack: &'a Pack,
    program: &'a Program,
    code: &'a Range<u16>,
    registers: u8,
    constants: usize,
    /// `None` for a function.
    handler: Option<&'a Handler>,
}

impl Scope<'_> {
    fn check_routine(&self) -> Checked {
        let Self { pack, program, .. } = self;
        let last = program.code.get(self.code.start.into()..self.code.end.into()).and_then(<[Op]>::last);
        ensure(
            matches!(
                last,
                Some(Op::Return | Op::Go { .. } | Op::Jump { .. } | Op::Leave { .. } | Op::Fail { .. })
            ),
            "a handler has no end",
        )?;
        let least = self.handler.map_or(0, |handler| handler.kept.max(2));
        ensure(
            self.registers >= least && usize::from(self.registers) + self.constants <= 256,
            "a handler has too few or too many registers",
        )?;
        let Some(handler) = self.handler else { return Ok(()) };
        ensure(usize::from(handler.state) <= program.states.len(), "a handler is of no state")?;
        ensure(
            u32::from(handler.kept_frame) <= handler.frame && handler.frame <= program.stack,
            "a handler's data lies outside the stack",
        )?;
        ensure(
            handler.sequence.is_none_or(|first| {
                first >= HEADER_WORDS && usize::from(first) + handler.sequence_words() <= program.memory.len()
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
        let constants = 256 - self.constants;
        let has = |&register: &Register| register < self.registers || usize::from(register) >= constants;
        ensure(registers.iter().all(has), "it reads a register that its handler lacks")
    }

    /// `count` registers from `first` on are the handler's own.
    fn owns(&self, first: usize, count: usize) -> Checked {
        ensure(
            count == 0 || first + count <= self.registers.into(),
            "it uses a register that its handler lacks",
        )
    }

    fn computes(&self, to: Register, from: &[Register]) -> Checked {
        self.owns(to.into(), 1).and(self.reads(from))
    }

    fn jumps(&self, target: u16, on: &[Register]) -> Checked {
        ensure(self.code.contains(&target), "it jumps out of its handler").and(self.reads(on))
    }

    fn layout(&self, layout: u16) -> Checked {
        ensure(self.program.types.has(Type::Data(layout)), "it names no type")
    }

    fn check_op(&self, op: Op) -> Checked {
        use Op::*;
        let Self { pack, program, handler, .. } = self;
        let within = |index: u16, len: usize| ensure(usize::from(index) < len, "it names what is not there");
        let (memory, globals, values) =
            (program.memory.len(), pack.scripts.globals.len as usize, pack.settings().values.len());
        let writable = |property: Property| ensure(property.is_writable(), "it sets what can only be read");
        match op {
            Me { to } | GetOwn { to, .. } => self.computes(to, &[]),
            Constant { to, constant } => self
                .computes(to, &[])
                .and(ensure((constant as usize) < program.constants.len(), "it names no constant")),
            Load { to, word } => self.computes(to, &[]).and(within(word, memory)),
            Store { word, a } => self.reads(&[a]).and(within(word, memory)),
            LoadGlobal { to, word } => self.computes(to, &[]).and(within(word, globals)),
            StoreGlobal { word, a } => self.reads(&[a]).and(within(word, globals)),
            // Only an instance value reads `of`, and the machine checks any handle.
            LoadValue { to, value, .. } => self.computes(to, &[]).and(within(value.0, values)),
            StoreValue { value, a, .. } => self.reads(&[a]).and(within(value.0, values)),
            LoadField { to, of, .. } | Get { to, of, .. } => self.computes(to, &[of]),
            StoreField { of, a, .. } => self.reads(&[of, a]),
            LocalAddress { to, .. } => self.computes(to, &[]),
            FieldAddress { to, of: a, .. } | Offset { to, a, .. } | LoadAt { to, a, .. } => {
                self.computes(to, &[a])
            }
            StoreAt { a, b, .. } => self.reads(&[a, b]),
            ItemAddress { to, a, index, layout } | LoadItem { to, a, index, layout } => {
                self.computes(to, &[a, index]).and(self.layout(layout))
            }
            ListAddress { to, a, layout } => self.computes(to, &[a]).and(self.layout(layout)),
            StoreItem { a, index, layout, b } => self.reads(&[a, index, b]).and(self.layout(layout)),
            Data { to, op, first, layout } => {
                self.owns(to.into(), op.has_result().into())?;
                self.owns(first.into(), op.operands()).and(self.layout(layout))
            }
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
            | Bits { to, a, b, .. }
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
            CheckRange { a, native, parameter } => {
                self.reads(&[a]).and(within(parameter.into(), native.signature().parameters.len()))
            }
            Invoke { to, function, first } => {
                let function = program.functions.get(usize::from(function)).ok_or("it calls no function")?;
                ensure(first <= self.registers, "it keeps a register that its handler lacks")?;
                self.computes(to, &[]).and(self.owns(first.into(), function.parameters.into()))
            }
            Leave { a } => ensure(handler.is_none(), "it leaves what is no function").and(self.reads(&[a])),
            Fail { a } => self.reads(&[a]),
            Call { to, native, first } => {
                let signature = native.signature();
                self.owns(to.into(), signature.result.is_some().into())?;
                match signature.parameters.len() {
                    1 => self.reads(&[first]),
                    count => self.owns(first.into(), count),
                }
            }
            Wait { a } | Every { a } => {
                ensure(handler.is_some_and(|it| it.sequence.is_some()), "it waits outside a sequence")
                    .and(self.reads(&[a]))
            }
            Go { state } => {
                ensure(state > 0 && usize::from(state) <= program.states.len(), "it goes to no state")
            }
            Return => ensure(handler.is_some(), "a function ends its handler"),
        }
    }
}
