//! Watches and conditions: expressions of the script language, worked out on the state of any moment.

mod bind;
mod evaluate;
mod names;
mod parts;
mod scope;
mod value;

pub(crate) use parts::Child;
pub(crate) use scope::{Scope, Source};
use tickloft_script::watch::{self, Is, Operator};
use tickloft_shared::bytecode::{Type, Word};
use tickloft_shared::ids::ScriptId;
use tickloft_sim::debug::Handle;
pub(crate) use value::Value;

/// The error says why an expression has no value.
pub(crate) type Outcome<T> = Result<T, String>;

/// Something that has a value, which can be watched, plotted and asked about.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub label: String,
    pub(crate) expr: Expr,
}

impl Subject {
    /// Its names are looked up wherever it is used, as a script's line would see them there.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        Ok(Self { label: text.to_owned(), expr: Expr::of(&watch::parse_expression(text)?, text)? })
    }

    /// A shared value or variable, whatever letters its name has.
    pub fn shared(name: &str) -> Self {
        Self { label: name.to_owned(), expr: Expr::Shared(name.to_owned()) }
    }

    /// One of its items, counted from 0.
    pub fn item(self, index: u32) -> Self {
        let expr = Expr::Index(Box::new([self.expr, Expr::number(index.into())]));
        Self { label: format!("{}[{index}]", self.label), expr }
    }
}

/// An entity, or with `NONE` the scene, in one visit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Owner {
    pub handle: Handle,
    pub visit: usize,
}

/// A local of one routine of one owner's handler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Local {
    pub owner: Owner,
    pub script: ScriptId,
    pub handler: usize,
    pub calls: u32,
    /// Its place among the script's symbols.
    pub index: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Word(Word, Type),
    Text(String),
    /// These two mean what the scope makes of them, and the next four the same everywhere.
    Me,
    Name(String),
    Entity(Owner),
    /// A variable of an owner's script, or its `state`.
    Own(Owner, String),
    Local(Local),
    /// A shared value or variable, `tick`, or the oldest entity of a prefab or a tag.
    Shared(String),
    Member(Box<Self>, String),
    Index(Box<[Self; 2]>),
    Not(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
    Vector(Box<[Self; 2]>),
    Call(String, Vec<Self>),
}

impl Expr {
    pub fn number(number: f64) -> Self {
        Self::Word(Word::number(number), Type::Number)
    }

    pub fn member(&self, name: &str) -> Self {
        Self::Member(Box::new(self.clone()), name.to_owned())
    }

    fn of(written: &watch::Expr, text: &str) -> Outcome<Self> {
        let one = |part: &watch::Expr| Self::of(part, text);
        let two = |[a, b]: &[watch::Expr; 2]| Outcome::Ok(Box::new([Self::of(a, text)?, Self::of(b, text)?]));
        Ok(match &written.kind {
            &Is::Number(number) => Self::number(number),
            &Is::Bool(flag) => Self::Word(Word::flag(flag), Type::Bool),
            Is::Color(color) => Self::Word(Word::color(color.0), Type::Color),
            Is::Text(span) => Self::Text(text[span.range()].to_owned()),
            Is::None => Self::Word(Word(0), Type::Entity),
            Is::Me => Self::Me,
            Is::Name(name) => Self::Name(name.clone()),
            Is::Vector(parts) => Self::Vector(two(parts)?),
            Is::Member(of, name) => Self::Member(Box::new(one(of)?), name.text.clone()),
            Is::Index(sides) => Self::Index(two(sides)?),
            Is::Negate(part) => Self::Binary(Operator::Multiply, Box::new([one(part)?, Self::number(-1.0)])),
            Is::Invert(part) => Self::Binary(Operator::BitXor, Box::new([one(part)?, Self::number(-1.0)])),
            Is::Not(part) => Self::Not(Box::new(one(part)?)),
            Is::Binary(operator, sides) => Self::Binary(*operator, two(sides)?),
            Is::Call(call) => {
                let arguments = call.receiver.iter().chain(call.arguments.iter().map(|argument| &argument.1));
                let arguments = arguments.map(|argument| Self::of(argument, text));
                Self::Call(call.name.text.clone(), arguments.collect::<Outcome<_>>()?)
            }
            _ => return Err("the debugger cannot work out an array, an `if` or a `match`".into()),
        })
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Member(one, _) | Self::Not(one) => std::slice::from_ref(&**one),
            Self::Index(two) | Self::Binary(_, two) | Self::Vector(two) => &two[..],
            Self::Call(_, arguments) => arguments,
            _ => &[],
        }
    }

    /// What `test` first makes of itself or of any of its parts.
    pub fn find<T>(&self, test: &dyn Fn(&Self) -> Option<T>) -> Option<T> {
        test(self).or_else(|| self.parts().iter().find_map(|part| part.find(test)))
    }

    pub fn local(&self) -> Option<Local> {
        self.find(&|part| if let Self::Local(local) = part { Some(*local) } else { None })
    }
}
