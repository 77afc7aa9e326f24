//! A value as a project holds it: names rather than indices, and only the fields that were given.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Color;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// An optional value that is absent.
    None,
    Bool(bool),
    /// Whole or not.
    Number(f64),
    Vec2(Vec2),
    Color(Color),
    /// Text, or the name in a reference.
    Text(String),
    /// A list, or the names in a set.
    List(Vec<Value>),
    Record(Fields),
    /// One variant of a choice, by name.
    Variant(String, Fields),
}

impl Value {
    /// The number that prints as `number` does: 0.1 rather than 0.10000000149.
    pub fn from_f32(number: f32) -> Self {
        Self::Number(number.to_string().parse().unwrap_or(number.into()))
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The fields of a record or of a variant.
    pub fn as_fields(&self) -> Option<&Fields> {
        if let Self::Record(fields) | Self::Variant(_, fields) = self { Some(fields) } else { None }
    }
}

/// Named values, in the order in which they were given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fields(pub Vec<(String, Value)>);

impl Fields {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.0.iter_mut().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// Replaces a field where it stands, or adds it at the end.
    pub fn set(&mut self, name: &str, value: Value) {
        match self.get_mut(name) {
            Some(old) => *old = value,
            None => self.0.push((name.to_owned(), value)),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let at = self.0.iter().position(|(key, _)| key == name)?;
        Some(self.0.remove(at).1)
    }
}
