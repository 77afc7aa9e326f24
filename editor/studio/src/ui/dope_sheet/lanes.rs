//! The dope sheet's lines: each group's and each row's name, and its keys, which are selected and dragged there.

use std::collections::BTreeSet;
use std::ops::Range;

use eframe::egui::{
    Align2, Color32, PointerButton, Pos2, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind, Ui,
    WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;
use tickloft_shared::game::{Curve, SAME_TIME};
use tickloft_shared::schema::Value;

use super::edits::{Selected, retime};
use super::ruler::Scale;
use super::{DopeSheet, Frame, Sheet, toolbar};
use crate::ui::theme::{self, ROW};
use crate::ui::widgets;

pub const LINE: f32 = 20.0;
/// How near a key the pointer must be, in points.
pub const REACH: f32 = 7.0;

/// A group's line stands for all of its rows.
pub struct Line {
    pub rows: Range<usize>,
    is_group: bool,
}

pub enum Drag {
    /// The sheet and the selection as they were when it began, and the time of the key that was taken hold of.
    Keys {
        sheet: Sheet,
        selected: Selected,
        held: f32,
        from: Pos2,
    },
    Band {
        selected: Selected,
        from: Pos2,
    },
}

pub fn lines(sheet: &Sheet, folded: &BTreeSet<String>) -> Vec<Line> {
    let (mut lines, mut first) = (Vec::new(), 0);
    for group in sheet.rows.chunk_by(|a, b| a.group == b.group) {
        let rows = first..first + group.len();
        first = rows.end;
        lines.push(Line { rows: rows.clone(), is_group: true });
        let unfolded = rows.filter(|_| !folded.contains(&group[0].group));
        lines.extend(unfolded.map(|row| Line { rows: row..row + 1, is_group: false }));
    }
    lines
}

/// A diamond, or a square for a key that the value does not blend away from.
pub fn paint_key(ui: &Ui, center: Pos2, is_square: bool, fill: Color32) {
    let corners = match is_square {
        true => [vec2(-3.5, -3.5), vec2(3.5, -3.5), vec2(3.5, 3.5), vec2(-3.5, 3.5)],
        false => [vec2(0.0, -5.5), vec2(5.5, 0.0), vec2(0.0, 5.5), vec2(-5.5, 0.0)],
    };
    ui.painter().add(Shape::convex_polygon(
        corners.map(|it| center + it).into(),
        fill,
        Stroke::new(1.0, theme::sunken()),
    ));
}

/// Gives a point that is picked by its parent's pointer a name, for screen readers.
pub fn name_point(ui: &Ui, center: Pos2, name: String, is_selected: bool) {
    let area = Rect::from_center_size(center, vec2(2.0 * REACH, 2.0 * REACH));
    let response = ui.interact(area, ui.make_persistent_id(&name), Sense::hover());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &name));
}

impl DopeSheet {
    fn line_rect(&self, area: Rect, line: usize) -> Rect {
        Rect::from_min_size(area.min + vec2(0.0, line as f32 * LINE - self.scroll), vec2(area.width(), LINE))
    }

    pub(super) fn names(&mut self, ui: &mut Ui, area: Rect, lines: &[Line], frame: &mut Frame) {
        let mut removed = 0..0;
        for (at, line) in lines.iter().enumerate() {
            let rect = self.line_rect(area, at);
            if !rect.intersects(area) {
                continue;
            }
            let row = &frame.sheet.rows[line.rows.start];
            let (group, label) = (row.group.clone(), (!line.is_group).then(|| row.label.clone()));
            let name =
                label.as_ref().map_or(format!("Tracks of {group}"), |label| format!("Track {group} {label}"));
            let is_chosen = !line.is_group && self.is_chosen(row);
            let response = ui.interact(rect, ui.make_persistent_id(&name), Sense::click());
            response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &name));
            let fill = if is_chosen { theme::selected() } else { theme::raised() };
            if is_chosen || line.is_group || response.hovered() {
                ui.painter().rect_filled(rect.shrink2(vec2(0.0, 0.5)), 0, fill);
            }
            let color = if row.highlighted { theme::accent() } else { theme::text() };
            let (font, indent) =
                if line.is_group { (theme::bold(12.0), ROW) } else { (theme::body(), ROW + 6.0) };
            let room = rect.with_min_x(rect.left() + indent).with_max_x(rect.right() - ROW);
            widgets::paint_text(ui, room, Align2::LEFT_CENTER, label.as_ref().unwrap_or(&group), font, color);
            if line.is_group {
                let glyph = if self.folded.contains(&group) { Icon::ChevronRight } else { Icon::ChevronDown };
                if small_button(ui, rect.with_max_x(rect.left() + ROW), glyph, &format!("Fold {group}"))
                    && !self.folded.remove(&group)
                {
                    self.folded.insert(group.clone());
                }
            }
            let about = format!(
                "Add a key to {}",
                name.trim_start_matches("Tracks of ").trim_start_matches("Track ")
            );
            if small_button(ui, rect.with_min_x(rect.right() - ROW), Icon::DiamondPlus, &about) {
                self.selected.clear();
                line.rows.clone().for_each(|row| self.add_key(row, frame.playhead.key_time(), frame));
            }
            if response.clicked() {
                self.row = label.clone().map(|label| (group.clone(), label));
                frame.outcome.clicked = Some((group, label));
            }
            response.context_menu(|ui| {
                if widgets::menu_button(
                    ui,
                    Icon::Trash2,
                    if line.is_group { "Delete tracks" } else { "Delete track" },
                ) {
                    removed = line.rows.clone();
                }
            });
        }
        if frame.sheet.rows.drain(removed).count() > 0 {
            frame.outcome.edit = Some("Delete track");
        }
    }

    pub(super) fn lanes(&mut self, ui: &mut Ui, area: Rect, scale: Scale, lines: &[Line], frame: &mut Frame) {
        let response = ui.interact(area, ui.make_persistent_id("keys"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Dope sheet"));
        self.point(ui, &response, scale, lines, frame);
        for (at, line) in
            lines.iter().enumerate().filter(|(at, _)| self.line_rect(area, *at).intersects(area))
        {
            let rect = self.line_rect(area, at);
            if line.is_group {
                ui.painter().rect_filled(
                    rect.shrink2(vec2(0.0, 0.5)),
                    0,
                    theme::raised().gamma_multiply(0.6),
                );
            }
            line.rows
                .clone()
                .for_each(|row| self.paint_keys(ui, rect, scale, frame.sheet, row, line.is_group));
        }
        if let (Some(Drag::Band { from, .. }), Some(to)) = (&self.drag, response.interact_pointer_pos()) {
            let (fill, edge) = (theme::accent().gamma_multiply(0.12), Stroke::new(1.0, theme::accent()));
            ui.painter().rect(Rect::from_two_pos(*from, to), 0, fill, edge, StrokeKind::Inside);
        }
        response.context_menu(|ui| toolbar::key_menu(ui, self, frame));
    }

    fn paint_keys(&self, ui: &Ui, rect: Rect, scale: Scale, sheet: &Sheet, row: usize, is_summary: bool) {
        let (row, y) = (&sheet.rows[row], rect.center().y);
        for (at, key) in row.keys.iter().enumerate() {
            let (center, next) = (pos2(scale.x(key.at), y), row.keys.get(at + 1).filter(|_| !is_summary));
            let end = next.map_or(rect.right(), |next| scale.x(next.at));
            if end < rect.left() - REACH || center.x > rect.right() + REACH {
                continue;
            }
            let steps = !row.blends || key.curve == Curve::Step;
            if next.is_some_and(|next| !steps && next.value != key.value) {
                let color = if key.curve == Curve::Linear { theme::weak() } else { theme::good() };
                ui.painter().hline(center.x..=end, y, Stroke::new(2.0, color.gamma_multiply(0.55)));
            }
            let room = Rect::from_x_y_ranges(center.x + REACH..=end - REACH, rect.y_range());
            if let Some(text) = caption(&key.value).filter(|_| !is_summary && room.width() > 2.0 * REACH) {
                widgets::paint_text(ui, room, Align2::LEFT_CENTER, text, theme::small(), theme::weak());
            }
            let is_selected = self.selected.has(row, at);
            let plain = if is_summary { theme::weak() } else { theme::text() };
            paint_key(ui, center, steps && !is_summary, if is_selected { theme::warning() } else { plain });
            if !is_summary {
                name_point(ui, center, format!("Key {} of {} {}", at + 1, row.group, row.label), is_selected);
            }
        }
    }

    /// Clicks select, a double click adds a key or goes to one, and a drag moves keys or draws a band.
    fn point(&mut self, ui: &Ui, response: &Response, scale: Scale, lines: &[Line], frame: &mut Frame) {
        let (press, modifiers) = ui.input(|input| (input.pointer.press_origin(), input.modifiers));
        let (area, scroll, adds) = (response.rect, self.scroll, modifiers.shift || modifiers.command);
        let line_at = |y: f32| ((y - area.top() + scroll) / LINE).max(0.0) as usize;
        let begins = response.drag_started_by(PointerButton::Primary);
        let pointed = if begins { press } else { response.interact_pointer_pos() };
        if let Some(at) = pointed.filter(|_| begins || response.clicked() || response.secondary_clicked()) {
            let line = lines.get(line_at(at.y));
            let under = line.map_or(Vec::new(), |line| keys_at(frame.sheet, line, scale, at.x));
            let all_selected = under.iter().all(|&(row, key)| self.selected.has(&frame.sheet.rows[row], key));
            // What is selected stays so while it is dragged, or its menu is opened.
            if !adds && (response.clicked() || !all_selected || begins && under.is_empty()) {
                self.selected.clear();
            }
            let toggles_off = adds && response.clicked() && all_selected;
            under.iter().for_each(|&(row, key)| self.selected.set(&frame.sheet.rows[row], key, !toggles_off));
            if let Some(row) =
                line.filter(|line| !line.is_group).map(|line| &frame.sheet.rows[line.rows.start])
            {
                self.row = Some((row.group.clone(), row.label.clone()));
            }
            let (held, selected) =
                (under.first().map(|&(row, key)| frame.sheet.rows[row].keys[key].at), self.selected.clone());
            match held {
                Some(held) if begins => {
                    self.drag = Some(Drag::Keys { sheet: frame.sheet.clone(), selected, held, from: at })
                }
                None if begins => self.drag = Some(Drag::Band { selected, from: at }),
                Some(time) if response.double_clicked() => frame.playhead.time = time,
                None if response.double_clicked() => {
                    let time = frame.playhead.snapped(scale.time(at.x)).min(frame.sheet.seconds);
                    line.into_iter()
                        .flat_map(|line| line.rows.clone())
                        .for_each(|row| self.add_key(row, time, frame));
                }
                _ => {}
            }
        }
        let Some(to) = response.interact_pointer_pos().filter(|_| response.dragged()) else {
            self.drag = None;
            return;
        };
        match &self.drag {
            Some(Drag::Keys { sheet, selected, held, from })
                if sheet.rows.len() == frame.sheet.rows.len() =>
            {
                let times =
                    || selected.places(sheet).into_iter().map(|(row, key)| sheet.rows[row].keys[key].at);
                let (first, last) = (times().fold(*held, f32::min), times().fold(*held, f32::max));
                let wanted = frame.playhead.snapped(held + (to.x - from.x) / scale.zoom);
                let by = (wanted - held).min((sheet.seconds - last).max(0.0)).max(-first);
                // With Alt they stretch from the first of them.
                let factor = ((wanted - first) / (held - first)).max(0.01);
                let stretches = modifiers.alt && held - first > SAME_TIME;
                (frame.sheet.rows, self.selected) = (sheet.rows.clone(), selected.clone());
                retime(frame.sheet, &mut self.selected, |at| {
                    let moved = if stretches { first + (at - first) * factor } else { at + by };
                    let on_frame = frame.playhead.snapped(moved);
                    if (on_frame - moved).abs() < SAME_TIME { on_frame } else { (moved * 1e4).round() / 1e4 }
                });
                frame.outcome.edit = Some("Move keys");
            }
            Some(Drag::Band { selected, from }) => {
                let band = Rect::from_two_pos(*from, to);
                self.selected = selected.clone();
                let crossed = lines.iter().take(line_at(band.bottom()) + 1).skip(line_at(band.top()));
                for row in crossed.flat_map(|line| &frame.sheet.rows[line.rows.clone()]) {
                    let within =
                        (0..row.keys.len()).filter(|&key| band.x_range().contains(scale.x(row.keys[key].at)));
                    within.for_each(|key| self.selected.set(row, key, true));
                }
            }
            _ => {}
        }
    }
}

/// The keys of a line that are at the time of the nearest to `x`, if that is within reach.
fn keys_at(sheet: &Sheet, line: &Line, scale: Scale, x: f32) -> Vec<(usize, usize)> {
    let all = line.rows.clone().flat_map(|row| (0..sheet.rows[row].keys.len()).map(move |key| (row, key)));
    let time = |&(row, key): &(usize, usize)| sheet.rows[row].keys[key].at;
    let away = |time: f32| (scale.x(time) - x).abs();
    let nearest = all.clone().map(|key| time(&key)).min_by(|a, b| away(*a).total_cmp(&away(*b)));
    let nearest = nearest.filter(|&time| away(time) <= REACH);
    all.filter(|key| nearest.is_some_and(|nearest| (time(key) - nearest).abs() < SAME_TIME)).collect()
}

/// What is written beside a key that is a name or a choice.
fn caption(value: &Value) -> Option<&str> {
    match value {
        Value::Text(name) | Value::Variant(name, _) => Some(name),
        Value::Bool(flag) => Some(if *flag { "on" } else { "off" }),
        Value::None => Some("none"),
        _ => None,
    }
}

fn small_button(ui: &Ui, rect: Rect, glyph: Icon, name: &str) -> bool {
    let response = ui.interact(rect, ui.make_persistent_id(name), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    widgets::paint_icon(
        ui,
        rect.center(),
        glyph,
        if response.hovered() { theme::strong() } else { theme::weak() },
    );
    response.on_hover_text(name).clicked()
}
