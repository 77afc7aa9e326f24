//! The forms of a timeline's settings, and of one track with its selected key.

use eframe::egui::Ui;
use tickloft_project::document::{MadeFor, Timeline, from_value};
use tickloft_shared::game;
use tickloft_shared::schema::{Described, DescribedRecord, Field, Quantity, Record, Type, Value};

use super::form::{Form, Mark};
use super::problems::item;

/// A record's fields but for its last, which is the list that the dope sheet shows.
fn without_list(record: &Record) -> Record {
    Record { fields: record.fields.split_last().map_or(&[], |(_, rest)| rest), ..*record }
}

pub fn settings(ui: &mut Ui, form: &mut Form, timeline: &mut Timeline) {
    let field = Field {
        name: "made_for",
        doc: "What the editor shows it on, and where its names are checked.",
        ty: Option::<MadeFor>::TYPE,
        quantity: Quantity::ANY,
        default: None,
    };
    let mut made_for = timeline.made_for.to_value();
    form.field(ui, &field, Mark::Plain, &mut made_for);
    if let Ok(made_for) = from_value(&made_for) {
        timeline.made_for = made_for;
    }
    form.fields(ui, &without_list(&game::Timeline::RECORD), &mut timeline.fields, None);
}

pub fn track(
    ui: &mut Ui,
    form: &mut Form,
    timeline: &mut Timeline,
    at: usize,
    key: Option<usize>,
) -> Option<()> {
    let (mut tracks, fields) = (timeline.tracks(), form.cx.history.project().fields());
    let track = tracks.get_mut(at)?;
    let record = track.record()?;
    ui.weak(record.doc.trim());
    form.fields(ui, &without_list(record), &mut track.fields, None);
    let (ty, is_of_field) = (track.key_type(&fields), track.fields.named_field().is_some());
    if let Some(((place, key), (ty, quantity))) =
        key.and_then(|at| Some((at, track.keys.get_mut(at)?))).zip(ty)
    {
        let field = Field { name: "value", doc: "What it is at this key.", ty, quantity, default: None };
        form.section(ui, &format!("Key at {} s", key.at), |form, ui| {
            form.kind_only = is_of_field && matches!(ty, Type::Choice(_));
            form.at(item("keys", Some(place)), |form| form.field(ui, &field, Mark::Plain, &mut key.value));
        });
        // A field's choice is keyed by its variant alone.
        if let Value::Variant(_, own) = &mut key.value
            && is_of_field
        {
            own.0.clear();
        }
    }
    timeline.set_tracks(&tracks);
    Some(())
}
