//! The viewport: gizmos, snapping, arranging, handles, the clipboard and tabs.

use eframe::egui::{Event, Key, Modifiers, OutputCommand, PointerButton, vec2};
use glam::Vec2;
use tickloft_project::document::{Component, Entity, File, from_value};
use tickloft_shared::game::{Bounds, Shape};
use tickloft_shared::schema::{Described, Value};

use crate::editor_driver::{User, main_scene, new_project};
use crate::scene_driver::{COINS, Designer, PLAYER, own_field};

#[test]
fn the_gizmos_move_along_an_axis_rotate_and_scale_and_each_drag_is_one_step() {
    let mut user = Designer::starts();
    user.picks(PLAYER);
    user.pulls("Move along x", (30.0, 25.0));
    assert_eq!(user.position(), (350.0, 180.0));

    user.key(Key::E);
    user.moves((350.0 + 64.0, 180.0), (350.0, 180.0 + 64.0));
    user.key(Key::R);
    // Its own x now points down.
    user.pulls("Scale along x", (0.0, 32.0));
    let player = user.entities().remove(0);
    assert_eq!((player.rotation, player.scale), (90.0, Some(Vec2::new(36.0, 24.0))));

    (0..3).for_each(|_| user.clicks("Undo"));
    let player = user.entities().remove(0);
    assert_eq!((player.position.into(), player.rotation, player.scale), (PLAYER, 0.0, None));
}

#[test]
fn several_entities_turn_about_their_middle() {
    let mut user = Designer::starts();
    user.picks(COINS[0]);
    user.picks_with(Modifiers::SHIFT, COINS[1]);
    user.key(Key::E);
    // Anywhere on the ring will do.
    user.moves((320.0, 100.0 - 64.0), (320.0 + 64.0, 100.0));
    assert_eq!(user.positions()[1..3], [(320.0, -20.0), (320.0, 220.0)]);
}

#[test]
fn a_drag_catches_on_the_middle_of_another_entity() {
    let mut user = Designer::starts();
    user.clicks("Snap to entities");
    user.moves(COINS[2], (201.0, 250.0));
    assert_eq!(user.position(), (200.0, 250.0));
}

#[test]
fn alt_and_a_click_reach_what_lies_behind() {
    let mut user = Designer::starts();
    user.moves(COINS[0], (324.0, 180.0));
    user.picks((500.0, 300.0));
    user.picks((322.0, 180.0));
    let front = user.position();
    user.picks_with(Modifiers::ALT, (322.0, 180.0));
    assert_eq!((front, user.position()), ((324.0, 180.0), (320.0, 180.0)));
}

#[test]
fn entities_are_aligned_by_their_edges_spaced_evenly_and_mirrored() {
    let mut user = Designer::starts();
    user.boxes_everything();
    let arrange = |user: &mut Designer, command| {
        user.clicks("Align and flip");
        user.clicks(command);
        user.positions()
    };
    // The player is 24 px wide and a coin is 16.
    let aligned = arrange(&mut user, "Align top edges");
    assert_eq!(aligned, [(320.0, 104.0), (200.0, 100.0), (440.0, 100.0), (320.0, 100.0)]);
    let mut spaced: Vec<_> =
        arrange(&mut user, "Space evenly across").iter().map(|at| at.0.round()).collect();
    spaced.sort_by(f32::total_cmp);
    assert_eq!(spaced, [200.0, 281.0, 363.0, 440.0]);
    assert_eq!(arrange(&mut user, "Mirror left and right")[1..3], [(440.0, 100.0), (200.0, 100.0)]);
    assert_eq!(user.entities()[0].scale, Some(Vec2::new(-24.0, 24.0)));
}

#[test]
fn a_colliders_handles_resize_it_in_the_worlds_pixels() {
    let mut user = Designer::starts();
    user.picks(PLAYER);
    user.key(Key::T);
    user.pulls("Collider bottom right", (24.0, 12.0));
    user.picks(COINS[0]);
    user.pulls("Collider radius", (12.0, 0.0));
    let entities = user.entities();
    let shape =
        |at: usize| from_value::<Shape>(&own_field(&entities[at], "Collider", "shape").unwrap()).unwrap();
    assert_eq!(
        [shape(0), shape(1)],
        [Shape::Box { size: Vec2::new(2.0, 1.5) }, Shape::Circle { radius: 160.0 }]
    );
    assert_eq!(own_field(&entities[0], "Collider", "offset"), Some(Vec2::new(0.5, 0.25).to_value()));
}

#[test]
fn a_paths_points_are_dragged_added_and_removed() {
    let mut user = Designer::starts_with(|doc| {
        let points = vec![Vec2::new(100.0, 0.0)].to_value();
        let coin = &mut doc.scenes.get_mut("main").unwrap().edit().entities[1];
        std::sync::Arc::make_mut(coin).components.push(Component::new("Path").with("points", points));
    });
    let points = |user: &mut Designer| {
        from_value::<Vec<Vec2>>(&own_field(&user.entities()[1], "Path", "points").unwrap()).unwrap()
    };
    user.picks(COINS[0]);
    user.key(Key::T);
    user.pulls("Path point 1", (0.0, -40.0));
    user.clicks("Add path point 1");
    assert_eq!(points(&mut user), [Vec2::new(50.0, -20.0), Vec2::new(100.0, -40.0)]);
    user.clicks_with(PointerButton::Secondary, Modifiers::NONE, user.middle_of("Path point 2"));
    assert_eq!(points(&mut user), [Vec2::new(50.0, -20.0)]);
}

#[test]
fn the_bounds_the_camera_and_the_stick_are_dragged() {
    let mut user = Designer::starts();
    user.clicks("Give Bounds");
    user.key(Key::T);
    user.pulls("Bounds right", (60.0, 0.0));
    user.settles();
    user.pulls("Stick 1", (20.0, -10.0));
    user.pulls("Move the camera", (40.0, 0.0));
    let settings = user.saved().scenes["main"].settings.clone();
    let bounds: Bounds = from_value(settings.get("bounds").unwrap()).unwrap();
    assert_eq!((bounds.position, bounds.size), (Vec2::ZERO, Vec2::new(700.0, 360.0)));
    let stick = settings.get("controls").and_then(|all| all.as_list()?[0].as_fields()).unwrap();
    assert_eq!(stick.get("offset"), Some(&Vec2::new(100.0, -90.0).to_value()));
    let camera = settings.get("camera").and_then(Value::as_fields).unwrap();
    assert_eq!(camera.get("position"), Some(&Vec2::new(360.0, 180.0).to_value()));
}

/// Copies as the system asks for it, and returns what went to its clipboard.
fn copies(user: &mut User) -> String {
    user.0.input_mut().events.push(Event::Copy);
    user.0.step();
    let commands = &user.0.output().platform_output.commands;
    let text =
        commands.iter().find_map(|it| if let OutputCommand::CopyText(text) = it { Some(text) } else { None });
    text.unwrap().clone()
}

#[test]
fn entities_are_pasted_into_another_scene_and_another_editor_and_other_text_is_not() {
    let mut user = Designer::starts_with(|doc| drop(doc.scenes.insert("other".into(), File::default())));
    user.picks(PLAYER);
    let text = copies(&mut user);
    user.clicks("Open scene");
    user.clicks("other");
    user.settles();
    user.clicks("Edit");
    user.clicks("Paste");
    let doc = user.saved();
    let (original, copy) = (&doc.scenes["main"].entities[0], &doc.scenes["other"].entities[0]);
    assert_eq!(
        (&copy.name, &copy.prefab, copy.position),
        (&original.name, &original.prefab, original.position)
    );
    assert_ne!(copy.id, original.id);

    let mut other = Designer::starts();
    other.0.hover_at(other.at((100.0, 50.0)));
    other.0.run_steps(2);
    other.0.event(Event::Paste(text));
    other.0.event(Event::Paste("a shopping list".into()));
    other.waits_for("holds no entities");
    let pasted = other.entities().split_off(4);
    let pasted: Vec<_> = pasted.iter().map(|it| (it.name.as_deref(), it.position)).collect();
    assert_eq!(pasted, [(Some("player 2"), Vec2::new(100.0, 50.0))]);
}

#[test]
fn each_tab_keeps_its_selection_and_undo_goes_to_the_tab_of_the_edit() {
    let mut user = Designer::starts();
    user.moves(PLAYER, (350.0, 180.0));
    user.clicks("New scene…");
    user.enters("Name of the scene", "two");
    user.settles();
    user.clicks("Tab of the scene main");
    assert_eq!(user.position(), (350.0, 180.0));
    user.clicks("Close the scene main");
    assert_eq!(user.sees("Tab of the scene main"), None);
    (0..2).for_each(|_| user.clicks("Undo"));
    assert_eq!((user.position(), user.sees("Tab of the scene two")), ((320.0, 180.0), None));
}

#[test]
fn a_prefab_dragged_from_the_assets_lands_under_the_pointer() {
    let mut user = Designer::starts();
    let (from, to) = (user.middle_of("Prefab coin") - vec2(10.0, 0.0), user.at((64.0, 48.0)));
    user.drags(from, to);
    assert_eq!(user.positions()[4], (64.0, 48.0));
}

#[test]
fn an_idle_editor_does_not_repaint() {
    let mut user = Designer::starts();
    user.moves(PLAYER, (350.0, 180.0));
    user.saved();
    // With the pointer resting on a selected entity, and then on nothing.
    user.0.hover_at(user.at((350.0, 180.0)));
    for _ in 0..2 {
        user.waits_until("rest", |user| !user.0.ctx.has_requested_repaint());
        user.0.run_steps(60);
        for _ in 0..30 {
            user.0.step();
            assert!(!user.0.ctx.has_requested_repaint(), "{:?}", user.0.ctx.repaint_causes());
        }
        user.0.remove_cursor();
    }
    user.clicks("Animate particles");
    user.0.remove_cursor();
    user.0.run_steps(90);
    assert!(user.0.ctx.has_requested_repaint(), "what moves is drawn again");
}

#[test]
fn a_drag_of_hundreds_of_entities_is_one_step_and_escape_cancels_it() {
    let mut user = Designer::starts_with(|doc| {
        let scene = doc.scenes.get_mut("main").unwrap().edit();
        let coin = |at| Entity::instance("coin", glam::vec2(at as f32, 20.0));
        (0..300).for_each(|at| _ = scene.add(coin(at)));
    });
    user.presses(Modifiers::COMMAND, Key::A);
    let (from, to, arrow) = (user.at(PLAYER), user.at((350.0, 200.0)), user.middle_of("Move along x"));
    user.starts_drag(from, to);
    assert_eq!(user.sees("Unsaved edits"), None, "only the picture moves until the drag ends");
    user.key(Key::Escape);
    user.button(to, false);
    assert_eq!((user.middle_of("Move along x"), user.sees("Unsaved edits")), (arrow, None));

    user.drags(from, to);
    let moved = user.positions();
    assert_eq!((moved[0], moved[303]), ((350.0, 200.0), (329.0, 40.0)));
    user.clicks("Undo");
    assert_eq!(user.positions()[0], PLAYER);
}

#[test]
fn a_range_and_a_nine_slice_are_resized_by_their_handles() {
    let mut user = Designer::starts_with(|doc| {
        let size = Component::new("NineSlice").with("size", Value::Vec2(Vec2::new(40.0, 40.0)));
        let range = Component::new("Orbit").with("radius", Value::Number(50.0));
        let components = vec![Component::new("Sprite"), size, range];
        let position = Vec2::new(100.0, 250.0);
        doc.scenes.get_mut("main").unwrap().edit().add(Entity { position, components, ..Entity::default() });
    });
    user.picks((100.0, 250.0));
    user.key(Key::T);
    user.pulls("Orbit radius", (30.0, 0.0));
    user.pulls("Nine-slice bottom right", (20.0, 10.0));
    let entity = user.entities().remove(4);
    assert_eq!(own_field(&entity, "Orbit", "radius"), Some(Value::Number(80.0)));
    assert_eq!(own_field(&entity, "NineSlice", "size"), Some(Value::Vec2(Vec2::new(80.0, 60.0))));
}

#[test]
fn a_tab_is_dragged_before_another() {
    let mut user = Designer::starts_with(|doc| drop(doc.scenes.insert("cave".into(), File::default())));
    user.clicks("Scene cave");
    let tabs =
        |user: &Designer| ["Tab of the scene main", "Tab of the scene cave"].map(|it| user.middle_of(it));
    let [main, cave] = tabs(&user);
    user.drags(cave, main);
    let [main, cave] = tabs(&user);
    assert!(cave.x < main.x);
}

#[test]
fn a_drag_is_one_step_that_bakes_nothing_and_escape_cancels_it() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    let player = user.finds_origin() + vec2(320.0, 180.0);
    user.starts_drag(player, player + vec2(50.0, 20.0));
    assert_eq!(user.position(), (370.0, 200.0));
    user.presses(Modifiers::NONE, Key::Escape);
    user.button(player + vec2(50.0, 20.0), false);
    assert_eq!(user.position(), (320.0, 180.0));
    assert_eq!(user.sees("Unsaved edits"), None);

    user.settles();
    user.starts_drag(player, player + vec2(40.0, 0.0));
    // Time for a bake to end, had one been started.
    std::thread::sleep(std::time::Duration::from_millis(300));
    user.0.run_steps(3);
    assert!(user.sees("Checking…").is_some(), "the bake waits for the drag's end");
    user.button(player + vec2(40.0, 0.0), false);
    user.clicks("Undo");
    assert_eq!((user.position(), user.sees("Unsaved edits")), ((320.0, 180.0), None));
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(user.position(), (360.0, 180.0));
}

#[test]
fn entities_are_boxed_nudged_duplicated_snapped_and_deleted() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    let origin = user.finds_origin();
    user.drags(origin + vec2(150.0, 60.0), origin + vec2(500.0, 130.0));
    user.waits_for("2 entities");
    user.presses(Modifiers::NONE, Key::ArrowRight);
    user.presses(Modifiers::COMMAND, Key::D);
    user.settles();
    user.clicks_at(origin + vec2(320.0, 280.0));
    user.presses(Modifiers::NONE, Key::Delete);
    user.clicks("Snap to grid");
    user.drags(origin + vec2(320.0, 180.0), origin + vec2(349.0, 180.0));
    user.saves();
    let positions: Vec<(f32, f32)> = main_scene(&root).entities.iter().map(|it| it.position.into()).collect();
    assert_eq!(positions, [(352.0, 176.0), (201.0, 100.0), (441.0, 100.0), (217.0, 116.0), (457.0, 116.0)]);
}
