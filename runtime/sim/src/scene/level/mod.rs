//! All that stays the same through a scene, worked out once from the pack.

mod components;
mod config;
mod fused;
mod graphs;
mod languages;
mod lighting;
mod materials;
mod physics;
mod pointer_use;
mod polygon_mesh;
mod polyline;
mod prefab;
mod prepared_script;
mod rigs;
mod screen_use;
mod text_length;
mod timelines;
mod timing;
mod value_words;
mod widget_tree;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use config::{Config, ConfigLayout};
pub(crate) use fused::{LONGEST, Tag, with_tags};
pub(crate) use graphs::GraphLayer;
use languages::Languages;
pub(crate) use languages::Pictures;
use materials::Materials;
pub(crate) use materials::{Parameters, baked_parameters, parameter_value, parameter_word, store_parameter};
pub(crate) use physics::JointType;
use pointer_use::PointerUse;
pub(crate) use polygon_mesh::PolygonMesh;
pub(crate) use polyline::Polyline;
pub(crate) use prefab::{LoadedPrefab, PrefabInstance};
pub(crate) use prepared_script::PreparedScript;
pub(crate) use text_length::MAX_TEXT_DEPTH;
use tickloft_physics::Tolerance;
use tickloft_shared::bytecode::{Handler, Native, Program};
use tickloft_shared::game::{Scaling, SceneSettings, Settings, Style};
use tickloft_shared::ids::{LayerId, PrefabId, SceneId, ScriptId, ValueId};
use tickloft_shared::pack::{Pack, Placement, Scene};
pub(crate) use timelines::{Channel, Cue, KeyedField, Lane, LoadedTimeline, Timelines, WidgetPart};
pub(crate) use value_words::ValueWord;
pub(crate) use widget_tree::{WidgetRef, WidgetTree};

use crate::core::pose::Pose;
use crate::skeleton::Rigs;

pub(crate) struct Level {
    /// Other scenes, and prefabs and programs that only they use, may be mere outlines in it.
    pub pack: Arc<Pack>,
    pub id: SceneId,
    pub scene: Arc<Scene>,
    /// One for each pool.
    pub prefabs: Vec<LoadedPrefab>,
    /// One for each of the scene's placed entities.
    pub placed: Vec<PrefabInstance>,

    pub default_layer: LayerId,
    /// Steps in a second.
    pub rate: f32,
    /// Seconds in a step.
    pub dt: f32,
    /// How near rigid bodies come to what they rest on.
    pub tolerance: Tolerance,
    /// The pixels that count as a metre for that.
    pub metre: f32,
    /// Whether any prefab has a `RigidBody`, and whether any such can have a parent.
    pub has_bodies: bool,
    pub has_child_bodies: bool,
    /// One for each screen that can be open.
    pub trees: Vec<WidgetTree>,
    /// The scripts that the scene and its pools run.
    pub scripts: Vec<ScriptId>,
    /// One for each of the pack's scripts.
    pub prepared_scripts: Vec<PreparedScript>,
    pub pointers: PointerUse,
    pub screen_use: screen_use::ScreenUse,
    pub materials: Materials,
    /// One for each of the pack's graphs.
    pub graphs: Vec<graphs::LoadedGraph>,
    /// Empty in a scene with no skeleton.
    pub rigs: Rigs,
    pub timelines: Timelines,
    /// Whether any script of the game asks the date.
    pub asks_date: bool,
    pub value_words: Vec<ValueWord>,
    pub languages: Languages,
    /// For widgets that name no style.
    pub plain: Style,
    /// For floating text and controls that name none.
    pub floating: Style,
    pub text_use: text_length::TextUse,
    /// Whether it draws anything with glyphs or a style's box.
    pub shows_text: bool,
    /// Where each value's items begin in the table.
    first_slots: Vec<usize>,
    pool_of_prefab: Vec<Option<u16>>,
}

impl Level {
    pub fn new(pack: &Arc<Pack>, id: SceneId) -> Self {
        let scene = &pack.scenes[id.index()];
        let mut pool_of_prefab = vec![None; pack.prefabs.len()];
        let mut prefabs = Vec::new();
        for (pool, entry) in scene.pools.iter().enumerate() {
            pool_of_prefab[entry.prefab.index()] = Some(pool as u16);
            prefabs.push(LoadedPrefab::new(pool, entry, pack));
        }
        let rate = pack.settings().tick_rate as f32;
        let metre = physics::pixels_per_metre(pack.settings().view, &scene.settings);
        let has_bodies = prefabs.iter().any(|prefab| prefab.rigid_body.exists());
        for prefab in prefabs.iter_mut().filter(|_| has_bodies) {
            prefab.has_body = prefab.rigid_body.exists() || prefab.solid.exists();
            prefab.has_stand_in =
                prefab.is_steered() && prefab.collider.exists() && !prefab.rigid_body.exists();
        }
        let mut level = Self {
            pack: Arc::clone(pack),
            id,
            scene: Arc::clone(scene),
            prefabs,
            placed: Vec::new(),

            default_layer: pack.settings().default_layer(),
            rate,
            dt: 1.0 / rate,
            tolerance: Tolerance::new(metre),
            metre,
            has_bodies,
            has_child_bodies: false,
            trees: Vec::new(),
            scripts: Vec::new(),
            prepared_scripts: PreparedScript::all(pack),
            pointers: PointerUse::default(),
            screen_use: Default::default(),
            materials: Materials::default(),
            graphs: pack.art.graphs.iter().map(graphs::LoadedGraph::new).collect(),
            rigs: Rigs::default(),
            timelines: Timelines::new(pack, scene),
            asks_date: pack.asks_date(),
            value_words: Vec::new(),
            languages: Languages::default(),
            plain: Style::default(),
            floating: Style::floating(),
            text_use: Default::default(),
            shows_text: false,
            first_slots: pack
                .settings()
                .values
                .iter()
                .scan(0, |next, spec| Some(std::mem::replace(next, *next + spec.count as usize)))
                .collect(),
            pool_of_prefab,
        };
        for (pool, entry) in scene.pools.iter().enumerate() {
            let parts = &pack.prefabs[entry.prefab.index()].parts;
            level.prefabs[pool].parts = parts.iter().map(|part| level.part(part, true)).collect();
        }
        level.placed = scene
            .entities
            .iter()
            .map(|entity| level.part(&entity.placement, entity.parent.is_some()))
            .collect();
        for parent in scene.entities.iter().filter_map(|entity| entity.parent) {
            level.prefabs[level.placed[parent as usize].pool].has_children = true;
        }
        let attaches = scene.pools.iter().any(|pool| pool.writes.parent);
        for pool in 0..level.prefabs.len() {
            level.prefabs[pool].adopts = attaches;
            let mut needs = Vec::new();
            level.count_needs(pool, &mut needs);
            level.prefabs[pool].finish(needs, level.default_layer);
            level.prefabs[pool].add_shapes(pack);
            level.prefabs[pool].count_solver_bytes();
            level.prefabs[pool].add_scripts(pack, &level.prepared_scripts);
            level.prefabs[pool].add_graphs(pack);
        }
        let scripts =
            level.prefabs.iter().flat_map(|prefab| prefab.script.versions()).map(|script| script.name);
        level.scripts = scripts.chain(scene.settings.script).collect::<BTreeSet<_>>().into_iter().collect();

        level.has_child_bodies = level.prefabs.iter().any(|it| it.attachable && it.rigid_body.exists());
        level.rigs = rigs::load(pack, &mut level.prefabs);
        level.pointers = PointerUse::of(&level);
        level.materials = Materials::new(&level);
        level.value_words = ValueWord::all(&level);
        level.languages = Languages::of(&level);
        level.text_use = text_length::TextUse::of(&level);
        level.trees = WidgetTree::all(&level);
        level.text_use.floats |= !level.trees.is_empty();
        level.shows_text = text_length::shows_text(&level);
        level.screen_use = screen_use::ScreenUse::of(&level);
        level
    }

    /// Whether any of its scripts changes tiles.
    pub fn edits_tiles(&self) -> bool {
        self.programs().any(|program| Native::TILE_EDITS.iter().any(|&native| program.calls(native) > 0))
    }

    /// Those of the scene's rules, its prefabs', its screens' and its timelines'.
    pub fn actions(&self) -> impl Iterator<Item = &tickloft_shared::game::Action> {
        screen_use::actions(self)
    }

    /// Whether any of its scripts draws.
    pub fn draws(&self) -> bool {
        self.programs().any(|program| Native::DRAWING.iter().any(|&native| program.calls(native) > 0))
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.scripts.iter().map(|script| &self.pack.scripts.programs[script.index()])
    }

    pub fn handlers(&self) -> impl Iterator<Item = &Handler> {
        self.programs().flat_map(|program| &program.handlers)
    }

    /// The place in the table of one of a value's items, counted from 0.
    #[inline]
    pub fn slot(&self, value: ValueId, item: usize) -> usize {
        self.first_slots[value.index()] + item
    }

    /// The place of the item that a list's index names, if it has that item. `read` gives the index's number.
    pub fn chosen_slot(&self, value: ValueId, read: impl FnOnce(ValueId) -> f64) -> Option<usize> {
        let spec = &self.project().values[value.index()];
        let item = spec.index.map_or(Some(0), |index| (read(index) as usize).checked_sub(1))?;
        (item < spec.count as usize).then(|| self.slot(value, item))
    }

    /// Registers one placement of a prefab, with its overrides as a new variant.
    fn part(&mut self, placement: &Placement, has_parent: bool) -> PrefabInstance {
        let pool = self.pool_of(placement.prefab).expect("a valid pack has a pool for all that it places");
        let prefab = &mut self.prefabs[pool];
        prefab.attachable |= has_parent;
        prefab.is_named |= placement.name != 0;
        let (name, local) = (placement.name, Pose::of(placement.transform));
        PrefabInstance { pool, variant: prefab.add_variant(placement), name, local }
    }

    fn count_needs(&self, pool: usize, needs: &mut Vec<(usize, usize)>) {
        match needs.iter_mut().find(|(needed, _)| *needed == pool) {
            Some((_, count)) => *count += 1,
            None => needs.push((pool, 1)),
        }
        self.prefabs[pool].parts.iter().for_each(|part| self.count_needs(part.pool, needs));
    }

    /// `None` for a prefab that this scene has no pool for.
    pub fn pool_of(&self, prefab: PrefabId) -> Option<usize> {
        self.pool_of_prefab.get(prefab.index()).copied().flatten().map(usize::from)
    }

    pub fn project(&self) -> &Settings {
        self.pack.settings()
    }

    pub fn settings(&self) -> &SceneSettings {
        &self.scene.settings
    }

    pub fn scaling(&self) -> Scaling {
        self.settings().scaling.unwrap_or(self.project().scaling)
    }

    /// The nearest whole number of steps. Any time at all is at least one.
    #[inline]
    pub fn ticks(&self, seconds: f32) -> u32 {
        ((seconds * self.rate + 0.5) as u32).max(u32::from(seconds > 0.0))
    }

    /// The most entities that can be alive among the prefabs that `counts` accepts.
    pub fn capacity(&self, counts: impl Fn(&LoadedPrefab) -> bool) -> usize {
        self.prefabs
            .iter()
            .filter(|prefab| counts(prefab))
            .map(|prefab| prefab.budget.capacity as usize)
            .sum()
    }
}

// A `Cell` or a `RefCell` anywhere in a level would be state that no snapshot has. Neither is `Sync`.
const _: () = {
    const fn is_sync<T: Sync>() {}
    is_sync::<Level>();
};
