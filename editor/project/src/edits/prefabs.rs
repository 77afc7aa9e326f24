//! Making prefabs from entities, and moving overrides between an instance and its prefab.

use std::collections::HashSet;
use std::mem::take;
use std::sync::Arc;

use tickloft_shared::game::{Material, Script, Transform};
use tickloft_shared::schema::DescribedRecord;

use super::entities::{adopt, prefab_of, remove_at};
use super::pose::{self, EntityTree, TransformTargets};
use super::selection::Selection;
use super::staging;
use crate::document::{Component, Document, Entity, EntityId, File, PartChange, Prefab, Scene};

/// Whether `outer` is `inner`, or has it as a base or a part at any depth.
pub fn contains(doc: &Document, outer: &str, inner: &str) -> bool {
    let (mut seen, mut unvisited) = (HashSet::from([outer]), vec![outer]);
    while let Some(name) = unvisited.pop() {
        let base = doc.prefabs.get(name).and_then(|it| it.base.as_deref());
        unvisited.extend(base.filter(|name| seen.insert(name)));
        let mut parts: Vec<_> = doc.prefabs.get(name).into_iter().flat_map(|it| &it.children).collect();
        while let Some(part) = parts.pop() {
            unvisited.extend(part.prefab.as_deref().filter(|name| seen.insert(name)));
            parts.extend(&part.children);
        }
    }
    seen.contains(inner)
}

/// How many things an instance has of its own: fields, components, tags, rules, its scale, and changes to parts.
pub fn overrides(entity: &Entity) -> usize {
    fn count(components: &[Component], parts: &[PartChange]) -> usize {
        let of_part = |it: &PartChange| {
            let given = [it.removed, it.position.is_some(), it.rotation.is_some(), it.scale.is_some()];
            given.into_iter().filter(|&given| given).count() + count(&it.components, &it.parts)
        };
        components.iter().map(|own| own.fields.0.len().max(1)).chain(parts.iter().map(of_part)).sum()
    }
    let listed = count(&entity.components, &entity.parts) + entity.tags.len() + entity.rules.len();
    let all = listed + usize::from(entity.scale.is_some());
    if entity.prefab.is_some() { all } else { 0 }
}

/// Takes from an entity all that it adds to its prefab, as a variant of that.
fn take_overrides(entity: &mut Entity) -> Prefab {
    Prefab {
        base: entity.prefab.clone(),
        tags: take(&mut entity.tags),
        scale: entity.scale.take(),
        components: take(&mut entity.components),
        rules: take(&mut entity.rules),
        parts: take(&mut entity.parts),
        children: Vec::new(),
    }
}

/// Moves all that an entity adds to its prefab into a copy of that.
fn lift(entity: &mut Entity, prefab: &Prefab) -> Prefab {
    take_overrides(entity).over(prefab)
}

/// Moves an instance's overrides into a new variant of its prefab, and makes it an instance of that.
pub fn make_variant(doc: &mut Document, entity: &mut Entity, name: &str) {
    doc.prefabs.insert(name.to_owned(), File::new(take_overrides(entity)));
    entity.prefab = Some(name.to_owned());
}

/// Moves one overridden field from an instance into its prefab.
pub fn apply_field(doc: &mut Document, entity: &mut Entity, component: &str, field: &str) -> Option<()> {
    let whole = prefab_of(doc, entity)?.into_owned();
    let is_component = whole.components.iter().any(|base| base.name == component);
    let prefab = doc.prefabs.get_mut(entity.prefab.as_ref()?)?.edit();
    // A variant may have it from its base alone.
    if is_component && prefab.components.iter().all(|own| own.name != component) {
        prefab.components.push(Component::new(component));
    }
    let Some(base) = prefab.components.iter_mut().find(|base| base.name == component) else {
        // The one such field outside a component.
        prefab.scale = Some(entity.scale.take()?);
        return Some(());
    };
    let at = entity.components.iter().position(|own| own.name == component)?;
    if [Script::RECORD.name, Material::RECORD.name].contains(&component) && field == "name" {
        // A script's settings go with it, and so do a material's parameters.
        if whole.repeated_name(&entity.components[at]).is_none() {
            base.fields.0.clear();
        }
        for (name, value) in &take(&mut entity.components[at].fields).0 {
            base.fields.set(name, value.clone());
        }
    } else {
        base.fields.set(field, entity.components[at].fields.remove(field)?);
    }
    if entity.components[at].fields.0.is_empty() {
        entity.components.remove(at);
    }
    Some(())
}

/// Moves one overridden field from a variant into its base.
pub fn apply_field_to_base(doc: &mut Document, name: &str, component: &str, field: &str) -> Option<()> {
    let mut root = staging::root_of(doc.prefabs.get(name)?);
    apply_field(doc, &mut root, component, field)?;
    let variant = doc.prefabs.get_mut(name)?.edit();
    (variant.scale, variant.components) = (root.scale, root.components);
    Some(())
}

/// Turns the selection into a prefab, without moving anything. One entity becomes the prefab itself, with its
/// children as parts. Several become the parts of an empty one in their middle.
pub fn make(
    doc: &mut Document,
    scene: &mut Scene,
    selection: &mut Selection,
    name: &str,
    top: Option<EntityId>,
) {
    let targets = TransformTargets::of(doc, scene, selection.entities());
    let Some(first) = targets.0.first() else { return };
    let branches = EntityTree::of(scene).branches(selection.entities());
    let mut instance = Entity::clone(&first.entity);
    if targets.0.len() > 1 {
        let shared = targets.0.iter().all(|target| target.entity.parent == instance.parent);
        instance = Entity { parent: if shared { instance.parent } else { top }, ..Entity::default() };
        let middle = Transform { position: targets.pivot().round(), ..Transform::default() };
        let above = EntityTree::of(scene).world(doc, instance.parent);
        pose::put(doc, &mut instance, above, middle);
        for target in targets.0.iter() {
            let part = Arc::make_mut(&mut scene.entities[target.at]);
            part.parent = Some(instance.id);
            pose::put(doc, part, middle, target.world);
        }
    }
    // The scale of an empty one only undoes its parent's, which is no business of the prefab.
    let own_scale = instance.scale.filter(|_| targets.0.len() > 1);
    instance.scale.take_if(|_| own_scale.is_some());
    let base = prefab_of(doc, &instance).unwrap_or_default().into_owned();
    let mut unfolded = staging::unfold(&lift(&mut instance, &base));
    let parts = branches.iter().map(|&(at, _)| Entity::clone(&scene.entities[at]));
    let parts = parts
        .filter(|part| part.id != instance.id)
        .map(|part| Entity { parent: part.parent.filter(|&parent| parent != instance.id), ..part });
    adopt(&mut unfolded, parts.collect());
    doc.prefabs.insert(name.to_owned(), File::new(staging::fold(&unfolded).unwrap_or_default()));
    *selection = Selection::of(vec![instance.id]);
    scene.entities[first.at] =
        Arc::new(Entity { prefab: Some(name.to_owned()), scale: own_scale, ..instance });
    remove_at(scene, branches.into_iter().map(|(at, _)| at).filter(|&at| at != first.at));
}

/// Moves all of an instance's overrides into its prefab.
pub fn apply(doc: &mut Document, entity: &mut Entity) {
    let whole = prefab_of(doc, entity).unwrap_or_default().into_owned();
    doc.drop_repeated_names(&mut entity.parts, &whole.children);
    if let Some(file) = entity.prefab.as_ref().and_then(|name| doc.prefabs.get_mut(name)) {
        *file.edit() = take_overrides(entity).over_variant(file, &whole);
    }
}

/// Drops all of an instance's overrides.
pub fn revert(entity: &mut Entity) {
    if entity.prefab.is_some() {
        take_overrides(entity);
    }
}

/// Turns the selected instances into plain entities that look and act the same. Their parts become their children.
pub fn unpack(doc: &Document, scene: &mut Scene, selection: &Selection) {
    let ids: HashSet<EntityId> = selection.entities().iter().copied().collect();
    for at in 0..scene.entities.len() {
        let entity = &scene.entities[at];
        let Some(base) = prefab_of(doc, entity).filter(|_| ids.contains(&entity.id)) else {
            continue;
        };
        let entity = Arc::make_mut(&mut scene.entities[at]);
        let whole = staging::unfold(&lift(entity, &base));
        let mut all = whole.entities.iter().map(|entity| Entity::clone(entity));
        let Some(Entity { tags, scale, components, rules, .. }) = all.next() else { continue };
        *entity = Entity { prefab: None, tags, scale, components, rules, ..entity.clone() };
        let id = entity.id;
        let parent = |part: &Entity| part.parent.filter(|&it| it != staging::root()).or(Some(id));
        adopt(scene, all.map(|part| Entity { parent: parent(&part), ..part }).collect());
    }
}
