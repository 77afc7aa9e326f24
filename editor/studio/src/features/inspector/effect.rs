//! The form for a particle effect, with a gradient and curves for what changes over a particle's life.

use eframe::egui::{
    self, Color32, CursorIcon, Mesh, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;
use tickloft_project::document::from_value;
use tickloft_project::edits::pose::tidy;
use tickloft_project::values;
use tickloft_shared::Color;
use tickloft_shared::game::Effect;
use tickloft_shared::schema::{Described, DescribedRecord, Field, Fields, Quantity};

use super::form::{Form, Line, Mark, caption};
use crate::ui::{theme, widgets};
use crate::wording;

const GROUPS: &[(&str, &[&str])] = &[
    ("Birth", &["burst", "life", "variety", "area"]),
    ("Motion", &["speed", "angle", "arc", "gravity", "spin", "align"]),
    ("Look", &["frame", "size", "layer", "additive", "material"]),
];
/// The margin at a graph's sides, for its first and last points. `KNOB` is the size of a point's hit area.
const INSET: f32 = 8.0;
const KNOB: f32 = 14.0;

pub fn effect(ui: &mut Ui, form: &mut Form, fields: &mut Fields) {
    form.section(ui, "Over a particle's life", |form, ui| {
        for field in Effect::RECORD.fields {
            match field.name {
                "colors" => over_life(ui, form, field, fields, Color::WHITE, Color::mix, gradient),
                "sizes" | "speeds" => {
                    over_life(ui, form, field, fields, 1.0, |a, b, t| tidy(a + (b - a) * t, 3), curve)
                }
                _ => {}
            }
        }
    });
    let curves = ("", &["colors", "sizes", "speeds"][..]);
    form.groups(ui, &Effect::RECORD, &[GROUPS, &[curves]].concat(), "More", fields);
}

/// The same curve with another number of points, which always lie at even steps.
fn resample<T: Copy>(points: &[T], count: usize, mix: fn(T, T, f32) -> T) -> Vec<T> {
    let sample = |at: usize| {
        let along = at as f32 / (count - 1).max(1) as f32 * (points.len() - 1) as f32;
        mix(points[along as usize], points[(along as usize + 1).min(points.len() - 1)], along.fract())
    };
    (0..count).map(sample).collect()
}

/// A line that sets the number of points, a graph of them, and a line for the chosen one.
fn over_life<T: Described + Copy + PartialEq>(
    ui: &mut Ui,
    form: &mut Form,
    field: &Field,
    fields: &mut Fields,
    neutral: T,
    mix: fn(T, T, f32) -> T,
    graph: fn(&mut Ui, &str, &mut [T], &mut usize),
) {
    let (label, default) = (caption(field.name), values::initial(field));
    let given = fields.get(field.name).filter(|&given| *given != default);
    let before = from_value::<Vec<T>>(given.unwrap_or(&default)).ok().filter(|points| !points.is_empty());
    let before = before.unwrap_or(vec![neutral]);
    let (mut points, mark) = (before.clone(), if given.is_some() { Mark::Set } else { Mark::Plain });
    let (_, reset) = form.line(ui, Line { mark, ..Line::new(&label, field.doc) }, false, |_, ui| {
        let count = points.len();
        for (glyph, name, to) in [(Icon::Minus, "Fewer", count - 1), (Icon::Plus, "More", count + 1)] {
            let button = |ui: &mut Ui| widgets::tool(ui, glyph, &format!("{name} points in {label}"), false);
            let about = format!("{name} points. They lie at even steps from birth to death.");
            if ui.add_enabled((1..=field.quantity.most).contains(&to), button).on_hover_text(about).clicked()
            {
                points = resample(&points, to, mix);
            }
        }
        ui.weak(wording::count(count, "point", "points"));
    });
    let id = ui.make_persistent_id(("chosen", field.name));
    let mut chosen = ui.data(|data| data.get_temp(id)).unwrap_or(0usize).min(points.len() - 1);
    graph(ui, &label, &mut points, &mut chosen);
    ui.data_mut(|data| data.insert_temp(id, chosen));

    let (name, mut value) =
        (format!("{} {}", label.trim_end_matches('s'), chosen + 1), points[chosen].to_value());
    let quantity = Quantity { most: 1, ..field.quantity };
    form.value(ui, Line::new(&name, "The point that is chosen above."), &T::TYPE, &quantity, &mut value);
    points[chosen] = from_value(&value).unwrap_or(points[chosen]);
    ui.add_space(theme::GAP);
    if reset.is_some() {
        fields.remove(field.name);
        form.note("Reset", &label);
    } else if points != before {
        fields.set(field.name, points.to_value());
        form.note("Change", &label);
    }
}

fn area(ui: &mut Ui, height: f32) -> Rect {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    rect.with_min_x(rect.left() + 15.0).with_max_x(rect.right() - theme::ROW - 2.0)
}

/// Where point `at` of `count` lies across a graph. A single one stands for the whole life.
fn across(rect: Rect, at: usize, count: usize) -> f32 {
    egui::lerp(rect.x_range(), if count == 1 { 0.5 } else { at as f32 / (count - 1) as f32 })
}

fn knob(ui: &Ui, name: &str, at: usize, area: Rect, chosen: &mut usize) -> egui::Response {
    let response = ui.interact(area, ui.make_persistent_id((name, at)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Button, ui.is_enabled(), format!("{name} point {}", at + 1))
    });
    if response.clicked() || response.drag_started() {
        *chosen = at;
    }
    response
}

fn gradient(ui: &mut Ui, name: &str, colors: &mut [Color], chosen: &mut usize) {
    let whole = area(ui, 42.0);
    let (bar, painter) = (whole.with_max_y(whole.top() + 24.0).shrink2(vec2(INSET, 0.0)), ui.painter());
    // A chequer, so that alpha shows.
    painter.rect_filled(bar, 0, theme::sunken());
    for (column, row) in
        (0..(bar.width() / 6.0).ceil() as u16).flat_map(|x| (x % 2..4).step_by(2).map(move |y| (x, y)))
    {
        let square = Rect::from_min_size(bar.min + vec2(column.into(), row.into()) * 6.0, vec2(6.0, 6.0));
        painter.rect_filled(square.intersect(bar), 0, theme::hovered());
    }
    let (mut mesh, samples) = (Mesh::default(), resample(colors, 65, Color::mix));
    for (at, Color([r, g, b, a])) in samples.iter().copied().enumerate() {
        let (x, color) = (across(bar, at, samples.len()), Color32::from_rgba_unmultiplied(r, g, b, a));
        [bar.top(), bar.bottom()].into_iter().for_each(|y| mesh.colored_vertex(pos2(x, y), color));
        if let Some(first) = (2 * at as u32).checked_sub(2) {
            mesh.indices.extend([0, 1, 2, 1, 2, 3].map(|corner| first + corner));
        }
    }
    painter.add(mesh);
    let count = colors.len();
    for at in 0..count {
        let stop =
            Rect::from_center_size(pos2(across(bar, at, count), bar.bottom() + 10.0), vec2(KNOB, KNOB));
        let response =
            knob(ui, name, at, stop, chosen).on_hover_text("Click to edit. Drag onto another to swap them.");
        let onto = response.interact_pointer_pos().filter(|_| response.drag_stopped());
        if let Some(onto) = onto.map(|at| (at.x - bar.left()) / bar.width() * (count - 1) as f32) {
            *chosen = (onto.round().max(0.0) as usize).min(count - 1);
            colors.swap(at, *chosen);
        }
        let (Color([r, g, b, _]), edge) =
            (colors[at], if at == *chosen { theme::OUTLINE } else { theme::weak() });
        painter.rect(
            stop.shrink(2.0),
            2,
            Color32::from_rgb(r, g, b),
            Stroke::new(1.5, edge),
            StrokeKind::Outside,
        );
    }
}

fn curve(ui: &mut Ui, name: &str, points: &mut [f32], chosen: &mut usize) {
    let whole = area(ui, 68.0);
    let (plot, painter, count) = (whole.shrink(INSET), ui.painter(), points.len());
    // The scale holds still during a drag, or the point would run from the pointer.
    let (id, fitted) =
        (ui.make_persistent_id((name, "top")), points.iter().fold(1.5f32, |a, &b| a.max(b)).ceil());
    let top = ui.data(|data| data.get_temp(id)).filter(|_| ui.ctx().dragged_id().is_some()).unwrap_or(fitted);
    ui.data_mut(|data| data.insert_temp(id, top));
    let height = |value: f32| plot.bottom() - plot.height() * (value / top).min(1.1);
    painter.rect_filled(whole, theme::RADIUS, theme::sunken());
    for level in [0.0, 1.0, top] {
        painter.hline(plot.x_range(), height(level), Stroke::new(1.0, theme::border()));
    }
    painter.text(
        plot.right_top(),
        egui::Align2::RIGHT_TOP,
        format!("{top}×  "),
        theme::small(),
        theme::weak(),
    );
    for (at, point) in points.iter_mut().enumerate() {
        let center = pos2(across(plot, at, count), height(*point));
        let response = knob(ui, name, at, Rect::from_center_size(center, vec2(KNOB, KNOB)), chosen);
        let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeVertical);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            *point = tidy(((plot.bottom() - pointer.y) / plot.height() * top).clamp(0.0, 1000.0), 2);
        }
    }
    let dots: Vec<_> =
        points.iter().enumerate().map(|(at, &it)| pos2(across(plot, at, count), height(it))).collect();
    let line = if let [only] = dots[..] {
        vec![pos2(plot.left(), only.y), pos2(plot.right(), only.y)]
    } else {
        dots.clone()
    };
    painter.add(egui::Shape::line(line, Stroke::new(1.5, theme::accent())));
    for (at, dot) in dots.into_iter().enumerate() {
        painter.circle_filled(dot, 4.0, if at == *chosen { theme::OUTLINE } else { theme::accent() });
    }
}
