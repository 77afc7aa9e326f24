//! What movers do at the edges of the scene.

use glam::Vec2;
use tickloft_shared::game::Edges;

use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{BoundsCheck, Pair, Rect};
use crate::scene::entities::Table;
use crate::scene::level::LoadedPrefab;
use crate::scene::{EventKind, World};

/// A platformer can always jump above the top and fall below the bottom.
fn bounds_of(prefab: &LoadedPrefab, bounds: Rect) -> Rect {
    if prefab.platformer.exists() { bounds.grown(Vec2::new(0.0, 1e9)) } else { bounds }
}

/// The box that an entity cannot leave, if its `Edges` keep it in.
pub(super) fn limits(table: &Table, row: usize, bounds: Rect) -> Option<Rect> {
    matches!(edges_of(table, row), Some(Edges::Stop | Edges::Bounce)).then(|| bounds_of(table.prefab, bounds))
}

fn baked_edges(prefab: &LoadedPrefab) -> Option<Edges> {
    (prefab.top_down.get(0).map(|own| own.edges))
        .or(prefab.platformer.get(0).map(|own| own.edges))
        .or(prefab.drag_move.get(0).map(|own| own.edges))
        .or(prefab.body.get(0).map(|own| own.edges))
}

/// The `Edges` of one entity, from the first of its movers that is enabled.
fn edges_of(table: &Table, row: usize) -> Option<Edges> {
    let prefab = table.prefab;
    (table.fields(&prefab.top_down, row).map(|own| own.edges))
        .or_else(|| table.fields(&prefab.platformer, row).map(|own| own.edges))
        .or_else(|| table.fields(&prefab.drag_move, row).map(|own| own.edges))
        .or_else(|| table.fields(&prefab.body, row).map(|own| own.edges))
}

/// Whether every entity has the same [`baked_edges`].
fn shares_edges(prefab: &LoadedPrefab) -> bool {
    let varies = prefab.top_down.varies()
        || prefab.platformer.varies()
        || prefab.drag_move.varies()
        || prefab.body.varies();
    prefab.variants == 1 && !varies
}

/// Whether its entities are mere points that bounce, with no collider, no children and no subscriber to `Wall`.
pub(super) fn bounces_freely(prefab: &LoadedPrefab) -> bool {
    let tied = prefab.collider.exists()
        || prefab.platformer.exists()
        || prefab.attachable
        || prefab.has_children
        || prefab.adopts;
    shares_edges(prefab)
        && prefab.has_velocity()
        && !tied
        && baked_edges(prefab) == Some(Edges::Bounce)
        && !prefab.subscriptions.includes(EventKind::Wall)
}

pub(super) fn meet_edges(world: &mut World, bounds: Rect) {
    for prefab in world.level.prefabs.iter().filter(|prefab| !bounces_freely(prefab)) {
        let bounds = bounds_of(prefab, bounds);
        match baked_edges(prefab) {
            None => {}
            Some(Edges::Ignore) if shares_edges(prefab) => {}
            Some(_) => {
                for row in 0..world.tables[prefab.pool].len() {
                    let table = &mut world.tables[prefab.pool];
                    let edges = edges_of(table, row);
                    let back = meet_edge(table, row, edges, bounds);
                    let bounced = edges == Some(Edges::Bounce) && back != Vec2::ZERO;
                    // Only when it arrives, not while it presses against the edge.
                    if bounced || (table.moved(row) * back).min_element() < 0.0 {
                        world.notify(
                            EntityRow { pool: prefab.pool, row },
                            EventKind::Wall,
                            Entity::NONE,
                            0.0,
                        );
                    }
                }
            }
        }
    }
}

/// Moves them and does what `meet_edge` does for `Bounce`, in one pass. The first loop over a block vectorises, and
/// most blocks need no other.
pub(super) fn bounce_points(table: &mut Table, bounds: Rect, dt: f32) {
    const BLOCK: usize = 16;
    let len = table.len();
    let (positions, last_positions) = table.position[..len].as_chunks_mut::<BLOCK>();
    let (velocities, last_velocities) = table.velocity[..len].as_chunks_mut::<BLOCK>();
    for (positions, velocities) in positions.iter_mut().zip(velocities) {
        let places: &mut [Pair; BLOCK / 2] = bytemuck::cast_mut(positions);
        let speeds: [Pair; BLOCK / 2] = bytemuck::cast(*velocities);
        let moved: [Pair; BLOCK / 2] =
            std::array::from_fn(|pair| places[pair].with(speeds[pair], |at, speed| at + speed * dt));
        *places = moved;
        let mut bounds_check = BoundsCheck::round(bounds);
        moved.into_iter().for_each(|pair| bounds_check.note(pair));
        if bounds_check.is_crossed() {
            bounce(positions, velocities, bounds);
        }
    }
    last_positions
        .iter_mut()
        .zip(&*last_velocities)
        .for_each(|(position, &velocity)| *position += velocity * dt);
    bounce(last_positions, last_velocities, bounds);
}

#[inline(never)]
fn bounce(positions: &mut [Vec2], velocities: &mut [Vec2], Rect { min, max }: Rect) {
    for (position, velocity) in positions.iter_mut().zip(velocities) {
        for axis in 0..2 {
            let (at, speed) = (position[axis], velocity[axis]);
            let (low, high) = (at < min[axis], at > max[axis]);
            position[axis] = if low {
                min[axis]
            } else if high {
                max[axis]
            } else {
                at
            };
            velocity[axis] = if (low & (speed < 0.0)) | (high & (speed > 0.0)) { -speed } else { speed };
        }
    }
}

/// Applies a row's `Edges` mode, and returns how far the edge pushed it back.
fn meet_edge(table: &mut Table, row: usize, edges: Option<Edges>, bounds: Rect) -> Vec2 {
    let Some(edges) = edges.filter(|&edges| edges != Edges::Ignore && table.parent(row).is_none()) else {
        return Vec2::ZERO;
    };
    let body =
        table.collider_outline(row).map_or(Rect::point(table.position[row]), |outline| outline.bounds());
    let (center, half) = (body.center(), body.size() * 0.5);
    if edges == Edges::Wrap {
        let outer = bounds.grown(half);
        if !outer.contains(center) {
            // Far from the origin, tiny bounds round to no size at all.
            let size = outer.size().max(Vec2::ONE);
            table.jump(row, -((center - outer.min) / size).floor() * size);
        }
        return Vec2::ZERO;
    }
    let back = bounds.shrunk(half).clamp(center) - center;
    table.position[row] += back;
    if let Some(velocity) = table.velocity.get_mut(row) {
        let turned = if edges == Edges::Bounce { -*velocity } else { Vec2::ZERO };
        *velocity = Vec2::select((*velocity * back).cmplt(Vec2::ZERO), turned, *velocity);
    }
    back
}
