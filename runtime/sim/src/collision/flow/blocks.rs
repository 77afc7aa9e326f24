//! A sparse grid of step counts, in square blocks. It covers only where a search has been, however far apart that is.

use glam::IVec2;

const SIDE_BITS: i32 = 4;
const SIDE: i32 = 1 << SIDE_BITS;
pub(super) const NODES: usize = (SIDE * SIDE) as usize;

/// In place of a number of steps: nothing fits at the node, or the search has not come to it.
pub(super) const WALL: u16 = u16::MAX;
pub(super) const UNSEEN: u16 = u16::MAX - 1;

/// A node's place in the store.
#[derive(Clone, Copy)]
pub(super) struct Slot(u32);

pub(super) struct Blocks {
    /// The top left node of each block.
    corners: Vec<IVec2>,
    steps: Vec<u16>,
    /// A hash table, at most half full, of one more than each block's index.
    table: Vec<u32>,
    capacity: usize,
}

impl Blocks {
    /// With a search's frontier, which can hold each node once.
    pub const BYTES_EACH: usize = NODES * (size_of::<u16>() + size_of::<Slot>()) + 2 * size_of::<IVec2>();

    pub fn new(capacity: usize) -> Self {
        let (corners, steps) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity * NODES));
        Self { corners, steps, table: vec![0; (2 * capacity).next_power_of_two()], capacity }
    }

    pub fn len(&self) -> usize {
        self.corners.len()
    }

    pub fn clear(&mut self) {
        self.corners.clear();
        self.steps.clear();
        self.table.fill(0);
    }

    /// The first and the last node of the block that a node is in.
    pub fn around(node: IVec2) -> [IVec2; 2] {
        [node & !(SIDE - 1), node | (SIDE - 1)]
    }

    /// The entry of the table that holds a node's block, or would.
    #[inline]
    fn entry(&self, node: IVec2) -> usize {
        let ([corner, _], mask) = (Self::around(node), self.table.len() - 1);
        let block = (corner >> SIDE_BITS).as_uvec2();
        let mut entry =
            (block.x.wrapping_mul(0x9e37_79b1) ^ block.y.wrapping_mul(0x85eb_ca6b)) as usize >> 8 & mask;
        while self.table[entry] != 0 && self.corners[self.table[entry] as usize - 1] != corner {
            entry = (entry + 1) & mask;
        }
        entry
    }

    #[inline]
    pub fn slot(&self, node: IVec2) -> Option<Slot> {
        let (block, within) = (self.table[self.entry(node)].checked_sub(1)?, node & (SIDE - 1));
        Some(Slot(block * NODES as u32 + (within.y * SIDE + within.x) as u32))
    }

    /// Adds the block of a node that has none, if there is room.
    pub fn add(&mut self, node: IVec2) -> Option<Slot> {
        debug_assert!(self.slot(node).is_none());
        if self.len() < self.capacity {
            let entry = self.entry(node);
            self.corners.push(Self::around(node)[0]);
            self.steps.resize(self.len() * NODES, UNSEEN);
            self.table[entry] = self.len() as u32;
        }
        self.slot(node)
    }

    #[inline]
    pub fn node(&self, Slot(slot): Slot) -> IVec2 {
        let within = (slot as usize % NODES) as i32;
        self.corners[slot as usize / NODES] + IVec2::new(within % SIDE, within / SIDE)
    }

    #[inline]
    pub fn steps(&self, node: IVec2) -> u16 {
        self.slot(node).map_or(UNSEEN, |slot| self[slot])
    }
}

impl std::ops::Index<Slot> for Blocks {
    type Output = u16;

    #[inline]
    fn index(&self, slot: Slot) -> &u16 {
        &self.steps[slot.0 as usize]
    }
}

impl std::ops::IndexMut<Slot> for Blocks {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut u16 {
        &mut self.steps[slot.0 as usize]
    }
}
