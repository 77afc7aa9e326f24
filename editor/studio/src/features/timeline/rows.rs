//! A timeline's tracks as rows of the dope sheet, and back.

use glam::Vec2;
use tickloft_project::document::{Timeline, Track};
use tickloft_project::edits::animating::sample;
use tickloft_project::edits::channels::{Channel, Channels};
use tickloft_project::edits::selection::Selection;
use tickloft_project::edits::timeline_stage::{Actor, Stage};
use tickloft_project::values;
use tickloft_shared::Color;
use tickloft_shared::game::FieldCatalog;
use tickloft_shared::schema::{Fields, Type, Value};

use crate::context::Context;
use crate::context::known_names::known;
use crate::ui::dope_sheet::{Row, Sheet};

pub struct Rows {
    tracks: Vec<Track>,
    /// What each track animates in the viewport, if anything.
    pub actors: Vec<Option<Actor>>,
    /// The tracks, with those of one group brought together.
    pub shown: Vec<Row>,
    /// The place of each row's track.
    pub places: Vec<usize>,
}

pub fn selected_actors(cx: &Context) -> Vec<Actor> {
    match &cx.history.focus.selection {
        Selection::Widget(_, path) => vec![Actor::Widget(path.clone())],
        selection => selection.entities().iter().copied().map(Actor::Entity).collect(),
    }
}

/// The stage of a timeline, while the viewport shows it.
pub fn stage_of(cx: &Context, timeline: &Timeline) -> Option<Stage> {
    let made_for = timeline.made_for.as_ref().filter(|it| it.target() == cx.history.focus.staged())?;
    Stage::of(cx.history.doc(), made_for)
}

fn names(track: &Track, timeline: &Timeline) -> (String, String) {
    let owner = timeline.made_for.as_ref().map_or("Self", |made_for| made_for.target().1);
    let group = match (track.kind.as_str(), track.text("on")) {
        ("Camera" | "Zoom" | "Fade", _) => "Camera",
        (_, "") => owner,
        (_, on) => on,
    };
    let label = match track.kind.as_str() {
        "Field" | "Widget" => track.text("field"),
        "Value" => track.text("value"),
        "Camera" => "Position",
        "Burst" => "Particles",
        "Do" => "Actions",
        "Animate" => "Skeleton clips",
        kind => kind,
    };
    (group.to_owned(), format!("{label}{}", if track.is_relative() { " (relative)" } else { "" }))
}

/// A first key for a track that animates nothing that the viewport has.
pub fn first_value(cx: &Context, track: &Track, fields: &FieldCatalog) -> Option<Value> {
    let view = cx.viewport.preview.as_ref().map(|preview| preview.game_view());
    Some(match (track.kind.as_str(), track.key_type(fields)?) {
        ("Camera", _) => Value::Vec2(view.map_or(Vec2::ZERO, |(min, max)| min.midpoint(max).round())),
        ("Zoom", _) => Value::Number(1.0),
        ("Scale", _) => Value::Vec2(Vec2::ONE),
        ("Fade", _) => Value::Color(Color::CLEAR),
        ("Do", _) => Value::Variant("Shake".into(), Fields::default()),
        ("Signal", _) => Value::Text("cue".into()),
        (_, (Type::Ref(kind) | Type::Optional(&Type::Ref(kind)), _)) => {
            Value::Text(known(cx, kind).into_iter().next()?)
        }
        (_, (ty, quantity)) => values::blank(&ty, &quantity),
    })
}

impl Rows {
    pub fn of(cx: &Context, timeline: &Timeline) -> Self {
        let (doc, project, tracks) = (cx.history.doc(), cx.history.project(), timeline.tracks());
        let (fields, stage, selected) = (project.fields(), stage_of(cx, timeline), selected_actors(cx));
        let channels = Channels { doc, catalog: project.catalog(), fields: &fields };
        let actors = stage.as_ref().map_or(vec![None; tracks.len()], |stage| stage.actors(doc, &tracks));
        let mut rows: Vec<(usize, Row)> = Vec::new();
        for (place, (track, actor)) in tracks.iter().zip(&actors).enumerate() {
            let (group, stem) = names(track, timeline);
            let is_free =
                |label: &String| rows.iter().all(|(_, row)| (&row.group, &row.label) != (&group, label));
            let label =
                (1..).map(|nth| if nth == 1 { stem.clone() } else { format!("{stem} {nth}") }).find(is_free);
            let on_stage = || stage.as_ref()?.get(&channels, actor.as_ref()?, &Channel::of(track)?);
            let current = sample(&track.keys, cx.playhead.key_time(), true)
                .or_else(|| on_stage().filter(|_| !track.is_relative()))
                .or_else(|| first_value(cx, track, &fields));
            let row = Row {
                blends: matches!(current, Some(Value::Number(_) | Value::Vec2(_) | Value::Color(_))),
                highlighted: actor.as_ref().is_some_and(|actor| selected.contains(actor)),
                label: label.unwrap_or_default(),
                keys: track.keys.clone(),
                current,
                group,
            };
            let after = rows.iter().rposition(|(_, other)| other.group == row.group);
            rows.insert(after.map_or(rows.len(), |last| last + 1), (place, row));
        }
        let (places, shown) = rows.into_iter().unzip();
        Self { tracks, actors, shown, places }
    }

    /// The tracks with the keys that the sheet now has, in their own order, less those that it has lost.
    pub fn tracks_of(&self, sheet: &Sheet) -> Vec<Track> {
        let edited = |(place, track): (usize, &Track)| {
            let was = &self.shown[self.places.iter().position(|&own| own == place)?];
            let now = sheet.rows.iter().find(|row| (&row.group, &row.label) == (&was.group, &was.label))?;
            Some(Track { keys: now.keys.clone(), ..track.clone() })
        };
        self.tracks.iter().enumerate().filter_map(edited).collect()
    }
}
