//! The Timeline panel, as an animator uses it.

use eframe::egui::{Event, Key as Keyboard, vec2};
use glam::Vec2;
use tickloft_project::document::{Document, Track};
use tickloft_shared::game::Curve;
use tickloft_shared::schema::Value;

use crate::scene_driver::Designer;

const BOX: &str =
    r#"(id: "a", position: (200, 100), scale: (40, 40), components: [Sprite, Health(max: 10)])"#;

fn keys(doc: &Document, track: usize) -> Vec<(f32, Value)> {
    let tracks: Vec<Track> = doc.timelines["show"].tracks();
    tracks[track].keys.iter().map(|key| (key.at, key.value.clone())).collect()
}

fn point(x: f32, y: f32) -> Value {
    Value::Vec2(Vec2::new(x, y))
}

impl Designer {
    fn makes_timeline(&mut self) {
        self.runs_command("New timeline");
        self.enters("Name of the timeline", "show");
        self.settles();
    }
}

#[test]
fn edits_while_recording_become_keys_and_leave_the_scene_as_it_was() {
    let mut user = Designer::starts_on(BOX, &[]);
    user.makes_timeline();
    user.looks_again();
    user.clicks("Record keys");
    user.enters("Playhead", "1");
    user.picks((200.0, 100.0));
    user.moves((195.0, 105.0), (295.0, 145.0));
    user.enters("Max", "30");
    let doc = user.saved();
    assert_eq!(keys(&doc, 0), [(0.0, point(200.0, 100.0)), (1.0, point(300.0, 140.0))]);
    assert_eq!(keys(&doc, 1), [(0.0, Value::Number(10.0)), (1.0, Value::Number(30.0))]);
    let entity = &doc.scenes["main"].entities[0];
    assert_eq!(
        (entity.position, entity.components[1].fields.get("max")),
        (Vec2::new(200.0, 100.0), Some(&Value::Number(10.0)))
    );
    assert_eq!(entity.name.as_deref(), Some(doc.timelines["show"].tracks()[0].text("on")));

    // Half way, the inspector has the values between the keys, and the viewport has the entity there.
    user.clicks("Record keys");
    user.enters("Playhead", "0.5");
    user.picks((500.0, 300.0));
    user.picks((250.0, 120.0));
    assert_eq!((user.position(), user.number("Max")), ((250.0, 120.0), 20.0));

    // With the button off, what has no track is an edit of the scene. Tracks follow a new name.
    user.enters("Rotation", "45");
    user.enters("Name", "crate");
    let doc = user.saved();
    let (entity, tracks) = (&doc.scenes["main"].entities[0], doc.timelines["show"].tracks());
    assert_eq!((entity.position, entity.rotation), (Vec2::new(200.0, 100.0), 45.0));
    assert_eq!(
        Vec::from_iter(tracks.iter().map(|track| (track.text("on"), track.keys.len()))),
        [("crate", 2); 2]
    );

    user.clicks("Problems");
    assert_eq!(user.position(), (200.0, 100.0), "out of sight, the timeline poses nothing");
}

#[test]
fn keys_are_dragged_copied_shaped_and_deleted_on_the_dope_sheet() {
    let timeline = br#"(made_for: Scene(name: "main"), tracks: [
        Rotation(on: "box", keys: [(at: 0, value: 0), (at: 1, value: 90)]), Signal(keys: [(at: 0.5, value: "go")])])"#;
    let mut user =
        Designer::starts_on(r#"(name: "box", components: [Sprite])"#, &[("timelines/show.ron", timeline)]);
    user.runs_command("show");
    user.settles();
    let [first, second] = ["Key 1 of box Rotation", "Key 2 of box Rotation"];
    let second_width = user.middle_of(second).x - user.middle_of(first).x;
    user.pulls(second, (second_width / 2.0, 0.0));
    assert_eq!(keys(&user.saved(), 0), [(0.0, Value::Number(0.0)), (1.5, Value::Number(90.0))]);
    user.undoes();

    user.clicks(second);
    user.enters("Key value", "180");
    user.clicks("Curve editor");
    user.pulls("Handle after key 1", (0.0, -20.0));
    let curve = user.saved().timelines["show"].tracks()[0].keys[0].curve;
    assert!(
        matches!(curve, Curve::Bezier { leave, arrive } if leave.y > 0.4 && arrive == Vec2::splat(0.667)),
        "{curve:?}"
    );
    user.clicks("Key 2, part 1");
    user.key(Keyboard::C);

    let around = (user.middle_of(first) - vec2(10.0, 5.0), user.middle_of(second) + vec2(10.0, 5.0));
    user.drags(around.1, around.0);
    user.0.event(Event::Copy);
    user.0.run_steps(3);
    user.enters("Playhead", "1.5");
    user.0.event(Event::Paste("2 keys".into()));
    user.0.run_steps(3);
    user.clicks(first);
    user.key(Keyboard::Delete);
    user.clicks("Key 1 of main Signal");
    user.waits_for("Key at 0.5 s");
    user.clicks("Add track");
    user.enters("Find a track", "zoom");
    let doc = user.saved();
    assert_eq!(
        keys(&doc, 0),
        [(1.0, 180.0), (1.5, 0.0), (2.5, 180.0)].map(|(at, it)| (at, Value::Number(it)))
    );
    assert_eq!((doc.timelines["show"].seconds(), keys(&doc, 2)), (2.5, vec![(1.5, Value::Number(1.0))]));
}

#[test]
fn a_widget_is_recorded_on_its_screen() {
    let screen = br##"(widgets: [(size: (80, 40), fill: "#ff0000")])"##;
    let mut user = Designer::starts_on("", &[("screens/card.ron", screen)]);
    user.runs_command("card");
    user.settles();
    user.makes_timeline();
    user.clicks("Record keys");
    user.enters("Playhead", "1");
    let middle = user.middle_of("Viewport");
    user.clicks_at(middle);
    user.enters("Offset x", "200");
    user.settles();
    let moved = user.middle_of("Widget left").x;
    user.enters("Playhead", "0");
    assert!(moved - user.middle_of("Widget left").x > 100.0, "the viewport follows the playhead");
    let doc = user.saved();
    assert_eq!(keys(&doc, 0), [(0.0, point(0.0, 0.0)), (1.0, point(200.0, 0.0))]);
    assert_eq!(doc.screens["card"].widgets[0].fields.get("offset"), None);
}

#[test]
fn a_pose_goes_into_neither_a_prefab_nor_a_copy() {
    let timeline = br#"(made_for: Scene(name: "main"),
        tracks: [Field(on: "box", field: "Health.max", keys: [(at: 0, value: 99), (at: 1, value: 5)])])"#;
    let mut user = Designer::starts_on(
        r#"(name: "box", prefab: "crate", position: (200, 100), scale: (40, 40))"#,
        &[
            ("timelines/show.ron", timeline),
            ("prefabs/crate.ron", b"(components: [Sprite, Health(max: 10)])"),
        ],
    );
    user.runs_command("show");
    user.settles();
    user.looks_again();
    user.picks((200.0, 100.0));
    assert_eq!(user.number("Max"), 99.0);
    user.runs_command("Apply overrides");
    user.settles();
    user.runs_command("Duplicate");
    let doc = user.saved();
    let (prefab, entities) = (&doc.prefabs["crate"], &doc.scenes["main"].entities);
    assert_eq!(prefab.scale, Some(Vec2::splat(40.0)));
    assert_eq!(prefab.components[1].fields.get("max"), Some(&Value::Number(10.0)));
    assert_eq!(Vec::from_iter(entities.iter().map(|entity| entity.components.len())), [0, 0]);
}
