//! Shapes, rigid bodies and joints. It knows nothing of entities.
//!
//! Angles are radians from +x towards +y, which is clockwise on a screen. An outline has *positive winding* when it
//! turns that way, and the outward normal of its edge `d` is then `(d.y, -d.x)`.

mod collide;
pub mod dynamics;
mod hull;
mod math;
mod outline;
mod shapes;
mod tree;

pub use collide::{
    Distance, Hit, Impact, Manifold, ManifoldPoint, Separation, Sweep, collide, distance, overlap, ray_cast,
    separation, shape_cast, time_of_impact,
};
pub use hull::convex_hull;
pub use math::{Aabb, Limit, Rotation, Tolerance, Transform};
pub use outline::{Decomposition, PolygonError, decompose, signed_area, simplify, validate_polygon};
pub use shapes::{Convex, Form, MAX_CORNERS, Mass};
pub use tree::Tree;
