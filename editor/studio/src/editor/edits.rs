//! The edits that several panels and actions share: placing, moving, copying and deleting.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::Vec2;
use tickloft_project::document::{Component, Document, Entity, EntityId, File, Prefab, Scene};
use tickloft_shared::game::Sprite;
use tickloft_shared::pack::MAX_DEPTH;
use tickloft_shared::schema::{DescribedRecord, Value, units::POSITION};

use super::history::{Gesture, Selection};
use super::workspace::Workspace;

/// How far a duplicate lies from its original, in pixels, so that both can be seen.
const DUPLICATE_OFFSET: Vec2 = Vec2::splat(16.0);

/// Something that can be placed in a scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Stamp {
    Prefab(String),
    /// A plain sprite with this frame.
    Frame(String),
}

impl Stamp {
    pub fn name(&self) -> &str {
        let (Self::Prefab(name) | Self::Frame(name)) = self;
        name
    }
}

/// What a new file starts as.
#[derive(Clone, Debug)]
pub enum NewFile {
    Scene,
    Effect,
    Prefab,
    PrefabOfFrame(String),
    /// The entity becomes an instance of it.
    PrefabOfEntity(EntityId),
}

impl NewFile {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Effect => "effect",
            _ => "prefab",
        }
    }

    /// In any case, since some file systems would not tell the two apart.
    pub fn is_taken(&self, doc: &Document, name: &str) -> bool {
        fn has<T>(files: &BTreeMap<String, T>, name: &str) -> bool {
            files.keys().any(|taken| taken.to_lowercase() == name.to_lowercase())
        }
        match self {
            Self::Scene => has(&doc.scenes, name),
            Self::Effect => has(&doc.effects, name),
            _ => has(&doc.prefabs, name),
        }
    }
}

/// The selected entities that move by themselves rather than with a selected parent, as they stood.
pub struct Grip(HashMap<EntityId, Held>);

struct Held {
    position: Vec2,
    /// The parent's rotation in degrees and its scale, in the world.
    parent: (f32, Vec2),
}

/// What lists call an entity.
pub fn title(entity: &Entity) -> &str {
    entity.name.as_deref().or(entity.prefab.as_deref()).unwrap_or("Entity")
}

fn sprite(frame: &str) -> Component {
    Component::new(Sprite::RECORD.name).with("frame", Value::Text(frame.to_owned()))
}

/// Each entity, with whether it is one of `ids` and whether it lies below one of them.
fn lineage<'a>(
    scene: &'a Scene,
    ids: &[EntityId],
) -> impl Iterator<Item = (&'a Entity, bool, bool)> + use<'a> {
    let ids: HashSet<_> = ids.iter().copied().collect();
    let parents: HashMap<_, _> = scene.entities.iter().filter_map(|it| Some((it.id, it.parent?))).collect();
    scene.entities.iter().map(move |entity| {
        // The limit ends a ring of parents, which a hand-written file can have.
        let mut above = std::iter::successors(entity.parent, |id| parents.get(id).copied()).take(MAX_DEPTH);
        (&**entity, ids.contains(&entity.id), above.any(|id| ids.contains(&id)))
    })
}

impl Workspace {
    /// Edits the open scene.
    pub fn edit_scene(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Scene, &mut Selection),
    ) {
        self.edit(label, gesture, |doc, focus| {
            if let Some(scene) = doc.scenes.get_mut(&focus.scene) {
                change(scene.edit(), &mut focus.selection);
            }
        });
    }

    pub fn add_entity(&mut self, label: &str, entity: Entity) {
        self.edit_scene(label, None, |scene, selection| *selection = Selection::of(vec![scene.add(entity)]));
    }

    pub fn place(&mut self, stamp: &Stamp, position: Vec2) {
        let entity = match stamp {
            Stamp::Prefab(name) => Entity::instance(name, position),
            Stamp::Frame(name) => Entity {
                name: Some(name.clone()),
                position,
                components: vec![sprite(name)],
                ..Entity::default()
            },
        };
        self.add_entity(&format!("Place {}", stamp.name()), entity);
    }

    pub fn grip(&self) -> Grip {
        let Some(scene) = self.history.scene() else { return Grip(HashMap::new()) };
        let shapes = self.preview.iter().flat_map(|preview| preview.shapes());
        let poses: HashMap<_, _> = shapes.map(|shape| (shape.id, shape.placed.transform)).collect();
        let hold = |entity: &Entity| {
            let parent = entity.parent.and_then(|parent| poses.get(&parent));
            let parent = parent.map_or((0.0, Vec2::ONE), |pose| (pose.rotation, pose.scale));
            (entity.id, Held { position: entity.position, parent })
        };
        let tops =
            lineage(scene, self.history.focus.selection.entities()).filter(|&(_, is, below)| is && !below);
        Grip(tops.map(|(entity, ..)| hold(entity)).collect())
    }

    /// Puts the gripped entities `offset` world pixels from where they stood.
    pub fn shift(&mut self, grip: &Grip, offset: Vec2, gesture: Option<Gesture>) {
        self.edit_scene("Move", gesture, |scene, _| {
            for entity in &mut scene.entities {
                let Some(&Held { position, parent: (degrees, scale) }) = grip.0.get(&entity.id) else {
                    continue;
                };
                let local = Vec2::from_angle(-degrees.to_radians()).rotate(offset) / scale;
                if local.is_finite() {
                    // Hundredths of a pixel keep the file readable.
                    let tidy = |at: f32| {
                        ((f64::from(at) * 100.0).round() / 100.0).clamp(POSITION.min, POSITION.max) as f32
                    };
                    Arc::make_mut(entity).position = (position + local).map(tidy);
                }
            }
        });
    }

    /// Copies the selected entities with all that is below them, and selects the copies.
    pub fn duplicate(&mut self) {
        self.edit_scene("Duplicate", None, |scene, selection| {
            let originals = lineage(scene, selection.entities()).filter(|&(_, is, below)| is || below);
            let mut copies: Vec<_> = originals.map(|(entity, ..)| entity.clone()).collect();
            let ids: HashMap<_, _> = copies.iter().map(|copy| (copy.id, EntityId::random())).collect();
            for copy in &mut copies {
                copy.id = ids[&copy.id];
                match copy.parent.map(|parent| ids.get(&parent).copied().unwrap_or(parent)) {
                    Some(parent) => copy.parent = Some(parent),
                    None => copy.position += DUPLICATE_OFFSET,
                }
            }
            scene.entities.extend(copies.into_iter().map(Arc::new));
            *selection =
                Selection::of(selection.entities().iter().filter_map(|id| ids.get(id).copied()).collect());
        });
    }

    pub fn delete_entities(&mut self) {
        self.edit_scene("Delete", None, |scene, selection| {
            let doomed = lineage(scene, selection.entities()).filter(|&(_, is, below)| is || below);
            let doomed: HashSet<_> = doomed.map(|(entity, ..)| entity.id).collect();
            scene.entities.retain(|entity| !doomed.contains(&entity.id));
            *selection = Selection::Scene;
        });
    }

    /// Deletes the file that `which` stands for. Whatever still refers to it becomes a problem.
    pub fn delete_file(&mut self, which: &Selection) {
        self.stamp = None;
        self.edit("Delete", None, |doc, focus| {
            match which {
                Selection::Scene => drop(doc.scenes.remove(&focus.scene)),
                Selection::Prefab(name) => drop(doc.prefabs.remove(name)),
                Selection::Effect(name) => drop(doc.effects.remove(name)),
                Selection::Atlas(name) => drop(doc.atlases.remove(name)),
                Selection::TileSet(name) => drop(doc.tile_sets.remove(name)),
                Selection::Screen(name) => drop(doc.screens.remove(name)),
                _ => {}
            }
            focus.selection = Selection::Scene;
        });
    }

    pub fn create(&mut self, what: &NewFile, name: &str) {
        let name = name.to_owned();
        self.edit(&format!("New {}", what.noun()), None, |doc, focus| {
            let prefab = match what {
                NewFile::Scene => {
                    doc.scenes.insert(name.clone(), File::default());
                    (focus.scene, focus.selection) = (name, Selection::Scene);
                    return;
                }
                NewFile::Effect => {
                    doc.effects.insert(name.clone(), File::default());
                    focus.selection = Selection::Effect(name);
                    return;
                }
                NewFile::Prefab => Prefab::default(),
                NewFile::PrefabOfFrame(frame) => {
                    Prefab { components: vec![sprite(frame)], ..Prefab::default() }
                }
                NewFile::PrefabOfEntity(id) => {
                    let scene = doc.scenes.get_mut(&focus.scene);
                    let Some(entity) = scene.and_then(|scene| scene.edit().entity_mut(*id)) else { return };
                    let base = entity.prefab.replace(name.clone()).and_then(|base| doc.prefabs.get(&base));
                    lift(entity, base.map_or_else(Prefab::default, |base| Prefab::clone(base)))
                }
            };
            doc.prefabs.insert(name.clone(), File::new(prefab));
            focus.selection = Selection::Prefab(name);
        });
    }
}

/// Moves all that an entity adds to its prefab into that prefab's copy.
fn lift(entity: &mut Entity, mut prefab: Prefab) -> Prefab {
    prefab.components = entity.merged_components(Some(&prefab));
    entity.components.clear();
    prefab.scale = entity.scale.take().or(prefab.scale);
    prefab.rules.append(&mut entity.rules);
    let tags: Vec<_> = entity.tags.drain(..).filter(|tag| !prefab.tags.contains(tag)).collect();
    prefab.tags.extend(tags);
    prefab
}
