//! `tickloft import`, and what imported art looks like once it is drawn.

use std::fs;
use std::path::Path;

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::cli_driver::succeeds;
use crate::editor_driver::new_project;
use crate::folder::Folder;
use crate::games::{GREEN, RED};
use crate::{json, tickloft};

/// The whole of a scene that holds these entities.
fn shot(root: &Path, entities: &str) -> RgbaImage {
    fs::write(root.join("scenes/main.ron"), format!("(entities: [{entities}])")).unwrap();
    let file = root.with_file_name("shot.png");
    succeeds(tickloft().arg("shot").arg(root).args(["--whole", "-o"]).arg(&file));
    image::open(file).unwrap().into_rgba8()
}

#[test]
fn red_packed_beside_green_and_drawn_at_1_37x_shows_no_foreign_colour_and_no_dark_fringe() {
    let (folder, root) = new_project();
    // The clear pixels are black, as most painting programs leave them.
    let blot = |x: u32, y: u32| if x.abs_diff(8) + y.abs_diff(8) < 6 { RED } else { Rgba([0; 4]) };
    RgbaImage::from_fn(17, 17, blot).save(folder.path().join("blot.png")).unwrap();
    RgbaImage::from_pixel(9, 21, RED).save(folder.path().join("red.png")).unwrap();
    let mut files = vec![folder.path().join("blot.png"), folder.path().join("red.png")];
    for side in 8..24 {
        files.push(folder.path().join(format!("green{side}.png")));
        RgbaImage::from_pixel(side, 9, GREEN).save(files.last().unwrap()).unwrap();
    }
    succeeds(tickloft().arg("import").arg(&root).args(&files));
    let sprite = |frame: &str, x: f32, scale: f32| {
        format!(
            "(position: ({x}, 0.3), scale: ({scale}, {scale}), components: [Sprite(frame: \"{frame}\")]),"
        )
    };
    // The green ones are drawn too small to be seen, and so are packed.
    let greens: String = (8..24).map(|side| sprite(&format!("green{side}"), 0.0, 0.001)).collect();
    let seen = shot(&root, &(greens + &sprite("red", 0.4, 1.37) + &sprite("blot", 30.7, 1.37)));
    assert!(seen.pixels().any(|pixel| (20..200).contains(&pixel[3])), "nothing was filtered");
    assert!(seen.pixels().filter(|pixel| **pixel == RED).count() > 350);
    assert_eq!(seen.pixels().find(|Rgba([r, g, _, a])| *g > 0 || (*a > 0 && *r < 250)), None);
}

#[test]
fn an_import_counts_what_it_brought_and_an_update_takes_a_changed_original() {
    let (folder, root) = new_project();
    let (sheet, image) = (folder.path().join("hero.json"), folder.path().join("hero.png"));
    let frame = |x| json!({ "frame": { "x": x, "y": 0, "w": 4, "h": 4 }, "duration": 100 });
    let meta = json!({ "image": "hero.png", "frameTags": [{ "name": "run", "from": 0, "to": 1 }] });
    fs::write(&sheet, json!({ "frames": [frame(0), frame(4)], "meta": meta }).to_string()).unwrap();
    RgbaImage::from_pixel(8, 4, RED).save(&image).unwrap();
    let told = json(&tickloft().args(["import", "--json"]).args([&root, &sheet]).output().unwrap());
    assert_eq!(
        ["scenes", "frames", "animations", "warnings"].map(|key| told[key].clone()),
        [json!([]), json!(2), json!(1), json!([])]
    );
    RgbaImage::from_pixel(8, 4, GREEN).save(&image).unwrap();
    let seen = || shot(&root, "(components: [Sprite(frame: \"hero_1\")])")[(1, 1)];
    assert_eq!(seen(), RED);
    succeeds(tickloft().arg("import").arg(&root).arg("--update"));
    assert_eq!(seen(), GREEN);
}

#[test]
fn an_imported_image_is_a_frame_that_a_prefab_can_use() {
    let folder = Folder::with(&[]);
    folder.run("new game", 0);
    RgbaImage::from_pixel(8, 8, Rgba([255; 4])).save(folder.path("gem.png")).unwrap();
    folder.replace("game/prefabs/coin.ron", "builtin/disc", "gem");
    folder.fails("import game gem.png missing.png", "missing.png");
    folder.run("check game", 1);

    assert_eq!(
        json(&folder.run("import game gem.png --json", 0)),
        json!({ "scenes": [], "frames": 1, "animations": 0, "sounds": [], "fonts": [], "strings": [], "warnings": [], "atlas": "main", "clips": [], "rigs": [], "slices": [] })
    );
    folder.run("check game", 0);
}
