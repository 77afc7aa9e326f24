//! Fingers and the mouse as the world sees them: where each is, what it holds, and what its gesture has become.
//!
//! All of it stays zero in a scene that listens to none of them.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::replay::MAX_FINGERS;

use crate::core::entity::Entity;
use crate::scene::pointer_event::WIDGET;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stroke {
    #[default]
    Up,
    /// It is down and has not moved far.
    Pressing,
    Dragging,
    /// It is in a pinch, or is left over from one that moved the camera.
    Pinching,
    /// Its gesture is over, and it has yet to lift.
    Spent,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Pointer {
    pub stroke: Stroke,
    /// These four are in pixels of the view: where it is, where it came down, how far it has come in this step, and
    /// its speed over the last few.
    pub screen: Vec2,
    pub start: Vec2,
    pub moved: Vec2,
    pub velocity: Vec2,
    /// In the world as it was drawn. Events are handled after the camera has moved on.
    pub world: Vec2,
    pub world_start: Vec2,
    /// Real seconds since it came down, and since it last moved.
    pub age: f32,
    pub still: f32,
    /// The entity that hears it, and the topmost collider of any kind that it came down on.
    pub target: Entity,
    pub touched: Entity,
    /// Its drag is its target's, and not the scene's.
    pub target_drags: bool,
    /// It has stopped a gliding camera, or its long press was heard.
    pub cannot_tap: bool,
    pub long_pressed: bool,
    /// It lasts to the end of the step that drops the entity, so that a script can still send that back.
    pub carry: Option<Carry>,
}

/// How a finger holds a `Draggable`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Carry {
    /// From the finger to the entity.
    pub grip: Vec2,
    /// Where it was picked up, within its parent.
    pub home: Vec2,
    /// What has been added to the order of its sprites.
    pub lift: i16,
    /// The scene's latest serial at that moment. Later children were not lifted.
    pub serial: u32,
}

/// An entity on its way back to where it was picked up. Places are within its parent.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Return {
    pub entity: Entity,
    pub home: Vec2,
    /// Where the last step left it.
    pub at: Vec2,
    pub seconds_left: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Pinch {
    pub fingers: [usize; 2],
    /// With none, it is the scene's and the camera's.
    pub target: Entity,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct LastTap {
    pub target: Entity,
    pub screen: Vec2,
    pub age: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Pointers {
    pub all: [Pointer; MAX_FINGERS + 3],
    /// The one that last moved or lifted.
    pub latest: Option<usize>,
    /// The one whose event is being handled.
    pub handling: Option<usize>,
    pub hovered: Entity,
    pub pinch: Option<Pinch>,
    /// The degrees that the pinch has turned in this step.
    pub twist: f32,
    pub last_tap: Option<LastTap>,
    /// The speed of a flicked camera, in pixels of the view, and where the last step left that camera.
    pub fling: Option<(Vec2, Vec2)>,
    pub returns: [Option<Return>; MAX_FINGERS],
}

impl Pointer {
    pub fn is_down(&self) -> bool {
        self.stroke != Stroke::Up
    }
}

impl Pointers {
    /// The ids of the fingers that are down in the world.
    pub fn down(&self) -> impl Iterator<Item = usize> + Clone {
        (0..MAX_FINGERS).filter(|&id| self.all[id].is_down())
    }

    /// Of some fingers, the one that has been down for longest.
    pub fn oldest(&self, among: impl Iterator<Item = usize>) -> Option<usize> {
        among.min_by(|&a, &b| self.all[b].age.total_cmp(&self.all[a].age))
    }

    /// The one that scripts and rules mean by "the pointer".
    pub fn current(&self) -> Option<&Pointer> {
        let widget = self.all[WIDGET].is_down().then_some(WIDGET);
        self.handling.or(widget).or_else(|| self.oldest(self.down())).or(self.latest).map(|id| &self.all[id])
    }
}
