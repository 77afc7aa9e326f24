//! A random program, and its text. Its numbers are small and whole, so that they are exact.

use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Number,
    /// `struct Pair { a: number, b = 2, more: Numbers = [1] }`
    Pair,
    Numbers,
    Pairs,
    Grid,
    Table,
    Text,
}

pub const FIELDS: [&str; 3] = ["a", "b", "more"];
/// Of lists and maps, and of texts.
pub const CAPACITY: usize = 4;
pub const LETTERS: usize = 9;
pub const SIDE: i64 = 3;

#[derive(Clone)]
pub struct Place {
    pub variable: String,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub enum Step {
    Field(usize),
    /// Wrapped to the length.
    Item(Expr),
    Key(Expr),
}

#[derive(Clone)]
pub enum Expr {
    Number(i64),
    Read(Place),
    OneLess(Place),
    /// Comparisons, `and` and `or` give 0 or 1 here, and a number counts as true if it is odd.
    Binary(&'static str, Box<[Expr; 2]>),
    Negate(Box<Expr>),
    If(Box<[Expr; 3]>),
    Length(Place),
    Find(Place, Box<Expr>),
    /// How many items are above a number.
    CountAbove(Place, Box<Expr>),
    /// -1, 0 or 1 for texts, and 0 or 1 for other data.
    Compare(Type, Box<[Place; 2]>),
    Get(Place, Box<Expr>),
    Pair(Box<[Expr; 2]>),
    Items(Vec<Expr>),
    Grid(Box<Expr>),
    Digits(Box<Expr>),
    Call(usize, Vec<Expr>),
}

pub enum Statement {
    Let(String, Type, Expr),
    Assign(Place, &'static str, Expr),
    Call(Expr),
    Insert(Place, Option<Expr>, Expr),
    /// Leaves at least one item.
    RemoveAt(Place, Expr),
    RemoveKey(Place, Expr),
    /// By `a` wrapped to a number, for pairs.
    Sort(Place, Option<i64>, bool),
    Reverse(Place),
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// On a number wrapped to the arms.
    Match(Expr, Vec<Vec<Statement>>),
    Count(String, Expr, Vec<Statement>),
    /// Over numbers, or a map's keys.
    Each(String, Place, Vec<Statement>),
    /// Adds to the `a` of every pair.
    Raise(Place, i64),
    Break,
    Continue,
    Return(Expr),
    Wait,
}

/// Its first parameter is how much deeper it may call itself.
pub struct Function {
    pub parameters: Vec<(String, Type)>,
    pub result: Type,
    pub body: Vec<Statement>,
}

pub struct Program {
    /// Each with the words that declare it.
    pub variables: Vec<(&'static str, String, Type)>,
    pub functions: Vec<Function>,
    pub body: Vec<Statement>,
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number => write!(f, "number"),
            Self::Pair => write!(f, "Pair"),
            Self::Numbers => write!(f, "list<number, {CAPACITY}>"),
            Self::Pairs => write!(f, "list<Pair, {CAPACITY}>"),
            Self::Grid => write!(f, "[[number; {SIDE}]; {SIDE}]"),
            Self::Table => write!(f, "map<number, Pair, {CAPACITY}>"),
            Self::Text => write!(f, "text<{LETTERS}>"),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let path = self.steps.iter().fold(self.variable.clone(), |path, step| match step {
            Step::Field(field) => format!("{path}.{}", FIELDS[*field]),
            Step::Item(index) => format!("{path}[{index} % {path}.length]"),
            Step::Key(key) => format!("{path}[{key} % 6]"),
        });
        f.write_str(&path)
    }
}

fn joined(all: &[impl Display], between: &str) -> String {
    all.iter().map(ToString::to_string).collect::<Vec<_>>().join(between)
}

/// An expression as a condition.
fn test(expr: &Expr) -> String {
    match expr {
        Expr::Binary(sign @ ("and" | "or"), sides) => {
            format!("({} {sign} not {})", test(&sides[0]), test(&sides[1]))
        }
        Expr::Binary(sign @ ("<" | ">=" | "==" | "!="), sides) => {
            format!("({} {sign} {})", sides[0], sides[1])
        }
        _ => format!("({expr} % 2 == 1)"),
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "({number})"),
            Self::OneLess(place) => write!(f, "({place} - 1)"),
            Self::Read(place) => write!(f, "{place}"),
            Self::Binary("and" | "or" | "<" | ">=" | "==" | "!=", _) => write!(f, "number({})", test(self)),
            Self::Binary(sign, sides) => write!(f, "(({} {sign} {}) % 97 - 9)", sides[0], sides[1]),
            Self::Negate(inner) => write!(f, "(-{inner})"),
            Self::If(parts) => {
                write!(f, "(if {} {{ {} }} else {{ {} }})", test(&parts[0]), parts[1], parts[2])
            }
            Self::Length(all) => write!(f, "{all}.length"),
            Self::Find(all, item) => write!(f, "{all}.find({item})"),
            Self::CountAbove(all, least) => write!(f, "{all}.count(where: it > {least})"),
            Self::Compare(Type::Text, sides) => {
                write!(f, "(number({0} > {1}) - number({0} < {1}))", sides[0], sides[1])
            }
            Self::Compare(_, sides) => write!(f, "number({} != {})", sides[0], sides[1]),
            Self::Get(map, key) => write!(f, "{map}.get({key} % 6)"),
            Self::Pair(parts) => write!(f, "Pair(b: {}, a: {})", parts[0], parts[1]),
            Self::Items(items) => write!(f, "[{}]", joined(items, ", ")),
            Self::Grid(item) => write!(f, "[[{item}; {SIDE}]; {SIDE}]"),
            Self::Digits(number) => write!(f, "\"n{{{number} % 100}}\""),
            Self::Call(function, arguments) => write!(f, "f{function}({})", joined(arguments, ", ")),
        }
    }
}

fn block(statements: &[Statement]) -> String {
    format!("{{\n{}\n}}", joined(statements, "\n"))
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Let(name, ty, value) => write!(f, "let {name}: {ty} = {value}"),
            Self::Assign(place, sign, value) => write!(f, "{place} {sign} {value}"),
            Self::Call(call) => write!(f, "{call}"),
            Self::Insert(list, None, item) => write!(f, "{list}.push({item})"),
            Self::Insert(list, Some(index), item) => write!(f, "{list}.insert({index} % 2, {item})"),
            Self::RemoveAt(list, index) => {
                write!(f, "if {list}.length > 1 {{ {list}.remove_at({index} % {list}.length) }}")
            }
            Self::RemoveKey(map, key) => write!(f, "{map}.remove({key} % 6)"),
            Self::Sort(list, None, descending) => write!(f, "{list}.sort(descending: {descending})"),
            Self::Sort(list, Some(wrap), descending) => write!(f, "{list}.sort(it.a % {wrap}, {descending})"),
            Self::Reverse(list) => write!(f, "{list}.reverse()"),
            Self::If(condition, yes, no) => {
                write!(f, "if {} {} else {}", test(condition), block(yes), block(no))
            }
            Self::Match(subject, arms) => {
                let arms: Vec<_> =
                    arms.iter().enumerate().map(|(case, arm)| format!("{case} => {}", block(arm))).collect();
                write!(f, "match {subject} % {} {{\n{}\n}}", arms.len() + 1, arms.join("\n"))
            }
            Self::Count(name, end, body) => write!(f, "for {name} in 0..{end} % 4 {}", block(body)),
            Self::Each(name, all, body) => write!(f, "for {name} in {all} {}", block(body)),
            Self::Raise(pairs, by) => write!(f, "for pair in {pairs} {{ pair.a += {by} }}"),
            Self::Break => write!(f, "break"),
            Self::Continue => write!(f, "continue"),
            Self::Return(result) => write!(f, "return {result}"),
            Self::Wait => write!(f, "wait"),
        }
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "struct Pair {{ a: number, b = 2, more: {} = [1] }}", Type::Numbers)?;
        for (storage, name, ty) in &self.variables {
            let start = match ty {
                Type::Numbers => " = [1]",
                Type::Pairs => " = [Pair()]",
                _ => "",
            };
            writeln!(f, "{storage} {name}: {ty}{start}")?;
        }
        for (at, Function { parameters, result, body }) in self.functions.iter().enumerate() {
            let parameters: Vec<_> = parameters.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
            writeln!(f, "fn f{at}({}) -> {result} {}", parameters.join(", "), block(body))?;
        }
        let logs: String = self.variables.iter().map(|(_, name, _)| format!("log({name})\n")).collect();
        writeln!(f, "on start {{\n{}\n{logs}}}", joined(&self.body, "\n"))
    }
}
