//! The dialogs that find a player: a phone that adb lists, or a desktop player by its address.

use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use eframe::egui::{self, Ui};
use lucide_icons::Icon;
use tickloft_export::adb::{Adb, Device, DeviceState, Pairing};
use tickloft_export::{Error, Job};
use tickloft_player::link::Address;

use super::PlayMode;
use crate::context::Context;
use crate::context::requests::{Answer, Dialog};
use crate::context::runs::link::Link;
use crate::context::tasks::callbacks::Callbacks;
use crate::context::tasks::threads;
use crate::ui::dialog::{buttons, error, focus_first, heading};
use crate::ui::{theme, widgets};

const REFRESH: Duration = Duration::from_millis(1500);

type Listing = Result<Vec<Device>, Error>;

pub struct Phones {
    listings: Receiver<Listing>,
    latest: Option<Listing>,
    pairing: PairingForm,
    mode: Callbacks<PlayMode>,
}

impl Phones {
    /// Keeps asking adb until it is dropped, so that a phone shows up as it is plugged in.
    pub fn watch(ctx: &egui::Context, mode: Callbacks<PlayMode>) -> Self {
        let ((sender, listings), ctx) = (mpsc::channel(), ctx.clone());
        threads::spawn("list phones", move || {
            while sender.send(Adb::find().and_then(|adb| adb.devices(&Job::quiet()))).is_ok() {
                ctx.request_repaint();
                thread::sleep(REFRESH);
            }
        });
        Self { listings, latest: None, pairing: PairingForm::default(), mode }
    }
}

impl Dialog for Phones {
    fn show(&mut self, ui: &mut Ui, _: &mut Context) -> Answer {
        self.latest = self.listings.try_iter().last().or(self.latest.take());
        heading(ui, "Phones");
        let mut answer = Answer::Waiting;
        match &self.latest {
            None => drop(ui.weak("Looking for phones…")),
            Some(Err(why)) => error(ui, &why.to_string()),
            Some(Ok(devices)) if devices.is_empty() => {
                let advice = "No phone is connected. Turn on USB debugging in the phone's Developer options and plug \
                              it in, or pair it over Wi-Fi. It will show up here.";
                widgets::message(ui, Icon::Smartphone, theme::weak(), advice);
            }
            Some(Ok(devices)) => {
                for device in devices {
                    if widgets::card().fill(theme::panel()).show(ui, |ui| phone(ui, &self.mode, device)).inner
                    {
                        answer = Answer::Confirmed;
                    }
                }
            }
        }
        if let Some(Ok(devices)) = &self.latest {
            let none_ready = devices.iter().all(|device| device.state != DeviceState::Ready);
            egui::CollapsingHeader::new("Pair over Wi-Fi")
                .default_open(none_ready)
                .show(ui, |ui| self.pairing.show(ui));
        }
        ui.add_space(8.0);
        if widgets::from_right(ui, |ui| ui.button("Close")).clicked() { Answer::Cancelled } else { answer }
    }
}

#[derive(Default)]
struct PairingForm {
    address: String,
    code: String,
    port: String,
    /// While adb is at it.
    attempt: Option<Receiver<Result<Device, Error>>>,
    outcome: Option<Result<Device, Error>>,
}

impl PairingForm {
    fn show(&mut self, ui: &mut Ui) {
        if let Some(outcome) = self.attempt.as_ref().and_then(|attempt| attempt.try_recv().ok()) {
            (self.attempt, self.outcome) = (None, Some(outcome));
        }
        ui.weak(format!("{} It needs Android 11 or later.", Pairing::WHERE));
        let clicked = ui.horizontal(|ui| {
            widgets::text_field(ui, &mut self.address, "Pairing address", "IP address and port", 160.0);
            widgets::text_field(ui, &mut self.code, "Pairing code", "Code", 70.0);
            widgets::text_field(ui, &mut self.port, "Debugging port", "Port (optional)", 100.0).on_hover_text("The port on the Wireless debugging screen itself, if the phone does not show up without it");
            ui.add_enabled(self.attempt.is_none(), egui::Button::new("Pair")).clicked()
        });
        if clicked.inner {
            self.outcome = self.start(ui.ctx().clone()).err().map(Err);
        }
        match &self.outcome {
            _ if self.attempt.is_some() => drop(ui.weak("Pairing…")),
            Some(Ok(device)) => drop(ui.weak(format!("{device} is paired."))),
            Some(Err(why)) => error(ui, &why.to_string()),
            None => {}
        }
    }

    fn start(&mut self, ctx: egui::Context) -> Result<(), Error> {
        let port = Some(self.port.trim()).filter(|port| !port.is_empty()).map(str::parse).transpose();
        let port = port.map_err(|_| Error::Failed("A port is a number up to 65535.".into()))?;
        let pairing = Pairing::new(&self.address, &self.code, port)?;
        self.attempt = Some(threads::compute("pair", &ctx, move || {
            Adb::find().and_then(|adb| adb.pair(&pairing, &Job::quiet()))
        }));
        Ok(())
    }
}

/// True if it was chosen.
fn phone(ui: &mut Ui, mode: &Callbacks<PlayMode>, device: &Device) -> bool {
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
        let serial = device.serial.clone();
        if run {
            mode.post(|mode, cx| mode.run_on_phone(cx, Some(serial)));
        } else if watch {
            mode.post(|mode, cx| mode.watch_phone(cx, serial));
        }
        run || watch
    });
    if let Some(advice) = advice {
        widgets::message(ui, Icon::TriangleAlert, theme::warning(), &format!("It is {advice}"));
    }
    chosen
}

pub struct Connect {
    pub address: String,
    pub mode: Callbacks<PlayMode>,
}

impl Dialog for Connect {
    fn show(&mut self, ui: &mut Ui, _: &mut Context) -> Answer {
        let text = &mut self.address;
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
            self.mode.post(|mode, cx| mode.link(cx, Link::desktop(address)));
        }
        answer
    }
}
