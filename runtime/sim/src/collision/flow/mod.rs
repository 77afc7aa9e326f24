//! The flow fields that chasers follow: one for each kind of target and size of chaser.
//!
//! They are caches. A field is a function of the targets and the walls, whatever was asked of it before, so none is saved.

mod blocks;
mod field;
mod lattice;

use tickloft_shared::game::{Budget, EnginePool};

use self::blocks::Blocks;
use self::field::FlowField;
pub(crate) use self::lattice::{Barriers, FlowKey};
use crate::core::pool::{Meter, PoolUse};

pub(crate) struct FlowFields {
    /// The first `in_use` serve the chasers of this step.
    fields: Vec<FlowField>,
    in_use: usize,
    meter: Meter,
}

impl FlowFields {
    /// Each of `count` fields has the whole budget.
    pub fn new(count: usize, budget: Budget) -> Self {
        let fields = (0..count).map(|_| FlowField::new(budget.capacity as usize)).collect();
        Self { fields, in_use: 0, meter: Meter::new(budget) }
    }

    pub fn usage(&self) -> PoolUse<'static> {
        self.meter.engine_usage(
            EnginePool::ChaseBlocks,
            self.most_blocks(),
            self.fields.len() * Blocks::BYTES_EACH,
        )
    }

    fn most_blocks(&self) -> usize {
        self.fields.iter().map(FlowField::blocks).max().unwrap_or(0)
    }

    /// Begins a step, in which chasers claim the fields again.
    pub fn release(&mut self) {
        self.in_use = 0;
    }

    /// Gives a field to a kind of chaser, while there are any left. It is returned the first time, to be aimed.
    pub fn claim(&mut self, key: FlowKey) -> Option<&mut FlowField> {
        let known = self.fields.iter().position(|field| field.key() == Some(key));
        if self.in_use == self.fields.len() || known.is_some_and(|known| known < self.in_use) {
            return None;
        }
        self.fields.swap(self.in_use, known.unwrap_or(self.in_use));
        self.in_use += 1;
        Some(&mut self.fields[self.in_use - 1])
    }

    /// The field for a kind of chaser, or if there were too few, that of the nearest size with the same targets.
    pub fn find(&mut self, key: FlowKey) -> Option<&mut FlowField> {
        let unlike = |field: &FlowField| field.key().and_then(|own| own.unlike(key));
        let fields = self.fields[..self.in_use].iter_mut().filter(|field| unlike(field).is_some());
        fields.min_by_key(|field| unlike(field))
    }

    /// Ends a step, and reports the fields that ran out of blocks in it.
    pub fn measure(&mut self) {
        self.meter.note(self.most_blocks());
        let overflows = self.fields.iter_mut().map(|field| u32::from(field.take_overflow())).sum();
        self.meter.refuse(overflows);
    }
}
