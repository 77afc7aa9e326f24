//! Editing at a moment of a timeline. Tools are given a *posed* document, in which all that the timeline animates has
//! its value at that time, and so need to know nothing of keys. What they change of it is then turned into keys.

use tickloft_shared::game::{Key, Mix, SAME_TIME, set_key, span};
use tickloft_shared::schema::{Type, Value};

use super::channels::{Channel, Channels};
use super::pose;
use super::timeline_stage::{Actor, Stage};
use crate::Project;
use crate::document::{Document, Track};

#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub timeline: String,
    pub time: f32,
    /// Where new keys go.
    pub key_time: f32,
    /// A change to what has no track yet makes one. Otherwise it changes the scene, the prefab or the screen.
    pub is_recording: bool,
    /// A rotation then goes on past half a turn, where a tool gives it from -180° to 180°.
    pub is_dragging: bool,
}

/// A track's value at a time, with few digits.
pub fn sample(keys: &[Key<Value>], time: f32, blends: bool) -> Option<Value> {
    Some(match span(keys, time)? {
        (from, _, t) if !blends || t == 0.0 => from.clone(),
        (Value::Number(from), Value::Number(to), t) => {
            Value::from_f32(pose::tidy((*from as f32).mix(*to as f32, t), 3))
        }
        (Value::Vec2(from), Value::Vec2(to), t) => {
            Value::Vec2(from.mix(*to, t).map(|part| pose::tidy(part, 3)))
        }
        (Value::Color(from), Value::Color(to), t) => Value::Color(from.mix(*to, t)),
        (from, ..) => from.clone(),
    })
}

/// `base` with `sign` times a relative track's value.
fn offset(base: &Value, by: &Value, sign: f32) -> Value {
    match (base, by) {
        (Value::Vec2(base), Value::Vec2(by)) => {
            Value::Vec2((*base + *by * sign).map(|part| pose::tidy(part, 3)))
        }
        (Value::Number(base), Value::Number(by)) => {
            Value::from_f32(pose::tidy(*base as f32 + *by as f32 * sign, 3))
        }
        _ => base.clone(),
    }
}

/// The project's document as it is at a moment. `None` if the timeline or what it was made for is missing.
pub fn posed(project: &Project, moment: &Moment) -> Option<Document> {
    let (doc, fields) = (&project.doc, project.fields());
    let (timeline, channels) =
        (doc.timelines.get(&moment.timeline)?, Channels { doc, catalog: project.catalog(), fields: &fields });
    let (made_for, tracks) = (timeline.made_for.as_ref()?, timeline.tracks());
    let mut stage = Stage::of(doc, made_for)?;
    let mut all: Vec<_> = tracks.iter().zip(stage.actors(doc, &tracks)).collect();
    all.sort_by_key(|(track, _)| track.is_relative());
    for (track, actor) in all {
        let Some((actor, channel)) = actor.zip(Channel::of(track)) else { continue };
        let keyed =
            sample(&track.keys, moment.time, true).map(|value| match (value, track.key_type(&fields)) {
                (Value::Number(number), Some((Type::Integer, _))) => Value::Number(number.round()),
                (value, _) => value,
            });
        if let Some((keyed, base)) = keyed.zip(stage.get(&channels, &actor, &channel)) {
            stage.set(
                &channels,
                &actor,
                &channel,
                if track.is_relative() { offset(&base, &keyed, 1.0) } else { keyed },
            );
        }
    }
    let mut posed = doc.clone();
    stage.put(&mut posed, doc, made_for);
    Some(posed)
}

/// Makes a document of its own again out of `edited`, which a tool made from `posed`.
pub fn unpose(project: &Project, posed: &Document, edited: &mut Document, moment: &Moment) -> Option<()> {
    let (doc, fields) = (&project.doc, project.fields());
    let (timeline, channels) =
        (doc.timelines.get(&moment.timeline)?, Channels { doc, catalog: project.catalog(), fields: &fields });
    let (made_for, old_tracks) = (timeline.made_for.as_ref()?, timeline.tracks());
    let (original, before, mut stage) =
        (Stage::of(doc, made_for)?, Stage::of(posed, made_for)?, Stage::of(edited, made_for)?);
    let actors = original.actors(doc, &old_tracks);
    actors.iter().flatten().for_each(|actor| _ = stage.keep_name(&before, actor));
    if stage == before {
        original.put(edited, doc, made_for);
        return Some(());
    }
    // An edit that reaches other files, as applying overrides does, is no animating.
    let is_alone = {
        let mut rest = edited.clone();
        before.clone().put(&mut rest, posed, made_for);
        rest == *posed
    };
    let mut tracks = old_tracks.clone();
    let changed = stage.changed_from(&before);
    for actor in changed.iter().filter(|_| is_alone) {
        for channel in before.channels(&channels, actor) {
            let [base, was, now] = [&original, &before, &stage].map(|it| it.get(&channels, actor, &channel));
            let (Some(base), Some(was), Some(now)) = (base, was, now) else { continue };
            let is_it = |(track, own): (&Track, &Option<Actor>)| {
                own.as_ref() == Some(actor) && Channel::of(track).as_ref() == Some(&channel)
            };
            let known = old_tracks.iter().zip(&actors).rposition(is_it);
            if now == was || known.is_none() && !moment.is_recording {
                continue;
            }
            if known.is_none() {
                tracks.push(stage.track(doc, actor, &channel)?);
            }
            let last = tracks.len() - 1;
            record(&mut tracks[known.unwrap_or(last)], [&base, &was, &now], moment);
            stage.set(&channels, actor, &channel, was);
        }
    }
    actors.iter().flatten().for_each(|actor| _ = stage.restore(&before, &original, actor));
    // A widget may have moved in the tree, so it is found by its name again. An entity keeps its id.
    let found = stage.actors(edited, &old_tracks);
    for ((track, old), new) in tracks.iter_mut().zip(actors).zip(found) {
        let Some(old) = old else { continue };
        let actor = match (&old, &new) {
            (Actor::Widget(_), Some(new)) => new.clone(),
            // It has been deleted, and its place is another's.
            (Actor::Widget(_), None) if !changed.contains(&old) => continue,
            _ => old.clone(),
        };
        if let Some(channel) = Channel::of(track)
            && stage.get(&channels, &actor, &channel) == before.get(&channels, &old, &channel)
            && let Some(base) = original.get(&channels, &old, &channel)
        {
            stage.set(&channels, &actor, &channel, base);
        }
        // Its track follows one that is renamed.
        if new.is_none()
            && changed.contains(&actor)
            && let Some(on) = stage.clone().address(edited, &actor).filter(|_| stage.is_named(&actor))
        {
            track.fields.set("on", Value::Text(on));
        }
    }
    stage.put(edited, doc, made_for);
    if let Some(file) = edited.timelines.get_mut(&moment.timeline).filter(|_| tracks != old_tracks) {
        file.edit().set_tracks(&tracks);
    }
    Some(())
}

/// Sets a key for a value that a tool has changed from `was` to `now`. `base` is what it is without the track.
fn record(track: &mut Track, [base, was, now]: [&Value; 3], moment: &Moment) {
    let now = match (was, now) {
        (Value::Number(was), Value::Number(now)) if track.kind == "Rotation" && moment.is_dragging => {
            Value::from_f32(pose::tidy((now + 360.0 * ((was - now) / 360.0).round()) as f32, 3))
        }
        _ => now.clone(),
    };
    // What a relative track is added to, which another track may be moving.
    let under = sample(&track.keys, moment.time, true).map_or(was.clone(), |added| offset(was, &added, -1.0));
    let [first, value] = match track.is_relative() {
        true => [offset(base, base, -1.0), offset(&now, &under, -1.0)],
        false => [base.clone(), now],
    };
    // With no key at the start, it would have the new value from there on.
    if track.keys.is_empty() && moment.key_time >= SAME_TIME {
        track.keys.push(Key::linear(0.0, first));
    }
    set_key(&mut track.keys, moment.key_time, value);
}
