//! Writing a collider that has points, and packs whose pieces are damaged.

use std::sync::Arc;

use glam::Vec2;
use proptest::prelude::RngExt;
use tickloft_shared::game::{Action, ComponentType, FieldCatalog, Shape};
use tickloft_shared::pack::{Pack, SplitPolygon};

use super::{CUP, scripted};
use crate::extremes::{seeded, survives};
use crate::play::{bake, said};

#[test]
fn a_written_collider_keeps_its_points_and_its_further_shapes() {
    let entities = format!(
        r#"(tags: ["cup"], components: [Collider(shape: {CUP}, more: [(shape: Circle, offset: (200, 0))])]),
        (tags: ["plain"], position: (0, 500), components: [Collider])"#
    );
    let script = r#"
        fn tell() { log("{overlap_point((25, 0))} {overlap_point((35, 0))} {overlap_point((10, 0))} {overlap_point((200, 0))}") }
        on spawn {
            let cup = nearest("cup")
            tell()
            cup.Collider.offset = (10, 0)
            tell()
            cup.Collider.shape = Circle
            tell()
            cup.Collider.shape = Polygon
            tell()
            cup.Collider.shape = Chain
        }
        on after 0.1 { nearest("plain").Collider.shape = Polygon }"#;
    let mut play = scripted(&entities, script);
    let said = said(play.run(10));
    assert_eq!(said[..4], ["1 0 0 1", "0 1 0 1", "0 0 1 1", "0 1 0 1"]);
    assert!(
        said.len() == 6 && said[4..].iter().all(|it| it.contains("only if it started as one")),
        "{said:?}"
    );
    let collider = play.game.placed().remove(0).collider.unwrap();
    assert!(
        matches!(&collider.shape, Shape::Polygon { points } if points.len() == 8) && collider.more.len() == 1
    );
}

tickloft_shared::record! {
    /// Holds choices that have lists and texts.
    pub struct Trap {
        /// Has no field that can change.
        sprung: Action = Action::default(),
        /// Changes as a collider's does.
        area: Option<Shape> = None,
    }
}

#[test]
fn of_the_choices_that_hold_lists_only_a_shape_can_change() {
    let catalog = FieldCatalog::new(&[ComponentType::plugin::<Trap>()]);
    let open = catalog.all().iter().filter(|field| field.fixed.is_none()).map(|field| field.name.as_str());
    let expected = ["area", "area.radius", "area.size", "area.extent", "enabled"];
    assert_eq!(Vec::from_iter(open), expected.map(|name| format!("Trap.{name}")));
}

#[test]
fn damaged_pieces_are_refused_or_play() {
    let scene = format!(
        r#"(entities: [
            (components: [Collider(shape: {CUP}, layers: ["enemy"], mask: ["enemy"]), Body(spin: 300)]),
            (components: [Collider(shape: {CUP}, layers: ["enemy"]), Solid]),
            (position: (0, -40), components: [Collider(mask: ["enemy"]), Body(gravity: (0, 9000))]),
            (position: (0, -70), components: [Collider(shape: {CUP}), RigidBody]),
        ])"#
    );
    let whole = bake(&scene, &[], &[]);
    let damaged = |damage: &mut dyn FnMut(&mut SplitPolygon)| {
        let mut pack = Pack::clone(&whole);
        Arc::make_mut(&mut pack.header).polygons.values_mut().for_each(damage);
        pack
    };
    let refused: [fn(&mut SplitPolygon); 6] = [
        |split| split.pieces.clear(),
        |split| split.pieces[0].truncate(2),
        |split| split.pieces[0].extend([0; 6]),
        |split| split.pieces[0][1] = 8,
        |split| split.outline[0] = Vec2::NAN,
        |split| split.outline[0].x = 31.0,
    ];
    for mut damage in refused {
        assert!(
            damaged(&mut damage)
                .validate()
                .unwrap_err()
                .to_string()
                .contains("pieces are missing or damaged")
        );
    }
    let mut missing = Pack::clone(&whole);
    Arc::make_mut(&mut missing.header).polygons.clear();
    assert!(missing.validate().is_err());

    let mut rng = seeded(2);
    for case in 0..100 {
        let pack = damaged(&mut |split| {
            split.pieces.iter_mut().flatten().for_each(|corner| {
                *corner = if rng.random_bool(0.3) { rng.random_range(0..8) } else { *corner };
            });
        });
        if pack.validate().is_ok() {
            assert_eq!(survives(pack, 20, &format!("case {case}")), Ok(()));
        }
    }
}
