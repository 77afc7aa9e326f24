//! The kinds of thing that can be set, and how each turns a recording's amount into a word and back.

use tickloft_shared::Color;
use tickloft_shared::bytecode::{Type, Types, Word};
use tickloft_shared::game::{FieldType, ValueKind};
use tickloft_shared::ids::ValueId;
use tickloft_shared::pack::{FieldSpec, Pack};
use tickloft_shared::replay::{Amount, ReplayError};

#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    Number {
        whole: bool,
    },
    Flag,
    Vector,
    Color,
    /// Each name, with the number that stands for it.
    Choice(Vec<(f64, String)>),
}

impl Control {
    fn among(members: &[String]) -> Self {
        Self::Choice((0..).map(f64::from).zip(members.iter().cloned()).collect())
    }

    pub(super) fn of_value(pack: &Pack, value: ValueId) -> Option<Self> {
        let names: Vec<_> = pack.names_held(value).map(|(number, name)| (number, name.to_owned())).collect();
        match pack.settings().values[value.index()].kind {
            _ if !names.is_empty() => Some(Self::Choice(names)),
            ValueKind::Number => Some(Self::Number { whole: false }),
            ValueKind::Whole => Some(Self::Number { whole: true }),
            ValueKind::Flag => Some(Self::Flag),
            ValueKind::Color => Some(Self::Color),
            _ => None,
        }
    }

    pub(super) fn of_type(ty: Type, types: &Types) -> Option<Self> {
        match ty {
            Type::Number => Some(Self::Number { whole: false }),
            Type::Bool => Some(Self::Flag),
            Type::Vector => Some(Self::Vector),
            Type::Color => Some(Self::Color),
            Type::Enum(index) => types.enums.get(usize::from(index)).map(|members| Self::among(members)),
            _ => None,
        }
    }

    pub(super) fn of_field(field: &FieldSpec) -> Option<Self> {
        match &field.ty {
            FieldType::Bool => Some(Self::Flag),
            FieldType::Integer => Some(Self::Number { whole: true }),
            FieldType::Number => Some(Self::Number { whole: false }),
            FieldType::Vector => Some(Self::Vector),
            FieldType::Color => Some(Self::Color),
            FieldType::Choice { members, .. } => Some(Self::among(members)),
            FieldType::Ref { .. } | FieldType::Set(_) => None,
        }
    }

    pub(super) fn amount(&self, word: Word) -> Amount {
        let number = word.as_number();
        match self {
            Self::Number { .. } | Self::Flag => Amount::Number(number),
            Self::Vector => Amount::Vector(word.as_vector()),
            Self::Color => Amount::Name(Color(word.as_color()).to_string()),
            Self::Choice(names) => {
                let held = names.iter().find(|(own, _)| *own == number);
                held.map_or(Amount::Number(number), |(_, name)| Amount::Name(name.clone()))
            }
        }
    }

    /// `name` is that of what is being set.
    pub(super) fn word(&self, name: &str, amount: &Amount) -> Result<Word, ReplayError> {
        let takes = |what: &str| ReplayError::new(format!("`{name}` takes {what}"));
        match (self, amount) {
            (Self::Number { .. }, &Amount::Number(number)) => Ok(Word::number(number)),
            (Self::Number { .. }, _) => Err(takes("one number")),
            (Self::Flag, &Amount::Number(number)) => Ok(Word::flag(number != 0.0)),
            (Self::Flag, _) => Err(takes("`true` or `false`")),
            (Self::Vector, &Amount::Vector(vector)) => Ok(Word::vector(vector)),
            (Self::Vector, _) => Err(takes("two numbers")),
            (Self::Color, Amount::Name(hex)) if let Some(color) = Color::parse(hex) => {
                Ok(Word::color(color.0))
            }
            (Self::Color, _) => Err(takes("a colour in quotes, such as \"#ff8000\"")),
            (Self::Choice(names), amount) => {
                let wanted = if let Amount::Name(wanted) = amount { wanted.as_str() } else { "" };
                let found =
                    names.iter().find(|(_, own)| own == wanted).map(|&(number, _)| Word::number(number));
                found.ok_or_else(|| {
                    takes("one of its names").suggest(wanted, names.iter().map(|(_, own)| own.as_str()))
                })
            }
        }
    }
}
