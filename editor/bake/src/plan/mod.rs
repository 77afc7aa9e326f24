//! Flattens prefabs and scenes into kinds of entity, each with a fixed set of components, tags and rules.

mod bounds;
pub mod engine_pools;
mod exits;
mod graphs;
mod nesting;
pub mod pools;
mod timelines;
pub mod writes;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

pub use bounds::bounds;
pub use exits::scene_exits;
use glam::Vec2;
pub use nesting::Nesting;
use pools::Pool;
use tickloft_project::document::{
    Component, Document, Entity, EntityId, PartChange, Prefab, Scene, script_of,
};
use tickloft_project::ron::Format;
use tickloft_project::{Catalog, Project, values};
use tickloft_script::Compiled;
use tickloft_shared::game::{Bar, FieldCatalog, Label, Material, Rule, SceneSettings, Style, Transform};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, DescribedRecord, Value};

/// What something names, in a steady order.
pub type References = BTreeSet<(RefKind, String)>;

/// What becomes one of the pack's prefabs.
#[derive(Clone, Debug, Default)]
pub struct PlannedKind<'a> {
    pub name: String,
    /// The prefab whose budget enlarges its pool.
    pub setting: String,
    /// The project's prefab that it is or adds to, if any.
    pub instance_of: String,
    pub file: String,
    /// The entity that it was derived from. None for a prefab of the project.
    pub derived_from: Option<EntityId>,
    pub tags: BTreeSet<&'a str>,
    pub scale: Option<Vec2>,
    pub components: Vec<Component>,
    pub rules: Vec<&'a Value>,
    pub parts: Vec<Placed>,
    /// What its components, its rules and its parts' overrides name.
    pub references: References,
}

#[derive(Clone, Debug)]
pub struct Placed {
    pub kind: usize,
    pub name: Option<String>,
    pub transform: Transform,
    /// Whole components.
    pub overrides: Vec<Component>,
}

#[derive(Debug)]
pub struct ScenePlan<'a> {
    pub name: &'a str,
    pub scene: &'a Scene,
    /// Parents come before their children. Each has its id and its parent's place.
    pub entities: Vec<(Placed, EntityId, Option<u32>)>,
    pub pools: Vec<Pool>,
    /// What its settings, its entities and every kind that it has a pool for name.
    pub references: References,
}

pub struct Plan<'a> {
    doc: &'a Document,
    catalog: &'a Catalog,
    pub fields: FieldCatalog,
    pub scripts: Arc<Compiled>,
    /// The project's prefabs by name, and then the derived kinds.
    pub kinds: Vec<PlannedKind<'a>>,
    pub scenes: Vec<ScenePlan<'a>>,
    by_name: HashMap<&'a str, usize>,
    flattened: Vec<bool>,
    /// The derived kinds, by their files and what makes them differ.
    derived: HashMap<String, usize>,
}

/// The file whose entities are being placed.
struct Owner<'a> {
    name: &'a str,
    file: String,
    is_prefab: bool,
    /// What instances say about its entities, from the innermost instance to the outermost.
    changes: Vec<&'a PartChange>,
}

impl<'a> Owner<'a> {
    fn changes_to(&self, entity: &Entity) -> impl Iterator<Item = &'a PartChange> {
        self.changes.iter().copied().filter(|change| change.part == entity.id)
    }

    /// To the parts that one of its entities has from its prefab.
    fn changes_within(&self, entity: &'a Entity) -> Vec<&'a PartChange> {
        entity.parts.iter().chain(self.changes_to(entity).flat_map(|change| &change.parts)).collect()
    }
}

impl<'a> Plan<'a> {
    /// Prefabs must nest soundly. Names that lead nowhere are passed over.
    pub fn new(project: &'a Project, scenes: impl IntoIterator<Item = &'a str>) -> Self {
        let (doc, count) = (&project.doc, project.doc.prefabs.len());
        let mut plan = Self {
            doc,
            catalog: project.catalog(),
            fields: project.fields(),
            scripts: project.scripts(),
            kinds: vec![PlannedKind::default(); count],
            scenes: Vec::new(),
            by_name: doc.prefabs.keys().map(String::as_str).zip(0..).collect(),
            flattened: vec![false; count],
            derived: HashMap::new(),
        };
        for name in doc.prefabs.keys() {
            plan.prefab(name);
        }
        for (name, scene) in scenes.into_iter().filter_map(|name| doc.scenes.get_key_value(name)) {
            plan.scene(name, scene);
        }
        plan
    }

    /// Those of every kind, and those that instances override.
    pub fn components(&self) -> impl Iterator<Item = &Component> {
        let placed = self.scenes.iter().flat_map(|scene| &scene.entities).map(|(placed, ..)| placed);
        let placed = placed.chain(self.kinds.iter().flat_map(|kind| &kind.parts));
        self.kinds.iter().flat_map(|kind| &kind.components).chain(placed.flat_map(|placed| &placed.overrides))
    }

    /// The materials that a kind and its instances start with.
    pub fn materials_of(&self, kind: usize) -> impl Iterator<Item = &str> {
        let placed = self.scenes.iter().flat_map(|scene| &scene.entities).map(|(placed, ..)| placed);
        let placed = placed.chain(self.kinds.iter().flat_map(|kind| &kind.parts));
        let overrides = placed.filter(move |placed| placed.kind == kind).flat_map(|placed| &placed.overrides);
        let uses =
            self.kinds[kind].components.iter().chain(overrides).filter(|it| it.name == Material::RECORD.name);
        uses.filter_map(|it| it.fields.get("name")?.as_text())
    }

    pub fn prefab_named(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    fn prefab(&mut self, name: &str) -> Option<usize> {
        let (index, (name, _)) = (self.prefab_named(name)?, self.doc.prefabs.get_key_value(name)?);
        if !std::mem::replace(&mut self.flattened[index], true) {
            let (doc, parts) = (self.doc, self.parts(name, Vec::new()));
            let lineage = Vec::from_iter(doc.lineage(name).map(|(_, prefab)| prefab));
            self.kinds[index] = self.with_references(PlannedKind {
                name: name.clone(),
                setting: name.clone(),
                instance_of: name.clone(),
                file: Prefab::path(name),
                tags: lineage.iter().flat_map(|&it| &it.tags).map(String::as_str).collect(),
                scale: doc.prefab_scale(name),
                components: doc.prefab(name)?.components.clone(),
                rules: lineage.iter().rev().flat_map(|&it| &it.rules).collect(),
                parts,
                ..PlannedKind::default()
            });
        }
        Some(index)
    }

    /// The parts of a prefab, which must exist, with an instance's changes made.
    fn parts(&mut self, name: &'a str, changes: Vec<&'a PartChange>) -> Vec<Placed> {
        let prefab: &'a Prefab = &self.doc.prefabs[name];
        let base = prefab.base.as_deref().filter(|base| self.doc.prefabs.contains_key(*base));
        let over_base = prefab.parts.iter().chain(changes.iter().copied()).collect();
        let mut parts = base.map(|base| self.parts(base, over_base)).unwrap_or_default();
        let owner = Owner { name, file: Prefab::path(name), is_prefab: true, changes };
        parts.extend(self.place_children(&prefab.children, &owner));
        parts
    }

    fn place_children(&mut self, children: &'a [Entity], owner: &Owner<'a>) -> Vec<Placed> {
        let kept = children.iter().filter(|child| owner.changes_to(child).all(|change| !change.removed));
        kept.map(|child| self.place(child, owner)).collect()
    }

    fn place(&mut self, written: &'a Entity, owner: &Owner<'a>) -> Placed {
        let mut entity = Cow::Borrowed(written);
        owner.changes_to(written).for_each(|change| change.apply(entity.to_mut()));
        let base = entity.prefab.as_deref().and_then(|name| self.prefab(name));
        let doc = self.doc;
        let prefab = entity.prefab.as_ref().and_then(|name| doc.prefab(name));
        let prefab = prefab.as_deref();
        let scale = entity.scale.or(prefab.and_then(|prefab| prefab.scale)).unwrap_or(Vec2::ONE);
        let transform = Transform { position: entity.position, rotation: entity.rotation, scale };
        let only_changes_fields = prefab.is_some_and(|prefab| {
            entity.rules.is_empty()
                && entity.children.is_empty()
                && owner.changes_within(written).is_empty()
                && script_of(&entity.components).is_none_or(|own| Some(own) == script_of(&prefab.components))
                && entity.tags.iter().all(|tag| prefab.tags.contains(tag))
                && entity
                    .components
                    .iter()
                    .all(|own| prefab.components.iter().any(|base| base.name == own.name))
        });
        let mut overrides = if only_changes_fields && entity.components.is_empty() {
            Vec::new()
        } else {
            entity.merged_components(prefab)
        };
        let kind = match base {
            Some(base) if only_changes_fields => base,
            _ => self.derive(written, base, &overrides, owner),
        };
        overrides.retain(|component| !self.kinds[kind].components.contains(component));
        Placed { kind, name: written.name.clone(), transform, overrides }
    }

    fn derive(
        &mut self,
        entity: &'a Entity,
        base: Option<usize>,
        components: &[Component],
        owner: &Owner<'a>,
    ) -> usize {
        let names: BTreeSet<_> = components.iter().map(|component| &component.name).collect();
        let tags: BTreeSet<_> = entity.tags.iter().map(String::as_str).collect();
        let with_children = (!entity.children.is_empty()).then_some((entity.id, &owner.changes));
        let (script, within) = (script_of(components), owner.changes_within(entity));
        let key =
            format!("{:?}", (&owner.file, base, names, script, &tags, &entity.rules, with_children, &within));
        if let Some(&kind) = self.derived.get(&key) {
            return kind;
        }
        let mut kind = base.map_or_else(PlannedKind::default, |base| self.kinds[base].clone());
        kind.name = format!("{}#{}", owner.name, entity.name.as_deref().unwrap_or(entity.id.as_str()));
        if owner.is_prefab {
            kind.setting = owner.name.to_owned();
        } else if base.is_none() {
            kind.setting = kind.name.clone();
        }
        (kind.file, kind.derived_from) = (owner.file.clone(), Some(entity.id));
        kind.components = components.to_vec();
        kind.tags.extend(tags);
        kind.rules.extend(&entity.rules);
        if let Some(prefab) = entity.prefab.as_deref().filter(|_| base.is_some() && !within.is_empty()) {
            kind.parts = self.parts(prefab, within);
        }
        if owner.is_prefab {
            kind.parts.extend(self.place_children(&entity.children, owner));
        }
        self.kinds.push(self.with_references(kind));
        self.derived.insert(key, self.kinds.len() - 1);
        self.kinds.len() - 1
    }

    fn with_references(&self, kind: PlannedKind<'a>) -> PlannedKind<'a> {
        let mut references = References::new();
        let overrides = kind.parts.iter().flat_map(|part| &part.overrides);
        self.add_references(kind.components.iter().chain(overrides), &mut references);
        for rule in &kind.rules {
            values::references(rule, &Rule::TYPE, &mut |kind, name| {
                _ = references.insert((kind, name.to_owned()))
            });
        }
        self.add_field_values(kind.rules.iter().copied(), &mut references);
        self.follow_scripts(&mut references);
        self.follow_screens_and_timelines(&mut references);
        PlannedKind { references, ..kind }
    }

    fn follow_scripts(&self, references: &mut References) {
        let scripts = references.iter().filter(|(kind, _)| *kind == RefKind::Script);
        let named: Vec<_> = scripts.flat_map(|(_, name)| self.scripts.references(name)).collect();
        references.extend(named);
    }

    /// Adds what its screens name, and what the screens that those open do.
    fn follow_screens(&self, references: &mut References) {
        let screens = references.iter().filter(|(kind, _)| *kind == RefKind::Screen);
        let mut unvisited: Vec<_> = screens.map(|(_, name)| name.clone()).collect();
        if !unvisited.is_empty() {
            references.extend(style_references(self.doc));
        }
        while let Some(name) = unvisited.pop() {
            let Some(screen) = self.doc.screens.get(&name) else { continue };
            self.add_field_values(self.screen_values(&name), references);
            screen.references(&mut |kind, name| {
                if references.insert((kind, name.to_owned())) && kind == RefKind::Screen {
                    unvisited.push(name.to_owned());
                }
            });
        }
    }

    fn add_references<'c>(
        &self,
        components: impl Iterator<Item = &'c Component>,
        references: &mut References,
    ) {
        for component in components {
            if is_styled(component) {
                references.extend(style_references(self.doc));
            }
            references.extend(self.scripts.named_by(script_of([component]), &component.fields));
            self.add_field_values(component.fields.0.iter().map(|(_, value)| value), references);
            if let Some(ty) = self.catalog.component(&component.name) {
                let mut add = |kind, name: &str| _ = references.insert((kind, name.to_owned()));
                values::field_references(&component.fields, ty.record, &mut add);
            }
        }
    }

    fn scene(&mut self, name: &'a str, scene: &'a Scene) {
        let owner = Owner { name, file: Scene::path(name), is_prefab: false, changes: Vec::new() };
        let (mut entities, mut places) = (Vec::with_capacity(scene.entities.len()), HashMap::new());
        for entity in parents_first(scene) {
            let parent = entity.parent.and_then(|parent| places.get(&parent).copied());
            places.insert(entity.id, entities.len() as u32);
            entities.push((self.place(entity, &owner), entity.id, parent));
        }
        let mut references = self.timelines_made_for(name);
        self.add_references(entities.iter().flat_map(|(placed, ..)| &placed.overrides), &mut references);
        let mut add = |kind, name: &str| _ = references.insert((kind, name.to_owned()));
        for material in scene.tile_maps.iter().filter_map(|map| map.settings.material.as_ref()) {
            values::field_references(&material.0, &Material::RECORD, &mut add);
        }
        values::field_references(&scene.settings, &SceneSettings::RECORD, &mut add);
        if let Some(transition) = self.doc.project.settings.get("transition") {
            values::references(transition, &Option::<tickloft_shared::game::SceneTransition>::TYPE, &mut add);
        }
        if let Some(loading) = self.doc.project.settings.get("loading") {
            values::references(loading, &tickloft_shared::game::LoadingScreen::TYPE, &mut add);
        }
        self.add_field_values(scene.settings.0.iter().map(|(_, value)| value), &mut references);
        self.follow_scripts(&mut references);
        self.follow_screens_and_timelines(&mut references);
        let placed = entities.iter().map(|(placed, ..)| placed.kind);
        let pools = pools::size(self, placed, &mut references, &scene.budgets, &self.doc.project.budgets);
        if references.iter().any(|(kind, _)| *kind == RefKind::Style) {
            references.extend(style_references(self.doc));
        }
        self.scenes.push(ScenePlan { name, scene, entities, pools, references });
    }
}

/// Whether a component is drawn in one of the project's styles.
pub fn is_styled(component: &Component) -> bool {
    [Label::RECORD.name, Bar::RECORD.name].contains(&component.name.as_str())
}

/// The frames that the project's styles name.
pub fn style_references(doc: &Document) -> References {
    let mut references = References::new();
    if let Some(styles) = doc.project.settings.get("styles") {
        values::references(styles, &Vec::<Style>::TYPE, &mut |kind, name| {
            _ = references.insert((kind, name.to_owned()))
        });
    }
    references
}

/// The entities in their order, but for a parent that is written after its child, which moves before it.
fn parents_first(scene: &Scene) -> Vec<&Entity> {
    let places: HashMap<_, _> =
        scene.entities.iter().enumerate().map(|(at, entity)| (entity.id, at)).collect();
    let (mut ordered, mut done) =
        (Vec::with_capacity(scene.entities.len()), vec![false; scene.entities.len()]);
    for at in 0..scene.entities.len() {
        let (start, mut next) = (ordered.len(), Some(at));
        while let Some(at) = next.filter(|&at| !std::mem::replace(&mut done[at], true)) {
            ordered.push(&*scene.entities[at]);
            next = scene.entities[at].parent.and_then(|parent| places.get(&parent).copied());
        }
        ordered[start..].reverse();
    }
    ordered
}
