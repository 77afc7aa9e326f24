//! Contacts between any shapes, at rest and at any speed.

use glam::{Vec2, vec2};
use proptest::prelude::RngExt;
use tickloft_shared::game::Shape;

use super::CUP;
use super::oracle::{Thing, gap, smaller};
use crate::extremes::seeded;
use crate::play::Play;

const BOTH: &str = r#"layers: ["enemy"], mask: ["enemy"]"#;
const COUNTING: &str = r#"rules: [
    (on: Touch, then: [Add(value: "a")]), (on: Touching, then: [Add(value: "b")]), (on: Untouch, then: [Add(value: "c")]),
]"#;

fn healths(play: &mut Play) -> Vec<f64> {
    let all = play.all("thing");
    play.game.inspect(|world| all.iter().map(|&thing| world.exact_health(thing).unwrap()).collect())
}

/// Thing `n` does 2ⁿ damage in every step, so each one's loss says what touched it. Most lie still for most of the time,
/// and the rigid bodies among them then have their contacts carried over.
#[test]
fn contacts_agree_with_the_definitions_as_things_rest_jump_and_grow() {
    let script = "on tick {
        if chance(0.05) { teleport((random(-90, 90), random(-90, 90))) }
        if chance(0.03) { self.scale *= random(0.8, 1.25) }
        if chance(0.03) { self.Collider.offset = (random(-9, 9), 0) }
    }";
    let prefab = r#"(tags: ["thing"], components: [Collider, Health(max: 1e15), Damage(cooldown: 0.001), Script(name: "s")])"#;
    let mut outcomes = [0, 0];
    for seed in 0..6 {
        let (mut rng, mut entities, mut things) = (seeded(seed), String::new(), Vec::new());
        for nth in 0..24 {
            let mut thing = Thing::random(&mut rng, Vec2::ZERO, 90.0);
            let is_chain = |shape: &Shape| matches!(shape, Shape::Chain { .. });
            let has_chain =
                is_chain(&thing.collider.shape) || thing.collider.more.iter().any(|it| is_chain(&it.shape));
            let is_body = !has_chain && rng.random();
            thing.collider.turns |= is_body;
            let body = if is_body { "RigidBody(kinematic: true, sensor: true)" } else { "" };
            entities += &thing.ron(BOTH, &format!("Damage(amount: {}), {body}", 1 << nth));
            things.push(thing);
        }
        let files = [("prefabs/thing.ron", prefab), ("scripts/s.tick", script)];
        let mut play = Play::new(&format!("(entities: [{entities}])"), &files);
        let mut before = healths(&mut play);
        play.watch(24, |play| {
            for (thing, placed) in things.iter_mut().zip(play.game.placed()) {
                (thing.pose, thing.collider.offset) = (placed.transform, placed.collider.unwrap().offset);
            }
            let (figures, now) = (Vec::from_iter(things.iter().map(Thing::here)), healths(play));
            for (target, seeker) in (0..24).flat_map(|a| (0..24).map(move |b| (a, b))).filter(|(a, b)| a != b)
            {
                let touched = (before[target] - now[target]) as u32 >> seeker & 1 == 1;
                let gap = gap(&figures[target], &figures[seeker]);
                assert!(
                    if touched { gap < 0.02 } else { gap > 0.0 },
                    "seed {seed}, tick {}: {touched} at {gap}\n{:?}\n{:?}",
                    play.game.tick(),
                    things[seeker],
                    things[target]
                );
                outcomes[usize::from(touched)] += 1;
            }
            before = now;
        });
    }
    assert!(outcomes.iter().all(|&count| count > 5000), "{outcomes:?}");
}

#[test]
fn pairs_that_move_and_turn_touch_if_they_met_anywhere_on_the_way() {
    const SAMPLES: u16 = 500;
    let prefab = r#"(tags: ["thing"], components: [Collider, Health(max: 9), Damage, Body])"#;
    let (mut rng, mut entities, mut pairs) = (seeded(7), String::new(), Vec::new());
    for nth in 0..225 {
        let center = vec2((nth % 15) as f32, (nth / 15) as f32) * 700.0;
        pairs.push([r#"mask: ["enemy"]"#, r#"layers: ["enemy"]"#].map(|fields| {
            let mut thing = Thing::random(&mut rng, center, 70.0);
            // A shape that stays upright goes in a straight line, even if its offset swings.
            thing.collider.turns |= thing.collider.offset != Vec2::ZERO;
            let moved = vec2(rng.random_range(-90.0..90.0), rng.random_range(-90.0..90.0));
            let turn: f32 = if rng.random() { rng.random_range(-170.0..170.0) } else { 0.0 };
            let body =
                format!("Body(velocity: ({}, {}), spin: {})", moved.x * 60.0, moved.y * 60.0, turn * 60.0);
            entities += &thing.ron(fields, &body);
            (thing, moved, turn)
        }));
    }
    let mut play = Play::new(&format!("(entities: [{entities}])"), &[("prefabs/thing.ron", prefab)]);
    let (healths, mut only_on_the_way) = (play.run(1).healths("thing"), 0);
    for (pair, healths) in pairs.iter().zip(healths.chunks(2)) {
        let gaps = Vec::from_iter((0..=SAMPLES).map(|sample| {
            let share = f32::from(sample) / f32::from(SAMPLES);
            let [a, b] = pair.each_ref().map(|(it, moved, turn)| it.figures(*moved * share, turn * share));
            gap(&a, &b)
        }));
        let (touched, least) = (healths[1] < 9.0, gaps.iter().copied().fold(f32::INFINITY, smaller));
        // Between two samples nothing moves by more than a pixel.
        let surely = gaps.windows(3).any(|three| three == [0.0; 3]);
        assert!(if touched { least < 0.5 } else { !surely }, "{touched} at {least}: {pair:?}");
        only_on_the_way += u32::from(touched && gaps[0] > 0.0 && gaps[usize::from(SAMPLES)] > 0.0);
    }
    assert!(only_on_the_way > 15, "{only_on_the_way}");
}

#[test]
fn a_thin_blade_that_swings_within_one_step_hits_what_its_arc_covers_and_nothing_else() {
    let blade = r#"Damage, Collider(shape: Box(size: (60, 0.5)), turns: true, mask: ["enemy"]"#;
    let own = format!("(components: [Body(spin: 9000), {blade}, offset: (70, 0))])");
    let fly = r#"(tags: ["fly"], components: [Health(max: 9), Collider(shape: Circle(radius: 0.5), layers: ["enemy"])])"#;
    let mill =
        format!("(components: [Body(spin: 9000)], children: [(position: (70, 0), components: [{blade})])])");
    // It turns by 150°, and reaches from 40 to 100 px.
    let flies = [
        (75, 99, true),
        (75, 41, true),
        (5, 70, true),
        (149, 70, true),
        (75, 102, false),
        (75, 38, false),
        (153, 70, false),
        (-4, 70, false),
    ];
    let placed = String::from_iter(flies.map(|(degrees, reach, _)| {
        let at = Vec2::from_angle((degrees as f32).to_radians()) * reach as f32;
        format!(r#"(prefab: "fly", position: ({}, {})),"#, at.x, at.y)
    }));
    for swinger in [&own, r#"(prefab: "mill")"#] {
        let files = [("prefabs/fly.ron", fly), ("prefabs/mill.ron", &mill)];
        let mut play = Play::new(&format!("(entities: [{swinger}, {placed}])"), &files);
        assert_eq!(
            play.run(1).healths("fly"),
            flies.map(|(.., hit)| if hit { 8.0 } else { 9.0 }),
            "{swinger}"
        );
    }
}

#[test]
fn a_beam_that_is_aimed_as_it_spawns_hits_only_what_it_points_at() {
    let beam =
        r#"Damage, Collider(shape: Box(size: (100, 2)), offset: (50, 0), turns: true, mask: ["enemy"])"#;
    let fly = |at| {
        format!(
            r#"(tags: ["fly"], position: {at}, components: [Health(max: 9), Collider(layers: ["enemy"])]),"#
        )
    };
    let scene =
        format!(r#"(script: "main", entities: [{}])"#, ["(60, 0)", "(40, 40)", "(0, 60)"].map(fly).concat());
    let script = r#"on after 0.1 { create("beam", (0, 0)).rotation = 90 }"#;
    for prefab in [
        format!("(components: [{beam}])"),
        format!("(children: [(position: (20, 0), components: [{beam}])])"),
    ] {
        let mut play = Play::new(&scene, &[("prefabs/beam.ron", &prefab), ("scripts/main.tick", script)]);
        assert_eq!(play.run(20).healths("fly"), [9.0, 9.0, 8.0], "{prefab}");
    }
}

#[test]
fn a_swarm_at_any_speed_never_tunnels_through_a_long_chain() {
    let points = String::from_iter((0..4096).map(|at| format!("({}, {}),", at - 2048, 200 + at % 7)));
    for shape in ["Circle(radius: 0.5)", "Capsule(extent: (4, 1))"] {
        for speed in [300, 100_000] {
            let shot = format!(
                r#"(tags: ["shot"], components: [
                    Damage, Collider(shape: {shape}, mask: ["enemy"]), Projectile(speed: {speed}, max_speed: 100000),
                ])"#
            );
            let shots = String::from_iter(
                (0..100).map(|nth| format!(r#"(prefab: "shot", rotation: {}),"#, 40 + nth)),
            );
            let scene = format!(
                r#"(entities: [{shots} (prefab: "shot", rotation: -90), (tags: ["ground"], components: [
                    Health(max: 500), Collider(shape: Chain(points: [{points}]), layers: ["enemy"]),
                ])])"#
            );
            let mut play = Play::new(&scene, &[("prefabs/shot.ron", &shot)]);
            assert_eq!(
                (play.run(70).healths("ground"), play.count("shot")),
                (vec![400.0], 1),
                "{shape} at {speed}"
            );
        }
    }
}

#[test]
fn a_pair_has_one_contact_however_many_of_its_pieces_touch() {
    let scene = format!(
        r#"(entities: [
            (position: (-50.5, 25), components: [Body(velocity: (60, 0)), Collider(shape: Circle(radius: 7), mask: ["enemy"])]),
            (components: [Collider(shape: {CUP}, layers: ["enemy"], more: [(shape: Capsule, offset: (10, 20))])], {COUNTING}),
        ])"#
    );
    let mut play = Play::new(&scene, &[]);
    play.run(120);
    // It touches while its centre is within 37 px of the middle, which is after steps 14 to 87.
    assert_eq!(["a", "b", "c"].map(|name| play.value(name)), [1.0, 73.0, 1.0]);
}

#[test]
fn a_full_budget_of_contacts_refuses_the_same_ones_after_a_restore() {
    let prefab = r#"(tags: ["thing"], components: [Collider, Health(max: 1e9), Damage(cooldown: 0.001)])"#;
    let mut rng = seeded(3);
    let things = String::from_iter((0..40).map(|_| Thing::random(&mut rng, Vec2::ZERO, 40.0).ron(BOTH, "")));
    let scene = format!(r#"(budgets: (contacts: 37), entities: [{things}])"#);
    let mut play = Play::new(&scene, &[("prefabs/thing.ron", prefab)]);
    assert_eq!(healths(play.run(10)).iter().map(|health| 1e9 - health).sum::<f64>(), 370.0);
}

#[test]
fn a_mover_touches_a_turned_or_concave_solid_for_as_long_as_that_stops_it() {
    let floors = [
        CUP,
        "Box(size: (90, 10)), angle: 12",
        "Chain(points: [(-60, 30), (-9, 20), (60, 33)])",
        "Capsule(extent: (90, 20))",
    ];
    for (floor, shape) in
        floors.into_iter().flat_map(|floor| ["Circle", "Box", "Capsule"].map(|shape| (floor, shape)))
    {
        let scene = format!(
            r#"(entities: [
                (position: (3, -60), components: [Body(gravity: (0, 900), friction: 9000), Collider(shape: {shape}, mask: ["enemy"])]),
                (components: [Solid, Collider(shape: {floor}, layers: ["enemy"])], {COUNTING}),
            ])"#
        );
        let mut play = Play::new(&scene, &[]);
        let before = play.run(40).value("b");
        play.run(20);
        assert_eq!(
            ["a", "b", "c"].map(|name| play.value(name)),
            [1.0, before + 20.0, 0.0],
            "{shape} on {floor}"
        );
    }
}
