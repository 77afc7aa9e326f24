//! Every kind of joint, as a choice among a few constraints. So joints of different kinds share a batch.

use crate::dynamics::numbers::FAR;
use crate::dynamics::{JointKind, Limits, Motor, Spring};

/// What acts on one degree of freedom that a joint leaves open.
#[derive(Clone, Copy, Default)]
pub struct AxisLayout {
    pub spring: Spring,
    pub motor: Motor,
    pub limits: Option<Limits>,
}

impl AxisLayout {
    pub fn is_used(&self) -> bool {
        self.spring.frequency > 0.0 || self.motor.strength > 0.0 || self.limits.is_some()
    }
}

/// How the anchors are held.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Hold {
    /// Together.
    #[default]
    Pin,
    /// Together, by a spring of limited force.
    Drag { spring: Spring, max_force: f32 },
    /// B's stays on the x axis of A's frame, along which it travels.
    Track,
    /// At `length`, if the distance is locked. Travel is how much farther apart they are.
    Tether { length: f32, locked: bool },
}

#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub hold: Hold,
    pub locks_angle: bool,
    pub linear: AxisLayout,
    pub angular: AxisLayout,
}

impl Layout {
    #[inline]
    pub fn of(kind: &JointKind, slop: f32) -> Self {
        let (pin, unused) = (Self::default(), AxisLayout::default());
        match *kind {
            JointKind::Hinge { limits, motor, spring } => {
                Self { angular: AxisLayout { spring, motor, limits }, ..pin }
            }
            JointKind::Slider { limits, motor, spring } => Self {
                hold: Hold::Track,
                locks_angle: true,
                linear: AxisLayout { spring, motor, limits },
                ..pin
            },
            // Between points that coincide there is no direction to pull along.
            JointKind::Distance { length, .. } if length < slop => pin,
            JointKind::Distance { length, rope } => {
                let limits = rope.then_some(Limits { lower: -FAR, upper: 0.0 });
                Self {
                    hold: Hold::Tether { length, locked: !rope },
                    linear: AxisLayout { limits, ..unused },
                    ..pin
                }
            }
            JointKind::Spring { length, spring, limits } => {
                // With no least length the anchors may pass through each other.
                let lower = |lower: f32| if lower > 0.0 { lower - length } else { -FAR };
                let limits =
                    limits.map(|limits| Limits { lower: lower(limits.lower), upper: limits.upper - length });
                Self {
                    hold: Hold::Tether { length, locked: false },
                    linear: AxisLayout { spring, limits, ..unused },
                    ..pin
                }
            }
            JointKind::Weld { spring } => {
                Self { locks_angle: spring.frequency == 0.0, angular: AxisLayout { spring, ..unused }, ..pin }
            }
            JointKind::Wheel { limits, motor, spring } => {
                let linear = AxisLayout { spring, limits, ..unused };
                let hold = if linear.is_used() { Hold::Track } else { Hold::Pin };
                Self { hold, linear, angular: AxisLayout { motor, ..unused }, ..pin }
            }
            JointKind::Drag { spring, max_force } => Self { hold: Hold::Drag { spring, max_force }, ..pin },
        }
    }

    /// Whether the anchors are held along one direction, and not two.
    #[inline]
    pub fn is_line(&self) -> bool {
        matches!(self.hold, Hold::Track | Hold::Tether { .. })
    }

    /// Whether the forces that suited one are a fair start for the other.
    pub fn has_locks_of(&self, other: &Self) -> bool {
        let locks = |layout: &Self| {
            let is_slack = matches!(layout.hold, Hold::Tether { locked: false, .. });
            (std::mem::discriminant(&layout.hold), is_slack, layout.locks_angle)
        };
        locks(self) == locks(other)
    }
}
