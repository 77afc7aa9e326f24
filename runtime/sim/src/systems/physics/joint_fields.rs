//! Reads the seven joint components into the solver's terms.

use glam::Vec2;
use tickloft_physics::dynamics::{JointKind, Limits, Motor, Spring};
use tickloft_shared::game::JointTarget;

use crate::scene::entities::{JointState, Table};
use crate::scene::level::JointType;

/// What any joint component says. Points and the axis are within its entity.
#[derive(Clone, Copy)]
pub(super) struct JointFields {
    pub to: JointTarget,
    pub anchor: Vec2,
    /// Where it holds the other side, if that is another point than `anchor`.
    pub end: Option<Vec2>,
    /// In degrees.
    pub axis: f32,
    pub kind: JointKind,
    pub collide: bool,
    pub break_force: f32,
    pub break_torque: f32,
}

/// A hundred times the weight of a mass under the usual gravity.
pub(super) fn usual_pull(mass: f32) -> f32 {
    100.0 * 980.0 * mass
}

/// `state` says how the entity was scaled and mirrored when it joined, and `mass` is that of its body.
pub(super) fn read(
    table: &Table,
    row: usize,
    joint: JointType,
    state: JointState,
    mass: f32,
) -> Option<JointFields> {
    let prefab = table.prefab;
    let clockwise = |degrees: f32| if state.mirrored { -degrees } else { degrees }.to_radians();
    let spring = |frequency, damping| Spring { frequency, damping };
    let travel = |lower: f32, upper: f32| Limits { lower: lower * state.scale, upper: upper * state.scale };
    let length = |given: f32| if given > 0.0 { given * state.scale } else { state.length };
    macro_rules! common {
        ($own:ident, $kind:expr) => {
            JointFields {
                to: $own.to,
                anchor: $own.anchor,
                end: None,
                axis: 0.0,
                kind: $kind,
                collide: $own.collide,
                break_force: $own.break_force,
                break_torque: 0.0,
            }
        };
    }
    Some(match joint {
        JointType::Hinge => {
            let own = table.stored_fields(&prefab.hinge_joint, row)?;
            let kind = JointKind::Hinge {
                // The solver sorts them, which mirroring needs.
                limits: own
                    .limited
                    .then(|| Limits { lower: clockwise(own.lower), upper: clockwise(own.upper) }),
                motor: Motor { speed: clockwise(own.motor_speed), strength: own.motor_torque },
                spring: spring(own.frequency, own.damping),
            };
            JointFields { break_torque: own.break_torque, ..common!(own, kind) }
        }
        JointType::Slider => {
            let own = table.stored_fields(&prefab.slider_joint, row)?;
            let kind = JointKind::Slider {
                limits: own.limited.then(|| travel(own.lower, own.upper)),
                motor: Motor { speed: own.motor_speed, strength: own.motor_force },
                spring: spring(own.frequency, own.damping),
            };
            JointFields { axis: own.axis, break_torque: own.break_torque, ..common!(own, kind) }
        }
        JointType::Distance => {
            let own = table.stored_fields(&prefab.distance_joint, row)?;
            let kind = JointKind::Distance { length: length(own.length), rope: own.rope };
            JointFields { end: Some(own.end), ..common!(own, kind) }
        }
        JointType::Spring => {
            let own = table.stored_fields(&prefab.spring_joint, row)?;
            let upper = if own.max_length > 0.0 { own.max_length * state.scale } else { f32::MAX };
            let is_limited = own.min_length > 0.0 || own.max_length > 0.0;
            let kind = JointKind::Spring {
                length: length(own.length),
                spring: spring(own.frequency, own.damping),
                limits: is_limited.then_some(Limits { lower: own.min_length * state.scale, upper }),
            };
            JointFields { end: Some(own.end), ..common!(own, kind) }
        }
        JointType::Weld => {
            let own = table.stored_fields(&prefab.weld_joint, row)?;
            let kind = JointKind::Weld { spring: spring(own.frequency, own.damping) };
            JointFields { break_torque: own.break_torque, ..common!(own, kind) }
        }
        JointType::Wheel => {
            let own = table.stored_fields(&prefab.wheel_joint, row)?;
            let kind = JointKind::Wheel {
                limits: (own.travel > 0.0).then(|| travel(-own.travel, own.travel)),
                motor: Motor { speed: clockwise(own.motor_speed), strength: own.motor_torque },
                spring: spring(own.frequency, own.damping),
            };
            JointFields { axis: own.axis, ..common!(own, kind) }
        }
        JointType::Drag => {
            let own = table.stored_fields(&prefab.drag_joint, row)?;
            let max_force = if own.max_force > 0.0 { own.max_force } else { usual_pull(mass) };
            JointFields {
                to: JointTarget::World,
                anchor: own.anchor,
                end: None,
                axis: 0.0,
                kind: JointKind::Drag { spring: spring(own.frequency, own.damping), max_force },
                collide: true,
                break_force: own.break_force,
                break_torque: 0.0,
            }
        }
    })
}
