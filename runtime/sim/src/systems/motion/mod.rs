//! Systems that move things: controllers, bodies, paths, children, tweens, clips and the camera.

pub mod attach;
pub mod blocked;
pub mod body;
pub mod camera;
pub mod characters;
pub mod chase;
pub mod clips;
mod crush;
mod edges;
pub mod flow;
pub mod magnet;
pub mod measures;
pub mod movement;
pub mod orbit;
pub mod path;
pub mod patrol;
pub mod platformer;
pub mod projectile;
pub mod shift;
pub mod sine;
pub mod top_down;
pub mod tween;
