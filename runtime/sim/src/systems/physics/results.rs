//! Takes what a step of the solver has done back to the entities: their poses, their footing and their events.

use glam::Vec2;
use tickloft_physics::dynamics::{BodyId, Other, Touch, World as Solver};
use tickloft_shared::ids::Tags;
use tickloft_shared::schema::units::POSITION;

use crate::collision::TileEdges;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{Angle, MinMax};
use crate::scene::entities::Grounding;
use crate::scene::{EventKind, ImpactSource, World, forget_joint};

/// The cosine of the steepest slope that is a floor, which is about 50°.
const FLOOR: f32 = 0.64;

fn entity_of(other: Other) -> Entity {
    match other {
        Other::Shape(side) => Entity::from_user(side.user),
        Other::Terrain { .. } => Entity::NONE,
    }
}

pub(super) fn copy_poses(world: &mut World) {
    let Some(physics) = &world.state.physics else { return };
    let tiles = TileEdges { terrain: &world.state.terrain, art: &world.level.pack.art };
    let farthest = Vec2::splat(POSITION.max as f32);
    for (id, body) in physics.world.moved() {
        let entity = Entity::from_user(body.user());
        let table = &mut world.tables[entity.pool()];
        let is_its_body =
            |&row: &usize| table.rigid.get(row).is_some_and(|own| own.simulated && own.id == id);
        let Some(row) = table.liveness.slots.row(entity.key()).filter(is_its_body) else { continue };
        let (at, own) = (body.transform(), &mut table.rigid[row]);
        // The way through the solver's sine and cosine would change the last bits of an angle that has not changed.
        if body.spin() != 0.0 || own.spin != 0.0 {
            own.pose.rotation = Angle::of(at.rotation.x_axis());
        }
        (own.pose.position, own.velocity, own.spin) = (at.position, body.velocity(), body.spin());
        let (mut pose, mut velocity) = (own.pose, own.velocity);
        // Tiles' edges have no inside, so the solver would let what is behind them fall through.
        if tiles.burying(body.centre()).is_some()
            && let Some((by, normal)) = way_out(&physics.world, tiles, id)
        {
            pose.position += by;
            velocity -= normal * velocity.dot(normal).at_most(0.0);
        }
        pose.position = pose.position.clamp(-farthest, farthest);
        table.set_pose(row, pose);
        table.velocity[row] = velocity;
    }
}

/// How far to move a body that is buried in tiles, and the normal of the surface that it comes out of.
fn way_out(solver: &Solver, tiles: TileEdges, id: BodyId) -> Option<(Vec2, Vec2)> {
    // The centre of a ring or a cup may well be in a tile, so it is one of its shapes that counts.
    let (_, shape) = solver.shapes_of(id).next().filter(|(_, shape)| !shape.surface().ignores_walls)?;
    let inside = solver.body(id)?.transform().apply(shape.geometry().centroid());
    let (surface, normal) = tiles.way_out(inside)?;
    Some((surface + normal * shape.geometry().min_extent() - inside, normal))
}

fn up(world: &World, at: EntityRow) -> Vec2 {
    let scale = world.fields(at, |prefab| &prefab.rigid_body).map_or(1.0, |body| body.gravity_scale);
    (-world.gravity() * scale).normalize_or(Vec2::NEG_Y)
}

fn touches<'a>(world: &'a World, at: EntityRow) -> impl Iterator<Item = Touch> + 'a {
    let id = world.tables[at.pool].rigid[at.row].id;
    world.state.physics.iter().flat_map(move |physics| physics.world.touches_of(id))
}

/// What holds a simulated body up, if anything does.
pub(crate) fn floor(world: &World, at: EntityRow) -> Option<Touch> {
    let up = up(world, at);
    touches(world, at).find(|touch| touch.impulse > 0.0 && touch.normal.dot(up) >= FLOOR)
}

/// For the bodies that steer, or wait for `Land` or `Wall`. It runs while the tables have the speeds of before the step.
pub(super) fn find_floors(world: &mut World) {
    for prefab in
        world.level.prefabs.iter().filter(|prefab| prefab.rigid_body.exists() && prefab.has_footing())
    {
        for at in (0..world.tables[prefab.pool].len()).map(|row| EntityRow { pool: prefab.pool, row }) {
            let own = &world.tables[at.pool].rigid[at.row];
            let body = world.state.physics.as_ref().and_then(|physics| physics.world.body(own.id));
            if own.simulated && body.is_some_and(|body| body.is_awake()) {
                find_floor(world, at);
            }
        }
    }
}

fn find_floor(world: &mut World, at: EntityRow) {
    let (table, up, floor) = (&world.tables[at.pool], up(world, at), floor(world, at));
    let (before, velocity) = (table.grounding[at.row], table.velocity[at.row]);
    // A wall counts from when it first pushes, and for as long as it is touched.
    let side = |touch: &Touch| if touch.normal.x > 0.0 { -1 } else { 1 };
    let wall = touches(world, at)
        .find(|touch| touch.normal.dot(up) < FLOOR && (touch.impulse > 0.0 || side(touch) == before.wall));
    let ground = floor.as_ref().map_or(Entity::NONE, |floor| entity_of(floor.other));
    let (on_floor, side) = (floor.is_some(), wall.as_ref().map_or(0, side));
    let on_slope = floor.as_ref().is_some_and(|floor| floor.normal.dot(up) < 0.999);
    world.tables[at.pool].grounding[at.row] = Grounding { on_floor, on_slope, ground, wall: side, ..before };
    if let Some(floor) = floor.filter(|_| !before.on_floor) {
        world.notify(at, EventKind::Land, ground, (-velocity.dot(floor.normal)).at_least(0.0).into());
    }
    if side != 0 && side != before.wall {
        world.notify(at, EventKind::Wall, Entity::NONE, 0.0);
    }
}

pub(super) fn announce_impacts(world: &mut World) {
    for index in 0.. {
        let impact = world.state.physics.as_ref().and_then(|physics| physics.world.impacts().get(index));
        let Some(impact) = impact else { break };
        let (own, other, speed) = (Entity::from_user(impact.own.user), entity_of(impact.other), impact.speed);
        // A character's stand-in meets walls too, which is no impact.
        if ![own, other]
            .iter()
            .filter_map(|&it| world.find(it))
            .any(|at| world.tables[at.pool].is_simulated(at.row))
        {
            continue;
        }
        for (to, other, reversed) in [(own, other, false), (other, own, true)] {
            if let Some(at) = world.find(to) {
                let tags = world.find(other).map_or(Tags::NONE, |it| world.tables[it.pool].tags(it.row));
                let source = ImpactSource { index: index as u32, reversed };
                world.notify(
                    at,
                    EventKind::Impact { tags, speed: speed.to_bits(), source },
                    other,
                    speed.into(),
                );
            }
        }
    }
}

/// The point, the normal and the impulse of the impact whose event is being delivered, as its hearer felt them.
pub(crate) fn current_impact(world: &World) -> Option<(Vec2, Vec2, f32)> {
    let physics = world.state.physics.as_ref()?;
    let ImpactSource { index, reversed } = physics.handling?;
    let impact = physics.world.impacts().get(index as usize)?;
    Some((impact.point, if reversed { -impact.normal } else { impact.normal }, impact.impulse))
}

pub(super) fn announce_breaks(world: &mut World) {
    for index in 0.. {
        let Some(solver) = world.state.physics.as_ref().map(|physics| &physics.world) else { break };
        let Some(broken) = solver.joint_breaks().get(index) else { break };
        let owner = |id| solver.body(id).map_or(Entity::NONE, |body| Entity::from_user(body.user()));
        let (own, other) = (owner(broken.body_b), broken.body_a.map_or(Entity::NONE, owner));
        let (holder, force) = (Entity::from_user(broken.user), broken.force.length());
        forget_joint(&mut world.tables, broken.joint, broken.user);
        let holder = if holder == own { Entity::NONE } else { holder };
        for (to, other) in [(holder, other), (own, other), (other, own)] {
            if let Some(at) = world.find(to) {
                world.notify(at, EventKind::JointBreak, other, force.at_most(f32::MAX).into());
            }
        }
    }
}
