//! A baked timeline, and the names by which its tracks find entities.

use serde::{Deserialize, Serialize};

use crate::formats::bytecode::button_key;
use crate::game;

/// Each timeline in a scene's budget has room for as many tracks as the scene's largest has. This bounds the product.
pub const MAX_PLAYING_TRACKS: u64 = 1 << 22;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    pub name: String,
    /// It was made for a scene or a screen, so it is the scene's whoever plays it.
    pub is_of_scene: bool,
    pub content: game::Timeline,
}

/// What an entity keeps of its name. It is the same in every pack, and never 0.
pub fn name_key(name: &str) -> u32 {
    button_key(name).max(1)
}
