//! The edits that several panels and actions share: placing, copying and deleting entities, and new files.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec2;
use tickloft_project::AssetKind;
use tickloft_project::document::{Component, Document, Entity, EntityId, File, Prefab, Scene, from_value};
use tickloft_shared::game::Sprite;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, DescribedRecord, Fields, Record, Value};

use super::dock::Pane;
use super::history::{Gesture, Selection};
use super::log::Level;
use super::pose::{self, Family};
use super::staging::{self, Alone};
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
    /// The selected entities become one instance of it.
    PrefabOfSelection,
}

impl NewFile {
    pub fn kind(&self) -> AssetKind {
        AssetKind::Ref(match self {
            Self::Scene => RefKind::Scene,
            Self::Effect => RefKind::Effect,
            Self::Prefab | Self::PrefabOfFrame(_) | Self::PrefabOfSelection => RefKind::Prefab,
        })
    }

    fn noun(&self) -> &'static str {
        self.kind().noun()
    }
}

/// What lists call an entity.
pub fn title(entity: &Entity) -> &str {
    entity.name.as_deref().or(entity.prefab.as_deref()).unwrap_or("Entity")
}

fn sprite(frame: &str) -> Component {
    Component::new(Sprite::RECORD.name).with("frame", Value::Text(frame.to_owned()))
}

pub fn prefab_of<'a>(doc: &'a Document, entity: &Entity) -> Option<&'a Prefab> {
    entity.prefab.as_ref().and_then(|name| doc.prefabs.get(name)).map(|file| &**file)
}

/// What an entity's field is without its own say: its prefab's, or else the default.
pub fn inherited(doc: &Document, entity: &Entity, component: &str, field: &str) -> Option<Value> {
    let base = prefab_of(doc, entity)?.components.iter().find(|base| base.name == component)?;
    base.fields.get(field).cloned()
}

/// A field as it is given, or else its default. `None` if it has neither, or is not a `T`.
pub fn field_or_default<T: Described>(record: &Record, given: &Fields, name: &str) -> Option<T> {
    from_value(&given.get(name).cloned().or_else(|| Some(record.field(name)?.default?()))?).ok()
}

/// Sets a field of a component that an entity has, by itself or from its prefab. What says nothing new is
/// left out of the file.
pub fn set_field(doc: &Document, entity: &mut Entity, record: &Record, field: &str, value: Option<Value>) {
    let default = || record.field(field)?.default.map(|default| default());
    let base = inherited(doc, entity, record.name, field).or_else(default);
    let from_prefab =
        prefab_of(doc, entity).is_some_and(|it| it.components.iter().any(|base| base.name == record.name));
    let at = entity.components.iter().position(|own| own.name == record.name);
    match (at, value.filter(|value| Some(value) != base.as_ref())) {
        (Some(at), Some(value)) => entity.components[at].fields.set(field, value),
        (Some(at), None) => {
            entity.components[at].fields.remove(field);
            if from_prefab && entity.components[at].fields.0.is_empty() {
                entity.components.remove(at);
            }
        }
        (None, Some(value)) if from_prefab => {
            entity.components.push(Component::new(record.name).with(field, value))
        }
        (None, _) => {}
    }
}

/// Adds entities under new ids, and numbers the names that are taken. Returns each new id by its old one.
pub fn adopt(scene: &mut Scene, entities: Vec<Entity>) -> HashMap<EntityId, EntityId> {
    let ids: HashMap<_, _> = entities.iter().map(|entity| (entity.id, EntityId::random())).collect();
    let mut names: HashSet<_> = scene.entities.iter().filter_map(|entity| entity.name.clone()).collect();
    // The last number that was tried for each stem, so that many copies do not each count from 2.
    let mut counts = HashMap::<String, u32>::new();
    for mut entity in entities {
        entity.id = ids[&entity.id];
        entity.parent = entity.parent.map(|parent| ids.get(&parent).copied().unwrap_or(parent));
        if let Some(name) = &mut entity.name {
            let numbered = name.rsplit_once(' ').filter(|(_, end)| end.parse::<u32>().is_ok());
            let stem = numbered.map_or(name.as_str(), |(stem, _)| stem).to_owned();
            while !names.insert(name.clone()) {
                let count = counts.entry(stem.clone()).or_insert(1);
                *count += 1;
                *name = format!("{stem} {count}");
            }
        }
        scene.add(entity);
    }
    ids
}

/// Removes the entities at these places, which are in rising order.
pub fn remove_at(scene: &mut Scene, places: impl Iterator<Item = usize>) {
    let (mut places, mut all) = (places.peekable(), 0..);
    scene.entities.retain(|_| all.next().is_none_or(|at| places.next_if_eq(&at).is_none()));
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

    /// The entities that the viewport shows: those of the open scene, or of the prefab that is open alone.
    pub fn stage(&self) -> Option<File<Scene>> {
        match &self.history.focus.alone {
            None => self.history.scene().cloned(),
            Some(Alone::Prefab(name)) => {
                self.history.doc().prefabs.get(name).map(|prefab| File::new(staging::unfold(prefab)))
            }
            Some(_) => None,
        }
    }

    /// Edits [`Self::stage`], and with it perhaps other files.
    pub fn edit_stage(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Document, &mut Scene, &mut Selection),
    ) {
        let Some(mut stage) = self.stage() else { return };
        self.edit(label, gesture, |doc, focus| {
            change(doc, stage.edit(), &mut focus.selection);
            match focus.prefab().and_then(|name| doc.prefabs.get_mut(name)) {
                Some(file) => {
                    if let Some(prefab) = staging::fold(&stage).filter(|prefab| *prefab != **file) {
                        *file.edit() = prefab;
                    }
                }
                None => drop(doc.scenes.insert(focus.scene.clone(), stage)),
            }
        });
    }

    /// Changes each selected entity.
    pub fn edit_selected(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        mut change: impl FnMut(&mut Document, &mut Entity),
    ) {
        self.edit_stage(label, gesture, |doc, scene, selection| {
            let ids: HashSet<_> = selection.entities().iter().collect();
            for entity in scene.entities.iter_mut().filter(|entity| ids.contains(&entity.id)) {
                change(doc, Arc::make_mut(entity));
            }
        });
    }

    /// The parent of what has no other: in a prefab its root, and in a scene none.
    pub fn top(&self) -> Option<EntityId> {
        self.history.focus.prefab().map(|_| staging::root())
    }

    pub fn add_entity(&mut self, label: &str, entity: Entity) {
        self.add_entities(label, vec![entity], None);
    }

    /// Adds and selects entities. Those with no parent stand in the world, and go below `parent`.
    pub fn add_entities(&mut self, label: &str, mut entities: Vec<Entity>, parent: Option<EntityId>) {
        if let Some(open) = self.history.focus.prefab() {
            let mut used = entities.iter().filter_map(|entity| entity.prefab.as_deref());
            if let Some(name) = used.find(|name| super::prefabs::contains(self.history.doc(), name, open)) {
                let why = format!("A prefab cannot contain itself, so {name} cannot be a part of {open}.");
                return self.log.announce(Level::Warning, why);
            }
        }
        let parent = parent.or(self.top());
        self.edit_stage(label, None, |doc, scene, selection| {
            let above = parent.map(|parent| Family::of(scene).world(doc, Some(parent)));
            let mut tops = Vec::new();
            for entity in entities.iter_mut().filter(|entity| entity.parent.is_none()) {
                tops.push(entity.id);
                if let Some(above) = above {
                    let world = pose::local(doc, entity);
                    pose::put(doc, entity, above, world);
                    entity.parent = parent;
                }
            }
            let ids = adopt(scene, entities);
            *selection = Selection::of(tops.iter().map(|id| ids[id]).collect());
        });
    }

    pub fn place(&mut self, stamp: &Stamp, position: Vec2, parent: Option<EntityId>) {
        let entity = match stamp {
            Stamp::Prefab(name) => Entity::instance(name, position),
            Stamp::Frame(name) => Entity {
                name: Some(name.clone()),
                position,
                components: vec![sprite(name)],
                ..Entity::default()
            },
        };
        self.add_entities(&format!("Place {}", stamp.name()), vec![entity], parent);
    }

    /// Copies the selected entities with all that is below them, and selects the copies. A copy of a copy
    /// goes on by the step that the first was given, so a row takes one key for each.
    pub fn duplicate(&mut self) {
        let mut last = self.duplicated.take();
        self.edit_stage("Duplicate", None, |doc, scene, selection| {
            let family = Family::of(scene);
            let branches = family.branches(selection.entities());
            let Some(&(first, _)) = branches.iter().find(|(_, top)| *top) else { return };
            let first = scene.entities[first].id;
            let from = family.world(doc, Some(first)).position;
            let step = last.filter(|&(copy, original)| copy == first && original != from);
            let offset = step.map_or(DUPLICATE_OFFSET, |(_, original)| from - original);
            let copy = |(at, top): (usize, bool)| {
                let mut copy = Entity::clone(&scene.entities[at]);
                if top {
                    let (parent, mut world) =
                        (family.world(doc, copy.parent), family.world(doc, Some(copy.id)));
                    world.position += offset;
                    pose::put(doc, &mut copy, parent, world);
                }
                copy
            };
            let copies = branches.into_iter().map(copy).collect();
            let ids = adopt(scene, copies);
            *selection =
                Selection::of(selection.entities().iter().filter_map(|id| ids.get(id).copied()).collect());
            last = Some((ids[&first], from));
        });
        self.duplicated = last;
    }

    pub fn delete_entities(&mut self, label: &str) {
        self.edit_stage(label, None, |_, scene, selection| {
            let doomed = Family::of(scene).branches(selection.entities());
            remove_at(scene, doomed.into_iter().map(|(at, _)| at));
            *selection = Selection::Scene;
        });
    }

    pub fn create(&mut self, what: &NewFile, name: &str) {
        if matches!(what, NewFile::PrefabOfSelection) {
            return self.make_prefab(name);
        }
        let name = name.to_owned();
        self.reveal.push(Pane::Inspector);
        self.reveal.extend((!matches!(what, NewFile::PrefabOfFrame(_))).then_some(Pane::Scene));
        self.edit(&format!("New {}", what.noun()), None, |doc, focus| match what {
            NewFile::Scene => {
                focus.open_scene(&name);
                doc.scenes.insert(name, File::default());
            }
            NewFile::Effect => {
                doc.effects.insert(name.clone(), File::default());
                focus.open_alone(Alone::Effect(name));
            }
            NewFile::PrefabOfFrame(frame) => {
                let prefab = Prefab { components: vec![sprite(frame)], ..Prefab::default() };
                doc.prefabs.insert(name.clone(), File::new(prefab));
                focus.selection = Selection::Prefab(name);
            }
            NewFile::Prefab | NewFile::PrefabOfSelection => {
                doc.prefabs.insert(name.clone(), File::default());
                focus.open_alone(Alone::Prefab(name));
            }
        });
    }
}
