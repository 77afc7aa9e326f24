//! A script as it was written.

use std::collections::BTreeSet;

use tickloft_shared::Color;

use crate::flaw::Span;

#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Tree {
    pub uses: Vec<Name>,
    pub variables: Vec<Variable>,
    pub enums: Vec<Enum>,
    pub structs: Vec<Struct>,
    pub tables: Vec<Table>,
    pub functions: Vec<Function>,
    pub states: Vec<Name>,
    pub handlers: Vec<Handler>,
    /// The bytes at which those tokens start that belong close to the one before, where only the grammar can tell: the
    /// bracket of a call, what a `-` negates, and the `<` and `>` of a type.
    pub attached: Vec<usize>,
}

/// Whose a variable is, and how long it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Const,
    Instance,
    Setting,
    Scene,
    Run,
    Save,
}

impl Storage {
    pub fn is_shared(self) -> bool {
        matches!(self, Self::Scene | Self::Run | Self::Save)
    }
}

/// `name: type = value`: a variable, a parameter or a column.
#[derive(Debug)]
pub struct Binding {
    pub name: Name,
    pub ty: Option<TypeName>,
    pub value: Option<Expr>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Variable {
    pub storage: Storage,
    pub binding: Binding,
    /// The value that says which item of a shared array a screen shows.
    pub by: Option<Name>,
    /// The name that players' saves know it by, if that is not its own.
    pub was: Option<Name>,
    pub span: Span,
}

#[derive(Debug)]
pub enum TypeName {
    One(Name),
    /// Only a parameter can leave out the length.
    Array(Span, Box<TypeName>, Option<Expr>),
    /// `list<item, 8>`, `map<key, value, 8>` or `text<8>`. Only a parameter can leave out the capacity.
    Bounded(Name, Vec<TypeName>, Option<Expr>),
}

impl TypeName {
    pub fn span(&self) -> Span {
        match self {
            Self::One(name) | Self::Bounded(name, ..) => name.span,
            Self::Array(span, ..) => *span,
        }
    }
}

#[derive(Debug)]
pub struct Struct {
    pub name: Name,
    pub fields: Vec<Binding>,
    /// For each field, the name that players' saves know it by, if that is not its own.
    pub was: Vec<Option<Name>>,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Name,
    pub members: Vec<Name>,
    /// For each member, the name that players' saves know it by, if that is not its own.
    pub was: Vec<Option<Name>>,
}

#[derive(Debug)]
pub struct Table {
    pub name: Name,
    pub columns: Vec<Binding>,
    /// The CSV file that has its rows, if they are not written here.
    pub from: Option<Name>,
    /// Each is as long as `columns`.
    pub rows: Vec<Vec<Expr>>,
    /// The column that is declared to name the rows.
    pub key: Option<usize>,
    /// For each row, the name that players' saves know it by, if that is not its own.
    pub was: Vec<Option<Name>>,
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Binding>,
    pub result: Option<TypeName>,
    /// From `fn` to the body.
    pub head: Span,
    pub body: Body,
}

#[derive(Debug)]
pub struct Handler {
    pub event: Name,
    pub argument: Option<Expr>,
    /// From 1, or 0 outside any state.
    pub state: usize,
    pub always: bool,
    pub restarts: bool,
    pub body: Body,
}

#[derive(Debug)]
pub struct Body {
    pub block: Block,
    /// The names that it assigns to, whole or in part. Any other local never changes, so it needs no copy.
    pub assigned: BTreeSet<String>,
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub kind: Do,
    /// Of its first word, or of all of an expression or an assignment.
    pub span: Span,
}

#[derive(Debug)]
pub enum Do {
    Let(Binding),
    Assign(Expr, Option<Operator>, Expr),
    Evaluate(Expr),
    Choose(Choice<Block>),
    /// `loop`, or with a condition `while`.
    While(Option<Expr>, Block),
    Repeat(Expr, Block),
    /// With two names, the first is the index or the key.
    For(Option<Name>, Name, Series, Block),
    Break,
    Continue,
    Return(Option<Expr>),
    Wait(Option<Expr>),
    WaitUntil(Expr),
    Go(Name),
}

#[derive(Debug)]
pub enum Series {
    Range { from: Expr, to: Expr, inclusive: bool },
    Of(Expr),
}

/// An `if`, or with a subject a `match`.
#[derive(Debug)]
pub struct Choice<T> {
    pub subject: Option<Expr>,
    /// One condition, or the values that the subject is compared with.
    pub arms: Vec<(Vec<Expr>, T)>,
    pub otherwise: Option<T>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: Is,
    pub span: Span,
}

#[derive(Debug)]
pub enum Is {
    /// It could not be read, and that has been reported.
    Wrong,
    Number(f64),
    Bool(bool),
    Color(Color),
    /// What lies between its quotes.
    Text(Span),
    None,
    Me,
    Name(String),
    Vector(Box<[Expr; 2]>),
    Array(Vec<Expr>),
    /// `[item; count]`
    Filled(Box<[Expr; 2]>),
    Member(Box<Expr>, Name),
    Index(Box<[Expr; 2]>),
    Call(Box<Call>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// `~bits`
    Invert(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Choose(Box<Choice<Expr>>),
}

#[derive(Debug)]
pub struct Call {
    pub receiver: Option<Expr>,
    pub name: Name,
    pub arguments: Vec<(Option<Name>, Expr)>,
}

impl Call {
    /// The names that its arguments are given by.
    pub fn labels(&self) -> impl Iterator<Item = &Name> {
        self.arguments.iter().filter_map(|(name, _)| name.as_ref())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// `|`, of tags or of bits.
    Join,
    BitXor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// How each is written, and how tightly it binds.
    pub const ALL: [(Self, &str, u8); 18] = [
        (Self::Or, "or", 1),
        (Self::And, "and", 2),
        (Self::Equal, "==", Self::COMPARISON),
        (Self::Unequal, "!=", Self::COMPARISON),
        (Self::Less, "<", Self::COMPARISON),
        (Self::AtMost, "<=", Self::COMPARISON),
        (Self::Greater, ">", Self::COMPARISON),
        (Self::AtLeast, ">=", Self::COMPARISON),
        (Self::Join, "|", 4),
        (Self::BitXor, "^", 5),
        (Self::BitAnd, "&", 6),
        (Self::ShiftLeft, "<<", 7),
        (Self::ShiftRight, ">>", 7),
        (Self::Add, "+", Self::SUM),
        (Self::Subtract, "-", Self::SUM),
        (Self::Multiply, "*", 9),
        (Self::Divide, "/", 9),
        (Self::Remainder, "%", 9),
    ];
    pub const COMPARISON: u8 = 3;
    pub const SUM: u8 = 8;

    pub fn sign(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether it gives a boolean.
    pub fn is_test(self) -> bool {
        Self::ALL[self as usize].2 <= Self::COMPARISON
    }
}
