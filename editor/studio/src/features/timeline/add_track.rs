//! The menu that adds a track: for any field of what is selected, and for the camera, values and cues.

use eframe::egui::{Popup, PopupCloseBehavior, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::document::{Timeline, Track};
use tickloft_project::edits::channels::{Channel, Channels};
use tickloft_project::edits::timeline_stage::{Actor, Stage};
use tickloft_shared::game::{Key, ValueKind};
use tickloft_shared::schema::Value;

use super::rows::{first_value, selected_actors, stage_of};
use crate::context::Context;
use crate::ui::theme;
use crate::ui::widgets::{self, Row};

/// A track that can be added.
struct Offer {
    title: String,
    track: Track,
    /// The stage, if the track's entity or widget needed a name there.
    named: Option<Stage>,
}

const OF_CAMERA: [(&str, &str); 3] =
    [("Camera", "Camera position"), ("Zoom", "Camera zoom"), ("Fade", "Screen fade")];
const CUES: [(&str, &str); 4] =
    [("Sound", "Sounds"), ("Burst", "Particles"), ("Signal", "Signals"), ("Do", "Actions")];

fn offers(cx: &Context, timeline: &Timeline, time: f32) -> Vec<Offer> {
    let (doc, project) = (cx.history.doc(), cx.history.project());
    let (fields, mut offers) = (project.fields(), Vec::new());
    let channels = Channels { doc, catalog: project.catalog(), fields: &fields };
    let mut offer = |title: &str, mut track: Track, value: Option<Value>, named: &Option<Stage>| {
        let value = value.or_else(|| first_value(cx, &track, &fields));
        track.keys.extend(value.map(|value| Key::linear(time, value)));
        offers.push(Offer { title: title.to_owned(), track, named: named.clone() });
    };
    let (mut on, mut named) = (String::new(), None);
    if let Some((mut stage, actor)) = stage_of(cx, timeline).zip(selected_actors(cx).pop()) {
        let address = stage.address(doc, &actor).unwrap_or_default();
        let (all, own) = (stage.channels(&channels, &actor), Some(stage.clone()));
        for channel in &all {
            let Some(track) = stage.track(doc, &actor, channel) else { continue };
            let title = if let Channel::Field(field) = channel { field.clone() } else { track.kind.clone() };
            let value = stage.get(&channels, &actor, channel).filter(|_| !track.is_relative());
            offer(&title, track, value, &own);
        }
        if matches!(actor, Actor::Entity(_)) {
            if all.contains(&Channel::Field("Sprite.frame".into())) {
                offer("Clips", Track::new("Clip").with("on", &address), None, &own);
            }
            if all.contains(&Channel::Field("Skeleton.rig".into())) {
                let clip = stage.get(&channels, &actor, &Channel::Field("Skeleton.clip".into()));
                offer("Skeleton clips", Track::new("Animate").with("on", &address), clip, &own);
            }
            (on, named) = (address, own);
        }
    }
    CUES.into_iter().for_each(|(kind, title)| offer(title, Track::new(kind).with("on", &on), None, &named));
    OF_CAMERA.into_iter().for_each(|(kind, title)| offer(title, Track::new(kind), None, &None));
    let values = cx.baking.pictures.iter().flat_map(|pictures| &pictures.baked.pack.settings().values);
    for value in values.filter(|it| matches!(it.kind, ValueKind::Number | ValueKind::Whole | ValueKind::Flag))
    {
        let track = Track::new("Value").with("value", &value.name);
        offer(&format!("Value {}", value.name), track, Some(Value::Number(value.start)), &None);
    }
    let tracks = timeline.tracks();
    let is_new = |new: &Track| tracks.iter().all(|old| (&old.kind, &old.fields) != (&new.kind, &new.fields));
    offers.retain(|offer| is_new(&offer.track) || CUES.iter().any(|(kind, _)| *kind == offer.track.kind));
    offers
}

pub fn button(ui: &mut Ui, cx: &mut Context, name: &str, time: f32, query: &mut String) {
    let button = widgets::icon_button(ui, Icon::Plus, "Add track");
    let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let chosen = popup.show(|ui| {
        ui.set_width(250.0);
        let search = widgets::search(ui, query, "Find a track");
        if button.clicked() {
            query.clear();
            search.request_focus();
        }
        if selected_actors(cx).is_empty() {
            ui.weak("Select an entity or a widget for its fields.");
        }
        let mut all = offers(cx, &cx.history.doc().timelines[name], time);
        all.retain(|offer| widgets::matches(&offer.title, query));
        let mut chosen = (widgets::entered(&search) && !all.is_empty()).then_some(0);
        ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
            for (at, offer) in all.iter().enumerate() {
                let row = Row { detail: offer.track.text("on"), ..Row::new(&offer.title, false) };
                if row.with_icon(ui, Icon::Diamond, theme::weak()).clicked() {
                    chosen = Some(at);
                }
            }
        });
        chosen.inspect(|_| ui.close()).map(|at| all.swap_remove(at))
    });
    let Some(Offer { track, named, .. }) = chosen.and_then(|shown| shown.inner) else { return };
    cx.edit("Add track", None, |doc, _| {
        let before = doc.clone();
        let Some(timeline) = doc.timelines.get_mut(name).map(|file| file.edit()) else { return };
        timeline.set_tracks(&[timeline.tracks(), vec![track]].concat());
        if let Some((stage, made_for)) = named.zip(timeline.made_for.clone()) {
            stage.put(doc, &before, &made_for);
        }
    });
}
