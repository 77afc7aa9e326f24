//! The mouse with no button down, its wheel, and what the pointer is over.

use glam::Vec2;
use tickloft_shared::ids::Tags;

use super::{Notice, Projection, pick, screen_pointer, track};
use crate::core::entity::Entity;
use crate::scene::{CURSOR, PointerEvent, World};

pub(super) fn follow_cursor(world: &mut World, cursor: Option<Vec2>, seconds: f32) {
    let (projection, pointers) = (Projection::of(world), &mut world.state.pointers);
    let Some(screen) = cursor else { return };
    let own = &mut pointers.all[CURSOR];
    // It has only now come into the window.
    if pointers.latest != Some(CURSOR) {
        own.screen = screen;
    }
    track(own, screen, seconds);
    own.world = projection.to_world(screen);
    (own.start, own.world_start) = (own.screen, own.world);
    pointers.latest = Some(CURSOR);
}

/// Gives the notches that are left for the camera.
pub(super) fn turn_wheel(world: &mut World, notches: f32) -> f32 {
    if notches == 0.0 {
        return 0.0;
    }
    let screen = screen_pointer(world);
    if world.state.menus.covers(world.level, screen) {
        return 0.0;
    }
    let point = Projection::of(world).to_world(screen);
    let cursor = &mut world.state.pointers.all[CURSOR];
    (cursor.screen, cursor.world) = (screen, point);
    let target = pick::hearing(world, point, |what| matches!(what, PointerEvent::Wheel { .. }));
    let what = PointerEvent::Wheel { up: Some(notches < 0.0) };
    let notice = Notice {
        what,
        pointer: CURSOR,
        other: pick::tagged(world, point, Tags::NONE),
        amount: notches.into(),
    };
    if notice.to_entity(world, target) {
        return 0.0;
    }
    notice.to_scene(world);
    notches
}

pub(super) fn advance(world: &mut World, has_cursor: bool) {
    if !world.level.pointers.hovers {
        return;
    }
    let pointers = &world.state.pointers;
    let id = pointers.oldest(pointers.down()).or(has_cursor.then_some(CURSOR));
    let screen =
        id.map(|id| pointers.all[id].screen).filter(|&at| !world.state.menus.covers(world.level, at));
    let hovered = screen.map_or(Entity::NONE, |screen| {
        let point = Projection::of(world).to_world(screen);
        match pick::touchable(world, point, |what| what.is_hover() || what.follows_press()) {
            Entity::NONE => pick::tagged(world, point, Tags::NONE),
            listener => listener,
        }
    });
    let pointer = id.or(pointers.latest).unwrap_or(CURSOR);
    let before = std::mem::replace(&mut world.state.pointers.hovered, hovered);
    for (what, entity) in [(PointerEvent::Unhover, before), (PointerEvent::Hover, hovered)] {
        if before != hovered && entity != Entity::NONE {
            Notice { what, pointer, other: entity, amount: 0.0 }.send(world, entity);
        }
    }
}
