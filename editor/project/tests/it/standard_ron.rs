//! What the editor writes is standard RON: the `ron` crate reads it.

use glam::vec2;
use serde_json::json;
use tickloft_project::Template;
use tickloft_project::document::{Document, Entity, File, Scene};
use tickloft_project::files::local_state;

use crate::*;

/// Forgets the text that each file was read from, so that a save prints all of it.
fn as_new_files(doc: &Document) -> Document {
    fn fresh<T: Clone>(files: &BTreeMap<String, File<T>>) -> BTreeMap<String, File<T>> {
        files.iter().map(|(name, file)| (name.clone(), File::new(T::clone(file)))).collect()
    }
    Document {
        project: File::new((*doc.project).clone()),
        scripts: doc.scripts.clone(),
        materials: Default::default(),
        scenes: fresh(&doc.scenes),
        prefabs: fresh(&doc.prefabs),
        atlases: fresh(&doc.atlases),
        effects: fresh(&doc.effects),
        timelines: fresh(&doc.timelines),
        graphs: fresh(&doc.graphs),
        imports: fresh(&doc.imports),
        tile_sets: fresh(&doc.tile_sets),
        screens: fresh(&doc.screens),
        rigs: fresh(&doc.rigs),
        data: BTreeMap::new(),
    }
}

#[test]
fn ron_reads_every_file_of_every_sample_as_the_editor_prints_it() {
    let samples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../projects")).unwrap();
    let samples = samples.map(|entry| entry.unwrap().path()).filter(|path| path.join("project.ron").exists());
    let mut files = 0;
    for sample in samples {
        let (sample, folder) = (Project::open(&sample, Catalog::default()).unwrap(), Folder::with(&[]));
        let mut project = folder.open();
        project.doc = as_new_files(&sample.doc);
        project.save().unwrap();
        files += assert_ron_reads_all(&folder);
    }
    assert!(files > 100, "only {files} files were written");
}

#[test]
fn ron_reads_every_file_of_a_new_project() {
    for template in Template::ALL {
        let folder = Folder::empty();
        template.create(&folder.path("9 \"Lives\" é")).unwrap();
        assert!(assert_ron_reads_all(&folder) > 1, "{}", template.name);
    }
}

#[test]
fn ron_reads_odd_names_and_numbers_on_the_clipboard() {
    let (name, mut scene) = ("\"\\'\n\r\t\0\u{7f}\u{200b}\u{301}日本😀", Scene::default());
    scene.add(Entity { name: Some(name.into()), ..Entity::instance("ship", vec2(-1e-7, 3e20)) });
    let text = Folder::with(&[]).open().scene_to_text(scene).unwrap();
    assert_ron_reads(&text);

    #[derive(serde::Deserialize)]
    struct Named {
        name: String,
        position: (f32, f32),
    }
    #[derive(serde::Deserialize)]
    struct Entities {
        entities: Vec<Named>,
    }
    let read = &ron::from_str::<Entities>(&text).unwrap().entities[0];
    assert_eq!((read.name.as_str(), read.position), (name, (-1e-7, 3e20)));
}

#[test]
fn the_editors_own_state_is_ron_and_version_1s_json_is_read_until_it_is_replaced() {
    let folder = Folder::empty();
    let read = || local_state::read::<serde_json::Value>(&folder.path("layout.ron"));
    assert_eq!(read(), None);

    let old = json!({ "window": [800.0, 600.5], "dock": { "active": null, "children": ["Scene", 7, true, []] }, "marks": {} });
    folder.write("layout.json", old.to_string());
    assert_eq!(read().as_ref(), Some(&old));

    let new = json!({ "was": old });
    folder.write("layout.ron", local_state::to_text(&new));
    assert_ron_reads(&folder.read("layout.ron"));
    assert_eq!(read(), Some(new));

    folder.write("layout.ron", "(torn");
    assert_eq!(read(), None);
}
