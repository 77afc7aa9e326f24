//! Adding, removing and ordering a scene's tile maps.

use tickloft_project::document::TileMap;
use tickloft_project::edits::selection::Selection;
use tickloft_project::edits::tile_maps::new_map;

use super::Painting;
use crate::context::Context;
use crate::context::history::Gesture;
use crate::context::viewport::marks::SceneItem;

pub(super) fn edit_tile_maps(
    cx: &mut Context,
    label: &str,
    gesture: Option<Gesture>,
    change: impl FnOnce(&mut Vec<TileMap>, &mut Selection),
) {
    cx.edit_scene(label, gesture, |scene, selection| change(&mut scene.tile_maps, selection));
}

pub(super) fn remove_tile_map(cx: &mut Context, at: usize) {
    edit_tile_maps(cx, "Delete tile map", None, |maps, selection| {
        maps.remove(at);
        *selection =
            if maps.is_empty() { Selection::Scene } else { Selection::TileMap(at.saturating_sub(1)) };
    });
    move_marks(cx, |place| (place != at).then(|| place - usize::from(place > at)));
}

pub(super) fn swap_tile_maps(cx: &mut Context, at: usize, to: usize) {
    edit_tile_maps(cx, "Reorder tile maps", None, |maps, selection| {
        maps.swap(at, to);
        *selection = Selection::TileMap(to);
    });
    move_marks(cx, |place| {
        Some(if place == at {
            to
        } else if place == to {
            at
        } else {
            place
        })
    });
}

/// Renumbers the hidden and locked marks when maps move, since they refer to maps by index.
fn move_marks(cx: &mut Context, moved: impl Fn(usize) -> Option<usize>) {
    let marks = cx.viewport.marks(&cx.history.focus);
    for marked in [&mut marks.hidden, &mut marks.locked] {
        let follow = |thing| {
            if let SceneItem::TileMap(at) = thing { moved(at).map(SceneItem::TileMap) } else { Some(thing) }
        };
        *marked = std::mem::take(marked).into_iter().filter_map(follow).collect();
    }
}

/// Adds a map over the others, and selects it.
pub fn add_tile_map(painting: &Painting, cx: &mut Context, set: Option<&str>) {
    let (doc, Some(scene)) = (cx.history.doc(), cx.history.scene()) else { return };
    let selected =
        if let Selection::TileSet(name) = &cx.history.focus.selection { name } else { &painting.set };
    let wanted = doc.tile_sets.get_key_value(set.unwrap_or(selected));
    let Some((name, set)) = wanted.or(doc.tile_sets.iter().next()) else { return };
    let map = new_map(doc, scene, name, set);
    edit_tile_maps(cx, "New tile map", None, |maps, selection| {
        maps.push(map);
        *selection = Selection::TileMap(maps.len() - 1);
    });
}
