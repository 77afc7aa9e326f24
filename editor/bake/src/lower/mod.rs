//! Turns a checked document's names into the pack's indices.

mod frames;
mod held_frames;
mod language_pictures;
mod materials;
mod polygons;
mod reached;
mod tables;
mod timelines;

use std::collections::{BTreeMap, BTreeSet};

pub use frames::Frames;
pub use polygons::split_polygons;
pub use tables::Tables;
use tickloft_project::Project;
use tickloft_project::document::{Component, Effect, Scene, TileMap, TileSet, script_of};
use tickloft_project::ron::Format;
use tickloft_shared::bytecode::Scripts;
use tickloft_shared::game::{self, EnginePool, Rule, SceneSettings, Settings, ValueKind};
use tickloft_shared::ids::{
    ClipId, FieldId, FrameId, LayerId, PageId, PrefabId, RefKind, SceneId, SignalId, Tags, TerrainId,
    TileSetId,
};
use tickloft_shared::pack::{
    self, Cells, FieldSpec, Origin, Placement, PrefabPool, SceneEntity, SceneOrigin, Tile,
};
use tickloft_shared::schema::{Described, ENABLED, Fields, Resolve, Value};

use crate::art::Library;
use crate::cache::Cache;
use crate::plan::engine_pools::{Content, Demand};
use crate::plan::pools::{BudgetSource, engine_budget};
use crate::plan::writes::Written;
use crate::plan::{Placed, Plan, PlannedKind, ScenePlan};

/// What a bake puts in the pack. Every scene is always in it, and a game plays the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Only what some scene can reach: for players.
    Reached,
    /// The same without what only its maker should read: scripts' `log` lines, and the names of unused tags, signals
    /// and variables.
    Released,
    /// Every prefab, frame, clip, effect and tile: for the editor's views and pickers.
    Everything,
}

type Lowered<T> = Result<T, String>;

pub struct Lowering<'a> {
    pub project: &'a Project,
    pub library: &'a Library<'a>,
    pub plan: &'a Plan<'a>,
    pub tables: &'a Tables,
    pub keep: Keep,
    pub cache: &'a Cache,
}

impl Lowering<'_> {
    fn index(&self, kind: RefKind, name: &str) -> Lowered<u16> {
        { self.tables }.resolve(kind, name)
    }

    fn value<T: Described>(&self, value: &Value) -> Lowered<T> {
        T::lower(value, &mut { self.tables })
    }

    fn record<T: Described>(&self, fields: &Fields) -> Lowered<T> {
        self.value(&Value::Record(fields.clone()))
    }

    pub fn header(&self, settings: &Fields) -> Lowered<pack::Header> {
        // Every tag, signal and value keeps its place, so that a release plays as its recordings did. A plugin can look any
        // of them up by name.
        let is_secret = |kind, name: &String| {
            let is_unused = !self.tables.reached.contains(&(kind, name.clone()));
            self.keep == Keep::Released && is_unused && self.project.catalog().plugins().is_empty()
        };
        let names = |kind| {
            let names = self.tables.list(kind).iter().enumerate();
            names
                .map(|(at, name)| if is_secret(kind, name) { format!("#{at}") } else { name.clone() })
                .collect()
        };
        let is_kept = |names: &&pack::ValueNames| {
            let value = self.tables.list(RefKind::Value)[names.value.index()].clone();
            self.keep == Keep::Everything || self.tables.reached.contains(&(RefKind::Value, value))
        };
        let mut settings = self.record::<Settings>(settings)?;
        for (at, value) in settings.values.iter_mut().enumerate() {
            if is_secret(RefKind::Value, &value.name) {
                (value.name, value.id) = (format!("#{at}"), None);
            }
        }
        let mut fields = Vec::new();
        for field in &self.tables.fields {
            fields.push(
                FieldSpec::new(field, &fields).ok_or_else(|| format!("`{}` cannot change", field.name))?,
            );
        }
        Ok(pack::Header {
            fields,
            wide_tag_sets: Vec::new(),
            polygons: BTreeMap::new(),
            terrains: self.tables.list(RefKind::Terrain).to_vec(),
            settings,
            tags: names(RefKind::Tag),
            signals: names(RefKind::Signal),
            plugins: self.project.catalog().plugins().to_vec(),
            save_id: self.project.doc.project.app.save_id(self.project.name()),
            value_names: self.plan.scripts.value_names().iter().filter(is_kept).cloned().collect(),
        })
    }

    pub fn art(&self, frames: Vec<pack::Frame>, ui: pack::Ui) -> Lowered<pack::Art> {
        let (doc, names) = (&self.project.doc, |kind| self.tables.list(kind).iter());
        Ok(pack::Art {
            frames,
            ui: pack::Ui {
                screens: names(RefKind::Screen).map(|name| self.screen(name)).collect::<Lowered<_>>()?,
                ..ui
            },
            clips: names(RefKind::Clip).map(|name| self.clip(name)).collect::<Lowered<_>>()?,
            effects: names(RefKind::Effect)
                .map(|name| self.record(&doc.effects[name].fields))
                .collect::<Lowered<_>>()?,
            timelines: names(RefKind::Timeline).map(|name| self.timeline(name)).collect::<Lowered<_>>()?,
            tile_sets: names(RefKind::TileSet).map(|name| self.tile_set(name)).collect(),
            graphs: names(RefKind::Graph)
                .map(|name| self.record(&doc.graphs[name].fields))
                .collect::<Lowered<_>>()?,
            rigs: pack::RigTable {
                rigs: names(RefKind::Rig)
                    .map(|name| crate::rigs::lower_rig(&doc.rigs[name], &mut { self.tables }))
                    .collect::<Lowered<_>>()?,
                part_names: pack::RIG_PARTS.map(|kind| self.tables.list(kind).to_vec()),
            },
        })
    }

    fn screen(&self, name: &str) -> Lowered<pack::Screen> {
        let screen = &self.project.doc.screens[name];
        let widgets =
            self.project.doc.expanded(name).map_err(|why| format!("the groups of `{name}`: {why:?}"))?;
        let widgets = widgets.iter().map(|widget| Ok((widget.depth as u8, self.record(&widget.fields)?)));
        Ok(pack::Screen {
            name: name.to_owned(),
            settings: self.record(&screen.settings)?,
            widgets: widgets.collect::<Lowered<_>>()?,
        })
    }

    fn clip(&self, name: &str) -> Lowered<pack::Clip> {
        let clip = &self.library.clips[name].1;
        let frames = clip.frames.iter().enumerate().map(|(at, frame)| {
            let signal = clip.signals.iter().find(|signal| signal.at as usize == at);
            Ok(pack::ClipFrame {
                frame: FrameId(self.index(RefKind::Frame, &frame.0)?),
                seconds: clip.durations.get(at).copied().unwrap_or(clip.seconds),
                signal: signal
                    .map(|signal| self.index(RefKind::Signal, &signal.signal.0).map(SignalId))
                    .transpose()?,
            })
        });
        Ok(pack::Clip { frames: frames.collect::<Lowered<_>>()?, repeat: clip.repeat })
    }

    /// A tile that no map uses may have lost its picture.
    fn tile_set(&self, name: &str) -> pack::TileSet {
        let set = &self.project.doc.tile_sets[name];
        let frames = self.library.tiles[name]
            .iter()
            .map(|frame| self.tables.index(RefKind::Frame, frame).map(FrameId));
        let (friction, bounce) = (set.friction, set.bounce);
        let plain = Tile { shape: set.shape.clone(), friction, bounce, ..Tile::default() };
        let mut tiles: Vec<_> = frames.map(|frame| Tile { frame, ..plain.clone() }).collect();
        for settings in &set.tiles {
            let tile = &mut tiles[settings.tile as usize];
            tile.clip =
                settings.clip.as_ref().and_then(|clip| self.tables.index(RefKind::Clip, &clip.0)).map(ClipId);
            (tile.shape, tile.offset) =
                (settings.shape.as_ref().unwrap_or(&set.shape).clone(), settings.offset);
            tile.friction = settings.friction.unwrap_or(friction);
            tile.bounce = settings.bounce.unwrap_or(bounce);
        }
        let ids =
            set.terrains.iter().filter_map(|terrain| self.tables.index(RefKind::Terrain, &terrain.name));
        pack::TileSet {
            tiles,
            fit: set.fit,
            terrains: set.terrain_set(),
            terrain_ids: ids.map(TerrainId).collect(),
        }
    }

    fn components(&self, components: &[Component]) -> Lowered<Vec<game::Component>> {
        let lower = |Component { name, fields }: &Component| {
            let ty = self
                .project
                .catalog()
                .component(name)
                .ok_or_else(|| format!("there is no component `{name}`"))?;
            (ty.lower)(&Value::Record(fields.clone()), &mut { self.tables })
        };
        let scripts = components.iter().filter(|component| script_of([*component]).is_some());
        let settings = scripts.map(|component| {
            self.plan
                .scripts
                .setting_words(script_of([component]), &component.fields, &mut { self.tables })
                .map(game::Component::ScriptSettings)
        });
        components.iter().map(lower).chain(settings).collect()
    }

    /// The names of those that start with `enabled: false`, where that is not a field or a setting of their own.
    fn disabled(&self, components: &[Component]) -> Vec<String> {
        let is_own = |component: &Component| {
            let settings =
                script_of([component]).map_or(&[][..], |script| self.plan.scripts.settings(script));
            settings.iter().any(|setting| setting.name == ENABLED.name)
                || self
                    .project
                    .catalog()
                    .component(&component.name)
                    .is_some_and(|it| it.own.field(ENABLED.name).is_some())
        };
        let off = components.iter().filter(|it| it.fields.get(ENABLED.name) == Some(&Value::Bool(false)));
        off.filter(|component| !is_own(component)).map(|component| component.name.clone()).collect()
    }

    /// Where a kind's script keeps a flag that is a setting named `enabled`.
    fn enabled_setting(&self, kind: &PlannedKind) -> Option<u32> {
        let given = Fields(vec![(ENABLED.name.to_owned(), Value::Bool(true))]);
        let words =
            self.plan.scripts.setting_words(script_of(&kind.components), &given, &mut { self.tables });
        words.ok()?.first().map(|&(word, _)| word.into())
    }

    fn writes(&self, written: &BTreeSet<Written>) -> pack::Writes {
        let fields = written.iter().filter_map(|written| match written {
            Written::Field(name) => self.tables.index(RefKind::Field, name).map(FieldId),
            Written::Tags | Written::Parent => None,
        });
        pack::Writes {
            fields: BTreeSet::from_iter(fields).into_iter().collect(),
            tags: written.contains(&Written::Tags),
            parent: written.contains(&Written::Parent),
        }
    }

    pub fn scripts(&self) -> Lowered<Scripts> {
        let (plan, names) = (self.plan, &mut { self.tables });
        let kinds = plan.scenes.iter().flat_map(|scene| &scene.pools).map(|pool| &plan.kinds[pool.kind]);
        let placed = plan.scenes.iter().flat_map(|scene| &scene.entities).map(|(placed, ..)| placed);
        let overrides = placed.chain(kinds.clone().flat_map(|kind| &kind.parts)).flat_map(|it| &it.overrides);
        let mut screens = BTreeMap::<_, BTreeSet<_>>::new();
        for component in kinds.flat_map(|kind| &kind.components).chain(overrides) {
            let named = plan
                .scripts
                .named_by(script_of([component]), &component.fields)
                .into_iter()
                .filter(|(kind, _)| *kind == RefKind::Screen);
            screens.entry(script_of([component])).or_default().extend(named.map(|(_, name)| name));
        }
        let reached = plan.scenes.iter().flat_map(|scene| &scene.references);
        let running = reached.filter(|(kind, _)| *kind == RefKind::Script).map(|(_, name)| name.as_str());
        let shared = plan.scripts.shared(running, names)?;
        let programs = self.tables.list(RefKind::Script).iter().map(|name| {
            let screens = screens.remove(&Some(name.as_str())).unwrap_or_default();
            plan.scripts.program(name, screens, self.keep != Keep::Released, names)
        });
        Ok(Scripts { programs: programs.collect::<Lowered<_>>()?, ..shared })
    }

    fn prefab_id(&self, kind: usize) -> PrefabId {
        PrefabId(self.tables.kind_indices[&kind])
    }

    fn placement(&self, placed: &Placed) -> Lowered<Placement> {
        let overrides = self.components(&placed.overrides)?;
        Ok(Placement {
            prefab: self.prefab_id(placed.kind),
            name: self.name_of(placed),
            transform: placed.transform,
            overrides,
            disabled: self.disabled(&placed.overrides),
        })
    }

    fn kinds(&self) -> impl Iterator<Item = &PlannedKind<'_>> {
        self.tables.kinds.iter().map(|&kind| &self.plan.kinds[kind])
    }

    pub fn prefabs(&self) -> Lowered<Vec<pack::Prefab>> {
        let prefab = |kind: &PlannedKind| {
            let tags = Value::List(kind.tags.iter().map(|&tag| Value::Text(tag.to_owned())).collect());
            Ok(pack::Prefab {
                name: kind.name.clone(),
                instance_of: kind.instance_of.clone(),
                tags: self.value::<Tags>(&tags)?,
                components: self.components(&kind.components)?,
                disabled: self.disabled(&kind.components),
                enabled_setting: self.enabled_setting(kind),
                rules: kind.rules.iter().map(|rule| self.value::<Rule>(rule)).collect::<Lowered<_>>()?,
                parts: kind.parts.iter().map(|part| self.placement(part)).collect::<Lowered<_>>()?,
                scale: kind.scale,
            })
        };
        self.kinds().map(prefab).collect()
    }

    pub fn scene(&self, plan: &ScenePlan, pages: Vec<PageId>, content: Content) -> Lowered<pack::Scene> {
        let default_layer = content.settings.default_layer();
        let (scene, defaults) = (plan.scene, &self.project.doc.project.budgets);
        let entities = plan.entities.iter().map(|(placed, _, parent)| {
            Ok(SceneEntity { placement: self.placement(placed)?, parent: *parent })
        });
        let pools = plan.pools.iter().zip(self.plan.writes(plan)).map(|(pool, written)| PrefabPool {
            writes: self.writes(&written),
            prefab: self.prefab_id(pool.kind),
            budget: pool.budget,
            setting: self.plan.kinds[pool.kind].setting.clone(),
        });
        let mut lowered = pack::Scene {
            name: plan.name.to_owned(),
            settings: self.record::<SceneSettings>(&scene.settings)?,
            entities: entities.collect::<Lowered<_>>()?,
            tile_maps: scene
                .tile_maps
                .iter()
                .map(|map| self.tile_map(&self.project.doc.drawn_map(map, &scene.tile_maps), default_layer))
                .collect::<Lowered<_>>()?,
            pools: pools.collect(),
            engine_budgets: Vec::new(),
            pages,
            materials: self.tables.scene_materials[plan.name].clone(),
            timelines: self.timelines_of(plan),
            sounds: self.tables.sounds_of(plan),
            whole: None,
        };
        let demand = Demand::new(content, &lowered);
        let named = |wanted| plan.references.iter().filter(|(kind, _)| *kind == wanted).count();
        let budgets =
            EnginePool::ALL.iter().map(|&pool| match engine_budget(pool, &scene.budgets, defaults) {
                (budget, BudgetSource::Default) => game::Budget {
                    capacity: demand.capacity(pool, named(RefKind::Sound), named(RefKind::Screen)),
                    ..budget
                },
                (budget, _) => budget,
            });
        lowered.engine_budgets = budgets.collect();
        Ok(lowered)
    }

    fn tile_map(
        &self,
        TileMap { settings, grid }: &TileMap,
        default_layer: LayerId,
    ) -> Lowered<pack::TileMap> {
        let mut cells = Cells::new(grid.size());
        grid.tiles().for_each(|(at, cell)| cells.set(at.x, at.y, cell));
        let layer = settings.layer.as_ref().map(|layer| self.index(RefKind::Layer, &layer.0)).transpose()?;
        Ok(pack::TileMap {
            tile_set: TileSetId(self.index(RefKind::TileSet, &settings.tile_set.0)?),
            layer: layer.map_or(default_layer, LayerId),
            layout: settings.layout,
            cell_size: settings.cell_size.unwrap_or(self.project.doc.tile_sets[&settings.tile_set.0].size),
            offset: settings.offset,
            tint: settings.tint,
            solid: settings.solid,
            cells,
            loose: grid.loose().to_vec(),
            material: self.value(&settings.material.to_value())?,
            drawing: pack::TileDrawing {
                visible: settings.visible,
                shadows: settings.shadows,
                order: settings.order,
                stands_at: settings.sort_by_y.then_some(settings.sort_offset),
                parallax: settings.parallax,
                parallax_origin: settings.parallax_origin,
                repeat: [settings.repeat_x, settings.repeat_y],
            },
        })
    }

    /// For each scene, those that it names. If it names a value that holds a scene, that can be any.
    pub fn scene_links(&self, settings: &Settings) -> Vec<Vec<SceneId>> {
        let links = |plan: &ScenePlan| {
            let named = |kind| {
                let names = plan.references.iter().filter(move |(own, _)| *own == kind);
                names.filter_map(move |(_, name)| self.tables.index(kind, name))
            };
            let scripts = plan.references.iter().filter(|(kind, _)| *kind == RefKind::Script);
            let of_scripts = self.plan.scripts.values_used_by(scripts.map(|(_, name)| name.as_str()));
            let values = of_scripts.filter_map(|name| self.tables.index(RefKind::Value, name));
            let mut values = values.chain(named(RefKind::Value));
            match values.any(|value| settings.values[usize::from(value)].kind == ValueKind::Scene) {
                true => (0..).map(SceneId).take(self.plan.scenes.len()).collect(),
                false => named(RefKind::Scene).map(SceneId).collect(),
            }
        };
        self.plan.scenes.iter().map(links).collect()
    }

    /// All but the frames and the pages.
    pub fn debug_map(&self) -> pack::DebugMap {
        let origin = |name: &str, file: String, within: Option<&str>| Origin {
            name: name.to_owned(),
            line: self.project.line(&file, within),
            file,
        };
        let files = |kind, path: fn(&str) -> String| {
            self.tables.list(kind).iter().map(move |name| origin(name, path(name), None))
        };
        let scene = |plan: &ScenePlan| SceneOrigin {
            scene: origin(plan.name, Scene::path(plan.name), None),
            entities: plan
                .entities
                .iter()
                .map(|(_, id, _)| origin(id.as_str(), Scene::path(plan.name), Some(id.as_str())))
                .collect(),
        };
        let prefab = |kind: &PlannedKind| {
            origin(&kind.name, kind.file.clone(), kind.derived_from.as_ref().map(|id| id.as_str()))
        };
        let clip = |name: &String| origin(name, self.library.clips[name.as_str()].0.clone(), Some(name));
        pack::DebugMap {
            scenes: self.plan.scenes.iter().map(scene).collect(),
            prefabs: self.kinds().map(prefab).collect(),
            clips: self.tables.list(RefKind::Clip).iter().map(clip).collect(),
            effects: files(RefKind::Effect, Effect::path).collect(),
            tile_sets: files(RefKind::TileSet, TileSet::path).collect(),
            sounds: self.tables.list(RefKind::Sound).to_vec(),
            ..pack::DebugMap::default()
        }
    }
}
