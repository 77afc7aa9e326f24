//! The cells that scripts have changed. They lie over the pack's tile maps, which never change.

use std::ops::Range;

use glam::UVec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::game::{Budget, EnginePool};
use tickloft_shared::pack::{Cell, TileMap};

use crate::core::invariant::Invariant;
use crate::core::persist::{Misfit, Persist, Reader, Writer};
use crate::core::pool::{PoolUse, Queue};

/// The map, the row and the column.
type Place = (u32, u32, u32);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Edit(Place, Cell);

/// A sparse layer over the scene's tile maps.
pub(crate) struct TileEdits {
    /// Sorted by place.
    list: Queue<Edit>,
    /// Changes whenever the list does, for what is worked out from the tiles. It is not state.
    revision: u32,
}

fn place(map: usize, at: UVec2) -> Place {
    (map as u32, at.y, at.x)
}

impl TileEdits {
    pub fn new(budget: Budget) -> Self {
        Self { list: Queue::new(budget), revision: 0 }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    #[inline]
    pub fn get(&self, map: usize, at: UVec2) -> Option<Cell> {
        let list = &self.list;
        list.binary_search_by_key(&place(map, at), |edit| edit.0).ok().map(|found| list[found].1)
    }

    /// The edits of some columns of a row, each with its column.
    pub fn in_row(&self, map: usize, row: u32, columns: Range<u32>) -> impl Iterator<Item = (u32, Cell)> {
        let [first, end] = [columns.start, columns.end].map(|column| place(map, UVec2::new(column, row)));
        let from = self.list.partition_point(|edit| edit.0 < first);
        self.list[from..]
            .iter()
            .take_while(move |edit| edit.0 < end)
            .map(|&Edit((.., column), cell)| (column, cell))
    }

    /// With none, the cell is as the pack has it again, and takes nothing from the budget.
    pub(super) fn set(&mut self, map: usize, at: UVec2, cell: Option<Cell>) {
        let (list, place) = (&mut self.list, place(map, at));
        match (list.binary_search_by_key(&place, |edit| edit.0), cell) {
            (Ok(found), Some(cell)) => list[found].1 = cell,
            (Ok(_), None) => list.retain(|edit| edit.0 != place),
            (Err(gap), Some(cell)) if list.push(Edit(place, cell)) => list[gap..].rotate_right(1),
            (Err(_), _) => return,
        }
        self.revision = self.revision.wrapping_add(1);
    }

    pub fn usage(&self) -> PoolUse<'static> {
        self.list.usage(EnginePool::TileEdits)
    }

    pub fn check(&self, maps: &[TileMap]) -> Result<(), Invariant> {
        self.list.meter.check(self.list.len())?;
        let in_map = |&Edit((map, y, x), _): &Edit| {
            maps.get(map as usize).is_some_and(|map| UVec2::new(x, y).cmplt(map.cells.size()).all())
        };
        Invariant::TileEdits.require(self.list.is_sorted_by(|a, b| a.0 < b.0) && self.list.iter().all(in_map))
    }
}

impl Persist for TileEdits {
    fn save(&self, out: &mut Writer) {
        self.list.save(out);
    }

    fn load(&mut self, input: &mut Reader) -> Result<(), Misfit> {
        self.revision = self.revision.wrapping_add(1);
        self.list.load(input)
    }
}
