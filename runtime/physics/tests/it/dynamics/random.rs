//! Seeded use of the whole interface.

use super::*;

#[derive(Clone)]
pub struct Chaos {
    seed: u64,
    /// Draws numbers from the ends of their ranges too.
    extreme: bool,
}

impl Chaos {
    pub fn new(seed: u64, extreme: bool) -> Self {
        Self { seed, extreme }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 33) as usize % count
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Usually from 0 to `usual`.
    fn size(&mut self, usual: f32, most: f32) -> f32 {
        if self.extreme && self.one_in(6) {
            return [0.0, 1e-6, 0.01, 1e-3 * most, most][self.below(5)];
        }
        usual * self.below(1000) as f32 / 1000.0
    }

    fn maybe(&mut self, usual: f32, most: f32) -> f32 {
        if self.one_in(3) { self.size(usual, most) } else { 0.0 }
    }

    fn signed(&mut self, usual: f32, most: f32) -> f32 {
        self.size(usual, most) * [-1.0, 1.0][self.below(2)]
    }

    fn vector(&mut self, usual: f32, most: f32) -> Vec2 {
        vec2(self.signed(usual, most), self.signed(usual, most))
    }

    fn transform(&mut self, usual: f32) -> Transform {
        Transform::new(self.vector(usual, 1e9), Rotation::from_angle(self.signed(3.0, 600.0)))
    }

    fn geometry(&mut self) -> Convex {
        let (size, offset) =
            (vec2(4.0 + self.signed(3.0, 1e6), 8.0 + self.size(12.0, 1e6)).abs(), self.vector(8.0, 1e9));
        match self.below(8) {
            0 | 1 => Convex::circle(Vec2::ZERO, self.size(16.0, 1e6)),
            2 => Convex::capsule(offset, offset + size, size.x),
            3 => Convex::polygon(&[(); 6].map(|_| self.vector(20.0, 1e9))),
            4 => Convex::segment(None, offset, offset + 4.0 * size, None),
            _ => Convex::rectangle(size),
        }
    }

    fn surface(&mut self) -> Surface {
        Surface {
            density: 1e-3 + self.signed(5e-4, 1e3),
            friction: self.size(1.0, 100.0),
            bounce: self.maybe(1.0, 1.0),
            rolling_resistance: self.maybe(0.3, 1.0),
            layers: 1 << self.below(8),
            ignores: self.below(3) as u64,
            group: self.below(3) as u32 / 2,
            wall: self.one_in(4),
            ignores_walls: self.one_in(20),
            sensor: self.one_in(12),
            one_way: self.one_in(12),
        }
    }

    fn properties(&mut self) -> BodyProperties {
        BodyProperties {
            kind: *[BodyKind::Static, BodyKind::Kinematic].get(self.below(10)).unwrap_or(&BodyKind::Dynamic),
            mass: self.maybe(3.0, 1e9),
            damping: self.maybe(2.0, 1e6),
            spin_damping: self.maybe(2.0, 1e6),
            gravity_scale: 1.0 + self.signed(0.5, 1000.0),
            fixed_rotation: self.one_in(8),
            bullet: self.one_in(6),
            sleeps: !self.one_in(20),
        }
    }

    fn joint(&mut self, body_a: Option<BodyId>, body_b: BodyId) -> JointDef {
        let limits =
            self.one_in(2).then(|| Limits { lower: self.signed(2.0, 1e6), upper: self.signed(2.0, 1e6) });
        let motor = Motor { speed: self.signed(5.0, 1e5), strength: self.maybe(1e4, 1e15) };
        let spring = Spring { frequency: self.maybe(8.0, 1000.0), damping: self.size(1.0, 100.0) };
        let (length, rope, max_force) = (self.size(100.0, 1e6), self.one_in(2), self.size(1e4, 1e12));
        let kinds = [
            JointKind::Hinge { limits, motor, spring },
            JointKind::Slider { limits, motor, spring },
            JointKind::Distance { length, rope },
            JointKind::Spring { length, spring, limits },
            JointKind::Weld { spring },
            JointKind::Wheel { limits, motor, spring },
            JointKind::Drag { spring, max_force },
        ];
        let (frame_a, frame_b, kind) = (self.transform(20.0), self.transform(20.0), kinds[self.below(7)]);
        let (break_force, break_torque) = (self.maybe(1e5, 1e12), self.maybe(1e6, 1e15));
        JointDef {
            body_a,
            body_b,
            frame_a,
            frame_b,
            kind,
            collide: self.one_in(3),
            break_force,
            break_torque,
            user: 0,
        }
    }

    fn pick<T>(&mut self, items: impl Iterator<Item = T>) -> Option<T> {
        let mut items: Vec<_> = items.collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// A pit of tiles.
    pub fn arena(capacities: Capacities) -> Rig {
        let mut rig = Rig::with(capacities);
        rig.tiles.0.extend((-10..=10).flat_map(|n| [(n, 10), (-10, n), (10, n)]));
        rig
    }

    /// Does one thing to the world.
    pub fn act(&mut self, rig: &mut Rig) {
        let world = &mut rig.world;
        let [body, other] =
            [(); 2].map(|_| self.pick(world.bodies().map(|(body, _)| body)).unwrap_or_default());
        let shape = self.pick(world.shapes_of(body).map(|(shape, _)| shape)).unwrap_or_default();
        let joint = self.pick(world.joints().map(|(joint, _)| joint)).unwrap_or_default();
        match self.below(32) {
            0..9 => {
                let (transform, velocity, spin) =
                    (self.transform(130.0), self.vector(300.0, 1e5), self.signed(5.0, 600.0));
                let def =
                    BodyDef { transform, velocity, spin, properties: self.properties(), user: self.seed };
                if let Ok(body) = world.create_body(&def) {
                    let geometries: Vec<_> = (0..=self.below(2)).map(|_| self.geometry()).collect();
                    _ = world.add_shapes(body, geometries, self.surface());
                }
            }
            9..12 => world.destroy_body(body),
            12 | 13 => {
                _ = world
                    .create_joint(&self.joint(Some(other).filter(|_| !self.seed.is_multiple_of(4)), body))
            }
            14 => world.destroy_joint(joint),
            15 => world.set_joint(joint, &self.joint(None, body)),
            16 => _ = world.add_shape(body, self.geometry(), self.surface()),
            17 => world.remove_shape(shape),
            18 => world.set_geometry(shape, self.geometry()),
            19 => world.set_surface(shape, self.surface()),
            20 => world.set_properties(body, self.properties()),
            21 => world.set_transform(body, self.transform(130.0)),
            22 => world.set_velocity(body, self.vector(2000.0, 1e5)),
            23 => world.move_to(body, self.transform(130.0), 1.0),
            24 => world.apply_force(body, self.vector(1e4, 1e12), Some(self.vector(100.0, 1e9))),
            25 => world.apply_impulse(body, self.vector(100.0, 1e12), Some(self.vector(100.0, 1e9))),
            26 => {
                world
                    .explode(self.vector(100.0, 1e9), self.size(200.0, 1e6), self.signed(9.0, 1e12), |_| true)
            }
            27 | 28 => world.sleep(body),
            29 => {
                let cell = (self.below(19) as i32 - 9, self.below(5) as i32 + 5);
                _ = rig.tiles.0.remove(&cell) || rig.tiles.0.insert(cell);
                world.terrain_changed(Aabb::around(
                    (vec2(cell.0 as f32, cell.1 as f32) + 0.5) * TILE,
                    Vec2::splat(1.5 * TILE),
                ));
            }
            30 if self.extreme => {
                let (dt, sub_steps) = (self.size(4.0 * DT, 1.0), 1 + self.below(6) as u32);
                rig.step = Step { dt, sub_steps, gravity: self.vector(GRAVITY, 1e6) };
            }
            _ if self.extreme => world.shift_origin(self.vector(10.0, 1e9)),
            _ => world.wake(body),
        }
    }
}

#[test]
fn no_extreme_use_breaks_an_invariant() {
    for seed in 0..60 {
        let capacities = Capacities {
            bodies: 30,
            shapes: 50,
            contacts: [25, 1500][seed as usize % 2],
            joints: 12,
            events: 9,
        };
        let (mut rig, mut chaos) = (Chaos::arena(capacities), Chaos::new(seed, true));
        for step in 0..250 {
            chaos.act(&mut rig);
            assert_eq!(rig.world.validate(), Ok(()), "seed {seed}, before step {step}");
            rig.world.step(rig.step, &rig.tiles);
            assert_eq!(rig.world.validate(), Ok(()), "seed {seed}, after step {step}");
            let is_finite =
                |impact: &Impact| (impact.point + impact.normal + impact.speed + impact.impulse).is_finite();
            assert!(rig.world.impacts().iter().all(is_finite), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_body_that_falls_for_ever_stays_finite() {
    let mut rig = Rig::new();
    let body = rig.block(0.0, 1e9);
    (rig.step.dt, rig.step.gravity.y) = (1.0, 1e6);
    rig.run(100_000);
    assert_eq!((rig.at(body).y, rig.body(body).velocity().y), (1e10, 1e5));
}
