//! The project's prefabs, to place and to edit, and its other files.

use eframe::egui::{Rect, Response, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;

use crate::editor::actions::Action;
use crate::editor::dock::Pane;
use crate::editor::edits::Stamp;
use crate::editor::history::Selection;
use crate::editor::theme::{self, ROW};
use crate::editor::widgets::{self, Row};
use crate::editor::workspace::Workspace;

#[derive(Default)]
pub struct Assets {
    query: String,
}

impl Assets {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        widgets::from_right(ui, |ui| {
            Action::NewPrefab.tool(ui, workspace);
            widgets::search(ui, &mut self.query, "Search assets");
        });
        let doc = workspace.history.doc();
        let found = |names: Vec<&String>| -> Vec<String> {
            names.into_iter().filter(|name| widgets::matches(name, &self.query)).cloned().collect()
        };
        let prefabs = found(doc.prefabs.keys().collect());
        let others = [
            (
                "Effects",
                Icon::Sparkles,
                Selection::Effect as fn(String) -> _,
                found(doc.effects.keys().collect()),
            ),
            ("Screens", Icon::PanelsTopLeft, Selection::Screen, found(doc.screens.keys().collect())),
            ("Atlases", Icon::Images, Selection::Atlas, found(doc.atlases.keys().collect())),
            ("Tile sets", Icon::Grid3x3, Selection::TileSet, found(doc.tile_sets.keys().collect())),
        ];
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            group(ui, "Prefabs");
            if prefabs.is_empty() {
                let searching = !self.query.trim().is_empty();
                ui.weak(if searching {
                    "No prefab matches."
                } else {
                    "None yet. Make one from a frame in Atlas, or from an entity."
                });
            }
            prefabs.iter().for_each(|name| prefab(ui, workspace, name));
            for (title, glyph, select, names) in others.into_iter().filter(|group| !group.3.is_empty()) {
                group(ui, title);
                for name in names {
                    let this = select(name.clone());
                    let row = Row::new(&name, workspace.history.focus.selection == this).with_icon(
                        ui,
                        glyph,
                        theme::WEAK,
                    );
                    file_row(workspace, &row, this);
                }
            }
        });
    }
}

fn group(ui: &mut Ui, title: &str) {
    ui.add_space(theme::GAP);
    ui.label(widgets::bold(title).font(theme::bold(11.0)).color(theme::WEAK));
    ui.add_space(2.0);
}

fn file_row(workspace: &mut Workspace, row: &Response, this: Selection) {
    row.context_menu(|ui| {
        if widgets::button(ui, Icon::Trash2, "Delete from the project").clicked() {
            workspace.delete_file(&this);
        }
    });
    if row.clicked() {
        workspace.history.focus.selection = this;
        workspace.reveal.push(Pane::Inspector);
    }
}

fn prefab(ui: &mut Ui, workspace: &mut Workspace, name: &str) {
    let (this, stamp) = (Selection::Prefab(name.to_owned()), Stamp::Prefab(name.to_owned()));
    let row = Row {
        height: 28.0,
        margins: (34.0, 34.0),
        ..Row::new(name, workspace.history.focus.selection == this)
    };
    let row = row.show(ui, Sense::click_and_drag()).accessible_name(format!("Prefab {name}"));
    let row = row.on_hover_text("Drag it into the scene, or click to edit it");
    row.dnd_set_drag_payload(stamp.clone());
    file_row(workspace, &row, this);
    if !ui.is_rect_visible(row.rect) {
        return;
    }
    let thumbnail = Rect::from_center_size(row.rect.left_center() + vec2(15.0, 0.0), vec2(20.0, 20.0));
    match workspace.pictures.as_ref().and_then(|pictures| Some((pictures, pictures.of_prefab(name)?))) {
        Some((pictures, (frame, tint))) => pictures.paint(ui.painter(), thumbnail, frame, tint),
        None => widgets::paint_icon(ui, thumbnail.center(), Icon::Box, theme::ACCENT),
    }
    let placing = workspace.stamp.as_ref() == Some(&stamp);
    let end = row.rect.with_min_x(row.rect.right() - ROW - 8.0);
    let place = widgets::within(ui, end, |ui| {
        ui.multiply_opacity(if placing || row.contains_pointer() { 1.0 } else { 0.45 });
        widgets::tool(ui, Icon::Crosshair, &format!("Place {name}"), placing)
    });
    if place.on_hover_text("Place one with each click in the scene").clicked() {
        workspace.stamp = (!placing).then_some(stamp);
        workspace.reveal.push(Pane::Scene);
    }
}
