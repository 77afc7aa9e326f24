//! The described types that a game is made of. Their doc comments are what designers read in the inspector.

mod action;
mod appearance;
mod budget;
mod collision;
mod component;
mod effect;
mod gameplay;
mod input;
mod movement;
mod rule;
mod scene;
mod screen;
mod settings;
mod sound;

pub use action::*;
pub use appearance::*;
pub use budget::*;
pub use collision::*;
pub use component::*;
pub use effect::*;
pub use gameplay::*;
pub use input::*;
pub use movement::*;
pub use rule::*;
pub use scene::*;
pub use screen::*;
pub use settings::*;
pub use sound::*;
