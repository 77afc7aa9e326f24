//! Colliders' outlines: mended, converted, traced from pictures, and written to files.

use glam::{UVec2, Vec2, vec2};
use tickloft_physics::{signed_area, validate_polygon};
use tickloft_project::edits::colliders::{self, Shapes};
use tickloft_project::edits::outlines::{self, Limits, Silhouette, contains, nearest_edge};
use tickloft_shared::game::{ColliderPart, Shape};

use crate::*;

fn traced(rows: &[&str], tolerance: f32) -> Vec<Vec<Vec2>> {
    let size = UVec2::new(rows[0].len() as u32, rows.len() as u32);
    let alpha = |at: UVec2| if rows[at.y as usize].as_bytes()[at.x as usize] == b'#' { 200 } else { 20 };
    Silhouette::new(size, alpha).trace(tolerance, Limits::COLLIDER, |at| at)
}

#[test]
fn any_outline_is_filled_by_valid_polygons_that_cover_just_its_inside() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..400 {
        // On a coarse grid, edges often touch and lie on each other.
        let steps = [4, 10, 100_000][case % 3];
        let mut part = || random.u32(0..=steps) as f32 * 100.0 / steps as f32;
        let outline: Vec<_> = (0..3 + case % 8).map(|_| vec2(part(), part())).collect();
        let limits = Limits { corners: [8, 256][case % 2], polygons: 200, ..Limits::COLLIDER };
        let polygons = outlines::fill(&outline, limits).unwrap();
        assert!(
            polygons.iter().all(|it| it.len() <= limits.corners && validate_polygon(it).is_ok()),
            "{outline:?}"
        );
        for point in (0..200).map(|_| vec2(random.f32(), random.f32()) * 100.0) {
            let is_clear = nearest_edge(&outline, true, point).unwrap().1.distance(point) > 0.01;
            let covered = polygons.iter().any(|polygon| contains(polygon, point));
            assert!(
                !is_clear || covered == contains(&outline, point),
                "{point} of {outline:?}: {polygons:?}"
            );
        }
    }
}

#[test]
fn a_trace_has_few_corners_and_a_polygon_for_each_island() {
    let rows = [
        "#######..##",
        "#.....#..##",
        "#.###.#..##",
        "#.....#..##",
        "#######..##",
        "...........",
        ".#.........",
    ];
    let islands = traced(&rows, 1.0);
    let told: Vec<_> = islands.iter().map(|it| (it.len(), outlines::bounds(it))).collect();
    assert_eq!(told, [(4, (Vec2::ZERO, vec2(7.0, 5.0))), (4, (vec2(9.0, 0.0), vec2(11.0, 5.0)))]);
    let side = "##########";
    let rounded = traced(&[".########.", side, side, side, side, side, side, ".########."], 1.5);
    assert_eq!((rounded[0].len(), signed_area(&rounded[0])), (4, 80.0), "{rounded:?}");
    assert_eq!(signed_area(&traced(&["############"], 4.0)[0]), 12.0);
    assert_eq!(traced(&["#..", ".#.", "..#"], 0.0).len(), 1);
    assert!(Silhouette::new(UVec2::splat(3), |_| 0).trace(1.0, Limits::TILE, |at| at).is_empty());

    let disc = Silhouette::new(UVec2::splat(100), |at| u8::from((at.as_vec2() - 49.5).length() < 50.0));
    let [fine, coarse] =
        [1.0, 4.0].map(|tolerance| disc.trace(tolerance, Limits::COLLIDER, |at| at).remove(0));
    assert!(fine.len() <= 36 && (6..=16).contains(&coarse.len()), "{fine:?} {coarse:?}");
    let stray = |edge: [Vec2; 2]| (edge[0].midpoint(edge[1]).distance(Vec2::splat(50.0)) - 50.0).abs();
    assert!(outlines::edges(&fine, true).all(|edge| stray(edge) < 1.8));
}

#[test]
fn a_trace_of_noise_is_always_valid() {
    let mut random = fastrand::Rng::with_seed(2);
    for case in 0..120 {
        let (side, density) = (random.u32(1..48), random.u8(60..));
        let pixels: Vec<_> = (0..side * side).map(|_| u8::from(random.u8(..) < density)).collect();
        let silhouette = Silhouette::new(UVec2::splat(side), |at| pixels[(at.y * side + at.x) as usize]);
        let polygons = silhouette.trace([0.0, 0.7, 2.0, 30.0][case % 4], Limits::TILE, |at| at / side as f32);
        assert_eq!(polygons.is_empty(), !pixels.contains(&1));
        let is_valid = |it: &Vec<Vec2>| it.len() <= Limits::TILE.corners && validate_polygon(it).is_ok();
        assert!(polygons.len() <= Limits::TILE.polygons && polygons.iter().all(is_valid), "case {case}");
    }
}

#[test]
fn a_shape_becomes_any_other_of_its_size() {
    let (size, names) = (vec2(20.0, 40.0), ["Circle", "Box", "Capsule", "Polygon", "Chain"]);
    for from in [Shape::Box { size }, Shape::Capsule { extent: size }] {
        for name in &names[1..] {
            let shape = outlines::convert(&from, name).unwrap();
            let (points, half) = (outlines::points(&shape), size / 2.0);
            assert!(outlines::bounds(&points).1.abs_diff_eq(half, 0.6), "{shape:?}");
            assert_eq!(outlines::fault(&shape), None);
        }
    }
    let flat = Shape::Chain { points: vec![Vec2::ZERO, vec2(40.0, 0.0)], closed: false };
    for from in [flat, Shape::Polygon { points: Vec::new() }, Shape::Circle { radius: 0.01 }] {
        assert!(names.iter().all(|name| outlines::fault(&outlines::convert(&from, name).unwrap()).is_none()));
    }
}

#[test]
fn long_lists_of_points_are_saved_in_rows_and_an_edit_changes_only_its_own() {
    let text = "(\n    components: [\n        Collider(shape: Chain(points: [(0, 0), (1, 1)])), // Ground.\n    ],\n)\n";
    let folder = Folder::with(&[("prefabs/hill.ron", text)]);
    let save = |points: &[Vec2]| {
        let shape = Shape::Chain { points: points.to_vec(), closed: false };
        let shapes = Shapes::new(vec![ColliderPart { shape, ..ColliderPart::default() }]).unwrap();
        let mut project = folder.open();
        project.doc.prefabs.get_mut("hill").unwrap().edit().components[0] = shapes.component();
        project.save().unwrap();
        assert_eq!(Shapes::of(&folder.open().doc.prefabs["hill"].components), Some(shapes));
        folder.read("prefabs/hill.ron")
    };
    let mut points: Vec<_> = (0..60).map(|at| vec2(at as f32 * 10.0, 5.0)).collect();
    let before = save(&points);
    assert!(
        before.contains("\n            (60, 5), (70, 5), (80, 5), (90, 5), (100, 5), (110, 5),\n"),
        "{before}"
    );
    assert!(before.contains("\n        ])), // Ground.\n"), "{before}");
    points[20].y = 9.0;
    assert_eq!(save(&points), before.replace("(200, 5)", "(200, 9)"));
    assert_ron_reads_all(&folder);
}

#[test]
fn outlines_that_cannot_be_baked_get_stand_ins_that_can() {
    let tie = "Polygon(points: [(0, 0), (1, 1), (1, 0), (0, 1)])";
    let prefab = format!("(components: [Collider(more: [(shape: {tie}), (shape: Chain(points: []))])])");
    let scene = format!(r#"(entities: [(prefab: "rock", components: [Collider(shape: {tie})])])"#);
    let set = format!(r#"(frames: ["builtin/pixel"], shape: {tie})"#);
    let folder = Folder::with(&[
        ("prefabs/rock.ron", &prefab),
        ("scenes/main.ron", &scene),
        ("tilesets/land.ron", &set),
    ]);
    let mut project = folder.open();
    assert!(colliders::stand_in_for_faulty(&mut project.doc));
    bake(&project, Keep::Everything);
    assert!(!colliders::stand_in_for_faulty(&mut project.doc));
}
