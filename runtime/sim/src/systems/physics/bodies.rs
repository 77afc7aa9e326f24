//! Makes an entity's body in the solver, and tells the solver what has been done to the entity since.

use glam::Vec2;
use tickloft_physics::Transform;
use tickloft_physics::dynamics::{BodyDef, BodyId, BodyKind, BodyProperties, Surface};
use tickloft_shared::game::{Collider, Shape};

use crate::core::entity::EntityRow;
use crate::core::pose::Pose;
use crate::scene::entities::Table;
use crate::scene::{DENSITY, EVERY_BODY, Physics, World};
use crate::systems::motion::attach;

pub(super) fn transform(pose: Pose) -> Transform {
    Transform::new(pose.position, pose.rotation.to_rotation())
}

/// An entity's parent, that one's parent, and so on.
pub(super) fn ancestors(world: &World, at: EntityRow) -> impl Iterator<Item = EntityRow> {
    std::iter::successors(world.parent(at), |&above| world.parent(above))
}

/// Calls `work` for each body that the solver may be behind on. For one that rests, this test is all that it costs.
pub(super) fn each_changed(world: &mut World, mut work: impl FnMut(&mut World, EntityRow)) {
    for pool in world.level.prefabs.iter().filter(|prefab| prefab.has_body).map(|prefab| prefab.pool) {
        for row in 0..world.tables[pool].len() {
            let table = &world.tables[pool];
            let (own, velocity) = (&table.rigid[row], table.velocity.get(row).copied().unwrap_or_default());
            let is_known = own.configured & own.shaped & !own.jumped & (own.pose == table.pose(row));
            let is_steady = match own.simulated {
                true => velocity == own.velocity,
                false => !own.following && velocity == Vec2::ZERO && table.carrier(row).is_none(),
            };
            if !(is_known && is_steady) {
                work(world, EntityRow { pool, row });
            }
        }
    }
}

pub(super) fn update_all(world: &mut World) {
    each_changed(world, |world, at| _ = update(world, at));
}

/// Brings an entity's body up to date, and makes it first if need be. `None` for an entity that has none.
pub(crate) fn update(world: &mut World, at: EntityRow) -> Option<BodyId> {
    let before = *world.tables[at.pool].rigid.get(at.row)?;
    if world.tables[at.pool].carrier(at.row).is_some() {
        let pose = attach::pose_now(world, at);
        world.tables[at.pool].set_pose(at.row, pose);
    }
    let changes_wall = !before.simulated
        && (!before.configured
            || !before.shaped
            || before.jumped
            || before.pose != world.tables[at.pool].pose(at.row));
    if changes_wall {
        world.state.physics.as_mut()?.unmend(before.id);
    }
    if !before.configured {
        configure(world, at)?;
    }
    let table = &world.tables[at.pool];
    let (own, pose) = (table.rigid[at.row], table.pose(at.row));
    // A box that stays upright is turned back within its body, so it is another shape whenever that turns.
    let turned_back = pose.rotation != own.pose.rotation && stays_upright(table, at.row);
    if !own.shaped || pose.scale != own.pose.scale || turned_back {
        reshape(world, at);
    }
    update_motion(world, at, turned_back);
    if changes_wall {
        world.state.physics.as_mut()?.unmend(own.id);
    }
    Some(own.id)
}

/// Where only the engine moves the entity, `follow` takes its body there within the step.
fn update_motion(world: &mut World, at: EntityRow, turns_at_once: bool) {
    let (table, Some(physics)) = (&mut world.tables[at.pool], &mut world.state.physics) else { return };
    let (pose, own) = (table.pose(at.row), &mut table.rigid[at.row]);
    let displaced = (pose.position, pose.rotation) != (own.pose.position, own.pose.rotation);
    if std::mem::take(&mut own.jumped) || own.simulated && displaced {
        own.pose = pose;
        physics.world.set_transform(own.id, transform(pose));
    } else if turns_at_once {
        own.pose.rotation = pose.rotation;
        physics.world.set_transform(own.id, transform(own.pose));
    }
    if own.simulated && own.velocity != table.velocity[at.row] {
        own.velocity = table.velocity[at.row];
        physics.world.set_velocity(own.id, own.velocity);
    }
}

fn stays_upright(table: &Table, row: usize) -> bool {
    let is_upright =
        |own: &Collider| matches!(own.shape, Shape::Box { .. }) && !own.turns && own.angle == 0.0;
    !table.prefab.rigid_body.exists()
        && table.stored_fields(&table.prefab.collider, row).is_some_and(|collider| is_upright(&collider))
}

/// Tells the solver of an entity's fields.
fn configure(world: &mut World, at: EntityRow) -> Option<()> {
    let before = world.tables[at.pool].rigid[at.row];
    let fields = world.fields(at, |prefab| &prefab.rigid_body);
    let simulated = fields.as_ref().is_some_and(|fields| !fields.kinematic) && !before.held;
    if simulated && !before.simulated {
        inherit_velocity(world, at);
    }
    attach::set_free(world, at, simulated);
    let kind = match simulated {
        true => BodyKind::Dynamic,
        false if before.following => BodyKind::Kinematic,
        // Until it first moves. The solver's contacts with what cannot move are stiffer and cheaper.
        false => BodyKind::Static,
    };
    let fields = fields.unwrap_or_default();
    let properties = BodyProperties {
        kind,
        mass: fields.mass,
        damping: fields.damping,
        spin_damping: fields.spin_damping,
        gravity_scale: fields.gravity_scale,
        fixed_rotation: fields.fixed_rotation,
        bullet: fields.bullet,
        sleeps: fields.sleeps,
    };
    world.tables[at.pool].rigid[at.row].simulated = simulated;
    let surface = surface(world, at);
    let (table, solver) = (&mut world.tables[at.pool], &mut world.state.physics.as_mut()?.world);
    let (pose, user, own) = (table.pose(at.row), table.entity(at.row).to_user(), &mut table.rigid[at.row]);
    if own.id == BodyId::default() {
        let def = BodyDef { transform: transform(pose), properties, user, ..BodyDef::default() };
        (own.id, own.pose) = (solver.create_body(&def).ok()?, pose);
    }
    solver.set_properties(own.id, properties);
    solver.set_surfaces(own.id, surface);
    if simulated {
        (own.velocity, own.following) = (table.velocity[at.row], false);
        solver.set_velocity(own.id, own.velocity);
        solver.set_spin(own.id, own.spin);
    }
    (own.passable, own.configured) = (surface.ignores == u64::MAX, true);
    Some(())
}

/// A child that begins to move by itself goes on as fast as it was carried: a thrown ragdoll keeps its limbs.
fn inherit_velocity(world: &mut World, at: EntityRow) {
    let Some(above) = ancestors(world, at).find(|above| world.level.prefabs[above.pool].has_velocity())
    else {
        return;
    };
    update(world, above);
    let carried = world.tables[above.pool].velocity[above.row];
    let table = &mut world.tables[at.pool];
    table.set_velocity(at.row, table.velocity[at.row] + carried);
}

fn surface(world: &World, at: EntityRow) -> Surface {
    let own = world.tables[at.pool].rigid[at.row];
    let (body, solid) =
        (world.fields(at, |prefab| &prefab.rigid_body), world.fields(at, |prefab| &prefab.solid));
    let collider = world.fields(at, |prefab| &prefab.collider);
    // What is carried would push its carrier, and crush whatever it met.
    let passes = body.as_ref().map_or(solid.is_none(), |body| body.sensor || own.held && !body.kinematic);
    let passes = passes || collider.is_none();
    // A part that a body carries must not push that body.
    let mut carriers =
        ancestors(world, at).filter(|above| world.level.prefabs[above.pool].rigid_body.exists());
    let leader = if own.simulated { at } else { carriers.next().unwrap_or(at) };
    let shared = Surface {
        layers: EVERY_BODY | collider.as_ref().map_or(0, |collider| collider.layers.0.into()),
        ignores: if passes { u64::MAX } else { body.as_ref().map_or(0, |body| body.ignores.0.into()) },
        ignores_walls: passes || body.is_some() && collider.is_some_and(|collider| !collider.blocked),
        group: world.entity(leader).key().serial,
        wall: solid.is_some(),
        one_way: solid.as_ref().is_some_and(|solid| solid.one_way),
        ..Surface::default()
    };
    match (body, solid) {
        (Some(body), _) => Surface {
            density: body.density * DENSITY,
            friction: body.friction,
            bounce: body.bounce,
            rolling_resistance: body.rolling_resistance,
            ..shared
        },
        (None, Some(solid)) => Surface { friction: solid.friction, bounce: solid.bounce, ..shared },
        (None, None) => shared,
    }
}

/// Gives a body its collider's shapes, at the entity's scale. One that is disabled keeps them, and so its mass.
fn reshape(world: &mut World, at: EntityRow) {
    let surface = surface(world, at);
    let (table, Some(physics)) = (&mut world.tables[at.pool], world.state.physics.as_deref_mut()) else {
        return;
    };
    physics.pieces.clear();
    if let Some(collider) = table.stored_fields(&table.prefab.collider, at.row) {
        table.compound(&collider, at.row).each_local(|piece| physics.pieces.push(*piece));
    }
    let (scale, own) = (table.scale[at.row], &mut table.rigid[at.row]);
    replace_shapes(physics, own.id, surface);
    let growth = scale / std::mem::replace(&mut own.pose.scale, scale);
    if growth != Vec2::ONE && growth.is_finite() && growth.element_product() != 0.0 {
        physics.change_joints(own.id, |def| match def.body_b == own.id {
            true => def.frame_b.position *= growth,
            false => def.frame_a.position *= growth,
        });
    }
    own.shaped = true;
}

fn replace_shapes(Physics { world: solver, pieces, .. }: &mut Physics, body: BodyId, surface: Surface) {
    let [first, second] = [0, 1].map(|nth| solver.shapes_of(body).nth(nth).map(|(id, _)| id));
    match (first, second, &pieces[..]) {
        // This keeps its contacts, so that a body which grows in every step still rests.
        (Some(only), None, &[piece]) => solver.set_geometry(only, piece),
        _ => {
            solver.remove_shapes(body);
            // The solver has room for every collider's pieces.
            let _ = solver.add_shapes(body, pieces.iter().copied(), surface);
        }
    }
}
