//! Two people edit one scene on two branches, and the real git merges them.

use glam::vec2;
use tickloft_project::Template;
use tickloft_project::document::{Entity, File, Scene};

use crate::*;

/// A new project with an empty second scene, edited on two branches and merged.
fn merged(scene: &str, edit: impl Fn(&mut Scene, f32)) -> Project {
    let folder = Folder::empty();
    Template::ALL[0].create(&folder.path("")).unwrap();
    let mut project = folder.open();
    project.doc.scenes.insert("blank".into(), File::new(Scene::default()));
    project.save().unwrap();
    folder.git(&["init", "-b", "base"]);
    folder.git(&["add", "."]);
    folder.git(&["commit", "-m", "base"]);
    for (branch, x) in [("one", 1.0), ("two", 2.0)] {
        folder.git(&["checkout", "-b", branch, "base"]);
        let mut project = folder.open();
        edit(project.doc.scenes.get_mut(scene).unwrap().edit(), x);
        project.save().unwrap();
        folder.git(&["commit", "-am", branch]);
    }
    folder.git(&["merge", "one", "-m", "merge"]);
    folder.open()
}

#[test]
fn two_branches_that_each_add_an_entity_merge_with_both_kept() {
    for (scene, before) in [("main", 4), ("blank", 0)] {
        let project = merged(scene, |scene, x| _ = scene.add(Entity::instance("coin", vec2(x, 0.0))));
        assert_problems(&project, &[]);
        let added: Vec<_> =
            project.doc.scenes[scene].entities[before..].iter().map(|entity| entity.position.x).collect();
        assert_eq!(added, [2.0, 1.0]);
    }
}

#[test]
fn two_branches_that_move_one_entity_merge_into_an_error_that_says_so() {
    let project = merged("main", |scene, x| scene.entity_mut(scene.entities[1].id).unwrap().position.x = x);
    assert_problems(&project, &[("scenes/main.ron", "if a merge kept two versions")]);
}
