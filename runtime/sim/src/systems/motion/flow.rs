//! Gives each kind of chaser that goes round walls a flow field, and reads its way from that.

use glam::Vec2;
use tickloft_physics::Transform;
use tickloft_shared::game::Chase;
use tickloft_shared::ids::Tags;

use super::blocked::Mover;
use crate::collision::{Barriers, FlowFields, FlowKey};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{Rect, Rng};
use crate::scene::World;
use crate::scene::entities::Table;
use crate::systems::walls;

/// The box that a chaser must get through gaps, which is a point for one that walls do not stop, and its field's key.
fn body_and_key(world: &World, at: EntityRow, chase: &Chase) -> (Rect, FlowKey) {
    let body = Mover::of_any(&world.tables[at.pool], at.row).map_or(Rect::point(world.place(at)), |mover| {
        match mover.shape.filter(|_| chase.face) {
            // One that turns as it goes needs the same room whichever way it faces now.
            Some(mut shape) => {
                shape.compound.at = Transform::IDENTITY;
                Rect::around(
                    mover.body.center(),
                    Vec2::splat(0.5 * shape.compound.bounds().size().max_element()),
                )
            }
            None => mover.body,
        }
    });
    let walls = walls::of(world);
    (
        body,
        FlowKey::new(
            chase.target,
            body.size(),
            walls.terrain,
            walls.has_shapes() || !walls.solids.is_empty(),
        ),
    )
}

/// A chaser does not go round what it chases, nor round the rest of its crowd.
fn is_in_the_way(table: &Table, row: usize, target: Tags) -> bool {
    !table.has(row, target) && !table.prefab.chase.exists()
}

fn with_barriers<R>(world: &World, target: Tags, work: impl FnOnce(&Barriers) -> R) -> R {
    let counts = |solid: Entity| {
        world.find(solid).is_some_and(|at| is_in_the_way(&world.tables[at.pool], at.row, target))
    };
    work(&Barriers { walls: walls::of(world), counts: &counts })
}

/// Changes whenever anything that is in the way does.
fn sum_of_walls(world: &World, target: Tags) -> u64 {
    let terrain = &world.state.terrain;
    let mut sum = u64::from(terrain.edits.revision());
    let mut mix = |part: Vec2| {
        sum = Rng(sum ^ (u64::from(part.x.to_bits()) << 32 | u64::from(part.y.to_bits()))).bits()
    };
    mix(terrain.shift());
    for table in world.tables.iter().filter(|table| table.prefab.solid.exists()) {
        for row in (0..table.len()).filter(|&row| is_in_the_way(table, row, target)) {
            let blocks = table.fields(&table.prefab.solid, row).is_some_and(|solid| !solid.one_way);
            let Some(collider) = table.fields(&table.prefab.collider, row).filter(|_| blocks) else {
                continue;
            };
            let bounds = table.outline(&collider, row).bounds();
            [bounds.min, bounds.max].into_iter().for_each(&mut mix);
            if !table.is_upright(&collider, row) {
                walls::shape_summary(table, row, &collider).into_iter().for_each(&mut mix);
            }
        }
    }
    sum
}

/// Shares out the fields, and begins again those whose targets or walls have moved.
pub(crate) fn update(world: &mut World) {
    let Some(mut flows) = world.spatial.flows.take() else { return };
    walls::index(world);
    flows.release();
    if !walls::of(world).is_empty() {
        world.each(
            |prefab| &prefab.chase,
            |world, at, chase| {
                let Some((_, key)) = chase.around_walls.then(|| body_and_key(world, at, chase)) else {
                    return;
                };
                let (Some(field), tags) = (flows.claim(key), chase.target) else { return };
                let targets = world.tables.iter().filter(|table| table.may_have(tags)).flat_map(|table| {
                    (0..table.len()).filter(move |&row| table.has(row, tags)).map(|row| table.position[row])
                });
                with_barriers(world, tags, |barriers| {
                    field.aim(key, barriers, sum_of_walls(world, tags), targets)
                });
            },
        );
    }
    world.spatial.flows = Some(flows);
}

/// The way for a chaser to go, or `None` for straight at `target`.
pub(super) fn direction(
    world: &World,
    flows: &mut FlowFields,
    at: EntityRow,
    chase: &Chase,
    target: Vec2,
) -> Option<Vec2> {
    let (body, key) = body_and_key(world, at, chase);
    let field = flows.find(key)?;
    with_barriers(world, chase.target, |barriers| {
        let is_clear = barriers.is_open_ground(body.swept(target - world.place(at)));
        let waypoint = if is_clear { None } else { field.waypoint(barriers, body) };
        waypoint.map(|waypoint| (waypoint - body.center()).normalize_or_zero())
    })
}
