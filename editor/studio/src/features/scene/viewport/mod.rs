//! The viewport: tabs and a toolbar over the runtime's picture of a scene, a prefab, an effect or a screen.

pub mod effect;
pub mod gizmo;
mod overlay;
pub mod pen;
pub mod region;
pub mod select;
pub mod session;
mod settings;
pub mod shapes;
pub mod tabs;
pub mod toolbar;

use eframe::egui::{self, Key, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::edits::entities::Placeable;
use tickloft_project::edits::pose;
use tickloft_project::edits::selection::Isolated;

use super::{Framing, SceneEditor, Tool};
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::viewport::Viewport;
use crate::context::viewport::preview::{EntityShape, Preview};
use crate::context::viewport::renderer::PreviewMode;
use crate::ui::camera::EditorCamera;
use crate::ui::viewport::animation;
use crate::ui::viewport::canvas::Canvas;
use crate::ui::viewport::{ViewportEditor, ViewportTool};
use crate::ui::{dropping, theme, widgets};

const TABS_HEIGHT: f32 = 26.0;
const BAR_HEIGHT: f32 = 30.0;

pub fn show(
    ui: &mut Ui,
    editor: &mut SceneEditor,
    cx: &mut Context,
    tiles: &mut dyn ViewportTool,
    screens: &mut dyn ViewportEditor,
) {
    let whole = ui.max_rect();
    let (tabs, rest) = whole.split_top_bottom_at_y(whole.top() + TABS_HEIGHT);
    let (bar, rect) = rest.split_top_bottom_at_y(rest.top() + BAR_HEIGHT);
    tabs::show(ui, editor, cx, tabs);
    (cx.viewport.defers_bake, editor.pointer) = (false, None);
    cx.viewport.preview.take_if(|preview| preview.scene() != cx.history.focus.shown());
    let taken = ui.memory(|memory| memory.focused().is_some()) || ui.ctx().any_popup_open();
    let free = !taken && ui.ctx().dragged_id().is_none() && !cx.shell.has_dialog();
    cx.viewport.has_keys = [cx.viewport.has_keys[1], free];
    let picture = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
    picture.shrink_clip_rect(rect);
    if cx.viewport.preview.is_none() || !rect.is_positive() {
        editor.drag = None;
        return nothing_to_show(picture, cx);
    }
    cx.viewport.follow(&cx.history);
    let response = picture.interact(rect, ui.make_persistent_id("picture"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
    let isolated = cx.history.focus.isolated.clone();
    match &isolated {
        Some(Isolated::Screen(_)) => screens.picture(picture, cx, &response),
        _ => world(picture, editor, cx, &response, isolated.as_ref(), tiles),
    }
    animation::banner(picture, cx);
    shapes::bar::show(picture, &mut editor.shapes, cx);
    widgets::within(ui, bar.shrink2(vec2(theme::GAP, 4.0)), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        match &isolated {
            Some(Isolated::Screen(_)) => screens.toolbar(ui, cx),
            Some(Isolated::Effect(_)) => effect::toolbar(ui, editor, cx),
            _ => toolbar::show(ui, editor, cx),
        }
    });
}

/// A scene, a prefab or an effect: input first, then the picture, and then what lies over it.
fn world(
    ui: &Ui,
    editor: &mut SceneEditor,
    cx: &mut Context,
    response: &Response,
    isolated: Option<&Isolated>,
    tiles: &mut dyn ViewportTool,
) {
    let Some(preview) = &mut cx.viewport.preview else { return };
    let mut camera = editor.camera(response.rect, preview, isolated);
    let panning = ui.input(|input| input.key_down(Key::Space)) && !ui.ctx().text_edit_focused();
    camera.navigate(ui, response, panning);
    editor.cameras.insert(preview.scene().to_owned(), camera);
    preview.show_parallax((!editor.is_flat && isolated.is_none()).then(|| camera.view()));
    let canvas = &Canvas::new(ui, response, camera, cx.viewport.snap, cx.viewport.grid);
    (editor.seen, editor.pointer) = (Some(camera), canvas.pointer);
    if !response.context_menu_opened() {
        cx.viewport.cursor = canvas.pointer.unwrap_or(camera.center);
    }
    if let Some(Isolated::Effect(name)) = isolated {
        return effect::show(canvas, editor, cx, name);
    }

    let dragged_in = dropping::held(ui).and_then(|asset| Placeable::of(&asset));
    let placeable = dragged_in.or(cx.viewport.placing.clone());
    let on_map = cx.history.tile_map().is_some();
    let has_pen = editor.tool == Tool::Pen && !on_map && placeable.is_none();
    let has_region = editor.tool == Tool::Region && !on_map && placeable.is_none();
    match &placeable {
        _ if panning => {}
        Some(placeable) => select::place(canvas, cx, placeable),
        None if on_map => tiles.input(canvas, cx),
        None if has_pen => editor.pen.input(canvas, cx),
        None if has_region => editor.region.input(canvas, cx),
        None => select::input(canvas, editor, cx),
    }
    if !response.dragged() && !has_pen && !has_region {
        editor.drag = None;
        select::keys(canvas, editor, cx, tiles.was_interrupted());
    }

    cx.viewport.follow(&cx.history);
    if let Some(preview) = cx.viewport.preview.as_mut().filter(|_| editor.show_particles) {
        preview.game_mut().run_particles(camera.view(), effect::seconds(ui));
        ui.ctx().request_repaint();
    }
    cx.viewport.preview.iter_mut().for_each(|preview| preview.show_lights(!editor.is_unlit));
    cx.viewport.paint(ui, camera.rect, PreviewMode::World(camera.view()), &mut cx.log);
    overlay::guides(canvas, editor, cx);
    animation::show(canvas, cx);
    super::dropped::on_viewport(canvas, cx);
    match &placeable {
        Some(placeable) => overlay::ghost(canvas, cx, placeable),
        None if on_map => tiles.overlay(canvas, cx),
        None => {
            overlay::outlines(canvas, editor, cx);
            settings::show(canvas, editor, cx);
            shapes::show(canvas, editor, cx);
            gizmo::show(canvas, editor, cx);
            if has_pen {
                editor.pen.overlay(canvas, cx);
            } else if has_region {
                editor.region.overlay(canvas, cx);
            }
        }
    }
}

/// What the mouse and keys do, for the status bar.
pub fn hint(editor: &SceneEditor, cx: &Context) -> &'static str {
    match (&cx.history.focus.isolated, editor.tool) {
        (Some(Isolated::Screen(_)), _) => {
            "Drag a widget or its handles  ·  A diamond anchors it  ·  Escape selects its parent"
        }
        (Some(Isolated::Effect(_)), _) => "Drag the handles for direction, spread and area  ·  Wheel zooms",
        _ if cx.history.tile_map().is_some() => {
            "Painting tiles  ·  Shift erases  ·  Alt picks  ·  X, Y and Z flip and turn  ·  Escape ends painting"
        }
        (_, Tool::Region) => {
            "Drag out a region of every map and its entities  ·  Drag it or use the arrows to move it  ·  Cut, copy, paste"
        }
        (_, Tool::Shapes) => {
            "Drag a handle  ·  Alt resizes from the middle  ·  Click an edge to add a corner  ·  Right-click one to remove it"
        }
        (_, Tool::Pen) if editor.pen.is_drawing() => {
            "Enter finishes  ·  Click the first point to close  ·  Backspace takes a point back  ·  Escape cancels"
        }
        (_, Tool::Pen) => {
            "Click out points, or drag freehand  ·  Click a chain's end to continue it  ·  Shift keeps to 45°"
        }
        _ => "Wheel zooms  ·  Right or middle drag pans  ·  Shift adds to the selection  ·  Arrows nudge",
    }
}

fn nothing_to_show(ui: &mut Ui, cx: &mut Context) {
    if cx.history.scene().is_none() {
        let advice = "A scene is a level or a screen. A game needs at least one.";
        widgets::empty_state(ui, Icon::Clapperboard, "No scenes yet", advice, |ui| {
            Command::NewScene.button(ui, cx)
        });
    } else if cx.baking.is_behind(&cx.history) {
        widgets::empty_state(ui, Icon::Clapperboard, "Loading…", "", |_| {});
    } else {
        let advice =
            "Problems lists each with its file and line. The picture comes back once they are mended.";
        widgets::empty_state(ui, Icon::CircleX, "The project has errors", advice, |_| {});
    }
}

impl SceneEditor {
    /// The world position at the centre of the viewport in the last frame.
    pub(super) fn center(&self) -> Vec2 {
        self.seen.map_or(Vec2::ZERO, |camera| camera.center)
    }

    /// Where something that stood at `from` lands when it is pasted.
    pub(super) fn landing(&self, from: Vec2, viewport: &Viewport) -> Vec2 {
        let in_sight = self.seen.is_none_or(|camera| camera.rect.contains(camera.screen_from_world(from)));
        let to = self.pointer.unwrap_or(if in_sight { from } else { self.center() });
        let step = if viewport.snap { viewport.grid } else { 1.0 };
        from + ((to - from) / step).round() * step
    }

    fn camera(&mut self, rect: Rect, preview: &mut Preview, isolated: Option<&Isolated>) -> EditorCamera {
        let known = self.cameras.get(preview.scene()).map(|&camera| EditorCamera { rect, ..camera });
        match (self.framing.take(), known, isolated) {
            (None, Some(camera), _) => camera,
            (Some(Framing::ActualSize), Some(camera), _) => EditorCamera { zoom: 1.0, ..camera },
            (Some(Framing::Selection), Some(camera), _) => preview
                .selected_bounds()
                .map_or(camera, |all| EditorCamera::fitting(rect, all, camera.zoom.max(4.0))),
            (_, _, Some(Isolated::Effect(_))) => EditorCamera::fitting(rect, effect::extent(preview), 4.0),
            (_, _, Some(_)) => {
                let (min, max) =
                    pose::union(preview.shapes().iter().map(EntityShape::bounds)).unwrap_or_default();
                EditorCamera::fitting(rect, (min - 24.0, max + 24.0), 4.0)
            }
            (Some(_), _, None) => EditorCamera::fitting(rect.shrink(6.0), preview.extent(), 8.0),
            (None, None, None) => EditorCamera::fitting(rect.shrink(6.0), preview.game_view(), 8.0),
        }
    }
}
