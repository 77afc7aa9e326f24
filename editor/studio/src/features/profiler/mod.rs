//! The profiler: a run's frames, their figures, their lines and their hitches. The same for Play, a phone, a
//! desktop player and a saved capture.

mod captures;
mod cost_table;
mod costs;
mod graph;
mod groups;
mod header;
mod tables;

use std::ops::Range;

use eframe::egui::{self, Align2, Role, Sense, Ui, UiBuilder, WidgetInfo};
use lucide_icons::Icon;
use tickloft_player::profile::{Capture, Hitch, Summary};

use self::cost_table::CostTable;
use self::costs::Costs;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::requests::Request;
use crate::ui::{theme, widgets};

/// How often the summary is refreshed. Numbers that changed with every frame could not be read.
const REPORT_SECONDS: f64 = 0.3;
/// The frames across the graph, at first and at most.
const USUAL_SPAN: usize = 600;
const WIDEST_SPAN: usize = 9600;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Lines,
    Passes,
    Scripts,
    Hitches,
    Compare,
}

/// The profiler's view. It holds frames by number, since indices shift as a long run drops its oldest frames.
#[derive(Default)]
pub struct Profiler {
    run: u64,
    /// The last frame in the graph. With none, it follows the run.
    end: Option<u64>,
    span: Option<usize>,
    picked: Option<u64>,
    tab: Tab,
    table: CostTable,
    /// The graph shows whole frames against the display's budget, and not only their work.
    shows_waiting: bool,
    summary: Summary,
    costs: Costs,
    /// The frame that was picked when the costs were worked out.
    costed: Option<u64>,
    /// When the summary was made, and of which frames.
    summed: (f64, Range<u64>),
    /// The whole run's hitches, from newest to oldest, each with its frame's number.
    hitches: Vec<(u64, Hitch)>,
    /// The last frame that has been searched for hitches.
    searched: Option<u64>,
    comparison: Option<tables::Comparison>,
}

fn ms(nanos: u64) -> f64 {
    nanos as f64 / 1e6
}

/// The index of the first frame whose number is at least `number`.
fn place(capture: &Capture, number: u64) -> usize {
    capture.frames.partition_point(|frame| frame.stats.number < number)
}

impl Profiler {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let runs = &cx.runs;
        if !runs.is_playing() && runs.link.is_none() && runs.shelf.is_empty() {
            let advice = "Play the scene here, or run the game on a phone, to see what each frame costs.";
            return widgets::empty_state(ui, Icon::Activity, "No game is running", advice, |ui| {
                Command::Connect.button(ui, cx);
                header::captures(ui, cx);
            });
        }
        header::show(ui, cx);
        let Some((name, capture)) = cx.runs.shown().filter(|(_, capture)| !capture.frames.is_empty()) else {
            let advice = "The graph starts with the game's first frame.";
            return widgets::empty_state(ui, Icon::Activity, "No frames yet", advice, |_| {});
        };
        if self.run != capture.run {
            let Self { span, tab, table, shows_waiting, .. } = std::mem::take(self);
            *self = Self { run: capture.run, span, tab, table, shows_waiting, ..Self::default() };
        }
        let range = self.range(capture);
        let picked = self.picked.map(|number| place(capture, number)).filter(|&at| at < capture.frames.len());
        self.sum_up(ui, capture, range.clone(), picked);

        let whole = ui.available_rect_before_wrap();
        let (left, right) =
            whole.split_left_right_at_x(whole.right() - (whole.width() * 0.36).clamp(312.0, 460.0));
        let side = &mut ui.new_child(UiBuilder::new().max_rect(right).id_salt("tables"));
        let hitch = self.tables(side, &mut cx.shell, &cx.runs, capture, picked);
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(left.with_max_x(left.right() - 10.0)));
        self.figures(ui, capture, picked);
        let clicked = self.graph(ui, name, capture, range.clone(), picked);
        if let Some(at) = clicked.or(hitch) {
            let end = if range.contains(&at) {
                range.end
            } else {
                capture.frames.len().min(at + range.len() / 2 + 1)
            };
            let frame = capture.frames[at].stats;
            (self.picked, self.end) = (Some(frame.number), Some(capture.frames[end - 1].stats.number));
            cx.shell.request(Request::ShowTick(frame.tick));
        }
    }

    /// The indices of the frames in the graph. Never empty.
    fn range(&self, capture: &Capture) -> Range<usize> {
        let (span, len) = (self.span.unwrap_or(USUAL_SPAN), capture.frames.len());
        let end = self.end.map_or(len, |number| len.min(place(capture, number) + 1));
        end.saturating_sub(span)..end
    }

    fn sum_up(&mut self, ui: &Ui, capture: &Capture, range: Range<usize>, picked: Option<usize>) {
        let number = |at: usize| capture.frames[at].stats.number;
        let (now, covers) = (ui.input(|input| input.time), number(range.start)..number(range.end - 1) + 1);
        let newest = number(capture.frames.len() - 1);
        let is_same_pick = std::mem::replace(&mut self.costed, self.picked) == self.picked;
        if is_same_pick && covers == self.summed.1 && self.searched == Some(newest) {
            return;
        }
        if is_same_pick && self.searched.is_some() && now - self.summed.0 < REPORT_SECONDS {
            return ui.ctx().request_repaint_after_secs(REPORT_SECONDS as f32);
        }
        if covers != self.summed.1 || !is_same_pick {
            self.summary = capture.summary(range.clone());
            self.costs = Costs::of(capture, &self.summary, range, picked);
        }
        self.summed = (now, covers);
        // A frame's length is known only once the next has begun, so the last one is looked at again.
        let from = self.searched.replace(newest).unwrap_or(0);
        self.hitches.retain(|(number, _)| (capture.frames[0].stats.number..from).contains(number));
        let fresh = capture.hitches(place(capture, from)..capture.frames.len());
        self.hitches.splice(..0, fresh.into_iter().rev().map(|hitch| (number(hitch.index), hitch)));
        self.hitches.truncate(tables::MOST_HITCHES);
    }

    fn figures(&self, ui: &mut Ui, capture: &Capture, picked: Option<usize>) {
        let summary = &self.summary;
        let time = |ms: f64| format!("{ms:.2}");
        let unknown = || "not available".to_owned();
        let mut figures = match picked.map(|at| (at, &capture.frames[at])) {
            Some((at, frame)) => vec![
                ("Tick", frame.stats.tick.to_string()),
                ("Frame ms", time(ms(capture.length_ns(at)))),
                ("CPU", time(ms(frame.stats.cpu_ns))),
                ("GPU", frame.gpu_ns.map_or_else(unknown, |nanos| time(ms(nanos)))),
                ("Steps", frame.stats.steps.to_string()),
                ("Spawns", frame.stats.spawns.to_string()),
                ("Deaths", frame.stats.deaths.to_string()),
                ("Sprites", frame.stats.sprites.to_string()),
                ("Draws", frame.stats.draw_calls.to_string()),
            ],
            None => vec![
                ("FPS", format!("{:.0}", summary.fps)),
                ("1% low", format!("{:.0}", summary.low_1_percent)),
                ("Missed", summary.missed_refreshes.to_string()),
                ("p50 ms", time(summary.interval_ms.p50)),
                ("p95", time(summary.interval_ms.p95)),
                ("p99", time(summary.interval_ms.p99)),
                ("p99.9", time(summary.interval_ms.p999)),
                ("Worst", time(summary.interval_ms.max)),
                ("CPU", time(summary.cpu_ms.p50)),
                ("GPU", summary.gpu_ms.as_ref().map_or_else(unknown, |gpu| time(gpu.p50))),
                ("Steps", summary.steps.to_string()),
                ("Spawns", summary.spawns.to_string()),
                ("Deaths", summary.deaths.to_string()),
                ("Sprites", summary.sprites.to_string()),
                ("Draws", summary.draw_calls.to_string()),
                ("Allocations", summary.allocations.engine.to_string()),
            ],
        };
        figures.extend((capture.dropped > 0).then(|| ("Lost", capture.dropped.to_string())));
        // In a narrow panel, a third row of figures would take the graph's room.
        let is_narrow = ui.available_width() < 460.0;
        figures.retain(|(name, _)| !(is_narrow && matches!(*name, "p95" | "p99.9")));
        // Round widths up to pairs of digits, so that the layout seldom shifts as the numbers change.
        let width = |(name, value): &(&str, String)| {
            (name.len() as f32 * 6.4).max(value.len().next_multiple_of(2).max(4) as f32 * 7.0) + 10.0
        };
        let (room, mut at) = (ui.available_width(), egui::Vec2::ZERO);
        let places: Vec<_> = (figures.iter().map(width))
            .map(|width| {
                at = if at.x + width > room { egui::vec2(0.0, at.y + 32.0) } else { at };
                at.x += width;
                at - egui::vec2(width, 0.0)
            })
            .collect();
        let (rect, response) = ui.allocate_exact_size(egui::vec2(room, at.y + 30.0), Sense::hover());
        for ((name, value), at) in figures.iter().zip(places) {
            let bad = matches!(*name, "Allocations" | "Missed" | "Lost") && value != "0";
            let cell = egui::Rect::from_min_size(rect.min + at, egui::vec2(room - at.x, 29.0));
            widgets::paint_text(ui, cell, Align2::LEFT_TOP, name, theme::small(), theme::weak());
            let color = if bad { theme::error() } else { theme::strong() };
            widgets::paint_text(ui, cell, Align2::LEFT_BOTTOM, value, theme::bold(12.5), color);
        }
        let spoken =
            || figures.iter().map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(", ");
        response.widget_info(|| WidgetInfo::labeled(Role::Status, true, spoken()));
        response.on_hover_text(format!(
            "Of the {} frames in the graph. Percentiles are of the time from one frame to the next, and CPU and GPU \
             are medians. Missed counts refreshes that showed an old frame. Sprites and draws are the most in one \
             frame. Allocations are the engine's, in the whole run; wgpu and the platform made {} in these frames. \
             Lost counts frames that the link dropped.",
            summary.frames, summary.allocations.graphics
        ));
    }
}
