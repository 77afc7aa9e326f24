//! Edits the pivot and the nine-slice borders of the selected frames.

use eframe::egui::{
    self, CursorIcon, DragValue, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, vec2,
};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::document::{Borders, FrameSettings};
use tickloft_shared::pack::Frame;

use super::canvas::{Canvas, paint_frame};
use super::edits::{atlas_of, edit_frames};
use super::{number, part};
use crate::context::Context;
use crate::context::baking::pictures::Pictures;
use crate::ui::camera::EditorCamera;
use crate::ui::theme::{self, GAP};
use crate::ui::widgets;

const FIELDS_WIDTH: f32 = 216.0;
const EDGES: [&str; 4] = ["Left", "Top", "Right", "Bottom"];

#[derive(Default)]
pub struct FrameEditor {
    camera: Option<EditorCamera>,
    /// The size of the frame that `camera` was moved on.
    size: Vec2,
    /// The user has removed the borders, so ignore those of the last bake, which may still have them.
    cleared: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct FrameMetrics {
    /// In pixels.
    pivot: Vec2,
    /// In the order of [`EDGES`].
    borders: Option<[u32; 4]>,
}

impl FrameMetrics {
    /// What the document sets, which may be newer than the bake, or else what the bake found.
    fn of(frame: &Frame, settings: Option<&FrameSettings>, pictures: &Pictures) -> Self {
        let baked = frame.slices.map(|first| {
            let [near, far] =
                [0, 8].map(|at| pictures.baked.pack.art.frames[first.index() + at].size.as_uvec2());
            [near.x, near.y, far.x, far.y]
        });
        let set = settings.and_then(|it| it.borders).map(|it| [it.left, it.top, it.right, it.bottom]);
        let pivot = settings.and_then(|it| it.pivot).map_or(frame.pivot, |share| share * frame.size);
        Self { pivot, borders: set.or(baked) }
    }
}

/// The largest that one border can be without overlapping the opposite one.
fn room(borders: [u32; 4], edge: usize, size: Vec2) -> u32 {
    (size[edge % 2] as u32).saturating_sub(borders[(edge + 2) % 4])
}

impl FrameEditor {
    /// Returns an atlas and an image of it, if the user wants to slice that.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        pictures: &Pictures,
        selected: &[String],
    ) -> Option<(String, String)> {
        let Some((name, id)) = selected.last().and_then(|name| pictures.frames.get_key_value(name)) else {
            widgets::empty_state(
                ui,
                Icon::Crosshair,
                "No frame selected",
                "Select frames to set their pivot and borders.",
                |_| {},
            );
            return None;
        };
        let (frames, atlas) =
            (&pictures.baked.pack.art.frames, atlas_of(&pictures.baked.debug.frames[id.index()]));
        let (frame, file) =
            (&frames[id.index()], atlas.and_then(|atlas| cx.history.doc().atlases.get(atlas)));
        let settings = file.and_then(|file| file.frames.iter().find(|it| it.name.0 == *name)).cloned();
        self.cleared &= cx.baking.is_behind(&cx.history);
        let slices = frame.slices.filter(|_| !self.cleared);
        let before = FrameMetrics::of(&Frame { slices, ..*frame }, settings.as_ref(), pictures);
        let (mut marks, all) = (before, ui.max_rect());
        let (left, right) =
            all.split_left_right_at_x((all.right() - FIELDS_WIDTH).max(all.center().x - 40.0));
        if std::mem::replace(&mut self.size, frame.size) != frame.size {
            self.camera = None;
        }
        let picture = &mut part(ui, left.with_max_x(left.right() - 10.0), "picture");
        let canvas = Canvas::show(picture, "Frame picture", &mut self.camera, frame.size);
        paint_frame(&canvas.painter, &canvas.camera, pictures, frame, Vec2::ZERO);
        let ui = &mut part(ui, right, "fields");
        let Some(atlas) = atlas else {
            ui.weak("Only the frames of an atlas have a pivot and borders to set.");
            return None;
        };
        handles(picture, &canvas, frame.size, &mut marks);

        let (mut reset, mut sliced) = (false, None);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::from_right(ui, |ui| {
                let source = pictures.baked.frame_sources.get(name);
                if widgets::icon_button(ui, Icon::Scissors, "Slice its image").clicked() {
                    sliced = source.map(|image| (atlas.to_owned(), image.to_string()));
                }
                let undo =
                    |ui: &mut Ui| widgets::icon_button(ui, Icon::RotateCcw, "Reset the pivot and borders");
                reset = ui.add_enabled(settings.is_some() || selected.len() > 1, undo).clicked();
                let title =
                    if selected.len() > 1 { format!("{} frames", selected.len()) } else { name.clone() };
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.add(egui::Label::new(widgets::bold(title)).truncate());
                });
            });
            let from_source =
                before.borders.is_some() && settings.as_ref().is_none_or(|it| it.borders.is_none());
            fields(ui, frame.size, &mut marks, from_source);
        });
        self.cleared |= reset || (before.borders.is_some() && marks.borders.is_none());
        if reset {
            edit_frames(cx, "Reset frame", pictures, selected, |it| (it.pivot, it.borders) = (None, None));
        } else if marks.pivot != before.pivot {
            let share =
                (marks.pivot / frame.size.max(Vec2::ONE)).clamp(Vec2::splat(-100.0), Vec2::splat(100.0));
            edit_frames(cx, "Move pivot", pictures, selected, |it| it.pivot = Some(share));
        } else if marks.borders != before.borders {
            edit_frames(cx, "Set borders", pictures, selected, |it| {
                // Clamp the borders to each frame, since other selected frames may be smaller.
                let size = frames[pictures.frames[&it.name.0].index()].size.as_uvec2();
                it.borders = marks.borders.map(|[left, top, right, bottom]| {
                    let (left, top) = (left.min(size.x), top.min(size.y));
                    Borders { left, top, right: right.min(size.x - left), bottom: bottom.min(size.y - top) }
                });
            });
        }
        sliced
    }
}

fn fields(ui: &mut Ui, size: Vec2, marks: &mut FrameMetrics, borders_from_source: bool) {
    let half = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0 - 1.0;
    ui.horizontal(|ui| {
        ui.vertical(|ui| {
            for (axis, name) in [(0, "Pivot x"), (1, "Pivot y")] {
                let field = DragValue::new(&mut marks.pivot[axis]).speed(0.25).max_decimals(2);
                number(ui, field.range(-99.0 * size[axis]..=99.0 * size[axis]), name, name, half);
            }
        });
        presets(ui, size, &mut marks.pivot);
    });
    let mut has_borders = marks.borders.is_some();
    let check =
        ui.add_enabled(!borders_from_source, egui::Checkbox::new(&mut has_borders, "Nine-slice borders"));
    if check.on_disabled_hover_text("The source file gives it borders").changed() {
        marks.borders = has_borders.then(|| [0, 1, 0, 1].map(|axis| size[axis] as u32 / 4));
    }
    let Some(borders) = &mut marks.borders else { return };
    for pair in [[0, 2], [1, 3]] {
        ui.horizontal(|ui| {
            for edge in pair {
                let most = room(*borders, edge, size);
                let field = DragValue::new(&mut borders[edge]).speed(0.2).range(0..=most);
                number(ui, field, EDGES[edge], &format!("{} border", EDGES[edge]), half);
            }
        });
    }
}

/// Draws the nine pivot presets (corners, middles of edges and centre) as a grid of dots.
fn presets(ui: &mut Ui, size: Vec2, pivot: &mut Vec2) {
    const CELL: f32 = 16.0;
    let (_, grid) = ui.allocate_space(vec2(3.0 * CELL, 3.0 * CELL));
    ui.painter().rect_filled(grid, theme::RADIUS, theme::sunken());
    for (row, level) in ["top", "middle", "bottom"].into_iter().enumerate() {
        for (column, side) in ["left", "centre", "right"].into_iter().enumerate() {
            let (name, step) = (format!("Pivot at {level} {side}"), vec2(column as f32, row as f32));
            let cell = Rect::from_min_size(grid.min + step * CELL, vec2(CELL, CELL));
            let response = ui.interact(cell, ui.scope_id().with(&name), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
            let at = size * Vec2::new(step.x, step.y) / 2.0;
            let (radius, color) = match () {
                () if at == *pivot => (4.0, theme::OUTLINE),
                () if response.hovered() => (4.0, theme::strong()),
                () => (2.0, theme::weak()),
            };
            ui.painter().circle_filled(cell.center(), radius, color);
            if response.on_hover_text(name).clicked() {
                *pivot = at;
            }
        }
    }
}

/// Draws the marks on the picture, and lets them be dragged.
fn handles(ui: &mut Ui, Canvas { camera, painter, .. }: &Canvas, size: Vec2, marks: &mut FrameMetrics) {
    let dragged_to = |rect: Rect, name: String, cursor| {
        let response = ui
            .interact(rect.intersect(camera.rect), ui.scope_id().with(&name), Sense::DRAG)
            .on_hover_cursor(cursor);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let pointer = response.interact_pointer_pos().filter(|_| response.dragged());
        pointer.map(|pointer| camera.world_from_screen(pointer))
    };
    for edge in 0..4 {
        let Some(borders) = &mut marks.borders else { break };
        let axis = edge % 2;
        // Converts a border's width to a coordinate, and is its own inverse.
        let place = |border: f32| if edge < 2 { border } else { size[axis] - border };
        let (mut from, mut to) = (Vec2::ZERO, size);
        (from[axis], to[axis]) = (place(borders[edge] as f32), place(borders[edge] as f32));
        let line = camera.screen_rect((from, to));
        painter.line_segment([line.min, line.max], Stroke::new(3.0, theme::INK));
        painter.line_segment([line.min, line.max], Stroke::new(1.0, theme::good()));
        let cursor = [CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][axis];
        if let Some(at) = dragged_to(line.expand(4.0), format!("{} border line", EDGES[edge]), cursor) {
            borders[edge] = (place(at[axis]).round() as u32).min(room(*borders, edge, size));
        }
    }
    let center = camera.screen_from_world(marks.pivot);
    for stroke in [Stroke::new(3.5, theme::INK), Stroke::new(1.5, theme::OUTLINE)] {
        painter.circle_stroke(center, GAP, stroke);
        painter.line_segment([center - vec2(10.0, 0.0), center + vec2(10.0, 0.0)], stroke);
        painter.line_segment([center - vec2(0.0, 10.0), center + vec2(0.0, 10.0)], stroke);
    }
    if let Some(at) =
        dragged_to(Rect::from_center_size(center, vec2(20.0, 20.0)), "Pivot handle".into(), CursorIcon::Move)
    {
        marks.pivot = (at * 2.0).round() / 2.0;
    }
}
