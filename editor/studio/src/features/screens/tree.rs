//! The lines of a screen: its tree of widgets, from back to front.

use eframe::egui::{PointerButton, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::edits::screens;

use super::menus::{add_widget_menu, widget_menu};
use crate::context::Context;
use crate::ui::tree_row::{self, Drop, Moving, TreeRow};
use crate::ui::{icons, theme, widgets};

pub fn show(ui: &mut Ui, cx: &mut Context, query: &mut String) {
    widgets::from_right(ui, |ui| {
        add_widget_menu(&widgets::icon_button(ui, Icon::Plus, "New widget"), cx);
        widgets::search(ui, query, "Search widgets");
    });
    if ui.rect_contains_pointer(ui.max_rect()) {
        super::dropped::offer(ui, cx, None);
    }
    let Some(screen) = cx.history.open_screen().map(|(_, screen)| screen.clone()) else { return };
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let line =
            TreeRow::new("Screen settings", Icon::SlidersHorizontal, 0, cx.history.widget_path().is_empty());
        if line.show(ui, None).0.clicked() {
            cx.select_widget(Vec::new());
        }
        let mut target = None;
        for path in screens::paths(&screen) {
            let Some(widget) = screens::find(&screen, &path) else { continue };
            let (text, (glyph, kind)) = (screens::title(widget), icons::widget(widget));
            if !widgets::matches(&format!("{text} {kind}"), query) {
                continue;
            }
            let line = TreeRow::new(&text, glyph, path.len() as u8 - 1, cx.history.widget_path() == path);
            let line = TreeRow { detail: if text == kind { "" } else { kind }, ..line };
            let (response, _) = line.show(ui, None);
            let dragged = response.drag_started_by(PointerButton::Primary);
            if dragged {
                response.dnd_set_drag_payload(Moving);
            }
            if response.clicked() || response.secondary_clicked() || dragged {
                cx.select_widget(path.clone());
            }
            response.context_menu(|ui| widget_menu(ui, cx));
            if let Some(drop) = tree_row::held_over(ui, &response, true)
                .filter(|_| !path.starts_with(cx.history.widget_path()))
                && tree_row::offer(ui, &response, drop, line.lead())
            {
                let (at, parent) = (path[path.len() - 1], &path[..path.len() - 1]);
                target = Some(match drop {
                    Drop::Before => path.clone(),
                    Drop::After => [parent, &[at + 1]].concat(),
                    Drop::Inside => [&path[..], &[widget.children.len()]].concat(),
                });
            }
        }
        tree_row::scroll_near_edges(ui);
        if screen.widgets.is_empty() {
            ui.add_space(theme::GAP);
            ui.weak("No widgets yet. Add a text, a button or a bar with the plus above.");
        }
        if tree_row::released::<Moving>(&tree_row::blank(ui, "Below the widgets")).is_some() {
            target = Some(vec![screen.widgets.len()]);
        }
        if let Some(target) = target {
            cx.edit_screen("Move widget", None, |screen, from| screens::relocate(screen, from, target));
        }
    });
}
