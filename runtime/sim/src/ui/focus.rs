//! Works the top menu with keys, a gamepad or a wheel.

use glam::Vec2;
use tickloft_shared::game::WidgetKind;
use tickloft_shared::replay::Key;

use super::field;
use super::interact::{announce, enter_copies, press, run, slide};
use crate::core::math::{MinMax, Rect};
use crate::scene::World;
use crate::scene::level::Level;
use crate::scene::state::{Editing, Menus, OpenScreen};

/// A key or a notch of the wheel scrolls a list by this share of its window.
const NOTCH: f32 = 0.25;

fn controls<'a>(level: &'a Level, menus: &'a Menus, tree: usize) -> impl Iterator<Item = usize> + Clone + 'a {
    let boxes = menus.laid_out[tree].boxes.iter().enumerate();
    boxes
        .filter(move |&(node, layout_box)| {
            layout_box.shown && layout_box.enabled && level.widget_at(tree, node).is_control()
        })
        .map(|(node, _)| node)
}

/// Gives the focus to the first control, when it has none or its own has gone.
pub(super) fn keep(level: &Level, menus: &mut Menus, at: usize) {
    let OpenScreen { tree, focus, .. } = menus.stack[at];
    let boxes = &menus.laid_out[tree].boxes;
    if focus.is_some_and(|node| boxes[node].shown && boxes[node].enabled) {
        return;
    }
    // Of a widget's copies, the one that its value names comes first: the level that was played last.
    let rank = |&node: &usize| (!level.widget_at(tree, node).widget.focus, !boxes[node].current);
    let first = controls(level, menus, tree).min_by_key(rank);
    menus.stack[at].focus = first;
    if let Some(node) = first.filter(|&node| level.widget_at(tree, node).widget.focus) {
        bring_into_view(level, menus, tree, node);
    }
}

/// A key while a text field has the keyboard. Its value is up to date, whichever way the typing ends.
fn key_in_field(world: &mut World, pressed: Key, tree: usize, node: usize) {
    if matches!(pressed, Key::Confirm | Key::Back | Key::Next) {
        world.state.menus.set_editing(None);
    }
    if pressed == Key::Confirm {
        enter_copies(world, tree, node);
        announce(world, tree, node);
    } else if pressed == Key::Next {
        key(world, pressed);
        let top = world.state.menus.top_menu(world.level).map(|top| world.state.menus.stack[top]);
        if let Some((tree, next)) = top.and_then(|top| Some((top.tree, top.focus?)))
            && world.level.widget_at(tree, next).widget.is_text_field()
        {
            field::begin(world, tree, next);
        }
    }
}

pub(super) fn key(world: &mut World, key: Key) {
    if let Some(Editing { tree, node, .. }) = world.state.menus.editing {
        return key_in_field(world, key, tree, node);
    }
    let (level, menus) = (world.level, &mut world.state.menus);
    let Some(top) = menus.top_menu(level) else { return };
    let OpenScreen { tree, focus, since, .. } = menus.stack[top];
    let direction = match key {
        Key::Left => Vec2::NEG_X,
        Key::Right => Vec2::X,
        Key::Up => Vec2::NEG_Y,
        Key::Down => Vec2::Y,
        Key::Confirm => {
            if !menus.finish_typing(level, tree)
                && let Some(node) = focus
            {
                press(world, tree, node);
            }
            return;
        }
        Key::Back => {
            match &level.screen(tree).settings.back {
                Some(actions) => run(world, actions),
                None if since.is_some() => {
                    if let Some(closed) = menus.close(level, None, world.state.now.steps) {
                        crate::systems::timelines::screen_closed(world, closed);
                    }
                }
                None => {}
            }
            return;
        }
        Key::Next => {
            let later = controls(level, menus, tree).find(|&node| Some(node) > focus);
            let next = later.or_else(|| controls(level, menus, tree).next());
            return next.into_iter().for_each(|node| give(level, menus, top, node));
        }
    };
    if let Some(node) = focus.filter(|_| direction.x != 0.0)
        && let WidgetKind::Slider { steps, .. } = level.widget_at(tree, node).widget.kind
    {
        let own = &menus.laid_out[tree].boxes[node];
        let (step, sign) = ((own.share * steps as f32).round(), own.direction(0));
        return slide(world, tree, node, step + direction.x * sign);
    }
    let axis = usize::from(direction.y != 0.0);
    // A list with nothing to focus in it, such as credits, is read before the focus moves on.
    let to_read = lists(menus, tree).find(|&list| {
        let inside = list..level.trees[tree].nodes[list].end;
        level.widget_at(tree, list).scroll_axis() == axis
            && !controls(level, menus, tree).any(|node| inside.contains(&node))
    });
    let to_read =
        to_read.map(|list| (list, direction[axis] * menus.laid_out[tree].boxes[list].direction(axis)));
    if !to_read.is_some_and(|(list, notches)| nudge(level, menus, tree, list, notches))
        && let Some(node) = focus.and_then(|from| neighbour(level, menus, tree, from, direction))
    {
        give(level, menus, top, node);
    }
}

pub(super) fn wheel(level: &Level, menus: &mut Menus, notches: f32) {
    let Some(tree) = menus.top_menu(level).map(|top| menus.stack[top].tree) else { return };
    let first = lists(menus, tree).next();
    if let Some(list) = first {
        nudge(level, menus, tree, list, notches);
    }
}

fn lists(menus: &Menus, tree: usize) -> impl Iterator<Item = usize> {
    menus.laid_out[tree]
        .boxes
        .iter()
        .enumerate()
        .filter(|(_, layout_box)| layout_box.overflow > 0.0)
        .map(|(node, _)| node)
}

pub(super) fn nudge(level: &Level, menus: &mut Menus, tree: usize, list: usize, notches: f32) -> bool {
    let window = menus.laid_out[tree].boxes[list].rect.size()[level.widget_at(tree, list).scroll_axis()];
    menus.scroll_by(tree, list, notches * NOTCH * window)
}

/// The nearest control in a direction. One in the same list comes first, and then one that is in line.
fn neighbour(level: &Level, menus: &Menus, tree: usize, from: usize, direction: Vec2) -> Option<usize> {
    let nodes = &level.trees[tree].nodes;
    let here = menus.place(level, tree, from, 1.0).0;
    let cost = |node: usize| {
        let (mut there, clip) = menus.place(level, tree, node, 1.0);
        let elsewhere = nodes[node].list != nodes[from].list;
        if let Some(clip) = clip.filter(|_| elsewhere) {
            there = Rect { min: clip.clamp(there.min), max: clip.clamp(there.max) };
        }
        let between = there.center() - here.center();
        let gap = between.abs() - (here.size() + there.size()) * 0.5;
        let ahead = between.dot(direction) > 0.5
            && gap.dot(direction.abs()) > -0.5 * here.size().dot(direction.abs());
        let across = direction.perp().abs();
        let distance =
            gap.dot(direction.abs()) + 3.0 * gap.dot(across).at_least(0.0) + 0.1 * between.abs().dot(across);
        ahead.then_some((elsewhere, distance, node))
    };
    let candidates = controls(level, menus, tree).filter_map(cost);
    candidates.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., node)| node)
}

fn give(level: &Level, menus: &mut Menus, at: usize, node: usize) {
    menus.stack[at].focus = Some(node);
    bring_into_view(level, menus, menus.stack[at].tree, node);
}

fn bring_into_view(level: &Level, menus: &mut Menus, tree: usize, node: usize) {
    let nodes = &level.trees[tree].nodes;
    for list in std::iter::successors(nodes[node].list, |&list| nodes[list].list) {
        let part = level.widget_at(tree, list);
        let window = menus.place(level, tree, list, 1.0).0.shrunk(part.padding());
        let rect = menus.place(level, tree, node, 1.0).0;
        let distance = (rect.max - window.max).max(Vec2::ZERO).min(rect.min - window.min);
        let direction = menus.laid_out[tree].boxes[list].direction(part.scroll_axis());
        menus.scroll_by(tree, list, direction * distance[part.scroll_axis()]);
        menus.motions[tree][list].speed = 0.0;
    }
}
