//! Entities: each prefab's table of rows, what its columns hold, and the legion world that stores them.

mod appearance;
mod bodies;
mod collider;
mod columns;
mod gameplay;
mod graph;
mod liveness;
mod motion;
mod skeleton;
mod spawn;
mod store;
mod table;
mod written;

pub(crate) use appearance::{AnimatorState, SpriteState};
pub(crate) use bodies::JointState;
pub(crate) use columns::Table;
pub(crate) use gameplay::{HealthState, InventoryState, SpawnerState};
pub(crate) use graph::LayerProgress;
pub(crate) use motion::{Grounding, Link, OrbitState, PathState, ProjectileState, StandIn};
pub(crate) use skeleton::{Aim, Aims, Play, SkeletonState};
pub(crate) use spawn::SpawnContext;
pub(crate) use store::EntityStore;
