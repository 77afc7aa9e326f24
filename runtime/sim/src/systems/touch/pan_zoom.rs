//! `PanZoom`: moves the camera so that the point under the fingers stays under them.

use glam::Vec2;
use tickloft_shared::game::PanZoom;

use super::pinch::{self, Motion};
use super::{Projection, screen_pointer};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{MinMax, closing};
use crate::scene::World;
use crate::scene::state::{Pointer, Stroke};
use crate::systems::motion::camera;

/// In the view's shorter sides a second: a flicked camera stops below the first speed, and above the second a finger
/// that stops it taps nothing.
const AT_REST: f32 = 0.02;
const FLYING: f32 = 0.35;

pub(super) fn settings(world: &World) -> Option<PanZoom> {
    let tables = world.tables.iter().filter(|table| table.prefab.pan_zoom.exists());
    let mut rows =
        tables.flat_map(|table| (0..table.len()).map(|row| EntityRow { pool: table.prefab.pool, row }));
    rows.find_map(|at| Some(*world.fields(at, |prefab| &prefab.pan_zoom)?))
}

/// `wheel` is the notches that no entity has taken.
pub(super) fn advance(world: &mut World, wheel: f32, seconds: f32) {
    let fling = world.state.pointers.fling.take();
    let Some(settings) = settings(world) else { return };
    let pointers = &world.state.pointers;
    let pans = |&id: &usize| match pointers.all[id] {
        Pointer { stroke: Stroke::Dragging, target_drags, .. } => !target_drags,
        Pointer { stroke, .. } => stroke == Stroke::Pinching && pointers.pinch.is_none(),
    };
    if let Some(pinch) = pointers.pinch.filter(|pinch| pinch.target == Entity::NONE) {
        let Motion { from, to, factor, .. } = pinch::motion(world, pinch);
        carry_view(world, settings, from, to, factor);
    } else if let Some(id) = pointers.oldest(pointers.down().filter(pans)) {
        let Pointer { screen, moved, .. } = pointers.all[id];
        carry_view(world, settings, screen - moved, screen, 1.0);
    } else if let Some((velocity, left_at)) = fling
        // Otherwise a script has taken the camera.
        && world.state.now.camera.held == Some((left_at, 0.0))
        && velocity.length() > AT_REST * world.state.run.input.view.min_element()
    {
        let velocity = velocity * (1.0 - closing(settings.glide, seconds));
        carry_view(world, settings, Vec2::ZERO, velocity * seconds, 1.0);
        let center = world.state.now.camera.center;
        // It has stopped along any edge of the bounds that it has met.
        let velocity = Vec2::select(center.cmpeq(left_at), Vec2::ZERO, velocity);
        world.state.pointers.fling = Some((velocity, center));
    }
    if wheel != 0.0 {
        let point = screen_pointer(world);
        carry_view(world, settings, point, point, libm::powf(settings.wheel, -wheel));
    }
}

/// Zooms by a factor, and brings what is shown at one point of the view to another.
fn carry_view(world: &mut World, settings: PanZoom, from: Vec2, to: Vec2, factor: f32) {
    let (view, before) = (world.state.run.input.view, world.state.now.camera.zoom);
    let filling = world.bounds().map_or(0.0, |bounds| (view / bounds.size()).max_element());
    let widest = settings.min_zoom.at_least(filling.at_most(world.level.settings().camera.zoom));
    // A zoom that something else has taken out of range does not jump back into it.
    let zoom = (before * factor).at_most(settings.max_zoom.at_least(before)).at_least(widest.at_most(before));
    if zoom == before && (from == to || !settings.pan) {
        return;
    }
    let center = match settings.pan {
        true => Projection::of(world).to_world(from) - (to - view * 0.5) / zoom,
        false => world.state.now.camera.center,
    };
    let center = camera::confine(world, center, zoom);
    let camera = &mut world.state.now.camera;
    (camera.center, camera.zoom) = (center, zoom);
    if zoom != before {
        camera.zooming = None;
    }
    if settings.pan {
        camera.held = Some((center, 0.0));
    }
}

/// A finger that was panning lifts.
pub(super) fn fling(world: &mut World, id: usize) {
    if settings(world).is_some_and(|settings| settings.pan) && world.state.pointers.down().count() == 1 {
        let pointers = &mut world.state.pointers;
        pointers.fling = Some((pointers.all[id].velocity, world.state.now.camera.center));
    }
}

/// A finger comes down, and stops the camera. Says whether that was moving fast.
pub(super) fn catch(world: &mut World) -> bool {
    let flying = FLYING * world.state.run.input.view.min_element();
    world.state.pointers.fling.take().is_some_and(|(velocity, _)| velocity.length() > flying)
}
