//! Checks timelines: the order and the values of their keys, and that their tracks lead somewhere.

use tickloft_project::document::{Cast, Component, MadeFor, Scene, Timeline, Track};
use tickloft_project::edits::staging;
use tickloft_project::problems::Step;
use tickloft_project::ron::Format;
use tickloft_shared::game::{
    self, EnginePool, KEYED_WIDGET_FIELDS, SAME_TIME, ValueKind, WIDGET_PARAMETER, first_out_of_order,
    path_names, widget_field,
};
use tickloft_shared::hints::{did_you_mean, suggest};
use tickloft_shared::pack::MAX_PLAYING_TRACKS;
use tickloft_shared::schema::units::{SCALE, ZOOM};
use tickloft_shared::schema::{DescribedRecord, Type, Value};

use super::Checker;
use crate::findings::Place;
use crate::plan::Plan;
use crate::plan::pools::engine_budget;

/// Where a timeline's names are looked up.
struct Stage {
    cast: Cast,
    /// The components of the entity that plays it, or `None` where the scene does.
    owner: Option<Vec<Component>>,
    /// Such as "the scene `level`".
    name: String,
}

impl<'a> Checker<'a> {
    pub(super) fn timeline(&mut self, timeline: &'a Timeline) {
        self.within(Step::Field("made_for"), |checker| checker.typed(&timeline.made_for));
        self.fields(&timeline.fields, &game::Timeline::RECORD, None);
        let (stage, tracks) = (self.stage_of(timeline), timeline.tracks());
        self.items("tracks", tracks.iter().enumerate(), |checker, (at, track)| {
            if !checker.place.is_broken() {
                checker.key_times(track, timeline.seconds());
                checker.rival_track(track, &tracks[..at]);
                stage.iter().for_each(|stage| checker.track_entity(track, stage));
            }
            checker.key_values(track);
        });
    }

    fn stage_of(&self, timeline: &Timeline) -> Option<Stage> {
        let (doc, made_for) = (self.doc, timeline.made_for.as_ref().filter(|_| self.nesting.is_sound())?);
        let (kind, name) = made_for.target();
        let (cast, owner) = match made_for {
            MadeFor::Scene { .. } => {
                (Cast::of(doc, doc.scenes.get(name).filter(|it| !it.is_broken())?), None)
            }
            MadeFor::Prefab { .. } => {
                let prefab = doc.sound_prefab(name)?;
                (Cast::of(doc, &staging::unfold(&prefab)), Some(prefab.components.clone()))
            }
            MadeFor::Screen { .. } => return None,
        };
        Some(Stage { cast, owner, name: format!("the {} `{name}`", kind.noun()) })
    }

    fn key_times(&mut self, track: &Track, seconds: f32) {
        let keys = self.place.field("keys");
        if let Some(at) = first_out_of_order(&track.keys) {
            let message = format!(
                "this key, at {} s, comes after one at {} s",
                track.keys[at].at,
                track.keys[at - 1].at
            );
            self.found.error(
                &keys.index(at),
                message,
                "write the keys in the order of their times".to_owned(),
            );
        } else if let Some(at) = track.keys.iter().position(|key| key.at > seconds + SAME_TIME) {
            let message =
                format!("this key is at {} s, and the timeline ends at {seconds} s", track.keys[at].at);
            self.found.warning(&keys.index(at), message, "raise `seconds`, or move the key".to_owned());
        }
    }

    fn rival_track(&mut self, track: &Track, earlier: &[Track]) {
        let is_same = |other: &Track| {
            (&other.kind, other.is_relative()) == (&track.kind, track.is_relative())
                && ["on", "field", "screen", "value", "layer"]
                    .iter()
                    .all(|field| other.text(field) == track.text(field))
        };
        let can_share =
            track.is_relative() || ["Sound", "Burst", "Signal", "Do"].contains(&track.kind.as_str());
        if !can_share && earlier.iter().any(is_same) {
            let message = "an earlier track animates the same thing, and this one hides it".to_owned();
            self.found.warning(&self.place, message, "put the keys of both on one track".to_owned());
        }
    }

    /// Another entity or another scene may play it, so what is missing is only a warning.
    fn track_entity(&mut self, track: &Track, stage: &Stage) {
        let Some(path) = track.entity() else { return };
        let needed = match track.kind.as_str() {
            "Field" => {
                track.text("field").split('.').next().filter(|&it| self.catalog.component(it).is_some())
            }
            "Clip" => Some("Sprite"),
            "Animate" => Some("Skeleton"),
            _ => None,
        };
        let components = match (path_names(path).next_back(), stage.cast.find(path), stage.owner.as_deref()) {
            (_, Some(member), _) => &member.components[..],
            (None, _, Some(owner)) => owner,
            (None, _, None) => {
                if needed.is_some() || ["Position", "Rotation", "Scale"].contains(&track.kind.as_str()) {
                    let help = "name one, as in `on: \"hero\"`".to_owned();
                    self.error("a scene plays this timeline, so this track has no entity".into(), help);
                }
                return;
            }
            (Some(name), None, _) => {
                let near = did_you_mean(name, stage.cast.0.iter().map(|member| member.name.as_str()));
                let help = near.unwrap_or(format!("give an entity `name: \"{name}\"`"));
                let message = format!("{} has no entity `{path}`", stage.name);
                return self.found.warning(&self.place.field("on"), message, help);
            }
        };
        if let Some(needed) = needed.filter(|&needed| components.iter().all(|own| own.name != needed)) {
            let message = format!("this track's entity has no {needed}, so it does nothing");
            self.found.warning(&self.place, message, format!("add `{needed}` to it"));
        }
    }

    fn each_value(&mut self, track: &Track, mut check: impl FnMut(&mut Self, &Value)) {
        self.items("keys", &track.keys, |checker, key| {
            checker.within(Step::Field("value"), |checker| check(checker, &key.value))
        });
    }

    fn key_values(&mut self, track: &Track) {
        match track.kind.as_str() {
            "Field" => {
                if let Some(field) =
                    self.field_catalog.get(track.text("field")).filter(|it| it.fixed.is_none())
                {
                    self.each_value(track, |checker, value| checker.field_value(field, value));
                }
            }
            "Widget" => self.widget_track(track),
            "Scale" => {
                self.each_value(track, |checker, value| checker.value("value", value, &Type::Vec2, &SCALE))
            }
            "Zoom" => {
                self.each_value(track, |checker, value| checker.value("value", value, &Type::Number, &ZOOM))
            }
            "Value" => {
                if let Some(spec) = track.fields.get("value").and_then(|name| self.spec(name))
                    && !matches!(spec.kind, ValueKind::Number | ValueKind::Whole | ValueKind::Flag)
                {
                    let help = "set it from a `Do` track".to_owned();
                    self.error_in(
                        "value",
                        format!("`{}` is no number, so it cannot have keys", spec.name),
                        help,
                    );
                }
            }
            _ => {}
        }
    }

    fn widget_track(&mut self, track: &Track) {
        let (screen, name, field) = (track.text("screen"), track.text("on"), track.text("field"));
        let is_whole =
            self.doc.screens.contains_key(screen) && self.doc.screens.values().all(|it| !it.is_broken());
        let widgets = self.doc.expanded(screen).ok().filter(|_| is_whole && !self.place.is_broken());
        let named =
            || widgets.iter().flatten().filter_map(|it| Some((it.fields.get("name")?.as_text()?, it)));
        let widget = named().find(|(own, _)| *own == name).map(|(_, widget)| widget);
        if widgets.is_some() && widget.is_none() {
            let near = did_you_mean(name, named().map(|(own, _)| own));
            let help = near.unwrap_or(format!("give a widget `name: \"{name}\"`"));
            self.error_in("on", format!("the screen `{screen}` has no widget `{name}`"), help);
        }
        if let Some(info) = widget_field(field) {
            self.each_value(track, |checker, value| checker.field_value(info, value));
            if let Some(widget) = widget.filter(|_| field == "text") {
                track.keys.iter().for_each(|key| self.note_shown(key.value.as_text(), widget));
            }
        } else if let Some(parameter) = field.strip_prefix(WIDGET_PARAMETER) {
            let Some(widget) = widget else { return };
            let material =
                widget.fields.get("material").and_then(|it| it.as_fields()?.get("name")?.as_text());
            let Some(material) = material else {
                return self.error_in("field", format!("the widget `{name}` has no material"), None);
            };
            let Some(declared) = self.doc.material(material) else { return };
            match declared.parameter(parameter).map(|it| &it.spec) {
                Some(spec) => self.each_value(track, |checker, value| {
                    checker.value(parameter, value, &spec.kind.ty(), &spec.quantity())
                }),
                None => {
                    self.within(Step::Field("field"), |it| it.no_parameter(material, &declared, parameter))
                }
            }
        } else if track.fields.get("field").is_some() && !self.place.is_stand_in(field) {
            let help = suggest(field, KEYED_WIDGET_FIELDS.iter().copied());
            self.error_in("field", format!("a widget has no field `{field}` that can have keys"), help);
        }
    }

    pub(super) fn timeline_budgets(&mut self, plan: &Plan) {
        for scene in &plan.scenes {
            let tracks = plan.timelines_of(scene).map(|it| it.tracks().len() as u64).max().unwrap_or(0);
            let (budget, _) =
                engine_budget(EnginePool::Timelines, &scene.scene.budgets, &self.doc.project.budgets);
            if u64::from(budget.capacity) * tracks > MAX_PLAYING_TRACKS {
                let message = format!(
                    "this scene cannot keep room for {} timelines of {tracks} tracks",
                    budget.capacity
                );
                let help = format!("lower the budget `timelines` to {}", MAX_PLAYING_TRACKS / tracks);
                self.found.error(&Place::file(Scene::path(scene.name), false), message, help);
            }
        }
    }
}
