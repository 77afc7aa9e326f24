//! The units and ranges that fields share.

use super::Quantity;

/// An `f32` holds a sixteenth of a pixel up to a million, and whole pixels up to 16 million.
pub const POSITION: Quantity = Quantity::new("px", -1e9, 1e9);
pub const LENGTH: Quantity = Quantity::new("px", 0.0, 1e6);
/// A length that cannot be zero.
pub const SIZE: Quantity = Quantity::new("px", 0.01, 1e6);
pub const SPEED: Quantity = Quantity::new("px/s", 0.0, 1e5);
pub const VELOCITY: Quantity = Quantity::new("px/s", -1e5, 1e5);
pub const ACCELERATION: Quantity = Quantity::new("px/s²", -1e6, 1e6);
/// An acceleration that has no direction.
pub const THRUST: Quantity = Quantity::new("px/s²", 0.0, 1e6);
/// Clockwise from the right, since y points down.
pub const ANGLE: Quantity = Quantity::new("°", -36_000.0, 36_000.0);
pub const ARC: Quantity = Quantity::new("°", 0.0, 360.0);
pub const SPIN: Quantity = Quantity::new("°/s", -36_000.0, 36_000.0);
pub const SECONDS: Quantity = Quantity::new("s", 0.0, 86_400.0);
/// A time that cannot be zero.
pub const PERIOD: Quantity = Quantity::new("s", 0.001, 86_400.0);
pub(crate) const HOUR: Quantity = Quantity::new("h", 0.0, 24.0);
pub const PER_SECOND: Quantity = Quantity::new("/s", 0.0, 1e6);
pub const FRACTION: Quantity = Quantity::new("", 0.0, 1.0);
pub const FACTOR: Quantity = Quantity::new("×", 0.0, 1000.0);
/// A negative scale mirrors.
pub const SCALE: Quantity = Quantity::new("×", -10_000.0, 10_000.0);
pub const ZOOM: Quantity = Quantity::new("×", 0.01, 100.0);
/// Health and damage. An `f64` holds every whole number of this range.
pub const POINTS: Quantity = Quantity::new("", 0.0, 1e15);
/// For an `f64` that goes into a value or is compared with one.
pub const NUMBER: Quantity = Quantity::new("", -1e300, 1e300);
pub const COUNT: Quantity = Quantity::new("", 1.0, 1e6);
/// How many of one item.
pub(crate) const STACK: Quantity = Quantity::new("", 1.0, 65_535.0);
/// A volume, or a part of a colour grade.
pub(crate) const GAIN: Quantity = Quantity::new("×", 0.0, 4.0);
pub(crate) const PITCH: Quantity = Quantity::new("×", 0.25, 4.0);
pub(crate) const PITCH_VARIATION: Quantity = Quantity::new("", 0.0, 0.5);
pub(crate) const PRIORITY: Quantity = Quantity::new("", 0.0, 255.0);
pub(crate) const STAT_CHANGE: Quantity = Quantity::new("", -POINTS.max, POINTS.max);
pub(crate) const TIME_SCALE: Quantity = Quantity::new("×", 0.0, 4.0);
pub(crate) const PARALLAX: Quantity = Quantity::new("×", -16.0, 16.0);
pub const FRICTION: Quantity = Quantity::new("", 0.0, 100.0);
/// A mass of 1 is that of a 32 px square of density 1.
pub const MASS: Quantity = Quantity::new("", 0.0, 1e9);
/// Mass times px/s².
pub const FORCE: Quantity = Quantity::new("", 0.0, 1e12);
/// Force times px.
pub const TORQUE: Quantity = Quantity::new("", 0.0, 1e15);
/// Each part of a force or an impulse.
pub const SIGNED_FORCE: Quantity = Quantity::new("", -FORCE.max, FORCE.max);
/// Clockwise.
pub const SIGNED_TORQUE: Quantity = Quantity::new("", -TORQUE.max, TORQUE.max);
/// How stiff a spring is: the swings that it makes in a second, whatever the mass on it.
pub(crate) const FREQUENCY: Quantity = Quantity::new("Hz", 0.0, 1000.0);
/// At 1 a spring comes to rest as fast as it can without swinging.
pub(crate) const DAMPING_RATIO: Quantity = Quantity::new("", 0.0, 100.0);
