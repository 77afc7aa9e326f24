//! Tiles' polygons: their handles, drawing them corner by corner, and tracing them from the tiles' pictures.

use eframe::egui::{
    self, Color32, CursorIcon, Key, Mesh, Painter, Rect, Role, Sense, Stroke, Ui, WidgetInfo,
};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_physics::{decompose, validate_polygon};
use tickloft_project::edits::outlines::{self, Limits};
use tickloft_shared::game::TileShape;

use super::Draft;
use super::shapes::{point, set_shape};
use crate::features::tiles::sheet::Sheet;
use crate::ui::camera::{EditorCamera, from_egui};
use crate::ui::viewport::canvas::Canvas;
use crate::ui::viewport::controls::tolerance;
use crate::ui::viewport::corners::{CornerEdit, Corners, mark_crossing};
use crate::ui::{theme, widgets};
use crate::wording;

/// How near the first corner a click has to be to close a polygon, in points.
const REACH: f32 = 7.0;

pub struct PolygonTool {
    /// The tile that a polygon is being drawn on, and its corners so far, in shares of the cell.
    drawing: Option<(u32, Vec<Vec2>)>,
    /// Of tracing, in pixels.
    tolerance: f32,
}

impl Default for PolygonTool {
    fn default() -> Self {
        Self { drawing: None, tolerance: 1.0 }
    }
}

/// Fills and outlines a polygon in the cell at `rect`. One that cannot be baked is red.
pub fn paint(painter: &Painter, rect: Rect, corners: &[Vec2], color: Color32) {
    let (split, mut mesh) = (decompose(corners), Mesh::default());
    for split in split.iter() {
        split.outline.iter().for_each(|&at| mesh.colored_vertex(point(rect, at), color.gamma_multiply(0.3)));
        for piece in &split.pieces {
            piece[1..]
                .windows(2)
                .for_each(|two| mesh.add_triangle(piece[0].into(), two[0].into(), two[1].into()));
        }
    }
    painter.add(mesh);
    let stroke = Stroke::new(1.0, if split.is_ok() { color } else { theme::error() });
    // Segments, since the mitre of a sharp corner would reach into the next tile.
    outlines::edges(corners, true)
        .for_each(|edge| _ = painter.line_segment(edge.map(|at| point(rect, at)), stroke));
}

impl PolygonTool {
    pub fn is_drawing(&self) -> bool {
        self.drawing.is_some()
    }

    pub fn buttons(&mut self, ui: &mut Ui, sheet: &Sheet, draft: &mut Draft, selected: &[u32]) {
        self.drawing.take_if(|(tile, _)| selected.first() != Some(tile));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let about = "Draw a polygon: click its corners, and then the first again";
            if widgets::tool(ui, Icon::PenTool, "Draw a polygon", self.is_drawing())
                .on_hover_text(about)
                .clicked()
            {
                self.drawing =
                    selected.first().filter(|_| !self.is_drawing()).map(|&tile| (tile, Vec::new()));
            }
            let trace = widgets::button(ui, Icon::WandSparkles, "Trace").accessible_name("Trace tiles");
            if trace.on_hover_text("Give each selected tile the outline of its picture").clicked() {
                let cell = sheet.slanted.map_or(draft.set.size, |grid| grid.cell_size);
                // A corner that is cut off by the tolerance is within it.
                let slack = (self.tolerance + 0.1) / cell.max_element();
                for &tile in selected {
                    let traced = sheet
                        .silhouette(tile, cell)
                        .map(|it| it.trace(self.tolerance, Limits::TILE, |at| (at / cell).min(Vec2::ONE)));
                    set_shape(
                        draft,
                        "Trace tiles",
                        &[tile],
                        outlines::simplest_tile_shape(traced.unwrap_or_default(), slack),
                    );
                }
            }
            tolerance(ui, &mut self.tolerance);
        });
    }

    /// The shape that this frame's clicks and drags in the close-up at `rect` make. Corners lie on whole pixels.
    pub fn edit(&mut self, ui: &mut Ui, rect: Rect, shape: &TileShape, size: Vec2) -> Option<TileShape> {
        let is_polygon = matches!(shape, TileShape::Polygon { .. });
        let mut polygons = if is_polygon { outlines::tile_polygons(shape) } else { Vec::new() };
        let response = ui.interact(rect.expand(REACH), ui.make_persistent_id("polygons"), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The tile, enlarged"));
        let zoom = rect.size().max_elem() / size.max_element();
        let pixels = from_egui(rect.size()) / zoom;
        let canvas =
            &Canvas::new(ui, &response, EditorCamera { rect, center: pixels / 2.0, zoom }, false, 1.0);
        let share = |at: Vec2| Limits::TILE.round((at / pixels).clamp(Vec2::ZERO, Vec2::ONE));
        if self.is_drawing() {
            polygons.push(self.draw(canvas, rect, share)?);
            return Some(outlines::tile_shape(polygons));
        }
        let (mut edit, mut faults) = (None, Vec::new());
        for (index, corners) in polygons.iter().enumerate() {
            let (name, points) =
                (format!("Polygon {}", index + 1), Vec::from_iter(corners.iter().map(|at| at * pixels)));
            if let Err(fault) = validate_polygon(corners) {
                mark_crossing(canvas, &points, &fault);
                faults.push(fault);
            }
            let handles = Corners {
                name: &name,
                points: &points,
                closed: true,
                most: Limits::TILE.corners,
                color: theme::OUTLINE,
            };
            edit = handles.show(canvas).map(|edit| (index, edit)).or(edit);
        }
        if let Some(fault) = faults.first() {
            widgets::message(ui, Icon::CircleX, theme::error(), &wording::capitalised(&fault.to_string()));
        }
        match edit? {
            (index, CornerEdit::Remove(_)) if polygons[index].len() <= 3 => drop(polygons.remove(index)),
            (index, edit) => edit.apply(&mut polygons[index], share),
        }
        Some(outlines::tile_shape(polygons))
    }

    /// Returns the polygon once it is closed.
    fn draw(&mut self, canvas: &Canvas, rect: Rect, share: impl Fn(Vec2) -> Vec2) -> Option<Vec<Vec2>> {
        let pressed = |key| canvas.ui.input(|it| it.key_pressed(key)) && !canvas.ui.ctx().text_edit_focused();
        self.drawing.take_if(|_| pressed(Key::Escape));
        let (_, corners) = self.drawing.as_mut()?;
        corners.pop_if(|_| pressed(Key::Backspace));
        let next = canvas.pointer.map(|at| share(canvas.settle(at)));
        let line: Vec<_> = corners.iter().chain(&next).map(|&at| point(rect, at)).collect();
        let is_on_first =
            next.is_some() && corners.len() >= 3 && line[0].distance(line[corners.len()]) < REACH;
        canvas.line(line.clone(), false, Stroke::new(1.5, theme::OUTLINE));
        canvas
            .ui
            .painter()
            .extend(line.into_iter().map(|at| egui::Shape::circle_filled(at, 2.5, theme::OUTLINE)));
        canvas.response.clone().on_hover_cursor(CursorIcon::Crosshair);
        let is_done = pressed(Key::Enter)
            || canvas.response.secondary_clicked()
            || canvas.response.clicked() && is_on_first;
        if is_done {
            return self.drawing.take().map(|(_, corners)| corners).filter(|corners| corners.len() >= 3);
        }
        let has_room = corners.len() < Limits::TILE.corners;
        corners.extend(
            next.filter(|next| canvas.response.clicked() && has_room && corners.last() != Some(next)),
        );
        None
    }
}
