//! The handles that move, add and remove the corners of a polygon or a chain, in a scene or on a tile.

use eframe::egui::{Color32, CursorIcon, Rect, Stroke, Vec2 as Size, vec2};
use glam::Vec2;
use tickloft_physics::PolygonError;
use tickloft_project::edits::outlines::{edges, nearest_edge};

use super::canvas::Canvas;
use crate::ui::theme;

/// With more corners than this in sight, only those near the pointer have handles.
const MOST_HANDLES: usize = 200;
/// In points: how near that is, and how near an edge the pointer has to be to add a corner there.
const NEAR: f32 = 60.0;
const EDGE_REACH: f32 = 6.0;

/// What was done to the corner at an index. Its new place is snapped already.
#[derive(Clone, Copy)]
pub enum CornerEdit {
    Move(usize, Vec2),
    Insert(usize, Vec2),
    Remove(usize),
}

impl CornerEdit {
    pub fn label(self) -> &'static str {
        match self {
            Self::Move(..) => "Move corner",
            Self::Insert(..) => "Add corner",
            Self::Remove(_) => "Remove corner",
        }
    }

    /// `local` takes a point of the canvas to the space that `points` are in.
    pub fn apply(self, points: &mut Vec<Vec2>, local: impl Fn(Vec2) -> Vec2) {
        match self {
            Self::Move(at, to) => points[at] = local(to),
            Self::Insert(at, to) => points.insert(at, local(to)),
            Self::Remove(at) => drop(points.remove(at)),
        }
    }
}

/// An outline whose points are in the canvas's world.
pub struct Corners<'a> {
    /// Begins its handles' names.
    pub name: &'a str,
    pub points: &'a [Vec2],
    pub closed: bool,
    /// The most points that it can have.
    pub most: usize,
    pub color: Color32,
}

impl Corners<'_> {
    pub fn show(&self, canvas: &Canvas) -> Option<CornerEdit> {
        let mut edit = self.new_corner(canvas);
        let held_id = canvas.response.id.with((self.name, "held"));
        let held = canvas.ui.data_mut(|data| data.remove_temp::<usize>(held_id));
        let seen = canvas.camera.rect.expand(EDGE_REACH);
        let is_seen = |at: &usize| seen.contains(canvas.screen(self.points[*at])) || held == Some(*at);
        let mut shown: Vec<_> = (0..self.points.len()).filter(is_seen).collect();
        if shown.len() > MOST_HANDLES {
            let pointer = canvas.press().or(canvas.pointer).unwrap_or(Vec2::INFINITY);
            let distance = |at: usize| if held == Some(at) { 0.0 } else { self.points[at].distance(pointer) };
            shown.retain(|&at| distance(at) * canvas.camera.zoom < NEAR);
            shown.sort_by(|&a, &b| distance(b).total_cmp(&distance(a)));
            shown.drain(..shown.len().saturating_sub(MOST_HANDLES));
        }
        for at in shown {
            let handle = canvas.dot(&format!("{} corner {}", self.name, at + 1), self.points[at], self.color);
            if let Some((_, to)) = handle.drag {
                canvas.ui.data_mut(|data| data.insert_temp(held_id, at));
                edit = Some(CornerEdit::Move(at, canvas.settle(to)));
            } else if handle
                .response
                .on_hover_text("Drag to move. Right-click to remove.")
                .secondary_clicked()
            {
                edit = Some(CornerEdit::Remove(at));
            }
        }
        if let Some(CornerEdit::Move(_, to)) = edit {
            canvas.readout(&format!("{}, {}", to.x, to.y));
        }
        edit
    }

    /// A handle that follows the pointer along the edges. A click adds a corner there, and a drag pulls one out.
    fn new_corner(&self, canvas: &Canvas) -> Option<CornerEdit> {
        let (name, ctx) = (format!("Add a corner to {}", self.name), canvas.ui.ctx());
        let added_id = canvas.response.id.with((&name, "added"));
        let is_held = ctx.is_being_dragged(canvas.handle_id(&name));
        let added = canvas.ui.data_mut(|data| data.remove_temp::<usize>(added_id)).filter(|_| is_held);
        let (index, spot) = match added {
            Some(at) => (at, *self.points.get(at)?),
            None => {
                (self.points.len() < self.most && (is_held || ctx.dragged_id().is_none())).then_some(())?;
                let pointer = canvas.press().or(canvas.pointer)?;
                let (edge, spot) = nearest_edge(self.points, self.closed, pointer)?;
                let is_within =
                    |point: Vec2, reach: f32| point.distance(pointer) * canvas.camera.zoom < reach;
                let is_at_corner = self.points.iter().any(|&corner| is_within(corner, 1.5 * EDGE_REACH));
                (is_within(spot, EDGE_REACH) && !is_at_corner).then_some((edge + 1, spot))?
            }
        };
        let middle = canvas.screen(spot);
        let area = Rect::from_center_size(middle, Size::splat(3.0 * EDGE_REACH));
        let handle = canvas.grab(&name, spot, area, CursorIcon::Copy);
        if handle.response.hovered() && added.is_none() {
            canvas.ui.painter().circle(
                middle,
                5.5,
                theme::over_art(theme::raised),
                Stroke::new(1.0, self.color),
            );
            for arm in [vec2(3.0, 0.0), vec2(0.0, 3.0)] {
                canvas
                    .ui
                    .painter()
                    .line_segment([middle - arm, middle + arm], Stroke::new(1.2, theme::CHALK));
            }
        }
        let Some((_, to)) = handle.drag else {
            return handle.response.clicked().then(|| CornerEdit::Insert(index, canvas.settle(spot)));
        };
        canvas.ui.data_mut(|data| data.insert_temp(added_id, index));
        Some(if added.is_some() { CornerEdit::Move } else { CornerEdit::Insert }(index, canvas.settle(to)))
    }
}

/// Picks out the edges of a closed outline that cross each other, if that is its fault.
pub fn mark_crossing(canvas: &Canvas, points: &[Vec2], fault: &PolygonError) {
    let &PolygonError::EdgesCross { first, second } = fault else { return };
    for edge in [first, second].into_iter().filter_map(|at| edges(points, true).nth(at)) {
        canvas.line(
            edge.map(|at| canvas.screen(at)).into(),
            false,
            Stroke::new(3.0, theme::over_art(theme::error)),
        );
    }
}
