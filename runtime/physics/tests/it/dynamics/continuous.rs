//! Fast bodies.

use super::*;

#[test]
fn no_speed_takes_a_body_through_a_thin_wall_a_moving_one_or_the_terrain() {
    for speed in [300.0, 1000.0, 7777.0, 1e5] {
        for case in 0..9 {
            let mut rig = Rig::weightless();
            let plank = Convex::rectangle(vec2(0.5, 4000.0));
            match case % 3 {
                0 => _ = rig.add(BodyKind::Static, vec2(192.5, 0.0), plank),
                1 => {
                    let wall = rig.add(BodyKind::Kinematic, vec2(192.5, 0.0), plank);
                    rig.world.set_velocity(wall, vec2(-20.0, 0.0));
                }
                _ => rig.tiles.0.extend((-250..250).map(|y| (12, y))),
            }
            let shapes = [
                Convex::circle(Vec2::ZERO, 2.0),
                Convex::rectangle(Vec2::splat(3.0)),
                Convex::capsule_in(vec2(40.0, 3.0)),
            ];
            let body = rig.add(BodyKind::Dynamic, vec2(0.0, 3.0), shapes[case / 3]);
            rig.world.set_velocity(body, vec2(speed, 0.0));
            rig.world.set_spin(body, 9.0);
            let farthest = greatest(
                rig.watch(45, |rig| if rig.at(body).y.abs() < 3900.0 { rig.at(body).x } else { 0.0 }),
            );
            assert!((160.0..192.5).contains(&farthest), "case {case} at {speed} reached {farthest}");
        }
    }
}

#[test]
fn a_fast_fall_from_any_height_never_sinks_into_the_floor() {
    for height in 0..60 {
        let (mut rig, _) = Rig::floored();
        let body = rig.block(0.0, -100.0 - 0.5 * height as f32);
        rig.world.set_velocity(body, vec2(0.0, 1500.0));
        assert_near(greatest(rig.watch(10, |rig| rig.at(body).y)), -16.0, 0.5);
    }
}

#[test]
fn a_thin_body_stops_a_bullet_and_if_it_is_a_wall_anything() {
    for (bullet, wall) in [(false, false), (true, false), (false, true)] {
        let mut rig = Rig::weightless();
        let plank = rig.add(BodyKind::Dynamic, vec2(230.0, 0.0), Convex::rectangle(vec2(1.0, 100.0)));
        let shot = rig.ball(0.0, 0.0, 2.0);
        rig.change(shot, |body| body.bullet = bullet);
        rig.coat(plank, |surface| surface.wall = wall);
        rig.world.set_velocity(shot, vec2(6000.0, 0.0));
        rig.run(10);
        assert_eq!(
            (rig.at(shot).x < rig.at(plank).x, rig.body(plank).velocity().x > 100.0),
            (bullet || wall, bullet || wall)
        );
    }
}

#[test]
fn a_small_body_rides_a_fast_thin_lift() {
    let mut rig = Rig::new();
    let lift = rig.add(BodyKind::Kinematic, vec2(0.0, 1.0), Convex::rectangle(vec2(40.0, 1.0)));
    let rider = rig.add(BodyKind::Dynamic, vec2(0.0, -4.0), Convex::rectangle(Vec2::splat(4.0)));
    for step in 0..90 {
        rig.world.set_velocity(lift, vec2(0.0, -20.0 * step as f32));
        rig.run(1);
        assert_near(rig.at(lift).y - rig.at(rider).y, 5.0, 0.3);
    }
}
