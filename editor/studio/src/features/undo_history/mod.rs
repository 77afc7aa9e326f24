//! The history panel: every edit by name. A click goes back or forward to it.

use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;

use crate::context::Context;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::{self, Row};

pub fn show(ui: &mut Ui, cx: &mut Context) {
    let (labels, done) = cx.history.steps();
    if labels.is_empty() {
        let advice = "Each edit is listed here by name. Click one to go back to it.";
        return widgets::empty_state(ui, Icon::History, "No edits yet", advice, |_| {});
    }
    let mut chosen = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
        ui,
        ROW,
        labels.len() + 1,
        |ui, rows| {
            for at in rows {
                let label = at.checked_sub(1).map_or("Before these edits", |at| labels[at]);
                let glyph = if at == done { Icon::ArrowRight } else { Icon::Dot };
                let row = ui.scope(|ui| {
                    ui.multiply_opacity(if at > done { 0.45 } else { 1.0 });
                    Row::new(label, at == done).with_icon(ui, glyph, theme::accent())
                });
                chosen = chosen.or(row.inner.clicked().then_some(at));
            }
        },
    );
    if let Some(wanted) = chosen {
        (wanted..done).for_each(|_| cx.history.undo());
        (done..wanted).for_each(|_| cx.history.redo());
        ui.ctx().request_repaint();
    }
}
