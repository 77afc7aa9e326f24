//! What scripts have drawn in the last step. A snapshot keeps it, so that the picture is whole after a restore, and the
//! hash leaves it out.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::Color;
use tickloft_shared::game::EnginePool;
use tickloft_shared::ids::{FrameId, LayerId};

use crate::core::entity::Entity;
use crate::core::math::Angle;
use crate::core::persist::{Misfit, Reader, Writer};
use crate::core::pool::{Meter, PoolUse};
use crate::scene::level::Level;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Figure {
    Line { width: f32, dash: f32, closed: bool, smooth: bool },
    Polygon,
    Circle { radius: f32, sweep: f32, thickness: f32 },
    Rectangle { size: Vec2, radius: f32, thickness: f32 },
    Sprite { scale: Vec2 },
}

/// One call.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Drawing {
    pub figure: Figure,
    /// Of the figure and its points: in the world, or from the entity that it follows.
    pub origin: Vec2,
    pub angle: Angle,
    pub color: Color,
    pub frame: Option<FrameId>,
    pub layer: LayerId,
    pub order: i32,
    pub additive: bool,
    pub follow: Entity,
    pub caller: Entity,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entry {
    drawing: Drawing,
    /// Its part of the points.
    first: u32,
    len: u32,
    /// The scene's step that made it, and whether the world stood still in that.
    step: u32,
    while_stopped: bool,
}

pub(crate) struct Drawings {
    entries: Vec<Entry>,
    points: Vec<Vec2>,
    is_stopped: bool,
    pub meter: Meter,
}

impl Drawings {
    pub fn new(level: &Level) -> Self {
        let budget = level.scene.budget(EnginePool::Drawings);
        let capacity = budget.capacity as usize;
        let (entries, points) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        Self { entries, points, is_stopped: false, meter: Meter::new(budget) }
    }

    pub fn capacity(&self) -> usize {
        self.meter.budget.capacity as usize
    }

    fn used(&self) -> usize {
        self.entries.len() + self.points.len()
    }

    pub fn usage(&self) -> PoolUse<'static> {
        self.meter.engine_usage(EnginePool::Drawings, self.used(), size_of::<(Entry, Vec2)>())
    }

    /// In the order of the calls.
    pub fn all(&self) -> impl Iterator<Item = &Drawing> {
        self.entries.iter().map(|entry| &entry.drawing)
    }

    pub fn get(&self, index: usize) -> (&Drawing, &[Vec2]) {
        let entry = &self.entries[index];
        (&entry.drawing, &self.points[entry.first as usize..][..entry.len as usize])
    }

    /// Forgets what earlier steps drew. While the world stands still, what it last drew in motion stays, since the
    /// handlers that drew that do not run.
    pub fn begin_step(&mut self, step: u32, is_stopped: bool) {
        self.is_stopped = is_stopped;
        self.retain(|entry| entry.step == step || is_stopped && !entry.while_stopped);
    }

    fn retain(&mut self, keep: impl Fn(&Entry) -> bool) {
        self.entries.retain(keep);
        let mut end = 0;
        for entry in &mut self.entries {
            self.points.copy_within(entry.first as usize..(entry.first + entry.len) as usize, end as usize);
            (entry.first, end) = (end, end + entry.len);
        }
        self.points.truncate(end as usize);
    }

    /// False, and an overflow, if it does not fit.
    pub fn add(&mut self, step: u32, drawing: Drawing, points: impl ExactSizeIterator<Item = Vec2>) -> bool {
        // A script that goes on drawing in a pause replaces what it drew before.
        let is_callers = |entry: &Entry| entry.drawing.caller == drawing.caller;
        if self.is_stopped && !self.entries.last().is_some_and(|last| is_callers(last) && last.while_stopped)
        {
            self.retain(|entry| entry.while_stopped || !is_callers(entry));
        }
        if self.used() + 1 + points.len() > self.capacity() {
            self.meter.refuse(1);
            return false;
        }
        let (first, len) = (self.points.len() as u32, points.len() as u32);
        self.entries.push(Entry { drawing, first, len, step, while_stopped: self.is_stopped });
        self.points.extend(points);
        self.meter.note(self.used());
        true
    }

    pub fn shift(&mut self, by: Vec2) {
        let in_world = self.entries.iter_mut().filter(|entry| entry.drawing.follow == Entity::NONE);
        in_world.for_each(|entry| entry.drawing.origin += by);
    }

    pub fn save(&self, out: &mut Writer) {
        if let Writer::Snapshot(_) = out {
            out.put("drawings", &(&self.entries, &self.points, self.is_stopped));
        }
    }

    /// What the budget does not hold is left out, as no play depends on it.
    pub fn load(&mut self, input: &mut Reader) -> Result<(), Misfit> {
        let (entries, points, is_stopped): (Vec<Entry>, Vec<Vec2>, bool) = input.take()?;
        self.is_stopped = is_stopped;
        if entries.len() + points.len() <= self.capacity() {
            self.entries.extend(entries);
            self.points.extend(points);
            self.meter.note(self.used());
        }
        Ok(())
    }
}
