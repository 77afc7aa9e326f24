//! Rigid bodies: keeps the entities' tables and the solver's world in step.
//!
//! The tables stay the truth. Each body remembers what it and the solver last agreed on, so whatever moves an entity
//! moves its body too, without knowing of it. The solver moves the *simulated* bodies; the engine moves all others,
//! which are kinematic bodies and `Solid` entities, and theirs follow.

pub mod bodies;
pub mod fields;
mod follow;
pub mod forces;
pub mod grips;
mod joint_fields;
pub mod joints;
mod partners;
pub mod results;
mod seams;

use tickloft_physics::dynamics::Step;

use crate::collision::TileEdges;
use crate::core::probe::{Line, Probe};
use crate::scene::World;
use crate::scene::trace::Point;
use crate::systems::motion::characters;

pub(crate) fn step(world: &mut World, probe: &mut dyn Probe) {
    let (level, gravity) = (world.level, world.gravity());
    if !level.has_bodies {
        return;
    }
    world.trace(Point::System(Line::Physics));
    follow::move_kinematic(world);
    bodies::each_changed(world, |world, at| {
        bodies::update(world, at);
        follow::follow(world, at);
    });
    seams::mend(world);
    joints::join_waiting(world);
    characters::place_stand_ins(world);
    probe.end(Line::BodiesIn);

    if let Some(physics) = &mut world.state.physics {
        let tiles = TileEdges { terrain: &world.state.terrain, art: &level.pack.art };
        physics.world.set_settings(level.solver_settings(gravity));
        physics.world.step(Step { dt: level.dt, sub_steps: level.settings().sub_steps, gravity }, &tiles);
    }
    probe.end(Line::Physics);

    results::find_floors(world);
    results::copy_poses(world);
    results::announce_impacts(world);
    results::announce_breaks(world);
    world.spatial.invalidate();
    probe.end(Line::BodiesOut);
}
