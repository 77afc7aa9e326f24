//! Budgets, overflows and recycling.

use tickloft_shared::game::{Button, EnginePool};
use tickloft_sim::{Game, LoadError, Options};

use crate::play::{DOT, Play, bake};

#[test]
fn a_prefab_with_parts_spawns_whole_or_not_at_all() {
    let ship = r#"(tags: ["ship"], children: [(prefab: "dot"), (prefab: "dot"), (prefab: "dot")])"#;
    let scene = r#"(budgets: (prefabs: {"ship": 2, "dot": 5}), rules: [(on: Timer(every: 0.1), then: [Spawn(prefab: "ship")])])"#;
    let mut play = Play::new(scene, &[DOT, ("prefabs/ship.ron", ship)]);
    assert_eq!((play.run(12).count("ship"), play.count("dot")), (1, 3));
    assert_eq!((play.pool("dot").overflows, play.pool("ship").overflows), (1, 0));
}

#[test]
fn recycling_removes_the_oldest_with_its_parts_and_is_no_overflow() {
    let ship = r#"(tags: ["ship"], components: [Body(velocity: (60, 0))], children: [(tags: ["flame"])])"#;
    let scene = r#"(budgets: (prefabs: {"ship": (capacity: 3, policy: Recycle)}), entities: [(components: [Spawner(prefab: "ship", every: 0.1)])])"#;
    let mut play = Play::new(scene, &[("prefabs/ship.ron", ship)]);
    let xs: Vec<_> = play.run(61).places("flame").iter().map(|place| place.x.round()).collect();
    assert_eq!(xs, [12.0, 6.0, 0.0]);
    assert!(play.game.pools().all(|pool| pool.overflows == 0));
}

#[test]
fn a_flood_of_bullets_does_not_starve_the_boss() {
    let scene = r#"(
        budgets: (prefabs: {"dot": 100}),
        entities: [(components: [Spawner(prefab: "dot", every: 0.001, pattern: (count: 5000))])],
        rules: [(on: Timer(every: 0.5), once: true, then: [Spawn(prefab: "boss")])],
    )"#;
    let mut play = Play::new(scene, &[DOT, ("prefabs/boss.ron", r#"(tags: ["boss"])"#)]);
    assert_eq!((play.run(40).count("boss"), play.count("dot")), (1, 100));
    assert!(play.pool("dot").overflows > 1_000_000);
}

#[test]
fn exceeding_any_budget_by_one_names_the_pool_and_the_setting() {
    let twice = |action: &str| {
        format!(
            r#"entities: [(position: (99, 99), components: [Stats], rules: [(on: Start, then: [{action}, {action}])])]"#
        )
    };
    let pair =
        |components: &str| format!("entities: [(components: [{components}]), (components: [{components}])]");
    let exceed = |pool: Option<EnginePool>| {
        match pool {
        None | Some(EnginePool::Commands) => twice(r#"Spawn(prefab: "dot")"#),
        Some(EnginePool::Events) => r#"rules: [(on: Timer(every: 0.01), once: true, then: [Signal(signal: "s"), Signal(signal: "s")])]"#.into(),
        Some(EnginePool::Contacts) => pair(r#"Collider(layers: ["enemy"], mask: ["enemy"])"#),
        Some(EnginePool::Tweens) => twice("Tween(change: Turn(by: 9))"),
        Some(EnginePool::Timelines) => twice(r#"PlayTimeline(timeline: "wait", fade: 1)"#),
        Some(EnginePool::Modifiers) => twice("Modify(stat: Speed, seconds: 1)"),
        Some(EnginePool::Particles) => twice(r#"Burst(effect: "puff")"#),
        Some(EnginePool::Texts) => twice(r#"Text(text: "hi")"#),
        Some(EnginePool::Triangles) => "entities: [(position: (99, 99), components: [Circle])]".into(),
        Some(EnginePool::Glyphs) => r#"entities: [(position: (99, 99), components: [Label(text: "il")])]"#.into(),
        Some(EnginePool::Trails) => pair("Trail"),
        Some(EnginePool::Drawings) => r#"script: "draw""#.into(),
        Some(EnginePool::HeldSounds) => r#"script: "hum""#.into(),
        Some(EnginePool::Chains) => pair("Chain"),
        Some(EnginePool::Lights) => pair("Light"),
        Some(EnginePool::Shadows) => pair("Light(shadows: true)"),
        Some(EnginePool::ShadowEdges) => "entities: [(components: [Light(shadows: true), Solid, Collider(shape: Chain(points: [(0, 9), (9, 9), (9, 0)]))])]".into(),
        Some(EnginePool::Menus) => r#"screens: ["one", "two"]"#.into(),
        Some(EnginePool::Tiles) => r#"tile_maps: [(tile_set: "ground", rows: ["0 0"])]"#.into(),
        Some(EnginePool::TileEdits) => r#"script: "dig", tile_maps: [(tile_set: "ground", rows: ["0 0"])]"#.into(),
        Some(EnginePool::PathCells) => r#"script: "walk", tile_maps: [(tile_set: "ground", rows: ["0 0"])]"#.into(),
        Some(EnginePool::BodyContacts) => "entities: [(components: [Collider, RigidBody]), (position: (16, 0), components: [Collider, Solid]), (position: (-16, 0), components: [Collider, Solid])]".into(),
        Some(EnginePool::ChaseBlocks) => r#"tile_maps: [(tile_set: "ground", solid: true, size: (40, 9), rows: ["0"])], entities: [
            (tags: ["goal"], position: (248, 100)), (position: (296, 100), components: [Chase(target: ["goal"], around_walls: true)])]"#.into(),
        Some(EnginePool::Requests) => "rules: [(on: Start, then: [Haptic, SaveNow])]".into(),
    }
    };
    for pool in EnginePool::ALL.iter().copied().map(Some).chain([None]) {
        let name = pool.map_or("dot", EnginePool::name);
        let budget = |size: &str| {
            pool.map_or(format!(r#"budgets: (prefabs: {{"dot": {size}}})"#), |_| {
                format!("budgets: ({name}: {size})")
            })
        };
        let files = [
            DOT,
            ("effects/puff.ron", "(burst: 1)"),
            ("timelines/wait.ron", "()"),
            ("screens/one.ron", "()"),
            ("screens/two.ron", "()"),
            ("scripts/walk.tick", "on start { a = path_length((8, 8), (24, 8)) }"),
            ("scripts/draw.tick", "on tick { draw_circle((8, 8), 4); draw_circle((24, 8), 4) }"),
            ("scripts/hum.tick", r#"on start { start_sound("hum"); start_sound("hum") }"#),
            crate::held_sounds::HUM,
            ("scripts/dig.tick", "on start { set_tile((8, 8), -1); set_tile((24, 8), -1) }"),
        ];
        let mut play =
            Play::new(&format!("({}, {})", budget("(capacity: 1, policy: Refuse)"), exceed(pool)), &files);
        let full: Vec<_> = play.run(1).game.pools().filter(|pool| pool.overflows > 0).collect();
        assert_eq!(full.iter().map(|pool| (pool.name, pool.overflows)).collect::<Vec<_>>(), [(name, 1)]);
        let message = full[0].overflow_message().to_string();
        assert!(message.contains(&format!("\"{name}\"")) && message.ends_with(&budget("8")), "{message}");
        let mut mended = Play::new(&format!("({}, {})", budget("8"), exceed(pool)), &files);
        assert!(mended.run(1).game.pools().all(|pool| pool.overflows == 0), "{name}");
    }
}

fn fountain(capacity: u32) -> (String, [(&'static str, &'static str); 1]) {
    let scene = format!(
        r#"(budgets: (prefabs: {{"drop": {capacity}}}, contacts: {}, tweens: {capacity}), entities: [(position: (320, 180),
            components: [Spawner(prefab: "drop", every: 0.05, pattern: (count: 3, jitter: 360, extra_speed: 90))])])"#,
        capacity * 64
    );
    let drop = r#"(components: [Sprite, Body, Lifetime(seconds: 0.7), Chase(target: [], separation: 9, acceleration: 9),
            Collider(layers: ["enemy"], mask: ["enemy"])],
        rules: [(on: Touch, when: [Chance(of: 0.02)], then: [Destroy]), (on: Start, then: [Tween(change: Turn(by: 90))])])"#;
    (scene, [("prefabs/drop.ron", drop)])
}

fn start(capacity: u32) -> Game {
    let (scene, files) = fountain(capacity);
    Game::new(bake(&scene, &files, &[]), Options::default()).unwrap()
}

#[test]
fn resizing_pools_that_never_filled_changes_nothing() {
    let (mut small, mut large) = (start(64), start(1500));
    for _ in 0..200 {
        small.step_frame(&mut ());
        large.step_frame(&mut ());
        assert_eq!(small.hash(), large.hash());
    }
    assert!(small.pools().all(|pool| pool.overflows == 0));
    assert!(small.pools().map(|pool| pool.peak).eq(large.pools().map(|pool| pool.peak)));

    let mut tiny = start(8);
    let before = tiny.hash();
    assert_eq!(tiny.restore(&large.snapshot()), Err(LoadError::SnapshotMisfit));
    assert_eq!(tiny.hash(), before);
    let mut fresh = start(64);
    assert_ne!(fresh.hash(), large.hash());
    fresh.restore(&large.snapshot()).unwrap();
    assert_eq!(fresh.hash(), large.hash());
}

#[test]
fn spawning_and_killing_for_100_000_steps_never_allocates() {
    let scene = r#"(entities: [(components: [Spawner(prefab: "spark", every: 0.01)])])"#;
    let pack = bake(scene, &[("prefabs/spark.ron", "(components: [Sprite, Lifetime(seconds: 0.1)])")], &[]);
    let mut game = Game::new(pack, Options::default()).unwrap();
    let (held, mut deaths) = (tickloft_shared::alloc::net_bytes(), 0);
    let counts = tickloft_shared::alloc::measure(|| {
        (0..100_000).for_each(|_| deaths += game.step_frame(&mut ()).deaths);
        game.hash();
    });
    assert_eq!((counts.engine, tickloft_shared::alloc::net_bytes()), (0, held));
    assert!(deaths > 160_000);
}

#[test]
fn rules_that_set_each_other_off_for_ever_overflow_rather_than_hang() {
    let scene = r#"(entities: [(prefab: "seed")], rules: [
        (on: Pressed(action: "jump"), then: [Signal(signal: "echo")]),
        (on: Signal(signal: "echo"), then: [Signal(signal: "echo"), Signal(signal: "echo")]),
    ])"#;
    let mut play = Play::new(
        scene,
        &[(
            "prefabs/seed.ron",
            r#"(rules: [(on: Start, then: [Spawn(prefab: "seed"), Spawn(prefab: "seed")])])"#,
        )],
    );
    play.tap(Button::Space).run(20);
    assert!(play.pool("events").overflows > 0 && play.pool("seed").overflows > 0);
}
