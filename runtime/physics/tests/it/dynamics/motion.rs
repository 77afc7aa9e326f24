//! Free bodies: falling, damping, forces and mass.

use super::*;

#[test]
fn a_body_falls_by_its_share_of_gravity_and_is_damped() {
    let mut rig = Rig::new();
    let [plain, light, damped] = [0.0, 100.0, 200.0].map(|x| rig.block(x, 0.0));
    rig.change(light, |body| body.gravity_scale = -0.5);
    rig.change(damped, |body| (body.damping, body.spin_damping) = (10.0, 1.0));
    rig.world.set_spin(damped, 5.0);
    rig.run(60);
    assert_near(rig.at(plain).y, 0.5 * GRAVITY, 2.5);
    assert_near(rig.at(light).y, -0.25 * GRAVITY, 1.25);
    assert_near(rig.body(damped).velocity().y, GRAVITY / 10.0, 5.0);
    assert_near(rig.body(damped).spin(), 5.0 / std::f32::consts::E, 0.01);
}

#[test]
fn forces_last_one_step_and_impulses_act_at_once() {
    let mut rig = Rig::weightless();
    let [pushed, struck] = [0.0, 100.0].map(|y| rig.block(0.0, y));
    let inertia = 32.0 * 32.0 / 6.0;
    assert_near(rig.body(pushed).mass(), 1.0, 1e-5);
    assert_near(rig.body(pushed).inertia(), inertia, 1e-2);
    rig.world.apply_force(pushed, vec2(600.0, 0.0), Some(vec2(0.0, -10.0)));
    rig.world.apply_torque(pushed, 6000.0);
    rig.world.apply_impulse(struck, vec2(10.0, 0.0), Some(vec2(0.0, 90.0)));
    rig.world.apply_angular_impulse(struck, 100.0);
    rig.run(3);
    for body in [pushed, struck] {
        assert_near(rig.body(body).velocity().x, 10.0, 1e-3);
        assert_near(rig.body(body).spin(), 200.0 / inertia, 1e-3);
    }
}

#[test]
fn a_body_turns_about_the_centre_of_all_its_shapes() {
    let mut rig = Rig::weightless();
    let body = rig.block(0.0, 0.0);
    let heavy = Surface { density: 3.0 / 1024.0, ..Default::default() };
    let beside = Convex::rectangle(Vec2::splat(16.0)).transformed(Transform::at(vec2(100.0, 0.0)));
    let shape = rig.world.add_shape(body, beside, heavy).unwrap();
    rig.world.set_spin(body, std::f32::consts::PI);
    rig.run(60);
    assert_near(rig.body(body).mass(), 4.0, 1e-4);
    assert_near(rig.body(body).centre().distance(vec2(75.0, 0.0)), 0.0, 1e-3);
    assert_near(rig.at(body).distance(vec2(150.0, 0.0)), 0.0, 0.01);

    rig.world.remove_shape(shape);
    rig.change(body, |body| body.mass = 6.0);
    assert_near(rig.body(body).centre().x, 150.0, 0.01);
    assert_near(rig.body(body).inertia(), 32.0 * 32.0, 0.1);
}

#[test]
fn a_wheel_may_spin_faster_than_a_box_and_fixed_rotation_resists_all_torque() {
    let mut rig = Rig::weightless();
    let (wheel, block, fixed) = (rig.ball(0.0, 0.0, 8.0), rig.block(100.0, 0.0), rig.block(200.0, 0.0));
    rig.change(fixed, |body| body.fixed_rotation = true);
    for body in [wheel, block, fixed] {
        rig.world.apply_angular_impulse(body, 600.0 * rig.body(body).inertia());
    }
    rig.run(2);
    assert_near(rig.body(wheel).spin(), 600.0, 0.01);
    assert_near(rig.body(block).spin(), std::f32::consts::FRAC_PI_4 / DT, 0.01);
    assert_eq!(rig.angle(fixed), 0.0);
}

#[test]
fn an_explosion_throws_by_width_and_fades_with_distance() {
    let mut rig = Rig::weightless();
    let (near, far, beyond) = (rig.block(66.0, 0.0), rig.block(0.0, -166.0), rig.block(-217.0, 0.0));
    let spared = rig.world.create_body(&BodyDef { user: 7, ..Default::default() }).unwrap();
    rig.world.add_shape(spared, Convex::circle(vec2(0.0, 30.0), 5.0), Surface::default()).unwrap();
    rig.world.explode(Vec2::ZERO, 200.0, 10.0, |user| user != 7);
    assert_near(rig.body(near).velocity().distance(vec2(240.0, 0.0)), 0.0, 0.01);
    assert_near(rig.body(far).velocity().distance(vec2(0.0, -80.0)), 0.0, 0.01);
    assert_eq!([beyond, spared].map(|body| rig.body(body).velocity()), [Vec2::ZERO; 2]);
}

#[test]
fn a_kinematic_body_arrives_where_it_is_sent_and_then_rests() {
    let mut rig = Rig::new();
    let lift = rig.add(BodyKind::Kinematic, Vec2::ZERO, Convex::rectangle(vec2(40.0, 4.0)));
    let target = Transform::new(vec2(3000.3, -70.7), Rotation::from_angle(2.5));
    for _ in 0..5 {
        rig.world.move_to(lift, target, DT);
        rig.run(1);
        assert_near(rig.at(lift).distance(target.position), 0.0, 1e-3);
        assert_near(rig.angle(lift), 2.5, 1e-5);
    }
    assert_eq!(rig.world.awake_count(), 0);
}

#[test]
fn a_step_of_no_time_moves_nothing_and_stale_handles_do_nothing() {
    let mut rig = Rig::new();
    let gone = rig.block(0.0, 0.0);
    rig.world.destroy_body(gone);
    let heir = rig.block(0.0, 0.0);
    assert_eq!(heir.index(), gone.index());
    let before = rig.save();
    for stale in [gone, BodyId::default()] {
        assert!(rig.world.body(stale).is_none());
        rig.world.set_velocity(stale, Vec2::ONE);
        rig.world.destroy_body(stale);
    }
    rig.world.set_velocity(heir, Vec2::NAN);
    rig.step.dt = 0.0;
    rig.run(1);
    assert!(rig.save() == before);
}
