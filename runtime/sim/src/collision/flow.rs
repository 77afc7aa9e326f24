//! A flow field: for each tile near a target, the number of tiles to it, going round walls.

use glam::{IVec2, Vec2};
use tickloft_shared::ids::Tags;

use super::terrain::Terrain;

/// The field reaches this many tiles from its first target, which bounds its cost on any map.
const REACH: i32 = 64;
const SIDE: i32 = 2 * REACH + 1;
const WALL: u16 = u16::MAX;
const UNSEEN: u16 = u16::MAX - 1;
const STRAIGHT: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

pub(crate) struct FlowField {
    pub target: Tags,
    /// The map's cell at the field's top left.
    origin: IVec2,
    steps: Vec<u16>,
    frontier: Vec<IVec2>,
    /// Sums up the targets' cells. The field is a function of those and the tiles, so it is kept while they stay.
    made_for: Option<u64>,
}

impl FlowField {
    pub fn new(target: Tags) -> Self {
        let cells = (SIDE * SIDE) as usize;
        Self {
            target,
            origin: IVec2::ZERO,
            steps: vec![UNSEEN; cells],
            frontier: Vec::with_capacity(cells),
            made_for: None,
        }
    }

    pub fn retarget(&mut self, target: Tags) {
        if std::mem::replace(&mut self.target, target) != target {
            self.made_for = None;
        }
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let local = cell - self.origin;
        (local.min_element() >= 0 && local.max_element() < SIDE).then(|| (local.y * SIDE + local.x) as usize)
    }

    fn steps_at(&self, cell: IVec2) -> u16 {
        self.index(cell).map_or(WALL, |index| self.steps[index])
    }

    /// Floods outwards from the targets, if any of them has changed cell.
    pub fn update(&mut self, terrain: &Terrain, targets: impl Iterator<Item = Vec2> + Clone) {
        let Some(map) = terrain.grid() else { return };
        let cells = targets.map(|point| terrain.grid_cell(map, point));
        let mix = |sum: u64, part: i32| {
            (sum ^ u64::from(part as u32)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        };
        let summary = cells
            .clone()
            .fold(1 + u64::from(terrain.edits.revision()), |sum, cell| mix(mix(sum, cell.x), cell.y));
        if self.made_for.replace(summary) == Some(summary) {
            return;
        }
        self.steps.fill(UNSEEN);
        self.frontier.clear();
        self.origin = cells.clone().next().unwrap_or_default() - REACH;
        cells.for_each(|cell| self.reach(cell, 0));
        // One ring of cells round the map, so that there is a way round its ends.
        let past = map.cells.size().as_ivec2();
        let mut next = 0;
        while let Some(&from) = self.frontier.get(next) {
            next += 1;
            for cell in STRAIGHT.map(|step| from + step) {
                if self.steps_at(cell) == UNSEEN && cell.min_element() >= -1 && cell.cmple(past).all() {
                    let blocked = terrain.blocks_cell(map, cell);
                    self.reach(cell, if blocked { WALL } else { self.steps_at(from) + 1 });
                }
            }
        }
    }

    fn reach(&mut self, cell: IVec2, steps: u16) {
        if let Some(index) = self.index(cell).filter(|&index| self.steps[index] == UNSEEN) {
            self.steps[index] = steps;
            if steps != WALL {
                self.frontier.push(cell);
            }
        }
    }

    /// The point to head for next. `None` means straight at the target: it is next door, or there is no way.
    pub fn waypoint(&self, terrain: &Terrain, from: Vec2) -> Option<Vec2> {
        let map = terrain.grid()?;
        let here = terrain.grid_cell(map, from);
        let mut best = (self.steps_at(here).min(UNSEEN), None);
        if best.0 <= 1 {
            return None;
        }
        for step in
            STRAIGHT.into_iter().chain([IVec2::ONE, IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::new(-1, 1)])
        {
            let cuts_corner = [step.with_x(0), step.with_y(0)]
                .iter()
                .any(|&side| side != IVec2::ZERO && self.steps_at(here + side) == WALL);
            if self.steps_at(here + step) < best.0 && !cuts_corner {
                best = (self.steps_at(here + step), Some(terrain.cell_center(map, here + step)));
            }
        }
        best.1
    }
}
