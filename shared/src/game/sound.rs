//! Volume buses.

use super::ValueSpec;
use crate::ids::ValueId;
use crate::record;
use crate::schema::units::GAIN;

/// The bus of a `Sound` that names none.
pub const EFFECTS_BUS: &str = "effects";
/// The bus of a `Music` that names none.
pub const MUSIC_BUS: &str = "music";

record! {
    /// A group of sounds with one volume.
    pub struct Bus {
        /// What sounds call it.
        name: String,
        /// Multiplies each of its sounds.
        volume: f32 = 1.0 => GAIN,
        /// A value that turns it down: silent at the value's `min` (or 0), full at its `max` (or 1).
        value: Option<ValueId> = None,
    }
}

impl Bus {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

impl ValueSpec {
    /// The gain that `number` stands for as a volume. It is squared, so that a slider sounds even.
    pub fn gain(&self, number: f64) -> f32 {
        let (min, max) = (self.min.unwrap_or(0.0), self.max.unwrap_or(1.0));
        let share = if max > min { ((number - min) / (max - min)).clamp(0.0, 1.0) } else { 1.0 };
        (share * share) as f32
    }
}
