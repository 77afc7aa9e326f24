//! Puts a prefab, an effect or a screen on a stage of its own: a made-up scene that is baked and never saved.
//!
//! A prefab is unfolded into a scene and folded back after each edit, so every scene tool works on it.

use std::collections::HashMap;
use std::sync::Arc;

use tickloft_project::document::{Component, Document, Entity, EntityId, File, Prefab, Scene, Widget};
use tickloft_project::{Problem, Project};
use tickloft_shared::game::Scaling;
use tickloft_shared::schema::{Described, Value};

use super::history::{Focus, History, Selection};

/// No file of a project can have this in its name.
const MADE_UP: &str = "|";

/// What the viewport shows in place of the open scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Alone {
    Prefab(String),
    Effect(String),
    Screen(String),
}

impl Alone {
    pub fn name(&self) -> &str {
        let (Self::Prefab(name) | Self::Effect(name) | Self::Screen(name)) = self;
        name
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Prefab(_) => "prefab",
            Self::Effect(_) => "effect",
            Self::Screen(_) => "screen",
        }
    }

    /// The whole of it, for the inspector.
    pub fn selection(&self) -> Selection {
        match self.clone() {
            Self::Prefab(name) => Selection::Prefab(name),
            Self::Effect(name) => Selection::Effect(name),
            Self::Screen(name) => Selection::Screen(name),
        }
    }
}

impl Focus {
    pub fn open_scene(&mut self, name: &str) {
        *self = Self { scene: name.to_owned(), ..Self::default() };
    }

    pub fn open_alone(&mut self, alone: Alone) {
        // A prefab's root shows its collider and handles at once.
        let selection =
            if let Alone::Prefab(_) = alone { Selection::of(vec![root()]) } else { alone.selection() };
        (self.selection, self.alone) = (selection, Some(alone));
    }

    /// The name of the scene that the viewport draws, real or made up.
    pub fn shown(&self) -> String {
        match &self.alone {
            Some(alone) => format!("{MADE_UP}{}{MADE_UP}{}", alone.noun(), alone.name()),
            None => self.scene.clone(),
        }
    }

    /// The prefab that is being edited alone.
    pub fn prefab(&self) -> Option<&str> {
        if let Some(Alone::Prefab(name)) = &self.alone { Some(name) } else { None }
    }
}

/// The project to bake for the viewport.
pub fn project(history: &History) -> Project {
    let mut project = history.project().clone();
    if let Some(mut scene) = history.focus.alone.as_ref().and_then(|alone| stage(&mut project.doc, alone)) {
        // It is seen against what it will most likely be seen against in play.
        if let Some(background) = history.scene().and_then(|scene| scene.settings.get("background")) {
            scene.settings.set("background", background.clone());
        }
        project.doc.scenes.insert(history.focus.shown(), File::new(scene));
    }
    project
}

/// A made-up scene only repeats the problems of the file that it shows.
pub fn is_real(problem: &Problem) -> bool {
    !problem.file.contains(MADE_UP)
}

fn stage(doc: &mut Document, alone: &Alone) -> Option<Scene> {
    let (mut scene, name) = (Scene::default(), Value::Text(alone.name().to_owned()));
    match alone {
        Alone::Prefab(name) => scene = unfold(doc.prefabs.get(name)?),
        Alone::Effect(effect) => {
            doc.effects.get(effect)?;
            // It gives off nothing, and only brings the effect's picture into the scene.
            let emitter = Component::new("Emitter").with("effect", name).with("rate", Value::Number(0.0));
            scene.add(Entity { id: root(), components: vec![emitter], ..Entity::default() });
        }
        Alone::Screen(screen) => {
            let file = doc.screens.get_mut(screen)?;
            if !file.is_broken() && types_out(&file.widgets) {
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

/// A scene with the prefab as its first entity, at the origin, and its parts below that.
pub fn unfold(prefab: &Prefab) -> Scene {
    fn add(scene: &mut Scene, parent: EntityId, children: Vec<Entity>) {
        for mut child in children {
            let below = std::mem::take(&mut child.children);
            let id = scene.add(Entity { parent: Some(parent), ..child });
            add(scene, id, below);
        }
    }
    let Prefab { tags, scale, components, rules, children } = prefab.clone();
    let mut scene = Scene::default();
    scene.add(Entity { id: root(), tags, scale, components, rules, ..Entity::default() });
    add(&mut scene, root(), children);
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

/// The way back from [`unfold`]. `None` if the scene has lost its root.
pub fn fold(scene: &Scene) -> Option<Prefab> {
    let Entity { tags, scale, components, rules, .. } = scene.entity(root())?.clone();
    Some(Prefab { tags, scale, components, rules, children: nest(&scene.entities, root()) })
}
