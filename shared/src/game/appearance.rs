//! Components that say how an entity looks.

use glam::Vec2;

use crate::ids::{ClipId, CollisionLayers, EffectId, FrameId, LayerId};
use crate::schema::{Quantity, units::*};
use crate::{Color, record};

/// The most links in a [`Chain`].
pub const MAX_CHAIN_LINKS: usize = 16;

record! {
    /// Where an entity is, relative to its parent if it has one.
    #[derive(Copy)]
    pub struct Transform {
        /// From the top left, with y down.
        position: Vec2 = Vec2::ZERO => POSITION,
        /// Clockwise. At 0 the entity faces right.
        rotation: f32 = 0.0 => ANGLE,
        /// Scales the sprite, the collider and the children.
        scale: Vec2 = Vec2::ONE => SCALE,
    }

    /// Draws a picture.
    pub struct Sprite {
        /// The picture. With none, and no clip playing, it is a square of one pixel: scale it to size.
        frame: Option<FrameId> = None,
        /// The drawing layer. With none, the layer named "main", or else the first.
        layer: Option<LayerId> = None,
        /// Within a layer, higher is drawn later. On a layer that sorts by `Y`, a child's is its order within its family.
        order: i32 = 0 => Quantity::new("", -32_768.0, 32_767.0),
        /// Multiplies the picture's colours and alpha.
        tint: Color = Color::WHITE,
        /// Turns the picture alone. Use 90 for art that points up on an entity that faces where it goes.
        angle: f32 = 0.0 => ANGLE,
        /// Mirrors left and right.
        flip_x: bool = false,
        /// Mirrors top and bottom.
        flip_y: bool = false,
        /// Adds light to what is behind, instead of covering it.
        additive: bool = false,
        /// How much of its own colour it keeps in the dark. At 1 it is never darker than it was drawn.
        glow: f32 = 0.0 => FRACTION,
        /// On a layer that sorts by `Y`, it stands where its picture ends below, and not at its position.
        sort_by_feet: bool = false,
    }

    /// Stretches the sprite to a size and keeps its corners, by the frame's nine-slice borders.
    pub struct NineSlice {
        /// The whole size.
        size: Vec2 = Vec2::splat(64.0) => SIZE,
    }

    /// Plays flipbook clips on the sprite, and can choose one from how the entity moves.
    pub struct Animator {
        /// Plays when no other applies.
        clip: ClipId,
        /// Plays while it moves.
        moving: Option<ClipId> = None,
        /// Plays while a platformer is in the air and going up.
        rising: Option<ClipId> = None,
        /// Plays while a platformer is in the air and going down.
        falling: Option<ClipId> = None,
        /// How fast clips play.
        speed: f32 = 1.0 => FACTOR,
        /// The cross-fade from one clip to the next.
        fade: f32 = 0.0 => SECONDS,
        /// Mirrors the entity, with its children, while it heads left.
        mirror: bool = false,
    }

    /// Gives off particles while the entity is on or near the screen.
    pub struct Emitter {
        /// What it gives off.
        effect: EffectId,
        /// Particles a second.
        rate: f32 = 30.0 => PER_SECOND,
        /// From the entity, turning with it.
        offset: Vec2 = Vec2::ZERO => POSITION,
    }

    /// A springy chain for hair, a cape or a tail. It is only drawn: rules cannot see it.
    pub struct Chain {
        /// Stretched along each link from left to right. With none, links are round.
        frame: Option<FrameId> = None,
        /// The drawing layer. A chain is drawn behind that layer's sprites.
        layer: Option<LayerId> = None,
        /// Where it is fixed, from the entity. Mirrors with the entity.
        anchor: Vec2 = Vec2::ZERO => POSITION,
        /// How many links.
        links: u32 = 8 => Quantity::new("", 1.0, MAX_CHAIN_LINKS as f64),
        /// The length of all links together.
        length: f32 = 48.0 => SIZE,
        /// The width at the anchor.
        width: f32 = 6.0 => SIZE,
        /// The width at the tip, as a share of the width at the anchor.
        taper: f32 = 0.5 => FACTOR,
        /// The direction in which it rests. Mirrors with the entity.
        rest: f32 = 180.0 => ANGLE,
        /// How hard it springs back to rest. 0 is a rope.
        stiffness: f32 = 0.1 => FRACTION,
        /// How soon it stops swinging.
        damping: f32 = 4.0 => PER_SECOND,
        /// Gravity and wind together.
        gravity: Vec2 = Vec2::new(0.0, 400.0) => ACCELERATION,
        /// Its colour.
        tint: Color = Color::WHITE,
        /// It slides round circle colliders on these layers. Solid tiles always stop it.
        avoids: CollisionLayers = CollisionLayers::NONE,
    }
}
