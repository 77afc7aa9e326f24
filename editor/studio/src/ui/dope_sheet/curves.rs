//! The curve editor: one row's values over time, with keys and Bezier handles to drag.

use eframe::egui::{
    Align2, Color32, PointerButton, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2,
};
use glam::Vec2;
use tickloft_project::edits::pose::tidy;
use tickloft_shared::game::{Curve, HANDLE, Key, span};
use tickloft_shared::schema::Value;

use super::edits::{parts, set_part};
use super::lanes::{REACH, name_point, paint_key};
use super::ruler::{Scale, round_step, short};
use super::{DopeSheet, Frame, Row, toolbar};
use crate::ui::theme;

/// Left clear above and below the curves, in points.
const MARGIN: f32 = 14.0;

#[derive(Clone, Copy, PartialEq)]
enum Point {
    Key {
        key: usize,
        part: usize,
    },
    /// Of the curve that leaves `key`, drawn on one part of the value.
    Handle {
        key: usize,
        part: usize,
        arrives: bool,
    },
}

pub struct Drag {
    point: Point,
    /// The least and the greatest value in view, which stay while it lasts.
    range: (f32, f32),
}

/// Where times and values lie.
#[derive(Clone, Copy)]
struct Graph {
    area: Rect,
    scale: Scale,
    range: (f32, f32),
}

impl Graph {
    fn per_point(self) -> f32 {
        (self.range.1 - self.range.0) / (self.area.height() - 2.0 * MARGIN).max(1.0)
    }

    fn place(self, Vec2 { x: time, y: value }: Vec2) -> Pos2 {
        pos2(self.scale.x(time), self.area.bottom() - MARGIN - (value - self.range.0) / self.per_point())
    }

    fn at(self, place: Pos2) -> Vec2 {
        Vec2::new(
            self.scale.time(place.x),
            self.range.0 + (self.area.bottom() - MARGIN - place.y) * self.per_point(),
        )
    }
}

/// The handles of the Bezier that a curve is, or that it becomes when one is dragged. `None` if none is like it.
pub fn handles(curve: Curve) -> Option<[Vec2; 2]> {
    let (leave, arrive) = match curve {
        Curve::Bezier { leave, arrive } => return Some([leave, arrive]),
        Curve::Linear => (0.333, 0.667),
        Curve::In => (0.0, 0.0),
        Curve::Out => (1.0, 1.0),
        Curve::InOut => (0.0, 1.0),
        Curve::Back => (1.567, 1.0),
        Curve::Step | Curve::Elastic | Curve::Bounce => return None,
    };
    Some([Vec2::new(0.333, leave), Vec2::new(0.667, arrive)])
}

/// A key's time, and one part of its value.
fn point_of(key: &Key<Value>, part: usize) -> Vec2 {
    Vec2::new(key.at, parts(&key.value).get(part).copied().unwrap_or(0.0))
}

fn value_at(row: &Row, part: usize, time: f32) -> f32 {
    let of = |value: &Value| parts(value).get(part).copied().unwrap_or(0.0);
    span(&row.keys, time).map_or(0.0, |(from, to, t)| of(from) + (of(to) - of(from)) * t)
}

fn color(part: usize, count: usize) -> Color32 {
    if count == 1 {
        theme::accent()
    } else {
        [theme::error(), theme::good(), theme::accent(), theme::text()][part]
    }
}

impl DopeSheet {
    /// Every key, and then the handles on either side of the selected ones.
    fn points(&self, row: &Row, count: usize) -> Vec<(Point, Vec2)> {
        let keys = (0..row.keys.len()).flat_map(|key| (0..count).map(move |part| (key, part)));
        let mut points: Vec<_> =
            keys.map(|(key, part)| (Point::Key { key, part }, point_of(&row.keys[key], part))).collect();
        for (key, pair) in row.keys.windows(2).enumerate() {
            let rise = |part: &usize| (point_of(&pair[1], *part).y - point_of(&pair[0], *part).y).abs();
            let part = (0..count).max_by(|a, b| rise(a).total_cmp(&rise(b))).unwrap_or(0);
            let is_shown =
                (self.selected.has(row, key) || self.selected.has(row, key + 1)) && rise(&part) > 0.0;
            let (from, to) = (point_of(&pair[0], part), point_of(&pair[1], part));
            for (arrives, handle) in
                [false, true].into_iter().zip(handles(pair[0].curve).into_iter().flatten())
            {
                points.extend(
                    is_shown.then_some((Point::Handle { key, part, arrives }, from + (to - from) * handle)),
                );
            }
        }
        points
    }

    pub(super) fn curves(&mut self, ui: &mut Ui, area: Rect, scale: Scale, frame: &mut Frame) {
        let response = ui.interact(area, ui.make_persistent_id("graph"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Curve editor"));
        let has_curves = |row: &Row| row.blends && !row.keys.is_empty();
        let rows = &frame.sheet.rows;
        let chosen = rows.iter().position(|row| self.is_chosen(row));
        let shown = chosen.or_else(|| rows.iter().position(|row| row.highlighted && has_curves(row)));
        let Some(at) = shown.or_else(|| rows.iter().position(has_curves)).filter(|&at| has_curves(&rows[at]))
        else {
            let advice = "Choose a track that has keys of numbers, vectors or colours.";
            ui.painter().text(area.center(), Align2::CENTER_CENTER, advice, theme::body(), theme::weak());
            return;
        };
        let row = &rows[at];
        self.row = Some((row.group.clone(), row.label.clone()));
        let count = parts(&row.keys[0].value).len();
        let points = self.points(row, count);
        let xs = || (0..=(area.width() / 2.0) as u32).map(|nth| area.left() + 2.0 * nth as f32);
        let along = (0..count).flat_map(|part| xs().map(move |x| value_at(row, part, scale.time(x))));
        let all = along.chain(points.iter().map(|(_, point)| point.y));
        let (low, high) = all.fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let fitted =
            if high - low > 1e-4 * high.abs().max(1.0) { (low, high) } else { (low - 1.0, high + 1.0) };
        self.curve_drag.take_if(|_| !response.dragged());
        let graph = Graph { area, scale, range: self.curve_drag.as_ref().map_or(fitted, |drag| drag.range) };

        value_lines(ui, graph);
        for part in 0..count {
            let line =
                xs().map(|x| graph.place(Vec2::new(scale.time(x), value_at(row, part, scale.time(x)))));
            ui.painter().add(Shape::line(line.collect(), Stroke::new(1.5, color(part, count))));
        }
        points.iter().for_each(|&(point, place)| self.paint_point(ui, graph, row, (point, place), count));

        let begins = response.drag_started_by(PointerButton::Primary);
        let pointed = if begins {
            ui.input(|input| input.pointer.press_origin())
        } else {
            response.interact_pointer_pos()
        };
        if let Some(pointer) =
            pointed.filter(|_| begins || response.clicked() || response.secondary_clicked())
        {
            let away = |(_, place): &&(Point, Vec2)| graph.place(*place).distance(pointer);
            let nearest =
                points.iter().filter(|it| away(it) <= REACH).min_by(|a, b| away(a).total_cmp(&away(b)));
            let point = nearest.map(|&(point, _)| point);
            if !matches!(point, Some(Point::Handle { .. })) {
                self.selected.clear();
            }
            match point {
                Some(Point::Key { key, .. }) => self.selected.set(row, key, true),
                None if response.double_clicked() => self.add_key(
                    at,
                    frame.playhead.snapped(scale.time(pointer.x)).min(frame.sheet.seconds),
                    frame,
                ),
                _ => {}
            }
            self.curve_drag = point.filter(|_| begins).map(|point| Drag { point, range: graph.range });
        }
        if let Some((drag, pointer)) = self.curve_drag.as_ref().zip(response.interact_pointer_pos()) {
            pull(frame, at, drag.point, graph.at(pointer), graph.per_point());
        }
        response.context_menu(|ui| toolbar::key_menu(ui, self, frame));
    }

    fn paint_point(&self, ui: &Ui, graph: Graph, row: &Row, (point, place): (Point, Vec2), count: usize) {
        let center = graph.place(place);
        match point {
            Point::Key { key, part } => {
                let is_selected = self.selected.has(row, key);
                let fill = if is_selected { theme::warning() } else { color(part, count) };
                paint_key(ui, center, row.keys[key].curve == Curve::Step, fill);
                name_point(ui, center, format!("Key {}, part {}", key + 1, part + 1), is_selected);
            }
            Point::Handle { key, part, arrives } => {
                let own = key + usize::from(arrives);
                let stem = [graph.place(point_of(&row.keys[own], part)), center];
                ui.painter().line_segment(stem, Stroke::new(1.0, theme::warning().gamma_multiply(0.7)));
                ui.painter().circle(center, 3.5, theme::sunken(), Stroke::new(1.5, theme::warning()));
                let side = if arrives { "before" } else { "after" };
                name_point(ui, center, format!("Handle {side} key {}", own + 1), false);
            }
        }
    }
}

fn value_lines(ui: &Ui, graph: Graph) {
    let (step, area) = (round_step(24.0 * graph.per_point()), graph.area);
    let first = (graph.at(area.left_bottom()).y / step).ceil();
    for value in (0..=(area.height() / 24.0) as u32).map(|nth| (first + nth as f32) * step) {
        let y = graph.place(Vec2::new(0.0, value)).y;
        ui.painter().hline(area.x_range(), y, Stroke::new(1.0, theme::border().gamma_multiply(0.6)));
        ui.painter().text(
            pos2(area.right() - 3.0, y),
            Align2::RIGHT_BOTTOM,
            short(value),
            theme::small(),
            theme::weak(),
        );
    }
}

/// Drags a point to a time and a value. A key stays between its neighbours, and takes no more digits than `grain` tells.
fn pull(frame: &mut Frame, row: usize, point: Point, to: Vec2, grain: f32) {
    let (keys, time) =
        (&mut frame.sheet.rows[row].keys, frame.playhead.snapped(to.x).min(frame.sheet.seconds));
    match point {
        Point::Key { key, part } if key < keys.len() => {
            let is_after = key.checked_sub(1).is_none_or(|before| keys[before].at < time);
            if is_after && keys.get(key + 1).is_none_or(|next| time < next.at) {
                keys[key].at = time;
            }
            set_part(&mut keys[key].value, part, tidy(to.y, (-grain.log10().floor() as i32).max(0)));
            frame.outcome.edit = Some("Move key");
        }
        Point::Handle { key, part, arrives } if key + 1 < keys.len() => {
            let (from, end) = (point_of(&keys[key], part), point_of(&keys[key + 1], part));
            let share = (to - from) / (end - from);
            if let Some(mut both) = handles(keys[key].curve).filter(|_| share.is_finite()) {
                let within =
                    share.clamp(Vec2::new(0.0, HANDLE.min as f32), Vec2::new(1.0, HANDLE.max as f32));
                both[usize::from(arrives)] = within.map(|part| tidy(part, 3));
                keys[key].curve = Curve::Bezier { leave: both[0], arrive: both[1] };
                frame.outcome.edit = Some("Change curve");
            }
        }
        _ => {}
    }
}
