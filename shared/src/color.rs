//! An 8-bit sRGB colour with straight alpha, written `"#rrggbb"` or `"#rrggbbaa"` in files.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// Red, green, blue and alpha. The renderer premultiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const WHITE: Self = Self([255; 4]);
    pub const BLACK: Self = Self([0, 0, 0, 255]);
    pub const CLEAR: Self = Self([0; 4]);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn rgb(hex: u32) -> Self {
        Self([(hex >> 16) as u8, (hex >> 8) as u8, hex as u8, 255])
    }

    /// Reads 3, 4, 6 or 8 hex digits, with or without `#`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_prefix('#').unwrap_or(text).as_bytes();
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        let mut channels = [255; 4];
        for (channel, pair) in channels.iter_mut().zip(digits.chunks(width)) {
            let digit = |at: usize| char::from(pair[at]).to_digit(16);
            *channel = (digit(0)? * 16 + digit(width - 1)?) as u8;
        }
        Some(Self(channels))
    }

    pub const fn alpha(self) -> u8 {
        self.0[3]
    }

    pub const fn with_alpha(self, alpha: u8) -> Self {
        Self([self.0[0], self.0[1], self.0[2], alpha])
    }

    /// The same colour with its alpha multiplied by `opacity`, from 0 to 1.
    pub fn faded(self, opacity: f32) -> Self {
        self.with_alpha((f32::from(self.alpha()) * opacity + 0.5) as u8)
    }

    /// The colour `t` of the way to `other`.
    pub fn mix(self, other: Self, t: f32) -> Self {
        Self(std::array::from_fn(|i| {
            let (from, to) = (f32::from(self.0[i]), f32::from(other.0[i]));
            (from + (to - from) * t + 0.5) as u8
        }))
    }

    /// Multiplies each channel by another's, as a tint does.
    #[inline]
    pub fn times(self, other: Self) -> Self {
        if other == Self::WHITE {
            return self;
        }
        Self(std::array::from_fn(|at| ((u16::from(self.0[at]) * u16::from(other.0[at]) + 127) / 255) as u8))
    }

    /// Each channel from 0 to 1.
    pub fn to_unit(self) -> [f32; 4] {
        self.0.map(|channel| f32::from(channel) / 255.0)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b, a] = self.0;
        write!(f, "#{r:02x}{g:02x}{b:02x}")?;
        if a == 255 { Ok(()) } else { write!(f, "{a:02x}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_read_as_people_type_them_and_print_one_way() {
        for text in ["#ff8800", "FF8800", " #F80 ", "#f80f", "#ff8800ff"] {
            assert_eq!(Color::parse(text).map(|c| c.to_string()).as_deref(), Some("#ff8800"), "{text}");
        }
        assert_eq!(Color::parse("#11223344"), Some(Color([0x11, 0x22, 0x33, 0x44])));
        for text in ["", "#12", "#gg0000", "#ééé"] {
            assert_eq!(Color::parse(text), None, "{text}");
        }
    }
}
