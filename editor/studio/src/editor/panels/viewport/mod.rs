//! The viewport: tabs and a toolbar over the runtime's picture of a scene, a prefab, an effect or a screen.

mod canvas;
mod effect;
mod gizmo;
mod overlay;
mod phones;
mod scenery;
mod screen;
mod select;
mod session;
mod shapes;
mod tabs;
mod toolbar;

use std::collections::{BTreeMap, HashMap};

pub use canvas::Canvas;
use eframe::egui::{self, DragAndDrop, Key, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use glam::Vec2;
use lucide_icons::Icon;
pub use screen::add_widget_menu;
pub use toolbar::{entity_menu, widget_menu};

use super::lens::Lens;
use crate::editor::actions::Action;
use crate::editor::clipboard::Copied;
use crate::editor::easel::Look;
use crate::editor::edits::Stamp;
use crate::editor::history::Focus;
use crate::editor::log::Level;
use crate::editor::marks::Marks;
use crate::editor::pose;
use crate::editor::preview::{Preview, Shape};
use crate::editor::staging::Alone;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, tiles, widgets};

const TABS_HEIGHT: f32 = 26.0;
const BAR_HEIGHT: f32 = 30.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    All,
    Selection,
    ActualSize,
}

/// Which handles the selection has. With any of them, dragging an entity moves it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
    Shapes,
}

#[derive(Default)]
pub struct Viewport {
    pub tool: Tool,
    pub snap: bool,
    pub snap_to_entities: bool,
    pub show_grid: bool,
    pub show_colliders: bool,
    pub show_particles: bool,
    /// To be done when it is next drawn.
    pub framing: Option<Framing>,
    pub copied: Option<Copied>,
    /// The hierarchy is to ask for the selected entity's name.
    pub renaming: bool,
    /// What is being dragged shows without a bake, so baking waits. A tool sets this in each such frame.
    pub patching: bool,
    grid: Grid,
    /// A place in [`phones::ALL`].
    phone: Option<usize>,
    tabs: tabs::Tabs,
    /// These two are by the name of the shown scene.
    lenses: HashMap<String, Lens>,
    marks: BTreeMap<String, Marks>,
    /// What it last showed, and where in that the pointer was.
    seen: Option<Lens>,
    pointer: Option<Vec2>,
    /// Whether plain keys were its own in the last frame, and whether they are in this one.
    listening: [bool; 2],
    drag: Option<select::Drag>,
    gizmo: Option<gizmo::Drag>,
    effect: effect::Show,
    screen: screen::Show,
    session: session::Session,
}

/// The size of the grid's cells, in pixels.
#[derive(Clone, Copy)]
struct Grid(f32);

impl Default for Grid {
    fn default() -> Self {
        Self(16.0)
    }
}

impl Viewport {
    /// The middle of what it last showed.
    pub fn center(&self) -> Vec2 {
        self.seen.map_or(Vec2::ZERO, |lens| lens.center)
    }

    pub fn is_moving(&self) -> bool {
        self.patching
    }

    /// What is hidden and locked in the shown scene.
    pub fn marks(&mut self, focus: &Focus) -> &mut Marks {
        self.marks.entry(focus.shown()).or_default()
    }

    /// Where something that stood at `from` lands when it is pasted.
    pub fn landing(&self, from: Vec2) -> Vec2 {
        let in_sight = self.seen.is_none_or(|lens| lens.rect.contains(lens.screen_from_world(from)));
        let to = self.pointer.unwrap_or(if in_sight { from } else { self.center() });
        let step = if self.snap { self.grid.0 } else { 1.0 };
        from + ((to - from) / step).round() * step
    }

    fn lens(&mut self, rect: Rect, preview: &mut Preview, alone: Option<&Alone>) -> Lens {
        let known = self.lenses.get(preview.scene()).map(|&lens| Lens { rect, ..lens });
        match (self.framing.take(), known, alone) {
            (None, Some(lens), _) => lens,
            (Some(Framing::ActualSize), Some(lens), _) => Lens { zoom: 1.0, ..lens },
            (Some(Framing::Selection), Some(lens), _) => {
                preview.selected_bounds().map_or(lens, |all| Lens::fitting(rect, all, lens.zoom.max(4.0)))
            }
            (_, _, Some(Alone::Effect(_))) => Lens::fitting(rect, effect::extent(preview), 4.0),
            (_, _, Some(_)) => {
                let (min, max) = pose::union(preview.shapes().iter().map(Shape::bounds)).unwrap_or_default();
                Lens::fitting(rect, (min - 24.0, max + 24.0), 4.0)
            }
            (Some(_), _, None) => Lens::fitting(rect.shrink(6.0), preview.extent(), 8.0),
            (None, None, None) => Lens::fitting(rect.shrink(6.0), preview.game_view(), 8.0),
        }
    }
}

impl Workspace {
    /// Keeps the tabs, the focus and the preview in step, whether or not the viewport is in sight.
    pub fn tend_viewport(&mut self) {
        session::tend(self);
        tabs::settle(self);
        self.take_clipboard_events();
        self.preview.take_if(|preview| preview.scene() != self.history.focus.shown());
        self.follow();
    }

    /// Brings the preview up to the document, the selection and what is hidden.
    fn follow(&mut self) {
        let stage = self.stage();
        let (Some(preview), history) = (&mut self.preview, &self.history) else { return };
        if preview.scene() != history.focus.shown() {
            return;
        }
        if let Some(stage) = stage {
            preview.follow(history.revision(), history.doc(), stage);
        }
        preview.select(&history.focus.selection);
        preview.mark(self.viewport.marks(&history.focus));
    }

    fn paint_preview(&mut self, ui: &Ui, rect: Rect, look: Look) {
        let painted = self.preview.as_mut().map(|preview| self.easel.paint(ui, rect, preview, look));
        if let Some(Err(why)) = painted {
            self.preview = None;
            self.log.announce(Level::Error, format!("The scene cannot be drawn.\n{why}"));
        }
    }
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let whole = ui.max_rect();
    let (tabs, rest) = whole.split_top_bottom_at_y(whole.top() + TABS_HEIGHT);
    let (bar, rect) = rest.split_top_bottom_at_y(rest.top() + BAR_HEIGHT);
    tabs::show(ui, workspace, tabs);
    (workspace.viewport.patching, workspace.viewport.pointer) = (false, None);
    workspace.preview.take_if(|preview| preview.scene() != workspace.history.focus.shown());
    let taken = ui.memory(|memory| memory.focused().is_some()) || ui.ctx().any_popup_open();
    let free = !taken && ui.ctx().dragged_id().is_none() && workspace.dialog.is_none();
    workspace.viewport.listening = [workspace.viewport.listening[1], free];
    let picture = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
    picture.shrink_clip_rect(rect);
    if workspace.preview.is_none() || !rect.is_positive() {
        workspace.viewport.drag = None;
        return nothing_to_show(picture, workspace);
    }
    workspace.follow();
    let response = picture.interact(rect, ui.make_persistent_id("picture"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
    let alone = workspace.history.focus.alone.clone();
    match &alone {
        Some(Alone::Screen(_)) => screen::show(picture, workspace, &response),
        _ => world(picture, workspace, &response, alone.as_ref()),
    }
    widgets::within(ui, bar.shrink2(vec2(theme::GAP, 4.0)), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        match &alone {
            Some(Alone::Screen(_)) => screen::toolbar(ui, workspace),
            Some(Alone::Effect(_)) => effect::toolbar(ui, workspace),
            _ => toolbar::show(ui, workspace),
        }
    });
}

/// All that is seen through a lens: input first, then the picture, and then what lies over it.
fn world(ui: &Ui, workspace: &mut Workspace, response: &Response, alone: Option<&Alone>) {
    let Some(preview) = &mut workspace.preview else { return };
    let viewport = &mut workspace.viewport;
    let mut lens = viewport.lens(response.rect, preview, alone);
    let panning = ui.input(|input| input.key_down(Key::Space)) && !ui.ctx().text_edit_focused();
    lens.navigate(ui, response, panning);
    viewport.lenses.insert(preview.scene().to_owned(), lens);
    let canvas = &Canvas::new(ui, response, lens, viewport.snap, viewport.grid.0);
    (viewport.seen, viewport.pointer) = (Some(lens), canvas.pointer);
    if let Some(Alone::Effect(name)) = alone {
        return effect::show(canvas, workspace, name);
    }

    let dragged_in = DragAndDrop::payload::<Stamp>(ui.ctx()).map(|held| Stamp::clone(&held));
    let stamp = dragged_in.or(workspace.stamp.clone());
    let on_map = workspace.tile_map().is_some();
    match &stamp {
        _ if panning => {}
        Some(stamp) => select::place(canvas, workspace, stamp),
        None if on_map => tiles::input(canvas, workspace),
        None => select::input(canvas, workspace),
    }
    if !response.dragged() {
        workspace.viewport.drag = None;
        select::keys(canvas, workspace);
    }

    workspace.follow();
    if let Some(preview) = workspace.preview.as_mut().filter(|_| workspace.viewport.show_particles) {
        preview.game_mut().run_particles(lens.view(), effect::seconds(ui));
        ui.ctx().request_repaint();
    }
    workspace.paint_preview(ui, lens.rect, Look::World(lens.view()));
    overlay::guides(canvas, workspace);
    match &stamp {
        Some(stamp) => overlay::ghost(canvas, workspace, stamp),
        None if on_map => tiles::overlay(canvas, workspace),
        None => {
            overlay::outlines(canvas, workspace);
            scenery::show(canvas, workspace);
            shapes::show(canvas, workspace);
            gizmo::show(canvas, workspace);
        }
    }
}

/// What the mouse and keys do, for the status bar.
pub fn hint(workspace: &Workspace) -> &'static str {
    match (&workspace.history.focus.alone, workspace.viewport.tool) {
        (Some(Alone::Screen(_)), _) => {
            "Drag a widget or its handles  ·  A diamond anchors it  ·  Escape selects its parent"
        }
        (Some(Alone::Effect(_)), _) => "Drag the handles for direction, spread and area  ·  Wheel zooms",
        _ if workspace.tile_map().is_some() => {
            "Painting tiles  ·  Shift erases  ·  Alt picks  ·  X, Y and Z flip and turn  ·  Escape ends painting"
        }
        (_, Tool::Shapes) => {
            "Drag the handles of a collider, a path or the bounds  ·  Alt resizes from the middle"
        }
        _ => "Wheel zooms  ·  Right or middle drag pans  ·  Shift adds to the selection  ·  Arrows nudge",
    }
}

fn nothing_to_show(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.history.scene().is_none() {
        let advice = "A scene is a level or a screen. A game needs at least one.";
        widgets::empty_state(ui, Icon::Clapperboard, "No scenes yet", advice, |ui| {
            Action::NewScene.button(ui, workspace)
        });
    } else if workspace.baking.is_behind(&workspace.history) {
        widgets::empty_state(ui, Icon::Clapperboard, "Loading…", "", |_| {});
    } else {
        let advice =
            "Problems lists each with its file and line. The picture comes back once they are mended.";
        widgets::empty_state(ui, Icon::CircleX, "The project has errors", advice, |_| {});
    }
}

/// A few words on a dark plate, which can be read over any picture.
fn plate(ui: &Ui, at: Pos2, corner: egui::Align2, text: &str) -> Rect {
    let label = ui.painter().layout_no_wrap(text.into(), theme::small(), theme::TEXT);
    let plate = corner.anchor_size(at, label.size() + vec2(8.0, 2.0));
    ui.painter().rect_filled(plate, 2, theme::BACKDROP.gamma_multiply(0.8));
    ui.painter().galley(plate.min + vec2(4.0, 1.0), label, theme::TEXT);
    plate
}
