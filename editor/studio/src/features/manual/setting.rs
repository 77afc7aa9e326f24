//! Sets a block's text in type, with its styles, its code's colours and the words that were searched for.

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{Align, FontId};
use tickloft_project::{script, wgsl};

use super::library::{self, Page};
use super::markdown::{BlockKind, Span};
use crate::ui::theme;

const BODY: f32 = 13.5;
const LEADING: f32 = 1.45;

pub fn is_external(link: &str) -> bool {
    link.starts_with("https://") || link.starts_with("http://")
}

/// The link of a span, unless it is to a file that the manual does not have.
pub fn live_link<'a>(page: &Page, span: &'a Span) -> Option<&'a str> {
    span.link.as_deref().filter(|link| is_external(link) || library::follow(page.path, link).is_some())
}

/// Appends text, with a mark behind each of the words of `sought`, which is in lower case.
fn append(job: &mut LayoutJob, text: &str, format: &TextFormat, sought: &str) {
    let (lower, mut done) = (text.to_ascii_lowercase(), 0);
    let next = |from: usize| {
        let places =
            sought.split_whitespace().filter_map(|word| Some((from + lower[from..].find(word)?, word.len())));
        places.min()
    };
    while let Some((at, length)) = next(done) {
        job.append(&text[done..at], 0.0, format.clone());
        let background = theme::OUTLINE.gamma_multiply(0.35);
        job.append(&text[at..at + length], 0.0, TextFormat { background, ..format.clone() });
        done = at + length;
    }
    job.append(&text[done..], 0.0, format.clone());
}

pub fn spans(page: &Page, kind: &BlockKind, spans: &[Span], sought: &str) -> LayoutJob {
    let (size, is_title) = match kind {
        BlockKind::Heading(level) => ([24.0, 18.0, 15.0][usize::from(*level).min(3) - 1], true),
        BlockKind::Row { is_header, .. } => (BODY - 1.0, *is_header),
        _ => (BODY, false),
    };
    let mut job = LayoutJob::default();
    for span in spans {
        let is_strong = is_title || span.is_strong;
        let font = match () {
            () if span.is_code => FontId::monospace(size - 1.0),
            () if is_strong => theme::bold(size),
            () => FontId::proportional(size),
        };
        let color = match () {
            () if live_link(page, span).is_some() => theme::accent(),
            () if span.is_code => theme::code_property(),
            () if is_strong => theme::strong(),
            () => theme::text(),
        };
        let format = TextFormat {
            italics: span.is_slanted,
            line_height: Some((size * LEADING).round()),
            valign: Align::Center,
            ..TextFormat::simple(font, color)
        };
        append(&mut job, &span.text, &format, sought);
    }
    job
}

pub fn code(language: &str, text: &str, sought: &str) -> LayoutJob {
    let text = text.trim_end();
    let marked = match language {
        // RON's comments, texts and numbers are written as a script's are.
        "tick" | "ron" => script::highlight(text),
        "wgsl" => wgsl::highlight(text),
        _ => Vec::new(),
    };
    let (mut job, mut done) = (LayoutJob::default(), 0);
    let format =
        |color| TextFormat { line_height: Some(17.0), ..TextFormat::simple(FontId::monospace(12.0), color) };
    for (span, kind) in marked {
        append(&mut job, &text[done..span.start], &format(theme::text()), sought);
        done = span.end;
        append(&mut job, &text[span], &format(theme::syntax(kind)), sought);
    }
    append(&mut job, &text[done..], &format(theme::text()), sought);
    job
}
