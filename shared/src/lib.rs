//! The types that a Tickloft plugin describes its components with, and that it hands to the world.
//!
//! - [`record!`] and [`choice!`] declare a component and its fields, with the [`schema`]'s units and ranges.
//! - [`ids`]: fields that name something in the game.
//! - [`game`]: what a plugin can have the world do.
//! - [`draw`]: what a hook can change in a frame's picture.
//!
//! Only what these pages show is promised to plugins. The rest of the crate crosses from Tickloft's editor to
//! its player, and may change in any release.

mod color;
pub mod draw;
pub mod game;
pub mod ids;
pub mod schema;

#[doc(hidden)]
pub mod alloc;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod link;
#[doc(hidden)]
pub mod pack;
#[doc(hidden)]
pub mod replay;
#[doc(hidden)]
pub mod save;
#[doc(hidden)]
pub mod script;
#[doc(hidden)]
pub mod sentence;
#[doc(hidden)]
pub mod url;

pub use color::Color;
#[doc(no_inline)]
pub use glam::Vec2;
