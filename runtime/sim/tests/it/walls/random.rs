//! Seeded rooms of random walls. The checks use plain geometry of their own, and share nothing with the engine.

use glam::{Vec2, vec2};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// How deep a mover may be in a wall, in pixels.
const ALLOWED: f32 = 0.15;
/// A closed room round the origin, with no face upright.
const ROOM: [Vec2; 7] = [
    vec2(-150.0, -60.0),
    vec2(-30.0, -130.0),
    vec2(140.0, -90.0),
    vec2(110.0, 10.0),
    vec2(150.0, 90.0),
    vec2(0.0, 130.0),
    vec2(-120.0, 100.0),
];

fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..outline.len()).map(|nth| (outline[nth], outline[(nth + 1) % outline.len()]))
}

fn encloses(outline: &[Vec2], point: Vec2) -> bool {
    let crosses = |&(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges(outline).filter(crosses).count() % 2 == 1
}

/// Whether an edge reaches into the box of 12 by 16 px, or the capsule in it, whose middle is at `at`.
fn cuts((a, b): (Vec2, Vec2), at: Vec2, is_capsule: bool) -> bool {
    let samples = (a.distance(b) * 20.0) as u32;
    (0..=samples).map(|nth| (a.lerp(b, nth as f32 / samples as f32) - at).abs()).any(|apart| match is_capsule
    {
        true => (apart - vec2(0.0, 2.0)).max(Vec2::ZERO).length() < 6.0 - ALLOWED,
        false => apart.cmplt(vec2(6.0, 8.0) - ALLOWED).all(),
    })
}

/// A star-shaped outline, often concave, at least 30 px from the origin.
fn rock() -> impl Strategy<Value = Vec<Vec2>> {
    (0.0..std::f32::consts::TAU, 65.0..110.0f32, prop::collection::vec(6.0..35.0f32, 3..9)).prop_map(
        |(bearing, far, radii)| {
            let turn = std::f32::consts::TAU / radii.len() as f32;
            let corner = |(nth, radius): (usize, &f32)| {
                Vec2::from_angle(bearing) * far
                    + Vec2::from_angle(bearing * 7.0 + turn * nth as f32) * *radius
            };
            radii.iter().enumerate().map(corner).collect()
        },
    )
}

fn points(outline: &[Vec2]) -> String {
    Vec::from_iter(outline.iter().map(|&point| pair(point))).join(",")
}

fn mover() -> impl Strategy<Value = String> {
    (0..4, prop::sample::select(vec![60, 240, 900, 20_000])).prop_map(|(kind, speed)| match kind {
        0 => format!(r#"TopDown(axis: "move", speed: {speed}, edges: Ignore)"#),
        1 => format!("Body(velocity: ({speed}, 70), bounce: 0.9, gravity: (0, 400))"),
        _ => format!(
            r#"Platformer(axis: "move", jump: "jump", speed: {speed}, acceleration: 0, air_jumps: 3)"#
        ),
    })
}

/// Plays with random buttons held, and looks after each step.
fn play_about(play: &mut Play, held: &[u8], mut look: impl FnMut(&mut Play)) {
    for bits in held {
        for (nth, button) in
            [Button::Left, Button::Right, Button::Up, Button::Down, Button::Space].into_iter().enumerate()
        {
            _ = if bits >> nth & 1 == 1 { play.press(button) } else { play.release(button) };
        }
        play.watch(20, &mut look);
    }
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(21),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    }
}

#[test]
fn a_mover_never_ends_inside_a_wall_or_crosses_one() {
    let held = prop::collection::vec(0..32u8, 12);
    proptest!(seeded(60), |(rocks in prop::collection::vec(rock(), 0..7), mover in mover(), is_capsule: bool, held in held)| {
        let mut entities = vec![hero(Vec2::ZERO, &mover, if is_capsule { CAPSULE } else { BOX })];
        entities.push(solid(Vec2::ZERO, &format!("Chain(points: [{}], closed: true)", points(&ROOM)), ""));
        entities.extend(rocks.iter().map(|rock| solid(Vec2::ZERO, &format!("Polygon(points: [{}])", points(rock)), "")));
        play_about(&mut level(&[], &entities), &held, |play| {
            let at = play.place("hero");
            assert!(encloses(&ROOM, at) && rocks.iter().all(|rock| !encloses(rock, at)), "tick {}: {at} is behind a wall", play.game.tick());
            let mut all = rocks.iter().flat_map(|rock| edges(rock)).chain(edges(&ROOM));
            assert!(!all.any(|edge| cuts(edge, at, is_capsule)), "tick {}: {at} is in a wall", play.game.tick());
        });
    });
}

#[test]
fn a_mover_never_ends_inside_a_tile_of_any_shape() {
    let cell = (prop::sample::select(vec![".", ".", ".", ".", ".", ".", "0", "1", "2", "3", "4"]), 0..8usize);
    let (cells, held) = (prop::collection::vec(cell, 100), prop::collection::vec(0..32u8, 12));
    proptest!(seeded(60), |(cells in cells, mover in mover(), is_capsule: bool, held in held)| {
        let (mut rows, mut outlines) = (vec![String::new(); 10], Vec::new());
        for (nth, &(tile, flips)) in cells.iter().enumerate() {
            let (x, y) = (nth % 10, nth / 10);
            let tile = if x % 9 == 0 || y % 9 == 0 { "0" } else if (4..6).contains(&x) && (4..6).contains(&y) { "." } else { tile };
            rows[y] += &format!("{tile}{} ", if tile == "." { "" } else { ["", "h", "v", "hv", "d", "hd", "vd", "hvd"][flips] });
            let corners: &[(f32, f32)] = match tile {
                "." => continue,
                "0" => &[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)],
                "3" => &[(0.0, 0.0), (0.25, 0.0), (0.25, 0.5), (1.0, 0.5), (1.0, 1.0), (0.0, 1.0)],
                "4" => &[(0.0, 1.0), (1.0, 0.5), (1.0, 1.0)],
                _ => &[(0.0, 1.0), (1.0, 0.0), (1.0, 1.0)],
            };
            outlines.push(Vec::from_iter(corners.iter().map(|&(a, b)| {
                let (a, b) = if flips & 4 == 0 { (a, b) } else { (b, a) };
                16.0 * vec2(x as f32 + if flips & 1 == 0 { a } else { 1.0 - a }, y as f32 + if flips & 2 == 0 { b } else { 1.0 - b })
            })));
        }
        let entities = [hero((80.0, 80.0), &mover, if is_capsule { CAPSULE } else { BOX })];
        play_about(&mut level(&Vec::from_iter(rows.iter().map(String::as_str)), &entities), &held, |play| {
            let at = play.place("hero");
            let mut near = outlines.iter().filter(|outline| outline[0].distance(at) < 40.0);
            let is_clear = near.all(|outline| !encloses(outline, at) && !edges(outline).any(|edge| cuts(edge, at, is_capsule)));
            assert!(is_clear && at == at.clamp(Vec2::splat(16.0), Vec2::splat(144.0)), "tick {}: {at} in {rows:#?}", play.game.tick());
        });
    });
}

#[test]
fn moving_solids_never_overlap_a_mover_or_put_it_through_a_wall() {
    let press = (rock(), any::<bool>(), prop::sample::select(vec![50, 300, 5000]));
    let (presses, held) = (prop::collection::vec(press, 1..4), prop::collection::vec(0..32u8, 10));
    proptest!(seeded(60), |(presses in presses, mover in mover(), is_capsule: bool, held in held)| {
        let mut entities = vec![hero(Vec2::ZERO, &mover, if is_capsule { CAPSULE } else { BOX })];
        let mut outlines = Vec::new();
        for (rock, is_upright, speed) in &presses {
            // Each sweeps across the room, and through its far wall.
            let (start, half) = (rock[0], vec2(15.0, 22.0));
            let path = format!("Path(points: [{}], speed: {speed})", pair(start * -3.0));
            let outline = match is_upright {
                true => vec![-half, half.with_y(-half.y), half, half.with_x(-half.x)],
                false => Vec::from_iter(rock.iter().map(|&corner| corner - start)),
            };
            let shape = if *is_upright { block(2.0 * half) } else { format!("Polygon(points: [{}])", points(&outline)) };
            entities.push(solid(start, &shape, &path));
            outlines.push(outline);
        }
        let room = ROOM.map(|corner| 0.4 * corner);
        entities.push(solid(Vec2::ZERO, &format!("Chain(points: [{}], closed: true)", points(&room)), ""));
        play_about(&mut level(&[], &entities), &held, |play| {
            let (at, tick) = (play.place("hero"), play.game.tick());
            assert!(encloses(&room, at) && !edges(&room).any(|edge| cuts(edge, at, is_capsule)), "tick {tick}: {at} is in the room's wall");
            for (outline, place) in outlines.iter().zip(play.places("solid")) {
                let is_clear = !encloses(outline, at - place) && !edges(outline).any(|edge| cuts(edge, at - place, is_capsule));
                assert!(is_clear, "tick {tick}: {at} is in the solid at {place}");
            }
        });
    });
}
