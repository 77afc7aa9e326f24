//! Turns an animation into a clip.

use std::collections::BTreeMap;

use glam::Vec2;
use tickloft_project::document::{BoneTrack, ConstraintTrack, DeformTrack, Rig, RigClip, SlotTrack};
use tickloft_shared::game::{Curve, Key, Mix, Repeat};

use super::frames::{Clock, Frame, MOST_PASSES, Moment};
use super::slots::{Displays, tint};
use super::{Source, meshes, name_of, numbers_in, tidy, tidy_pair};
use crate::maps::Item;

pub(super) struct ClipReader<'a> {
    pub source: &'a Source<'a>,
    pub rig: &'a Rig,
    pub displays: &'a BTreeMap<&'a str, Displays<'a>>,
    pub clock: Clock,
    pub clip: RigClip,
}

/// The item of a list that `is_it` accepts, which is added if there is none.
pub(super) fn entry<T>(list: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> &mut T {
    let at = list.iter().position(is_it).unwrap_or_else(|| {
        list.push(new());
        list.len() - 1
    });
    &mut list[at]
}

pub(super) fn read<'a>(
    source: &'a Source<'a>,
    armature: Item<'a>,
    animation: Item<'a>,
    rig: &'a Rig,
    displays: &'a BTreeMap<&'a str, Displays<'a>>,
) -> RigClip {
    let positive = |item: Item, key| item.number(key).filter(|&it| it > 0.0).map(f64::from);
    let rate = positive(armature, "frameRate").or(positive(source.root, "frameRate")).unwrap_or(24.0);
    let (name, times) = (name_of(animation), animation.number("playTimes").unwrap_or(1.0) as u32);
    if times > MOST_PASSES {
        source.omit("animations that play more than 16 times now loop for ever", name);
    }
    let fade_in = positive(animation, "fadeInTime").map_or(0.0, |seconds| tidy(seconds.min(86_400.0)));
    if fade_in > 0.0 {
        source.omit(
            "fade-in times count only in another rig's slot, since rules and scripts give their own",
            name,
        );
    }
    let (frames, loops) = (positive(animation, "duration").unwrap_or(0.0), times == 0 || times > MOST_PASSES);
    let frame = positive(animation, "scale").unwrap_or(1.0) / rate;
    let clock = Clock { frames, frame, passes: if loops { 1 } else { times }, loops };
    let seconds = ((frames * f64::from(clock.passes)).max(1.0) * frame).max(0.001) as f32;
    let clip = RigClip {
        name: name.to_owned(),
        seconds,
        repeat: if loops { Repeat::Loop } else { Repeat::Once },
        fade_in,
        ..RigClip::default()
    };
    let mut reader = ClipReader { source, rig, displays, clock, clip };
    reader.timelines(armature, animation);
    reader.clip
}

impl<'a> ClipReader<'a> {
    fn timelines(&mut self, armature: Item<'a>, animation: Item<'a>) {
        self.events(animation, "frame", None, None);
        self.order(armature, animation.get("zOrder"));
        for timeline in animation.list("bone") {
            self.whole_transforms(timeline);
            self.positions(timeline, "translateFrame");
            self.rotations(timeline, "rotateFrame", ["rotate", "skew"]);
            self.scales(timeline, "scaleFrame");
            let name = timeline.text("name");
            self.events(timeline, "frame", Some(name), self.rig.slot(name).map(|_| name));
        }
        for timeline in animation.list("slot") {
            let key = |own| if timeline.has(own) { own } else { "frame" };
            self.shows(timeline, key("displayFrame"));
            self.tints(timeline, key("colorFrame"));
        }
        for timeline in animation.list("ffd") {
            let skin = Some(timeline.text("skin")).filter(|it| !it.is_empty()).unwrap_or("default");
            self.deforms(timeline, Some((timeline.text("slot"), skin)));
        }
        animation.list("ik").for_each(|timeline| self.constraint(timeline, ["bendPositive", "weight"]));
        // Version 5.6 has one list for every kind.
        for timeline in animation.list("timeline") {
            match timeline.whole::<i32>("type") {
                Some(11) => self.positions(timeline, "frame"),
                Some(12) => self.rotations(timeline, "frame", ["x", "y"]),
                Some(13) => self.scales(timeline, "frame"),
                Some(20) => self.shows(timeline, "frame"),
                Some(21) => self.tints(timeline, "frame"),
                Some(22) => self.deforms(timeline, None),
                Some(30) => self.constraint(timeline, ["x", "y"]),
                _ => self.source.omit(
                    "timelines of surfaces, opacity, z indices and blended animations were left out of",
                    &*self.clip.name,
                ),
            }
        }
        let clip = &mut self.clip;
        clip.bones.retain(|it| *it != BoneTrack { bone: it.bone.clone(), ..BoneTrack::default() });
        clip.slots.retain(|it| *it != SlotTrack { slot: it.slot.clone(), ..SlotTrack::default() });
        clip.signals.sort_by(|a, b| a.at.total_cmp(&b.at));
    }

    /// Keys that keep their curves. `value` gives each frame's.
    fn keys<T>(
        &self,
        timeline: Item<'a>,
        key: &str,
        value: impl Fn(Item<'a>) -> T,
        mix: impl Fn(&T, &T, f32) -> T,
    ) -> Vec<Key<T>> {
        let frames = self.clock.frames_of(timeline, key);
        let values = Vec::from_iter(frames.iter().chain(frames.first()).map(|frame| value(frame.item)));
        let at = |Moment { from, to, share }| mix(&values[from], &values[to], share);
        self.clock
            .moments(self.source, timeline, &frames, None)
            .iter()
            .map(|key| key.with(at(key.value)))
            .collect()
    }

    /// The frames of a timeline that cannot blend, each with its time, over all of the clip.
    pub(super) fn steps(&self, timeline: Item<'a>, key: &str) -> Vec<(f32, Item<'a>)> {
        let (clock, frames) = (self.clock, self.clock.frames_of(timeline, key));
        let passes =
            if self.source.has_room_for(frames.len() * clock.passes as usize) { clock.passes } else { 0 };
        let at = |pass: u32, frame: &Frame<'a>| {
            (((f64::from(pass) * clock.frames + frame.start) * clock.frame) as f32, frame.item)
        };
        (0..passes)
            .flat_map(|pass| frames.iter().map(move |frame| (pass, frame)))
            .map(|(pass, frame)| at(pass, frame))
            .collect()
    }

    pub(super) fn slot_track(&mut self, slot: &str) -> &mut SlotTrack {
        entry(
            &mut self.clip.slots,
            |it| it.slot == slot,
            || SlotTrack { slot: slot.to_owned(), ..SlotTrack::default() },
        )
    }

    fn shows(&mut self, timeline: Item<'a>, key: &str) {
        let name = timeline.text("name");
        let Some((displays, slot)) =
            self.displays.get(name).zip(self.rig.slot(name).map(|at| &self.rig.slots[at]))
        else {
            return;
        };
        let index = |frame: Item| {
            frame.number(if frame.has("value") { "value" } else { "displayIndex" }).unwrap_or(0.0)
        };
        let steps = self.steps(timeline, key).into_iter();
        let mut keys =
            Vec::from_iter(steps.map(|(at, frame)| Key::linear(at, displays.name_at(index(frame)).cloned())));
        keys.dedup_by(|later, earlier| later.value == earlier.value);
        // An armature starts afresh whenever it comes back into its slot.
        let restarts = keys.iter().skip(1).filter_map(|key| {
            let shown = slot.attachments.iter().find(|it| Some(&it.name) == key.value.as_ref())?;
            Some(key.with(shown.clip.clone()?))
        });
        let (plays, track) = (restarts.collect::<Vec<_>>(), self.slot_track(name));
        plays
            .into_iter()
            .for_each(|key| _ = tickloft_shared::game::set_key(&mut track.plays, key.at, key.value));
        let at_rest = slot
            .shows
            .clone()
            .or(slot.attachments.first().map(|it| it.name.clone()))
            .filter(|_| !slot.hidden);
        track.shows = unless_always(keys, at_rest);
        self.events(timeline, key, Some(&slot.bone), Some(name));
    }

    fn tints(&mut self, timeline: Item<'a>, key: &str) {
        let name = timeline.text("name");
        let Some((displays, at)) = self.displays.get(name).zip(self.rig.slot(name)) else { return };
        let color = |frame: Item| {
            tint(
                self.source,
                frame.get(if frame.has("value") { "value" } else { "color" }),
                displays.alpha,
                name,
            )
        };
        let keys = without_repeats(self.keys(timeline, key, color, |from, to, share| from.mix(*to, share)));
        self.slot_track(name).tint = unless_always(keys, self.rig.slots[at].tint);
    }

    /// `place` is the slot and the skin of the timeline's mesh, if it says. Meshes that share its vertices move with it.
    fn deforms(&mut self, timeline: Item<'a>, place: Option<(&str, &str)>) {
        let (rig, displays, name) = (self.rig, self.displays, timeline.text("name"));
        for slot in rig.slots.iter().filter(|slot| place.is_none_or(|it| it.0 == slot.name)) {
            let origins = &displays[slot.name.as_str()].origins;
            let named = origins
                .iter()
                .find(|it| it.display.text("name") == name && place.is_none_or(|place| place.1 == it.skin));
            let moved = origins.iter().zip(&slot.attachments).filter(|(own, _)| {
                named.is_some_and(|named| std::ptr::eq(named.geometry.json, own.geometry.json))
            });
            for (attachment, mesh) in moved.filter_map(|(_, it)| Some((it, it.mesh.as_ref()?))) {
                let (count, source) = (mesh.points.len(), self.source);
                let offsets = |frame: Item| {
                    let given = numbers_in(frame, if frame.has("vertices") { "vertices" } else { "value" });
                    let skipped = std::iter::repeat_n(0.0, frame.whole::<usize>("offset").unwrap_or(0));
                    let mut numbers =
                        Vec::from_iter(skipped.chain(given).take(if source.has_room_for(count) {
                            2 * count
                        } else {
                            0
                        }));
                    numbers.resize(numbers.len().next_multiple_of(2), 0.0);
                    Vec::from_iter(meshes::pairs(&numbers))
                };
                let mix = |from: &Vec<Vec2>, to: &Vec<Vec2>, share: f32| {
                    let at = |all: &[Vec2], place: usize| all.get(place).copied().unwrap_or_default();
                    let len = if source.has_room_for(from.len().max(to.len())) {
                        from.len().max(to.len())
                    } else {
                        0
                    };
                    let mut mixed = Vec::from_iter(
                        (0..len).map(|place| tidy_pair(at(from, place).mix(at(to, place), share))),
                    );
                    mixed.truncate(mixed.iter().rposition(|&it| it != Vec2::ZERO).map_or(0, |last| last + 1));
                    mixed
                };
                let offsets =
                    unless_always(without_repeats(self.keys(timeline, "frame", offsets, mix)), Vec::new());
                let (slot, skin) = (slot.name.clone(), attachment.skin.clone());
                self.clip.deforms.extend((!offsets.is_empty()).then(|| DeformTrack {
                    slot,
                    attachment: attachment.name.clone(),
                    skin,
                    offsets,
                }));
            }
        }
    }

    fn constraint(&mut self, timeline: Item<'a>, [bend, weight]: [&str; 2]) {
        let name = name_of(timeline);
        if self.rig.constraints.iter().all(|it| it.name() != name) {
            return;
        }
        let weight = |frame: Item| frame.number(weight).unwrap_or(1.0).clamp(0.0, 1.0);
        let weight =
            self.keys(timeline, "frame", weight, |from, to, share| tidy(from.mix(*to, share).into()));
        let bends = self
            .steps(timeline, "frame")
            .into_iter()
            .map(|(at, frame)| Key::linear(at, frame.flag(bend).unwrap_or(true)));
        let track = ConstraintTrack {
            constraint: name.to_owned(),
            weight: without_repeats(weight),
            clockwise: without_repeats(bends.collect()),
        };
        self.clip.constraints.retain(|it| it.constraint != name);
        self.clip.constraints.push(track);
    }
}

/// Without the keys that lie between two of the same value, or follow one at the end.
pub(super) fn without_repeats<T: PartialEq>(keys: Vec<Key<T>>) -> Vec<Key<T>> {
    let same = |a: usize, b: usize| keys.get(b).is_none_or(|it| it.value == keys[a].value);
    let is_needed =
        Vec::from_iter((0..keys.len()).map(|at| at == 0 || !(same(at, at - 1) && same(at, at + 1))));
    let mut kept = Vec::from_iter(keys.into_iter().zip(is_needed).filter(|it| it.1).map(|it| it.0));
    kept.last_mut().into_iter().for_each(|last| last.curve = Curve::Linear);
    kept
}

/// No keys, if they never leave what the rig has at rest.
pub(super) fn unless_always<T: PartialEq>(keys: Vec<Key<T>>, at_rest: T) -> Vec<Key<T>> {
    if keys.iter().all(|key| key.value == at_rest) { Vec::new() } else { keys }
}
