//! What the viewport shows of the open timeline: onion skins, paths of movement, and a handle for the camera.

use eframe::egui::{Align2, Color32, Mesh, Shape, Stroke, StrokeKind, Ui, vec2};
use glam::Vec2;
use tickloft_project::document::Track;
use tickloft_project::edits::animating::sample;
use tickloft_project::edits::timeline_stage::{Actor, Stage};
use tickloft_shared::Color;
use tickloft_shared::game::set_key;
use tickloft_shared::schema::Value;

use super::canvas::{Canvas, plate};
use crate::context::Context;
use crate::ui::theme;

/// The points that a path is drawn through.
const PATH_POINTS: u32 = 240;

pub fn show(canvas: &Canvas, cx: &mut Context) -> Option<()> {
    let moment = cx.history.moment()?.clone();
    onion_skins(canvas, cx);
    let doc = cx.history.doc();
    let timeline = doc.timelines.get(&moment.timeline)?;
    let (mut tracks, stage) = (timeline.tracks(), Stage::of(doc, timeline.made_for.as_ref()?)?);
    for (track, actor) in tracks.iter().zip(stage.actors(doc, &tracks)) {
        if let (Some(Actor::Entity(id)), Stage::Entities(scene)) = (actor, &stage)
            && track.kind == "Position"
            && cx.history.focus.selection.entities().contains(&id)
            && let Some(now) = cx.viewport.preview.as_ref()?.pose_of(id)
            && let Some(Value::Vec2(keyed)) = sample(&track.keys, moment.time, true)
        {
            let parent =
                scene.entity(id)?.parent.and_then(|parent| cx.viewport.preview.as_ref()?.pose_of(parent));
            let (turn, scale) = parent.map_or((0.0, Vec2::ONE), |parent| (parent.rotation, parent.scale));
            let turn = Vec2::from_angle(turn.to_radians());
            path(canvas, track, theme::OUTLINE, |point| now.position + turn.rotate((point - keyed) * scale));
        }
    }
    let at = tracks.iter().position(|track| track.kind == "Camera")?;
    path(canvas, &tracks[at], theme::ROUTE, |point| point);
    let (min, max) = cx.viewport.preview.as_ref()?.game_view();
    let center = match sample(&tracks[at].keys, moment.time, true) {
        Some(Value::Vec2(center)) => center,
        _ => min.midpoint(max),
    };
    let (_, to) = canvas.dot("Camera of the timeline", center, theme::ROUTE).drag?;
    set_key(&mut tracks[at].keys, moment.key_time, Value::Vec2(canvas.settle(to)));
    cx.edit("Move the camera", canvas.gesture(), |doc, _| {
        doc.timelines.get_mut(&moment.timeline).into_iter().for_each(|file| file.edit().set_tracks(&tracks))
    });
    Some(())
}

/// Says that edits become keys, which nothing else in the picture would.
pub fn banner(ui: &Ui, cx: &Context) {
    let (Some(moment), rect) = (cx.history.moment(), ui.max_rect()) else { return };
    let verb = if moment.is_recording { "Recording" } else { "Showing" };
    let text = format!("{verb} {} at {:.2} s", moment.timeline, moment.time);
    plate(ui, rect.left_top() + vec2(6.0, 6.0), Align2::LEFT_TOP, &text);
    if moment.is_recording {
        ui.painter().rect_stroke(rect, 0, Stroke::new(2.0, theme::AXIS_X), StrokeKind::Inside);
    }
}

fn onion_skins(canvas: &Canvas, cx: &Context) -> Option<()> {
    let (preview, pictures, painter) =
        (cx.viewport.preview.as_ref()?, cx.baking.pictures.as_ref()?, canvas.ui.painter());
    let color =
        |Color([red, green, blue, alpha]): Color| Color32::from_rgba_unmultiplied(red, green, blue, alpha);
    for (tint, skin) in &preview.onion_skins {
        if let Some((frame, own, corners)) = skin.sprite {
            let (frame, tint) =
                (pictures.baked.pack.art.frames.get(frame.index())?, tint.faded(own.to_unit()[3]));
            pictures.quad(painter, frame, corners.map(|corner| canvas.screen(corner)), 0.5, color(tint));
        }
        let mut mesh = Mesh::default();
        for &corner in skin.triangles.as_flattened() {
            mesh.indices.push(mesh.vertices.len() as u32);
            mesh.colored_vertex(canvas.screen(corner), color(tint.faded(0.6)));
        }
        painter.add(Shape::mesh(mesh));
    }
    Some(())
}

/// A line through a track's points, with a mark at each key. `place` takes one into the world.
fn path(canvas: &Canvas, track: &Track, color: Color32, place: impl Fn(Vec2) -> Vec2) {
    let point = |time| match sample(&track.keys, time, true)? {
        Value::Vec2(point) => Some(canvas.screen(place(point))),
        _ => None,
    };
    let end = track.keys.last().map_or(0.0, |key| key.at);
    let mut points: Vec<_> =
        (0..=PATH_POINTS).filter_map(|nth| point(end * nth as f32 / PATH_POINTS as f32)).collect();
    points.dedup_by(|a, b| a.distance(*b) < 1.0);
    canvas.line(points, false, Stroke::new(1.0, color.gamma_multiply(0.8)));
    track.keys.iter().filter_map(|key| point(key.at)).for_each(|center| canvas.square(center, 4.0, color));
}
