//! Changing one entity in play: its fields, its tags and its parent. `every_field.rs` walks the fields one by one.

use glam::Vec2;
use tickloft_shared::game::{Button, ComponentType};
use tickloft_shared::ids::PrefabId;
use tickloft_shared::schema::units::{POSITION, SECONDS};
use tickloft_sim::{Behaviour, Entity, Phase, Plugin, World};

use crate::play::{Play, about, near, said};

/// One entity with the tag "it", at the origin.
fn one(components: &str, rules: &str) -> Play {
    Play::new(&format!(r#"(entities: [(tags: ["it"], components: [{components}], rules: [{rules}])])"#), &[])
}

fn scripted(entities: &str, script: &str) -> Play {
    Play::new(&format!(r#"(script: "main", entities: [{entities}])"#), &[("scripts/main.tick", script)])
}

#[test]
fn rules_change_compare_and_read_a_field_within_its_range() {
    let mut play = one(
        "Health(max: 3), Sine(amplitude: (1, 2), period: 0.7)",
        r#"(on: Timer(every: 0.1), when: [Field(field: "Health.max", is: Below, to: 5)], then: [
            ChangeField(field: "Health.max", add: 1), ReadField(field: "Health.max", into: "a"),
        ]),
        (on: Start, when: [Field(field: "Sine.period", to: 0.7), Field(field: "Chase.enabled", to: false)], then: [
            Set(value: "b", to: 2), ChangeField(field: "Sine.amplitude", multiply: 3, plus: "b"),
            ChangeField(field: "Health.invulnerable", add: -9), ReadField(field: "Health.invulnerable", into: "b"),
        ]),
        (on: Always, when: [Field(field: "Sine.amplitude", to: (5, 8))], then: [Set(value: "c")])"#,
    );
    play.run(60);
    assert_eq!(["a", "b", "c"].map(|name| play.value(name)), [5.0, 0.0, 1.0]);
    assert_eq!(play.healths("it"), [3.0], "a higher maximum heals nothing");
}

#[test]
fn a_write_stays_with_its_entity_and_not_with_its_row_or_slot() {
    let walker = r#"(tags: ["walker"], components: [Patrol(speed: 60)], rules: [
        (on: Signal(signal: "slow"), then: [SetField(field: "Patrol.speed", to: 6), AddTags(tags: ["slow"])]),
    ])"#;
    let scene = r#"(
        entities: [(prefab: "walker", position: (310, 180)), (prefab: "walker"), (prefab: "walker", position: (0, 9), components: [Lifetime(seconds: 9)])],
        rules: [
            (on: Start, then: [Signal(signal: "slow", to: Nearest(tags: ["walker"]))]),
            (on: Timer(every: 1), once: true, then: [Destroy(who: All(tags: ["slow"])), Spawn(prefab: "walker")]),
        ],
    )"#;
    let mut play = Play::new(scene, &[("prefabs/walker.ron", walker)]);
    near(play.run(30).place("slow"), 313.0, 180.0, 0.01);
    let places = play.run(90).places("walker");
    assert_eq!(play.count("slow"), 0);
    [120.0, 120.0, 380.0].into_iter().zip(places).for_each(|(x, place)| about(place.x, x, 0.01));
}

#[test]
fn only_what_is_written_is_stored_and_storing_changes_no_hash() {
    let game = |rule: &str| {
        let scene = format!(
            r#"(entities: [(prefab: "a"), (prefab: "b")], rules: [(on: Pressed(action: "jump"), then: [{rule}])])"#
        );
        let prefab = |tag| {
            format!(
                r#"(tags: ["{tag}"], components: [Health, Sine, Lifetime(seconds: 9), Body(velocity: (9, 0))])"#
            )
        };
        let mut play = Play::new(&scene, &[("prefabs/a.ron", &prefab("a")), ("prefabs/b.ron", &prefab("b"))]);
        play.run(20);
        play
    };
    let mut plain = game("Haptic");
    let mut one = game(r#"SetField(field: "Health.max", to: 9, who: All(tags: ["a"]))"#);
    assert_eq!(
        [one.pool("a").bytes, one.pool("b").bytes],
        [plain.pool("a").bytes + 8, plain.pool("b").bytes]
    );
    let mut all = game(
        r#"AddTags(tags: ["a"], who: Other), Attach(who: Other), SetField(field: "Sine.period", to: 1, who: Other),
        SetField(field: "Lifetime.enabled", to: false, who: Other), SetField(field: "Body.drag", to: 1, who: Other)"#,
    );
    assert_eq!([one.game.hash(), all.game.hash()], [plain.game.hash(); 2]);
    let [plain, one] = [&mut plain, &mut one].map(|play| play.tap(Button::Space).run(3).game.hash());
    assert_ne!(plain, one, "a written field is state");
}

#[test]
fn tools_see_what_has_been_written() {
    let mut play = one(
        "Health",
        r#"(on: Start, then: [SetField(field: "Health.max", to: 4), AddTags(tags: ["new"])]),
        (on: Death, then: [SetField(field: "Health.destroy", to: false)])"#,
    );
    let (entity, pack) = (play.all("new")[0], play.game.pack().clone());
    let watched = play.game.watch(entity).unwrap();
    let fields =
        watched.fields.iter().map(|&(field, word)| (pack.field(field).name.as_str(), word.as_number()));
    assert_eq!(Vec::from_iter(fields), [("Health.max", 4.0)]);
    assert_eq!(watched.tags.unwrap().bits(), 0b11);
    assert_eq!(play.game.entities("new").len(), 1);
}

#[test]
fn a_field_tweens_and_a_later_tween_of_it_takes_over() {
    let mut play = one(
        "Patrol(speed: 100)",
        r#"(on: Start, then: [Tween(change: Field(field: "Patrol.speed", to: 0), seconds: 1, ease: Linear)]),
        (on: Pressed(action: "jump"), then: [Tween(change: Field(field: "Patrol.speed", to: 0.7), seconds: 0.1)]),
        (on: Always, then: [ReadField(field: "Patrol.speed", into: "a")])"#,
    );
    assert_eq!(play.run(30).value("a"), 50.0);
    assert_eq!(play.tap(Button::Space).run(10).value("a"), 0.7);
    assert_eq!(play.pool("tweens").live, 0);
}

#[test]
fn what_is_disabled_waits_and_goes_on_where_it_was() {
    let switch = |on: &str, to| {
        let fields =
            ["Sine", "Lifetime", "Path"].map(|it| format!(r#"SetField(field: "{it}.enabled", to: {to})"#));
        format!("(on: {on}(action: \"jump\"), then: [{}])", fields.join(", "))
    };
    let game = || {
        one(
            "Sine, Lifetime(seconds: 1), Path(points: [(90, 0)])",
            &[switch("Pressed", false), switch("Released", true)].join(","),
        )
    };
    let steady = game().watch(59, |play| play.place("it"));
    let mut play = game();
    let mut places = play.watch(20, |play| play.place("it"));
    places.extend(play.press(Button::Space).watch(100, |play| play.place("it")));
    places.extend(play.release(Button::Space).watch(38, |play| play.place("it")));
    places.dedup();
    assert_eq!(places, steady[..places.len()]);
    assert!(places.len() >= 57);
    assert_eq!(play.run(3).count("it"), 0);
}

#[test]
fn a_new_period_does_not_make_a_wave_jump() {
    let mut play = one(
        "Sine(amplitude: (0, 50))",
        r#"(on: Timer(every: 0.7), once: true, then: [SetField(field: "Sine.period", to: 1.1)])"#,
    );
    let places = play.watch(90, |play| play.place("it").y);
    assert!(places.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 4.8), "{places:?}");
}

#[test]
fn an_entity_whose_mover_is_disabled_stands_still_even_when_pushed() {
    let mut play = one(
        "Patrol(speed: 60)",
        r#"(on: Timer(every: 0.5), once: true, then: [SetField(field: "Patrol.enabled", to: false)]),
        (on: Timer(every: 0.7), then: [Push(by: (100, 0))])"#,
    );
    near(play.run(120).place("it"), 29.0, 0.0, 0.01);
}

#[test]
fn what_stops_colliding_falls_and_its_contacts_end() {
    let scene = r#"(entities: [
        (tags: ["floor"], position: (0, 16), components: [Collider(shape: Box, layers: ["enemy"]), Solid],
            rules: [(on: Timer(every: 0.5), then: [SetField(field: "Collider.enabled", to: false)])]),
        (tags: ["it"], components: [Collider(mask: ["enemy"]), Platformer(axis: "move", jump: "jump", coyote_time: 0)],
            rules: [(on: Untouch, then: [Add(value: "a")]), (on: Jump, then: [Add(value: "b")])]),
    ])"#;
    let mut play = Play::new(scene, &[]);
    near(play.run(29).place("it"), 0.0, 0.0, 0.1);
    assert!(play.run(5).tap(Button::Space).run(20).place("it").y > 30.0);
    assert_eq!([play.value("a"), play.value("b")], [1.0, 0.0]);
}

#[test]
fn a_scripts_own_setting_named_enabled_comes_first() {
    let scene = r#"(entities: [
        (components: [Script(name: "own", enabled: false)], rules: [(on: Timer(every: 0.5), then: [SetField(field: "Script.enabled", to: true)])]),
        (components: [Script(name: "plain", enabled: false)], rules: [(on: Timer(every: 0.5), then: [SetField(field: "Script.enabled", to: true)])]),
    ])"#;
    let own = "setting enabled = true\non spawn { log(\"own {enabled}\") }\non after 0.6 { log(\"own {enabled}\") }";
    let mut play = Play::new(
        scene,
        &[("scripts/own.tick", own), ("scripts/plain.tick", "on spawn { log(\"plain {time()}\") }")],
    );
    assert_eq!(said(play.run(60)), ["own false", "plain 0.5", "own true"]);
}

tickloft_shared::choice! {
    /// How it goes.
    pub enum Gait {
        /// Not at all.
        Stand,
        /// By hops.
        Hop {
            /// One hop.
            by: Vec2 = Vec2::X => POSITION,
        },
    }
}

tickloft_shared::record! {
    /// Has a field of each awkward kind.
    pub struct Walker {
        /// These come before the fields that are written.
        stops: Vec<f32> = Vec::new(),
        /// How it goes.
        gait: Gait = Gait::Stand,
        /// Counts for nothing while it is none.
        rest: Option<f32> = None => SECONDS,
        /// Is never used.
        leaves: Option<PrefabId> = None,
    }
}

impl Behaviour for Walker {
    type State = ();
    const PHASE: Phase = Phase::Motion;

    fn step(&self, _: &mut (), entity: Entity, world: &mut World) {
        if let Gait::Hop { by } = self.gait {
            world.move_by(entity, by * self.stops.iter().sum::<f32>() + Vec2::Y * self.rest.unwrap_or(0.0));
        }
    }
}

#[test]
fn a_plugins_fields_are_written_for_one_entity_and_keep_their_lists() {
    const WALK: Plugin =
        Plugin::new("walk", &[ComponentType::plugin::<Walker>()], |registry| registry.behaviour::<Walker>());
    let walker = r#"(tags: ["it"], components: [Walker(stops: [1, 2])], rules: [
        (on: Signal(signal: "go"), then: [
            SetField(field: "Walker.gait", to: Hop), ChangeField(field: "Walker.gait.by", multiply: 2), SetField(field: "Walker.rest", to: 1),
        ]),
        (on: Timer(every: 0.5), then: [SetField(field: "Walker.enabled", to: false)]),
    ])"#;
    let scene = r#"(
        entities: [(prefab: "w", position: (300, 0)), (prefab: "w"), (prefab: "w", components: [Walker(gait: Hop(by: (0, 1)))]),
            (prefab: "w", components: [Walker(gait: Hop, enabled: false)])],
        rules: [(on: Start, then: [Signal(signal: "go", to: Nearest(tags: ["it"]))])],
    )"#;
    let mut play = Play::with_plugins(scene, &[("prefabs/w.ron", walker)], &[WALK]);
    assert_eq!(
        play.run(60).places("it"),
        [Vec2::new(480.0, 30.0), Vec2::ZERO, Vec2::new(0.0, 90.0), Vec2::ZERO]
    );
}

#[test]
fn every_search_sees_added_and_removed_tags() {
    let mut play = scripted(
        r#"(tags: ["bug"], position: (300, 180)), (tags: ["bug"], position: (200, 180)), (tags: ["bug"], position: (100, 180))"#,
        r#"on start {
            let first = nearest("bug")
            first.remove_tag("bug")
            first.add_tag("ghost" | "cold")
            nearest("bug").add_tag("cold")
            log("{count("bug")} {count("cold")} {count("bug" | "ghost")} {first.has("bug")} {first.has("ghost")}")
            for each in all("cold") { log("{each.position}") }
            log("{nearest_to((0, 0), "cold").position}")
        }"#,
    );
    assert_eq!(said(play.run(2)), ["2 2 3 false true", "(300, 180)", "(200, 180)", "(200, 180)"]);
}

#[test]
fn a_contact_ends_with_the_tags_that_the_dead_had() {
    let scene = r#"(entities: [
        (components: [Collider(layers: ["enemy"]), Lifetime(seconds: 0.5)], rules: [(on: Start, then: [AddTags(tags: ["hot"])])]),
        (components: [Collider(mask: ["enemy"])], rules: [
            (on: Touch(with: ["hot"]), when: [Tagged(tags: ["hot"], who: Other)], then: [Add(value: "a")]),
            (on: Untouch(with: ["hot"]), then: [Add(value: "b")]),
        ]),
    ])"#;
    let mut play = Play::new(scene, &[]);
    // The twin is restored between the death and the end of the contact.
    play.run(30).run(2);
    assert_eq!([play.value("a"), play.value("b")], [1.0, 1.0]);
}

#[test]
fn a_game_has_128_tags_and_64_actions() {
    let entities =
        String::from_iter((0..128).map(|at| format!(r#"(tags: ["t{at:03}"], position: ({at}, 0)),"#)));
    let actions = String::from_iter((0..63).map(|at| format!(r#"(name: "a{at}"),"#)));
    let wide = Vec::from_iter((50..128).map(|at| format!(r#""t{at:03}""#))).join(" | ");
    let scene = format!(
        r#"(script: "main", entities: [{entities} (components: [Script(name: "seeks", prey: ["t001", "t126"]), Chase(target: ["t002"], acceleration: 0)],
            position: (100, 0), tags: ["t000"], rules: [(on: Start, then: [SetField(field: "Chase.target", to: ["t120", "t127"])])])])"#
    );
    let main = format!(
        r#"var some: tags = "t003" | "t127"
        on start {{ log("{{some}} {{count(some)}} {{some == "t127" | "t003"}} {{some == "t127"}}")
            let many: tags = {}
            log("{{count(many)}}") }}
        on press "last" {{ log("pressed {{held("last")}} {{held("a31")}}") }}"#,
        wide.split(" | ").take(40).collect::<Vec<_>>().join(" | ")
    );
    let files = [
        ("settings", &*format!(r#"actions: [{actions} (name: "last", buttons: [Space])],"#)),
        ("scripts/main.tick", &main),
        ("scripts/seeks.tick", "setting prey: tags\non spawn { log(\"{nearest(prey).position}\") }"),
    ];
    let mut play = Play::new(&scene, &files);
    assert_eq!(
        said(play.press(Button::Space).run(60)),
        ["(126, 0)", "t003 | t127 2 true false", "40", "pressed true false"]
    );
    near(play.places("t000")[1], 120.0, 0.0, 0.01);
}

#[test]
fn attaching_and_detaching_leave_an_entity_where_it_is() {
    let mut play = scripted(
        r#"(tags: ["cart"], position: (100, 0), rotation: 90, scale: (-2, 2), components: [Body(velocity: (60, 0))]),
        (id: "box", tags: ["box"], position: (110, 20), rotation: 30), (tags: ["lid"], parent: "box", position: (0, 0))"#,
        r#"on start {
            let box = nearest("box")
            box.attach(nearest("cart"))
            wait 1
            box.detach()
            wait 0.5
            nearest("lid").attach(nearest("cart"))
            nearest("cart").destroy()
        }"#,
    );
    near(play.run(30).place("lid"), 140.0, 20.0, 0.01);
    let entity = play.all("box")[0];
    let transform = play.game.watch(entity).unwrap().transform;
    assert_eq!((transform.rotation.round(), transform.scale), (30.0, Vec2::ONE));
    near(play.run(50).place("lid"), 169.0, 20.0, 0.01);
    assert_eq!(["cart", "box", "lid"].map(|tag| play.run(20).count(tag)), [0, 1, 0]);
}

#[test]
fn a_ring_of_parents_or_too_long_a_chain_is_a_fault() {
    let mut play = scripted(
        &r#"(tags: ["link"]),"#.repeat(10),
        r#"on start {
            let last: entity = none
            for link in all("link") {
                if last != none { last.attach(link) }
                last = link
            }
        }
        on after 0.1 { for link in all("link") { link.parent.attach(link) } }"#,
    );
    let lines = said(play.run(10));
    assert!(lines[0].starts_with("4: this would give an entity more than 8 parents"), "{lines:?}");
    assert!(lines[1].starts_with("8: an entity cannot be attached to itself"), "{lines:?}");
}

#[test]
fn the_speed_stat_slows_every_mover_and_scripts_read_that_speed() {
    for mover in [
        "Path(points: [(1000, 0)], speed: 60, repeat: Once)",
        "Projectile(speed: 60)",
        "Orbit(radius: 38.19719, speed: 90)",
        r#"Magnet(target: ["far"], radius: 2000, acceleration: 99999, max_speed: 60)"#,
    ] {
        let scene = format!(
            r#"(entities: [(tags: ["it"], components: [Stats, {mover}, Script(name: "s")]), (tags: ["far"], position: (900, 0))])"#
        );
        let script = "on spawn { modify(Speed, multiply: 0.5) }\non after 1 { log(\"{round(self.speed * 100)} {round(length(self.velocity))}\") }";
        let mut play = Play::new(&scene, &[("scripts/s.tick", script)]);
        let before = play.run(59).place("it");
        about(play.run(1).place("it").distance(before), 0.5, 0.01);
        assert_eq!(said(&mut play), ["3000 30"], "{mover}");
    }
}

#[test]
fn a_script_reads_writes_and_tweens_fields_and_stores_its_own_for_its_prefab_alone() {
    let script = r#"on spawn {
        let bat = nearest("bat")
        self.Health.max += 1
        bat.Chase.speed *= 0.5
        self.Collider.enabled = false
        self.Collider.mask = "enemy" | "pickup"
        self.Collider.shape = Box
        self.Collider.shape.size.x = 3
        self.Sprite.layer = "far"
        log("{self.max_health} {bat.Chase.speed} {self.Collider.enabled} {self.Collider.shape.size} {self.Sprite.layer} {bat.Sine.enabled}")
        tween(bat.Chase.speed, 0, 0.5, ease: Linear)
        wait 0.25
        log("{bat.Chase.speed}")
        self.Collider.shape.radius = 1
    }
    on after 0.5 { self.Chase.speed = 1 }"#;
    let game = |script| {
        let scene =
            r#"(entities: [(components: [Sprite, Health, Collider, Script(name: "s")]), (prefab: "bat")])"#;
        let bat = r#"(tags: ["bat"], components: [Health, Chase(target: [])])"#;
        Play::new(scene, &[("scripts/s.tick", script), ("prefabs/bat.ron", bat)])
    };
    let mut play = game(script);
    let lines = said(play.run(40));
    assert_eq!(lines[..2], ["2 30 false (3, 16) far false", "15"]);
    assert!(lines[2].starts_with("14: this field belongs to another kind"), "{lines:?}");
    assert!(lines[3].starts_with("16: this entity has no Chase"), "{lines:?}");
    assert_eq!(play.pool("bat").bytes, game("on spawn { a = 1 }").pool("bat").bytes + 8);
}
