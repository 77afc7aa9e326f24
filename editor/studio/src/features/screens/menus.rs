//! The menus that add and change widgets.

use eframe::egui::{Popup, Response, ScrollArea, Ui};
use tickloft_project::edits::screens;
use tickloft_shared::game::ValueKind;

use super::layout::can_try;
use crate::context::Context;
use crate::context::commands::Command;
use crate::ui::commands::menu_items;
use crate::ui::{icons, theme, widgets};

pub fn add_widget_menu(button: &Response, cx: &mut Context) {
    Popup::menu(button).show(|ui| {
        ui.set_width(180.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let values = cx.baking.pictures.iter().flat_map(|it| &it.baked.pack.settings().values);
        let letters = values.clone().find(|value| value.kind == ValueKind::Letters).map(|it| it.name.clone());
        let value = values.filter(|value| can_try(value)).map(|value| value.name.clone()).next();
        for widget in screens::presets(value.as_deref(), letters.as_deref()) {
            let (glyph, name) = icons::widget(&widget);
            let (row, label) =
                (widgets::Row::new(name, false).with_icon(ui, glyph, theme::weak()), format!("Add {name}"));
            if row.accessible_name(&label).clicked() {
                cx.add_widget(&label, widget, true);
            }
        }
        let Some((open, _)) = cx.history.open_screen() else { return };
        let groups: Vec<_> = crate::wording::sorted(screens::groups_for(cx.history.doc(), open))
            .into_iter()
            .map(screens::of_group)
            .collect();
        if !groups.is_empty() {
            ui.separator();
            ui.weak("Another screen, as a group");
        }
        ScrollArea::vertical().max_height(5.5 * theme::ROW).show(ui, |ui| {
            for widget in groups {
                let (name, (glyph, _)) = (screens::title(&widget), icons::widget(&widget));
                let row = widgets::Row::new(&name, false).with_icon(ui, glyph, theme::weak());
                if row.accessible_name(format!("Add the group {name}")).clicked() {
                    cx.add_widget("Add Group", widget, true);
                }
            }
        });
        if value.is_none() {
            ui.weak("Bars, toggles and sliders need a value. Add one in the project's settings.");
        }
    });
}

pub fn widget_menu(ui: &mut Ui, cx: &mut Context) {
    use Command::*;
    menu_items(ui, cx, &[&[Cut, Copy, Paste, Duplicate, Delete]]);
}
