//! The inspector, on one entity and on many.

use eframe::egui::{Key, Modifiers};
use glam::Vec2;
use tickloft_project::Catalog;
use tickloft_project::document::{Component, Entity, File, Script};
use tickloft_shared::Color;
use tickloft_shared::schema::{Described, Fields, Value};

use crate::editor_driver::{User, main_scene, new_project, on_disk};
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

#[test]
fn a_scripts_settings_are_edited_on_one_and_on_many_and_go_when_the_script_does() {
    let mut user = Designer::starts_with(|doc| {
        let text =
            "setting rest = 0.5 // Between shots.\nsetting lanes = [1, 2]\nsetting shot: prefab = \"coin\"\n";
        doc.scripts.insert("gun".into(), File::new(Script { text: text.into() }));
        doc.scripts.insert("idle".into(), File::new(Script { text: "var ticks = 0\n".into() }));
        let script =
            Component::new("Script").with("name", Value::Text("gun".into())).with("rest", Value::Number(2.0));
        doc.prefabs.get_mut("coin").unwrap().edit().components.insert(0, script);
    });
    let settings = |user: &mut Designer, name| -> Vec<_> {
        user.entities()[1..].iter().map(|coin| own_field(coin, "Script", name)).collect()
    };
    user.picks(COINS[0]);
    assert_eq!((user.number("Rest"), user.number("Lanes 2")), (2.0, 2.0));
    user.enters("Lanes 2", "7");
    user.enters("Rest", "3");
    user.waits_for("2 overrides");
    assert_eq!(settings(&mut user, "lanes"), [Some(vec![1.0, 7.0].to_value()), None, None]);

    user.picks_with(Modifiers::SHIFT, COINS[1]);
    user.enters("Rest", "4");
    assert_eq!(settings(&mut user, "rest"), [Some(Value::Number(4.0)), Some(Value::Number(4.0)), None]);

    user.clicks("Name");
    user.clicks("idle");
    assert_eq!(settings(&mut user, "rest"), [None, None, None]);
}

#[test]
fn escape_leaves_a_field_first_and_the_selection_second() {
    let mut user = Designer::starts();
    user.picks(PLAYER);
    user.types("Position x", "5");
    user.key(Key::Escape);
    assert_eq!(user.position(), (320.0, 180.0));
    user.key(Key::Escape);
    user.waits_for("main: Scene");
}

#[test]
fn the_inspector_overrides_resets_and_adds_components() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    user.clicks("player");
    user.enters("Tint", "#ff0000");
    user.enters("Order", "99999");
    user.saves();
    let sprite = main_scene(&root).entities[0].components[0].clone();
    assert_eq!((sprite.name.as_str(), sprite.fields.0.len()), ("Sprite", 2));
    assert_eq!(sprite.fields.get("order"), Some(&Value::Number(32_767.0)), "held to its range");

    user.clicks("Reset Tint");
    user.clicks("Reset Order");
    for section in ["Sprite", "TopDown", "Collider"] {
        user.clicks(section);
    }
    user.clicks("Add component");
    user.enters("Search", "health");
    user.settles();
    user.saves();
    let names: Vec<_> = main_scene(&root).entities[0].components.iter().map(|it| it.name.clone()).collect();
    assert_eq!(names, ["Health"]);
    assert!(user.sees("No problems").is_some());
}

#[test]
fn a_component_is_disabled_and_a_rules_value_takes_the_type_of_its_field() {
    let (_folder, root) = new_project();
    let rule = r#"(on: Start, then: [SetField(field: "Health.max", to: 3)])"#;
    let scene = format!(r#"(entities: [(name: "hero", components: [Health], rules: [{rule}])])"#);
    std::fs::write(root.join("scenes/main.ron"), scene).unwrap();
    let saved = |user: &mut User| {
        user.settles();
        user.saves();
        std::fs::read_to_string(root.join("scenes/main.ron")).unwrap()
    };
    let mut user = User::opens(&root);
    user.clicks("hero");
    user.clicks("Enabled");
    user.enters("To", "-7");
    let text = saved(&mut user);
    assert!(text.contains("Health(enabled: false)") && text.contains("to: 0.001"), "{text}");

    user.clicks("Field");
    user.enters("Search", "Health.flash");
    let text = saved(&mut user);
    assert!(text.contains(r##"field: "Health.flash", to: "#ffffff""##), "{text}");

    user.plays();
    user.clicks("Live");
    user.clicks("Live main");
    user.waits_for("Health.flash: #ffffff");
}

#[test]
fn every_component_has_a_form_and_looking_at_it_changes_nothing() {
    let (_folder, root) = new_project();
    let mut project = on_disk(&root);
    for record in Catalog::default().components().iter().map(|component| component.record) {
        let fields = tickloft_project::values::required(record);
        let components = vec![Component { name: record.name.into(), fields }];
        let entity = Entity { name: Some(format!("has {}", record.name)), components, ..Default::default() };
        project.doc.scenes.get_mut("main").unwrap().edit().add(entity);
    }
    project.save().unwrap();
    let mut user = User::opens(&root);
    for record in Catalog::default().components().iter().map(|component| component.record) {
        user.types("Search entities", &format!("has {}", record.name));
        user.clicks(&format!("has {}", record.name));
        user.control(&format!("Remove {}", record.name));
        user.0.check_accessibility();
    }
    user.presses(Modifiers::COMMAND, Key::Comma);
    user.waits_for("Tick rate");
    assert_eq!(user.sees("Unsaved edits"), None);
}

#[test]
fn a_materials_parameters_are_edited_on_one_and_on_many_and_go_when_the_material_does() {
    let mut user = Designer::starts_with(|doc| {
        let material = Component::new("Material").with("name", Value::Text("wave".into()));
        let components = &mut doc.prefabs.get_mut("coin").unwrap().edit().components;
        components.insert(0, material.with("amplitude", Value::Number(2.0)));
    });
    let given = |user: &mut Designer, name| -> Vec<_> {
        user.entities()[1..].iter().map(|coin| own_field(coin, "Material", name)).collect()
    };
    user.picks(COINS[0]);
    assert_eq!((user.number("Amplitude"), user.number("Wavelength")), (2.0, 32.0));
    user.enters("Amplitude", "9999");
    assert_eq!(given(&mut user, "amplitude"), [Some(Value::Number(256.0)), None, None]);

    user.picks_with(Modifiers::SHIFT, COINS[1]);
    user.enters("Wavelength", "8");
    assert_eq!(given(&mut user, "wavelength"), [Some(Value::Number(8.0)), Some(Value::Number(8.0)), None]);

    user.picks(COINS[2]);
    user.picks(COINS[0]);
    user.clicks("Name");
    user.clicks("outline");
    assert_eq!(user.number("Width"), 1.0);
    assert_eq!(given(&mut user, "wavelength"), [None, Some(Value::Number(8.0)), None]);
}
