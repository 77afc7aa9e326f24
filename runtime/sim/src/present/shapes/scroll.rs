//! How far each shape's picture has scrolled.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::core::entity::Entity;
use crate::scene::level::Level;
use crate::scene::shapes::ShapeKind;

/// The distance is `start + speed * seconds`. When the speed changes, `start` makes up for it, so nothing jumps.
#[derive(Clone, Copy, Default)]
struct Motion {
    owner: Entity,
    speed: Vec2,
    start: [f64; 2],
}

/// By pool and kind, and then by slot. It has only those whose speed something writes.
#[derive(Default)]
pub(super) struct Scrolls(BTreeMap<(usize, ShapeKind), Vec<Motion>>);

impl Scrolls {
    pub fn new(level: &Level) -> Self {
        let written = level.prefabs.iter().flat_map(|prefab| {
            let kinds = ShapeKind::attached(prefab).filter(|kind| kind.is_written(prefab, "scroll"));
            kinds.map(|kind| ((prefab.pool, kind), vec![Motion::default(); prefab.budget.capacity as usize]))
        });
        Self(written.collect())
    }

    /// `seconds` is the scene's time, so shapes that have always had the same speed are in step.
    pub fn distance(&mut self, owner: Entity, kind: ShapeKind, speed: Vec2, seconds: f64) -> [f64; 2] {
        let moved =
            |from: [f64; 2], speed: Vec2| [0, 1].map(|axis| from[axis] + f64::from(speed[axis]) * seconds);
        let Some(motions) = self.0.get_mut(&(owner.pool(), kind)) else { return moved([0.0; 2], speed) };
        let motion = &mut motions[owner.key().slot as usize];
        let start = if motion.owner == owner { moved(motion.start, motion.speed - speed) } else { [0.0; 2] };
        *motion = Motion { owner, speed, start };
        moved(start, speed)
    }
}
