//! The cells that scripts have changed. They lie over the pack's tile maps, which never change.

use std::cell::{Cell as Shared, RefCell};

use glam::UVec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::game::{Budget, EnginePool};
use tickloft_shared::pack::Cell;

use crate::persist::{Misfit, Persist, Reader, Writer};
use crate::pool::{PoolUse, Queue};

/// The map, the row and the column.
type Place = (u32, u32, u32);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Edit(Place, Cell);

/// State, although it is reached through the level: walls, paths and drawing all read tiles from there.
pub(crate) struct TileEdits {
    /// Sorted by place.
    list: RefCell<Queue<Edit>>,
    /// Changes whenever the list does, for what is worked out from the tiles. It is not state.
    revision: Shared<u32>,
}

fn place(map: usize, at: UVec2) -> Place {
    (map as u32, at.y, at.x)
}

impl TileEdits {
    pub fn new(budget: Budget) -> Self {
        Self { list: RefCell::new(Queue::new(budget)), revision: Shared::new(0) }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.borrow().is_empty()
    }

    pub fn revision(&self) -> u32 {
        self.revision.get()
    }

    #[inline]
    pub fn get(&self, map: usize, at: UVec2) -> Option<Cell> {
        let list = self.list.borrow();
        list.binary_search_by_key(&place(map, at), |edit| edit.0).ok().map(|found| list[found].1)
    }

    /// With none, the cell is as the pack has it again, and takes nothing from the budget.
    pub(super) fn set(&self, map: usize, at: UVec2, cell: Option<Cell>) {
        let (mut list, place) = (self.list.borrow_mut(), place(map, at));
        match (list.binary_search_by_key(&place, |edit| edit.0), cell) {
            (Ok(found), Some(cell)) => list[found].1 = cell,
            (Ok(_), None) => list.retain(|edit| edit.0 != place),
            (Err(gap), Some(cell)) if list.push(Edit(place, cell)) => list[gap..].rotate_right(1),
            (Err(_), _) => return,
        }
        self.revision.set(self.revision().wrapping_add(1));
    }

    pub fn usage(&self) -> PoolUse<'static> {
        self.list.borrow().usage(EnginePool::TileEdits)
    }

    pub fn save(&self, out: &mut Writer) {
        self.list.borrow().save(out);
    }

    pub fn load(&self, input: &mut Reader) -> Result<(), Misfit> {
        self.revision.set(self.revision().wrapping_add(1));
        self.list.borrow_mut().load(input)
    }
}
