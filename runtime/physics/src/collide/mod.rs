//! Tests between two convex shapes: distance, casts, time of impact and contact manifolds.

mod cast;
mod distance;
mod impact;
mod manifold;
mod pair;

pub use cast::{Hit, ray_cast, shape_cast};
pub use distance::{Distance, Separation, distance, overlap, separation};
pub use impact::{Impact, Sweep, time_of_impact};
pub use manifold::{Manifold, ManifoldPoint, collide};
