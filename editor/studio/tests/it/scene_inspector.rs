//! The inspector, on one entity and on many.

use eframe::egui::Modifiers;
use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::schema::{Fields, Value};

use crate::scene_driver::{COINS, Designer, PLAYER, own_field};

#[test]
fn an_edit_to_many_changes_only_the_axis_or_field_that_was_touched() {
    let mut user = Designer::starts();
    user.boxes_everything();
    user.waits_for("Not shown: 2 components");
    // The same number as one of them has already.
    user.enters("Position y", "280");
    user.enters("Tint", "#ff0000");
    user.enters("Offset x", "2");
    let entities = user.entities();
    assert_eq!(user.positions(), [(320.0, 280.0), (200.0, 280.0), (440.0, 280.0), (320.0, 280.0)]);
    for entity in &entities {
        assert_eq!(own_field(entity, "Sprite", "tint"), Some(Value::Color(Color::rgb(0xff0000))));
        assert_eq!(own_field(entity, "Collider", "offset"), Some(Value::Vec2(Vec2::new(2.0, 0.0))));
        assert_eq!(entity.components.iter().map(|own| own.fields.0.len()).sum::<usize>(), 2);
    }
    user.clicks("Reset Tint");
    user.clicks("Reset Offset");
    assert!(user.entities().iter().all(|entity| entity.components.is_empty()));
}

#[test]
fn a_nested_field_is_set_on_many_and_a_component_is_added_to_and_removed_from_all() {
    let mut user = Designer::starts();
    user.picks(COINS[0]);
    user.picks_with(Modifiers::SHIFT, COINS[1]);
    user.enters("Radius", "40");
    for section in ["Transform", "Sprite", "Collider", "Pickup"] {
        user.clicks(section);
    }
    user.clicks("Add component");
    user.enters("Search", "sine");
    let circle = Value::Variant("Circle".into(), Fields(vec![("radius".into(), Value::Number(40.0))]));
    for coin in &user.entities()[1..3] {
        assert_eq!(own_field(coin, "Collider", "shape").as_ref(), Some(&circle));
        assert_eq!(coin.components.last().unwrap().name, "Sine");
    }
    user.clicks("Remove Sine");
    let counts: Vec<_> = user.entities().iter().map(|entity| entity.components.len()).collect();
    assert_eq!(counts, [0, 1, 1, 0]);
}

#[test]
fn a_number_field_works_out_sums_and_ignores_nonsense() {
    let mut user = Designer::starts();
    user.picks(PLAYER);
    for (typed, expected) in [("16 * (3 + 1) - 0,5", 63.5), ("1/0", 63.5), ("two", 63.5), ("-8/2", -4.0)] {
        user.enters("Position x", typed);
        assert_eq!(user.position().0, expected, "{typed}");
    }
}
