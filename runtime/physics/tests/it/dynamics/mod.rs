//! The tests of bodies, contacts and joints, in pixels with y down. The world is validated after every step.

mod constraints;
mod continuous;
mod events;
mod filters;
mod motion;
mod pools;
mod random;
mod resting;
mod state;
mod terrain;

use std::collections::BTreeSet;

use glam::{Vec2, vec2};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tickloft_physics::dynamics::*;
use tickloft_physics::{Aabb, Convex, Rotation, Transform};

const DT: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 980.0;
const TILE: f32 = 16.0;
const ROOMY: Capacities = Capacities { bodies: 400, shapes: 800, contacts: 4000, joints: 200, events: 4000 };

/// Solid cells.
#[derive(Clone, Default)]
struct Tiles(BTreeSet<(i32, i32)>);

impl Terrain for Tiles {
    fn edges(&self, bounds: Aabb, found: &mut dyn FnMut(TerrainEdge)) {
        let solid = |cell: Vec2| self.0.contains(&(cell.x as i32, cell.y as i32));
        for &(x, y) in &self.0 {
            let cell = vec2(x as f32, y as f32);
            if !Aabb::new(cell * TILE, (cell + 1.0) * TILE).overlaps(bounds) {
                continue;
            }
            for (side, out) in [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X].into_iter().enumerate() {
                // The outline goes on into the next cell, turns round this one, or turns up a wall.
                let onward = |way: Vec2| match (solid(cell + way), solid(cell + way + out)) {
                    (true, true) => out,
                    (true, false) => way,
                    (false, _) => -out,
                };
                let (middle, along) = (cell + 0.5 + 0.5 * out, out.perp());
                let (a, b) = ((middle - 0.5 * along) * TILE, (middle + 0.5 * along) * TILE);
                let (before, after) = (Some(a + TILE * onward(-along)), Some(b + TILE * onward(along)));
                let key = u64::from(x as u16) << 32 | u64::from(y as u16) << 16 | side as u64;
                if !solid(cell + out) {
                    found(TerrainEdge {
                        key,
                        before,
                        a,
                        b,
                        after,
                        friction: 0.6,
                        bounce: 0.0,
                        one_way: false,
                    });
                }
            }
        }
    }
}

struct Rig {
    world: World,
    tiles: Tiles,
    step: Step,
}

impl Rig {
    fn with(capacities: Capacities) -> Self {
        let world = World::new(capacities, Settings { max_speed: 1e5, ..Settings::new(50.0) });
        Self {
            world,
            tiles: Tiles::default(),
            step: Step { dt: DT, sub_steps: 4, gravity: vec2(0.0, GRAVITY) },
        }
    }

    fn new() -> Self {
        Self::with(ROOMY)
    }

    fn weightless() -> Self {
        let mut rig = Self::new();
        rig.step.gravity = Vec2::ZERO;
        rig
    }

    /// With a floor whose top is at y = 0.
    fn floored() -> (Self, BodyId) {
        let mut rig = Self::new();
        let floor = rig.floor();
        (rig, floor)
    }

    fn floor(&mut self) -> BodyId {
        self.wall(vec2(0.0, 50.0), vec2(5000.0, 50.0))
    }

    /// At a density that gives a square of 32 px a mass of 1.
    fn add(&mut self, kind: BodyKind, at: Vec2, geometry: Convex) -> BodyId {
        let properties = BodyProperties { kind, ..Default::default() };
        let def = BodyDef { transform: Transform::at(at), properties, ..Default::default() };
        let body = self.world.create_body(&def).unwrap();
        let surface = Surface { density: 1.0 / 1024.0, wall: kind == BodyKind::Static, ..Default::default() };
        self.world.add_shape(body, geometry, surface).unwrap();
        body
    }

    fn wall(&mut self, at: Vec2, half: Vec2) -> BodyId {
        self.add(BodyKind::Static, at, Convex::rectangle(half))
    }

    /// A square of 32 px.
    fn block(&mut self, x: f32, y: f32) -> BodyId {
        self.add(BodyKind::Dynamic, vec2(x, y), Convex::rectangle(Vec2::splat(16.0)))
    }

    fn ball(&mut self, x: f32, y: f32, radius: f32) -> BodyId {
        self.add(BodyKind::Dynamic, vec2(x, y), Convex::circle(Vec2::ZERO, radius))
    }

    fn stack(&mut self, x: f32, height: usize) -> Vec<BodyId> {
        (0..height).map(|level| self.block(x, -16.0 - 32.0 * level as f32)).collect()
    }

    fn change(&mut self, body: BodyId, change: impl FnOnce(&mut BodyProperties)) {
        let mut properties = self.body(body).properties();
        change(&mut properties);
        self.world.set_properties(body, properties);
    }

    fn coat(&mut self, body: BodyId, change: impl FnOnce(&mut Surface)) {
        let mut surface = self.world.shapes_of(body).next().unwrap().1.surface();
        change(&mut surface);
        self.world.set_surfaces(body, surface);
    }

    /// With its anchors at points of the world, and its axis along x.
    fn joint_def(&self, a: Option<BodyId>, b: BodyId, anchors: [Vec2; 2], kind: JointKind) -> JointDef {
        let frame = |body: Option<BodyId>, anchor: Vec2| {
            body.map_or(Transform::IDENTITY, |body| self.body(body).transform()).to(Transform::at(anchor))
        };
        let (frame_a, frame_b) = (frame(a, anchors[0]), frame(Some(b), anchors[1]));
        JointDef {
            body_a: a,
            body_b: b,
            frame_a,
            frame_b,
            kind,
            collide: false,
            break_force: 0.0,
            break_torque: 0.0,
            user: 0,
        }
    }

    fn join(&mut self, a: Option<BodyId>, b: BodyId, anchors: [Vec2; 2], kind: JointKind) -> JointId {
        self.world.create_joint(&self.joint_def(a, b, anchors, kind)).unwrap()
    }

    fn rejoin(&mut self, joint: JointId, change: impl FnOnce(&mut JointDef)) {
        let mut def = *self.world.joint(joint).unwrap().def();
        change(&mut def);
        self.world.set_joint(joint, &def);
    }

    #[track_caller]
    fn run(&mut self, steps: usize) {
        for _ in 0..steps {
            self.world.step(self.step, &self.tiles);
            assert_eq!(self.world.validate(), Ok(()));
        }
    }

    /// What `read` gives after each step.
    fn watch<T>(&mut self, steps: usize, mut read: impl FnMut(&Self) -> T) -> Vec<T> {
        let step = |_| {
            self.run(1);
            read(self)
        };
        (0..steps).map(step).collect()
    }

    fn body(&self, body: BodyId) -> &Body {
        self.world.body(body).unwrap()
    }

    fn at(&self, body: BodyId) -> Vec2 {
        self.body(body).transform().position
    }

    fn angle(&self, body: BodyId) -> f32 {
        self.body(body).transform().rotation.angle()
    }

    fn save(&self) -> Vec<u8> {
        let mut bytes = Bytes(Vec::new());
        self.world.save(&mut bytes);
        bytes.0
    }

    fn load(&mut self, bytes: &[u8]) -> Result<(), BadState> {
        self.world.load(&mut Bytes(bytes))
    }
}

struct Bytes<T>(T);

impl StateWriter for Bytes<Vec<u8>> {
    fn put<T: Serialize + ?Sized>(&mut self, _: &str, value: &T) {
        self.0 = postcard::to_extend(value, std::mem::take(&mut self.0)).unwrap();
    }
}

impl StateReader for Bytes<&[u8]> {
    fn take<T: DeserializeOwned>(&mut self) -> Option<T> {
        let (value, rest) = postcard::take_from_bytes(self.0).ok()?;
        self.0 = rest;
        Some(value)
    }
}

const NO_MOTOR: Motor = Motor { speed: 0.0, strength: 0.0 };
const NO_SPRING: Spring = Spring { frequency: 0.0, damping: 0.0 };
const HINGE: JointKind = JointKind::Hinge { limits: None, motor: NO_MOTOR, spring: NO_SPRING };

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

fn least(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().min_by(f32::total_cmp).unwrap()
}

fn greatest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().max_by(f32::total_cmp).unwrap()
}
