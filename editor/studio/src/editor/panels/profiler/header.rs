//! The profiler's top row: which run is shown, its device and link, and what can be asked of the player.

use eframe::egui::{self, RichText, Sense, Ui};
use lucide_icons::Icon;
use tickloft_player::link::Status;
use tickloft_shared::link::{Order, OverlayLevel, Resume, Thermal};

use crate::editor::actions::Action;
use crate::editor::live::Live;
use crate::editor::profiling::saved_captures;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    widgets::from_right(ui, |ui| {
        if workspace.live.link.is_some() {
            Action::Disconnect.tool(ui, workspace);
            player(ui, workspace);
        }
        captures(ui, workspace);
        let (color, state) = state(&workspace.live);
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            let (dot, _) = ui.allocate_exact_size(egui::vec2(12.0, 12.0), Sense::hover());
            ui.painter().circle_filled(dot.center(), 4.0, color);
            runs(ui, &mut workspace.live);
            ui.add(egui::Label::new(RichText::new(state).weak()).truncate());
        });
    });
}

fn state(live: &Live) -> (egui::Color32, String) {
    let link = live.shown_link().map(|link| link.client());
    match link.map(|client| client.status()) {
        Some(status @ Status::Waiting(_)) => return (theme::WARNING, status.to_string()),
        Some(Status::Rejected(why)) => return (theme::ERROR, why),
        _ => {}
    }
    let Some((_, capture)) = live.shown() else { return (theme::WEAK, String::new()) };
    let running = live.running().into_iter().flatten().any(|(_, other)| other.run == capture.run);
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
        true if thermal >= Some(Thermal::Moderate) => theme::WARNING,
        true => theme::GOOD,
        false => theme::WEAK,
    };
    (color, facts.into_iter().flatten().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join("  ·  "))
}

fn runs(ui: &mut Ui, live: &mut Live) {
    let shown = live.shown().map(|(name, capture)| (name.to_owned(), capture.run));
    let name =
        shown.as_ref().map(|(name, _)| name.clone()).or(live.link.as_ref().map(|link| link.name.clone()));
    let picker = widgets::combo("run").width(150.0).truncate().selected_text(name.unwrap_or_default());
    let mut choice = None;
    let picker = picker.show_ui(ui, |ui| {
        let running =
            live.running().into_iter().zip([true, false]).filter_map(|(run, link)| Some((run?, Some(link))));
        let shelved = live.shelf.iter().rev().map(|(name, capture)| ((name.as_str(), capture), None));
        for ((name, capture), link) in running.chain(shelved) {
            if ui.selectable_label(shown.as_ref().is_some_and(|(_, run)| *run == capture.run), name).clicked()
            {
                choice = Some((capture.run, link));
            }
        }
    });
    picker.response.accessible_name("Run shown");
    if let Some((run, link)) = choice {
        (live.chosen, live.prefers_link) = (link.is_none().then_some(run), link.unwrap_or(live.prefers_link));
    }
}

pub fn captures(ui: &mut Ui, workspace: &mut Workspace) {
    ui.menu_button("Captures", |ui| {
        for action in [Action::SaveCapture, Action::ExportTrace, Action::KeepRun] {
            action.menu_item(ui, workspace);
        }
        ui.separator();
        let saved = saved_captures(workspace.history.project().root());
        if saved.is_empty() {
            ui.weak("Captures in the project's captures/ open from here.");
        }
        for path in saved {
            let name = format!("Open {}", path.file_name().unwrap_or_default().to_string_lossy());
            if widgets::menu_button(ui, Icon::FolderOpen, &name) {
                workspace.open_capture(path);
            }
        }
    });
}

fn player(ui: &mut Ui, workspace: &mut Workspace) {
    let Live { link: Some(link), resume, .. } = &mut workspace.live else { return };
    let (client, state) = (link.client(), link.session.state);
    ui.menu_button("Player", |ui| {
        if widgets::menu_button(ui, Icon::Pause, if state.paused { "Let it go on" } else { "Pause it" }) {
            client.order(Order::Pause(!state.paused));
        }
        ui.menu_button("Go to scene", |ui| {
            for scene in workspace.history.doc().scenes.keys() {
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
