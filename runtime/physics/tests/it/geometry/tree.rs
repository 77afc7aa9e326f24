//! The bounding-volume tree, against a plain list.

use super::*;
use tickloft_physics::{Aabb, Tree, shape_cast};

#[test]
fn the_tree_finds_what_a_list_does_through_any_changes() {
    let mut dice = Dice(22);
    for capacity in [1, 2, 5, 6, 17, 300] {
        let (mut tree, mut list) = (Tree::new(capacity), vec![None::<Aabb>; capacity]);
        for step in 0..6000 {
            // At times everything is in one place, and at times nothing is removed, so that the tree fills.
            let (reach, removes) = ([20.0, 0.0][step / 1000 % 2], step / 1500 % 2 == 1);
            let item = dice.below(capacity);
            let bounds = Aabb::around(dice.point(reach), dice.point(2.0).abs());
            list[item] = Some(bounds);
            match dice.below(5) {
                0..=2 if removes => {
                    tree.remove(item as u32);
                    list[item] = None;
                }
                0 | 3 => tree.update(item as u32, bounds),
                _ => tree.insert(item as u32, bounds),
            }
            if step % 97 == 0 {
                tree.rebuild();
            }
            assert_eq!((tree.len(), tree.bounds(item as u32)), (list.iter().flatten().count(), list[item]));

            let area = if step % 50 == 0 {
                Aabb::new(Vec2::MIN, Vec2::MAX)
            } else {
                Aabb::around(dice.point(20.0), Vec2::splat(5.0))
            };
            let mut found = Vec::new();
            tree.query(area, |item| found.push(item as usize));
            found.sort();
            let wanted = (0..capacity).filter(|&item| list[item].is_some_and(|bounds| bounds.overlaps(area)));
            assert_eq!(found, wanted.collect::<Vec<_>>());
        }
        tree.clear();
        assert!(tree.is_empty() && tree.bounds(0).is_none());
        tree.query(Aabb::new(Vec2::MIN, Vec2::MAX), |item| panic!("{item} is left"));
    }
}

#[test]
fn a_cast_through_the_tree_finds_the_nearest_item_and_skips_most() {
    let (mut dice, mut tree, mut visits) = (Dice(23), Tree::new(500), 0);
    let boxes: Vec<Aabb> = (0..500).map(|_| Aabb::around(dice.point(50.0), dice.point(2.0).abs())).collect();
    boxes.iter().zip(0..).for_each(|(&bounds, item)| tree.insert(item, bounds));
    for case in 0..200 {
        let (moving, motion) = (Aabb::around(dice.point(60.0), dice.point(1.0).abs()), dice.point(80.0));
        let motion = motion * [Vec2::ONE, Vec2::X, Vec2::Y][case % 3];
        let shape =
            |bounds: Aabb| Convex::rectangle(0.5 * bounds.size()).transformed(Transform::at(bounds.centre()));
        let fraction = |item: u32| {
            shape_cast(&shape(boxes[item as usize]), HERE, &shape(moving), HERE, motion, 0.0)
                .map_or(1.0, |hit| hit.fraction)
        };
        let mut nearest = vec![1.0];
        tree.cast(moving, motion, |item| {
            visits += 1;
            nearest.push(fraction(item));
            fraction(item)
        });
        assert_eq!(nearest.into_iter().min_by(f32::total_cmp), (0..500).map(fraction).min_by(f32::total_cmp));
    }
    assert!(visits < 200 * 3, "{visits}");
}
