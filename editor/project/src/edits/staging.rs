//! Shows a prefab, an effect or a screen in isolation, through a temporary scene that is baked and never saved.
//!
//! A prefab is unfolded into a scene and folded back after each edit, so every scene tool works on it.

use std::collections::HashMap;
use std::sync::Arc;

use tickloft_shared::game::{Scaling, Trigger};
use tickloft_shared::schema::{Described, Fields, Value};

use super::selection::{Focus, Isolated};
use crate::document::{Component, Document, Entity, EntityId, File, Prefab, Scene, Widget};
use crate::{Problem, Project};

/// Marks a temporary scene's name. No file of a project can have it in its own.
pub const TEMPORARY: &str = "|";

/// The project to bake for the viewport.
pub fn project(project: &Project, focus: &Focus) -> Project {
    let (open, mut project) = (project.doc.scenes.get(&focus.scene), project.clone());
    if let Some(mut scene) = focus.isolated.as_ref().and_then(|isolated| stage(&mut project.doc, isolated)) {
        // It is seen against what it will most likely be seen against in play.
        if let Some(background) = open.and_then(|scene| scene.settings.get("background")) {
            scene.settings.set("background", background.clone());
        }
        load_timelines(&project.doc, focus, &mut scene);
        project.doc.scenes.insert(focus.shown(), File::new(scene));
    }
    project
}

/// Has a temporary scene load the timelines that were made for what it shows, by a rule that names them and does nothing.
fn load_timelines(doc: &Document, focus: &Focus, scene: &mut Scene) {
    let field = |name: &str, value| (name.to_owned(), value);
    let (kind, shown) = focus.staged();
    let own = doc.timelines.iter().filter(|(_, timeline)| timeline.is_made_for(kind, shown));
    let rules = own.map(|(name, _)| {
        let stop =
            Value::Variant("StopTimeline".into(), Fields(vec![field("timeline", Value::Text(name.clone()))]));
        Value::Record(Fields(vec![
            field("on", Trigger::Start.to_value()),
            field("then", Value::List(vec![stop])),
        ]))
    });
    scene.settings.set("rules", Value::List(rules.collect()));
}

/// False for a temporary scene's problems, which only repeat those of the file that it shows.
pub fn is_real(problem: &Problem) -> bool {
    !problem.file.contains(TEMPORARY)
}

fn stage(doc: &mut Document, isolated: &Isolated) -> Option<Scene> {
    let (mut scene, name) = (Scene::default(), Value::Text(isolated.name().to_owned()));
    match isolated {
        Isolated::Prefab(name) => scene = unfold(doc.prefabs.get(name)?),
        Isolated::Effect(effect) => {
            doc.effects.get(effect)?;
            // It gives off nothing, and only brings the effect's picture into the scene.
            let emitter = Component::new("Emitter").with("effect", name).with("rate", Value::Number(0.0));
            scene.add(Entity { id: root(), components: vec![emitter], ..Entity::default() });
        }
        Isolated::Screen(screen) => {
            doc.screens.get(screen)?;
            // Any of them may be one of its groups.
            for file in doc.screens.values_mut().filter(|file| !file.is_broken() && types_out(&file.widgets))
            {
                show_whole_texts(&mut file.edit().widgets);
            }
            scene.settings.set("screens", Value::List(vec![name]));
            // The preview works out a phone's bars by itself.
            scene.settings.set("scaling", Scaling::Expand.to_value());
        }
    }
    Some(scene)
}

fn types_out(widgets: &[Widget]) -> bool {
    widgets.iter().any(|widget| widget.fields.get("reveal").is_some() || types_out(&widget.children))
}

/// No time passes in a preview, so a text that is typed out would never show.
fn show_whole_texts(widgets: &mut [Widget]) {
    for widget in widgets {
        widget.fields.remove("reveal");
        show_whole_texts(&mut widget.children);
    }
}

/// The entity that stands for an unfolded prefab itself.
pub fn root() -> EntityId {
    EntityId::new("|root").unwrap_or_else(EntityId::random)
}

/// A prefab without its own children, as an entity. A variant is an instance of its base.
pub fn root_of(prefab: &Prefab) -> Entity {
    let Prefab { base, tags, scale, components, rules, parts, children: _ } = prefab.clone();
    Entity { id: root(), prefab: base, tags, scale, components, rules, parts, ..Entity::default() }
}

/// A scene with the prefab as its first entity, at the origin, and its parts below that.
pub fn unfold(prefab: &Prefab) -> Scene {
    fn add(scene: &mut Scene, parent: EntityId, children: Vec<Entity>) {
        for mut child in children {
            let below = std::mem::take(&mut child.children);
            let id = scene.add(Entity { parent: Some(parent), ..child });
            add(scene, id, below);
        }
    }
    let mut scene = Scene::default();
    scene.add(root_of(prefab));
    add(&mut scene, root(), prefab.children.clone());
    scene
}

/// The entities below `top`, as a prefab holds them. Those with no parent count as its children.
pub fn nest(entities: &[Arc<Entity>], top: EntityId) -> Vec<Entity> {
    fn take(families: &mut HashMap<EntityId, Vec<&Entity>>, parent: EntityId) -> Vec<Entity> {
        let children = families.remove(&parent).unwrap_or_default().into_iter();
        children
            .map(|child| Entity { parent: None, children: take(families, child.id), ..child.clone() })
            .collect()
    }
    let mut families = HashMap::<_, Vec<&Entity>>::new();
    for entity in entities.iter().filter(|entity| entity.id != top) {
        families.entry(entity.parent.unwrap_or(top)).or_default().push(entity);
    }
    take(&mut families, top)
}

/// The inverse of [`unfold`]. `None` if the scene has lost its root.
pub fn fold(scene: &Scene) -> Option<Prefab> {
    let Entity { prefab: base, tags, scale, components, rules, parts, .. } = scene.entity(root())?.clone();
    Some(Prefab { base, tags, scale, components, rules, parts, children: nest(&scene.entities, root()) })
}
