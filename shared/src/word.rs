//! The one value that scripts compute with. Components hold these too, as the settings of a script.

use std::io::Write;

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// One value of any type. All zero bits are 0, `false`, `(0, 0)` and `none`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Word(#[serde(with = "postcard::fixint::le")] pub u64);

impl Word {
    /// Also a boolean (0 or 1), an enum's member (from 0).
    #[inline]
    pub const fn number(number: f64) -> Self {
        Self(number.to_bits())
    }

    #[inline]
    pub const fn flag(flag: bool) -> Self {
        Self::number(if flag { 1.0 } else { 0.0 })
    }

    #[inline]
    pub const fn vector(vector: Vec2) -> Self {
        Self((vector.y.to_bits() as u64) << 32 | vector.x.to_bits() as u64)
    }

    /// A set of tags or of collision layers: its bits as a number, where a number holds them exactly. Any other set
    /// is a negative key, which [`Tags::of_word`](crate::ids::Tags::of_word) looks up. A key depends on the set alone,
    /// so equal sets are equal words in every pack.
    pub const fn set(bits: u128) -> Self {
        if bits < 1 << f64::MANTISSA_DIGITS {
            return Self::number(bits as u64 as f64);
        }
        let mixed = (bits ^ bits >> 61).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        let key = (mixed ^ mixed >> 67).wrapping_mul(0xda94_2042_e4dd_58b5_bf58_476d_1ce4_e5b9) >> 76;
        Self::number(-1.0 - key as u64 as f64)
    }

    /// The shortest decimal that stands for `number`, so that a field that is given as 0.7 reads as 0.7.
    pub fn decimal(number: f32) -> Self {
        if number == number as i16 as f32 {
            return Self::number(number.into());
        }
        let mut text = [0; 24];
        let mut rest = &mut text[..];
        let len = write!(rest, "{number:e}").map_or(0, |()| 24 - rest.len());
        let decimal = std::str::from_utf8(&text[..len]).ok().and_then(|text| text.parse().ok());
        Self::number(decimal.unwrap_or(number.into()))
    }

    /// One more than its index, as the table of values holds a text or a scene.
    pub const fn reference(index: u16) -> Self {
        Self::number(index as f64 + 1.0)
    }

    /// Its red, green, blue and alpha bytes as a number, with red highest.
    pub const fn color(rgba: [u8; 4]) -> Self {
        Self::number(u32::from_be_bytes(rgba) as f64)
    }

    #[inline]
    pub const fn as_number(self) -> f64 {
        f64::from_bits(self.0)
    }

    #[inline]
    pub const fn as_flag(self) -> bool {
        self.as_number() != 0.0
    }

    #[inline]
    pub const fn as_vector(self) -> Vec2 {
        Vec2::new(f32::from_bits(self.0 as u32), f32::from_bits((self.0 >> 32) as u32))
    }

    pub const fn as_reference(self) -> Option<usize> {
        (self.as_number() as usize).checked_sub(1)
    }

    pub const fn as_color(self) -> [u8; 4] {
        (self.as_number() as u32).to_be_bytes()
    }
}
