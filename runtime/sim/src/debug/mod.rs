//! What a debugger builds on: steps that stop at every [`Point`], the state as single words, and what has changed.
//!
//! It runs only in a debugger's own copy of a game, and allocates freely. No player is built with it.

mod catalog;
mod datum;
mod pool_copy;
mod shadow;
mod sight;
mod writes;

use std::sync::Arc;

pub use catalog::{Catalog, Pool};
pub use datum::{Change, Datum, Handle, Part};
pub use shadow::Shadow;
pub use sight::{Caller, Sight};
use tickloft_shared::ids::SceneId;
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::TickInput;

pub use crate::scene::trace::{Instruction, Point, Tracer};
use crate::{Game, LoadError, Options};

/// As [`Game::new`].
pub fn start(pack: Arc<Pack>, options: Options, tracer: &mut dyn Tracer) -> Result<Game, LoadError> {
    Game::traced(pack, options, Some(tracer))
}

/// As [`Game::load_scene`].
pub fn load_scene(game: &mut Game, scene: SceneId, tracer: &mut dyn Tracer) -> Result<(), LoadError> {
    game.load_traced(scene, Some(tracer))
}

/// As [`Game::skip`].
pub fn step(game: &mut Game, input: TickInput, tracer: &mut dyn Tracer) {
    game.skip_traced(input, Some(tracer));
}
