//! Removes what has lived long enough, or has left the view for good.

use glam::Vec2;

use crate::core::math::MinMax;
use crate::scene::World;

pub(crate) fn expire(world: &mut World) {
    let (level, now) = (world.level, world.state.now.time);
    world.each_disabled(
        |prefab| &prefab.lifetime,
        |table, row| table.lifetime_paused[row] += u32::from(table.born[row] < now),
    );
    for prefab in &level.prefabs {
        let lives = prefab.lifetime.versions().iter().map(|lifetime| level.ticks(lifetime.seconds));
        let Some(shortest) = lives.min() else { continue };
        let shortest = if prefab.lifetime.is_written() { 0 } else { shortest };
        world.each_candidate(
            prefab.pool,
            |table, rows| table.born[rows].iter().fold(false, |any, born| any | (now - born >= shortest)),
            |world, at| {
                let lifetime = world.fields(at, |prefab| &prefab.lifetime);
                let lived = now - world.tables[at.pool].lifetime_start(at.row);
                if lifetime.is_some_and(|lifetime| lived >= level.ticks(lifetime.seconds)) {
                    world.despawn(at);
                }
            },
        );
    }
}

pub(crate) fn remove_off_screen(world: &mut World) {
    let (view, dt) = (world.view(), world.level.dt);
    let scrolled = world.state.now.camera.velocity * dt;
    for prefab in &world.level.prefabs {
        let margins = prefab.off_screen.versions().iter().map(|off_screen| off_screen.margin);
        let margins = margins.chain(prefab.off_screen.is_written().then_some(0.0));
        let Some(safe) = margins.reduce(MinMax::at_most).map(|least| view.grown(Vec2::splat(least))) else {
            continue;
        };
        world.each_candidate(
            prefab.pool,
            |table, rows| {
                table.position[rows].iter().fold(false, |any, &position| any | !safe.contains(position))
            },
            |world, at| {
                let Some(off_screen) = world.fields(at, |prefab| &prefab.off_screen) else { return };
                let (table, near) = (&world.tables[at.pool], view.grown(Vec2::splat(off_screen.margin)));
                let position = table.position[at.row];
                if near.contains(position) {
                    return;
                }
                let step = table.moved(at.row)
                    + table.velocity.get(at.row).map_or(Vec2::ZERO, |&velocity| velocity * dt)
                    - scrolled;
                // A sway on top of its way in must not count as leaving, so each side is judged by itself.
                let outside = position - near.clamp(position);
                if step.dot(outside) > 0.0 && (step * outside).min_element() >= 0.0 || step == Vec2::ZERO {
                    world.despawn(at);
                }
            },
        );
    }
}
