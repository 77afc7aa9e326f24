//! What is selected, and which file the viewport shows.

use std::sync::Arc;

use tickloft_shared::ids::RefKind;

use super::staging;
use super::staging::TEMPORARY;
use crate::document::{EntityId, MadeFor};

/// What the inspector shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    /// Nothing in the scene, and so the scene itself.
    #[default]
    Scene,
    /// Never empty. Shared, so that panels copy and compare thousands in each frame at no cost.
    Entities(Arc<Vec<EntityId>>),
    TileMap(usize),
    Prefab(String),
    Effect(String),
    Timeline(String),
    /// Of a timeline, and perhaps one of its keys, by their places.
    Track(String, usize, Option<usize>),
    Atlas(String),
    TileSet(String),
    Screen(String),
    /// Of a screen, by its place among its siblings and that of each parent, from the top.
    Widget(String, Vec<usize>),
    Rig(String, RigPart),
    Graph(String, GraphPart),
}

/// Each is a place in one of a rig's lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RigPart {
    Whole,
    Bone(usize),
    /// With one of its attachments.
    Slot(usize, usize),
    Constraint(usize),
    Spring(usize),
    Layer(usize),
    Clip(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphPart {
    Whole,
    State(usize),
    Transition(usize),
}

impl Selection {
    pub fn of(entities: Vec<EntityId>) -> Self {
        if entities.is_empty() { Self::Scene } else { Self::Entities(entities.into()) }
    }

    pub fn entities(&self) -> &[EntityId] {
        if let Self::Entities(entities) = self { entities } else { &[] }
    }

    /// Adds the entity, or takes it away if it is there.
    pub fn toggle(&mut self, id: EntityId) {
        let mut others: Vec<_> = self.entities().iter().copied().filter(|&other| other != id).collect();
        others.extend((others.len() == self.entities().len()).then_some(id));
        *self = Self::of(others);
    }
}

/// Where the user is working. Changing it dirties nothing, and undo returns to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Focus {
    pub scene: String,
    pub selection: Selection,
    pub isolated: Option<Isolated>,
}

/// What the viewport shows in place of the open scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Isolated {
    Prefab(String),
    Effect(String),
    Screen(String),
}

impl Isolated {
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

    pub fn open_isolated(&mut self, isolated: Isolated) {
        // A prefab's root shows its collider and handles at once.
        let selection = if let Isolated::Prefab(_) = isolated {
            Selection::of(vec![staging::root()])
        } else {
            isolated.selection()
        };
        (self.selection, self.isolated) = (selection, Some(isolated));
    }

    /// The name of the scene that the viewport draws, real or temporary.
    pub fn shown(&self) -> String {
        match &self.isolated {
            Some(isolated) => format!("{TEMPORARY}{}{TEMPORARY}{}", isolated.noun(), isolated.name()),
            None => self.scene.clone(),
        }
    }

    /// The scene, the prefab, the effect or the screen that the viewport shows.
    pub fn staged(&self) -> (RefKind, &str) {
        match &self.isolated {
            None => (RefKind::Scene, &self.scene),
            Some(Isolated::Prefab(name)) => (RefKind::Prefab, name),
            Some(Isolated::Effect(name)) => (RefKind::Effect, name),
            Some(Isolated::Screen(name)) => (RefKind::Screen, name),
        }
    }

    /// For a new timeline.
    pub fn made_for(&self) -> Option<MadeFor> {
        match self.staged() {
            (RefKind::Scene, name) => Some(MadeFor::Scene { name: name.into() }),
            (RefKind::Prefab, name) => Some(MadeFor::Prefab { name: name.into() }),
            (RefKind::Screen, name) => Some(MadeFor::Screen { name: name.into() }),
            _ => None,
        }
    }

    /// Turns the viewport to what a timeline was made for, unless it shows that.
    pub fn stage(&mut self, made_for: &MadeFor) {
        match made_for {
            _ if self.staged() == made_for.target() => {}
            MadeFor::Scene { name } => self.open_scene(&name.0),
            MadeFor::Prefab { name } => self.open_isolated(Isolated::Prefab(name.0.clone())),
            MadeFor::Screen { name } => self.open_isolated(Isolated::Screen(name.0.clone())),
        }
    }

    /// The prefab that is being edited in isolation.
    pub fn prefab(&self) -> Option<&str> {
        if let Some(Isolated::Prefab(name)) = &self.isolated { Some(name) } else { None }
    }
}
