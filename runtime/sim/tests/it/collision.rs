//! Contacts and queries, against brute force and at any speed.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use glam::{Vec2, vec2};
use proptest::prelude::*;
use tickloft_shared::game::{Budget, Collider, Damage, EnginePool, Health, Policy, Shape, Transform};
use tickloft_shared::ids::{CollisionLayers, PrefabId, Tags};
use tickloft_shared::pack::{Pack, Placement, Prefab, PrefabPool, SceneEntity};
use tickloft_sim::{Entity, Game, Options, Phase, Plugin, World};

use crate::play::{Play, bake};

/// The shapes that never turn.
#[derive(Clone, Copy, Debug)]
enum Upright {
    Circle { radius: f32 },
    Box { size: Vec2 },
}

impl From<Upright> for Shape {
    fn from(shape: Upright) -> Self {
        match shape {
            Upright::Circle { radius } => Self::Circle { radius },
            Upright::Box { size } => Self::Box { size },
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Thing {
    at: Vec2,
    shape: Upright,
    layers: u32,
    mask: u32,
}

/// On a grid of odd quarters, so that no two shapes just touch and rounding never decides.
fn thing() -> impl Strategy<Value = Thing> {
    let size = || prop_oneof![8 => 1..24u16, 1 => 24..400u16].prop_map(|size| f32::from(size) + 0.13);
    let shape = prop_oneof![
        size().prop_map(|radius| Upright::Circle { radius }),
        (size(), size()).prop_map(|size| Upright::Box { size: size.into() })
    ];
    (-200..200i16, -200..200i16, shape, 0..8u32, 0..8u32).prop_map(|(x, y, shape, layers, mask)| Thing {
        at: vec2(x.into(), y.into()),
        shape,
        layers,
        mask,
    })
}

/// Written from the definitions, and sharing nothing with the engine.
fn overlap(a: Thing, b: Thing) -> bool {
    let gap = (a.at - b.at).abs();
    match (a.shape, b.shape) {
        (Upright::Circle { radius }, Upright::Circle { radius: other }) => gap.length() <= radius + other,
        (Upright::Box { size }, Upright::Box { size: other }) => gap.cmple((size + other) / 2.0).all(),
        (Upright::Circle { radius }, Upright::Box { size })
        | (Upright::Box { size }, Upright::Circle { radius }) => {
            (gap - size / 2.0).max(Vec2::ZERO).length() <= radius
        }
    }
}

const FULL: f32 = 1e6;

/// Thing `n` does `n + 1` damage, so each one's health says what touched it.
fn arena(empty: &Pack, things: &[Thing]) -> Pack {
    let mut pack = empty.clone();
    let components = vec![
        Collider::default().into(),
        Damage::default().into(),
        Health { max: FULL.into(), ..Health::default() }.into(),
    ];
    pack.prefabs = Arc::new(vec![Prefab { tags: Tags(1), components, ..Prefab::default() }]);
    Arc::make_mut(&mut pack.header).tags = vec!["thing".into()];
    let scene = Arc::make_mut(&mut pack.scenes[0]);
    let budget = |capacity: usize| Budget { capacity: capacity as u32, policy: Policy::Refuse };
    scene.pools = vec![PrefabPool {
        prefab: PrefabId(0),
        budget: budget(things.len()),
        setting: String::new(),
        writes: Default::default(),
    }];
    scene.engine_budgets[EnginePool::Contacts as usize] = budget(things.len() * things.len());
    for (index, thing) in things.iter().enumerate() {
        let (layers, mask) = (CollisionLayers(thing.layers), CollisionLayers(thing.mask));
        let overrides = vec![
            Collider { shape: thing.shape.into(), layers, mask, ..Collider::default() }.into(),
            Damage { amount: index as f64 + 1.0, ..Damage::default() }.into(),
        ];
        let placement = Placement {
            prefab: PrefabId(0),
            transform: Transform { position: thing.at, ..Transform::default() },
            overrides,
            ..Placement::default()
        };
        scene.entities.push(SceneEntity { placement, parent: None });
    }
    pack.validate().unwrap();
    pack
}

#[test]
fn contacts_agree_with_brute_force() {
    let empty = bake("()", &[], &[]);
    proptest!(ProptestConfig::with_cases(96), |(things in prop::collection::vec(thing(), 1..150))| {
        let mut game = Game::new(Arc::new(arena(&empty, &things)), Options::default()).unwrap();
        game.step_frame(&mut ());
        let lost: Vec<f32> = game.inspect(|world| world.entities(Tags(1)).map(|entity| FULL - world.health(entity).unwrap()).collect());
        for (index, &target) in things.iter().enumerate() {
            let touching = things.iter().enumerate().filter(|&(other, &seeker)| other != index && seeker.mask & target.layers != 0 && overlap(seeker, target));
            prop_assert_eq!(lost[index], touching.map(|(other, _)| other as f32 + 1.0).sum::<f32>(), "thing {}", index);
        }
    });
}

#[test]
fn area_and_ray_queries_agree_with_brute_force() {
    type Answers = (BTreeSet<Entity>, Option<Vec2>);
    static QUESTION: Mutex<Option<(Thing, Vec2)>> = Mutex::new(None);
    static ANSWERS: Mutex<Option<Answers>> = Mutex::new(None);
    fn ask(world: &mut World) {
        let (area, to) = QUESTION.lock().unwrap().unwrap();
        let (mut found, mask) = (BTreeSet::new(), CollisionLayers(area.mask));
        let note = |entity| assert!(found.insert(entity), "found twice");
        match area.shape {
            Upright::Circle { radius } => world.within_circle(area.at, radius, mask, note),
            Upright::Box { size } => world.within_box(area.at, size, mask, note),
        }
        *ANSWERS.lock().unwrap() =
            Some((found, world.raycast(area.at, to, mask, false).map(|hit| hit.point)));
    }
    let plugin = Plugin::new("ask", &[], |registry| registry.system(Phase::Input, ask));
    let empty = bake("()", &[], &[plugin]);
    proptest!(ProptestConfig::with_cases(96), |(things in prop::collection::vec(thing(), 1..60), area in thing(), end in thing())| {
        *QUESTION.lock().unwrap() = Some((area, end.at));
        let mut pack = arena(&empty, &things);
        Arc::make_mut(&mut pack.header).plugins = vec!["ask".into()];
        let mut game = Game::new(Arc::new(pack), Options { plugins: vec![plugin], ..Options::default() }).unwrap();
        game.step_frame(&mut ());
        let (found, hit) = ANSWERS.lock().unwrap().take().unwrap();
        let entities: Vec<_> = game.inspect(|world| world.entities(Tags(1)).collect());
        let sought = || things.iter().zip(&entities).filter(|(thing, _)| thing.layers & area.mask != 0);
        prop_assert_eq!(found, sought().filter(|(thing, _)| overlap(**thing, area)).map(|(_, entity)| *entity).collect());

        let touches = |at, radius| sought().any(|(thing, _)| overlap(*thing, Thing { at, shape: Upright::Circle { radius }, ..area }));
        prop_assert!(hit.is_none_or(|point| touches(point, 0.01)));
        let clear = area.at.distance(hit.unwrap_or(end.at)) - 0.05;
        let way = (end.at - area.at).normalize_or_zero();
        prop_assert!((0..(clear * 4.0) as u32).all(|quarter| !touches(area.at + way * quarter as f32 / 4.0, 0.0)));
    });
}

fn range(shot: &str, targets: &str) -> Play {
    let shot = format!(
        r#"(tags: ["shot"], components: [Damage, Collider(shape: Circle(radius: 1), mask: ["enemy"]), {shot}])"#
    );
    let post = r#"(tags: ["post"], components: [Health(max: 9), Collider(shape: Box(size: (1, 400)), layers: ["enemy"])])"#;
    Play::new(
        &format!(r#"(entities: [{targets}])"#),
        &[("prefabs/shot.ron", &shot), ("prefabs/post.ron", post)],
    )
}

#[test]
fn a_fast_bullet_never_tunnels_through_a_collider_or_a_tile() {
    for speed in [50, 977, 12_345, 100_000] {
        for angle in [0, 17, -38] {
            let shot = format!("Projectile(speed: {speed}, max_speed: 100000)");
            let mut play = range(
                &shot,
                &format!(r#"(prefab: "shot", rotation: {angle}), (prefab: "post", position: (77, 0))"#),
            );
            assert_eq!(
                (play.run(130).healths("post"), play.count("shot")),
                (vec![8.0], 0),
                "{speed} px/s at {angle}"
            );

            let scene = format!(
                r#"(tile_maps: [(tile_set: "ground", solid: true, cell_size: (2, 400), offset: (77, -200), rows: ["0"])],
                    entities: [(tags: ["shot"], rotation: {angle}, components: [{shot}, Collider(shape: Circle(radius: 1))])])"#
            );
            assert_eq!(Play::new(&scene, &[]).run(130).count("shot"), 0, "{speed} px/s at {angle}");
        }
    }
}

#[test]
fn a_piercing_bullet_hits_the_nearest_first_and_each_once() {
    let posts = [300, 100, 400, 200].map(|x| format!(r#"(prefab: "post", position: ({x}, 0))"#)).join(",");
    for speed in [200, 60_000] {
        let mut play = range(
            &format!("Projectile(speed: {speed}, max_speed: 100000, pierce: 1)"),
            &format!(r#"(prefab: "shot"), {posts}"#),
        );
        assert_eq!(play.run(150).healths("post"), [9.0, 8.0, 9.0, 8.0]);
    }
}

#[test]
fn a_contact_begins_stays_and_ends_once_for_each_party() {
    for mask in ["[]", r#"["player"]"#] {
        let scene = format!(
            r#"(entities: [
                (tags: ["ball"], components: [Body(velocity: (60, 0)), Collider(shape: Circle(radius: 5), layers: ["player"], mask: ["enemy"])]),
                (position: (30.5, 0), components: [Collider(shape: Circle(radius: 5), layers: ["enemy"], mask: {mask})], rules: [
                    (on: Touch(with: ["ball"]), then: [Add(value: "a")]),
                    (on: Touching, then: [Add(value: "b")]),
                    (on: Untouch, then: [Add(value: "c")]),
                ]),
            ])"#
        );
        let mut play = Play::new(&scene, &[]);
        let mut counts = |steps| {
            play.run(steps);
            ["a", "b", "c"].map(|name| play.value(name))
        };
        assert_eq!(
            [counts(20), counts(1), counts(19), counts(1), counts(30)],
            [[0.0; 3], [1.0, 0.0, 0.0], [1.0, 19.0, 0.0], [1.0, 19.0, 1.0], [1.0, 19.0, 1.0]]
        );
    }
}

#[test]
fn a_wall_hides_a_target_from_sight() {
    for (row, sees) in [(". . . 0", 0.0), (". . . 1", 1.0), (". . . . . . . . 0", 1.0)] {
        let scene = format!(
            r#"(tile_maps: [(tile_set: "ground", solid: true, rows: ["{row}"])], entities: [
                (tags: ["hero"], position: (100, 8)),
                (position: (4, 6), rules: [(on: Start, when: [Sees(tags: ["hero"])], then: [Add(value: "a")])]),
            ])"#
        );
        assert_eq!(Play::new(&scene, &[]).value("a"), sees, "{row}");
    }
}

#[test]
fn a_ball_touches_a_solid_at_every_bounce_whichever_of_them_seeks_the_other() {
    for (ball, wall) in
        [(r#"mask: ["enemy"]"#, r#"layers: ["enemy"]"#), (r#"layers: ["player"]"#, r#"mask: ["player"]"#)]
    {
        // The ball meets only the corners of these.
        let walls = [100.3, 231.7].map(|x| {
            format!(
                "(position: ({x}, 107), components: [Collider(shape: Box(size: (7.1, 9)), {wall}), Solid])"
            )
        });
        let scene = format!(
            r#"(entities: [{}, (
                position: (150, 100),
                components: [
                    Collider(shape: Circle(radius: 3.3), blocked: true, {ball}),
                    Body(velocity: (417.3, 0), bounce: 1),
                ],
                rules: [(on: Wall, then: [Add(value: "a")]), (on: Touch, then: [Add(value: "b")])],
            )])"#,
            walls.join(",")
        );
        let mut play = Play::new(&scene, &[]);
        let bounces = play.run(600).value("a");
        assert!(bounces > 30.0, "{bounces}");
        assert_eq!(play.value("b"), bounces);
    }
}
