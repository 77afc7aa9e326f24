//! Making, placing and weighing one shape.

use super::*;
use tickloft_physics::{Aabb, Mass, signed_area};

#[test]
fn masses_agree_with_box2d_to_one_part_in_ten_thousand() {
    let mut dice = Dice(1);
    for _ in 0..3000 {
        let (shape, density) = (dice.solid(), dice.between(0.1, 10.0));
        let wanted = match their_shape(&shape) {
            Theirs::Circle(circle) => b2::geometry::compute_circle_mass(&circle, density),
            Theirs::Capsule(capsule) => b2::geometry::compute_capsule_mass(&capsule, density),
            Theirs::Polygon(polygon) if shape.radius() == 0.0 => {
                b2::geometry::compute_polygon_mass(&polygon, density)
            }
            // Box2D only estimates a rounded polygon.
            _ => continue,
        };
        let Mass { mass, centre, inertia } = shape.mass(density);
        let errors = [
            mass / wanted.mass - 1.0,
            inertia / wanted.rotational_inertia - 1.0,
            centre.distance(ours(wanted.center)),
        ];
        assert!(errors.iter().all(|error| error.abs() < 1e-4), "{errors:?} for {shape:?}");
    }
}

#[test]
fn a_shape_weighs_what_the_points_inside_it_do_and_its_bounds_fit_them() {
    let mut dice = Dice(2);
    for _ in 0..15 {
        let (shape, place) = (dice.solid(), dice.transform(3.0));
        let (bounds, mass) = (shape.bounds(place), shape.mass(1.0));
        let (area, cells) = (bounds.grown(0.05), 160);
        let cell = area.size() / cells as f32;
        let grid = (0..cells * cells)
            .map(|i| area.min + cell * (Vec2::new((i % cells) as f32, (i / cells) as f32) + 0.5));
        let inside: Vec<Vec2> = grid.filter(|&point| shape.contains(place, point)).collect();
        let counted: Mass =
            inside.iter().map(|&centre| Mass { mass: cell.x * cell.y, centre, inertia: 0.0 }).sum();
        assert!((counted.mass / mass.mass - 1.0).abs() < 0.01, "{counted:?} against {mass:?}");
        assert!((counted.inertia / mass.inertia - 1.0).abs() < 0.02, "{counted:?} against {mass:?}");
        assert!(counted.centre.distance(place.apply(mass.centre)) < 0.005);
        let filled = Aabb::of_points(&inside);
        assert!(bounds.contains(filled) && filled.grown(0.06).contains(bounds));
    }
}

#[test]
fn a_scaled_or_mirrored_polygon_is_the_polygon_of_its_scaled_corners() {
    let mut dice = Dice(3);
    for _ in 0..1000 {
        let (shape, by) = (dice.polygon(), dice.transform(2.0));
        let scale = (Vec2::splat(1.5) + dice.point(1.2)).copysign(dice.point(1.0));
        let placed = shape.placed(by.position, by.rotation, scale);
        let corners: Vec<Vec2> = shape.points().iter().map(|&p| scale * by.apply(p)).collect();
        let wanted = Convex::polygon(&corners);
        assert!(placed.is_valid() && signed_area(placed.points()) > 0.0);
        assert!(placed.centroid().distance(wanted.centroid()) < 1e-4);
        for (point, normal) in placed.points().iter().zip(placed.normals()) {
            let same = wanted.points().iter().position(|other| other == point).unwrap();
            assert!(normal.distance(wanted.normals()[same]) < 1e-4);
        }
    }
}

#[test]
fn round_shapes_stay_round_under_an_uneven_scale() {
    let scaled = |shape: Convex, x, y| shape.placed(Vec2::ZERO, Rotation::IDENTITY, Vec2::new(x, y));
    assert_eq!(scaled(Convex::circle(Vec2::X, 2.0), -3.0, 1.0), Convex::circle(Vec2::new(-3.0, 0.0), 6.0));
    for (x, y) in [(1.0, 2.0), (-1.0, 1.0), (2.0, 1.0), (4.0, -1.0), (0.5, 0.125)] {
        let capsule = scaled(Convex::capsule_in(Vec2::new(16.0, 32.0)), x, y);
        let size = Vec2::new(16.0 * x, 32.0 * y).abs();
        assert_eq!((capsule.bounds(HERE).size(), 2.0 * capsule.radius()), (size, size.min_element()));
    }
}

#[test]
fn a_polygon_with_no_area_becomes_the_line_or_the_point_that_it_is() {
    assert_eq!(Convex::polygon(&points([(1, 1), (3, 3), (2, 2)])).points(), points([(1, 1), (3, 3)]));
    assert_eq!(Convex::polygon(&points([(1, 1), (1, 1), (1, 1)])).points(), points([(1, 1)]));
    assert_eq!(Convex::polygon(&[]), Convex::default());
    assert_eq!(Convex::polygon(&points([(0, 0), (2, 2), (1, 1), (0, 2), (2, 0), (0, 0)])).points().len(), 4);
}

#[test]
fn a_chain_skips_repeated_points_and_may_close() {
    let line = points([(0, 0), (4, 0), (4, 0), (4, 4), (0, 0)]);
    let [a, b, c] = [line[0], line[1], line[3]];
    let open = [Convex::segment(None, a, b, Some(c)), Convex::segment(Some(a), b, c, None)];
    assert_eq!(Convex::chain(&line[..4], false).collect::<Vec<_>>(), open);
    let closed = [(c, a, b, c), (a, b, c, a), (b, c, a, b)]
        .map(|(g, a, b, h)| Convex::segment(Some(g), a, b, Some(h)));
    assert_eq!(Convex::chain(&line, true).collect::<Vec<_>>(), closed);
    assert_eq!(Convex::chain(&line[..1], true).count() + Convex::chain(&[], true).count(), 0);
}

#[test]
fn a_shape_comes_back_from_its_bytes_and_a_bad_count_is_refused() {
    let shape = Dice(4).polygon();
    let mut bytes = postcard::to_allocvec(&shape).unwrap();
    assert_eq!(postcard::from_bytes::<Convex>(&bytes).unwrap(), shape);
    for count in [0, 9] {
        bytes[1] = count;
        assert!(postcard::from_bytes::<Convex>(&bytes).is_err());
    }
    assert!(
        !Convex::circle(Vec2::NAN, 1.0).is_valid() && !Convex::circle(Vec2::ZERO, f32::INFINITY).is_valid()
    );
}
