//! Prefabs, and the scenes that place them and budget for them.

use serde::{Deserialize, Serialize};

use super::{Section, TileMap, Writes};
use crate::game::{Budget, Component, EnginePool, Rule, SceneSettings, Transform};
use crate::ids::{MaterialId, PageId, PrefabId, SoundId, Tags, TimelineId};

/// The most parents above an entity.
pub const MAX_DEPTH: usize = 8;
/// The most entities that one spawn makes, counting parts of parts.
pub const MAX_PARTS: usize = 256;
/// The most prefab pools in a scene.
pub const MAX_POOLS: usize = 4095;
/// The most entities that a scene's prefab pools hold together.
pub const MAX_ENTITIES: u64 = 2_000_000;

/// A kind of entity: a fixed set of components. An instance can change their fields. One that changes the
/// set itself, the tags or the rules is baked as a prefab of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prefab {
    /// Also the name of its pool.
    pub name: String,
    /// The project's prefab that it is or adds to. Empty for an entity or a child that names none.
    pub instance_of: String,
    pub tags: Tags,
    /// No two of one type.
    pub components: Vec<Component>,
    /// The names of those that start with `enabled: false`.
    pub disabled: Vec<String>,
    /// Where its script keeps a setting named `enabled`, which then is what `Script.enabled` means.
    pub enabled_setting: Option<u32>,
    pub rules: Vec<Rule>,
    /// Children that spawn with it, all or none, each in its own prefab's pool.
    pub parts: Vec<Placement>,
    /// The scale of one that is spawned in play.
    pub scale: Option<glam::Vec2>,
}

/// One instance of a prefab.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub prefab: PrefabId,
    /// The [key](super::name_key) of its name if some timeline looks for that, and otherwise 0.
    pub name: u32,
    /// From its parent, if it has one.
    pub transform: Transform,
    /// Whole components that stand in for the prefab's of the same type.
    pub overrides: Vec<Component>,
    /// The names of those that start with `enabled: false`.
    pub disabled: Vec<String>,
}

/// An entity that is there when its scene starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneEntity {
    pub placement: Placement,
    /// An earlier entity of the scene.
    pub parent: Option<u32>,
}

/// The pool of one prefab in one scene. Placed instances and parts count against it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrefabPool {
    pub prefab: PrefabId,
    pub budget: Budget,
    /// The prefab whose budget a user raises to enlarge this pool: its own, unless the bake derived it.
    pub setting: String,
    pub writes: Writes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub name: String,
    pub settings: SceneSettings,
    /// In the order of spawning, which is the order of drawing where nothing else decides.
    pub entities: Vec<SceneEntity>,
    pub tile_maps: Vec<TileMap>,
    /// One for each prefab that the scene places or can spawn. Entities step in this order, so it must not
    /// depend on the budgets.
    pub pools: Vec<PrefabPool>,
    /// One for each of [`EnginePool::ALL`].
    pub engine_budgets: Vec<Budget>,
    /// The pages that it can draw from. The rest are unloaded while it runs.
    pub pages: Vec<PageId>,
    /// The materials that it names, whose pages are among those. An entity can be switched to any of them.
    pub materials: Vec<MaterialId>,
    /// The timelines that it can play.
    pub timelines: Vec<TimelineId>,
    /// The sounds that it can play. The rest are unloaded while it runs, once they have ended.
    pub sounds: Vec<SoundId>,
    /// If this is only a scene's [outline](Self::outline), the section that holds the scene.
    pub whole: Option<Section>,
}

impl Scene {
    /// An empty scene with the default budgets.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            settings: SceneSettings::default(),
            entities: Vec::new(),
            tile_maps: Vec::new(),
            pools: Vec::new(),
            engine_budgets: EnginePool::ALL.iter().map(|pool| pool.default_budget()).collect(),
            pages: vec![super::builtin::PAGE],
            materials: Vec::new(),
            timelines: Vec::new(),
            sounds: Vec::new(),
            whole: None,
        }
    }

    /// What other scenes need to know of it: its names, its transition, its controls, its engine budgets, and what
    /// is loaded for it.
    pub(super) fn outline(&self, whole: Section) -> Self {
        let SceneSettings { was, transition, controls, .. } = self.settings.clone();
        Self {
            settings: SceneSettings { was, transition, controls, ..SceneSettings::default() },
            engine_budgets: self.engine_budgets.clone(),
            pages: self.pages.clone(),
            sounds: self.sounds.clone(),
            whole: Some(whole),
            ..Self::named(&self.name)
        }
    }

    pub fn budget(&self, pool: EnginePool) -> Budget {
        self.engine_budgets[pool as usize]
    }
}
