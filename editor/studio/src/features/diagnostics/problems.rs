//! The project's problems. A click on one goes to its cause.

use eframe::egui::{Label, Response, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::Problem;
use tickloft_project::document::EntityId;

use crate::context::Context;
use crate::context::log::{Level, Location};
use crate::ui::{icons, theme, widgets};

/// The most problems listed. One mistake can cause thousands, and nobody reads that far.
const MOST_SHOWN: usize = 200;

pub fn show(ui: &mut Ui, cx: &mut Context) {
    if cx.baking.problems.is_empty() {
        let advice = "The project is checked after every edit. Errors and warnings appear here with their file and line.";
        return widgets::empty_state(ui, Icon::CircleCheck, "Nothing is wrong", advice, |_| {});
    }
    ui.weak(match cx.baking.errors() {
        0 => "Warnings do not stop the game from running.",
        _ => "The game cannot start until the errors are mended. Click a place to go there.",
    });
    let broken = cx.history.doc().broken_files();
    let (problems, mut chosen) = (&cx.baking.problems, None);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for problem in problems.iter().take(MOST_SHOWN) {
            let level = if problem.is_error() { Level::Error } else { Level::Warning };
            let place = Location::line(&problem.file, problem.line);
            let Some(link) = entry(ui, level, Some(&place), &problem.summary()) else { continue };
            let link = link.on_hover_ui(|ui| {
                ui.add(Label::new(RichText::new(problem.to_string()).monospace()).extend());
                if broken.contains(&problem.file) {
                    ui.weak("This is mended in the file's text. Click to open it in your text editor.");
                }
            });
            chosen = chosen.take().or(link.clicked().then(|| cause(problem)));
        }
        if problems.len() > MOST_SHOWN {
            ui.weak(format!("and {} more", problems.len() - MOST_SHOWN));
        }
    });
    match chosen {
        Some(cause) if broken.contains(&cause.file) => cx.open_externally(cause.file.as_ref()),
        Some(cause) => cx.shell.go_to(&cause),
        None => {}
    }
}

fn cause(problem: &Problem) -> Location {
    // Find the entity from the `id` in the problem's excerpt, since an entity's line starts with it.
    let text = problem.to_string();
    let entity = text.split_once("id: \"").and_then(|(_, rest)| EntityId::new(rest.split('"').next()?));
    Location { entity, ..Location::line(&problem.file, problem.line) }
}

/// One message. Returns the link to its place, if it has one.
pub(super) fn entry(ui: &mut Ui, level: Level, place: Option<&Location>, text: &str) -> Option<Response> {
    let (glyph, color) = icons::level(level);
    ui.spacing_mut().interact_size.y = 0.0;
    let row = ui.horizontal_top(|ui| {
        ui.label(widgets::icon(glyph).color(color));
        let link = place.map(|place| ui.link(place.to_string()));
        ui.add(Label::new(widgets::prose(text, theme::text())).wrap().selectable(true));
        link
    });
    ui.add_space(1.0);
    row.inner
}
