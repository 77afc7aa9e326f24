//! A widget that is dragged, and dropped on another widget or on the world.

use glam::Vec2;
use tickloft_shared::bytecode::{WidgetEvent, button_key};
use tickloft_shared::game::Action;
use tickloft_shared::ids::Tags;

use super::interact::enter_copies;
use crate::core::entity::Entity;
use crate::core::math::MinMax;
use crate::scene::state::{DraggedWidget, Pointer, PointerCapture, Stroke};
use crate::scene::{Event, EventKind, PointerEvent, WIDGET, World};
use crate::systems::rules::actions::{self, Cause};
use crate::systems::touch::{self, LONG_PRESS, Notice, Projection, RETURN_SECONDS, pick};

/// What lies under a dragged widget.
enum Target {
    /// A tree and a node that accept it.
    Widget(usize, usize),
    Nothing,
    World,
}

/// The widget that a finger has, and that finger.
fn in_hand(world: &World) -> Option<(DraggedWidget, usize)> {
    world.state.menus.dragged.and_then(|dragged| Some((dragged, dragged.finger?)))
}

/// The widget that a finger is pressing, if it could drag it.
fn draggable(world: &World, capture: PointerCapture) -> Option<usize> {
    capture.control.filter(|&node| world.level.trees[capture.tree].nodes[node].draggable)
}

pub(super) fn begin_step(world: &mut World) {
    let seconds = touch::real_seconds(world);
    for finger in 0..world.state.menus.captures.len() {
        if let Some(capture) =
            world.state.menus.captures[finger].filter(|&own| draggable(world, own).is_some())
        {
            world.state.menus.captures[finger] =
                Some(PointerCapture { held: capture.held + seconds, ..capture });
        }
    }
    let Some(dragged) = &mut world.state.menus.dragged else { return };
    dragged.offset_before = dragged.offset;
    if dragged.finger.is_none() {
        let left = (dragged.seconds_left - seconds).at_least(0.0);
        let share = left / std::mem::replace(&mut dragged.seconds_left, left);
        dragged.offset *= share * share;
        world.state.menus.dragged.take_if(|_| left == 0.0);
    }
}

/// Lets go of a widget whose finger or screen has gone, or which is no longer shown and enabled.
pub(super) fn end_step(world: &mut World) {
    let Some((DraggedWidget { tree, node, offset, offset_before, .. }, finger)) = in_hand(world) else {
        return;
    };
    if offset == offset_before {
        move_pointer(world, world.state.pointers.all[WIDGET].screen);
    }
    let menus = &world.state.menus;
    let layout_box = &menus.laid_out[tree].boxes[node];
    let is_held = menus.captures[finger].is_some_and(|own| own.scrolling && own.list.is_none());
    if !(is_held && layout_box.shown && layout_box.enabled) {
        cancel_widget_drag(world);
    }
}

fn move_pointer(world: &mut World, to: Vec2) {
    let (seconds, point) = (touch::real_seconds(world), Projection::of(world).to_world(to));
    let pointer = &mut world.state.pointers.all[WIDGET];
    touch::track(pointer, to, seconds);
    pointer.world = point;
}

/// A finger on a screen is at a point. Says whether it is dragging a widget.
pub(super) fn follow(world: &mut World, finger: usize, point: Vec2) -> bool {
    let Some(capture) = world.state.menus.captures[finger] else { return false };
    if let Some(node) = draggable(world, capture).filter(|_| in_hand(world).is_none()) {
        // Along a list that scrolls, a finger scrolls it, unless it has rested first.
        let travel = (point - capture.start).abs();
        let axis = capture.list.map(|list| world.level.widget_at(capture.tree, list).scroll_axis());
        let scrolls = axis.is_some_and(|axis| travel[axis] > travel[1 - axis]) && capture.held < LONG_PRESS;
        if travel.length() > touch::slop(world) && !scrolls {
            pick_up(world, finger, capture, node, point);
        }
    }
    let Some((dragged, _)) = in_hand(world).filter(|&(_, own)| own == finger) else { return false };
    if point != world.state.pointers.all[WIDGET].screen {
        move_pointer(world, point);
    }
    let over =
        if let Target::Widget(tree, node) = target(world, dragged) { Some((tree, node)) } else { None };
    world.state.menus.dragged = Some(DraggedWidget { offset: point - capture.start, over, ..dragged });
    true
}

fn pick_up(world: &mut World, finger: usize, capture: PointerCapture, node: usize, point: Vec2) {
    let PointerCapture { tree, start, .. } = capture;
    let world_start = Projection::of(world).to_world(start);
    world.state.pointers.all[WIDGET] =
        Pointer { stroke: Stroke::Dragging, screen: start, start, world_start, ..Pointer::default() };
    move_pointer(world, point);
    let menus = &mut world.state.menus;
    // As one that scrolls, it presses nothing when it lifts.
    menus.captures[finger] = Some(PointerCapture { control: None, list: None, scrolling: true, ..capture });
    menus.dragged_copy = world.level.copy_number(tree, node);
    menus.dragged = Some(DraggedWidget {
        tree,
        node,
        finger: Some(finger),
        offset: Vec2::ZERO,
        offset_before: Vec2::ZERO,
        over: None,
        seconds_left: RETURN_SECONDS,
    });
    announce(
        world,
        (tree, node),
        WidgetEvent::Drag,
        &world.level.widget_at(tree, node).widget.drag,
        Entity::NONE,
    );
}

fn target(world: &World, dragged: DraggedWidget) -> Target {
    let (level, menus, point) = (world.level, &world.state.menus, world.state.pointers.all[WIDGET].screen);
    let name = &level.widget_at(dragged.tree, dragged.node).widget.name;
    let own = dragged.node..level.trees[dragged.tree].nodes[dragged.node].end;
    for tree in menus.stack.iter().rev().filter(|shown| !shown.closing).map(|shown| shown.tree) {
        let accepts = |node: usize| {
            let part = level.widget_at(tree, node);
            part.node.receives
                && menus.laid_out[tree].boxes[node].enabled
                && (part.widget.accepts.is_empty() || part.widget.accepts.contains(name))
                && !(tree == dragged.tree && own.contains(&node))
        };
        if let Some(node) = menus.under(level, tree, point, accepts) {
            return Target::Widget(tree, node);
        } else if menus.screen_covers(level, tree, point) {
            return Target::Nothing;
        }
    }
    let in_view = point.cmpge(Vec2::ZERO).all() && point.cmple(world.state.run.input.view).all();
    if in_view { Target::World } else { Target::Nothing }
}

/// A finger on a screen lifts.
pub(super) fn release(world: &mut World, finger: usize) {
    let is_held = world.state.menus.captures[finger].is_some();
    let Some((dragged, _)) = in_hand(world).filter(|&(_, own)| own == finger && is_held) else { return };
    let (level, source) = (world.level, (dragged.tree, dragged.node));
    let is_taken = match target(world, dragged) {
        Target::Widget(tree, node) => {
            enter_copies(world, dragged.tree, dragged.node);
            let actions = &level.widget_at(tree, node).widget.receive;
            announce(world, (tree, node), WidgetEvent::Receive, actions, Entity::NONE)
        }
        Target::World => {
            let point = world.state.pointers.all[WIDGET].world;
            let under = pick::drop_target(world, point, Entity::NONE, Tags::NONE);
            let actions = &level.widget_at(dragged.tree, dragged.node).widget.drop;
            let amount = world.state.menus.dragged_copy;
            let notice = Notice { what: PointerEvent::Receive, pointer: WIDGET, other: Entity::NONE, amount };
            announce(world, source, WidgetEvent::Drop, actions, under) | notice.to_entity(world, under)
        }
        Target::Nothing => false,
    };
    cancel_widget_drag(world);
    // One that has been taken is back in its place at once, until a script refuses it.
    if let Some(dragged) = world.state.menus.dragged.as_mut().filter(|_| is_taken) {
        dragged.seconds_left = f32::MIN_POSITIVE;
    }
}

/// Ends the drag, if there is one, and sends the widget back.
pub(crate) fn cancel_widget_drag(world: &mut World) {
    let Some(dragged) = &mut world.state.menus.dragged else { return };
    let (source, was_held) = ((dragged.tree, dragged.node), dragged.finger.take().is_some());
    (dragged.over, dragged.seconds_left) = (None, RETURN_SECONDS);
    if was_held {
        world.state.pointers.all[WIDGET].stroke = Stroke::Up;
        world.state.pointers.latest = Some(WIDGET);
        tell_scripts(world, source, WidgetEvent::DragEnd, Entity::NONE);
    }
}

/// Does a widget's actions, and tells the scripts that wait for it. Says whether there were either.
fn announce(
    world: &mut World,
    at: (usize, usize),
    event: WidgetEvent,
    actions: &[Action],
    other: Entity,
) -> bool {
    enter_copies(world, at.0, at.1);
    let cause = Cause { me: None, other: world.find(other), amount: world.level.copy_number(at.0, at.1) };
    world.state.pointers.handling = Some(WIDGET);
    actions.iter().for_each(|action| actions::run(world, action, cause));
    world.state.pointers.handling = None;
    tell_scripts(world, at, event, other) || !actions.is_empty()
}

fn tell_scripts(world: &mut World, (tree, node): (usize, usize), event: WidgetEvent, other: Entity) -> bool {
    let (level, amount) = (world.level, world.level.copy_number(tree, node));
    let key = button_key(&level.widget_at(tree, node).widget.name);
    level.awaits_widget(event, key)
        && world.state.events.push(Event { other, amount, ..Event::to_scene(EventKind::Widget(event, key)) })
}
