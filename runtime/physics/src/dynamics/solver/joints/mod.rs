//! The joint constraints, four at a time: preparing them, following the bodies, and keeping their forces.

mod axis;
mod layout;
mod solve;

use std::f32::consts::{PI, TAU};

use glam::Vec2;
pub use layout::Layout;
use wide::f32x4;

use self::axis::Axis;
use self::layout::Hold;
use super::bodies::Ends;
use super::colouring::Constraint;
use super::lanes::{Lanes, Vector};
use super::softness::{Softness, Timing};
use crate::Limit;
use crate::dynamics::joint::JointForces;
use crate::dynamics::numbers::STRONGEST;
use crate::dynamics::store::{Fixed, Slots};
use crate::dynamics::{Body, Joint};

/// Which constraints any lane of a batch has. The rest are skipped, and their memory is not read.
#[derive(Clone, Copy, Default)]
struct Parts {
    /// Of all lanes alike.
    line: bool,
    drag: bool,
    yields: bool,
    angle_lock: bool,
    linear: bool,
    angular: bool,
}

/// Where the joints are, in world axes.
#[derive(Clone, Copy, Default)]
struct Pose<L> {
    /// From each centre of mass to its anchor. Along a line, A's reaches on to B's anchor, where the force acts.
    arms: [Vector<L>; 2],
    /// From A's anchor to B's.
    gap: Vector<L>,
    angle: L,
}

// What a plain hinge uses comes first.
#[repr(C)]
pub struct JointBatch<L: Lanes> {
    parts: Parts,
    ends: Ends<L>,
    now: Pose<L>,
    /// What holds the anchors, so far in a sub-step. Along a line it is x alone.
    hold_impulse: Vector<L>,
    /// At the start of the step.
    start: Pose<L>,
    /// The impulses on B of all sub-steps.
    total: Vector<L>,
    total_angular: L,

    locks_angle: L::Mask,
    angle_impulse: L,
    angular: Axis<L>,

    /// The direction of travel, now and at the start of the step.
    direction: Vector<L>,
    start_direction: Vector<L>,
    is_tether: L::Mask,
    /// False for a rope or a spring.
    locks_line: L::Mask,
    length: L,
    linear: Axis<L>,

    drag: Softness<L>,
    /// The greatest linear and angular impulses that it gives in a sub-step.
    strengths: [L; 2],
}

/// One joint, before it is transposed into a batch.
#[derive(Clone, Copy, Default)]
struct Lane {
    layout: Layout,
    forces: JointForces,
    arms: [Vec2; 2],
    gap: Vec2,
    angle: f32,
    direction: Vec2,
    break_loads: [f32; 2],
}

impl Lane {
    #[inline(always)]
    fn new(joint: &Joint, a: &Body, b: &Body, slop: f32) -> Self {
        let (def, layout) = (&joint.def, Layout::of(&joint.def.kind, slop));
        let mut arms = [
            a.rotation.apply(def.frame_a.position - a.mass_data.centre),
            b.rotation.apply(def.frame_b.position - b.mass_data.centre),
        ];
        // In this order, since the world's anchor may be as far from the origin as B is.
        let gap = (b.centre - a.centre - arms[0]) + arms[1];
        if a.is_static() {
            arms[0] = Vec2::ZERO;
        }
        let frame_a = a.rotation * def.frame_a.rotation;
        let mut angle = 0.0;
        if layout.locks_angle || layout.angular.limits.is_some() || layout.angular.spring.frequency > 0.0 {
            angle = frame_a.to(b.rotation * def.frame_b.rotation).angle();
            // It wraps opposite the middle of its limits, so one that is forced past a limit comes back the same way.
            let middle = layout.angular.limits.map_or(0.0, |limits| 0.5 * (limits.lower + limits.upper));
            if (angle - middle).abs() > PI {
                angle += TAU.copysign(middle - angle);
            }
        }
        Self {
            layout,
            forces: joint.forces,
            arms,
            gap,
            angle,
            direction: frame_a.x_axis(),
            break_loads: [def.break_force, def.break_torque],
        }
    }

    /// A joint gives way in the step that breaks it, or the weakest would stop any blow dead before it broke. Its
    /// limit for one sub-step is twice what it bears in a whole step, so one that gives way does break.
    fn strengths(&self, timing: &Timing) -> [f32; 4] {
        let [mut linear, angular] =
            self.break_loads.map(|load| if load > 0.0 { 2.0 * timing.dt * load } else { f32::MAX });
        if let Hold::Drag { max_force, .. } = self.layout.hold {
            linear = linear.at_most(timing.h * max_force);
        }
        [linear, angular, 0.0, 0.0]
    }
}

impl<L: Lanes> JointBatch<L> {
    #[inline(always)]
    pub fn new<'a>(
        constraints: &[Constraint],
        joints: &Slots<Joint>,
        body_at: impl Fn(u32) -> &'a Body,
        masses: &[f32x4],
        timing: &Timing,
        slop: f32,
    ) -> Self {
        let (mut lanes, mut parts, h) = ([Lane::default(); 4], Parts::default(), timing.h);
        for (lane, constraint) in lanes.iter_mut().zip(constraints) {
            let Some(joint) = joints.get(constraint.item) else { break };
            let [a, b] = joint.bodies();
            *lane = Lane::new(joint, body_at(a), body_at(b), slop);
            parts.line |= lane.layout.is_line();
            parts.drag |= matches!(lane.layout.hold, Hold::Drag { .. });
            parts.yields |= parts.drag || lane.break_loads != [0.0; 2];
            parts.angle_lock |= lane.layout.locks_angle;
            parts.linear |= lane.layout.linear.is_used();
            parts.angular |= lane.layout.angular.is_used();
        }
        let arms = L::gather(|at| bytemuck::cast(lanes[at].arms));
        let [gap_x, gap_y, angle, locks_angle] = L::gather(|at| {
            let Lane { gap, angle, layout, .. } = &lanes[at];
            [gap.x, gap.y, *angle, layout.locks_angle.into()]
        });
        let lock = L::gather(|at| lanes[at].forces.lock);
        let arms = [Vector::new(arms[0], arms[1]), Vector::new(arms[2], arms[3])];
        let start = Pose { arms, gap: Vector::new(gap_x, gap_y), angle };
        let mut batch = Self {
            parts,
            ends: Ends::new(constraints, masses),
            now: start,
            hold_impulse: Vector::new(lock[0], lock[1]) * L::splat(h),
            start,
            total: Vector::default(),
            total_angular: L::zero(),
            locks_angle: locks_angle.is_positive(),
            angle_impulse: lock[2] * L::splat(h),
            angular: Axis::default(),
            direction: Vector::default(),
            start_direction: Vector::default(),
            is_tether: L::Mask::default(),
            locks_line: L::Mask::default(),
            length: L::zero(),
            linear: Axis::default(),
            drag: Softness::default(),
            strengths: [L::splat(f32::MAX); 2],
        };
        if parts.angular {
            batch.angular = Axis::new(|at| (lanes[at].layout.angular, lanes[at].forces.angular), h);
        }
        if parts.line {
            batch.prepare_line(&lanes, h);
        }
        if parts.drag {
            let [bias_rate, mass_scale, impulse_scale, _] = L::gather(|at| {
                let Hold::Drag { spring, .. } = lanes[at].layout.hold else { return [0.0; 4] };
                let soft = Softness::of(spring, h);
                [soft.bias_rate, soft.mass_scale, soft.impulse_scale, 0.0]
            });
            batch.drag = Softness { bias_rate, mass_scale, impulse_scale };
        }
        if parts.yields {
            let [linear, angular, ..] = L::gather(|at| lanes[at].strengths(timing));
            batch.strengths = [linear, angular];
        }
        batch
    }

    fn prepare_line(&mut self, lanes: &[Lane; 4], h: f32) {
        let [x, y, ..] = L::gather(|at| [lanes[at].direction.x, lanes[at].direction.y, 0.0, 0.0]);
        let [is_tether, locks_line, length, _] = L::gather(|at| match lanes[at].layout.hold {
            Hold::Tether { length, locked } => [1.0, locked.into(), length, 0.0],
            _ => [0.0, 1.0, 0.0, 0.0],
        });
        self.start_direction = Vector::new(x, y);
        (self.is_tether, self.locks_line, self.length) =
            (is_tether.is_positive(), locks_line.is_positive(), length);
        self.linear = Axis::new(|at| (lanes[at].layout.linear, lanes[at].forces.linear), h);
        self.aim(self.start_direction);
    }

    /// Finds a line's direction and A's arm, given the x axis of A's frame. That also serves a tether whose anchors
    /// coincide.
    #[inline(always)]
    fn aim(&mut self, x_axis: Vector<L>) {
        let gap = self.now.gap;
        let length = gap.dot(gap).root();
        let along = Vector::pick(L::splat(1e-12).below(length), gap * (L::splat(1.0) / length), x_axis);
        self.direction = Vector::pick(self.is_tether, along, x_axis);
        self.now.arms[0] = self.now.arms[0] + gap;
    }

    /// After the bodies have moved.
    #[inline(always)]
    pub fn follow(&mut self, travels: &[f32x4]) {
        let ([a, b], start) = (self.ends.load(travels), &self.start);
        let turn_a = Vector::at_angle(a.angular);
        let arms = [start.arms[0].turned(turn_a), start.arms[1].turned(Vector::at_angle(b.angular))];
        let gap = start.gap + (b.linear - a.linear) + ((arms[1] - start.arms[1]) - (arms[0] - start.arms[0]));
        self.now = Pose { arms, gap, angle: start.angle + (b.angular - a.angular) };
        if self.parts.line {
            self.aim(self.start_direction.turned(turn_a));
        }
    }

    /// After each sub-step.
    #[inline(always)]
    pub fn add_to_totals(&mut self) {
        let (linear, angular) = self.net_impulses();
        self.total = self.total + linear;
        self.total_angular += angular;
    }

    /// Keeps the forces for the next step, and lists the joints that must break.
    #[inline(always)]
    pub fn finish(
        &self,
        constraints: &[Constraint],
        joints: &mut Slots<Joint>,
        overloaded: &mut Fixed<u32>,
        timing: &Timing,
    ) {
        let rows = |impulses: [L; 4], rate: f32| {
            let (mut rows, rate) = ([[0.0; 4]; 4], L::splat(rate));
            L::scatter(impulses.map(|impulse| (impulse * rate).flushed(STRONGEST)), |lane, row| {
                rows[lane] = row
            });
            rows
        };
        let axis = |is_used: bool, axis: &Axis<L>| {
            if is_used { rows(axis.impulses, timing.inverse_h) } else { [[0.0; 4]; 4] }
        };
        let angle_impulse = if self.parts.angle_lock { self.angle_impulse } else { L::zero() };
        let lock =
            rows([self.hold_impulse.x, self.hold_impulse.y, angle_impulse, L::zero()], timing.inverse_h);
        let (linear, angular) =
            (axis(self.parts.linear, &self.linear), axis(self.parts.angular, &self.angular));
        let means = rows([self.total.x, self.total.y, self.total_angular, L::zero()], 1.0 / timing.dt);
        for (at, constraint) in constraints.iter().enumerate() {
            let Some(joint) = joints.get_mut(constraint.item) else { break };
            joint.forces = JointForces { lock: lock[at], linear: linear[at], angular: angular[at] };
            (joint.force, joint.torque, joint.colour) =
                (Vec2::from_slice(&means[at]), means[at][2], constraint.colour);
            if joint.is_overloaded() {
                overloaded.push(constraint.item);
            }
        }
    }
}
