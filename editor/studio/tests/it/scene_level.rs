//! A small level, built from the empty template with the mouse and keys alone, and then played.

use eframe::egui::{Key, Modifiers};
use image::RgbaImage;

use crate::scene_driver::{COINS, Designer, PLAYER};

/// The middle of a cell of 16 px.
fn cell(x: u8, y: u8) -> (f32, f32) {
    (f32::from(x) * 16.0 + 8.0, f32::from(y) * 16.0 + 8.0)
}

#[test]
fn a_platformer_with_tiles_coins_and_a_hud_is_built_and_played() {
    let mut user = Designer::starts();
    // The art is all that comes from outside.
    let art = user.root.with_file_name("stone.png");
    RgbaImage::from_pixel(16, 16, [120, 110, 100, 255].into()).save(&art).unwrap();
    user.clicks("File");
    user.clicks("Import…");
    user.enters("File or folder", art.to_str().unwrap());
    user.waits_for("Imported the frame \"stone\"");
    user.settles();

    // A floor at y = 240, and a wall at x = 560 that is too high to jump.
    user.runs_command("New tile set");
    user.enters("Name of the tile set", "ground");
    user.clicks("Tile image");
    user.clicks("assets/stone.png");
    user.settles();
    user.runs_command("New tile map");
    user.settles();
    user.looks_again();
    user.key(Key::R);
    user.moves(cell(4, 15), cell(35, 16));
    user.moves(cell(35, 6), cell(35, 14));
    user.key(Key::Escape);

    // The player runs and jumps, in place of moving freely.
    user.picks(PLAYER);
    user.clicks("Edit prefab");
    user.settles();
    user.clicks("Remove TopDown");
    user.clicks("Add component");
    user.enters("Search", "platformer");
    user.clicks("Tab of the scene main");
    user.settles();

    // Two coins on the floor, and one in the air by the wall.
    user.picks(COINS[0]);
    user.picks_with(Modifiers::SHIFT, COINS[2]);
    user.key(Key::Delete);
    user.settles();
    user.moves(COINS[1], (548.0, 175.0));
    for x in [400.0, 460.0] {
        let (from, to) = (user.middle_of("Prefab coin"), user.at((x, 228.0)));
        user.drags(from, to);
    }

    user.runs_command("New screen");
    user.enters("Name of the screen", "hud");
    user.settles();
    user.clicks("Role");
    user.clicks("Hud");
    user.clicks("Add widget");
    user.clicks("Add Text");
    user.settles();
    user.enters("Text", "Coins: {score}");
    user.settles();
    user.clicks("Anchor");
    user.clicks("Anchor top left");
    user.clicks("Tab of the scene main");
    user.clicks("Scene settings");
    user.clicks("Add to Screens");
    let doc = user.saved();
    assert_eq!((doc.scenes["main"].entities.len(), doc.screens["hud"].widgets.len()), (4, 1));

    user.plays();
    user.clicks("Live");
    user.clicks("Live player");
    // It falls onto the floor, and runs up to the wall.
    user.waits_for("Position: 320, 228");
    user.clicks("Running game");
    user.0.key_down(Key::ArrowRight);
    user.waits_for("Position: 548, 228");
    user.waits_for("score: 2");
    user.0.key_down(Key::Space);
    user.waits_for("score: 3");
}
