//! Graph colouring. No two constraints of a colour share a dynamic body, so four of them can be solved at once.

use super::bodies::{Bodies, STILL_ROWS};
use crate::dynamics::numbers::{COLOURS, UNCOLOURED};
use crate::dynamics::store::{Account, Fixed, NONE};

/// Constraints between two dynamic bodies take the low colours, and the rest the high ones. Those are solved last,
/// so the ground has the last word.
const BETWEEN_BODIES: u32 = (1 << (COLOURS - 4)) - 1;
const WITH_GROUND: u32 = (1 << COLOURS) - 2;
/// Marks a body that any number of constraints of a colour may share.
const SHARED: u32 = 1 << 31;
/// Joints of the two families do not share a batch.
const GROUPS: usize = 2 * COLOURS as usize;

#[derive(Clone, Copy)]
pub struct Constraint {
    /// The slot of a contact or a joint, or `NONE` to fill a batch.
    pub item: u32,
    /// The bodies' slots when it is added, and their rows once it is scheduled.
    pub ends: [u32; 2],
    pub colour: u8,
    pub family: u8,
}

/// The order in which the contacts, or the joints, of a step are solved.
pub struct Schedule {
    pub added: Fixed<Constraint>,
    /// Whole batches of four, and then those that are solved alone.
    order: Fixed<Constraint>,
    batched: usize,
}

impl Schedule {
    pub fn new(account: &mut Account) -> Self {
        let order = account.list_of(account.capacity + 3 * GROUPS.min(account.capacity));
        Self { added: account.list(), order, batched: 0 }
    }

    pub fn most_batches(capacity: usize) -> usize {
        (capacity / 4 + GROUPS).min(capacity)
    }

    pub fn batches(&self) -> &[[Constraint; 4]] {
        self.order[..self.batched].as_chunks().0
    }

    pub fn singles(&self) -> &[[Constraint; 1]] {
        self.order[self.batched..].as_chunks().0
    }

    /// `taken` is room for the colours that each row's constraints have.
    pub fn arrange(&mut self, bodies: &Bodies, taken: &mut Fixed<u32>) {
        if !self.added.is_empty() {
            self.colour(bodies, taken);
        }
        let group = |constraint: &Constraint| 2 * constraint.colour as usize + constraint.family as usize;
        let mut places = [0_usize; GROUPS + 2];
        self.added.iter().for_each(|constraint| places[group(constraint)] += 1);
        let mut len = 0;
        for (group, place) in places.iter_mut().enumerate() {
            let count = std::mem::replace(place, len);
            len += if group < GROUPS { count.next_multiple_of(4) } else { count };
        }
        self.batched = places[GROUPS];
        self.order.refill(len, Constraint { item: NONE, ends: [0; 2], colour: UNCOLOURED, family: 0 });
        for constraint in self.added.iter() {
            let place = &mut places[group(constraint)];
            let ends = constraint.ends.map(|row| if row == 0 { (*place % STILL_ROWS) as u32 } else { row });
            self.order[*place] = Constraint { ends, ..*constraint };
            *place += 1;
        }
    }

    /// First each keeps its last colour if that is still free, and then the rest take what is left.
    fn colour(&mut self, bodies: &Bodies, taken: &mut Fixed<u32>) {
        taken.clear();
        (0..bodies.masses.len() as u32)
            .for_each(|row| taken.push(if bodies.is_dynamic(row) { 0 } else { SHARED }));
        let taken = &mut **taken;
        for constraint in self.added.iter_mut() {
            constraint.ends = constraint.ends.map(|body| bodies.row(body));
            if free_colours(taken, constraint) & (1 << constraint.colour) == 0 {
                constraint.colour = UNCOLOURED;
            } else {
                take_colour(taken, constraint);
            }
        }
        for constraint in self.added.iter_mut().filter(|constraint| constraint.colour == UNCOLOURED) {
            let free = free_colours(taken, constraint);
            if free != 0 {
                let is_with_ground = constraint.ends.iter().any(|&row| taken[row as usize] == SHARED);
                constraint.colour = if is_with_ground { free.ilog2() } else { free.trailing_zeros() } as u8;
                take_colour(taken, constraint);
            }
        }
    }
}

#[inline]
fn free_colours(taken: &[u32], constraint: &Constraint) -> u32 {
    let taken = taken[constraint.ends[0] as usize] | taken[constraint.ends[1] as usize];
    !taken & if taken & SHARED == 0 { BETWEEN_BODIES } else { WITH_GROUND }
}

#[inline]
fn take_colour(taken: &mut [u32], constraint: &Constraint) {
    for row in constraint.ends {
        let taken = &mut taken[row as usize];
        *taken |= u32::from(*taken != SHARED) << constraint.colour;
    }
}
