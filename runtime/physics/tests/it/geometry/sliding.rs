//! Outlines under the solver, in pixels: nothing snags on them, and nothing passes through them.

use tickloft_physics::dynamics::{
    BodyDef, BodyId, BodyKind, BodyProperties, Capacities, NoTerrain, Settings, Step, Surface, World,
};
use tickloft_physics::{decompose, distance};

use super::seams::{grounds, level, sliders};
use super::*;

fn world_on(ground: &[Convex], surface: Surface) -> World {
    let capacities = Capacities { bodies: 64, shapes: 1024, contacts: 8192, joints: 0, events: 0 };
    let mut world = World::new(capacities, Settings::new(50.0));
    let properties = BodyProperties { kind: BodyKind::Static, ..Default::default() };
    let body = world.create_body(&BodyDef { properties, ..Default::default() }).unwrap();
    world.add_shapes(body, ground.iter().copied(), surface).unwrap();
    world
}

fn throw(
    world: &mut World,
    shapes: &[Convex],
    transform: Transform,
    velocity: Vec2,
    surface: Surface,
) -> BodyId {
    let body = world.create_body(&BodyDef { transform, velocity, ..Default::default() }).unwrap();
    world.add_shapes(body, shapes.iter().copied(), surface).unwrap();
    body
}

fn step(world: &mut World, gravity: f32) {
    world.step(Step { dt: 1.0 / 60.0, sub_steps: 4, gravity: gravity * Vec2::Y }, &NoTerrain);
}

fn cup() -> Vec<Convex> {
    let outline = points([(-14, -12), (-9, -12), (-9, 3), (9, 3), (9, -12), (14, -12), (14, 8), (-14, 8)]);
    decompose(&outline).unwrap().shapes().collect()
}

#[test]
fn a_body_on_ice_keeps_its_speed_over_every_join() {
    let ice = Surface { friction: 0.0, ..Surface::default() };
    for (kind, ground) in grounds(&level()).iter().enumerate() {
        for shapes in sliders().map(|shape| vec![shape]).into_iter().chain([cup()]) {
            for speed in [60.0, 400.0, -1500.0, 4000.0] {
                let (mut world, start) = (world_on(ground, ice), -150f32.copysign(speed));
                let body = throw(&mut world, &shapes, at(start, -7.9), speed * Vec2::X, ice);
                for steps in 1..=(300.0 * 60.0 / speed.abs()) as usize {
                    step(&mut world, 980.0);
                    let body = world.body(body).unwrap();
                    let astray =
                        body.transform().position - Vec2::new(start + speed * steps as f32 / 60.0, -8.0);
                    assert!(
                        // The ground's slopes of one in 10,000 are worth this much.
                        astray.x.abs() < 1.0
                            && astray.y.abs() < 0.2
                            && (body.velocity().x - speed).abs() < 0.5 + 1e-3 * speed.abs(),
                        "{kind} {:?} at {speed}: {astray} and {} after {steps}",
                        shapes[0].form(),
                        body.velocity()
                    );
                }
            }
        }
    }
}

#[test]
fn a_heap_of_odd_bodies_stays_on_rough_ground_and_comes_to_rest() {
    let mut dice = Dice(24);
    for roughness in [2.0, 30.0] {
        let height =
            |dice: &mut Dice, i: i32| if i % 40 == 0 { -900.0 } else { dice.between(0.0, roughness) };
        let line: Vec<Vec2> =
            (0..=40).map(|i| Vec2::new(9.5 * i as f32 - 190.0, height(&mut dice, i))).collect();
        for (kind, ground) in grounds(&line).iter().enumerate() {
            let mut world = world_on(ground, Surface::default());
            let bodies: Vec<BodyId> = (0..35)
                .map(|i| {
                    let scale = Vec2::splat(dice.between(4.0, 14.0));
                    let shapes = if i % 4 == 0 {
                        cup()
                    } else {
                        vec![dice.solid().placed(Vec2::ZERO, Rotation::IDENTITY, scale)]
                    };
                    let place = Vec2::new(50.0 * (i % 7 - 3) as f32, -60.0 * (1 + i / 7) as f32);
                    let surface = Surface { rolling_resistance: 0.1, ..Surface::default() };
                    throw(
                        &mut world,
                        &shapes,
                        Transform::new(place, dice.rotation()),
                        dice.point(500.0),
                        surface,
                    )
                })
                .collect();
            (0..900).for_each(|_| step(&mut world, 980.0));
            let bodies = bodies.iter().map(|&body| world.body(body).unwrap());
            let mean_speed = bodies.clone().map(|body| body.velocity().length()).sum::<f32>() / 35.0;
            assert!(mean_speed < 1.0, "{kind} {roughness}: {mean_speed}");
            for place in bodies.map(|body| body.centre()) {
                assert!(place.y < roughness && place.x.abs() < 190.0, "{kind} {roughness}: {place}");
            }
        }
    }
}

#[test]
fn nothing_fast_escapes_from_a_closed_chain() {
    let mut dice = Dice(25);
    let lively = Surface { bounce: 0.9, friction: 0.2, ..Surface::default() };

    for case in 0..150 {
        let count = [5, 16, 90][case % 3];
        let corner = |i: usize| {
            dice.between(150.0, 200.0) * Rotation::from_angle(2.0 * PI * i as f32 / count as f32).x_axis()
        };
        let ring: Vec<Vec2> = (0..count).map(corner).collect();
        let inside: Vec<Convex> = decompose(&ring).unwrap().shapes().collect();
        let mut world = world_on(&Convex::chain(&ring, true).collect::<Vec<_>>(), lively);
        let shape = dice.solid().placed(Vec2::ZERO, Rotation::IDENTITY, Vec2::splat(dice.between(2.0, 20.0)));
        let body = throw(&mut world, &[shape], HERE, Vec2::ZERO, lively);
        for steps in 0..300 {
            if steps % 30 == 0 {
                world.set_velocity(body, dice.between(500.0, 9000.0) * dice.rotation().x_axis());
            }
            step(&mut world, 0.0);
            let place = world.body(body).unwrap().centre();
            let is_near = |piece| distance(piece, HERE, &Convex::circle(place, 0.0), HERE).distance < 0.5;
            assert!(
                place.length() < 110.0 || inside.iter().any(is_near),
                "{case}: {shape:?} is at {place} after {steps}"
            );
        }
    }
}
