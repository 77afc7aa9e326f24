//! Time travel's panel: the game at one tick of a run, a bar to scrub with, and whether the picture is true.

use eframe::egui::{CursorIcon, Label, RichText, Role, Sense, Slider, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use tickloft_player::profile::Truth;

use super::PlayMode;
use super::overlay::GameOverlay;
use super::time_travel::TimeTravel;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::log::Level;
use crate::ui::{theme, widgets};

pub fn show(ui: &mut Ui, mode: &mut PlayMode, cx: &mut Context) {
    let time_travel = mode.time_travel.take();
    let Some((last, load, mut time_travel)) = time_travel.and_then(|mut time_travel| {
        let (last, load) = catch_up(&mut time_travel, cx)?;
        Some((last, load, time_travel))
    }) else {
        let advice = "Click a frame in the profiler's graph, or a hitch, to see the game at that tick.";
        return widgets::empty_state(ui, Icon::Rewind, "No tick is chosen", advice, |_| {});
    };
    let moved = std::mem::replace(&mut time_travel.load, load).is_some_and(|before| Some(before) != load);
    time_travel.selected.take_if(|_| moved);
    let last = last.max(time_travel.wanted);
    let (top, rest) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + 30.0);
    let (room, bottom) = rest.split_top_bottom_at_y(rest.bottom() - 32.0);
    widgets::within(ui, bottom.shrink2(vec2(theme::GAP, 5.0)), |ui| playback(ui, &mut time_travel, last));

    ui.painter().rect_filled(room, 0, theme::sunken());
    let seconds = ui.input(|input| input.stable_dt.min(0.1));
    let shown = time_travel
        .advance(seconds.into(), last)
        .and_then(|arrived| Ok((arrived, time_travel.paint(ui, room)?)));
    let (arrived, (rect, size)) = match shown {
        Ok(shown) => shown,
        Err(why) => {
            return cx.log.announce(Level::Error, format!("That tick cannot be shown.\n{why}"));
        }
    };
    let response = ui.interact(rect, ui.make_persistent_id("past"), Sense::click());
    let tick = time_travel.travel.tick();
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("The game at tick {tick}")));
    let overlay = GameOverlay::new(time_travel.travel.game_mut(), size, rect);
    if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        time_travel.selected = overlay.pick(time_travel.travel.game_mut(), at);
    }
    response.on_hover_cursor(CursorIcon::Crosshair);
    overlay.paint(ui.painter(), time_travel.travel.game_mut(), time_travel.selected, mode.colliders);

    let truth = time_travel.travel.truth();
    let unrecorded =
        !arrived && time_travel.travel.is_indexed() && time_travel.travel.indexed() < time_travel.wanted;
    if !unrecorded && (!arrived || time_travel.direction != 0.0) {
        ui.ctx().request_repaint();
    } else if !time_travel.travel.is_indexed() {
        ui.ctx().request_repaint_after_secs(0.1);
    }
    let (glyph, color, verdict) = match truth {
        _ if unrecorded => (
            Icon::Info,
            theme::warning(),
            format!("The run's recording ends at tick {}", time_travel.travel.indexed()),
        ),
        _ if !arrived => {
            let text = format!(
                "Playing the run again: tick {} of {}",
                time_travel.travel.indexed(),
                time_travel.wanted
            );
            (Icon::Hourglass, theme::weak(), text)
        }
        _ if let Some(caveat) = &time_travel.caveat => {
            (Icon::TriangleAlert, theme::warning(), caveat.clone())
        }
        Truth::Confirmed => (Icon::CircleCheck, theme::good(), truth.to_string()),
        Truth::Unconfirmed => (Icon::Info, theme::weak(), truth.to_string()),
        Truth::Diverged { .. } => (Icon::TriangleAlert, theme::error(), truth.to_string()),
    };
    mode.time_travel = Some(time_travel);
    widgets::within(ui, top.shrink2(vec2(theme::GAP, 4.0)), |ui| {
        widgets::from_right(ui, |ui| {
            Command::KeepRun.button(ui, cx);
            Command::Colliders.tool(ui, cx);
            ui.with_layout(eframe::egui::Layout::left_to_right(eframe::egui::Align::Center), |ui| {
                ui.label(widgets::icon(glyph).color(color));
                ui.add(Label::new(RichText::new(verdict).color(color)).truncate());
            });
        })
    });
}

/// Takes in what the run has gained. Gives its last tick, and a number for the scene's load at the wanted one.
fn catch_up(time_travel: &mut TimeTravel, cx: &Context) -> Option<(u64, Option<u64>)> {
    if cx.debugging.recording.as_ref().is_some_and(|recording| recording.run == time_travel.run) {
        let scene = time_travel.travel.game_mut().scene().0.into();
        let has_arrived = time_travel.travel.tick() == time_travel.wanted;
        let last = time_travel.travel.indexed();
        return Some((last, if has_arrived { Some(scene) } else { time_travel.load }));
    }
    let (_, capture) = cx.runs.run(time_travel.run)?;
    capture.replay().into_iter().for_each(|replay| time_travel.travel.extend(replay));
    let frame =
        capture.frames.get(capture.frames.partition_point(|frame| frame.stats.tick < time_travel.wanted));
    Some((capture.ticks(), frame.map(|frame| capture.visits[frame.visit].scene.load).or(time_travel.load)))
}

fn playback(ui: &mut Ui, time_travel: &mut TimeTravel, last: u64) {
    ui.spacing_mut().item_spacing.x = 2.0;
    if widgets::tool(ui, Icon::StepBack, "One tick back", false).clicked() {
        (time_travel.wanted, time_travel.direction) = (time_travel.wanted.saturating_sub(1), 0.0);
    }
    for (glyph, name, direction) in
        [(Icon::Rewind, "Play backwards", -1.0), (Icon::Play, "Play forwards", 1.0)]
    {
        let on = time_travel.direction == direction;
        if widgets::tool(ui, if on { Icon::Pause } else { glyph }, name, on).on_hover_text(name).clicked() {
            time_travel.direction = if on { 0.0 } else { direction };
        }
    }
    if widgets::tool(ui, Icon::StepForward, "One tick on", false).clicked() {
        (time_travel.wanted, time_travel.direction) = ((time_travel.wanted + 1).min(last), 0.0);
    }
    ui.spacing_mut().item_spacing.x = theme::GAP;
    ui.add_space(theme::GAP);
    ui.spacing_mut().slider_width = (ui.available_width() - 110.0).max(40.0);
    if ui
        .add(Slider::new(&mut time_travel.wanted, 0..=last).prefix("Tick "))
        .accessible_name("Tick shown")
        .changed()
    {
        time_travel.direction = 0.0;
    }
}
