//! The atlas panel and importing in the editor, through its widgets.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{DroppedFile, Event, Key, Modifiers, vec2};
use image::{Rgba, RgbaImage};
use tempfile::TempDir;
use tickloft_bake::BakeExt;
use tickloft_project::document::{Atlas, Borders};
use tickloft_shared::game::Repeat;

use crate::editor_driver::{User, new_project, on_disk};

#[derive(Debug)]
pub struct Dropped(pub PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// Pictures of 12 by 12 px in a row, each in the middle of a cell of 16.
fn strip(path: &Path, count: u32) {
    let is_set = |at: u32| (2..14).contains(&(at % 16));
    let pixel = |x, y| Rgba([x as u8 * 4, 0, 0, if is_set(x) && is_set(y) { 255 } else { 0 }]);
    RgbaImage::from_fn(16 * count, 16, pixel).save(path).unwrap();
}

/// The editor on a project with this atlas, in which `hero.png` is a strip of three.
fn editing(atlas: &str) -> (TempDir, PathBuf, User) {
    let (folder, root) = new_project();
    strip(&root.join("hero.png"), 3);
    fs::create_dir_all(root.join("atlases")).unwrap();
    fs::write(root.join("atlases/main.ron"), atlas).unwrap();
    let mut user = User::opens(&root);
    user.clicks("Atlas");
    (folder, root, user)
}

fn saved(user: &mut User, root: &Path) -> Atlas {
    user.settles();
    user.saves();
    assert_eq!(on_disk(root).check(), []);
    Atlas::clone(&on_disk(root).doc.atlases["main"])
}

const GRID: &str = r#"(sheets: [(image: "hero.png", grid: (size: (16, 16)))])"#;

#[test]
fn dropped_files_are_imported_and_offered_when_they_change() {
    let (folder, root) = new_project();
    let (mut user, file) = (User::opens(&root), folder.path().join("gem.png"));
    strip(&file, 1);
    user.0.input_mut().dropped_files.push(Arc::new(Dropped(file.clone())));
    user.waits_for("Imported the frame \"gem\"");
    user.waits_for("of GPU memory");
    strip(&file, 2);
    user.waits_for("An original has changed");
    user.clicks("Take the original");
    user.waits_for("Imported gem.png again");
    user.saves();
    assert_eq!(image::image_dimensions(root.join("assets/gem.png")).unwrap(), (32, 16));
}

#[test]
fn a_folder_is_added_and_an_image_is_sliced_both_ways_and_removed() {
    let (_folder, root, mut user) =
        editing(r#"(images: ["hero.png"], frames: [(name: "hero", pivot: (0, 0))])"#);
    user.clicks("Atlas images");
    user.clicks("Image hero.png");
    user.waits_for("Slice into 3 frames");
    user.enters("Cell width", "8");
    user.clicks("Slice into 6 frames");
    let atlas = saved(&mut user, &root);
    assert_eq!(
        (atlas.images.len(), atlas.frames.len(), atlas.sheets[0].grid.unwrap().size),
        (0, 0, glam::vec2(8.0, 16.0))
    );

    user.clicks("Slice by transparency");
    user.waits_for("Slice into 3 frames");
    user.clicks("Slice into 3 frames");
    let last = saved(&mut user, &root).sheets[0].regions[2].clone();
    assert_eq!((&*last.name, last.at, last.size), ("hero_2", glam::vec2(34.0, 2.0), glam::vec2(12.0, 12.0)));

    fs::create_dir(root.join("props")).unwrap();
    strip(&root.join("props/crate.png"), 1);
    user.clicks("Add a folder");
    user.enters("Images to add", "props");
    user.waits_for("Image props");
    user.clicks("Remove hero.png");
    let atlas = saved(&mut user, &root);
    assert_eq!((atlas.images, atlas.sheets), (vec!["props".to_owned()], vec![]));
}

#[test]
fn pivots_and_borders_are_set_by_field_and_by_dragging_and_a_drag_is_one_step() {
    let (_folder, root, mut user) = editing(GRID);
    user.clicks("Atlas frames");
    user.clicks("Frame hero_1");
    user.clicks("Nine-slice borders");
    user.enters("Left border", "2");
    let line = user.control("Right border line").rect();
    let pixel = (line.height() - 8.0) / 16.0;
    let grip = line.center() - vec2(0.0, 6.0 * pixel);
    user.drags(grip, grip - vec2(2.0 * pixel, 0.0));
    user.clicks("Pivot at bottom centre");
    let handle = user.control("Pivot handle").rect().center() - vec2(0.0, 2.0);
    user.drags(handle, handle - vec2(4.0, 4.0) * pixel);
    assert_eq!(user.number("Pivot x"), 4.0);
    user.presses(Modifiers::COMMAND, Key::Z);
    let set = saved(&mut user, &root).frames.remove(0);
    let borders = Borders { left: 2, top: 4, right: 6, bottom: 4 };
    assert_eq!((&*set.name.0, set.pivot, set.borders), ("hero_1", Some(glam::vec2(0.5, 1.0)), Some(borders)));
    user.clicks("Reset the pivot and borders");
    assert_eq!(saved(&mut user, &root).frames, []);
}

#[test]
fn a_clip_is_made_from_frames_and_edited_on_its_timeline_while_it_plays() {
    let (_folder, root, mut user) = editing(GRID);
    user.clicks("Frame hero_0");
    user.0.event(Event::ModifiersChanged(Modifiers::SHIFT));
    user.clicks("Frame hero_2");
    user.0.event(Event::ModifiersChanged(Modifiers::NONE));
    user.clicks("Clip from 3 frames");
    ["Preview of hero_1", "Preview of hero_2", "Preview of hero_0"]
        .iter()
        .for_each(|seen| _ = user.waits_for(seen));
    user.clicks("Step 0: hero_0");
    user.enters("Time of this frame", "250");
    user.enters("Signal of this frame", "step");
    user.drags(
        user.control("Step 0: hero_0").rect().center(),
        user.control("Step 2: hero_2").rect().center(),
    );
    user.clicks("Add frames after this one");
    user.clicks("Add hero_1");
    user.presses(Modifiers::NONE, Key::Escape);
    user.clicks("Step 0: hero_1");
    user.clicks("Remove this frame");
    user.enters("Clip name", "run");
    let clip = saved(&mut user, &root).clips.remove(0);
    assert_eq!((&*clip.name, clip.frames), ("run", ["hero_2", "hero_0", "hero_1"].map(Into::into).into()));
    assert_eq!((clip.durations, clip.signals[0].at), (vec![0.1, 0.25, 0.25], 1));
}

#[test]
fn a_clip_from_a_source_file_takes_signals_and_keeps_following_it_until_detached() {
    let (_folder, root, mut user) = editing("()");
    let frame = |x| format!(r#"{{"frame": {{"x": {x}, "y": 0, "w": 16, "h": 16}}, "duration": 80}}"#);
    fs::write(root.join("hero.json"), format!(r#"{{"frames": [{}, {}]}}"#, frame(0), frame(16))).unwrap();
    user.0.input_mut().dropped_files.push(Arc::new(Dropped(root.join("hero.json"))));
    user.clicks("Atlas clips");
    user.waits_for("Step 1: hero_1");
    user.clicks("Step 1: hero_1");
    user.enters("Signal of this frame", "step");
    user.clicks("Repeat");
    user.clicks("Ping-pong");
    let atlas = saved(&mut user, &root);
    let set = &atlas.clip_settings[0];
    assert_eq!(
        (atlas.clips.len(), set.repeat, set.seconds, set.signals[0].at),
        (0, Some(Repeat::PingPong), None, 1)
    );
    user.clicks("Detach the clip");
    let atlas = saved(&mut user, &root);
    assert_eq!(
        (atlas.clip_settings.len(), atlas.clips[0].seconds, atlas.clips[0].signals.len()),
        (0, 0.08, 1)
    );
}

#[test]
fn each_draw_call_says_which_frames_broke_the_batch() {
    let (_folder, root) = new_project();
    fs::create_dir_all(root.join("atlases")).unwrap();
    for (name, cells) in [("cast", 1), ("props", 2)] {
        strip(&root.join(format!("{name}_art.png")), cells);
        fs::write(root.join(format!("atlases/{name}.ron")), format!("(images: [\"{name}_art.png\"])"))
            .unwrap();
    }
    let sprite = |(order, atlas)| {
        format!("(position: (50, 50), components: [Sprite(frame: \"{atlas}_art\", order: {order})]),")
    };
    let entities: String = ["cast", "cast", "props"].into_iter().enumerate().map(sprite).collect();
    fs::write(root.join("scenes/main.ron"), format!("(entities: [{entities}])")).unwrap();
    let mut user = User::opens(&root);
    user.clicks("Atlas");
    user.clicks("Atlas draw calls");
    user.waits_for("Call 1: 2 on cast");
    user.waits_for("Call 2: 1 on props. Another page: props_art follows cast_art, which is on cast");
}

#[test]
fn draw_calls_that_materials_and_masks_start_are_explained() {
    let (_folder, root) = new_project();
    let entities = r#"
        (components: [Sprite, Material(name: "outline")]),
        (components: [Sprite(order: 1), Material(name: "outline", width: 3)]),
        (id: "disc", components: [Sprite(order: 2, frame: "builtin/disc"), Mask]),
        (parent: "disc", components: [Sprite(order: 3)]),
        (id: "round", components: [Mask(shape: Circle)]),
        (parent: "round", components: [Sprite(order: 4)]),
    "#;
    fs::write(root.join("scenes/main.ron"), format!("(entities: [{entities}])")).unwrap();
    let mut user = User::opens(&root);
    user.clicks("Atlas");
    user.clicks("Atlas draw calls");
    user.waits_for("Call 1: 2 on");
    assert!(user.waits_for("Call 2: 1 on").ends_with("Another material: no material follows outline"));
    assert!(user.waits_for("Call 3: 1 on").ends_with("Another material: a mask follows no material"));
    assert!(user.waits_for("Call 4: 1 on").contains("Another mask picture: none follows one on"));
}

#[test]
fn a_compressed_page_shows_its_loss_on_each_tier() {
    let (_folder, _, mut user) = editing(r#"(images: ["hero.png"], compression: Etc2, half_size: OnLow)"#);
    user.waits_for("of GPU memory");
    user.clicks("Difference");
    let mut decibels = |kind: &str| {
        let figure =
            |user: &User| user.sees(" dB")?.strip_prefix(kind)?.strip_suffix(" dB")?.parse::<f64>().ok();
        user.waits_until(kind, |user| figure(user).is_some());
        let found = figure(&user).unwrap();
        user.clicks("Low tier");
        found
    };
    let (high, low) = (decibels("ETC2: "), decibels("ETC2 at half size: "));
    assert!(high > 35.0 && low < high, "{high}, {low}");
}
