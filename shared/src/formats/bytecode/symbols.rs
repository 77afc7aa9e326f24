//! What a debugger needs of a script beyond its instructions. A release leaves it out, and no player reads it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Address, MAX_NESTING, Program, Register, Shape, Type, Types, Word};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Symbols {
    /// For each handler, such as `on touch`.
    pub handlers: Vec<String>,
    /// Those that have instructions, in the order in which they start. One that holds another comes first.
    pub statements: Vec<Statement>,
    pub locals: Vec<Local>,
    /// Those of the locals. They are apart from the program's, so that they change nothing in a release.
    pub types: Types,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    pub code: Range<u16>,
    /// As in [`Program::lines`].
    pub line: (u16, u32),
    /// How many inlined functions it lies in.
    pub nesting: u8,
    pub is_return: bool,
    /// The text of each variable, field and item that it reads.
    pub reads: Vec<String>,
}

/// A `let`, a parameter or a loop's variable, in one copy of its function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Local {
    pub name: String,
    /// Among [`Symbols::types`].
    pub ty: Type,
    pub holder: Holder,
    /// The instructions before which it has its value.
    pub code: Range<u16>,
    /// Where it is declared, as in [`Program::lines`].
    pub line: (u16, u32),
    /// As for a statement.
    pub nesting: u8,
    /// The call or the event gives it its first value.
    pub is_parameter: bool,
    pub is_written: bool,
}

/// Where a local's value is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Holder {
    Register(Register),
    /// It is `self`.
    Me,
    /// It is known at bake.
    Words(Vec<Word>),
    /// It is one of the project's names, or a set of them, and is known at bake.
    Name(String),
    /// So many words into its routine's part of the stack.
    Stack(u32),
    At(Address),
    /// So many words after the address in a register.
    Behind(Register, u32),
}

impl Symbols {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, Vec::new()).expect("a vector has room for anything")
    }

    /// `None` for a release's program, and for symbols that do not fit it.
    pub fn of(program: &Program) -> Option<Self> {
        postcard::from_bytes(&program.symbols).ok().filter(|symbols: &Self| symbols.fit(program))
    }

    fn fit(&self, program: &Program) -> bool {
        let is_place = |code: &Range<u16>, (file, _): (u16, u32)| {
            code.start < code.end
                && usize::from(code.end) <= program.code.len()
                && usize::from(file) < program.files.len()
        };
        let is_type =
            |ty| !matches!(ty, Type::Data(layout) if usize::from(layout) >= self.types.layouts.len());
        self.handlers.len() == program.handlers.len()
            && self.statements.is_sorted_by_key(|statement| statement.code.start)
            && self.statements.iter().all(|statement| is_place(&statement.code, statement.line))
            && self.locals.iter().all(|local| is_place(&local.code, local.line) && is_type(local.ty))
            && self.layouts_are_sound()
    }

    /// Each layout is made of earlier ones, nests no deeper than a script's can, and has the size of its parts.
    fn layouts_are_sound(&self) -> bool {
        let mut known: Vec<(u64, usize)> = Vec::new();
        self.types.layouts.iter().all(|layout| {
            let (parts, count, header): (Vec<Type>, u32, u64) = match layout.shape {
                Shape::Struct { ref fields, .. } => (fields.iter().map(|field| field.1).collect(), 1, 0),
                Shape::Array { item, len } => (vec![item], len, 0),
                Shape::List { item, capacity } => (vec![item], capacity, 1),
                Shape::Map { key, value, capacity } => (vec![key, value], capacity, 1),
                Shape::Text { capacity } => (vec![Type::Number], capacity, 1),
            };
            let sum = parts.iter().try_fold((0, 0), |(size, depth): (u64, usize), part| {
                let own = if let Type::Data(at) = *part { *known.get(usize::from(at))? } else { (1, 0) };
                Some((size + own.0, depth.max(own.1)))
            });
            sum.is_some_and(|(each, depth)| {
                known.push((layout.size.into(), depth + 1));
                depth <= MAX_NESTING
                    && each.saturating_mul(count.max(1).into()) == u64::from(layout.size).wrapping_sub(header)
            })
        })
    }
}
