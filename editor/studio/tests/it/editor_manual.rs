//! The manual within the editor, and Help at the thing that the user is on.

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use tickloft::Setup;

use crate::editor_driver::{User, new_project};
use crate::readers::write;

/// Presses F1, and expects the manual at a section, with a text in sight.
#[track_caller]
fn helps(user: &mut User, section: &str, text: &str) {
    user.presses(Modifiers::NONE, Key::F1);
    assert!(user.sees(section).is_some() && user.sees(text).is_some(), "{:#?}", user.texts());
}

#[test]
fn f1_opens_the_manual_at_the_field_component_asset_panel_or_function() {
    let (_folder, root) = new_project();
    write(&root, "scripts/bat.tick", b"on tick { self.rotation = lerp(0, 9, 0.5) }");
    let mut user = User::opens(&root);
    user.clicks("player");
    helps(&mut user, "Components and rules › Collider", "layers");
    for (control, section, text) in
        [("Flip y", "› Sprite", "Mirrors top and bottom."), ("TopDown", "› TopDown", "axis")]
    {
        let at = user.control(control).rect().center();
        user.0.hover_at(at);
        user.0.run_steps(2);
        helps(&mut user, section, text);
    }
    user.clicks("Effect sparkle");
    helps(&mut user, "› Particle effects", "Particle effects");
    user.clicks("Atlas");
    helps(&mut user, "› The atlas panel", "Pages");

    user.runs_command("bat");
    user.presses(Modifiers::NONE, Key::Home);
    (0..28).for_each(|_| user.0.key_press(Key::ArrowRight));
    user.0.run_steps(2);
    helps(&mut user, "Script reference › Maths", "lerp(");
}

#[test]
fn the_manual_is_searched_and_its_links_and_pictures_work_with_no_project() {
    let mut user = User::starts(Setup::default());
    user.waits_for("New project");
    user.clicks("Manual");
    user.clicks("Tutorial");
    let is_picture = |node: &egui_kittest::Node<'_>| {
        node.accesskit_node().role() == Role::Image && node.rect().height() > 100.0
    };
    assert!(
        user.0.query_all_by_label_contains("The finished game").any(|node| is_picture(&node)),
        "{:#?}",
        user.texts()
    );
    user.enters("Words to find in the manual", "health max");
    user.waits_for("Components and rules › Health");
    user.clicks("Back");
    assert!(user.sees("The finished game").is_some(), "{:#?}", user.texts());
    user.types("Words to find in the manual", "zxqj");
    user.waits_for("The manual has no such words");
}
