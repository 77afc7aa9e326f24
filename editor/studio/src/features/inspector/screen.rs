//! The form for one widget of a screen, with its many fields in sections, and those of a group's parameters.

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::document::{ExpandedWidget, Widget, parameter_of};
use tickloft_shared::game;
use tickloft_shared::schema::{DescribedRecord, Fields, Record, Value};

use super::form::{Form, Line, Mark};

const SECTIONS: &[(&str, &[&str])] = &[
    ("Content", &["name", "kind", "text", "icon", "icon_value", "reveal"]),
    ("Place", &["anchor", "offset", "size", "scale", "stretch"]),
    ("Children", &["layout", "gap", "scroll"]),
    (
        "Look",
        &[
            "style",
            "color",
            "color_value",
            "fill",
            "fill_value",
            "opacity",
            "padding",
            "align",
            "material",
            "mask",
        ],
    ),
    ("Behaviour", &["repeat", "shown", "enabled", "selected", "press", "focus"]),
    ("Drag and drop", &["draggable", "drag", "drop", "accepts", "receive", "blocks"]),
];
/// These say how a widget is put together, and are never a group's to give.
const REUSE: (&str, &[&str]) = ("Reuse", &["group", "parameter"]);

pub fn widget(ui: &mut Ui, form: &mut Form, widget: &mut Widget) {
    let doc = form.cx.history.doc();
    let Some(group) = widget.group().map(str::to_owned) else {
        return form.groups(
            ui,
            &game::Widget::RECORD,
            &[SECTIONS, &[REUSE]].concat(),
            "Other",
            &mut widget.fields,
        );
    };
    let parts = doc.expanded(&group).unwrap_or_default();
    section(ui, form, REUSE, &mut widget.fields, None);
    if widget.group() != Some(&group) {
        // They were for the group that it had.
        return widget.with.clear();
    }
    for name in doc.parameters(&group) {
        let Some(part) = parts.iter().find(|part| part.parameters.contains(&name)) else { continue };
        parameter(ui, form, &name, part, &mut widget.with);
    }
    // A parameter that the group no longer has can only be removed.
    let has = |change: &Fields| {
        parts.iter().any(|part| part.parameters.iter().any(|own| Some(&**own) == parameter_of(change)))
    };
    let had = widget.with.len();
    widget.with.retain(|change| {
        let label = format!("Unknown parameter {}", parameter_of(change).unwrap_or_default());
        has(change)
            || !form.section_with(ui, Line::new(&label, ""), Some((Icon::Trash2, "Remove it")), |_, _| {})
    });
    if widget.with.len() < had {
        form.note("Remove", "parameter");
    }
    let mut roots = parts.iter().filter(|part| part.depth == 0);
    let root =
        roots.next().filter(|_| roots.next().is_none()).map(|root| root.fields.clone()).unwrap_or_default();
    SECTIONS.iter().for_each(|&own| section(ui, form, own, &mut widget.fields, Some(&root)));
}

fn parameter(ui: &mut Ui, form: &mut Form, name: &str, part: &ExpandedWidget, with: &mut Vec<Fields>) {
    let at = with.iter().position(|change| parameter_of(change) == Some(name));
    let unchanged = Fields(vec![("parameter".to_owned(), Value::Text(name.to_owned()))]);
    let mut change = at.map_or_else(|| unchanged.clone(), |at| with[at].clone());
    let (label, mark) =
        (format!("Parameter {name}"), if at.is_some() { Mark::Override } else { Mark::Plain });
    let line = Line {
        mark,
        starts_open: false,
        ..Line::new(&label, "Changes the group's widget with this parameter")
    };
    form.section_with(ui, line, None, |form, ui| {
        form.indented(ui, |form, ui| {
            SECTIONS.iter().for_each(|&own| section(ui, form, own, &mut change, Some(&part.fields)))
        })
    });
    match at {
        Some(at) if change == unchanged => drop(with.remove(at)),
        Some(at) => with[at] = change,
        None => with.extend((change != unchanged).then_some(change)),
    }
}

/// `base` holds the fields that a group gives.
fn section(
    ui: &mut Ui,
    form: &mut Form,
    (title, names): (&str, &[&str]),
    own: &mut Fields,
    base: Option<&Fields>,
) {
    // A group's field has no prefab to be applied to.
    form.can_apply = false;
    form.section(ui, title, |form, ui| {
        for field in names.iter().filter_map(|name| game::Widget::RECORD.field(name)) {
            form.fields(
                ui,
                &Record { fields: std::slice::from_ref(field), ..game::Widget::RECORD },
                own,
                base,
            );
        }
    });
}
