//! The timelines of bones, as keys that follow the runtime to a small part of a pixel.

use glam::Vec2;
use tickloft_project::document::BoneTrack;
use tickloft_shared::game::{Key, Mix};

use super::bones::{Transform, degrees, radians, wrapped};
use super::clips::{ClipReader, entry, unless_always, without_repeats};
use super::frames::Frame;
use super::tidy_pair;
use crate::maps::Item;

/// How far straight pieces may stray from an ease: in pixels, in degrees and in scale.
const POSITION_ERROR: f32 = 0.01;
const ANGLE_ERROR: f32 = 0.005;
const SCALE_ERROR: f32 = 1e-4;

impl<'a> ClipReader<'a> {
    /// Keys that follow the runtime closely. `values` has one for each frame, and then the one that the last eases into.
    fn exact_keys(&self, timeline: Item, frames: &[Frame], values: &[Vec2], error: f32) -> Vec<Key<Vec2>> {
        // The steepest ease strays from a chord by less than 0.62 of its change, over the square of the pieces.
        let pieces = |from: usize, to: usize| {
            (0.62 * (values[to] - values[from]).abs().max_element() / error).sqrt().ceil() as usize
        };
        let moments = self.clock.moments(self.source, timeline, frames, Some(&pieces));
        let keys = moments.iter().map(|key| {
            key.with(tidy_pair(values[key.value.from].mix(values[key.value.to], key.value.share)))
        });
        without_repeats(keys.collect())
    }

    /// Changes the track of the timeline's bone, if the timeline has any frame.
    fn on_bone(&mut self, timeline: Item, frames: &[Frame], change: impl FnOnce(&mut BoneTrack)) {
        let bone = timeline.text("name");
        if !frames.is_empty() && self.rig.bone(bone).is_some() {
            change(entry(
                &mut self.clip.bones,
                |it| it.bone == bone,
                || BoneTrack { bone: bone.to_owned(), ..BoneTrack::default() },
            ));
        }
    }

    pub(super) fn positions(&mut self, timeline: Item<'a>, key: &str) {
        let frames = self.clock.frames_of(timeline, key);
        self.set_positions(timeline, &frames, |frame| frame.pair("x", "y", 0.0));
    }

    pub(super) fn scales(&mut self, timeline: Item<'a>, key: &str) {
        let frames = self.clock.frames_of(timeline, key);
        self.set_scales(timeline, &frames, |frame| frame.pair("x", "y", 1.0));
    }

    fn set_positions(&mut self, timeline: Item, frames: &[Frame], value: impl Fn(Item) -> Vec2) {
        let values = Vec::from_iter(frames.iter().chain(frames.first()).map(|frame| value(frame.item)));
        let keys = unless_always(self.exact_keys(timeline, frames, &values, POSITION_ERROR), Vec2::ZERO);
        self.on_bone(timeline, frames, |track| track.position = keys);
    }

    fn set_scales(&mut self, timeline: Item, frames: &[Frame], value: impl Fn(Item) -> Vec2) {
        let values = Vec::from_iter(frames.iter().chain(frames.first()).map(|frame| value(frame.item)));
        let keys = unless_always(self.exact_keys(timeline, frames, &values, SCALE_ERROR), Vec2::ONE);
        self.on_bone(timeline, frames, |track| track.scale = keys);
    }

    /// Each value is a rotation and a skew, in radians.
    fn set_angles(&mut self, timeline: Item, frames: &[Frame], values: &[[f64; 2]]) {
        let values = Vec::from_iter(values.iter().map(|angles| Vec2::from(angles.map(degrees))));
        let keys = self.exact_keys(timeline, frames, &values, ANGLE_ERROR);
        let [rotation, skew] = [0, 1].map(|part: usize| {
            unless_always(without_repeats(keys.iter().map(|key| key.with(key.value[part])).collect()), 0.0)
        });
        self.on_bone(timeline, frames, |track| (track.rotation, track.skew) = (rotation, skew));
    }

    /// Only `rotateFrame`, whose `fields` are its own, takes the short way between frames.
    pub(super) fn rotations(&mut self, timeline: Item<'a>, key: &str, fields: [&str; 2]) {
        let frames = self.clock.frames_of(timeline, key);
        let mut values =
            Vec::from_iter(frames.iter().map(|frame| fields.map(|field| radians(frame.item, field))));
        if key == "rotateFrame" {
            wind(&mut values, &frames, "clockwise");
        }
        if let Some((&first, &last)) = values.first().zip(values.last()) {
            // The runtime stores them in single precision before it takes this difference.
            values.push([0, 1].map(|part: usize| {
                last[part] + wrapped(f64::from(first[part] as f32) - f64::from(last[part] as f32))
            }));
            self.set_angles(timeline, &frames, &values);
        }
    }

    /// Before version 5.5, each frame has a whole transform.
    pub(super) fn whole_transforms(&mut self, timeline: Item<'a>) {
        let frames = self.clock.frames_of(timeline, "frame");
        self.set_positions(timeline, &frames, |frame| Transform::of(frame).position);
        self.set_scales(timeline, &frames, |frame| Transform::of(frame).scale);
        let transforms = frames.iter().map(|frame| Transform::of(frame.item));
        let mut values = Vec::from_iter(transforms.map(|it| [it.rotation, it.skew]));
        wind(&mut values, &frames, "tweenRotate");
        values.extend(values.first().copied());
        self.set_angles(timeline, &frames, &values);
    }
}

/// Makes each rotation go on from the one before: the short way, or by as many turns as that frame asks for.
fn wind(values: &mut [[f64; 2]], frames: &[Frame], turns_key: &str) {
    for at in 1..values.len() {
        let (before, own) = (values[at - 1][0], values[at][0]);
        let turns = f64::from(frames[at - 1].item.number(turns_key).unwrap_or(0.0));
        // The way to a larger angle is the first of the clockwise turns already, and so the other way round.
        let is_begun = if turns > 0.0 { own >= before } else { own <= before };
        values[at][0] = match turns {
            0.0 => before + wrapped(own - before),
            // The detour through `before` rounds as the runtime does, which settles a later turn of exactly 180°.
            _ => {
                before + own - before
                    + std::f64::consts::TAU * if is_begun { turns - turns.signum() } else { turns }
            }
        };
    }
}
