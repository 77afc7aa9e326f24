//! Bodies that the engine moves: kinematic ones, and `Solid` entities. The solver's follow them, and so carry and push.

use glam::Vec2;
use tickloft_physics::dynamics::{BodyKind, BodyProperties};

use super::bodies::{ancestors, transform};
use crate::core::entity::EntityRow;
use crate::core::math::Angle;
use crate::scene::World;

/// What moves more metres than this in one step has been put somewhere else, and flings nothing.
const LONGEST_SWEEP: f32 = 3.0;

/// Moves kinematic bodies by their velocity, where no other component does, and turns them by their spin.
pub(super) fn move_kinematic(world: &mut World) {
    let dt = world.level.dt;
    for table in &mut world.tables {
        let config = &table.prefab.rigid_body;
        if !config.is_written() && !config.versions().iter().any(|body| body.kinematic) {
            continue;
        }
        for row in 0..table.len() {
            if table.fields(config, row).is_some_and(|body| body.kinematic) {
                if !table.prefab.has_mover() {
                    table.shift(row, table.velocity[row] * dt);
                }
                if table.rigid[row].spin != 0.0 {
                    table.turn(row, Angle::degrees((table.rigid[row].spin * dt).to_degrees()));
                }
            }
        }
    }
}

/// Sets a body that is not simulated on its way to where its entity will be at the end of the step.
pub(super) fn follow(world: &mut World, at: EntityRow) {
    if world.tables[at.pool].is_simulated(at.row) {
        return;
    }
    let (level, mut target) = (world.level, world.tables[at.pool].pose(at.row));
    // Movers go after the solver, and what rides on one must not lag a step behind.
    let root = ancestors(world, at).last().unwrap_or(at);
    if level.prefabs[root.pool].has_mover() && !world.tables[root.pool].is_simulated(root.row) {
        target.position += world.tables[root.pool].velocity[root.row] * level.dt;
    }
    let (table, Some(physics)) = (&mut world.tables[at.pool], &mut world.state.physics) else { return };
    let own = &mut table.rigid[at.row];
    if target == own.pose && !own.following {
        return;
    }
    physics.unmend(own.id);
    let solver = &mut physics.world;
    let moved = target.position - own.pose.position;
    let sweeps = target != own.pose && moved.length() <= LONGEST_SWEEP * level.metre;
    if let Some(body) = solver.body(own.id).filter(|_| sweeps) {
        solver.set_properties(own.id, BodyProperties { kind: BodyKind::Kinematic, ..body.properties() });
        solver.move_to(own.id, transform(target), level.dt);
    } else {
        solver.set_velocity(own.id, Vec2::ZERO);
        solver.set_spin(own.id, 0.0);
        solver.set_transform(own.id, transform(target));
        physics.unmend(own.id);
    }
    (own.pose, own.following) = (target, sweeps);
    // So that it flies on when it is let go.
    if own.held && own.passable && !table.prefab.has_mover() {
        table.set_velocity(at.row, if sweeps { moved / level.dt } else { Vec2::ZERO });
    }
}
