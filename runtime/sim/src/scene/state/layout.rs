//! The result of laying out a screen. It follows from the state, so it is cached and never saved.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::ids::FrameId;
use tickloft_text::{PlacedLetter, Wrapped};

use crate::core::math::Rect;
use crate::scene::level::WidgetTree;

/// All that a layout depends on, besides values.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LayoutKey {
    pub safe: Rect,
    pub language: usize,
}

/// One node, laid out.
#[derive(Clone, Copy, Default)]
pub(crate) struct LayoutBox {
    /// In the view, before any scrolling.
    pub rect: Rect,
    pub shown: bool,
    pub enabled: bool,
    pub selected: bool,
    /// It is in the copy that its value names, or in none.
    pub current: bool,
    /// These three are its values', or else its own. The fill is else its style's.
    pub icon: Option<FrameId>,
    pub color: Option<Color>,
    pub fill: Option<Color>,
    /// With that of its parents.
    pub opacity: f32,
    /// It or a parent has a `scale`.
    pub is_scaled: bool,
    /// How full a bar, a slider or a toggle is, from 0 to 1.
    pub share: f32,
    /// How far it can scroll.
    pub overflow: f32,
    /// All that is in it runs from right to left.
    pub mirrored: bool,
    pub letters: usize,
    pub graphemes: usize,
    pub digest: u64,
    pub text_height: f32,
    /// Of a text field: its letters are its hint's, and how wide that is whether it shows or not.
    pub shows_hint: bool,
    pub hint_width: f32,
    pub wrapped: Wrapped,
    /// The size that it would take if there were room.
    pub wanted: Vec2,
    /// It gives way in this direction when its row or column is too long.
    pub yields: [bool; 2],
}

impl LayoutBox {
    /// 1, or -1 along an axis on which it is mirrored.
    pub fn direction(&self, axis: usize) -> f32 {
        if self.mirrored && axis == 0 { -1.0 } else { 1.0 }
    }

    /// A share of its width from its start, as a share from its left, or the other way round.
    pub fn across(&self, share: f32) -> f32 {
        if self.mirrored { 1.0 - share } else { share }
    }
}

pub(crate) struct ScreenLayout {
    pub boxes: Vec<LayoutBox>,
    pub letters: Vec<PlacedLetter>,
    pub key: Option<LayoutKey>,
    /// The watched values, as they were.
    pub seen: Vec<f64>,
}

impl ScreenLayout {
    pub fn new(tree: &WidgetTree) -> Self {
        Self {
            boxes: vec![LayoutBox::default(); tree.nodes.len()],
            letters: vec![PlacedLetter::default(); tree.letters()],
            key: None,
            seen: vec![0.0; tree.watched.len()],
        }
    }
}
