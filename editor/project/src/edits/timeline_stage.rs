//! The scene, the prefab or the screen that a timeline was made for, as the things on it that tracks animate.

use std::sync::Arc;

use tickloft_shared::schema::Value;

use super::channels::{Channel, Channels};
use super::{entities, screens, staging};
use crate::document::{Cast, Document, Entity, EntityId, File, MadeFor, Scene, ScreenFile, Track, Widget};

/// What can be animated on a stage.
#[derive(Clone, Debug, PartialEq)]
pub enum Actor {
    Entity(EntityId),
    /// By its path of child indices.
    Widget(Vec<usize>),
}

/// What a timeline was made for. A prefab is unfolded.
#[derive(Clone, PartialEq)]
pub enum Stage {
    Entities(Scene),
    Widgets(String, ScreenFile),
}

impl Stage {
    pub fn of(doc: &Document, made_for: &MadeFor) -> Option<Self> {
        Some(match made_for {
            MadeFor::Scene { name } => Self::Entities(Scene::clone(doc.scenes.get(&name.0)?)),
            MadeFor::Prefab { name } => Self::Entities(staging::unfold(doc.prefabs.get(&name.0)?)),
            MadeFor::Screen { name } => {
                Self::Widgets(name.0.clone(), ScreenFile::clone(doc.screens.get(&name.0)?))
            }
        })
    }

    /// A file that it leaves as `original` has it becomes that very file again.
    pub fn put(self, doc: &mut Document, original: &Document, made_for: &MadeFor) {
        fn put<T: Clone + PartialEq>(file: Option<&mut File<T>>, original: Option<&File<T>>, to: Option<T>) {
            match (file, original, to) {
                (Some(file), Some(original), Some(to)) if **original == to => *file = original.clone(),
                (Some(file), _, Some(to)) if !file.is_broken() => *file.edit() = to,
                _ => {}
            }
        }
        let name = made_for.target().1;
        match (self, made_for) {
            (Self::Entities(scene), MadeFor::Prefab { .. }) => {
                put(doc.prefabs.get_mut(name), original.prefabs.get(name), staging::fold(&scene))
            }
            (Self::Entities(scene), _) => {
                put(doc.scenes.get_mut(name), original.scenes.get(name), Some(scene))
            }
            (Self::Widgets(_, screen), _) => {
                put(doc.screens.get_mut(name), original.screens.get(name), Some(screen))
            }
        }
    }

    /// What each track animates here, if anything.
    pub fn actors(&self, doc: &Document, tracks: &[Track]) -> Vec<Option<Actor>> {
        match self {
            Self::Entities(scene) => {
                let cast = Cast::of(doc, scene);
                let id = |on: &str| match on {
                    "" => scene.entity(staging::root()).map(|root| root.id),
                    _ => cast.find(on)?.id,
                };
                tracks.iter().map(|track| id(track.entity()?).map(Actor::Entity)).collect()
            }
            Self::Widgets(name, screen) => {
                let named = |on: &str| {
                    let is_it =
                        |path: &Vec<usize>| screens::find(screen, path).is_some_and(|it| name_of(it) == on);
                    screens::paths(screen).into_iter().find(is_it).map(Actor::Widget)
                };
                tracks
                    .iter()
                    .map(|track| named(track.text("on")).filter(|_| track.text("screen") == name))
                    .collect()
            }
        }
    }

    pub fn get(&self, channels: &Channels, actor: &Actor, channel: &Channel) -> Option<Value> {
        match (self, actor, channel) {
            (Self::Entities(scene), Actor::Entity(id), _) => channels.of_entity(scene.entity(*id)?, channel),
            (Self::Widgets(_, screen), Actor::Widget(path), Channel::Field(field)) => {
                channels.of_widget(screens::find(screen, path)?, field)
            }
            _ => None,
        }
    }

    pub(super) fn set(
        &mut self,
        channels: &Channels,
        actor: &Actor,
        channel: &Channel,
        to: Value,
    ) -> Option<()> {
        match (self, actor, channel) {
            (Self::Entities(scene), Actor::Entity(id), _) => {
                channels.set_of_entity(scene.entity_mut(*id)?, channel, to)
            }
            (Self::Widgets(_, screen), Actor::Widget(path), Channel::Field(field)) => {
                channels.set_of_widget(screens::find_mut(screen, path)?, field, to)
            }
            _ => {}
        }
        Some(())
    }

    pub fn channels(&self, channels: &Channels, actor: &Actor) -> Vec<Channel> {
        let all = match (self, actor) {
            (Self::Entities(scene), Actor::Entity(id)) => {
                scene.entity(*id).map(|it| channels.all_of_entity(it))
            }
            (Self::Widgets(_, screen), Actor::Widget(path)) => screens::find(screen, path)
                .map(|widget| channels.all_of_widget(widget).into_iter().map(Channel::Field).collect()),
            _ => None,
        };
        all.unwrap_or_default()
    }

    /// The `on` that leads to an actor, which is given a name of its own if it needs one.
    pub fn address(&mut self, doc: &Document, actor: &Actor) -> Option<String> {
        let free = |stem: &str, is_taken: &dyn Fn(&str) -> bool| {
            let stem = stem.to_lowercase().replace(['/', ' '], "_");
            (1..)
                .map(|nth| if nth == 1 { stem.clone() } else { format!("{stem}_{nth}") })
                .find(|it| !is_taken(it))
        };
        match (self, actor) {
            (_, Actor::Entity(id)) if *id == staging::root() => Some(String::new()),
            (Self::Entities(scene), &Actor::Entity(id)) => {
                let cast = Cast::of(doc, scene);
                cast.path_to(id).or_else(|| {
                    let entity = scene.entity_mut(id)?;
                    entity.name = free(entities::title(entity), &|name| cast.find(name).is_some());
                    entity.name.clone()
                })
            }
            (Self::Widgets(_, screen), Actor::Widget(path)) => {
                let names: Vec<_> =
                    screen.flattened().iter().filter_map(|(_, it)| it.get("name").cloned()).collect();
                let widget = screens::find_mut(screen, path)?;
                if name_of(widget).is_empty() {
                    let stem = screens::WidgetKind::of(widget).name();
                    let name = free(stem, &|name| names.iter().any(|own| own.as_text() == Some(name)))?;
                    widget.fields.set("name", Value::Text(name));
                }
                Some(name_of(widget).to_owned())
            }
            _ => None,
        }
    }

    /// Gives an entity back a name that it has lost. A drag writes its entities as they were when it began, which is before
    /// recording named them.
    pub(super) fn keep_name(&mut self, before: &Self, actor: &Actor) -> Option<()> {
        if let (Self::Entities(now), Self::Entities(before), &Actor::Entity(id)) = (self, before, actor)
            && now.entity(id)?.name.is_none()
        {
            now.entity_mut(id)?.name = Some(before.entity(id)?.name.clone()?);
        }
        Some(())
    }

    /// Gives an entity back from `original` all that an edit has left as it was `posed`. Setting its channels back would
    /// not do: a choice that a key has changed, such as a shape, has lost its fields.
    pub(super) fn restore(&mut self, posed: &Self, original: &Self, actor: &Actor) -> Option<()> {
        let (Self::Entities(now), Self::Entities(posed), Self::Entities(original), &Actor::Entity(id)) =
            (self, posed, original, actor)
        else {
            return None;
        };
        let (now, was, own) = (now.entity_mut(id)?, posed.entity(id)?, original.entity(id)?);
        if *now == *was {
            now.clone_from(own);
        } else if now.prefab == was.prefab {
            let all = std::mem::take(&mut now.components).into_iter();
            let restored = all.filter_map(|component| match was.components.contains(&component) {
                true => own.components.iter().find(|it| it.name == component.name).cloned(),
                false => Some(component),
            });
            now.components = restored.collect();
        }
        Some(())
    }

    pub(super) fn is_named(&self, actor: &Actor) -> bool {
        match (self, actor) {
            (Self::Entities(scene), Actor::Entity(id)) => {
                scene.entity(*id).is_some_and(|it| it.name.is_some())
            }
            (Self::Widgets(_, screen), Actor::Widget(path)) => {
                screens::find(screen, path).is_some_and(|widget| !name_of(widget).is_empty())
            }
            _ => false,
        }
    }

    /// A track with no keys. A prefab is moved and turned from wherever it has spawned.
    pub fn track(&mut self, doc: &Document, actor: &Actor, channel: &Channel) -> Option<Track> {
        let on = self.address(doc, actor)?;
        let mut track = match (&*self, channel) {
            (Self::Widgets(screen, _), Channel::Field(field)) => {
                Track::new("Widget").with("screen", screen).with("on", &on).with("field", field)
            }
            _ => channel.track(&on),
        };
        if on.is_empty() && matches!(channel, Channel::Position | Channel::Rotation) {
            track.fields.set("relative", Value::Bool(true));
        }
        Some(track)
    }

    /// Those that `before` has too, and that differ from how it has them.
    pub(super) fn changed_from(&self, before: &Self) -> Vec<Actor> {
        match (self, before) {
            (Self::Entities(now), Self::Entities(before)) => {
                // Another parent changes its position, and another prefab its fields, without animating either.
                let differs = |it: &&Arc<Entity>| {
                    before.entity(it.id).is_some_and(|old| {
                        *old != ***it && old.parent == it.parent && old.prefab == it.prefab
                    })
                };
                now.entities.iter().filter(differs).map(|it| Actor::Entity(it.id)).collect()
            }
            (Self::Widgets(_, now), Self::Widgets(_, before))
                if screens::paths(now) == screens::paths(before) =>
            {
                let pair = |path: &Vec<usize>| screens::find(now, path).zip(screens::find(before, path));
                let differs =
                    |path: &Vec<usize>| pair(path).is_some_and(|(now, old)| now.fields != old.fields);
                let changed: Vec<_> =
                    screens::paths(now).into_iter().filter(differs).map(Actor::Widget).collect();
                // A tool changes one widget at a time, so several have only changed places.
                if changed.len() == 1 { changed } else { Vec::new() }
            }
            _ => Vec::new(),
        }
    }
}

fn name_of(widget: &Widget) -> &str {
    widget.fields.get("name").and_then(Value::as_text).unwrap_or_default()
}
