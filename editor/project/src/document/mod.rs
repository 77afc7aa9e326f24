//! A project as people write it: names rather than indices, and only the fields that were given.
//!
//! Cloning a [`Document`] copies no content, so undo is a list of clones.

mod app;
mod art;
mod budgets;
mod cast;
mod data;
mod entity;
mod entity_list;
mod file;
mod graph;
mod groups;
mod imports;
mod material;
mod names;
mod parts;
mod rig;
mod screen;
mod script;
mod tile_map;
mod tile_rules;
mod tile_set;
mod timeline;
mod variants;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use app::*;
pub use art::*;
pub use budgets::*;
pub use cast::{Cast, Member};
pub use data::*;
pub use entity::*;
pub use entity_list::EntityList;
pub use file::File;
pub use file::Source;
pub use graph::Graph;
pub use groups::*;
pub use imports::*;
pub use material::*;
pub use names::*;
pub use parts::PartChange;
pub use rig::*;
pub use screen::*;
pub use script::*;
use tickloft_shared::game::Settings;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{DescribedRecord, Fields, Value};
pub use tile_map::*;
pub use tile_rules::*;
pub use tile_set::*;
pub use timeline::*;
pub use variants::MAX_BASES;

use crate::values;

/// Everything that a project's RON files and scripts say. A key is a file's path within its folder, less its ending.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub project: File<ProjectFile>,
    pub scripts: BTreeMap<String, File<Script>>,
    pub materials: BTreeMap<String, File<Material>>,
    pub scenes: BTreeMap<String, File<Scene>>,
    pub prefabs: BTreeMap<String, File<Prefab>>,
    pub atlases: BTreeMap<String, File<Atlas>>,
    pub effects: BTreeMap<String, File<Effect>>,
    pub timelines: BTreeMap<String, File<Timeline>>,
    pub imports: BTreeMap<String, File<ImportRecord>>,
    pub tile_sets: BTreeMap<String, File<TileSet>>,
    pub screens: BTreeMap<String, File<ScreenFile>>,
    pub rigs: BTreeMap<String, File<Rig>>,
    pub graphs: BTreeMap<String, File<Graph>>,
    /// The art, fonts, sounds and string tables that have been edited, by path. See [`Project::write_data`](crate::Project::write_data).
    pub data: BTreeMap<String, Data>,
}

impl Document {
    /// The names that any rig has for one of [`RIG_PARTS`](tickloft_shared::pack::RIG_PARTS).
    pub fn rig_parts(&self, kind: RefKind) -> std::collections::BTreeSet<&str> {
        self.rigs.values().flat_map(|rig| rig.names(kind)).collect()
    }

    /// The names of the terrains of every tile set.
    pub fn terrains(&self) -> std::collections::BTreeSet<String> {
        self.tile_sets.values().flat_map(|set| &set.terrains).map(|terrain| terrain.name.clone()).collect()
    }
}

/// `project.ron`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProjectFile {
    /// Fields of [`Settings`].
    pub settings: Fields,
    pub app: App,
    /// The budgets for scenes that do not set their own.
    pub budgets: Budgets,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// Fields of [`SceneSettings`](tickloft_shared::game::SceneSettings).
    pub settings: Fields,
    pub budgets: Budgets,
    pub tile_maps: Vec<TileMap>,
    /// In the order of spawning, except that a parent always spawns before its children.
    pub entities: EntityList,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effect {
    /// Fields of [`Effect`](tickloft_shared::game::Effect).
    pub fields: Fields,
}

impl Scene {
    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.place_of(id).map(|at| &*self.entities[at])
    }

    pub fn entity_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        self.entities.place_of(id).map(|at| Arc::make_mut(&mut self.entities[at]))
    }

    /// Adds an entity after the others.
    pub fn add(&mut self, entity: Entity) -> EntityId {
        let id = entity.id;
        self.entities.push(Arc::new(entity));
        id
    }

    /// Removes an entity and everything below it.
    pub fn remove(&mut self, id: EntityId) {
        let mut doomed = vec![id];
        while let Some(id) = doomed.pop() {
            self.entities.retain(|entity| entity.id != id);
            doomed
                .extend(self.entities.iter().filter(|child| child.parent == Some(id)).map(|child| child.id));
        }
    }
}

/// The kinds of name that `project.ron` declares, and the setting that lists each.
pub const DECLARED: &[(RefKind, &str)] = &[
    (RefKind::Layer, "layers"),
    (RefKind::CollisionLayer, "collision_layers"),
    (RefKind::Action, "actions"),
    (RefKind::Axis, "axes"),
    (RefKind::Value, "values"),
    (RefKind::Item, "items"),
    (RefKind::Style, "styles"),
    (RefKind::Bus, "buses"),
];

/// The setting of `project.ron` that lists the names of a kind, if it declares them.
pub fn declaring_setting(kind: RefKind) -> Option<&'static str> {
    DECLARED.iter().find(|(own, _)| *own == kind).map(|(_, setting)| *setting)
}

impl ProjectFile {
    /// The file's path from the project's folder.
    pub const PATH: &str = "project.ron";

    /// A field of [`Settings`], as given or by default.
    pub fn setting(&self, name: &str) -> Option<Value> {
        self.settings.get(name).cloned().or_else(|| Settings::RECORD.field(name).map(values::initial))
    }

    /// The names in one of the settings' lists, whose items are names or have one.
    pub fn declared(&self, setting: &str) -> Vec<String> {
        let given = self.settings.get(setting);
        let default = given.is_none().then(|| self.setting(setting)).flatten();
        let items = given.or(default.as_ref()).and_then(Value::as_list).unwrap_or_default();
        let name = |item: &Value| {
            let named = item.as_fields().and_then(|fields| fields.get("name"));
            named.unwrap_or(item).as_text().unwrap_or_default().to_owned()
        };
        items.iter().map(name).collect()
    }
}
