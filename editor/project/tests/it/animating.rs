//! An edit at a moment of a timeline leaves none of the pose in the document.

use tickloft_project::document::Document;
use tickloft_project::edits::animating::{Moment, posed, unpose};

use crate::*;

#[track_caller]
fn assert_same_as_at_rest(files: &[(&str, &str)], edit: impl Fn(&mut Document)) {
    let project = Folder::with(files).open();
    let moment =
        Moment { timeline: "t".into(), time: 0.0, key_time: 0.0, is_recording: false, is_dragging: false };
    let pose = posed(&project, &moment).unwrap();
    assert!(pose != project.doc);
    let (mut edited, mut expected) = (pose.clone(), project.doc.clone());
    edit(&mut edited);
    edit(&mut expected);
    unpose(&project, &pose, &mut edited, &moment).unwrap();
    assert_eq!(edited, expected);
}

#[test]
fn a_shape_that_a_key_changes_keeps_its_size() {
    let scene = r#"(entities: [(name: "a", components: [Collider(shape: Box(size: (10, 18)))])])"#;
    let timeline = r#"(made_for: Scene(name: "main"),
        tracks: [Field(on: "a", field: "Collider.shape", keys: [(at: 0, value: Circle)])])"#;
    assert_same_as_at_rest(&[("scenes/main.ron", scene), ("timelines/t.ron", timeline)], |doc| {
        let scene = doc.scenes.get_mut("main").unwrap().edit();
        let id = scene.entities[0].id;
        scene.entity_mut(id).unwrap().rotation = 45.0;
    });
}

#[test]
fn a_deleted_widget_leaves_its_neighbour_as_it_was() {
    let screen = r#"(widgets: [(name: "a", offset: (50, 0)), (name: "b")])"#;
    let timeline = r#"(made_for: Screen(name: "s"),
        tracks: [Widget(screen: "s", on: "a", field: "offset", keys: [(at: 0, value: (0, 0))])])"#;
    assert_same_as_at_rest(&[("screens/s.ron", screen), ("timelines/t.ron", timeline)], |doc| {
        doc.screens.get_mut("s").unwrap().edit().widgets.remove(0);
    });
}
