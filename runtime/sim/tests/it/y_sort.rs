//! The order of a layer that sorts by y, as it is drawn, touched and picked in the editor.

use tickloft_sim::PointerPhase;

use crate::play::{Play, said};

/// An entity at x = 100 or within its parent, which is known by the red of its tint.
fn sprite(n: u8, place: &str, fields: &str) -> String {
    format!(
        r##"(name: "e{n}", {place}, components: [Sprite(layer: "crowd", tint: "#{n:02x}0000", {fields}),
            Collider(shape: Circle(radius: 200)), Script(name: "e", n: {n})])"##
    )
}

fn at(y: i32) -> String {
    format!("position: (100, {y})")
}

fn under(parent: &str, y: i32) -> String {
    format!(r#"parent: "{parent}", position: (0, {y})"#)
}

/// From back to front. The editor's keys and a finger must agree. It is tried alone and in a crowd, as those are sorted
/// in different ways.
#[track_caller]
fn assert_order(entities: &[String], expected: &[u8]) {
    for crowd in [0, 100] {
        let bystander = |nth: i32| {
            format!(r#"(position: (9, {}), components: [Sprite(layer: "crowd")])"#, nth * 37 % 300)
        };
        let all = Vec::from_iter(entities.iter().cloned().chain((0..crowd).map(bystander)));
        let script = ("scripts/e.tick", "setting n = 0\non tap { log(\"{n}\") }");
        let mut play = Play::new(&format!("(entities: [{}])", all.join(",")), &[script]);
        let drawn = play.run(2).drawn().to_vec();
        let own = drawn.iter().map(|sprite| sprite.tint.0[0]).filter(|&red| red != 255);
        assert_eq!(Vec::from_iter(own), expected, "among {crowd}");

        let mut placed = play.game.placed();
        placed.retain(|placed| placed.pictured);
        placed.sort_by_key(|placed| placed.sort_key);
        assert!(
            placed
                .iter()
                .map(|placed| placed.transform.position)
                .eq(drawn.iter().map(|sprite| sprite.position))
        );

        play.finger(1, PointerPhase::Down, 100.0, 100.0)
            .run(1)
            .finger(1, PointerPhase::Up, 100.0, 100.0)
            .run(2);
        assert_eq!(said(&mut play), [expected[expected.len() - 1].to_string()]);
    }
}

#[test]
fn order_comes_before_y_and_y_before_age() {
    let entities = [
        sprite(1, &at(90), "order: 5"),
        sprite(2, &at(90), ""),
        sprite(3, &at(150), "order: -1"),
        sprite(4, &at(120), ""),
        sprite(5, &at(90), ""),
        sprite(6, &at(60), "order: 5"),
    ];
    assert_order(&entities, &[3, 2, 5, 4, 6, 1]);
}

#[test]
fn a_family_stands_where_its_head_does_and_is_ordered_within_itself() {
    let entities = [
        sprite(1, &at(100), ""),
        sprite(2, &under("e1", -20), "order: 1"),
        sprite(3, &under("e1", 30), "order: -1"),
        sprite(4, &under("e1", -30), ""),
        sprite(5, &under("e2", -9), "order: 1"),
        sprite(6, &at(100), ""),
        sprite(7, &under("e6", -50), ""),
        sprite(8, &at(90), ""),
    ];
    assert_order(&entities, &[8, 3, 1, 4, 2, 5, 6, 7]);
}

#[test]
fn a_body_with_no_sprite_heads_a_family_and_a_bare_parent_does_not() {
    for (components, expected) in [("Body", [3, 1, 2]), ("", [2, 3, 1])] {
        let parent = format!(r#"(name: "p", position: (100, 100), components: [{components}])"#);
        let entities =
            [parent, sprite(1, &under("p", 20), ""), sprite(2, &under("p", -20), ""), sprite(3, &at(95), "")];
        assert_order(&entities, &expected);
    }
}

#[test]
fn feet_are_the_bottom_of_the_picture_however_it_is_scaled_flipped_or_turned() {
    // The picture is 16 px on a side, round its position.
    let feet = r#"frame: "ground/0", sort_by_feet: true"#;
    let entities = [
        sprite(1, "position: (100, 70), scale: (1, 5)", feet),
        sprite(2, &at(109), ""),
        sprite(3, &at(111), ""),
        sprite(4, "position: (100, 89), scale: (3, 1), rotation: 90", feet),
        sprite(5, &at(104), &format!("{feet}, flip_y: true")),
    ];
    assert_order(&entities, &[2, 1, 3, 5, 4]);
}
