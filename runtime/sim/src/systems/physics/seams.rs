//! Hides the sides of still `Solid` boxes where they lie flush against each other, so that nothing snags on the join.

use glam::Vec2;
use tickloft_physics::dynamics::{Body, BodyId, BodyKind, Shape, World as Solver};
use tickloft_physics::{Aabb, Convex, MAX_CORNERS, Transform};
use tickloft_shared::game::Shape as Outline;

use crate::core::entity::{Entity, EntityRow};
use crate::core::math::MinMax;
use crate::scene::World;

/// Sides that are nearer than this, in pixels, lie against each other.
const FLUSH: f32 = 0.05;
/// How far a side that is wholly covered reaches into its neighbours, in pixels.
const OVERLAP: f32 = 1.0;
/// The slope of the covered part of any other side.
const LEAN: f32 = 0.003;

/// Works out again the seams of every box where something has changed.
pub(super) fn mend(world: &mut World) {
    let Some(area) = world.state.physics.as_mut().and_then(|physics| physics.unmended.take()) else { return };
    for prefab in world.level.prefabs.iter().filter(|it| it.solid.exists() && !it.rigid_body.exists()) {
        for row in 0..world.tables[prefab.pool].len() {
            mend_box(world, EntityRow { pool: prefab.pool, row }, area.grown(FLUSH));
        }
    }
}

fn mend_box(world: &mut World, at: EntityRow, area: Aabb) -> Option<()> {
    let solver = &world.state.physics.as_ref()?.world;
    let id = world.tables[at.pool].rigid[at.row].id;
    let (body, (shape_id, shape)) = (solver.body(id)?, solver.shapes_of(id).next()?);
    shape.geometry().bounds(body.transform()).overlaps(area).then_some(())?;
    let plain = plain_box(world, at)?;
    let seamed = (is_still_wall(body, shape) && plain.min_extent() >= OVERLAP)
        .then(|| with_seams(world, solver, id, &plain, body.transform()));
    world.state.physics.as_mut()?.world.set_geometry(shape_id, seamed.flatten().unwrap_or(plain));
    Some(())
}

fn is_still_wall(body: &Body, shape: &Shape) -> bool {
    let surface = shape.surface();
    body.properties().kind == BodyKind::Static && surface.wall && !surface.one_way && surface.ignores == 0
}

/// An entity's collider within its body, if that is one box.
fn plain_box(world: &World, at: EntityRow) -> Option<Convex> {
    let table = &world.tables[at.pool];
    let collider = table.stored_fields(&table.prefab.collider, at.row)?;
    let (compound, mut only) = (table.compound(&collider, at.row), None);
    if matches!(collider.shape, Outline::Box { .. }) && compound.piece_count() == 1 {
        compound.each_local(|piece| only = Some(*piece));
    }
    only.filter(|piece| piece.points().len() == 4)
}

/// How far the boxes that lie against a side cover it without a gap, from its corner `from` towards `to`.
fn covered(world: &World, solver: &Solver, own: BodyId, [from, to]: [Vec2; 2], outward: Vec2) -> f32 {
    let (way, length) = (to - from).normalize_and_length();
    let layers = |id| solver.shapes_of(id).next().map(|(_, shape)| shape.surface().layers);
    let mut done = 0.0;
    while done < length - FLUSH {
        let mut further = done;
        solver.query(Aabb::around(from + way * done, Vec2::splat(FLUSH)), |id, body, shape| {
            // What ignores the layers of only one of the two must still meet the side of the other.
            let is_alike = id != own && is_still_wall(body, shape) && layers(id) == layers(own);
            let at = world.find(Entity::from_user(body.user())).filter(|_| is_alike);
            let other = at.and_then(|at| plain_box(world, at));
            let Some(other) = other.filter(|other| other.min_extent() >= OVERLAP) else { return };
            let corner = |nth: usize| body.transform().apply(other.points()[nth % 4]) - from;
            let is_beyond = (corner(0) + corner(2)).dot(outward) > 0.0;
            for [a, b] in (0..4).map(|nth| [corner(nth), corner(nth + 1)]) {
                let is_flush = a.dot(outward).abs() <= FLUSH && b.dot(outward).abs() <= FLUSH;
                if is_beyond && is_flush && a.dot(way).at_most(b.dot(way)) <= done + FLUSH {
                    further = further.at_least(a.dot(way).at_least(b.dot(way)));
                }
            }
        });
        if further <= done + FLUSH {
            return done;
        }
        done = further;
    }
    length
}

/// The box as a piece of a larger outline, which steps outwards wherever a side is covered. `None` if none is.
///
/// A covered part that lay in line with an exposed part would share its normal, and so still push along it. So it leans
/// inwards a little. The box that is flush with that corner has its whole side covered, and reaches over the notch.
fn with_seams(world: &World, solver: &Solver, id: BodyId, plain: &Convex, at: Transform) -> Option<Convex> {
    let (points, normals) = (plain.points(), plain.normals());
    // For each side, how much is covered from its start and from its end, or `None` if all of it is.
    let covers: [Option<[f32; 2]>; 4] = std::array::from_fn(|side| {
        let (a, b) = (points[side], points[(side + 1) % 4]);
        let cover = |ends: [Vec2; 2]| {
            covered(world, solver, id, ends.map(|point| at.apply(point)), at.rotation.apply(normals[side]))
        };
        Some([cover([a, b]), cover([b, a])]).filter(|[first, last]| first + last < a.distance(b) - FLUSH)
    });
    let outwards = |side: usize, end: usize| match covers[side].map(|cover| cover[end]) {
        None => normals[side] * OVERLAP,
        Some(0.0) => Vec2::ZERO,
        Some(length) => -normals[side] * (LEAN * length).clamp(0.1 * OVERLAP, 0.8 * OVERLAP),
    };
    let corner = |nth: usize| points[nth % 4] + outwards(nth % 4, 0) + outwards((nth + 3) % 4, 1);
    // A side has at most three parts, two of which add two more points each to the outline.
    let (mut outline, mut corners) = ([Vec2::ZERO; 4 * 7], [0; 4 * 3]);
    let (mut len, mut count, mut exposed) = (0, 0, 0);
    let mut add = |from: Vec2, to: Vec2, seam: Option<Vec2>| {
        (outline[len], corners[count]) = (from, len as u16);
        if let Some(normal) = seam {
            (outline[len + 1], outline[len + 2]) = (from + normal, to + normal);
        }
        (len, count) = (len + if seam.is_some() { 3 } else { 1 }, count + 1);
        exposed += usize::from(seam.is_none());
    };
    for side in 0..4 {
        let (start, end, normal) = (corner(side), corner(side + 1), normals[side]);
        let Some([first, last]) = covers[side] else {
            add(start, end, Some(normal));
            continue;
        };
        let from = if first > 0.0 { points[side] + normal.perp() * first } else { start };
        let to = if last > 0.0 { points[(side + 1) % 4] - normal.perp() * last } else { end };
        if first > 0.0 {
            add(start, from, Some(normal));
        }
        add(from, to, None);
        if last > 0.0 {
            add(to, end, Some(normal));
        }
    }
    // One that is walled in keeps its sides, by which to push out what spawns inside it.
    (exposed > 0 && exposed < count && count <= MAX_CORNERS)
        .then(|| Convex::piece(&outline[..len], &corners[..count]))
}
