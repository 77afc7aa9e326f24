//! The project's problems and the console. In both, a click goes to the cause.

use eframe::egui::{Label, Response, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::Problem;
use tickloft_project::document::EntityId;

use crate::editor::log::{Cause, Level, Line};
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};

/// One slip can cause thousands, and nobody reads that far.
const MOST_SHOWN: usize = 200;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.baking.problems.is_empty() {
        let advice = "The project is checked after every edit. Errors and warnings appear here with their file and line.";
        return widgets::empty_state(ui, Icon::CircleCheck, "Nothing is wrong", advice, |_| {});
    }
    ui.weak(match workspace.baking.errors() {
        0 => "Warnings do not stop the game from running.",
        _ => "The game cannot start until the errors are mended. Click a place to go there.",
    });
    let broken = workspace.history.doc().broken_files();
    let (problems, mut chosen) = (&workspace.baking.problems, None);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for problem in problems.iter().take(MOST_SHOWN) {
            let level = if problem.is_error() { Level::Error } else { Level::Warning };
            let place = Cause::line(&problem.file, problem.line);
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
        Some(cause) if broken.contains(&cause.file) => workspace.open_outside(cause.file.as_ref()),
        Some(cause) => workspace.go_to(&cause),
        None => {}
    }
}

fn cause(problem: &Problem) -> Cause {
    // An entity's line starts with its id.
    let text = problem.to_string();
    let entity = text.split_once("id: \"").and_then(|(_, rest)| EntityId::new(rest.split('"').next()?));
    Cause { entity, ..Cause::line(&problem.file, problem.line) }
}

/// One message. Returns the link to its place, if it has one.
fn entry(ui: &mut Ui, level: Level, place: Option<&Cause>, text: &str) -> Option<Response> {
    let (glyph, color) = level.look();
    ui.spacing_mut().interact_size.y = 0.0;
    let row = ui.horizontal_top(|ui| {
        ui.label(widgets::icon(glyph).color(color));
        let link = place.map(|place| ui.link(place.to_string()));
        ui.add(Label::new(widgets::prose(text, theme::TEXT)).wrap().selectable(true));
        link
    });
    ui.add_space(1.0);
    row.inner
}

#[derive(Default)]
pub struct Console {
    query: String,
    only_trouble: bool,
}

impl Console {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let lines = &mut workspace.log.lines;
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
        let earlier = shown.len().saturating_sub(MOST_SHOWN);
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            if earlier > 0 {
                ui.weak(format!("Search to find {earlier} earlier lines."));
            }
            for Line { level, text, cause, times } in &shown[earlier..] {
                let text = if *times > 1 { format!("{text}  (× {times})") } else { text.clone() };
                if entry(ui, *level, cause.as_ref(), &text).is_some_and(|link| link.clicked()) {
                    chosen.clone_from(cause);
                }
            }
        });
        chosen.into_iter().for_each(|cause| workspace.go_to(&cause));
    }
}
