//! Colliders' shapes in the viewport and the inspector: picking, handles, tracing and converting.

use eframe::egui::{Key, Modifiers, PointerButton};
use glam::{Vec2, vec2};
use image::RgbaImage;
use tickloft_project::edits::colliders::Shapes;
use tickloft_project::edits::outlines;
use tickloft_shared::game::Shape;
use tickloft_shared::schema::Described;

use crate::scene_driver::{Designer, own_field, points};

const SQUARE: &str = "Polygon(points: [(-40, -40), (40, -40), (40, 40), (-40, 40)])";

/// The Shape tool on the only entity, which stands at (300, 200).
fn shaping(fields: &str, files: &[(&str, &[u8])]) -> Designer {
    let mut user = Designer::starts_on(&format!(r#"(name: "Rock", position: (300, 200), {fields})"#), files);
    user.user.clicks_at(user.line("Rock"));
    user.key(Key::T);
    user
}

fn polygon(corners: &[(i16, i16)]) -> Shape {
    Shape::Polygon { points: points(corners) }
}

#[test]
fn a_collider_with_no_sprite_is_picked_by_its_true_shape() {
    let mut user = Designer::starts_on(
        r#"(name: "Plank", position: (150, 150), rotation: 45, components: [Collider(shape: Box(size: (200, 10)), turns: true)]),
        (name: "Hill", position: (400, 300), scale: (-1, 1), components: [Collider(shape: Chain(points: [(0, 0), (-100, -100), (-200, 0)]))])"#,
        &[],
    );
    for (at, picked) in [
        ((200.0, 200.0), "Plank"),
        ((200.0, 100.0), "main"),
        ((452.0, 251.0), "Hill"),
        ((500.0, 250.0), "main"),
    ] {
        user.picks(at);
        assert!(user.sees(&format!("{picked}: ")).is_some(), "{at:?} did not pick {picked}");
    }
}

#[test]
fn a_turned_box_is_resized_along_its_own_sides_and_turned_by_its_handle() {
    let mut user = shaping(
        "rotation: 90, scale: (2, -2), components: [Collider(shape: Box(size: (40, 20)), turns: true)]",
        &[],
    );
    assert_eq!(user.middle_of("Collider right").round(), user.at((300.0, 240.0)).round());
    user.pulls("Collider right", (5.0, 20.0));
    let part = user.shapes(0).parts.remove(0);
    assert_eq!((part.shape, part.offset), (Shape::Box { size: vec2(50.0, 20.0) }, vec2(5.0, 0.0)));
    user.pulls_to("Collider angle", (360.0, 150.0));
    assert_eq!(user.shapes(0).parts[0].angle, 45.0);
    let arm = user.middle_of("Collider angle") - user.at((300.0, 210.0));
    assert!(arm.x > 20.0 && (arm.x + arm.y).abs() < 0.5, "{arm:?}");
    user.undoes();
    user.undoes();
    assert_eq!(user.shapes(0).parts[0].shape, Shape::Box { size: vec2(40.0, 20.0) });
}

#[test]
fn an_instances_corners_are_dragged_added_and_removed_as_overrides() {
    let prefab = format!("(components: [Collider(shape: {SQUARE})])");
    let mut user = shaping(r#"prefab: "rock", scale: (-1, 1)"#, &[("prefabs/rock.ron", prefab.as_bytes())]);
    user.pulls("Collider corner 1", (20.0, -10.0));
    user.picks((300.0, 241.0));
    user.moves((260.0, 200.0), (230.0, 190.0));
    user.clicks_with(PointerButton::Secondary, Modifiers::NONE, user.middle_of("Collider corner 2"));
    assert_eq!(
        user.shapes(0).parts[0].shape,
        polygon(&[(-60, -50), (70, -10), (40, 40), (0, 40), (-40, 40)])
    );

    let (from, to) = (user.middle_of("Collider corner 1"), user.at((400.0, 100.0)));
    user.starts_drag(from, to);
    user.key(Key::Escape);
    user.button(to, false);
    assert_eq!(user.middle_of("Collider corner 1"), from);
    user.key(Key::G);
    user.pulls_to("Collider corner 1", (370.0, 130.0));
    assert_eq!(user.middle_of("Collider corner 1").round(), user.at((368.0, 128.0)).round());
    (0..5).for_each(|_| user.undoes());
    assert_eq!(user.entities()[0].components, []);
}

#[test]
fn an_outline_that_crosses_itself_is_a_problem_that_its_handles_mend() {
    let mut user = shaping(
        "components: [Collider(shape: Polygon(points: [(-40, -40), (40, 40), (40, -40), (-40, 50)]))]",
        &[],
    );
    user.waits_for("crosses");
    user.pulls_to("Collider corner 2", (300.0, 140.0));
    assert_eq!(user.shapes(0).parts[0].shape, polygon(&[(-40, -40), (0, -60), (40, -40), (-40, 50)]));
}

#[test]
fn further_shapes_are_added_edited_and_removed() {
    let mut user = shaping("components: [Collider(shape: Box(size: (40, 40)))]", &[]);
    for kind in ["Circle", "Capsule"] {
        user.clicks("Add shape");
        user.clicks(kind);
    }
    user.pulls("Shape 3 bottom", (0.0, 20.0));
    user.pulls("Shape 2 centre", (0.0, -70.0));
    user.pulls("Shape 2 radius", (-8.0, 0.0));
    user.clicks("Collider centre");
    user.clicks("Remove shape");
    let told: Vec<_> = user.shapes(0).parts.into_iter().map(|part| (part.shape, part.offset)).collect();
    let capsule = Shape::Capsule { extent: vec2(28.0, 76.0) };
    assert_eq!(told, [(Shape::Circle { radius: 20.0 }, vec2(48.0, -70.0)), (capsule, vec2(104.0, 10.0))]);
}

#[test]
fn a_parts_collider_is_edited_in_one_instance_or_in_its_prefab() {
    let prefab = format!(
        r#"(children: [(id: "arm", name: "Arm", position: (100, 0), components: [Collider(shape: {SQUARE})])])"#
    );
    let mut user = shaping(r#"prefab: "rock""#, &[("prefabs/rock.ron", prefab.as_bytes())]);
    user.clicks("Move part 1");
    user.pulls("Collider corner 3", (10.0, 20.0));
    let shape = polygon(&[(-40, -40), (40, -40), (50, 60), (-40, 40)]).to_value();
    assert_eq!(user.entities()[0].parts[0].components[0].fields.get("shape"), Some(&shape));
    user.clicks("Edit prefab");
    user.settles();
    user.clicks("Actual size");
    user.user.clicks_at(user.line("Arm"));
    user.pulls("Collider corner 3", (10.0, 20.0));
    assert_eq!(own_field(&user.saved().prefabs["rock"].children[0], "Collider", "shape"), Some(shape));
}

#[test]
fn a_trace_follows_a_trimmed_pivoted_and_flipped_picture_island_by_island() {
    let is_opaque = |x: u32, y: u32| {
        (8..40).contains(&x) && (10..30).contains(&y) && (x < 20 || y >= 22)
            || (50..56).contains(&x) && (4..10).contains(&y)
    };
    let mut png = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(64, 48, |x, y| [255, 255, 255, if is_opaque(x, y) { 255 } else { 0 }].into())
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    let atlas = br#"(images: ["assets/boot.png"], frames: [(name: "boot", pivot: (0.25, 1))])"#;
    let files: [(&str, &[u8]); 2] = [("assets/boot.png", png.get_ref()), ("atlases/boots.ron", atlas)];
    let mut user = shaping(r#"scale: (2, 2), components: [Sprite(frame: "boot", flip_x: true)]"#, &files);
    user.clicks("Trace outline");
    let sorted = |mut corners: Vec<Vec2>| {
        corners.sort_by_key(|at| (at.x as i32, at.y as i32));
        corners
    };
    let traced: Vec<_> =
        user.shapes(0).parts.iter().map(|part| sorted(outlines::points(&part.shape))).collect();
    let placed = |pixels| {
        sorted(points(pixels).into_iter().map(|at| (at - vec2(16.0, 48.0)) * vec2(-1.0, 1.0)).collect())
    };
    let boot = [(8, 10), (20, 10), (20, 22), (40, 22), (40, 30), (8, 30)];
    assert_eq!(traced, [placed(&boot[..]), placed(&[(50, 4), (56, 4), (56, 10), (50, 10)][..])]);
}

#[test]
fn the_inspector_converts_a_shape_pages_its_points_and_gives_a_body_its_collider() {
    let mut user = shaping("components: [Collider(shape: Box(size: (40, 20)))]", &[]);
    user.clicks("Shape");
    user.clicks("Polygon");
    user.clicks("Add to Points");
    assert_eq!(
        user.shapes(0).parts[0].shape,
        polygon(&[(-20, -10), (20, -10), (20, 10), (0, 10), (-20, 10)])
    );

    let line: Vec<_> = (0..4000).map(|at| format!("({at}, {})", at % 7)).collect();
    let mut user =
        shaping(&format!("components: [Collider(shape: Chain(points: [{}]))]", line.join(", ")), &[]);
    user.clicks("Fold Points");
    user.enters("Page of Points", "101");
    user.clicks("Later Points");
    assert_eq!(user.number("Points 1213 x"), 1212.0);
    assert!(user.texts().len() < 400, "{:#?}", user.texts());

    let mut user = shaping(r#"components: [Sprite(frame: "builtin/disc")]"#, &[]);
    user.clicks("Add component");
    user.enters("Search", "physics rigid");
    let components = user.entities().remove(0).components;
    assert_eq!(Vec::from_iter(components.iter().map(|it| &it.name[..])), ["Sprite", "Collider", "RigidBody"]);
    assert_eq!(Shapes::of(&components).unwrap().parts[0].shape, Shape::Circle { radius: 64.0 });
}
