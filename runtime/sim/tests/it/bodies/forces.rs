//! Forces, impulses, explosions, gravity and sleep, from scripts, rules and plugins.

use tickloft_shared::ids::Tags;
use tickloft_sim::{Phase, Plugin};

use super::*;
use crate::play::{about, near};

/// A weightless box of mass 2, whose inertia is 2 × 32² / 6.
fn floating(script: &str, rules: &str) -> Play {
    let it = format!(
        r#"(tags: ["it"], components: [{BOX}, RigidBody(density: 2), Script(name: "s")], rules: [{rules}])"#
    );
    scene(WEIGHTLESS, &[&it], script)
}

const INERTIA: f32 = 2.0 * 32.0 * 32.0 / 6.0;

#[track_caller]
fn moves_at(play: &mut Play, x: f32, y: f32, radians: f32) {
    near(play.body_velocity("it"), x, y, 0.01);
    let it = play.all("it")[0];
    about(play.game.inspect(|world| world.spin(it)).unwrap(), radians.to_degrees(), 0.05);
}

#[test]
fn forces_and_impulses_follow_newton_in_scripts_and_rules() {
    for (script, rule, (x, y, spin)) in [
        (
            "on spawn { apply_impulse((100, 0)) }",
            "(on: Start, then: [Impulse(by: (100, 0))])",
            (50.0, 0.0, 0.0),
        ),
        (
            "on spawn { apply_impulse((0, 100), (8, 0)) }",
            "(on: Start, then: [Impulse(by: (0, 100), offset: (8, 0))])",
            (0.0, 50.0, 800.0 / INERTIA),
        ),
        (
            "on tick { apply_force((100, 0), (0, 4)) }",
            "(on: Always, then: [Force(by: (100, 0), offset: (0, 4))])",
            (50.0, 0.0, -400.0 / INERTIA),
        ),
        (
            "on tick { apply_torque(500) }",
            "(on: Always, then: [Torque(by: 500)])",
            (0.0, 0.0, 500.0 / INERTIA),
        ),
        (
            "on spawn { set_gravity((0, -30)) }",
            "(on: Start, then: [Gravity(to: (0, -30))])",
            (0.0, -30.0, 0.0),
        ),
    ] {
        moves_at(floating(script, "").run(60), x, y, spin);
        moves_at(floating("", rule).run(60), x, y, spin);
    }
    moves_at(floating("on spawn { apply_spin_impulse(500) }", "").run(60), 0.0, 0.0, 500.0 / INERTIA);
}

#[test]
fn a_plugin_pushes_a_body_and_what_is_not_finite_does_nothing() {
    const WIND: Plugin = Plugin::new("wind", &[], |registry| {
        registry.system(Phase::Motion, |world| {
            let Some(it) = world.entities(Tags::ALL).next() else { return };
            let mass = world.mass(it).unwrap_or(0.0);
            world.apply_force(it, Vec2::X * 50.0 * mass, Vec2::ZERO);
            world.apply_impulse(it, Vec2::Y, Vec2::ZERO);
            world.apply_torque(it, 500.0);
            world.apply_force(it, Vec2::NAN, Vec2::ZERO);
            world.apply_impulse(it, Vec2::X, Vec2::INFINITY);
            world.apply_torque(it, f32::NAN);
        })
    });
    let it = entity("it", (0, 0), &format!("{BOX}, RigidBody(density: 2)"));
    let scene = format!("({WEIGHTLESS} entities: [{it}])");
    let mut play = Play::with_plugins(&scene, &[], &[WIND]);
    moves_at(play.run(60), 50.0, 30.0, 500.0 / INERTIA);
}

#[test]
fn a_script_reads_a_body_at_once() {
    let script = "on spawn { push((10, 0)); apply_impulse((100, 0)); a = self.velocity.x; b = mass() + center_of_mass().x
        self.RigidBody.spin = 90; c = velocity_at((0, 10)).x }";
    let [a, b, c] = floating(script, "").abc();
    assert_eq!([a, b], [60.0, 2.0]);
    about(c, 60.0 - 5.0 * std::f32::consts::PI, 1e-3);
}

#[test]
fn an_explosion_fades_with_distance_and_throws_light_bodies_further() {
    let body = |tag, at, fields: &str| entity(tag, at, &format!("{BOX}, RigidBody({fields})"));
    let all = [
        body("near", (66, 0), ""),
        body("heavy", (-66, 0), "density: 4"),
        body("far", (0, 166), ""),
        body("beyond", (0, -300), ""),
    ];
    let all = Vec::from_iter(all.iter().map(String::as_str));
    let bomb = "(rules: [(on: Start, then: [Explode(radius: 200, strength: 400)])])";
    for mut play in [
        scene(r#"gravity: (0, 0), script: "s","#, &all, "on start { explode((0, 0), 200, 400) }"),
        scene(WEIGHTLESS, &[&all[..], &[bomb]].concat(), ""),
    ] {
        for (tag, x, y) in
            [("near", 300.0, 0.0), ("heavy", -75.0, 0.0), ("far", 0.0, 100.0), ("beyond", 0.0, 0.0)]
        {
            near(play.run(1).body_velocity(tag), x, y, 0.5);
        }
    }
    let mut play =
        scene(r#"gravity: (0, 0), script: "s","#, &all, r#"on start { explode((0, 0), 200, -400, "far") }"#);
    assert!(play.run(1).body_velocity("far").y < -99.0 && play.body_velocity("near") == Vec2::ZERO);
}

#[test]
fn a_body_that_is_put_to_sleep_hangs_until_it_is_woken() {
    let it = entity("it", (0, 0), &format!(r#"{BOX}, RigidBody(velocity: (50, 0)), Script(name: "s")"#));
    let script = "on spawn { sleep(); wait 0.5; if is_asleep() { a = 1 }; b = awake_bodies(); wake(); c = awake_bodies() }";
    let mut play = scene("", &[FLOOR, &it], script);
    assert_eq!((play.run(25).place("it"), play.body_velocity("it")), (Vec2::ZERO, Vec2::ZERO));
    near(play.run(90).place("it"), 0.0, 184.0, 0.1);
    assert_eq!(play.abc(), [1.0, 0.0, 1.0]);
}

#[test]
fn turning_gravity_over_wakes_what_sleeps() {
    let it = entity("it", (0, 184), &format!("{BOX}, RigidBody"));
    let mut play =
        scene(r#"script: "s","#, &[FLOOR, &it], "on after 2 { set_gravity(-gravity()); a = gravity().y }");
    assert!(play.run(110).body_sleeps("it") && play.run(40).place("it").y < 100.0);
    assert_eq!(play.abc()[0], -980.0);
}

#[test]
fn a_function_that_cannot_work_says_what_is_missing() {
    for (components, statement, message) in [
        ("Sprite", "apply_force((1, 0))", "has no RigidBody"),
        ("Collider, Solid", "a = mass()", "has no RigidBody"),
        ("Collider, RigidBody", "join(none)", "has no joint, such as HingeJoint"),
        ("Collider, RigidBody", "drag_to((0, 0))", "has no DragJoint"),
        ("Collider, RigidBody, WeldJoint", "join(self)", "cannot be joined to itself"),
        ("Collider, RigidBody", "a = impact_impulse()", "there is no impact now"),
    ] {
        let it = entity("it", (0, 0), &format!(r#"{components}, Script(name: "s")"#));
        let said = said(&mut scene("", &[&it], &format!("on spawn {{ {statement} }}")));
        assert!(said.len() == 1 && said[0].contains(message), "{statement}: {said:?}");
    }
}

#[test]
fn a_scripts_own_names_come_before_those_of_bodies() {
    let script = "var gravity = 3\nvar mass = 4\nfn explode() { a = gravity * self.mass }\nfn join(x: number) { b = x }\non spawn { explode(); join(7) }";
    assert_eq!(floating(script, "").abc(), [12.0, 7.0, 0.0]);
}
