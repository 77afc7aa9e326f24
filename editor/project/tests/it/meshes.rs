//! Meshes over pictures: made from outlines, edited, and weighted to bones.

use glam::{UVec2, Vec2, vec2};
use tickloft_project::edits::meshes::{Mesh, Stroke, Weights, automatic_weights, brush, cover};

fn area(mesh: &Mesh) -> f32 {
    let corners = mesh.triangles.iter().map(|it| it.map(|at| mesh.points[at]));
    corners.map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum()
}

/// Two legs that hang from a hip, with a narrow gap between them. The left one is much the wider.
fn trousers() -> Mesh {
    let alpha = |at: UVec2| if at.y < 20 || !(50..62).contains(&at.x) { 255 } else { 0 };
    cover(UVec2::new(76, 120), alpha, 12.0, 200).unwrap()
}

#[test]
fn a_mesh_covers_every_visible_pixel_and_stays_within_its_picture() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..40 {
        let size = UVec2::new(random.u32(1..60), random.u32(1..60));
        let mut blot = |_| (vec2(random.f32(), random.f32()) * size.as_vec2(), 1.0 + random.f32() * 12.0);
        let blots: Vec<_> = (0..1 + case % 5).map(&mut blot).collect();
        let is_set =
            |at: UVec2| blots.iter().any(|(centre, radius)| centre.distance(at.as_vec2() + 0.5) < *radius);
        let most = [8, 200][case % 2];
        let mesh = cover(size, |at| u8::from(is_set(at)) * 30, [6.0, 20.0, 50.0][case % 3], most).unwrap();
        assert!(mesh.points.len() <= most, "case {case}");
        assert!(mesh.points.iter().all(|&at| at == at.clamp(Vec2::ZERO, size.as_vec2())), "case {case}");
        for at in (0..size.element_product()).map(|at| UVec2::new(at % size.x, at / size.x)) {
            assert!(!is_set(at) || mesh.contains(at.as_vec2() + 0.5), "case {case} cuts off {at}");
        }
    }
    assert_eq!(cover(UVec2::splat(9), |_| 0, 10.0, 200), None);
    assert!(!trousers().contains(vec2(56.0, 90.0)), "the gap is no part of it");
}

#[test]
fn points_are_added_moved_and_removed_without_a_fold() {
    let square = cover(UVec2::splat(40), |_| 255, 100.0, 4).unwrap();
    let inner = square.with_point(vec2(10.0, 20.0), 1.0).unwrap();
    assert_eq!((inner.triangles.len(), area(&inner)), (4, 1600.0));
    let gable = inner.with_point(vec2(20.0, -10.0), 1.0).unwrap();
    assert_eq!((gable.border().len(), area(&gable)), (5, 1800.0));
    assert_eq!(area(&gable.without_point(5).unwrap()), 1600.0);
    assert_eq!(area(&gable.with_point_at(4, vec2(20.0, -5.0)).unwrap()), 1800.0, "it is meshed again");
    assert_eq!(gable.with_point_at(4, vec2(90.0, 20.0)), None, "an inner point cannot leave the outline");
    assert_eq!(gable.with_point_at(5, vec2(20.0, 90.0)), None, "the outline cannot cross itself");
    assert_eq!(square.without_point(0).unwrap().without_point(0), None);
}

#[test]
fn heat_blends_at_a_joint_and_does_not_cross_a_gap() {
    let mesh = trousers();
    let bones = [
        (7, [vec2(8.0, 5.0), vec2(8.0, 60.0)]),
        (8, [vec2(8.0, 60.0), vec2(8.0, 115.0)]),
        (9, [vec2(68.0, 5.0), vec2(68.0, 115.0)]),
    ];
    let weights = automatic_weights(&mesh, &bones);
    let near = |to: Vec2| {
        let all = mesh.points.iter().zip(&weights);
        all.min_by(|a, b| a.0.distance(to).total_cmp(&b.0.distance(to))).unwrap().1
    };
    assert!(near(vec2(48.0, 110.0)).of(9) < 0.05, "the right leg's bone is the nearest, but across the gap");
    assert!(near(vec2(0.0, 118.0)).of(8) > 0.9 && near(vec2(76.0, 110.0)).of(9) > 0.9);
    assert!(
        [7, 8].iter().all(|&bone| near(vec2(20.0, 60.0)).of(bone) > 0.25),
        "{:?}",
        near(vec2(20.0, 60.0))
    );
    assert!(weights.iter().all(|it| (it.0.iter().map(|(_, share)| share).sum::<f32>() - 1.0).abs() < 1e-4));
}

#[test]
fn a_brush_adds_removes_and_smooths() {
    let mesh = cover(UVec2::splat(40), |_| 255, 100.0, 4).unwrap();
    let first = [1.0, 0.0, 0.0, 0.0];
    let added = brush(&mesh, &vec![Weights::new([(0, 1.0)]); 4], Stroke::Add(1), &first.map(|it| it * 0.75));
    assert_eq!((&added[0].0[..], added[1].of(0)), (&[(1, 0.75), (0, 0.25)][..], 1.0));
    assert_eq!(brush(&mesh, &added, Stroke::Smooth, &first)[0].of(0), 1.0);
    let removed = brush(&mesh, &added, Stroke::Remove { bone: 0, heir: 2 }, &[1.0; 4]);
    assert_eq!((removed[0].of(1), removed[1].of(2)), (1.0, 1.0));
}
