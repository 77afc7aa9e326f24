//! Adding, removing and ordering a scene's tile maps.

use eframe::egui::{ScrollArea, Ui};
use glam::{IVec2, UVec2};
use lucide_icons::Icon;
use tickloft_project::auto_tiles::map_named;
use tickloft_project::document::{TileMap, from_value};
use tickloft_project::edits::selection::Selection;
use tickloft_project::edits::tile_maps::{add_following, cells_of, detach, new_map, reframe};
use tickloft_shared::game::Bounds;
use tickloft_shared::schema::Described;

use super::Painting;
use crate::context::Context;
use crate::context::history::Gesture;
use crate::context::panels::Panel;
use crate::context::viewport::marks::SceneItem;
use crate::ui::widgets;

pub(super) fn edit_tile_maps(
    cx: &mut Context,
    label: &str,
    gesture: Option<Gesture>,
    change: impl FnOnce(&mut Vec<TileMap>, &mut Selection),
) {
    cx.edit_scene(label, gesture, |scene, selection| change(&mut scene.tile_maps, selection));
}

/// Crops or pads a map and those that follow it. Bounds that were just the map's stay so.
pub(super) fn resize_tile_map(
    cx: &mut Context,
    gesture: Option<Gesture>,
    at: usize,
    first: IVec2,
    size: UVec2,
) {
    let doc = cx.history.doc().clone();
    cx.edit_scene("Resize tile map", gesture, |scene, _| {
        let covered = |map: &TileMap| {
            let (position, end) = cells_of(&doc, map).bounds();
            Bounds { position, size: end - position }
        };
        let bounds = scene.settings.get("bounds").and_then(|bounds| from_value::<Bounds>(bounds).ok());
        let was_bounded = bounds == Some(covered(&scene.tile_maps[at]));
        reframe(&doc, &mut scene.tile_maps, at, first, size);
        if was_bounded {
            scene.settings.set("bounds", covered(&scene.tile_maps[at]).to_value());
        }
    });
}

/// The choice of the rules for a new map that follows the selected one.
pub(super) fn following_menu(ui: &mut Ui, cx: &mut Context) {
    let can_lead =
        |(_, map): &(usize, &TileMap)| map.settings.auto.is_none() && map.settings.layout.is_orthogonal();
    let Some((source, _)) = cx.history.tile_map().filter(can_lead) else {
        ui.weak("Select an orthogonal map that is painted by hand.");
        return;
    };
    let sets = cx.history.doc().tile_sets.clone();
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for (name, set) in &sets {
            for rules in set.rule_sets.iter().map(|rules| Some(rules.name.as_str())).chain([None]) {
                let words = format!("{name}: {}", rules.unwrap_or("new rules"));
                if widgets::menu_button(ui, Icon::WandSparkles, &words) {
                    cx.edit("Add art by rules", None, |doc, focus| {
                        add_following(doc, &focus.scene, source, name, rules);
                    });
                    cx.shell.reveal(Panel::TileRules);
                }
            }
        }
    });
}

pub(super) fn detach_tile_map(cx: &mut Context, at: usize) {
    let doc = cx.history.doc().clone();
    edit_tile_maps(cx, "Keep tiles", None, |maps, _| detach(&doc, maps, at));
}

/// The maps that followed it keep their tiles.
pub(super) fn remove_tile_map(cx: &mut Context, at: usize) {
    let doc = cx.history.doc().clone();
    edit_tile_maps(cx, "Delete tile map", None, |maps, selection| {
        for other in 0..maps.len() {
            let names =
                maps[other].settings.auto.iter().flat_map(|auto| auto.except.iter().chain([&auto.from]));
            if names.map(|name| map_named(maps, name)).collect::<Vec<_>>().contains(&Some(at)) {
                detach(&doc, maps, other);
            }
        }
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
