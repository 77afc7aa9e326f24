//! Turns a timeline's frames into keys: when each begins, how it eases into the next, and how the timeline repeats.

use glam::Vec2;
use tickloft_shared::game::{Curve, Key};

use super::{Source, numbers_in, tidy};
use crate::maps::Item;

/// The most keys that stand for one curve.
const MOST_SAMPLES: usize = 1024;
/// The most times that a timeline goes round within its clip.
pub(super) const MOST_PASSES: u32 = 16;

/// How one animation counts time.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    /// Its length, in frames.
    pub frames: f64,
    /// The seconds in one frame.
    pub frame: f64,
    /// How many times it plays within the clip that it becomes.
    pub passes: u32,
    pub loops: bool,
}

/// One frame of a timeline. Its times count the animation's frames.
pub(super) struct Frame<'a> {
    pub item: Item<'a>,
    pub start: f64,
    length: f64,
}

/// A time, and the value then: `share` of the way from one frame's to another's. The frame after the last stands for the
/// first, as the last eases into it.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub from: usize,
    pub to: usize,
    pub share: f32,
}

impl Clock {
    /// A frame with no duration still takes up one, unless it is the last.
    pub fn frames_of<'a>(self, timeline: Item<'a>, key: &str) -> Vec<Frame<'a>> {
        let (mut frames, mut start) = (Vec::new(), 0f64);
        for item in timeline.list(key) {
            let length = f64::from(item.number("duration").unwrap_or(1.0)).clamp(0.0, self.frames - start);
            frames.push(Frame { item, start, length });
            if start >= self.frames {
                break;
            }
            start = (start + length.ceil().max(1.0)).min(self.frames);
        }
        if let Some(last) = frames.last_mut() {
            last.length = self.frames - last.start;
        }
        frames
    }

    /// The keys of a timeline. `pieces` says into how many straight ones the way between two frames must be cut, if
    /// it is a parabola. With none, curves are kept as curves where a key can have them.
    pub fn moments(
        self,
        source: &Source,
        timeline: Item,
        frames: &[Frame],
        pieces: Option<&dyn Fn(usize, usize) -> usize>,
    ) -> Vec<Key<Moment>> {
        let still = |at: usize| Moment { from: at, to: at, share: 0.0 };
        if frames.len() < 2 {
            return Vec::from_iter(frames.first().map(|_| Key::linear(0.0, still(0))));
        }
        // A timeline may run slower than its animation, and ahead of it by a share of that's length.
        let hundredths =
            |key, usual| (f64::from(timeline.number(key).unwrap_or(usual)) * 100.0).round() / 100.0;
        let (slowness, lead) = (hundredths("scale", 1.0).max(0.1), hundredths("offset", 0.0).rem_euclid(1.0));
        let passes = if self.loops { (1.0 / slowness + lead).ceil() as u32 } else { self.passes };
        let mut keys = Vec::new();
        for pass in 0..passes.min(MOST_PASSES) {
            for (at, frame) in frames.iter().enumerate() {
                let seconds = |share: f64| {
                    let frames = (f64::from(pass) - lead) * self.frames + frame.start + share * frame.length;
                    (frames * slowness * self.frame) as f32 + 0.0
                };
                let is_last = at + 1 == frames.len();
                // A last frame holds if it begins in the animation's last pass, whichever the timeline's own is.
                let last_pass = (f64::from(self.passes - 1) * self.frames * self.frame) as f32;
                let is_final = is_last && !self.loops && seconds(0.0).max(0.0) >= last_pass;
                let (curve, samples) = if is_final {
                    (Curve::Step, Vec::new())
                } else {
                    easing(frame, pieces.map(|it| it(at, at + 1)))
                };
                if !source.has_room_for(samples.len() + 1) {
                    return Vec::new();
                }
                keys.push(Key { at: seconds(0.0), value: still(at), curve });
                let between = |(place, &share): (usize, &f32)| {
                    Key::linear(
                        seconds((place + 1) as f64 / (samples.len() + 1) as f64),
                        Moment { from: at, to: at + 1, share },
                    )
                };
                keys.extend(samples.iter().enumerate().map(between));
                keys.extend(
                    (is_last && curve != Curve::Step).then(|| Key::linear(seconds(1.0), still(at + 1))),
                );
            }
        }
        // Of those before the clip's start, the last one moves up to it.
        keys.drain(..keys.partition_point(|key| key.at <= 0.0).saturating_sub(1));
        if let [first, rest @ ..] = &mut keys[..]
            && first.at < 0.0
        {
            if let Some(next) = rest.first().filter(|_| first.curve != Curve::Step) {
                let end = if next.value.from == first.value.from { next.value.share } else { 1.0 };
                let share = first.value.share
                    + (end - first.value.share) * first.curve.progress(-first.at / (next.at - first.at));
                first.value = Moment { to: first.value.from + 1, share, ..first.value };
            }
            first.at = 0.0;
        }
        // The last key leads nowhere.
        keys.last_mut().into_iter().for_each(|last| last.curve = Curve::Linear);
        keys
    }
}

/// How a frame leads to the next: a curve, or else the shares at even steps between the two.
fn easing(frame: &Frame, pieces: Option<usize>) -> (Curve, Vec<f32>) {
    let (item, curve) = (frame.item, numbers_in(frame.item, "curve"));
    let strength = item.get("tweenEasing").as_number().filter(|&strength| strength != -2.0);
    match (curve.as_slice(), strength, pieces) {
        _ if frame.length <= 0.0 => (Curve::Step, Vec::new()),
        (&[x1, y1, x2, y2], _, None) => {
            let handle = |x: f32, y: f32| {
                Vec2::new(tidy(x.clamp(0.0, 1.0).into()), tidy(y.clamp(-100.0, 100.0).into()))
            };
            (Curve::Bezier { leave: handle(x1, y1), arrive: handle(x2, y2) }, Vec::new())
        }
        ([_, _, _, _, ..], ..) => {
            // The runtime follows straight lines between one more sample than the frame has frames.
            let count = (frame.length as usize + 1).min(MOST_SAMPLES);
            let share =
                |place: usize| (bezier(&curve, place as f32 / (count + 1) as f32) * 1e4).round() / 1e4;
            let shares = Vec::from_iter((1..=count).map(share));
            let is_straight =
                (1..).zip(&shares).all(|(place, it)| (it - place as f32 / (count + 1) as f32).abs() < 1e-4);
            (Curve::Linear, if is_straight { Vec::new() } else { shares })
        }
        (_, None, _) => (Curve::Step, Vec::new()),
        (_, Some(0.0), _) => (Curve::Linear, Vec::new()),
        (_, Some(strength), _) => {
            let (pieces, strength) =
                (pieces.unwrap_or(8).clamp(1, MOST_SAMPLES), (strength * 100.0).round() / 100.0);
            let share = |t: f64| match strength {
                ..0.0 => t + (t * t - t) * -strength,
                ..=1.0 => t + (t - t * t) * strength,
                _ => t + (0.5 * (1.0 - (t * std::f64::consts::PI).cos()) - t) * (strength - 1.0),
            };
            (Curve::Linear, (1..pieces).map(|place| share(place as f64 / pieces as f64) as f32).collect())
        }
    }
}

/// The height at `x` of a curve of cubic pieces. Its list usually leaves out the ends, (0, 0) and (1, 1). The runtime
/// then gives both of those ends to the first piece and to the last, even where there are several.
fn bezier(numbers: &[f32], x: f32) -> f32 {
    let mut points = Vec::from_iter(numbers.as_chunks::<2>().0.iter().map(|&pair| Vec2::from(pair)));
    let lacks_ends = numbers.len() % 3 == 1;
    if lacks_ends {
        points.insert(0, Vec2::ZERO);
        points.push(Vec2::ONE);
    }
    let count = (points.len() - 1) / 3;
    let Some(piece) = (0..count).find(|&piece| points[3 * piece + 3].x >= x || piece + 1 == count) else {
        return x;
    };
    let [mut start, leave, arrive, mut end] = [0, 1, 2, 3].map(|place| points[3 * piece + place]);
    if lacks_ends && (piece == 0 || piece + 1 == count) {
        (start, end) = (Vec2::ZERO, Vec2::ONE);
    }
    let (mut low, mut high, mut point) = (0.0, 1.0, start);
    while high - low > 1e-4 {
        let (t, rest): (f32, f32) = (0.5 * (low + high), 1.0 - 0.5 * (low + high));
        point = start * rest.powi(3) + (leave * rest + arrive * t) * (3.0 * t * rest) + end * t.powi(3);
        *(if point.x < x { &mut low } else { &mut high }) = t;
    }
    point.y
}
