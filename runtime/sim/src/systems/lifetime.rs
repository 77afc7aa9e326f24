//! Removes what has lived long enough, or has left the view for good.

use glam::Vec2;

use crate::world::World;

pub(crate) fn expire(world: &mut World) {
    world.each(
        |kind| &kind.lifetime,
        |world, at, lifetime| {
            if world.age(at) >= world.level.ticks(lifetime.seconds) {
                world.doom(at);
            }
        },
    );
}

pub(crate) fn remove_off_screen(world: &mut World) {
    let (view, dt) = (world.view(), world.level.dt);
    let scrolled = world.state.now.camera.velocity * dt;
    world.each(
        |kind| &kind.off_screen,
        |world, at, off_screen| {
            let (table, near) = (&world.tables[at.pool], view.grown(Vec2::splat(off_screen.margin)));
            let position = table.position[at.row];
            if !near.contains(position) {
                let step = table.moved(at.row)
                    + table.velocity.get(at.row).map_or(Vec2::ZERO, |&velocity| velocity * dt)
                    - scrolled;
                // A sway on top of its way in must not count as leaving, so each side is judged by itself.
                let outside = position - near.clamp(position);
                if step.dot(outside) > 0.0 && (step * outside).min_element() >= 0.0 || step == Vec2::ZERO {
                    world.doom(at);
                }
            }
        },
    );
}
