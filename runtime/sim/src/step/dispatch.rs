//! Delivers queued events to the rules and the scripts that subscribe to them.

use crate::core::entity::{Entity, EntityRow};
use crate::scene::{Event, EventKind, World};
use crate::script;
use crate::systems::graphs;
use crate::systems::rules::triggers;

/// Runs the rules and then the script for each event in order, and for those that they cause. The queue is emptied
/// only at the end, so rules that set each other off for ever end in an overflow rather than a hang.
pub(crate) fn dispatch(world: &mut World) {
    let mut next = 0;
    while let Some(&Event { what, to, other, amount }) = world.state.events.get(next) {
        next += 1;
        world.state.pointers.handling = what.pointer();
        if let Some(physics) = &mut world.state.physics {
            physics.handling = if let EventKind::Impact { source, .. } = what { Some(source) } else { None };
        }
        let party = world.find(other);
        let deliver = |world: &mut World, to: Option<EntityRow>| {
            let trigger_count = |_: &World, trigger| what.sets_off(trigger).into();
            match to {
                Some(at) => triggers::run_entity(world, at, party, amount, trigger_count),
                None => triggers::run_scene(world, party, amount, trigger_count),
            }
            to.into_iter().for_each(|at| graphs::hear(world, at, what, party, amount));
            script::handle_event(world, to, what, other, amount);
        };
        if to != Entity::NONE {
            if let Some(at) = world.find(to) {
                let was_despawning = world.is_despawning(at);
                deliver(world, Some(at));
                // A coin that destroys itself at a touch does not pay a second toucher in the same step.
                if !was_despawning && world.is_despawning(at) {
                    let later = world.state.events[next..].iter_mut().filter(|event| event.to == to);
                    later
                        .filter(|event| matches!(event.what, EventKind::Touch(_) | EventKind::Touching(_)))
                        .for_each(|event| event.what = EventKind::Cancelled);
                }
            }
            continue;
        }
        deliver(world, None);
        for prefab in world
            .level
            .prefabs
            .iter()
            .filter(|prefab| what.is_broadcast() && prefab.subscriptions.includes(what))
        {
            for row in 0..world.tables[prefab.pool].len() {
                deliver(world, Some(EntityRow { pool: prefab.pool, row }));
            }
        }
    }
    world.state.pointers.handling = None;
    world.state.physics.iter_mut().for_each(|physics| physics.handling = None);
    world.state.events.clear();
}
