//! Which rows of one prefab's pool are alive, and which of those despawn at the end of the step.

use tickloft_shared::game::Budget;

use crate::core::invariant::Invariant;
use crate::core::persist::{Misfit, Persist, Reader, Writer};
use crate::core::pool::{SlotKey, Slots};

pub(crate) struct Liveness {
    pub slots: Slots,
    /// False only if every row has the rotation that it began the step with, which saves copying and blending them.
    pub turned: bool,
    /// Slots, each at most once, so this needs no budget of its own.
    despawning: Vec<u32>,
    /// By slot: the serial of the entity that is despawning, or 0.
    marks: Vec<u32>,
}

impl Liveness {
    pub const BYTES_EACH: usize = Slots::BYTES_EACH + 8;

    pub fn new(budget: Budget) -> Self {
        let capacity = budget.capacity as usize;
        Self {
            slots: Slots::new(budget),
            turned: false,
            despawning: Vec::with_capacity(capacity),
            marks: vec![0; capacity],
        }
    }

    pub fn is_despawning(&self, row: usize) -> bool {
        !self.despawning.is_empty() && {
            let key = self.slots.key(row);
            self.marks[key.slot as usize] == key.serial
        }
    }

    pub fn has_despawning(&self) -> bool {
        !self.despawning.is_empty()
    }

    /// How many are alive and not despawning.
    pub fn staying(&self) -> usize {
        let despawning =
            self.despawning.iter().map(|&slot| SlotKey { slot, serial: self.marks[slot as usize] });
        self.slots.len() - despawning.filter(|&key| self.slots.row(key).is_some()).count()
    }

    /// False if it was despawning already.
    pub fn despawn(&mut self, row: usize) -> bool {
        let key = self.slots.key(row);
        let before = std::mem::replace(&mut self.marks[key.slot as usize], key.serial);
        // A despawning entity may have been recycled, which leaves its slot listed.
        if before == 0 {
            self.despawning.push(key.slot);
        }
        before != key.serial
    }

    /// The row of a despawning entity, which the caller then removes.
    pub fn pop_despawning(&mut self) -> Option<usize> {
        loop {
            let slot = self.despawning.pop()?;
            let serial = std::mem::take(&mut self.marks[slot as usize]);
            if let Some(row) = self.slots.row(SlotKey { slot, serial }) {
                return Some(row);
            }
        }
    }

    /// `last_serial` is that of the scene's latest spawn.
    pub fn check(&self, last_serial: u32) -> Result<(), Invariant> {
        self.slots.check(last_serial)?;
        let is_marked = |&slot: &u32| self.marks.get(slot as usize).is_some_and(|&mark| mark != 0);
        let marked = self.marks.iter().filter(|&&mark| mark != 0).count();
        Invariant::DespawnQueue
            .require(marked == self.despawning.len() && self.despawning.iter().all(is_marked))
    }
}

impl Persist for Liveness {
    fn save(&self, out: &mut Writer) {
        self.slots.save(out);
        out.put("doomed", &self.despawning);
        for &slot in &self.despawning {
            out.item(slot as usize).put("mark", &self.marks[slot as usize]);
        }
    }

    fn load(&mut self, input: &mut Reader) -> Result<(), Misfit> {
        while self.pop_despawning().is_some() {}
        self.turned = true;
        self.slots.load(input)?;
        input.refill(&mut self.despawning, self.slots.meter.budget.capacity)?;
        for &slot in &self.despawning {
            *self.marks.get_mut(slot as usize).ok_or(Misfit)? = input.take()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tickloft_shared::game::Policy;

    use super::*;

    #[test]
    fn a_mark_that_is_not_queued_breaks_an_invariant() {
        let mut liveness = Liveness::new(Budget { capacity: 2, policy: Policy::Refuse });
        liveness.slots.insert(&mut 0);
        liveness.despawn(0);
        assert_eq!(liveness.check(1), Ok(()));
        liveness.despawning.clear();
        assert_eq!(liveness.check(1), Err(Invariant::DespawnQueue));
    }
}
