//! What the reader expected of each part of a file. Editors learn the shape of every kind of file from that, so a new
//! kind needs no code of theirs.

use std::collections::HashMap;

use tickloft_shared::schema::{Field, Record, Type};

/// Each map's key is the byte at which a node starts.
#[derive(Default)]
pub struct Watch {
    pub types: HashMap<usize, Type>,
    pub structs: HashMap<usize, Expected>,
}

/// The fields that a struct can have.
#[derive(Clone)]
pub struct Expected {
    pub record: &'static str,
    pub fields: &'static [Field],
    /// Those that have no description, since they are read by hand.
    pub others: Vec<&'static str>,
    /// It is a use of a material, and can also have that material's parameters.
    pub has_parameters: bool,
}

impl Expected {
    pub fn new(record: &Record, others: &[&'static str]) -> Self {
        let has_parameters = record.has_parameters();
        Self { record: record.name, fields: record.fields, others: others.to_vec(), has_parameters }
    }
}
