//! The project settings page: the fields of `project.ron`, sorted by topic.

mod app_icon;
mod bindings;

use std::path::Path;

use eframe::egui::{self, Align2, Rect, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use tickloft_project::document::{App, DECLARED, ProjectFile};
use tickloft_project::problems::Step;
use tickloft_project::{Asset, AssetKind, values};
use tickloft_shared::game::Settings;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, DescribedRecord, Field, Fields, Record, Type, Value};

use self::app_icon::AppIcon;
use super::form::{Form, Line, caption};
use crate::context::Context;
use crate::context::requests::AssetDialog;
use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets::{self, Row};

/// A page's name, its icon and its settings. The first also has every setting that no other lists.
const PAGES: [(&str, Icon, &[&str]); 7] = [
    ("General", Icon::Gamepad2, &[]),
    ("Input", Icon::Keyboard, &["actions", "axes"]),
    ("Layers", Icon::Layers, &["layers", "collision_layers"]),
    ("Values", Icon::Variable, &["values", "items"]),
    ("Audio", Icon::Volume2, &["volume_value", "voices", "long_voices", "music_bitrate", "buses"]),
    ("Text", Icon::Type, &["language", "fonts", "languages", "styles"]),
    ("Android app", Icon::Smartphone, &[]),
];
const NAVIGATION: f32 = 128.0;
const WIDEST: f32 = 620.0;

#[derive(Default)]
pub struct SettingsPage {
    page: usize,
    icon: AppIcon,
}

/// A form of these fields alone.
fn only(field: &'static Field) -> Record {
    Record { fields: std::slice::from_ref(field), ..Settings::RECORD }
}

impl SettingsPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (left, right) = ui.max_rect().split_left_right_at_x(ui.max_rect().left() + NAVIGATION);
        let navigation =
            &mut ui.new_child(egui::UiBuilder::new().max_rect(left.with_max_x(left.right() - GAP)));
        navigation.spacing_mut().item_spacing.y = 2.0;
        for (at, (name, glyph, _)) in PAGES.into_iter().enumerate() {
            if (Row { height: 28.0, ..Row::new(name, at == self.page) })
                .with_icon(navigation, glyph, theme::weak())
                .clicked()
            {
                self.page = at;
            }
        }
        ui.painter().vline(left.right(), left.y_range(), egui::Stroke::new(1.0, theme::border()));
        let ui = &mut ui.new_child(
            egui::UiBuilder::new().id_salt(self.page).max_rect(right.with_min_x(right.left() + 2.0 * GAP)),
        );
        let (mut project, mut form, mut request) =
            (cx.history.doc().project.clone(), Form::of_settings(cx), None);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.set_max_width((ui.available_width() - 2.0 * GAP).min(WIDEST));
            ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
            if project.is_broken() {
                let why =
                    "project.ron has errors in its text. Mend it in a text editor, and it reloads by itself.";
                widgets::message(ui, Icon::TriangleAlert, theme::warning(), why);
                ui.disable();
            }
            let project = project.edit();
            match self.page {
                0 => general(ui, &mut form, project),
                page if page == PAGES.len() - 1 => self.app(ui, &mut form, project),
                page => {
                    if DECLARED.iter().all(|(_, setting)| Some(setting) != PAGES[page].2.first()) {
                        title(ui, PAGES[page].0, "For the whole game.");
                    }
                    for field in PAGES[page].2.iter().filter_map(|name| Settings::RECORD.field(name)) {
                        match DECLARED.iter().find(|(_, setting)| *setting == field.name) {
                            Some(&(kind, _)) => {
                                request = declared(ui, &mut form, project, kind, field).or(request.take())
                            }
                            None => form.fields(ui, &only(field), &mut project.settings, None),
                        }
                    }
                }
            }
            ui.add_space(ROW);
        });
        if let Some(label) = form.changed {
            cx.edit(&label, cx.gesture(), |doc, _| doc.project = project);
        }
        if let Some(dialog) = request {
            cx.shell.ask(dialog);
        }
    }

    fn app(&mut self, ui: &mut Ui, form: &mut Form, project: &mut ProjectFile) {
        title(ui, "Android app", "What a phone and a store are told about the game.");
        app_fields(ui, form, project, |name| name != "icon");
        let opened = form.cx.history.project();
        let app = opened.app();
        ui.add_space(GAP);
        ui.weak(format!("It installs as {}, with the label \"{}\".", app.id, app.label));
        title(ui, "Icon", "A square image, 512 px or larger for a store. With none, the app has Tickloft's.");
        if let Some(icon) = self.icon.show(ui, opened.root(), project.app.icon.as_deref().map(Path::new)) {
            project.app.icon = icon;
            form.note("Change", "Icon");
        }
    }
}

fn title(ui: &mut Ui, title: &str, about: &str) {
    ui.add_space(if ui.min_rect().height() > 0.0 { 14.0 } else { 4.0 });
    ui.label(RichText::new(title).font(theme::bold(14.0)).color(theme::strong()));
    ui.label(widgets::prose(about.trim(), theme::weak()));
    ui.add_space(2.0);
}

fn general(ui: &mut Ui, form: &mut Form, project: &mut ProjectFile) {
    const DISPLAY: [&str; 2] = ["view", "scaling"];
    let own = || {
        Settings::RECORD.fields.iter().filter(|field| PAGES.iter().all(|page| !page.2.contains(&field.name)))
    };
    title(ui, "Game", "What it is called, where it starts and how it runs.");
    own()
        .filter(|it| !DISPLAY.contains(&it.name))
        .for_each(|it| form.fields(ui, &only(it), &mut project.settings, None));
    title(ui, "Display", "How much of the world is shown, and how the phone is held.");
    own()
        .filter(|it| DISPLAY.contains(&it.name))
        .for_each(|it| form.fields(ui, &only(it), &mut project.settings, None));
    app_fields(ui, form, project, |name| name == "orientation");
}

fn app_fields(ui: &mut Ui, form: &mut Form, project: &mut ProjectFile, wanted: fn(&str) -> bool) {
    let Value::Record(mut fields) = project.app.to_value() else { return };
    for field in App::RECORD.fields.iter().filter(|field| wanted(field.name)) {
        form.at([Step::Field("app")], |form| {
            form.fields(ui, &Record { name: App::RECORD.name, ..only(field) }, &mut fields, None)
        });
    }
    if let Ok(app) = tickloft_project::document::from_value(&Value::Record(fields)) {
        project.app = app;
    }
}

/// A list of names that the rest of the project refers to, so each is renamed and removed with care.
fn declared(
    ui: &mut Ui,
    form: &mut Form,
    project: &mut ProjectFile,
    kind: RefKind,
    field: &Field,
) -> Option<AssetDialog> {
    let (Some(Value::List(before)), Type::List(item)) = (project.setting(field.name), field.ty) else {
        return None;
    };
    let (mut items, mut request, mut moved) = (before.clone(), None, None);
    title(ui, &caption(field.name), field.doc);
    for (at, value) in items.iter_mut().enumerate() {
        let name = value.as_fields().and_then(|fields| fields.get("name")).unwrap_or(value).as_text();
        let asset = Asset::new(kind, name.unwrap_or_default());
        ui.push_id((kind, &asset.name, at), |ui| {
            let header = match (item, value) {
                (Type::Record(record), Value::Record(fields)) => form
                    .at(super::problems::item(field.name, Some(at)), |form| {
                        entry(ui, form, &asset.name, record, fields)
                    }),
                _ => plain_entry(ui, &asset.name),
            };
            let menu = widgets::within(ui, header.with_min_x(header.right() - ROW - 2.0), |ui| {
                widgets::tool(ui, Icon::Ellipsis, &format!("More for {} {}", kind.noun(), asset.name), false)
            });
            egui::Popup::menu(&menu.on_hover_text("Rename, find, move or remove")).show(|ui| {
                ui.set_min_width(170.0);
                if widgets::menu_button(ui, Icon::Pencil, "Rename…") {
                    request = Some(AssetDialog::Rename(asset.clone()));
                }
                if widgets::menu_button(ui, Icon::Search, "Where is this used?") {
                    request = Some(AssetDialog::Uses(asset.clone()));
                }
                if at > 0 && widgets::menu_button(ui, Icon::ArrowUp, "Move up") {
                    moved = Some(at - 1);
                }
                if at + 1 < before.len() && widgets::menu_button(ui, Icon::ArrowDown, "Move down") {
                    moved = Some(at);
                }
                if widgets::menu_button(ui, Icon::Trash2, "Remove") {
                    request = Some(AssetDialog::Delete(asset.clone()));
                }
            });
        });
    }
    if let Some(at) = moved {
        items.swap(at, at + 1);
        form.note("Reorder", &field.name.replace('_', " "));
    }
    if items != before {
        project.settings.set(field.name, Value::List(items));
    }
    ui.add_space(2.0);
    let add = |ui: &mut Ui| widgets::button(ui, Icon::Plus, &format!("Add {}", kind.noun()));
    let add = ui.add_enabled(before.len() < kind.limit(), add);
    let add = add.on_disabled_hover_text(format!("A game can have {}.", kind.limit()));
    let suggestion = kind.noun().rsplit(' ').next().unwrap_or_default();
    request.or(add.clicked().then(|| AssetDialog::New(AssetKind::Ref(kind), suggestion.to_owned())))
}

/// A name that has no fields. Returns its line.
fn plain_entry(ui: &mut Ui, name: &str) -> Rect {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 24.0));
    ui.painter().rect_filled(rect, theme::RADIUS, theme::control());
    widgets::paint_text(
        ui,
        rect.shrink2(vec2(ROW, 0.0)),
        Align2::LEFT_CENTER,
        name,
        theme::bold(12.5),
        theme::strong(),
    );
    rect
}

/// A name that unfolds to its other fields. Returns its first line.
fn entry(ui: &mut Ui, form: &mut Form, name: &str, record: &'static Record, fields: &mut Fields) -> Rect {
    let header = Rect::from_min_size(ui.cursor().min + vec2(0.0, 3.0), vec2(ui.available_width(), 24.0));
    let starts_open = record.fields.iter().any(|field| bindings::is_buttons(&field.ty));
    form.section_with(ui, Line { starts_open, ..Line::new(name, "") }, None, |form, ui| {
        for field in record.fields.iter().filter(|field| field.name != "name") {
            if !bindings::is_buttons(&field.ty) {
                form.fields(ui, &Record { name: record.name, ..only(field) }, fields, None);
                continue;
            }
            let given = fields.get(field.name).cloned().unwrap_or_else(|| values::initial(field));
            if let Some(buttons) = bindings::show(ui, name, field, given.as_list().unwrap_or_default()) {
                fields.set(field.name, Value::List(buttons));
                form.note("Change", "Buttons");
            }
        }
    });
    if !starts_open {
        let choices = fields.0.iter().filter_map(|(_, value)| {
            if let Value::Variant(name, _) = value { Some(name.as_str()) } else { None }
        });
        let room = header.with_min_x(header.center().x).with_max_x(header.right() - ROW - GAP);
        widgets::paint_text(
            ui,
            room,
            Align2::RIGHT_CENTER,
            &choices.collect::<Vec<_>>().join(", "),
            theme::small(),
            theme::weak(),
        );
    }
    header
}
