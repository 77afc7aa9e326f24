//! Shows what a fit would do to the budgets, before it does.

use eframe::egui::{Grid, ScrollArea, Ui};
use lucide_icons::Icon;

use super::{apply_fit, fit_warnings};
use crate::context::Context;
use crate::context::requests::{Answer, Dialog};
use crate::operations::budgets::{self, Choice, Demand, HEADROOM, Survey};
use crate::ui::dialog::{buttons, heading};
use crate::ui::{theme, widgets};
use crate::wording::count;

pub struct FitPreview {
    survey: Survey,
    runs: usize,
    /// For each budget that would change, a cell for each of [`COLUMNS`].
    changes: Vec<[String; 5]>,
    warnings: Vec<String>,
}

const COLUMNS: [&str; 5] = ["Scene", "Pool", "Most used", "Now", "Fitted"];

impl FitPreview {
    pub(super) fn new(cx: &Context, survey: Survey, runs: usize) -> Self {
        let fitted = budgets::fit(cx.history.project(), &survey, HEADROOM);
        let changes = fitted.iter().filter_map(|pool| {
            let (Choice::Set(capacity), Demand::Exactly(demand)) = (pool.choice, pool.pool.demand) else {
                return None;
            };
            let [demand, now, then] =
                [demand, pool.row.budget.capacity, capacity].map(|number| number.to_string());
            Some([pool.scene.to_owned(), pool.row.name.clone(), demand, now, then])
        });
        let (changes, warnings) = (changes.collect(), fit_warnings(&survey, &fitted));
        Self { survey, runs, changes, warnings }
    }
}

impl Dialog for FitPreview {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        heading(ui, &format!("Fit budgets to {}?", count(self.runs, "run", "runs")));
        ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
            self.warnings
                .iter()
                .for_each(|warning| widgets::message(ui, Icon::TriangleAlert, theme::warning(), warning));
            if self.changes.is_empty() {
                ui.label("No budget would change.");
                return;
            }
            Grid::new("changes").striped(true).min_col_width(76.0).min_row_height(20.0).show(ui, |ui| {
                COLUMNS.into_iter().for_each(|title| _ = ui.weak(title));
                for [cells @ .., fitted] in &self.changes {
                    ui.end_row();
                    cells.iter().for_each(|cell| _ = ui.label(cell));
                    ui.colored_label(theme::strong(), fitted);
                }
                ui.end_row();
            });
        });
        let answer = buttons(ui, "Apply", !self.changes.is_empty(), |_| ());
        if answer == Answer::Confirmed {
            apply_fit(cx, &self.survey, self.runs);
        }
        answer
    }
}
