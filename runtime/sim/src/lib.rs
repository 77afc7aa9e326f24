//! The Tickloft simulation: world, pools, systems and draw list. It has no GPU, clock or file.
//!
//! A [`Game`] allocates only when it loads a scene. Its state after any number of steps depends on the pack,
//! the seed and each step's input alone, on every processor.

mod clock;
mod editing;
mod entities;
mod game;
mod input;
mod level;
mod line;
mod math;
mod persist;
mod physics;
mod plugin;
mod pool;
mod present;
mod replay;
mod script;
mod stage;
mod state;
mod step;
mod systems;
mod tools;
mod ui;
mod watch;
mod world;

pub use editing::route;
pub use entities::Entity;
pub use game::{FrameCounts, Game, LoadError, Options, Snapshot};
pub use input::{InputEvent, PointerPhase, Screen};
pub use line::{Line, Probe};
pub use physics::RayHit;
pub use plugin::{Behaviour, Frame, Hook, Phase, Plugin, Registry};
pub use pool::PoolUse;
pub use present::{Cue, Request};
pub use replay::{Move, Playback, Sighting};
pub use script::{ScriptMessage, ScriptView};
pub use tools::{Placed, ToolView};
pub use ui::ShownWidget;
pub use watch::{Collision, Watched};
pub use world::World;
