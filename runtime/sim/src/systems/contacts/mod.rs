//! Finds which colliders touch, anywhere along the way that they moved in this step.

mod compound;
mod ledger;
mod seek;
mod upright;

use ledger::pair_key;
use seek::{colliders, seek};
use tickloft_shared::ids::{CollisionLayers, Tags};
use tickloft_shared::schema::Described;

use super::queries;
use crate::core::entity::EntityRow;
use crate::scene::level::{Config, LoadedPrefab};
use crate::scene::state::Contact;
use crate::scene::{EventKind, World};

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
    world.spatial.compounds.update(&world.tables, Some(sought), world.state.now.time);
    let is_complete = seek(world, |_, _| true).is_continue();
    if !is_complete {
        // The budget is spent, so it goes to the contacts that do something. A crowd then stops no pickup.
        world.state.contacts.clear();
        world.spatial.earlier.iter_mut().for_each(|(_, goes_on)| *goes_on = false);
        let prefabs = &world.level.prefabs;
        let _ = seek(world, |seeker, target| has_effect(seeker, &prefabs[target.pool()]));
    }
    world.spatial.compounds.end_round(is_complete);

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
