//! The graph of frames: each one's work as a stack of groups, and if it is asked for, its waiting.

use std::ops::Range;

use eframe::egui::{self, Align2, Color32, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use tickloft_player::profile::Capture;

use super::groups::Group;
use super::{Profiler, USUAL_SPAN, WIDEST_SPAN, ms};
use crate::ui::{theme, widgets};

/// The fewest frames across the graph, so that the first ones are not drawn huge.
const LEAST_SPAN: usize = 75;

impl Profiler {
    /// Draws the graph. Returns the index of the frame that was clicked.
    pub(super) fn graph(
        &mut self,
        ui: &mut Ui,
        source: &str,
        capture: &Capture,
        range: Range<usize>,
        picked: Option<usize>,
    ) -> Option<usize> {
        let frames = &capture.frames;
        let (whole, response) =
            ui.allocate_exact_size(ui.available_size().max(vec2(60.0, 40.0)), Sense::click_and_drag());
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Figure, true, format!("Graph of {} frames from {source}", frames.len()))
        });
        let (painter, plot) = (ui.painter_at(whole), whole.shrink(4.0));
        painter.rect_filled(whole, theme::RADIUS, theme::sunken());

        let budget = capture.budget_ms();
        // The scale is the budget, doubled or halved until most frames just fit.
        let (usual, halvings) = match self.shows_waiting {
            true => (self.summary.interval_ms.p95, 0.0),
            false => (self.costs.usual_work, 8.0),
        };
        let scale = (usual / budget / 1.2).log2().ceil().clamp(-halvings, 8.0).exp2() * budget;
        let y = |ms: f64| plot.bottom() - (ms / (scale * 1.6)).min(1.0) as f32 * plot.height();
        let width =
            plot.width() / range.len().max(LEAST_SPAN * 2).min(self.span.unwrap_or(USUAL_SPAN)) as f32;
        let x = |at: usize| plot.right() - (range.end as f32 - at as f32) * width;
        let mut bars = egui::Mesh::default();
        // Where several frames share a point, the slowest stands for them.
        let (groups, each) = (Group::of_lines(&capture.lines), (1.0 / width).ceil().max(1.0) as usize);
        for first in (range.start - range.start % each..range.end).step_by(each) {
            let shared = first.max(range.start)..range.end.min(first + each);
            let across = x(shared.start)..=x(shared.end);
            let Some(at) = shared.max_by_key(|&at| capture.length_ns(at)) else { continue };
            let mut bar = |from: u64, to: u64, color: Color32| {
                bars.add_colored_rect(Rect::from_x_y_ranges(across.clone(), y(ms(to))..=y(ms(from))), color);
            };
            // A frame that waits for the display lasts about one budget, and is not late until well after it.
            match capture.length_ns(at) {
                late if ms(late) > budget * 1.5 => bar(0, late, theme::danger().gamma_multiply(0.45)),
                length if self.shows_waiting => bar(0, length, Group::Waiting.color()),
                _ => {}
            }
            let (sums, mut top) = (Group::sums(&groups, &frames[at].lines), 0);
            for group in Group::WORK {
                bar(top, top + sums[group as usize], group.color());
                top += sums[group as usize];
            }
        }
        painter.add(bars);
        for at in range.clone().filter(|&at| frames[at].refused > 0) {
            painter.circle_filled(pos2(x(at) + width / 2.0, plot.top() + 3.0), 2.0, theme::warning());
        }
        let rule = |ms: f64, text: String, color| {
            painter.hline(plot.x_range(), y(ms), Stroke::new(1.0, color));
            let label = painter.layout_no_wrap(text, theme::small(), theme::text());
            let at = Align2::LEFT_BOTTOM.anchor_size(pos2(plot.left() + 2.0, y(ms) - 2.0), label.size());
            painter.rect_filled(at.expand(1.0), 2, theme::sunken().gamma_multiply(0.8));
            painter.galley(at.min, label, theme::text());
        };
        if scale > budget * 3.0 {
            rule(scale, format!("{scale:.0} ms"), theme::weak());
        }
        if scale < budget {
            rule(scale, format!("{scale:.2} ms: 1/{:.0} of the budget", budget / scale), theme::weak());
        } else {
            rule(
                budget,
                format!("{budget:.1} ms: the budget at {:.0} Hz", 1000.0 / budget),
                theme::warning(),
            );
        }

        // Bars are too thin to point at exactly, so pick the slowest frame near the pointer.
        let near =
            |pointer: egui::Pos2| range.clone().filter(move |&at| (x(at) - pointer.x).abs() <= 3.0 + width);
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let hovered = pointer.and_then(|pointer| near(pointer).max_by_key(|&at| capture.length_ns(at)));
        for (at, color) in [(hovered, theme::strong()), (picked, theme::OUTLINE)] {
            at.map(|at| painter.vline(x(at) + width / 2.0, plot.y_range(), Stroke::new(1.0, color)));
        }
        self.steer(ui, &response, capture, range.end, width);
        let corner =
            Rect::from_min_max(plot.right_top() - vec2(200.0, 0.0), plot.right_top() + vec2(0.0, 24.0));
        widgets::within(ui, corner, |ui| {
            widgets::from_right(ui, |ui| {
                let about = "Show whole frames, with their waiting, against the display's budget";
                let waiting = widgets::tool(ui, Icon::Hourglass, "Show waiting", self.shows_waiting);
                self.shows_waiting ^= waiting.on_hover_text(about).clicked();
                if self.end.is_some() && widgets::button(ui, Icon::Activity, "Back to all frames").clicked() {
                    (self.end, self.picked) = (None, None);
                }
            })
        });
        let at = hovered?;
        let sums = Group::sums(&groups, &frames[at].lines);
        let mut costliest = Group::WORK;
        costliest.sort_by_key(|&group| std::cmp::Reverse(sums[group as usize]));
        let parts =
            costliest[..3].iter().map(|&it| format!("{}: {:.2} ms\n", it.name(), ms(sums[it as usize])));
        let tip = format!(
            "Tick {}: {:.2} ms of work in {:.2} ms.\n{}Click to see that tick. Drag to go back in the run, and scroll to \
             zoom. A dot marks an overflow, and red a late frame.",
            frames[at].stats.tick,
            ms(Group::work(&sums)),
            ms(capture.length_ns(at)),
            String::from_iter(parts),
        );
        hovered.filter(|_| response.on_hover_text_at_pointer(tip).clicked())
    }

    /// Zooms and pans the graph. `end` is just past its last frame, and `width` is one frame's width.
    fn steer(&mut self, ui: &Ui, response: &egui::Response, capture: &Capture, end: usize, width: f32) {
        let (span, len) = (self.span.unwrap_or(USUAL_SPAN), capture.frames.len());
        let scrolled = if response.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
        if scrolled != 0.0 {
            self.span = Some(
                ((span as f32 * (-scrolled / 200.0).exp()).round() as usize).clamp(LEAST_SPAN, WIDEST_SPAN),
            );
        }
        if response.dragged() {
            let end = (end as f32 - response.drag_delta().x / width).round() as usize;
            self.end = Some(capture.frames[end.clamp(span.min(len), len) - 1].stats.number);
        }
    }
}
