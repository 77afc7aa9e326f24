//! A string table as a grid: a row for each key, and a column for each language.

mod catalogue;
mod fonts;

use eframe::egui::{self, Align2, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use tickloft_project::strings::gettext::{self, Catalogue};
use tickloft_project::{Asset, AssetKind, Problem, Project, StringTable};
use tickloft_shared::ids::RefKind;

use crate::context::Context;
use crate::context::commands::Command;
use crate::context::log::Level;
use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets;

const NARROWEST: f32 = 130.0;

/// A file of `strings/`.
enum Table {
    Columns(StringTable),
    Gettext(Catalogue),
}

impl Table {
    fn read(project: &Project, path: &str) -> Result<Self, Problem> {
        match gettext::is_catalogue(path) {
            true => project.catalogue(path).map(Self::Gettext),
            false => project.string_table(path).map(Self::Columns),
        }
    }

    fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Columns(table) => table.to_bytes(),
            Self::Gettext(catalogue) => catalogue.to_bytes(),
        }
    }
}

#[derive(Default)]
pub struct Strings {
    /// The path of the table that the user chose.
    table: Option<String>,
    query: String,
    language: String,
    /// The table that was read, and the path and the revision that it was read at.
    read: Option<((String, u64), Result<Table, Problem>)>,
    /// A row was added, so the list goes to its end.
    added: bool,
    /// The row whose key is being typed, and the text so far. Its uses are renamed once it is entered.
    typed_key: Option<(usize, String)>,
    /// A key that was entered, as it was and as it is to be.
    renamed: Option<[String; 2]>,
    fonts: fonts::LentFonts,
}

impl Strings {
    pub fn open(&mut self, path: Option<String>) {
        self.table = path;
    }

    pub fn open_asset(&self) -> Option<Asset> {
        Asset::at(self.table.as_deref()?)
    }

    pub fn follow_rename(&mut self, cx: &Context, old: &Asset, new: &Asset) {
        if self.open_asset().as_ref() == Some(old) {
            // Only the ending is kept, since several renames may have been undone at once.
            let ending = self.table.iter().find_map(|path| path.rsplit('.').next()).unwrap_or_default();
            let path = cx.history.project().path_of(new).unwrap_or_default();
            self.table = path.rsplit_once('.').map(|(stem, _)| format!("{stem}.{ending}"));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let files = cx.asset_files();
        let tables: Vec<_> = files.iter().filter(|(_, asset)| asset.kind == AssetKind::StringTable).collect();
        let wanted = tables.iter().find(|(path, _)| Some(path) == self.table.as_ref());
        let Some((path, asset)) = wanted.or(tables.first()) else {
            let advice = "A string table has the game's words in each language. A widget shows a row with the text @key.";
            return widgets::empty_state(ui, Icon::Languages, "No string tables yet", advice, |ui| {
                Command::NewStrings.button(ui, cx);
            });
        };
        let version = (path.clone(), cx.history.revision());
        let read = self.read.take().filter(|(known, _)| *known == version);
        if read.is_none() {
            self.fonts.lend(cx.history.project(), ui.ctx());
        }
        let (_, mut table) =
            read.unwrap_or_else(|| (version.clone(), Table::read(cx.history.project(), path)));
        let mut label = None;
        ui.horizontal(|ui| {
            let picker = widgets::combo("table").selected_text(&asset.name).show_ui(ui, |ui| {
                for (other, asset) in &tables {
                    if ui.selectable_label(other == path, &asset.name).clicked() {
                        self.table = Some(other.clone());
                    }
                }
            });
            picker.response.accessible_name("String table");
            label = table.as_mut().ok().and_then(|table| match table {
                Table::Columns(table) => self.bar(ui, table),
                Table::Gettext(catalogue) => self.catalogue_bar(ui, catalogue),
            });
        });
        match &mut table {
            Ok(Table::Columns(table)) => label = ui.push_id(path, |ui| self.grid(ui, table)).inner.or(label),
            Ok(Table::Gettext(catalogue)) => {
                label = ui.push_id(path, |ui| self.catalogue_grid(ui, path, catalogue)).inner.or(label)
            }
            Err(why) => {
                widgets::empty_state(ui, Icon::FileX, "This table cannot be shown", &why.summary(), |ui| {
                    if widgets::button(ui, Icon::ExternalLink, "Open in another program").clicked() {
                        cx.open_externally(path.as_ref());
                    }
                })
            }
        }
        if let (Some(label), Ok(table)) = (label, &table) {
            let project = cx.history.project().clone();
            cx.edit(label, cx.gesture(), |doc, _| {
                project.write_data(doc, path, Some(table.to_bytes().into()));
            });
        }
        self.read = Some(((version.0, cx.history.revision()), table));
        if let Some([old, new]) = self.renamed.take()
            && let Err(why) = cx.rename_asset(&Asset::new(RefKind::Text, &old), &new)
        {
            cx.log.announce(Level::Warning, why);
        }
    }

    /// Returns the name of the edit, if it made one.
    fn bar(&mut self, ui: &mut Ui, table: &mut StringTable) -> Option<&'static str> {
        let mut label = None;
        if widgets::button(ui, Icon::Plus, "Add row").clicked() {
            let (mut row, key) = (vec![String::new(); table.header.len()], table.key_column());
            let mut keys = (table.rows.len() + 1..).map(|number| format!("text_{number}"));
            row[key] = keys.find(|new| table.rows.iter().all(|row| row[key] != *new)).unwrap_or_default();
            table.rows.push(row);
            (self.added, self.query, label) = (true, String::new(), Some("Add row"));
        }
        let menu = egui::Popup::menu(&widgets::button(ui, Icon::Languages, "Add language"));
        menu.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            let field =
                widgets::text_field(ui, &mut self.language, "Language tag", "Such as de or pt-BR", 160.0);
            let tag = StringTable::language(&self.language).filter(|tag| !table.header.contains(tag));
            let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
            field.request_focus();
            if let Some(tag) =
                tag.clone().filter(|_| widgets::primary(ui, "Add", tag.is_some()).clicked() || entered)
            {
                table.rows.iter_mut().for_each(|row| row.insert(table.header.len(), String::new()));
                table.header.push(tag);
                (self.language, label) = (String::new(), Some("Add language"));
                ui.close();
            }
        });
        widgets::search(ui, &mut self.query, "Search texts");
        label
    }

    /// Draws a key's cell. True if it changed the cell directly, which it does only where no rename is needed.
    fn key(
        &mut self,
        ui: &mut Ui,
        row: usize,
        cell: &mut String,
        field: impl Fn(&mut Ui, &mut String) -> egui::Response,
    ) -> bool {
        let mut text =
            self.typed_key.take_if(|(at, _)| *at == row).map_or_else(|| cell.clone(), |(_, text)| text);
        let response = field(ui, &mut text);
        if response.has_focus() {
            self.typed_key = Some((row, text));
            return false;
        } else if text == *cell || ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            return false;
        }
        let names = [&*cell, &text].map(|key| format!("@{}", key.trim().trim_start_matches('@')));
        // A row with no key, or with # before it, is not read.
        let is_key = names.iter().all(|name| name != "@" && !name.starts_with("@#"));
        if is_key {
            self.renamed = Some(names)
        } else {
            *cell = text
        }
        !is_key
    }

    /// The area that the rows scroll in, which goes to its end once one has been added.
    fn list(&mut self, ui: &Ui, rows: usize) -> ScrollArea {
        let (list, end) =
            (ScrollArea::vertical().auto_shrink(false), rows as f32 * (ROW + 2.0) - ui.available_height());
        if std::mem::take(&mut self.added) { list.vertical_scroll_offset(end.max(0.0)) } else { list }
    }

    fn grid(&mut self, ui: &mut Ui, table: &mut StringTable) -> Option<&'static str> {
        let (columns, key) = (table.header.len(), table.key_column());
        let width = ((ui.available_width() - ROW - 2.0 * GAP) / columns as f32 - 2.0).max(NARROWEST);
        let shown =
            (0..table.rows.len()).filter(|&at| widgets::matches(&table.rows[at].join(" "), &self.query));
        let (shown, mut label, mut removed): (Vec<_>, _, _) = (shown.collect(), None, (None, None));
        let languages = table.header.iter().filter(|title| StringTable::language(title).is_some()).count();
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.horizontal(|ui| {
                for (at, title) in table.header.iter().enumerate() {
                    let (_, cell) = ui.allocate_space(vec2(width, 26.0));
                    let text = cell.shrink2(vec2(GAP, 0.0));
                    widgets::paint_text(
                        ui,
                        text,
                        Align2::LEFT_CENTER,
                        title,
                        theme::bold(12.5),
                        theme::strong(),
                    );
                    let remove = |ui: &mut Ui| {
                        widgets::icon_button(ui, Icon::X, &format!("Remove the column {title}"))
                    };
                    if at > key
                        && languages > 1
                        && ui.rect_contains_pointer(cell)
                        && widgets::within(ui, cell.with_min_x(cell.right() - ROW), remove).clicked()
                    {
                        removed.1 = Some(at);
                    }
                }
            });
            if table.rows.is_empty() {
                ui.weak("Add a row, and show it in a widget with the text @ and its key.");
            }
            self.list(ui, shown.len()).show_rows(ui, ROW, shown.len(), |ui, rows| {
                for &at in &shown[rows] {
                    ui.horizontal(|ui| {
                        for (column, (cell, title)) in
                            table.rows[at].iter_mut().zip(&table.header).enumerate()
                        {
                            let name = format!("{title} {}", at + 1);
                            let hint = if StringTable::language(title).is_some() { "Missing" } else { "" };
                            let field = |ui: &mut Ui, text: &mut String| {
                                let field = egui::TextEdit::singleline(text)
                                    .id(egui::Id::unique(("cell", at, column)));
                                let field = field.hint_text(hint).margin(egui::Margin::symmetric(6, 3));
                                let field = field.text_color_opt((column == key).then_some(theme::accent()));
                                ui.add_sized([width, ROW], field).accessible_name(&name)
                            };
                            let changed = if column == key {
                                self.key(ui, at, cell, field)
                            } else {
                                field(ui, cell).changed()
                            };
                            if changed {
                                label = Some("Change text");
                            }
                        }
                        if widgets::icon_button(ui, Icon::Trash2, &format!("Remove row {}", at + 1)).clicked()
                        {
                            removed.0 = Some(at);
                        }
                    });
                }
            });
        });
        match removed {
            (Some(row), _) => drop(table.rows.remove(row)),
            (_, Some(column)) => {
                table.rows.iter_mut().chain([&mut table.header]).for_each(|row| drop(row.remove(column)))
            }
            _ => return label,
        }
        Some("Remove texts")
    }
}
