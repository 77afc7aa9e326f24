//! Creates an entity with its children, and recycles old ones where a pool is full.

use glam::Vec2;
use tickloft_shared::game::Policy;

use super::{health, inventory};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::Angle;
use crate::core::pool::OverflowCause;
use crate::core::pose::Pose;
use crate::scene::entities::{Link, SpawnContext};
use crate::scene::level::PrefabInstance;
use crate::scene::{EventKind, World};
use crate::systems::motion::attach;
use crate::systems::skeletons::seats;

/// What a spawn gives an entity beside its prefab and its pose.
#[derive(Clone, Copy)]
pub(crate) struct Launch {
    /// In place of its rotation, for its `speed`.
    pub heading: Option<Angle>,
    pub speed: f32,
    pub power: f64,
}

impl Launch {
    pub const STILL: Self = Self { heading: None, speed: 0.0, power: 1.0 };
}

/// Makes a prefab in the middle of a step. It never recycles, since that would move rows that are in use.
pub(crate) fn create(
    world: &mut World,
    pool: usize,
    position: Vec2,
    rotation: Angle,
    launch: Launch,
) -> Entity {
    let prefab = &world.level.prefabs[pool];
    if let Some(&(full, _)) =
        prefab.needs.iter().find(|&&(pool, count)| world.tables[pool].liveness.slots.room() < count)
    {
        let meter = &mut world.tables[full].liveness.slots.meter;
        meter.refuse(1);
        meter.blame(
            world.state.run.tick,
            world.console.site.map_or(OverflowCause::Unknown, OverflowCause::Script),
        );
        return Entity::NONE;
    }
    // A script whose `Start` event did not fit in the queue would never start.
    let listeners = prefab
        .needs
        .iter()
        .filter(|&&(pool, _)| world.level.prefabs[pool].subscriptions.includes(EventKind::Start));
    if !world.state.events.has_room(listeners.map(|&(_, count)| count).sum()) {
        return Entity::NONE;
    }
    make(
        world,
        PrefabInstance { pool, variant: 0, name: 0, local: Pose { position, rotation, scale: prefab.scale } },
        None,
        launch,
        true,
    )
}

/// Whether every pool that a spawn needs has room, after recycling where that is the policy.
pub(crate) fn make_room(world: &mut World, pool: usize) -> bool {
    let prefabs = &world.level.prefabs;
    // Its own pool comes first: recycling an old instance frees that one's parts too.
    for &(pool, count) in &prefabs[pool].needs {
        let budget = prefabs[pool].budget;
        while world.tables[pool].liveness.slots.room() < count {
            let table = &mut world.tables[pool];
            let recycles = budget.policy == Policy::Recycle && count <= budget.capacity as usize;
            let Some(oldest) = table.liveness.slots.oldest_first().next().filter(|_| recycles) else {
                table.liveness.slots.meter.refuse(1);
                return false;
            };
            world.remove(EntityRow { pool, row: oldest });
            if world.tables[pool].written.has_children {
                attach::remove_orphans(world);
            }
        }
    }
    true
}

/// Makes an entity and its parts, in pools that have room.
pub(crate) fn make(
    world: &mut World,
    part: PrefabInstance,
    parent: Option<EntityRow>,
    launch: Launch,
    announce: bool,
) -> Entity {
    let (pose, link) = parent.map_or((part.local, Link::default()), |parent| {
        let table = &world.tables[parent.pool];
        let depth = table.link.get(parent.row).map_or(0, |link| link.depth) + 1;
        (
            table.pose(parent.row).then(part.local),
            Link { parent: table.entity(parent.row), depth, local: part.local, free: false },
        )
    });
    let (level, time) = (world.level, world.state.now.time);
    let prefab = &level.prefabs[part.pool];
    let Launch { heading, speed, power } = launch;
    let heading = heading.unwrap_or(part.local.rotation);
    let table = &mut world.tables[part.pool];
    let at = EntityRow { pool: part.pool, row: table.len() };
    let entity = Entity::new(part.pool, table.liveness.slots.insert(&mut world.state.now.serial));
    table.start(
        at.row,
        &SpawnContext {
            prefab,
            level,
            variant: part.variant,
            name: part.name,
            pose,
            link,
            time,
            heading,
            speed,
            power,
        },
    );
    seats::take_seat(world, at);
    world.counts.spawns += 1;
    world.memory.start(level, &world.tables[at.pool], at.row);
    inventory::stock(world, at);
    if announce {
        health::publish(world, at);
        world.notify(at, EventKind::Start, Entity::NONE, 0.0);
    }
    for &child in &prefab.parts {
        // A prefab that only holds its bodies together is thrown by throwing them.
        let is_thrown = level.prefabs[child.pool].rigid_body.exists() && !prefab.has_velocity();
        let launch = if is_thrown { Launch { heading: Some(heading), ..launch } } else { Launch::STILL };
        make(world, child, Some(at), Launch { power, ..launch }, announce);
    }
    entity
}
