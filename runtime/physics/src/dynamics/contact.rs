//! A pair of shapes that are near each other, with what the solver keeps of it from step to step.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::numbers::UNCOLOURED;
use super::store::NONE;
use crate::Rotation;

/// The separation of a point that a contact does not have. The solver finds nothing to do for it.
pub(super) const NO_POINT: f32 = 1e12;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct ContactPoint {
    /// With r from a body's centre to the point, n the normal and t = n turned a quarter: r × n for A and for B, then
    /// r × t for A and for B. They are all that the solver needs of where the point is.
    pub arms: [f32; 4],
    /// When the manifold was made.
    pub separation: f32,
}

impl ContactPoint {
    pub const ABSENT: Self = Self { arms: [0.0; 4], separation: NO_POINT };

    /// From B's centre to the point.
    pub fn anchor_b(&self, normal: Vec2) -> Vec2 {
        self.arms[3] * normal - self.arms[1] * normal.perp()
    }
}

/// A is the static side if there is one, and otherwise the body in the lower slot. For the terrain its body and its
/// shape are `NONE`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Contact {
    pub bodies: [u32; 2],
    /// B's centre less A's, and their rotations, when the manifold was made.
    pub offset: Vec2,
    pub rotations: [Rotation; 2],
    /// How far the bodies may drift from there before the manifold is made again.
    pub slack: f32,
    /// How many points it has.
    pub count: u8,
    /// The colour that it last had. It keeps it if it can, so that a pile is solved in a steady order.
    pub colour: u8,
    pub sensor: bool,
    /// One of its shapes is round.
    pub round: bool,
    /// It is new or a body has changed, so it must be updated even if both sleep.
    pub stale: bool,
    /// From A to B.
    pub normal: Vec2,
    pub friction: f32,
    /// The most torque against rolling, for each unit of load.
    pub rolling_resistance: f32,
    /// Those of the points at the start of this step.
    #[serde(skip)]
    pub separations: [f32; 2],
    /// Along the normal at each point, over the last step that solved it.
    pub impulses: [f32; 2],
    /// Along the normal at each point, then friction, then the torque against rolling. The next step starts from
    /// them, and as forces and not impulses they suit a step of any length.
    pub forces: [f32; 4],
    pub points: [ContactPoint; 2],
    pub bounce: f32,
    /// Which features made each point, to carry its forces to the next manifold.
    pub ids: [u16; 2],
    pub shapes: [u32; 2],
    /// Its beginning has been reported, and its end has not.
    pub touching: bool,
}

impl Contact {
    pub const BLANK: Self = Self {
        bodies: [NONE; 2],
        offset: Vec2::ZERO,
        rotations: [Rotation::IDENTITY; 2],
        slack: 0.0,
        count: 0,
        colour: UNCOLOURED,
        sensor: false,
        round: false,
        stale: true,
        normal: Vec2::ZERO,
        friction: 0.0,
        rolling_resistance: 0.0,
        separations: [NO_POINT; 2],
        points: [ContactPoint::ABSENT; 2],
        impulses: [0.0; 2],
        forces: [0.0; 4],
        bounce: 0.0,
        ids: [0; 2],
        shapes: [NONE; 2],
        touching: false,
    };

    pub fn is_with_terrain(&self) -> bool {
        self.shapes[0] == NONE
    }

    /// Whether it is solved, and so ties its bodies into one island.
    #[inline]
    pub fn holds(&self) -> bool {
        self.count > 0 && !self.sensor
    }

    pub fn impulse(&self) -> f32 {
        self.impulses[0] + self.impulses[1]
    }
}
