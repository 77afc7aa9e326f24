//! The budgets panel, measuring the scenes' memory for it, and fitting budgets to recorded play.

mod fit_dialog;
mod panel;
mod pool_use;
mod rows;

use std::sync::Arc;

use eframe::egui::Ui;
use tickloft_shared::replay::Replay;

use self::fit_dialog::FitPreview;
use self::rows::SceneRows;
use crate::context::Context;
use crate::context::commands::{BudgetCommand, Commands};
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::context::tasks::callbacks::Callbacks;
use crate::context::tasks::{TaskKind, failed, finish};
use crate::operations::budgets::{self, Choice, Fitted, GROWTH_LIMIT, HEADROOM, Survey};
use crate::wording::count;

/// Every scene's pools and memory.
#[derive(Default)]
pub struct BudgetsPanel {
    survey: Option<Survey>,
    /// The document's revision when the survey was last asked for.
    revision: Option<u64>,
    rows: SceneRows,
    /// A scene that is shown in place of the one that the panel follows, for as long as that stays the same.
    pinned: Option<(String, String)>,
    /// A pool to scroll to.
    wanted: Option<String>,
    callbacks: Callbacks<Self>,
}

/// The running scene, or else the open one.
fn followed(cx: &Context) -> &str {
    cx.runs.running_scene().unwrap_or(&cx.history.focus.scene)
}

impl BudgetsPanel {
    /// The scene whose budgets are shown.
    fn scene(&mut self, cx: &Context) -> String {
        self.pinned.take_if(|(_, instead_of)| instead_of != followed(cx));
        self.pinned.as_ref().map_or(followed(cx), |(scene, _)| scene).to_owned()
    }

    fn pin(&mut self, cx: &Context, scene: String) {
        self.pinned = Some((scene, followed(cx).to_owned()));
    }

    pub fn show_pool(&mut self, cx: &mut Context, scene: String, pool: String) {
        self.pin(cx, scene);
        self.wanted = Some(pool);
        cx.shell.reveal(Panel::Budgets);
    }

    /// Measures the scenes again if the document has changed. While it has errors, the last figures stay.
    fn keep_surveyed(&mut self, cx: &mut Context) {
        let revision = Some(cx.history.revision());
        if self.revision == revision
            || cx.tasks.is_running(TaskKind::Survey)
            || cx.egui.dragged_id().is_some()
        {
            return;
        }
        self.revision = revision;
        let callbacks = self.callbacks.clone();
        let (bake, plugins) = (cx.baking.for_player(cx.history.project()), cx.host.plugins.clone());
        cx.tasks.spawn(TaskKind::Survey, move |_| {
            let survey = bake().ok().and_then(|baked| Survey::new(&baked, &plugins).ok());
            callbacks.finish(|budgets, _| budgets.survey = survey.or(budgets.survey.take()))
        });
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        panel::show(ui, self, cx);
    }

    pub fn update(&mut self, cx: &mut Context) {
        self.callbacks.clone().run(self, cx);
    }
}

impl Commands for BudgetsPanel {
    type Own = BudgetCommand;

    fn is_enabled(&self, _: BudgetCommand, cx: &Context) -> bool {
        !cx.tasks.is_running(TaskKind::Fit)
    }

    fn run(&mut self, command: BudgetCommand, cx: &mut Context) {
        match command {
            BudgetCommand::FitBudgets => fit_budgets(cx),
        }
    }
}

/// Plays `replays/` and the shown run, and offers to set each budget that they used to its demand plus headroom.
fn fit_budgets(cx: &mut Context) {
    let shown = cx
        .runs
        .shown()
        .and_then(|(name, capture)| Some((name.to_owned(), Arc::new(capture.replay()?.clone()))));
    let (bake, plugins) = (cx.baking.for_player(cx.history.project()), cx.host.plugins.clone());
    let project = cx.history.project().clone();
    cx.tasks.spawn(TaskKind::Fit, move |job| {
        let baked = bake()?;
        let mut runs = Vec::from_iter(shown);
        // Read recordings through the document, since a rename in them may not be saved yet.
        for path in project.recordings().map_err(|why| failed(format_args!("replays/: {why}")))? {
            let file = project.read_data(&path).map_err(|why| failed(format_args!("{path}: {why}")))?;
            let replay = Replay::from_bytes(&file).map_err(|why| failed(format_args!("{path}: {why}")))?;
            runs.push((path, Arc::new(replay)));
        }
        if runs.is_empty() {
            return Err(failed("Play the game first, or put a recording in replays/."));
        }
        let mut survey = Survey::new(&baked, &plugins).map_err(failed)?;
        for (name, replay) in &runs {
            job.step(format!("Playing {name}"))?;
            survey.play(name, replay, GROWTH_LIMIT, &|| job.check().is_err()).map_err(failed)?;
        }
        job.check()?;
        finish(move |cx| cx.shell.open_dialog(FitPreview::new(cx, survey, runs.len())))
    });
}

/// Makes the changes that the preview showed, as one edit.
fn apply_fit(cx: &mut Context, survey: &Survey, runs: usize) {
    let fitted = budgets::fit(cx.history.project(), survey, HEADROOM);
    let mut changed = 0;
    for pool in &fitted {
        if let Choice::Set(capacity) = pool.choice {
            changed += 1;
            let (name, scene, before) = (&pool.row.name, pool.scene, pool.row.budget.capacity);
            cx.log.add(Level::Info, format!("In {scene}, {name} goes from {before} to {capacity}."));
        }
    }
    let warnings = fit_warnings(survey, &fitted);
    let level = if warnings.is_empty() { Level::Success } else { Level::Warning };
    warnings.into_iter().for_each(|warning| cx.log.add(Level::Warning, warning));
    cx.edit("Fit budgets", None, |doc, _| budgets::apply(&fitted, doc));
    let (changed, runs) = (count(changed, "budget", "budgets"), count(runs, "run", "runs"));
    cx.log.announce(level, format!("Fitted {changed} to {runs}. The console lists them."));
}

/// What a fit leaves undone, and why.
fn fit_warnings(survey: &Survey, fitted: &[Fitted]) -> Vec<String> {
    let unbounded = fitted.iter().filter_map(|Fitted { scene, row, choice, .. }| {
        let Choice::Unbounded(capacity) = choice else { return None };
        Some(format!("In {scene}, {} still overflows at {capacity}. See that what it holds dies.", row.name))
    });
    let diverged = survey.diverged.iter().map(|recording| format!("{recording}.").replace('`', ""));
    diverged.chain(unbounded).collect()
}
