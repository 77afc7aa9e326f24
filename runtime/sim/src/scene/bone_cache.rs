//! The bones of the skeleton that the step last posed, so that its children and its script share one pose.

use super::level::Level;
use crate::core::entity::Entity;
use crate::skeleton::Poser;

/// It is no state: between steps, nothing is posed and nothing has moved.
pub(crate) struct BoneCache {
    pub poser: Box<Poser>,
    /// Whose bones the poser holds.
    pub posed: Option<Entity>,
    /// Some skeleton's pose has changed since the children on bones were placed.
    pub has_moved: bool,
}

impl BoneCache {
    pub fn new(level: &Level) -> Self {
        Self { poser: Box::new(Poser::new(&level.rigs)), posed: None, has_moved: false }
    }

    /// Call it when anything but the passing of time changes a pose.
    pub fn outdate(&mut self) {
        (self.posed, self.has_moved) = (None, true);
    }
}
