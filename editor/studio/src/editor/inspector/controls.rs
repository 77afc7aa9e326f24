//! The control for each type of the schema.

use eframe::egui::{
    self, Align2, Color32, DragValue, Key, Popup, PopupCloseBehavior, Rect, Response, Role, ScrollArea,
    Sense, Ui, WidgetInfo, vec2,
};
use lucide_icons::Icon;
use tickloft_shared::Color;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Choice, Quantity, Type, Value};

use super::form::Form;
use super::names;
use crate::editor::theme::{self, ROW};
use crate::editor::widgets::{self, Row};

/// A shorter menu has no search field.
const SHORT_MENU: usize = 8;

/// One line of a menu.
pub struct Entry {
    pub name: String,
    pub about: &'static str,
    pub selected: bool,
}

impl Form<'_> {
    /// Fills the width of `ui`. `name` is what the control is called.
    pub fn control(&mut self, ui: &mut Ui, name: &str, ty: &Type, quantity: &Quantity, value: &mut Value) {
        match (ty, &mut *value) {
            (Type::Optional(Type::Text | Type::Ref(RefKind::Text)), _) => {
                let mut text = value.as_text().unwrap_or_default().to_owned();
                if widgets::text_field(ui, &mut text, name, "None", ui.available_width()).changed() {
                    *value = if text.is_empty() { Value::None } else { Value::Text(text) };
                }
            }
            (Type::Optional(Type::Ref(kind)), _) => self.reference(ui, name, *kind, value, true),
            (Type::Optional(inner), _) => {
                let mut given = *value != Value::None;
                if ui
                    .add(egui::Checkbox::without_text(&mut given))
                    .accessible_name(format!("Give {name}"))
                    .changed()
                {
                    *value = if given { names::fresh(self.workspace, inner, quantity) } else { Value::None };
                }
                if given { self.control(ui, name, inner, quantity, value) } else { drop(ui.weak("None")) }
            }
            (Type::Bool, Value::Bool(on)) => {
                drop(ui.add(egui::Checkbox::without_text(on)).accessible_name(name))
            }
            (Type::Integer | Type::Number, Value::Number(it)) => {
                number(ui, name, it, quantity, matches!(ty, Type::Integer), ui.available_width());
            }
            (Type::Vec2, Value::Vec2(vector)) => {
                let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
                for (axis, part) in [("x", &mut vector.x), ("y", &mut vector.y)] {
                    let mut wide = Value::from_f32(*part).as_number().unwrap_or_default();
                    number(ui, &format!("{name} {axis}"), &mut wide, quantity, false, width);
                    *part = wide as f32;
                }
            }
            (Type::Color, Value::Color(it)) => color(ui, name, it),
            (Type::Text | Type::Ref(RefKind::Text), Value::Text(text)) => {
                drop(widgets::text_field(ui, text, name, "", ui.available_width()))
            }
            (Type::Ref(kind), _) => self.reference(ui, name, *kind, value, false),
            (Type::Set(kind), Value::List(members)) => self.set(ui, name, *kind, members),
            (Type::Choice(choice), _) => self.choice(ui, name, choice, value),
            (Type::Record(_), _) => {
                drop(ui.add(egui::Label::new(egui::RichText::new(summary(value)).weak()).truncate()))
            }
            (Type::List(item), Value::List(items)) => {
                let room = items.len() < quantity.most;
                let add = ui.add_enabled(room, |ui: &mut Ui| {
                    widgets::tool(ui, Icon::Plus, &format!("Add to {name}"), false)
                });
                if add
                    .on_hover_text("Add one")
                    .on_disabled_hover_text("The list is as long as it can be")
                    .clicked()
                {
                    self.add_item(item, quantity, items);
                }
                ui.weak(if items.is_empty() {
                    "None".into()
                } else {
                    widgets::count(items.len(), "item", "items")
                });
            }
            _ => {
                if ui
                    .button("Replace")
                    .on_hover_text("This is not the kind of value that belongs here")
                    .clicked()
                {
                    *value = names::fresh(self.workspace, ty, quantity);
                }
            }
        }
    }

    fn reference(&mut self, ui: &mut Ui, name: &str, kind: RefKind, value: &mut Value, optional: bool) {
        let current = value.as_text().unwrap_or_default().to_owned();
        let (shown, color) = match (current.as_str(), optional) {
            ("", true) => ("None".to_owned(), theme::WEAK),
            ("", false) => (format!("Choose the {}", kind.noun()), theme::ERROR),
            (name, _) => (name.to_owned(), theme::TEXT),
        };
        let entries = || {
            let none = optional.then(String::new).into_iter();
            let all = none.chain(names::known(self.workspace, kind));
            all.map(|name| Entry { selected: name == current, name, about: "" }).collect()
        };
        if let Some(chosen) = self.menu(&drop_down(ui, name, &shown, color), Some(kind), false, entries) {
            *value = if chosen.is_empty() { Value::None } else { Value::Text(chosen) };
        }
    }

    fn set(&mut self, ui: &mut Ui, name: &str, kind: RefKind, members: &mut Vec<Value>) {
        let current: Vec<_> = members.iter().filter_map(Value::as_text).map(str::to_owned).collect();
        let (shown, color) =
            if current.is_empty() { ("None".into(), theme::WEAK) } else { (current.join(", "), theme::TEXT) };
        let entries = || {
            let known = names::known(self.workspace, kind);
            let strays: Vec<_> = current.iter().filter(|name| !known.contains(name)).cloned().collect();
            let all = known.into_iter().chain(strays);
            all.map(|name| Entry { selected: current.contains(&name), name, about: "" }).collect()
        };
        if let Some(chosen) = self.menu(&drop_down(ui, name, &shown, color), Some(kind), true, entries) {
            match members.iter().position(|member| member.as_text() == Some(&chosen)) {
                Some(at) => drop(members.remove(at)),
                None => members.push(Value::Text(chosen)),
            }
        }
    }

    fn choice(&mut self, ui: &mut Ui, name: &str, choice: &Choice, value: &mut Value) {
        let current = if let Value::Variant(variant, _) = value { variant.clone() } else { String::new() };
        let entries = || {
            let all = choice.variants.iter();
            all.map(|it| Entry { name: it.name.into(), about: it.doc, selected: it.name == current })
                .collect()
        };
        let chosen = self.menu(&drop_down(ui, name, &current, theme::TEXT), None, false, entries);
        if let Some(variant) =
            chosen.filter(|chosen| *chosen != current).and_then(|chosen| choice.variant(&chosen))
        {
            *value = Value::Variant(variant.name.into(), names::required(self.workspace, variant));
        }
    }

    /// Opens below `button`, and returns the name that was chosen. Tags and signals can also be made up.
    pub fn menu(
        &self,
        button: &Response,
        kind: Option<RefKind>,
        stays_open: bool,
        entries: impl FnOnce() -> Vec<Entry>,
    ) -> Option<String> {
        let popup = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let shown = popup.show(|ui| {
            let (mut entries, id) = (entries(), button.id.with("query"));
            let width = if entries.iter().any(|entry| !entry.about.is_empty()) { 340.0 } else { 220.0 };
            ui.set_width(button.rect.width().max(width));
            let open_ended = matches!(kind, Some(RefKind::Tag | RefKind::Signal));
            let mut query: String =
                ui.data(|data| data.get_temp(id)).filter(|_| !button.clicked()).unwrap_or_default();
            let mut entered = false;
            if open_ended || entries.len() > SHORT_MENU {
                let field = widgets::search(
                    ui,
                    &mut query,
                    if open_ended { "Search, or type a new name" } else { "Search" },
                );
                entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                if ui.memory(|memory| memory.focused().is_none()) {
                    field.request_focus();
                }
            } else if let Some(kind) = kind.filter(|_| entries.iter().all(|entry| entry.name.is_empty())) {
                ui.weak(format!("The project has no {} yet.", kind.noun()));
            }
            let typed = query.trim();
            // The list keeps its height while it is searched, so the menu stays where it is.
            let height = ((entries.len() + usize::from(open_ended)) as f32 * ROW).min(13.0 * ROW);
            entries.retain(|entry| widgets::matches(&entry.name, typed));
            entries.sort_by_key(|entry| !typed.is_empty() && !entry.name.eq_ignore_ascii_case(typed));
            if open_ended && !typed.is_empty() && entries.iter().all(|entry| entry.name != typed) {
                entries.push(Entry { name: typed.into(), about: "New", selected: false });
            }
            let mut chosen =
                entries.first().filter(|_| entered && !typed.is_empty()).map(|entry| entry.name.clone());
            ui.spacing_mut().item_spacing.y = 0.0;
            let list =
                ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink(false);
            list.show_rows(ui, ROW, entries.len(), |ui, rows| {
                for entry in &entries[rows] {
                    if self.entry(ui, entry, kind, stays_open).clicked() {
                        chosen = Some(entry.name.clone());
                    }
                }
            });
            if chosen.is_some() {
                query.clear();
                if !stays_open {
                    ui.close();
                }
            }
            ui.data_mut(|data| data.insert_temp(id, query));
            chosen
        });
        shown?.inner
    }

    fn entry(&self, ui: &mut Ui, entry: &Entry, kind: Option<RefKind>, ticked: bool) -> Response {
        let text = if entry.name.is_empty() { "None" } else { &entry.name };
        let pictured = matches!(kind, Some(RefKind::Frame | RefKind::Prefab));
        let margins = (if ticked || pictured { ROW + 4.0 } else { theme::GAP }, theme::GAP);
        let row = Row { detail: entry.about.trim(), margins, ..Row::new(text, entry.selected) }
            .show(ui, Sense::click());
        let lead = Rect::from_center_size(row.rect.left_center() + vec2(12.0, 0.0), vec2(18.0, 18.0));
        if ticked && entry.selected {
            widgets::paint_icon(ui, lead.center(), Icon::Check, theme::STRONG);
        } else if let Some(pictures) = self.workspace.pictures.as_ref().filter(|_| pictured) {
            let frame = pictures.frames.get(&entry.name).map(|&frame| (frame, Color32::WHITE));
            let picture = if kind == Some(RefKind::Frame) { frame } else { pictures.of_prefab(&entry.name) };
            picture.inspect(|&(frame, tint)| pictures.paint(ui.painter(), lead, frame, tint));
        }
        if entry.about.is_empty() { row } else { row.on_hover_text(entry.about.trim()) }
    }
}

fn drop_down(ui: &mut Ui, name: &str, shown: &str, color: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    let info = || WidgetInfo {
        current_text_value: Some(shown.into()),
        ..WidgetInfo::labeled(Role::ComboBox, ui.is_enabled(), name)
    };
    response.widget_info(info);
    ui.painter().rect_filled(rect, theme::RADIUS, ui.style().interact(&response).weak_bg_fill);
    let text = rect.with_min_x(rect.left() + theme::GAP).with_max_x(rect.right() - 18.0);
    widgets::paint_text(ui, text, Align2::LEFT_CENTER, shown, theme::body(), color);
    widgets::paint_icon(ui, rect.right_center() - vec2(11.0, 0.0), Icon::ChevronDown, theme::WEAK);
    response
}

fn number(ui: &mut Ui, name: &str, value: &mut f64, quantity: &Quantity, whole: bool, width: f32) {
    let coarse = quantity.unit.starts_with("px") || quantity.unit.starts_with('°');
    let speed = match () {
        () if whole => 0.1,
        () if coarse => 1.0,
        () => (value.abs() * 0.01).max(0.01),
    };
    let unit = match quantity.unit {
        // In a narrow field the digits matter more.
        unit if unit.is_empty() || width < 46.0 + 7.0 * unit.chars().count() as f32 => String::new(),
        unit @ ("°" | "×") => unit.to_owned(),
        unit => format!(" {unit}"),
    };
    let mut edited = *value;
    let field = DragValue::new(&mut edited)
        .speed(speed)
        .range(quantity.min..=quantity.max)
        .clamp_existing_to_range(false);
    // The shortest text that is the same number, so that looking at a field never rounds it.
    let field = field.custom_formatter(|number, _| number.to_string()).suffix(unit).clip_text(true);
    ui.spacing_mut().button_padding.x = 3.0;
    let response =
        ui.add_sized([width, ROW], if whole { field.max_decimals(0) } else { field }).accessible_name(name);
    if response.changed() && edited.is_finite() {
        *value = if whole { edited.round() } else { edited }.clamp(quantity.min, quantity.max);
    }
    if quantity.max < 1e5 && !response.dragged() {
        response.on_hover_text(format!("From {} to {} {}", quantity.min, quantity.max, quantity.unit));
    }
}

fn color(ui: &mut Ui, name: &str, color: &mut Color) {
    ui.spacing_mut().interact_size.x = 34.0;
    let mut channels = color.0;
    if ui
        .name_inputs(format!("Pick {name}"), |ui| ui.color_edit_button_srgba_unmultiplied(&mut channels))
        .changed()
    {
        *color = Color(channels);
    }
    // What is being typed stays as it is typed, though it may be no colour yet.
    let id = ui.make_persistent_id("typed colour");
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| color.to_string());
    let field = widgets::text_field(ui, &mut text, name, "#rrggbb", ui.available_width());
    if field.changed() {
        *color = Color::parse(&text).unwrap_or(*color);
    }
    let typing = field.has_focus();
    ui.data_mut(|data| {
        if typing {
            data.insert_temp(id, text);
        } else {
            data.remove::<String>(id);
        }
    });
}

/// The names within a value, which say what it is better than its numbers do.
fn summary(value: &Value) -> String {
    let join = |parts: &mut dyn Iterator<Item = &Value>, between| {
        parts.take(8).map(summary).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(between)
    };
    match value {
        Value::Text(name) | Value::Variant(name, _) => name.clone(),
        Value::List(items) => join(&mut items.iter(), ", "),
        Value::Record(fields) => join(&mut fields.0.iter().map(|(_, value)| value), ": "),
        _ => String::new(),
    }
}
