//! A project's scripts once they are checked: every name is resolved, and every expression has its type.
//!
//! The tree keeps the shape and the spans of the text, and says nothing of registers or addresses. A part that has a
//! mistake is [`Kind::Wrong`], so the tree is whole whatever was typed.

pub mod fold;

use std::collections::{BTreeMap, BTreeSet};

use tickloft_shared::bytecode::{Native, On, Property};
use tickloft_shared::pack::Member;

use crate::flaw::Span;
use crate::mention::Mention;
use crate::syntax::tree::{Name, Operator, Storage};
use crate::types::{Const, Known, Ty, Types};

/// A place in [`Body::locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LocalId(pub usize);

/// A place in [`Checked::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VariableId(pub usize);

/// A place in [`Checked::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub usize);

#[derive(Debug)]
pub struct Checked {
    pub types: Types,
    /// The shared ones that can be values come in the order that the table of values has them in.
    pub variables: Vec<Variable>,
    /// A function whose parameters leave out a length is here once for each set of types that it is called with.
    pub functions: Vec<Function>,
    /// One for each file.
    pub scripts: Vec<Script>,
    pub saved: SavedNames,
}

/// One that is declared at the top of a script, and is no constant.
#[derive(Debug)]
pub struct Variable {
    pub file: usize,
    pub name: Name,
    /// Of the whole declaration.
    pub span: Span,
    pub storage: Storage,
    pub ty: Ty,
    pub start: Known,
    pub by: Option<Name>,
    pub was: Option<Name>,
    /// What other scripts call an instance variable: the same for one name and type in every script.
    pub field: Option<u16>,
}

/// The names by which saves know members and rows.
#[derive(Debug, Default)]
pub struct SavedNames {
    /// Of each enum, and of each table whose rows have names.
    pub members: BTreeMap<Ty, Vec<Member>>,
    /// For each table whose rows are known by names of the project's and have no `was`: those cells.
    pub keys: BTreeMap<usize, Vec<Mention>>,
    /// For each array within a shared variable, the first use of each enum or table as its index.
    pub indices: BTreeMap<(Root, Path), Vec<MemberUse>>,
}

/// The help for a table whose rows have no names.
pub const GIVE_A_KEY: &str = "add a column such as `key id: text`, with another name in each row";

/// What a place in some data belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Root {
    Variable(VariableId),
    /// From `project.ron`.
    Value(usize),
    Parameter(FunctionId, usize),
}

/// The way into some data: a struct's field by its place, or with `None` any item or value.
pub type Path = Vec<Option<usize>>;

#[derive(Clone, Copy, Debug)]
pub struct MemberUse {
    pub ty: Ty,
    pub file: usize,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Script {
    pub states: Vec<String>,
    pub handlers: Vec<Handler>,
}

#[derive(Debug)]
pub struct Handler {
    pub event: Name,
    pub on: On,
    /// The name or the tags that belong in `on`.
    pub awaited: Const,
    /// The states that it runs in, from 1, or just 0 for any.
    pub states: std::ops::RangeInclusive<usize>,
    pub timer: Option<Timer>,
    pub always: bool,
    pub restarts: bool,
    /// `other` and `amount`, if its event has them.
    pub given: [Option<LocalId>; 2],
    pub body: Body,
}

/// A timer that the machine's own cannot stand for, with its seconds. Its handler starts with its state, and waits.
#[derive(Debug)]
pub enum Timer {
    After(Expr),
    Every(Expr),
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Ty>,
    pub result: Option<Ty>,
    /// Its first locals are its parameters.
    pub body: Body,
    /// Through the functions that it calls, it can call itself.
    pub is_recursive: bool,
}

#[derive(Debug, Default)]
pub struct Body {
    pub file: usize,
    pub locals: Vec<Local>,
    pub block: Block,
    pub effects: Effects,
}

/// What a body does. The flags also cover the functions that it calls.
#[derive(Debug, Default)]
pub struct Effects {
    pub waits: bool,
    /// It has a `go`.
    pub goes: bool,
    /// It names something that needs a pool or a budget, so it matters which of its branches can run.
    pub names_assets: bool,
    /// Its expressions and statements, with those of a function for each call.
    pub size: usize,
    pub calls: Vec<FunctionId>,
    /// The shared variables that it names itself.
    pub shared: BTreeSet<VariableId>,
    /// Its first use of `self`, with the file of that.
    pub uses_self: Option<(usize, Span)>,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Name,
    pub ty: Ty,
    /// It is assigned to, whole or in part, or is handed to a function that may change it.
    pub is_written: bool,
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub kind: Do,
    pub span: Span,
}

#[derive(Debug)]
pub enum Do {
    Let(LocalId, Expr),
    Assign(Expr, Option<Operator>, Expr),
    Evaluate(Expr),
    Choose(Choice<Block>),
    While(Option<Expr>, Block),
    /// Counts by 1, as `repeat` does too.
    Count {
        counter: Option<LocalId>,
        from: Expr,
        to: Expr,
        inclusive: bool,
        body: Block,
    },
    /// Of a map, `index` is the key and `item` the value.
    Each {
        index: Option<LocalId>,
        item: Option<LocalId>,
        of: Expr,
        body: Block,
    },
    /// `all` or `within`. Each argument has its place among the tags, the centre and the radius.
    Search {
        entity: LocalId,
        arguments: Arguments,
        body: Block,
    },
    /// Over what an overlap finds. `step` takes the arguments and the last round's entity, and gives the next.
    Overlaps {
        entity: LocalId,
        step: Native,
        arguments: Arguments,
        body: Block,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    Wait(Expr),
    WaitUntil(Expr),
    /// To a state, from 1.
    Go(usize),
}

/// An `if`, or with a subject a `match`.
#[derive(Debug)]
pub struct Choice<T> {
    pub subject: Option<Expr>,
    pub arms: Vec<(Vec<Expr>, T)>,
    pub otherwise: Option<T>,
    /// The arm and the case that are the last thing that the subject can be, which needs no test.
    pub last_case: Option<(usize, usize)>,
}

/// In the order in which they are worked out, each with its place among the parameters, the fields or the items.
pub type Arguments = Vec<(usize, Expr)>;

#[derive(Debug)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Ty,
    pub span: Span,
}

#[derive(Debug)]
pub enum Kind {
    /// Its mistake has been reported.
    Wrong,
    /// A literal, a constant, a member or a column.
    Known(Known),
    /// The name of the enum or the table that is its type. Only the checker sees one.
    Whole,
    Me,
    State,
    Local(LocalId),
    Variable(VariableId),
    /// One of `project.ron`'s values, and for an instance value whose it is.
    Value(usize, Option<Box<Expr>>),
    Property(Box<Expr>, Property),
    /// A field of one of an entity's components, such as "Health.max".
    Component(Box<Expr>, String),
    /// A variable of an entity's script, by its [`Variable::field`].
    OfEntity(Box<Expr>, u16),
    /// The `x` (0) or the `y` (1) of a vector.
    Part(Box<Expr>, usize),
    Field(Box<Expr>, usize),
    /// An item of an array or a list, or the number of a text's character.
    Item(Box<[Expr; 2]>),
    /// A map's value for a key. The text is what the script calls the map.
    Entry(Box<[Expr; 2]>, String),
    Length(Box<Expr>),
    /// The same word as another type.
    Cast(Box<Expr>),
    Vector(Box<[Expr; 2]>),
    /// A struct, an array, a list or a text, from its parts.
    Compose(Arguments),
    /// An array whose items are all this.
    Repeat(Box<Expr>),
    /// A list with the items of an array or of another list. The text is what the script calls it.
    Convert(Box<Expr>, String),
    /// A built text and what the script calls it, or with the type of a number a template for one of the engine's functions.
    Format(Vec<Piece>, String),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    Compare(Operator, Box<[Expr; 2]>),
    /// `and` or `or`.
    Logic(Operator, Box<[Expr; 2]>),
    Choose(Box<Choice<Expr>>),
    /// With every argument, given or not.
    Native(Native, Arguments),
    Call(FunctionId, Arguments),
    /// A parameter's default, which stands in another file.
    InFile(usize, Box<Expr>),
    Method(Box<MethodCall>),
    /// The condition, and the template of the message.
    Assert(Box<[Expr; 2]>),
}

#[derive(Debug)]
pub enum Piece {
    Words(String),
    Hole(Expr),
}

#[derive(Debug)]
pub struct MethodCall {
    pub method: Method,
    pub receiver: Expr,
    pub arguments: Vec<Expr>,
    /// The item, where the first argument is worked out for each.
    pub it: Option<LocalId>,
    /// What the script calls the receiver.
    pub subject: String,
}

/// What can be done to an array, a list, a map or a built text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Push,
    Insert,
    /// Adds the items of an array, a list or a text.
    Append,
    Pop,
    Last,
    RemoveAt,
    /// The first equal item, or a key. With `it`, every item that passes.
    Remove,
    Clear,
    Find,
    Count,
    /// A key's value, or else the second argument.
    Get,
    /// The first argument is whether it is descending, or with `it` the second.
    Sort,
    Shuffle,
    Reverse,
    Fill,
    Pick,
    Slice,
    Upper,
    Lower,
    Parse,
}

impl Expr {
    pub fn new(kind: Kind, ty: Ty, span: Span) -> Self {
        Self { kind, ty, span }
    }

    pub fn wrong(span: Span) -> Self {
        Self::new(Kind::Wrong, Ty::Wrong, span)
    }

    pub fn constant(constant: Const, ty: Ty, span: Span) -> Self {
        Self::new(Kind::Known(Known::Word(constant)), ty, span)
    }

    pub fn number(number: f64, span: Span) -> Self {
        Self::constant(Const::number(number), Ty::Number, span)
    }

    /// An expression of the same type, made from this one.
    pub fn wrapped(self, span: Span, kind: impl FnOnce(Box<Self>) -> Kind) -> Self {
        match self.ty {
            Ty::Wrong => Self::wrong(span),
            ty => Self::new(kind(Box::new(self)), ty, span),
        }
    }

    /// It is wrong if either side is, so that one mistake gives one error.
    pub fn of_two(sides: [Self; 2], ty: Ty, kind: impl FnOnce(Box<[Self; 2]>) -> Kind) -> Self {
        let span = sides[0].span.to(sides[1].span);
        let is_wrong = [ty, sides[0].ty, sides[1].ty].contains(&Ty::Wrong);
        if is_wrong { Self::wrong(span) } else { Self::new(kind(Box::new(sides)), ty, span) }
    }

    /// What it is a part, a field or an item of.
    pub fn owner(&self) -> Option<&Self> {
        match &self.kind {
            Kind::Part(owner, _) | Kind::Field(owner, _) => Some(owner),
            Kind::Item(sides) | Kind::Entry(sides, _) => Some(&sides[0]),
            _ => None,
        }
    }

    /// Itself, its owner, and so on.
    pub fn owners(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |expr| expr.owner())
    }

    pub fn root(&self) -> &Self {
        self.owners().last().unwrap_or(self)
    }
}

impl Function {
    /// The result of one that is nothing but a `return`.
    pub fn only_result(&self) -> Option<&Expr> {
        if let [Statement { kind: Do::Return(result), .. }] = &self.body.block[..] {
            result.as_ref()
        } else {
            None
        }
    }
}

/// Every function that some bodies can come to call, in the order in which they are found.
pub fn reachable<'b>(functions: &[Function], from: impl IntoIterator<Item = &'b Body>) -> Vec<FunctionId> {
    let mut open: Vec<_> = from.into_iter().flat_map(|body| body.effects.calls.iter().copied()).collect();
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    open.reverse();
    while let Some(next) = open.pop() {
        if seen.insert(next) {
            found.push(next);
            open.extend(functions[next.0].body.effects.calls.iter().rev());
        }
    }
    found
}
