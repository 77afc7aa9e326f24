//! Particle effects.

use glam::Vec2;

use super::Material;
use crate::ids::{FrameId, LayerId};
use crate::schema::{Quantity, units::*};
use crate::{Color, record};

record! {
    /// A particle effect. A curve lists values at even steps from birth to death.
    pub struct Effect {
        /// A particle's picture. With none, a soft disc.
        frame: Option<FrameId> = None,
        /// The drawing layer. Particles are drawn over that layer's sprites.
        layer: Option<LayerId> = None,
        /// Adds light to what is behind, instead of covering it.
        additive: bool = false,
        /// Shades each particle. These are drawn after the layer's other particles.
        material: Option<Material> = None,
        /// How much of its own colour a particle keeps in the dark. Additive ones keep it all.
        glow: f32 = 0.0 => FRACTION,
        /// Particles in one burst.
        burst: u32 = 16 => COUNT,
        /// How long a particle lives.
        life: f32 = 0.6 => PERIOD,
        /// At birth.
        speed: f32 = 100.0 => SPEED,
        /// A particle's width.
        size: f32 = 8.0 => SIZE,
        /// Life, speed and size are each less by up to this share, at random.
        variety: f32 = 0.5 => Quantity::new("", 0.0, 0.99),
        /// The direction, from the way that the source faces.
        angle: f32 = 0.0 => ANGLE,
        /// Particles leave at random within this arc.
        arc: f32 = 360.0 => ARC,
        /// They are born at random within a box of this size.
        area: Vec2 = Vec2::ZERO => LENGTH,
        /// A steady pull.
        gravity: Vec2 = Vec2::ZERO => ACCELERATION,
        /// Each starts at a random rotation and turns by up to this much, either way.
        spin: f32 = 0.0 => SPIN,
        /// Each faces the way that it left.
        align: bool = false,
        /// The curve of colour and alpha.
        colors: Vec<Color> = vec![Color::WHITE, Color::WHITE.with_alpha(0)] => Quantity::ANY.at_most(32),
        /// The curve that multiplies size.
        sizes: Vec<f32> = vec![1.0] => FACTOR.at_most(32),
        /// The curve that multiplies speed.
        speeds: Vec<f32> = vec![1.0] => FACTOR.at_most(32),
    }
}
