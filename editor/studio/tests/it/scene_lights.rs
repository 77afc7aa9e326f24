//! Lights in the viewport: their icons and handles.

use eframe::egui::Key;
use tickloft_shared::game::LightKind;
use tickloft_shared::schema::Described;

use crate::scene_driver::{Designer, own_field};

#[test]
fn a_mirrored_cone_is_picked_by_its_icon_and_shaped_by_its_handles() {
    let mut user = Designer::starts_on(
        r#"(name: "Lamp", position: (300, 200), scale: (-2, 2), components: [Light(radius: 100, kind: Cone)])"#,
        &[],
    );
    user.picks((302.0, 201.0));
    user.key(Key::T);
    assert_eq!(user.middle_of("Light radius").round(), user.at((200.0, 200.0)).round());
    user.pulls_to("Light radius", (180.0, 200.0));
    user.pulls_to("Light direction", (300.0, 260.0));
    user.pulls_to("Light arc", (350.0, 250.0));
    let lamp = user.entities().remove(0);
    assert_eq!(own_field(&lamp, "Light", "radius"), Some(120f32.to_value()));
    assert_eq!(user.middle_of("Light radius").round(), user.at((300.0, 320.0)).round());
    let kind = own_field(&lamp, "Light", "kind").unwrap();
    let kind = tickloft_project::document::from_value::<LightKind>(&kind);
    assert_eq!(kind.ok(), Some(LightKind::Cone { angle: 90.0, arc: 90.0, edge: 0.3 }));
}
