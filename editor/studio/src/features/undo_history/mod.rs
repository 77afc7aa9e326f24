//! The history panel: every edit by name, with what it changed. A click goes back or forward to it.

use eframe::egui::{Label, RichText, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;

use crate::context::Context;
use crate::context::history::StepName;
use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets::{self, Row};

/// The height of a step's two lines, in points.
const STEP: f32 = 36.0;

pub fn show(ui: &mut Ui, cx: &mut Context) {
    let (steps, done) = cx.history.steps();
    if steps.is_empty() {
        let advice = "Each edit is listed here by name. Click one to go back to it.";
        return widgets::empty_state(ui, Icon::History, "No edits yet", advice, |_| {});
    }
    let (first, mut chosen) = (StepName { label: "Before these edits".into(), subject: String::new() }, None);
    ui.spacing_mut().item_spacing.y = 0.0;
    let list = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    list.show_rows(ui, STEP, steps.len() + 1, |ui, rows| {
        for at in rows {
            let clicked = ui.scope(|ui| {
                ui.multiply_opacity(if at > done { 0.45 } else { 1.0 });
                step(ui, at.checked_sub(1).map_or(&first, |at| steps[at]), at == done)
            });
            chosen = chosen.or(clicked.inner.then_some(at));
        }
    });
    if let Some(wanted) = chosen {
        (wanted..done).for_each(|_| cx.history.undo());
        (done..wanted).for_each(|_| cx.history.redo());
        ui.ctx().request_repaint();
    }
}

/// True if it was clicked.
fn step(ui: &mut Ui, StepName { label, subject }: &StepName, is_current: bool) -> bool {
    let row = Row { height: STEP, ..Row::new("", is_current) }.show(ui, Sense::click());
    let glyph = if is_current { Icon::ArrowRight } else { Icon::Dot };
    widgets::paint_icon(ui, row.rect.left_center() + vec2(14.0, 0.0), glyph, theme::accent());
    let text = row.rect.with_min_x(row.rect.left() + ROW + GAP).shrink2(vec2(0.0, 2.0));
    let (upper, lower) = text.split_top_bottom_at_fraction(if subject.is_empty() { 1.0 } else { 0.54 });
    let color = if is_current { theme::strong() } else { theme::text() };
    widgets::paint_text(ui, upper, eframe::egui::Align2::LEFT_CENTER, label, theme::body(), color);
    if !subject.is_empty() {
        widgets::within(ui, lower, |ui| {
            ui.add(
                Label::new(RichText::new(subject).small().weak()).truncate().show_tooltip_when_elided(false),
            )
        });
    }
    row.accessible_name(label).on_hover_text(format!("{label}\n{subject}").trim_end()).clicked()
}
