//! The form for a screen: its settings, and its tree of widgets.

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::document::{Screen, Widget};
use tickloft_shared::game::{self, ScreenSettings};
use tickloft_shared::schema::DescribedRecord;

use super::form::{Form, Line};
use super::names;

pub fn screen(ui: &mut Ui, form: &mut Form, screen: &mut Screen) {
    form.fields(ui, &ScreenSettings::RECORD, &mut screen.settings, None);
    widgets(ui, form, "Widgets", &mut screen.widgets);
}

fn widgets(ui: &mut Ui, form: &mut Form, title: &str, all: &mut Vec<Widget>) {
    let added = form.section_with(
        ui,
        Line::new(title, "From back to front."),
        Some((Icon::Plus, "Add widget")),
        |form, ui| {
            let mut removed = None;
            for (at, widget) in all.iter_mut().enumerate() {
                let name = format!("Widget {}", at + 1);
                let line = Line { starts_open: false, ..Line::new(&name, "") };
                let shown = ui.indent(at, |ui| {
                    form.section_with(ui, line, Some((Icon::X, "Remove widget")), |form, ui| {
                        form.fields(ui, &game::Widget::RECORD, &mut widget.fields, None);
                        widgets(ui, form, "Children", &mut widget.children);
                    })
                });
                removed = removed.or(shown.inner.then_some(at));
            }
            if let Some(at) = removed {
                all.remove(at);
                form.note("Remove", "Widget");
            }
        },
    );
    if added {
        all.push(Widget {
            fields: names::required(form.workspace, &game::Widget::RECORD),
            children: Vec::new(),
        });
        form.note("Add", "Widget");
    }
}
