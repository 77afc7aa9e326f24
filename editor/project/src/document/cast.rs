//! The entities of a scene or a prefab that have names, as a timeline's tracks find them.

use tickloft_shared::game::path_names;
use tickloft_shared::pack::MAX_DEPTH;

use super::{Component, Document, Entity, EntityId, PartChange, Scene};

/// An entity with a name.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    /// The names of those above it that have one, from the outermost.
    pub above: Vec<String>,
    /// `None` for a part that an instance has from its prefab.
    pub id: Option<EntityId>,
    /// With its prefab's.
    pub components: Vec<Component>,
}

/// In the order of spawning.
#[derive(Clone, Debug, Default)]
pub struct Cast(pub Vec<Member>);

impl Cast {
    pub fn of(doc: &Document, scene: &Scene) -> Self {
        let mut cast = Self::default();
        for entity in scene.entities.iter() {
            let mut lineage = entity.prefab.iter().flat_map(|name| doc.lineage(name));
            if entity.name.is_some() || lineage.any(|(_, prefab)| !prefab.children.is_empty()) {
                let parent = |child: &&Entity| scene.entity(child.parent?);
                let upwards = std::iter::successors(parent(&&**entity), parent).take(MAX_DEPTH);
                let mut above: Vec<_> = upwards.filter_map(|it| it.name.clone()).collect();
                above.reverse();
                cast.add(doc, entity, Some(entity.id), above, MAX_DEPTH);
            }
        }
        cast
    }

    /// `depth` bounds the work for a prefab that contains itself.
    fn add(
        &mut self,
        doc: &Document,
        entity: &Entity,
        id: Option<EntityId>,
        mut above: Vec<String>,
        depth: usize,
    ) {
        let prefab = entity.prefab.as_ref().and_then(|name| doc.prefab(name));
        let prefab = prefab.as_deref();
        if let Some(name) = entity.name.clone() {
            let components = entity.merged_components(prefab);
            self.0.push(Member { name: name.clone(), above: above.clone(), id, components });
            above.push(name);
        }
        let parts = PartChange::applied(&entity.parts, prefab.map_or(&[], |prefab| &prefab.children));
        for part in parts.iter().chain(&entity.children).filter(|_| depth > 0) {
            self.add(doc, part, None, above.clone(), depth - 1);
        }
    }

    /// The entity that a track's `on` leads to.
    pub fn find(&self, path: &str) -> Option<&Member> {
        let mut names = path_names(path);
        let last = names.next_back()?;
        self.0.iter().find(|member| {
            let mut above = member.above.iter();
            member.name == last && names.clone().all(|name| above.any(|own| own == name))
        })
    }

    /// The shortest `on` that leads to an entity, if any does.
    pub fn path_to(&self, id: EntityId) -> Option<String> {
        let member = self.0.iter().find(|member| member.id == Some(id))?;
        let path =
            |first: usize| [&member.above[first..], std::slice::from_ref(&member.name)].concat().join("/");
        (0..=member.above.len())
            .rev()
            .map(path)
            .find(|path| self.find(path).is_some_and(|it| it.id == Some(id)))
    }
}
