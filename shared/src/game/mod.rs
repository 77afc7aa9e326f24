//! The described types that a game is made of. Their doc comments are what designers read in the inspector.

mod action;
mod alphabet;
mod appearance;
mod budget;
mod collision;
mod component;
mod easing;
mod effect;
mod fields;
mod gameplay;
mod graph;
mod input;
mod keys;
mod label;
mod light;
mod loading;
mod mask;
mod material;
mod movement;
mod parameter_fields;
mod physics;
mod rule;
mod scene;
mod screen;
mod screen_effects;
mod settings;
mod shapes;
mod skeleton;
mod sound;
mod timeline;
mod touch;

pub use action::{Action, Change, Ease};
pub use component::ComponentType;
#[doc(hidden)]
pub use easing::ease;
pub use gameplay::{Pattern, Stat};
#[doc(hidden)]
pub use graph::*;
#[doc(hidden)]
pub use keys::*;
pub use label::*;
#[doc(hidden)]
pub use light::*;
pub use movement::Repeat;
pub use rule::Who;
pub use scene::Look;
#[doc(hidden)]
pub use shapes::*;
#[doc(hidden)]
pub use timeline::*;
// Plugins are promised only those above.
#[doc(hidden)]
pub use {
    alphabet::*, appearance::*, budget::*, collision::*, component::*, effect::*, fields::*, gameplay::*,
    input::*, loading::*, mask::*, material::*, movement::*, parameter_fields::*, physics::*, rule::*,
    scene::*, screen::*, screen_effects::*, settings::*, skeleton::*, sound::*, touch::*,
};
