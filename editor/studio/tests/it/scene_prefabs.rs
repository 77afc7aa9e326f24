//! Prefabs: made from a selection, edited alone, nested, overridden, applied, reverted and unpacked.

use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::schema::Value;

use crate::scene_driver::{COINS, Designer, PLAYER, own_field};

const RED: Value = Value::Color(Color::rgb(0xff0000));

/// Of the two top coins.
fn makes_pair(user: &mut Designer) {
    user.moves((150.0, 60.0), (500.0, 130.0));
    user.clicks("Entity");
    user.clicks("Make prefab…");
    user.enters("Name of the prefab", "pair");
    user.settles();
}

#[test]
fn a_selection_becomes_a_prefab_that_is_picked_by_its_parts_and_unpacks_again() {
    let mut user = Designer::starts();
    makes_pair(&mut user);
    let parts = user.saved().prefabs["pair"].children.clone();
    let parts: Vec<_> = parts.iter().map(|part| (part.prefab.as_deref(), part.position.x)).collect();
    assert_eq!(parts, [(Some("coin"), -120.0), (Some("coin"), 120.0)]);

    user.picks(PLAYER);
    user.moves(COINS[1], (440.0, 60.0));
    assert_eq!(user.positions(), [PLAYER, (320.0, 60.0), COINS[2]]);

    user.clicks("Unpack prefab");
    let entities = user.entities();
    assert_eq!((entities.len(), &entities[1].prefab), (5, &None));
    assert!(entities[3..].iter().all(|part| part.parent == Some(entities[1].id)));
}

#[test]
fn a_prefab_is_edited_alone_takes_other_prefabs_and_refuses_itself() {
    let mut user = Designer::starts();
    makes_pair(&mut user);
    user.clicks("Edit prefab");
    user.settles();
    user.control("Tab of the prefab pair");
    user.clicks("Actual size");
    let origin = user.control("Viewport").rect().center();
    user.drags(origin + vec2(120.0, 0.0), origin + vec2(60.0, 30.0));
    for (prefab, x) in [("Prefab player", -40.0), ("Prefab pair", 0.0)] {
        let from = user.middle_of(prefab);
        user.drags(from, origin + vec2(x, 50.0));
    }
    user.waits_for("cannot contain itself");
    let doc = user.saved();
    let parts: Vec<(f32, f32)> =
        doc.prefabs["pair"].children.iter().map(|part| part.position.into()).collect();
    assert_eq!(parts, [(-120.0, 0.0), (60.0, 30.0), (-40.0, 50.0)]);
    assert_eq!((doc.scenes.len(), doc.scenes["main"].entities.len()), (1, 3));

    // The root is the prefab itself, and stays.
    user.presses(Modifiers::COMMAND, Key::A);
    user.key(Key::Delete);
    assert!(user.saved().prefabs["pair"].children.is_empty());
    user.clicks("Undo");
    user.clicks("Tab of the scene main");
    user.settles();
    user.picks(PLAYER);
    user.picks((380.0, 130.0));
    assert_eq!(user.position(), (320.0, 100.0), "the instance has the moved part");
}

#[test]
fn overrides_are_counted_applied_one_by_one_or_together_and_reverted() {
    let mut user = Designer::starts();
    user.picks(COINS[0]);
    user.waits_for("No overrides");
    user.enters("Tint", "#ff0000");
    user.enters("Order", "3");
    user.enters("Scale x", "0.25");
    user.waits_for("3 overrides");

    user.clicks_with(PointerButton::Secondary, Modifiers::NONE, user.middle_of("Override of Tint"));
    user.clicks("Apply to the prefab");
    user.waits_for("2 overrides");
    let sprite =
        |user: &mut Designer, field| user.saved().prefabs["coin"].components[0].fields.get(field).cloned();
    assert_eq!((sprite(&mut user, "tint"), sprite(&mut user, "order")), (Some(RED), None));
    assert_eq!(own_field(&user.entities()[1], "Sprite", "tint"), None);

    user.clicks("Revert overrides");
    user.waits_for("No overrides");
    assert_eq!(user.number("Order"), 0.0);
    user.clicks("Undo");
    user.clicks("Apply overrides");
    assert_eq!(sprite(&mut user, "order"), Some(Value::Number(3.0)));
    assert_eq!(user.saved().prefabs["coin"].scale, Some(Vec2::new(0.25, 0.125)));
    let coin = user.entities().remove(1);
    assert_eq!((coin.components.len(), coin.scale), (0, None));
}

#[test]
fn an_instance_changes_moves_and_leaves_out_parts_and_can_apply_that_to_its_prefab() {
    let mut user = Designer::starts();
    makes_pair(&mut user);
    user.key(Key::T);
    user.pulls("Move part 2", (-20.0, 30.0));
    user.key(Key::W);
    user.clicks("Fold coin");
    user.enters("Tint", "#ff0000");
    user.waits_for("2 overrides");
    let doc = user.saved();
    let (parts, change) = (&doc.prefabs["pair"].children, &doc.scenes["main"].entities[1].parts[0]);
    assert_eq!((change.part, change.position), (parts[1].id, Some(Vec2::new(100.0, 30.0))));
    assert_eq!(change.components[0].fields.get("tint"), Some(&RED));

    user.clicks("Keep coin");
    user.settles();
    user.picks((420.0, 130.0));
    user.waits_for("main: Scene");
    user.clicks("Undo");
    user.clicks("Apply overrides");
    let doc = user.saved();
    let part = &doc.prefabs["pair"].children[1];
    assert_eq!((part.position.x, own_field(part, "Sprite", "tint")), (100.0, Some(RED)));
    assert!(doc.scenes["main"].entities[1].parts.is_empty());
}
