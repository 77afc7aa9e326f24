//! The dialogs that find a player: a phone that adb lists, or a desktop player by its address.

use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use eframe::egui::{self, Ui};
use lucide_icons::Icon;
use tickloft_export::adb::{Adb, Device};
use tickloft_export::{Error, Job};
use tickloft_player::link::Address;

use super::{Answer, buttons, error, focus_first, heading};
use crate::editor::link::Link;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};

const REFRESH: Duration = Duration::from_millis(1500);

type Listing = Result<Vec<Device>, Error>;

pub struct Phones {
    listings: Receiver<Listing>,
    latest: Option<Listing>,
}

impl Phones {
    /// Keeps asking adb until it is dropped, so that a phone shows up as it is plugged in.
    pub fn watch(ctx: &egui::Context) -> Self {
        let ((sender, listings), ctx) = (mpsc::channel(), ctx.clone());
        thread::spawn(move || {
            while sender.send(Adb::find().and_then(|adb| adb.devices(&Job::quiet()))).is_ok() {
                ctx.request_repaint();
                thread::sleep(REFRESH);
            }
        });
        Self { listings, latest: None }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Answer {
        self.latest = self.listings.try_iter().last().or(self.latest.take());
        heading(ui, "Phones");
        let mut answer = Answer::Waiting;
        match &self.latest {
            None => drop(ui.weak("Looking for phones…")),
            Some(Err(why)) => error(ui, &why.to_string()),
            Some(Ok(devices)) if devices.is_empty() => {
                let advice = "No phone is connected. Turn on USB debugging in the phone's Developer options and plug \
                              it in, or reach it over Wi-Fi with `adb connect`. It will show up here.";
                widgets::message(ui, Icon::Smartphone, theme::WEAK, advice);
            }
            Some(Ok(devices)) => {
                for device in devices {
                    if widgets::card().fill(theme::PANEL).show(ui, |ui| phone(ui, workspace, device)).inner {
                        answer = Answer::Confirmed;
                    }
                }
            }
        }
        ui.add_space(8.0);
        if widgets::from_right(ui, |ui| ui.button("Close")).clicked() { Answer::Cancelled } else { answer }
    }
}

/// True if it was chosen.
fn phone(ui: &mut Ui, workspace: &mut Workspace, device: &Device) -> bool {
    let advice = device.state.advice();
    let chosen = widgets::from_right(ui, |ui| {
        let run = widgets::primary(ui, "Run", advice.is_none())
            .accessible_name(format!("Run on {device}"))
            .clicked();
        let watch = ui.add_enabled(advice.is_none(), egui::Button::new("Watch"));
        let watch = watch.on_hover_text("Connect to the game that is already running on it").clicked();
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.label(widgets::icon(Icon::Smartphone));
            ui.add(egui::Label::new(widgets::bold(device.to_string())).truncate());
        });
        if run {
            workspace.run_on_phone(Some(device.serial.clone()));
        } else if watch {
            workspace.watch_phone(device.serial.clone());
        }
        run || watch
    });
    if let Some(advice) = advice {
        widgets::message(ui, Icon::TriangleAlert, theme::WARNING, &format!("It is {advice}"));
    }
    chosen
}

pub(super) fn connect(ui: &mut Ui, workspace: &mut Workspace, text: &mut String) -> Answer {
    heading(ui, "Connect to a player");
    ui.label("Start the game with `tickloft run PROJECT`, and paste the address that it prints.");
    let field =
        widgets::text_field(ui, text, "Player's address", "127.0.0.1:40123/TOKEN", ui.available_width());
    focus_first(ui, &field);
    let address = text.parse::<Address>();
    if let Some(why) = address.as_ref().err().filter(|_| !text.trim().is_empty()) {
        error(ui, &format!("That is not an address: {why}."));
    }
    let answer = buttons(ui, "Connect", address.is_ok(), |_| {});
    if let (Answer::Confirmed, Ok(address)) = (answer, address) {
        workspace.link(Link::desktop(address));
    }
    answer
}
