//! How full a pool has been, and what to tell the user when it overflows.

use std::fmt;

use tickloft_shared::game::{Budget, EnginePool, Policy};

use super::blame::OverflowCause;
use crate::core::invariant::Invariant;

/// A report on the run and no part of its state: it is neither hashed nor restored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meter {
    pub budget: Budget,
    peak: u32,
    overflows: u32,
    /// The first overflow's cause, with the number of steps before the one in which it happened.
    blame: Option<(u64, OverflowCause)>,
}

impl Meter {
    pub fn new(budget: Budget) -> Self {
        Self { budget, peak: 0, overflows: 0, blame: None }
    }

    pub fn note(&mut self, live: usize) {
        self.peak = self.peak.max(live as u32);
    }

    pub fn refuse(&mut self, count: u32) {
        self.overflows = self.overflows.saturating_add(count);
    }

    /// Only the first is kept.
    pub fn blame(&mut self, tick: u64, overflow_cause: OverflowCause) {
        self.blame.get_or_insert((tick, overflow_cause));
    }

    pub fn engine_usage(&self, pool: EnginePool, live: usize, bytes_each: usize) -> PoolUse<'static> {
        self.usage(pool.name(), None, live, bytes_each)
    }

    pub fn usage<'a>(
        &self,
        name: &'a str,
        prefab: Option<&'a str>,
        live: usize,
        bytes_each: usize,
    ) -> PoolUse<'a> {
        let Self { budget: Budget { capacity, policy }, peak, overflows, blame } = *self;
        PoolUse {
            name,
            prefab,
            capacity,
            live: live as u32,
            peak,
            overflows,
            policy,
            blame,
            bytes: bytes_each * capacity as usize,
        }
    }

    /// `live` is how many the pool holds now.
    pub fn check(&self, live: usize) -> Result<(), Invariant> {
        Invariant::PoolCount.require(live <= self.peak as usize && self.peak <= self.budget.capacity)
    }
}

/// One pool's use since its scene was loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolUse<'a> {
    pub name: &'a str,
    /// The prefab whose budget sizes it, or `None` for one of the engine's own pools.
    pub prefab: Option<&'a str>,
    pub capacity: u32,
    pub live: u32,
    pub peak: u32,
    /// How many insertions it has refused.
    pub overflows: u32,
    pub policy: Policy,
    pub bytes: usize,
    pub(crate) blame: Option<(u64, OverflowCause)>,
}

impl PoolUse<'_> {
    pub(crate) fn with_more_bytes(self, bytes: usize) -> Self {
        Self { bytes: self.bytes + bytes, ..self }
    }

    /// Names the pool and the setting to raise.
    pub fn overflow_message(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            let Self { name, capacity, .. } = *self;
            let larger = (capacity * 2).max(8);
            write!(
                f,
                "the pool \"{name}\" is full at {capacity}; raise its budget in the scene or in project.ron: "
            )?;
            match self.prefab {
                Some(prefab) => write!(f, "budgets: (prefabs: {{{prefab:?}: {larger}}})"),
                None => write!(f, "budgets: ({name}: {larger})"),
            }
        })
    }
}
