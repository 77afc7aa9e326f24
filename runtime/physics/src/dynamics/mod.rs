//! Rigid bodies, their contacts and their joints, in a [`World`] whose pools are sized once.
//!
//! Two rules make a restored world step to the same bits. Whatever has an order goes by slot or by age, and both are
//! saved. Whatever is rebuilt (the trees, the pair table, the lists) is only ever asked questions whose answers do
//! not depend on its history.

mod bodies;
mod body;
mod broad_phase;
mod contact;
mod contacts;
mod continuous;
mod events;
mod forces;
mod joint;
mod joints;
mod narrow_phase;
mod numbers;
mod settings;
mod shape;
mod shapes;
mod sleep;
mod solver;
mod state;
mod step;
mod store;
mod terrain;
mod usage;
mod validate;
mod world;

pub use body::{Body, BodyDef, BodyId, BodyKind, BodyProperties};
pub use events::{ContactEvent, Impact, JointBreak, Other, Side, Touch};
pub use joint::{Joint, JointDef, JointError, JointId, JointKind, JointReading, Limits, Motor, Spring};
pub use settings::{Settings, Step};
pub use shape::{Shape, ShapeId, Surface};
pub use state::BadState;
pub use store::{StateReader, StateWriter};
pub use terrain::{NoTerrain, Terrain, TerrainEdge};
pub use usage::{Capacities, Full, Pool, Usage};
pub use world::World;
