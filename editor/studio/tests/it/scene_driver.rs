//! What the tests of scene editing share: the empty template at 100%, and the mouse in the world's pixels.

use std::path::PathBuf;

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use tempfile::TempDir;
use tickloft_bake::BakeExt;
use tickloft_project::document::{Document, Entity};
use tickloft_project::edits::colliders::Shapes;
use tickloft_project::edits::entities::prefab_of;
use tickloft_shared::schema::Value;

use crate::editor_driver::{User, new_project, on_disk};

/// Where the template has them.
pub const PLAYER: (f32, f32) = (320.0, 180.0);
pub const COINS: [(f32, f32); 3] = [(200.0, 100.0), (440.0, 100.0), (320.0, 280.0)];

pub struct Designer {
    pub user: User,
    pub root: PathBuf,
    /// Of the world, on the screen.
    origin: Pos2,
    _folder: TempDir,
}

impl std::ops::Deref for Designer {
    type Target = User;

    fn deref(&self) -> &User {
        &self.user
    }
}

impl std::ops::DerefMut for Designer {
    fn deref_mut(&mut self) -> &mut User {
        &mut self.user
    }
}

pub fn points(all: &[(i16, i16)]) -> Vec<glam::Vec2> {
    all.iter().map(|&(x, y)| glam::vec2(x.into(), y.into())).collect()
}

/// A field that an entity gives itself.
pub fn own_field(entity: &Entity, component: &str, field: &str) -> Option<Value> {
    entity.components.iter().find(|own| own.name == component)?.fields.get(field).cloned()
}

impl Designer {
    pub fn starts() -> Self {
        Self::starts_with(|_| {})
    }

    pub fn starts_with(change: impl FnOnce(&mut Document)) -> Self {
        let (folder, root) = new_project();
        let mut project = on_disk(&root);
        change(&mut project.doc);
        project.save().unwrap();
        let mut user = User::opens(&root);
        Self { origin: user.finds_origin(), user, root, _folder: folder }
    }

    /// With a scene of these entities, and further files of the project.
    pub fn starts_on(entities: &str, files: &[(&str, &[u8])]) -> Self {
        let (folder, root) = new_project();
        std::fs::write(root.join("scenes/main.ron"), format!("(entities: [{entities}])")).unwrap();
        files.iter().for_each(|(name, bytes)| crate::readers::write(&root, name, bytes));
        let mut user = User::opens(&root);
        Self { origin: user.finds_origin(), user, root, _folder: folder }
    }

    /// The collider of the scene's entity at this place, once it is saved.
    #[track_caller]
    pub fn shapes(&mut self, at: usize) -> Shapes {
        let doc = self.saved();
        let entity = &doc.scenes["main"].entities[at];
        Shapes::of(&entity.merged_components(prefab_of(&doc, entity).as_deref())).unwrap()
    }

    /// Drags a control to a point of the world.
    #[track_caller]
    pub fn pulls_to(&mut self, control: &str, to: (f32, f32)) {
        self.user.drags(self.middle_of(control), self.at(to));
    }

    pub fn undoes(&mut self) {
        self.presses(Modifiers::COMMAND, Key::Z);
    }

    /// After the panels have changed their sizes.
    pub fn looks_again(&mut self) {
        self.origin = self.user.finds_origin();
    }

    pub fn at(&self, (x, y): (f32, f32)) -> Pos2 {
        self.origin + vec2(x, y)
    }

    /// Clicks in the world, long enough after the last click not to make a double one.
    pub fn picks(&mut self, point: (f32, f32)) {
        self.0.run_steps(25);
        self.user.clicks_at(self.at(point));
    }

    /// Clicks in the world with keys held.
    pub fn picks_with(&mut self, modifiers: Modifiers, point: (f32, f32)) {
        self.clicks_with(PointerButton::Primary, modifiers, self.at(point));
    }

    pub fn clicks_with(&mut self, button: PointerButton, modifiers: Modifiers, pos: Pos2) {
        self.0.hover_at(pos);
        self.0.run_steps(2);
        for pressed in [true, false] {
            self.0.event_modifiers(Event::PointerButton { pos, button, pressed, modifiers }, modifiers);
        }
        self.0.run_steps(3);
    }

    pub fn middle_of(&self, control: &str) -> Pos2 {
        self.control(control).rect().center()
    }

    /// The first control of that name, which for a line of the hierarchy is the topmost.
    pub fn line(&self, name: &str) -> Pos2 {
        use egui_kittest::kittest::Queryable;
        let left = self.control("Search entities").rect().x_range();
        let mut lines = self.0.query_all_by_label(name).map(|node| node.rect().center());
        lines
            .find(|at| left.contains(at.x))
            .unwrap_or_else(|| panic!("no line {name} among {:#?}", self.texts()))
    }

    pub fn moves(&mut self, from: (f32, f32), to: (f32, f32)) {
        self.user.drags(self.at(from), self.at(to));
    }

    /// Drags a control by so many points.
    #[track_caller]
    pub fn pulls(&mut self, control: &str, (x, y): (f32, f32)) {
        let from = self.middle_of(control);
        self.user.drags(from, from + vec2(x, y));
    }

    pub fn key(&mut self, key: Key) {
        self.presses(Modifiers::NONE, key);
    }

    pub fn boxes_everything(&mut self) {
        self.moves((100.0, 40.0), (540.0, 330.0));
    }

    /// Saves, and reads the files back.
    #[track_caller]
    pub fn saved(&mut self) -> Document {
        self.settles();
        self.saves();
        let project = on_disk(&self.root);
        assert_eq!(project.check(), []);
        project.doc
    }

    #[track_caller]
    pub fn entities(&mut self) -> Vec<Entity> {
        self.saved().scenes["main"].entities.iter().map(|entity| Entity::clone(entity)).collect()
    }

    #[track_caller]
    pub fn positions(&mut self) -> Vec<(f32, f32)> {
        self.entities().iter().map(|entity| entity.position.into()).collect()
    }
}
