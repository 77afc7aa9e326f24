//! What a Tickloft plugin is written against. A [`Plugin`] adds [`Behaviour`]s and systems, which change the
//! [`World`] in each step, and hooks, which change the picture in each frame.
//!
//! Only what these pages show is promised to plugins. The rest of the crate is the simulation as Tickloft's
//! own player and editor drive it, and may change in any release.

// There is no GPU, clock or file in here. A `Game` allocates only when it loads a scene. Its state after any
// number of steps depends on the pack, the seed and each step's input alone, on every processor.

// Each module imports only from those before it in this order: core, collision and skeleton, scene, systems, script and ui,
// input and plugin, step and present, game, replay, debug.

mod collision;
mod core;
#[cfg(feature = "debugger")]
#[doc(hidden)]
pub mod debug;
mod error;
mod game;
mod input;
mod plugin;
mod present;
mod replay;
mod scene;
mod script;
#[doc(hidden)]
pub mod skeleton;
mod step;
mod systems;
mod ui;

pub use crate::core::entity::Entity;
pub use crate::plugin::{Behaviour, Frame, Hook, Phase, Plugin, Registry};
pub use crate::scene::{Area, World};
pub use crate::systems::queries::RayHit;
// Plugins are promised only those above.
#[doc(hidden)]
pub use crate::game::Silhouette;
#[doc(hidden)]
pub use crate::{
    core::invariant::{Invariant, Violation},
    core::pool::PoolUse,
    core::probe::{Line, Probe},
    error::LoadError,
    game::{
        ActiveField, BodyOverlay, Collision, Control, Dial, Game, Options, Placed, ShownBody, ShownContact,
        ShownJoint, ShownWidget, Snapshot, Watched, route,
    },
    input::{InputEvent, PointerPhase, Screen},
    present::ToolView,
    replay::{Move, Playback, Sighting},
    scene::effects::{Cue, Placement, Request, Slide, SoundChange},
    scene::{FrameCounts, ScriptMessage, Stopwatch},
    script::ScriptView,
    ui::overflow::{Misfit, Overflow, overflows},
};
