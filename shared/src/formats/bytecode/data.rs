//! Values of several words: how each is laid out, where it lies, and what the machine can do to it.
//!
//! A struct is its fields and an array its items, one after another. A list, a map and a text start with their length,
//! and the room that they do not use is zero. A map's entries are in the order of their keys, each key before its
//! value. A text has one word for each character.

use serde::{Deserialize, Serialize};

use super::{Type, Word};
use crate::ids::ValueId;

/// The most words in one value, and in all of a scene's shared variables together.
pub const MAX_DATA: u32 = 1 << 23;
/// The most words that the columns of all shared variables come to.
pub const MAX_VALUE_WORDS: u32 = 1 << 18;
/// How deep structs, arrays, lists and maps can lie within one another.
pub const MAX_NESTING: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Struct { name: String, fields: Vec<(String, Type)> },
    Array { item: Type, len: u32 },
    List { item: Type, capacity: u32 },
    Map { key: Type, value: Type, capacity: u32 },
    Text { capacity: u32 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub shape: Shape,
    /// In words.
    pub size: u32,
}

/// The types that scripts declare.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Types {
    /// The members' names, for the log and the inspector.
    pub enums: Vec<Vec<String>>,
    /// Each comes after those of its parts.
    pub layouts: Vec<Layout>,
}

/// How the items of an array, a list, a map or a text lie.
#[derive(Clone, Copy, Debug)]
pub struct Items {
    /// Of a map, its keys' type. Of a text, a number.
    pub ty: Type,
    /// The words from one item to the next.
    pub stride: u32,
    pub capacity: u32,
    /// Whether a word with its length comes first. An array is always full.
    pub has_length: bool,
}

impl Types {
    #[inline]
    pub fn size(&self, ty: Type) -> u32 {
        if let Type::Data(layout) = ty { self.layouts[usize::from(layout)].size } else { 1 }
    }

    #[inline]
    pub fn shape(&self, layout: u16) -> &Shape {
        &self.layouts[usize::from(layout)].shape
    }

    /// A struct has no room for any.
    #[inline]
    pub fn items(&self, layout: u16) -> Items {
        let (ty, stride, capacity, has_length) = match *self.shape(layout) {
            Shape::Struct { .. } => (Type::Number, 1, 0, false),
            Shape::Array { item, len } => (item, self.size(item), len, false),
            Shape::List { item, capacity } => (item, self.size(item), capacity, true),
            Shape::Map { key, value, capacity } => (key, self.size(key) + self.size(value), capacity, true),
            Shape::Text { capacity } => (Type::Number, 1, capacity, true),
        };
        Items { ty, stride, capacity, has_length }
    }
}

/// The kinds of memory that an address can point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    /// Reads as zero and ignores what is stored. An item that a full list refuses goes here.
    Nowhere,
    /// The data of the running handler and of the functions that it has called.
    Stack,
    /// The running instance's memory.
    Memory,
    Globals,
    Constants,
    /// The words that [`Column`]s keep in the table of values.
    Values,
    /// The memory of all of the scene's instances. Budgets move it, so no such address outlasts a wait.
    Instances,
}

/// Where a value starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address {
    pub space: Space,
    pub word: u32,
}

impl Address {
    pub const NOWHERE: Self = Self { space: Space::Nowhere, word: 0 };

    #[inline]
    pub fn plus(self, words: u32) -> Self {
        Self { word: self.word.wrapping_add(words), ..self }
    }

    /// As a register holds it.
    #[inline]
    pub fn to_word(self) -> Word {
        Word((self.space as u64) << 32 | u64::from(self.word))
    }

    #[inline]
    pub fn from_word(word: Word) -> Self {
        use Space::*;
        let spaces = [Nowhere, Stack, Memory, Globals, Constants, Values, Instances, Nowhere];
        Self { space: spaces[(word.0 >> 32 & 7) as usize], word: word.0 as u32 }
    }
}

/// What the items are of a list that one of the engine's functions takes. Its register holds the list's address, with
/// its capacity from the bit [`Item::CAPACITY_BIT`] on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    Number,
    Vector,
    Entity,
}

impl Item {
    pub const CAPACITY_BIT: u32 = 40;

    pub fn ty(self) -> Type {
        match self {
            Self::Number => Type::Number,
            Self::Vector => Type::Vector,
            Self::Entity => Type::Entity,
        }
    }
}

/// What [`Op::Data`](super::Op::Data) does. Its first operand is the address of a value with the instruction's layout,
/// and the others are listed here. An item or a key of one word is given itself, and any other by its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DataOp {
    /// `from`: another value with the same layout.
    Copy,
    /// Sets every word to zero.
    Zero,
    /// Empties a list, a map or a text.
    Clear,
    /// Makes every item a copy of the first.
    Spread,
    /// `other`. Gives -1, 0 or 1. Two texts may differ in capacity.
    Compare,
    /// `index`. Makes room for an item there, and gives its address.
    Insert,
    /// Makes room for an item at the end, and gives its address.
    Push,
    /// `index`. Takes that item or entry out.
    Remove,
    /// Gives the address of the last item.
    Last,
    /// `item` or `key`. Gives its index, or -1.
    Find,
    /// `key`. Gives the address of its value, and faults if it is missing.
    Lookup,
    /// `key`, `start`. As `Lookup`, but a missing key is added with a copy of the value at `start`.
    Entry,
    /// `from`, `count`. Adds so many items, which lie one after another.
    Append,
    /// `keys`, `key layout`, `scratch`, `descending`. There is a key and a word of scratch for each item.
    Sort,
    Shuffle,
    Reverse,
    /// `weights`, `weights' layout`. Fills it with distinct places among the weights. Gives how many.
    Pick,
    /// `template`. Adds it to a text, filled in.
    Write,
    /// `other`. Gives the index at which another text first stands in this one, or -1.
    Search,
    /// `from`, `to`. Cuts a text down to those characters.
    Slice,
    Upper,
    Lower,
    /// Gives the number that a text spells, or 0.
    Parse,
}

impl DataOp {
    /// With the value itself.
    pub fn operands(self) -> usize {
        use DataOp::*;
        match self {
            Zero | Clear | Spread | Push | Last | Shuffle | Reverse | Upper | Lower | Parse => 1,
            Copy | Compare | Insert | Remove | Find | Lookup | Write | Search => 2,
            Entry | Append | Pick | Slice => 3,
            Sort => 5,
        }
    }

    pub fn has_result(self) -> bool {
        use DataOp::*;
        matches!(self, Compare | Insert | Push | Last | Find | Lookup | Entry | Pick | Search | Parse)
    }
}

/// How some memory starts, without a word for each of a million equal items.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub len: u32,
    /// What they do not cover is zero.
    pub fills: Vec<Fill>,
}

/// Some words, repeated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fill {
    pub first: u32,
    pub times: u32,
    pub words: Vec<Word>,
}

impl Image {
    /// Each word that a fill covers, with its place.
    pub fn words(&self) -> impl Iterator<Item = (usize, Word)> {
        self.fills.iter().flat_map(|fill| {
            let words = fill.words.iter().copied().cycle().take(fill.words.len() * fill.times as usize);
            (fill.first as usize..).zip(words)
        })
    }
}

/// One field of every item of a shared variable. Screens, rules and saves see it as a value of its own, and scripts see
/// its numbers as words of [`Space::Values`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The word of its first number.
    pub first: u32,
    /// For each array, list or map that it lies in, outermost first: the items, and the words from one to the next.
    pub steps: Vec<(u32, u32)>,
    pub home: Home,
}

/// Where a column's numbers are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Home {
    Value(ValueId),
    /// The values with the `x` and the `y` of its vectors.
    Vector(ValueId, ValueId),
    /// From this word of the globals on, since no value can hold such a thing as an entity.
    Globals(u32),
}

impl Column {
    pub fn count(&self) -> u32 {
        self.steps.iter().fold(1, |count, &(items, _)| count.saturating_mul(items))
    }

    /// The word that one of its numbers is.
    pub fn word(&self, mut number: u32) -> u32 {
        self.steps.iter().rev().fold(self.first, |word, &(items, stride)| {
            let item = number % items;
            number /= items;
            word.saturating_add(item.saturating_mul(stride))
        })
    }
}

/// A shared variable that is not simply one of the project's values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedVariable {
    pub name: String,
    /// Among [`Scripts::types`](super::Scripts::types).
    pub ty: Type,
    pub address: Address,
    /// It starts from a save, which an earlier version of the game may have written.
    pub is_saved: bool,
}
