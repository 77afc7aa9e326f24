//! The functions that the engine gives to scripts: their names, parameters, ranges and defaults.

use serde::{Deserialize, Serialize};

use super::Type::{self, *};
use crate::game::TIMELINE_SPEED;
use crate::game::{CUTOFF, DRAW_ORDER, SPREAD, SWEEP, TRANSITION_TIME, USUAL_FADE, WAVE_STRENGTH};
use crate::ids::RefKind as K;
use crate::schema::Quantity;
use crate::schema::units::*;

#[derive(Debug)]
pub struct Signature {
    pub name: &'static str,
    pub doc: &'static str,
    /// The heading that it stands under in the reference.
    pub group: &'static str,
    pub parameters: &'static [Parameter],
    pub result: Option<Type>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub ty: Type,
    /// A number, or each part of a vector, is brought within it.
    pub range: Quantity,
    /// `None` if a call must give it.
    pub fallback: Option<Fallback>,
}

impl Parameter {
    /// Whether bringing a number within the range makes it mean something else, as when a negative `heal` does nothing.
    /// It does not where the end of the range is what was meant: a share above 1, or a time that has run out.
    pub fn is_changed_by_range(&self, number: f64) -> bool {
        let Quantity { unit, min, max, .. } = self.range;
        let is_share = unit.is_empty() && (min, max) == (0.0, 1.0);
        let is_too_low = number < min && number != 0.0 && unit != SECONDS.unit;
        self.ty == Number && !is_share && (is_too_low || number > max)
    }
}

/// What an argument is when it is left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fallback {
    /// All zero bits: `none`, no tags, `false`, `(0, 0)`, or an enum's first member.
    Nothing,
    /// Also `true`, a member of an enum, and a colour, as a word holds them.
    Is(f64),
    /// `self`. The entity in front of a call, as in `other.hurt(1)`, stands in for it.
    Me,
}

use Fallback::{Is, Me, Nothing};

const UNBOUNDED: Quantity = Quantity::new("", f64::MIN, f64::MAX);
/// More than any inventory holds, so that a count is never cut down to one that it does.
const ITEMS: Quantity = Quantity::new("", 0.0, 1e9);
const WHITE: Fallback = Is(0xffff_ffff_u32 as f64);
const IN_OUT: Fallback = Is(crate::game::Ease::InOut as u8 as f64);
const FADE: Fallback = Is((USUAL_FADE * 100.0).round() as f64 / 100.0);
const CELL: Quantity = Quantity::new("", -1e6, 1e6);
const TAGS: Type = Set(K::Tag);
const LAYERS: Type = Set(K::CollisionLayer);
const STREAM: Quantity = Quantity::new("", 0.0, RANDOM_STREAMS as f64);

/// How many streams of random numbers a game has beside its own, which is stream 0.
pub const RANDOM_STREAMS: usize = 15;

macro_rules! natives {
    (@or $fallback:expr) => { $fallback };
    (@or $fallback:expr, $given:expr) => { $given };
    ($($group:literal {$(
        #[doc = $doc:literal]
        $native:ident $name:literal ($($parameter:ident: $ty:expr $(=> $range:expr)? $(; $fallback:expr)?),*) $(-> $result:expr)?,
    )*})*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Native {
            $($(#[doc = $doc] $native,)*)*
        }

        impl Native {
            /// Those that scripts call by name. The compiler writes the last few for a component's field, or for a loop.
            pub const ALL: &[Self] = [$($(Self::$native,)*)*].split_at(Self::GetField as usize).0;

            #[inline]
            pub const fn signature(self) -> &'static Signature {
                const SIGNATURES: &[Signature] = &[$($(Signature {
                    name: $name,
                    doc: $doc,
                    group: $group,
                    parameters: &[$(Parameter {
                        name: stringify!($parameter),
                        ty: $ty,
                        range: natives!(@or UNBOUNDED $(, $range)?),
                        fallback: natives!(@or None $(, Some($fallback))?),
                    }),*],
                    result: natives!(@or None $(, Some($result))?),
                },)*)*];
                &SIGNATURES[self as usize]
            }
        }
    };
}

impl Native {
    /// Those that change a tile map.
    pub const TILE_EDITS: &[Self] = &[Self::SetTile, Self::PaintTerrain, Self::EraseTerrain];
    /// Those that draw. They only read the lists that they are given.
    pub const DRAWING: &[Self] = &[
        Self::DrawLine,
        Self::DrawPolyline,
        Self::DrawCircle,
        Self::DrawArc,
        Self::DrawRect,
        Self::DrawPolygon,
        Self::DrawSprite,
    ];
    /// Those that search for a path.
    pub const PATHS: &[Self] =
        &[Self::FindPath, Self::PathExists, Self::PathLength, Self::PathStep, Self::WouldBlock];

    /// For one that `for` can loop over, the one that gives the entity of each round, or `none` at the end.
    pub fn loop_step(self) -> Option<Self> {
        match self {
            Self::OverlapPoint => Some(Self::NextAtPoint),
            Self::OverlapCircle => Some(Self::NextAtCircle),
            Self::OverlapBox => Some(Self::NextAtBox),
            Self::OverlapCollider => Some(Self::NextAtCollider),
            _ => None,
        }
    }
}

// A parameter reads `name: TYPE => RANGE; FALLBACK`.
natives! {
    "Maths" {
        /// Without its sign.
        Abs "abs" (x: Number) -> Number,
        /// -1, 0 or 1.
        Sign "sign" (x: Number) -> Number,
        /// Rounded down.
        Floor "floor" (x: Number) -> Number,
        /// Rounded up.
        Ceil "ceil" (x: Number) -> Number,
        /// The nearest whole number.
        Round "round" (x: Number) -> Number,
        /// The smaller.
        Min "min" (a: Number, b: Number) -> Number,
        /// The larger.
        Max "max" (a: Number, b: Number) -> Number,
        /// The nearest number from `low` to `high`.
        Clamp "clamp" (x: Number, low: Number, high: Number) -> Number,
        /// `a` when `t` is 0, and `b` when it is 1.
        Lerp "lerp" (a: Number, b: Number, t: Number) -> Number,
        /// `from`, moved to `to` by at most `step`.
        Approach "approach" (from: Number, to: Number, step: Number) -> Number,
        /// The square root.
        Sqrt "sqrt" (x: Number) -> Number,
        /// `x` to a power.
        Pow "pow" (x: Number, power: Number) -> Number,
        /// The sine of an angle in degrees.
        Sin "sin" (degrees: Number) -> Number,
        /// The cosine of an angle in degrees.
        Cos "cos" (degrees: Number) -> Number,
        /// How far an ease has come at `t`.
        Eased "eased" (ease: Ease, t: Number => FRACTION) -> Number,
        /// The length of a vector.
        Length "length" (v: Vector) -> Number,
        /// From one point to another.
        Distance "distance" (a: Vector, b: Vector) -> Number,
        /// The same direction with a length of 1, or `(0, 0)`.
        Normalize "normalize" (v: Vector) -> Vector,
        /// The dot product.
        Dot "dot" (a: Vector, b: Vector) -> Number,
        /// The direction of a vector, from -180 to 180.
        AngleOf "angle_of" (v: Vector) -> Number,
        /// The vector of length 1 at an angle.
        Direction "direction" (degrees: Number) -> Vector,
        /// A vector, turned clockwise.
        Rotate "rotate" (v: Vector, degrees: Number) -> Vector,
        /// The angle `from`, turned the short way to `to` by at most `step`.
        TurnTowards "turn_towards" (from: Number, to: Number, step: Number => Quantity::new("°", 0.0, 180.0)) -> Number,
        /// A colour between two others.
        Mix "mix" (a: Color, b: Color, t: Number => FRACTION) -> Color,
        /// The tangent of an angle in degrees.
        Tan "tan" (degrees: Number) -> Number,
        /// The angle that has this sine, from -90 to 90.
        Asin "asin" (x: Number => Quantity::new("", -1.0, 1.0)) -> Number,
        /// The angle that has this cosine, from 0 to 180.
        Acos "acos" (x: Number => Quantity::new("", -1.0, 1.0)) -> Number,
        /// The angle that has this tangent, from -90 to 90.
        Atan "atan" (x: Number) -> Number,
        /// The direction of `(x, y)`, from -180 to 180.
        Atan2 "atan2" (y: Number, x: Number) -> Number,
        /// e to a power.
        Exp "exp" (x: Number) -> Number,
        /// The natural logarithm. `log` writes to the console.
        Ln "ln" (x: Number) -> Number,
        /// The logarithm to base 2.
        Log2 "log2" (x: Number) -> Number,
        /// The logarithm to base 10.
        Log10 "log10" (x: Number) -> Number,
        /// Rounded towards 0.
        Trunc "trunc" (x: Number) -> Number,
        /// How far it is above the whole number below it.
        Fract "fract" (x: Number) -> Number,
        /// The nearest multiple of `step`.
        Snap "snap" (x: Number, step: Number) -> Number,
        /// 0 up to `low`, 1 from `high` on, and a smooth curve between.
        Smoothstep "smoothstep" (low: Number, high: Number, x: Number) -> Number,
        /// The `t` at which `lerp(a, b, t)` is `x`.
        InverseLerp "inverse_lerp" (a: Number, b: Number, x: Number) -> Number,
        /// `x`, taken from one range to another.
        Remap "remap" (x: Number, from_low: Number, from_high: Number, to_low: Number, to_high: Number) -> Number,
        /// The short turn from one angle to another, from -180 to 180.
        AngleBetween "angle_between" (from: Number, to: Number) -> Number,
        /// The cross product: positive if `b` is clockwise from `a`.
        Cross "cross" (a: Vector, b: Vector) -> Number,
        /// A vector, bounced off a surface that faces along `normal`.
        Reflect "reflect" (v: Vector, normal: Vector) -> Vector,
        /// The same direction, and no longer than `most`.
        LimitLength "limit_length" (v: Vector, most: Number => Quantity::new("", 0.0, 1e18)) -> Vector,
        /// Smooth noise from -1 to 1, with about one hill to each whole number. Each octave adds detail of half the size.
        Noise "noise" (
            x: Number => POSITION, y: Number => POSITION; Is(0.0), z: Number => POSITION; Is(0.0),
            seed: Number; Is(0.0), octaves: Number => Quantity::new("", 1.0, 12.0); Is(1.0)
        ) -> Number,
        /// Each part without its sign.
        AbsVector "abs" (x: Vector) -> Vector,
        /// Each part rounded down.
        FloorVector "floor" (x: Vector) -> Vector,
        /// Each part rounded up.
        CeilVector "ceil" (x: Vector) -> Vector,
        /// Each part rounded to the nearest whole number.
        RoundVector "round" (x: Vector) -> Vector,
        /// The smaller of each part.
        MinVector "min" (a: Vector, b: Vector) -> Vector,
        /// The larger of each part.
        MaxVector "max" (a: Vector, b: Vector) -> Vector,
        /// The nearest point in the box from `low` to `high`.
        ClampVector "clamp" (x: Vector, low: Vector, high: Vector) -> Vector,
        /// The point `a` when `t` is 0, and `b` when it is 1.
        LerpVector "lerp" (a: Vector, b: Vector, t: Number) -> Vector,
        /// The point `from`, moved straight to `to` by at most `step`.
        ApproachVector "approach" (from: Vector, to: Vector, step: Number) -> Vector,
        /// Each part as the nearest multiple of `step`.
        SnapVector "snap" (x: Vector, step: Number) -> Vector,
    }
    "Luck" {
        /// A number from `low` up to `high`, by the game's seed.
        Random "random" (low: Number; Is(0.0), high: Number; Is(1.0), stream: Number => STREAM; Is(0.0)) -> Number,
        /// A whole number from `low` to `high`, both included.
        RandomWhole "random_whole" (low: Number, high: Number, stream: Number => STREAM; Is(0.0)) -> Number,
        /// True this share of the time.
        Chance "chance" (of: Number => FRACTION, stream: Number => STREAM; Is(0.0)) -> Bool,
        /// Starts a stream again from a seed. Stream 0 is the game's own, and no other is moved by what any other draws.
        SeedRandom "seed_random" (seed: Number, stream: Number => STREAM; Is(0.0)),
    }
    "The date" {
        /// Whole seconds since the start of 1970 in UTC, by the device's clock.
        Now "now" () -> Number,
        /// The local day, as a number that rises by 1 at each midnight.
        Today "today" () -> Number,
        /// Seconds since the local midnight.
        TimeOfDay "time_of_day" () -> Number,
        /// The local day of the week, from 1 for Monday to 7.
        Weekday "weekday" () -> Number,
        /// The local day of the month, from 1.
        Day "day" () -> Number,
        /// The local month, from 1.
        Month "month" () -> Number,
        /// The local year.
        Year "year" () -> Number,
        /// Seconds for which the game was last closed or in the background. 0 at its first launch.
        TimeAway "time_away" () -> Number,
    }
    "Finding things" {
        /// How many entities have one of the tags and have not been destroyed.
        Count "count" (tags: TAGS) -> Number,
        /// The nearest other entity with one of the tags, or `none`. With `within` at 0 there is no limit.
        Nearest "nearest" (tags: TAGS, within: Number => LENGTH; Is(0.0), who: Entity; Me) -> Entity,
        /// The entity with one of the tags that is nearest to a point, or `none`.
        NearestTo "nearest_to" (point: Vector => POSITION, tags: TAGS) -> Entity,
        /// A child with one of the tags, or `none`.
        Child "child" (tags: TAGS, who: Entity; Me) -> Entity,
        /// Whether it has one of the tags. False for a stale handle.
        Has "has" (tags: TAGS, who: Entity; Me) -> Bool,
        /// Whether no wall or rigid body lies between it and another entity.
        Sees "sees" (target: Entity, who: Entity; Me) -> Bool,
    }
    "Rays, casts and overlaps" {
        /// Where a line first meets a wall, a rigid body or a collider on one of the layers, or else its end.
        Ray "ray" (from: Vector => POSITION, to: Vector => POSITION, layers: LAYERS; Nothing) -> Vector,
        /// The entity that such a line first meets, or `none`.
        RayEntity "ray_entity" (from: Vector => POSITION, to: Vector => POSITION, layers: LAYERS; Nothing) -> Entity,
        /// The direction out of the surface that such a line first meets, or `(0, 0)`.
        RayNormal "ray_normal" (from: Vector => POSITION, to: Vector => POSITION, layers: LAYERS; Nothing) -> Vector,
        /// Whether a line meets a wall, a rigid body or a collider on one of the layers, other than `who`. `hit_point` and its like then say where.
        CastRay "cast_ray" (from: Vector => POSITION, to: Vector => POSITION, layers: LAYERS; Nothing, walls: Bool; Is(1.0), bodies: Bool; Is(1.0), who: Entity; Me) -> Bool,
        /// The same for a circle whose centre slides along the line.
        CastCircle "cast_circle" (from: Vector => POSITION, to: Vector => POSITION, radius: Number => LENGTH, layers: LAYERS; Nothing, walls: Bool; Is(1.0), bodies: Bool; Is(1.0), who: Entity; Me) -> Bool,
        /// The same for a box, which may be turned.
        CastBox "cast_box" (from: Vector => POSITION, to: Vector => POSITION, size: Vector => LENGTH, angle: Number; Is(0.0), layers: LAYERS; Nothing, walls: Bool; Is(1.0), bodies: Bool; Is(1.0), who: Entity; Me) -> Bool,
        /// The same for its own collider, if that were moved by `by`.
        CastCollider "cast_collider" (by: Vector => POSITION, layers: LAYERS; Nothing, walls: Bool; Is(1.0), bodies: Bool; Is(1.0), who: Entity; Me) -> Bool,
        /// Where this script's last cast touched what it met, or else the end of its way.
        HitPoint "hit_point" () -> Vector,
        /// The direction out of what it met. It is `(0, 0)` if it met nothing, or began inside.
        HitNormal "hit_normal" () -> Vector,
        /// The entity that it met, or `none`, also for a tile.
        HitEntity "hit_entity" () -> Entity,
        /// The share of its way that it went, from 0 to 1.
        HitFraction "hit_fraction" () -> Number,
        /// How many colliders hold a point: those on one of the layers, or with none any. `for` can loop over them.
        OverlapPoint "overlap_point" (point: Vector => POSITION, layers: LAYERS; Nothing, who: Entity; Me) -> Number,
        /// The same for those that reach into a circle.
        OverlapCircle "overlap_circle" (center: Vector => POSITION, radius: Number => LENGTH, layers: LAYERS; Nothing, who: Entity; Me) -> Number,
        /// The same for a box, which may be turned.
        OverlapBox "overlap_box" (center: Vector => POSITION, size: Vector => LENGTH, angle: Number; Is(0.0), layers: LAYERS; Nothing, who: Entity; Me) -> Number,
        /// The same for its own collider, even a disabled one.
        OverlapCollider "overlap_collider" (layers: LAYERS; Nothing, who: Entity; Me) -> Number,
    }
    "Spawning" {
        /// Spawns at the end of the step, in a `Pattern`: an `arc` of 60 is a fan, and of 360 a ring. A scene's script spawns from the centre of the view.
        Spawn "spawn" (
            prefab: Ref(K::Prefab), count: Number => Quantity::new("", 0.0, COUNT.max); Is(1.0),
            angle: Number; Is(0.0), arc: Number => ARC; Is(0.0), jitter: Number => ARC; Is(0.0),
            aim: TAGS; Nothing, offset: Vector => POSITION; Nothing, radius: Number => LENGTH; Is(0.0),
            area: Vector => LENGTH; Nothing, speed: Number => SPEED; Is(0.0),
            extra_speed: Number => SPEED; Is(0.0), face: Bool; Nothing, who: Entity; Me
        ),
        /// Makes one entity at once and gives its handle, so that you can set it up before its `on spawn` runs. A full pool refuses whatever its policy, and gives `none`.
        Create "create" (prefab: Ref(K::Prefab), at: Vector => POSITION, angle: Number; Is(0.0), speed: Number => SPEED; Is(0.0)) -> Entity,
        /// Destroys it, and its children, at the end of the step. A stale handle is ignored.
        Destroy "destroy" (who: Entity; Me),
    }
    "Tags and children" {
        /// Gives it tags.
        AddTag "add_tag" (tags: TAGS, who: Entity; Me),
        /// Takes tags from it.
        RemoveTag "remove_tag" (tags: TAGS, who: Entity; Me),
        /// Makes it a child of `parent`, and leaves it where it is.
        Attach "attach" (parent: Entity, who: Entity; Me),
        /// Frees it from its parent, and leaves it where it is.
        Detach "detach" (who: Entity; Me),
    }
    "Moving" {
        /// Moves it as its own movers would, so walls stop it.
        MoveBy "move_by" (by: Vector => POSITION, who: Entity; Me),
        /// Puts it somewhere at once. It is not drawn on the way.
        Teleport "teleport" (to: Vector => POSITION, who: Entity; Me),
        /// Moves every entity, the camera, the tile maps and the bounds at once, for an endless game. Nothing moves on screen.
        ShiftWorld "shift_world" (by: Vector => POSITION),
        /// Adds to its velocity. With `reset`, it stops first.
        Push "push" (by: Vector => VELOCITY, reset: Bool; Nothing, who: Entity; Me),
        /// Glides to a point of the world. It does not wait.
        MoveTo "move_to" (to: Vector => POSITION, seconds: Number => PERIOD, ease: Ease; IN_OUT, repeat: Repeat; Nothing, who: Entity; Me),
        /// Turns smoothly, clockwise.
        TurnBy "turn_by" (degrees: Number => ANGLE, seconds: Number => PERIOD, ease: Ease; IN_OUT, repeat: Repeat; Nothing, who: Entity; Me),
        /// Changes its scale smoothly.
        ScaleTo "scale_to" (to: Vector => SCALE, seconds: Number => PERIOD, ease: Ease; IN_OUT, repeat: Repeat; Nothing, who: Entity; Me),
        /// Changes its tint and alpha smoothly.
        TintTo "tint_to" (to: Color, seconds: Number => PERIOD, ease: Ease; IN_OUT, repeat: Repeat; Nothing, who: Entity; Me),
        /// Ends its tweens where they are.
        StopTweens "stop_tweens" (who: Entity; Me),
    }
    "Rigid bodies" {
        /// Pushes a body through the next step. `offset` is from its centre of mass, in the world's axes.
        ApplyForce "apply_force" (force: Vector => SIGNED_FORCE, offset: Vector => POSITION; Nothing, who: Entity; Me),
        /// Strikes a body: its velocity changes at once by the impulse over its mass.
        ApplyImpulse "apply_impulse" (impulse: Vector => SIGNED_FORCE, offset: Vector => POSITION; Nothing, who: Entity; Me),
        /// Twists a body clockwise through the next step.
        ApplyTorque "apply_torque" (torque: Number => SIGNED_TORQUE, who: Entity; Me),
        /// Changes its spin at once, as that torque would in a second. `.RigidBody.spin` reads and sets the spin itself.
        ApplySpinImpulse "apply_spin_impulse" (impulse: Number => SIGNED_TORQUE, who: Entity; Me),
        /// Throws bodies away from a point, or those with one of the tags. `strength` is the speed that it gives a 32 px square of density 1 at the centre, and fades to 0 at `radius`.
        Explode "explode" (at: Vector => POSITION, radius: Number => LENGTH, strength: Number => SIGNED_FORCE; Is(600.0), tags: TAGS; Nothing),
        /// A body's mass. It is 0 while the body is kinematic or disabled.
        Mass "mass" (who: Entity; Me) -> Number,
        /// A body's centre of mass, in the world.
        CenterOfMass "center_of_mass" (who: Entity; Me) -> Vector,
        /// How fast the part of a body that is at a point of the world moves.
        VelocityAt "velocity_at" (point: Vector => POSITION, who: Entity; Me) -> Vector,
        /// Whether a body has come to rest and sleeps.
        IsAsleep "is_asleep" (who: Entity; Me) -> Bool,
        /// Wakes a body, and those that it touches or is joined to.
        Wake "wake" (who: Entity; Me),
        /// Stops a body, and those that it touches or is joined to, until something disturbs them.
        Sleep "sleep" (who: Entity; Me),
        /// How many bodies are awake, leaving out kinematic ones. At 0 everything has settled.
        AwakeBodies "awake_bodies" () -> Number,
        /// What pulls rigid bodies now.
        Gravity "gravity" () -> Vector,
        /// Changes that until the scene ends.
        SetGravity "set_gravity" (to: Vector => ACCELERATION),
        /// Where a body that is thrown from a point will be after some time, if it meets nothing.
        FlightPoint "flight_point" (
            from: Vector => POSITION, velocity: Vector => VELOCITY, seconds: Number => SECONDS,
            gravity_scale: Number => Quantity::new("×", -1000.0, 1000.0); Is(1.0), damping: Number => PER_SECOND; Is(0.0)
        ) -> Vector,
        /// In `on impact`, before any wait: where they met.
        ImpactPoint "impact_point" () -> Vector,
        /// The direction in which `other` pushed `self` there.
        ImpactNormal "impact_normal" () -> Vector,
        /// How hard it did, as an impulse.
        ImpactImpulse "impact_impulse" () -> Number,
    }
    "Joints" {
        /// Joins its joint components anew, and enables them, to another entity or with `none` to the world. A rod or a spring ends at that entity's position.
        Join "join" (to: Entity, who: Entity; Me),
        /// The same, holding the other side at a point of the world.
        JoinAt "join_at" (point: Vector => POSITION, to: Entity; Nothing, who: Entity; Me),
        /// Disables its joint components.
        Unjoin "unjoin" (who: Entity; Me),
        /// Whether one of its joint components holds. This and the functions below read the first that does.
        IsJoined "is_joined" (who: Entity; Me) -> Bool,
        /// The other side, or `none` for the world.
        JoinedTo "joined_to" (who: Entity; Me) -> Entity,
        /// How far its body has turned against the other side since it was joined, from -180 to 180.
        JointAngle "joint_angle" (who: Entity; Me) -> Number,
        /// How far a slider or a wheel has moved along its axis, or how far apart any other joint's ends are.
        JointTravel "joint_travel" (who: Entity; Me) -> Number,
        /// The force that the joint bore in the last step, as `break_force` counts it.
        JointForce "joint_force" (who: Entity; Me) -> Number,
        /// The clockwise torque that it put on its body.
        JointTorque "joint_torque" (who: Entity; Me) -> Number,
        /// Where in the world it holds its own body.
        JointStart "joint_start" (who: Entity; Me) -> Vector,
        /// Where it holds the other side.
        JointEnd "joint_end" (who: Entity; Me) -> Vector,
        /// Makes its `DragJoint` pull to a point of the world, and enables it.
        DragTo "drag_to" (point: Vector => POSITION, who: Entity; Me),
    }
    "Health, stats and items" {
        /// Hurts it, with `self` as the striker. False if it is invulnerable or has no health.
        Hurt "hurt" (amount: Number => POINTS, who: Entity; Me) -> Bool,
        /// Gives health, up to the most.
        Heal "heal" (amount: Number => POINTS, who: Entity; Me),
        /// Makes it invulnerable.
        Shield "shield" (seconds: Number => SECONDS, who: Entity; Me),
        /// Changes a stat, for good if `seconds` is 0. It needs `Stats`.
        Modify "modify" (stat: Stat, add: Number => STAT_CHANGE; Is(0.0), multiply: Number => FACTOR; Is(1.0), seconds: Number => SECONDS; Is(0.0), who: Entity; Me),
        /// A stat as it is now.
        StatOf "stat" (stat: Stat, who: Entity; Me) -> Number,
        /// Puts items into its inventory. False if they do not all fit.
        Give "give" (item: Ref(K::Item), count: Number => ITEMS; Is(1.0), who: Entity; Me) -> Bool,
        /// Takes items out. False if it has too few.
        Take "take" (item: Ref(K::Item), count: Number => ITEMS; Is(1.0), who: Entity; Me) -> Bool,
        /// How many it holds.
        Items "items" (item: Ref(K::Item), who: Entity; Me) -> Number,
    }
    "Signals and input" {
        /// Tells the scene and every entity. Their handlers see `amount`, and `self` as `other`.
        Signal "signal" (signal: Ref(K::Signal), amount: Number => NUMBER; Is(0.0)),
        /// Tells one entity.
        Send "send" (signal: Ref(K::Signal), amount: Number => NUMBER; Is(0.0), who: Entity; Me),
        /// Whether an input action is down.
        Held "held" (action: Ref(K::Action)) -> Bool,
        /// Whether it went down in this step.
        Pressed "pressed" (action: Ref(K::Action)) -> Bool,
        /// An input axis, no longer than 1.
        Axis "axis" (axis: Ref(K::Axis)) -> Vector,
        /// How far a finger or the mouse dragged in this step.
        Drag "drag" () -> Vector,
    }
    "Fingers and the mouse" {
        /// Where the pointer is in the world. In a finger's handler that is that finger. Elsewhere it is the oldest finger that is down, or else the mouse or the last touch.
        Pointer "pointer" () -> Vector,
        /// Where it is in the view, whatever the camera.
        ScreenPointer "screen_pointer" () -> Vector,
        /// Where in the world it came down.
        PointerStart "pointer_start" () -> Vector,
        /// How far it has moved in this step, in pixels of the world.
        PointerMoved "pointer_moved" () -> Vector,
        /// How fast it moves, in pixels of the world a second.
        PointerVelocity "pointer_velocity" () -> Vector,
        /// Whether any finger is down in the world, or drags a widget.
        PointerDown "pointer_down" () -> Bool,
        /// The way that it has mostly gone since it came down: `(1, 0)`, `(-1, 0)`, `(0, 1)` or `(0, -1)`.
        Swipe "swipe" () -> Vector,
        /// The degrees that a pinch has turned in this step, clockwise.
        Twist "twist" () -> Number,
        /// How many fingers are down in the world.
        FingerCount "finger_count" () -> Number,
        /// Whether the finger with an id from 0 to 9 is down. It keeps its id until it lifts.
        FingerDown "finger_down" (id: Number) -> Bool,
        /// Where that finger is in the world.
        Finger "finger" (id: Number) -> Vector,
        /// Where it is in the view.
        ScreenFinger "screen_finger" (id: Number) -> Vector,
        /// The topmost entity whose collider is drawn at a point, with one of the tags if any are given, or `none`.
        EntityAt "entity_at" (point: Vector => POSITION, tags: TAGS; Nothing) -> Entity,
        /// The entity that the pointer is over, or `none`.
        Hovered "hovered" () -> Entity,
        /// Ends a drag, or refuses a drop, and sends what was dragged back.
        CancelDrag "cancel_drag" (),
        /// The number of the copy of a repeated widget that was last picked up.
        DraggedCopy "dragged_copy" () -> Number,
    }
    "Tiles" {
        /// The number of the tile at a point, or -1. Maps count from 0, in the scene's order.
        TileAt "tile_at" (point: Vector => POSITION, map: Number; Is(0.0)) -> Number,
        /// Changes the tile at a point until the scene ends. -1 empties the cell.
        SetTile "set_tile" (point: Vector => POSITION, tile: Number, map: Number; Is(0.0)),
        /// The centre of the cell at a point.
        TileCenter "tile_center" (point: Vector => POSITION, map: Number; Is(0.0)) -> Vector,
        /// The column and the row of the cell at a point, which may be outside the map.
        TileCell "tile_cell" (point: Vector => POSITION, map: Number; Is(0.0)) -> Vector,
        /// The centre of the cell in a column and a row.
        CellCenter "cell_center" (cell: Vector => CELL, map: Number; Is(0.0)) -> Vector,
        /// Fills a list with the centres of the map's cells that share a side with the one at a point, or with `diagonal` a corner.
        TileNeighbors "tile_neighbors" (into: List(super::Item::Vector), point: Vector => POSITION, diagonal: Bool; Nothing, map: Number; Is(0.0)),
        /// How many steps part the cells at two points, whatever is in the way.
        TileDistance "tile_distance" (from: Vector => POSITION, to: Vector => POSITION, diagonal: Bool; Nothing, map: Number; Is(0.0)) -> Number,
        /// Whether a tile blocks a point.
        SolidAt "solid_at" (point: Vector => POSITION) -> Bool,
        /// Paints the cell at a point with a terrain of the map's tile set, and joins its neighbours up to it.
        PaintTerrain "paint_terrain" (point: Vector => POSITION, terrain: Ref(K::Terrain), map: Number; Is(0.0)),
        /// Takes the terrain from the cell at a point, and mends its neighbours' edges.
        EraseTerrain "erase_terrain" (point: Vector => POSITION, map: Number; Is(0.0)),
        /// The terrain of the cell at a point, or `none`.
        TerrainAt "terrain_at" (point: Vector => POSITION, map: Number; Is(0.0)) -> Ref(K::Terrain),
    }
    "Paths" {
        /// Fills a list with the centres of the cells on the shortest way, after that of `from`: as many as fit. False, with the list empty, if there is no way.
        FindPath "find_path" (into: List(super::Item::Vector), from: Vector => POSITION, to: Vector => POSITION, diagonal: Bool; Nothing, avoid: Set(K::CollisionLayer); Nothing, map: Number; Is(0.0)) -> Bool,
        /// Whether there is a way over the map's cells, round solid tiles, `Solid` entities and colliders on the `avoid` layers.
        PathExists "path_exists" (from: Vector => POSITION, to: Vector => POSITION, diagonal: Bool; Nothing, avoid: Set(K::CollisionLayer); Nothing, map: Number; Is(0.0)) -> Bool,
        /// The length of the shortest way, from centre to centre, or -1.
        PathLength "path_length" (from: Vector => POSITION, to: Vector => POSITION, diagonal: Bool; Nothing, avoid: Set(K::CollisionLayer); Nothing, map: Number; Is(0.0)) -> Number,
        /// The centre of the next cell on that way. In the last cell it is `to`, and with no way `from`.
        PathStep "path_step" (from: Vector => POSITION, to: Vector => POSITION, diagonal: Bool; Nothing, avoid: Set(K::CollisionLayer); Nothing, map: Number; Is(0.0)) -> Vector,
        /// Whether no way would be left if the cell at `point` were blocked. The cells of `from` and `to` always would.
        WouldBlock "would_block" (point: Vector => POSITION, from: Vector => POSITION, to: Vector => POSITION, diagonal: Bool; Nothing, avoid: Set(K::CollisionLayer); Nothing, map: Number; Is(0.0)) -> Bool,
    }
    "Pictures" {
        /// Plays a clip. One that plays once hands back to the `Animator` at its end.
        Play "play" (clip: Ref(K::Clip), who: Entity; Me),
        /// Sets off particles at it.
        Burst "burst" (effect: Ref(K::Effect), offset: Vector => POSITION; Nothing, who: Entity; Me),
        /// Sets off particles at a point.
        BurstAt "burst_at" (effect: Ref(K::Effect), at: Vector => POSITION, angle: Number; Is(0.0)),
        /// Shows floating text: `"@key"`, a text, or words with any expressions in braces. With no `color` or `size` it has its style's, or else is white with capitals 14 high.
        Popup "popup" (
            text: Template, color: Color; Nothing, size: Number => LENGTH; Is(0.0), seconds: Number => PERIOD; Is(0.8),
            rise: Number => POSITION; Is(24.0), offset: Vector => POSITION; Nothing, who: Entity; Me, style: Ref(K::Style); Nothing
        ),
        /// Flashes the screen. Alpha is the strength.
        Flash "flash" (color: Color; WHITE, seconds: Number => PERIOD; Is(0.2)),
        /// Fades the screen to a colour, which stays. A transparent one fades back in.
        Fade "fade" (to: Color, seconds: Number => SECONDS; Is(0.5)),
        /// Changes the light that falls everywhere, which the day clock then no longer drives.
        SetAmbient "set_ambient" (to: Color, seconds: Number => SECONDS; Is(1.0)),
        /// Changes the colour grade to one of the named looks.
        SetLook "look" (look: Look, seconds: Number => SECONDS; Is(1.0)),
        /// Changes the colour grade to your own.
        Grade "grade" (
            tint: Color; WHITE, brightness: Number => GAIN; Is(1.0), contrast: Number => GAIN; Is(1.0),
            saturation: Number => GAIN; Is(1.0), vignette: Number => FRACTION; Is(0.0), seconds: Number => SECONDS; Is(1.0)
        ),
    }
    "Skeletons" {
        /// Plays a clip of its rig, on the base layer or another. One that plays once hands back at its end.
        Animate "animate" (
            clip: Ref(K::RigClip), fade: Number => SECONDS; FADE, speed: Number => FACTOR; Is(1.0),
            layer: Ref(K::RigLayer); Nothing, restart: Bool; Nothing, who: Entity; Me
        ),
        /// Plays two clips in step, with `share` of the second. Call it again to change that.
        BlendClips "blend_clips" (
            first: Ref(K::RigClip), second: Ref(K::RigClip), share: Number => FRACTION,
            fade: Number => SECONDS; FADE, speed: Number => FACTOR; Is(1.0),
            layer: Ref(K::RigLayer); Nothing, restart: Bool; Nothing, who: Entity; Me
        ),
        /// Fades a layer out, or the base layer back to the `Skeleton`'s own clip.
        StopAnimating "stop_animating" (layer: Ref(K::RigLayer); Nothing, fade: Number => SECONDS; FADE, who: Entity; Me),
        /// Whether some layer plays this clip, and it has not ended.
        IsAnimating "is_animating" (clip: Ref(K::RigClip), who: Entity; Me) -> Bool,
        /// The seconds that a layer is into its clip.
        ClipTime "clip_time" (layer: Ref(K::RigLayer); Nothing, who: Entity; Me) -> Number,
        /// Puts a layer's clip at a time, with no fade and no signals.
        SeekClip "seek_clip" (seconds: Number => SECONDS, layer: Ref(K::RigLayer); Nothing, who: Entity; Me),
        /// How much a layer counts.
        SetLayerWeight "set_layer_weight" (layer: Ref(K::RigLayer), to: Number => FRACTION, who: Entity; Me),
        /// Puts a skin over those that it wears.
        Wear "wear" (skin: Ref(K::Skin), who: Entity; Me),
        /// Takes off a skin that was put on.
        TakeOff "take_off" (skin: Ref(K::Skin), who: Entity; Me),
        /// Whether it has a skin on.
        Wears "wears" (skin: Ref(K::Skin), who: Entity; Me) -> Bool,
        /// Turns a bone's constraint to a point of the world.
        Aim "aim" (bone: Ref(K::Bone), at: Vector => POSITION, fade: Number => SECONDS; FADE, who: Entity; Me),
        /// Makes a bone's constraint follow an entity.
        AimAt "aim_at" (bone: Ref(K::Bone), target: Entity, fade: Number => SECONDS; FADE, who: Entity; Me),
        /// Gives a bone that was aimed back to the clips.
        StopAiming "stop_aiming" (bone: Ref(K::Bone), fade: Number => SECONDS; FADE, who: Entity; Me),
        /// Where a bone is in the world, or a point that is `offset` along it. Springs do not count.
        BonePosition "bone_position" (bone: Ref(K::Bone), offset: Vector => POSITION; Nothing, who: Entity; Me) -> Vector,
        /// The way that a bone points in the world.
        BoneAngle "bone_angle" (bone: Ref(K::Bone), who: Entity; Me) -> Number,
    }
    "Drawing" {
        /// Draws a line until the next step, on the caller's layer unless one is named. With `follow`, points are from that entity, and move and turn with it.
        DrawLine "draw_line" (
            from: Vector => POSITION, to: Vector => POSITION, color: Color; WHITE, width: Number => LENGTH; Is(2.0),
            dash: Number => LENGTH; Is(0.0), frame: Ref(K::Frame); Nothing,
            layer: Ref(K::Layer); Nothing, order: Number => DRAW_ORDER; Is(0.0), additive: Bool; Nothing, follow: Entity; Nothing
        ),
        /// The same through a list or an array of points.
        DrawPolyline "draw_polyline" (
            points: List(super::Item::Vector), color: Color; WHITE, width: Number => LENGTH; Is(2.0), closed: Bool; Nothing,
            smooth: Bool; Nothing, dash: Number => LENGTH; Is(0.0), frame: Ref(K::Frame); Nothing,
            layer: Ref(K::Layer); Nothing, order: Number => DRAW_ORDER; Is(0.0), additive: Bool; Nothing, follow: Entity; Nothing
        ),
        /// The same for a disc, or with a `thickness` a ring.
        DrawCircle "draw_circle" (
            center: Vector => POSITION, radius: Number => LENGTH, color: Color; WHITE, thickness: Number => LENGTH; Is(0.0),
            layer: Ref(K::Layer); Nothing, order: Number => DRAW_ORDER; Is(0.0), additive: Bool; Nothing, follow: Entity; Nothing
        ),
        /// The same for a pie, or with a `thickness` an arc. It goes clockwise from `start`.
        DrawArc "draw_arc" (
            center: Vector => POSITION, radius: Number => LENGTH, start: Number, sweep: Number => SWEEP, color: Color; WHITE,
            thickness: Number => LENGTH; Is(0.0),
            layer: Ref(K::Layer); Nothing, order: Number => DRAW_ORDER; Is(0.0), additive: Bool; Nothing, follow: Entity; Nothing
        ),
        /// The same for a box, or with a `thickness` its outline. `radius` rounds its corners.
        DrawRect "draw_rect" (
            center: Vector => POSITION, size: Vector => LENGTH, color: Color; WHITE, thickness: Number => LENGTH; Is(0.0),
            radius: Number => LENGTH; Is(0.0), angle: Number; Is(0.0),
            layer: Ref(K::Layer); Nothing, order: Number => DRAW_ORDER; Is(0.0), additive: Bool; Nothing, follow: Entity; Nothing
        ),
        /// The same for a filled polygon, convex or concave. A `frame` repeats over it.
        DrawPolygon "draw_polygon" (
            points: List(super::Item::Vector), color: Color; WHITE, frame: Ref(K::Frame); Nothing,
            layer: Ref(K::Layer); Nothing, order: Number => DRAW_ORDER; Is(0.0), additive: Bool; Nothing, follow: Entity; Nothing
        ),
        /// The same for a picture.
        DrawSprite "draw_sprite" (
            frame: Ref(K::Frame), position: Vector => POSITION, angle: Number; Is(0.0), scale: Number => FACTOR; Is(1.0),
            tint: Color; WHITE, flip_x: Bool; Nothing,
            layer: Ref(K::Layer); Nothing, order: Number => DRAW_ORDER; Is(0.0), additive: Bool; Nothing, follow: Entity; Nothing
        ),
    }
    "Timelines" {
        /// Plays a timeline from its start, or below speed 0 backwards from its end. It takes over from any that animates the same things.
        PlayTimeline "play_timeline" (
            timeline: Ref(K::Timeline), speed: Number => TIMELINE_SPEED; Is(1.0), fade: Number => SECONDS; Is(0.0),
            repeat: Bool; Nothing, who: Entity; Me
        ),
        /// Lays a timeline over the others with this share, and starts it if it is not playing.
        BlendTimeline "blend_timeline" (timeline: Ref(K::Timeline), weight: Number => FRACTION; Is(1.0), seconds: Number => SECONDS; Is(0.0), who: Entity; Me),
        /// Stops one, or with none all. With a `fade` it blends out, and otherwise things stay as they are.
        StopTimeline "stop_timeline" (timeline: Ref(K::Timeline); Nothing, fade: Number => SECONDS; Is(0.0), who: Entity; Me),
        /// Jumps to a time, and does nothing that lies between. One that is not playing is held there.
        SeekTimeline "seek_timeline" (timeline: Ref(K::Timeline), to: Number => SECONDS, who: Entity; Me),
        /// Changes its speed. 0 holds it, and below 0 it runs backwards.
        TimelineSpeed "set_timeline_speed" (timeline: Ref(K::Timeline), to: Number => TIMELINE_SPEED, who: Entity; Me),
        /// Turns it round where it is. One that is not playing runs backwards from its end.
        ReverseTimeline "reverse_timeline" (timeline: Ref(K::Timeline), who: Entity; Me),
        /// Ends one now, or with none all. Its signals and actions are done, but for what is only seen or heard.
        SkipTimeline "skip_timeline" (timeline: Ref(K::Timeline); Nothing, who: Entity; Me),
        /// Whether it is running. One that is held is not.
        TimelinePlaying "timeline_playing" (timeline: Ref(K::Timeline), who: Entity; Me) -> Bool,
        /// Seconds from its start, or 0 if it is neither running nor held.
        TimelineTime "timeline_time" (timeline: Ref(K::Timeline), who: Entity; Me) -> Number,
    }
    "Screen effects" {
        /// Changes the glow round whatever is bright. A strength of 0 turns it off.
        Bloom "bloom" (
            strength: Number => GAIN, seconds: Number => SECONDS; Is(1.0),
            threshold: Number => FRACTION; Is(0.7), radius: Number => SPREAD; Is(48.0)
        ),
        /// Changes the colour table, or with `none` takes it away. `amount` of the result is its own, and the rest is that of `other`.
        ColorTable "color_table" (
            table: Ref(K::Frame); Nothing, seconds: Number => SECONDS; Is(1.0),
            amount: Number => FRACTION; Is(1.0), other: Ref(K::Frame); Nothing
        ),
        /// Sends out a ring that bends the picture, from a point of the world.
        ShockWave "shock_wave" (
            at: Vector => POSITION, radius: Number => SIZE; Is(160.0), strength: Number => WAVE_STRENGTH; Is(10.0),
            seconds: Number => PERIOD; Is(0.5), width: Number => SIZE; Is(40.0)
        ),
        /// Chooses the transition out of this scene. With no material it is a cross-fade, and with 0 seconds a cut.
        Transition "transition" (material: Ref(K::Material); Nothing, seconds: Number => TRANSITION_TIME; Is(0.5), ease: Ease; IN_OUT),
    }
    "Camera" {
        /// The centre of the view, in the world.
        ViewCenter "view_center" () -> Vector,
        /// The size of the view, in the world.
        ViewSize "view_size" () -> Vector,
        /// The zoom as it is now.
        ZoomLevel "zoom_level" () -> Number,
        /// The size of the view in its own pixels, which widgets are laid out in.
        ScreenSize "screen_size" () -> Vector,
        /// The top left corner of the safe area, in the view.
        SafeMin "safe_min" () -> Vector,
        /// Its bottom right corner.
        SafeMax "safe_max" () -> Vector,
        /// The point of the world that a point of the view shows.
        ToWorld "to_world" (point: Vector => POSITION) -> Vector,
        /// Where in the view a point of the world is.
        ToScreen "to_screen" (point: Vector => POSITION) -> Vector,
        /// Shakes the camera.
        Shake "shake" (strength: Number => LENGTH; Is(6.0), seconds: Number => PERIOD; Is(0.3)),
        /// Above 1 is closer.
        Zoom "zoom" (to: Number => ZOOM, seconds: Number => SECONDS; Is(0.5)),
        /// The camera goes to a point and stays, closing half of the gap in `smoothing` seconds.
        CameraTo "camera_to" (point: Vector => POSITION, smoothing: Number => SECONDS; Is(0.3)),
        /// The camera follows what the scene names again. With `cut`, it jumps there.
        CameraFollow "camera_follow" (cut: Bool; Nothing),
        /// Changes the camera's steady drift.
        CameraScroll "camera_scroll" (velocity: Vector => VELOCITY),
    }
    "Sound" {
        /// Plays a sound effect, as the `Sound` action does.
        Sound "sound" (
            sound: Ref(K::Sound), volume: Number => GAIN; Is(1.0), pitch: Number => PITCH; Is(1.0),
            vary: Number => PITCH_VARIATION; Is(0.0), spread: Number => FRACTION; Is(0.6),
            priority: Number => PRIORITY; Is(0.0), repeat: Bool; Nothing,
            bus: Ref(K::Bus); Nothing, who: Entity; Me
        ),
        /// Stops a sound effect wherever it plays.
        StopSound "stop_sound" (sound: Ref(K::Sound), fade: Number => SECONDS; Is(0.0)),
        /// Plays music, which goes on through changes of scene.
        Music "music" (
            sound: Ref(K::Sound), volume: Number => GAIN; Is(1.0), fade: Number => SECONDS; Is(1.0),
            repeat: Bool; Is(1.0), repeat_from: Number => SECONDS; Is(0.0)
        ),
        /// Fades the music out.
        StopMusic "stop_music" (fade: Number => SECONDS; Is(1.0)),
        /// Plays a sound effect that follows `who`, and gives a number to hold it by, which is never 0. One that repeats ends with `who` or the scene.
        StartSound "start_sound" (
            sound: Ref(K::Sound), volume: Number => GAIN; Is(1.0), pitch: Number => PITCH; Is(1.0),
            fade: Number => SECONDS; Is(0.0), spread: Number => FRACTION; Is(0.6),
            priority: Number => PRIORITY; Is(0.0), repeat: Bool; Nothing,
            bus: Ref(K::Bus); Nothing, who: Entity; Me
        ) -> Number,
        /// Changes a held sound's volume smoothly. This and the next four ignore a sound that has ended.
        SetSoundVolume "set_sound_volume" (held: Number, to: Number => GAIN, seconds: Number => SECONDS; Is(0.0)),
        /// Changes its pitch and speed smoothly.
        SetSoundPitch "set_sound_pitch" (held: Number, to: Number => PITCH, seconds: Number => SECONDS; Is(0.0)),
        /// Puts it at a point of the world, where it follows nothing.
        MoveSound "move_sound" (held: Number, to: Vector => POSITION),
        /// Makes it follow an entity, or with `none` the view.
        AttachSound "attach_sound" (held: Number, who: Entity; Me),
        /// Stops it, and no other copy of its sound.
        EndSound "end_sound" (held: Number, fade: Number => SECONDS; Is(0.0)),
        /// Muffles a bus until the scene ends. At 20,000 Hz the filter is off.
        LowPass "low_pass" (bus: Ref(K::Bus), to: Number => CUTOFF; Is(800.0), seconds: Number => SECONDS; Is(0.0)),
        /// Turns a bus down to a share of its volume. With `seconds` at 0 it stays down until the scene ends.
        Duck "duck" (bus: Ref(K::Bus), to: Number => FRACTION; Is(0.3), seconds: Number => SECONDS; Is(1.0), fade: Number => SECONDS; Is(0.2)),
    }
    "Screens, scenes and the app" {
        /// Opens a HUD or a menu.
        Open "open" (screen: Ref(K::Screen)),
        /// Closes one, or with none the top menu.
        Close "close" (screen: Ref(K::Screen); Nothing),
        /// Whether it is open.
        IsOpen "is_open" (screen: Ref(K::Screen)) -> Bool,
        /// Switches to the game's next language.
        NextLanguage "next_language" (),
        /// Switches to the language with this tag, such as `"de"`. With `""` the game follows the device again.
        SetLanguage "set_language" (tag: Template),
        /// Whether the language in use has this tag. `"pt"` holds for `pt-BR` too.
        InLanguage "in_language" (tag: Template) -> Bool,
        /// Seconds since the scene began, without pauses.
        Time "time" () -> Number,
        /// Pauses or resumes the world.
        Pause "pause" (paused: Bool; Is(1.0)),
        /// Whether a script, a rule or a menu has paused the world.
        Paused "paused" () -> Bool,
        /// Slows or speeds the whole game, up to 4 times. At 0 the world stands still, and handlers that call this go on.
        TimeScale "time_scale" (to: Number => TIME_SCALE),
        /// Changes scene at the end of the step. With none, this scene starts again.
        Load "load" (scene: Ref(K::Scene); Nothing),
        /// Loads a scene's pictures and sounds while this one plays, so that going there is quick. With none, lets them go.
        PrepareScene "prepare_scene" (scene: Ref(K::Scene); Nothing),
        /// The scene that is running.
        ThisScene "this_scene" () -> Ref(K::Scene),
        /// Writes the saved variables now, without the autosave's short wait.
        SaveNow "save_now" (),
        /// A short tick of vibration, on a phone.
        Haptic "haptic" (),
        /// Opens a web page in the device's browser.
        OpenUrl "open_url" (url: Template),
        /// Saves and closes the game.
        Quit "quit" (),
        /// Writes a line to the console, with any expressions in braces.
        Log "log" (text: Template),
    }
    // These stay last. `value`, `to` and the result are a word of the field's type.
    "Fields" {
        /// `who.Component.field`
        GetField "read a field" (field: Ref(K::Field), who: Entity; Me) -> Number,
        /// `who.Component.field = value`
        SetField "write a field" (field: Ref(K::Field), value: Number, who: Entity; Me),
        /// Changes a component's number, vector or colour smoothly. It does not wait.
        TweenField "tween" (field: Ref(K::Field), to: Number, seconds: Number => PERIOD, ease: Ease; IN_OUT, repeat: Repeat; Nothing, who: Entity; Me),
    }
    // Each takes what its overlap does, and then the entity that the loop's last round had.
    "Loops" {
        /// `for e in overlap_point(…)`
        NextAtPoint "loop over `overlap_point`" (point: Vector => POSITION, layers: LAYERS; Nothing, who: Entity; Me, after: Entity) -> Entity,
        /// `for e in overlap_circle(…)`
        NextAtCircle "loop over `overlap_circle`" (center: Vector => POSITION, radius: Number => LENGTH, layers: LAYERS; Nothing, who: Entity; Me, after: Entity) -> Entity,
        /// `for e in overlap_box(…)`
        NextAtBox "loop over `overlap_box`" (center: Vector => POSITION, size: Vector => LENGTH, angle: Number; Is(0.0), layers: LAYERS; Nothing, who: Entity; Me, after: Entity) -> Entity,
        /// `for e in overlap_collider(…)`
        NextAtCollider "loop over `overlap_collider`" (layers: LAYERS; Nothing, who: Entity; Me, after: Entity) -> Entity,
    }
}
