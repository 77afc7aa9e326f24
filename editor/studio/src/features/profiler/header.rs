//! The profiler's top row: which run is shown, its device and link, and what can be asked of the player.

use eframe::egui::{self, RichText, Sense, Ui};
use lucide_icons::Icon;
use tickloft_player::link::Status;
use tickloft_shared::link::{Order, OverlayLevel, Resume, Thermal};

use super::captures::{open_capture, saved_captures};
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::runs::Runs;
use crate::ui::{theme, widgets};

pub fn show(ui: &mut Ui, cx: &mut Context) {
    widgets::from_right(ui, |ui| {
        if cx.runs.link.is_some() {
            Command::Disconnect.tool(ui, cx);
            player(ui, cx);
        }
        captures(ui, cx);
        let (color, state) = state(&cx.runs);
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            let (dot, _) = ui.allocate_exact_size(egui::vec2(12.0, 12.0), Sense::hover());
            ui.painter().circle_filled(dot.center(), 4.0, color);
            run_picker(ui, &mut cx.runs);
            ui.add(egui::Label::new(RichText::new(state).weak()).truncate());
        });
    });
}

fn state(runs: &Runs) -> (egui::Color32, String) {
    let link = runs.shown_link().map(|link| link.client());
    match link.map(|client| client.status()) {
        Some(status @ Status::Waiting(_)) => return (theme::warning(), status.to_string()),
        Some(Status::Rejected(why)) => return (theme::error(), why),
        _ => {}
    }
    let Some((_, capture)) = runs.shown() else { return (theme::weak(), String::new()) };
    let running = runs.running().into_iter().flatten().any(|(_, other)| other.run == capture.run);
    let thermal = capture.device.thermal;
    let heat = thermal.map(|thermal| match thermal {
        Thermal::Normal => "cool",
        Thermal::Light => "warm",
        Thermal::Moderate => "hot, and slowed a little",
        Thermal::Severe => "hot, and slowed",
        Thermal::Critical | Thermal::Emergency | Thermal::Shutdown => "overheating",
    });
    let latency = link.and_then(|client| client.latency());
    let facts = [
        capture.visits.back().map(|visit| visit.scene.scene.clone()),
        latency.map(|it| format!("ping {:.1} ms ± {:.1}", it.ping_ms, it.jitter_ms)),
        Some(capture.device.model.clone()),
        heat.map(String::from),
        capture.display.as_ref().map(|it| format!("{} × {}  ·  {}", it.size[0], it.size[1], it.gpu)),
    ];
    let color = match running {
        true if thermal >= Some(Thermal::Moderate) => theme::warning(),
        true => theme::good(),
        false => theme::weak(),
    };
    (color, facts.into_iter().flatten().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join("  ·  "))
}

fn run_picker(ui: &mut Ui, runs: &mut Runs) {
    let shown = runs.shown().map(|(name, capture)| (name.to_owned(), capture.run));
    let name =
        shown.as_ref().map(|(name, _)| name.clone()).or(runs.link.as_ref().map(|link| link.name.clone()));
    let picker = widgets::combo("run").width(150.0).truncate().selected_text(name.unwrap_or_default());
    let mut choice = None;
    let picker = picker.show_ui(ui, |ui| {
        let shelved = runs.shelf.iter().rev().map(|(name, capture)| (name.as_str(), capture));
        for (name, capture) in runs.running().into_iter().flatten().chain(shelved) {
            if ui.selectable_label(shown.as_ref().is_some_and(|(_, run)| *run == capture.run), name).clicked()
            {
                choice = Some(capture.run);
            }
        }
    });
    picker.response.accessible_name("Run shown");
    if let Some(run) = choice {
        runs.choose(run);
    }
}

pub fn captures(ui: &mut Ui, cx: &mut Context) {
    ui.menu_button("Captures", |ui| {
        for action in [Command::SaveCapture, Command::ExportTrace, Command::KeepRun] {
            action.menu_item(ui, cx);
        }
        ui.separator();
        let saved = saved_captures(cx.history.project().root());
        if saved.is_empty() {
            ui.weak("Captures in the project's captures/ open from here.");
        }
        for path in saved {
            let name = format!("Open {}", path.file_name().unwrap_or_default().to_string_lossy());
            if widgets::menu_button(ui, Icon::FolderOpen, &name) {
                open_capture(cx, path);
            }
        }
    });
}

fn player(ui: &mut Ui, cx: &mut Context) {
    let Runs { link: Some(link), resume, .. } = &mut cx.runs else { return };
    let (client, state) = (link.client(), link.session.state);
    ui.menu_button("Player", |ui| {
        if widgets::menu_button(ui, Icon::Pause, if state.paused { "Let it go on" } else { "Pause it" }) {
            client.order(Order::Pause(!state.paused));
        }
        ui.menu_button("Go to scene", |ui| {
            for scene in crate::wording::sorted(cx.history.doc().scenes.keys()) {
                if ui.button(scene).clicked() {
                    client.order(Order::Go(scene.clone()));
                }
            }
        });
        ui.separator();
        ui.weak("When you save a change");
        ui.radio_value(resume, Resume::Restart, "Restart the scene");
        ui.radio_value(resume, Resume::Replay, "Replay its input to the same tick");
        ui.separator();
        ui.weak("Overlay on its screen");
        for (level, name) in OverlayLevel::ALL.into_iter().zip(["Off", "FPS", "Graph", "Full"]) {
            if ui.radio(state.overlay == level, name).clicked() {
                client.order(Order::Overlay(level));
            }
        }
    });
}
