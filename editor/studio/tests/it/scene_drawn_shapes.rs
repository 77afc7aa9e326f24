//! Lines and shapes in the viewport: picking them, and their handles.

use eframe::egui::{Key, Modifiers, PointerButton};
use glam::vec2;
use tickloft_shared::schema::Described;

use crate::scene_driver::{Designer, own_field, points};

#[test]
fn shapes_are_picked_where_they_are_drawn_and_reshaped_by_their_handles() {
    let mut user = Designer::starts_on(
        r#"(name: "Wire", position: (100, 100), components: [Line(points: [(0, 0), (100, 0), (100, 100)])]),
        (name: "Dial", position: (350, 150), components: [Circle(radius: 60, sweep: 90, thickness: 20)]),
        (name: "Card", position: (500, 280), rotation: 90, components: [Rectangle(size: (80, 60))])"#,
        &[],
    );
    for (at, picked) in [((130.0, 170.0), "main"), ((350.0, 150.0), "main"), ((200.0, 160.0), "Wire")] {
        user.picks(at);
        assert!(user.sees(&format!("{picked}: ")).is_some(), "{at:?} did not pick {picked}");
    }
    user.key(Key::T);
    user.pulls("Line corner 3", (20.0, 10.0));
    user.picks((150.0, 100.0));
    user.clicks_with(PointerButton::Secondary, Modifiers::NONE, user.middle_of("Line corner 1"));
    let line = points(&[(50, 0), (100, 0), (120, 110)]);
    assert_eq!(own_field(&user.entities()[0], "Line", "points"), Some(line.to_value()));

    user.user.clicks_at(user.line("Dial"));
    user.pulls_to("Circle sweep", (290.0, 150.0));
    user.pulls_to("Circle radius", (350.0, 230.0));
    let dial = user.entities().remove(1);
    assert_eq!(
        ["sweep", "radius"].map(|it| own_field(&dial, "Circle", it)),
        [180.0f32, 80.0].map(|it| Some(it.to_value()))
    );

    user.user.clicks_at(user.line("Card"));
    user.pulls("Rectangle right", (3.0, 20.0));
    let (card, wanted) = (user.entities().remove(2), [vec2(100.0, 60.0), vec2(10.0, 0.0)]);
    assert_eq!(
        ["size", "offset"].map(|it| own_field(&card, "Rectangle", it)),
        wanted.map(|it| Some(it.to_value()))
    );
    user.undoes();
    assert_eq!(own_field(&user.entities()[2], "Rectangle", "offset"), None);
}
