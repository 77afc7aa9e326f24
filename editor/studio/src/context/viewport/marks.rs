//! What the user has hidden or locked in a scene. It is this machine's alone, and changes nothing in the game.

use std::collections::BTreeSet;
use std::hash::Hash;

use tickloft_project::document::EntityId;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SceneItem {
    /// An entity, with all of its descendants.
    Entity(EntityId),
    TileMap(usize),
    Layer(String),
}

impl SceneItem {
    pub fn to_text(&self) -> String {
        match self {
            Self::Entity(id) => format!("entity {id}"),
            Self::TileMap(at) => format!("map {at}"),
            Self::Layer(name) => format!("layer {name}"),
        }
    }

    pub fn from_text(text: &str) -> Option<Self> {
        match text.split_once(' ')? {
            ("entity", id) => EntityId::new(id).map(Self::Entity),
            ("map", at) => at.parse().ok().map(Self::TileMap),
            ("layer", name) => Some(Self::Layer(name.to_owned())),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// Not drawn and not picked.
    pub hidden: BTreeSet<SceneItem>,
    /// Drawn, but not picked, moved or painted in the viewport.
    pub locked: BTreeSet<SceneItem>,
}

/// Marks them all, unless all are marked already, and then none.
pub fn toggle(marked: &mut BTreeSet<SceneItem>, things: Vec<SceneItem>) {
    if things.iter().all(|thing| marked.contains(thing)) {
        things.iter().for_each(|thing| _ = marked.remove(thing));
    } else {
        marked.extend(things);
    }
}
