//! What a joint is. B is the joint's own body: angles, travel and motor speeds are B's against A's.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::BodyId;
use super::numbers::{FAR, STRONGEST, sound, within};
use super::store::{Handle, NONE};
use crate::{Limit, Transform};

/// The default is never a live joint's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId(pub(super) Handle);

impl JointId {
    /// Below the world's capacity, and shared with no other live joint.
    pub fn index(self) -> usize {
        self.0.index as usize
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spring {
    /// In hertz, whatever the masses. With 0 there is no spring.
    pub frequency: f32,
    /// At 1 it just fails to overshoot.
    pub damping: f32,
}

/// One that has both a speed and strength keeps its bodies awake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motor {
    pub speed: f32,
    /// The most force or torque that it gives. With 0 there is no motor.
    pub strength: f32,
}

/// In either order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub lower: f32,
    pub upper: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum JointKind {
    Hinge {
        limits: Option<Limits>,
        motor: Motor,
        spring: Spring,
    },
    /// Along the x axis of A's frame.
    Slider {
        limits: Option<Limits>,
        motor: Motor,
        spring: Spring,
    },
    Distance {
        length: f32,
        rope: bool,
    },
    Spring {
        length: f32,
        spring: Spring,
        limits: Option<Limits>,
    },
    /// With a spring it bends, and with none it is stiff.
    Weld {
        spring: Spring,
    },
    /// The suspension is along the x axis of A's frame, and is rigid if it has neither spring nor limits. The motor
    /// turns B.
    Wheel {
        limits: Option<Limits>,
        motor: Motor,
        spring: Spring,
    },
    /// Pulls B's point to A's, stiffly if there is no spring.
    Drag {
        spring: Spring,
        max_force: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JointDef {
    /// With `None`, the world.
    pub body_a: Option<BodyId>,
    pub body_b: BodyId,
    /// In A's own frame. The joint's angle is 0 where the two frames line up.
    pub frame_a: Transform,
    pub frame_b: Transform,
    pub kind: JointKind,
    /// The two bodies still collide with each other.
    pub collide: bool,
    /// It breaks in a step whose mean force is greater. With 0 it never does.
    pub break_force: f32,
    pub break_torque: f32,
    /// Comes back when it breaks.
    pub user: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointError {
    Full,
    NoSuchBody,
    SameBody,
}

/// How a joint stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointReading {
    /// In the world.
    pub anchor_a: Vec2,
    pub anchor_b: Vec2,
    /// From -π to π.
    pub angle: f32,
    pub spin: f32,
    /// Along the x axis of A's frame.
    pub translation: f32,
    /// Between the anchors.
    pub length: f32,
}

/// What each of a joint's constraints last gave, from which the next step starts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct JointForces {
    /// What holds the anchors (two numbers for a pin and one for a line), then what locks the angle, and a spare.
    pub lock: [f32; 4],
    /// The spring, the motor and the two limits, of travel.
    pub linear: [f32; 4],
    /// The same, of the angle.
    pub angular: [f32; 4],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Joint {
    pub(super) def: JointDef,
    pub(super) forces: JointForces,
    pub(super) force: Vec2,
    pub(super) torque: f32,
    /// As a contact's.
    pub(super) colour: u8,
}

impl Joint {
    pub fn def(&self) -> &JointDef {
        &self.def
    }

    /// On B, as the mean over the last step in which it was awake.
    pub fn force(&self) -> Vec2 {
        self.force
    }

    /// Likewise, about its anchor.
    pub fn torque(&self) -> f32 {
        self.torque
    }

    #[inline]
    pub(super) fn bodies(&self) -> [u32; 2] {
        [self.def.body_a.map_or(NONE, |body| body.0.index), self.def.body_b.0.index]
    }

    #[inline]
    pub(super) fn is_overloaded(&self) -> bool {
        let JointDef { break_force, break_torque, .. } = self.def;
        (break_force > 0.0 && self.force.length() > break_force)
            || (break_torque > 0.0 && self.torque.abs() > break_torque)
    }

    pub(super) fn is_driven(&self) -> bool {
        let (JointKind::Hinge { motor, .. }
        | JointKind::Slider { motor, .. }
        | JointKind::Wheel { motor, .. }) = self.def.kind
        else {
            return false;
        };
        motor.speed != 0.0 && motor.strength > 0.0
    }
}

impl JointDef {
    pub(super) fn clamped(mut self) -> Self {
        for frame in [&mut self.frame_a, &mut self.frame_b] {
            *frame = sound(*frame).unwrap_or(Transform::IDENTITY);
        }
        self.break_force = within(self.break_force, 0.0, STRONGEST);
        self.break_torque = within(self.break_torque, 0.0, STRONGEST);
        match &mut self.kind {
            JointKind::Hinge { limits, motor, spring }
            | JointKind::Slider { limits, motor, spring }
            | JointKind::Wheel { limits, motor, spring } => {
                *motor = Motor {
                    speed: within(motor.speed, -FAR, FAR),
                    strength: within(motor.strength, 0.0, STRONGEST),
                };
                (*limits, *spring) = (limits.map(Limits::clamped), spring.clamped());
            }
            JointKind::Distance { length, .. } => *length = within(*length, 0.0, FAR),
            JointKind::Spring { length, spring, limits } => {
                *length = within(*length, 0.0, FAR);
                (*limits, *spring) = (limits.map(Limits::clamped), spring.clamped());
            }
            JointKind::Weld { spring } => *spring = spring.clamped(),
            JointKind::Drag { spring, max_force } => {
                (*spring, *max_force) = (spring.clamped(), within(*max_force, 0.0, STRONGEST));
            }
        }
        self
    }
}

impl Spring {
    fn clamped(self) -> Self {
        Self { frequency: within(self.frequency, 0.0, 1e6), damping: within(self.damping, 0.0, 1e6) }
    }
}

impl Limits {
    fn clamped(self) -> Self {
        let (a, b) = (within(self.lower, -FAR, FAR), within(self.upper, -FAR, FAR));
        Self { lower: a.at_most(b), upper: a.at_least(b) }
    }
}
