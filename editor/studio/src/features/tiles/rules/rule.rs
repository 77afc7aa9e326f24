//! The form for one tile rule: what it asks for, what it places, and how often.

use std::collections::BTreeSet;

use eframe::egui::{self, DragValue, Response, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2};
use tickloft_project::document::{
    Beyond, MAX_RULE_REACH, Patches, Stagger, StampTile, TileGrid, TileRule, TileStamp,
};
use tickloft_shared::pack::Cell;

use super::{RuleEditor, Sheets, pair, pattern};
use crate::features::tiles::pattern::rectangle;
use crate::features::tiles::sheet::Sheet;
use crate::ui::{theme, widgets};

/// The side of a tile's button, and the height of the sheet, in points.
const SWATCH: f32 = 24.0;
const SHEET_HEIGHT: f32 = 150.0;
/// The most tiles of the followed map that are offered, and how many of its cells are searched for them.
const MOST_OFFERED: usize = 24;
const MOST_SEARCHED: usize = 1 << 16;
const LONGEST_STAMP: i32 = 32;

fn swatch(ui: &mut Ui, sheet: &Sheet, tile: u32, name: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(SWATCH, SWATCH), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_on, name));
    sheet.paint(ui.painter(), rect, Cell::new(tile, 0));
    if is_on {
        ui.painter().rect_stroke(rect, 0, (2.0, theme::OUTLINE), StrokeKind::Inside);
    }
    response.on_hover_text(name)
}

/// Adds a tile to a sorted list, or takes it out.
fn toggle(tiles: &mut Vec<u32>, tile: u32) {
    match tiles.iter().position(|&own| own == tile) {
        Some(at) => drop(tiles.remove(at)),
        None => tiles.insert(tiles.partition_point(|&own| own < tile), tile),
    }
}

fn choose<T: PartialEq + Copy>(ui: &mut Ui, label: &'static str, value: &mut T, all: &[(T, &str)]) {
    ui.label(label);
    let shown = all.iter().find(|(own, _)| own == value).map_or("", |&(_, name)| name);
    widgets::combo(label)
        .selected_text(shown)
        .show_ui(ui, |ui| {
            all.iter().for_each(|&(own, name)| _ = ui.selectable_value(value, own, name));
        })
        .response
        .accessible_name(label);
    ui.end_row();
}

impl RuleEditor {
    pub(super) fn rule(&mut self, ui: &mut Ui, rule: &mut TileRule, sheets: &Sheets, source: &TileGrid) {
        ui.label(widgets::bold("Where"));
        ui.horizontal_top(|ui| {
            let (least, side) = (pattern::reach_of(rule), (ui.available_width() * 0.45).min(180.0));
            self.reach = self.reach.max(least);
            pattern::edit(ui, side, rule, self.reach, &self.asked, &sheets.source);
            ui.vertical(|ui| {
                self.tiles_to_ask(ui, &sheets.source, source);
                let cells = DragValue::new(&mut self.reach).range(least..=MAX_RULE_REACH).speed(0.05);
                ui.add(cells.prefix("Reach ")).accessible_name("Reach of the pattern");
                ui.checkbox(&mut rule.flip_x, "Mirror across");
                ui.checkbox(&mut rule.flip_y, "Mirror down");
            });
        });
        ui.horizontal(|ui| {
            ui.label(widgets::bold("Place one of"));
            ui.checkbox(&mut self.takes_stamps, "Drag out stamps")
                .on_hover_text("Tiles that you drag over below are placed together");
        });
        self.tiles_to_place(ui, rule, &sheets.art);
        let asked = self.asked.first().copied();
        egui::Grid::new("options").num_columns(2).show(ui, |ui| options(ui, rule, asked));
    }

    fn tiles_to_ask(&mut self, ui: &mut Ui, sheet: &Sheet, source: &TileGrid) {
        let used: BTreeSet<_> = source.numbers().take(MOST_SEARCHED).map(|tile| tile as u32).collect();
        let offered =
            (0..sheet.count() as u32).filter(|tile| sheet.count() <= MOST_OFFERED / 3 || used.contains(tile));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            let any = ui.selectable_label(self.asked.is_empty(), "Any tile");
            if any.on_hover_text("Click a cell to ask for this there, and again for the opposite").clicked() {
                self.asked.clear();
            }
            for tile in offered.take(MOST_OFFERED) {
                if swatch(ui, sheet, tile, &format!("Ask for tile {tile}"), self.asked.contains(&tile))
                    .clicked()
                {
                    toggle(&mut self.asked, tile);
                }
            }
        });
    }

    fn tiles_to_place(&mut self, ui: &mut Ui, rule: &mut TileRule, sheet: &Sheet) {
        if !rule.stamps.is_empty() {
            ui.horizontal_wrapped(|ui| {
                rule.stamps.retain(|stamp| {
                    let name = format!("Remove the stamp of {} tiles", stamp.tiles.len());
                    !swatch(ui, sheet, stamp.tiles.first().map_or(0, |it| it.tile), &name, true).clicked()
                });
            });
        }
        ui.allocate_ui(vec2(ui.available_width(), SHEET_HEIGHT), |ui| {
            ui.set_max_height(SHEET_HEIGHT);
            sheet.show(ui, "Tiles of the rule", &mut self.view, 40.0, |shown| {
                match shown.span.filter(|_| shown.is_chosen) {
                    Some((min, max)) if self.takes_stamps && min != max => {
                        let tiles = rectangle(min, max.min(min + LONGEST_STAMP - 1)).filter_map(|square| {
                            let at = (square - min).as_vec2() * sheet.tile_size();
                            Some(StampTile { tile: shown.tile_in(square)?, at })
                        });
                        rule.stamps.push(TileStamp { tiles: tiles.collect() });
                    }
                    Some(_) => shown.spanned().for_each(|tile| toggle(&mut rule.tiles, tile)),
                    None => {}
                }
                shown.highlight(rule.numbers().chain(shown.spanned()));
            });
        });
    }
}

/// `asked` is a tile of the followed map that can be said to lie beyond its edge.
fn options(ui: &mut Ui, rule: &mut TileRule, asked: Option<u32>) {
    let percent = |ui: &mut Ui, label: &str, share: f64| {
        let mut hundredths = share * 100.0;
        ui.label(label);
        let field = DragValue::new(&mut hundredths).range(0.0..=100.0).max_decimals(0).suffix("%");
        let is_changed = ui.add(field.clamp_existing_to_range(false)).accessible_name(label).changed();
        ui.end_row();
        if is_changed { hundredths.round() / 100.0 } else { share }
    };
    rule.chance = percent(ui, "Chance", rule.chance);
    ui.label("Later rules");
    ui.checkbox(&mut rule.stops, "Skip its cells");
    ui.end_row();
    let tile = if let Beyond::Tile { tile } = rule.beyond { tile } else { asked.unwrap_or(0) };
    let beyond = [
        (Beyond::Nearest, "The map goes on"),
        (Beyond::Empty, "Empty"),
        (Beyond::Tile { tile }, &*format!("Tile {tile}")),
        (Beyond::Fails, "No test passes"),
    ];
    choose(ui, "Past the edge", &mut rule.beyond, &beyond);
    ui.label("Patches")
        .on_hover_text("Gathers its tiles in patches of noise. A smaller scale gives larger ones");
    ui.horizontal(|ui| {
        let mut has_patches = rule.patches.is_some();
        if ui.add(egui::Checkbox::without_text(&mut has_patches)).accessible_name("Patches").changed() {
            rule.patches = has_patches.then(|| Patches { seed: rule.id, ..Patches::default() });
        }
        if let Some(patches) = &mut rule.patches {
            let scale = DragValue::new(&mut patches.scale).range(0.001..=1.0).speed(0.005);
            ui.add(scale.prefix("×")).accessible_name("Scale of the patches");
            ui.add(DragValue::new(&mut patches.seed).range(0..=999_999_999).prefix("Seed "));
        }
    });
    ui.end_row();
    pair(ui, "Every", "It takes only every so many columns and rows", &mut rule.every, 1.0);
    if rule.every != glam::Vec2::ONE {
        pair(ui, "Counting from", "The first column and row that it takes", &mut rule.phase, -4096.0);
        let ways = [(Stagger::Off, "No"), (Stagger::Rows, "Rows"), (Stagger::Columns, "Columns")];
        choose(ui, "Staggered", &mut rule.stagger, &ways);
    }
    pair(ui, "Offset", "Moves its tiles, in pixels", &mut rule.offset, -4096.0);
    pair(ui, "Jitter from", "The least that its tiles are moved at random", &mut rule.jitter_min, -4096.0);
    pair(ui, "Jitter to", "The most that its tiles are moved at random", &mut rule.jitter_max, -4096.0);
    rule.opacity = percent(ui, "Opacity", rule.opacity.into()) as f32;
    ui.label("Group").on_hover_text("A map can do without a group: see its Auto in the inspector");
    widgets::text_field(ui, &mut rule.group, "Group of the rule", "None", 120.0);
    ui.end_row();
}
