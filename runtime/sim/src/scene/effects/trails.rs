//! Where each entity with a `Trail` has been. It is noted in the step, so a trail is the same at any frame rate.

use glam::Vec2;
use tickloft_shared::game::{EnginePool, Trail};
use tickloft_shared::ids::LayerId;

use crate::core::entity::Entity;
use crate::core::pool::{Pool, PoolUse, SlotKey};
use crate::scene::level::Level;

/// A trail that lasts for more steps than this keeps only every few of them.
pub(crate) const TRAIL_SAMPLES: usize = 48;

#[derive(Clone, Copy, Default)]
pub(crate) struct TrailSample {
    pub point: Vec2,
    /// The world's time, in steps.
    pub time: u32,
    /// Along the trail, from where it began.
    pub distance: f32,
}

/// One unbroken ribbon.
pub(crate) struct Ribbon {
    pub owner: Entity,
    pub variant: u32,
    /// These are as they were at its last sample. The fields have no lists.
    pub fields: Trail,
    pub layer: LayerId,
    pub sort_key: [u32; 5],
    pub owner_position: Vec2,
    pub scale: f32,
    /// Of its owner, as that was last drawn.
    pub opacity: f32,
    samples: [TrailSample; TRAIL_SAMPLES],
    len: usize,
}

impl Ribbon {
    pub fn new(owner: Entity, variant: u32, point: Vec2, time: u32) -> Self {
        Self {
            owner,
            variant,
            fields: Trail::default(),
            layer: LayerId(0),
            sort_key: [0; 5],
            owner_position: Vec2::ZERO,
            scale: 1.0,
            opacity: 1.0,
            samples: [TrailSample { point, time, distance: 0.0 }; TRAIL_SAMPLES],
            len: 1,
        }
    }

    /// From the oldest. There is at least one.
    pub fn samples(&self) -> &[TrailSample] {
        &self.samples[..self.len]
    }

    pub fn newest(&self) -> TrailSample {
        self.samples[self.len - 1]
    }

    /// `steps` is how long a sample lasts.
    pub fn add(&mut self, point: Vec2, time: u32, steps: f32) {
        let stride = (steps / (TRAIL_SAMPLES - 4) as f32).ceil() as u32;
        let distance = self.newest().distance + self.newest().point.distance(point);
        match *self.samples() {
            [.., before, newest] if newest.time - before.time < stride => self.len -= 1,
            // The tail ends between the last sample that has run out and the next, in a frame up to a step behind.
            [_, second, ..] if self.len == TRAIL_SAMPLES || (time - second.time) as f32 > steps + 1.0 => {
                self.samples.copy_within(1..self.len, 0);
                self.len -= 1;
            }
            _ => {}
        }
        self.samples[self.len] = TrailSample { point, time, distance };
        self.len += 1;
    }
}

pub(crate) struct Trails {
    pub ribbons: Pool<Ribbon>,
    /// By pool and slot: the key of the newest ribbon of the entity in that slot.
    keys: Vec<Vec<SlotKey>>,
    /// By pool: the serial of the first entity that left a trail.
    pub first_serials: Vec<Option<u32>>,
}

impl Trails {
    pub fn new(level: &Level) -> Self {
        let slots =
            level.prefabs.iter().map(|it| if it.trail.exists() { it.budget.capacity as usize } else { 0 });
        Self {
            ribbons: Pool::new(level.scene.budget(EnginePool::Trails)),
            keys: slots.map(|slots| vec![SlotKey::default(); slots]).collect(),
            first_serials: vec![None; level.prefabs.len()],
        }
    }

    pub fn usage(&self) -> PoolUse<'static> {
        self.ribbons.usage(EnginePool::Trails)
    }

    pub fn shift(&mut self, by: Vec2) {
        for ribbon in self.ribbons.items_mut() {
            ribbon.owner_position += by;
            ribbon.samples.iter_mut().for_each(|sample| sample.point += by);
        }
    }

    /// The ribbon that an entity adds to in the step `now`, which it began at `from`. After a gap in time or in space
    /// that is a `new` one. If the pool is full, the ribbon that has been running out for longest makes room.
    pub fn ribbon_of(
        &mut self,
        owner: Entity,
        from: Vec2,
        now: u32,
        new: impl FnOnce() -> Ribbon,
    ) -> Option<&mut Ribbon> {
        let key = &mut self.keys[owner.pool()][owner.key().slot as usize];
        let goes_on = |ribbon: &mut Ribbon| {
            ribbon.owner == owner && ribbon.newest().time + 1 == now && ribbon.owner_position == from
        };
        if !self.ribbons.get_mut(*key).is_some_and(goes_on) {
            if self.ribbons.items().len() == self.ribbons.capacity() {
                let times = self.ribbons.items().iter().map(|ribbon| ribbon.newest().time).zip(0..);
                if let Some((_, row)) = times.filter(|&(time, _)| time + 1 < now).min() {
                    self.ribbons.remove(row);
                }
            }
            *key = self.ribbons.insert(new())?;
        }
        self.ribbons.get_mut(*key)
    }
}
