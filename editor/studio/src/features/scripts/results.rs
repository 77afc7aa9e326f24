//! A list of places, under the names of their files.

use std::collections::BTreeSet;
use std::ops::Range;

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{Align2, Checkbox, FontId, Rect, ScrollArea, Sense, Ui, pos2, vec2};
use tickloft_project::services::Found;

use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets::{self, Row};

/// The places in a list whose boxes are not ticked.
pub type LeftOut = BTreeSet<usize>;

/// Where a line's number ends, and its text starts.
const NUMBER_END: f32 = 2.0 * ROW + 34.0;

/// With `left_out`, each row has a box to tick. Returns the place that was clicked.
pub fn show<'f>(ui: &mut Ui, found: &'f [Found], mut left_out: Option<&mut LeftOut>) -> Option<&'f Found> {
    // Each row stands for some of the places, and says whether it heads a file.
    let mut rows = Vec::<(Range<usize>, bool)>::new();
    for of_file in found.chunk_by(|a, b| a.file == b.file) {
        let start = rows.last().map_or(0, |(places, _)| places.end);
        rows.push((start..start + of_file.len(), true));
        rows.extend((start..start + of_file.len()).map(|at| (at..at + 1, false)));
    }
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, shown| {
        for (places, is_file) in rows[shown].iter().cloned() {
            let place = &found[places.start];
            let name = if is_file { place.file.clone() } else { format!("{}:{}", place.file, place.line) };
            let count = if is_file { places.len().to_string() } else { String::new() };
            let margins = (if left_out.is_some() { ROW + GAP } else { GAP }, GAP);
            let row = Row { detail: &count, margins, ..Row::new(if is_file { &name } else { "" }, false) };
            let row = row.show(ui, Sense::click()).accessible_name(name.clone());
            clicked = clicked.or(row.clicked().then_some(place));
            if !is_file {
                paint_line(ui, row.rect, place);
            }
            let Some(left_out) = left_out.as_deref_mut() else { continue };
            let mut is_ticked = places.clone().any(|at| !left_out.contains(&at));
            let corner = row.rect.min + vec2(GAP + if is_file { 0.0 } else { ROW }, 0.0);
            let tick = widgets::within(ui, Rect::from_min_size(corner, vec2(ROW, ROW)), |ui| {
                ui.add(Checkbox::without_text(&mut is_ticked)).accessible_name(format!("Replace in {name}"))
            });
            for at in places.filter(|_| tick.changed()) {
                _ = if is_ticked { left_out.remove(&at) } else { left_out.insert(at) };
            }
        }
    });
    clicked
}

fn paint_line(ui: &Ui, row: Rect, Found { line, excerpt, marked, declares, .. }: &Found) {
    let (font, painter) =
        (FontId::monospace(12.0), ui.painter().with_clip_rect(row.intersect(ui.clip_rect())));
    let start = pos2(row.left() + NUMBER_END, row.center().y);
    painter.text(start, Align2::RIGHT_CENTER, line, font.clone(), theme::weak());
    let (mut job, plain) = (LayoutJob::default(), TextFormat::simple(font, theme::text()));
    let found = TextFormat {
        color: theme::strong(),
        background: theme::OUTLINE.gamma_multiply(0.25),
        ..plain.clone()
    };
    job.append(&excerpt[..marked.start], 0.0, plain.clone());
    job.append(&excerpt[marked.clone()], 0.0, found);
    job.append(&excerpt[marked.end..], 0.0, plain);
    if *declares {
        job.append("declared here", 2.0 * GAP, TextFormat::simple(theme::small(), theme::weak()));
    }
    let galley = painter.layout_job(job);
    painter.galley(start + vec2(2.0 * GAP, -galley.size().y / 2.0), galley, theme::text());
}
