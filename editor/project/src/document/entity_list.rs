//! A scene's entities, kept so that copying and comparing a large scene cost little.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::{Entity, EntityId};

/// Reads and edits as a `Vec`. Clones share the list until one is edited, and then all but the edited entities.
#[derive(Debug, Default)]
pub struct EntityList {
    list: Arc<Vec<Arc<Entity>>>,
    /// The index of the last search's result, since an editor looks up its selected entity many times in each frame.
    found: AtomicUsize,
}

impl EntityList {
    pub fn place_of(&self, id: EntityId) -> Option<usize> {
        let last = self.found.load(Relaxed);
        if self.list.get(last).is_some_and(|entity| entity.id == id) {
            return Some(last);
        }
        self.list.iter().position(|entity| entity.id == id).inspect(|&at| self.found.store(at, Relaxed))
    }

    /// The entities that are not shared by pointer with the one at the same index of `old`, with their indices.
    pub fn changed_from<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = (usize, &'a Entity)> {
        let all = if Arc::ptr_eq(&self.list, &old.list) { &[][..] } else { &self.list };
        let is_new = |&(at, entity): &(usize, &Arc<Entity>)| {
            old.list.get(at).is_none_or(|old| !Arc::ptr_eq(old, entity))
        };
        all.iter().enumerate().filter(is_new).map(|(at, entity)| (at, &**entity))
    }
}

impl Clone for EntityList {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), found: self.found.load(Relaxed).into() }
    }
}

impl PartialEq for EntityList {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.changed_from(other).all(|(at, entity)| *entity == *other[at])
    }
}

impl Deref for EntityList {
    type Target = Vec<Arc<Entity>>;

    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

impl DerefMut for EntityList {
    fn deref_mut(&mut self) -> &mut Self::Target {
        Arc::make_mut(&mut self.list)
    }
}

impl From<Vec<Arc<Entity>>> for EntityList {
    fn from(list: Vec<Arc<Entity>>) -> Self {
        Self { list: Arc::new(list), found: 0.into() }
    }
}

impl FromIterator<Arc<Entity>> for EntityList {
    fn from_iter<I: IntoIterator<Item = Arc<Entity>>>(entities: I) -> Self {
        Vec::from_iter(entities).into()
    }
}

impl<'a> IntoIterator for &'a EntityList {
    type Item = &'a Arc<Entity>;
    type IntoIter = std::slice::Iter<'a, Arc<Entity>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
