//! The data of a loaded scene. [`level`] is constant; [`entities`] and [`state`] are saved and hashed; [`effects`] is
//! presentation. A [`World`] borrows them all for a frame. No system lives here.

mod bodies;
mod bone_cache;
mod compound_index;
mod compound_proxy;
mod console;
pub mod draw_order;
pub mod effects;
pub mod entities;
mod events;
mod handler_times;
mod invariants;
pub mod level;
mod physics;
mod pointer_event;
mod query;
mod script_memory;
mod script_stack;
pub mod shapes;
mod spatial;
pub mod state;
pub mod text;
pub mod trace;
mod world;

pub(crate) use compound_index::{CompoundIndex, is_findable};
pub(crate) use compound_proxy::{CompoundProxy, Role};
pub use console::ScriptMessage;
pub(crate) use console::{Console, Origin, Words};
pub(crate) use events::{Event, EventKind, ImpactSource};
pub(crate) use handler_times::HandlerTimes;
pub use handler_times::Stopwatch;
pub(crate) use physics::{DENSITY, EVERY_BODY, Physics, forget_joint};
pub(crate) use pointer_event::{CURSOR, PINCH, PointerEvent, WIDGET};
pub use query::Area;
pub(crate) use query::{LastCast, OverlapQuery};
pub(crate) use script_memory::Memory;
pub(crate) use script_stack::{Call, CallStack};
pub(crate) use spatial::{ColliderProxy, SpatialIndex};
pub use world::{FrameCounts, World};
