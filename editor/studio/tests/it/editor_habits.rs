//! Tabs that stay, steps of history that say what they changed, marked fields, and thin widgets.

use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use tickloft_shared::schema::Value;

use crate::editor_driver::{User, new_project, on_disk};
use crate::readers::write;
use crate::scene_driver::{COINS, Designer};

fn tabs(user: &User) -> String {
    Vec::from_iter(user.texts().iter().filter_map(|text| text.strip_prefix("Tab of "))).join(", ")
}

fn renames(user: &mut User, noun: &str, old: &str, new: &str) {
    user.uses_context_menu(&format!("{noun} {old}"), "Rename…");
    user.enters(&format!("Name of the {}", noun.to_lowercase()), new);
    user.settles();
}

#[test]
fn tabs_keep_their_places_through_a_rename_its_undo_and_a_restart() {
    let (_folder, root) = new_project();
    for (file, text) in [("scenes/cave.ron", "()"), ("scripts/bat.tick", ""), ("scripts/owl.tick", "")] {
        write(&root, file, text.as_bytes());
    }
    let mut user = User::opens(&root);
    ["Scene cave", "Effect sparkle"].into_iter().for_each(|asset| user.clicks(asset));
    renames(&mut user, "Scene", "main", "yard");
    renames(&mut user, "Effect", "sparkle", "glint");
    assert_eq!(tabs(&user), "the scene yard, the scene cave, the effect glint");
    (0..2).for_each(|_| user.clicks("Undo"));
    assert_eq!(tabs(&user), "the scene main, the scene cave, the effect sparkle");
    user.clicks("Tab of the scene cave");

    ["Script owl", "Script bat", "Script owl"].into_iter().for_each(|asset| user.clicks(asset));
    renames(&mut user, "Script", "bat", "moth");
    assert_eq!(tabs(&user), "owl, moth");
    user.clicks("Undo");
    assert_eq!(tabs(&user), "owl, bat");
    user.clicks("Redo");
    user.saves();
    drop(user);

    let mut user = User::opens(&root);
    assert_eq!(tabs(&user), "owl, moth");
    user.control("Text of owl");
    user.waits_for("cave: Scene");
    user.clicks("Scene");
    assert_eq!(tabs(&user), "the scene main, the scene cave, the effect sparkle");
}

#[test]
fn the_lower_panels_fold_to_their_tabs_and_come_back_as_they_were() {
    let mut user = Designer::starts();
    let height = |user: &User| user.control("Viewport").rect().height().round();
    let before = height(&user);
    user.clicks("Fold or unfold the lower panels");
    user.clicks("Live");
    assert!(height(&user) > before + 200.0 && user.sees("Connect to a player").is_none());
    user.clicks("Problems");
    user.waits_for("Nothing is wrong");
    assert_eq!(height(&user), before);
}

#[test]
fn history_names_the_field_and_the_thing() {
    let mut user = Designer::starts();
    user.clicks("player");
    user.enters("Speed", "90");
    user.picks(COINS[0]);
    user.key(Key::Delete);
    user.clicks("Prefab coin");
    user.enters("Radius", "30");
    user.runs_command("History");
    let steps = Vec::from_iter(
        user.texts().into_iter().skip_while(|text| text != "Before these edits").skip(1).take(6),
    );
    let expected = [
        ["Change TopDown › Speed", "player in the scene main"],
        ["Delete", "coin in the scene main"],
        ["Change Collider › Circle › Radius", "the prefab coin"],
    ];
    assert_eq!(steps, expected.concat());
}

#[test]
fn a_field_with_a_problem_has_its_message_below_it_until_it_is_mended() {
    let entity = r#"(name: "fine"), (name: "bad", components: [Emitter(effect: "gone")],
        rules: [(on: Start, then: [Spawn(prefab: "lost")]), (on: Death, then: [])])"#;
    let (_folder, root) = new_project();
    write(&root, "scenes/main.ron", format!("(entities: [{entity}])").as_bytes());
    let mut user = User::opens(&root);
    // The Problems panel has the same words, further left.
    let message = |user: &User, part: &str| {
        let left = user.control("Inspector").rect().left();
        user.0.query_all_by_label_contains(part).map(|node| node.rect()).find(|rect| rect.left() > left)
    };
    user.clicks("fine");
    assert_eq!(message(&user, "`gone`"), None);
    user.clicks("bad");
    for (part, above) in [("`gone`", "Effect"), ("`lost`", "Fold Rule 1")] {
        let gap = message(&user, part).expect(part).top() - user.control(above).rect().bottom();
        assert!((0.0..8.0).contains(&gap), "{part} is {gap} below {above}");
    }
    user.clicks("Effect");
    user.clicks("sparkle");
    user.settles();
    assert!(message(&user, "`gone`").is_none() && message(&user, "`lost`").is_some());
}

#[test]
fn a_thin_widget_is_moved_from_anywhere_on_it_and_resized_from_outside() {
    let (_folder, root) = new_project();
    write(&root, "screens/hud.ron", br##"(widgets: [(name: "rule", size: (100, 2), fill: "#ffffff")])"##);
    let mut user = User::opens(&root);
    user.clicks("Screen hud");
    user.settles();
    user.clicks("rule");
    let fields = |user: &mut User| {
        user.saves();
        let widget = on_disk(&root).doc.screens["hud"].widgets[0].fields.clone();
        ["size", "offset"]
            .map(|name| if let Some(&Value::Vec2(pair)) = widget.get(name) { pair } else { glam::Vec2::ZERO })
    };
    let [top, bottom] = ["Widget top", "Widget bottom"].map(|name| user.control(name).rect().center());
    // Slightly off a line that is two pixels thick, and under where its top handle would be.
    let from = top.lerp(bottom, 0.5) - vec2(0.0, 4.0);
    user.drags(from, from + vec2(40.0, 60.0));
    let [size, offset] = fields(&mut user);
    assert!(size == glam::vec2(100.0, 2.0) && offset.min_element() > 10.0, "{size} {offset}");
    let right = user.control("Widget right").rect().center();
    user.drags(right, right + vec2(40.0, 0.0));
    let [size, _] = fields(&mut user);
    assert!(size.x > 110.0 && size.y == 2.0, "{size}");
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(fields(&mut user)[0].x, 100.0);
}
