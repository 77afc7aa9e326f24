//! The Plot panel: a value over the whole run, and the search for the first tick at which a condition held.

use eframe::egui::Ui;
use egui_plot::{Corner, HoverPosition, Legend, Line, VLine};
use lucide_icons::Icon;
use tickloft_debugger::{Focus, Moment, Plot, Subject};

use super::session::Session;
use super::worker::Job;
use super::{answers, panel};
use crate::context::Context;
use crate::context::log::Level;
use crate::ui::{theme, widgets};
use crate::wording;

/// Across the view, samples are merged into so many columns. Each keeps its extremes, so no spike is lost.
const COLUMNS: f64 = 1500.0;

type Ask = fn(Moment, Focus, Subject) -> Job;

#[derive(Default)]
pub struct PlotView {
    value: String,
    condition: String,
    /// The label of the plot that was drawn last. Another one starts with all of it in view.
    drawn: String,
}

impl PlotView {
    pub fn show(&mut self, ui: &mut Ui, session: Option<&mut Session>, cx: &mut Context) {
        let Some(session) = session else {
            let advice =
                "Play the game, or debug a recording. Any value can then be plotted over the whole run.";
            return widgets::empty_state(ui, Icon::ChartLine, "There is no run yet", advice, |_| {});
        };
        ui.horizontal(|ui| {
            let width = (ui.available_width() - 150.0) / 2.0;
            let fields = [
                (&mut self.value, "Plot", "Value to plot", "player.position.y", answers::plot as Ask),
                (
                    &mut self.condition,
                    "First tick when",
                    "Condition to find",
                    "player.health < 2",
                    answers::first as Ask,
                ),
            ];
            for (text, title, name, hint, ask) in fields {
                ui.label(title);
                if widgets::entered(&widgets::text_field(ui, text, name, hint, width)) {
                    match Subject::parse(text) {
                        Ok(subject) => {
                            session.ask(cx, ask(session.moment(cx), session.focus.clone(), subject))
                        }
                        Err(why) => session.note = Some((Level::Warning, wording::capitalised(&why))),
                    }
                }
            }
        });
        panel::progress(ui, session);
        let Some(plot) = &session.plot else {
            ui.weak(
                "Enter an expression above, or right-click a value's question mark in Live or the Debugger.",
            );
            return;
        };
        let is_new = self.drawn != plot.subject.label;
        self.drawn.clone_from(&plot.subject.label);
        if let Some(tick) = graph(ui, plot, session.stop.as_ref().map(|stop| stop.moment.tick), is_new) {
            session.go_to(cx, Moment::end_of(tick));
        }
    }
}

/// Gives the tick that was clicked.
fn graph(ui: &mut Ui, plot: &Plot, stop: Option<u64>, is_new: bool) -> Option<u64> {
    let tick_at = |x: f64| (x.max(0.0) as u64).min(plot.last);
    let name_of = |number: f64| plot.names.iter().find(|name| name.0 == number).map(|name| name.1.clone());
    let words = |tick: u64| {
        let sample = plot.samples[..plot.samples.partition_point(|sample| sample.0 <= tick)].last()?.1?;
        let [x, y] = sample.map(|number| egui_plot::format_number(number, 3));
        Some(name_of(sample[0]).unwrap_or(if plot.is_vector { format!("({x}, {y})") } else { x }))
    };
    let mut graph = egui_plot::Plot::new("run")
        .legend(Legend::default().position(Corner::LeftTop))
        .grid_color(theme::border())
        .include_x(0.0)
        .include_x(plot.last as f64);
    graph = graph
        .allow_zoom([true, false])
        .allow_drag([true, false])
        .allow_scroll([true, false])
        .y_axis_min_width(36.0);
    if !plot.names.is_empty() {
        graph = graph.y_axis_formatter(|mark, _| name_of(mark.value).unwrap_or_default());
    }
    graph = graph.label_formatter(|hover| {
        let (HoverPosition::NearDataPoint { position, .. } | HoverPosition::Elsewhere { position }) = hover;
        let tick = tick_at(position.x);
        Some(format!("Tick {tick}: {}", words(tick).unwrap_or_else(|| "no value".into())))
    });
    let graph = if is_new { graph.reset() } else { graph };
    let shown = graph.show(ui, |graph| {
        let bounds = graph.plot_bounds();
        let view = if is_new { [0.0, plot.last as f64] } else { [bounds.min()[0], bounds.max()[0]] };
        let parts = [(".x", theme::accent()), (".y", theme::warning())];
        for (part, (suffix, color)) in parts.into_iter().enumerate().take(1 + usize::from(plot.is_vector)) {
            let name = format!("{}{}", plot.subject.label, if plot.is_vector { suffix } else { "" });
            for points in stretches(plot, part, view) {
                graph.line(Line::new(name.clone(), points).color(color).width(1.5).allow_band(false));
            }
        }
        stop.into_iter().for_each(|tick| graph.vline(VLine::new("", tick as f64).color(theme::strong())));
        graph.pointer_coordinate().map(|pointer| pointer.x)
    });
    let response =
        shown.response.accessible_name(format!("Plot of {} over {} ticks", plot.subject.label, plot.last));
    shown.inner.filter(|_| response.clicked()).map(tick_at)
}

/// A line of steps for each stretch of ticks that has a value.
fn stretches(plot: &Plot, part: usize, [left, right]: [f64; 2]) -> Vec<Vec<[f64; 2]>> {
    let width = ((right - left) / COLUMNS).max(1.0);
    let column = |tick: u64| ((tick as f64).clamp(left - width, right.max(left) + width) / width).floor();
    let (mut lines, mut line) = (Vec::new(), Vec::<[f64; 2]>::new());
    for merged in plot.samples.chunk_by(|a, b| a.1.is_some() == b.1.is_some() && column(a.0) == column(b.0)) {
        let (first, last) = (merged[0].0 as f64, merged[merged.len() - 1]);
        line.extend(line.last().map(|held| [first, held[1]]));
        let Some(held) = last.1 else {
            lines.extend((!line.is_empty()).then(|| std::mem::take(&mut line)));
            continue;
        };
        let points = || merged.iter().filter_map(|&(tick, sample)| Some([tick as f64, sample?[part]]));
        let by_height = |a: &[f64; 2], b: &[f64; 2]| a[1].total_cmp(&b[1]);
        let mut kept = Vec::from_iter(
            [points().next(), points().min_by(by_height), points().max_by(by_height)].into_iter().flatten(),
        );
        kept.sort_by(|a, b| a[0].total_cmp(&b[0]));
        kept.push([last.0 as f64, held[part]]);
        kept.dedup();
        line.extend(kept);
    }
    line.extend(line.last().map(|held| [plot.last as f64, held[1]]));
    lines.extend((!line.is_empty()).then_some(line));
    lines
}
