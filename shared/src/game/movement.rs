//! Components that move an entity.

use glam::Vec2;

use crate::ids::{ActionId, AxisId, Tags};
use crate::schema::{Quantity, units::*};
use crate::{choice, record};

const MAX_SLOPE: Quantity = Quantity::new("°", 0.0, 89.0);

choice! {
    /// What happens at the edges of the scene's bounds, or of the view when the scene has none.
    #[derive(Copy, Eq)]
    pub enum Edges {
        /// Goes past them.
        Ignore,
        /// Stays inside.
        Stop,
        /// Bounces back at full speed.
        Bounce,
        /// Comes in again from the other side.
        Wrap,
    }

    /// What follows the end of a path, a tween or a clip.
    #[derive(Copy, Eq)]
    pub enum Repeat {
        /// Stays at the end.
        Once,
        /// Starts again.
        Loop,
        /// Goes back, and then forth again.
        PingPong,
    }

    /// What a projectile does at a solid tile or a `Solid` entity.
    #[derive(Copy, Eq)]
    pub enum Walls {
        /// Is destroyed.
        Destroy,
        /// Bounces off.
        Bounce,
        /// Flies through.
        Ignore,
    }
}

record! {
    /// Moves in any direction by an input axis.
    pub struct TopDown {
        /// The axis that steers it.
        axis: AxisId,
        /// Top speed.
        speed: f32 = 200.0 => SPEED,
        /// How fast it gains and loses speed. 0 is at once.
        acceleration: f32 = 0.0 => THRUST,
        /// Turns to face where it goes.
        face: bool = false,
        /// At the scene's edges.
        edges: Edges = Edges::Stop,
        /// What it weighs on rigid bodies. With 0, what a body of its size would, and at least 1.
        mass: f32 = 0.0 => MASS,
        /// How hard it pushes rigid bodies, as a multiple of its weight.
        strength: f32 = 3.0 => FACTOR,
    }

    /// Follows a finger or the mouse as it drags anywhere on the screen.
    pub struct DragMove {
        /// Pixels moved for each pixel dragged.
        gain: f32 = 1.0 => FACTOR,
        /// Top speed.
        max_speed: f32 = 3000.0 => SPEED,
        /// At the scene's edges.
        edges: Edges = Edges::Stop,
    }

    /// Runs and jumps on tiles, slopes and platforms. Down with jump drops through a one-way platform.
    pub struct Platformer {
        /// The axis that steers it.
        axis: AxisId,
        /// The action that jumps.
        jump: ActionId,
        /// Top running speed.
        speed: f32 = 160.0 => SPEED,
        /// How fast it gains and loses speed on the ground. 0 is at once.
        acceleration: f32 = 1600.0 => THRUST,
        /// The share of that acceleration in the air.
        air_control: f32 = 0.7 => FRACTION,
        /// The height of a jump with the button held.
        jump_height: f32 = 64.0 => SIZE,
        /// The height of a jump with the button tapped.
        tap_height: f32 = 20.0 => LENGTH,
        /// From the ground to the top of a full jump. With the height, this sets gravity.
        jump_time: f32 = 0.38 => Quantity::new("s", 0.05, 10.0),
        /// Top falling speed.
        max_fall: f32 = 600.0 => SPEED,
        /// It can still jump this long after leaving a ledge.
        coyote_time: f32 = 0.1 => SECONDS,
        /// A press this long before landing still jumps.
        jump_buffer: f32 = 0.12 => SECONDS,
        /// Further jumps before it lands.
        air_jumps: u32 = 0 => Quantity::new("", 0.0, 100.0),
        /// At the scene's left and right edges. It can always jump above the top and fall below the bottom.
        edges: Edges = Edges::Ignore,
        /// Mirrors the entity, with its children, while it heads left.
        mirror: bool = true,
        /// The steepest floor that it stands on. Anything steeper is a wall, but for an unturned `Slope` tile.
        max_slope: f32 = 50.0 => MAX_SLOPE,
        /// What it weighs on rigid bodies. With 0, what a body of its size would, and at least 1.
        mass: f32 = 0.0 => MASS,
        /// How hard it pushes rigid bodies, as a multiple of its weight.
        strength: f32 = 3.0 => FACTOR,
    }

    /// Flies the way that it faces. With `Damage`, it is destroyed by its last hit.
    pub struct Projectile {
        /// At launch.
        speed: f32 = 400.0 => SPEED,
        /// Along its heading. It slows no further than to rest.
        acceleration: f32 = 0.0 => ACCELERATION,
        /// Acceleration stops here.
        max_speed: f32 = 5000.0 => SPEED,
        /// Curves by this much.
        turn: f32 = 0.0 => SPIN,
        /// Steers towards the nearest entity with one of these tags.
        homing: Tags = Tags::NONE,
        /// How fast homing can turn it.
        homing_turn: f32 = 180.0 => Quantity::new("°/s", 0.0, 36_000.0),
        /// How many targets it passes through before the one that stops it.
        pierce: u32 = 0 => Quantity::new("", 0.0, 1e6),
        /// At a wall. It needs a `Collider` to meet one.
        walls: Walls = Walls::Destroy,
    }

    /// Drifts, falls and bounces. With a `Collider`, walls and floors stop it.
    pub struct Body {
        /// At the start.
        velocity: Vec2 = Vec2::ZERO => VELOCITY,
        /// How fast it turns.
        spin: f32 = 0.0 => SPIN,
        /// A steady pull.
        gravity: Vec2 = Vec2::ZERO => ACCELERATION,
        /// Air resistance.
        drag: f32 = 0.0 => PER_SECOND,
        /// The share of its speed that it keeps off a wall or floor.
        bounce: f32 = 0.0 => FRACTION,
        /// How fast it slows while it slides on a floor.
        friction: f32 = 0.0 => THRUST,
        /// At the scene's edges.
        edges: Edges = Edges::Ignore,
        /// The steepest floor that it stands on. Anything steeper is a wall, but for an unturned `Slope` tile.
        max_slope: f32 = 50.0 => MAX_SLOPE,
    }

    /// Follows points at a steady speed, through walls.
    pub struct Path {
        /// From where it starts, which is the first point and is not listed.
        points: Vec<Vec2> => POSITION.at_most(256),
        /// Along the path.
        speed: f32 = 80.0 => SPEED,
        /// After the last point. `Loop` closes the path.
        repeat: Repeat = Repeat::PingPong,
        /// Curves through the points.
        smooth: bool = false,
        /// Turns to face where it goes.
        face: bool = false,
    }

    /// Sways, on top of any other movement.
    pub struct Sine {
        /// How far each way, turning with the entity.
        amplitude: Vec2 = Vec2::new(0.0, 16.0) => POSITION,
        /// There and back.
        period: f32 = 2.0 => PERIOD,
        /// Where in the wave it starts.
        phase: f32 = 0.0 => ANGLE,
    }

    /// Circles a point or another entity. Its rotation at the start is its place on the circle.
    pub struct Orbit {
        /// Circles the nearest entity with one of these tags. With none, the point where it starts.
        around: Tags = Tags::NONE,
        /// From the centre.
        radius: f32 = 64.0 => LENGTH,
        /// Clockwise.
        speed: f32 = 90.0 => SPIN,
        /// Turns to face outwards.
        face: bool = false,
    }

    /// Walks to and fro, and turns at walls. Add a `Body` to give it gravity.
    pub struct Patrol {
        /// A negative speed starts to the left.
        speed: f32 = 40.0 => VELOCITY,
        /// How far it goes to each side of its start. 0 is no limit.
        distance: f32 = 0.0 => LENGTH,
        /// Turns rather than walk off a ledge.
        ledges: bool = true,
        /// Mirrors the entity, with its children, while it heads left.
        mirror: bool = true,
        /// What it weighs on rigid bodies. With 0, what a body of its size would, and at least 1.
        mass: f32 = 0.0 => MASS,
        /// How hard it pushes rigid bodies, as a multiple of its weight.
        strength: f32 = 3.0 => FACTOR,
    }

    /// Is drawn to an entity that comes near, as a gem is to a hero.
    pub struct Magnet {
        /// Flies to the nearest entity with one of these tags.
        target: Tags,
        /// How near it must come, multiplied by the target's `reach` stat. It never lets go after that.
        radius: f32 = 64.0 => LENGTH,
        /// How fast it gains speed.
        acceleration: f32 = 1200.0 => THRUST,
        /// Top speed.
        max_speed: f32 = 600.0 => SPEED,
    }

    /// Runs at an entity, and keeps apart from other chasers.
    pub struct Chase {
        /// Chases the nearest entity with one of these tags.
        target: Tags,
        /// Top speed.
        speed: f32 = 60.0 => SPEED,
        /// How fast it gains and loses speed. 0 is at once.
        acceleration: f32 = 600.0 => THRUST,
        /// It waits while the target is further off. 0 is no limit.
        range: f32 = 0.0 => LENGTH,
        /// The distance that it keeps from other chasers.
        separation: f32 = 0.0 => LENGTH,
        /// Finds a way that it fits through, round solid tiles and `Solid` entities, within 64 tiles of a target.
        around_walls: bool = false,
        /// Turns to face where it goes.
        face: bool = false,
        /// What it weighs on rigid bodies. With 0, what a body of its size would, and at least 1.
        mass: f32 = 0.0 => MASS,
        /// How hard it pushes rigid bodies, as a multiple of its weight.
        strength: f32 = 3.0 => FACTOR,
    }
}
