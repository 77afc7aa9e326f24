//! A finger from coming down to lifting: taps, long presses and swipes.

use glam::Vec2;
use tickloft_shared::game::Way;
use tickloft_shared::ids::Tags;
use tickloft_shared::replay::{Touch, Touches};

use super::{LONG_PRESS, Notice, Projection, drag, pan_zoom, pick, pinch, slop, track};
use crate::core::math::Rect;
use crate::scene::state::{LastTap, Pointer, Stroke};
use crate::scene::{PointerEvent, World};

/// A second tap is a double tap within this time, and this many times the slop.
const DOUBLE_TAP: (f32, f32) = (0.35, 4.0);
/// A swipe covers this many times the slop, and lifts at so many of the view's shorter side a second.
const SWIPE: (f32, f32) = (2.0, 0.5);

/// Brings fingers down and moves them.
pub(super) fn begin_step(world: &mut World, touches: &Touches, seconds: f32) {
    let pointers = &mut world.state.pointers;
    let aged = pointers.last_tap.map(|tap| LastTap { age: tap.age + seconds, ..tap });
    pointers.last_tap = aged.filter(|tap| tap.age <= DOUBLE_TAP.0);
    for (id, &touch) in touches.fingers.iter().enumerate() {
        let finger = &mut world.state.pointers.all[id];
        match touch {
            _ if !finger.is_down() => (finger.carry, finger.moved) = (None, Vec2::ZERO),
            // A lift is reported on its own, and says nothing of the finger's speed.
            Some(Touch::Up(at)) if at == finger.screen => finger.moved = Vec2::ZERO,
            Some(Touch::Move(at) | Touch::Up(at)) => track(finger, at, seconds),
            None => track(finger, finger.screen, seconds),
            Some(Touch::Cancel | Touch::Down(_) | Touch::DownOnScreen(_)) => {
                drag::abandon(world, id);
                lift(world, id);
            }
        }
        if let Some(Touch::Down(at)) = touch {
            come_down(world, id, at);
        }
    }
}

fn come_down(world: &mut World, id: usize, screen: Vec2) {
    let view = Rect { min: Vec2::ZERO, max: world.state.run.input.view };
    if !view.contains(screen) || world.state.menus.covers(world.level, screen) {
        return;
    }
    let point = Projection::of(world).to_world(screen);
    let target = pick::touchable(world, point, PointerEvent::follows_press);
    let touched = if world.find(target).is_some() { target } else { pick::tagged(world, point, Tags::NONE) };
    world.state.pointers.all[id] = Pointer {
        stroke: Stroke::Pressing,
        screen,
        start: screen,
        world: point,
        world_start: point,
        target,
        touched,
        cannot_tap: pan_zoom::catch(world),
        ..Pointer::default()
    };
    tell(world, id, PointerEvent::Down);
}

/// For a finger that is down.
pub(super) fn end_step(world: &mut World, id: usize, touch: Option<Touch>) {
    let finger = world.state.pointers.all[id];
    if matches!(touch, Some(Touch::Up(_))) {
        match finger.stroke {
            Stroke::Pressing if !finger.cannot_tap => tap(world, id),
            Stroke::Dragging => {
                swipe(world, id);
                drag::release(world, id);
            }
            _ => {}
        }
        lift(world, id);
    } else if finger.stroke == Stroke::Pressing && finger.age >= LONG_PRESS && !finger.long_pressed {
        // Where nothing waits for a long press, a slow tap is still a tap.
        let heard = tell(world, id, PointerEvent::LongPress);
        let finger = &mut world.state.pointers.all[id];
        (finger.long_pressed, finger.cannot_tap) = (true, finger.cannot_tap || heard);
    }
}

fn tap(world: &mut World, id: usize) {
    let Pointer { target, screen, .. } = world.state.pointers.all[id];
    tell(world, id, PointerEvent::Tap);
    let reach = DOUBLE_TAP.1 * slop(world);
    match world.state.pointers.last_tap.take() {
        Some(last) if last.target == target && last.screen.distance(screen) <= reach => {
            tell(world, id, PointerEvent::DoubleTap);
        }
        _ => world.state.pointers.last_tap = Some(LastTap { target, screen, age: 0.0 }),
    }
}

fn swipe(world: &mut World, id: usize) {
    let finger = world.state.pointers.all[id];
    let travel = finger.screen - finger.start;
    let is_fast =
        finger.velocity.dot(travel.normalize_or_zero()) >= SWIPE.1 * world.state.run.input.view.min_element();
    if is_fast && travel.length() >= SWIPE.0 * slop(world) {
        let notice = Notice::of_finger(world, PointerEvent::Swipe(Way::of(travel)), id);
        if !notice.to_entity(world, finger.target) && !finger.target_drags {
            notice.to_scene(world);
        }
    }
}

fn lift(world: &mut World, id: usize) {
    pinch::leave(world, id);
    tell(world, id, PointerEvent::Up);
    world.state.pointers.all[id].stroke = Stroke::Up;
    world.state.pointers.latest = Some(id);
}

fn tell(world: &mut World, id: usize, what: PointerEvent) -> bool {
    Notice::of_finger(world, what, id).send(world, world.state.pointers.all[id].target)
}
