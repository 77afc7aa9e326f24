//! A scene in Box2D's C library, with its default settings: one thread, continuous collision and contact recycling.

use boxdd_sys::ffi::*;
use glam::Vec2;
use tickloft_physics::{Rotation, Transform};

use crate::Engine;
use crate::scenes::{Body, DT, FRICTION, GRAVITY, Hinge, SUB_STEPS, Scene, Shape};

/// Its ids stay valid until it is dropped, and only its own thread uses them.
pub struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
}

const UPRIGHT: b2Rot = b2Rot { c: 1.0, s: 0.0 };

fn vector(v: Vec2) -> b2Vec2 {
    b2Vec2 { x: v.x, y: v.y }
}

/// Box2D remarks on the standard output whenever a buffer of its own has to grow.
extern "C" fn ignore(_message: *const std::ffi::c_char) {}

impl Box2d {
    pub fn new(scene: &Scene) -> Self {
        // SAFETY: the function reads nothing, and lives as long as the program.
        unsafe { b2SetLogFcn(Some(ignore)) };
        // SAFETY: the definition starts from Box2D's default, and outlives the call that reads it.
        let world = unsafe {
            b2CreateWorld(&b2WorldDef {
                gravity: vector(GRAVITY),
                enableSleep: scene.sleeps,
                ..b2DefaultWorldDef()
            })
        };
        let mut engine = Self { world, bodies: Vec::new() };
        scene.bodies.iter().for_each(|body| engine.add_body(body));
        scene.hinges.iter().for_each(|hinge| engine.add_hinge(scene, hinge));
        engine
    }

    fn add_body(&mut self, body: &Body) {
        // SAFETY: the world is valid, and each definition and shape outlives the call that copies it.
        unsafe {
            let type_ = if body.moves { b2BodyType_b2_dynamicBody } else { b2BodyType_b2_staticBody };
            let def = b2BodyDef {
                type_,
                position: vector(body.position),
                angularVelocity: body.spin,
                ..b2DefaultBodyDef()
            };
            let id = b2CreateBody(self.world, &def);
            let mut surface = b2ShapeDef { density: body.density, ..b2DefaultShapeDef() };
            surface.material.friction = FRICTION;
            if let Some(layer) = body.apart {
                surface.filter.categoryBits = 2 << layer;
                surface.filter.maskBits = !(2 << layer);
            }
            for shape in &body.shapes {
                match *shape {
                    Shape::Box { centre, half } => b2CreatePolygonShape(
                        id,
                        &surface,
                        &b2MakeOffsetBox(half.x, half.y, vector(centre), UPRIGHT),
                    ),
                    Shape::Capsule { a, b, radius } => b2CreateCapsuleShape(
                        id,
                        &surface,
                        &b2Capsule { center1: vector(a), center2: vector(b), radius },
                    ),
                    Shape::Circle { radius } => {
                        b2CreateCircleShape(id, &surface, &b2Circle { center: vector(Vec2::ZERO), radius })
                    }
                };
            }
            self.bodies.push(id);
        }
    }

    fn add_hinge(&mut self, scene: &Scene, hinge: &Hinge) {
        // SAFETY: it takes nothing and returns plain data.
        let mut def = unsafe { b2DefaultRevoluteJointDef() };
        let frame =
            |body: usize| b2Transform { p: vector(hinge.anchor - scene.bodies[body].position), q: UPRIGHT };
        [def.base.bodyIdA, def.base.bodyIdB] = hinge.bodies.map(|body| self.bodies[body]);
        [def.base.localFrameA, def.base.localFrameB] = hinge.bodies.map(frame);
        def.enableLimit = hinge.limits.is_some();
        [def.lowerAngle, def.upperAngle] = hinge.limits.unwrap_or_default();
        def.enableMotor = hinge.motor_torque > 0.0;
        (def.motorSpeed, def.maxMotorTorque) = (hinge.motor_speed, hinge.motor_torque);
        // SAFETY: the world and both bodies are valid.
        unsafe { b2CreateRevoluteJoint(self.world, &def) };
    }
}

impl Engine for Box2d {
    fn step(&mut self) {
        // SAFETY: the world is valid.
        unsafe { b2World_Step(self.world, DT, SUB_STEPS as i32) }
    }

    fn awake(&self) -> usize {
        // SAFETY: the world is valid.
        unsafe { b2World_GetAwakeBodyCount(self.world) as usize }
    }

    fn pose(&self, body: usize) -> Transform {
        // SAFETY: the body is valid.
        let b2Transform { p, q } = unsafe { b2Body_GetTransform(self.bodies[body]) };
        Transform::new(Vec2::new(p.x, p.y), Rotation { cos: q.c, sin: q.s })
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: the world is valid, and nothing uses it afterwards.
        unsafe { b2DestroyWorld(self.world) }
    }
}
