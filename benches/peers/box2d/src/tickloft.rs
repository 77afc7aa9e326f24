//! A scene in `tickloft-physics`, with its default settings.

use glam::Vec2;
use tickloft_physics::dynamics::{
    BodyDef, BodyId, BodyKind, BodyProperties, Capacities, JointDef, JointKind, Limits, Motor, NoTerrain,
    Pool, Settings, Spring, Step, Surface, World,
};
use tickloft_physics::{Convex, Transform};

use crate::Engine;
use crate::scenes::{Body, DT, FRICTION, GRAVITY, SUB_STEPS, Scene, Shape};

pub struct Tickloft {
    world: World,
    bodies: Vec<BodyId>,
}

impl Tickloft {
    pub fn new(scene: &Scene) -> Self {
        let (bodies, joints) = (scene.bodies.len() as u32, scene.hinges.len() as u32);
        let shapes = scene.bodies.iter().map(|body| body.shapes.len() as u32).sum();
        let capacities = Capacities { bodies, shapes, joints, contacts: 16 * shapes, events: 8 * shapes };
        let mut world = World::new(capacities, Settings::new(1.0));
        let bodies: Vec<BodyId> =
            scene.bodies.iter().map(|body| add_body(&mut world, body, scene.sleeps)).collect();
        for hinge in &scene.hinges {
            let [frame_a, frame_b] =
                hinge.bodies.map(|body| Transform::at(hinge.anchor - scene.bodies[body].position));
            let kind = JointKind::Hinge {
                limits: hinge.limits.map(|[lower, upper]| Limits { lower, upper }),
                motor: Motor { speed: hinge.motor_speed, strength: hinge.motor_torque },
                spring: Spring::default(),
            };
            let (body_a, body_b) = (Some(bodies[hinge.bodies[0]]), bodies[hinge.bodies[1]]);
            let def = JointDef {
                body_a,
                body_b,
                frame_a,
                frame_b,
                kind,
                collide: false,
                break_force: 0.0,
                break_torque: 0.0,
                user: 0,
            };
            world.create_joint(&def).expect("there is room for every joint");
        }
        Self { world, bodies }
    }
}

fn add_body(world: &mut World, body: &Body, sleeps: bool) -> BodyId {
    let kind = if body.moves { BodyKind::Dynamic } else { BodyKind::Static };
    let properties = BodyProperties { kind, sleeps, ..BodyProperties::default() };
    let def = BodyDef {
        transform: Transform::at(body.position),
        spin: body.spin,
        properties,
        ..BodyDef::default()
    };
    let id = world.create_body(&def).expect("there is room for every body");
    let (layers, ignores) = body.apart.map_or((1, 0), |layer| (2 << layer, 2 << layer));
    let surface =
        Surface { density: body.density, friction: FRICTION, layers, ignores, ..Surface::default() };
    world.add_shapes(id, body.shapes.iter().map(convex), surface).expect("there is room for every shape");
    id
}

pub fn convex(shape: &Shape) -> Convex {
    match *shape {
        Shape::Box { centre, half } => Convex::rectangle(half).transformed(Transform::at(centre)),
        Shape::Capsule { a, b, radius } => Convex::capsule(a, b, radius),
        Shape::Circle { radius } => Convex::circle(Vec2::ZERO, radius),
    }
}

impl Engine for Tickloft {
    fn step(&mut self) {
        self.world.step(Step { dt: DT, sub_steps: SUB_STEPS, gravity: GRAVITY }, &NoTerrain);
        assert_eq!(self.world.usage(Pool::Contacts).refused, 0, "a refused contact is work left undone");
    }

    fn awake(&self) -> usize {
        self.world.awake_count()
    }

    fn pose(&self, body: usize) -> Transform {
        self.world.body(self.bodies[body]).expect("no body is destroyed").transform()
    }
}
