//! The scene's viewport: the runtime's picture, the outlines over it, and placing, selecting and moving.

use std::collections::{HashMap, HashSet};

use eframe::egui::{
    self, Align2, CursorIcon, DragAndDrop, DragValue, Key, Modifiers, PointerButton, Pos2, Rect, Response,
    Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use glam::Vec2;
use lucide_icons::Icon;

use super::lens::Lens;
use crate::editor::actions::Action;
use crate::editor::edits::{Grip, Stamp};
use crate::editor::history::{Gesture, Selection};
use crate::editor::log::Level;
use crate::editor::preview::{Preview, Shape};
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};

/// How near a click has to be to the middle of a speck, in points.
const REACH: f32 = 6.0;
const BAR_HEIGHT: f32 = 30.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    All,
    Selection,
    ActualSize,
}

/// Points are in the world, so that zooming in the middle of a drag does no harm.
enum Drag {
    /// `anchor` is where the entity under the pointer stood. It is the one that snaps.
    Move {
        grip: Grip,
        from: Vec2,
        anchor: Vec2,
    },
    Band {
        from: Vec2,
        before: Selection,
    },
}

pub struct Viewport {
    pub snap: bool,
    /// In pixels.
    grid: f32,
    /// To be done when it is next drawn.
    pub framing: Option<Framing>,
    /// Of each scene that the user has moved about in.
    lenses: HashMap<String, Lens>,
    center: Vec2,
    drag: Option<Drag>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            snap: false,
            grid: 16.0,
            framing: None,
            lenses: HashMap::new(),
            center: Vec2::ZERO,
            drag: None,
        }
    }
}

impl Viewport {
    /// The middle of what it last showed.
    pub fn center(&self) -> Vec2 {
        self.center
    }

    pub fn is_moving(&self) -> bool {
        matches!(self.drag, Some(Drag::Move { .. }))
    }

    fn snaps(&self, ui: &Ui) -> bool {
        self.snap != ui.input(|input| input.modifiers.command)
    }

    /// The grid's nearest point, or else the nearest whole pixel.
    fn settle(&self, ui: &Ui, point: Vec2) -> Vec2 {
        let step = if self.snaps(ui) { self.grid } else { 1.0 };
        // Adding zero turns -0 into 0.
        (point / step).round() * step + 0.0
    }

    fn lens(&mut self, rect: Rect, preview: &mut Preview, selection: &Selection) -> Lens {
        let known = self.lenses.get(preview.scene()).map(|&lens| Lens { rect, ..lens });
        let lens = match (self.framing.take(), known) {
            (None, Some(lens)) => lens,
            (Some(Framing::ActualSize), Some(lens)) => Lens { zoom: 1.0, ..lens },
            (Some(Framing::Selection), Some(lens)) => {
                let ids: HashSet<_> = selection.entities().iter().collect();
                let bounds =
                    preview.shapes().iter().filter(|shape| ids.contains(&shape.id)).map(Shape::bounds);
                let all = bounds.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)));
                all.map_or(lens, |all| Lens::fitting(rect, all, lens.zoom.max(2.0)))
            }
            (Some(_), _) => Lens::fitting(rect, preview.extent(), 8.0),
            (None, None) => Lens::fitting(rect, preview.game_view(), 8.0),
        };
        self.center = lens.center;
        lens
    }
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let (bar, rect) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + BAR_HEIGHT);
    let Some(preview) = workspace.preview.as_mut().filter(|_| rect.is_positive()) else {
        workspace.viewport.drag = None;
        return nothing_to_show(ui, workspace);
    };
    let scene = preview.scene().to_owned();
    let mut lens = workspace.viewport.lens(rect, preview, &workspace.history.focus.selection);
    let response = ui.interact(rect, ui.make_persistent_id("picture"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
    let space = ui.input(|input| input.key_down(Key::Space));
    lens.navigate(ui, &response, space);
    workspace.viewport.lenses.insert(scene, lens);

    let stamp =
        DragAndDrop::payload::<Stamp>(ui.ctx()).map(|held| Stamp::clone(&held)).or(workspace.stamp.clone());
    match &stamp {
        _ if space => {}
        Some(stamp) => place(ui, workspace, &response, &lens, stamp),
        None => select_and_move(ui, workspace, &response, &lens),
    }
    if !response.dragged() {
        workspace.viewport.drag = None;
        keys(ui, workspace);
    }
    response.context_menu(|ui| entity_menu(ui, workspace));

    let picture = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
    picture.shrink_clip_rect(rect);
    if let Some(preview) = &mut workspace.preview {
        preview.follow(&workspace.history);
        if let Err(why) = workspace.easel.paint(picture, rect, preview, lens.view()) {
            workspace.preview = None;
            workspace.log.announce(Level::Error, format!("The scene cannot be drawn.\n{why}"));
        }
    }
    let pointer = ui
        .input(|input| input.pointer.latest_pos())
        .filter(|_| response.contains_pointer() || response.dragged());
    overlay(picture, workspace, &lens, pointer, stamp.as_ref());
    widgets::within(ui, bar.shrink2(vec2(theme::GAP, 4.0)), |ui| toolbar(ui, workspace, &lens, pointer));
}

/// What a right click on an entity offers.
pub fn entity_menu(ui: &mut Ui, workspace: &mut Workspace) {
    ui.set_min_width(200.0);
    for action in
        [Action::Duplicate, Action::Delete, Action::MakePrefab, Action::FrameSelection, Action::NewEntity]
    {
        action.menu_item(ui, workspace);
    }
}

fn nothing_to_show(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.history.scene().is_none() {
        let advice = "A scene is a level or a screen. A game needs at least one.";
        widgets::empty_state(ui, Icon::Clapperboard, "No scenes yet", advice, |ui| {
            Action::NewScene.button(ui, workspace)
        });
    } else if workspace.baking.is_behind(&workspace.history) {
        widgets::empty_state(ui, Icon::Clapperboard, "Loading the scene…", "", |_| {});
    } else {
        let advice =
            "Problems lists each with its file and line. After mending a file in a text editor, reload.";
        widgets::empty_state(ui, Icon::CircleX, "The project has errors", advice, |ui| {
            Action::Reload.button(ui, workspace)
        });
    }
}

fn toolbar(ui: &mut Ui, workspace: &mut Workspace, lens: &Lens, pointer: Option<Pos2>) {
    for action in [Action::FrameAll, Action::FrameSelection, Action::ActualSize] {
        action.tool(ui, workspace);
    }
    ui.separator();
    Action::Snap.tool(ui, workspace);
    let grid = DragValue::new(&mut workspace.viewport.grid).range(1.0..=4096.0).max_decimals(0).suffix(" px");
    ui.add(grid).accessible_name("Grid size").on_hover_text("The size of the grid");
    widgets::from_right(ui, |ui| {
        ui.weak(format!("{:.0}%", lens.zoom * 100.0)).on_hover_text("Zoom");
        if workspace.baking.errors() > 0 {
            ui.add(
                egui::Label::new(
                    egui::RichText::new("Showing the last version without errors").color(theme::WARNING),
                )
                .truncate(),
            );
        } else if let Some(at) = pointer.map(|pointer| lens.world_from_screen(pointer).round() + 0.0) {
            ui.weak(format!("{}, {}   ", at.x, at.y));
        }
    });
}

fn place(ui: &Ui, workspace: &mut Workspace, response: &Response, lens: &Lens, stamp: &Stamp) {
    let Some(pointer) = ui.input(|input| input.pointer.interact_pos()) else { return };
    let pressed = response.clicked() || response.drag_stopped_by(PointerButton::Primary);
    if (pressed && lens.rect.contains(pointer)) || response.dnd_release_payload::<Stamp>().is_some() {
        workspace.place(stamp, workspace.viewport.settle(ui, lens.world_from_screen(pointer)));
    } else if response.secondary_clicked() {
        workspace.stamp = None;
    }
}

fn select_and_move(ui: &Ui, workspace: &mut Workspace, response: &Response, lens: &Lens) {
    let (origin, pointer, modifiers) =
        ui.input(|input| (input.pointer.press_origin(), input.pointer.interact_pos(), input.modifiers));
    let (Some(preview), Some(pointer)) = (&workspace.preview, pointer) else { return };
    let now = lens.world_from_screen(pointer);
    let selection = &mut workspace.history.focus.selection;
    if response.clicked() || response.secondary_clicked() {
        match preview.pick(now, REACH / lens.zoom).map(|shape| shape.id) {
            Some(id) if response.secondary_clicked() && selection.entities().contains(&id) => {}
            Some(id) if modifiers.shift || modifiers.command => selection.toggle(id),
            hit if !modifiers.shift => *selection = Selection::of(hit.into_iter().collect()),
            _ => {}
        }
        ui.ctx().request_repaint();
    }
    if response.drag_started_by(PointerButton::Primary) {
        let from = lens.world_from_screen(origin.unwrap_or(pointer));
        // What is selected can be dragged even from behind something else.
        let ids: HashSet<_> = selection.entities().iter().copied().collect();
        let held = preview.under(from, REACH / lens.zoom).find(|shape| ids.contains(&shape.id));
        let drag = match held.or(preview.pick(from, REACH / lens.zoom)).filter(|_| !modifiers.shift) {
            Some(shape) => {
                if held.is_none() {
                    *selection = Selection::of(vec![shape.id]);
                }
                Drag::Move { anchor: shape.placed.transform.position, from, grip: workspace.grip() }
            }
            None => Drag::Band {
                from,
                before: if modifiers.shift { selection.clone() } else { Selection::Scene },
            },
        };
        workspace.viewport.drag = Some(drag);
    }
    let drag = workspace.viewport.drag.take().filter(|_| response.dragged_by(PointerButton::Primary));
    match &drag {
        Some(Drag::Move { grip, from, anchor }) => {
            let offset = match workspace.viewport.snaps(ui) {
                true => workspace.viewport.settle(ui, *anchor + now - *from) - *anchor,
                false => (now - *from).round(),
            };
            workspace.shift(grip, offset, Gesture::current(ui.ctx()));
            ui.ctx().set_cursor_icon(CursorIcon::Move);
        }
        Some(Drag::Band { from, before }) => {
            let (min, max) = (from.min(now), from.max(now));
            // Only what lies wholly inside, so that a backdrop is not caught with everything else.
            let inside =
                |shape: &&Shape| shape.bounds().0.cmpge(min).all() && shape.bounds().1.cmple(max).all();
            let kept: HashSet<_> = before.entities().iter().collect();
            let shapes = workspace.preview.iter().flat_map(Preview::shapes);
            let caught = shapes.filter(inside).map(|shape| shape.id).filter(|id| !kept.contains(id));
            workspace.history.focus.selection =
                Selection::of(before.entities().iter().copied().chain(caught).collect());
        }
        None => {}
    }
    workspace.viewport.drag = drag;
}

fn keys(ui: &Ui, workspace: &mut Workspace) {
    let taken = ui.memory(|memory| memory.focused().is_some()) || ui.ctx().any_popup_open();
    if taken || workspace.dialog.is_some() {
        return;
    }
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        workspace.stamp = None;
    }
    let far = workspace.viewport.snap != ui.input(|input| input.modifiers.shift);
    let arrows = [
        (Key::ArrowLeft, Vec2::NEG_X),
        (Key::ArrowRight, Vec2::X),
        (Key::ArrowUp, Vec2::NEG_Y),
        (Key::ArrowDown, Vec2::Y),
    ];
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f32;
    let way: Vec2 = arrows.into_iter().map(|(key, way)| way * presses(key)).sum();
    if way != Vec2::ZERO {
        workspace.shift(&workspace.grip(), way * if far { workspace.viewport.grid } else { 1.0 }, None);
    }
}

fn overlay(ui: &Ui, workspace: &Workspace, lens: &Lens, pointer: Option<Pos2>, stamp: Option<&Stamp>) {
    let (Some(preview), viewport, painter) = (&workspace.preview, &workspace.viewport, ui.painter()) else {
        return;
    };
    if viewport.snap {
        grid(ui, lens, viewport.grid);
    }
    for (corners, name, corner) in [
        (preview.bounds(), "Bounds", Align2::RIGHT_BOTTOM),
        (Some(preview.game_view()), "Game view", Align2::LEFT_BOTTOM),
    ] {
        let Some(rect) = corners.map(|corners| lens.screen_rect(corners)) else { continue };
        painter.rect_stroke(rect, 0, Stroke::new(1.0, theme::GUIDE), StrokeKind::Outside);
        let at = egui::pos2(corner.pos_in_rect(&rect).x, rect.top() - 2.0);
        let label = painter.layout_no_wrap(name.into(), theme::small(), theme::TEXT);
        let plate = corner.anchor_size(at, label.size() + vec2(8.0, 2.0));
        painter.rect_filled(plate, 2, theme::BACKDROP.gamma_multiply(0.75));
        painter.galley(plate.min + vec2(4.0, 1.0), label, theme::TEXT);
    }
    let selected: HashSet<_> = workspace.history.focus.selection.entities().iter().collect();
    let hovering = pointer.filter(|_| viewport.drag.is_none() && stamp.is_none());
    let hovered = hovering
        .and_then(|at| preview.pick(lens.world_from_screen(at), REACH / lens.zoom))
        .map(|shape| shape.id);
    for shape in preview.shapes() {
        let stroke = match () {
            () if selected.contains(&shape.id) => Stroke::new(1.5, theme::OUTLINE),
            () if hovered == Some(shape.id) => Stroke::new(1.0, theme::STRONG),
            () if shape.unseen => Stroke::new(1.0, theme::GUIDE),
            () => continue,
        };
        if lens.screen_rect(shape.bounds()).intersects(lens.rect) {
            let corners = shape.placed.corners.map(|corner| lens.screen_from_world(corner));
            painter.add(egui::Shape::closed_line(corners.into(), stroke));
            if stroke.color == theme::OUTLINE {
                painter.circle_filled(
                    lens.screen_from_world(shape.placed.transform.position),
                    2.0,
                    theme::OUTLINE,
                );
            }
        }
    }
    let Some(pointer) = pointer else { return };
    if let Some(Drag::Band { from, .. }) = viewport.drag {
        let band = Rect::from_two_pos(lens.screen_from_world(from), pointer);
        painter.rect(
            band,
            0,
            theme::ACCENT.gamma_multiply(0.12),
            Stroke::new(1.0, theme::ACCENT),
            StrokeKind::Inside,
        );
    }
    if let Some(stamp) = stamp {
        ghost(ui, workspace, lens, viewport.settle(ui, lens.world_from_screen(pointer)), stamp);
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }
}

/// Lines that would be too close to tell apart are thinned out.
fn grid(ui: &Ui, lens: &Lens, mut step: f32) {
    while step * lens.zoom < 8.0 {
        step *= 2.0;
    }
    let first = lens.screen_from_world((lens.world_from_screen(lens.rect.min) / step).ceil() * step);
    let (stroke, apart) = (Stroke::new(1.0, theme::GRID), step * lens.zoom);
    for line in 0..=(lens.rect.size().max_elem() / apart) as u32 {
        ui.painter().vline(first.x + line as f32 * apart, lens.rect.y_range(), stroke);
        ui.painter().hline(lens.rect.x_range(), first.y + line as f32 * apart, stroke);
    }
}

/// Shows what a click would place, at the size that it would have.
fn ghost(ui: &Ui, workspace: &Workspace, lens: &Lens, at: Vec2, stamp: &Stamp) {
    if let Some(pictures) = &workspace.pictures {
        let (picture, scale) = match stamp {
            Stamp::Frame(name) => {
                (pictures.frames.get(name).map(|&frame| (frame, egui::Color32::WHITE)), None)
            }
            Stamp::Prefab(name) => (
                pictures.of_prefab(name),
                workspace.history.doc().prefabs.get(name).and_then(|prefab| prefab.scale),
            ),
        };
        if let Some((id, tint)) = picture {
            let (frame, scale) = (&pictures.baked.pack.art.frames[id.index()], scale.unwrap_or(Vec2::ONE));
            let corner = at + frame.corner() * scale;
            let room = lens.screen_rect((corner, corner + frame.stored_size() * scale));
            pictures.paint(ui.painter(), room, id, tint.gamma_multiply(0.6));
        }
    }
    ui.painter().circle_stroke(lens.screen_from_world(at), 3.0, Stroke::new(1.0, theme::OUTLINE));
}
