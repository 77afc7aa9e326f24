//! A line of text in the built-in font.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::draw::Instance;
use tickloft_shared::pack::{Frame, builtin};

use crate::math::Limit;

/// Draws ASCII centred on a point, with capitals `size` high: one instance for each byte but a space.
pub(super) fn draw(
    frames: &[Frame],
    text: &[u8],
    center: Vec2,
    size: f32,
    tint: Color,
    out: &mut Vec<Instance>,
) {
    let metrics = &frames[builtin::FIRST_GLYPH.index()];
    let scale = size / metrics.pivot.y.at_least(1.0);
    let advance = metrics.size.x * scale;
    let start = center + Vec2::new(-0.5 * advance * text.len() as f32, 0.5 * size);
    for (index, &byte) in text.iter().enumerate().filter(|(_, byte)| **byte != b' ') {
        let position = start + Vec2::X * advance * index as f32;
        out.push(Instance {
            scale: Vec2::splat(scale),
            tint,
            ..Instance::new(builtin::glyph(byte), position)
        });
    }
}

/// A short line, cut off where it is full. A character that the font lacks becomes one question mark.
#[derive(Clone, Copy, Default)]
pub(super) struct Short {
    bytes: [u8; Short::MOST],
    len: usize,
}

impl Short {
    pub const MOST: usize = 24;

    pub fn of(text: &str) -> Self {
        let mut line = Self::default();
        line.push(text);
        line
    }

    fn push(&mut self, text: &str) {
        for (byte, character) in self.bytes[self.len..].iter_mut().zip(text.chars()) {
            *byte = u8::try_from(character).unwrap_or(b'?');
            self.len += 1;
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl std::fmt::Write for Short {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.push(text);
        Ok(())
    }
}
