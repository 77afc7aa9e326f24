//! Measures the editor on a scene of 10,000 entities and a 1024 x 1024 tile map, in a 1920 x 1080 window.
//!
//! A frame is the whole of the UI thread's work up to egui's triangles: input, edit, preview, panels and
//! tessellation. It is measured as that thread's CPU time, so a software GPU's threads do not count.

use std::path::Path;
use std::time::Instant;

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use glam::{UVec2, Vec2};
use tickloft_project::document::{Entity, File, TileGrid, TileMap, TileMapSettings, TileSet};
use tickloft_project::{Catalog, Project, Template};
use tickloft_shared::pack::Cell;

use crate::window::{Window, graphics};

const ENTITIES: u32 = 10_000;
const MAP_SIDE: u32 = 1024;
const FRAMES: usize = if cfg!(debug_assertions) { 12 } else { 240 };
const FRAME_TARGET_MS: f64 = 8.0;
const OPENING_TARGET_MS: f64 = 1000.0;

fn write_project(root: &Path) {
    Template::ALL[0].create(root).unwrap();
    let mut project = Project::open(root, Catalog::default()).unwrap();
    let frames = ["builtin/disc", "builtin/glow", "builtin/pixel"].map(Into::into).into();
    project.doc.tile_sets.insert("ground".into(), File::new(TileSet { frames, ..TileSet::default() }));
    let mut grid = TileGrid::new(UVec2::splat(MAP_SIDE));
    for (x, y) in (0..MAP_SIDE).flat_map(|y| (0..MAP_SIDE).map(move |x| (x, y))) {
        grid.set(x, y, Cell::new(1 + (x + y) % 2, 0));
    }
    let scene = project.doc.scenes.get_mut("main").unwrap().edit();
    let settings = TileMapSettings { tile_set: "ground".into(), ..TileMapSettings::default() };
    scene.tile_maps.push(TileMap { settings, grid });
    for at in 0..ENTITIES - scene.entities.len() as u32 {
        scene.add(Entity::instance("coin", Vec2::new((at % 100) as f32, (at / 100) as f32) * 160.0 + 8.0));
    }
    project.save().unwrap();
}

/// Returns the 95th percentile.
fn row(what: &str, costs: &mut [f64], bakes: u64) -> f64 {
    costs.sort_by(f64::total_cmp);
    let [median, high] = [0.5, 0.95].map(|share| costs[(share * FRAMES as f64) as usize]);
    println!("| {what} | {median:.2} | {high:.2} | {bakes} |");
    high
}

impl Window {
    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.frame(vec![Event::PointerMoved(pos)]);
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        self.frame(Vec::new());
    }

    fn click(&mut self, name: &str) {
        let at = self.wait_for(name);
        [true, false].into_iter().for_each(|pressed| self.button(at, pressed));
    }

    /// Drags outwards in a spiral, prints a row, and undoes the edit. False if it misses the target.
    fn drag(&mut self, what: &str, from: Pos2) -> bool {
        self.wait_for("No problems");
        self.button(from, true);
        let (bakes, mut at) = (self.editor.bakes_asked(), from);
        let mut costs: Vec<_> = (1..=FRAMES)
            .map(|frame| {
                let along = frame as f32 / FRAMES as f32;
                at = from + egui::Vec2::angled(along * 20.0) * (20.0 + 200.0 * along);
                self.frame(vec![Event::PointerMoved(at)]).0
            })
            .collect();
        let bakes = self.editor.bakes_asked() - bakes;
        self.button(at, false);
        assert!(self.editor.has_unsaved_edits(), "\"{what}\" edited nothing");
        self.press(Modifiers::COMMAND, Key::Z);
        assert!(!self.editor.has_unsaved_edits(), "\"{what}\" was not one step");
        let high = row(what, &mut costs, bakes);
        bakes == 0 && (cfg!(debug_assertions) || high < FRAME_TARGET_MS)
    }
}

/// Prints the table. False if a target is missed.
pub fn run() -> bool {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("game");
    write_project(&root);
    let graphics = graphics();

    let start = Instant::now();
    let project = Project::open(&root, Catalog::default()).unwrap();
    let read = start.elapsed().as_secs_f64() * 1e3;
    let mut window = Window::open(graphics, project);
    let middle = window.wait_for("Viewport");
    let opening = start.elapsed().as_secs_f64() * 1e3;
    println!(
        "Opening, up to the first picture of the scene: {opening:.0} ms, of which {read:.0} read the files.\n"
    );
    let mut met = cfg!(debug_assertions) || opening < OPENING_TARGET_MS;

    println!("| Work | Median (ms) | p95 (ms) | Bakes |\n|---|---|---|---|");
    let mut idle: Vec<_> = (0..FRAMES).map(|_| window.frame(Vec::new()).0).collect();
    row("The panels alone, with no input", &mut idle, 0);
    // The template's player stands in the middle of the first view.
    met &= window.drag("Drag one entity", middle);
    window.click("ground");
    met &= window.drag("Brush stroke", middle);
    window.click("Frame all");
    met &= window.drag("Brush stroke, whole map in view", middle);
    window.click("player");
    let arrow = window.wait_for("Move along x");
    met &= window.drag("Drag one entity, whole map in view", arrow);
    window.press(Modifiers::COMMAND, Key::A);
    let arrow = window.wait_for("Move along x");
    met &= window.drag("Drag all 10,000 entities", arrow);

    match (cfg!(debug_assertions), met) {
        (true, _) => println!("\nThis is a debug build, so the times are not held to their targets."),
        (_, true) => {
            println!("\nAll are within {FRAME_TARGET_MS} ms a frame and {OPENING_TARGET_MS} ms to open.")
        }
        _ => println!(
            "\nThe targets are {FRAME_TARGET_MS} ms a frame, no bakes, and {OPENING_TARGET_MS} ms to open."
        ),
    }
    met
}
