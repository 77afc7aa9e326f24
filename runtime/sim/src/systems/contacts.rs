//! Finds which colliders touch, anywhere along the way that they moved in this step.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::events::What;
use crate::entities::{At, Entity};
use crate::physics::{self, Outline};
use crate::world::World;

/// `seeker`'s mask has one of `target`'s layers. When each seeks the other there are two contacts.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub seeker: Entity,
    pub target: Entity,
    mutual: bool,
    began: bool,
    /// When in the step they met, from 0 to 1.
    share: f32,
    /// The world's time from which the seeker's `Damage` may hit this target.
    pub next_hit: u32,
}

pub(crate) fn find(world: &mut World) {
    let earlier = &mut world.space.earlier;
    earlier.clear();
    earlier.extend(world.state.contacts.iter().map(|&contact| (contact, false)));
    earlier.sort_unstable_by_key(|(contact, _)| (contact.seeker, contact.target));
    world.state.contacts.clear();

    // Only what something seeks goes into the grid: ten thousand bullets look, and are not looked for.
    let mut sought = tickloft_shared::ids::CollisionLayers::NONE;
    world
        .tables
        .iter()
        .filter(|table| table.len() > 0)
        .for_each(|table| sought.0 |= table.kind.collider_mask.0);
    physics::index_colliders(world, sought);
    let _ = seek(world);

    for index in 0..world.state.contacts.len() {
        let contact = world.state.contacts[index];
        announce(world, contact, if contact.began { What::Touch } else { What::Touching });
    }
    for index in 0..world.space.earlier.len() {
        if let (contact, false) = world.space.earlier[index] {
            announce(world, contact, What::Untouch);
        }
    }
}

/// Breaks when the budget is spent.
fn seek(world: &mut World) -> ControlFlow<()> {
    let (grid, earlier, contacts) =
        (&world.space.colliders, &mut world.space.earlier, &mut world.state.contacts);
    for table in world.tables.iter().filter(|table| !table.kind.collider_mask.is_empty() && !grid.is_empty())
    {
        for row in 0..table.len() {
            let Some(collider) = table.kind.collider.get(table.variant(row)) else { continue };
            let (outline, moved, first) =
                (Outline::of(collider, table, row), table.moved(row), contacts.len());
            grid.search(outline.bounds().swept(-moved), |_, target| {
                let seeker = table.entity(row);
                if !collider.mask.meets(target.layers) || target.entity == seeker {
                    return ControlFlow::Continue(());
                }
                // Seen from the target, which then stands still.
                let (sum, travel) = (target.outline.grown_by(outline), moved - target.moved);
                let touching = sum.contains(outline.center);
                let Some(share) = sum.entry(outline.center - travel, travel).or(touching.then_some(1.0))
                else {
                    return ControlFlow::Continue(());
                };
                let known = earlier.binary_search_by_key(&(seeker, target.entity), |(contact, _)| {
                    (contact.seeker, contact.target)
                });
                // Having started the step in a contact that is known is no reason for it to go on.
                if known.is_ok() && !touching {
                    return ControlFlow::Continue(());
                }
                let next_hit = known.map_or(0, |index| {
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
                contacts[first..]
                    .sort_unstable_by(|a, b| a.share.total_cmp(&b.share).then(a.target.cmp(&b.target)));
            }
        }
    }
    ControlFlow::Continue(())
}

/// Tells both parties, each once.
fn announce(world: &mut World, contact: Contact, what: fn(tickloft_shared::ids::Tags) -> What) {
    let pairs = [(contact.seeker, contact.target), (contact.target, contact.seeker)];
    for (to, other) in pairs.into_iter().take(if contact.mutual { 1 } else { 2 }) {
        if let Some(at) = world.find(to) {
            world.tell(at, what(world.level.kinds[other.pool()].tags), other, 0.0);
        }
    }
}

/// Calls `work` for each contact whose seeker has a component, with the contact's index, the seeker and the target.
pub(crate) fn each<'w, T: 'w>(
    world: &mut World<'w>,
    component: impl Fn(&'w crate::level::Kind) -> &'w crate::level::Config<T> + Copy,
    mut work: impl FnMut(&mut World<'w>, usize, At, At, &'w T),
) {
    for index in 0..world.state.contacts.len() {
        let Contact { seeker, target, .. } = world.state.contacts[index];
        if let (Some(seeker), Some(target)) = (world.find(seeker), world.find(target))
            && let Some(fields) = world.fields(seeker, component)
        {
            work(world, index, seeker, target, fields);
        }
    }
}
