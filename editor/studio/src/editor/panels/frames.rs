//! Frame times: the graph, its percentiles and the frame's lines. The same for Play and for a linked player.

use eframe::egui::{
    self, Align2, Color32, Rect, RichText, Role, ScrollArea, Sense, Stroke, Ui, UiBuilder, WidgetInfo, pos2,
};
use lucide_icons::Icon;
use tickloft_player::link::Status;
use tickloft_player::{Report, Timings};
use tickloft_shared::link::FrameStats;

use super::table::{self, Column};
use crate::editor::actions::Action;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};

/// Figures that changed with every frame could not be read.
const REPORT_SECONDS: f64 = 0.25;
/// The fewest frames across the graph, so that the first ones are not drawn huge.
const SPAN: usize = 150;

const SUMMARY: [Column; 4] = [
    Column::text("Line", 70.0, "The parts of a frame, in order"),
    Column::number("Mean", 52.0, "Milliseconds"),
    Column::number("p99", 52.0, "Milliseconds that 99% of frames stay within"),
    Column::number("Share", 52.0, "Of the mean frame"),
];
const ONE_FRAME: [Column; 4] = [
    Column::text("Line", 70.0, "The parts of this frame, in order"),
    Column::number("Here", 52.0, "Milliseconds in this frame"),
    Column::number("Mean", 52.0, "Milliseconds in the mean frame"),
    Column::number("Share", 52.0, "Of this frame"),
];

#[derive(Default)]
pub struct Frames {
    report: Report,
    /// When it was made, and the run and the last frame that it covers.
    reported: (f64, u64, u64),
    /// The graph as it was when a frame was clicked, and that frame's place in it.
    held: Option<(Timings, usize)>,
}

fn ms(nanos: u64) -> f32 {
    nanos as f32 / 1e6
}

impl Frames {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some((_, timings)) = workspace.live.timings() else {
            let advice = "Play the scene here, or run the game on a phone, to see what each frame costs.";
            return widgets::empty_state(ui, Icon::Activity, "No game is running", advice, |ui| {
                Action::Connect.button(ui, workspace)
            });
        };
        self.held.take_if(|(held, _)| held.scene().run != timings.scene().run);
        self.source(ui, workspace);
        let held = self.held.take();
        let Some((name, live)) = workspace.live.timings() else { return };
        let (timings, picked) = held.as_ref().map_or((live, None), |(held, at)| (held, Some(*at)));
        let Some(last) = timings.frames().back() else {
            return widgets::empty_state(
                ui,
                Icon::Activity,
                "No frames yet",
                "The graph starts with the game's first frame.",
                |_| {},
            );
        };
        let (now, covers) = (ui.input(|input| input.time), (timings.scene().run, last.number));
        if covers != (self.reported.1, self.reported.2) {
            match covers.0 != self.reported.1 || now - self.reported.0 >= REPORT_SECONDS {
                true => (self.report, self.reported) = (timings.report(), (now, covers.0, covers.1)),
                false => ui.ctx().request_repaint_after_secs(REPORT_SECONDS as f32),
            }
        }
        let whole = ui.available_rect_before_wrap();
        let (left, right) =
            whole.split_left_right_at_x(whole.right() - (whole.width() * 0.3).clamp(268.0, 360.0));
        self.lines(&mut ui.new_child(UiBuilder::new().max_rect(right).id_salt("lines")), timings, picked);
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(left.with_max_x(left.right() - 10.0)));
        self.figures(ui, timings, picked);
        self.held = match self.graph(ui, name, timings, picked) {
            Some(at) => Some((timings.clone(), at)),
            None => held,
        };
    }

    /// Which player it is, and how the link to it stands.
    fn source(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        widgets::from_right(ui, |ui| {
            if workspace.live.link.is_some() {
                Action::Disconnect.button(ui, workspace);
            }
            let live = &mut workspace.live;
            if live.link.is_some() && live.play.is_some() {
                ui.selectable_value(&mut live.prefers_link, true, "Linked");
                ui.selectable_value(&mut live.prefers_link, false, "Editor");
            }
            if self.held.is_some() && widgets::button(ui, Icon::Activity, "Back to all frames").clicked() {
                self.held = None;
            }
            let Some((name, timings)) = live.timings() else { return };
            let (color, state) = match live.shown_link().map(|link| link.status()) {
                Some(status @ Status::Waiting(_)) => (theme::WARNING, status.to_string()),
                Some(Status::Rejected(why)) => (theme::ERROR, why),
                _ if !live.is_running() => (theme::WEAK, "ended".into()),
                _ => {
                    let display = timings
                        .display()
                        .map(|it| format!("  ·  {} × {}  ·  {}", it.size[0], it.size[1], it.gpu));
                    (theme::GOOD, format!("{}{}", timings.scene().scene, display.unwrap_or_default()))
                }
            };
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let (dot, _) = ui.allocate_exact_size(egui::vec2(12.0, 12.0), Sense::hover());
                ui.painter().circle_filled(dot.center(), 4.0, color);
                ui.label(widgets::bold(name));
                ui.add(egui::Label::new(RichText::new(state).weak()).truncate());
            });
        });
    }

    fn figures(&self, ui: &mut Ui, timings: &Timings, picked: Option<usize>) {
        let report = &self.report;
        let time = |ms: f64| format!("{ms:.2} ms");
        let mut figures = match picked.map(|at| timings.frames()[at]) {
            Some(frame) => vec![
                ("Tick", frame.tick.to_string()),
                ("Frame", time(ms(frame.wall_ns).into())),
                ("CPU", time(ms(frame.cpu_ns).into())),
                ("Steps", frame.steps.to_string()),
                ("Spawns", frame.spawns.to_string()),
                ("Deaths", frame.deaths.to_string()),
                ("Sprites", frame.sprites.to_string()),
            ],
            None => vec![
                ("FPS", format!("{:.0}", usual_rate(timings))),
                ("Median", time(report.frame_ms.p50)),
                ("p99", time(report.frame_ms.p99)),
                ("Worst", time(report.frame_ms.max)),
                ("Sprites", report.sprites.to_string()),
                ("Draws", report.draw_calls.to_string()),
                ("Allocations", report.allocations.engine.to_string()),
            ],
        };
        figures.extend((report.dropped > 0).then(|| ("Lost", report.dropped.to_string())));
        let (mut rect, response) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), 32.0), Sense::hover());
        let needs = |(name, value): &(&str, String)| {
            (name.len() as f32 * 6.0).max(value.len() as f32 * 7.5).max(30.0)
        };
        let gap =
            ((rect.width() - figures.iter().map(needs).sum::<f32>()) / figures.len() as f32).clamp(4.0, 28.0);
        for figure @ (name, value) in &figures {
            let color = if *name == "Allocations" && report.allocations.engine > 0 {
                theme::ERROR
            } else {
                theme::STRONG
            };
            widgets::paint_text(ui, rect, Align2::LEFT_TOP, name, theme::small(), theme::WEAK);
            widgets::paint_text(ui, rect, Align2::LEFT_BOTTOM, value, theme::bold(12.5), color);
            rect.min.x += needs(figure) + gap;
        }
        let spoken =
            || figures.iter().map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(", ");
        response.widget_info(|| WidgetInfo::labeled(Role::Status, true, spoken()));
        response.on_hover_text(format!(
            "Over the last {} frames. Sprites and draw calls are the most in one frame. Allocations are the engine's, in \
             the whole run; wgpu and the platform made {} in these frames.",
            report.frames, report.allocations.graphics
        ));
    }

    /// Returns the place of the frame that was clicked.
    fn graph(&self, ui: &mut Ui, source: &str, timings: &Timings, picked: Option<usize>) -> Option<usize> {
        let frames = timings.frames();
        let (whole, response) =
            ui.allocate_exact_size(ui.available_size().max([60.0, 40.0].into()), Sense::click());
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Figure, true, format!("Graph of {} frames from {source}", frames.len()))
        });
        let (painter, plot) = (ui.painter_at(whole), whole.shrink(4.0));
        painter.rect_filled(whole, theme::RADIUS, theme::SUNKEN);

        let hertz = timings
            .display()
            .and_then(|display| display.granted_hz)
            .filter(|hertz| *hertz >= 1.0)
            .unwrap_or(60.0);
        let budget = 1000.0 / hertz;
        // The scale is the budget, halved or doubled until most frames fill the graph.
        let scale = (self.report.frame_ms.p99 as f32 / budget).log2().ceil().clamp(-6.0, 8.0).exp2() * budget;
        let y = |ms: f32| plot.bottom() - (ms / (scale * 1.3)).min(1.0) * plot.height();
        let width = plot.width() / SPAN.max(frames.len()) as f32;
        let x = |at: usize| plot.right() - (frames.len() - at) as f32 * width;
        let mut bars = egui::Mesh::default();
        let mut bar = |at, nanos, color: Color32, least: f32| {
            let top = y(ms(nanos)).min(plot.bottom() - 1.0);
            bars.add_colored_rect(
                Rect::from_min_max(pos2(x(at), top), pos2(x(at) + width.max(least), plot.bottom())),
                color,
            );
        };
        // A frame that waits for the display lasts about one budget, and is not late until well after it.
        let late = |frame: &FrameStats| ms(frame.wall_ns) > budget * 1.5 || ms(frame.cpu_ns) > budget;
        for (at, frame) in frames.iter().enumerate() {
            bar(at, frame.wall_ns, theme::SELECTED, 0.0);
            bar(at, frame.cpu_ns.min(frame.wall_ns), theme::ACCENT, 0.0);
        }
        for (at, frame) in frames.iter().enumerate().filter(|(_, frame)| late(frame)) {
            bar(at, frame.wall_ns, theme::ERROR, 1.0);
        }
        painter.add(bars);

        let rule = |ms: f32, text: String, color| {
            painter.hline(plot.x_range(), y(ms), Stroke::new(1.0, color));
            let label = painter.layout_no_wrap(text, theme::small(), theme::TEXT);
            let at = Align2::LEFT_BOTTOM.anchor_size(pos2(plot.left() + 2.0, y(ms) - 2.0), label.size());
            painter.rect_filled(at.expand(1.0), 2, theme::SUNKEN.gamma_multiply(0.8));
            painter.galley(at.min, label, theme::TEXT);
        };
        if scale != budget {
            rule(scale, format!("{scale:.2} ms"), theme::GUIDE);
        }
        if scale >= budget {
            rule(budget, format!("{budget:.1} ms: the budget at {hertz:.0} Hz"), theme::WARNING);
        }

        // Bars are thinner than a pointer is steady, so the slowest one nearby is meant.
        let near = |pointer: egui::Pos2| {
            (0..frames.len()).filter(move |&at| (x(at) - pointer.x).abs() <= 3.0 + width)
        };
        let hovered =
            response.hover_pos().and_then(|pointer| near(pointer).max_by_key(|&at| frames[at].wall_ns));
        for (at, color) in [(hovered, theme::STRONG), (picked, theme::OUTLINE)] {
            at.map(|at| painter.vline(x(at) + width / 2.0, plot.y_range(), Stroke::new(1.0, color)));
        }
        let frame = frames[hovered?];
        let tip = format!(
            "Tick {}: {:.2} ms, of which {:.2} ms on the CPU (the bright part).\nClick to hold the graph and see its lines.",
            frame.tick,
            ms(frame.wall_ns),
            ms(frame.cpu_ns)
        );
        hovered.filter(|_| response.on_hover_text_at_pointer(tip).clicked())
    }

    fn lines(&self, ui: &mut Ui, timings: &Timings, picked: Option<usize>) {
        let columns = if picked.is_some() { &ONE_FRAME } else { &SUMMARY };
        let here: Vec<_> = picked
            .iter()
            .flat_map(|&at| timings.lines(at))
            .map(|(_, nanos)| f64::from(nanos) / 1e6)
            .collect();
        ui.spacing_mut().item_spacing.y = 0.0;
        table::header(ui, columns);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (at, line) in self.report.lines.iter().enumerate() {
                let (first, second, share) = match here.get(at) {
                    Some(&ms) => (ms, line.mean_ms, ms / here.iter().sum::<f64>().max(f64::MIN_POSITIVE)),
                    None => (line.mean_ms, line.p99_ms, line.share),
                };
                let cells = table::row(ui, columns, 19.0, false);
                table::meter(ui, cells[0].union(cells[3]), share as f32, theme::ACCENT);
                table::text(ui, cells[0], &line.name, theme::TEXT);
                table::number(ui, cells[1], &format!("{first:.3}"), theme::TEXT);
                table::number(ui, cells[2], &format!("{second:.3}"), theme::WEAK);
                table::number(ui, cells[3], &format!("{:.0}%", share * 100.0), theme::WEAK);
            }
        });
    }
}

/// Frames a second, by the median interval, so that a pause does not count.
fn usual_rate(timings: &Timings) -> f32 {
    let recent = timings.frames().iter().rev().take(120);
    let mut intervals: Vec<_> = recent.map(|frame| frame.interval_ns).filter(|&nanos| nanos > 0).collect();
    intervals.sort_unstable();
    intervals.get(intervals.len() / 2).map_or(0.0, |&nanos| 1000.0 / ms(nanos))
}
