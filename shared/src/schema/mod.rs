//! One description for each type: its fields, their units, ranges, defaults and what they refer to.
//!
//! [`record!`](crate::record) and [`choice!`](crate::choice) declare a Rust type and its description together.
//! Checking, the inspector, overrides, baking and pack validation all read that description, so none of
//! them knows any component by name.

mod macros;
mod primitives;
pub mod units;
mod value;

pub use value::{Fields, Value};

use crate::ids::RefKind;

/// The shape of a value.
#[derive(Clone, Copy, Debug)]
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
}

/// A struct, or one variant of a [`Choice`].
#[derive(Debug)]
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
pub struct Choice {
    pub name: &'static str,
    pub doc: &'static str,
    pub variants: &'static [Record],
}

impl Choice {
    pub fn variant(&self, name: &str) -> Option<&'static Record> {
        self.variants.iter().find(|variant| variant.name == name)
    }
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub doc: &'static str,
    pub ty: Type,
    pub quantity: Quantity,
    /// `None` when a file must give the field.
    pub default: Option<fn() -> Value>,
}

/// The unit and bounds of a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    pub unit: &'static str,
    pub min: f64,
    pub max: f64,
    /// The most items in a list.
    pub most: usize,
}

impl Quantity {
    /// For a field that names no quantity. Every number is bounded, so no file can bring in NaN or infinity.
    pub const ANY: Self = Self::new("", -1e9, 1e9);

    pub const fn new(unit: &'static str, min: f64, max: f64) -> Self {
        Self { unit, min, max, most: 4096 }
    }

    pub const fn at_most(self, most: usize) -> Self {
        Self { most, ..self }
    }

    /// Compared in `f32`, as the pack stores it, so that a bound such as 0.01 admits itself.
    pub fn admits(&self, number: f64) -> bool {
        (self.min as f32..=self.max as f32).contains(&(number as f32))
    }
}

/// Turns a project's names into a pack's indices.
pub trait Resolve {
    fn resolve(&mut self, kind: RefKind, name: &str) -> Result<u16, String>;
}

/// Is shown everything in a baked value that can be out of bounds.
pub trait Visit {
    fn reference(&mut self, field: &'static str, kind: RefKind, index: u16);
    fn number(&mut self, _field: &'static str, _number: f64, _quantity: &Quantity) {}
    fn list(&mut self, _field: &'static str, _len: usize, _quantity: &Quantity) {}
}

/// A type that has a description.
pub trait Described: Sized {
    const TYPE: Type;

    /// Every default, with zero for what has none.
    fn blank() -> Self;

    /// As a file would hold it. References lose their names, so this serves for defaults.
    fn to_value(&self) -> Value;

    /// Bakes a file's value. A field that was left out takes its default.
    fn lower(value: &Value, names: &mut dyn Resolve) -> Result<Self, String>;

    fn visit(&self, field: &'static str, quantity: &Quantity, visitor: &mut dyn Visit);
}

/// A described struct.
pub trait DescribedRecord: Described {
    const RECORD: Record;
}

#[doc(hidden)]
pub fn lower_field<T: Described>(
    fields: &Fields,
    name: &str,
    default: Option<T>,
    names: &mut dyn Resolve,
) -> Result<T, String> {
    match fields.get(name) {
        Some(value) => T::lower(value, names).map_err(|why| format!("`{name}`: {why}")),
        None => default.ok_or_else(|| format!("`{name}` is missing")),
    }
}
