//! The pools that bodies draw on.

use tickloft_sim::{Game, Options};

use super::*;
use crate::play::bake;

const PIT: &str = r#"tile_maps: [(tile_set: "ground", solid: true, offset: (160, -100), rows: ["0 .*18 0", "0 .*18 0", "0 .*18 0", "0 .*18 0", "0 .*18 0", "0 .*18 0", "0 .*18 0", "0 .*18 0", "0*20"], cell_size: (16, 48))],"#;

const SHAPES: [(&str, &str); 3] = [
    (
        "prefabs/ball.ron",
        r#"(tags: ["it"], components: [Collider(shape: Circle(radius: 5)), RigidBody], rules: [(on: Impact, then: [Add(value: "a")])])"#,
    ),
    ("prefabs/plank.ron", r#"(tags: ["it"], components: [Collider(shape: Box(size: (40, 4))), RigidBody])"#),
    (
        "prefabs/hook.ron",
        r#"(tags: ["it"], components: [Collider(shape: Polygon(points: [(0, 0), (16, 0), (16, 4), (4, 4), (4, 16), (0, 16)])), RigidBody])"#,
    ),
];

fn heap(budgets: &str, area: &str) -> String {
    let spawn = |prefab| format!(r#"Spawn(prefab: "{prefab}", pattern: (count: 128, area: {area}))"#);
    format!(
        "({PIT} {budgets} rules: [(on: Start, then: [{}])])",
        ["ball", "plank", "hook"].map(spawn).join(", ")
    )
}

#[test]
fn a_heap_of_everything_that_a_scene_can_spawn_overflows_nothing() {
    let mut play = Play::new(&heap("", "(220, 180)"), &SHAPES);
    assert_eq!(play.run(120).count("it"), 384);
    assert_eq!(Vec::from_iter(play.game.pools().filter(|pool| pool.overflows > 0)), []);
    let contacts = play.pool("body_contacts");
    assert!(contacts.peak > 1000 && contacts.bytes > 100 * contacts.capacity as usize, "{contacts:?}");
}

#[test]
fn a_full_pool_of_contacts_is_named_and_the_game_goes_on() {
    let mut play = Play::new(&heap("budgets: (body_contacts: 50),", "(220, 180)"), &SHAPES);
    let contacts = play.run(60).pool("body_contacts");
    assert!(contacts.peak == 50 && contacts.overflows > 0);
    assert!(contacts.overflow_message().to_string().ends_with("budgets: (body_contacts: 100)"));
}

#[test]
fn larger_pools_change_no_hash_and_take_a_smaller_games_snapshot() {
    let start =
        |budgets| Game::new(bake(&heap(budgets, "(220, 180)"), &SHAPES, &[]), Options::default()).unwrap();
    let (mut small, mut large) =
        (start(""), start(r#"budgets: (body_contacts: 40000, prefabs: {"ball": 900}),"#));
    for step in 0..40 {
        if step == 20 {
            large.restore(&small.snapshot()).unwrap();
        }
        small.step_frame(&mut ());
        large.step_frame(&mut ());
        assert_eq!(small.hash(), large.hash());
    }
}

#[test]
fn a_scene_with_no_rigid_body_keeps_nothing_for_them() {
    let [without, with] =
        ["Collider", "Collider, RigidBody"].map(|it| scene("", &[FLOOR, &entity("it", (0, 0), it)], ""));
    assert_eq!((without.pool("body_contacts").capacity, without.pool("body_contacts").bytes), (0, 0));
    assert_eq!(tickloft_shared::alloc::measure(|| with.game.pools().for_each(drop)).engine, 0);
    let of_floor = |play: &Play| play.game.pools().next().unwrap().bytes;
    assert!(of_floor(&with) > of_floor(&without) + 300);
}
