//! The terrain pen, which draws `Solid` chains and polygons, and continues the chains that are there.
//!
//! A line reaches the document only when it is finished, so all of it is one step of undo.

use eframe::egui::{Align2, CursorIcon, Key, PointerButton, Stroke, vec2};
use glam::{Affine2, Vec2};
use tickloft_physics::simplify;
use tickloft_project::document::EntityId;
use tickloft_project::edits::colliders::{self, Shapes};
use tickloft_project::edits::entities::prefab_of;
use tickloft_project::edits::outlines::MAX_CHAIN_POINTS;
use tickloft_project::edits::pose::{tidy_point, turn, world_from_local};
use tickloft_project::edits::selection::Selection;
use tickloft_shared::game::Shape;

use crate::context::Context;
use crate::context::commands::Command;
use crate::context::log::Level;
use crate::features::scene::edits::add_entity;
use crate::ui::theme;
use crate::ui::viewport::canvas::{Canvas, plate};
use crate::ui::viewport::controls::escaped;

/// In points: how near an end a click has to be to take it, and how far a freehand line may stray from the hand's.
const REACH: f32 = 9.0;
const FREEHAND_TOLERANCE: f32 = 2.0;
/// With more points than this, each is not marked.
const MOST_DOTS: usize = 300;

#[derive(Default)]
pub struct Pen {
    /// The scene or the prefab that the line is in.
    shown: String,
    /// In the world. A chain that is being continued comes first.
    points: Vec<Vec2>,
    continued: Option<Continued>,
    /// Where the pointer has been during the drag under way.
    freehand: Vec<Vec2>,
}

/// One end of an open chain.
#[derive(Clone, Copy)]
struct End {
    entity: EntityId,
    /// Which of the collider's shapes the chain is.
    shape: usize,
    is_first: bool,
    at: Vec2,
}

struct Continued {
    end: End,
    /// Takes the chain's points to the world, for an entity of this scale.
    frame: Affine2,
    scale: Vec2,
    /// Its points as the document has them, leading up to `end`.
    points: Vec<Vec2>,
}

fn shapes_of(cx: &Context, id: EntityId) -> Option<Shapes> {
    let scene = cx.history.stage()?;
    let entity = scene.entity(id)?;
    Shapes::of(&entity.merged_components(prefab_of(cx.history.doc(), entity).as_deref()))
}

/// The ends of the chains that can be continued.
fn open_ends(cx: &Context) -> Vec<End> {
    let mut ends = Vec::new();
    let free = cx.viewport.preview.iter().flat_map(|it| it.shapes()).filter(|it| !it.is_part && !it.locked);
    for (owner, collider) in free.filter_map(|it| Some((it, it.placed.collider.as_ref()?))) {
        let more = collider.more.iter().map(|part| (&part.shape, part.offset, part.angle));
        let all = [(&collider.shape, collider.offset, collider.angle)].into_iter().chain(more);
        for (index, (shape, offset, angle)) in all.enumerate() {
            let Shape::Chain { points, closed: false } = shape else { continue };
            ends.extend([(true, points.first()), (false, points.last())].into_iter().filter_map(
                |(is_first, point)| {
                    let at = world_from_local(owner.placed.transform, offset + turn(*point?, angle));
                    Some(End { entity: owner.id, shape: index, is_first, at })
                },
            ));
        }
    }
    ends
}

fn is_near(canvas: &Canvas, a: Vec2, b: Vec2) -> bool {
    a.distance(b) * canvas.camera.zoom <= REACH
}

impl Pen {
    pub fn is_drawing(&self) -> bool {
        !self.points.is_empty()
    }

    /// Drops a line that belongs to another scene than the one shown.
    pub fn follow(&mut self, cx: &Context) {
        if self.is_drawing() && self.shown != cx.history.focus.shown() {
            *self = Self::default();
        }
    }

    /// Takes back the last point. False if no line is being drawn.
    pub fn take_back(&mut self) -> bool {
        let was_drawing = self.points.pop().is_some();
        if self.continued.as_ref().is_some_and(|chain| self.points.len() < chain.points.len()) {
            *self = Self::default();
        }
        was_drawing
    }

    /// Writes the line to the document, if there is enough of it.
    pub fn finish(&mut self, cx: &mut Context, closed: bool) -> Option<()> {
        self.follow(cx);
        let Self { points, continued, .. } = std::mem::take(self);
        (points.len() >= 2).then_some(())?;
        let shape = match continued {
            Some(chain) => extend(cx, chain, &points, closed)?,
            None => {
                let terrain = colliders::terrain(&points, closed);
                let shape = Shapes::of(&terrain.components)?.parts.remove(0).shape;
                add_entity(cx, "Draw terrain", terrain);
                shape
            }
        };
        if matches!(shape, Shape::Chain { closed: true, .. }) {
            let why = "It crosses itself or has too many corners for a polygon, so it is a closed chain, with no inside.";
            cx.log.announce(Level::Info, why.to_owned());
        }
        Some(())
    }

    fn resume(&mut self, cx: &Context, end: End) -> Option<()> {
        let (mut shapes, pose) =
            (shapes_of(cx, end.entity)?, cx.viewport.preview.as_ref()?.pose_of(end.entity)?);
        let Shape::Chain { points, .. } = &mut shapes.parts.get_mut(end.shape)?.shape else { return None };
        let (mut points, frame) = (std::mem::take(points), shapes.frame(end.shape, pose));
        frame.inverse().is_finite().then_some(())?;
        if end.is_first {
            points.reverse();
        }
        self.points = points.iter().map(|&point| frame.transform_point2(point)).collect();
        self.continued = Some(Continued { end, frame, scale: pose.scale, points });
        Some(())
    }

    /// Where a click at `pointer` puts a point. Shift keeps the segment level, upright or diagonal.
    fn aim(&self, canvas: &Canvas, pointer: Vec2) -> Vec2 {
        let Some(&last) = self.points.last().filter(|_| canvas.modifiers.shift) else {
            return canvas.settle(pointer);
        };
        let way = turn(Vec2::X, ((pointer - last).to_angle().to_degrees() / 45.0).round() * 45.0).round();
        last + way * canvas.settle(Vec2::splat((pointer - last).dot(way) / way.length_squared())).x
    }

    fn closes_at(&self, canvas: &Canvas, pointer: Vec2) -> bool {
        self.points.len() >= 3 && is_near(canvas, self.points[0], pointer)
    }

    fn add(&mut self, point: Vec2) {
        if self.points.last() != Some(&point) && self.points.len() < MAX_CHAIN_POINTS {
            self.points.push(point);
        }
    }

    /// Begins a line at `pointer`, or takes up the chain that ends there.
    fn begin(&mut self, canvas: &Canvas, cx: &mut Context, pointer: Vec2) {
        // With nothing selected, a Backspace too many deletes nothing.
        (self.shown, cx.history.focus.selection) = (cx.history.focus.shown(), Selection::Scene);
        let near = open_ends(cx).into_iter().filter(|end| is_near(canvas, end.at, pointer));
        let nearest = near.min_by(|a, b| a.at.distance(pointer).total_cmp(&b.at.distance(pointer)));
        if nearest.and_then(|end| self.resume(cx, end)).is_none() {
            self.add(canvas.settle(pointer));
        }
    }

    fn click(&mut self, canvas: &Canvas, cx: &mut Context, pointer: Vec2) {
        match self.points.last() {
            None => self.begin(canvas, cx, pointer),
            Some(_) if self.closes_at(canvas, pointer) => drop(self.finish(cx, true)),
            // A second click on the last point ends the line, and so does a double click.
            Some(&last)
                if last == self.aim(canvas, pointer) || last.distance(pointer) * canvas.camera.zoom < 4.0 =>
            {
                if self.points.len() > self.continued.as_ref().map_or(1, |chain| chain.points.len()) {
                    self.finish(cx, false);
                }
            }
            Some(_) => self.add(self.aim(canvas, pointer)),
        }
    }

    fn end_freehand(&mut self, canvas: &Canvas, cx: &mut Context) -> Option<()> {
        let path = std::mem::take(&mut self.freehand);
        let (first, last) = (*path.first()?, *path.last()?);
        // A hand that slipped during a click meant a click.
        if path.iter().all(|&point| is_near(canvas, first, point)) {
            self.click(canvas, cx, first);
            return Some(());
        }
        if !self.is_drawing() {
            self.begin(canvas, cx, first);
        }
        let goes_on = is_near(canvas, *self.points.last()?, first);
        let corners = simplify(&path, false, FREEHAND_TOLERANCE / canvas.camera.zoom);
        corners.into_iter().skip(goes_on.into()).for_each(|corner| self.add(canvas.settle(corner)));
        if self.points.len() > 3 && self.closes_at(canvas, last) {
            while self.points.len() > 3 && is_near(canvas, self.points[0], self.points[self.points.len() - 1])
            {
                self.points.pop();
            }
            self.finish(cx, true);
        }
        Some(())
    }

    pub fn input(&mut self, canvas: &Canvas, cx: &mut Context) {
        let response = canvas.response;
        if escaped(canvas, cx)
            || !self.freehand.is_empty() && canvas.ui.input(|it| it.key_pressed(Key::Escape))
        {
            match (self.freehand.is_empty(), self.is_drawing()) {
                (false, _) => self.freehand.clear(),
                (true, true) => *self = Self::default(),
                (true, false) => cx.shell.run(Command::MoveTool),
            }
            return canvas.ui.ctx().stop_dragging();
        }
        let has_keys = cx.viewport.has_keys == [true; 2] && cx.shell.focused.shows_selection();
        if response.secondary_clicked() || has_keys && canvas.ui.input(|input| input.key_pressed(Key::Enter))
        {
            self.finish(cx, false);
        } else if response.dragged_by(PointerButton::Primary) {
            let start = canvas.press().filter(|_| response.drag_started());
            let now = canvas.pointer.filter(|at| self.freehand.last() != Some(at));
            self.freehand.extend(start.into_iter().chain(now));
        } else if !self.freehand.is_empty() {
            self.end_freehand(canvas, cx);
        } else if let Some(pointer) = canvas.pointer.filter(|_| response.clicked()) {
            self.click(canvas, cx, pointer);
        }
    }

    pub fn overlay(&self, canvas: &Canvas, cx: &Context) {
        let (painter, stroke) = (canvas.ui.painter(), Stroke::new(1.5, theme::SHAPE));
        let pointer = canvas.pointer.filter(|_| canvas.response.hovered() && self.freehand.is_empty());
        let target = |at: Vec2, words: &str| {
            let is_aimed_at = pointer.is_some_and(|pointer| is_near(canvas, at, pointer));
            canvas.ring(canvas.screen(at), if is_aimed_at { REACH } else { 6.0 }, stroke);
            if is_aimed_at {
                plate(canvas.ui, canvas.screen(at) + vec2(12.0, -12.0), Align2::LEFT_BOTTOM, words);
            }
        };
        canvas.line(
            self.points.iter().chain(&self.freehand).map(|&at| canvas.screen(at)).collect(),
            false,
            stroke,
        );
        for &point in self.points.iter().rev().take(MOST_DOTS) {
            painter.circle(canvas.screen(point), 3.0, theme::SHAPE, (1.0, theme::INK));
        }
        match self.points.len() {
            0 => open_ends(cx).into_iter().for_each(|end| target(end.at, "Continue")),
            1 | 2 => {}
            _ => target(self.points[0], "Close"),
        }
        let Some(pointer) = pointer else { return };
        canvas.ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        let next = canvas.screen(if self.closes_at(canvas, pointer) {
            self.points[0]
        } else {
            self.aim(canvas, pointer)
        });
        painter.circle_stroke(next, 3.0, (1.0, theme::SHAPE));
        if let Some(&last) = self.points.last() {
            canvas.line(
                vec![canvas.screen(last), next],
                false,
                Stroke::new(1.0, theme::SHAPE.gamma_multiply(0.7)),
            );
        }
    }
}

/// Gives a chain the points that were drawn on from it, and returns what it has become.
fn extend(cx: &mut Context, chain: Continued, drawn: &[Vec2], closed: bool) -> Option<Shape> {
    let Continued { end, frame, scale, mut points } = chain;
    let added = drawn.get(points.len()..)?.iter();
    points.extend(added.map(|&at| tidy_point(frame.inverse().transform_point2(at), scale)));
    if end.is_first {
        points.reverse();
    }
    let (mut shapes, shape) = (shapes_of(cx, end.entity)?, colliders::terrain_shape(points, closed));
    shapes.parts.get_mut(end.shape)?.shape = shape.clone();
    cx.edit_stage("Continue terrain", None, |doc, scene, selection| {
        *selection = Selection::of(vec![end.entity]);
        scene.entity_mut(end.entity).into_iter().for_each(|entity| shapes.give_to(doc, entity))
    });
    Some(shape)
}
