//! The console: what the editor and the running game have said. A click on a place goes there, and for a
//! fault to its tick too.

use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_debugger::Place;

use super::problems::entry;
use crate::context::Context;
use crate::context::debugging::DebugRequest;
use crate::context::log::{Level, Line};
use crate::context::requests::Request;
use crate::ui::{overflow, widgets};

/// The most lines listed. Lines wrap, so all of them have to be laid out in every frame.
const MOST_SHOWN: usize = 200;

#[derive(Default)]
pub struct Console {
    query: String,
    only_trouble: bool,
}

impl Console {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let lines = &mut cx.log.lines;
        if lines.is_empty() {
            let advice =
                "What scripts log, a running game's warnings, saves, reloads and exports are listed here.";
            return widgets::empty_state(ui, Icon::ScrollText, "Nothing has happened yet", advice, |_| {});
        }
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if widgets::icon_button(ui, Icon::Trash2, "Clear the console").clicked() {
                lines.clear();
            }
            let name = "Only warnings and errors";
            self.only_trouble ^=
                widgets::tool(ui, Icon::TriangleAlert, name, self.only_trouble).on_hover_text(name).clicked();
            widgets::search(ui, &mut self.query, "Search the console");
        });
        let wanted = |line: &&Line| {
            let place = line.cause.as_ref().map_or("", |cause| &cause.file);
            (!self.only_trouble || matches!(line.level, Level::Warning | Level::Error))
                && (widgets::matches(&line.text, &self.query) || widgets::matches(place, &self.query))
        };
        let (shown, mut chosen): (Vec<_>, _) = (lines.iter().filter(wanted).collect(), None);
        let mut followed = None;
        let earlier = shown.len().saturating_sub(MOST_SHOWN);
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            if earlier > 0 {
                ui.weak(format!("Search to find {earlier} earlier lines."));
            }
            for Line { level, text: said, cause, times, overflow } in &shown[earlier..] {
                let text = if *times > 1 { format!("{said}  (× {times})") } else { said.clone() };
                if let Some((run, overflow)) = overflow {
                    followed = overflow::line(ui, &text, *run, overflow).or(followed.take());
                } else if entry(ui, *level, cause.as_ref(), &text).is_some_and(|link| link.clicked()) {
                    chosen = cause.clone().map(|cause| (cause, *level, said.clone()));
                }
            }
        });
        followed.into_iter().for_each(|link| link.follow(cx));
        if let Some((cause, level, text)) = chosen {
            cx.shell.go_to(&cause);
            if matches!(level, Level::Warning | Level::Error) {
                let place = Place { file: cause.file, line: cause.line };
                cx.shell.request(Request::Debug(DebugRequest::Fault { place, text }));
            }
        }
    }
}
