//! Drives the editor as a user does: by the names of its widgets, with the mouse and keys.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Role, Vec2, mutex::RwLock};
use eframe::egui_wgpu;
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use tempfile::TempDir;
use tickloft::{Editor, Graphics, Setup};
use tickloft_project::document::Scene;
use tickloft_project::{Catalog, Project, Template};
use tickloft_render::{FORMAT, Gpu};

/// Only so that a failure ends. Nothing is timed.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct User(pub Harness<'static, Editor>);

pub fn new_project() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let root = folder.path().join("game");
    Template::ALL[0].create(&root).unwrap();
    (folder, root)
}

pub fn on_disk(root: &Path) -> Project {
    Project::open(root, Catalog::default()).unwrap()
}

pub fn main_scene(root: &Path) -> Scene {
    Scene::clone(&on_disk(root).doc.scenes["main"])
}

/// As many editors save: to another file, which is then renamed over the first.
#[track_caller]
pub fn rewrite(root: &Path, file: &str, from: &str, to: &str) {
    let text = fs::read_to_string(root.join(file)).unwrap();
    assert!(text.contains(from), "{text}");
    fs::write(root.join("saving.tmp"), text.replace(from, to)).unwrap();
    fs::rename(root.join("saving.tmp"), root.join(file)).unwrap();
}

fn text_of(node: &Node<'_>) -> String {
    let node = node.accesskit_node();
    if node.role() == Role::Label { node.value() } else { node.label() }.unwrap_or_default()
}

impl User {
    pub fn starts(setup: Setup) -> Self {
        let Gpu { device, queue, .. } = Gpu::headless(Gpu::backends_from_env()).unwrap();
        let egui = Arc::new(RwLock::new(egui_wgpu::Renderer::new(&device, FORMAT, Default::default())));
        let editor = Editor::new(Graphics { device, queue, egui }, setup);
        let builder = Harness::builder().with_size([1600.0, 1000.0]).with_step_dt(1.0 / 60.0);
        let mut harness = builder.build_ui_state(|ui, editor: &mut Editor| editor.show(ui), editor);
        harness.input_mut().max_texture_side = Some(4096);
        Self(harness)
    }

    pub fn opens(root: &Path) -> Self {
        Self::opens_with_config(root, None)
    }

    /// The editor remembers things in `config_folder`, from one start to the next.
    pub fn opens_with_config(root: &Path, config_folder: Option<PathBuf>) -> Self {
        let mut user =
            Self::starts(Setup { project: Some(on_disk(root)), config_folder, ..Setup::default() });
        user.settles();
        user
    }

    pub fn texts(&self) -> Vec<String> {
        self.0
            .root()
            .children_recursive()
            .map(|node| text_of(&node))
            .filter(|text| !text.is_empty())
            .collect()
    }

    /// The first text on the screen that has `part` in it.
    pub fn sees(&self, part: &str) -> Option<String> {
        self.texts().into_iter().find(|text| text.contains(part))
    }

    #[track_caller]
    pub fn waits_until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        self.0.run_steps(3);
        while !done(self) {
            assert!(start.elapsed() < PATIENCE, "never saw {what} among {:#?}", self.texts());
            std::thread::sleep(Duration::from_millis(5));
            self.0.step();
        }
    }

    #[track_caller]
    pub fn waits_for(&mut self, part: &str) -> String {
        self.waits_until(part, |user| user.sees(part).is_some());
        self.sees(part).unwrap()
    }

    /// Waits for the bake of the last edit.
    #[track_caller]
    pub fn settles(&mut self) {
        self.waits_until("the check's end", |user| {
            user.sees("Run on phone").is_some() && user.sees("Checking…").is_none()
        });
        self.0.run_steps(2);
        self.0.check_accessibility();
    }

    /// The last control of that name, since menus and dialogs are drawn last. The test fails if there is none.
    #[track_caller]
    pub fn control<'a>(&'a self, name: &'a str) -> Node<'a> {
        let mut named = self.0.query_all_by_label(name);
        let control = named
            .rfind(|node| !matches!(node.accesskit_node().role(), Role::Label | Role::Pane | Role::Menu));
        control.unwrap_or_else(|| panic!("no {name} among {:#?}", self.texts()))
    }

    #[track_caller]
    pub fn clicks(&mut self, name: &str) {
        self.control(name).scroll_to_me();
        self.0.run_steps(2);
        self.waits_until("the end of scrolling", |user| !user.0.ctx.input(|input| input.is_scrolling()));
        self.clicks_at(self.control(name).rect().center());
    }

    pub fn clicks_at(&mut self, at: Pos2) {
        self.0.hover_at(at);
        self.0.run_steps(2);
        self.button(at, true);
        self.button(at, false);
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.0.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.0.run_steps(3);
    }

    /// Presses, and moves in several steps without letting go.
    pub fn starts_drag(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.step();
        self.button(from, true);
        for step in 1..=5 {
            self.0.hover_at(from.lerp(to, step as f32 / 5.0));
            self.0.step();
        }
    }

    pub fn drags(&mut self, from: Pos2, to: Pos2) {
        self.starts_drag(from, to);
        self.button(to, false);
    }

    pub fn presses(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(3);
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn types(&mut self, field: &str, text: &str) {
        self.control(field).focus();
        self.0.run_steps(3);
        self.presses(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.into()));
        self.0.run_steps(3);
    }

    #[track_caller]
    pub fn enters(&mut self, field: &str, text: &str) {
        self.types(field, text);
        self.presses(Modifiers::NONE, Key::Enter);
    }

    #[track_caller]
    pub fn number(&self, field: &str) -> f64 {
        self.control(field).accesskit_node().numeric_value().unwrap()
    }

    /// Of the selected entity, as the inspector shows it.
    #[track_caller]
    pub fn position(&self) -> (f64, f64) {
        (self.number("Position x"), self.number("Position y"))
    }

    /// Zooms to 100%, and returns where the world's origin is on the screen. The view must not have been moved.
    pub fn finds_origin(&mut self) -> Pos2 {
        self.clicks("Actual size");
        self.control("Viewport").rect().center() - Vec2::new(320.0, 180.0)
    }

    /// Through the command palette.
    #[track_caller]
    pub fn runs_command(&mut self, name: &str) {
        self.presses(Modifiers::COMMAND, Key::P);
        self.enters("Find a command", name);
    }

    #[track_caller]
    pub fn uses_context_menu(&mut self, asset: &str, item: &str) {
        self.control(asset).click_secondary();
        self.0.run_steps(3);
        self.clicks(item);
    }

    #[track_caller]
    pub fn plays(&mut self) {
        self.clicks("Play");
        self.waits_for("Running game");
    }

    /// Of the game that is playing.
    #[track_caller]
    pub fn tick(&self) -> u64 {
        self.sees("Tick ").unwrap()["Tick ".len()..].parse().unwrap()
    }

    #[track_caller]
    pub fn saves(&mut self) {
        self.clicks("Save");
        assert_eq!(self.sees("Unsaved edits"), None, "{:#?}", self.texts());
    }
}
