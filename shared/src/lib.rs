//! What crosses from the Tickloft editor to its player, and from the simulation to the renderer.
//!
//! - [`schema`]: how a type describes its fields once, for checking, inspecting, baking and validating.
//! - [`game`]: the described types that a game is made of: components, rules, settings.
//! - [`pack`]: the baked game, in hashed sections.
//! - [`script`]: bytecode, and the functions that the engine gives to scripts.
//! - [`draw`]: one frame's sprites, ready for the GPU.
//! - [`link`]: what a running player tells the studio.
//! - [`replay`]: a recorded run.
//! - [`save`]: a saved game.
//! - [`format`](mod@format): the version of each binary format.
//! - [`url`]: which addresses a game may open.
//! - [`alloc`]: the counting allocator.

pub mod alloc;
mod color;
pub mod draw;
pub mod format;
pub mod game;
pub mod ids;
pub mod link;
pub mod pack;
pub mod replay;
pub mod save;
pub mod schema;
pub mod script;
pub mod url;

pub use color::Color;
pub use glam::Vec2;
