//! Bodies in contact: stacks, friction, bouncing and sleep.

use super::*;

#[test]
fn a_stack_stands_sleeps_and_then_moves_nothing() {
    let (mut rig, _) = Rig::floored();
    let stack = rig.stack(0.0, 10);
    rig.run(120);
    assert_near(rig.at(stack[9]).y, -304.0, 1.5);
    assert_near(rig.at(stack[9]).x, 0.0, 0.5);
    assert_eq!((rig.world.awake_count(), rig.world.moved().count()), (0, 0));
    let asleep = rig.save();
    rig.run(10);
    assert!(rig.save() == asleep);
}

#[test]
fn a_tower_of_twenty_crates_that_are_out_of_line_stands_awake() {
    for half in [8.0, 16.0] {
        let (mut rig, _) = Rig::floored();
        let mut top = BodyId::default();
        for level in 0..20 {
            let at = half * vec2((level * 7 % 5 - 2) as f32 / 32.0, -1.0 - 2.0 * level as f32);
            top = rig.add(BodyKind::Dynamic, at, Convex::rectangle(Vec2::splat(half)));
        }
        rig.change(top, |body| body.sleeps = false);
        rig.run(3600);
        assert_near(rig.at(top).y, -39.0 * half, 6.0);
        assert_near(rig.at(top).x, 0.0, 0.25 * half);
    }
}

#[test]
fn friction_holds_on_a_gentle_slope_and_slows_by_its_coefficient() {
    let (mut rig, _) = Rig::floored();
    let [held, sliding] = [-100.0, 100.0].map(|x| rig.block(x, -16.0));
    rig.change(held, |body| body.sleeps = false);
    rig.coat(sliding, |surface| surface.friction = 0.15);
    rig.step.gravity.x = 0.5 * GRAVITY;
    rig.run(60);
    assert_near(rig.body(sliding).velocity().x, (0.5 - 0.3) * GRAVITY, 2.0);
    let settled = rig.at(held).x;
    assert_near(settled, -100.0, 0.25);
    rig.run(600);
    assert_near(rig.at(held).x, settled, 0.02);
}

#[test]
fn a_ball_rolls_without_slipping_or_sinking_until_rolling_resistance_stops_it() {
    let (mut rig, _) = Rig::floored();
    let ball = rig.ball(-4000.0, -8.0, 8.0);
    rig.world.set_velocity(ball, vec2(1500.0, 0.0));
    let heights = rig.watch(120, |rig| rig.at(ball).y);
    assert_near(greatest(heights), -8.0, 0.1);
    assert_near(rig.body(ball).velocity().x, 1000.0, 2.0);
    assert_near(rig.body(ball).spin(), 125.0, 0.5);
    rig.coat(ball, |surface| surface.rolling_resistance = 0.5);
    rig.run(300);
    assert!(!rig.body(ball).is_awake());
}

#[test]
fn a_bounce_keeps_its_share_of_the_speed_and_a_flat_box_leaves_flat() {
    for height in [200.0, 203.0, 207.0, 900.0] {
        for (bounce, is_round) in [(0.5, true), (0.5, false), (1.0, true)] {
            let mut rig = Rig::new();
            if is_round {
                rig.floor();
            } else {
                rig.tiles.0.extend((-9..9).map(|x| (x, 0)));
            }
            let body =
                if is_round { rig.ball(0.0, -16.0 - height, 16.0) } else { rig.block(0.0, -16.0 - height) };
            rig.coat(body, |surface| surface.bounce = bounce);
            let path = rig.watch(200, |rig| (rig.at(body).y, rig.body(body).velocity().y));
            let rise =
                path.iter().skip_while(|(_, speed)| *speed > 0.0).take_while(|(_, speed)| *speed < 0.0);
            assert_near(-16.0 - least(rise.map(|(y, _)| *y)), bounce * bounce * height, 0.04 * height);
            assert!(rig.angle(body).abs() < 0.02, "from {height} it turned by {}", rig.angle(body));
        }
    }
}

#[test]
fn a_collision_conserves_momentum() {
    let mut rig = Rig::weightless();
    let (a, b) = (rig.block(0.0, 0.0), rig.ball(100.0, 9.0, 30.0));
    rig.world.set_velocity(a, vec2(400.0, 0.0));
    rig.run(40);
    let momentum: Vec2 = [a, b].map(|body| rig.body(body).mass() * rig.body(body).velocity()).iter().sum();
    assert!(rig.body(b).velocity().x > 50.0);
    assert_near(momentum.distance(vec2(400.0, 0.0)), 0.0, 0.01);
}

#[test]
fn bodies_that_begin_inside_each_other_part_gently() {
    let mut rig = Rig::weightless();
    let (a, b) = (rig.block(0.0, 0.0), rig.block(0.0, 0.0));
    let speeds = rig.watch(90, |rig| rig.body(a).velocity().length());
    assert!(rig.at(a).distance(rig.at(b)) > 31.5);
    assert_near(greatest(speeds), 0.0, 5.0);
}

#[test]
fn whatever_changes_under_a_sleeping_stack_wakes_all_of_it_and_no_other() {
    let changes: [fn(&mut Rig, BodyId); 7] = [
        |rig, shelf| rig.world.destroy_body(shelf),
        |rig, shelf| rig.world.remove_shapes(shelf),
        |rig, shelf| rig.world.set_transform(shelf, Transform::at(vec2(0.0, 500.0))),
        |rig, shelf| rig.coat(shelf, |surface| surface.sensor = true),
        |rig, shelf| rig.change(shelf, |body| body.kind = BodyKind::Dynamic),
        |rig, shelf| {
            let shape = rig.world.shapes_of(shelf).next().unwrap().0;
            rig.world.set_geometry(shape, Convex::circle(vec2(0.0, 300.0), 1.0));
        },
        |rig, shelf| {
            rig.change(shelf, |body| body.kind = BodyKind::Kinematic);
            rig.run(60);
            rig.world.set_velocity(shelf, vec2(0.0, 200.0));
        },
    ];
    for (case, change) in changes.into_iter().enumerate() {
        let mut rig = Rig::new();
        let [shelf, _] = [0.0, 300.0].map(|x| rig.wall(vec2(x, 10.0), vec2(50.0, 10.0)));
        let (stack, other) = (rig.stack(0.0, 3), rig.stack(300.0, 3));
        rig.run(60);
        assert_eq!(rig.world.awake_count(), 0);
        change(&mut rig, shelf);
        rig.run(20);
        assert!(rig.at(stack[2]).y > -50.0, "case {case}");
        assert!(!rig.body(other[0]).is_awake(), "case {case}");
    }
}

#[test]
fn one_restless_body_keeps_only_its_own_island_awake() {
    let (mut rig, _) = Rig::floored();
    let (stack, _) = (rig.stack(0.0, 3), rig.stack(100.0, 4));
    rig.change(stack[2], |body| body.sleeps = false);
    rig.run(90);
    assert_eq!(rig.world.moved().map(|(body, _)| body).collect::<Vec<_>>(), stack);
}

#[test]
fn a_blow_a_new_wall_or_new_gravity_wakes_a_sleeper() {
    let disturbances: [fn(&mut Rig); 3] = [
        |rig| _ = rig.ball(0.0, -100.0, 8.0),
        |rig| _ = rig.wall(vec2(20.0, -16.0), Vec2::splat(10.0)),
        |rig| rig.step.gravity = Vec2::ZERO,
    ];
    for disturb in disturbances {
        let (mut rig, _) = Rig::floored();
        let stack = rig.stack(0.0, 2);
        rig.run(60);
        disturb(&mut rig);
        rig.run(20);
        assert!(rig.body(stack[0]).is_awake());
    }
}

#[test]
fn slow_lifts_and_slow_falls_do_not_sleep() {
    let mut rig = Rig::new();
    let lift = rig.add(BodyKind::Kinematic, vec2(0.0, 4.0), Convex::rectangle(vec2(40.0, 4.0)));
    let (rider, feather) = (rig.block(0.0, -16.0), rig.block(200.0, 0.0));
    rig.world.set_velocity(lift, vec2(1.0, 0.0));
    rig.change(feather, |body| body.gravity_scale = 1e-4);
    rig.run(300);
    assert_near(rig.at(rider).x, 5.0, 0.1);
    assert_near(rig.at(feather).y, 0.5 * 0.098 * 25.0, 0.01);
}

#[test]
fn a_level_may_start_asleep() {
    let (mut rig, _) = Rig::floored();
    let stack = rig.stack(0.0, 3);
    stack.iter().for_each(|&body| rig.world.sleep(body));
    rig.run(5);
    assert_eq!((rig.world.awake_count(), rig.at(stack[2]).y, rig.world.touches().count()), (0, -80.0, 3));
    rig.world.wake(stack[0]);
    assert_eq!(rig.world.awake_count(), 3);
    rig.world.sleep(stack[1]);
    assert_eq!(rig.world.awake_count(), 0);
}

#[test]
fn slow_motion_and_a_lighter_load_do_not_make_a_stack_jump() {
    let (mut rig, _) = Rig::floored();
    let stack = rig.stack(0.0, 5);
    rig.change(stack[4], |body| (body.sleeps, body.mass) = (false, 10.0));
    rig.run(120);
    for dt in [DT / 20.0, DT] {
        rig.step.dt = dt;
        assert_near(greatest(rig.watch(20, |rig| rig.body(stack[4]).velocity().length())), 0.0, 3.0);
    }
    rig.change(stack[4], |body| body.mass = 0.1);
    assert_near(least(rig.watch(30, |rig| rig.at(stack[4]).y)), -144.0, 1.0);
}

#[test]
fn a_tray_carries_more_bodies_than_there_are_colours() {
    let (mut rig, _) = Rig::floored();
    let tray = rig.add(BodyKind::Dynamic, vec2(0.0, -10.0), Convex::rectangle(vec2(1300.0, 10.0)));
    let load: Vec<_> = (-30..=30).map(|column| rig.block(40.0 * column as f32, -36.0)).collect();
    rig.run(90);
    assert_eq!((rig.world.touches_of(tray).count(), rig.world.awake_count()), (62, 0));
    load.iter().for_each(|&body| assert_near(rig.at(body).y, -36.0, 0.2));
}

#[test]
fn shifting_the_origin_changes_nothing_else() {
    let (mut rig, _) = Rig::floored();
    let (stack, hung) = (rig.stack(0.0, 3), rig.block(200.0, -100.0));
    rig.join(None, hung, [vec2(200.0, -120.0); 2], HINGE);
    rig.run(60);
    let before = [stack[2], hung].map(|body| rig.at(body));
    rig.world.shift_origin(vec2(4096.0, -1024.0));
    rig.run(2);
    assert_eq!(rig.world.awake_count(), 0);
    for (body, before) in [stack[2], hung].into_iter().zip(before) {
        rig.world.wake(body);
        rig.run(20);
        assert_near(rig.at(body).distance(before + vec2(4096.0, -1024.0)), 0.0, 0.05);
    }
}
