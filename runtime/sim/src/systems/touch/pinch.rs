//! Two fingers that move together or apart.

use glam::Vec2;

use super::{Notice, Projection, carry, drag, hears, pan_zoom, pick, slop, track};
use crate::core::entity::Entity;
use crate::core::math::{Angle, MinMax};
use crate::scene::state::{Pinch, Pointer, Stroke};
use crate::scene::{PINCH, PointerEvent, World};

/// Two fingers never land at once. For this long, one that has begun to drag an entity can still join a pinch.
const GRACE: f32 = 0.25;

/// What a pinch has done in this step. Points are in pixels of the view.
pub(super) struct Motion {
    pub from: Vec2,
    pub to: Vec2,
    pub factor: f32,
    twist: f32,
}

pub(super) fn motion(world: &World, pinch: Pinch) -> Motion {
    let [a, b] = pinch.fingers.map(|id| &world.state.pointers.all[id]);
    let (now, to) = (b.screen - a.screen, (a.screen + b.screen) * 0.5);
    let before = now - (b.moved - a.moved);
    // Fingers that meet would otherwise zoom without bound.
    let [now_apart, before_apart] = [now, before].map(|span| span.length().at_least(slop(world)));
    let turned = if now == before { 0.0 } else { (Angle::of(now) - Angle::of(before)).to_degrees() };
    Motion { from: to - (a.moved + b.moved) * 0.5, to, factor: now_apart / before_apart, twist: turned }
}

/// Starts a pinch once one of two free fingers moves, if anything would hear it. Until then each can still tap.
pub(super) fn begin(world: &mut World) {
    let pointers = &world.state.pointers;
    let free = pointers.down().filter(|&id| {
        let finger = &pointers.all[id];
        let drags_entity = finger.stroke == Stroke::Dragging && finger.target_drags;
        finger.stroke != Stroke::Spent
            && (!drags_entity || finger.age <= GRACE || hears(world, finger.target, PointerEvent::is_pinch))
    });
    let Some(first) = pointers.oldest(free.clone()).filter(|_| pointers.pinch.is_none()) else { return };
    let Some(second) = pointers.oldest(free.filter(|&id| id != first)) else { return };
    let (fingers, [a, b]) = ([first, second], [first, second].map(|id| pointers.all[id]));
    let has_spread = (a.screen.distance(b.screen) - a.start.distance(b.start)).abs() > slop(world);
    let is_resting =
        |finger: &Pointer| finger.stroke == Stroke::Pressing && !drag::has_strayed(world, finger);
    if is_resting(&a) && is_resting(&b) && !has_spread {
        return;
    }
    let points = [(a.world + b.world) * 0.5, a.world, b.world];
    let mut under = points.into_iter().map(|point| pick::hearing(world, point, PointerEvent::is_pinch));
    let target = under.find(|&entity| entity != Entity::NONE).unwrap_or(Entity::NONE);
    let is_heard = target != Entity::NONE
        || world.level.pointers.scene.hears(PointerEvent::is_pinch)
        || pan_zoom::settings(world).is_some();
    let takes_drag = |finger: &Pointer| match finger.stroke {
        Stroke::Pressing => drag::hold_needed(world, finger) == Some(0.0),
        stroke => stroke == Stroke::Dragging && finger.target_drags,
    };
    // A crowded map has no free ground to pinch, so fingers that land together are the camera's whatever they are on.
    let is_cameras = pan_zoom::settings(world).is_some() && (a.age - b.age).abs() <= GRACE;
    if !is_heard || takes_drag(&a) && takes_drag(&b) && a.target != b.target && !is_cameras {
        return;
    }
    for id in fingers {
        let finger = world.state.pointers.all[id];
        let stays = carry::draggable(world, finger.target)
            .is_some_and(|(_, own)| own.onto.is_empty() && !own.returns);
        if stays && finger.target == target {
            drag::end(world, id)
        } else {
            drag::abandon(world, id)
        }
        let moved =
            if finger.stroke == Stroke::Pressing { finger.screen - finger.start } else { finger.moved };
        world.state.pointers.all[id] = Pointer { stroke: Stroke::Pinching, moved, carry: None, ..finger };
    }
    let pinch = Pinch { fingers, target };
    let start = motion(world, pinch).from;
    let world_start = Projection::of(world).to_world(start);
    world.state.pointers.all[PINCH] = Pointer { screen: start, start, world_start, ..Pointer::default() };
    world.state.pointers.pinch = Some(pinch);
}

pub(super) fn advance(world: &mut World, seconds: f32) {
    world.state.pointers.twist = 0.0;
    let Some(pinch) = world.state.pointers.pinch else { return };
    let Motion { from, to, factor, twist } = motion(world, pinch);
    let (point, pointers) = (Projection::of(world).to_world(to), &mut world.state.pointers);
    track(&mut pointers.all[PINCH], to, seconds);
    (pointers.all[PINCH].world, pointers.twist) = (point, twist);
    if factor != 1.0 || twist != 0.0 || from != to {
        let what = PointerEvent::Pinch { apart: (factor != 1.0).then_some(factor > 1.0) };
        Notice { what, pointer: PINCH, other: pinch.target, amount: factor.into() }.send(world, pinch.target);
    }
}

/// A finger lifts. If it was pinching the camera, the other goes on panning.
pub(super) fn leave(world: &mut World, id: usize) {
    let pointers = &mut world.state.pointers;
    if let Some(pinch) = pointers.pinch.take_if(|pinch| pinch.fingers.contains(&id))
        && pinch.target != Entity::NONE
    {
        pinch.fingers.into_iter().for_each(|id| pointers.all[id].stroke = Stroke::Spent);
    }
}
