//! What recordings count and press, and when their hashes hold.

use tickloft_shared::replay::{MadeWith, Outcome, Replay};
use tickloft_sim::{Game, Options, Playback, PointerPhase};

use crate::play::{DOT, Play, assert_invariants, bake};

fn played(scene: &str, files: &[(&str, &str)], replay: &Replay) -> (Playback, u64) {
    let pack = bake(scene, files, &[]);
    assert_eq!(replay.misfits(&pack, ""), []);
    let mut game = Game::new(pack.clone(), Options::default().starting_as(&replay.start, &pack)).unwrap();
    let mut playback = Playback::new(&pack);
    for tick in 1.. {
        playback.skip_to(tick, replay, &mut game).unwrap();
        assert_invariants(&mut game);
        if game.tick() < tick {
            break;
        }
    }
    (playback, game.hash())
}

#[track_caller]
fn passes(scene: &str, files: &[(&str, &str)], text: &str) {
    assert_eq!(played(scene, files, &Replay::from_text(text).unwrap()).0.unmet(), []);
}

#[test]
fn a_recording_can_expect_a_field_and_sees_added_tags() {
    let scene = r#"(entities: [(tags: ["keep"], components: [Health(max: 20)], rules: [
        (on: Timer(every: 0.1), once: true, then: [ChangeField(field: "Health.max", add: 1), AddTags(tags: ["upgraded"])]),
    ])])"#;
    let text = "expect Health.max of keep == 20, expect count upgraded == 0\nwait 9\nexpect Health.max of upgraded == 21";
    passes(scene, &[], text);
}

#[test]
fn a_prefab_is_counted_without_its_children_and_wherever_it_is_a_child() {
    let tower = r#"(components: [Sprite], children: [
        (name: "ring", position: (5, 0), components: [Sprite]),
        (prefab: "gun", position: (9, 0), components: [Health]),
    ])"#;
    let scene =
        r#"(entities: [(prefab: "tower", position: (100, 0)), (prefab: "tower", components: [Health])])"#;
    let files = [("prefabs/tower.ron", tower), ("prefabs/gun.ron", "()")];
    passes(scene, &files, "wait 2\nexpect count tower == 2, expect count gun == 2, expect x of gun == 109");
}

#[test]
fn a_touch_in_the_first_tick_of_a_scene_presses_its_hud() {
    let hud = r#"(role: Hud, widgets: [(size: (200, 200), press: [Add(value: "coins")])])"#;
    let (scene, files) = (r#"(screens: ["hud"])"#, [("screens/hud.ron", hud)]);
    passes(scene, &files, "touch 320 180\nwait 5\ngo main\ntouch 320 180\nwait 5\nexpect coins == 2");
    let mut play = Play::new(scene, &files);
    play.finger(1, PointerPhase::Down, 320.0, 180.0).finger(1, PointerPhase::Up, 320.0, 180.0);
    assert_eq!(play.run(3).value("coins"), 1.0);
}

#[test]
fn a_script_can_place_a_tile_that_its_scene_never_painted() {
    let scene = r#"(script: "s", tile_maps: [(tile_set: "ground", rows: ["0 0 0 0"])])"#;
    let mut play = Play::new(
        scene,
        &[("scripts/s.tick", "on start { for x in 1..4 { set_tile((x * 16 + 8, 8), x) } }")],
    );
    let frames = std::collections::BTreeSet::from_iter(play.run(1).drawn().iter().map(|tile| tile.frame));
    assert_eq!(frames.len(), 4);
}

#[test]
fn hashes_are_compared_only_with_those_of_the_same_simulation() {
    let mismatch = |made_with| {
        let outcome = Outcome { made_with, hashes: vec![(2, 7)], ..Outcome::default() };
        played("()", &[], &Replay { outcome, ..Replay::from_text("wait 3").unwrap() }).0.mismatch()
    };
    let now = MadeWith::of_sections(&[]);
    assert_eq!(mismatch(Some(now)), Some((0, 2)));
    assert_eq!([None, Some(MadeWith { simulation: 1, ..now })].map(mismatch), [None; 2]);
}

#[test]
fn the_hash_follows_what_a_script_does_and_not_how_it_is_compiled() {
    let hash = |script| {
        let scene = r#"(entities: [(prefab: "dot", components: [Script(name: "s")])])"#;
        played(scene, &[DOT, ("scripts/s.tick", script)], &Replay::from_text("wait 9").unwrap()).1
    };
    let plain = hash("var hits = 0\non spawn { hits = 2; wait 1; hits = 3 }");
    assert_eq!(
        hash(
            "var hits = 0\nvar spare = 0\non spawn { let one = hits + 1; hits = one * 2; wait 1; hits += one }"
        ),
        plain
    );
    assert_ne!(hash("var hits = 0\non spawn { hits = 1; wait 1; hits = 3 }"), plain);
    assert_ne!(hash("var hits = 0\non spawn { hits = 2; wait 2; hits = 3 }"), plain);
}
