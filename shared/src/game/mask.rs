//! Masks, which confine where other things show.

use glam::Vec2;

use crate::ids::FrameId;
use crate::schema::units::*;
use crate::{choice, record};

record! {
    /// Shows the entity's children, and theirs, only inside a shape. Where masks nest, the nearest one counts.
    pub struct Mask {
        /// It moves, turns and scales with the entity.
        shape: MaskShape = MaskShape::Sprite,
        /// From the entity to the middle of a circle or a box.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// The width over which the edge of a circle or a box fades.
        softness: f32 = 0.0 => LENGTH,
        /// Shows them only outside it instead.
        outside: bool = false,
        /// The entity's own sprite is drawn as well.
        show_sprite: bool = true,
    }
}

choice! {
    /// The shape of a mask.
    #[derive(Copy)]
    pub enum MaskShape {
        /// The alpha of the picture that the entity's sprite shows.
        Sprite,
        /// A circle.
        Circle {
            /// From its middle to its edge.
            radius: f32 = 32.0 => LENGTH,
        },
        /// A rectangle.
        Box {
            /// Width and height.
            size: Vec2 = Vec2::splat(64.0) => LENGTH,
            /// The radius of its corners.
            corner: f32 = 0.0 => LENGTH,
        },
    }

    /// The shape that a widget and its children are cut to.
    #[derive(Copy)]
    pub enum WidgetMask {
        /// Its box with fully round ends, which is a circle if the box is square.
        Round,
        /// Its box, with the corners of its style.
        Box,
        /// The alpha of a picture that is stretched over its box.
        Picture {
            /// Which picture.
            frame: FrameId,
        },
    }
}
