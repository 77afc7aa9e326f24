//! Where a map's cells are on the screen, and the lines that show them.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind};
use glam::{IVec2, Vec2};
use tickloft_shared::pack::{CellGrid, TileLayout};

use crate::ui::camera::EditorCamera;
use crate::ui::theme;

/// The longest side of what can be picked up, in cells.
pub const MOST_PICKED: i32 = 256;
/// The grid is drawn only when a cell is at least this many points wide. Lines that zigzag need twice that.
const LEAST_RULED: f32 = 8.0;

pub struct Cells {
    pub camera: EditorCamera,
    pub grid: CellGrid,
}

impl Cells {
    /// The cell under the pointer. It may be outside the map, but by at most [`MOST_PICKED`] cells.
    pub fn under(&self, pointer: Pos2) -> IVec2 {
        let cell = self.grid.cell_at(self.camera.world_from_screen(pointer));
        cell.clamp(IVec2::splat(-MOST_PICKED), self.grid.size + MOST_PICKED)
    }

    /// Round the boxes of the cells between two corners.
    pub fn rect(&self, a: IVec2, b: IVec2) -> Rect {
        self.camera.screen_rect(self.grid.bounds_of(a.min(b), a.max(b)))
    }

    /// A point that is given in shares of a cell's box.
    fn point(&self, cell: IVec2, share: Vec2) -> Pos2 {
        self.camera.screen_from_world(self.grid.corner(cell) + share * self.grid.cell_size)
    }

    /// The corner of the grid's lines that comes before a cell, where those lines are straight.
    pub fn crossing(&self, cell: IVec2) -> Pos2 {
        self.point(
            cell,
            if self.grid.layout == TileLayout::Isometric { Vec2::new(0.5, 0.0) } else { Vec2::ZERO },
        )
    }

    fn is_ruled(&self) -> bool {
        let least = if self.grid.layout.stagger().is_some() { 2.0 * LEAST_RULED } else { LEAST_RULED };
        self.grid.cell_size.min_element() * self.camera.zoom >= least
    }

    /// The corners of what the viewport shows, in the world.
    fn seen(&self) -> [Vec2; 2] {
        [self.camera.rect.min, self.camera.rect.max].map(|corner| self.camera.world_from_screen(corner))
    }

    /// The sides of a cell, each with the cell that lies beyond it.
    fn sides(&self, cell: IVec2) -> impl Iterator<Item = ([Pos2; 2], IVec2)> {
        let corners = self.grid.outline();
        corners.clone().zip(corners.cycle().skip(1)).map(move |(from, to)| {
            let beyond = self.grid.center(cell) + (from + to - 1.0) * self.grid.cell_size;
            ([self.point(cell, from), self.point(cell, to)], self.grid.cell_at(beyond))
        })
    }

    pub fn fill(&self, painter: &Painter, cell: IVec2, color: Color32) {
        if self.grid.layout.is_orthogonal() {
            painter.rect_filled(self.rect(cell, cell), 0, color);
        } else {
            let corners = self.grid.outline().map(|share| self.point(cell, share));
            painter.add(Shape::convex_polygon(corners.collect(), color, Stroke::NONE));
        }
    }

    /// Outlines the cells between two corners.
    pub fn frame(&self, painter: &Painter, a: IVec2, b: IVec2, stroke: Stroke) {
        let (min, max) = (a.min(b), a.max(b));
        if self.grid.layout == TileLayout::Isometric {
            let corners = [min, min.with_x(max.x + 1), max + 1, min.with_y(max.y + 1)];
            painter.add(Shape::closed_line(corners.map(|cell| self.crossing(cell)).into(), stroke));
        } else if self.grid.layout.is_orthogonal() || !self.is_ruled() && min != max {
            painter.rect_stroke(self.rect(min, max), 0, stroke, StrokeKind::Outside);
        } else {
            let (part, [from, to]) = (self.grid.reframed(min, max - min + 1), self.seen());
            let is_at_edge = |cell: &IVec2| IVec2::min(*cell, part.size - 1 - *cell).min_element() == 0;
            for cell in part.cells_meeting(from, to).filter(is_at_edge) {
                for (side, _) in self.sides(min + cell).filter(|(_, beyond)| !part.contains(*beyond - min)) {
                    painter.line_segment(side, stroke);
                }
            }
        }
    }

    /// Draws the map's edge, and the grid between its cells.
    pub fn rule(&self, painter: &Painter) {
        let (faint, size, [from, to]) =
            (Stroke::new(1.0, theme::GUIDE.gamma_multiply(0.3)), self.grid.size, self.seen());
        if self.is_ruled() && self.grid.layout.stagger().is_some() {
            for cell in self.grid.cells_meeting(from, to) {
                // Of two cells, the later draws the side between them.
                let is_earlier =
                    |other: IVec2| self.grid.contains(other) && (other.y, other.x) < (cell.y, cell.x);
                for (side, _) in self.sides(cell).filter(|(_, beyond)| is_earlier(*beyond)) {
                    painter.line_segment(side, faint);
                }
            }
        } else if self.is_ruled() {
            let corners =
                [from, to, from.with_x(to.x), from.with_y(to.y)].map(|corner| self.grid.cell_at(corner));
            let first = corners.into_iter().fold(IVec2::MAX, IVec2::min).max(IVec2::ZERO);
            let end = (corners.into_iter().fold(IVec2::MIN, IVec2::max) + 1).min(size);
            let line = |from: IVec2, to: IVec2| {
                _ = painter.line_segment([from, to].map(|at| self.crossing(at)), faint)
            };
            if first.cmplt(end).all() {
                (first.x + 1..end.x).for_each(|x| line(first.with_x(x), end.with_x(x)));
                (first.y + 1..end.y).for_each(|y| line(first.with_y(y), end.with_y(y)));
            }
        }
        self.frame(painter, IVec2::ZERO, size - 1, Stroke::new(1.5, theme::over_art(theme::accent)));
    }
}
