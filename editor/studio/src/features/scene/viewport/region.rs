//! The region tool: selects a rectangle of every map with the entities in it, to move, copy or delete as one.

use eframe::egui::{Align2, CursorIcon, PointerButton, Stroke, vec2};
use glam::{IVec2, Vec2};
use tickloft_project::document::Scene;
use tickloft_project::edits::pose::Aabb;
use tickloft_project::edits::regions::{Region, is_still};
use tickloft_project::edits::tile_maps::cells_of;
use tickloft_shared::pack::{CellGrid, TileLayout};

use crate::context::Context;
use crate::context::commands::Command;
use crate::context::history::Gesture;
use crate::context::log::Level;
use crate::context::viewport::marks::SceneItem;
use crate::context::viewport::preview::Preview;
use crate::ui::commands::menu_items;
use crate::ui::theme;
use crate::ui::viewport::canvas::{Canvas, plate};
use crate::ui::viewport::controls::{escaped, nudge};
use crate::wording::count;

#[derive(Default)]
pub struct RegionTool {
    /// The scene that `area` lies in.
    scene: String,
    area: Option<Aabb>,
    held: Option<Box<Held>>,
    drag: Option<Drag>,
}

/// What is selected, apart from the scene below it. Until another edit, it can move again and uncover what it hid.
struct Held {
    region: Region,
    below: Scene,
    offset: Vec2,
    /// The document's revision when it was last put down.
    revision: u64,
}

#[derive(Clone, Copy)]
enum Drag {
    Band { from: Vec2 },
    Move { from: Vec2, offset: Vec2 },
}

/// The cells that a region snaps to: those of the ground, or with no map the editor's grid.
fn lattice(cx: &Context) -> CellGrid {
    let (doc, maps) = (cx.history.doc(), cx.history.scene().into_iter().flat_map(|scene| &scene.tile_maps));
    let ground = maps.filter(|map| is_still(doc, map)).min_by_key(|map| !map.settings.solid);
    let (layout, cell_size) = (TileLayout::Orthogonal, Vec2::splat(cx.viewport.grid));
    ground.map_or(CellGrid { layout, cell_size, offset: Vec2::ZERO, size: IVec2::ONE }, |map| {
        cells_of(doc, map)
    })
}

/// The open scene as its file has it. A region is part of the level, and takes nothing from a timeline's pose.
fn unposed(cx: &Context) -> Option<&Scene> {
    cx.history.project().doc.scenes.get(&cx.history.focus.scene).map(|file| &**file)
}

/// The whole cells' worth of the way from one point to another.
fn whole_cells(cx: &Context, from: Vec2, to: Vec2) -> Vec2 {
    let cells = lattice(cx);
    cells.center(cells.cell_at(to)) - cells.center(cells.cell_at(from))
}

impl RegionTool {
    pub fn has_area(&self) -> bool {
        self.area.is_some()
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Forgets an area that belongs to another scene.
    pub fn follow(&mut self, cx: &Context) {
        if self.scene != cx.history.focus.shown() {
            *self = Self { scene: cx.history.focus.shown(), ..Self::default() };
        }
    }

    /// What is selected now, but for what is hidden or locked.
    fn hold(&mut self, cx: &mut Context) -> Option<&mut Held> {
        self.held.take_if(|held| held.revision != cx.history.revision());
        if self.held.is_none() {
            let marks = cx.viewport.marks(&cx.history.focus).clone();
            let (doc, scene) = (&cx.history.project().doc, unposed(cx)?);
            let aside = cx.viewport.preview.as_ref().map(Preview::set_aside).unwrap_or_default();
            let is_free = |at: usize| {
                let layer = scene.tile_maps[at].settings.layer.as_ref().map_or("main", |layer| &layer.0);
                let things = [SceneItem::TileMap(at), SceneItem::Layer(layer.to_owned())];
                !things.iter().any(|it| marks.hidden.contains(it) || marks.locked.contains(it))
            };
            let region = Region::copy(doc, scene, self.area?, (is_free, |id| !aside.contains(&id)));
            let mut below = Scene::clone(scene);
            region.clear_tiles(doc, &mut below);
            self.held =
                Some(Box::new(Held { region, below, offset: Vec2::ZERO, revision: cx.history.revision() }));
        }
        self.held.as_deref_mut()
    }

    /// Puts what is held `offset` from where it came from.
    fn put(&mut self, cx: &mut Context, label: &str, gesture: Option<Gesture>, offset: Vec2) {
        let Some(held) = &mut self.held else { return };
        let mut scene = held.below.clone();
        let lost = held.region.put(cx.history.doc(), &mut scene, offset);
        cx.at_rest(|cx| cx.edit_scene(label, gesture, |now, _| *now = scene));
        if lost > 0 && gesture.is_none() {
            let why = "This project lacks their tile set, or the map cannot grow so far.";
            cx.log.announce(Level::Warning, format!("{} had no place. {why}", count(lost, "tile", "tiles")));
        }
        (held.offset, held.revision) = (offset, cx.history.revision());
        self.area = Some((held.region.area.0 + offset, held.region.area.1 + offset));
    }

    /// The selection, ready for any scene.
    pub fn copy(&mut self, cx: &mut Context) -> Option<Region> {
        self.hold(cx).map(|held| held.region.moved(held.offset))
    }

    pub fn delete(&mut self, cx: &mut Context, label: &str) {
        let Some(Held { region, below, .. }) = self.hold(cx) else { return };
        let mut scene = below.clone();
        region.remove_entities(&mut scene);
        cx.at_rest(|cx| cx.edit_scene(label, None, |now, _| *now = scene));
    }

    /// Adds a region with its middle near `middle`, and selects it.
    pub fn paste(&mut self, cx: &mut Context, label: &str, mut region: Region, middle: Vec2) {
        let Some(below) = unposed(cx).cloned() else { return };
        self.follow(cx);
        region.renew(&below);
        let first = region.area.0 + lattice(cx).cell_size / 2.0;
        let offset = whole_cells(cx, first, first + middle - region.area.0.midpoint(region.area.1));
        self.held = Some(Box::new(Held { region, below, offset, revision: 0 }));
        self.put(cx, label, None, offset);
    }

    /// Puts a copy to the right of the selection, and selects that.
    pub fn duplicate(&mut self, cx: &mut Context) {
        if let Some(((min, max), region)) = self.area.zip(self.copy(cx)) {
            self.paste(cx, "Duplicate region", region, min.midpoint(max) + Vec2::X * (max.x - min.x));
        }
    }

    pub fn input(&mut self, canvas: &Canvas, cx: &mut Context) {
        let response = canvas.response;
        let is_on = |area: Option<Aabb>, at: Vec2| area.is_some_and(|(min, max)| at.clamp(min, max) == at);
        if let Some(from) = canvas.press().filter(|_| response.drag_started_by(PointerButton::Primary)) {
            let held = if is_on(self.area, from) { self.hold(cx) } else { None };
            self.drag =
                Some(held.map_or(Drag::Band { from }, |held| Drag::Move { from, offset: held.offset }));
        }
        match (self.drag, canvas.pointer.filter(|_| response.dragged_by(PointerButton::Primary))) {
            (Some(Drag::Band { from }), Some(now)) => {
                let cells = lattice(cx);
                let [a, b] = [from, now].map(|at| cells.corner(cells.cell_at(at)));
                (self.area, self.held) = (Some((a.min(b), a.max(b) + cells.cell_size)), None);
            }
            (Some(Drag::Move { from, offset }), Some(now)) => {
                let offset = offset + whole_cells(cx, from, now);
                if self.held.as_ref().is_some_and(|held| held.offset != offset) {
                    self.put(cx, "Move region", canvas.gesture(), offset);
                }
                cx.viewport.defers_bake = true;
            }
            (Some(Drag::Move { offset, .. }), None) => {
                // Escape has taken the move back, if the document is no longer as it left it.
                if let Some(held) = self.held.as_mut().filter(|held| held.revision != cx.history.revision()) {
                    (held.offset, held.revision) = (offset, cx.history.revision());
                    self.area = Some((held.region.area.0 + offset, held.region.area.1 + offset));
                }
                self.drag = None;
            }
            (Some(_), None) => self.drag = None,
            (None, _) => self.keys(canvas, cx),
        }
        if response.clicked() && canvas.pointer.is_some_and(|at| !is_on(self.area, at)) {
            (self.area, self.held) = (None, None);
        }
        if canvas.pointer.is_some() {
            let is_over = canvas.pointer.is_some_and(|at| is_on(self.area, at));
            let moves = is_over && !matches!(self.drag, Some(Drag::Band { .. }));
            canvas.ui.ctx().set_cursor_icon(if moves { CursorIcon::Move } else { CursorIcon::Crosshair });
        }
        use Command::{Copy, Cut, Delete, Duplicate, Paste};
        response.context_menu(|ui| menu_items(ui, cx, &[&[Cut, Copy, Paste, Duplicate, Delete]]));
    }

    fn keys(&mut self, canvas: &Canvas, cx: &mut Context) {
        if escaped(canvas, cx) {
            self.held = None;
            if self.area.take().is_none() {
                cx.shell.run(Command::MoveTool);
            }
        } else if let Some(way) = self.area.and_then(|_| nudge(canvas, cx)) {
            let step = way.map(|it| if it == 0.0 { 0.0 } else { it.signum() }) * lattice(cx).cell_size;
            if let Some(offset) = self.hold(cx).map(|held| held.offset) {
                self.put(cx, "Move region", None, offset + step);
            }
        }
    }

    pub fn overlay(&mut self, canvas: &Canvas, cx: &mut Context) {
        let Some(area) = self.area else { return };
        let (rect, cells) =
            (canvas.camera.screen_rect(area), ((area.1 - area.0) / lattice(cx).cell_size).round());
        canvas.ui.painter().rect_filled(rect, 0, theme::OUTLINE.gamma_multiply(0.1));
        canvas.frame(rect, Stroke::new(1.5, theme::OUTLINE));
        let mut words = format!("{} × {}", cells.x, cells.y);
        if !matches!(self.drag, Some(Drag::Band { .. }))
            && let Some((tiles, entities)) = self.hold(cx).map(|held| held.region.counts())
        {
            words +=
                &format!(": {}, {}", count(tiles, "tile", "tiles"), count(entities, "entity", "entities"));
        }
        let corner = rect.left_top().max(canvas.camera.rect.min + vec2(2.0, 20.0));
        plate(canvas.ui, corner - vec2(0.0, 3.0), Align2::LEFT_BOTTOM, &words);
    }
}
