//! Checking, splitting and simplifying outlines.

use std::collections::BTreeMap;

use super::*;
use tickloft_physics::{
    Aabb, PolygonError, convex_hull, decompose, separation, signed_area, simplify, validate_polygon,
};

/// Checks that the pieces are convex, cover just the polygon, do not overlap, and know their seams. Returns their count.
fn split_soundly(outline: &[Vec2]) -> usize {
    let split = decompose(outline).unwrap_or_else(|error| panic!("{error}: {outline:?}"));
    let pieces: Vec<Convex> = split.shapes().collect();
    let (area, size) = (signed_area(outline).abs(), Aabb::of_points(outline).size().length());
    let total: f32 = pieces.iter().map(|piece| signed_area(piece.points())).sum();
    assert!((total / area - 1.0).abs() < 1e-4, "{total} of {area}: {outline:?}");
    let mut edges = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let corners = piece.points();
        assert!(piece.is_valid() && corners.len() == split.pieces[index].len());
        assert_eq!(convex_hull(corners).len(), corners.len(), "{corners:?} in {outline:?}");
        assert!(signed_area(corners) > 0.0);
        for other in pieces[..index].iter().filter(|other| other.bounds(HERE).overlaps(piece.bounds(HERE))) {
            assert!(separation(piece, HERE, other, HERE).distance > -1e-5 * size, "{outline:?}");
        }
        edges.extend(
            (0..corners.len()).map(|i| (corners[i], corners[(i + 1) % corners.len()], piece.is_seam(i))),
        );
    }
    let drawn = || split.outline.iter().zip(split.outline.iter().cycle().skip(1));
    for &(a, b, is_seam) in &edges {
        let is_shared = edges.iter().any(|&(c, d, _)| (c, d) == (b, a));
        assert!(
            if is_seam { is_shared } else { drawn().any(|edge| edge == (&a, &b)) },
            "{a} to {b} in {outline:?}"
        );
    }
    pieces.len()
}

fn star(dice: &mut Dice, count: usize, roughness: f32) -> Vec<Vec2> {
    let mut corner = |i: usize| {
        let angle = (i as f32 + dice.between(0.0, 0.4)) * 2.0 * PI / count as f32;
        (100.0 - dice.between(0.0, roughness)) * Rotation::from_angle(angle).x_axis()
    };
    (0..count).map(&mut corner).collect()
}

/// The outline of random cells of a grid, with every step as a corner. It touches itself where cells meet diagonally.
fn blob(dice: &mut Dice) -> Vec<Vec2> {
    let mut cells = vec![(0, 0)];
    for _ in 0..60 {
        let (x, y) = cells[dice.below(cells.len())];
        cells.push((x + dice.below(3) as i32 - 1, y + dice.below(3) as i32 - 1));
    }
    cells.sort();
    cells.dedup();
    let mut leaving: BTreeMap<(i32, i32), Vec<(i32, i32)>> = BTreeMap::new();
    for &(x, y) in &cells {
        let corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)];
        for (side, beyond) in [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)].iter().enumerate() {
            if !cells.contains(beyond) {
                leaving.entry(corners[side]).or_default().push(corners[(side + 1) % 4]);
            }
        }
    }
    let (mut here, mut outline) = (cells[0], Vec::new());
    while let Some(ways) = leaving.get_mut(&here).filter(|ways| !ways.is_empty()) {
        outline.push(Vec2::new(here.0 as f32, here.1 as f32));
        here = ways.swap_remove(dice.below(ways.len()));
    }
    outline
}

#[test]
fn random_polygons_split_into_convex_pieces_that_cover_them_once() {
    let mut dice = Dice(17);
    for case in 0..600 {
        let count = if case % 100 == 0 { 256 } else { 4 + dice.below(40) };
        let mut outline =
            if case % 2 == 0 { star(&mut dice, count, [0.0, 10.0, 90.0][case % 3]) } else { blob(&mut dice) };
        let place = if case % 4 == 1 { HERE } else { dice.transform(10.0) };
        let scale = [1.0, 0.003, 5000.0, -0.7][dice.below(4)];
        outline.iter_mut().for_each(|point| *point = Vec2::new(scale, scale.abs()) * place.apply(*point));
        assert!(split_soundly(&outline) <= outline.len() - 2);
    }
}

#[test]
fn scribbles_on_a_small_grid_are_split_soundly_or_refused() {
    let (mut dice, mut accepted) = (Dice(18), 0);
    for _ in 0..20_000 {
        let count = 3 + dice.below(7);
        let outline: Vec<Vec2> =
            (0..count).map(|_| Vec2::new(dice.below(4) as f32, dice.below(4) as f32)).collect();
        match validate_polygon(&outline) {
            Ok(_) => accepted += usize::from(split_soundly(&outline) > 0),
            Err(error) => assert!(error.corner().is_none_or(|corner| corner < count)),
        }
    }
    assert!(accepted > 3000, "{accepted}");
}

#[test]
fn plain_shapes_take_few_pieces() {
    let mut dice = Dice(19);
    assert_eq!(split_soundly(&star(&mut dice, 8, 0.0)), 1);
    assert_eq!(split_soundly(&points([(0, 0), (1, 0), (1, 2), (3, 2), (3, 3), (0, 3)])), 2);
    assert_eq!(split_soundly(&points([(0, 0), (1, 0), (1, 4), (5, 4), (5, 0), (6, 0), (6, 5), (0, 5)])), 3);
    // No fewer than 43 octagons could make it.
    let round = split_soundly(&star(&mut dice, 256, 0.0));
    assert!(round <= 70, "{round}");
}

#[test]
fn what_people_draw_is_tidied() {
    let square = points([(0, 0), (4, 0), (4, 4), (0, 4)]);
    let untidy = points([(0, 0), (2, 0), (4, 0), (4, 0), (4, 2), (9, 2), (4, 2), (4, 4), (0, 4), (0, 0)]);
    assert_eq!(validate_polygon(&untidy), Ok(square.clone()));
    assert_eq!(validate_polygon(&points([(0, 0), (0, 4), (4, 4), (4, 0)])), Ok(square));
    let hourglass = points([(0, 0), (4, 0), (2, 2), (4, 4), (0, 4), (2, 2)]);
    let notch_to_the_floor = points([(0, 0), (4, 0), (4, 4), (2, 0), (0, 4)]);
    assert_eq!([split_soundly(&hourglass), split_soundly(&notch_to_the_floor)], [2, 2]);
    let cut_to_a_hole =
        points([(0, 0), (9, 0), (9, 9), (0, 9), (0, 0), (3, 3), (3, 6), (6, 6), (6, 3), (3, 3)]);
    assert!(split_soundly(&cut_to_a_hole) <= 5);
}

#[test]
fn a_bad_polygon_is_refused_with_its_cause_and_its_corners() {
    let refusal = |outline: &[Vec2]| decompose(outline).unwrap_err().to_string();
    assert_eq!(refusal(&points([(0, 0), (1, 1), (0, 0)])), "it needs 3 different corners or more, and has 2");
    assert_eq!(refusal(&points([(0, 0), (1, 1), (3, 3)])), "it encloses no area");
    assert_eq!(refusal(&[Vec2::ZERO, Vec2::X, Vec2::NAN]), "its corner 3 is not a finite point");
    assert_eq!(refusal(&[Vec2::ZERO; 2000]), "it has 2000 corners, and the most is 1024");
    let bow_tie = points([(0, 0), (4, 0), (4, 0), (0, 4), (4, 4)]);
    assert_eq!(refusal(&bow_tie), "its edge from corner 3 crosses its edge from corner 5");
    let crossed_at_a_corner = points([(0, 0), (4, 0), (2, 2), (1, 4), (3, 4), (2, 2)]);
    assert_eq!(decompose(&crossed_at_a_corner), Err(PolygonError::EdgesCross { first: 2, second: 5 }));
    let twice_round = points([(0, 0), (4, 0), (0, 4), (0, 0), (4, 0), (0, 4)]);
    assert!(matches!(decompose(&twice_round), Err(PolygonError::EdgesCross { .. })));
}

#[test]
fn a_hull_holds_every_point() {
    let mut dice = Dice(20);
    for count in 3..200 {
        let cloud: Vec<Vec2> = (0..count).map(|_| dice.point(6.0).round()).collect();
        let hull = convex_hull(&cloud);
        for (i, &corner) in hull.iter().enumerate() {
            let [next, beyond] = [1, 2].map(|step| hull[(i + step) % hull.len()] - corner);
            assert!(
                cloud.iter().all(|&point| next.perp_dot(point - corner) >= 0.0)
                    && next.perp_dot(beyond) > 0.0
            );
        }
    }
}

#[test]
fn a_simplified_outline_stays_near_and_stays_a_polygon() {
    let mut dice = Dice(21);
    for case in 0..150 {
        let (outline, tolerance) = (star(&mut dice, 80, [2.0, 95.0][case % 2]), [3.0, 25.0, 500.0][case % 3]);
        let fewer = simplify(&outline, true, tolerance);
        assert!(fewer.len() < outline.len() && validate_polygon(&fewer).is_ok(), "{case}: {fewer:?}");
        for &point in &outline {
            let is_near = |edge: Convex| {
                separation(&edge, HERE, &Convex::circle(point, tolerance), HERE).distance < 1e-3
            };
            assert!(Convex::chain(&fewer, true).any(is_near));
        }
    }
    let steps = points([(0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (9, 2)]);
    assert_eq!(simplify(&steps, false, 0.8), points([(0, 0), (2, 2), (9, 2)]));
}
