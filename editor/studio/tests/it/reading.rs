//! The commands that only read a project change no file outside `.tickloft/`, and depend on its folder alone.

use std::fs;

use image::RgbaImage;
use serde_json::json;

use crate::cli_driver::assert_holds;
use crate::editor_driver::User;
use crate::folder::{Files, Folder, contents};
use crate::games::{GREEN, RED};
use crate::{json, stderr};

fn map(image: &str, cells: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="land" tilewidth="8" tileheight="8"><image source="{image}"/></tileset>
        <layer id="1" name="floor" width="2" height="1"><data encoding="csv">{cells}</data></layer></map>"#
    )
}

fn paint(folder: &Folder, file: &str, color: image::Rgba<u8>) {
    RgbaImage::from_pixel(8, 8, color).save(folder.path(file)).unwrap();
}

/// A project of the first release's habits, every source of which has changed since it was imported: an image and a
/// map outside it, and a map inside it with an image outside.
fn with_changed_sources() -> Folder {
    let folder = Folder::with(&[("desk/far.tmx", &map("tiles.png", "1,0"))]);
    folder.run("new game", 0);
    folder.write("game/maps/near.tmx", map("../../desk/tiles.png", "1,0"));
    ["desk/image.png", "desk/tiles.png"].iter().for_each(|file| paint(&folder, file, RED));
    folder.run("import game desk/image.png desk/far.tmx game/maps/near.tmx", 0);
    folder.write("game/scenes/art.ron", r#"(entities: [(components: [Sprite(frame: "image")])])"#);
    folder.run("test game --bless", 0);
    folder.write("game/.gitattributes", "scenes/**/*.ron merge=union\n");
    ["desk/image.png", "desk/tiles.png"].iter().for_each(|file| paint(&folder, file, GREEN));
    folder.replace("desk/far.tmx", "1,0", "1,1");
    folder.replace("game/maps/near.tmx", "1,0", "1,1");
    folder
}

fn all_but_the_cache(folder: &Folder) -> Files {
    let mut files = contents(folder.root());
    files.retain(|path, _| !path.starts_with("game/.tickloft") && !path.starts_with("out"));
    files
}

#[test]
fn no_reading_command_changes_a_file_or_depends_on_one_outside_the_project() {
    let folder = with_changed_sources();
    let before = all_but_the_cache(&folder);
    for line in [
        "check game",
        "shot game --scene near --whole -o out/near.png",
        "bench game --frames 2 --warmup 0",
        "test game",
        "replay game coins",
        "run game --no-window --frames 2",
        "soak game --minutes 1",
        "budgets game",
        "export pack game -o out/here.pack",
        "import game --changed",
    ] {
        let said = stderr(&folder.run(line, 0));
        assert!(all_but_the_cache(&folder) == before, "{line} changed a file: {said}");
    }
    let near = image::open(folder.path("out/near.png")).unwrap().into_rgba8();
    assert_eq!([near[(4, 4)], near[(12, 4)]], [RED; 2], "the map is today's, and its image the project's");

    let clone = Folder::with(&[]);
    for (path, bytes) in before.iter().filter(|(path, _)| path.starts_with("game")) {
        clone.write(&path.to_string_lossy(), bytes);
    }
    clone.run("export pack game -o there.pack", 0);
    assert!(clone.bytes("there.pack") == folder.bytes("out/here.pack"));
}

#[test]
fn import_lists_the_changed_sources_takes_them_and_takes_that_back() {
    let folder = with_changed_sources();
    folder.write("game/.gitattributes", "");
    let before = all_but_the_cache(&folder);
    let changed =
        || json(&folder.run("import game --changed --json", 0))["changed"].as_array().unwrap().len();
    assert_eq!(changed(), 3);
    folder.fails("import game --update desk/other.png", "--changed");
    folder.run("import game --update desk/image.png", 0);
    assert!(folder.bytes("game/assets/image.png") == folder.bytes("desk/image.png") && changed() == 2);
    assert_eq!(json(&folder.run("import game --update --json", 0))["failed"], json!([]));
    assert!(folder.bytes("game/assets/tiles.png") == folder.bytes("desk/tiles.png") && changed() == 0);
    assert_holds(&folder.read("game/scenes/far.ron"), "0  0");
    (0..2).for_each(|_| _ = folder.run("import game --undo", 0));
    assert!(all_but_the_cache(&folder) == before && changed() == 3);
}

#[test]
fn the_editor_offers_a_changed_original_and_taking_it_can_be_undone() {
    let folder = with_changed_sources();
    let copy = || fs::read(folder.path("game/assets/image.png")).unwrap();
    let (first, mut user) = (copy(), User::opens(&folder.path("game")));
    user.waits_for("3 originals have changed");
    user.waits_for("Imported near.tmx again.");
    user.saves();
    assert!(copy() == first && !folder.read("game/.gitattributes").contains("union"));
    user.clicks("Take image.png");
    user.waits_for("Imported image.png again.");
    user.saves();
    assert!(copy() == folder.bytes("desk/image.png"));
    user.clicks("Undo");
    user.saves();
    assert!(copy() == first);
}

#[test]
fn a_save_that_was_cut_short_is_read_whole_and_left_for_a_writer_to_finish() {
    let folder = Folder::with(&[
        ("game/project.ron", r#"(name: "Cut", start: "cave")"#),
        ("game/scenes/main.ron", r#"(screens: ["gone"])"#),
        ("game/scenes/.cave.ron.saving", r#"(screens: ["hud"])"#),
        ("game/screens/hud.ron", r#"(role: Hud, widgets: [(text: "@new")])"#),
        ("game/strings/all.csv", "key,en\nold,Old\n"),
        ("game/strings/.all.csv.saving", "key,en\nnew,New\n"),
        ("game/.saving", "-scenes/main.ron\0+scenes/cave.ron\0+strings/all.csv\0"),
    ]);
    let before = all_but_the_cache(&folder);
    assert_holds(&stderr(&folder.run("export pack game -o out/cut.pack", 0)), "was cut short");
    assert!(all_but_the_cache(&folder) == before);
    folder.run("budgets game --fit", 0);
    assert!(!folder.path("game/.saving").exists() && !folder.path("game/scenes/main.ron").exists());
    folder.run("export pack game -o out/whole.pack", 0);
    assert!(folder.bytes("out/cut.pack") == folder.bytes("out/whole.pack"));
}

#[test]
fn no_output_replaces_a_source_or_a_key() {
    let folder = Folder::with(&[("upload.p12", "a key")]);
    folder.run("new game", 0);
    let before = all_but_the_cache(&folder);
    for command in [
        "shot game -o",
        "bench game --frames 1 --trace",
        "run game --no-window --frames 1 --record",
        "replay game coins --text",
    ] {
        for file in ["game/scenes/main.ron", "upload.p12"] {
            folder.fails(&format!("{command} {file}"), "name another file");
        }
    }
    assert!(all_but_the_cache(&folder) == before);
}
