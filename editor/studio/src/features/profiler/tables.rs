//! The profiler's side: the frame's lines, the GPU's passes, the scripts, the hitches, and two runs side by side.

use eframe::egui::{Align2, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use tickloft_player::profile::{Capture, Hitch, Summary};

use super::cost_table::Shown;
use super::{Profiler, Tab, place};
use crate::context::requests::ShellHandle;
use crate::context::runs::Runs;
use crate::ui::table::{self, Column};
use crate::ui::{theme, widgets};

pub(super) const MOST_HITCHES: usize = 500;
const HITCH_HEIGHT: f32 = 36.0;

const COMPARED: [Column; 4] = [
    Column::text("Whole runs", 70.0, "Times are in milliseconds, and a line's is its mean"),
    Column::number("This", 58.0, "The run that is shown"),
    Column::number("Other", 58.0, "The run that it is compared with"),
    Column::number("Change", 58.0, "From the other run to this one"),
];

/// The whole of the shown run against the whole of another, as they stood when it was chosen.
pub(super) struct Comparison {
    name: String,
    rows: Vec<(String, f64, f64)>,
}

impl Profiler {
    /// Draws the tables. Returns the index of the frame whose hitch was clicked.
    pub(super) fn tables(
        &mut self,
        ui: &mut Ui,
        shell: &mut ShellHandle,
        runs: &Runs,
        capture: &Capture,
        picked: Option<usize>,
    ) -> Option<usize> {
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 4.0);
            ui.selectable_value(&mut self.tab, Tab::Lines, "Lines");
            ui.selectable_value(&mut self.tab, Tab::Passes, "Passes");
            ui.selectable_value(&mut self.tab, Tab::Scripts, "Script costs");
            ui.selectable_value(&mut self.tab, Tab::Hitches, format!("Hitches {}", self.hitches.len()))
                .accessible_name("Hitches");
            ui.selectable_value(&mut self.tab, Tab::Compare, "Compare");
        });
        let costs = &self.costs;
        let lines = Shown {
            costs: &costs.lines,
            apart: Some(&costs.waiting),
            whole: costs.work,
            is_one_frame: picked.is_some(),
            is_unfolded: false,
        };
        match self.tab {
            Tab::Lines => drop(self.table.show(ui, &lines)),
            Tab::Passes if costs.passes.is_empty() => {
                ui.weak("The GPU's passes were not timed in these frames. That needs a device with timestamp queries.");
            }
            Tab::Passes => drop(
                self.table.show(ui, &Shown { costs: &costs.passes, apart: None, whole: costs.gpu, ..lines }),
            ),
            Tab::Scripts if costs.scripts.is_empty() => drop(ui.weak("No script ran in these frames.")),
            Tab::Scripts => {
                let scripts = Shown { costs: &costs.scripts, apart: None, is_unfolded: true, ..lines };
                self.table.show(ui, &scripts).into_iter().for_each(|place| shell.go_to(&place));
            }
            Tab::Hitches => {
                return self
                    .hitch_list(ui)
                    .map(|number| place(capture, number).min(capture.frames.len() - 1));
            }
            Tab::Compare => self.compare(ui, runs, capture),
        }
        None
    }

    /// Returns the number of the frame that was clicked.
    fn hitch_list(&self, ui: &mut Ui) -> Option<u64> {
        if self.hitches.is_empty() {
            ui.weak("No frame of this run has made the display miss a refresh.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut clicked = None;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            HITCH_HEIGHT,
            self.hitches.len(),
            |ui, rows| {
                for (number, hitch) in &self.hitches[rows] {
                    let (rect, response) =
                        ui.allocate_exact_size(vec2(ui.available_width(), HITCH_HEIGHT), Sense::click());
                    if self.picked == Some(*number) || response.hovered() {
                        let fill =
                            if self.picked == Some(*number) { theme::selected() } else { theme::control() };
                        ui.painter().rect_filled(rect, theme::RADIUS, fill);
                    }
                    let (title, why, inner) =
                        (format!("Tick {}", hitch.tick), explanation(hitch), rect.shrink2(vec2(6.0, 3.0)));
                    widgets::paint_text(
                        ui,
                        inner,
                        Align2::LEFT_TOP,
                        &title,
                        theme::bold(12.5),
                        theme::strong(),
                    );
                    widgets::paint_text(
                        ui,
                        inner,
                        Align2::RIGHT_TOP,
                        &format!("{:.1} ms", hitch.ms),
                        theme::body(),
                        theme::error(),
                    );
                    widgets::paint_text(
                        ui,
                        inner,
                        Align2::LEFT_BOTTOM,
                        &why.join("; "),
                        theme::small(),
                        theme::weak(),
                    );
                    let spoken = || format!("Hitch at tick {}: {}", hitch.tick, why.join("; "));
                    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, spoken()));
                    clicked = response.on_hover_text(why.join("\n")).clicked().then_some(*number).or(clicked);
                }
            },
        );
        clicked
    }

    fn compare(&mut self, ui: &mut Ui, runs: &Runs, capture: &Capture) {
        let mut others = runs.shelf.iter().rev().filter(|(_, other)| other.run != capture.run).peekable();
        if others.peek().is_none() {
            ui.weak("Runs that have ended, and captures that you open, can be compared with this one here.");
            return;
        }
        let name = self.comparison.as_ref().map_or("Choose a run", |comparison| &comparison.name).to_owned();
        let picker =
            widgets::combo("other").width(ui.available_width()).selected_text(name).show_ui(ui, |ui| {
                for (name, other) in others {
                    if ui.selectable_label(false, name).clicked() {
                        self.comparison = Some(Comparison::of(name, capture, other));
                    }
                }
            });
        picker.response.accessible_name("Compare with");
        let Some(comparison) = &self.comparison else { return };
        ui.spacing_mut().item_spacing.y = 0.0;
        table::header(ui, &COMPARED);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (at, (name, this, other)) in comparison.rows.iter().enumerate() {
                let cells = table::row(ui, &COMPARED, 19.0, at % 2 == 0);
                let figure = |it: f64| {
                    if it.fract() == 0.0 || it >= 100.0 { format!("{it:.0}") } else { format!("{it:.3}") }
                };
                table::text(ui, cells[0], name, theme::text());
                table::number(ui, cells[1], &figure(*this), theme::text());
                table::number(ui, cells[2], &figure(*other), theme::weak());
                if *other > 0.0 {
                    // Less is better in every row.
                    let change = (this / other - 1.0) * 100.0;
                    let color = if change.abs() < 5.0 {
                        theme::weak()
                    } else if change < 0.0 {
                        theme::good()
                    } else {
                        theme::error()
                    };
                    table::number(ui, cells[3], &format!("{change:+.0}%"), color);
                }
                let row = ui.interact(cells[0], ui.make_persistent_id(at), Sense::hover());
                let spoken = || format!("{name}: {} against {}", figure(*this), figure(*other));
                row.widget_info(|| WidgetInfo::labeled(Role::Label, true, spoken()));
            }
        });
    }
}

impl Comparison {
    fn of(name: &str, this: &Capture, other: &Capture) -> Self {
        let [this, other] = [this, other].map(|capture| figures(&capture.summary(0..capture.frames.len())));
        let row = |(name, value): (String, f64)| {
            let theirs = other.iter().find(|(theirs, _)| *theirs == name).map_or(0.0, |(_, value)| *value);
            (value > 0.0 || theirs > 0.0).then_some((name, value, theirs))
        };
        Self { name: name.to_owned(), rows: this.into_iter().filter_map(row).collect() }
    }
}

fn figures(summary: &Summary) -> Vec<(String, f64)> {
    let whole = [
        ("Frame p50", summary.interval_ms.p50),
        ("Frame p99", summary.interval_ms.p99),
        ("Worst frame", summary.interval_ms.max),
        ("CPU p50", summary.cpu_ms.p50),
        ("CPU p99", summary.cpu_ms.p99),
        ("GPU p50", summary.gpu_ms.as_ref().map_or(0.0, |gpu| gpu.p50)),
        ("Missed refreshes", summary.missed_refreshes as f64),
        ("Most sprites", summary.sprites.into()),
        ("Most draw calls", summary.draw_calls.into()),
    ];
    let lines = summary.lines.iter().map(|line| (line.name.clone(), line.mean_ms));
    let scripts = summary.scripts.iter().map(|script| (format!("script {}", script.name), script.mean_ms));
    let passes = summary.passes.iter().map(|pass| (format!("GPU {}", pass.name), pass.mean_ms));
    let whole = whole.into_iter().map(|(name, value)| (name.to_owned(), value));
    whole.chain(lines).chain(passes).chain(scripts).collect()
}

fn explanation(hitch: &Hitch) -> Vec<String> {
    let lines = hitch
        .lines
        .iter()
        .map(|it| format!("{} took {:.1} ms, and usually {:.1}", it.name, it.ms, it.usual_ms));
    hitch.reasons.iter().map(ToString::to_string).chain(lines).collect()
}
