//! The outlines and handles of a scene's own settings: its bounds, its camera and its on-screen controls.

use eframe::egui::{Align2, CursorIcon, Stroke, vec2};
use glam::Vec2;
use tickloft_project::document::from_value;
use tickloft_project::edits::entities::field_or_default;
use tickloft_project::edits::pose::{Aabb, tidy, tidy_point};
use tickloft_shared::game::{Anchor, Bounds, Control};
use tickloft_shared::schema::{Described, Fields, Type, Value};

use crate::context::Context;
use crate::features::scene::{SceneEditor, Tool};
use crate::ui::theme;
use crate::ui::viewport::canvas::{Canvas, plate};
use crate::ui::viewport::phones;

pub fn show(canvas: &Canvas, editor: &mut SceneEditor, cx: &mut Context) {
    if cx.history.focus.isolated.is_none() {
        let editing = editor.tool == Tool::Shapes;
        bounds(canvas, cx, editing);
        camera(canvas, cx, editing);
    }
}

/// Sticks and buttons, in the safe area of a view that the camera enlarges by `zoom`.
fn controls(canvas: &Canvas, cx: &mut Context, safe: Aabb, zoom: f32) -> Option<()> {
    let Type::Choice(choice) = Control::TYPE else { return None };
    let (mut all, mut moved) = (cx.history.scene()?.settings.get("controls")?.as_list()?.to_vec(), false);
    for (at, control) in all.iter_mut().enumerate() {
        let Value::Variant(sort, fields) = control else { continue };
        let place = || -> Option<(Anchor, Vec2, f32)> {
            let record = choice.variant(sort)?;
            Some((
                field_or_default(record, fields, "anchor")?,
                field_or_default(record, fields, "offset")?,
                field_or_default(record, fields, "radius")?,
            ))
        };
        let Some((anchor, offset, radius)) = place() else { continue };
        let base = safe.0 + (safe.1 - safe.0) * anchor.share();
        let (center, name) = (base + offset / zoom, format!("{sort} {}", at + 1));
        let (middle, radius) = (canvas.screen(center), radius / zoom * canvas.camera.zoom);
        canvas.ring(middle, radius, Stroke::new(1.0, theme::over_art(theme::accent)));
        plate(canvas.ui, middle + vec2(0.0, 8.0), Align2::CENTER_TOP, sort);
        if let Some((_, to)) = canvas.dot(&name, center, theme::over_art(theme::accent)).drag {
            fields.set("offset", tidy_point(canvas.settle((to - base) * zoom), Vec2::ONE).to_value());
            moved = true;
        }
    }
    moved.then_some(())?;
    cx.edit_scene("Move control", canvas.gesture(), |scene, _| {
        scene.settings.set("controls", Value::List(all))
    });
    cx.viewport.defers_bake = true;
    Some(())
}

fn bounds(canvas: &Canvas, cx: &mut Context, editing: bool) -> Option<()> {
    let now = from_value::<Option<Bounds>>(cx.history.scene()?.settings.get("bounds")?).ok()??;
    let corners = (now.position, now.position + now.size);
    let rect = canvas.camera.screen_rect(corners);
    canvas.frame(
        rect,
        Stroke::new(1.0, if editing { theme::over_art(theme::accent) } else { theme::over_art(theme::text) }),
    );
    plate(canvas.ui, rect.right_top() - vec2(8.0, 2.0), Align2::RIGHT_BOTTOM, "Bounds");
    editing.then_some(())?;
    let (min, max) = canvas.resize("Bounds", corners, theme::over_art(theme::accent), false)?;
    let bounds = Bounds {
        position: tidy_point(min, Vec2::ONE),
        size: (max - min).map(|it| tidy(it, 2).clamp(1.0, 1e6)),
    };
    cx.edit_scene("Resize bounds", canvas.gesture(), |scene, _| {
        scene.settings.set("bounds", bounds.to_value())
    });
    cx.viewport.defers_bake = true;
    Some(())
}

/// What the game shows at the start. Its label drags the camera, unless that follows something.
fn camera(canvas: &Canvas, cx: &mut Context, editing: bool) -> Option<()> {
    let preview = cx.viewport.preview.as_ref()?;
    let (baked, (min, max)) = (preview.baked_scene().settings.camera, preview.game_view());
    let given = cx.history.scene()?.settings.get("camera").and_then(Value::as_fields).cloned();
    let mut fields: Fields = given.unwrap_or_default();
    let asked = if let Some(&Value::Vec2(at)) = fields.get("position") { Some(at) } else { None };
    // Prefer the document's position while it is ahead of the last bake.
    let center = asked.filter(|_| asked != baked.position).unwrap_or(min.midpoint(max));
    let view = (center - (max - min) / 2.0, center + (max - min) / 2.0);
    if let Some(safe) = phones::frame(canvas, cx, view).filter(|_| editing) {
        controls(canvas, cx, safe, baked.zoom);
    }
    let rect = canvas.camera.screen_rect(view);
    canvas.frame(rect, Stroke::new(1.0, theme::over_art(theme::text)));
    let label = plate(canvas.ui, rect.left_top() + vec2(8.0, -2.0), Align2::LEFT_BOTTOM, "Game view");
    baked.follow.is_empty().then_some(())?;
    let handle = canvas.grab("Move the camera", center, label, CursorIcon::Move);
    let drag = handle.drag;
    handle.response.on_hover_text("Drag to set where the camera starts");
    let (from, to) = drag?;
    fields.set("position", tidy_point(from + canvas.settle(to - from), Vec2::ONE).to_value());
    cx.edit_scene("Move camera", canvas.gesture(), |scene, _| {
        scene.settings.set("camera", Value::Record(fields));
    });
    cx.viewport.defers_bake = true;
    Some(())
}
