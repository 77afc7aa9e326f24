//! A pool's overflow as a line of links: to its budget, its tick and the script that caused it.

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_shared::link::{Cause, Overflow};

use super::{theme, widgets};
use crate::context::Context;
use crate::context::log::{Level, Location};
use crate::context::requests::Request;

/// A link that was clicked, with the run that had the overflow.
pub struct Followed(u64, Request);

impl Followed {
    pub fn follow(self, cx: &mut Context) {
        let Self(run, request) = self;
        if cx.runs.choose(run) || !matches!(request, Request::ShowTick(_)) {
            cx.shell.request(request);
        } else {
            cx.log.announce(Level::Warning, "That run is no longer kept.");
        }
    }
}

/// `text` leads to the pool's budget.
pub fn line(ui: &mut Ui, text: &str, run: u64, overflow: &Overflow) -> Option<Followed> {
    ui.spacing_mut().interact_size.y = 0.0;
    let row = ui.horizontal_wrapped(|ui| {
        ui.label(widgets::icon(Icon::TriangleAlert).color(theme::warning()));
        let budget = ui.link(text).on_hover_text("See its budget").clicked().then(|| {
            Followed(
                run,
                Request::ShowPool { scene: overflow.scene.to_string(), pool: overflow.pool.to_string() },
            )
        });
        ui.weak("first at");
        origin(ui, run, overflow).or(budget)
    });
    ui.add_space(1.0);
    row.inner
}

/// The tick and the cause.
pub fn origin(ui: &mut Ui, run: u64, Overflow { tick, cause, .. }: &Overflow) -> Option<Followed> {
    let mut request = ui
        .link(format!("tick {tick}"))
        .on_hover_text("See that tick")
        .clicked()
        .then_some(Request::ShowTick(*tick));
    match cause {
        Some(place @ Cause::Script { file, line }) => {
            ui.weak("from");
            if ui.link(place.to_string()).clicked() {
                request = Some(Request::GoTo(Location::line(file, *line)));
            }
        }
        Some(cause) => drop(ui.weak(format!("from {}", cause.to_string().replace('`', "")))),
        None => {}
    }
    request.map(|request| Followed(run, request))
}
