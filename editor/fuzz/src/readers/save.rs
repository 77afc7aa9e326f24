//! What is saved: a game's values, and a project's RON files and string tables.

use std::sync::{LazyLock, Mutex};

use tempfile::TempDir;
use tickloft_project::{Catalog, Project};
use tickloft_shared::Vec2;
use tickloft_shared::pack::Pack;
use tickloft_shared::save::{Save, saved_values};
use tickloft_sim::Options;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::games::{files, play, write};
use super::{Reader, Sample, Target, pick, samples};

pub const TARGET: Target = Target(&[
    Reader { seeds: saves, read: read_save },
    Reader { seeds: documents, read: read_document },
    super::graph::READER,
]);

/// The header and the hash.
const OPENING: usize = 20;
/// Files of the first sample, one of each kind.
const DOCUMENTS: [&str; 9] = [
    "project.ron",
    "scenes/cave.ron",
    "prefabs/hero.ron",
    "atlases/main.ron",
    "tilesets/ground.ron",
    "effects/sparkle.ron",
    "screens/title.ron",
    "strings/main.csv",
    "imports/yard.ron",
];

fn saves(sample: &Sample) -> Vec<Vec<u8>> {
    let mut save = Save::default();
    for (value, spec) in saved_values(&sample.pack) {
        save.set(&sample.pack, value, &vec![1.0; spec.count as usize]);
    }
    vec![save.to_bytes().split_off(OPENING)]
}

fn read_save(sample: &Sample, body: &[u8]) -> bool {
    assert!(Save::from_bytes(body).map_err(|why| why.to_string()).is_err() || body.len() >= OPENING);
    let file = [b"TICKSAVE\x01\0\0\0".as_slice(), &xxh3_64_with_seed(body, 1).to_le_bytes(), body].concat();
    let Ok(mut save) = Save::from_bytes(&file) else { return false };
    play(Pack::clone(&sample.pack), Options { saved: save.values(&sample.pack), ..Options::default() });
    saved_values(&sample.pack).for_each(|(value, _)| save.set(&sample.pack, value, &[2.0]));
    assert_eq!(Save::from_bytes(&save.to_bytes()).unwrap().to_bytes(), save.to_bytes());
    true
}

/// Every game's smaller files, each in the place of the first game's file of that kind.
fn documents(sample: &Sample) -> Vec<Vec<u8>> {
    let kind = |path: &str| DOCUMENTS.iter().position(|own| own.split('/').next() == path.split('/').next());
    let small = files(sample.project.root(), "").into_iter().filter(|(_, text)| text.len() < 2000);
    small.filter_map(|(path, text)| Some([vec![kind(&path)? as u8], text].concat())).collect()
}

fn read_document(_: &Sample, input: &[u8]) -> bool {
    static COPY: LazyLock<Mutex<(TempDir, Project)>> = LazyLock::new(|| {
        let folder = TempDir::new().unwrap();
        files(samples()[0].project.root(), "")
            .iter()
            .for_each(|(path, bytes)| write(folder.path(), path, bytes));
        let project = Project::open(folder.path(), Catalog::default()).unwrap();
        Mutex::new((folder, project))
    });
    let [number, text @ ..] = input else { return false };
    let (path, (folder, original)) = (*pick(&DOCUMENTS, *number), &*COPY.lock().unwrap());
    let (mut project, before) = (original.clone(), original.read_data(path).unwrap());
    write(folder.path(), path, text);
    let outside = original.outside_changes();
    outside.put(path, &mut project.doc);
    project.acknowledge(&outside, outside.files());
    drop(project.string_table(DOCUMENTS[7]).map(|table| table.to_bytes()));
    let pack = project.doc.broken_files().is_empty().then(|| samples()[0].bake(&project)).flatten();
    // An edit is patched into whatever text was read.
    project.doc.prefabs.values_mut().take(2).for_each(|prefab| prefab.edit().scale = Some(Vec2::splat(3.0)));
    project.doc.scenes.values_mut().take(1).for_each(|scene| scene.edit().entities.reverse());
    drop(project.draft());
    write(folder.path(), path, &before);
    let scene =
        pack.as_ref().and_then(|pack| pack.scene_named("cave").filter(|_| !path.starts_with("screens")));
    pack.map(|pack| play(pack, Options { scene, ..Options::default() })).is_some()
}
