//! The pose in which each skeleton was last shown, and where its springs are.

use glam::Vec2;
use tickloft_shared::ids::RigId;

use super::ChainState;
use crate::core::entity::Entity;
use crate::scene::level::{Level, LoadedPrefab};
use crate::skeleton::Posed;

pub(crate) struct ShownPose {
    pub owner: Entity,
    pub rig: RigId,
    /// The last frame in which it was in view.
    pub frame: u32,
    pub posed: Posed,
    /// One for each of the rig's springs, once they have swung.
    pub springs: Vec<ChainState>,
}

pub(crate) struct ShownPoses {
    /// By pool and slot, so a prefab's budget covers them.
    pub pools: Vec<Vec<ShownPose>>,
    /// Counts the frames that have been posed.
    pub frame: u32,
}

impl ShownPoses {
    pub fn new(level: &Level) -> Self {
        let of_pool = |prefab: &LoadedPrefab| {
            let rigs = prefab.rigs.iter().map(|&id| level.rigs.get(id));
            let blank = |_| ShownPose {
                owner: Entity::NONE,
                rig: RigId(0),
                frame: 0,
                posed: Posed::for_any(rigs.clone()),
                springs: Vec::with_capacity(rigs.clone().map(|rig| rig.springs.len()).max().unwrap_or(0)),
            };
            (0..if prefab.skeleton.exists() { prefab.budget.capacity } else { 0 }).map(blank).collect()
        };
        Self { pools: level.prefabs.iter().map(of_pool).collect(), frame: 0 }
    }

    /// What a pool has here.
    pub fn bytes(&self, pool: usize) -> usize {
        let bytes = |it: &ShownPose| {
            size_of_val(it) + it.posed.bytes() + it.springs.capacity() * size_of::<ChainState>()
        };
        self.pools[pool].first().map_or(0, bytes) * self.pools[pool].len()
    }

    /// `None` unless it has been posed for this frame.
    #[inline]
    pub fn current(&self, owner: Entity, rig: RigId) -> Option<&Posed> {
        let shown = &self.pools[owner.pool()][owner.key().slot as usize];
        ((shown.owner, shown.rig, shown.frame) == (owner, rig, self.frame)).then_some(&shown.posed)
    }

    pub fn shift(&mut self, by: Vec2) {
        let springs = self.pools.iter_mut().flatten().flat_map(|shown| &mut shown.springs);
        springs.flat_map(|spring| &mut spring.points).for_each(|point| *point += by);
    }
}
