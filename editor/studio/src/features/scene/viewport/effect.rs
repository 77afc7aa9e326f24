//! A particle effect, played by the runtime, with handles for where its particles start and go.

use eframe::egui::{self, DragValue, Stroke, Ui};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::edits::entities::field_or_default;
use tickloft_project::edits::pose::{Aabb, turn};
use tickloft_shared::game::{Component, Effect, EnginePool};
use tickloft_shared::ids::EffectId;
use tickloft_shared::schema::{Described, DescribedRecord, Value};

use super::toolbar;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::viewport::preview::Preview;
use crate::context::viewport::renderer::PreviewMode;
use crate::features::scene::SceneEditor;
use crate::ui::viewport::canvas::Canvas;
use crate::ui::viewport::controls::{separator, stale};
use crate::ui::{theme, widgets};
use crate::wording;

/// Between the end of one burst and the next, in seconds.
const REST: f32 = 0.1;
/// How long the arm of the arc's handle is, in points.
const ARC_ARM: f32 = 44.0;

/// The highest rate of a previewed stream, in particles a second.
const MOST_RATE: f32 = 10_000.0;

pub struct EffectPreview {
    paused: bool,
    /// Emit continuously, as an `Emitter` does, rather than in bursts.
    stream: bool,
    /// Particles a second, for a stream.
    rate: f32,
    /// Seconds since the last burst, or since the stream began.
    age: f32,
    /// The address of the pack that the particles belong to, and the effect.
    playing: Option<(usize, String)>,
}

impl Default for EffectPreview {
    fn default() -> Self {
        Self { paused: false, stream: false, rate: 60.0, age: 0.0, playing: None }
    }
}

/// The seconds since the last frame, clamped so that a long wait does not jump ahead.
pub fn seconds(ui: &Ui) -> f32 {
    ui.input(|input| input.stable_dt).clamp(1e-4, 0.1)
}

/// The effect that the temporary scene's emitter names.
fn baked(preview: &Preview) -> Option<(EffectId, &Effect)> {
    let pack = preview.game().pack();
    let prefab = &pack.prefabs[preview.baked_scene().entities.first()?.placement.prefab.index()];
    let Component::Emitter(emitter) = prefab.components.first()? else { return None };
    Some((emitter.effect, &pack.art.effects[emitter.effect.index()]))
}

/// The rate of an emitter that gives the effect off, if the project has one.
fn emitted(preview: &Preview, effect: EffectId) -> Option<f32> {
    preview.game().pack().prefabs.iter().flat_map(|prefab| &prefab.components).find_map(|any| match any {
        Component::Emitter(it) if it.effect == effect && it.rate >= 1.0 => Some(it.rate.min(MOST_RATE)),
        _ => None,
    })
}

/// Roughly how far its particles go.
pub fn extent(preview: &Preview) -> Aabb {
    let Some((_, effect)) = baked(preview) else { return Aabb::default() };
    let reach = effect.area / 2.0 + effect.speed * effect.life + effect.size + 8.0;
    let fall = effect.gravity * effect.life * effect.life / 2.0;
    (fall.min(Vec2::ZERO) - reach, fall.max(Vec2::ZERO) + reach)
}

pub fn show(canvas: &Canvas, editor: &mut SceneEditor, cx: &mut Context, name: &str) {
    play(canvas, editor, cx, name);
    cx.viewport.paint(canvas.ui, canvas.camera.rect, PreviewMode::World(canvas.camera.view()), &mut cx.log);
    super::overlay::axes(canvas);
    handles(canvas, cx, name);
}

fn play(canvas: &Canvas, editor: &mut SceneEditor, cx: &mut Context, name: &str) -> Option<()> {
    let (preview, show, view) = (cx.viewport.preview.as_mut()?, &mut editor.effect, canvas.camera.view());
    let (id, life, burst) = baked(preview).map(|(id, effect)| (id, effect.life, effect.burst))?;
    let playing = (std::sync::Arc::as_ptr(preview.game().pack()).addr(), name.to_owned());
    let before = show.playing.replace(playing.clone());
    if before.as_ref() != Some(&playing) {
        // A new bake starts with no particles, so fast-forward it to where the last one had reached.
        if before.is_none_or(|(_, before)| before != name) {
            // A newly opened effect streams if some emitter in the project uses it, and otherwise bursts.
            let rate = emitted(preview, id);
            (show.age, show.stream, show.rate) = (0.0, rate.is_some(), rate.unwrap_or(show.rate));
        }
        let game = preview.game_mut();
        game.clear_particles();
        match show.stream {
            true => game.spray(id, (show.rate * show.age.min(life)) as u32, show.age.min(life)),
            false => game.spray(id, burst, 0.0),
        }
        game.run_particles(view, if show.stream { 1e-4 } else { show.age.max(1e-4) });
    }
    (!show.paused).then_some(())?;
    let (game, seconds, age) = (preview.game_mut(), seconds(canvas.ui), show.age);
    show.age += seconds;
    if show.stream {
        game.spray(id, (show.age * show.rate) as u32 - (age * show.rate) as u32, seconds);
    } else if show.age > life + REST {
        show.age = 0.0;
        game.spray(id, burst, 0.0);
    }
    game.run_particles(view, seconds);
    canvas.ui.ctx().request_repaint();
    Some(())
}

fn handles(canvas: &Canvas, cx: &mut Context, name: &str) -> Option<()> {
    let fields = &cx.history.doc().effects.get(name)?.fields;
    let number = |name| field_or_default::<f32>(&Effect::RECORD, fields, name);
    let (angle, arc, speed, life) = (number("angle")?, number("arc")?, number("speed")?, number("life")?);
    let area: Vec2 = field_or_default(&Effect::RECORD, fields, "area")?;
    let (origin, stroke) = (canvas.screen(Vec2::ZERO), Stroke::new(1.0, theme::ROUTE));
    let step = if canvas.modifiers.shift { 15.0 } else { 1.0 };
    let whole = |degrees: f32| (degrees / step).round() * step + 0.0;
    let mut changes: Vec<(&str, Value)> = Vec::new();

    let arm = ARC_ARM / canvas.camera.zoom;
    let on_arc = |share: f32| turn(Vec2::X * arm, angle + arc * (share - 0.5));
    let fan = (0..=48).map(|at| canvas.screen(on_arc(at as f32 / 48.0)));
    canvas.line(fan.chain((arc < 360.0).then_some(origin)).collect(), true, stroke);
    let corners = (-area / 2.0, area / 2.0);
    canvas.frame(canvas.camera.screen_rect(corners), Stroke::new(1.0, theme::SHAPE));
    if let Some((min, max)) = canvas.resize("Area", corners, theme::SHAPE, true) {
        changes.push(("area", (max - min).min(Vec2::splat(1e6)).to_value()));
    }
    // The handle lies where a particle would end up if it kept its initial speed.
    let end = turn(Vec2::X * speed * life, angle);
    canvas.line(vec![origin, canvas.screen(end)], false, Stroke::new(1.0, theme::OUTLINE));
    let handle = canvas.dot("Direction and speed", end, theme::OUTLINE);
    if let Some((_, to)) = handle.drag {
        let (angle, speed) = (whole(to.to_angle().to_degrees()), (to.length() / life).round().min(1e5));
        canvas.readout(&format!("{angle}°, {speed} px/s"));
        changes.extend([("angle", angle.to_value()), ("speed", speed.to_value())]);
    }
    handle.response.on_hover_text("Direction and speed");
    let handle = canvas.dot("Spread", on_arc(1.0), theme::ROUTE);
    if let Some((_, to)) = handle.drag.filter(|(_, to)| *to != Vec2::ZERO) {
        let arc = whole(2.0 * turn(Vec2::X, angle).angle_to(to).to_degrees().abs()).min(360.0);
        canvas.readout(&format!("{arc}°"));
        changes.push(("arc", arc.to_value()));
    }
    handle.response.on_hover_text("The arc that particles leave within");

    let label = format!("Change {}", changes.first()?.0);
    cx.edit(&label, canvas.gesture(), |doc, _| {
        if let Some(file) = doc.effects.get_mut(name) {
            changes.into_iter().for_each(|(field, value)| file.edit().fields.set(field, value));
        }
    });
    Some(())
}

pub fn toolbar(ui: &mut Ui, editor: &mut SceneEditor, cx: &mut Context) {
    let show = &mut editor.effect;
    let (glyph, verb) =
        if show.paused { (Icon::Play, "Play the effect") } else { (Icon::Pause, "Pause the effect") };
    show.paused ^= widgets::icon_button(ui, glyph, verb).clicked();
    let mut restart = widgets::icon_button(ui, Icon::RotateCcw, "Restart the effect").clicked();
    separator(ui);
    for (stream, name, about) in [
        (false, "Bursts", "As the Burst action gives it off"),
        (true, "Stream", "As an Emitter gives it off"),
    ] {
        restart |= ui.selectable_value(&mut show.stream, stream, name).on_hover_text(about).changed();
    }
    if show.stream {
        let rate = DragValue::new(&mut show.rate).range(1.0..=MOST_RATE).max_decimals(0).suffix(" /s");
        ui.add(rate)
            .accessible_name("Preview rate")
            .on_hover_text("For this preview. Each Emitter sets its own.");
    }
    if restart {
        (show.age, show.paused) = (0.0, false);
        show.playing.iter_mut().for_each(|(pack, _)| *pack = 0);
    }
    widgets::from_right(ui, |ui| {
        toolbar::framing(ui, editor, cx, &[Command::ActualSize, Command::FrameAll]);
        if !stale(ui, cx) {
            let pools = cx.viewport.preview.iter().flat_map(|preview| preview.game().pools());
            let name = EnginePool::Particles.name();
            let live =
                pools.filter(|pool| pool.name == name).map(|pool| pool.live as usize).last().unwrap_or(0);
            ui.add_space(theme::GAP);
            ui.add(
                egui::Label::new(egui::RichText::new(wording::count(live, "particle", "particles")).weak())
                    .truncate(),
            );
        }
    });
}
