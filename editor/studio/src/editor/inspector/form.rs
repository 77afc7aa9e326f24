//! Lays out described values as lines of a form: a label, a control, and what is nested below them.

use eframe::egui::{self, Align2, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use tickloft_project::values;
use tickloft_shared::schema::{Fields, Quantity, Record, Type, Value};

use super::names;
use crate::editor::history::Selection;
use crate::editor::theme::{self, ROW};
use crate::editor::widgets;
use crate::editor::workspace::Workspace;

const INDENT: f32 = 10.0;
/// A longer list starts folded.
const SHORT_LIST: usize = 4;

pub struct Form<'a> {
    pub workspace: &'a Workspace,
    /// What the edit is called, once there is one.
    pub changed: Option<String>,
    /// Something else to select.
    pub go_to: Option<Selection>,
    depth: u8,
}

/// How a line looks, apart from its control.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub label: &'a str,
    pub about: &'a str,
    pub mark: Mark,
    pub starts_open: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// As the default or the prefab has it.
    Plain,
    /// Other than the default.
    Set,
    /// An instance's own, in place of its prefab's.
    Override,
    /// One of a list.
    Item,
}

/// What the button at the end of a line asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    Reset,
    Remove,
    Up,
    Down,
}

impl<'a> Line<'a> {
    pub fn new(label: &'a str, about: &'a str) -> Self {
        Self { label, about, mark: Mark::Plain, starts_open: true }
    }
}

/// "flip_x" as "Flip x".
fn caption(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// The record whose fields `value` holds.
fn record_of(ty: &Type, value: &Value) -> Option<&'static Record> {
    match (ty, value) {
        (Type::Optional(inner), _) => record_of(inner, value),
        (Type::Record(record), Value::Record(_)) => Some(record),
        (Type::Choice(choice), Value::Variant(name, _)) => choice.variant(name),
        _ => None,
    }
}

fn item_type(ty: &Type) -> Option<&'static Type> {
    match ty {
        Type::Optional(inner) => item_type(inner),
        Type::List(item) => Some(item),
        _ => None,
    }
}

/// Reads whether something is unfolded, and turns that round if it was clicked.
fn unfolded(ui: &Ui, salt: &str, starts_open: bool, clicked: bool) -> bool {
    let id = ui.make_persistent_id(("fold", salt));
    ui.data_mut(|data| {
        let open = data.get_temp_mut_or(id, starts_open);
        *open ^= clicked;
        *open
    })
}

fn chevron(ui: &Ui, center: egui::Pos2, open: bool) {
    let glyph = if open { Icon::ChevronDown } else { Icon::ChevronRight };
    ui.painter().text(center, Align2::CENTER_CENTER, glyph.unicode(), theme::icons(12.0), theme::WEAK);
}

impl<'a> Form<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, changed: None, go_to: None, depth: 0 }
    }

    /// The innermost change names the edit.
    pub fn note(&mut self, verb: &str, what: &str) {
        self.changed.get_or_insert_with(|| format!("{verb} {what}"));
    }

    pub fn section(&mut self, ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Self, &mut Ui)) {
        self.section_with(ui, Line::new(title, ""), None, contents);
    }

    /// A titled part of the form that folds. True if the button at its end was clicked.
    pub fn section_with(
        &mut self,
        ui: &mut Ui,
        line: Line<'_>,
        button: Option<(Icon, &str)>,
        contents: impl FnOnce(&mut Self, &mut Ui),
    ) -> bool {
        ui.add_space(3.0);
        let (rect, header) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::click());
        let open = unfolded(ui, line.label, line.starts_open, header.clicked());
        header.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, open, line.label));
        ui.painter().rect_filled(
            rect,
            theme::RADIUS,
            if header.hovered() { theme::HOVERED } else { theme::CONTROL },
        );
        chevron(ui, rect.left_center() + vec2(11.0, 0.0), open);
        let color = if line.mark == Mark::Override { theme::OVERRIDE } else { theme::STRONG };
        widgets::paint_text(
            ui,
            rect.shrink2(vec2(ROW, 0.0)),
            Align2::LEFT_CENTER,
            line.label,
            theme::bold(12.5),
            color,
        );
        if !line.about.is_empty() {
            header.on_hover_text(line.about.trim());
        }
        let clicked = widgets::within(ui, rect.with_min_x(rect.right() - ROW), |ui| {
            button.is_some_and(|(glyph, name)| widgets::icon_button(ui, glyph, name).clicked())
        });
        if open {
            ui.push_id(line.label, |ui| contents(self, ui));
        }
        clicked
    }

    /// A line for each field. `own` holds the fields that are given here, and `base` those of the prefab.
    pub fn fields(&mut self, ui: &mut Ui, record: &Record, own: &mut Fields, base: Option<&Fields>) {
        for field in record.fields {
            let inherited = base
                .and_then(|base| base.get(field.name).cloned())
                .or(field.default.map(|default| default()));
            let given = own.get(field.name);
            let mark = match (given, &inherited) {
                (Some(_), _) if base.is_some() => Mark::Override,
                (Some(given), Some(inherited)) if given != inherited => Mark::Set,
                _ => Mark::Plain,
            };
            let before = given.or(inherited.as_ref()).cloned().unwrap_or_else(|| values::initial(field));
            let (mut value, label) = (before.clone(), caption(field.name));
            let starts_open = value.as_list().is_none_or(|items| items.len() <= SHORT_LIST);
            let line = Line { label: &label, about: field.doc, mark, starts_open };
            if self.value(ui, line, &field.ty, &field.quantity, &mut value) == Some(Request::Reset) {
                own.remove(field.name);
                self.note("Reset", &label);
            } else if value != before {
                // What says nothing new is left out of the file.
                match Some(&value) == inherited.as_ref() {
                    true => drop(own.remove(field.name)),
                    false => own.set(field.name, value),
                }
                self.note("Change", &label);
            }
        }
    }

    /// A value's line, and the lines of all that it holds.
    pub fn value(
        &mut self,
        ui: &mut Ui,
        line: Line<'_>,
        ty: &Type,
        quantity: &Quantity,
        value: &mut Value,
    ) -> Option<Request> {
        let holds = record_of(ty, value).is_some_and(|record| !record.fields.is_empty())
            || (item_type(ty).is_some() && value.as_list().is_some_and(|items| !items.is_empty()));
        let length = value.as_list().map(<[Value]>::len);
        let ui_of_line = |ui: &mut Ui| {
            let (open, request) =
                self.line(ui, line, holds, |form, ui| form.control(ui, line.label, ty, quantity, value));
            if value.as_list().map(<[Value]>::len) > length && !open {
                unfolded(ui, "", line.starts_open, true);
            }
            if open && holds {
                self.depth += 1;
                let top = ui.cursor().top();
                match (record_of(ty, value), item_type(ty), value) {
                    (Some(record), _, Value::Record(fields) | Value::Variant(_, fields)) => {
                        self.fields(ui, record, fields, None)
                    }
                    (_, Some(item), Value::List(items)) => self.items(ui, line.label, item, quantity, items),
                    _ => {}
                }
                let x = ui.cursor().left() + f32::from(self.depth) * INDENT - 3.0;
                ui.painter().vline(x, top..=ui.cursor().top() - 4.0, egui::Stroke::new(1.0, theme::BORDER));
                self.depth -= 1;
            }
            request
        };
        ui.push_id(line.label, ui_of_line).inner
    }

    /// The lines of a list's items, which can be moved and removed.
    pub fn items(&mut self, ui: &mut Ui, list: &str, ty: &Type, quantity: &Quantity, items: &mut Vec<Value>) {
        // Records fold to a line that sums them up, so only a single one starts open.
        let starts_open = items.len() <= if matches!(ty, Type::Record(_)) { 1 } else { SHORT_LIST };
        let mut asked = None;
        for (at, item) in items.iter_mut().enumerate() {
            let noun = if let Type::Record(record) = ty {
                record.name
            } else if let Type::Choice(choice) = ty {
                choice.name
            } else if let Type::Ref(kind) = ty {
                &caption(kind.noun())
            } else {
                list
            };
            let line =
                Line { label: &format!("{noun} {}", at + 1), about: "", mark: Mark::Item, starts_open };
            let before = item.clone();
            asked = self.value(ui, line, ty, quantity, item).map(|request| (at, request)).or(asked);
            if *item != before {
                self.note("Change", list);
            }
        }
        match asked {
            Some((at, Request::Remove)) => drop(items.remove(at)),
            Some((at @ 1.., Request::Up)) => items.swap(at, at - 1),
            Some((at, Request::Down)) if at + 1 < items.len() => items.swap(at, at + 1),
            _ => return,
        }
        self.note("Change", list);
    }

    pub fn add_item(&mut self, ty: &Type, quantity: &Quantity, items: &mut Vec<Value>) {
        items.push(names::fresh(self.workspace, ty, quantity));
    }

    /// Returns whether it is unfolded, and what its button asked for.
    pub fn line(
        &mut self,
        ui: &mut Ui,
        line: Line<'_>,
        folds: bool,
        control: impl FnOnce(&mut Self, &mut Ui),
    ) -> (bool, Option<Request>) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
        let (label, rest) = rect.split_left_right_at_x(rect.left() + (rect.width() * 0.4).min(150.0));
        let label = label.with_min_x(label.left() + f32::from(self.depth) * INDENT);
        let sense = if folds { Sense::click() } else { Sense::hover() };
        let response = ui.interact(label, ui.make_persistent_id(("label", line.label)), sense);
        let open = unfolded(ui, "", line.starts_open, response.clicked());
        if folds {
            response.widget_info(|| {
                WidgetInfo::selected(Role::DisclosureTriangle, true, open, format!("Fold {}", line.label))
            });
            chevron(ui, label.left_center() + vec2(7.0, 0.0), open);
        }
        if !ui.is_rect_visible(rect.expand(ROW)) {
            return (open, None);
        }
        let color = match line.mark {
            Mark::Override => theme::OVERRIDE,
            Mark::Set => theme::STRONG,
            Mark::Plain | Mark::Item => theme::WEAK,
        };
        let text = Rect::from_min_max(label.min + vec2(15.0, 0.0), label.max - vec2(2.0, 0.0));
        // Where an item's label is too long, its number is the part to keep.
        let cramped = line.mark == Mark::Item && line.label.len() as f32 * 7.0 > text.width();
        let shown = line.label.rsplit(' ').next().filter(|_| cramped).unwrap_or(line.label);
        widgets::paint_text(ui, text, Align2::LEFT_CENTER, shown, theme::body(), color);
        response.on_hover_ui(|ui| {
            ui.label(widgets::bold(line.label));
            if !line.about.is_empty() {
                ui.label(line.about.trim());
            }
            if line.mark == Mark::Override {
                ui.colored_label(theme::OVERRIDE, "This instance overrides its prefab.");
            }
        });
        let (middle, end) = rest.split_left_right_at_x(rest.right() - ROW);
        widgets::within(ui, middle.with_max_x(middle.right() - 2.0), |ui| control(self, ui));
        (open, widgets::within(ui, end, |ui| end_button(ui, line)))
    }
}

fn end_button(ui: &mut Ui, line: Line<'_>) -> Option<Request> {
    if line.mark == Mark::Plain {
        return None;
    }
    ui.multiply_opacity(if ui.rect_contains_pointer(ui.max_rect()) { 1.0 } else { 0.55 });
    if line.mark != Mark::Item {
        let about = if line.mark == Mark::Set { "Back to the default" } else { "Back to the prefab's value" };
        let reset = widgets::tool(ui, Icon::RotateCcw, &format!("Reset {}", line.label), false);
        return reset.on_hover_text(about).clicked().then_some(Request::Reset);
    }
    let button = widgets::tool(ui, Icon::Ellipsis, &format!("Move or remove {}", line.label), false);
    let menu = egui::Popup::menu(&button.on_hover_text("Move or remove")).show(|ui| {
        let choices = [
            (Icon::ArrowUp, "Move up", Request::Up),
            (Icon::ArrowDown, "Move down", Request::Down),
            (Icon::Trash2, "Remove", Request::Remove),
        ];
        choices.map(|(glyph, name, request)| widgets::button(ui, glyph, name).clicked().then_some(request))
    });
    menu?.inner.into_iter().flatten().next()
}
