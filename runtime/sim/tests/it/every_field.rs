//! Walks the catalogue of fields. For each, an entity that is baked with one value and has another written as it starts
//! must play exactly as one that was baked with the other, and not as one that kept the first.

use std::sync::Arc;

use glam::Vec2;
use tickloft_shared::alloc;
use tickloft_shared::draw::{Geometry, LightList};
use tickloft_shared::game::{Button, FieldCatalog};
use tickloft_shared::ids::Tags;
use tickloft_shared::replay::Replay;
use tickloft_sim::{Game, InputEvent, Options, PointerPhase};

use crate::play::{assert_invariants, bake, value};

/// How to see one component's fields at work.
struct Trial {
    component: &'static str,
    /// The fields that it has in every case.
    given: &'static str,
    /// The entity's other components.
    beside: &'static str,
    /// Prefabs that stand round it.
    around: &'static [(&'static str, (i32, i32))],
    /// `FIELD: FIRST -> OTHER`, and after a `|` any fields that this case needs.
    cases: &'static [&'static str],
}

const PLAIN: Trial = Trial { component: "", given: "", beside: "Sprite", around: &[], cases: &[] };
const GOALS: &[(&str, (i32, i32))] = &[("goal", (400, 100)), ("other", (100, 20))];
const LAMP: &[(&str, (i32, i32))] = &[("lamp", (60, 100))];
/// Bodies under a joint's anchor, under its far end, and further off.
const BUOYS: &[(&str, (i32, i32))] = &[("buoy", (100, 93)), ("buoy", (100, 36)), ("raft", (200, 60))];
const PUSHER: Trial = Trial {
    beside: "Sprite, Collider",
    around: &[("loose", (126, 110)), ("goal", (400, 100))],
    cases: &["mass: 0 -> 0.1", "strength: 3 -> 0"],
    ..PLAIN
};

#[rustfmt::skip]
const TRIALS: &[Trial] = &[
    Trial { component: "Sprite", beside: "", around: &[GOALS[0], GOALS[1], ("candle", (0, 0)), ("bystander", (90, 104))], cases: &[
        r#"frame: None -> "art/1""#, r#"layer: None -> "ranked""#, r#"order: 0 -> 5 | layer: "ranked""#,
        r##"tint: "#ffffff" -> "#ff000080""##, "angle: 0 -> 10", "flip_x: false -> true", "flip_y: true -> false",
        "additive: false -> true", "glow: 0 -> 1", r#"sort_by_feet: false -> true | layer: "crowd", frame: "art/1""#,
    ], ..PLAIN },
    // Only when it is this large does it reach into the view.
    Trial { component: "NineSlice", beside: r#"Sprite(frame: "art/0"), Body(velocity: (-300, 0))"#,
        cases: &["size: (8, 8) -> (900, 40)"], ..PLAIN },
    Trial { component: "Animator", given: r#"clip: "spin""#,
        beside: r#"Sprite(frame: "art/0"), Collider, Platformer(axis: "back", jump: "jump", mirror: false)"#, cases: &[
        r#"clip: "spin" -> "flap""#, r#"moving: None -> "flap""#, r#"rising: None -> "flap""#, r#"falling: None -> "flap""#,
        "speed: 1 -> 2.5", r#"fade: 0 -> 0.2 | moving: "flap""#, "mirror: false -> true",
    ], ..PLAIN },
    Trial { component: "AnimationGraph", given: r#"graph: "flaps""#, beside: r#"Sprite, Animator(clip: "spin")"#,
        cases: &[r#"graph: "flaps" -> "hurries""#], ..PLAIN },
    Trial { component: "Material", given: r#"name: "wave""#, cases: &[
        r#"name: None -> "outline""#, r#"name: "wave" -> None"#, "amplitude: 3 -> 9", "vertical: false -> true",
        r##"color: "#ffffff" -> "#ff000080" | name: "outline""##, r#"palette: "art/0" -> "art/1" | name: "palette_swap""#,
    ], ..PLAIN },
    Trial { component: "Mask", given: "shape: Circle", around: &[("captive", (110, 100))], cases: &[
        "shape: Circle -> Sprite", "shape.radius: 32 -> 9", "shape.size: (64, 64) -> (9, 20)", "shape.corner: 0 -> 5",
        "offset: (0, 0) -> (4, 5)", "softness: 0 -> 3", "outside: false -> true", "show_sprite: true -> false",
    ], ..PLAIN },
    Trial { component: "FullScreen", beside: r#"Material(name: "wave")"#, around: &[("filter", (0, 0))],
        cases: &["order: 0 -> 2", "over_screens: false -> true"], ..PLAIN },
    Trial { component: "Emitter", given: r#"effect: "smoke""#,
        cases: &[r#"effect: "smoke" -> "sparks""#, "rate: 30 -> 70", "offset: (0, 0) -> (9, 4)"], ..PLAIN },
    Trial { component: "Skeleton", given: r#"rig: "arm", fade: 0"#, beside: "Sprite, Body(velocity: (-20, 0))", around: GOALS, cases: &[
        r#"rig: "arm" -> "stick""#, r#"clip: None -> "wave""#, r#"skin: None -> "gold""#, r#"speed: 1 -> 2 | clip: "wave""#,
        "mirror: false -> true", r#"aim_at: [] -> ["other"]"#, r#"aim_range: 400 -> 20 | aim_at: ["other"]"#,
        r#"layer: None -> "far""#, "order: 0 -> -5", r##"tint: "#ffffff" -> "#00ff0080""##, "glow: 0 -> 1",
    ] },
    Trial { component: "Skeleton", given: r#"rig: "arm", clip: "wave""#, around: &[("prompter", (0, 0))], cases: &["fade: 0.15 -> 0.5"], ..PLAIN },
    Trial { component: "OnBone", given: r#"bone: "upper""#, around: &[("puppet", (60, 60))], cases: &[r#"bone: "upper" -> "lower""#], ..PLAIN },
    Trial { component: "Chain", around: &[("goal", (80, 104))], cases: &[
        r#"frame: None -> "art/1""#, r#"layer: None -> "ranked""#, "anchor: (0, 0) -> (3, 4)", "links: 8 -> 12", "length: 48 -> 20",
        "width: 6 -> 3", "taper: 0.5 -> 2", "rest: 180 -> 20", "stiffness: 0.1 -> 0.7", "damping: 4 -> 1",
        "gravity: (0, 400) -> (50, 0)", r##"tint: "#ffffff" -> "#00ff00""##, r#"avoids: [] -> ["enemy"]"#,
    ], ..PLAIN },
    Trial { component: "Line", given: "points: [(0, 0), (40, 0), (40, 30)]", cases: &[
        "closed: false -> true", "smooth: false -> true", "width: 4 -> 9", "taper: 1 -> 0.2", "join: Round -> Bevel",
        "cap: Round -> Square", "dash: 0 -> 20", "gap: 0 -> 5 | dash: 20", r#"frame: None -> "art/1""#,
        r#"stretch: false -> true | frame: "art/1""#, r#"scroll: 0 -> 20 | frame: "art/1""#,
        r##"tint: "#ffffff" -> "#00ff0080""##, r#"layer: None -> "far""#, "order: 0 -> -5", "additive: false -> true",
    ], ..PLAIN },
    Trial { component: "Trail", given: "seconds: 0.1", beside: "Sprite, Body(velocity: (60, 0))", cases: &[
        "seconds: 0.1 -> 0.05", "emitting: true -> false", "offset: (0, 0) -> (3, 4)", "width: 8 -> 3", "taper: 0 -> 1",
        "fade: true -> false", r#"frame: None -> "art/1""#, r#"stretch: true -> false | frame: "art/1""#,
        r##"tint: "#ffffff" -> "#00ff0080""##, r#"layer: None -> "ranked""#, "order: 0 -> 5", "additive: false -> true",
    ], ..PLAIN },
    Trial { component: "Beam", around: &[("goal", (200, 100)), ("other", (100, 20))], cases: &[
        "offset: (0, 0) -> (3, 4)", "to: (200, 0) -> (0, 50)", "world: false -> true", r#"target: [] -> ["goal"]"#,
        "blocked: true -> false", r#"mask: [] -> ["enemy"]"#, "width: 8 -> 3", "taper: 1 -> 0.2", "cap: Round -> Butt", r#"frame: None -> "art/1""#,
        r#"stretch: false -> true | frame: "art/1""#, r#"scroll: 0 -> 20 | frame: "art/1""#,
        r#"start_frame: None -> "art/1""#, r#"end_frame: None -> "art/1""#, r#"end_scale: 1 -> 2 | end_frame: "art/1""#,
        r##"tint: "#ffffff" -> "#00ff0080""##, r#"layer: None -> "far""#, "order: 0 -> -5", "additive: false -> true",
    ], ..PLAIN },
    Trial { component: "Polygon", beside: "Sprite, Collider(shape: Chain(points: [(0, 0), (40, 9)]))", cases: &[
        "depth: 128 -> 20", "antialias: true -> false", r#"frame: None -> "art/1""#,
        r#"frame_scale: (1, 1) -> (2, 3) | frame: "art/1""#, r#"frame_offset: (0, 0) -> (3, 4) | frame: "art/1""#,
        r#"scroll: (0, 0) -> (9, 4) | frame: "art/1""#,
        r##"tint: "#ffffff" -> "#00ff0080""##, r#"layer: None -> "far""#, "order: 0 -> -5", "additive: false -> true",
    ], ..PLAIN },
    Trial { component: "Circle", cases: &[
        "radius: 16 -> 9", "thickness: 0 -> 3", "start: 0 -> 40", "sweep: 360 -> -90", "taper: 1 -> 0.2 | sweep: 20",
        "round_ends: false -> true | sweep: 90, thickness: 3", "offset: (0, 0) -> (3, 4)", r#"frame: None -> "art/1""#,
        r##"end_tint: "#ffffff" -> "#00ff00" | sweep: 20, thickness: 3"##,
        r##"tint: "#ffffff" -> "#00ff0080""##, r#"layer: None -> "far""#, "order: 0 -> -5", "additive: false -> true",
    ], ..PLAIN },
    Trial { component: "Rectangle", cases: &[
        "size: (32, 32) -> (9, 50)", "radius: 0 -> 4", "thickness: 0 -> 3", "offset: (0, 0) -> (3, 4)", r#"frame: None -> "art/1""#,
        r##"tint: "#ffffff" -> "#00ff0080""##, r#"layer: None -> "far""#, "order: 0 -> -5", "additive: false -> true",
    ], ..PLAIN },
    Trial { component: "TiledSprite", given: r#"frame: "art/0""#, cases: &[
        r#"frame: "art/0" -> "art/1""#, "size: (64, 64) -> (9, 50)", "offset: (0, 0) -> (3, 4)",
        r#"frame_scale: (1, 1) -> (2, 3) | frame: "art/1""#, r#"frame_offset: (0, 0) -> (3, 4) | frame: "art/1""#,
        r#"scroll: (0, 0) -> (9, 4) | frame: "art/1""#,
        r##"tint: "#ffffff" -> "#00ff0080""##, r#"layer: None -> "far""#, "order: 0 -> -5", "additive: false -> true",
    ], ..PLAIN },
    Trial { component: "TopDown", given: r#"axis: "back""#, cases: &[
        r#"axis: "back" -> "move""#, "speed: 200 -> 30", "acceleration: 0 -> 100", "face: false -> true", "edges: Stop -> Wrap",
    ], ..PLAIN },
    Trial { component: "DragMove", given: "gain: 5", cases: &["gain: 1 -> 0.3", "max_speed: 3000 -> 20", "edges: Stop -> Ignore"], ..PLAIN },
    Trial { component: "Platformer", given: r#"axis: "back", jump: "jump", speed: 30"#, beside: "Sprite, Collider", cases: &[
        r#"axis: "back" -> "move""#, r#"jump: "jump" -> "pause""#, "speed: 160 -> 40", "acceleration: 1600 -> 100",
        "air_control: 0.7 -> 0.1", "jump_height: 64 -> 30", "tap_height: 20 -> 50", "jump_time: 0.38 -> 0.6", "max_fall: 600 -> 90",
        "coyote_time: 0 -> 1 | speed: 140", "jump_buffer: 0 -> 0.5", "air_jumps: 0 -> 2 | jump_height: 300, tap_height: 100", "edges: Ignore -> Stop | speed: 160",
        "mirror: true -> false",
    ], ..PLAIN },
    Trial { component: "Platformer", given: r#"axis: "move", jump: "jump""#, beside: "Sprite, Collider", around: &[("ramp", (170, 192))],
        cases: &["max_slope: 50 -> 10"] },
    Trial { component: "Body", given: "velocity: (90, 0), gravity: (0, 900)", beside: "Sprite, Collider", around: &[("ramp", (170, 192))],
        cases: &["max_slope: 50 -> 10"] },
    Trial { component: "Platformer", given: r#"axis: "move", jump: "jump""#, ..PUSHER },
    Trial { component: "TopDown", given: r#"axis: "move""#, ..PUSHER },
    Trial { component: "Patrol", ..PUSHER },
    Trial { component: "Chase", given: r#"target: ["goal"]"#, ..PUSHER },
    Trial { component: "Projectile", beside: r#"Sprite, Collider(mask: ["enemy"]), Damage"#,
        around: &[("goal", (200, 100)), ("other", (100, 20))], cases: &[
        "speed: 400 -> 50", "acceleration: 0 -> 300", "max_speed: 5000 -> 410 | acceleration: 900", "turn: 0 -> 90",
        r#"homing: [] -> ["other"]"#, r#"homing_turn: 180 -> 900 | homing: ["other"]"#, "pierce: 0 -> 3",
        "walls: Destroy -> Bounce | pierce: 9",
    ], ..PLAIN },
    Trial { component: "Body", given: "velocity: (-90, 0)", beside: "Sprite, Collider", cases: &[
        "velocity: (-90, 0) -> (5, 20)", "spin: 0 -> 90", "gravity: (0, 0) -> (0, 500)", "drag: 0 -> 2",
        "bounce: 0 -> 0.8 | gravity: (0, 900)", "friction: 0 -> 400 | gravity: (0, 900)", "edges: Ignore -> Bounce",
    ], ..PLAIN },
    Trial { component: "Path", given: "points: [(30, 0), (30, 30)]",
        cases: &["speed: 80 -> 20", "repeat: PingPong -> Loop", "smooth: false -> true", "face: false -> true"], ..PLAIN },
    Trial { component: "Sine", cases: &["amplitude: (0, 16) -> (9, 0)", "period: 2 -> 0.7", "phase: 0 -> 90"], ..PLAIN },
    Trial { component: "Orbit", around: GOALS,
        cases: &[r#"around: [] -> ["goal"]"#, "radius: 64 -> 10", "speed: 90 -> -200", "face: false -> true"], ..PLAIN },
    Trial { component: "Patrol", beside: "Sprite, Collider, Body(gravity: (0, 2000))", cases: &[
        "speed: 40 -> -70", "distance: 0 -> 10", "ledges: true -> false | speed: -90", "mirror: true -> false | speed: -40",
    ], ..PLAIN },
    Trial { component: "Magnet", given: r#"target: ["other"], radius: 500"#, around: GOALS, cases: &[
        r#"target: ["other"] -> ["goal"]"#, "radius: 500 -> 10", "acceleration: 1200 -> 50", "max_speed: 600 -> 20",
    ], ..PLAIN },
    Trial { component: "Chase", given: r#"target: ["goal"]"#, beside: "Sprite, Collider(shape: Circle(radius: 4))",
        around: &[("goal", (400, 100)), ("other", (400, 170)), ("chaser", (104, 102))], cases: &[
        r#"target: ["it"] -> ["other"] | around_walls: true, speed: 300"#, "speed: 60 -> 150", "acceleration: 600 -> 20",
        "range: 0 -> 50", "separation: 0 -> 30", "around_walls: false -> true | speed: 300", "face: false -> true | around_walls: true",
    ] },
    Trial { component: "Collider", given: r#"mask: ["enemy"]"#, beside: "Sprite, Damage, Health(max: 9), Body(velocity: (200, 0))",
        around: &[("goal", (180, 100)), ("goal", (220, 125)), ("spikes", (250, 100))], cases: &[
        "shape: Circle -> Box | offset: (0, 9.5)", "shape.radius: 8 -> 30", "shape.size: (16, 16) -> (10, 60)", "offset: (0, 0) -> (0, 25)",
        r#"layers: [] -> ["player"]"#, r#"mask: [] -> ["enemy"]"#, "blocked: true -> false",
        "shape.extent: (16, 32) -> (10, 60)", "shape: Circle -> Capsule | offset: (0, 4)", "angle: 0 -> 90 | shape: Box(size: (60, 4))",
    ] },
    Trial { component: "Collider", given: r#"mask: ["enemy"], shape: Box(size: (90, 4))"#, beside: "Sprite, Damage, Body(spin: 200)",
        around: &[("goal", (100, 140)), ("goal", (140, 100))], cases: &["turns: false -> true"] },
    Trial {
        component: "Solid", beside: "Sprite, Collider", around: &[("ball", (100, 150)), ("roller", (97, 60))], given: "",
        cases: &["one_way: false -> true", "friction: 0.6 -> 0", "bounce: 0 -> 0.9"],
    },
    Trial { component: "Solid", beside: "Collider", around: LAMP, given: "", cases: &["shadows: true -> false"] },
    Trial { component: "ShadowCaster", beside: "Collider", around: LAMP, given: "", cases: &["scale: 1 -> 0.5"] },
    Trial { component: "Light", cases: &[
        "kind: Point -> Cone", "kind.angle: 0 -> 40", "kind.arc: 60 -> 20", "kind.edge: 0.3 -> 1", "kind.heading: 60 -> 10",
        "kind.length: 48 -> 9", "kind.sweep: 140 -> 20 | from_hour: 6", "radius: 150 -> 20", r##"color: "#ffffff" -> "#ff8800""##,
        "intensity: 1 -> 2", "falloff: 2 -> 0", "offset: (0, 0) -> (3, 4)", "height: 40 -> 4", "flicker: 0 -> 0.5",
        "flicker_rate: 8 -> 2 | flicker: 0.5", "shadows: false -> true", "softness: 6 -> 20", "depth: 24 -> 2 | shadows: true",
        "from_hour: 0 -> 20", "to_hour: 24 -> 2",
    ], ..PLAIN },
    Trial { component: "Health", given: "max: 3", beside: r#"Sprite, Collider(layers: ["player"])"#, around: &[("spikes", (100, 100))], cases: &[
        "max: 3 -> 2", "invulnerable: 0 -> 0.5", r##"flash: "#ffffff" -> "#ff0000""##, "destroy: true -> false", r#"value: None -> "b""#,
    ] },
    Trial { component: "Damage", beside: r#"Sprite, Collider(mask: ["enemy"])"#, around: &[("goal", (104, 100))],
        cases: &["amount: 1 -> 7", "cooldown: 0 -> 0.2", "knockback: 0 -> 90"], ..PLAIN },
    Trial { component: "Stats", given: "speed: 0.5",
        beside: r#"Sprite, Chase(target: ["goal"]), Collider(layers: ["player"], mask: ["enemy"]), Damage, Health(max: 50), Spawner(prefab: "dot", every: 0.3)"#,
        around: &[("goal", (120, 100)), ("spikes", (100, 100)), ("gem", (100, 10))], cases: &[
        "speed: 0.5 -> 2", "damage: 1 -> 3", "fire_rate: 1 -> 2", "armor: 0 -> 0.5", "reach: 1 -> 4",
    ] },
    Trial { component: "Lifetime", cases: &["seconds: 1 -> 0.3", "fade: 0 -> 0.5"], ..PLAIN },
    Trial { component: "OffScreen", given: "margin: 0", beside: "Sprite, Body(velocity: (-100, 0))", cases: &["margin: 500 -> 5"], ..PLAIN },
    Trial { component: "Spawner", given: r#"prefab: "dot", every: 0.3"#, around: GOALS, cases: &[
        r#"prefab: "dot" -> "ball""#, "every: 0.3 -> 0.05", "delay: 0.2 -> 0.6", "volleys: 0 -> 2", "max_alive: 0 -> 1",
        r#"action: None -> "jump""#, "sweep: 0 -> 30 | pattern: (radius: 9)", "pattern.count: 1 -> 3", "pattern.angle: 0 -> 40",
        "pattern.arc: 0 -> 90", "pattern.jitter: 0 -> 50", r#"pattern.aim: [] -> ["other"]"#, "pattern.offset: (0, 0) -> (4, 4)",
        "pattern.radius: 0 -> 20", "pattern.area: (0, 0) -> (30, 30)", "pattern.speed: 0 -> 60", "pattern.extra_speed: 0 -> 60",
        "pattern.face: false -> true",
    ], ..PLAIN },
    Trial { component: "Pickup", given: r#"value: "b""#, beside: r#"Sprite, Collider(mask: ["enemy"])"#, around: &[("goal", (100, 100))], cases: &[
        r#"value: "b" -> "c""#, "amount: 1 -> -4", "heal: 0 -> 5", r#"item: None -> "coin""#, r#"count: 1 -> 9 | item: "coin""#,
    ] },
    Trial { component: "Inventory", beside: r#"Sprite, Collider(layers: ["player"])"#, around: &[("purse", (100, 100))],
        cases: &["slots: 1 -> 2"], ..PLAIN },
    Trial { component: "Variables", given: r#"values: [(value: "ammo", start: 4)]"#, beside: r#"Sprite, Script(name: "counts")"#, ..PLAIN },
    Trial { component: "Draggable", beside: r#"Sprite(layer: "ranked"), Collider"#, around: GOALS, cases: &[
        "along: Both -> X", "snap: (0, 0) -> (30, 30)", "snap_offset: (0, 0) -> (7, 7) | snap: (30, 30)", "hold: 0 -> 0.5",
        r#"onto: [] -> ["goal"]"#, "returns: false -> true", "lift: 1000 -> 0",
    ], ..PLAIN },
    Trial { component: "PanZoom", cases: &[
        "pan: true -> false", "min_zoom: 0.5 -> 0.9", "max_zoom: 3 -> 1.2", "wheel: 1.15 -> 1.05", "glide: 0.12 -> 0.5",
    ], ..PLAIN },
    Trial { component: "Label", given: r#"text: "a b""#, around: GOALS, cases: &[
        r#"text: "a b" -> "the longer {a}""#, r#"style: None -> "big""#, "offset: (0, 0) -> (3, 4)", r##"color: None -> "#ff0000""##,
        "width: 0 -> 12", r#"layer: None -> "main""#,
    ], ..PLAIN },
    Trial { component: "Bar", beside: "Sprite, Health", around: GOALS, cases: &[
        "size: (24, 4) -> (9, 9)", "offset: (0, -16) -> (3, 4)", r#"style: None -> "big""#, r##"color: None -> "#ff0000""##,
        r##"fill: None -> "#ff0000""##, "hide_full: false -> true", r#"value: None -> "b""#, "amount: None -> 0.5",
        "full: 1 -> 4 | amount: 1", r#"of: None -> "a" | amount: 9"#, r#"layer: None -> "main""#,
    ], ..PLAIN },
    Trial { component: "Script", given: r#"name: "walks""#, ..PLAIN },
    Trial {
        component: "RigidBody", beside: "Sprite, Collider", around: &[("raft", (103, 140))], given: "",
        cases: &[
            "density: 1 -> 9", "mass: 0 -> 5", "friction: 0.6 -> 0", "bounce: 0 -> 0.8", "damping: 0 -> 3",
            "spin_damping: 0 -> 3 | spin: 90", "rolling_resistance: 0 -> 0.5 | velocity: (200, 0)",
            "gravity_scale: 1 -> 0.2", "velocity: (0, 0) -> (50, -90)", "spin: 0 -> 90", "fixed_rotation: false -> true",
            "kinematic: false -> true", "sensor: false -> true", "bullet: false -> true | velocity: (0, 6000)",
            r#"ignores: [] -> ["enemy"]"#, "sleeps: true -> false | gravity_scale: 0, velocity: (1, 0)",
        ],
    },
    Trial {
        component: "HingeJoint", given: "to: World", beside: "Sprite, Collider, RigidBody(velocity: (60, -90), spin: 200)", around: BUOYS,
        cases: &[
            "to: World -> Auto", r#"to.tags: ["buoy"] -> ["raft"]"#, "anchor: (0, 0) -> (5, 3)", "break_force: 0 -> 1",
            "collide: false -> true | to: Auto", "limited: false -> true", "lower: -45 -> 20 | limited: true", "upper: 45 -> 5 | limited: true",
            "motor_speed: 0 -> 90 | motor_torque: 900", "motor_torque: 0 -> 900", "frequency: 0 -> 2",
            "damping: 0.7 -> 0.1 | frequency: 2", "break_torque: 0 -> 1 | motor_torque: 900",
        ],
    },
    Trial {
        component: "SliderJoint", given: "to: World", beside: "Sprite, Collider, RigidBody(velocity: (60, -90), spin: 200)", around: BUOYS,
        cases: &[
            "to: World -> Auto", r#"to.tags: ["buoy"] -> ["raft"]"#, "anchor: (0, 0) -> (5, 3)", "break_force: 0 -> 1",
            "collide: false -> true | to: Auto", "axis: 0 -> 40", "limited: false -> true | axis: 90",
            "lower: -32 -> 9 | limited: true", "upper: 32 -> 1 | limited: true, axis: 90",
            "motor_speed: 0 -> 90 | motor_force: 900", "motor_force: 0 -> 900", "frequency: 0 -> 2",
            "damping: 0.7 -> 0.1 | frequency: 2", "break_torque: 0 -> 1",
        ],
    },
    Trial {
        component: "DistanceJoint", given: "to: World", beside: "Sprite, Collider, RigidBody(velocity: (60, -90), spin: 200)", around: BUOYS,
        cases: &[
            "to: World -> Auto", r#"to.tags: ["buoy"] -> ["raft"]"#, "anchor: (0, 0) -> (5, 3)", "break_force: 0 -> 1",
            "collide: false -> true | to: Auto, end: (0, -6)", "end: (0, -64) -> (30, -9)", "length: 0 -> 30",
            "rope: false -> true",
        ],
    },
    Trial {
        component: "SpringJoint", given: "to: World", beside: "Sprite, Collider, RigidBody(velocity: (60, -90), spin: 200)", around: BUOYS,
        cases: &[
            "to: World -> Auto", r#"to.tags: ["buoy"] -> ["raft"]"#, "anchor: (0, 0) -> (5, 3)", "break_force: 0 -> 1",
            "collide: false -> true | to: Auto, end: (0, -6)", "end: (0, -64) -> (30, -9)", "length: 0 -> 30",
            "frequency: 2 -> 5", "damping: 0.3 -> 2", "min_length: 0 -> 70", "max_length: 0 -> 65",
        ],
    },
    Trial {
        component: "WeldJoint", given: "to: World", beside: "Sprite, Collider, RigidBody(velocity: (60, -90), spin: 200)", around: BUOYS,
        cases: &[
            "to: World -> Auto", r#"to.tags: ["buoy"] -> ["raft"]"#, "anchor: (0, 0) -> (5, 3)", "break_force: 0 -> 1",
            "collide: false -> true | to: Auto", "frequency: 0 -> 2", "damping: 0.7 -> 0.1 | frequency: 2", "break_torque: 0 -> 1",
        ],
    },
    Trial {
        component: "WheelJoint", given: "to: World", beside: "Sprite, Collider, RigidBody(velocity: (60, -90), spin: 200)", around: BUOYS,
        cases: &[
            "to: World -> Auto", r#"to.tags: ["buoy"] -> ["raft"]"#, "anchor: (0, 0) -> (5, 3)", "break_force: 0 -> 1",
            "collide: false -> true | to: Auto", "axis: 90 -> 30", "frequency: 4 -> 1", "damping: 0.7 -> 0.1",
            "travel: 0 -> 2 | frequency: 1", "motor_speed: 0 -> 90 | motor_torque: 900", "motor_torque: 0 -> 900",
        ],
    },
    Trial {
        component: "DragJoint", given: "", beside: "Sprite, Collider, RigidBody(velocity: (60, -90), spin: 200)", around: BUOYS,
        cases: &[
            "anchor: (0, 0) -> (5, 3)", "target: (0, 0) -> (30, 0)", "frequency: 6 -> 1", "damping: 1 -> 0.1",
            "max_force: 0 -> 50", "break_force: 0 -> 1",
        ],
    },
];

/// The fields that cannot change, for each of which `check` gives the reason.
const FIXED: &[&str] = &[
    "Path.points",
    "Material.follow",
    "Line.points",
    "Line.widths",
    "Line.colors",
    "Trail.widths",
    "Trail.colors",
    "Polygon.points",
    "Polygon.edges",
    "Variables.values",
    "Script.name",
    "Collider.more",
    "Collider.shape.Polygon.points",
    "Collider.shape.Chain.points",
    "Collider.shape.closed",
];

const SETTINGS: &str = r#"axes: [(name: "move", right: [Right]), (name: "back", left: [Right])], styles: [(name: "big", size: 20)],"#;
const FILES: &[(&str, &str)] = &[
    ("settings", SETTINGS),
    (
        "tilesets/art.ron",
        r#"(image: "assets/strip.png", clips: [
            (name: "spin", frames: ["art/0", "art/1"], seconds: 0.1), (name: "flap", frames: ["art/2", "art/3"], seconds: 0.1),
        ])"#,
    ),
    ("effects/smoke.ron", "()"),
    (
        "rigs/arm.ron",
        r#"(bones: [(name: "upper", position: (4, 0)), (name: "lower", parent: "upper", position: (20, 0))],
        slots: [(name: "s", bone: "lower", attachments: [(frame: "art/0"), (skin: "gold", frame: "art/1")])],
        constraints: [(bone: "lower", kind: LookAt)],
        clips: [(name: "wave", bones: [(bone: "upper", rotation: [(at: 0, value: 0), (at: 1, value: 90)])]), (name: "jab", seconds: 0.2, repeat: Once)])"#,
    ),
    (
        "rigs/stick.ron",
        r#"(bones: [(name: "upper")], slots: [(name: "s", bone: "upper", attachments: [(frame: "art/2")])])"#,
    ),
    (
        "prefabs/prompter.ron",
        r#"(rules: [(on: Timer(every: 0.5), then: [Animate(clip: "jab", who: All(tags: ["it"]))])])"#,
    ),
    (
        "prefabs/puppet.ron",
        r#"(components: [Skeleton(rig: "arm", clip: "wave")], rules: [(on: Start, then: [Attach(to: Me, who: Nearest(tags: ["it"]))])])"#,
    ),
    ("graphs/flaps.ron", r#"(states: [(name: "a", flipbook: "flap")])"#),
    ("graphs/hurries.ron", r#"(states: [(name: "a", flipbook: "flap", speed: 2)])"#),
    ("prefabs/filter.ron", r#"(components: [Material(name: "plain"), FullScreen(order: 1)])"#),
    ("effects/sparks.ron", "(speed: 20)"),
    ("scripts/walks.tick", "on tick { move_by((1, 0)) }"),
    ("scripts/counts.tick", "on tick { c = self.ammo }"),
    ("prefabs/dot.ron", "(components: [Sprite, Body])"),
    ("prefabs/ball.ron", "(components: [Sprite, Collider, Body(velocity: (0, -90))])"),
    ("prefabs/buoy.ron", r#"(tags: ["buoy"], components: [Sprite, Collider, RigidBody(gravity_scale: 0)])"#),
    (
        "prefabs/raft.ron",
        r#"(tags: ["raft"], components: [Sprite, Collider(layers: ["enemy"]), RigidBody(gravity_scale: 0)])"#,
    ),
    (
        "prefabs/captive.ron",
        r#"(components: [Sprite], rules: [(on: Start, then: [Attach(to: Nearest(tags: ["it"]))])])"#,
    ),
    ("prefabs/lamp.ron", "(components: [Light(shadows: true)])"),
    ("prefabs/candle.ron", "(components: [Light])"),
    ("prefabs/roller.ron", "(components: [Sprite, Collider, RigidBody])"),
    (
        "prefabs/ramp.ron",
        "(components: [Solid, Collider(shape: Polygon(points: [(0, 0), (60, -35), (60, 0)]))])",
    ),
    (
        "prefabs/loose.ron",
        "(components: [Sprite, Collider(shape: Box(size: (16, 60))), RigidBody(gravity_scale: 0, damping: 3)])",
    ),
    ("prefabs/other.ron", r#"(tags: ["other"], components: [Sprite])"#),
    ("prefabs/bystander.ron", r#"(components: [Sprite(layer: "crowd")])"#),
    ("prefabs/chaser.ron", r#"(components: [Sprite, Chase(target: ["goal"], separation: 30)])"#),
    ("prefabs/gem.ron", r#"(components: [Sprite, Magnet(target: ["it"], radius: 40)])"#),
    ("prefabs/spikes.ron", r#"(components: [Collider(mask: ["player"]), Damage(cooldown: 0.2)])"#),
    (
        "prefabs/purse.ron",
        r#"(components: [Sprite, Collider(mask: ["player"]), Pickup(item: "coin", count: 70)])"#,
    ),
    (
        "prefabs/goal.ron",
        r#"(
            tags: ["goal"],
            components: [Sprite(layer: "ranked"), Collider(layers: ["enemy"]), Body, Inventory, Health(max: 100, value: "a")],
            rules: [(on: Start, then: [Hurt(amount: 20, who: Me)])],
        )"#,
    ),
];

/// A floor from x = 32 at y = 192, with a wall at x = 288 that can be passed above.
const MAP: &str = r#"(tile_set: "ground", solid: true, visible: false, size: (40, 13), rows: [
    "", "", "", "", ".*18 0", ".*18 0", ".*18 0", ".*18 0", ".*18 0", ".*18 0", ".*18 0", ".*18 0", ".*2 0*38",
])"#;

/// A field as a file gives it. A pattern's fields show only on several spawns that are spread out.
fn given(field: &str, value: &str) -> (String, String) {
    let (key, value) = match field.split_once('.') {
        Some(("shape", "radius")) => ("shape", format!("Circle(radius: {value})")),
        Some(("shape", "size")) => ("shape", format!("Box(size: {value})")),
        Some(("shape", "corner")) => ("shape", format!("Box(corner: {value})")),
        Some(("shape", "extent")) => ("shape", format!("Capsule(extent: {value})")),
        Some(("kind", own @ ("angle" | "arc" | "edge"))) => ("kind", format!("Cone({own}: {value})")),
        Some(("kind", own @ ("heading" | "length" | "sweep"))) => ("kind", format!("Sun({own}: {value})")),
        Some(("to", "tags")) => ("to", format!("Nearest(tags: {value})")),
        Some((record, own)) => {
            let others =
                [("count", "2"), ("radius", "9"), ("angle", "15")].into_iter().filter(|(key, _)| *key != own);
            (
                record,
                format!(
                    "({own}: {value}{})",
                    String::from_iter(others.map(|(key, it)| format!(", {key}: {it}")))
                ),
            )
        }
        None => (field, value.to_owned()),
    };
    (key.to_owned(), format!("{key}: {value}"))
}

fn scene(trial: &Trial, more: &str, field: &str, baked: &str, written: Option<&str>) -> String {
    let (key, own) = given(field, baked);
    // Commas within brackets are followed by no key.
    let is_key = |part: &str| {
        part.split_once(": ").is_some_and(|(key, _)| key.chars().all(|c| c == '_' || c.is_lowercase()))
    };
    let mut fields = vec![own];
    for list in [more, trial.given].into_iter().filter(|list| !list.is_empty()) {
        let mut parts: Vec<String> = Vec::new();
        for part in list.split(", ") {
            match parts.last_mut() {
                Some(last) if !is_key(part) || last.matches('(').count() > last.matches(')').count() => {
                    *last += &format!(", {part}")
                }
                _ => parts.push(part.to_owned()),
            }
        }
        parts.retain(|part| {
            !part.starts_with(&format!("{key}:"))
                && fields.iter().all(|it| it.split(':').next() != part.split(':').next())
        });
        fields.extend(parts);
    }
    let Trial { component, beside, .. } = trial;
    let rule =
        written.map(|to| format!(r#"(on: Start, then: [SetField(field: "{component}.{field}", to: {to})])"#));
    let day = if *component == "Light" { "day: (looks: [])," } else { "" };
    let around =
        trial.around.iter().map(|(prefab, at)| format!(r#"(prefab: "{prefab}", position: {at:?}),"#));
    format!(
        r#"({day} tile_maps: [{MAP}], entities: [
            (position: (100, 100), tags: ["it"], components: [{component}({}), {beside}], rules: [{}]), {}
        ])"#,
        fields.join(", "),
        rule.unwrap_or_default(),
        String::from_iter(around),
    )
}

/// Makes a case's change as a tool does, if the field is one that a pool can begin to store in play.
fn tune(game: &mut Game, case: &str) -> bool {
    let (field, values) = case.split(" | ").next().unwrap().split_once(": ").unwrap();
    let to = values.split_once(" -> ").unwrap().1.trim_matches(['(', ')']);
    let replay = Replay::from_text(&format!("set {field} of it to {to}")).unwrap_or_default();
    replay.tweaks().any(|tweak| game.tweak(tweak).is_ok())
}

/// All that a player could see in each step. Part of the way through, the game goes on from a snapshot.
fn played(mut games: [Game; 2], scene: &str) -> Vec<String> {
    let seen = (0..100).map(|step| {
        if step == 3 {
            let snapshot = games[0].snapshot();
            games[1].restore(&snapshot).unwrap();
            games.reverse();
        }
        // A finger drags the entity and flicks it, and then the wheel turns each way.
        let position = Vec2::splat(100.0) + Vec2::new(5.0, 1.0) * (step - 4) as f32;
        let pointer = match step {
            4 => Some(InputEvent::Pointer { id: 0, phase: PointerPhase::Down, position }),
            5..40 => Some(InputEvent::Pointer { id: 0, phase: PointerPhase::Move, position }),
            40 => Some(InputEvent::Pointer { id: 0, phase: PointerPhase::Up, position }),
            55..60 => Some(InputEvent::Wheel(-2.0)),
            70..85 => Some(InputEvent::Wheel(2.0)),
            _ => None,
        };
        for game in games.iter_mut().take(if step < 3 { 2 } else { 1 }) {
            game.input(InputEvent::Button { button: Button::Right, down: true });
            game.input(InputEvent::Button {
                button: Button::Space,
                down: matches!(step, 15..17 | 42..44 | 50..70),
            });
            pointer.into_iter().for_each(|event| game.input(event));
            assert_eq!(alloc::measure(|| _ = game.step_frame(&mut ())).engine, 0, "{scene} allocated");
            assert_invariants(game);
        }
        let game = &mut games[0];
        let healths: Vec<_> =
            game.inspect(|world| world.entities(Tags::ALL).map(|it| world.health(it)).collect());
        let values = ["a", "b", "c", "coins"].map(|name| value(game, name));
        let list = game.draw_list();
        let first_mesh = list.world_batches.iter().position(|batch| batch.geometry == Geometry::Mesh);
        let values =
            (values, first_mesh, xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&list.mesh.vertices)));
        let LightList { lights, sun, rays, .. } = &list.lights;
        let rays = rays.iter().fold(0, |sum, ray| sum + u32::from(ray.near) + u32::from(ray.far));
        format!(
            "{lights:?} {sun:?} {rays} {healths:?} {values:?} {:?} {:?} {:?} {:?}",
            list.world, list.instances, list.shading, list.effects.now.materials
        )
    });
    seen.collect()
}

#[test]
fn a_written_field_plays_as_a_baked_one_in_every_system() {
    let (mut tried, mut wrong, mut tunable) = (Vec::new(), Vec::new(), 0);
    for trial in TRIALS {
        let (mut cases, mut scenes) = (Vec::new(), Vec::new());
        for case in trial.cases.iter().chain(&["enabled: true -> false", "enabled: false -> true"]) {
            let (change, more) = case.split_once(" | ").unwrap_or((case, ""));
            let (field, values) = change.split_once(": ").unwrap();
            let (first, other) = values.split_once(" -> ").unwrap();
            for (baked, written) in [(first, None), (other, None), (first, Some(other))] {
                scenes.push((
                    format!("scenes/s{}.ron", scenes.len()),
                    scene(trial, more, field, baked, written),
                ));
            }
            tried.push(format!("{}.{field}", trial.component));
            cases.push(format!("{}.{change}", trial.component));
        }
        let files =
            scenes.iter().map(|(path, text)| (path.as_str(), text.as_str())).chain(FILES.iter().copied());
        let pack = bake("()", &Vec::from_iter(files), &[]);
        for (at, case) in cases.iter().enumerate() {
            let start = |nth| {
                let scene = pack.scene_named(&format!("s{}", 3 * at + nth));
                Game::new(Arc::clone(&pack), Options { scene, ..Options::default() }).unwrap()
            };
            let [first, other, written] = [0, 1, 2].map(|nth| played([start(nth), start(nth)], case));
            let mut tuned = start(0);
            let is_tunable = tune(&mut tuned, case);
            tunable += usize::from(is_tunable);
            if is_tunable && played([tuned, start(0)], case) != other {
                wrong.push(format!(
                    "{case}: it plays otherwise when a tool sets it, so it must not be tunable"
                ));
            }
            if first == other {
                wrong.push(format!("{case}: the two values play alike, so this shows nothing"));
            } else if let Some(step) = (0..written.len()).find(|&step| written[step] != other[step]) {
                wrong.push(format!(
                    "{case}: in step {step}\n  written: {}\n  baked:   {}",
                    written[step], other[step]
                ));
            }
        }
    }
    for field in FieldCatalog::default().all() {
        assert_eq!(field.fixed.is_some(), FIXED.contains(&field.name.as_str()), "{}", field.name);
        if field.fixed.is_none() && !tried.contains(&field.name) {
            wrong.push(format!("{}: add a case for it", field.name));
        }
    }
    assert!(tunable > 20, "a tool could set only {tunable} of them");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
