//! Components that show words and amounts beside an entity, in the project's styles.

use glam::Vec2;

use crate::ids::{LayerId, StyleId, TextId, ValueId};
use crate::schema::units::*;
use crate::{Color, record};

/// What a label's text can show of any entity with `Health`, as `{self.health}`.
pub const HEALTH_NAMES: [&str; 2] = ["health", "max_health"];

record! {
    /// Words that follow the entity. They stay upright, and keep their size whatever its scale.
    pub struct Label {
        /// As on a screen. `{self.NAME}` shows `health`, `max_health` or a number of its script, or else of its parent's.
        text: TextId,
        /// Gives the font, the box behind it, and which point of it lies on the entity.
        style: Option<StyleId> = None,
        /// From the entity.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// In place of the style's colour.
        color: Option<Color> = None,
        /// Lines break at this width. At 0 they do not.
        width: f32 = 0.0 => LENGTH,
        /// It is drawn over this layer's sprites. With none, over every layer.
        layer: Option<LayerId> = None,
    }

    /// A bar that follows the entity, and shows its health or else its parent's. It stays upright.
    pub struct Bar {
        /// The whole size.
        size: Vec2 = Vec2::new(24.0, 4.0) => SIZE,
        /// From the entity to its middle.
        offset: Vec2 = Vec2::new(0.0, -16.0) => POSITION,
        /// Gives its `accent`, `fill`, `frame`, `radius`, `padding` and `border`. With none, it is green on black.
        style: Option<StyleId> = None,
        /// Of the full part, in place of the style's `accent`.
        color: Option<Color> = None,
        /// Of the empty part, in place of the style's `fill`.
        fill: Option<Color> = None,
        /// It is not drawn while it is full.
        hide_full: bool = false,
        /// Shows this value instead of health.
        value: Option<ValueId> = None,
        /// Shows this number instead of health, for a script to set.
        amount: Option<f64> = None => NUMBER,
        /// The value or the amount at which it is full.
        full: f64 = 1.0 => NUMBER,
        /// A value to take `full` from.
        of: Option<ValueId> = None,
        /// It is drawn over this layer's sprites. With none, over every layer.
        layer: Option<LayerId> = None,
    }
}
