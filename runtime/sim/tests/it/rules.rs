//! Health, stats, spawners, pickups, values, clocks and scene changes.

use glam::Vec2;
use tickloft_shared::game::Button;
use tickloft_shared::ids::ValueId;

use crate::play::{Play, about, near};

fn spikes(damage: &str, hero: &str) -> Play {
    let scene = format!(
        r#"(entities: [
            (components: [Collider(mask: ["player"]), Damage({damage})]),
            (tags: ["hero"], position: (4, 0), components: [Collider(layers: ["player"]), {hero}],
             rules: [(on: Hurt, then: [Add(value: "a")]), (on: Death, then: [Add(value: "b")])]),
        ])"#
    );
    Play::new(&scene, &[])
}

#[test]
fn damage_hits_once_a_contact_or_at_its_cooldown() {
    assert_eq!(spikes("amount: 2", "Health(max: 50)").run(120).healths("hero"), [48.0]);
    assert_eq!(spikes("amount: 2, cooldown: 0.5", "Health(max: 50)").run(120).healths("hero"), [42.0]);
}

#[test]
fn invulnerability_and_armor_soften_hits() {
    assert_eq!(spikes("cooldown: 0.01", "Health(max: 50, invulnerable: 1)").run(120).healths("hero"), [48.0]);
    assert_eq!(spikes("amount: 5", "Health(max: 50), Stats(armor: 3)").run(9).healths("hero"), [48.0]);
}

#[test]
fn an_entity_dies_once_and_its_value_follows_its_health() {
    let mut play = spikes("cooldown: 0.1", r#"Health(max: 3, value: "c")"#);
    assert_eq!([play.value("c"), play.run(1).value("c")], [3.0, 2.0]);
    assert_eq!(
        (play.run(60).count("hero"), ["a", "b", "c"].map(|name| play.value(name))),
        (0, [3.0, 1.0, 0.0])
    );
    assert_eq!(spikes("cooldown: 0.1", "Health(destroy: false)").run(60).healths("hero"), [0.0]);
}

#[test]
fn knockback_throws_even_a_mover_that_stops_at_once() {
    let mut play = spikes("knockback: 200", r#"Health(max: 9), TopDown(axis: "move", edges: Ignore)"#);
    near(play.run(60).place("hero"), 34.0, 0.0, 0.1);
}

#[test]
fn timed_modifiers_stack_and_leave_no_trace() {
    let scene = r#"(entities: [(tags: ["it"], components: [Stats, Patrol(speed: 60)], rules: [(on: Start, then: [
        Modify(stat: Speed, multiply: 2, seconds: 2), Modify(stat: Speed, add: 0.5, seconds: 1),
    ])])])"#;
    let mut play = Play::new(scene, &[]);
    let xs = play.watch(200, |play| play.place("it").x);
    assert_eq!([30, 90, 180].map(|step| (xs[step] - xs[step - 1]).round()), [3.0, 2.0, 1.0]);
    assert_eq!(play.pool("modifiers").live, 0);
}

const SHOT: (&str, &str) = (
    "prefabs/shot.ron",
    r#"(tags: ["shot"], components: [Projectile(speed: 60), Damage, Collider(shape: Circle(radius: 1), mask: ["enemy"])])"#,
);

fn gun(fields: &str, more: &str) -> Play {
    let scene = format!(
        r#"(entities: [(components: [Spawner(prefab: "shot", {fields}), {more}]),
            (tags: ["foe"], position: (0, 200), components: [Health(max: 99), Collider(layers: ["enemy"])])])"#
    );
    Play::new(&scene, &[SHOT])
}

#[test]
fn a_spawner_keeps_its_interval_delay_and_limits() {
    assert_eq!(gun("every: 0.1", "").run(600).count("shot"), 100);
    assert_eq!(gun("every: 0.1", "Stats(fire_rate: 2)").run(300).count("shot"), 100);
    assert_eq!(gun("every: 0.1, delay: 1", "").run(60).count("shot"), 0);
    assert_eq!(gun("every: 0.1, volleys: 3", "").run(90).count("shot"), 3);
    assert_eq!(gun("every: 0.1, max_alive: 5, pattern: (count: 2)", "").run(90).count("shot"), 5);
}

#[test]
fn a_gun_fires_at_a_press_and_mashing_is_no_faster_than_holding() {
    let mut play = gun(r#"every: 0.5, action: "fire""#, "");
    assert_eq!(play.run(100).count("shot"), 0);
    assert_eq!(play.tap(Button::X).run(1).count("shot"), 1);
    (0..14).for_each(|_| _ = play.tap(Button::X).run(2));
    assert_eq!(play.count("shot"), 1);
}

#[test]
fn patterns_fan_ring_and_aim() {
    let ends = |pattern: &str| {
        gun(&format!("volleys: 1, pattern: ({pattern})"), "")
            .run(61)
            .places("shot")
            .iter()
            .map(|end| end.round().to_array())
            .collect::<Vec<_>>()
    };
    assert_eq!(ends("count: 3, arc: 180"), [[0.0, -60.0], [60.0, 0.0], [0.0, 60.0]]);
    assert_eq!(
        ends("count: 4, arc: 360, radius: 10"),
        [[70.0, 0.0], [0.0, 70.0], [-70.0, 0.0], [0.0, -70.0]]
    );
    assert_eq!(ends(r#"aim: ["foe"], speed: 30"#), [[0.0, 90.0]]);
}

#[test]
fn a_bullet_carries_its_shooters_damage_stat() {
    assert_eq!(
        gun(r#"volleys: 1, pattern: (aim: ["foe"])"#, "Stats(damage: 4)").run(220).healths("foe"),
        [95.0]
    );
}

#[test]
fn what_leaves_the_view_is_removed_and_what_is_coming_in_is_not() {
    let scene = r#"(entities: [(tags: ["it"], position: (100, -200),
        components: [OffScreen(margin: 10), Body(velocity: (0, 60)), Sine(amplitude: (30, 0))])])"#;
    let mut play = Play::new(scene, &[]);
    assert_eq!([play.run(565).count("it"), play.run(10).count("it")], [1, 0]);
}

#[test]
fn pickups_count_heal_and_wait_for_room() {
    let pickup = |x: u32, fields: &str| {
        format!(
            r#"(tags: ["loot"], position: ({x}, 0), components: [Pickup({fields}), Collider(mask: ["player"])])"#
        )
    };
    let loot = [
        r#"value: "coins", amount: 70"#,
        r#"value: "coins", amount: 70"#,
        "heal: 9",
        r#"item: "key", count: 3"#,
        r#"item: "gem""#,
        r#"item: "key""#,
    ];
    let loot: Vec<_> = (1..).zip(loot).map(|(place, fields)| pickup(place * 40, fields)).collect();
    let scene = format!(
        r#"(entities: [(tags: ["hero"],
            components: [Body(velocity: (300, 0)), Collider(layers: ["player"]), Health(max: 5), Inventory(slots: 2)],
            rules: [(on: Start, then: [Hurt(amount: 4, who: Me)]),
                    (on: Pressed(action: "jump"), when: [Has(item: "key", count: 2)], then: [Take(item: "key", count: 2), Add(value: "a")])]),
            {}])"#,
        loot.join(",")
    );
    let mut play = Play::new(&scene, &[]);
    assert_eq!(
        (play.healths("hero"), play.run(60).healths("hero"), play.value("coins")),
        (vec![1.0], vec![5.0], 99.0)
    );
    assert_eq!(play.places("loot"), [Vec2::new(200.0, 0.0)], "only the gem had no slot");
    (0..3).for_each(|_| _ = play.tap(Button::Space).run(2));
    assert_eq!(play.value("a"), 2.0);
}

#[test]
fn a_condition_can_ask_for_its_opposite() {
    let scene = r#"(entities: [(tags: ["me"], components: [Inventory], rules: [
        (on: Always, when: [Held(action: "jump", is: false)], then: [Add(value: "a")]),
        (on: Always, when: [Has(item: "gem", is: false)], then: [Add(value: "b"), Give(item: "gem")]),
        (on: Always, when: [Sees(tags: ["me"], is: false)], then: [Add(value: "c")]),
    ])])"#;
    let mut play = Play::new(scene, &[]);
    play.run(3).press(Button::Space).run(2);
    assert_eq!(["a", "b", "c"].map(|name| play.value(name)), [3.0, 1.0, 5.0]);
}

#[test]
fn each_entity_has_its_own_instance_values() {
    let turret = r#"(tags: ["turret"], components: [Variables(values: [(value: "ammo", start: 3)])],
        rules: [(on: Timer(every: 0.1), when: [Value(value: "ammo")], then: [Add(value: "ammo", amount: -1), Add(value: "a")])])"#;
    let scene = r#"(entities: [(prefab: "turret"), (prefab: "turret", components: [Variables(values: [(value: "ammo", start: 50)])])])"#;
    let mut play = Play::new(scene, &[("prefabs/turret.ron", turret)]);
    let turrets = play.run(60).all("turret");
    assert_eq!(
        play.game.inspect(|world| [0, 1].map(|index| world.value(ValueId(4), turrets[index]))),
        [Some(0.0), Some(40.0)]
    );
    assert_eq!(play.value("a"), 13.0);
}

#[test]
fn rules_rest_for_their_cooldown_and_signals_reach_whom_they_name() {
    let scene = r#"(
        rules: [(on: Always, cooldown: 0.5, then: [Signal(signal: "ping", to: Nearest(tags: ["ear"]))]),
                (on: Always, once: true, then: [Signal(signal: "ping")])],
        entities: [(tags: ["ear"], position: (300, 180), rules: [(on: Signal(signal: "ping"), then: [Add(value: "a")])]),
                   (tags: ["ear"], rules: [(on: Signal(signal: "ping"), cooldown: 9, then: [Add(value: "b")])])],
    )"#;
    let mut play = Play::new(scene, &[]);
    assert_eq!([play.run(120).value("a"), play.value("b")], [5.0, 1.0]);
}

#[test]
fn a_round_ends_once_on_time_and_can_be_lengthened() {
    let scene = r#"(round: (seconds: 2, value: "a"), rules: [
        (on: RoundOver, then: [Add(value: "b")]), (on: Pressed(action: "jump"), then: [Add(value: "a", amount: 1)]),
    ])"#;
    let mut play = Play::new(scene, &[]);
    assert_eq!([play.value("a"), play.run(60).value("a")], [2.0, 1.0]);
    assert_eq!(
        [play.tap(Button::Space).run(119).value("b"), play.run(1).value("b"), play.run(99).value("b")],
        [0.0, 1.0, 1.0]
    );
}

#[test]
fn the_day_clock_wraps_and_drives_the_look() {
    let mut play = Play::new(r#"(day: (seconds: 24, start: 12, value: "a"))"#, &[]);
    let noon = play.run(1).game.draw_list().post;
    let night = play.run(13 * 60 - 1).game.draw_list().post;
    about(play.value("a") as f32, 1.0, 1e-3);
    assert!(noon.gain[0] > 1.0 && night.gain[0] < 0.5 && night.gain[2] > night.gain[0], "{noon:?} {night:?}");
}

#[test]
fn a_scene_change_keeps_run_values_and_resets_the_rest() {
    let scene = r#"(rules: [(on: Timer(every: 0.5), then: [Add(value: "coins", amount: 5), Add(value: "a"), Go(scene: "two")])])"#;
    let mut play = Play::new(
        scene,
        &[("scenes/two.ron", r#"(rules: [(on: Start, then: [Set(value: "b", plus: "coins")])])"#)],
    );
    assert_eq!(["coins", "a", "b"].map(|name| play.run(40).value(name)), [5.0, 0.0, 6.0]);
    assert_eq!((play.game.pack().scene_named("two"), play.game.tick()), (Some(play.game.scene()), 120));
}

#[test]
fn a_teleport_takes_the_children_along_and_touches_nothing_on_the_way() {
    let scene = r#"(entities: [
        (name: "hero", components: [Collider(mask: ["enemy"]), Damage], rules: [(on: Timer(every: 0.1), then: [Teleport(to: (200, 0))])]),
        (parent: "hero", tags: ["hat"], position: (0, -5), components: [Collider(mask: ["enemy"]), Damage]),
        (tags: ["foe"], position: (100, 0), components: [Health, Collider(layers: ["enemy"])]),
    ])"#;
    let mut play = Play::new(scene, &[]);
    assert_eq!((play.run(9).place("hat"), play.count("foe")), (Vec2::new(200.0, -5.0), 1));
}

#[test]
fn what_is_destroyed_is_not_counted_and_does_not_pay_twice() {
    let scene = r#"(entities: [
        (components: [Collider(layers: ["player"])]), (components: [Collider(layers: ["player"])]),
        (tags: ["coin"], components: [Collider(mask: ["player"])], rules: [
            (on: Touch, then: [Add(value: "a"), Destroy]),
            (on: Destroyed, when: [Count(tags: ["coin"], is: Equal, number: 0)], then: [Add(value: "b")]),
        ]),
    ])"#;
    let mut play = Play::new(scene, &[]);
    assert_eq!([play.run(2).value("a"), play.value("b")], [1.0, 1.0]);
}

#[test]
fn spawners_share_their_limit() {
    let guns = [r#"(components: [Spawner(prefab: "shot", max_alive: 1)])"#; 4].join(",");
    assert_eq!(Play::new(&format!("(entities: [{guns}])"), &[SHOT]).run(5).count("shot"), 1);
}

#[test]
fn a_teleport_leaves_a_spawn_behind() {
    let scene = r#"(entities: [(rules: [(on: Timer(every: 0.1), then: [Spawn(prefab: "shot"), Teleport(to: (200, 0))])])])"#;
    assert_eq!(Play::new(scene, &[SHOT]).run(6).place("shot"), Vec2::ZERO);
}

#[test]
fn an_item_with_a_run_value_outlives_scenes_that_restart_at_once() {
    let scene = r#"(rules: [(on: Start, then: [Go])], entities: [(components: [Inventory], rules: [
        (on: Start, when: [Has(item: "coin", count: 9, is: false)], then: [Give(item: "coin", count: 3)]),
    ])])"#;
    let mut play = Play::new(scene, &[]);
    assert_eq!((play.run(10).value("coins"), play.game.tick()), (9.0, 10));
}

#[test]
fn a_whole_countdown_shows_zero_only_when_it_is_over() {
    let mut play = Play::new(r#"(round: (seconds: 2, value: "coins"))"#, &[]);
    assert_eq!([1, 118, 1].map(|steps| play.run(steps).value("coins")), [2.0, 1.0, 0.0]);
}

#[test]
fn closing_a_menu_leaves_a_rules_own_pause_alone() {
    let scene = r#"(entities: [(tags: ["it"], components: [Body(velocity: (60, 0))])],
        rules: [(on: Start, then: [Pause, Open(screen: "menu"), Close])])"#;
    assert_eq!(Play::new(scene, &[("screens/menu.ron", "(pause: true)")]).run(30).place("it"), Vec2::ZERO);
}
