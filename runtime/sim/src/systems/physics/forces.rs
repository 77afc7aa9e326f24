//! What scripts, rules and plugins do to bodies: forces, impulses, explosions and sleep.

use glam::Vec2;
use tickloft_physics::dynamics::{Body, BodyId, World as Solver};
use tickloft_shared::ids::Tags;
use tickloft_shared::schema::units::POSITION;

use super::bodies;
use crate::core::entity::{Entity, EntityRow};
use crate::scene::World;
use crate::scene::entities::Table;

/// Offsets are from the centre of mass, in the world's axes.
#[derive(Clone, Copy)]
pub(crate) enum Push {
    Force { by: Vec2, offset: Vec2 },
    Impulse { by: Vec2, offset: Vec2 },
    Torque(f32),
    SpinImpulse(f32),
}

/// The solver's body of an entity with a `RigidBody`, up to date.
fn id_of(world: &mut World, at: EntityRow) -> Option<BodyId> {
    world.level.prefabs[at.pool].rigid_body.exists().then(|| bodies::update(world, at)).flatten()
}

/// `None` for an entity with no `RigidBody`.
pub(crate) fn body<'a>(world: &'a mut World, at: EntityRow) -> Option<&'a Body> {
    let id = id_of(world, at)?;
    world.state.physics.as_ref()?.world.body(id)
}

/// Takes a change of speed that the solver has made between its steps, so that scripts see it at once.
fn copy_speed(solver: &Solver, table: &mut Table, row: usize) {
    let own = &mut table.rigid[row];
    if let Some(body) = solver.body(own.id).filter(|_| own.simulated) {
        (own.velocity, own.spin, table.velocity[row]) = (body.velocity(), body.spin(), body.velocity());
    }
}

fn copy_all_speeds(solver: &Solver, tables: &mut [Table]) {
    for table in tables.iter_mut().filter(|table| table.prefab.rigid_body.exists()) {
        (0..table.len()).for_each(|row| copy_speed(solver, table, row));
    }
}

/// `None` for an entity with no `RigidBody`. It does nothing to one that is kinematic or disabled.
pub(crate) fn apply(world: &mut World, at: EntityRow, push: Push) -> Option<()> {
    let id = id_of(world, at)?;
    let solver = &mut world.state.physics.as_mut()?.world;
    let center = solver.body(id)?.centre();
    let point = |offset: Vec2| (offset != Vec2::ZERO).then_some(center + offset);
    match push {
        Push::Force { by, offset } => solver.apply_force(id, by, point(offset)),
        Push::Impulse { by, offset } => solver.apply_impulse(id, by, point(offset)),
        Push::Torque(by) => solver.apply_torque(id, by),
        Push::SpinImpulse(by) => solver.apply_angular_impulse(id, by),
    }
    copy_speed(solver, &mut world.tables[at.pool], at.row);
    Some(())
}

/// `strength` is the impulse on 32 px of width at the centre. With no `tags` it throws every body.
pub(crate) fn explode(world: &mut World, center: Vec2, radius: f32, strength: f32, tags: Tags) {
    bodies::update_all(world);
    let (tables, Some(physics)) = (&mut world.tables, &mut world.state.physics) else { return };
    physics.world.explode(center, radius, strength / 32.0, |user| {
        let entity = Entity::from_user(user);
        let table = &tables[entity.pool()];
        let row = table.liveness.slots.row(entity.key());
        row.is_some_and(|row| table.is_simulated(row) && (tags.is_empty() || table.has(row, tags)))
    });
    copy_all_speeds(&physics.world, tables);
}

/// `None` for an entity with no `RigidBody`.
pub(crate) fn wake(world: &mut World, at: EntityRow) -> Option<()> {
    let id = id_of(world, at)?;
    world.state.physics.as_mut()?.world.wake(id);
    Some(())
}

/// `None` for an entity with no `RigidBody`.
pub(crate) fn sleep(world: &mut World, at: EntityRow) -> Option<()> {
    let id = id_of(world, at)?;
    let solver = &world.state.physics.as_ref()?.world;
    let is_alone = solver.touches_of(id).next().is_none() && solver.joints_of(id).next().is_none();
    if !is_alone {
        bodies::update_all(world);
    }
    let solver = &mut world.state.physics.as_mut()?.world;
    solver.sleep(id);
    match is_alone {
        true => copy_speed(solver, &mut world.tables[at.pool], at.row),
        false => copy_all_speeds(solver, &mut world.tables),
    }
    Some(())
}

/// How many simulated bodies are awake.
pub(crate) fn awake_count(world: &mut World) -> usize {
    bodies::update_all(world);
    let Some(physics) = &world.state.physics else { return 0 };
    let all = world.tables.iter().flat_map(|table| table.rigid.iter().take(table.len()));
    all.filter(|own| own.simulated && physics.world.body(own.id).is_some_and(Body::is_awake)).count()
}

/// Where a free body is after `seconds`, as the solver integrates it.
///
/// A sub-step of length h does v ← d·v + g·h, with d = 1 / (1 + h·c) for the damping c, and then x ← x + v·h. So v
/// closes on the terminal velocity u = g / (d·c) by the factor d in each, and after n of them that geometric series
/// sums to x + u·t + (v - u)(1 - dⁿ) / c. With no damping the series is arithmetic: x + v·t + g·t(t + h) / 2.
pub(crate) fn flight_point(
    world: &World,
    [from, velocity]: [Vec2; 2],
    seconds: f64,
    gravity_scale: f64,
    damping: f64,
) -> Vec2 {
    let h = f64::from(world.level.dt) / f64::from(world.level.settings().sub_steps);
    let (of_velocity, of_gravity) = if damping * seconds < 1e-5 {
        (seconds, 0.5 * seconds * (seconds + h))
    } else {
        let coasted = -libm::expm1(-seconds / h * libm::log1p(h * damping)) / damping;
        (coasted, (seconds - coasted) * (1.0 + h * damping) / damping)
    };
    let along = |axis: usize| {
        let [from, velocity, gravity] = [from, velocity, world.gravity()].map(|it| f64::from(it[axis]));
        (from + velocity * of_velocity + gravity * gravity_scale * of_gravity)
            .clamp(POSITION.min, POSITION.max) as f32
    };
    Vec2::new(along(0), along(1))
}
