//! What is done to the whole picture: bloom, materials that cover it, and transitions between scenes.

use super::{Ease, Material};
use crate::record;
use crate::schema::{Quantity, units::*};

/// How far bloom or blur reaches, in the view's pixels.
pub(crate) const SPREAD: Quantity = Quantity::new("px", 0.0, 512.0);
pub(crate) const WAVE_STRENGTH: Quantity = Quantity::new("px", -1000.0, 1000.0);
pub(crate) const TRANSITION_TIME: Quantity = Quantity::new("s", 0.0, 60.0);

record! {
    /// A glow round whatever is bright.
    #[derive(Copy)]
    pub struct Bloom {
        /// A colour glows by how far its brightest channel is above this.
        threshold: f32 = 0.7 => FRACTION,
        /// At 1 the glow has as much light again as what gives it off.
        strength: f32 = 1.0 => GAIN,
        /// About how far it reaches, in the view.
        radius: f32 = 48.0 => SPREAD,
    }

    /// How a scene takes the place of the one before.
    pub struct SceneTransition {
        /// It mixes the two pictures. With no name, they cross-fade.
        material: Material = Material::default(),
        /// How long it takes. 0 is a cut.
        seconds: f32 = 0.5 => TRANSITION_TIME,
        /// How it gathers and loses speed.
        ease: Ease = Ease::InOut,
    }

    /// Draws the entity's `Material` over the whole screen.
    #[derive(Copy)]
    pub struct FullScreen {
        /// Each is given the picture that those with a lower order have left. The first four are drawn.
        order: f32 = 0.0 => Quantity::new("", -1000.0, 1000.0),
        /// Takes in the controls and the screens too, at the display's full resolution.
        over_screens: bool = false,
    }
}
