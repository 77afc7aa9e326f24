//! Graphs of states, on flipbooks and on skeletons.

use tickloft_shared::game::Button;

use crate::play::{Play, about};

/// Each clip's signal notes in `a` that it has begun.
const FLIPBOOKS: &str = r#"(image: "assets/strip.png", clips: [
    (name: "idle", frames: ["art/0"], signals: [(at: 0, signal: "1")]),
    (name: "run", frames: ["art/1", "art/2"], seconds: 0.1, signals: [(at: 0, signal: "2")]),
    (name: "fall", frames: ["art/3"], signals: [(at: 0, signal: "3")]),
    (name: "hit", frames: ["art/4", "art/5"], seconds: 0.1, repeat: Once, signals: [(at: 0, signal: "4")]),
])"#;
const NOTES: &str = r#"
    (on: Signal(signal: "1"), then: [Set(value: "a", to: 1)]),
    (on: Signal(signal: "2"), then: [Set(value: "a", to: 2), Add(value: "b")]),
    (on: Signal(signal: "3"), then: [Set(value: "a", to: 3)]),
    (on: Signal(signal: "4"), then: [Set(value: "a", to: 4), Add(value: "c")]),
"#;

fn flipbook(graph: &str, components: &str, rules: &str) -> Play {
    let scene = format!(
        r#"(tile_maps: [(tile_set: "ground", solid: true, offset: (0, 140), rows: ["0*60"])], entities: [(
            position: (200, 100), components: [Sprite, Animator(clip: "idle"), AnimationGraph(graph: "g"), {components}], rules: [{NOTES} {rules}],
        )])"#
    );
    let actions = r#"actions: [(name: "jump", buttons: [Space]), (name: "hit", buttons: [H])],"#;
    Play::new(&scene, &[("settings", actions), ("tilesets/art.ron", FLIPBOOKS), ("graphs/g.ron", graph)])
}

/// The clips that play in some steps, each once.
fn clips(play: &mut Play, steps: u32) -> Vec<f64> {
    let mut seen = play.watch(steps, |play| play.value("a"));
    seen.dedup();
    seen
}

#[test]
fn movement_and_events_choose_a_flipbook() {
    let graph = r#"(
        states: [(name: "idle", flipbook: "idle"), (name: "run", flipbook: "run"), (name: "fall", flipbook: "fall"),
            (name: "hit", flipbook: "hit", finishes: true)],
        transitions: [
            (to: "hit", on: Hurt),
            (to: "fall", when: [OnFloor(is: false)]),
            (to: "run", when: [Motion(of: SpeedAcross)]),
            (to: "idle"),
        ],
    )"#;
    let hurts = r#"(on: Pressed(action: "hit"), then: [Hurt(who: Me)])"#;
    let mut play =
        flipbook(graph, r#"Collider, Platformer(axis: "move", jump: "jump"), Health(max: 9)"#, hurts);
    assert_eq!(clips(&mut play, 40), [3.0, 1.0], "the first reason that holds keeps the later ones out");
    play.press(Button::Right).run(5);
    assert_eq!(clips(&mut play, 10), [2.0]);
    play.tap(Button::H).run(6).tap(Button::H);
    assert_eq!(clips(&mut play, 9), [4.0], "a state that finishes is not cut short");
    assert_eq!(play.value("c"), 2.0, "the second hit starts it again");
    assert_eq!(clips(&mut play, 10), [4.0, 2.0]);
}

#[test]
fn a_state_keeps_in_step_with_the_speed_and_lets_a_rule_borrow_the_animator() {
    let graph = r#"(states: [(name: "run", flipbook: "run", pace: 50)])"#;
    let borrows = r#"(on: Pressed(action: "hit"), then: [Play(clip: "hit")])"#;
    let mut play = flipbook(graph, "Body(velocity: (100, 0))", borrows);
    assert_eq!(play.run(58).value("b"), 10.0, "twice as fast as its 0.2 s");
    play.tap(Button::H).run(2);
    assert_eq!(clips(&mut play, 20), [4.0, 2.0]);
}

#[test]
fn a_blend_by_heading_goes_round_and_is_kept_at_a_stand() {
    let graph = r#"(states: [(name: "walk", by: Heading, blend: [
        (at: -90, flipbook: "idle"), (at: 0, flipbook: "run"), (at: 90, flipbook: "fall"), (at: 180, flipbook: "hit"),
    ])])"#;
    let mut play = flipbook(graph, r#"TopDown(axis: "move")"#, "");
    for (button, clip) in [(Button::Left, 4.0), (Button::Up, 1.0), (Button::Down, 3.0), (Button::Right, 2.0)]
    {
        assert_eq!(play.press(button).run(10).release(button).run(30).value("a"), clip, "{button:?}");
    }
}

/// `near` and `far` hold the hand at 10 and at 30. `wave` lifts it by 8 for a fifth of a second.
const RIG: &str = r#"(
    bones: [(name: "arm"), (name: "hand", parent: "arm")],
    layers: [(name: "top", bones: ["hand"])],
    clips: [
        (name: "near", bones: [(bone: "arm", position: [(at: 0, value: (10, 0))])]),
        (name: "far", bones: [(bone: "arm", position: [(at: 0, value: (30, 0))])]),
        (name: "wave", seconds: 0.2, repeat: Once, bones: [(bone: "hand", position: [(at: 0, value: (0, -8))])]),
    ],
)"#;

#[test]
fn a_skeleton_blends_by_a_value_while_a_layer_runs_its_own_states() {
    let graph = r#"(
        states: [
            (name: "reach", by: Value(value: "a"), blend: [(at: 0, clip: "near"), (at: 4, clip: "far")]),
            (name: "still", layer: "top"),
            (name: "wave", layer: "top", clip: "wave", sends: "waved"),
        ],
        transitions: [
            (from: ["still"], to: "wave", on: Timer(every: 0.5), fade: 0),
            (from: ["wave"], to: "still", on: ClipEnd, fade: 0),
        ],
    )"#;
    let scene = r#"(entities: [
        (id: "body", tags: ["body"], components: [Skeleton(rig: "r"), AnimationGraph(graph: "g")], rules: [
            (on: Signal(signal: "waved"), then: [Add(value: "a")]),
        ]),
        (parent: "body", tags: ["hand"], components: [OnBone(bone: "hand")]),
    ])"#;
    let mut play = Play::new(scene, &[("rigs/r.ron", RIG), ("graphs/g.ron", graph)]);
    let places = play.watch(100, |play| play.place("hand"));
    let body = play.all("body")[0];
    assert_eq!(play.game.inspect(|world| world.graph_states(body)), ["reach", "still"]);
    for (step, x, y) in
        [(20, 10.0, 0.0), (35, 15.0, -8.0), (55, 15.0, 0.0), (80, 20.0, -8.0), (99, 20.0, 0.0)]
    {
        about(places[step].x, x, 0.01);
        about(places[step].y, y, 0.01);
    }
}
