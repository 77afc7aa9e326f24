//! One description for each type: its fields, their units, ranges, defaults and what they refer to.
//!
//! [`record!`](crate::record) and [`choice!`](crate::choice) declare a Rust type and its description together.
//! Checking, the inspector, overrides, baking and pack validation all read that description, so none of
//! them knows any component by name.

pub mod ids;
mod macros;
mod primitives;
pub mod units;
mod value;
mod words;

#[doc(hidden)]
pub use value::{Fields, Value};
pub use words::FieldValue;
#[doc(hidden)]
pub use words::{ENABLED, has_word};

use crate::ids::{RefKind, Tags};
use crate::word::Word;

/// The shape of a value.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Type {
    Bool,
    /// A whole number. The field's range applies.
    Integer,
    /// The field's range applies.
    Number,
    /// `(x, y)`. The field's range applies to each.
    Vec2,
    Color,
    Text,
    /// A name in files, an index in the pack.
    Ref(RefKind),
    /// A list of names in files, a bit mask in the pack.
    Set(RefKind),
    /// [`Value::None`], or the inner value as it is.
    Optional(&'static Type),
    /// The field's `most` bounds its length, and its range applies to each item.
    List(&'static Type),
    Record(&'static Record),
    Choice(&'static Choice),
    /// A [`FieldValue`]: it has the type of the component's field that is named beside it.
    OfField,
}

/// A struct, or one variant of a [`Choice`].
#[derive(Debug)]
#[doc(hidden)]
pub struct Record {
    pub name: &'static str,
    /// The doc comment's lines, each with its leading space.
    pub doc: &'static str,
    pub fields: &'static [Field],
}

impl Record {
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

/// An enum: exactly one of several records.
#[derive(Debug)]
#[doc(hidden)]
pub struct Choice {
    pub name: &'static str,
    pub doc: &'static str,
    pub variants: &'static [Record],
    /// Its variant can change in play although some hold lists. See `words.rs`.
    pub has_baked_lists: bool,
}

impl Choice {
    pub fn variant(&self, name: &str) -> Option<&'static Record> {
        self.variants.iter().find(|variant| variant.name == name)
    }
}

#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Field {
    pub name: &'static str,
    pub doc: &'static str,
    pub ty: Type,
    pub quantity: Quantity,
    /// `None` when a file must give the field.
    pub default: Option<fn() -> Value>,
}

/// The unit and bounds of a field. [`units`] has the usual ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    #[doc(hidden)]
    pub unit: &'static str,
    #[doc(hidden)]
    pub min: f64,
    #[doc(hidden)]
    pub max: f64,
    /// The most items in a list.
    #[doc(hidden)]
    pub most: usize,
}

impl Quantity {
    /// For a field that names no quantity. Every number is bounded, so no file can bring in NaN or infinity.
    pub const ANY: Self = Self::new("", -1e9, 1e9);

    /// The inspector shows `unit` beside the number.
    pub const fn new(unit: &'static str, min: f64, max: f64) -> Self {
        Self { unit, min, max, most: 4096 }
    }

    /// For a list, which otherwise has up to 4,096 items.
    pub const fn at_most(self, most: usize) -> Self {
        Self { most, ..self }
    }

    /// Compared in `f32`, as the pack stores it, so that a bound such as 0.01 admits itself.
    #[doc(hidden)]
    pub fn admits(&self, number: f64) -> bool {
        (self.min as f32..=self.max as f32).contains(&(number as f32))
    }
}

/// Turns a project's names into a pack's indices.
#[doc(hidden)]
pub trait Resolve {
    fn resolve(&mut self, kind: RefKind, name: &str) -> Result<u16, String>;

    /// The bits of a set.
    fn set(&mut self, kind: RefKind, names: Vec<&str>) -> Result<u128, String> {
        let mut bits = 0;
        for name in names {
            let index = usize::from(self.resolve(kind, name)?);
            if index >= kind.limit() {
                return Err(format!("a game has at most {} {}s", kind.limit(), kind.noun()));
            }
            bits |= 1 << index;
        }
        self.note_set(bits);
        Ok(bits)
    }

    /// Is shown every set, since a pack lists those that a [`Word`] cannot hold.
    fn note_set(&mut self, _bits: u128) {}

    /// For a name such as "Health.max".
    fn type_of_field(&self, _name: &str) -> Option<Type> {
        None
    }
}

/// Is shown everything in a baked value that can be out of bounds.
#[doc(hidden)]
pub trait Visit {
    fn reference(&mut self, field: &'static str, kind: RefKind, index: u16);
    fn number(&mut self, _field: &'static str, _number: f64, _quantity: &Quantity) {}
    fn list(&mut self, _field: &'static str, _len: usize, _quantity: &Quantity) {}
}

/// A type that a field can have: `bool`, `f32`, `f64`, `u32`, `i32`, `String`, [`Vec2`](crate::Vec2),
/// [`Color`](crate::Color), one of the [`ids`], a record, a choice, or an `Option` or a `Vec` of one.
/// Only the macros implement it.
pub trait Described: Sized {
    #[doc(hidden)]
    const TYPE: Type;

    /// Every default, with zero for what has none.
    #[doc(hidden)]
    fn blank() -> Self;

    /// As a file would hold it. References lose their names, so this serves for defaults.
    #[doc(hidden)]
    fn to_value(&self) -> Value;

    /// Bakes a file's value. A field that was left out takes its default.
    #[doc(hidden)]
    fn lower(value: &Value, names: &mut dyn Resolve) -> Result<Self, String>;

    /// As [`Self::lower`], with all the fields of the record that holds it.
    #[doc(hidden)]
    fn lower_beside(value: &Value, _others: &Fields, names: &mut dyn Resolve) -> Result<Self, String> {
        Self::lower(value, names)
    }

    #[doc(hidden)]
    fn visit(&self, field: &'static str, quantity: &Quantity, visitor: &mut dyn Visit);

    /// See `words.rs`. None of the methods for words allocates.
    #[doc(hidden)]
    const WORDS: u16 = Self::TYPE.words();

    /// A field of a variant that it is not gives its default.
    #[doc(hidden)]
    fn word(&self, _place: u16) -> Word {
        Word::default()
    }

    /// The word must fit the field. A field of a variant that it is not is left alone.
    #[doc(hidden)]
    fn set_word(&mut self, _place: u16, _word: Word, _wide_sets: &[Tags]) {}

    /// Takes all but the lists and the texts of another.
    #[doc(hidden)]
    fn copy_words(&mut self, _from: &Self) {}
}

/// A struct that [`record!`](crate::record) has declared.
pub trait DescribedRecord: Described {
    #[doc(hidden)]
    const RECORD: Record;
    /// Its fields, and then [`ENABLED`].
    #[doc(hidden)]
    const FIELDS_AND_ENABLED: &'static [Field];
    /// As a file gives it when it is a component.
    #[doc(hidden)]
    const COMPONENT: Record = match Self::RECORD.has_field(ENABLED.name) {
        true => Self::RECORD,
        false => Record { fields: Self::FIELDS_AND_ENABLED, ..Self::RECORD },
    };
}

#[doc(hidden)]
pub fn lower_field<T: Described>(
    fields: &Fields,
    name: &str,
    default: Option<T>,
    names: &mut dyn Resolve,
) -> Result<T, String> {
    match fields.get(name) {
        Some(value) => T::lower_beside(value, fields, names).map_err(|why| format!("`{name}`: {why}")),
        None => default.ok_or_else(|| format!("`{name}` is missing")),
    }
}
