//! The same worlds in `tickloft-physics` and in `box2d-rust`, and against formulas. Lengths are metres, and y is down.

mod formulas;
mod joints;
mod resting;

use box2d_rust as b2;
use glam::Vec2;
use tickloft_physics::dynamics::{
    Body, BodyDef, BodyId, BodyKind, BodyProperties, Capacities, JointDef, JointId, JointKind, NoTerrain,
    Settings, Step, Surface, World,
};
use tickloft_physics::{Convex, Limit, Rotation, Transform};

use crate::box2d::{Theirs, ours, their_rotation, their_shape, their_transform, theirs};

const DT: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 10.0;

/// Two worlds that are built and stepped alike. Bodies are numbered as they are added, and body 0 is static and empty.
struct Twins {
    world: World,
    box2d: b2::world::World,
    bodies: Vec<(BodyId, b2::BodyId)>,
}

fn dynamic(x: f32, y: f32) -> BodyDef {
    BodyDef { transform: Transform::at(Vec2::new(x, y)), ..BodyDef::default() }
}

fn awake(def: BodyDef) -> BodyDef {
    BodyDef { properties: BodyProperties { sleeps: false, ..def.properties }, ..def }
}

fn turned(def: BodyDef, angle: f32) -> BodyDef {
    BodyDef { transform: Transform::new(def.transform.position, Rotation::from_angle(angle)), ..def }
}

fn fixed(x: f32, y: f32) -> BodyDef {
    BodyDef { properties: BodyProperties { kind: BodyKind::Static, ..Default::default() }, ..dynamic(x, y) }
}

fn block(width: f32, height: f32) -> Convex {
    Convex::rectangle(0.5 * Vec2::new(width, height))
}

fn new_world(units_per_metre: f32) -> World {
    World::new(
        Capacities { bodies: 128, shapes: 128, contacts: 1024, joints: 32, events: 256 },
        Settings::new(units_per_metre),
    )
}

fn joint_def(
    body_a: Option<BodyId>,
    body_b: BodyId,
    [frame_a, frame_b]: [Transform; 2],
    kind: JointKind,
) -> JointDef {
    JointDef {
        body_a,
        body_b,
        frame_a,
        frame_b,
        kind,
        collide: false,
        break_force: 0.0,
        break_torque: 0.0,
        user: 0,
    }
}

impl Twins {
    fn new() -> Self {
        let def =
            b2::types::WorldDef { gravity: theirs(GRAVITY * Vec2::Y), ..b2::types::default_world_def() };
        let mut twins =
            Self { world: new_world(1.0), box2d: b2::world::World::new(&def), bodies: Vec::new() };
        twins.add_with(fixed(0.0, 0.0), &[], Surface::default());
        twins
    }

    /// With a floor whose top is at y = 0.
    fn floored() -> Self {
        let mut twins = Self::new();
        twins.add(fixed(0.0, 1.0), block(200.0, 2.0));
        twins
    }

    fn add(&mut self, def: BodyDef, shape: Convex) -> usize {
        self.add_with(def, &[shape], Surface::default())
    }

    fn add_with(&mut self, def: BodyDef, shapes: &[Convex], surface: Surface) -> usize {
        let id = self.world.create_body(&def).unwrap();
        self.world.add_shapes(id, shapes.iter().copied(), surface).unwrap();

        let mut body = b2::types::default_body_def();
        body.type_ = match def.properties.kind {
            BodyKind::Static => b2::types::BodyType::Static,
            BodyKind::Kinematic => b2::types::BodyType::Kinematic,
            BodyKind::Dynamic => b2::types::BodyType::Dynamic,
        };
        (body.position, body.rotation) =
            (theirs(def.transform.position), their_rotation(def.transform.rotation));
        (body.linear_damping, body.angular_damping) = (def.properties.damping, def.properties.spin_damping);
        (body.gravity_scale, body.enable_sleep) = (def.properties.gravity_scale, def.properties.sleeps);
        (body.linear_velocity, body.angular_velocity) = (theirs(def.velocity), def.spin);
        // Box2D then finds every manifold afresh, which is its most exact.
        body.enable_contact_recycling = false;
        let (world, mut material) = (&mut self.box2d, b2::types::default_shape_def());
        let their_id = b2::body::create_body(world, &body);
        material.density = surface.density;
        (material.material.friction, material.material.restitution) = (surface.friction, surface.bounce);
        material.material.rolling_resistance = surface.rolling_resistance;
        for shape in shapes {
            match their_shape(shape) {
                Theirs::Circle(shape) => b2::shape::create_circle_shape(world, their_id, &material, &shape),
                Theirs::Capsule(shape) => b2::shape::create_capsule_shape(world, their_id, &material, &shape),
                Theirs::Polygon(shape) => b2::shape::create_polygon_shape(world, their_id, &material, &shape),
                Theirs::Segment(shape) => b2::shape::create_segment_shape(world, their_id, &material, &shape),
            };
        }
        self.bodies.push((id, their_id));
        self.bodies.len() - 1
    }

    /// The frames are given in the world.
    fn join(
        &mut self,
        bodies: [usize; 2],
        frames: [Transform; 2],
        kind: JointKind,
    ) -> (JointId, b2::JointId) {
        let frames = [0, 1].map(|side| self.body(bodies[side]).transform().to(frames[side]));
        let [(a, their_a), (b, their_b)] = bodies.map(|body| self.bodies[body]);
        let mut base = b2::types::default_weld_joint_def().base;
        (base.body_id_a, base.body_id_b) = (their_a, their_b);
        [base.local_frame_a, base.local_frame_b] = frames.map(their_transform);
        let id = self.world.create_joint(&joint_def(Some(a), b, frames, kind)).unwrap();
        (id, joints::their_joint(&mut self.box2d, base, kind))
    }

    fn step(&mut self) {
        self.world.step(Step { dt: DT, sub_steps: 4, gravity: GRAVITY * Vec2::Y }, &NoTerrain);
        b2::world::world_step(&mut self.box2d, DT, 4);
    }

    fn run(&mut self, seconds: usize) {
        (0..60 * seconds).for_each(|_| self.step());
    }

    fn body(&self, body: usize) -> &Body {
        self.world.body(self.bodies[body].0).unwrap()
    }

    fn their_pose(&self, body: usize) -> Transform {
        let pose = b2::body::body_get_transform(&self.box2d, self.bodies[body].1);
        Transform::new(ours(pose.p), Rotation { cos: pose.q.c, sin: pose.q.s })
    }

    /// The most that any body differs between the worlds, in metres and in radians.
    fn difference(&self) -> Vec2 {
        let of = |body: usize| {
            let between = self.body(body).transform().to(self.their_pose(body));
            Vec2::new(between.position.length(), between.rotation.angle().abs())
        };
        let most = (0..self.bodies.len()).map(of).inspect(|each| assert!(each.is_finite()));
        most.fold(Vec2::ZERO, Limit::at_least)
    }
}

/// Gathers the measurements that are out of tolerance, so that a failure shows them all.
#[derive(Default)]
struct Findings(Vec<String>);

impl Findings {
    fn within(&mut self, what: &str, error: f32, tolerance: f32) {
        if error.abs() > tolerance || error.is_nan() {
            self.0.push(format!("{what}: {error} is over {tolerance}"));
        }
    }

    fn check(self) {
        assert!(self.0.is_empty(), "{:#?}", self.0);
    }
}
