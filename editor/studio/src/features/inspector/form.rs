//! Lays out described values as lines of a form: a label, a control, and what is nested below them.

use std::collections::HashSet;
use std::ops::Range;

use eframe::egui::{self, Align2, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use tickloft_project::Asset;
use tickloft_project::edits::selection::Selection;
use tickloft_project::problems::Step;
use tickloft_project::values::{self, record_of};
use tickloft_shared::schema::{Field, Fields, Quantity, Record, Type, Value};

use super::fresh_values;
use super::problems::{self, Whereabouts};
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::help::{self, Topic};
use crate::ui::theme::{self, ROW};
use crate::ui::widgets;
use crate::wording;

const INDENT: f32 = 10.0;
/// A longer list starts folded.
const SHORT_LIST: usize = 4;
/// A longer list of points is shown this many at a time.
const PAGE: usize = 12;

/// Stands in a path for a list's items, which are never told apart.
const ITEMS: &str = "[]";

/// The names of the fields that lead to a value, and perhaps of an axis.
pub type Path = Vec<&'static str>;

pub struct Form<'a> {
    pub cx: &'a Context,
    /// The undo label of the edit, once there is one.
    pub changed: Option<String>,
    /// Something else to select.
    pub go_to: Option<Selection>,
    /// To be performed once the form is drawn.
    pub command: Option<Command>,
    /// The component and the field whose override is to go into the prefab.
    pub apply: Option<(&'static str, String)>,
    /// The overrides that are being drawn are of the prefab's own components, so each can be applied to the prefab.
    pub can_apply: bool,
    /// A script or a material to show in the scripts panel.
    pub code: Option<Asset>,
    /// The path of the value that is being drawn.
    pub path: Path,
    /// The paths at which the selected entities' values differ.
    pub mixed: HashSet<Path>,
    /// The path of the innermost value that the user set, even if to what it already was.
    pub touched: Option<Path>,
    /// While a use of a material is drawn: those of its parameters that can follow a value.
    pub followable: Vec<String>,
    /// For the outermost fields whose texts name parts of the same file: the names that each may have.
    pub choices: Vec<(&'static str, Vec<String>)>,
    /// For the next field's [`Line::kind_only`].
    pub(super) kind_only: bool,
    pub(super) whereabouts: Whereabouts<'a>,
    /// The colour of the next line, if it has a problem.
    alarm: Option<egui::Color32>,
    /// The labels of the sections and lines that the one being drawn lies within, for naming an edit.
    trail: Vec<String>,
    /// The name of the record whose fields are being drawn, for the manual.
    pub record: &'static str,
    depth: u8,
}

/// How a line looks, apart from its control.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub label: &'a str,
    pub about: &'a str,
    pub mark: Mark,
    pub starts_open: bool,
    /// Of a choice, only the variant is given, and none of its fields.
    pub kind_only: bool,
    /// Before a section's title.
    pub icon: Option<Icon>,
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
pub enum LineAction {
    Reset,
    /// Apply the override to the prefab.
    Apply,
    Remove,
    Up,
    Down,
}

impl<'a> Line<'a> {
    pub fn new(label: &'a str, about: &'a str) -> Self {
        Self { label, about, mark: Mark::Plain, starts_open: true, kind_only: false, icon: None }
    }
}

/// "flip_x" as "Flip x".
pub fn caption(name: &str) -> String {
    wording::capitalised(&name.replace('_', " "))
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
    ui.painter().text(center, Align2::CENTER_CENTER, glyph.unicode(), theme::icons(12.0), theme::weak());
}

impl<'a> Form<'a> {
    pub fn new(cx: &'a Context) -> Self {
        Self {
            cx,
            changed: None,
            go_to: None,
            command: None,
            apply: None,
            can_apply: true,
            code: None,
            path: Path::new(),
            mixed: HashSet::new(),
            touched: None,
            followable: Vec::new(),
            choices: Vec::new(),
            kind_only: false,
            whereabouts: Whereabouts::default(),
            alarm: None,
            trail: Vec::new(),
            record: "",
            depth: 0,
        }
    }

    fn path_to(&self, axis: Option<&'static str>) -> Path {
        self.path.iter().copied().chain(axis).take_while(|&step| step != ITEMS).collect()
    }

    /// Whether the selected entities differ in the value that is being drawn, or in one axis of it.
    pub fn is_mixed(&self, axis: Option<&'static str>) -> bool {
        !self.mixed.is_empty() && self.mixed.contains(&self.path_to(axis))
    }

    pub fn touch(&mut self, axis: Option<&'static str>) {
        self.touched = self.touched.take().or_else(|| Some(self.path_to(axis)));
    }

    /// Sets the edit's undo label, unless a change further in has set it already.
    pub fn note(&mut self, verb: &str, what: &str) {
        // The outermost and the innermost say the most, as in "Rules › Sound › Volume".
        let mut within: Vec<&str> = self.trail.iter().map(String::as_str).chain([what]).collect();
        within.dedup();
        within.drain(1..within.len().saturating_sub(2).max(1));
        self.changed.get_or_insert_with(|| format!("{verb} {}", within.join(" › ")));
    }

    /// Lines that belong to the one above them.
    pub fn indented(&mut self, ui: &mut Ui, contents: impl FnOnce(&mut Self, &mut Ui)) {
        self.depth += 1;
        let top = ui.cursor().top();
        contents(self, ui);
        if ui.cursor().top() > top {
            let x = ui.cursor().left() + f32::from(self.depth) * INDENT - 3.0;
            ui.painter().vline(x, top..=ui.cursor().top() - 4.0, egui::Stroke::new(1.0, theme::border()));
        }
        self.depth -= 1;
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
        let rect = rect.with_min_x(rect.left() + f32::from(self.depth) * INDENT);
        let open = unfolded(ui, line.label, line.starts_open, header.clicked());
        header.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, open, line.label));
        ui.painter().rect_filled(
            rect,
            theme::RADIUS,
            if header.hovered() { theme::hovered() } else { theme::control() },
        );
        chevron(ui, rect.left_center() + vec2(11.0, 0.0), open);
        let found = self.claim_problems();
        let color = if line.mark == Mark::Override { theme::overridden() } else { theme::strong() };
        let color = problems::alarm(&found).unwrap_or(color);
        let mut title = rect.shrink2(vec2(ROW, 0.0));
        if let Some(glyph) = line.icon {
            widgets::paint_icon(ui, title.left_center() + vec2(7.0, 0.0), glyph, theme::weak());
            title.min.x += 20.0;
        }
        widgets::paint_text(ui, title, Align2::LEFT_CENTER, line.label, theme::bold(12.5), color);
        if !line.about.is_empty() {
            header.on_hover_text(line.about.trim());
        }
        let clicked = widgets::within(ui, rect.with_min_x(rect.right() - ROW), |ui| {
            button.is_some_and(|(glyph, name)| widgets::icon_button(ui, glyph, name).clicked())
        });
        self.explain(ui, &found, open, ROW);
        if ui.rect_contains_pointer(rect) {
            help::offer(ui.ctx(), Topic::Name(line.label.to_owned()));
        }
        if open {
            self.trail.push(line.label.to_owned());
            ui.push_id(line.label, |ui| contents(self, ui));
            self.trail.pop();
        }
        clicked
    }

    /// A line for each field. `own` holds the fields that are given here, and `base` those of the prefab.
    pub fn fields(&mut self, ui: &mut Ui, record: &Record, own: &mut Fields, base: Option<&Fields>) {
        if record.has_parameters() {
            return self.material(ui, record, own, base);
        }
        self.listed_fields(ui, record, own, base);
    }

    /// As [`Self::fields`], without a material's parameters.
    pub fn listed_fields(&mut self, ui: &mut Ui, record: &Record, own: &mut Fields, base: Option<&Fields>) {
        let named = own.named_field().map(str::to_owned);
        for field in record.fields {
            self.record = record.name;
            let name = own.named_field().filter(|_| matches!(field.ty, Type::OfField));
            let of_field = name.and_then(|name| self.cx.history.project().fields().described(Some(name)));
            let field = &match (field.ty, of_field) {
                (Type::OfField, Some((ty, quantity))) => {
                    // What suited the field that was named before may not suit this one.
                    if own.named_field() != named.as_deref() {
                        own.set(field.name, fresh_values::fresh(self.cx, &ty, &quantity));
                    }
                    self.kind_only = true;
                    Field { ty, quantity, ..*field }
                }
                (Type::OfField, None) => continue,
                _ => *field,
            };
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
            let mut value = before.clone();
            match self.field(ui, field, mark, &mut value) {
                Some(LineAction::Reset) => drop(own.remove(field.name)),
                Some(LineAction::Apply) => self.apply = Some((record.name, field.name.to_owned())),
                _ if value == before => {}
                // A value that equals the inherited one is left out of the file.
                _ if Some(&value) == inherited.as_ref() => drop(own.remove(field.name)),
                _ => own.set(field.name, value),
            }
        }
    }

    /// A record's fields in titled sections. Those that no group names go under `rest`, and those of a group
    /// with no title are left to the caller.
    pub fn groups(
        &mut self,
        ui: &mut Ui,
        record: &Record,
        groups: &[(&str, &[&str])],
        rest: &str,
        own: &mut Fields,
    ) {
        let named = |name: &&str| groups.iter().any(|(_, names)| names.contains(name));
        let others: Vec<_> =
            record.fields.iter().map(|field| field.name).filter(|name| !named(name)).collect();
        let all = groups.iter().copied().chain([(rest, &others[..])]);
        for (title, names) in all.filter(|(title, names)| !title.is_empty() && !names.is_empty()) {
            self.section(ui, title, |form, ui| {
                for field in names.iter().filter_map(|name| record.field(name)) {
                    form.fields(ui, &Record { fields: std::slice::from_ref(field), ..*record }, own, None);
                }
            });
        }
    }

    /// One field's line, which also names the edit if there is one.
    pub fn field(&mut self, ui: &mut Ui, field: &Field, mark: Mark, value: &mut Value) -> Option<LineAction> {
        let (before, label, untouched) = (value.clone(), caption(field.name), self.touched.is_none());
        let starts_open = value.as_list().is_none_or(|items| items.len() <= SHORT_LIST);
        self.path.push(field.name);
        let line = Line {
            label: &label,
            about: field.doc,
            mark,
            starts_open,
            kind_only: std::mem::take(&mut self.kind_only),
            icon: None,
        };
        let row = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW));
        if help::is_attended(ui, row) {
            help::offer(ui.ctx(), Topic::Field { record: self.record, field: field.name });
        }
        let request = self
            .at([Step::Field(field.name)], |form| form.value(ui, line, &field.ty, &field.quantity, value));
        if request == Some(LineAction::Reset) {
            self.touch(None);
            self.note("Reset", &label);
        } else if *value != before || (untouched && self.touched.is_some()) {
            self.touch(None);
            self.note("Change", &label);
        }
        self.path.pop();
        request
    }

    /// A value's line, and the lines of all that it holds.
    pub fn value(
        &mut self,
        ui: &mut Ui,
        line: Line<'_>,
        ty: &Type,
        quantity: &Quantity,
        value: &mut Value,
    ) -> Option<LineAction> {
        let holds = record_of(value, ty).is_some_and(|record| !record.fields.is_empty() && !line.kind_only)
            || (item_type(ty).is_some() && value.as_list().is_some_and(|items| !items.is_empty()));
        let holds = holds && !self.is_mixed(None);
        let length = value.as_list().map(<[Value]>::len);
        let ui_of_line = |ui: &mut Ui| {
            let found = self.claim_problems();
            self.alarm = problems::alarm(&found);
            let (open, request) =
                self.line(ui, line, holds, |form, ui| form.control(ui, line.label, ty, quantity, value));
            if value.as_list().map(<[Value]>::len) > length && !open {
                unfolded(ui, "", line.starts_open, true);
            }
            self.explain(ui, &found, open && holds, 15.0 + f32::from(self.depth) * INDENT);
            if open && holds {
                // Of a choice, the variant says more than the field that holds it.
                self.trail.push(
                    if let Value::Variant(name, _) = &*value { name.as_str() } else { line.label }.to_owned(),
                );
                self.indented(ui, |form, ui| match (record_of(value, ty), item_type(ty), value) {
                    (Some(record), _, Value::Record(fields) | Value::Variant(_, fields)) => {
                        form.fields(ui, record, fields, None)
                    }
                    (_, Some(item), Value::List(items)) => form.items(ui, line.label, item, quantity, items),
                    _ => {}
                });
                self.trail.pop();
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
        self.path.push(ITEMS);
        let is_paged = matches!(ty, Type::Vec2) && items.len() > PAGE;
        let shown = if is_paged { self.page(ui, list, items.len()) } else { 0..items.len() };
        for (at, item) in items.iter_mut().enumerate().take(shown.end).skip(shown.start) {
            let noun = if let Type::Record(record) = ty {
                record.name
            } else if let Type::Choice(choice) = ty {
                choice.name
            } else if let Type::Ref(kind) = ty {
                &caption(kind.noun())
            } else {
                list
            };
            let line = Line {
                label: &format!("{noun} {}", at + 1),
                about: "",
                mark: Mark::Item,
                starts_open,
                kind_only: false,
                icon: None,
            };
            let before = item.clone();
            let request = self.at([Step::Index(at)], |form| form.value(ui, line, ty, quantity, item));
            asked = request.map(|request| (at, request)).or(asked);
            if *item != before {
                self.note("Change", list);
            }
        }
        self.path.pop();
        match asked {
            Some((at, LineAction::Remove)) => drop(items.remove(at)),
            Some((at @ 1.., LineAction::Up)) => items.swap(at, at - 1),
            Some((at, LineAction::Down)) if at + 1 < items.len() => items.swap(at, at + 1),
            _ => return,
        }
        self.note("Change", list);
    }

    /// The line that chooses which items of a long list are shown.
    fn page(&mut self, ui: &mut Ui, list: &str, count: usize) -> Range<usize> {
        let (id, last) = (ui.make_persistent_id("page"), (count - 1) / PAGE);
        let mut page = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(last);
        self.line(ui, Line::new("Page", "The Shape tool edits them all in the viewport."), false, |_, ui| {
            let back = widgets::icon_button(ui, Icon::ChevronLeft, &format!("Earlier {list}")).clicked();
            let mut number = page + 1;
            let field =
                egui::DragValue::new(&mut number).range(1..=last + 1).suffix(format!(" of {}", last + 1));
            ui.add(field).accessible_name(format!("Page of {list}"));
            let on = widgets::icon_button(ui, Icon::ChevronRight, &format!("Later {list}")).clicked();
            page = (number + usize::from(on)).saturating_sub(1 + usize::from(back)).min(last);
        });
        ui.data_mut(|data| data.insert_temp(id, page));
        page * PAGE..(page + 1) * PAGE
    }

    pub fn add_item(&mut self, ty: &Type, quantity: &Quantity, items: &mut Vec<Value>) {
        match items[..] {
            // A point on an edge leaves an outline as it was, where any other might make it cross itself.
            [.., Value::Vec2(before), Value::Vec2(last)]
                if self.path.iter().any(|step| ["shape", "more"].contains(step)) =>
            {
                items.insert(items.len() - 1, Value::Vec2(before.midpoint(last)))
            }
            _ if let Some(names) = self.offered() => {
                let mut names = names.iter().cloned().map(Value::Text);
                items.extend(names.find(|name| !items.contains(name)))
            }
            _ => items.push(fresh_values::fresh(self.cx, ty, quantity)),
        }
        if let (Some(Value::Record(follow)), Some(first)) = (items.last_mut(), self.followable.first()) {
            follow.set("parameter", Value::Text(first.clone()));
        }
    }

    /// Returns whether it is unfolded, and what its button asked for.
    pub fn line(
        &mut self,
        ui: &mut Ui,
        line: Line<'_>,
        folds: bool,
        control: impl FnOnce(&mut Self, &mut Ui),
    ) -> (bool, Option<LineAction>) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
        let alarm = self.alarm.take();
        let (label, rest) = rect.split_left_right_at_x(rect.left() + (rect.width() * 0.4).min(150.0));
        let label = label.with_min_x(label.left() + f32::from(self.depth) * INDENT);
        let overridden = line.mark == Mark::Override && self.cx.history.focus.selection.entities().len() == 1;
        let sense = if folds || overridden { Sense::click() } else { Sense::hover() };
        let response = ui.interact(label, ui.make_persistent_id(("label", line.label)), sense);
        let open = unfolded(ui, "", line.starts_open, response.clicked());
        if folds {
            response.widget_info(|| {
                WidgetInfo::selected(Role::DisclosureTriangle, true, open, format!("Fold {}", line.label))
            });
            chevron(ui, label.left_center() + vec2(7.0, 0.0), open);
        } else if overridden {
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("Override of {}", line.label))
            });
        }
        if !ui.is_rect_visible(rect.expand(ROW)) {
            return (open, None);
        }
        let color = match line.mark {
            Mark::Override => theme::overridden(),
            Mark::Set => theme::strong(),
            Mark::Plain | Mark::Item => theme::weak(),
        };
        let text = Rect::from_min_max(label.min + vec2(15.0, 0.0), label.max - vec2(2.0, 0.0));
        // Where an item's label is too long, its number is the part to keep.
        let cramped = line.mark == Mark::Item && line.label.len() as f32 * 7.0 > text.width();
        let shown = line.label.rsplit(' ').next().filter(|_| cramped).unwrap_or(line.label);
        widgets::paint_text(ui, text, Align2::LEFT_CENTER, shown, theme::body(), alarm.unwrap_or(color));
        let mut asked = None;
        if line.mark == Mark::Override {
            // Mark an override with a bar too, so that it is not shown by colour alone.
            let bar = Rect::from_min_size(rect.min + vec2(0.0, 3.0), vec2(2.0, ROW - 6.0));
            ui.painter().rect_filled(bar, 1, theme::overridden());
        }
        if overridden && !self.path.is_empty() {
            response.context_menu(|ui| {
                let choices = [
                    (Icon::PackageCheck, "Apply to the prefab", LineAction::Apply),
                    (Icon::RotateCcw, "Revert to the prefab", LineAction::Reset),
                ];
                for (glyph, name, request) in choices.into_iter().skip(usize::from(!self.can_apply)) {
                    asked = asked.or(widgets::button(ui, glyph, name).clicked().then_some(request));
                }
            });
        }
        response.on_hover_ui(|ui| {
            ui.label(widgets::bold(line.label));
            if !line.about.is_empty() {
                ui.label(line.about.trim());
            }
            if line.mark == Mark::Override {
                ui.colored_label(
                    theme::overridden(),
                    "This overrides the prefab. Right-click to apply or revert it.",
                );
            }
        });
        let (middle, end) = rest.split_left_right_at_x(rest.right() - ROW);
        let middle = middle.with_max_x(middle.right() - 2.0);
        widgets::within(ui, middle, |ui| control(self, ui));
        if let Some(color) = alarm {
            ui.painter().rect_stroke(middle, theme::RADIUS, (1.0, color), egui::StrokeKind::Outside);
        }
        (open, widgets::within(ui, end, |ui| end_button(ui, line)).or(asked))
    }
}

fn end_button(ui: &mut Ui, line: Line<'_>) -> Option<LineAction> {
    if line.mark == Mark::Plain {
        return None;
    }
    ui.multiply_opacity(if ui.rect_contains_pointer(ui.max_rect()) { 1.0 } else { 0.55 });
    if line.mark != Mark::Item {
        let about = if line.mark == Mark::Set { "Back to the default" } else { "Back to the prefab's value" };
        let reset = widgets::tool(ui, Icon::RotateCcw, &format!("Reset {}", line.label), false);
        return reset.on_hover_text(about).clicked().then_some(LineAction::Reset);
    }
    let button = widgets::tool(ui, Icon::Ellipsis, &format!("Move or remove {}", line.label), false);
    let menu = egui::Popup::menu(&button.on_hover_text("Move or remove")).show(|ui| {
        let choices = [
            (Icon::ArrowUp, "Move up", LineAction::Up),
            (Icon::ArrowDown, "Move down", LineAction::Down),
            (Icon::Trash2, "Remove", LineAction::Remove),
        ];
        choices.map(|(glyph, name, request)| widgets::button(ui, glyph, name).clicked().then_some(request))
    });
    menu?.inner.into_iter().flatten().next()
}
