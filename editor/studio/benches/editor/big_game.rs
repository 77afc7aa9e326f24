//! Times opening the game of benches/big_game, Play, and Play's going on after a changed file. benches/size judges the figures.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers};
use tickloft_project::{Catalog, Project};
use tickloft_shared::pack::Pack;

use crate::window::{Window, graphics};

/// The first scene uses all three.
const SPRITE: &str = "assets/world00/creature0001_0.png";
const SOUND: &str = "sounds/effects/0001.wav";
const SCRIPT: &str = "scripts/mind001.tick";

/// The most memory that this process has had, in MB.
fn peak_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").expect("this benchmark needs Linux");
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<f64>().unwrap() * 1024.0 / 1e6
}

impl Window {
    /// Runs frames until a game with another pack than `old` has taken a step. Gives the seconds since `start`.
    fn plays_anew(&mut self, old: Option<Arc<Pack>>, start: Instant) -> f64 {
        let mut first_tick = None;
        loop {
            self.frame(Vec::new());
            let is_new = |pack: &Arc<Pack>| old.as_ref().is_none_or(|old| !Arc::ptr_eq(old, pack));
            if let Some(game) = self.editor.game().filter(|game| is_new(game.pack()))
                && game.tick() > *first_tick.get_or_insert(game.tick())
            {
                return start.elapsed().as_secs_f64();
            }
            assert!(start.elapsed() < Duration::from_secs(600), "the game never ran");
            // A software GPU would take the cores from the bake, if the old game were drawn as often as it can be.
            std::thread::sleep(Duration::from_millis(if first_tick.is_some() { 0 } else { 50 }));
        }
    }

    /// Writes over a file as another program would, and gives the seconds until the game runs with it.
    fn change(&mut self, path: &Path, change: impl FnOnce(Vec<u8>) -> Vec<u8>) -> f64 {
        self.wait_for("No problems");
        let (old, bytes) =
            (self.editor.game().map(|game| game.pack().clone()), change(fs::read(path).unwrap()));
        let start = Instant::now();
        fs::write(path, bytes).unwrap();
        self.plays_anew(old, start)
    }
}

/// A speck in the margin changes the frame's trimmed size, so that it needs a new place on its page.
fn with_speck(file: Vec<u8>) -> Vec<u8> {
    let (mut image, mut file) = (image::load_from_memory(&file).unwrap().into_rgba8(), Vec::new());
    let x = image.width() / 2;
    let y = (0..image.height()).find(|&y| image.rows().nth(y as usize).unwrap().any(|it| it[3] > 0)).unwrap();
    image.put_pixel(
        x,
        y.saturating_sub(1),
        image::Rgba([fastrand::u8(..), fastrand::u8(..), fastrand::u8(..), 255]),
    );
    image.write_to(&mut std::io::Cursor::new(&mut file), image::ImageFormat::Png).unwrap();
    file
}

/// Prints the figures as JSON. It leaves the three files changed, each in a way that the cache has not seen.
pub fn run(root: &Path) {
    let start = Instant::now();
    let mut window = Window::open(graphics(), Project::open(root, Catalog::default()).unwrap());
    window.wait_for("Viewport");
    let open = serde_json::json!({ "seconds": start.elapsed().as_secs_f64(), "megabytes": peak_megabytes() });

    let (start, modifiers) = (Instant::now(), Modifiers::NONE);
    let f5 = |pressed| Event::Key { key: Key::F5, physical_key: None, pressed, repeat: false, modifiers };
    window.frame(vec![f5(true), f5(false)]);
    let play =
        serde_json::json!({ "seconds": window.plays_anew(None, start), "megabytes": peak_megabytes() });

    let sprite = window.change(&root.join(SPRITE), with_speck);
    let sound = window.change(&root.join(SOUND), |mut file| {
        let end = file.len() - 8;
        fastrand::fill(&mut file[end..]);
        file
    });
    let script = window.change(&root.join(SCRIPT), |file| {
        let text = String::from_utf8(file).unwrap();
        format!("const REWARD = {}\n{}", fastrand::u32(100..100_000), text.split_once('\n').unwrap().1)
            .into_bytes()
    });
    println!(
        "{}",
        serde_json::json!({ "open": open, "play": play, "sprite": sprite, "sound": sound, "script": script })
    );
}
