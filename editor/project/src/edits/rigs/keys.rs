//! Adds clips to a rig, and finds the tracks that posing puts its keys on.

use tickloft_shared::game::{Key, SAME_TIME, set_key};
use tickloft_shared::schema::{Described, Value};

use crate::document::{BoneTrack, ConstraintTrack, DeformTrack, Rig, RigClip, Slot, SlotTrack, from_value};
use crate::edits::numbering::numbered;

/// Adds a clip, which is empty or a copy of another, and returns its place.
pub fn add_clip(rig: &mut Rig, like: Option<usize>) -> usize {
    let first = if rig.clips.is_empty() { "idle" } else { "clip" };
    let clip =
        like.map_or_else(|| RigClip { name: first.into(), ..RigClip::default() }, |at| rig.clips[at].clone());
    rig.clips.push(RigClip { name: numbered(&clip.name, |name| rig.clip(name).is_some()), ..clip });
    rig.clips.len() - 1
}

fn found_or_added<T>(all: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: T) -> &mut T {
    let at = all.iter().position(is_it).unwrap_or_else(|| {
        all.push(new);
        all.len() - 1
    });
    &mut all[at]
}

pub fn bone_track<'a>(clip: &'a mut RigClip, bone: &str) -> &'a mut BoneTrack {
    found_or_added(
        &mut clip.bones,
        |it| it.bone == bone,
        BoneTrack { bone: bone.into(), ..BoneTrack::default() },
    )
}

pub fn slot_track<'a>(clip: &'a mut RigClip, slot: &str) -> &'a mut SlotTrack {
    found_or_added(
        &mut clip.slots,
        |it| it.slot == slot,
        SlotTrack { slot: slot.into(), ..SlotTrack::default() },
    )
}

pub fn constraint_track<'a>(clip: &'a mut RigClip, name: &str) -> &'a mut ConstraintTrack {
    let new = ConstraintTrack { constraint: name.into(), ..ConstraintTrack::default() };
    found_or_added(&mut clip.constraints, |it| it.constraint == name, new)
}

pub fn deform_track<'a>(clip: &'a mut RigClip, slot: &Slot, own: usize) -> &'a mut DeformTrack {
    let (name, skin) = (&slot.attachments[own].name, &slot.attachments[own].skin);
    let new = DeformTrack {
        slot: slot.name.clone(),
        attachment: name.clone(),
        skin: skin.clone(),
        offsets: Vec::new(),
    };
    found_or_added(
        &mut clip.deforms,
        |it| (&it.slot, &it.attachment, &it.skin) == (&slot.name, name, skin),
        new,
    )
}

/// Removes the tracks that have no keys.
pub fn prune(clip: &mut RigClip) {
    clip.bones.retain(|it| it.position.len() + it.rotation.len() + it.scale.len() + it.skew.len() > 0);
    clip.slots.retain(|it| it.shows.len() + it.tint.len() + it.plays.len() > 0);
    clip.constraints.retain(|it| it.weight.len() + it.clockwise.len() > 0);
    clip.deforms.retain(|it| !it.offsets.is_empty());
}

/// Sets a key. A track's first key would hold from the start too, so it gets one there with its value at `rest`.
pub fn record<T>(keys: &mut Vec<Key<T>>, at: f32, value: T, rest: T) {
    if keys.is_empty() && at >= SAME_TIME {
        keys.push(Key::linear(0.0, rest));
    }
    set_key(keys, at, value);
}

/// A track of any type, with its values as a file has them.
pub trait AnyKeys {
    fn get(&self) -> Vec<Key<Value>>;
    /// A key whose value does not fit is dropped.
    fn set(&mut self, keys: &[Key<Value>]);
}

impl<T: Described> AnyKeys for Vec<Key<T>> {
    fn get(&self) -> Vec<Key<Value>> {
        self.iter().map(|key| key.with(key.value.to_value())).collect()
    }

    fn set(&mut self, keys: &[Key<Value>]) {
        *self = keys.iter().filter_map(|key| Some(key.with(from_value(&key.value).ok()?))).collect();
    }
}

/// What a track moves.
#[derive(Clone, Debug, PartialEq)]
pub enum Moved {
    Bone(String),
    Slot(String),
    Constraint(String),
    Rig,
}

/// Every track of a clip but its signals, with what it moves and the name of its field.
pub fn tracks(clip: &mut RigClip) -> Vec<(Moved, String, &mut dyn AnyKeys)> {
    let mut all = Vec::<(Moved, String, &mut dyn AnyKeys)>::new();
    for BoneTrack { bone, position, rotation, scale, skew } in &mut clip.bones {
        let own: [(_, &mut dyn AnyKeys); 4] =
            [("position", position), ("rotation", rotation), ("scale", scale), ("skew", skew)];
        all.extend(own.map(|(field, keys)| (Moved::Bone(bone.clone()), field.into(), keys)));
    }
    for SlotTrack { slot, shows, tint, plays } in &mut clip.slots {
        let own: [(_, &mut dyn AnyKeys); 3] = [("shows", shows), ("tint", tint), ("plays", plays)];
        all.extend(own.map(|(field, keys)| (Moved::Slot(slot.clone()), field.into(), keys)));
    }
    for DeformTrack { slot, attachment, skin, offsets } in &mut clip.deforms {
        let name = format!("points {attachment} {}", skin.as_deref().unwrap_or_default());
        all.push((Moved::Slot(slot.clone()), name.trim_end().into(), offsets));
    }
    for ConstraintTrack { constraint, weight, clockwise } in &mut clip.constraints {
        let own: [(_, &mut dyn AnyKeys); 2] = [("weight", weight), ("clockwise", clockwise)];
        all.extend(own.map(|(field, keys)| (Moved::Constraint(constraint.clone()), field.into(), keys)));
    }
    all.push((Moved::Rig, "draw order".into(), &mut clip.order));
    all
}

/// Ends every track that changes with the value that it starts with, so that the clip loops without a jump.
pub fn close_loop(clip: &mut RigClip) {
    let end = clip.seconds;
    for (_, _, track) in tracks(clip) {
        let mut keys = track.get();
        if let [first, _, ..] = &keys[..] {
            let value = first.value.clone();
            set_key(&mut keys, end, value);
            track.set(&keys);
        }
    }
}
