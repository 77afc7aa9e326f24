//! Goes through the colliders that have a mask, and passes quickly over those of a swarm that are near nothing.

use std::borrow::Cow;
use std::ops::ControlFlow;

use glam::Vec2;
use tickloft_shared::game::{Collider, Shape};

use super::compound::{self, Search};
use super::ledger::Ledger;
use super::upright;
use crate::collision::{self, CompoundHandle, OccupancyMap};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{MinMax, Rect};
use crate::core::pose::Pose;
use crate::scene::entities::Table;
use crate::scene::level::LoadedPrefab;
use crate::scene::{SpatialIndex, World};

/// Filling the occupancy map costs about as much as this many searches, and one more for each of its items.
const SEARCHES_FOR_A_FILL: usize = 32;

/// Adds the contacts that are `wanted`. Breaks when the budget is spent.
pub(super) fn seek(
    world: &mut World,
    wanted: impl Fn(&LoadedPrefab, Entity) -> bool + Copy,
) -> ControlFlow<()> {
    let SpatialIndex { colliders: grid, compounds, candidates, occupancy, earlier, .. } = world.spatial;
    let (grid, compounds, tolerance) = (&*grid, &*compounds, world.level.tolerance);
    let now = world.state.now.time;
    let ledger = &mut Ledger { earlier, contacts: &mut world.state.contacts };
    for table in world.tables.iter().filter(|table| !table.prefab.collider_mask.is_empty()) {
        let (prefab, mask) = (table.prefab, table.prefab.collider_mask);
        let meets_compounds = compounds.may_hold(mask);
        if grid.is_empty() && !meets_compounds {
            continue;
        }
        if prefab.always_upright && !meets_compounds {
            let is_swarm = table.len() >= SEARCHES_FOR_A_FILL + grid.len();
            if is_swarm {
                occupancy.fill(grid.bounds(), grid.extent(), reach(table) + collision::skin(grid.extent()));
            }
            let near = is_swarm.then_some(&*occupancy);
            each_row(table, near, |row| upright::seek_from(table, row, grid, ledger, wanted))?;
            continue;
        }
        // A child that is swung can leave the straight line between its two places by any amount.
        let is_swarm = table.len() >= SEARCHES_FOR_A_FILL + grid.len() + compounds.count(mask)
            && (prefab.always_upright || !prefab.attachable);
        let items = || grid.bounds().chain(compounds.bounds(mask));
        let extent = is_swarm.then(|| items().reduce(Rect::union)).flatten();
        if let Some(extent) = extent {
            occupancy.fill(items(), extent, reach(table) + compound::widest_margin(extent, tolerance));
        }
        let mut search =
            Search { tables: &world.tables, grid, compounds, candidates, tolerance, now, wanted };
        let near = extent.map(|_| &*occupancy);
        each_row(table, near, |row| search.seek_from(EntityRow { pool: prefab.pool, row }, ledger))?;
    }
    ControlFlow::Continue(())
}

/// Calls `work` with every row, or with those whose positions `occupancy` covers.
#[inline]
fn each_row(
    table: &Table,
    occupancy: Option<&OccupancyMap>,
    mut work: impl FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    const BLOCK: usize = 256;
    let Some(occupancy) = occupancy else { return (0..table.len()).try_for_each(work) };
    let mut near = [0; BLOCK];
    for (first, positions) in (0..).step_by(BLOCK).zip(table.position[..table.len()].chunks(BLOCK)) {
        // Listed with no branch, since which are near cannot be predicted.
        let mut count = 0;
        let (pairs, odd) = positions.as_chunks();
        for (pair, &points) in pairs.iter().enumerate() {
            for (nth, is_near) in occupancy.covers(points).into_iter().enumerate() {
                near[count % BLOCK] = (2 * pair + nth) as u8;
                count += usize::from(is_near);
            }
        }
        if !odd.is_empty() {
            near[count] = (2 * pairs.len()) as u8;
            count += 1;
        }
        for &row in &near[..count] {
            work(first + usize::from(row))?;
        }
    }
    ControlFlow::Continue(())
}

/// How far from its position any of a table's colliders has extended in this step.
fn reach(table: &Table) -> f32 {
    // Floats with no sign order as their bits do, and the greatest of integers is found in vectors.
    let magnitude = |number: f32| number.abs().to_bits() as i32;
    let (prefab, len) = (table.prefab, table.len());
    let [positions, previous, scales] = [&table.position[..len], &table.previous[..len], &table.scale[..len]]
        .map(bytemuck::cast_slice::<_, f32>);
    let moved =
        positions.iter().zip(previous).fold(0, |most, (now, before)| most.max(magnitude(now - before)));
    let scale = scales.iter().fold(0, |most, &scale| most.max(magnitude(scale)));
    let size = |collider: &Collider, pieces| match collider.shape {
        Shape::Circle { radius } if prefab.always_upright => collider.offset.length() + radius,
        Shape::Box { size } if prefab.always_upright => collider.offset.length() + 0.5 * size.max_element(),
        _ => CompoundHandle::new(collider, true, Pose::at(Vec2::ZERO), 0).bind(pieces).reach(),
    };
    let largest = if prefab.collider.is_written() {
        let of_row =
            |row| Some(size(&*table.fields(&prefab.collider, row)?, prefab.pieces.get(table.variant(row))?));
        (0..len).filter_map(of_row).fold(0.0, MinMax::at_least)
    } else {
        let versions = prefab.collider.versions().iter().zip(prefab.pieces.versions());
        versions.map(|(collider, pieces)| size(collider, pieces)).fold(0.0, MinMax::at_least)
    };
    largest * f32::from_bits(scale as u32) + f32::from_bits(moved as u32)
}

/// Those of a table's rows that are enabled.
pub(super) fn colliders<'w>(table: &Table<'w>) -> impl Iterator<Item = Cow<'w, Collider>> {
    (0..table.len()).filter_map(|row| table.fields(&table.prefab.collider, row))
}
