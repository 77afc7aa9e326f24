//! Live's rows. One that shows something that can be set has a control for it.

use eframe::egui::{self, Align2, DragValue, Rect, Response, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use tickloft_debugger::Subject;
use tickloft_shared::Color;
use tickloft_shared::replay::{Amount, Tweak};
use tickloft_sim::{Control, Dial, Entity, Game};

use super::{MOST_LISTED, words};
use crate::context::debugging::Question;
use crate::ui::debugging;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::{self, Row};

/// A tweak, and the serial of the entity that it is for.
pub type Change = (Tweak, Option<u32>);

/// Draws the rows of one entity, or of the scene.
pub struct Rows<'a> {
    pub dials: Vec<Dial>,
    entity: Option<Entity>,
    /// Only the rows whose names match it are drawn.
    query: &'a str,
    /// With none, the game is a past one, and nothing can be set.
    changes: Option<&'a mut Vec<Change>>,
    /// What the user wants the debugger to answer.
    pub asked: Option<(Question, Subject)>,
}

impl<'a> Rows<'a> {
    pub fn new(
        game: &mut Game,
        entity: Option<Entity>,
        query: &'a str,
        changes: Option<&'a mut Vec<Change>>,
    ) -> Self {
        Self { dials: game.dials(entity, MOST_LISTED as u32), entity, query, changes, asked: None }
    }

    /// A row that says `text`, unless the dial called `name` can be set.
    pub fn line(&mut self, ui: &mut Ui, label: &str, name: &str, text: &str) {
        match self.dials.iter().find(|dial| dial.name == name && dial.item.is_none()).cloned() {
            Some(dial) => self.row(ui, (label, name), Some(&dial), text),
            None => self.row(ui, (label, name), None, text),
        }
    }

    pub fn dial(&mut self, ui: &mut Ui, label: &str, dial: &Dial) {
        self.row(ui, (label, &dial.name), Some(dial), &words::dial(dial));
    }

    /// A list or a struct seldom fits beside its name, so a long value is wrapped below it, and can be folded away.
    pub fn variable(&mut self, ui: &mut Ui, label: &str, name: &str, text: &str) {
        const SHORT: usize = 20;
        /// One that is longer when it is first seen starts folded.
        const LONG: usize = 400;
        if text.chars().count() <= SHORT
            || self.dials.iter().any(|dial| dial.name == name && dial.item.is_none())
        {
            return self.line(ui, label, name, text);
        } else if !widgets::matches(name, self.query) {
            return;
        }
        let header = egui::CollapsingHeader::new(egui::RichText::new(label).color(theme::weak()));
        let fold =
            header.id_salt((self.entity.is_some(), name)).default_open(text.len() <= LONG).show(ui, |ui| {
                ui.add(egui::Label::new(egui::RichText::new(text).color(theme::text())).wrap());
            });
        let row = fold.header_response.rect.with_max_x(ui.max_rect().right());
        self.offer_questions(
            ui,
            &ui.interact(row, fold.header_response.id.with("row"), Sense::hover()),
            (label, name),
            None,
        );
    }

    /// `name` is as a dial has it.
    fn offer_questions(&mut self, ui: &Ui, row: &Response, (label, name): (&str, &str), item: Option<u32>) {
        let Some(question) = debugging::ask(ui, row, label, true) else { return };
        let subject = match (self.entity, name.strip_prefix("Script.")) {
            (Some(_), own) => Subject::parse(&format!("self.{}", own.unwrap_or(name))).ok(),
            (None, None) if name != "state" => Some(Subject::shared(name)),
            (None, own) => Subject::parse(own.unwrap_or(name)).ok(),
        };
        self.asked = subject.map(|subject| (question, item.into_iter().fold(subject, Subject::item)));
    }

    /// A row that asks what spawned the entity, or once it is gone what destroyed it.
    pub fn life(&mut self, ui: &mut Ui, text: &str) {
        if Row::new(text, false).with_icon(ui, Icon::CircleQuestionMark, theme::accent()).clicked() {
            self.asked = Subject::parse("self.alive").ok().map(|subject| (Question::Why, subject));
        }
    }

    /// A fold with a row for each of the dials that `label_of` gives a label. With none, there is no fold.
    pub fn fold(&mut self, ui: &mut Ui, title: &str, label_of: impl Fn(&Dial) -> Option<String>) {
        let wanted = self.dials.iter().filter(|dial| widgets::matches(&dial.name, self.query));
        let within: Vec<_> = wanted.filter_map(|dial| Some((label_of(dial)?, dial.clone()))).collect();
        if !within.is_empty() {
            let header = egui::CollapsingHeader::new(egui::RichText::new(title).color(theme::weak()));
            let fold = header.id_salt((self.entity.is_some(), "fold", title)).show_unindented(ui, |ui| {
                within.iter().for_each(|(label, dial)| self.dial(ui, label, dial));
            });
            fold.header_response.accessible_name(format!("Unfold {title}"));
        }
    }

    fn row(&mut self, ui: &mut Ui, (label, name): (&str, &str), dial: Option<&Dial>, text: &str) {
        if !widgets::matches(name, self.query) {
            return;
        }
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{label}: {text}")));
        self.offer_questions(ui, &response, (label, name), dial.and_then(|dial| dial.item));
        let room = rect.shrink2(vec2(8.0, 1.0)).with_max_x(rect.right() - debugging::MARK_WIDTH - 2.0);
        let (left, right) = room.split_left_right_at_fraction(0.4);
        if ui.is_rect_visible(rect) {
            widgets::paint_text(ui, left, Align2::LEFT_CENTER, label, theme::body(), theme::weak());
        }
        let Some((dial, changes)) = dial.zip(self.changes.as_deref_mut()) else {
            widgets::paint_text(ui, right, Align2::LEFT_CENTER, text, theme::body(), theme::text());
            response.on_hover_text(format!("{label}: {text}"));
            return;
        };
        // Rows come and go as the game runs, so a control's id must not depend on those above it.
        let id = ui.make_persistent_id((self.entity.map(Game::serial_of), label, &dial.name, dial.item));
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let child = &mut ui.new_child(UiBuilder::new().scope_id(id).max_rect(right).layout(layout));
        if let Some(to) = control(child, right, dial).filter(|to| *to != dial.amount) {
            let tweak = Tweak { name: dial.name.clone(), item: dial.item, owner: None, to };
            changes.push((tweak, self.entity.map(Game::serial_of)));
        }
    }
}

/// Gives what the user has set it to.
fn control(ui: &mut Ui, rect: Rect, dial: &Dial) -> Option<Amount> {
    let item = dial.item.map(|item| format!("[{}]", item + 1)).unwrap_or_default();
    let name = format!("Set {}{item}", dial.name);
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.x) = (rect.height(), 2.0);
    ui.spacing_mut().button_padding = vec2(3.0, 1.0);
    let number = |ui: &mut Ui, mut held: f64, whole: bool, width: f32, name: String| {
        let speed = if whole { 0.1 } else { (held.abs() * 0.005).clamp(0.01, 1.0) };
        let field = DragValue::new(&mut held).speed(speed).update_while_editing(false);
        let field =
            if whole { field.fixed_decimals(0) } else { field.custom_formatter(|it, _| words::number(it)) };
        let changed = ui.add_sized([width, rect.height()], field).accessible_name(name).changed();
        (changed && held.is_finite()).then_some(if whole { held.round() } else { held })
    };
    match (&dial.control, &dial.amount) {
        (&Control::Number { whole }, &Amount::Number(held)) => {
            number(ui, held, whole, rect.width(), name).map(Amount::Number)
        }
        (_, &Amount::Vector(held)) => {
            let width = rect.width() / 2.0 - 1.0;
            let [x, y] = [("x", held.x), ("y", held.y)].map(|(axis, part)| {
                number(ui, part.into(), false, width, format!("{name} {axis}")).map(|it| it as f32)
            });
            x.or(y).map(|_| Amount::Vector(glam::vec2(x.unwrap_or(held.x), y.unwrap_or(held.y))))
        }
        (Control::Flag, &Amount::Number(held)) => {
            let mut on = held != 0.0;
            ui.checkbox(&mut on, "").accessible_name(name).changed().then_some(Amount::Number(on.into()))
        }
        (Control::Color, Amount::Name(hex)) => {
            let mut channels = Color::parse(hex)?.0;
            let picked = ui.name_inputs(name, |ui| ui.color_edit_button_srgba_unmultiplied(&mut channels));
            picked.changed().then(|| Amount::Name(Color(channels).to_string()))
        }
        (Control::Choice(names), held) => {
            let (held, mut chosen) =
                (if let Amount::Name(held) = held { held.as_str() } else { "None" }, None);
            let list = widgets::combo("choice").width(rect.width()).truncate().selected_text(held).show_ui(
                ui,
                |ui| {
                    for (_, name) in names {
                        if ui.selectable_label(name == held, name).clicked() {
                            chosen = Some(Amount::Name(name.clone()));
                        }
                    }
                },
            );
            list.response.accessible_name(name);
            chosen
        }
        _ => None,
    }
}

pub fn title(ui: &mut Ui, text: &str) {
    ui.add_space(if ui.min_rect().height() > 0.0 { 10.0 } else { 0.0 });
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 24.0));
    ui.painter().rect_filled(rect, theme::RADIUS, theme::control());
    widgets::paint_text(
        ui,
        rect.shrink2(vec2(8.0, 0.0)),
        Align2::LEFT_CENTER,
        text,
        theme::bold(12.5),
        theme::strong(),
    );
    ui.add_space(3.0);
}
