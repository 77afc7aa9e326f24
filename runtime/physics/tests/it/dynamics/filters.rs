//! What passes through what: layers, groups, joints and one-way shapes.

use super::*;

#[test]
fn each_filter_lets_a_resting_body_fall_and_catches_it_again_when_it_is_lifted() {
    let filters: [fn(&mut Surface, &mut Surface); 5] = [
        |floor, body| (floor.layers, body.ignores) = (0b110, 0b011),
        |floor, body| (floor.ignores, body.layers) = (1 << 63, 1 << 63),
        |floor, body| (floor.group, body.group) = (5, 5),
        |_, body| body.ignores_walls = true,
        |_, body| body.sensor = true,
    ];
    for filter in filters {
        let (mut rig, floor) = Rig::floored();
        let body = rig.block(0.0, -16.0);
        rig.run(60);
        let plain = [floor, body].map(|body| rig.world.shapes_of(body).next().unwrap().1.surface());
        let [mut of_floor, mut of_body] = plain;
        filter(&mut of_floor, &mut of_body);
        for (surfaces, steps, expected) in [([of_floor, of_body], 8, -7.0), (plain, 60, -16.0)] {
            rig.world.set_surfaces(floor, surfaces[0]);
            rig.world.set_surfaces(body, surfaces[1]);
            rig.run(steps);
            assert_near(rig.at(body).y, expected, 0.3);
        }
    }
}

#[test]
fn joined_bodies_collide_only_when_asked_or_once_the_joint_is_gone() {
    for breaks in [false, true] {
        let mut rig = Rig::weightless();
        let (a, b) = (rig.block(0.0, 0.0), rig.block(10.0, 0.0));
        let rope = rig.join(
            Some(a),
            b,
            [Vec2::ZERO, vec2(10.0, 0.0)],
            JointKind::Distance { length: 99.0, rope: true },
        );
        rig.run(60);
        assert_eq!(rig.at(b).x, 10.0);
        if breaks {
            rig.world.destroy_joint(rope);
        } else {
            rig.rejoin(rope, |joint| joint.collide = true);
        }
        rig.run(60);
        assert_near(rig.at(b).x - rig.at(a).x, 32.0, 0.5);
    }
}

/// A platform whose top is at y = 0, as a box and as a line.
fn platforms() -> impl Iterator<Item = Rig> {
    let line = Convex::segment(None, vec2(-100.0, -4.0), vec2(100.0, -4.0), None);
    [Convex::rectangle(vec2(100.0, 4.0)), line].into_iter().map(|geometry| {
        let mut rig = Rig::new();
        let platform = rig.add(BodyKind::Static, vec2(0.0, 4.0), geometry);
        rig.coat(platform, |surface| surface.one_way = true);
        rig
    })
}

#[test]
fn a_one_way_platform_lets_a_jump_through_and_catches_a_fall_at_any_speed() {
    for speed in [-450.0, -1500.0] {
        for mut rig in platforms() {
            let (block, ball) = (rig.block(-30.0, 60.0), rig.ball(30.0, 60.0, 16.0));
            [block, ball].into_iter().for_each(|body| rig.world.set_velocity(body, vec2(0.0, speed)));
            let heights = rig.watch(260, |rig| rig.at(block).y);
            assert_near(least(heights), 60.0 - speed * speed / (2.0 * GRAVITY), 4.0);
            [block, ball].into_iter().for_each(|body| assert_near(rig.at(body).y, -16.0, 0.2));
        }
    }
}

#[test]
fn a_body_that_is_half_through_a_one_way_platform_or_comes_from_its_side_flies_on_freely() {
    let jumps = [14.0, 0.0, -8.0, -13.0]
        .map(|apex: f32| (vec2(0.0, 60.0), vec2(0.0, -(2.0 * GRAVITY * (60.0 - apex)).sqrt())));
    let throws = [200.0, 3000.0].map(|speed| (vec2(-120.0, -10.0), vec2(speed, 0.0)));
    for (from, velocity) in jumps.into_iter().chain(throws) {
        for mut rig in platforms() {
            let (body, free) = (rig.block(from.x, from.y), rig.block(from.x - 1000.0, from.y));
            [body, free].into_iter().for_each(|body| rig.world.set_velocity(body, velocity));
            rig.run(60);
            assert_near(rig.at(body).distance(rig.at(free) + vec2(1000.0, 0.0)), 0.0, 0.01);
        }
    }
}
