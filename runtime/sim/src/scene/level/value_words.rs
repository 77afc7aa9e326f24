//! Where each word is kept that scripts address in the table of values.

use tickloft_shared::bytecode::{Column, Home};
use tickloft_shared::ids::ValueId;

use super::Level;

#[derive(Clone, Copy)]
pub(crate) enum ValueWord {
    /// With its place in the table.
    Number(ValueId, u32),
    /// The places of its `x` and its `y`.
    Vector(u32, u32),
    Global(u32),
    Missing,
}

impl ValueWord {
    pub fn all(level: &Level) -> Vec<Self> {
        let columns = &level.pack.scripts.columns;
        let mut words = vec![Self::Missing; columns.iter().map(Column::count).sum::<u32>() as usize];
        for column in columns {
            for nth in 0..column.count() {
                let slot = |value| level.slot(value, nth as usize) as u32;
                words[column.word(nth) as usize] = match column.home {
                    Home::Value(value) => Self::Number(value, slot(value)),
                    Home::Vector(x, y) => Self::Vector(slot(x), slot(y)),
                    Home::Globals(first) => Self::Global(first + nth),
                };
            }
        }
        words
    }
}
