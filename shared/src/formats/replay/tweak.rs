//! A change that a tool makes to a running game between two steps, in the two forms of a recording.

use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::input::is_point;
use super::parse::{Parsed, Parser, operand, ordinal};
use super::record::Record;
use super::words::{Words, in_quotes, quoted};
use super::{Command, Operand, Replay};
use crate::formats::save::Cell;
use crate::ids::RefKind;

/// Sets one value, property, field or script variable. It holds names, as all of a recording does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tweak {
    /// Such as `score`, `position`, `Chase.speed`, or `Script.lives` for a script's variable.
    pub name: String,
    /// Of a list, from 0.
    pub item: Option<u32>,
    /// With none, it is a shared value or a variable of the scene's script.
    pub owner: Option<Owner>,
    pub to: Amount,
}

/// One live entity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owner {
    /// Its tag or its prefab.
    pub name: String,
    /// Which of several, from 0 for the oldest.
    pub nth: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Amount {
    /// A flag is 0 or 1.
    Number(f64),
    Vector(Vec2),
    /// A member, a scene, a text, a language, or a colour in hex.
    Name(String),
}

impl Tweak {
    /// Whether both forms of a recording can hold it.
    pub fn is_sound(&self) -> bool {
        let mut ordinals = self.item.into_iter().chain(self.owner.as_ref().map(|owner| owner.nth));
        ordinals.all(|nth| nth < u32::MAX)
            && match self.to {
                Amount::Number(number) => number.is_finite(),
                Amount::Vector(vector) => is_point(vector),
                Amount::Name(_) => true,
            }
    }

    /// The name that can be of this kind. A value's may go on with a dot and a field of a script's data.
    fn name_of(&mut self, kind: RefKind) -> Option<&mut String> {
        match (kind, &mut self.to) {
            (RefKind::Value, _) => Some(&mut self.name),
            (RefKind::Tag | RefKind::Prefab, _) => self.owner.as_mut().map(|owner| &mut owner.name),
            (RefKind::Scene | RefKind::Text, Amount::Name(name)) => Some(name),
            _ => None,
        }
    }

    /// `None` if it does not name `old`.
    pub(super) fn renamed(&self, kind: RefKind, old: &str, new: &str) -> Option<Self> {
        let mut tweak = self.clone();
        let name = tweak.name_of(kind)?;
        let is_whole = |rest: &&str| rest.is_empty() || kind == RefKind::Value && rest.starts_with('.');
        *name = format!("{new}{}", name.strip_prefix(old).filter(is_whole)?);
        Some(tweak)
    }

    /// `None` if the record is no tweak, or is not sound.
    pub(super) fn of_record(record: &Record) -> Option<Self> {
        let Record::Set(name, item, owner, cells) = record else { return None };
        let to = match cells[..] {
            [Cell::Number(number)] => Amount::Number(number),
            [Cell::Number(x), Cell::Number(y)] => Amount::Vector(Vec2::new(x as f32, y as f32)),
            [Cell::Name(ref name)] => Amount::Name(name.clone()),
            _ => return None,
        };
        let owner = owner.clone().map(|(name, nth)| Owner { name, nth });
        Some(Self { name: name.clone(), item: *item, owner, to }).filter(Self::is_sound)
    }

    pub(super) fn to_record(&self) -> Record {
        let Self { name, item, owner, to } = self.clone();
        let cells = match to {
            Amount::Number(number) => vec![Cell::Number(number)],
            Amount::Vector(vector) => vector.to_array().map(|part| Cell::Number(part.into())).into(),
            Amount::Name(name) => vec![Cell::Name(name)],
        };
        Record::Set(name, item, owner.map(|owner| (owner.name, owner.nth)), cells)
    }
}

/// Its command in the text form.
impl fmt::Display for Tweak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "set {}", quoted(&self.name))?;
        self.item.iter().try_for_each(|&item| write!(f, "[{}]", u64::from(item) + 1))?;
        match &self.owner {
            Some(Owner { name, nth: 0 }) => write!(f, " of {}", quoted(name))?,
            Some(Owner { name, nth }) => write!(f, " of {} {}", quoted(name), u64::from(*nth) + 1)?,
            None => {}
        }
        match &self.to {
            Amount::Number(number) => write!(f, " to {number}"),
            Amount::Vector(vector) => write!(f, " to {} {}", vector.x, vector.y),
            Amount::Name(name) => write!(f, " to {}", in_quotes(name)),
        }
    }
}

impl Replay {
    /// What was changed by hand during the run. A run that has any is not one that a player could have played.
    pub fn tweaks(&self) -> impl Iterator<Item = &Tweak> {
        self.commands.iter().filter_map(|(_, command)| match command {
            Command::Set(tweak) => Some(&**tweak),
            _ => None,
        })
    }
}

impl Parser {
    pub(super) fn set(&mut self, words: &mut Words) -> Parsed {
        let is_number = |word: Option<&str>| word.is_some_and(|word| word.parse::<f32>().is_ok());
        let name = words.take("a value, a property or a field")?.text().to_owned();
        let (mut item, mut owner) = (None, None);
        if words.skip("[") {
            item = Some(ordinal(words)?);
            words.choice("`]`", &[("]", ())])?;
        }
        if words.skip("of") {
            let name = words.take("a tag or a prefab")?.text().to_owned();
            owner = Some(Owner { name, nth: if is_number(words.peek()) { ordinal(words)? } else { 0 } });
        }
        let help = "write `set score to 10`, or `set position of player to 40 80`";
        words.choice("`to`", &[("to", ()), ("=", ())]).map_err(|error| error.help(help))?;
        let second = words.peek_past(if words.peek_past(1) == Some(",") { 2 } else { 1 });
        let to = if is_number(words.peek()) && is_number(second) {
            Amount::Vector(words.point()?)
        } else {
            match operand(words)? {
                Operand::Number(number) => Amount::Number(number),
                Operand::Name(name) => Amount::Name(name.to_string()),
            }
        };
        self.add(Command::Set(Tweak { name, item, owner, to }.into()));
        Ok(())
    }
}
