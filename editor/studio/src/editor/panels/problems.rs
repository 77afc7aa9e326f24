//! The project's problems, where a click goes to the cause, and the log.

use eframe::egui::{self, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::Problem;
use tickloft_project::document::EntityId;

use crate::editor::actions::Action;
use crate::editor::dock::Pane;
use crate::editor::history::Selection;
use crate::editor::log::{Level, place};
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};

/// One slip can cause thousands, and nobody reads that far.
const MOST_SHOWN: usize = 200;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.baking.problems.is_empty() {
        let advice = "The project is checked after every edit. Errors and warnings appear here with their file and line.";
        return widgets::empty_state(ui, Icon::CircleCheck, "Nothing is wrong", advice, |_| {});
    }
    widgets::from_right(ui, |ui| {
        Action::Reload.button(ui, workspace);
        let advice = match workspace.baking.errors() {
            0 => "Warnings do not stop the game from running.",
            _ => "The game cannot run until the errors are mended.",
        };
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.weak(advice));
    });
    let (problems, mut chosen) = (&workspace.baking.problems, None);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        for problem in problems.iter().take(MOST_SHOWN) {
            let (glyph, color) = if problem.is_error() { Level::Error } else { Level::Warning }.look();
            ui.horizontal_top(|ui| {
                ui.label(widgets::icon(glyph).color(color));
                if ui
                    .link(place(problem))
                    .on_hover_text(RichText::new(problem.to_string()).monospace())
                    .clicked()
                {
                    chosen = Some(problem.clone());
                }
                ui.add(egui::Label::new(problem.summary()).wrap().selectable(true));
            });
            ui.add_space(2.0);
        }
        if problems.len() > MOST_SHOWN {
            ui.weak(format!("and {} more", problems.len() - MOST_SHOWN));
        }
    });
    if let Some(problem) = chosen {
        go_to(workspace, &problem);
    }
}

fn go_to(workspace: &mut Workspace, problem: &Problem) {
    let file = problem.file.strip_suffix(".ron").unwrap_or_default();
    let (folder, name) =
        file.split_once('/').map_or((file, String::new()), |(folder, name)| (folder, name.to_owned()));
    let history = &mut workspace.history;
    history.focus.selection = match (folder, history.doc().scenes.get(&name)) {
        ("scenes", Some(scene)) => {
            // An entity's line starts with its id.
            let text = problem.to_string();
            let id = text.split_once("id: \"").and_then(|(_, rest)| EntityId::new(rest.split('"').next()?));
            let selection = Selection::of(id.filter(|&id| scene.entity(id).is_some()).into_iter().collect());
            history.focus.scene = name;
            selection
        }
        ("prefabs", _) => Selection::Prefab(name),
        ("effects", _) => Selection::Effect(name),
        ("atlases", _) => Selection::Atlas(name),
        ("tilesets", _) => Selection::TileSet(name),
        ("screens", _) => Selection::Screen(name),
        ("project", _) => Selection::Project,
        _ => return,
    };
    workspace.reveal.push(Pane::Inspector);
}

pub fn show_log(ui: &mut Ui, workspace: &mut Workspace) {
    let lines = &mut workspace.log.lines;
    if lines.is_empty() {
        let advice = "Saves, imports, exports and a running game's warnings are listed here.";
        return widgets::empty_state(ui, Icon::ScrollText, "Nothing has happened yet", advice, |_| {});
    }
    let (list, side) = ui.max_rect().split_left_right_at_x(ui.max_rect().right() - theme::ROW);
    if widgets::within(ui, side.with_max_y(side.top() + theme::ROW), |ui| {
        widgets::icon_button(ui, Icon::Trash2, "Clear the log")
    })
    .clicked()
    {
        lines.clear();
    }
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(list));
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        for (level, text) in lines {
            widgets::message(ui, level.look().0, level.look().1, text);
        }
    });
}
