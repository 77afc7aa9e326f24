//! Where the view sits on a screen of any shape.

use glam::{UVec2, Vec2};
use tickloft_shared::draw::Viewport;
use tickloft_shared::game::{Anchor, Scaling};

use crate::core::math::Rect;
use crate::scene::level::Level;

/// What the game is drawn to, in its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Screen {
    pub size: UVec2,
    /// What cut-outs and system bars cover, from the left, top, right and bottom.
    pub insets: [u32; 4],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ViewLayout {
    pub screen: Screen,
    pub viewport: Viewport,
    /// The size of the view, in its own pixels.
    pub view: Vec2,
    /// Screen pixels to one of the view's.
    pub scale: f32,
    /// Within the view.
    pub safe: Rect,
}

impl ViewLayout {
    pub fn new(level: &Level, screen: Screen) -> Self {
        let settings = level.project();
        let pixels = screen.size.max(UVec2::ONE);
        let fit = (pixels.as_vec2() / settings.view).min_element();
        let (scale, view) = match level.scaling() {
            Scaling::Expand => (fit, pixels.as_vec2() / fit),
            // A screen smaller than the view has no whole multiple, and gets all of the view rather than a part.
            Scaling::PixelPerfect if fit >= 1.0 => (fit.floor(), settings.view),
            Scaling::Fit | Scaling::PixelPerfect => (fit, settings.view),
        };
        let size = (view * scale).round().as_uvec2().clamp(UVec2::ONE, pixels);
        let viewport = Viewport { origin: (pixels - size) / 2, size };
        let mut layout = Self { screen, viewport, view, scale, safe: Rect { min: Vec2::ZERO, max: view } };
        let [left, top, right, bottom] = screen.insets.map(|inset| inset as f32);
        let corners = [Vec2::new(left, top), pixels.as_vec2() - Vec2::new(right, bottom)];
        let [min, max] = corners.map(|corner| layout.safe.clamp(layout.view_from_screen(corner)));
        layout.safe = Rect { min, max: max.max(min) };
        layout
    }

    pub fn view_from_screen(&self, point: Vec2) -> Vec2 {
        (point - self.viewport.origin.as_vec2()) / self.scale
    }

    /// As [`Self::view_from_screen`], but none for a point that no finger could reach.
    pub fn touched(&self, point: Vec2) -> Option<Vec2> {
        Some(self.view_from_screen(point)).filter(|point| point.abs().cmplt(Vec2::splat(1e6)).all())
    }

    /// A point of the view, placed from the safe area.
    pub fn anchored(&self, anchor: Anchor, offset: Vec2) -> Vec2 {
        self.safe.min + self.safe.size() * anchor.share() + offset
    }
}
