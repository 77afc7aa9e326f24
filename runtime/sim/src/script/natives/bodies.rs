//! The functions of rigid bodies and joints.

use glam::Vec2;
use tickloft_shared::bytecode::{Native, Word};

use super::Arguments;
use crate::core::entity::Entity;
use crate::scene::World;
use crate::scene::level::JointType;
use crate::script::fault::Fault;
use crate::systems::physics::forces;
use crate::systems::physics::joints::{self, JoinError, Partner};
use crate::systems::physics::results;

const BODY: Fault = Fault::Lacks("RigidBody");

type Called = Result<Option<Word>, Fault>;

/// `None` for a function that is not one of these.
pub(super) fn call(world: &mut World, native: Native, a: &mut Arguments) -> Option<Called> {
    use Native::*;
    Some(match native {
        ApplyForce => push(world, forces::Push::Force { by: a.vector(), offset: a.vector() }, a),
        ApplyImpulse => push(world, forces::Push::Impulse { by: a.vector(), offset: a.vector() }, a),
        ApplyTorque => push(world, forces::Push::Torque(a.single()), a),
        ApplySpinImpulse => push(world, forces::Push::SpinImpulse(a.single()), a),
        Explode => {
            forces::explode(world, a.vector(), a.single(), a.single(), a.tags());
            Ok(None)
        }
        Mass | CenterOfMass | VelocityAt | IsAsleep => ask_body(world, native, a),
        Wake => a.entity(world).and_then(|who| forces::wake(world, who).ok_or(BODY)).map(|()| None),
        Sleep => a.entity(world).and_then(|who| forces::sleep(world, who).ok_or(BODY)).map(|()| None),
        AwakeBodies => Ok(Some(Word::number(forces::awake_count(world) as f64))),
        Gravity => Ok(Some(Word::vector(world.gravity()))),
        SetGravity => {
            world.state.now.gravity = Some(a.vector());
            Ok(None)
        }
        FlightPoint => {
            let point =
                forces::flight_point(world, [a.vector(), a.vector()], a.number(), a.number(), a.number());
            Ok(Some(Word::vector(point)))
        }
        ImpactPoint | ImpactNormal | ImpactImpulse => match (native, results::current_impact(world)) {
            (_, None) => Err(Fault::NoImpact),
            (ImpactPoint, Some((point, ..))) => vector(point),
            (ImpactNormal, Some((_, normal, _))) => vector(normal),
            (_, Some((.., impulse))) => number(impulse),
        },
        Join | JoinAt | DragTo => join(world, native, a),
        Unjoin => a.entity(world).map(|who| joints::unjoin(world, who)).map(|()| None),
        IsJoined | JoinedTo | JointAngle | JointTravel | JointForce | JointTorque | JointStart | JointEnd => {
            ask_joint(world, native, a)
        }
        _ => return None,
    })
}

fn number(number: f32) -> Called {
    number.is_finite().then(|| Some(Word::number(number.into()))).ok_or(Fault::NotFinite)
}

fn vector(vector: Vec2) -> Called {
    vector.is_finite().then(|| Some(Word::vector(vector))).ok_or(Fault::NotFinite)
}

fn push(world: &mut World, push: forces::Push, a: &mut Arguments) -> Called {
    forces::apply(world, a.entity(world)?, push).ok_or(BODY).map(|()| None)
}

fn ask_body(world: &mut World, native: Native, a: &mut Arguments) -> Called {
    let point = if native == Native::VelocityAt { a.vector() } else { Vec2::ZERO };
    let body = forces::body(world, a.entity(world)?).ok_or(BODY)?;
    match native {
        Native::Mass => number(body.mass()),
        Native::CenterOfMass => vector(body.centre()),
        Native::VelocityAt => vector(body.velocity_at(point)),
        _ => Ok(Some(Word::flag(!body.is_awake()))),
    }
}

fn join(world: &mut World, native: Native, a: &mut Arguments) -> Called {
    let point = (native != Native::Join).then(|| a.vector());
    let (joined, needed) = match point.filter(|_| native == Native::DragTo) {
        Some(point) => (joints::drag_to(world, a.entity(world)?, point), "DragJoint"),
        None => {
            let partner = Partner { entity: a.place(world)?, point };
            (joints::join(world, a.entity(world)?, partner), "joint, such as HingeJoint")
        }
    };
    joined.map(|()| None).map_err(|error| match error {
        JoinError::NoJoint => Fault::Lacks(needed),
        JoinError::NoBody => BODY,
        JoinError::SameBody => Fault::OwnJoint,
    })
}

/// An entity that is not joined reads as zeros, with both ends at its position.
fn ask_joint(world: &World, native: Native, a: &mut Arguments) -> Called {
    let who = a.entity(world)?;
    let Some(held) = joints::held(world, who).next() else {
        return match native {
            Native::JointStart | Native::JointEnd => vector(world.place(who)),
            Native::JoinedTo => Ok(Some(Entity::NONE.to_word())),
            Native::IsJoined => Ok(Some(Word::flag(false))),
            _ => number(0.0),
        };
    };
    let slides = matches!(held.joint_type, JointType::Slider | JointType::Wheel);
    match native {
        Native::IsJoined => Ok(Some(Word::flag(true))),
        Native::JoinedTo => Ok(Some(held.other.to_word())),
        Native::JointAngle => number(held.sense * held.reading.angle.to_degrees()),
        Native::JointTravel => number(if slides { held.reading.translation } else { held.reading.length }),
        Native::JointForce => number(held.joint.force().length()),
        Native::JointTorque => number(held.sense * held.joint.torque()),
        Native::JointStart => vector(held.reading.anchor_b),
        _ => vector(held.reading.anchor_a),
    }
}
