//! The control for each type of the schema.

use std::cell::Cell;

use eframe::egui::{
    self, Align2, Color32, DragValue, Popup, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2,
};
use lucide_icons::Icon;
use tickloft_project::Asset;
use tickloft_project::edits::giving;
use tickloft_project::edits::selection::Selection;
use tickloft_shared::Color;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Choice, Described, Quantity, Type, Value};

use super::form::Form;
use super::fresh_values;
use super::menu::Entry;
use crate::context::known_names::known;
use crate::ui::anchors::ANCHORS;
use crate::ui::theme::{self, ROW};
use crate::ui::{dropping, widgets};
use crate::wording;

/// What stands for a value that the selected entities do not share.
const MIXED: &str = "Mixed";

impl Form<'_> {
    /// Fills the width of `ui`. `name` is what the control is called.
    pub fn control(&mut self, ui: &mut Ui, name: &str, ty: &Type, quantity: &Quantity, value: &mut Value) {
        let mixed = self.is_mixed(None);
        let has_room = value.as_list().is_none_or(|names| names.len() < quantity.most);
        let takes = |asset: &Asset| has_room && giving::takes(ty, asset.kind);
        if let Some(asset) = dropping::target(ui, ui.max_rect(), name, takes) {
            giving::put(ty, value, &asset.name);
            self.touch(None);
        }
        match (ty, &mut *value) {
            (Type::List(_) | Type::Text, _) if mixed => {
                let about = "They differ. Give them all what the last one selected has.";
                if ui
                    .button("Make equal")
                    .accessible_name(format!("Make {name} equal"))
                    .on_hover_text(about)
                    .clicked()
                {
                    self.touch(None);
                }
                ui.weak(MIXED);
            }
            (Type::Optional(Type::Text) | Type::Text, _) if self.offered().is_some() => {
                self.choose_name(ui, name, ty, value)
            }
            (Type::Optional(Type::Text) | Type::Text, _) if self.is_at_font() => {
                self.font(ui, name, value, matches!(ty, Type::Optional(_)))
            }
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
                    .add(egui::Checkbox::without_text(&mut given).indeterminate(mixed))
                    .accessible_name(format!("Give {name}"))
                    .changed()
                {
                    *value = if given { fresh_values::fresh(self.cx, inner, quantity) } else { Value::None };
                }
                if given { self.control(ui, name, inner, quantity, value) } else { drop(ui.weak("None")) }
            }
            (Type::Bool, Value::Bool(on)) => {
                drop(ui.add(egui::Checkbox::without_text(on).indeterminate(mixed)).accessible_name(name))
            }
            (Type::Integer | Type::Number, Value::Number(it)) => {
                let field = Number { name, quantity, whole: matches!(ty, Type::Integer), mixed };
                if field.show(ui, it, ui.available_width()) {
                    self.touch(None);
                }
            }
            (Type::Vec2, Value::Vec2(vector)) => {
                let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
                for (axis, part) in [("x", &mut vector.x), ("y", &mut vector.y)] {
                    let mut wide = Value::from_f32(*part).as_number().unwrap_or_default();
                    let (name, mixed) = (&format!("{name} {axis}"), mixed || self.is_mixed(Some(axis)));
                    if (Number { name, quantity, whole: false, mixed }).show(ui, &mut wide, width) {
                        self.touch((!self.is_mixed(None)).then_some(axis));
                    }
                    *part = wide as f32;
                }
            }
            (Type::Color, Value::Color(it)) => {
                if color(ui, name, it, mixed) {
                    self.touch(None);
                }
            }
            // The one text in a use of a material names a parameter.
            (Type::Text, Value::Text(text)) if !self.followable.is_empty() => {
                let entry =
                    |name: &String| Entry { selected: name == text, name: name.clone(), ..Entry::default() };
                let button = drop_down(ui, name, text, theme::text(), ui.available_width());
                if let Some(chosen) =
                    self.menu(&button, None, false, || self.followable.iter().map(entry).collect())
                {
                    *text = chosen;
                }
            }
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
                    wording::count(items.len(), "item", "items")
                });
            }
            _ => {
                if ui
                    .button("Replace")
                    .on_hover_text("This is not the kind of value that belongs here")
                    .clicked()
                {
                    *value = fresh_values::fresh(self.cx, ty, quantity);
                }
            }
        }
    }

    fn reference(&mut self, ui: &mut Ui, name: &str, kind: RefKind, value: &mut Value, optional: bool) {
        let current = value.as_text().unwrap_or_default().to_owned();
        let (shown, color) = match (current.as_str(), optional) {
            _ if self.is_mixed(None) => (MIXED.to_owned(), theme::weak()),
            ("", true) => ("None".to_owned(), theme::weak()),
            ("", false) => (format!("Choose the {}", kind.noun()), theme::error()),
            (name, _) => (name.to_owned(), theme::text()),
        };
        let entries = || {
            let none = optional.then(String::new).into_iter();
            let all = none.chain(known(self.cx, kind));
            all.map(|name| Entry { selected: name == current, name, ..Entry::default() }).collect()
        };
        let file = match kind {
            RefKind::Effect => Some(Selection::Effect(current.clone())),
            RefKind::Screen => Some(Selection::Screen(current.clone())),
            RefKind::Prefab if !optional => Some(Selection::Prefab(current.clone())),
            _ => None,
        };
        let is_code = kind == RefKind::Script
            || kind == RefKind::Material && self.cx.history.doc().materials.contains_key(&current);
        let editable = (file.is_some() || is_code) && color == theme::text();
        let pictures =
            self.cx.baking.pictures.as_ref().filter(|_| kind == RefKind::Frame && color == theme::text());
        if let Some((pictures, &frame)) = pictures.and_then(|it| Some((it, it.frames.get(&current)?))) {
            let (room, _) = ui.allocate_exact_size(vec2(ROW, ROW), Sense::hover());
            pictures.paint(ui.painter(), room.shrink(1.0), frame, Color32::WHITE);
        }
        let width = ui.available_width() - if editable { ROW + ui.spacing().item_spacing.x } else { 0.0 };
        if let Some(chosen) =
            self.menu(&drop_down(ui, name, &shown, color, width), Some(kind), false, entries)
        {
            *value = if chosen.is_empty() { Value::None } else { Value::Text(chosen) };
            self.touch(None);
        }
        if editable && widgets::icon_button(ui, Icon::Pencil, &format!("Edit {current}")).clicked() {
            (self.code, self.go_to) = (is_code.then(|| Asset::new(kind, &current)), file);
        }
    }

    fn set(&mut self, ui: &mut Ui, name: &str, kind: RefKind, members: &mut Vec<Value>) {
        let current: Vec<_> = members.iter().filter_map(Value::as_text).map(str::to_owned).collect();
        let (shown, color) = match current.is_empty() {
            _ if self.is_mixed(None) => (MIXED.into(), theme::weak()),
            true => ("None".into(), theme::weak()),
            false => (current.join(", "), theme::text()),
        };
        let entries = || {
            let known = known(self.cx, kind);
            let strays: Vec<_> = current.iter().filter(|name| !known.contains(name)).cloned().collect();
            let all = known.into_iter().chain(strays);
            all.map(|name| Entry { selected: current.contains(&name), name, ..Entry::default() }).collect()
        };
        let button = drop_down(ui, name, &shown, color, ui.available_width());
        if let Some(chosen) = self.menu(&button, Some(kind), true, entries) {
            match members.iter().position(|member| member.as_text() == Some(&chosen)) {
                Some(at) => drop(members.remove(at)),
                None => members.push(Value::Text(chosen)),
            }
        }
    }

    fn choice(&mut self, ui: &mut Ui, name: &str, choice: &Choice, value: &mut Value) {
        let current = match value {
            Value::Variant(variant, _) if !self.is_mixed(None) => variant.clone(),
            _ => String::new(),
        };
        let entries = || {
            let all = choice.variants.iter();
            all.map(|it| Entry {
                name: it.name.into(),
                about: it.doc,
                selected: it.name == current,
                ..Entry::default()
            })
            .collect()
        };
        let (shown, color) =
            if self.is_mixed(None) { (MIXED, theme::weak()) } else { (&*current, theme::text()) };
        let button = drop_down(ui, name, shown, color, ui.available_width());
        let chosen = match choice.name {
            "Anchor" => {
                Popup::menu(&button).show(|ui| anchors(ui, name, &current)).and_then(|shown| shown.inner)
            }
            _ => self.menu(&button, None, false, entries),
        };
        if let Some(variant) =
            chosen.filter(|chosen| *chosen != current).and_then(|chosen| choice.variant(&chosen))
        {
            let fresh = || Value::Variant(variant.name.into(), fresh_values::required(self.cx, variant));
            *value = fresh_values::converted(choice, value, variant.name).unwrap_or_else(fresh);
            self.touch(None);
        }
    }
}

/// Draws the nine anchors as a grid. Returns the name of the one that was clicked.
fn anchors(ui: &mut Ui, name: &str, current: &str) -> Option<String> {
    let (whole, _) = ui.allocate_exact_size(vec2(126.0, 84.0), Sense::hover());
    let mut chosen = None;
    for (anchor, place) in ANCHORS {
        let (Value::Variant(variant, _), share) = (anchor.to_value(), anchor.share()) else { continue };
        let along = |room: Rect, size| {
            Rect::from_min_size(room.min + (room.size() - size) * vec2(share.x, share.y), size)
        };
        let cell = along(whole, whole.size() / 3.0).shrink(1.5);
        let response = ui.interact(cell, ui.make_persistent_id(place), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, variant == current, format!("{name} {place}"))
        });
        let fill =
            if variant == current { theme::selected() } else { ui.style().interact(&response).weak_bg_fill };
        ui.painter().rect_filled(cell, theme::RADIUS, fill);
        ui.painter().rect_filled(along(cell.shrink(4.0), vec2(10.0, 6.0)), 1, theme::text());
        chosen = chosen.or(response.clicked().then_some(variant));
    }
    chosen
}

pub(super) fn drop_down(ui: &mut Ui, name: &str, shown: &str, color: Color32, width: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::click());
    let info = || WidgetInfo {
        current_text_value: Some(shown.into()),
        ..WidgetInfo::labeled(Role::ComboBox, ui.is_enabled(), name)
    };
    response.widget_info(info);
    ui.painter().rect_filled(rect, theme::RADIUS, ui.style().interact(&response).weak_bg_fill);
    let text = rect.with_min_x(rect.left() + theme::GAP).with_max_x(rect.right() - 18.0);
    widgets::paint_text(ui, text, Align2::LEFT_CENTER, shown, theme::body(), color);
    widgets::paint_icon(ui, rect.right_center() - vec2(11.0, 0.0), Icon::ChevronDown, theme::weak());
    response
}

struct Number<'a> {
    name: &'a str,
    quantity: &'a Quantity,
    whole: bool,
    mixed: bool,
}

impl Number<'_> {
    /// True if a number was given.
    fn show(&self, ui: &mut Ui, value: &mut f64, width: f32) -> bool {
        let Self { name, quantity, whole, mixed } = *self;
        let coarse = quantity.unit.starts_with("px") || quantity.unit.starts_with('°');
        let speed = match () {
            () if whole => 0.1,
            () if coarse => 1.0,
            () => (value.abs() * 0.01).max(0.01),
        };
        let unit = match quantity.unit {
            // A narrow field leaves out the unit, to make room for the digits.
            unit if mixed || unit.is_empty() || width < 46.0 + 7.0 * unit.chars().count() as f32 => {
                String::new()
            }
            unit @ ("°" | "×") => unit.to_owned(),
            unit => format!(" {unit}"),
        };
        let (mut edited, typed) = (*value, Cell::new(false));
        let field = DragValue::new(&mut edited)
            .speed(speed)
            .range(quantity.min..=quantity.max)
            .clamp_existing_to_range(false)
            .custom_formatter(|number, _| if mixed { MIXED.into() } else { number.to_string() })
            .custom_parser(|text| super::sums::evaluate(text).inspect(|_| typed.set(mixed)))
            .suffix(unit)
            .clip_text(true);
        ui.spacing_mut().button_padding.x = 3.0;
        let response = ui
            .add_sized([width, ROW], if whole { field.max_decimals(0) } else { field })
            .accessible_name(name);
        let given = (response.changed() || typed.get()) && edited.is_finite();
        if given {
            *value = if whole { edited.round() } else { edited }.clamp(quantity.min, quantity.max);
        }
        // A fraction or an angle gets a bar that shows where it lies in its range.
        if quantity.min == 0.0
            && (quantity.max <= 1.0 || quantity.max == 360.0)
            && !mixed
            && !response.has_focus()
        {
            let bar = response.rect.shrink2(vec2(3.0, 0.0)).with_min_y(response.rect.bottom() - 2.0);
            let used = bar.width() * (*value / quantity.max).clamp(0.0, 1.0) as f32;
            ui.painter().rect_filled(bar.with_max_x(bar.left() + used), 1, theme::primary());
        }
        if quantity.max < 1e5 && !response.dragged() {
            response.on_hover_text(format!("From {} to {} {}", quantity.min, quantity.max, quantity.unit));
        }
        given
    }
}

/// True if a colour was given.
fn color(ui: &mut Ui, name: &str, color: &mut Color, mixed: bool) -> bool {
    ui.spacing_mut().interact_size.x = 34.0;
    let mut channels = color.0;
    if ui
        .name_inputs(format!("Pick {name}"), |ui| ui.color_edit_button_srgba_unmultiplied(&mut channels))
        .changed()
    {
        *color = Color(channels);
    }
    // Keep the text as typed while it is edited, since it may not parse as a colour yet.
    let id = ui.make_persistent_id("typed colour");
    let mut text = ui
        .data(|data| data.get_temp(id))
        .unwrap_or_else(|| if mixed { String::new() } else { color.to_string() });
    let field =
        widgets::text_field(ui, &mut text, name, if mixed { MIXED } else { "#rrggbb" }, ui.available_width());
    let typed = Color::parse(&text).filter(|_| field.changed());
    *color = typed.unwrap_or(*color);
    let typing = field.has_focus();
    ui.data_mut(|data| {
        if typing {
            data.insert_temp(id, text);
        } else {
            data.remove::<String>(id);
        }
    });
    typed.is_some()
}

/// A short summary of a value, made of the names in it, which identify it better than its numbers do.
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
