//! Draws a script: its colours, line numbers, matches and problems.

use std::ops::Range;
use std::sync::Arc;

use eframe::egui::text::{CCursor, LayoutJob, TextFormat};
use eframe::egui::{self, Align2, Color32, Galley, Pos2, Rect, Shape, Stroke, Ui, pos2, vec2};
use tickloft_project::Problem;

use super::language::Language;
use super::typing::Buffer;
use crate::ui::{theme, widgets};

/// The width of the line numbers.
pub const GUTTER: f32 = 54.0;

/// Caches the syntax highlighting of the last text that was laid out, with the colour of plain text in its theme.
#[derive(Default)]
pub struct Colours(Option<LayoutJob>, Color32);

impl Colours {
    pub fn lay_out(&mut self, ui: &Ui, language: Language, text: &str) -> Arc<Galley> {
        let is_current = |job: &LayoutJob| job.text == text && self.1 == theme::text();
        let job = self.0.take().filter(is_current).unwrap_or_else(|| coloured(language, text));
        self.1 = theme::text();
        ui.painter().layout_job(self.0.insert(job).clone())
    }
}

pub fn coloured(language: Language, text: &str) -> LayoutJob {
    let (mut job, mut done) = (LayoutJob::default(), 0);
    let mut add = |text: &str, color| {
        job.append(
            text,
            0.0,
            TextFormat { line_height: Some(18.0), ..TextFormat::simple(theme::code(), color) },
        );
    };
    for (span, kind) in language.highlight(text) {
        add(&text[done..span.start], theme::text());
        done = span.end;
        add(&text[span], theme::syntax(kind));
    }
    add(&text[done..], theme::text());
    job
}

/// A script as it lies on the screen.
pub struct Page<'a> {
    pub buffer: &'a Buffer,
    pub galley: &'a Galley,
    pub origin: Pos2,
}

impl Page<'_> {
    /// The rectangle of a span that lies on one line.
    pub fn rect(&self, span: Range<usize>) -> Rect {
        let text = &self.buffer.text;
        let place = |at| {
            self.galley.pos_from_cursor(CCursor::new(text[..text.floor_char_boundary(at)].chars().count()))
        };
        place(span.start).union(place(span.end)).translate(self.origin.to_vec2())
    }

    /// The first byte of the character that a point is on, if it is on one that can be seen.
    pub fn byte_at(&self, ui: &Ui, point: Pos2) -> Option<usize> {
        let nearest = self.galley.cursor_from_pos(point - self.origin).index.0;
        let mut beside = self.buffer.text.char_indices().skip(nearest.saturating_sub(1)).take(2);
        let is_under = |(at, letter): &(usize, char)| {
            !letter.is_whitespace() && self.rect(*at..at + letter.len_utf8()).contains(point)
        };
        beside.find(is_under).map(|(at, _)| at).filter(|_| point.x > ui.clip_rect().left() + GUTTER - 6.0)
    }

    /// What lies behind the text: the cursor's line, and what a search found.
    pub fn underlay(&self, clip: Rect, found: &[Range<usize>]) -> Shape {
        let cursor = self.rect(self.buffer.selection.end..self.buffer.selection.end);
        let line =
            Shape::rect_filled(Rect::from_x_y_ranges(clip.x_range(), cursor.y_range()), 0, theme::raised());
        let found = found
            .iter()
            .take(500)
            .map(|span| Shape::rect_filled(self.rect(span.clone()), 2, theme::OUTLINE.gamma_multiply(0.25)));
        Shape::Vec(self.buffer.selection.is_empty().then_some(line).into_iter().chain(found).collect())
    }

    pub fn gutter(&self, ui: &Ui, problems: &[Problem]) {
        let clip = ui.clip_rect();
        ui.painter().rect_filled(clip.with_max_x(clip.left() + GUTTER - 6.0), 0, theme::panel());
        let own = self.rect(self.buffer.selection.end..self.buffer.selection.end).center().y;
        for (number, row) in (1..).zip(&self.galley.rows) {
            let row = row.rect().translate(self.origin.to_vec2());
            let color = match problems.iter().find(|problem| problem.line == number) {
                _ if !row.y_range().intersects(clip.y_range()) => continue,
                Some(problem) => severity(problem),
                None if row.y_range().contains(own) => theme::text(),
                None => theme::code_comment(),
            };
            let corner = pos2(clip.left() + GUTTER - 12.0, row.top() + 2.0);
            ui.painter().text(corner, Align2::RIGHT_TOP, number, egui::FontId::monospace(12.0), color);
        }
    }

    /// Underlines each problem, with the first of a line spelled out after it.
    pub fn problems(&self, ui: &Ui, problems: &[Problem], response: &egui::Response) {
        for (at, problem) in problems.iter().enumerate().take(100).filter(|(_, problem)| problem.line > 0) {
            let line = self.buffer.line(problem.line);
            let within = |column: usize| (line.start + column).min(line.end);
            let rect = self
                .rect(problem.columns().map_or(line.clone(), |span| within(span.start)..within(span.end)));
            let (rect, color) = (rect.with_max_x(rect.right().max(rect.left() + 8.0)), severity(problem));
            let wave = (0..=(rect.width() / 2.0) as u32)
                .map(|at| rect.left_bottom() + vec2(at as f32 * 2.0, -2.0 - (at % 2) as f32 * 2.0));
            ui.painter().add(Shape::line(wave.collect(), Stroke::new(1.0, color)));
            let mut said = Rect::NOTHING;
            if problems[..at].iter().all(|earlier| earlier.line != problem.line) {
                let end = self.rect(line.end..line.end).right_top() + vec2(24.0, 0.0);
                let room = Rect::from_min_max(end, pos2(ui.clip_rect().right() - 12.0, rect.bottom() - 2.0));
                widgets::paint_text(
                    ui,
                    room,
                    Align2::LEFT_CENTER,
                    &problem.summary().replace('`', "'"),
                    theme::body(),
                    color.gamma_multiply(0.85),
                );
                said = room;
            }
            if response.hover_pos().is_some_and(|pointer| rect.contains(pointer) || said.contains(pointer)) {
                response.clone().on_hover_text_at_pointer(widgets::prose(&problem.summary(), theme::text()));
            }
        }
    }
}

fn severity(problem: &Problem) -> Color32 {
    if problem.is_error() { theme::error() } else { theme::warning() }
}
