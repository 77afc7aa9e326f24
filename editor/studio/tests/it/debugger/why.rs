//! "Why is this so?" names the line, the rule, the system or the edit, and leads on from there.

use tickloft_debugger::{Cause, Debugger, Focus, Moment};

use super::{debug, game, stop, subject};

fn why(debugger: &mut Debugger, from: Moment, text: &str) -> Cause {
    debugger.why(from, &Focus::default(), &subject(text)).unwrap()
}

/// Such as "30, scripts/hero.tick:4: score went from 0 to 1".
fn told(debugger: &mut Debugger, cause: &Cause) -> String {
    let actor =
        cause.declared.as_ref().map_or_else(|| stop(debugger, cause.moment).actor, ToString::to_string);
    format!("{}, {actor}: {cause}", cause.moment.tick)
}

fn answer(debugger: &mut Debugger, from: Moment, text: &str) -> String {
    let cause = why(debugger, from, text);
    told(debugger, &cause)
}

#[test]
fn a_chain_leads_through_locals_parameters_waits_and_data() {
    let hero = "var costs: map<number, number, 4>
fn pay(amount: number) {
    wait 0.5
    score -= amount
}
on spawn {
    costs[5] = 20
    wait 0.1
    let tax = 3
    let price = costs[5] + tax
    costs[1] = 7
    pay(price)
}
";
    let (mut debugger, end) = debug(&game(&[("scripts/hero.tick", hero)]), "wait 200");
    let (mut from, mut chain) = (end, Vec::new());
    for name in ["score", "amount", "price"] {
        let cause = why(&mut debugger, from, name);
        chain.push(told(&mut debugger, &cause));
        from = cause.moment;
    }
    chain.extend(["tax", "costs[5]"].map(|name| answer(&mut debugger, from, name)));
    // The entry has moved within its map since, which is no change.
    chain.push(answer(&mut debugger, end, "hero.costs[5]"));
    let expected = [
        "36, scripts/hero.tick:4: score went from 0 to -23",
        "6, scripts/hero.tick:12: amount began as 23",
        "6, scripts/hero.tick:10: price began as 23",
        "6, scripts/hero.tick:9: tax began as 3",
        "0, scripts/hero.tick:7: costs[5] of hero 1 went from 0 to 20",
        "0, scripts/hero.tick:7: costs[5] of hero 1 went from 0 to 20",
    ];
    assert_eq!(chain, expected);
    let inputs = stop(&mut debugger, from).inputs;
    assert_eq!(Vec::from_iter(inputs.iter().map(|row| row.name.as_str())), ["costs[5]", "tax"]);
}

#[test]
fn a_value_that_changed_and_changed_back_long_ago_is_found() {
    let hero = "var own = 0
scene var grid = [0; 5000]
state calm { on after 0.5 { go brief } }
state brief { on enter { go last } }
state last { on tick { own = own } }
on after 1 {
    own = 4
    own = 0
    grid[4321] = 1
    grid[4321] = 0
    score = 9
    score = 0
    hurt(2)
    heal(2)
    self.Health.max = 50
    self.Health.max = 10
    self.tint = #ff0000
    self.tint = #ffffff
}
";
    let prefab = r#"(components: [Sprite, Health(max: 10), Script(name: "hero")])"#;
    let (mut debugger, end) =
        debug(&game(&[("scripts/hero.tick", hero), ("prefabs/hero.ron", prefab)]), "wait 900");
    let asked = [
        "hero.own",
        "grid[4321]",
        "score",
        "hero.health",
        "hero.Health.max",
        "hero.Sprite.tint",
        "hero.state",
        "best",
    ];
    let expected = [
        "60, scripts/hero.tick:8: own of hero 1 went from 4 to 0",
        "60, scripts/hero.tick:10: grid[4321] went from 1 to 0",
        "60, scripts/hero.tick:12: score went from 9 to 0",
        "60, scripts/hero.tick:14: health of hero 1 went from 8 to 10",
        "60, scripts/hero.tick:16: Health.max of hero 1 went from 50 to 10",
        "60, scripts/hero.tick:18: Sprite.tint of hero 1 went from #ff0000 to #ffffff",
        "30, scripts/hero.tick:4: state of hero 1 went from brief to last",
        "0, the start of the scene main: best began as 0",
    ];
    assert_eq!(asked.map(|text| answer(&mut debugger, end, text)), expected);
}

#[test]
fn rules_systems_edits_and_scenes_are_causes_and_so_are_spawns_and_deaths() {
    let hero = r#"(
        tags: ["hero"],
        components: [Health(max: 10), Body, Collider(shape: Circle(radius: 4), layers: ["player"]), Script(name: "hero")],
        rules: [(on: Timer(every: 9), then: [Haptic]), (on: Hurt, then: [Add(value: "best", amount: 5)])],
    )"#;
    let thorn = r#"(components: [Collider(shape: Circle(radius: 4), mask: ["player"]), Damage(amount: 3), Lifetime(seconds: 0.5)])"#;
    let script = "on after 0.5 {\n    spawn(\"thorn\")\n}\n";
    let pack =
        game(&[("scripts/hero.tick", script), ("prefabs/hero.ron", hero), ("prefabs/thorn.ron", thorn)]);
    let recording = "wait 70\nset score to 8\nset velocity of hero to 60 0\nset Health.max of hero to 20\nwait 30\ngo main\nwait 10";
    let (mut debugger, end) = debug(&pack, recording);
    let (debugger, before) = (&mut debugger, Moment::end_of(100));
    let asked = ["hero.health", "best", "score", "hero.Health.max", "hero.position.y", "hero.Body.enabled"];
    let expected = [
        "31, the system \"damage\", from thorn 2: health of hero 1 went from 10 to 7",
        "31, rule 2 of hero 1: on Hurt, Add: best went from 0 to 5",
        "71, an edit in Live: set score to 8: score went from 0 to 8",
        "71, an edit in Live: set Health.max of hero to 20: Health.max of hero 1 went from 10 to 20",
        "0, the start of the scene main: position.y of hero 1 began as 0",
        "0, the start of the scene main: Body.enabled of hero 1 began as true",
    ];
    assert_eq!(asked.map(|text| answer(debugger, before, text)), expected);
    let moved = answer(debugger, before, "hero.position.x");
    assert!(moved.starts_with("100, the system \"move\": position.x of hero 1 went from 29"), "{moved}");
    // A value of the run outlasts the scene, and one of the scene starts again.
    assert_eq!(answer(debugger, end, "best"), expected[1]);
    assert_eq!(answer(debugger, end, "score"), "101, the start of the scene main: score began as 0");

    let spawned = why(debugger, Moment::end_of(40), "thorn.alive");
    assert_eq!(told(debugger, &spawned), "30, scripts/hero.tick:2: thorn 2 was spawned");
    let destroyed = debugger.why(before, &Focus::default(), &spawned.subject).unwrap();
    assert_eq!(told(debugger, &destroyed), "60, the system \"lifetimes\": thorn 2 was destroyed");
}

#[test]
fn what_one_system_undoes_of_another_within_a_tick_is_found() {
    let hero = r#"(components: [Body(gravity: (0, 100)), Script(name: "hero")])"#;
    let script = "on tick { self.velocity = (0, 0) }\non after 0.5 { self.Body.enabled = false }\n";
    let (mut debugger, end) =
        debug(&game(&[("scripts/hero.tick", script), ("prefabs/hero.ron", hero)]), "wait 300");
    let undone = why(&mut debugger, end, "hero.velocity");
    assert_eq!(
        (undone.moment.tick, stop(&mut debugger, undone.moment).actor.as_str()),
        (30, "scripts/hero.tick:1")
    );
    let done = debugger.why(undone.moment, &Focus::default(), &undone.subject).unwrap();
    assert_eq!(
        (done.moment.tick, stop(&mut debugger, done.moment).actor.as_str()),
        (30, "the system \"bodies\"")
    );
}
