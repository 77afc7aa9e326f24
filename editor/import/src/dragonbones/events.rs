//! What an animation does at a moment: its events, its actions, and changes of the drawing order.

use tickloft_project::document::RigSignal;
use tickloft_shared::game::{Key, set_key};

use super::clips::ClipReader;
use super::slots::has_animation;
use super::{name_of, numbers_in};
use crate::maps::Item;

/// The fields of a frame that hold actions, each with the kind that those have unless they say.
const ACTIONS: [(&str, &str); 5] =
    [("event", "frame"), ("events", "frame"), ("sound", "sound"), ("action", "play"), ("actions", "play")];

impl<'a> ClipReader<'a> {
    /// `bone` and `slot` are those of the timeline, which an action is for unless it names its own.
    pub(super) fn events(&mut self, timeline: Item<'a>, key: &str, bone: Option<&str>, slot: Option<&str>) {
        for (at, frame) in self.steps(timeline, key) {
            for (field, usual) in ACTIONS {
                if let Some(name) = frame.get(field).json.as_str() {
                    self.act(at, usual, name, bone, slot);
                    continue;
                }
                for action in frame.list(field) {
                    let number = action.get("type").as_number();
                    let kind = match (action.text("type").to_lowercase().as_str(), number) {
                        _ if action.has("gotoAndPlay") => "play",
                        ("play", _) | (_, Some(0.0)) => "play",
                        ("frame", _) | (_, Some(10.0)) => "frame",
                        ("sound", _) | (_, Some(11.0)) => "sound",
                        _ => usual,
                    };
                    let name = action.text(if action.has("gotoAndPlay") { "gotoAndPlay" } else { "name" });
                    if ["ints", "floats", "strings"].iter().any(|key| action.has(key)) {
                        self.source.omit("a signal has no data, so that was left out of the events", name);
                    }
                    let own = |key: &str| action.has(key).then(|| action.text(key));
                    self.act(at, kind, name, own("bone").or(bone), own("slot").or(slot));
                }
            }
        }
    }

    fn act(&mut self, at: f32, kind: &str, name: &str, bone: Option<&str>, slot: Option<&str>) {
        if name.is_empty() {
            return;
        } else if kind != "play" {
            if kind == "sound" {
                self.source.omit("sound events became signals, on which a rule can play the sound", name);
            }
            return self.clip.signals.push(RigSignal { at, signal: name.into() });
        } else if bone.is_none() && slot.is_none() {
            return self
                .source
                .omit("actions that go on to another animation were left out of", &*self.clip.name);
        }
        let (rig, displays) = (self.rig, self.displays);
        for own in
            rig.slots.iter().filter(|it| slot.map_or(bone == Some(it.bone.as_str()), |slot| it.name == slot))
        {
            let mut inner = displays[own.name.as_str()].origins.iter().filter_map(|origin| origin.inner);
            if inner.any(|armature| has_animation(armature, name)) {
                set_key(&mut self.slot_track(&own.name).plays, at, name.to_owned());
            }
        }
    }

    /// Each frame lists slots by their places, each with how far it moves. The others fill the gaps in their order.
    pub(super) fn order(&mut self, armature: Item<'a>, timeline: Item<'a>) {
        let slots = Vec::from_iter(armature.list("slot").map(name_of));
        for (at, frame) in self.steps(timeline, "frame") {
            let (mut places, mut is_moved) = (vec![None; slots.len()], vec![false; slots.len()]);
            for &[slot, by] in numbers_in(frame, "zOrder").as_chunks::<2>().0 {
                if let Some(moved @ false) = is_moved.get_mut(slot as usize)
                    && let Some(place @ None) = places.get_mut((slot + by) as usize)
                {
                    (*moved, *place) = (true, Some(slot as usize));
                }
            }
            let mut others = (0..slots.len()).filter(|&slot| !is_moved[slot]);
            let order = places
                .into_iter()
                .filter_map(|place| place.or_else(|| others.next()))
                .map(|slot| slots[slot]);
            let mut seen = std::collections::BTreeSet::new();
            let mut order =
                Vec::from_iter(order.filter(|&name| self.displays.contains_key(name) && seen.insert(name)));
            order.sort_by_key(|&name| self.displays[name].z_index);
            // Those that are where they are at rest need no mention.
            let moved = order.into_iter().zip(&self.rig.slots).filter(|(name, slot)| slot.name != *name);
            if self.source.has_room_for(slots.len()) {
                self.clip.order.push(Key::linear(at, moved.map(|(name, _)| name.to_owned()).collect()));
            }
        }
        self.clip.order.dedup_by(|later, earlier| later.value == earlier.value);
    }
}
