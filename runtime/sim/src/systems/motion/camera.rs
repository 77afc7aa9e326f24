//! The logical camera. It moves in steps, so it follows the same way at any frame rate, and rules can see it.

use glam::Vec2;
use tickloft_shared::game::Ease;

use crate::core::math::{Rect, closing, ease};
use crate::scene::World;
use crate::scene::state::Zooming;

/// The look-ahead swings to a new direction with this half-life, so that a twitch does not jerk the view.
const LEAD_HALF_LIFE: f32 = 0.2;

/// The middle of what it follows, and how fast that moves.
fn target(world: &World) -> Option<(Vec2, Vec2)> {
    let (mut position, mut moved, mut count) = (Vec2::ZERO, Vec2::ZERO, 0.0);
    for at in world.tagged(world.level.settings().camera.follow) {
        position += world.place(at);
        moved += world.tables[at.pool].moved(at.row);
        count += 1.0;
    }
    (count > 0.0).then(|| (position / count, moved * world.level.rate / count))
}

pub(crate) fn confine(world: &World, center: Vec2, zoom: f32) -> Vec2 {
    world
        .bounds()
        .map_or(center, |bounds| bounds.shrunk(world.state.run.input.view * (0.5 / zoom)).clamp(center))
}

/// A scene opens on its target rather than swooping to it.
pub(crate) fn cut_to_target(world: &mut World) {
    let mut camera = world.state.now.camera;
    camera.focus = target(world).map_or(camera.center, |(position, _)| position);
    camera.center = confine(world, camera.focus, camera.zoom);
    camera.keep_previous();
    world.state.now.camera = camera;
}

pub(crate) fn follow(world: &mut World) {
    let (fields, dt) = (world.level.settings().camera, world.level.dt);
    let mut camera = world.state.now.camera;
    if let Some(zooming) = camera.zooming.take().map(|zooming| Zooming { done: zooming.done + 1, ..zooming })
    {
        // By ratio, so that it seems as fast close up as far off.
        let share = ease(Ease::InOut, zooming.done as f32 / zooming.ticks as f32);
        camera.zoom = zooming.to * libm::powf(zooming.from / zooming.to, 1.0 - share);
        camera.zooming = (zooming.done < zooming.ticks).then_some(zooming);
    }
    if world.state.timelines.holds_camera {
        camera.center = confine(world, camera.center, camera.zoom);
        camera.velocity = (camera.center - camera.previous.0) * world.level.rate;
        world.state.now.camera = camera;
        return;
    }
    let mut center = camera.center;
    if let Some((point, half_life)) = camera.held {
        center += (confine(world, point, camera.zoom) - center) * closing(half_life, dt);
    } else if let Some((position, velocity)) = target(world) {
        camera.focus = Rect::around(position, fields.dead_zone * 0.5).clamp(camera.focus);
        // Unbounded, a target that the view's edge pushes along would push the view ever faster.
        let most = world.state.run.input.view / camera.zoom;
        camera.lead +=
            ((velocity * fields.look_ahead).clamp(-most, most) - camera.lead) * closing(LEAD_HALF_LIFE, dt);
        center += (confine(world, camera.focus + camera.lead, camera.zoom) - center)
            * closing(fields.smoothing, dt);
    }
    // Along an axis that scrolls, it follows nothing.
    let scroll = if camera.held.is_some() { Vec2::ZERO } else { camera.scroll };
    let center = Vec2::select(scroll.cmpeq(Vec2::ZERO), center, camera.center + scroll * dt);
    let center = confine(world, center, camera.zoom);
    camera.velocity = (center - camera.center) * world.level.rate;
    camera.center = center;
    world.state.now.camera = camera;
}
