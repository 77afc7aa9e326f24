//! The list of recordings, with the failures first and what is wrong below each.

use eframe::egui::{self, Align, Label, Layout, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_shared::replay::ReplayError;

use super::runner::Status;
use super::{Outcome, Tests, recordings};
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::debugging::DebugRequest;
use crate::context::log::Location;
use crate::context::requests::Request;
use crate::ui::{theme, widgets};
use crate::wording;

/// The most problems that are listed of one recording. Later ones mostly follow from those.
const MOST_PROBLEMS: usize = 4;

enum Asked {
    Run(String),
    Bless(String),
}

pub fn show(ui: &mut Ui, tests: &mut Tests, cx: &mut Context) {
    let mut all = recordings(cx);
    toolbar(ui, tests, cx, &all);
    if let Some(why) = &tests.trouble {
        widgets::message(ui, Icon::CircleX, theme::error(), &format!("The tests did not run.\n{why}"));
    }
    if all.is_empty() {
        let advice =
            "A test is a recorded run. After each edit it is played again, and must come out the same.";
        return widgets::empty_state(ui, Icon::FlaskConical, "No tests yet", advice, |_| {});
    }
    all.sort_by_key(|(path, _)| {
        tests.results.get(path).map_or(Status::Passed, |outcome| outcome.tested.status)
    });
    let mut asked = None;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (path, name) in &all {
            let is_waiting = tests.run.as_ref().is_some_and(|run| run.waiting.contains(path));
            let outcome = tests.results.get(path);
            ui.push_id(path, |ui| {
                asked = row(ui, cx, (path, name), outcome, is_waiting).or(asked.take());
                let problems = outcome.into_iter().flat_map(|outcome| &outcome.tested.problems);
                problems.take(MOST_PROBLEMS).for_each(|it| problem(ui, cx, (path, name), it));
            });
        }
    });
    match asked {
        Some(Asked::Run(path)) => {
            let others =
                tests.run.take().into_iter().flat_map(|run| run.waiting).filter(|other| *other != path);
            tests.start(cx, [path.clone()].into_iter().chain(others).collect(), false);
        }
        Some(Asked::Bless(path)) => tests.bless(cx, &[path]),
        None => {}
    }
}

fn toolbar(ui: &mut Ui, tests: &mut Tests, cx: &mut Context, all: &[(String, String)]) {
    let outcomes = || all.iter().filter_map(|(path, _)| tests.results.get(path));
    let counts = [(Status::Passed, "passed"), (Status::Changed, "changed"), (Status::Failed, "failed")]
        .map(|(status, word)| (outcomes().filter(|outcome| outcome.tested.status == status).count(), word));
    let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}"));
    let counts = Vec::from_iter(counts).join(", ");
    let (color, state) = match &tests.run {
        _ if tests.recorder.is_on() => (theme::error(), "Recording. Stop the game to keep the test.".into()),
        Some(run) => (theme::weak(), format!("Running, with {} to go…", run.waiting.len())),
        None if outcomes().any(|outcome| outcome.revision != cx.history.revision()) => {
            (theme::weak(), format!("Before the last edit: {counts}"))
        }
        None if counts.is_empty() => (theme::weak(), String::new()),
        None => (theme::text(), format!("Tests: {counts}")),
    };
    widgets::from_right(ui, |ui| {
        [Command::BlessTests, Command::RunTests, Command::RecordTest]
            .into_iter()
            .for_each(|it| it.button(ui, cx));
        let mut follows = !tests.is_manual;
        ui.checkbox(&mut follows, "After each edit")
            .on_hover_text("Run them by themselves while this panel is in sight");
        tests.is_manual = !follows;
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(state).color(color)).truncate());
        });
    });
}

fn row(
    ui: &mut Ui,
    cx: &mut Context,
    (path, name): (&str, &str),
    outcome: Option<&Outcome>,
    is_waiting: bool,
) -> Option<Asked> {
    let is_current = outcome.is_some_and(|outcome| outcome.revision == cx.history.revision()) && !is_waiting;
    let (glyph, color, word) = match outcome.map(|outcome| outcome.tested.status) {
        Some(Status::Passed) => (Icon::CircleCheck, theme::good(), "passed"),
        Some(Status::Changed) => (Icon::TriangleAlert, theme::warning(), "changed"),
        Some(Status::Failed) => (Icon::CircleX, theme::error(), "failed"),
        None => (Icon::CircleDashed, theme::weak(), "has not run"),
    };
    widgets::from_right(ui, |ui| {
        let mut asked = None;
        if widgets::icon_button(ui, Icon::Play, &format!("Run {name}")).clicked() {
            asked = Some(Asked::Run(path.to_owned()));
        }
        if widgets::icon_button(ui, Icon::Bug, &format!("Debug {name}")).clicked() {
            cx.shell.request(Request::Debug(DebugRequest::Recording { path: path.to_owned(), tick: None }));
        }
        if outcome.is_some_and(|outcome| outcome.tested.blessed.is_some()) {
            let bless = ui
                .add_enabled(is_current, egui::Button::new("Bless"))
                .accessible_name(format!("Bless {name}"));
            if bless.on_hover_text("Hold it to the outcome that it has now").clicked() {
                asked = Some(Asked::Bless(path.to_owned()));
            }
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let glyph = if is_waiting { Icon::Hourglass } else { glyph };
            ui.label(widgets::icon(glyph).color(if is_current { color } else { theme::weak() }));
            ui.label(widgets::bold(name));
            let ticks = outcome.map(|it| wording::count(it.tested.ticks as usize, "tick", "ticks"));
            let notes = outcome.into_iter().flat_map(|it| &it.tested.notes).map(|&note| note.to_owned());
            let blame = outcome.and_then(|outcome| outcome.blame.clone());
            let ink = if blame.is_some() { color } else { theme::weak() };
            let facts = Vec::from_iter([word.to_owned()].into_iter().chain(blame).chain(ticks).chain(notes));
            ui.add(Label::new(RichText::new(facts.join("  ·  ")).color(ink)).truncate());
        });
        asked
    })
}

fn problem(ui: &mut Ui, cx: &mut Context, (path, _): (&str, &str), problem: &ReplayError) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.add_space(20.0);
        if problem.line > 0 && ui.link(format!("line {}", problem.line)).on_hover_text(path).clicked() {
            cx.shell.go_to(&Location::line(path, problem.line));
        }
        if let Some(tick) = problem.tick
            && ui.link(format!("tick {tick}")).on_hover_text("Open it in the debugger").clicked()
        {
            cx.shell
                .request(Request::Debug(DebugRequest::Recording { path: path.to_owned(), tick: Some(tick) }));
        }
        let help = problem.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        let text = wording::capitalised(&format!("{}{help}", problem.message));
        ui.add(Label::new(widgets::prose(&text, theme::text())).wrap().selectable(true));
    });
}
