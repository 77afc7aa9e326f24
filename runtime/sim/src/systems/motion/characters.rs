//! Lets characters push rigid bodies, weigh on them and stop them.
//!
//! A character is moved by its own controller, to which bodies are moving walls. While one is near, it also has a
//! stand-in in the solver: a body of its shape and mass that is put in its place before each step, moving as the character
//! presses. The solver shares momentum and weight between the stand-in and whatever it touches, and nothing is read back.

use glam::Vec2;
use tickloft_physics::dynamics::{BodyDef, BodyId, BodyKind, BodyProperties, Surface, World as Solver};
use tickloft_physics::{Convex, Transform};
use tickloft_shared::game::MAX_STAND_INS;

use super::blocked::Mover;
use crate::collision::Gait;
use crate::core::entity::EntityRow;
use crate::core::math::MinMax;
use crate::scene::entities::{StandIn, Table};
use crate::scene::{DENSITY, EVERY_BODY, World};
use crate::systems::walls;

/// The layer of stand-ins, which pass through each other as characters do.
const STAND_INS: u64 = EVERY_BODY << 1;
/// A character's stand-in is made when a body is this near, in pixels, and is kept until none is within thrice that.
const NEAR: f32 = 16.0;
/// The stand-in of an idle character is left alone while it is this near, in pixels, so that what it stands on can sleep.
const AT_REST: f32 = 0.3;
/// An idle character stands firm. One that moves has no friction, which would eat its push. With much more, a
/// rolling boulder of any mass would wedge it against the floor and stop.
const FIRM: f32 = 1.2;
/// What strength is measured against in a scene with no gravity, in px/s².
const USUAL_GRAVITY: f32 = 980.0;

/// The mass and the strength from the first of its controllers that is enabled.
fn build_of(table: &Table, row: usize) -> Option<(f32, f32)> {
    let prefab = table.prefab;
    (table.fields(&prefab.platformer, row).map(|own| (own.mass, own.strength)))
        .or_else(|| table.fields(&prefab.top_down, row).map(|own| (own.mass, own.strength)))
        .or_else(|| table.fields(&prefab.patrol, row).map(|own| (own.mass, own.strength)))
        .or_else(|| table.fields(&prefab.chase, row).map(|own| (own.mass, own.strength)))
}

fn each_character(world: &mut World, mut work: impl FnMut(&mut World, EntityRow)) {
    for pool in world.level.prefabs.iter().filter(|prefab| prefab.has_stand_in).map(|prefab| prefab.pool) {
        (0..world.tables[pool].len()).for_each(|row| work(world, EntityRow { pool, row }));
    }
}

/// Notes which characters have a body near them.
pub(super) fn look_for_bodies(world: &mut World) {
    if !world.tables.iter().any(|table| table.prefab.has_stand_in && table.len() > 0) {
        return;
    }
    walls::index_for_movers(world);
    let bodies = world.spatial.bodies.iter().flat_map(|grid| grid.items());
    let fastest = bodies.map(|body| body.moved.abs().max_element()).fold(0.0, MinMax::at_least);
    each_character(world, |world, at| {
        let table = &world.tables[at.pool];
        let (mut near, margin) = (false, if table.stand_in[at.row].wanted { 3.0 * NEAR } else { NEAR });
        if let Some(mover) = Mover::of(table, at.row) {
            let area = mover.body.swept(2.0 * table.moved(at.row)).grown(Vec2::splat(margin + 2.0 * fastest));
            mover.slide(world).walls.each_shaped_solid(area, |solid| near |= solid.yields);
        }
        world.tables[at.pool].stand_in[at.row].wanted = near;
    });
}

/// Makes, places and removes stand-ins, just before the solver's step.
pub(crate) fn place_stand_ins(world: &mut World) {
    let is_made = |stand_in: &&StandIn| stand_in.id != BodyId::default();
    let made = world.tables.iter().flat_map(|table| table.stand_in.iter().take(table.len())).filter(is_made);
    let mut room = (MAX_STAND_INS as usize).saturating_sub(made.count());
    each_character(world, |world, at| {
        let table = &world.tables[at.pool];
        let own = table.stand_in[at.row];
        // A character that is `Solid` is in the solver already, as a wall.
        let wanted = own.wanted && !table.is_enabled(&table.prefab.solid, at.row);
        match wanted.then(|| Mover::of(table, at.row).zip(build_of(table, at.row))).flatten() {
            Some((mover, build)) if is_made(&&own) || room > 0 => {
                room -= usize::from(!is_made(&&own));
                place(world, at, &mover, build);
            }
            _ => {
                world.state.physics.iter_mut().for_each(|physics| physics.world.destroy_body(own.id));
                world.tables[at.pool].stand_in[at.row] = StandIn { wanted: own.wanted, ..StandIn::default() };
            }
        }
    });
}

/// The velocity, from its floor's, with which a stand-in that had `before` presses on after one step.
///
/// It gains speed by a limited force, which fades as it nears the character's speed. So a light crate goes along at
/// nearly that speed, a heavy one slowly, and one whose friction is more than the force not at all.
fn pressing(wanted: Vec2, before: Vec2, gain: f32) -> Vec2 {
    let (direction, top) = wanted.normalize_and_length();
    if top == 0.0 {
        return Vec2::ZERO;
    }
    let speed = before.dot(direction).at_least(0.0).at_most(top);
    direction * (speed + gain * (1.0 - speed / top)).at_most(top)
}

fn place(world: &mut World, at: EntityRow, mover: &Mover, (mass, strength): (f32, f32)) {
    let table = &world.tables[at.pool];
    let (own, grounding, velocity) =
        (table.stand_in[at.row], table.grounding[at.row], table.velocity[at.row]);
    let gravity = Some(world.gravity().length()).filter(|&gravity| gravity > 0.0).unwrap_or(USUAL_GRAVITY);
    let walks = matches!(mover.gait, Gait::Walk { .. });
    let (stands, wanted) = match walks {
        true => (grounding.on_floor && velocity.y >= 0.0, velocity.with_y(0.0)),
        false => (false, velocity),
    };
    let floor = world
        .find(grounding.ground)
        .and_then(|at| world.tables[at.pool].rigid.get(at.row))
        .map(|body| body.id);
    let Some(physics) = world.state.physics.as_deref_mut() else { return };
    let (solver, pieces) = (&mut physics.world, &mut physics.pieces);

    let (origin, size) = gather_pieces(table, at.row, mover, pieces);
    let properties = BodyProperties {
        kind: BodyKind::Dynamic,
        mass: if mass > 0.0 { mass } else { (size.element_product() * DENSITY).at_least(1.0) },
        gravity_scale: if walks { 1.0 } else { 0.0 },
        fixed_rotation: true,
        ..BodyProperties::default()
    };
    let surface = Surface {
        friction: if stands && wanted == Vec2::ZERO { FIRM } else { 0.0 },
        layers: EVERY_BODY | STAND_INS | u64::from(mover.character.unwrap_or_default().0),
        ignores: STAND_INS,
        group: mover.entity.key().serial,
        // So that fast bodies are swept against it.
        wall: true,
        ..Surface::default()
    };
    let mut id = own.id;
    if id == BodyId::default() {
        let (transform, user) = (Transform::at(origin), mover.entity.to_user());
        let def = BodyDef { transform, velocity, properties, user, ..BodyDef::default() };
        id = solver.create_body(&def).unwrap_or_default();
    }
    solver.set_properties(id, properties);
    reshape(solver, id, pieces, surface);

    if let Some((was, before)) = solver.body(id).map(|body| (body.transform().position, body.velocity()))
        && (wanted != Vec2::ZERO || walks && (!stands || own.airborne) || was.distance(origin) > AT_REST)
    {
        let feet = mover.body.center().with_y(mover.body.max.y);
        let carried =
            floor.and_then(|floor| solver.body(floor)).map_or(Vec2::ZERO, |floor| floor.velocity_at(feet));
        let mut now = carried + pressing(wanted, before - carried, strength * gravity * world.level.dt);
        // The solver has a contact only from the step after the character has landed or hit its head, and the stand-in
        // brings the blow to it.
        if own.airborne && (stands || before.y < 0.0 && velocity.y > 0.0) {
            now.y = before.y;
        } else if walks && !stands {
            now.y = velocity.y;
        }
        solver.set_transform(id, Transform::at(origin));
        solver.set_velocity(id, now);
    }
    world.tables[at.pool].stand_in[at.row] = StandIn { id, airborne: walks && !stands, ..own };
}

/// Fills `pieces` with the shapes with which a character meets walls. It gives the point that they are measured from, and
/// their size. They do not depend on where it is, so that moving never reshapes it.
fn gather_pieces(table: &Table, row: usize, mover: &Mover, pieces: &mut Vec<Convex>) -> (Vec2, Vec2) {
    pieces.clear();
    let Some(shape) = &mover.shape else {
        let half = table.collider_outline(row).map_or(Vec2::ZERO, |outline| outline.half + outline.radius);
        pieces.push(Convex::rectangle(half));
        return (mover.body.center(), 2.0 * half);
    };
    let mut compound = shape.compound;
    let origin = std::mem::take(&mut compound.at.position);
    let bounds = compound.bounds();
    compound.each_near(bounds, |piece| pieces.push(*piece));
    (origin, bounds.size())
}

/// Shapes that have not changed keep their contacts.
fn reshape(solver: &mut Solver, id: BodyId, pieces: &[Convex], surface: Surface) {
    let is_kept = |piece: &Convex| solver.shapes_of(id).any(|(_, shape)| shape.geometry() == piece);
    let (count, first) = (solver.shapes_of(id).count(), solver.shapes_of(id).next().map(|(shape, _)| shape));
    match (first, pieces) {
        (Some(only), &[piece]) if count == 1 => solver.set_geometry(only, piece),
        _ if count == pieces.len() && pieces.iter().all(is_kept) => {}
        _ => {
            solver.remove_shapes(id);
            // The solver has room for every stand-in's pieces.
            let _ = solver.add_shapes(id, pieces.iter().copied(), surface);
        }
    }
    solver.set_surfaces(id, surface);
}
