//! Movers against walls of every shape, moving solids, gaps and rigid bodies.

mod characters;
mod chasers;
mod crushing;
mod doorways;
mod random;
mod slopes;

use glam::Vec2;
use tickloft_shared::game::Button;

use crate::play::Play;

/// Tiles of 16 px: 0 is solid, 1 is a polygon and 2 a slope that rise to the right, 3 is an L, and 4 rises gently.
const SHAPES: (&str, &str) = (
    "tilesets/shapes.ron",
    r#"(image: "assets/strip.png", size: (16, 16), tiles: [
        (tile: 1, shape: Polygon(points: [(0, 1), (1, 0), (1, 1)])),
        (tile: 2, shape: Slope(left: 0, right: 1)),
        (tile: 3, shape: Polygon(points: [(0, 0), (0.25, 0), (0.25, 0.5), (1, 0.5), (1, 1), (0, 1)])),
        (tile: 4, shape: Slope(left: 0, right: 0.5)),
    ])"#,
);

const PLATFORMER: &str = r#"Platformer(axis: "move", jump: "jump")"#;
const TOP_DOWN: &str = r#"TopDown(axis: "move", edges: Ignore)"#;
const BOX: &str = "Box(size: (12, 16))";
const CAPSULE: &str = "Capsule(extent: (12, 16))";
/// The four directions, each with the button that leads there.
const WAYS: [(Vec2, Button); 4] = [
    (Vec2::X, Button::Right),
    (Vec2::Y, Button::Down),
    (Vec2::NEG_X, Button::Left),
    (Vec2::NEG_Y, Button::Up),
];

/// A scene with a map at the origin, if it has any rows.
fn scene(rows: &[&str], entities: &[String]) -> String {
    let map = if rows.is_empty() {
        String::new()
    } else {
        format!(r#"(tile_set: "shapes", solid: true, rows: {rows:?})"#)
    };
    format!("(tile_maps: [{map}], entities: [{}])", entities.join(","))
}

fn level(rows: &[&str], entities: &[String]) -> Play {
    Play::new(&scene(rows, entities), &[SHAPES])
}

/// It counts crushes in `a`, landings in `b` and walls in `c`.
fn hero(at: impl Into<Vec2>, mover: &str, shape: &str) -> String {
    format!(
        r#"(tags: ["hero"], position: {}, components: [{mover}, Collider(shape: {shape})], rules: [
            (on: Crushed, then: [Add(value: "a")]), (on: Land, then: [Add(value: "b")]), (on: Wall, then: [Add(value: "c")])])"#,
        pair(at.into())
    )
}

/// `more` is further components.
fn solid(at: impl Into<Vec2>, collider: &str, more: &str) -> String {
    format!(
        r#"(tags: ["solid"], position: {}, components: [Collider(shape: {collider}), Solid, {more}])"#,
        pair(at.into())
    )
}

fn pair(vector: Vec2) -> String {
    format!("({:?}, {:?})", vector.x + 0.0, vector.y + 0.0)
}

fn block(size: impl Into<Vec2>) -> String {
    format!("Box(size: {})", pair(size.into().abs()))
}

/// The same rectangle as a polygon, which takes no fast path.
fn polygon_block(size: impl Into<Vec2>) -> String {
    let half = 0.5 * size.into();
    let corners = [-half, half.with_y(-half.y), half, half.with_x(-half.x)];
    format!("Polygon(points: [{}])", corners.map(pair).join(","))
}

fn track(play: &mut Play, steps: u32) -> Vec<Vec2> {
    play.watch(steps, |play| play.place("hero"))
}
