//! Skeletons: their clips, their constraints, what sits on their bones, and how they are drawn.

mod clips;
mod drawing;
mod poses;

use glam::Vec2;

use crate::play::Play;

const ART: (&str, &str) = ("tilesets/art.ron", r#"(image: "assets/strip.png", size: (16, 16))"#);

/// An arm of two bones of 40 px that lies along x, and a head. Each clip holds or steadily changes one or two bones.
const ARM: &str = r##"(
    bones: [
        (name: "upper", length: 40), (name: "lower", parent: "upper", position: (40, 0), length: 40),
        (name: "hand", parent: "lower", position: (40, 0)), (name: "head", position: (0, -20)),
    ],
    slots: [
        (name: "back", bone: "upper", attachments: [(frame: "art/0"), (skin: "mail", frame: "art/3")]),
        (name: "tool", bone: "hand", attachments: [
            (name: "held", frame: "art/1"), (name: "open", frame: "art/2"),
            (name: "held", skin: "axe", frame: "art/4"), (name: "held", skin: "mail", frame: "art/5"),
        ]),
    ],
    constraints: [(bone: "lower"), (bone: "head", kind: LookAt(limit: 45))],
    layers: [(name: "arms", bones: ["lower"]), (name: "shake", additive: true)],
    clips: [
        (name: "turn", bones: [(bone: "upper", rotation: [(at: 0, value: 0), (at: 1, value: 120)])],
            signals: [(at: 0, signal: "one"), (at: 0.5, signal: "two")]),
        (name: "slow", seconds: 3, bones: [(bone: "upper", rotation: [(at: 0, value: 0), (at: 3, value: 60)])]),
        (name: "down", bones: [(bone: "upper", rotation: [(at: 0, value: 90)])]),
        (name: "back", bones: [(bone: "upper", rotation: [(at: 0, value: 190)])]),
        (name: "bend", seconds: 0.5, repeat: Once, signals: [(at: 0.5, signal: "two")],
            bones: [(bone: "upper", rotation: [(at: 0, value: -30)]), (bone: "lower", rotation: [(at: 0, value: 60)])]),
        (name: "sway", seconds: 0.5, repeat: PingPong, signals: [(at: 0.25, signal: "one"), (at: 0.5, signal: "two")],
            bones: [(bone: "upper", rotation: [(at: 0, value: 0, curve: In), (at: 0.5, value: 80)])]),
        (name: "grab", order: [(at: 0.25, value: ["tool", "back"])], slots: [(slot: "tool",
            shows: [(at: 0.25, value: "open"), (at: 0.5, value: None)], tint: [(at: 0, value: "#ffffff"), (at: 0.5, value: "#0000ff")])]),
    ],
)"##;

/// The arm at (100, 100), with more fields for its `Skeleton`, its script, and other entities.
fn arm(fields: &str, script: &str, others: &str) -> Play {
    let scene = format!(
        r#"(entities: [(name: "it", tags: ["it"], position: (100, 100), components: [Skeleton(rig: "arm", {fields}), Script(name: "it")]), {others}])"#
    );
    Play::new(&scene, &[ART, ("rigs/arm.ron", ARM), ("scripts/it.tick", script)])
}

/// Where the arm's second sprite is drawn, from the arm.
fn hand(play: &Play) -> Vec2 {
    play.drawn()[1].position - 100.0
}

/// In degrees, of the arm's first sprite, and of its second.
fn angles(play: &Play) -> [f32; 2] {
    [0, 1].map(|at| f32::from(play.drawn()[at].rotation as i16) * 360.0 / 65_536.0)
}
