//! The dialog that adds a level: its scene and its row in the game's table of levels, as one edit.

use eframe::egui::{self, Ui};
use tickloft_project::edits::assets::free_name;
use tickloft_project::edits::levels::{LevelTable, NewLevel, quoted, unquoted};
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use crate::context::Context;
use crate::context::commands::Command;
use crate::context::known_names::known;
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::context::requests::{Answer, Dialog};
use crate::ui::dialog::{buttons, error, heading, name_field};
use crate::ui::{theme, widgets};

pub struct NewLevelDialog {
    tables: Vec<LevelTable>,
    table: usize,
    /// The row that the level starts as.
    model: usize,
    fields: Vec<Field>,
    is_copy: bool,
    refusal: Option<String>,
}

/// One cell of the new row.
struct Field {
    text: String,
    /// It is written in quotes, which the field leaves out.
    is_quoted: bool,
    /// The user has changed it, so it no longer follows the model or the scene's name.
    is_typed: bool,
}

/// A title from a scene's name: "levels/old_mill" gives "Old mill".
fn title_of(scene: &str) -> String {
    let words = scene.rsplit('/').next().unwrap_or(scene).replace(['_', '-'], " ");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What a row is called in the list of models.
fn row_name(table: &LevelTable, row: usize) -> String {
    let cell = &table.rows[row][table.column_of("scene").or(table.column_of("text")).unwrap_or(0)];
    format!("{}. {}", row + 1, unquoted(cell).unwrap_or(cell.clone()))
}

impl NewLevelDialog {
    /// It starts from the open scene if that is a level, and otherwise from the last.
    pub fn new(tables: Vec<LevelTable>, cx: &Context) -> Self {
        let open = Some(cx.history.focus.scene.clone());
        let row_in = |table: &LevelTable| table.rows.iter().position(|row| table.scene_in(row) == open);
        let found = tables.iter().enumerate().find_map(|(at, table)| Some((at, row_in(table)?)));
        let (table, model) = found.unwrap_or((0, tables.first().map_or(0, |table| table.rows.len() - 1)));
        let mut dialog = Self { tables, table, model, fields: Vec::new(), is_copy: true, refusal: None };
        dialog.follow_model(cx);
        dialog
    }

    /// Fills the fields that have not been typed in.
    fn follow_model(&mut self, cx: &Context) {
        let Some(table) = self.tables.get(self.table) else { return };
        let (row, number) = (&table.rows[self.model], table.rows.len() + 1);
        self.fields.resize_with(row.len(), || Field {
            text: String::new(),
            is_quoted: false,
            is_typed: false,
        });
        for (field, cell) in self.fields.iter_mut().zip(row).filter(|(field, _)| !field.is_typed) {
            (field.is_quoted, field.text) = unquoted(cell).map_or((false, cell.clone()), |text| (true, text));
        }
        let mut name = format!("level_{number}");
        if let Some(field) = table.column_of("scene").map(|at| &mut self.fields[at]) {
            if !field.is_typed {
                let folder = field.text.rfind('/').map_or("", |at| &field.text[..=at]);
                let kind = AssetKind::Ref(RefKind::Scene);
                field.text = free_name(cx.history.project(), kind, &format!("{folder}{name}")).name;
            }
            (field.is_quoted, name) = (true, field.text.clone());
        }
        if let Some(field) = table.column_of("text").map(|at| &mut self.fields[at]).filter(|it| !it.is_typed)
        {
            (field.is_quoted, field.text) = (true, title_of(&name));
        }
    }

    fn form(&mut self, ui: &mut Ui, cx: &Context) -> bool {
        let (before, mut is_changed) = ((self.table, self.model), false);
        ui.label("Start from");
        let shown = row_name(&self.tables[self.table], self.model);
        widgets::combo("model")
            .selected_text(shown)
            .width(ui.available_width())
            .show_ui(ui, |ui| {
                for (at, table) in self.tables.iter().enumerate() {
                    if self.tables.len() > 1 {
                        ui.weak(&table.name);
                    }
                    for row in 0..table.rows.len() {
                        if ui.selectable_label(before == (at, row), row_name(table, row)).clicked() {
                            (self.table, self.model) = (at, row);
                        }
                    }
                }
            })
            .response
            .accessible_name("Start from");
        ui.end_row();
        if before.0 != self.table {
            self.fields.clear();
        }
        let table = &self.tables[self.table];
        let first = table.column_of("scene").or(table.column_of("text")).unwrap_or(0);
        for (at, (field, (column, ty))) in self.fields.iter_mut().zip(&table.columns).enumerate() {
            let label = if ty == "scene" && at == first { "Scene".to_owned() } else { title_of(column) };
            ui.label(&label);
            let names = RefKind::ALL.iter().find(|kind| kind.noun() == ty && ty != "text" && at != first);
            let mut is_typed = false;
            match names.filter(|_| field.is_quoted) {
                Some(&kind) => {
                    let list = egui::ComboBox::from_id_salt(at)
                        .icon(widgets::combo_arrow)
                        .width(ui.available_width());
                    list.selected_text(field.text.clone())
                        .show_ui(ui, |ui| {
                            for name in known(cx, kind) {
                                is_typed |=
                                    ui.selectable_value(&mut field.text, name.clone(), name).clicked();
                            }
                        })
                        .response
                        .accessible_name(&label);
                }
                None if at == first => is_typed = name_field(ui, &mut field.text, &label).changed(),
                None => {
                    is_typed =
                        widgets::text_field(ui, &mut field.text, &label, ty, ui.available_width()).changed()
                }
            }
            field.is_typed |= is_typed;
            is_changed |= is_typed;
            ui.end_row();
        }
        is_changed || before != (self.table, self.model)
    }

    fn add(&self, cx: &mut Context) -> Result<(), String> {
        let table = &self.tables[self.table];
        if !LevelTable::all(cx.history.doc()).contains(table) {
            return Err("Its script has changed. Cancel, and choose New level again.".into());
        }
        let cell = |it: &Field| if it.is_quoted { quoted(it.text.trim()) } else { it.text.trim().to_owned() };
        let level = NewLevel {
            model: self.model,
            cells: self.fields.iter().map(cell).collect(),
            is_copy: self.is_copy,
        };
        let (edited, scene) = (table.with_level(cx.history.project(), &level)?, table.scene_in(&level.cells));
        cx.at_rest(|cx| {
            cx.edit("New level", None, |doc, focus| {
                *doc = edited;
                scene.iter().for_each(|scene| focus.open_scene(scene));
            })
        });
        match scene {
            Some(_) => cx.shell.reveal(Panel::Scene),
            None => cx.shell.open(&Asset::new(RefKind::Script, &table.script)),
        }
        let (number, script) = (table.rows.len() + 1, &table.script);
        cx.log.announce(Level::Info, format!("Added level {number} to the table in the script {script}."));
        Ok(())
    }
}

impl Dialog for NewLevelDialog {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        heading(ui, "New level");
        if self.tables.is_empty() {
            let advice =
                "This game has no table of levels. Give any script one, and this adds a scene and its row:";
            ui.label(advice);
            ui.label(widgets::prose(
                "`table levels(place: scene, title: text) { \"main\", \"First\" }`",
                theme::text(),
            ));
            let answer = buttons(ui, "Add a plain scene", true, |_| {});
            if answer == Answer::Confirmed {
                cx.shell.run(Command::NewScene);
            }
            return answer;
        }
        let about = &self.tables[self.table].about;
        if !about.is_empty() {
            ui.label(widgets::prose(about, theme::weak()));
        }
        if egui::Grid::new("row").num_columns(2).show(ui, |ui| self.form(ui, cx)).inner {
            self.refusal = None;
            self.follow_model(cx);
        }
        if self.tables[self.table].column_of("scene").is_some() {
            ui.radio_value(&mut self.is_copy, true, "Copy its tiles and entities");
            ui.radio_value(&mut self.is_copy, false, "Keep only what every level has");
        }
        self.refusal.iter().for_each(|why| error(ui, why));
        let answer = buttons(ui, "Add level", true, |_| {});
        if answer == Answer::Confirmed {
            self.refusal = self.add(cx).err();
        }
        if self.refusal.is_some() && answer == Answer::Confirmed { Answer::Waiting } else { answer }
    }
}
