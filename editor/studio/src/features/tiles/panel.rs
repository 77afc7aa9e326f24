//! The Tiles panel: the scene's maps, the tools, and the palette of the selected map's tile set.

use eframe::egui::{self, Align, DragValue, Layout, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use glam::IVec2;
use lucide_icons::Icon;
use tickloft_project::document::TileMap;
use tickloft_project::edits::selection::Selection;
use tickloft_project::edits::tile_maps::longest_side;
use tickloft_shared::pack::Cell;

use super::Painting;
use super::maps::{
    add_tile_map, detach_tile_map, following_menu, remove_tile_map, resize_tile_map, swap_tile_maps,
};
use super::pattern::{Pattern, rectangle};
use super::sheet::{self, Sheet};
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::panels::Panel;
use crate::context::viewport::marks::{self, SceneItem};
use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets::{self, Row};

/// The widths of the list of maps and of the list of brushes, in points.
const MAPS_WIDTH: f32 = 168.0;
const BRUSHES_WIDTH: f32 = 112.0;
/// The longest side of a pattern that is pictured, in cells.
const MOST_PICTURED: i32 = 24;

/// Takes a column from one side of what is left of `ui`, and returns it and the rest.
pub(super) fn split(ui: &mut Ui, width: f32, from_left: bool) -> (Ui, Ui) {
    let whole = ui.available_rect_before_wrap();
    let width = width.min(whole.width() / 2.0);
    let line = if from_left { whole.left() + width + GAP } else { whole.right() - width - GAP };
    ui.painter().vline(line, whole.y_range(), (1.0, theme::border()));
    let mut column = |salt: &str, rect: Rect| {
        let mut column =
            ui.new_child(UiBuilder::new().id_salt(salt).max_rect(rect).layout(Layout::top_down(Align::Min)));
        column.shrink_clip_rect(rect.expand(2.0));
        column
    };
    let (left, right) =
        (column("left", whole.with_max_x(line - GAP)), column("right", whole.with_min_x(line + GAP)));
    if from_left { (left, right) } else { (right, left) }
}

pub fn show(ui: &mut Ui, painting: &mut Painting, cx: &mut Context) {
    let maps = cx.history.scene().map(|scene| scene.tile_maps.len()).unwrap_or_default();
    if maps == 0 {
        let (advice, command) = match cx.history.doc().tile_sets.is_empty() {
            true => ("A map is painted with a tile set, which is cut from an image.", Command::NewTileSet),
            false => ("Add one, and paint it in the viewport.", Command::NewTileMap),
        };
        return widgets::empty_state(ui, Icon::Grid3x3, "This scene has no tile map", advice, |ui| {
            command.button(ui, cx)
        });
    }
    let (mut left, mut right) = split(ui, MAPS_WIDTH, true);
    map_list(&mut left, painting, cx, maps);
    let Some(set) = cx.history.tile_map().map(|(_, map)| map.settings.tile_set.0.clone()) else {
        return widgets::empty_state(
            &mut right,
            Icon::Paintbrush,
            "Choose a map to paint",
            "Escape goes back to the entities.",
            |_| {},
        );
    };
    tools(&mut right, painting, cx, &set);
    let Some(sheet) = Sheet::of(cx, &set).filter(|sheet| sheet.count() > 0) else {
        let advice = "Give its tile set an image, or see Problems.";
        return widgets::empty_state(
            &mut right,
            Icon::Grid3x3,
            "There are no tiles to paint with",
            advice,
            |_| {},
        );
    };
    let (mut list, mut palette) = split(&mut right, BRUSHES_WIDTH, false);
    brushes(&mut list, painting, cx, &set, &sheet);
    let Painting { palette: view, pattern, terrain, tool, .. } = painting;
    sheet.show(&mut palette, "Palette", view, 48.0, |shown| {
        if let Some((min, max)) = shown.span.filter(|_| shown.is_chosen && shown.spanned().next().is_some()) {
            *pattern = Pattern::new(min, max, |square| {
                shown.tile_in(square).map_or(Cell::EMPTY, |tile| Cell::new(tile, 0))
            });
            *terrain = None;
            tool.take_up();
        }
        match shown.span {
            Some(_) => shown.highlight(shown.spanned()),
            None => shown.highlight(pattern.tiles().filter(|_| terrain.is_none()).map(|tile| tile as u32)),
        }
    });
}

/// The list of maps, from front to back, as paint programs list their layers.
fn map_list(ui: &mut Ui, painting: &mut Painting, cx: &mut Context, count: usize) {
    let selected = cx.history.tile_map().map(|(at, _)| at);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let add = widgets::icon_button(ui, Icon::Plus, "Add a tile map");
        egui::Popup::menu(&add).show(|ui| {
            ui.weak("Painted with");
            let sets = crate::wording::sorted(cx.history.doc().tile_sets.keys().cloned());
            ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                for set in sets
                    .iter()
                    .filter(|set| widgets::button(ui, Icon::Grid3x3, set).clicked())
                    .collect::<Vec<_>>()
                {
                    add_tile_map(painting, cx, Some(set));
                }
            });
            ui.separator();
            Command::NewTileSet.menu_item(ui, cx);
        });
        let art = ui.add_enabled(selected.is_some(), |ui: &mut Ui| {
            widgets::icon_button(ui, Icon::WandSparkles, "Add art that follows this map")
        });
        egui::Popup::menu(&art).show(|ui| following_menu(ui, cx));
        let (above, below) =
            (selected.map(|at| at + 1).filter(|&to| to < count), selected.and_then(|at| at.checked_sub(1)));
        for (glyph, name, to) in
            [(Icon::ArrowUp, "Move the map forward", above), (Icon::ArrowDown, "Move the map back", below)]
        {
            let button = ui.add_enabled(to.is_some(), |ui: &mut Ui| widgets::icon_button(ui, glyph, name));
            if let Some((at, to)) = selected.zip(to).filter(|_| button.clicked()) {
                swap_tile_maps(cx, at, to);
            }
        }
        let delete = ui.add_enabled(selected.is_some(), |ui: &mut Ui| {
            widgets::icon_button(ui, Icon::Trash2, "Delete the map")
        });
        if let Some(at) = selected.filter(|_| delete.clicked()) {
            remove_tile_map(cx, at);
        }
    });
    let Some(scene) = cx.history.scene().cloned() else { return };
    ScrollArea::vertical().auto_shrink(false).max_height(ui.available_height() - ROW - GAP).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (at, TileMap { settings, .. }) in scene.tile_maps.iter().enumerate().rev() {
            let name = settings.name.as_deref().unwrap_or(&settings.tile_set.0);
            let row = Row {
                detail: match (settings.solid, settings.visible) {
                    _ if settings.auto.is_some() => "by rules",
                    (true, true) => "solid",
                    (true, false) => "solid, unseen",
                    (false, true) => "",
                    (false, false) => "unseen",
                },
                ..Row::new(name, selected == Some(at))
            };
            let row = row.show(ui, Sense::click());
            if selected == Some(at) && painting.listed.replace(at) != Some(at) {
                row.scroll_to_me(None);
            }
            if row.clicked() {
                cx.history.focus.selection = Selection::TileMap(at);
            }
            let hidden = &mut cx.viewport.marks(&cx.history.focus).hidden;
            let (glyph, verb) = if hidden.contains(&SceneItem::TileMap(at)) {
                (Icon::EyeOff, "Show")
            } else {
                (Icon::Eye, "Hide")
            };
            let eye = widgets::within(ui, row.rect, |ui| {
                widgets::icon_button(ui, glyph, &format!("{verb} {name} in the editor"))
            });
            if eye.clicked() {
                marks::toggle(hidden, vec![SceneItem::TileMap(at)]);
            }
        }
    });
    if let Some((at, map)) = cx.history.tile_map() {
        let (before, mut size) = (map.grid.size(), map.grid.size());
        ui.horizontal(|ui| {
            ui.weak("Size");
            for (name, side, most) in [
                ("Columns", &mut size.x, longest_side(before.y)),
                ("Rows", &mut size.y, longest_side(before.x)),
            ] {
                let field = DragValue::new(side)
                    .range(1..=most)
                    .clamp_existing_to_range(false)
                    .speed(0.2)
                    .update_while_editing(false);
                ui.add_sized([56.0, ROW], field).accessible_name(name).on_hover_text(name);
            }
        });
        if size != before {
            resize_tile_map(cx, cx.gesture(), at, IVec2::ZERO, size);
        }
    }
}

fn tools(ui: &mut Ui, painting: &mut Painting, cx: &mut Context, set: &str) {
    use Command::*;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        [TileBrush, TileRectangle, TileLine, TileFill, TileErase, TilePick, RegionTool]
            .into_iter()
            .for_each(|command| command.tool(ui, cx));
        ui.separator();
        [FlipTilesX, FlipTilesY, RotateTiles].into_iter().for_each(|command| command.tool(ui, cx));
        widgets::from_right(ui, |ui| {
            if widgets::button(ui, Icon::SquarePen, "Edit tile set")
                .on_hover_text("Its collision shapes, animations and terrains")
                .clicked()
            {
                cx.history.focus.selection = Selection::TileSet(set.to_owned());
            }
            let mut maps = cx.history.scene().into_iter().flat_map(|scene| &scene.tile_maps);
            if maps.any(|map| map.settings.auto.is_some())
                && widgets::button(ui, Icon::WandSparkles, "Rules").clicked()
            {
                cx.shell.reveal(Panel::TileRules);
            }
            if let Some((at, _)) = cx.history.tile_map().filter(|(_, map)| map.settings.auto.is_some())
                && widgets::icon_button(ui, Icon::Unlink, "Keep these tiles, and stop following").clicked()
            {
                detach_tile_map(cx, at);
            }
            ui.add_space(GAP);
            painting.palette.zoom_buttons(ui);
        });
    });
}

/// The tiles that are on the brush, and the terrains that can be instead.
fn brushes(ui: &mut Ui, painting: &mut Painting, cx: &mut Context, set: &str, sheet: &Sheet) {
    let (set, Painting { pattern, terrain, tool, .. }) = (&cx.history.doc().tile_sets[set], painting);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let (room, _) = ui.allocate_exact_size(vec2(ui.available_width(), 56.0), Sense::hover());
        let size = pattern.size().min(IVec2::splat(MOST_PICTURED));
        let cells = vec2(size.x as f32, size.y as f32);
        let square = sheet.shape() * (room.size() / (cells * sheet.shape())).min_elem();
        for at in rectangle(IVec2::ZERO, size - 1) {
            let corner = room.center() + (vec2(at.x as f32, at.y as f32) - cells / 2.0) * square;
            sheet.paint(ui.painter(), Rect::from_min_size(corner, square), pattern.at(at));
        }
        if terrain.is_some() {
            ui.painter().rect_filled(room, 0, theme::panel().gamma_multiply(0.7));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let tiles = (None, "Chosen tiles", Icon::Stamp, theme::text());
        let terrains = (1..).zip(&set.terrains).map(|(number, terrain)| {
            (Some(number), &*terrain.name, Icon::Mountain, sheet::color(terrain.color))
        });
        for (number, name, glyph, color) in [tiles].into_iter().chain(terrains) {
            if Row::new(name, *terrain == number).with_icon(ui, glyph, color).clicked() {
                *terrain = number;
                tool.take_up();
            }
        }
    });
}
