//! The graph of frames against the display's budget.

use std::ops::Range;

use eframe::egui::{self, Align2, Color32, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use tickloft_player::profile::Capture;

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
        // The scale is the budget, doubled until most frames fit.
        let scale =
            (self.summary.interval_ms.p95 / budget / 1.2).log2().ceil().clamp(0.0, 8.0).exp2() * budget;
        let y = |ms: f64| plot.bottom() - (ms / (scale * 1.6)).min(1.0) as f32 * plot.height();
        let width =
            plot.width() / range.len().max(LEAST_SPAN * 2).min(self.span.unwrap_or(USUAL_SPAN)) as f32;
        let x = |at: usize| plot.right() - (range.end as f32 - at as f32) * width;
        let mut bars = egui::Mesh::default();
        let mut bar = |at, nanos, color: Color32, least: f32| {
            let top = y(ms(nanos)).min(plot.bottom() - 1.0);
            let rect = Rect::from_min_max(pos2(x(at), top), pos2(x(at) + width.max(least), plot.bottom()));
            bars.add_colored_rect(rect, color);
        };
        for at in range.clone() {
            // A frame that waits for the display lasts about one budget, and is not late until well after it.
            match capture.length_ns(at) {
                late if ms(late) > budget * 1.5 => bar(at, late, theme::danger(), 1.0),
                length => bar(at, length, theme::selected(), 0.0),
            }
            bar(at, frames[at].stats.cpu_ns, theme::accent(), 0.0);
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
            rule(scale, format!("{scale:.0} ms"), theme::GUIDE);
        }
        rule(budget, format!("{budget:.1} ms: the budget at {:.0} Hz", 1000.0 / budget), theme::warning());

        // Bars are too thin to point at exactly, so pick the slowest frame near the pointer.
        let near =
            |pointer: egui::Pos2| range.clone().filter(move |&at| (x(at) - pointer.x).abs() <= 3.0 + width);
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let hovered = pointer.and_then(|pointer| near(pointer).max_by_key(|&at| capture.length_ns(at)));
        for (at, color) in [(hovered, theme::strong()), (picked, theme::OUTLINE)] {
            at.map(|at| painter.vline(x(at) + width / 2.0, plot.y_range(), Stroke::new(1.0, color)));
        }
        self.steer(ui, &response, capture, range.end, width);
        if self.end.is_some() {
            let corner =
                Rect::from_min_max(plot.right_top() - vec2(160.0, 0.0), plot.right_top() + vec2(0.0, 24.0));
            let back = |ui: &mut Ui| widgets::button(ui, Icon::Activity, "Back to all frames").clicked();
            if widgets::within(ui, corner, |ui| widgets::from_right(ui, back)) {
                (self.end, self.picked) = (None, None);
            }
        }
        let at = hovered?;
        let tip = format!(
            "Tick {}: {:.2} ms, of which {:.2} ms on the CPU (the bright part).\nClick to see that tick. Drag to go \
             back in the run, and scroll to zoom. A dot marks an overflow.",
            frames[at].stats.tick,
            ms(capture.length_ns(at)),
            ms(frames[at].stats.cpu_ns)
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
