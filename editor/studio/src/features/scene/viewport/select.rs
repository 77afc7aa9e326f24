//! Clicks, drags and keys on the picture itself: placing, selecting, moving and nudging.

use std::collections::HashSet;

use eframe::egui::{CursorIcon, PointerButton};
use glam::Vec2;
use tickloft_project::document::EntityId;
use tickloft_project::edits::entities::Placeable;
use tickloft_project::edits::pose::{self, Aabb, EntityTree, TransformTargets};
use tickloft_project::edits::selection::Selection;

use super::toolbar::entity_menu;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::viewport::preview::{EntityShape, Preview};
use crate::features::scene::SceneEditor;
use crate::features::scene::edits::place_entity;
use crate::features::scene::moving;
use crate::ui::viewport::canvas::Canvas;
use crate::ui::viewport::controls::{escaped, nudge};

/// The radius, in points, for picking a tiny entity by its centre and for snapping to an edge.
pub const REACH: f32 = 6.0;

/// A drag in progress. Positions are in the world, so that zooming in the middle of it does no harm.
pub enum Drag {
    Move(Move),
    Band { from: Vec2, before: Selection },
}

pub struct Move {
    targets: TransformTargets,
    from: Vec2,
    /// Where the entity under the pointer stood. It is the one that snaps to the grid.
    anchor: Vec2,
    /// The bounding box of all that moves.
    bounds: Aabb,
    /// The edges and middles of the other entities in sight, along each axis.
    lines: [Vec<f32>; 2],
    /// The line that it has snapped to along each axis.
    pub snapped: [Option<f32>; 2],
}

impl Move {
    fn start(canvas: &Canvas, editor: &SceneEditor, cx: &Context, from: Vec2, anchor: Vec2) -> Self {
        let (targets, mut lines, mut bounds) = (moving::selected(cx), [Vec::new(), Vec::new()], None);
        let wanted = cx.viewport.preview.as_ref().filter(|_| editor.snap_to_entities);
        if let Some((preview, scene)) = wanted.zip(cx.history.stage()) {
            let branches = EntityTree::of(&scene).branches(cx.history.focus.selection.entities());
            let moving: HashSet<_> = branches.into_iter().map(|(at, _)| scene.entities[at].id).collect();
            let (own, others): (Vec<_>, Vec<_>) =
                preview.shapes().iter().partition(|it| moving.contains(&it.id));
            bounds = pose::union(own.into_iter().map(EntityShape::bounds));
            let others = others.into_iter().map(EntityShape::bounds);
            for (min, max) in
                others.filter(|&it| canvas.camera.screen_rect(it).intersects(canvas.camera.rect))
            {
                (0..2).for_each(|axis| lines[axis].extend([min, min.midpoint(max), max].map(|at| at[axis])));
            }
        }
        Self { targets, from, anchor, bounds: bounds.unwrap_or_default(), lines, snapped: [None; 2] }
    }

    fn offset(&mut self, canvas: &Canvas, now: Vec2) -> Vec2 {
        let free = now - self.from;
        let mut offset =
            if canvas.snaps { canvas.settle(self.anchor + free) - self.anchor } else { free.round() };
        let (min, max) = self.bounds;
        for axis in 0..2 {
            let own = [min, min.midpoint(max), max].map(|at| at[axis] + free[axis]);
            let gaps = self.lines[axis].iter().flat_map(|&line| own.map(|edge| (line - edge, line)));
            let near =
                gaps.filter(|(gap, _)| gap.abs() <= REACH / canvas.camera.zoom && !canvas.modifiers.command);
            let nearest = near.min_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
            self.snapped[axis] = nearest.map(|(_, line)| line);
            offset[axis] = nearest.map_or(offset[axis], |(gap, _)| free[axis] + gap);
        }
        if canvas.modifiers.shift {
            let still = usize::from(free.x.abs() >= free.y.abs());
            (offset[still], self.snapped[still]) = (0.0, None);
        }
        offset
    }
}

pub fn place(canvas: &Canvas, cx: &mut Context, placeable: &Placeable) {
    let response = canvas.response;
    let Some(pointer) = canvas.ui.input(|input| input.pointer.interact_pos()) else { return };
    let pressed = response.clicked() || response.drag_stopped_by(PointerButton::Primary);
    if (pressed && canvas.camera.rect.contains(pointer))
        || response.dnd_release_payload::<tickloft_project::Asset>().is_some()
    {
        place_entity(cx, placeable, canvas.settle(canvas.camera.world_from_screen(pointer)), None);
    } else if response.secondary_clicked() {
        cx.viewport.placing = None;
    }
}

/// What a click selects. With Alt it goes on to what lies behind the selection.
fn clicked_on(canvas: &Canvas, preview: &Preview, at: Vec2, selected: &[EntityId]) -> Option<EntityId> {
    let mut seen = HashSet::new();
    let under = preview.under(at, REACH / canvas.camera.zoom).map(|shape| shape.id);
    let under: Vec<_> = under.filter(|&id| seen.insert(id)).collect();
    let current = under.iter().position(|id| selected.contains(id)).filter(|_| canvas.modifiers.alt);
    under.get(current.map_or(0, |at| (at + 1) % under.len())).copied()
}

pub fn input(canvas: &Canvas, editor: &mut SceneEditor, cx: &mut Context) {
    let (response, modifiers) = (canvas.response, canvas.modifiers);
    if let (Some(preview), Some(now)) = (&cx.viewport.preview, canvas.pointer)
        && (response.clicked() || response.secondary_clicked())
    {
        let selection = &mut cx.history.focus.selection;
        match clicked_on(canvas, preview, now, selection.entities()) {
            Some(id) if response.secondary_clicked() && selection.entities().contains(&id) => {}
            Some(id) if modifiers.shift || modifiers.command => selection.toggle(id),
            hit if !modifiers.shift => *selection = Selection::of(hit.into_iter().collect()),
            _ => {}
        }
        canvas.ui.ctx().request_repaint();
    }
    if let Some(from) = canvas.press().filter(|_| response.drag_started_by(PointerButton::Primary)) {
        editor.drag = start_drag(canvas, editor, cx, from);
    }
    let mut drag = editor.drag.take().filter(|_| response.dragged_by(PointerButton::Primary));
    match (&mut drag, canvas.pointer) {
        (Some(Drag::Move(moving)), Some(now)) => {
            let offset = moving.offset(canvas, now);
            moving::shift(editor, cx, &moving.targets, offset, canvas.gesture());
            cx.viewport.defers_bake = true;
            canvas.ui.ctx().set_cursor_icon(CursorIcon::Move);
        }
        (Some(Drag::Band { from, before }), Some(now)) => {
            let (min, max) = (from.min(now), from.max(now));
            // Only what lies wholly inside, so that a backdrop is not caught with everything else.
            let inside =
                |shape: &&EntityShape| shape.bounds().0.cmpge(min).all() && shape.bounds().1.cmple(max).all();
            let mut seen: HashSet<_> = before.entities().iter().copied().collect();
            let shapes = cx.viewport.preview.iter().flat_map(Preview::shapes).filter(|shape| !shape.locked);
            let caught = shapes.filter(inside).map(|shape| shape.id).filter(|&id| seen.insert(id));
            cx.history.focus.selection =
                Selection::of(before.entities().iter().copied().chain(caught).collect());
        }
        _ => {}
    }
    editor.drag = drag;
    response.context_menu(|ui| {
        entity_menu(ui, cx);
        ui.separator();
        crate::context::commands::Command::PlayFromCursor.menu_item(ui, cx);
    });
}

fn start_drag(canvas: &Canvas, editor: &mut SceneEditor, cx: &mut Context, from: Vec2) -> Option<Drag> {
    let (preview, reach) = (cx.viewport.preview.as_ref()?, REACH / canvas.camera.zoom);
    // What is selected can be dragged even from behind something else.
    let held = preview.under(from, reach).find(|shape| preview.is_selected(shape));
    let selection = &mut cx.history.focus.selection;
    let Some(id) = held.or(preview.pick(from, reach).filter(|_| !canvas.modifiers.shift)).map(|it| it.id)
    else {
        let before = if canvas.modifiers.shift { selection.clone() } else { Selection::Scene };
        return Some(Drag::Band { from, before });
    };
    if held.is_none() {
        *selection = Selection::of(vec![id]);
    }
    let anchor = preview.pose_of(id).map_or(from, |pose| pose.position - preview.shift_of(id));
    Some(Drag::Move(Move::start(canvas, editor, cx, from, anchor)))
}

/// With `was_interrupted`, Escape has already cancelled something on a tile map.
pub fn keys(canvas: &Canvas, editor: &mut SceneEditor, cx: &mut Context, was_interrupted: bool) {
    let selected = !cx.history.focus.selection.entities().is_empty();
    if escaped(canvas, cx)
        && cx.viewport.placing.take().is_none()
        && (selected || cx.history.tile_map().is_some() && !was_interrupted)
    {
        cx.shell.run(Command::SelectNone);
    }
    if selected && let Some(way) = nudge(canvas, cx) {
        let targets = moving::selected(cx);
        moving::shift(editor, cx, &targets, way, None);
    }
}
