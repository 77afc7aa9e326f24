//! The types of values, and values that are known at bake.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use tickloft_shared::bytecode::{Type, Word};
use tickloft_shared::game::{Ease, Look, Repeat, Stat, ValueKind};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{self, Described};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ty {
    /// Of something that has been reported. It fits anywhere, so that one mistake gives one error.
    Wrong,
    Number,
    Bool,
    Vector,
    Color,
    Entity,
    Ref(RefKind),
    Set(RefKind),
    /// A place among the project's enums, which start with [`ENGINE_ENUMS`].
    Enum(usize),
    /// The number of a row in one of the project's tables.
    Row(usize),
    /// A value of several words: a place in [`Types`].
    Data(usize),
    /// Of a call that has no result.
    Nothing,
}

/// What scripts call each type that they do not declare themselves.
pub const TYPE_NAMES: [(&str, Ty); 29] = [
    ("number", Ty::Number),
    ("bool", Ty::Bool),
    ("vector", Ty::Vector),
    ("color", Ty::Color),
    ("entity", Ty::Entity),
    ("text", Ty::Ref(RefKind::Text)),
    ("prefab", Ty::Ref(RefKind::Prefab)),
    ("clip", Ty::Ref(RefKind::Clip)),
    ("frame", Ty::Ref(RefKind::Frame)),
    ("effect", Ty::Ref(RefKind::Effect)),
    ("timeline", Ty::Ref(RefKind::Timeline)),
    ("sound", Ty::Ref(RefKind::Sound)),
    ("scene", Ty::Ref(RefKind::Scene)),
    ("screen", Ty::Ref(RefKind::Screen)),
    ("signal", Ty::Ref(RefKind::Signal)),
    ("item", Ty::Ref(RefKind::Item)),
    ("action", Ty::Ref(RefKind::Action)),
    ("axis", Ty::Ref(RefKind::Axis)),
    ("bus", Ty::Ref(RefKind::Bus)),
    ("layer", Ty::Ref(RefKind::Layer)),
    ("terrain", Ty::Ref(RefKind::Terrain)),
    ("tags", Ty::Set(RefKind::Tag)),
    ("layers", Ty::Set(RefKind::CollisionLayer)),
    ("rig", Ty::Ref(RefKind::Rig)),
    ("graph", Ty::Ref(RefKind::Graph)),
    ("rig_clip", Ty::Ref(RefKind::RigClip)),
    ("rig_layer", Ty::Ref(RefKind::RigLayer)),
    ("bone", Ty::Ref(RefKind::Bone)),
    ("skin", Ty::Ref(RefKind::Skin)),
];

pub const ENGINE_ENUMS: [(Type, schema::Type); 4] = [
    (Type::Ease, Ease::TYPE),
    (Type::Repeat, Repeat::TYPE),
    (Type::Stat, Stat::TYPE),
    (Type::Look, Look::TYPE),
];

impl Ty {
    pub const TEXT: Self = Self::Ref(RefKind::Text);

    pub fn named(name: &str) -> Option<Self> {
        TYPE_NAMES.iter().find(|(own, _)| *own == name).map(|(_, ty)| *ty)
    }

    pub fn fits(self, wanted: Self) -> bool {
        self == wanted || self == Self::Wrong || wanted == Self::Wrong
    }

    pub fn of_value(kind: ValueKind) -> Self {
        match kind {
            ValueKind::Number | ValueKind::Whole | ValueKind::Language | ValueKind::Letters => Self::Number,
            ValueKind::Flag => Self::Bool,
            ValueKind::Color => Self::Color,
            ValueKind::Frame => Self::Ref(RefKind::Frame),
            ValueKind::Text => Self::TEXT,
            ValueKind::Scene => Self::Ref(RefKind::Scene),
        }
    }

    pub fn is_data(self) -> bool {
        matches!(self, Self::Data(_))
    }

    /// What scripts call it, unless they declare it.
    pub fn plain_name(self) -> Option<&'static str> {
        TYPE_NAMES.iter().find(|(_, ty)| *ty == self).map(|(name, _)| *name)
    }
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Self {
        match ty {
            Type::Number | Type::Row | Type::Template => Self::Number,
            Type::Bool => Self::Bool,
            Type::Vector => Self::Vector,
            Type::Color => Self::Color,
            Type::Entity => Self::Entity,
            Type::Ref(kind) => Self::Ref(kind),
            Type::Set(kind) => Self::Set(kind),
            _ => ENGINE_ENUMS.iter().position(|(own, _)| *own == ty).map_or(Self::Wrong, Self::Enum),
        }
    }
}

#[derive(Clone, Debug)]
pub struct EnumType {
    pub name: String,
    pub members: Vec<String>,
}

impl EnumType {
    /// Without the variants that have fields, which come last.
    pub fn of_engine() -> impl Iterator<Item = Self> {
        ENGINE_ENUMS.into_iter().filter_map(|(_, described)| {
            let schema::Type::Choice(choice) = described else { return None };
            let plain = choice.variants.iter().take_while(|variant| variant.fields.is_empty());
            Some(Self { name: choice.name.to_owned(), members: plain.map(|it| it.name.to_owned()).collect() })
        })
    }

    pub fn member(&self, name: &str) -> Option<usize> {
        self.members.iter().position(|member| member == name)
    }
}

/// The type of a value of several words. In a parameter's type, a length or a capacity of [`ANY`] takes any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    /// A place in [`Types::structs`].
    Struct(usize),
    Array(Ty, u32),
    List(Ty, u32),
    /// The type of its keys, and of its values.
    Map(Ty, Ty, u32),
    Text(u32),
}

pub const ANY: u32 = 0;

impl Data {
    /// A struct has none.
    pub fn capacity(self) -> u32 {
        match self {
            Self::Struct(_) => 0,
            Self::Array(_, count) | Self::List(_, count) | Self::Map(_, _, count) | Self::Text(count) => {
                count
            }
        }
    }

    /// The type of its items. A map's are its keys, and a text's the numbers of its characters.
    pub fn item(self) -> Ty {
        match self {
            Self::Array(item, _) | Self::List(item, _) | Self::Map(item, ..) => item,
            Self::Text(_) => Ty::Number,
            Self::Struct(_) => Ty::Wrong,
        }
    }

    pub fn has_length(self) -> bool {
        !matches!(self, Self::Struct(_) | Self::Array(..))
    }
}

#[derive(Debug)]
pub struct StructType {
    pub name: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    /// The name that players' saves know it by, if that is not its own.
    pub was: Option<String>,
    pub ty: Ty,
    pub default: Known,
}

#[derive(Debug)]
pub struct TableType {
    pub name: String,
    pub rows: usize,
}

/// Every type of a project. Equal types are equal [`Ty`]s.
#[derive(Debug, Default)]
pub struct Types {
    /// They start with [`ENGINE_ENUMS`].
    pub enums: Vec<EnumType>,
    pub tables: Vec<TableType>,
    pub structs: Vec<StructType>,
    /// Each with its size in words, and how deep it nests.
    data: Vec<(Data, u32, usize)>,
    places: HashMap<Data, usize>,
}

impl Types {
    pub fn new() -> Self {
        Self { enums: EnumType::of_engine().collect(), ..Self::default() }
    }

    pub fn intern(&mut self, data: Data) -> Ty {
        if let Some(&at) = self.places.get(&data) {
            return Ty::Data(at);
        }
        let parts = match data {
            Data::Struct(at) => self.structs[at].fields.iter().map(|field| field.ty).collect(),
            Data::Map(key, value, _) => vec![key, value],
            _ => vec![data.item()],
        };
        let each = parts.iter().fold(0u32, |sum, &part| sum.saturating_add(self.size(part)));
        let size = each.saturating_mul(data.capacity().max(1)).saturating_add(data.has_length().into());
        let depth = 1 + parts.iter().map(|&part| self.depth(part)).max().unwrap_or(0);
        self.places.insert(data, self.data.len());
        self.data.push((data, size, depth));
        Ty::Data(self.data.len() - 1)
    }

    /// `None` unless it has been made.
    pub fn find(&self, data: Data) -> Option<Ty> {
        self.places.get(&data).copied().map(Ty::Data)
    }

    pub fn data(&self, ty: Ty) -> Option<Data> {
        if let Ty::Data(at) = ty { Some(self.data[at].0) } else { None }
    }

    /// In words.
    pub fn size(&self, ty: Ty) -> u32 {
        if let Ty::Data(at) = ty { self.data[at].1 } else { 1 }
    }

    pub fn depth(&self, ty: Ty) -> usize {
        if let Ty::Data(at) = ty { self.data[at].2 } else { 0 }
    }

    /// The capacity of a built text.
    pub fn text_capacity(&self, ty: Ty) -> Option<u32> {
        if let Some(Data::Text(capacity)) = self.data(ty) { Some(capacity) } else { None }
    }

    /// Empty for all but a struct.
    pub fn fields(&self, ty: Ty) -> &[Field] {
        if let Some(Data::Struct(at)) = self.data(ty) { &self.structs[at].fields } else { &[] }
    }

    /// The words from one item to the next.
    pub fn stride(&self, data: Data) -> u32 {
        self.size(data.item()) + if let Data::Map(_, value, _) = data { self.size(value) } else { 0 }
    }

    /// The words in front of a struct's field, or of an item.
    pub fn offset(&self, ty: Ty, index: usize) -> u32 {
        match self.data(ty) {
            Some(Data::Struct(_)) | None => {
                self.fields(ty)[..index].iter().map(|field| self.size(field.ty)).sum()
            }
            Some(data) => u32::from(data.has_length()) + index as u32 * self.stride(data),
        }
    }

    /// What a variable starts as when it is given nothing.
    pub fn default_of(&self, ty: Ty) -> Known {
        match self.data(ty) {
            None => Known::ZERO,
            Some(Data::Struct(_)) => {
                Known::Parts(self.fields(ty).iter().map(|field| field.default.clone()).collect())
            }
            Some(Data::Array(item, len)) => Known::Repeat(Arc::new(self.default_of(item)), len),
            Some(_) => self.compose(ty, Vec::new()),
        }
    }

    /// A value from its fields or its items.
    pub fn compose(&self, ty: Ty, parts: Vec<Known>) -> Known {
        if !self.data(ty).is_some_and(Data::has_length) {
            return Known::Parts(parts.into());
        }
        let spare = self.size(ty).saturating_sub(self.offset(ty, parts.len()));
        let (len, spare) = (Known::number(parts.len() as f64), Known::Repeat(Arc::new(Known::ZERO), spare));
        Known::Parts([len].into_iter().chain(parts).chain([spare]).collect())
    }

    /// Whether a parameter of the type `wanted` takes it.
    pub fn accepts(&self, wanted: Ty, given: Ty) -> bool {
        let fits = |wanted: Data, given: Data| [ANY, given.capacity()].contains(&wanted.capacity());
        match self.data(wanted).zip(self.data(given)) {
            Some(
                (a @ Data::Array(x, _), b @ Data::Array(y, _)) | (a @ Data::List(x, _), b @ Data::List(y, _)),
            ) => fits(a, b) && self.accepts(x, y),
            Some((a @ Data::Map(key, x, _), b @ Data::Map(other, y, _))) => {
                fits(a, b) && self.accepts(key, other) && self.accepts(x, y)
            }
            _ => given.fits(wanted),
        }
    }

    /// As a script writes it.
    pub fn name(&self, ty: Ty) -> String {
        let count =
            |mark: &str, count: u32| if count == ANY { String::new() } else { format!("{mark} {count}") };
        match (ty, self.data(ty)) {
            (_, Some(Data::Struct(at))) => self.structs[at].name.clone(),
            (_, Some(Data::Array(item, len))) => format!("[{}{}]", self.name(item), count(";", len)),
            (_, Some(Data::List(item, capacity))) => {
                format!("list<{}{}>", self.name(item), count(",", capacity))
            }
            (_, Some(Data::Map(key, value, capacity))) => {
                format!("map<{}, {}{}>", self.name(key), self.name(value), count(",", capacity))
            }
            (_, Some(Data::Text(capacity))) => format!("text<{capacity}>"),
            (Ty::Enum(at), _) => self.enums[at].name.clone(),
            (Ty::Row(at), _) => self.tables[at].name.clone(),
            (Ty::Ref(kind) | Ty::Set(kind), _) => ty.plain_name().unwrap_or(kind.noun()).to_owned(),
            _ => ty.plain_name().unwrap_or("value").to_owned(),
        }
    }

    /// As in "expected a number".
    pub fn a(&self, ty: Ty) -> String {
        let name = self.name(ty);
        match (ty, self.data(ty)) {
            (_, Some(Data::Array(..))) => format!("an array `{name}`"),
            (_, Some(_)) => format!("a `{name}`"),
            (Ty::Nothing, _) => "a call that has no result".to_owned(),
            (Ty::Set(_), _) => name,
            (Ty::Enum(_), _) => format!("a member of `{name}`"),
            (Ty::Row(_), _) => format!("a row of `{name}`"),
            _ if name.starts_with(['a', 'e', 'i']) => format!("an {name}"),
            _ => format!("a {name}"),
        }
    }
}

/// A value of any size that is known at bake. A million equal items take no more room than one.
#[derive(Clone, Debug, PartialEq)]
pub enum Known {
    Word(Const),
    /// A struct's fields or an array's items. A list, a map and a text have their length in front, and their spare room
    /// behind.
    Parts(Arc<[Known]>),
    Repeat(Arc<Known>, u32),
}

/// Some words, repeated, from a word of memory on.
#[derive(Clone, Debug)]
pub struct Fill {
    pub first: u32,
    pub times: u32,
    pub words: Vec<Const>,
}

impl Known {
    pub const ZERO: Self = Self::Word(Const::ZERO);

    pub fn number(number: f64) -> Self {
        Self::Word(Const::number(number))
    }

    pub fn flag(flag: bool) -> Self {
        Self::number(f64::from(flag))
    }

    /// Zero for a value of several words.
    pub fn constant(&self) -> Const {
        if let Self::Word(constant) = self { constant.clone() } else { Const::ZERO }
    }

    pub fn as_number(&self) -> f64 {
        self.constant().word().as_number()
    }

    pub fn part(&self, index: usize) -> Option<&Self> {
        match self {
            Self::Word(_) => None,
            Self::Parts(parts) => parts.get(index),
            Self::Repeat(item, times) => (index < *times as usize).then_some(item),
        }
    }

    /// The items of a list or a text.
    pub fn listed(&self) -> &[Self] {
        if let Self::Parts(parts) = self
            && let [_, items @ .., _] = &parts[..]
        {
            items
        } else {
            &[]
        }
    }

    pub fn is_zero(&self) -> bool {
        match self {
            Self::Word(constant) => *constant == Const::ZERO,
            Self::Parts(parts) => parts.iter().all(Self::is_zero),
            Self::Repeat(item, _) => item.is_zero(),
        }
    }

    pub fn words(&self) -> Vec<Const> {
        match self {
            Self::Word(constant) => vec![constant.clone()],
            Self::Parts(parts) => parts.iter().flat_map(Self::words).collect(),
            Self::Repeat(item, times) => {
                std::iter::repeat_n(item.words(), *times as usize).flatten().collect()
            }
        }
    }

    /// Adds the fills of this value so many times over, from the word `first` on. Gives the word after them.
    pub fn fill(&self, first: u32, times: u32, fills: &mut Vec<Fill>) -> u32 {
        match self {
            Self::Repeat(item, more) => item.fill(first, times * more, fills),
            Self::Parts(parts) if times == 1 => {
                parts.iter().fold(first, |next, part| part.fill(next, 1, fills))
            }
            _ => {
                let words = self.words();
                let end = first + times * words.len() as u32;
                match fills.last_mut() {
                    Some(last)
                        if times * last.times == 1 && last.first + last.words.len() as u32 == first =>
                    {
                        last.words.extend(words);
                    }
                    _ if times == 0 || self.is_zero() => {}
                    _ => fills.push(Fill { first, times, words }),
                }
                end
            }
        }
    }
}

/// A word that is known at bake. Names get their indices only when the pack is laid out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Const {
    Word(Word),
    Name(RefKind, Arc<str>),
    /// Sorted, and never empty.
    Set(RefKind, Arc<[String]>),
}

impl Const {
    /// Also `false`, `none`, `(0, 0)` and an enum's first member.
    pub const ZERO: Self = Self::Word(Word(0));

    /// Adding zero turns -0 into 0, so that equal numbers are equal constants.
    pub fn number(number: f64) -> Self {
        Self::Word(Word::number(number + 0.0))
    }

    pub fn vector(vector: Vec2) -> Self {
        Self::Word(Word::vector(vector + Vec2::ZERO))
    }

    pub fn set(kind: RefKind, names: impl IntoIterator<Item = String>) -> Self {
        let names = std::collections::BTreeSet::from_iter(names);
        if names.is_empty() { Self::ZERO } else { Self::Set(kind, names.into_iter().collect()) }
    }

    /// Zero for a name.
    pub fn word(&self) -> Word {
        if let Self::Word(word) = self { *word } else { Word(0) }
    }

    pub fn names(&self) -> Vec<(RefKind, String)> {
        match self {
            Self::Word(_) => Vec::new(),
            Self::Name(kind, name) => vec![(*kind, name.to_string())],
            Self::Set(kind, names) => names.iter().map(|name| (*kind, name.clone())).collect(),
        }
    }
}
