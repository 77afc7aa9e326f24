//! The Tile rules panel: the rules by which a map follows another. The viewport shows each change.

mod pattern;
mod rule;

use eframe::egui::{self, DragValue, Rect, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;
use tickloft_project::auto_tiles::map_named;
use tickloft_project::document::{CellTest, MAX_TILE_RULES, RuleSet, TileMap, TileRule};
use tickloft_project::edits::selection::Selection;
use tickloft_shared::pack::Cell;

use super::maps::{edit_tile_maps, following_menu};
use super::sheet::{Sheet, View};
use crate::context::Context;
use crate::ui::theme::{self, GAP};
use crate::ui::widgets::{self, Row};
use crate::wording::count;

/// The height of a line of the list, in points.
const LINE: f32 = 32.0;

#[derive(Default)]
pub struct RuleEditor {
    /// The index of the map whose rules were last shown.
    map: usize,
    /// The index of the rule that is open.
    selected: usize,
    /// The tiles of the followed map that a click in the pattern asks for. With none, any tile.
    asked: Vec<u32>,
    /// How far the pattern reaches from its middle, if that is further than its tests.
    reach: i32,
    takes_stamps: bool,
    view: View,
}

/// The pictures of the tiles that rules place, and of those that they read.
struct Sheets {
    art: Sheet,
    source: Sheet,
}

impl RuleEditor {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let maps = cx.history.scene().map(|scene| scene.tile_maps.clone()).unwrap_or_default();
        let selected = cx.history.tile_map().map(|(at, _)| at);
        let source_of = |at: usize| map_named(&maps, &maps[at].settings.auto.as_ref()?.from);
        let following: Vec<_> = (0..maps.len()).filter(|&at| source_of(at).is_some()).collect();
        // The selected map's own rules, or else the last that were shown, or else any.
        let wanted = selected.into_iter().chain([self.map]).chain(following.iter().copied());
        let found = wanted.filter(|at| following.contains(at)).find_map(|at| Some((at, source_of(at)?)));
        let Some((at, source)) = found else {
            let advice =
                "Rules draw art over a collision map as you paint it. Select that map in Tiles, and add art.";
            return widgets::empty_state(ui, Icon::WandSparkles, "No map follows another", advice, |ui| {
                let add = ui.add_enabled(selected.is_some(), |ui: &mut Ui| {
                    widgets::button(ui, Icon::Plus, "Add art")
                });
                egui::Popup::menu(&add).show(|ui| following_menu(ui, cx));
            });
        };
        self.map = at;
        self.header(ui, cx, &maps, &following, source);
        let (name, rules) =
            (&maps[at].settings.tile_set.0, maps[at].settings.auto.as_ref().map(|it| &it.rules));
        let set = cx.history.doc().tile_sets.get(name);
        let index = set.and_then(|set| set.rule_sets.iter().position(|it| Some(&it.name) == rules));
        let sheets = Sheet::of(cx, name).zip(Sheet::of(cx, &maps[source].settings.tile_set.0));
        let (Some((set, index)), Some((art, of_source))) = (set.zip(index), sheets) else {
            ui.weak("Its tile set or its rules are missing. See Problems.");
            return;
        };
        let (mut edited, sheets) = (set.rule_sets[index].clone(), Sheets { art, source: of_source });
        self.list(ui, &mut edited, &sheets);
        if let Some(open) = edited.rules.get_mut(self.selected) {
            ui.separator();
            let form = ScrollArea::vertical().id_salt("rule").auto_shrink(false);
            form.show(ui, |ui| self.rule(ui, open, &sheets, &maps[source].grid));
        }
        if edited != set.rule_sets[index] {
            cx.edit("Change tile rules", cx.gesture(), |doc, _| {
                doc.tile_sets
                    .get_mut(name)
                    .into_iter()
                    .for_each(|set| set.edit().rule_sets[index] = edited.clone())
            });
        }
    }

    fn header(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        maps: &[TileMap],
        following: &[usize],
        source: usize,
    ) {
        let title = |at: usize| maps[at].settings.name.as_deref().unwrap_or(&maps[at].settings.tile_set.0);
        let at = self.map;
        ui.horizontal_wrapped(|ui| {
            widgets::combo("following")
                .selected_text(title(at))
                .width(80.0)
                .show_ui(ui, |ui| {
                    for &other in following {
                        if ui.selectable_label(other == at, title(other)).clicked() {
                            (self.map, cx.history.focus.selection) = (other, Selection::TileMap(source));
                        }
                    }
                })
                .response
                .accessible_name("Following map");
            ui.weak("follows");
            let paint = widgets::button(ui, Icon::Paintbrush, title(source));
            if paint.accessible_name("Paint the followed map").on_hover_text("Paint this map").clicked() {
                cx.history.focus.selection = Selection::TileMap(source);
            }
            if widgets::icon_button(ui, Icon::Dices, "Make other random choices").clicked() {
                edit_tile_maps(cx, "Change seed", None, |maps, _| {
                    if let Some(auto) = &mut maps[at].settings.auto {
                        (auto.seed, auto.kept_patches) = ((auto.seed + 7919) % 1_000_000, Vec::new());
                    }
                });
            }
        });
    }

    fn list(&mut self, ui: &mut Ui, set: &mut RuleSet, sheets: &Sheets) {
        self.selected = self.selected.min(set.rules.len().saturating_sub(1));
        let (at, total) = (self.selected, set.rules.len());
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let mut pressed = |glyph, name: &str, is_enabled: bool| {
                ui.add_enabled(is_enabled, |ui: &mut Ui| widgets::icon_button(ui, glyph, name)).clicked()
            };
            // A new rule goes first, since a general rule before it would take its cells.
            if pressed(Icon::Plus, "Add a rule", total < MAX_TILE_RULES) {
                set.rules.insert(
                    0,
                    TileRule { id: set.free_id(), when: vec![CellTest::default()], ..TileRule::default() },
                );
                self.selected = 0;
            }
            if pressed(Icon::CopyPlus, "Duplicate the rule", (1..MAX_TILE_RULES).contains(&total)) {
                set.rules.insert(at, TileRule { id: set.free_id(), ..set.rules[at].clone() });
            }
            for (glyph, name, to) in [
                (Icon::ArrowUp, "Try the rule earlier", at.checked_sub(1)),
                (Icon::ArrowDown, "Try the rule later", Some(at + 1).filter(|&to| to < total)),
            ] {
                if pressed(glyph, name, to.is_some()) {
                    self.selected = to.unwrap_or(at);
                    set.rules.swap(at, self.selected);
                }
            }
            if pressed(Icon::Trash2, "Delete the rule", total > 0) {
                set.rules.remove(at);
            }
            ui.add_space(GAP);
            ui.add(egui::Label::new(format!("{}: {}", set.name, count(total, "rule", "rules"))).truncate());
        });
        let height = (ui.available_height() * 0.25).max(2.5 * LINE);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let list = ScrollArea::vertical().id_salt("rules").max_height(height).auto_shrink([false, true]);
            list.show_rows(ui, LINE, set.rules.len(), |ui, rows| {
                for at in rows {
                    if line(ui, at, &mut set.rules[at], at == self.selected, sheets) {
                        (self.selected, self.reach) = (at, 0);
                    }
                }
            });
        });
    }
}

/// A rule in the list: its pattern, its first tile and its group. True if it was clicked.
fn line(ui: &mut Ui, at: usize, rule: &mut TileRule, is_selected: bool, sheets: &Sheets) -> bool {
    let name = format!("Rule {}", at + 1);
    let chance = if rule.chance < 1.0 { format!("{:.0}% ", rule.chance * 100.0) } else { String::new() };
    let detail = chance + &rule.group;
    let row = Row {
        detail: &detail,
        height: LINE,
        margins: (2.0 * LINE + GAP, LINE),
        ..Row::new(&name, is_selected)
    };
    let row = row.show(ui, Sense::click());
    let square = |index: f32| {
        Rect::from_min_size(row.rect.min + vec2(index * LINE, 0.0), vec2(LINE, LINE)).shrink(2.0)
    };
    pattern::paint(ui, square(0.0), rule, pattern::reach_of(rule), &sheets.source);
    match rule.numbers().next() {
        Some(tile) => sheets.art.paint(ui.painter(), square(1.0), Cell::new(tile, 0)),
        None => widgets::paint_icon(ui, square(1.0).center(), Icon::ImageOff, theme::weak()),
    }
    widgets::within(ui, row.rect.with_min_x(row.rect.right() - LINE), |ui| {
        ui.add(egui::Checkbox::without_text(&mut rule.active))
            .accessible_name(format!("Use rule {}", at + 1));
    });
    row.clicked()
}

/// A labelled pair of whole numbers.
fn pair(ui: &mut Ui, label: &str, about: &str, value: &mut glam::Vec2, least: f32) {
    ui.label(label).on_hover_text(about);
    ui.horizontal(|ui| {
        for (axis, part) in [("x", &mut value.x), ("y", &mut value.y)] {
            let field = DragValue::new(part).range(least..=4096.0).speed(0.1).max_decimals(0);
            ui.add(field.clamp_existing_to_range(false)).accessible_name(format!("{label} {axis}"));
        }
    });
    ui.end_row();
}
