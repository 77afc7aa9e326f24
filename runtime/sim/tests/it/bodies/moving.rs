//! All that moves other entities, on bodies; and moving `Solid` entities under them.

use tickloft_sim::PointerPhase::{Down, Move, Up};

use super::*;
use crate::play::{about, near};

/// A crate that has slept on the floor at (0, 184) for a while when its script does something at 1.5 s.
fn disturbed(statements: &str) -> Play {
    let it = entity("it", (0, 184), &format!(r#"{BOX}, RigidBody, Script(name: "s")"#));
    let mut play = scene("", &[FLOOR, &it], &format!("on after 1.5 {{ {statements} }}"));
    assert!(play.run(89).body_sleeps("it"));
    play
}

#[test]
fn a_script_that_places_a_sleeping_body_wakes_it_there() {
    for statement in
        ["self.position = (50, 0)", "self.offset = (50, 0)", "teleport((50, 0))", "move_by((50, -184))"]
    {
        let mut play = disturbed(statement);
        near(play.run(2).place("it"), 50.0, 0.0, 1.0);
        near(play.run(90).place("it"), 50.0, 184.0, 0.1);
    }
}

#[test]
fn a_script_sets_a_bodys_speed_spin_rotation_and_scale() {
    for statement in ["self.velocity = (0, -300)", "push((0, -300))", "self.RigidBody.velocity = (0, -300)"] {
        about(disturbed(statement).run(1).body_velocity("it").y, -300.0 + 980.0 / 60.0, 0.1);
    }
    let mut play = disturbed(
        "teleport((0, -900)); self.rotation = 30; self.RigidBody.spin = 60; wait 0.5; a = self.RigidBody.spin",
    );
    about(play.run(31).body_rotation("it"), 61.0, 0.1);
    about(play.abc()[0], 60.0, 0.01);
    for statement in ["self.scale = (2, 2)", "scale_to((2, 2), 0.5)", "self.Collider.shape.size = (64, 64)"] {
        let mut play = disturbed(&format!("{statement}; wait 1; a = mass()"));
        near(play.run(120).place("it"), 0.0, 168.0, 0.2);
        about(play.abc()[0], 4.0, 1e-3);
    }
}

#[test]
fn a_tween_moves_a_body_and_a_disabled_one_stays_where_it_is() {
    near(disturbed("move_to((80, 184), 0.5)").run(60).place("it"), 80.0, 184.0, 0.5);
    for field in ["enabled = false", "kinematic = true"] {
        let back = field.replace("false", "TRUE").replace("true", "false").to_lowercase();
        let mut play = disturbed(&format!(
            "push((0, -300)); wait 0.2; self.RigidBody.{field}; wait 1; self.RigidBody.{back}"
        ));
        let held = play.run(20).place("it");
        assert!(held.y < 150.0 && play.run(40).place("it") == held, "{field}");
        about(play.run(90).place("it").y, 184.0, 0.1);
    }
}

#[test]
fn on_floor_holds_while_it_rests_and_not_from_the_step_of_a_jump() {
    let mut play = disturbed(
        "if self.on_floor { a = 1 }; push((0, -300)); wait 0.01; if self.on_floor { b = 1 }; wait 1; if self.on_floor { c = 1 }",
    );
    assert_eq!(play.run(80).abc(), [1.0, 0.0, 1.0]);
}

#[test]
fn shifting_the_world_disturbs_nothing() {
    let tiles = r#"script: "s", tile_maps: [(tile_set: "ground", solid: true, offset: (2000, 200), rows: ["0*40"])],"#;
    let all = [
        entity("it", (0, 184), &format!("{BOX}, RigidBody")),
        entity("it", (2020, 192), &format!("{BALL}, RigidBody(velocity: (90, 0))")),
        entity("it", (100, 0), &format!("{BALL}, RigidBody, DistanceJoint(end: (-60, 0))")),
    ];
    let all = [FLOOR, &all[0], &all[1], &all[2]];
    let [mut shifted, mut plain] =
        ["on after 1 { shift_world((-512, 256)) }", ""].map(|script| scene(tiles, &all, script));
    assert!(shifted.run(62).body_sleeps("it"));
    for (shifted, plain) in shifted.run(58).places("it").into_iter().zip(plain.run(120).places("it")) {
        near(shifted, plain.x - 512.0, plain.y + 256.0, 0.2);
    }
}

#[test]
fn a_solid_carries_a_body_however_it_is_moved() {
    let script = "on tick { self.position += (0.5, -0.25) }";
    let tween = "rules: [(on: Start, then: [Tween(change: Move(by: (120, -60)), seconds: 4, ease: Linear)])]";
    let slab = "Collider(shape: Box(size: (200, 16)))";
    for lift in [
        format!(
            "(position: (0, 208), components: [{slab}, Solid, Path(points: [(120, -60)], speed: 33.541)])"
        ),
        format!("(position: (0, 208), components: [{slab}, Solid, Body(velocity: (30, -15))])"),
        format!(
            "(position: (0, 208), components: [{slab}, RigidBody(kinematic: true, velocity: (30, -15))])"
        ),
        format!(r#"(position: (0, 208), components: [{slab}, Solid(one_way: true), Script(name: "s")])"#),
        format!("(position: (0, 208), components: [{slab}, Solid], {tween})"),
        format!(
            r#"(id: "up", components: [Body(velocity: (30, -15))]), (parent: "up", position: (0, 208), components: [{slab}, Solid])"#
        ),
    ] {
        let mut play = scene("", &[&lift, &entity("it", (0, 184), &format!("{BOX}, RigidBody"))], script);
        let (place, velocity) = (play.run(120).place("it"), play.body_velocity("it"));
        let is_carried = (place.x - 59.3).abs() < 0.6 && (place.y - 154.0).abs() < 0.1;
        assert!(is_carried && velocity.distance(Vec2::new(30.0, -15.0)) < 0.5, "{lift}: {place} {velocity}");
    }
}

#[test]
fn a_solid_pushes_a_sleeping_body_and_one_that_is_teleported_flings_nothing() {
    let (it, plough) = (
        entity("it", (0, 184), &format!("{BOX}, RigidBody")),
        entity("plough", (-100, 180), &format!("{BOX}, Solid")),
    );
    let after = |statement: &str| {
        let script = format!(r#"on after 1.5 {{ nearest("plough").{statement} }}"#);
        scene(r#"script: "s","#, &[FLOOR, &plough, &it], &script).run(300).place("it")
    };
    near(after("move_to((0, 180), 2)"), 32.0, 184.0, 0.5);
    near(after("teleport((40, 180))"), 0.0, 184.0, 0.1);
    near(after("position = (400, 180)"), 0.0, 184.0, 0.1);
}

#[test]
fn a_body_that_is_solid_too_falls_and_stops_what_walls_stop() {
    let wall = entity("wall", (0, 100), &format!("{BOX}, RigidBody(density: 1000), Solid"));
    let mut play =
        scene("", &[FLOOR, &wall, &entity("it", (-100, 190), "Collider, Body(velocity: (60, 0))")], "");
    near(play.run(150).place("wall"), 0.0, 184.0, 0.3);
    about(play.place("it").x, -24.0, 0.3);
}

#[test]
fn steering_knockback_magnets_and_the_edge_of_the_view_reach_a_body() {
    let goal = entity("goal", (300, 100), "");
    for mover in [r#"Chase(target: ["goal"], speed: 300)"#, r#"Magnet(target: ["goal"], radius: 500)"#] {
        let wall = entity("wall", (200, 100), "Collider(shape: Box(size: (16, 400))), Solid");
        let it = entity("it", (100, 100), &format!("{BALL}, RigidBody, {mover}"));
        near(scene(WEIGHTLESS, &[&goal, &wall, &it], "").run(90).place("it"), 184.0, 100.0, 0.5);
    }
    let spikes = entity("spikes", (95, 100), r#"Collider(mask: ["enemy"]), Damage(knockback: 200)"#);
    let it = entity("it", (100, 100), r#"Collider(layers: ["enemy"]), RigidBody, Health(max: 9), OffScreen"#);
    let mut play = scene(WEIGHTLESS, &[&spikes, &it], "");
    near(play.run(5).body_velocity("it"), 200.0, 0.0, 0.1);
    assert_eq!(play.run(240).count("it"), 0);
}

#[test]
fn a_patrolling_body_turns_at_a_wall() {
    let wall = entity("wall", (60, 184), &format!("{BOX}, Solid"));
    let it = entity("it", (0, 192), "Collider, RigidBody(fixed_rotation: true, friction: 0), Patrol");
    near(scene("", &[FLOOR, &wall, &it], "").run(120).body_velocity("it"), -40.0, 0.0, 0.5);
}

#[test]
fn a_finger_drags_a_body_against_walls_and_throws_it() {
    let mut play =
        scene("", &[FLOOR, &entity("it", (100, 184), &format!("{BOX}, RigidBody, Draggable"))], "");
    play.run(60).finger(1, Down, 100.0, 184.0).run(1).finger(1, Move, 100.0, 50.0);
    near(play.run(60).place("it"), 100.0, 50.0, 1.0);
    near(play.finger(1, Move, 100.0, 300.0).run(60).place("it"), 100.0, 184.0, 1.5);
    play.finger(1, Move, 100.0, 50.0).run(60);
    for step in 1..=20 {
        play.finger(1, Move, 100.0 + 5.0 * step as f32, 50.0).run(1);
    }
    let thrown = play.finger(1, Up, 200.0, 50.0).run(10).body_velocity("it");
    assert!((thrown.x - 300.0).abs() < 30.0 && thrown.y > 100.0, "{thrown}");
}
