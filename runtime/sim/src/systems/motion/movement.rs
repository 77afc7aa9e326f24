//! Applies velocities: freely, or against walls and floors, and within the scene's edges.

use glam::Vec2;
use tickloft_shared::game::{Edges, Walls as AtWalls};

use super::{attach, body, projectile};
use crate::collision::{Obstacle, Slide, SlideResult, Walls};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{BoundsCheck, MinMax, Pair, Rect};
use crate::scene::entities::{Grounding, Table};
use crate::scene::level::LoadedPrefab;
use crate::scene::{EventKind, World};
use crate::systems::queries;

pub(crate) fn keep_previous(world: &mut World) {
    for table in &mut world.tables {
        let len = table.len();
        table.previous[..len].copy_from_slice(&table.position[..len]);
        if std::mem::take(&mut table.liveness.turned) {
            table.previous_rotation[..len].copy_from_slice(&table.rotation[..len]);
        }
        debug_assert!(table.previous_rotation[..len] == table.rotation[..len], "a row turned unnoticed");
    }
    world.state.now.camera.keep_previous();
    world.spatial.invalidate();
}

/// Steers a velocity to `wanted`, unless knockback has staggered the entity. No acceleration means at once.
pub(crate) fn steer(table: &mut Table, row: usize, wanted: Vec2, acceleration: f32, dt: f32) {
    if !staggering(table, row) {
        let velocity = &mut table.velocity[row];
        *velocity =
            if acceleration > 0.0 { velocity.move_towards(wanted, acceleration * dt) } else { wanted };
    }
}

/// Counts down one step of the stagger from knockback. True while it lasts.
pub(crate) fn staggering(table: &mut Table, row: usize) -> bool {
    let stagger = &mut table.grounding[row].stagger;
    let reeling = *stagger > 0;
    *stagger -= u32::from(reeling);
    reeling
}

pub(crate) fn move_all(world: &mut World) {
    let (level, dt) = (world.level, world.level.dt);
    let any_walls =
        !world.state.terrain.is_empty() || level.prefabs.iter().any(|prefab| prefab.solid.exists());
    let may_be_blocked = |prefab: &LoadedPrefab| {
        any_walls
            && (prefab.collider.is_written()
                || prefab.collider.versions().iter().any(|collider| collider.blocked))
    };
    let bounds = world.bounds().unwrap_or_else(|| world.view());
    let moving = || level.prefabs.iter().filter(|prefab| prefab.has_velocity());

    // With no mover enabled, nothing would ever take away a push.
    for table in world.tables.iter_mut().filter(|table| table.prefab.movers_switch) {
        for row in 0..table.len() {
            if !table.prefab.movers().iter().any(|mover| table.is_enabled(mover, row)) {
                table.velocity[row] = Vec2::ZERO;
            }
        }
    }
    for prefab in moving().filter(|prefab| !may_be_blocked(prefab)) {
        let table = &mut world.tables[prefab.pool];
        let len = table.len();
        if bounces_freely(prefab) {
            bounce_points(table, bounds, dt);
        } else if prefab.attachable {
            (0..len).for_each(|row| table.shift(row, table.velocity[row] * dt));
        } else {
            for (position, velocity) in table.position[..len].iter_mut().zip(&table.velocity[..len]) {
                *position += *velocity * dt;
            }
        }
    }
    // Platforms, those that are children included, are where they will be before their riders move.
    if level.prefabs.iter().any(|prefab| prefab.solid.exists() && prefab.attachable) {
        attach::follow_parents(world);
    }
    for solid in [true, false] {
        world.spatial.invalidate();
        for prefab in moving().filter(|prefab| may_be_blocked(prefab) && prefab.solid.exists() == solid) {
            queries::index_solids(world);
            (0..world.tables[prefab.pool].len())
                .for_each(|row| move_blocked(world, EntityRow { pool: prefab.pool, row }));
        }
    }
    meet_edges(world, bounds);
}

/// The box with which an entity meets walls, if it does.
pub(crate) fn blocked_box(world: &World, at: EntityRow) -> Option<Rect> {
    let table = &world.tables[at.pool];
    let collider = world.fields(at, |prefab| &prefab.collider).filter(|collider| collider.blocked)?;
    let passes_walls = world
        .fields(at, |prefab| &prefab.projectile)
        .is_some_and(|projectile| projectile.walls == AtWalls::Ignore);
    (!passes_walls && table.parent(at.row).is_none()).then(|| table.outline(&collider, at.row).bounds())
}

/// Solids must have been indexed.
pub(crate) fn slide<'a>(world: &'a World, at: EntityRow) -> Slide<'a> {
    let walls = Walls { terrain: &world.state.terrain, solids: &world.spatial.solids };
    Slide { walls, ignore: [world.entity(at), Entity::NONE], dropping: false, stop_on_hit: false }
}

/// Moves an entity now, stopped by walls if it is one that they stop.
pub(crate) fn nudge(world: &mut World, at: EntityRow, mut by: Vec2) {
    if let Some(body) = blocked_box(world, at) {
        queries::index_solids(world);
        by = slide(world, at).run(body, by).moved;
    }
    world.tables[at.pool].shift(at.row, by);
}

fn move_blocked(world: &mut World, at: EntityRow) {
    let table = &world.tables[at.pool];
    let by = table.velocity[at.row] * world.level.dt;
    let Some(body) = blocked_box(world, at).filter(|_| !slide(world, at).walls.is_empty()) else {
        let table = &mut world.tables[at.pool];
        // It, or the only solid, has stopped colliding while it stood.
        let switches = |prefab: &LoadedPrefab| prefab.collider.varies() || prefab.solid.varies();
        if let Some(grounding) = table.grounding.get_mut(at.row)
            && (grounding.on_floor || grounding.wall != 0)
            && world.level.prefabs.iter().any(switches)
        {
            *grounding = Grounding { stagger: grounding.stagger, ..Grounding::default() };
        }
        return table.shift(at.row, by);
    };
    if table.is_enabled(&table.prefab.projectile, at.row) {
        return projectile::fly(world, at, body, by);
    }

    let before = table.grounding.get(at.row).copied().unwrap_or_default();
    let slide = Slide { dropping: before.dropping, ..slide(world, at) };
    let (mut carried, lifted_by) = ride(slide, body, before.ground);
    let standing = before.on_floor || world.age(at) == 1;
    carried += slide.escape(body.moved(carried), standing).unwrap_or_default();
    let mut slid = slide.run(body.moved(carried), by);
    // Whatever was on the ground and is not leaving it keeps to it down a slope.
    if before.on_floor && slid.floor.is_none() && by.y > 0.0 {
        let below = slide.floor_below(body.moved(carried + slid.moved), 2.0 * by.x.abs() + 1.0);
        if let Some((drop, floor)) = below {
            (slid.moved.y, slid.floor) = (slid.moved.y + drop, Some(floor));
        }
    }
    slid.floor = slid.floor.or(lifted_by.filter(|_| by.y >= 0.0));
    world.tables[at.pool].position[at.row] += carried + slid.moved;
    settle(world, at, &slid, before);
}

/// How far moving solids take a box in this step: the one that it stands on, and any that ran into it.
/// Also the one that lifted it, if any did.
fn ride(slide: Slide, body: Rect, ground: Entity) -> (Vec2, Option<Obstacle>) {
    const TOUCH: f32 = 0.1;
    let (mut moved, mut lifted_by) = (Vec2::ZERO, None);
    slide.walls.solids.each(body.grown(Vec2::splat(TOUCH)), |solid| {
        if solid.moved == Vec2::ZERO || solid.entity == slide.ignore[0] || solid.one_way && slide.dropping {
            return;
        }
        let (now, was, body) = (solid.rect, solid.rect.moved(-solid.moved), body.moved(moved));
        let reached = now.union(was).meets(body.shrunk(Vec2::splat(0.5 * TOUCH)));
        let push = match () {
            () if solid.entity == ground => solid.moved,
            () if !reached => return,
            () if was.min.y >= body.max.y - TOUCH => {
                lifted_by = Some(*solid);
                Vec2::new(0.0, (now.min.y - body.max.y).at_most(0.0))
            }
            () if solid.one_way => return,
            () if was.max.x <= body.min.x + TOUCH => Vec2::new((now.max.x - body.min.x).at_least(0.0), 0.0),
            () if was.min.x >= body.max.x - TOUCH => Vec2::new((now.min.x - body.max.x).at_most(0.0), 0.0),
            () if was.max.y <= body.min.y + TOUCH => Vec2::new(0.0, (now.max.y - body.min.y).at_least(0.0)),
            () => return,
        };
        moved += Slide { ignore: [slide.ignore[0], solid.entity], ..slide }.run(body, push).moved;
    });
    (moved, lifted_by)
}

/// Takes away the velocity that ran into something, and notes what that was.
fn settle(world: &mut World, at: EntityRow, slid: &SlideResult, before: Grounding) {
    let (fields, dt) = (world.fields(at, |prefab| &prefab.body), world.level.dt);
    let table = &mut world.tables[at.pool];
    let impact = table.velocity[at.row];
    table.velocity[at.row] = body::rebound(fields.as_deref(), impact, slid, dt);
    let Some(grounding) = table.grounding.get_mut(at.row) else { return };
    *grounding = Grounding {
        on_floor: slid.floor.is_some() && table.velocity[at.row].y >= 0.0,
        on_slope: slid.floor.is_some_and(|floor| floor.gradient() != 0.0),
        one_way: slid.floor.is_some_and(|floor| floor.one_way),
        ground: slid.floor.map_or(Entity::NONE, |floor| floor.entity),
        wall: slid.wall as i8,
        dropping: false,
        stagger: before.stagger,
    };
    if slid.floor.is_some() && !before.on_floor {
        world.notify(
            at,
            EventKind::Land,
            slid.floor.map_or(Entity::NONE, |floor| floor.entity),
            f64::from(impact.y),
        );
    }
    if slid.wall != 0.0 && before.wall == 0 || slid.ceiling {
        world.notify(at, EventKind::Wall, Entity::NONE, 0.0);
    }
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
fn bounces_freely(prefab: &LoadedPrefab) -> bool {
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

fn meet_edges(world: &mut World, bounds: Rect) {
    for prefab in world.level.prefabs.iter().filter(|prefab| !bounces_freely(prefab)) {
        let bounds = if prefab.platformer.exists() { bounds.grown(Vec2::new(0.0, 1e9)) } else { bounds };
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
fn bounce_points(table: &mut Table, bounds: Rect, dt: f32) {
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
