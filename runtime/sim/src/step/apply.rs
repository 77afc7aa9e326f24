//! The one point in a step at which entities come and go.

use glam::Vec2;
use tickloft_shared::game::Policy;

use super::dispatch::dispatch;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::Angle;
use crate::core::pose::Pose;
use crate::scene::level::PrefabInstance;
use crate::scene::state::SpawnCommand;
use crate::scene::trace::Point;
use crate::scene::{Event, EventKind, World};
use crate::systems::combat::spawn::{self, Launch};
use crate::systems::combat::{health, spawner};
use crate::systems::motion::{attach, camera};
use crate::systems::rules::clocks;
use crate::systems::skeletons::seats;

/// Spawns the scene's placed entities and runs their `Start` rules. Gives their handles.
pub(crate) fn begin_scene(world: &mut World) -> Vec<Entity> {
    world.trace(Point::Load);
    crate::script::mend_saved(world);
    let mut placed: Vec<Entity> = Vec::with_capacity(world.level.placed.len());
    for (entity, &part) in world.level.scene.entities.iter().zip(&world.level.placed) {
        let parent = entity.parent.map(|parent| placed[parent as usize]);
        let fits = spawn::make_room(world, part.pool);
        let parent = parent.map(|parent| world.find(parent));
        // A child is not made without its parent.
        let made = (fits && parent != Some(None))
            .then(|| spawn::make(world, part, parent.flatten(), Launch::STILL, false));
        placed.push(made.unwrap_or(Entity::NONE));
    }
    camera::cut_to_target(world);
    clocks::publish(world);
    for &screen in &world.level.settings().screens {
        crate::systems::timelines::screen_opened(world, screen);
    }
    // Every entity is there before any rule runs, so that rules can find each other.
    let placed_rows: Vec<_> = world.tables.iter().map(|table| table.len()).collect();
    for prefab in &world.level.prefabs {
        for row in 0..placed_rows[prefab.pool] {
            health::publish(world, EntityRow { pool: prefab.pool, row });
            world.notify(EntityRow { pool: prefab.pool, row }, EventKind::Start, Entity::NONE, 0.0);
            dispatch(world);
        }
    }
    world.state.events.push(Event::to_scene(EventKind::Start));
    dispatch(world);
    spawns_and_deaths(world);
    placed
}

pub(crate) fn spawns_and_deaths(world: &mut World) {
    while attach::despawn_children(world) {
        dispatch(world);
    }
    spawner::follow_sources(world);
    // Deaths come first, so that their rows serve this step's spawns.
    for pool in 0..world.tables.len() {
        while let Some(row) = world.tables[pool].liveness.pop_despawning() {
            world.remove(EntityRow { pool, row });
        }
    }
    // What a new entity's `Start` rule spawns waits for the next step, so a chain of spawns cannot run for ever.
    let waiting = world.state.commands.len();
    for index in 0..waiting {
        world.trace(Point::Spawn(index));
        release(world, world.state.commands[index]);
    }
    world.state.commands.drop_first(waiting);
    seats::catch_up(world);
    world.spatial.invalidate();
}

/// Spawns a prefab with all of its parts, or none of it.
fn spawn_and_start(world: &mut World, pool: usize, position: Vec2, rotation: Angle, launch: Launch) -> bool {
    let fits = spawn::make_room(world, pool);
    if fits {
        let local = Pose { position, rotation, scale: world.level.prefabs[pool].scale };
        spawn::make(world, PrefabInstance { pool, variant: 0, name: 0, local }, None, launch, true);
        dispatch(world);
    }
    fits
}

/// Carries out one spawn command.
fn release(
    world: &mut World,
    SpawnCommand { pool, pattern, source, pose, power, overflow_cause }: SpawnCommand,
) {
    let prefab = &world.level.prefabs[usize::from(pool)];
    let origin = pose.position + pose.rotation.rotate(pattern.offset * pose.scale.signum());
    let aimed_at = world.closest(origin, pattern.aim, world.find(source));
    let faces = pattern.face || prefab.projectile.exists() || prefab.orbit.exists();
    // A ring has no ends, so its last gap is as wide as the rest.
    let gaps = pattern.count - u32::from(pattern.arc < 360.0);
    let (first, gap) = match gaps {
        0 => (0.0, 0.0),
        _ => (if pattern.arc < 360.0 { -0.5 * pattern.arc } else { 0.0 }, pattern.arc / gaps as f32),
    };
    let aim = aimed_at.map(|target| Angle::of(world.place(target) - origin));
    // What the same volley would recycle again is never made, or a huge count would stall the game.
    let budget = prefab.budget;
    let recycled = pattern.count.saturating_sub(budget.capacity.max(1));
    let skipped = if budget.policy == Policy::Recycle { recycled } else { 0 };
    for index in skipped..pattern.count {
        let rng = &mut world.state.run.rng;
        // Only what is random draws a number, so that adding a plain gun does not reshuffle a level.
        let jitter = if pattern.jitter > 0.0 { rng.within(pattern.jitter) } else { 0.0 };
        let scatter = if pattern.area != Vec2::ZERO { rng.inside(pattern.area) } else { Vec2::ZERO };
        let speed =
            pattern.speed + if pattern.extra_speed > 0.0 { rng.unit() * pattern.extra_speed } else { 0.0 };
        let turn = Angle::degrees(pattern.angle + first + gap * index as f32 + jitter);
        let heading = aim.map_or_else(|| pose.heading(turn), |aim| aim + turn);
        let out = if pattern.radius > 0.0 { heading.direction() * pattern.radius } else { Vec2::ZERO };
        let rotation = if faces { heading } else { Angle::ZERO };
        if !spawn_and_start(
            world,
            prefab.pool,
            origin + scatter + out,
            rotation,
            Launch { heading: Some(heading), speed, power },
        ) {
            // The rest would be refused by the same pool.
            let full =
                prefab.needs.iter().find(|&&(pool, count)| world.tables[pool].liveness.slots.room() < count);
            if let Some(&(pool, _)) = full {
                world.tables[pool].liveness.slots.meter.refuse(pattern.count - index - 1);
                world.tables[pool].liveness.slots.meter.blame(world.state.run.tick, overflow_cause);
            }
            break;
        }
    }
}
