//! Shapes that touch and block.

use glam::Vec2;

use crate::ids::CollisionLayers;
use crate::schema::units::*;
use crate::{choice, record};

choice! {
    /// A collider's outline. It scales with the entity and does not turn.
    #[derive(Copy)]
    pub enum Shape {
        /// Round. Against walls it counts as the square that holds it.
        Circle {
            /// From the centre.
            radius: f32 = 8.0 => SIZE,
        },
        /// Upright.
        Box {
            /// Width and height.
            size: Vec2 = Vec2::splat(16.0) => SIZE,
        },
    }

    /// The part of its cell that a tile blocks. It flips with the tile.
    #[derive(Copy)]
    pub enum TileShape {
        /// None of it.
        Empty,
        /// All of it.
        Solid,
        /// Its top edge, from above only.
        OneWay,
        /// A floor that rises or falls. Flipped upside down or across its diagonal, it blocks its whole cell.
        Slope {
            /// The height at the left edge, as a share of the cell.
            left: f32 = 0.0 => FRACTION,
            /// The height at the right edge.
            right: f32 = 1.0 => FRACTION,
        },
        /// A rectangle.
        Box {
            /// The top left corner, as a share of the cell.
            min: Vec2 = Vec2::ZERO => FRACTION,
            /// The bottom right corner.
            max: Vec2 = Vec2::ONE => FRACTION,
        },
    }
}

record! {
    /// Touches other colliders, and is stopped by walls.
    pub struct Collider {
        /// Its outline.
        shape: Shape = Shape::default(),
        /// From the entity.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// The collision layers that it is on.
        layers: CollisionLayers = CollisionLayers::NONE,
        /// The layers that it touches. Two colliders are in contact when either touches the other.
        mask: CollisionLayers = CollisionLayers::NONE,
        /// Solid tiles and `Solid` entities stop it.
        blocked: bool = true,
    }

    /// Makes the collider's box a wall or a platform. It touches what it stops, and carries what stands on it.
    pub struct Solid {
        /// Blocks from above only.
        one_way: bool = false,
    }
}
