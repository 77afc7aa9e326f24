//! Edits scenes, prefabs and effects: the viewport with its tabs and tools, the hierarchy, and their commands.

mod align;
mod clipboard;
mod commands;
mod dropped;
mod edits;
mod hierarchy;
mod moving;
mod viewport;

use std::collections::HashMap;

use eframe::egui::Ui;
use glam::Vec2;
use tickloft_project::Asset;
use tickloft_project::edits::entities::LastCopy;
use tickloft_project::edits::selection::Selection;

use self::clipboard::Copied;
use self::commands::SelectionFacts;
use self::hierarchy::Hierarchy;
use self::moving::PendingMove;
use self::viewport::{effect, gizmo, pen, region, select, session, shapes, tabs};
use crate::context::Context;
use crate::ui::camera::EditorCamera;
use crate::ui::viewport::{ViewportEditor, ViewportTool};

#[derive(Clone, Copy, PartialEq)]
enum Framing {
    All,
    Selection,
    ActualSize,
}

/// Which handles the selection has. With any but the last two, dragging an entity moves it.
#[derive(Clone, Copy, Default, PartialEq)]
enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
    Shapes,
    Pen,
    Region,
}

#[derive(Default)]
pub struct SceneEditor {
    tool: Tool,
    snap_to_entities: bool,
    show_grid: bool,
    show_colliders: bool,
    show_particles: bool,
    is_unlit: bool,
    is_flat: bool,
    /// How to aim the camera when the viewport is next drawn.
    framing: Option<Framing>,
    /// The editor's cameras, by the name of the shown scene.
    cameras: HashMap<String, EditorCamera>,
    /// The camera of the last frame.
    seen: Option<EditorCamera>,
    /// The pointer's position in the world, while it is over the picture.
    pointer: Option<Vec2>,
    drag: Option<select::Drag>,
    gizmo: Option<gizmo::Drag>,
    shapes: shapes::ShapeTool,
    pen: pen::Pen,
    region: region::RegionTool,
    pending_move: Option<PendingMove>,
    copied: Option<Copied>,
    last_copy: LastCopy,
    facts: SelectionFacts,
    tabs: tabs::Tabs,
    effect: effect::EffectPreview,
    session: session::Session,
    hierarchy: Hierarchy,
}

impl SceneEditor {
    /// `tiles` has the pointer while a tile map is selected, and `screens` the picture while a screen is open.
    pub fn show_viewport(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        tiles: &mut dyn ViewportTool,
        screens: &mut dyn ViewportEditor,
    ) {
        viewport::show(ui, self, cx, tiles, screens);
    }

    pub fn show_hierarchy(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.hierarchy.show(ui, cx, self.center());
    }

    /// What the mouse and keys do in the viewport, for the status bar.
    pub fn hint(&self, cx: &Context) -> &'static str {
        viewport::hint(self, cx)
    }

    /// Keeps the tabs, the focus and the preview in step, whether or not the viewport is in sight.
    pub fn update(&mut self, cx: &mut Context) {
        session::tend(self, cx);
        tabs::settle(self, cx);
        clipboard::take_clipboard_events(self, cx);
        self.pen.follow(cx);
        self.region.follow(cx);
        // A region is the selection while there is one, so selecting anything else ends it.
        if self.tool == Tool::Region && cx.history.focus.selection != Selection::Scene {
            self.take_tool(Tool::Move, cx);
        }
        cx.viewport.preview.take_if(|preview| preview.scene() != cx.history.focus.shown());
        cx.viewport.follow(&cx.history);
    }

    /// To be called before the states of its commands are asked for.
    pub fn prepare_commands(&mut self, cx: &Context) {
        self.facts.update(cx);
    }

    /// Takes back a drag that the document does not have yet. False if there is none.
    pub fn cancel_move(&mut self, cx: &mut Context) -> bool {
        moving::cancel_move(self, cx).is_some()
    }

    /// Writes such a drag to the document once it has ended.
    pub fn commit_move(&mut self, cx: &mut Context) {
        moving::commit_move(self, cx);
    }

    /// Whether the pen has a line that the document does not have yet.
    pub fn is_drawing(&self) -> bool {
        self.pen.is_drawing()
    }

    /// Takes back the last point of such a line. False if there is none.
    pub fn take_back_point(&mut self) -> bool {
        self.pen.take_back()
    }

    /// Changing the tool keeps what the pen has drawn.
    fn take_tool(&mut self, tool: Tool, cx: &mut Context) {
        self.pen.finish(cx, false);
        self.tool = tool;
        if tool == Tool::Region {
            (cx.history.focus.selection, cx.viewport.placing) = (Selection::Scene, None);
        } else {
            self.region.clear();
        }
    }

    pub fn follow_rename(&mut self, cx: &mut Context, old: &Asset, new: &Asset) {
        tabs::follow_rename(self, cx, old, new);
    }

    pub fn tab_count(&self) -> usize {
        self.tabs.open.len()
    }

    pub fn next_tab(&mut self, cx: &mut Context) {
        tabs::next_tab(self, cx);
    }

    pub fn close_tab(&mut self, cx: &mut Context) {
        tabs::close_tab(self, cx, None);
    }
}
