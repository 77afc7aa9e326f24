//! A clip's keys as they are sampled: straight segments, found through a table by time. Sampling a track is one look-up
//! and one multiply-add, whatever its curves.

use glam::Vec2;
use tickloft_shared::game::{Curve, Key};
use tickloft_shared::pack::{Rig, RigClip};

use super::channels::{BonePart, Channels};
use super::rig::HAIR;
use crate::core::math::MinMax;

/// How far a segment may stray from its curve: in pixels, in turns, and for scales, weights and tints.
const POSITION_ERROR: f32 = 0.03;
const ANGLE_ERROR: f32 = 0.02 / 360.0;
const SHARE_ERROR: f32 = 0.001;
/// A curve is cut no finer than this, in seconds, nor into more pieces than this.
const SHORTEST_PIECE: f32 = 1.0 / 240.0;
const MOST_PIECES: u32 = 64;
const MOST_BUCKETS: usize = 512;

#[derive(Clone, Copy)]
struct Segment {
    /// The next one takes over from this time on. A track's last never ends.
    end: f32,
    start: f32,
    value: Vec2,
    slope: Vec2,
}

#[derive(Default)]
pub(super) struct Curves {
    /// The two channels that each track writes. One that has a single number writes the same channel twice.
    tracks: Vec<[u16; 2]>,
    /// Track by track.
    segments: Vec<Segment>,
    /// The clip's time is cut into equal buckets. By bucket and then by track: its segment as the bucket begins.
    firsts: Vec<u32>,
    buckets_in_a_second: f32,
    last_bucket: usize,
}

impl Curves {
    pub fn new(rig: &Rig, clip: &RigClip, channels: &Channels) -> Self {
        let mut curves = Self::default();
        for keys in &clip.bones {
            let (bone, rest) = (usize::from(keys.bone), rig.bones[usize::from(keys.bone)].rest);
            let of = |parts: [BonePart; 2]| parts.map(|part| channels.of_bone(bone, part));
            let angle = |rest: f32| move |degrees: f32| Vec2::splat((rest + degrees) / 360.0);
            curves.add(of([BonePart::Rotation; 2]), &keys.rotation, angle(rest.rotation), ANGLE_ERROR);
            curves.add(of([BonePart::Skew; 2]), &keys.skew, angle(rest.skew), ANGLE_ERROR);
            curves.add(
                of([BonePart::X, BonePart::Y]),
                &keys.position,
                |by| rest.position + by,
                POSITION_ERROR,
            );
            curves.add(
                of([BonePart::ScaleX, BonePart::ScaleY]),
                &keys.scale,
                |by| rest.scale * by,
                SHARE_ERROR,
            );
        }
        for keys in &clip.constraints {
            curves.add(
                [channels.of_constraint(keys.constraint.into()); 2],
                &keys.weight,
                Vec2::splat,
                SHARE_ERROR,
            );
        }
        for keys in &clip.slots {
            let Some(first) = channels.tints[usize::from(keys.slot)].map(usize::from) else { continue };
            for half in [0, 2] {
                let pair = |tint: tickloft_shared::Color| Vec2::from_slice(&tint.to_unit()[half..]);
                curves.add([first + half, first + half + 1], &keys.tint, pair, SHARE_ERROR);
            }
        }
        curves.index(clip.seconds);
        curves
    }

    fn add<T: Copy>(&mut self, channels: [usize; 2], keys: &[Key<T>], value: impl Fn(T) -> Vec2, error: f32) {
        let (Some(first), Some(last)) = (keys.first(), keys.last()) else { return };
        self.tracks.push(channels.map(|channel| channel as u16));
        let still = |start: f32, end: f32, value: Vec2| Segment { end, start, value, slope: Vec2::ZERO };
        self.segments.extend((first.at > 0.0).then(|| still(0.0, first.at, value(first.value))));
        for [key, next] in keys.array_windows::<2>().filter(|[key, next]| next.at - key.at > 1e-6) {
            let (from, change, seconds) =
                (value(key.value), value(next.value) - value(key.value), next.at - key.at);
            if key.curve == Curve::Step || change == Vec2::ZERO {
                let early = if change == Vec2::ZERO { 0.0 } else { HAIR };
                self.segments.push(still(key.at, next.at - early, from));
                continue;
            }
            let pieces = pieces_for(key.curve, error / change.abs().max_element(), seconds);
            for piece in 0..pieces {
                let [begins, ends] = [piece, piece + 1].map(|piece| piece as f32 / pieces as f32);
                let [done, later] = [begins, ends].map(|share| key.curve.progress(share));
                self.segments.push(Segment {
                    end: key.at + ends * seconds,
                    start: key.at + begins * seconds,
                    value: from + change * done,
                    slope: change * ((later - done) * pieces as f32 / seconds),
                });
            }
        }
        self.segments.push(still(last.at, f32::INFINITY, value(last.value)));
    }

    /// With two buckets for each segment of an average track, a sample seldom has to step on from the table's.
    fn index(&mut self, seconds: f32) {
        let buckets = (2 * self.segments.len() / self.tracks.len().max(1)).clamp(1, MOST_BUCKETS);
        (self.buckets_in_a_second, self.last_bucket) = (buckets as f32 / seconds, buckets - 1);
        self.firsts = vec![0; buckets * self.tracks.len()];
        let mut segment = 0;
        for track in 0..self.tracks.len() {
            for bucket in 0..buckets {
                // It may be early, and so allows for how a time is rounded into its bucket.
                let begins = (bucket as f32 - 0.001) / self.buckets_in_a_second;
                while self.segments[segment].end <= begins {
                    segment += 1;
                }
                self.firsts[bucket * self.tracks.len() + track] = segment as u32;
            }
            segment += self.segments[segment..].iter().take_while(|it| it.end != f32::INFINITY).count() + 1;
        }
    }

    /// Writes the channels that have keys. `time` must be finite.
    #[inline]
    pub fn sample(&self, time: f32, channels: &mut [f32]) {
        let bucket = ((time * self.buckets_in_a_second) as u32 as usize).min(self.last_bucket);
        for (&[first, second], &at) in self.tracks.iter().zip(&self.firsts[bucket * self.tracks.len()..]) {
            let mut at = at as usize;
            while self.segments[at].end <= time {
                at += 1;
            }
            let Segment { start, value, slope, .. } = self.segments[at];
            Vec2 { x: channels[usize::from(first)], y: channels[usize::from(second)] } =
                value + slope * (time - start);
        }
    }

    /// Raises each of `most` to the farthest that its channel gets from `rest`.
    pub fn widen(&self, rest: &[f32], most: &mut [f32]) {
        // A segment ends where the next begins, so their starts are all the extremes.
        let of_tracks = self.segments.split_inclusive(|segment| segment.end == f32::INFINITY);
        for (channels, segments) in self.tracks.iter().zip(of_tracks) {
            for (channel, value) in
                segments.iter().flat_map(|it| channels.map(usize::from).into_iter().zip(it.value.to_array()))
            {
                most[channel] = most[channel].at_least((value - rest[channel]).abs());
            }
        }
    }
}

/// How many equal pieces keep a curve within `error`, which is a share of its whole change.
fn pieces_for(curve: Curve, error: f32, seconds: f32) -> u32 {
    let is_close = |pieces: u32| {
        let at = |quarter: u32| curve.progress(quarter as f32 / (4 * pieces) as f32);
        (0..pieces).all(|piece| {
            let (from, to) = (at(4 * piece), at(4 * piece + 4));
            (1..4).all(|step| (at(4 * piece + step) - from - (to - from) * 0.25 * step as f32).abs() <= error)
        })
    };
    let mut pieces = 1;
    while curve != Curve::Linear
        && pieces < MOST_PIECES
        && seconds > SHORTEST_PIECE * pieces as f32
        && !is_close(pieces)
    {
        pieces *= 2;
    }
    pieces
}
