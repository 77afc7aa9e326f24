//! Rigid bodies, and the joints between them.

use glam::Vec2;

use crate::ids::{CollisionLayers, Tags};
use crate::schema::{Quantity, units::*};
use crate::{choice, record};

/// The most characters that push rigid bodies, and stand on them, at once.
pub const MAX_STAND_INS: u32 = 256;

const HINGE_LIMIT: Quantity = Quantity::new("°", -178.0, 178.0);
const TRAVEL: Quantity = Quantity::new("px", -1e6, 1e6);

choice! {
    /// What a joint holds its own body to.
    #[derive(Copy)]
    pub enum JointTarget {
        /// The nearest parent that is a body, else another body under the joint's far end, else the world.
        Auto,
        /// A fixed point of the world.
        World,
        /// The nearest body with one of these tags, in its own prefab if there is one.
        Nearest {
            /// Any of these.
            tags: Tags,
        },
    }
}

record! {
    /// Falls, turns and topples. Solid tiles, `Solid` entities and other bodies stop it.
    pub struct RigidBody {
        /// At 1, a square of 32 px has a mass of 1.
        density: f32 = 1.0 => Quantity::new("", 0.001, 1e6),
        /// Its whole mass. With 0, that follows from its density and its shapes.
        mass: f32 = 0.0 => MASS,
        /// How it grips. 0 is ice.
        friction: f32 = 0.6 => FRICTION,
        /// The share of its speed that it keeps off what it hits.
        bounce: f32 = 0.0 => FRACTION,
        /// Air resistance.
        damping: f32 = 0.0 => PER_SECOND,
        /// How fast its spin dies away.
        spin_damping: f32 = 0.0 => PER_SECOND,
        /// Stops a round body that rolls.
        rolling_resistance: f32 = 0.0 => FRACTION,
        /// Multiplies the scene's gravity.
        gravity_scale: f32 = 1.0 => Quantity::new("×", -1000.0, 1000.0),
        /// At the start.
        velocity: Vec2 = Vec2::ZERO => VELOCITY,
        /// At the start, clockwise.
        spin: f32 = 0.0 => SPIN,
        /// Nothing that it hits turns it.
        fixed_rotation: bool = false,
        /// Moves only as it is told to, and pushes other bodies aside.
        kinematic: bool = false,
        /// Passes through everything, and still touches what its collider's mask names.
        sensor: bool = false,
        /// Never passes through a thin body, however fast it flies. No body passes through a wall.
        bullet: bool = false,
        /// Passes through the bodies and `Solid` entities that are on these layers.
        ignores: CollisionLayers = CollisionLayers::NONE,
        /// Costs next to nothing while it rests, until something disturbs it.
        sleeps: bool = true,
    }
}

/// Declares joints, each with the fields that all of them have around its own.
macro_rules! joints {
    ($($(#[doc = $doc:literal])* $name:ident { $($own:tt)* })*) => {
        record! {$(
            $(#[doc = $doc])*
            pub struct $name {
                /// The other side.
                to: JointTarget = JointTarget::Auto,
                /// Where it holds its own body, from the entity.
                anchor: Vec2 = Vec2::ZERO => POSITION,
                $($own)*
                /// The two bodies still collide with each other.
                collide: bool = false,
                /// It breaks under more than this. A mass of 1 weighs 980. With 0 it never does.
                break_force: f32 = 0.0 => FORCE,
            }
        )*}
    };
}

joints! {
    /// Pins two bodies together at a point, about which they turn.
    HingeJoint {
        /// Keeps its angle from `lower` to `upper`.
        limited: bool = false,
        /// Clockwise from how it was joined.
        lower: f32 = -45.0 => HINGE_LIMIT,
        /// Clockwise from how it was joined.
        upper: f32 = 45.0 => HINGE_LIMIT,
        /// How fast the motor turns its own body, clockwise.
        motor_speed: f32 = 0.0 => SPIN,
        /// The motor's strength. With 0 there is none, and with no speed it is friction.
        motor_torque: f32 = 0.0 => TORQUE,
        /// A spring that turns it back to how it was joined. With 0 there is none.
        frequency: f32 = 0.0 => FREQUENCY,
        /// That spring's damping.
        damping: f32 = 0.7 => DAMPING_RATIO,
        /// It breaks when its motor, spring and limits bear more than this. With 0 it never does.
        break_torque: f32 = 0.0 => TORQUE,
    }

    /// Lets a body slide along a line, and not turn.
    SliderJoint {
        /// The line's direction, within the entity.
        axis: f32 = 0.0 => ANGLE,
        /// Keeps it from `lower` to `upper`.
        limited: bool = false,
        /// Along the line, from where it was joined.
        lower: f32 = -32.0 => TRAVEL,
        /// Along the line, from where it was joined.
        upper: f32 = 32.0 => TRAVEL,
        /// How fast the motor moves its own body along the line.
        motor_speed: f32 = 0.0 => VELOCITY,
        /// The motor's strength. With 0 there is none, and with no speed it is friction.
        motor_force: f32 = 0.0 => FORCE,
        /// A spring that draws it back to where it was joined. With 0 there is none.
        frequency: f32 = 0.0 => FREQUENCY,
        /// That spring's damping.
        damping: f32 = 0.7 => DAMPING_RATIO,
        /// It breaks when it is twisted by more than this. With 0 it never does.
        break_torque: f32 = 0.0 => TORQUE,
    }

    /// Keeps two points a distance apart, as a rod or a rope does.
    DistanceJoint {
        /// Where it holds the other side, from the entity as it was joined.
        end: Vec2 = Vec2::new(0.0, -64.0) => POSITION,
        /// With 0, the distance from `anchor` to `end`. Changing it in play makes a winch.
        length: f32 = 0.0 => LENGTH,
        /// Goes slack when the points come closer.
        rope: bool = false,
    }

    /// Draws two points to a distance from each other.
    SpringJoint {
        /// Where it holds the other side, from the entity as it was joined.
        end: Vec2 = Vec2::new(0.0, -64.0) => POSITION,
        /// At rest. With 0, the distance from `anchor` to `end`.
        length: f32 = 0.0 => LENGTH,
        /// Its stiffness.
        frequency: f32 = 2.0 => FREQUENCY,
        /// How soon it stops swinging.
        damping: f32 = 0.3 => DAMPING_RATIO,
        /// It is never shorter.
        min_length: f32 = 0.0 => LENGTH,
        /// It is never longer. 0 is no limit.
        max_length: f32 = 0.0 => LENGTH,
    }

    /// Makes two bodies move as one.
    WeldJoint {
        /// Lets it bend like a spring. With 0 it is stiff.
        frequency: f32 = 0.0 => FREQUENCY,
        /// That spring's damping.
        damping: f32 = 0.7 => DAMPING_RATIO,
        /// It breaks when it is bent by more than this. With 0 it never does.
        break_torque: f32 = 0.0 => TORQUE,
    }

    /// Holds a wheel to a vehicle on a sprung axle. It goes on the wheel.
    WheelJoint {
        /// The direction of the suspension, within the entity as it was joined.
        axis: f32 = 90.0 => ANGLE,
        /// The suspension's stiffness.
        frequency: f32 = 4.0 => FREQUENCY,
        /// The suspension's damping.
        damping: f32 = 0.7 => DAMPING_RATIO,
        /// How far the suspension moves each way. 0 is no limit.
        travel: f32 = 0.0 => LENGTH,
        /// How fast the motor turns the wheel, clockwise.
        motor_speed: f32 = 0.0 => SPIN,
        /// The motor's strength. With 0 it rolls freely, and with no speed it brakes.
        motor_torque: f32 = 0.0 => TORQUE,
    }
}

record! {
    /// Pulls a body to a point of the world, as a finger does. A `Draggable` body needs none.
    pub struct DragJoint {
        /// Where it holds the body, from the entity.
        anchor: Vec2 = Vec2::ZERO => POSITION,
        /// Where it pulls to, from the point of the world at which it was joined. `drag_to` takes a point of the world.
        target: Vec2 = Vec2::ZERO => POSITION,
        /// Its stiffness.
        frequency: f32 = 6.0 => FREQUENCY,
        /// How soon it stops swinging.
        damping: f32 = 1.0 => DAMPING_RATIO,
        /// The hardest that it pulls. With 0, a hundred times the body's usual weight.
        max_force: f32 = 0.0 => FORCE,
        /// It breaks under more than this. With 0 it never does.
        break_force: f32 = 0.0 => FORCE,
    }
}
