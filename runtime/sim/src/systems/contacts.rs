//! Finds which colliders touch, anywhere along the way that they moved in this step.

use std::borrow::Cow;
use std::ops::ControlFlow;

use glam::Vec2;
use tickloft_shared::game::{Collider, Shape};
use tickloft_shared::ids::{CollisionLayers, Tags};
use tickloft_shared::schema::Described;

use super::queries;
use crate::collision::{self, Grid, Outline};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::MinMax;
use crate::core::pool::Queue;
use crate::scene::entities::Table;
use crate::scene::level::{Config, LoadedPrefab};
use crate::scene::state::Contact;
use crate::scene::{ColliderProxy, EventKind, SpatialIndex, World};

/// Orders pairs by the age of the first and then of the second.
#[inline]
fn pair_key(seeker: Entity, target: Entity) -> u64 {
    u64::from(seeker.key().serial) << 32 | u64::from(target.key().serial)
}

pub(crate) fn find(world: &mut World) {
    let earlier = &mut world.spatial.earlier;
    earlier.clear();
    earlier.extend(world.state.contacts.iter().map(|&contact| (contact, false)));
    earlier.sort_unstable_by_key(|(contact, _)| pair_key(contact.seeker, contact.target));
    world.state.contacts.clear();

    // Only layers in some live collider's mask go into the grid, so bullets that nothing looks for cost no insertion.
    let mut sought = CollisionLayers::NONE;
    for table in world.tables.iter().filter(|table| table.len() > 0) {
        match table.prefab.collider_mask {
            CollisionLayers::ALL => colliders(table).for_each(|collider| sought.0 |= collider.mask.0),
            mask => sought.0 |= mask.0,
        }
    }
    queries::index_colliders(world, sought);
    if seek(world, |_, _| true).is_break() {
        // The budget is spent, so it goes to the contacts that do something. A crowd then stops no pickup.
        world.state.contacts.clear();
        world.spatial.earlier.iter_mut().for_each(|(_, goes_on)| *goes_on = false);
        let prefabs = &world.level.prefabs;
        let _ = seek(world, |seeker, target| has_effect(seeker, &prefabs[target.pool()]));
    }

    for index in 0..world.state.contacts.len() {
        let contact = world.state.contacts[index];
        announce(world, contact, if contact.began { EventKind::Touch } else { EventKind::Touching });
    }
    for index in 0..world.spatial.earlier.len() {
        if let (contact, false) = world.spatial.earlier[index] {
            announce(world, contact, EventKind::Untouch);
        }
    }
    world.tables.iter_mut().for_each(|table| table.written.forget_departed());
}

/// Whether a contact between two prefabs can hurt, be collected or reach a rule or a script.
fn has_effect(seeker: &LoadedPrefab, target: &LoadedPrefab) -> bool {
    seeker.pickup.exists()
        || seeker.damage.exists() && (target.health.exists() || seeker.projectile.exists())
        || seeker.subscriptions.includes_contact(target.possible_tags())
        || target.subscriptions.includes_contact(seeker.possible_tags())
}

/// Adds the contacts that are `wanted`. Breaks when the budget is spent.
fn seek(world: &mut World, wanted: impl Fn(&LoadedPrefab, Entity) -> bool + Copy) -> ControlFlow<()> {
    const BLOCK: usize = 256;
    let SpatialIndex { colliders: grid, occupancy, earlier, .. } = world.spatial;
    let contacts = &mut world.state.contacts;
    for table in
        world.tables.iter().filter(|table| !table.prefab.collider_mask.is_empty() && !grid.is_empty())
    {
        // Filling the occupancy map costs about as much as this many searches.
        if table.len() < 32 + grid.len() {
            (0..table.len()).try_for_each(|row| seek_from(table, row, grid, earlier, contacts, wanted))?;
            continue;
        }
        occupancy.fill(grid, reach(table) + collision::skin(grid.extent()));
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
                seek_from(table, first + usize::from(row), grid, earlier, contacts, wanted)?;
            }
        }
    }
    ControlFlow::Continue(())
}

/// How far from its position any of a table's colliders has extended in this step.
fn reach(table: &Table) -> f32 {
    // Floats with no sign order as their bits do, and the greatest of integers is found in vectors.
    let magnitude = |number: f32| number.abs().to_bits() as i32;
    let len = table.len();
    let [positions, previous, scales] = [&table.position[..len], &table.previous[..len], &table.scale[..len]]
        .map(bytemuck::cast_slice::<_, f32>);
    let moved =
        positions.iter().zip(previous).fold(0, |most, (now, before)| most.max(magnitude(now - before)));
    let scale = scales.iter().fold(0, |most, &scale| most.max(magnitude(scale)));
    let size = |collider: &Collider| {
        collider.offset.length()
            + match collider.shape {
                Shape::Circle { radius } => radius,
                Shape::Box { size } => 0.5 * size.max_element(),
                _ => todo!(),
            }
    };
    let largest = match table.prefab.collider.is_written() {
        true => colliders(table).map(|collider| size(&collider)).fold(0.0, MinMax::at_least),
        false => table.prefab.collider.versions().iter().map(size).fold(0.0, MinMax::at_least),
    };
    largest * f32::from_bits(scale as u32) + f32::from_bits(moved as u32)
}

/// Those of a table's rows that are enabled.
fn colliders<'w>(table: &Table<'w>) -> impl Iterator<Item = Cow<'w, Collider>> {
    (0..table.len()).filter_map(|row| table.fields(&table.prefab.collider, row))
}

/// Adds the contacts of one seeker.
fn seek_from(
    table: &Table,
    row: usize,
    grid: &Grid<ColliderProxy>,
    earlier: &mut [(Contact, bool)],
    contacts: &mut Queue<Contact>,
    wanted: impl Fn(&LoadedPrefab, Entity) -> bool,
) -> ControlFlow<()> {
    let Some(collider) = table.fields(&table.prefab.collider, row) else {
        return ControlFlow::Continue(());
    };
    let (outline, moved, first) = (table.outline(&collider, row), table.moved(row), contacts.len());
    let solid = table.is_enabled(&table.prefab.solid, row);
    let skin = if solid || collider.blocked { collision::skin(outline.bounds()) } else { 0.0 };
    grid.search(outline.bounds().grown(Vec2::splat(skin)).swept(-moved), |_, target| {
        let seeker = table.entity(row);
        if !collider.mask.meets(target.layers)
            || target.entity == seeker
            || !wanted(table.prefab, target.entity)
        {
            return ControlFlow::Continue(());
        }
        // Seen from the target, which then stands still.
        let (mut sum, travel) = (target.outline.grown_by(outline), moved - target.moved);
        // A solid stops the other's box at its very edge, where rounding must not decide whether they touch.
        if collider.blocked & target.solid | solid & target.blocked {
            sum = Outline { half: sum.half + sum.radius + skin, radius: 0.0, ..sum };
        }
        let touching = sum.contains(outline.center);
        let entry = sum.entry(outline.center - travel, travel);
        let Some(share) = entry.or(touching.then_some(1.0)) else { return ControlFlow::Continue(()) };
        let known = earlier.binary_search_by_key(&pair_key(seeker, target.entity), |(contact, _)| {
            pair_key(contact.seeker, contact.target)
        });
        // The sweep also hits if the pair only touched at the start of the step. For a known pair, that is its end.
        if known.is_ok() && !touching {
            return ControlFlow::Continue(());
        }
        let next_hit = known.map_or(0.0, |index| {
            earlier[index].1 = true;
            earlier[index].0.next_hit
        });
        let mutual = target.mask.meets(collider.layers);
        let fits = contacts.push(Contact {
            seeker,
            target: target.entity,
            mutual,
            began: known.is_err(),
            share,
            next_hit,
        });
        if fits { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    // A bullet hits what is in its way first.
    if contacts.len() > first + 1 {
        contacts[first..].sort_unstable_by(|a, b| a.share.total_cmp(&b.share).then(a.target.cmp(&b.target)));
    }
    ControlFlow::Continue(())
}

/// Queues the contact's event for both entities, each once.
fn announce(world: &mut World, contact: Contact, what: fn(Tags) -> EventKind) {
    let pairs = [(contact.seeker, contact.target), (contact.target, contact.seeker)];
    for (to, other) in pairs.into_iter().take(if contact.mutual { 1 } else { 2 }) {
        if let Some(at) = world.find(to) {
            world.notify(at, what(world.tables[other.pool()].last_tags(other)), other, 0.0);
        }
    }
}

/// Calls `work` for each contact whose seeker has a component, with the contact's index, the seeker and the target.
pub(crate) fn each<'w, T: Described + Clone + 'w>(
    world: &mut World<'w>,
    component: impl Fn(&'w LoadedPrefab) -> &'w Config<T> + Copy,
    mut work: impl FnMut(&mut World<'w>, usize, EntityRow, EntityRow, &T),
) {
    if !world.level.prefabs.iter().any(|prefab| component(prefab).exists()) {
        return;
    }
    for index in 0..world.state.contacts.len() {
        let Contact { seeker, target, .. } = world.state.contacts[index];
        if let (Some(seeker), Some(target)) = (world.find(seeker), world.find(target))
            && let Some(fields) = world.fields(seeker, component)
        {
            work(world, index, seeker, target, &fields);
        }
    }
}
