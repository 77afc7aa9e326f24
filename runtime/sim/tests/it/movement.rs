//! Movers other than the platformer, and how children and tweens move.

use glam::Vec2;
use tickloft_shared::game::Button;

use crate::play::{Play, about, near, span};

fn one(components: &str, rest: &str) -> Play {
    Play::new(
        &format!(r#"(entities: [(tags: ["it"], position: (100, 100), components: [{components}], {rest})])"#),
        &[],
    )
}

fn on_floor(entity: &str, rows: &[&str]) -> Play {
    Play::new(
        &format!(r#"(tile_maps: [(tile_set: "ground", solid: true, rows: {rows:?})], entities: [{entity}])"#),
        &[],
    )
}

#[test]
fn a_top_down_mover_is_no_faster_on_a_diagonal_and_stays_in_view() {
    let mut play = one(r#"TopDown(axis: "move", speed: 120), Collider"#, "");
    play.press(Button::Right).press(Button::Down).run(30);
    about(play.place("it").distance(Vec2::splat(100.0)), 60.0, 0.01);
    near(play.run(600).place("it"), 632.0, 352.0, 0.01);
}

#[test]
fn a_projectile_flies_as_it_faces_and_speeds_up_to_its_limit() {
    near(one("Projectile(speed: 60)", "rotation: 90").run(60).place("it"), 100.0, 160.0, 0.01);
    let mut play = one("Projectile(speed: 0, acceleration: 600, max_speed: 120)", "");
    let before = play.run(30).place("it");
    about(play.run(60).place("it").x - before.x, 120.0, 0.01);
}

#[test]
fn a_turning_projectile_comes_full_circle() {
    let mut play = one("Projectile(speed: 100, turn: 180)", "");
    about(play.run(60).place("it").distance(Vec2::splat(100.0)), 200.0 / std::f32::consts::PI, 0.1);
    near(play.run(60).place("it"), 100.0, 100.0, 0.1);
}

#[test]
fn a_homing_projectile_finds_a_target_behind_it() {
    let mut play = Play::new(
        r#"(entities: [
            (tags: ["it"], position: (300, 100), components: [Projectile(speed: 200, homing: ["foe"], homing_turn: 360)]),
            (tags: ["foe"], position: (50, 200)),
        ])"#,
        &[],
    );
    assert!(span(play.watch(150, |play| play.place("it").distance(Vec2::new(50.0, 200.0)))).0 < 3.0);
}

#[test]
fn a_projectile_is_destroyed_by_a_wall_or_bounces_or_passes() {
    let shot = |walls| {
        format!(
            r#"(tags: ["it"], position: (20, 8), components: [Projectile(speed: 600, walls: {walls}), Collider(shape: Circle(radius: 2))])"#
        )
    };
    assert_eq!(on_floor(&shot("Destroy"), &[".*6 0"]).run(20).count("it"), 0);
    assert!(on_floor(&shot("Bounce"), &[".*6 0"]).run(20).place("it").x < 0.0);
    near(on_floor(&shot("Ignore"), &[".*6 0"]).run(20).place("it"), 220.0, 8.0, 0.01);
}

#[test]
fn a_ball_bounces_lower_each_time_and_friction_stops_it() {
    let ball = r#"(tags: ["it"], position: (8, -108), components: [Collider, Body(gravity: (0, 900), velocity: (40, 0), bounce: 0.5, friction: 200)])"#;
    let mut play = on_floor(ball, &["0*20"]);
    let heights = play.watch(240, |play| -8.0 - play.place("it").y);
    let hops: Vec<_> = heights
        .windows(3)
        .filter(|three| three[1] > three[0] && three[1] >= three[2])
        .map(|three| three[1])
        .collect();
    about(hops[0], 25.0, 3.0);
    assert!(hops.len() >= 3 && hops.is_sorted_by(|a, b| a > b), "{hops:?}");
    let rest = play.place("it");
    near(play.run(30).place("it"), rest.x, -8.0, 0.01);
}

#[test]
fn bodies_bounce_off_the_edges_or_wrap_round_them() {
    for collider in ["", ", Collider"] {
        let xs = one(&format!("Body(velocity: (900, 0), edges: Bounce){collider}"), "")
            .watch(200, |play| play.place("it").x);
        assert_eq!(span(xs), if collider.is_empty() { (0.0, 640.0) } else { (8.0, 632.0) });
    }
    near(one("Body(velocity: (600, 0), edges: Wrap)", "").run(60).place("it"), 60.0, 100.0, 0.01);
}

#[test]
fn a_path_is_followed_at_its_speed_and_says_when_it_ends() {
    let mut play = one(
        "Path(points: [(60, 0), (60, 30)], speed: 60, repeat: Once)",
        r#"rules: [(on: PathEnd, then: [Add(value: "a")])]"#,
    );
    near(play.run(75).place("it"), 160.0, 115.0, 0.02);
    near(play.run(100).place("it"), 160.0, 130.0, 0.0);
    assert_eq!(play.value("a"), 1.0);
    near(one("Path(points: [(60, 0)], speed: 60)", "").run(90).place("it"), 130.0, 100.0, 0.02);
}

#[test]
fn a_smooth_path_passes_through_its_points_without_corners() {
    let mut play =
        one("Path(points: [(80, 0), (80, 80), (0, 80)], speed: 60, repeat: Loop, smooth: true)", "");
    let places = play.watch(400, |play| play.place("it"));
    assert!(span(places.iter().map(|place| place.distance(Vec2::new(180.0, 180.0)))).0 < 0.6);
    assert!(
        places
            .windows(3)
            .all(|three| (three[1] - three[0]).normalize().dot((three[2] - three[1]).normalize()) > 0.95)
    );
}

#[test]
fn a_sway_adds_to_other_movement_and_never_drifts() {
    let mut play = one("Sine(amplitude: (0, 20), period: 1), Body(velocity: (60, 0))", "");
    near(play.run(15).place("it"), 115.0, 120.0, 0.01);
    about(play.run(45 + 6000).place("it").y, 100.0, 0.02);
}

#[test]
fn an_orbit_keeps_its_distance_from_a_moving_centre() {
    let mut play = Play::new(
        r#"(entities: [(tags: ["sun"], components: [Body(velocity: (30, 0))]), (tags: ["it"], components: [Orbit(around: ["sun"], radius: 40)])])"#,
        &[],
    );
    near(play.run(60).place("it"), 30.0, 40.0, 0.6);
    assert!(
        play.watch(200, |play| play.place("it").distance(play.place("sun")))
            .iter()
            .all(|gap| (gap - 40.0).abs() < 0.6)
    );
}

#[test]
fn a_patrol_turns_at_walls_ledges_and_its_limit() {
    let guard = r#"(tags: ["it"], position: (60, 8), components: [Patrol(speed: 60), Body(gravity: (0, 900)), Collider])"#;
    let (left, right) = span(on_floor(guard, &["0", "0*8"]).watch(600, |play| play.place("it").x));
    about(left, 24.0, 0.01);
    about(right, 120.0, 2.0);
    let (left, right) =
        span(one("Patrol(speed: 60, distance: 30)", "").watch(600, |play| play.place("it").x));
    near(Vec2::new(left, right), 70.0, 130.0, 1.5);
}

#[test]
fn a_patrol_walks_over_a_hill() {
    let guard = r#"(tags: ["it"], position: (10, 8), components: [Patrol(speed: 60), Body(gravity: (0, 900)), Collider])"#;
    assert!(on_floor(guard, &[". . 2 0 2h", "0*12"]).run(120).place("it").x > 125.0);
}

#[test]
fn a_magnet_waits_until_its_target_is_within_reach() {
    for (reach, x) in [(1, 100.0), (2, 0.0)] {
        let scene = format!(
            r#"(entities: [(tags: ["hero"], components: [Stats(reach: {reach})]),
                (tags: ["it"], position: (100, 0), components: [Magnet(target: ["hero"], radius: 60)])])"#
        );
        near(Play::new(&scene, &[]).run(60).place("it"), x, 0.0, 0.01);
    }
}

#[test]
fn a_crowd_reaches_its_target_and_keeps_apart() {
    let gap = |separation: u32| {
        let bat = format!(
            r#"(tags: ["bat"], components: [Chase(target: ["hero"], speed: 80, separation: {separation})])"#
        );
        let scene = r#"(entities: [(tags: ["hero"], position: (100, 100))], rules: [(on: Start, then: [Spawn(prefab: "bat", pattern: (count: 30))])])"#;
        let bats = Play::new(scene, &[("prefabs/bat.ron", &bat)]).run(420).places("bat");
        assert!(bats.iter().all(|bat| bat.distance(Vec2::splat(100.0)) < 70.0), "{bats:?}");
        let nearest = |index: usize| {
            span((0..30).filter(|&other| other != index).map(|other| bats[index].distance(bats[other]))).0
        };
        (0..30).map(nearest).sum::<f32>() / 30.0
    };
    assert!(gap(0) < 1.0);
    assert!(gap(20) > 11.0, "{}", gap(20));
}

#[test]
fn a_chaser_finds_its_way_out_of_a_pocket() {
    let rows = ["", ". . 0 0 0 0", ". . . . . 0", ". . . . . 0", ". . . . . 0", ". . 0 0 0 0", "."];
    for (around_walls, arrives) in [(true, true), (false, false)] {
        let entities = format!(
            r#"(tags: ["hero"], position: (104, 56)), (tags: ["it"], position: (56, 56),
                components: [Chase(target: ["hero"], around_walls: {around_walls}), Collider(shape: Circle(radius: 6))])"#
        );
        let end = on_floor(&entities, &rows).run(400).place("it");
        assert_eq!(end.distance(Vec2::new(104.0, 56.0)) < 4.0, arrives, "{end}");
    }
}

#[test]
fn children_turn_scale_and_die_with_their_parent() {
    let arm = r#"(tags: ["arm"], scale: (2, 2), components: [Body(spin: 90), Lifetime(seconds: 2)],
        children: [(tags: ["elbow"], position: (10, 0), children: [(tags: ["hand"], position: (0, 5))])])"#;
    let mut play =
        Play::new(r#"(entities: [(prefab: "arm", position: (100, 100))])"#, &[("prefabs/arm.ron", arm)]);
    near(play.place("hand"), 120.0, 110.0, 0.001);
    near(play.run(60).place("hand"), 90.0, 120.0, 0.01);
    assert_eq!(play.run(60).count("arm") + play.count("elbow") + play.count("hand"), 0);
}

#[test]
fn every_easing_ends_where_it_should_and_takes_its_own_way() {
    let mut quarters = Vec::new();
    for ease in ["Linear", "In", "Out", "InOut", "Back", "Elastic", "Bounce"] {
        let rules = format!(
            "rules: [(on: Start, then: [Tween(change: Move(by: (100, 0)), seconds: 1, delay: 0.5, ease: {ease})])]"
        );
        let mut play = one("", &rules);
        near(play.run(30).place("it"), 100.0, 100.0, 0.0);
        let xs = play.watch(70, |play| play.place("it").x - 100.0);
        assert_eq!((xs[59], xs[69], play.pool("tweens").live), (100.0, 100.0, 0), "{ease}");
        assert_eq!(span(xs.clone()).1 > 101.0, matches!(ease, "Back" | "Elastic"), "{ease}");
        quarters.push(xs[14].round() as i32);
    }
    assert_eq!(quarters, [25, 2, 58, 16, 82, 78, 47]);
}

#[test]
fn tweens_scale_tint_and_come_back() {
    let rules = r##"rules: [(on: Start, then: [
        Tween(change: Scale(to: (3, 3)), seconds: 1, ease: Linear, repeat: PingPong),
        Tween(change: Tint(to: "#ff000080"), seconds: 1),
        Tween(change: Turn(by: 90), seconds: 1, ease: Linear, repeat: Loop),
    ])]"##;
    let mut play = one("Sprite", rules);
    let sprite = play.run(60).drawn()[0];
    assert_eq!((sprite.scale, sprite.tint.0, sprite.rotation), (Vec2::splat(3.0), [255, 0, 0, 128], 1 << 14));
    let sprite = play.run(60).drawn()[0];
    assert_eq!((sprite.scale, sprite.rotation), (Vec2::ONE, 1 << 15));
}

#[test]
fn a_shot_that_is_fired_point_blank_does_not_pass_the_wall() {
    for x in [15, 20, 31] {
        let shot = format!(
            r#"(tags: ["it"], position: ({x}, 8), components: [Projectile, Collider(shape: Circle(radius: 2))])"#
        );
        assert_eq!(on_floor(&shot, &[". 0"]).run(9).count("it"), 0, "from {x}");
    }
    let turret = r#"(components: [Solid, Collider]), (tags: ["it"], components: [Projectile, Collider(shape: Circle(radius: 2))])"#;
    assert_eq!(on_floor(turret, &["."]).run(9).count("it"), 1);
}

#[test]
fn two_solid_walkers_turn_back_from_each_other() {
    let walker = |x, speed| {
        format!(
            r#"(tags: ["it"], position: ({x}, 0), components: [Solid, Collider, Patrol(speed: {speed})])"#
        )
    };
    for gap in 60..66 {
        let ends = on_floor(&[walker(0, 70), walker(gap, -50)].join(","), &["."]).run(90).places("it");
        assert!(ends[1].x - ends[0].x > 60.0, "{ends:?}");
    }
}

#[test]
fn an_edge_is_a_wall_once_for_each_arrival() {
    let rules = r#"rules: [(on: Wall, then: [Add(value: "a")])]"#;
    assert_eq!(one("Body(velocity: (640, 0), edges: Bounce)", rules).run(180).value("a"), 3.0);
    assert_eq!(one("Body(gravity: (0, 900), edges: Stop)", rules).run(180).value("a"), 1.0);
}

#[test]
fn the_later_of_two_tints_wins() {
    let rules = r##"rules: [(on: Start, then: [Tween(change: Tint(to: "#f00"), seconds: 1), Tween(change: Tint(to: "#0f0"), seconds: 0.1)])]"##;
    assert_eq!(one("Sprite", rules).run(70).drawn()[0].tint.0, [0, 255, 0, 255]);
}

#[test]
fn a_magnet_stops_when_its_target_goes() {
    let pair = r#"(tags: ["hero"], components: [Lifetime(seconds: 0.1)]), (tags: ["it"], position: (60, 0), components: [Magnet(target: ["hero"])])"#;
    assert!(on_floor(pair, &["."]).run(90).place("it").x > 40.0);
}
