//! Masks, from a project's files to pixels, and their handle in the viewport.

use eframe::egui::Key;
use glam::vec2;
use tickloft_project::document::from_value;
use tickloft_shared::game::MaskShape;

use crate::cli_driver::picture;
use crate::folder::Folder;
use crate::scene_driver::{Designer, own_field};

#[test]
fn a_hole_a_thin_sprite_and_a_round_minimap_have_their_edges_where_they_should() {
    let scene = r##"(background: "#000", screens: ["hud"], entities: [
        (id: "hole", position: (32, 32), components: [Mask(shape: Circle(radius: 20), outside: true)]),
        (parent: "hole", scale: (60, 60), components: [Sprite(tint: "#f00")]),
        (id: "slit", position: (96, 32), rotation: 90, scale: (40, 8), components: [Sprite, Mask(show_sprite: false)]),
        (parent: "slit", scale: (1.5, 7), components: [Sprite(tint: "#f00")]),
    ])"##;
    let hud = r##"(role: Hud, seconds: 0, widgets: [
        (anchor: Right, size: (64, 64), mask: Round, camera: (offset: (900, 0), background: "#f00")),
    ])"##;
    let project = Folder::with(&[
        ("project.ron", r#"(name: "Test", start: "main", view: (192, 64))"#),
        ("scenes/main.ron", scene),
        ("screens/hud.ron", hud),
    ]);
    let seen = picture(&mut project.studio("shot . --tick 2"));
    let mut smoothed = 0;
    for (x, y, pixel) in seen.enumerate_pixels() {
        let from_middle = vec2((x % 64) as f32, y as f32) - 31.5;
        // How far inside the red it is.
        let depth = match x / 64 {
            0 => (from_middle.length() - 20.0).min(30.0 - from_middle.abs().max_element()),
            1 => (vec2(4.0, 20.0) - from_middle.abs()).min_element(),
            _ => 32.0 - from_middle.length(),
        };
        assert!(
            depth.abs() < 1.0 || pixel.0 == [255 * u8::from(depth > 0.0), 0, 0, 255],
            "({x}, {y}) is {pixel:?}"
        );
        smoothed += usize::from((32..224).contains(&pixel[0]));
    }
    assert!(smoothed > 150, "only {smoothed} pixels are partly covered");
}

#[test]
fn a_scaled_box_is_resized_by_its_handle() {
    let mut user = Designer::starts_on(
        r#"(position: (300, 200), scale: (2, 2), components: [Mask(shape: Box(size: (40, 20), corner: 4))])"#,
        &[],
    );
    user.picks((300.0, 200.0));
    user.key(Key::T);
    assert_eq!(user.middle_of("Mask size").round(), user.at((340.0, 220.0)).round());
    user.pulls_to("Mask size", (360.0, 250.0));
    let shape = own_field(&user.entities()[0], "Mask", "shape").unwrap();
    assert_eq!(from_value(&shape), Ok(MaskShape::Box { size: vec2(60.0, 50.0), corner: 4.0 }));
}
