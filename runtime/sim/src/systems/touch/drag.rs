//! A finger's drag, which is its target's if that takes drags, and otherwise the scene's.

use glam::Vec2;
use tickloft_shared::ids::Tags;
use tickloft_shared::replay::MAX_FINGERS;

use super::{Notice, carry, hears, pan_zoom, pick, slop};
use crate::core::entity::Entity;
use crate::scene::state::{Pointer, Stroke};
use crate::scene::{EventKind, PointerEvent, World};

/// How long a finger must have rested for its target to take its drag. None if the target takes none.
pub(super) fn hold_needed(world: &World, finger: &Pointer) -> Option<f32> {
    let hold = carry::draggable(world, finger.target).map(|(_, draggable)| draggable.hold);
    hold.or(hears(world, finger.target, PointerEvent::is_drag).then_some(0.0))
}

pub(super) fn has_strayed(world: &World, finger: &Pointer) -> bool {
    finger.screen.distance(finger.start) > slop(world)
}

/// Turns a press into a drag once it has moved, or has rested for as long as its target asks.
pub(super) fn begin(world: &mut World, id: usize) {
    let finger = world.state.pointers.all[id];
    if finger.stroke != Stroke::Pressing {
        return;
    }
    let hold = hold_needed(world, &finger).filter(|&hold| finger.age >= hold);
    if !has_strayed(world, &finger) && hold.is_none_or(|hold| hold == 0.0) {
        return;
    }
    let pointers = &mut world.state.pointers;
    let holds_same = |other: &Pointer| {
        other.stroke == Stroke::Dragging && other.target_drags && other.target == finger.target
    };
    if hold.is_some() && pointers.all.iter().any(holds_same) {
        pointers.all[id].stroke = Stroke::Spent;
        return;
    }
    // What it covered as a press counts, so that whatever it drags stays under it.
    let moved = finger.screen - finger.start;
    pointers.all[id] = Pointer { stroke: Stroke::Dragging, target_drags: hold.is_some(), moved, ..finger };
    tell(world, id, Notice::of_finger(world, PointerEvent::DragStart, id));
    if hold.is_some() {
        carry::pick_up(world, id);
    }
}

pub(super) fn advance(world: &mut World, id: usize) {
    let finger = world.state.pointers.all[id];
    if finger.stroke != Stroke::Dragging {
        return;
    }
    // Its target has gone, or is `Draggable` no longer.
    if finger.target_drags && world.find(finger.target).is_none()
        || finger.carry.is_some() && carry::draggable(world, finger.target).is_none()
    {
        return abandon(world, id);
    }
    carry::follow(world, id);
    if finger.moved != Vec2::ZERO {
        tell(world, id, Notice::of_finger(world, PointerEvent::Drag, id));
    }
}

/// The finger lifts.
pub(super) fn release(world: &mut World, id: usize) {
    let finger = world.state.pointers.all[id];
    if !finger.target_drags {
        pan_zoom::fling(world, id);
    }
    if world.state.menus.covers(world.level, finger.screen) {
        return abandon(world, id);
    }
    let dragged = if finger.target_drags { finger.target } else { Entity::NONE };
    let draggable = carry::draggable(world, dragged).map(|(_, draggable)| draggable);
    let onto = draggable.map_or(Tags::NONE, |draggable| draggable.onto);
    let under = pick::drop_target(world, finger.world, dragged, onto);
    tell(world, id, Notice { other: under, ..Notice::of_finger(world, PointerEvent::Drop, id) });
    let is_refused = !onto.is_empty() && under == Entity::NONE;
    if finger.target_drags && !is_refused {
        Notice { other: dragged, ..Notice::of_finger(world, PointerEvent::Receive, id) }.send(world, under);
    }
    end(world, id);
    if is_refused || draggable.is_some_and(|draggable| draggable.returns) {
        carry::send_back(world, id);
    }
}

/// Ends a finger's drag, if it has one, and leaves what it held where that is.
pub(super) fn end(world: &mut World, id: usize) {
    if world.state.pointers.all[id].stroke == Stroke::Dragging {
        carry::put_down(world, id);
        tell(world, id, Notice::of_finger(world, PointerEvent::DragEnd, id));
        world.state.pointers.all[id].stroke = Stroke::Spent;
    }
}

/// Ends it with no drop, and sends what it held back.
pub(super) fn abandon(world: &mut World, id: usize) {
    end(world, id);
    carry::send_back(world, id);
}

/// For a script: abandons the drag of the finger whose event it is handling, or else every drag.
pub(crate) fn cancel_drag(world: &mut World) {
    let handling = world.state.pointers.handling.filter(|&id| id < MAX_FINGERS);
    for id in handling.map_or(0..MAX_FINGERS, |id| id..id + 1) {
        for event in world.state.events.iter_mut() {
            if let EventKind::Pointer { what, pointer, .. } = event.what
                && matches!(what, PointerEvent::Drag | PointerEvent::Drop | PointerEvent::Receive)
                && usize::from(pointer) == id
            {
                event.what = EventKind::Cancelled;
            }
        }
        abandon(world, id);
    }
}

fn tell(world: &mut World, id: usize, notice: Notice) {
    match world.state.pointers.all[id] {
        Pointer { target_drags: true, target, .. } => notice.to_entity(world, target),
        _ => notice.to_scene(world),
    };
}
