//! Keys: values at times, and the curves between them. Timelines and rigs' clips are made of these.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Ease, ease};
use crate::schema::units::SECONDS;
use crate::schema::{Described, Quantity, Record, Resolve, Type, Value, Visit};
use crate::schema::{Fields, lower_field};
use crate::{Color, choice};

/// A Bezier's handle. Its y may leave 0 to 1, which overshoots.
pub const HANDLE: Quantity = Quantity::new("", -100.0, 100.0);

choice! {
    /// How a value gets from one key to the next.
    #[derive(Copy)]
    pub enum Curve {
        /// Steadily.
        Linear,
        /// It stays, and jumps at the next key.
        Step,
        /// Starts slowly.
        In,
        /// Ends slowly.
        Out,
        /// Starts and ends slowly.
        InOut,
        /// Overshoots a little and settles.
        Back,
        /// Overshoots and wobbles.
        Elastic,
        /// Bounces at the end.
        Bounce,
        /// Along a cubic curve from (0, 0) at this key to (1, 1) at the next. x is time, and counts as 0 to 1.
        Bezier {
            /// The handle by this key.
            leave: Vec2 = Vec2::new(0.4, 0.0) => HANDLE,
            /// The handle by the next key.
            arrive: Vec2 = Vec2::new(0.6, 1.0) => HANDLE,
        },
    }
}

impl Curve {
    /// How far the value has come when `t` of the time has passed: 0 at 0, and 1 at 1.
    #[inline]
    pub fn progress(self, t: f32) -> f32 {
        let named = match self {
            Self::Step => return if t < 1.0 { 0.0 } else { 1.0 },
            Self::Bezier { leave, arrive } => return bezier(leave, arrive, t),
            Self::Linear => return t.clamp(0.0, 1.0),
            Self::In => Ease::In,
            Self::Out => Ease::Out,
            Self::InOut => Ease::InOut,
            Self::Back => Ease::Back,
            Self::Elastic => Ease::Elastic,
            Self::Bounce => Ease::Bounce,
        };
        ease(named, t)
    }
}

/// The y of the curve where its x is `t`.
fn bezier(leave: Vec2, arrive: Vec2, t: f32) -> f32 {
    if t <= 0.0 || t >= 1.0 {
        return t.clamp(0.0, 1.0);
    }
    // With its ends at 0 and 1, each coordinate is ((a·s + b)·s + c)·s for a parameter s from 0 to 1.
    let terms = |first: f32, second: f32| {
        let (first, second) = (f64::from(first), f64::from(second));
        (1.0 + 3.0 * (first - second), 3.0 * (second - 2.0 * first), 3.0 * first)
    };
    let (a, b, c) = terms(leave.x.clamp(0.0, 1.0), arrive.x.clamp(0.0, 1.0));
    // x never falls, so the root stays between `low` and `high`. Newton's step is taken while it stays there too, and
    // the range is halved where it would not, as beside a vertical tangent.
    let (mut low, mut high, mut s) = (0.0, 1.0, f64::from(t));
    for _ in 0..32 {
        let error = ((a * s + b) * s + c) * s - f64::from(t);
        if error.abs() < 1e-9 {
            break;
        }
        *(if error > 0.0 { &mut high } else { &mut low }) = s;
        let newton = s - error / ((3.0 * a * s + 2.0 * b) * s + c);
        s = if newton > low && newton < high { newton } else { 0.5 * (low + high) };
    }
    let (a, b, c) = terms(leave.y, arrive.y);
    (((a * s + b) * s + c) * s) as f32
}

/// A value at a time. A track's keys are in the order of their times, and two at one time make a jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Key<T> {
    /// In seconds.
    pub at: f32,
    pub value: T,
    /// It leads to the next key.
    pub curve: Curve,
}

impl<T> Key<T> {
    pub const fn linear(at: f32, value: T) -> Self {
        Self { at, value, curve: Curve::Linear }
    }

    /// The same time and curve with another value.
    pub const fn with<U>(&self, value: U) -> Key<U> {
        Key { at: self.at, value, curve: self.curve }
    }
}

// `record!` takes no type parameter.
impl<T: Described> Described for Key<T> {
    const TYPE: Type = Type::Record(&Record {
        name: "Key",
        doc: " A value at a time.",
        fields: &[
            crate::__field!(describe at [" When."] f32, [] [SECONDS]),
            crate::__field!(describe value [" What it is then."] T, [] []),
            crate::__field!(describe curve [" How it gets to the next key."] Curve, [Curve::Linear] []),
        ],
    });

    fn blank() -> Self {
        Self::linear(0.0, T::blank())
    }

    fn to_value(&self) -> Value {
        Value::Record(Fields(vec![
            ("at".to_owned(), self.at.to_value()),
            ("value".to_owned(), self.value.to_value()),
            ("curve".to_owned(), self.curve.to_value()),
        ]))
    }

    fn lower(value: &Value, names: &mut dyn Resolve) -> Result<Self, String> {
        Self::lower_beside(value, &Fields::default(), names)
    }

    /// The track that holds it names the field whose type a [`FieldValue`](crate::schema::FieldValue) has.
    fn lower_beside(value: &Value, track: &Fields, names: &mut dyn Resolve) -> Result<Self, String> {
        let fields = value.as_fields().ok_or("expected a key")?;
        let given = fields.get("value").ok_or("`value` is missing")?;
        Ok(Self {
            at: lower_field(fields, "at", None, names)?,
            value: T::lower_beside(given, track, names).map_err(|why| format!("`value`: {why}"))?,
            curve: lower_field(fields, "curve", Some(Curve::Linear), names)?,
        })
    }

    fn visit(&self, _: &'static str, _: &Quantity, visitor: &mut dyn Visit) {
        self.at.visit("at", &SECONDS, visitor);
        self.value.visit("value", &Quantity::ANY, visitor);
        self.curve.visit("curve", &Quantity::ANY, visitor);
    }
}

/// A value that can lie between two keys.
pub trait Mix: Copy {
    /// `t` of the way to `to`. A curve that overshoots takes `t` outside 0 to 1.
    fn mix(self, to: Self, t: f32) -> Self;
}

impl Mix for f32 {
    #[inline]
    fn mix(self, to: Self, t: f32) -> Self {
        self + (to - self) * t
    }
}

impl Mix for Vec2 {
    #[inline]
    fn mix(self, to: Self, t: f32) -> Self {
        self + (to - self) * t
    }
}

impl Mix for Color {
    #[inline]
    fn mix(self, to: Self, t: f32) -> Self {
        Color::mix(self, to, t)
    }
}

/// The values of the keys before and after `time`, and how far the curve has come from one to the other. Before the
/// first key and from the last on, both are that key's.
#[inline]
pub fn span<T>(keys: &[Key<T>], time: f32) -> Option<(&T, &T, f32)> {
    let next = keys.partition_point(|key| key.at <= time);
    let from = keys.get(next.saturating_sub(1))?;
    Some(match keys.get(next).filter(|_| next > 0) {
        Some(to) => (&from.value, &to.value, from.curve.progress((time - from.at) / (to.at - from.at))),
        None => (&from.value, &from.value, 0.0),
    })
}

/// The value at `time`, if there is any key.
#[inline]
pub fn sample<T: Mix>(keys: &[Key<T>], time: f32) -> Option<T> {
    span(keys, time).map(|(from, to, t)| from.mix(*to, t))
}

/// Tools take keys that are closer than this, in seconds, to be at one time.
pub const SAME_TIME: f32 = 0.000_5;

/// Gives the key at `at` this value, and says which key that is. A new one takes the curve of the key before it.
pub fn set_key<T>(keys: &mut Vec<Key<T>>, at: f32, value: T) -> usize {
    let next = keys.partition_point(|key| key.at < at + SAME_TIME);
    match keys[..next].last_mut() {
        Some(before) if before.at > at - SAME_TIME => {
            before.value = value;
            next - 1
        }
        before => {
            let curve = before.map_or(Curve::Linear, |before| before.curve);
            keys.insert(next, Key { at, value, curve });
            next
        }
    }
}

/// The first key that is earlier than the one before it.
pub fn first_out_of_order<T>(keys: &[Key<T>]) -> Option<usize> {
    keys.windows(2).position(|pair| pair[1].at < pair[0].at).map(|before| before + 1)
}
