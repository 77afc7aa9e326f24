//! Lights, and what throws their shadows.

use glam::Vec2;

use crate::schema::{Quantity, units::*};
use crate::{Color, choice, record};

/// The longest shadow of a sun.
const SUN_SHADOW: Quantity = Quantity::new("px", 0.0, 4096.0);

record! {
    /// Adds light to the scene's `ambient`. It is only drawn: rules cannot see what it falls on.
    #[derive(Copy)]
    pub struct Light {
        /// Its shape.
        kind: LightKind = LightKind::Point,
        /// How far it reaches, whatever the entity's scale. A sun reaches everywhere.
        radius: f32 = 150.0 => LENGTH,
        /// Alpha is its strength.
        color: Color = Color::WHITE,
        /// Multiplies the colour. Light above 1 makes art brighter than it was drawn.
        intensity: f32 = 1.0 => Quantity::new("×", 0.0, 8.0),
        /// How soon it dims on the way to its radius. 0 is an even disc.
        falloff: f32 = 2.0 => Quantity::new("", 0.0, 16.0),
        /// From the entity, turning with it.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// How far it stands out of the screen. Lower brings out more of a normal map.
        height: f32 = 40.0 => SIZE,
        /// The share of its strength that comes and goes. A torch has about 0.3.
        flicker: f32 = 0.0 => FRACTION,
        /// How fast it flickers.
        flicker_rate: f32 = 8.0 => Quantity::new("/s", 0.0, 60.0),
        /// Solid tiles, `Solid` entities and `ShadowCaster`s block it.
        shadows: bool = false,
        /// The size of the source, which blurs its shadows more the further they fall.
        softness: f32 = 6.0 => Quantity::new("px", 0.0, 100.0),
        /// How far it lights into the face of what blocks it.
        depth: f32 = 24.0 => LENGTH,
        /// In a scene with a `day`, it comes on at this hour.
        from_hour: f32 = 0.0 => HOUR,
        /// And goes out at this one, which may be past midnight.
        to_hour: f32 = 24.0 => HOUR,
    }

    /// Makes a collider throw shadows, whether or not it is `Solid`.
    #[derive(Copy)]
    pub struct ShadowCaster {
        /// The size of what throws them, as a share of the collider's.
        scale: f32 = 1.0 => Quantity::new("×", 0.01, 100.0),
    }

    /// The ambient light at one hour.
    #[derive(Copy)]
    pub struct HourColor {
        /// When.
        hour: f32 => HOUR,
        /// The light.
        color: Color,
    }
}

choice! {
    /// The shape of a light.
    #[derive(Copy)]
    pub enum LightKind {
        /// It shines all round.
        Point,
        /// It shines one way.
        Cone {
            /// The direction, from the way that the entity faces.
            angle: f32 = 0.0 => ANGLE,
            /// How wide it is.
            arc: f32 = 60.0 => ARC,
            /// The share of the way from each side to its middle over which it fades in.
            edge: f32 = 0.3 => FRACTION,
        },
        /// It shines on the whole scene, from far away.
        Sun {
            /// The way that its light goes, turning with the entity. 90 is down the screen.
            heading: f32 = 60.0 => ANGLE,
            /// How long its shadows are.
            length: f32 = 48.0 => SUN_SHADOW,
            /// In a scene with a `day`, how far it turns from `from_hour` to `to_hour`. It has its heading half-way.
            sweep: f32 = 140.0 => Quantity::new("°", -360.0, 360.0),
        },
    }
}
