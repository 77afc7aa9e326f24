//! Changing a running game with `set`, and both forms of it in recordings.

use proptest::prelude::*;
use tickloft_shared::ids::RefKind;
use tickloft_shared::replay::{Amount, Encoder, Entry, MadeWith, Owner, Replay, Start, Tweak};
use tickloft_sim::{Game, Options, Playback};

use crate::play::{Play, bake, near};

const SCENE: &str = r#"(script: "waves", camera: (follow: ["hero"]), entities: [
    (prefab: "bat", position: (10, 10)), (prefab: "bat", position: (20, 10)),
    (tags: ["hero"], position: (50, 50), components: [Sprite, Health(max: 5), Variables(values: [(value: "ammo")])]),
])"#;
const FILES: &[(&str, &str)] = &[
    ("prefabs/bat.ron", r#"(tags: ["bat"], components: [Sprite, Sine, Body, Script(name: "bat")])"#),
    (
        "scripts/bat.tick",
        "enum Mood { Calm, Angry }\nvar mood = Mood.Calm\non tick { if mood == Mood.Angry { a += 1 } }",
    ),
    (
        "scripts/waves.tick",
        "var wave = 0\nscene var stars: [number; 3]\nscene var wind = (0, 0)\non tick { b = wave + stars[1] + wind.y }",
    ),
];

#[test]
fn set_reaches_values_properties_variables_and_fields_that_nothing_writes() {
    let mut play = Play::new(SCENE, FILES);
    play.say("set position of hero to 900 700, wait 1, expect x of camera == 900, set coins to 500, expect coins == 99");
    play.say("set health of hero to 2, set ammo of hero = 7, wait 1, expect health of hero == 2, expect ammo of hero == 7");
    play.say("set Script.wave to 100, set stars[2] to 20, set wind to 0, 3, wait 1, expect b == 123");
    play.say("set Script.mood of bat 2 to Angry, wait 4, expect a == 4");

    let (before, hash) = (play.game.snapshot(), play.game.hash());
    play.say("set Sine.amplitude of bat 2 to 0 0, set Sine.period of bat 2 to 3, set Body.gravity of bat 2 to 200 0, wait 60");
    let places = play.places("bat");
    near(places[1], 120.0, 10.0, 3.0);
    assert_eq!(places[0].x, 10.0, "only the one entity changes");
    let (after, later_hash) = (play.game.snapshot(), play.game.hash());
    for (snapshot, hash) in [(&before, hash), (&after, later_hash)] {
        play.game.restore(snapshot).unwrap();
        assert_eq!(play.game.hash(), hash);
    }

    let [bat, hero] = [play.all("bat")[1], play.all("hero")[0]];
    assert_eq!(play.game.hero(), Some(hero));
    assert_eq!(play.game.owner(Game::serial_of(bat)), Some(Owner { name: "bat".into(), nth: 1 }));
    let dials = play.game.dials(Some(bat), 9);
    let amount = |name: &str| dials.iter().find(|dial| dial.name == name).map(|dial| dial.amount.clone());
    assert_eq!(amount("Script.mood"), Some(Amount::Name("Angry".into())));
    assert_eq!((amount("Sine.period"), amount("health")), (Some(Amount::Number(3.0)), None));
}

#[test]
fn the_hero_is_the_one_that_is_steered_even_where_the_camera_follows_another() {
    let scene = r#"(camera: (follow: ["focus"]), entities: [(tags: ["focus"]), (tags: ["fox"], components: [TopDown(axis: "move")])])"#;
    let mut play = Play::new(scene, &[]);
    assert_eq!(play.game.hero(), Some(play.all("fox")[0]));
}

#[test]
fn a_set_that_cannot_be_made_says_why_and_changes_nothing() {
    let pack = bake(SCENE, FILES, &[]);
    for (line, why) in [
        ("set cions to 1", "did you mean `coins`?"),
        ("set stars[4] to 1", "the scene has no `stars[4]`"),
        ("set health of bat to 1", "`bat` has no `health`"),
        ("set Sprite.layer of bat to 1", "no `Sprite.layer` that can be set"),
        ("set position of bat 3 to 1 1", "`bat` has only 2 alive"),
        ("set position of ghost to 1 1", "no `ghost` is alive"),
        ("set Body.gravity of bat to 1", "takes two numbers"),
        ("set Script.mood of bat to Angyr", "did you mean `Angry`?"),
        ("set tint of bat to pink", "takes a colour"),
    ] {
        let mut game = Game::new(pack.clone(), Options::default()).unwrap();
        let (mut playback, hash) = (Playback::new(&pack), game.hash());
        assert_eq!(playback.next(&Replay::from_text(line).unwrap(), &mut game), None);
        assert!(playback.unmet()[0].to_string().contains(why), "{line}: {:?}", playback.unmet());
        assert_eq!(game.hash(), hash, "{line}");
    }
    assert!(Replay::from_text("set a 1").unwrap_err().to_string().contains("write `set score to 10`"));
}

#[test]
fn any_tweak_survives_both_forms_and_a_rename() {
    let pack = bake("()", &[], &[]);
    let compact = |tweak: &Tweak| {
        let mut encoder = Encoder::new(&pack, MadeWith { simulation: 1, pack: 1 }, &Start::default());
        encoder.push(Entry::Set(tweak.clone().into()));
        encoder.finish()
    };
    let read = |file: &[u8]| Vec::from_iter(Replay::from_bytes(file).unwrap().tweaks().cloned());
    let name = || prop_oneof!["[ -~é]{0,6}", "(to|of|true|and|inf|1)"];
    let to = prop_oneof![
        (prop::num::f64::NORMAL | prop::num::f64::ZERO).prop_map(Amount::Number),
        [-1e8f32..1e8, -1f32..1.0].prop_map(|parts| Amount::Vector(parts.into())),
        name().prop_map(Amount::Name),
    ];
    let owner = prop::option::of((name(), 0..3u32).prop_map(|(name, nth)| Owner { name, nth }));
    let tweaks = (name(), prop::option::of(0..9u32), owner, to);
    let outcome = prop::test_runner::TestRunner::deterministic().run(&tweaks, |(name, item, owner, to)| {
        let tweak = Tweak { name, item, owner, to };
        let file = compact(&tweak);
        assert_eq!(read(Replay::text_with(&file, &[]).unwrap().as_bytes()), [tweak]);
        Ok(())
    });
    outcome.unwrap();

    let text = "set ammo of bat 2 to 1";
    for file in [text.as_bytes().to_vec(), compact(&read(text.as_bytes())[0])] {
        let (file, _) = Replay::renamed(&file, RefKind::Prefab, "bat", "owl").unwrap();
        let (file, _) = Replay::renamed(&file, RefKind::Value, "ammo", "shots").unwrap();
        assert_eq!(read(&file)[0].to_string(), "set shots of owl 2 to 1");
        assert_eq!(Replay::renamed(&file, RefKind::Value, "shot", "x"), None);
    }
}

#[test]
fn a_length_and_a_key_cannot_be_set() {
    let script = "scene var bag: list<number, 4>\nscene var prices: map<number, number, 4>\non tick { b = bag.length + prices.length }";
    let pack = bake(r#"(script: "shop")"#, &[("scripts/shop.tick", script)], &[]);
    for line in ["set bag.length to 3", "set prices.length to 1", "set prices.key[1] to 5"] {
        let mut game = Game::new(pack.clone(), Options::default()).unwrap();
        let mut playback = Playback::new(&pack);
        assert_eq!(playback.next(&Replay::from_text(line).unwrap(), &mut game), None);
        assert!(playback.unmet()[0].to_string().contains("must agree"), "{line}: {:?}", playback.unmet());
    }
}
