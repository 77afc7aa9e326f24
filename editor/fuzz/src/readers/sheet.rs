//! Other programs' files, imported: sheets of every kind, SVG, Aseprite's files, DragonBones' JSON, and Tiled's and LDtk's maps.

use std::sync::{LazyLock, Mutex};

use tempfile::TempDir;
use tickloft_bake::Baker;
use tickloft_import::ImportExt;
use tickloft_project::{Catalog, Project};

use super::games::{files, in_repository, write};
use super::{Reader, Sample, Target};

pub const TARGET: Target = Target(&[Reader { seeds, read }]);

/// For a world to name.
const MAP: &[u8] = br#"{"type": "map", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
    "tilesets": [], "layers": []}"#;

fn seeds(sample: &Sample) -> Vec<Vec<u8>> {
    let own = if sample.is_first { files(&in_repository("editor/fuzz"), "seeds") } else { Vec::new() };
    own.into_iter().chain(files(sample.project.root(), "maps")).map(|(_, bytes)| bytes).collect()
}

fn read(_: &Sample, file: &[u8]) -> bool {
    static IMAGE: LazyLock<Vec<u8>> =
        LazyLock::new(|| super::samples()[0].project.read_data("assets/sheet.png").unwrap().to_vec());
    static BAKER: LazyLock<Mutex<Baker>> = LazyLock::new(Mutex::default);
    // An import looks for missing files and Tiled's classes up to five folders above, and must stay in this one.
    let folder = TempDir::new().unwrap();
    let (game, from) = (folder.path().join("game"), folder.path().join("a/b/c/d/e/from"));
    write(&game, "project.ron", br#"(name: "Imports", start: "main")"#);
    write(&game, "scenes/main.ron", b"()");
    write(&from, "sheet.png", &IMAGE);
    write(&from, "x1-y0.tmj", MAP);
    write(&from, "crane_tex.json", include_bytes!("../../seeds/crane_tex.json"));
    write(&from, "incoming", file);
    let mut project = Project::open(&game, Catalog::default()).unwrap();
    let imported = project.import(&[from.join("incoming")], None).map_err(|why| why.to_string());
    imported.map(|_| BAKER.lock().unwrap().check(&project)).is_ok()
}
