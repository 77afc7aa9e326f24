//! A scene's tile maps as they are now, and the obstacles that their solid tiles make.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};
use tickloft_shared::game::{EnginePool, TileShape};
use tickloft_shared::pack::{
    CHUNK_SIDE, Cell, Pack, Repaint, Scene, TerrainSet, TerrainStroke, TileMap, ninth_direction,
};

use super::edits::TileEdits;
use super::obstacle::Obstacle;
use crate::core::math::Rect;
use crate::core::persist::{Misfit, Persist, Reader, Writer};

/// What reaches no further into a cell than this share of it is not in the way of a path.
pub(crate) const CELL_MARGIN: f32 = 0.05;

/// Only `edits` and `shift` change in play, so only they are saved.
pub(crate) struct Terrain {
    scene: Arc<Scene>,
    /// Each map that can block: its place in the scene, and its tiles' shapes.
    maps: Vec<(usize, Vec<TileShape>)>,
    pub edits: TileEdits,
    /// How far the world has been shifted, in all.
    shift: [f64; 2],
}

/// The first cell that `area` meets and the one past the last, within the map.
pub(crate) fn cells_under(map: &TileMap, area: Rect) -> (UVec2, UVec2) {
    let size = map.cells.size().as_vec2();
    let within = |cells: Vec2| cells.max(Vec2::ZERO).min(size).as_uvec2();
    (within((area.min - map.offset) / map.cell_size), within((area.max - map.offset) / map.cell_size + 1.0))
}

fn solid_maps(pack: &Pack, scene: &Scene) -> Vec<(usize, Vec<TileShape>)> {
    let shapes = |map: &TileMap| {
        pack.art.tile_sets[map.tile_set.index()].tiles.iter().map(|tile| tile.shape.clone()).collect()
    };
    scene
        .tile_maps
        .iter()
        .enumerate()
        .filter(|(_, map)| map.solid)
        .map(|(index, map)| (index, shapes(map)))
        .collect()
}

impl Terrain {
    /// `editable` says that a script may put a solid tile on a map that has none yet.
    pub fn new(pack: &Pack, scene: &Arc<Scene>, editable: bool) -> Self {
        let mut maps = solid_maps(pack, scene);
        maps.retain(|(index, shapes)| {
            editable || scene.tile_maps[*index].cells.tiles().any(|tile| shapes[tile] != TileShape::Empty)
        });
        let edits = TileEdits::new(scene.budget(EnginePool::TileEdits));
        Self { maps, scene: Arc::clone(scene), edits, shift: Default::default() }
    }

    pub fn exact_shift(&self) -> [f64; 2] {
        self.shift
    }

    /// From where the scene has its maps and its bounds to where they are now.
    #[inline]
    pub fn shift(&self) -> Vec2 {
        Vec2::from_array(self.shift.map(|part| part as f32))
    }

    pub fn add_shift(&mut self, by: Vec2) {
        self.shift = [self.shift[0] + f64::from(by.x), self.shift[1] + f64::from(by.y)];
    }

    /// Where a map's top left is now.
    #[inline]
    pub fn corner(&self, map: &TileMap) -> Vec2 {
        map.offset + self.shift()
    }

    /// All of the scene's maps, without the edits of scripts.
    pub fn maps(&self) -> &[TileMap] {
        &self.scene.tile_maps
    }

    /// For a tool to paint on. The first call copies the scene.
    pub fn maps_mut(&mut self) -> &mut [TileMap] {
        &mut Arc::make_mut(&mut self.scene).tile_maps
    }

    /// The cell of one of the scene's maps that a point lies in.
    pub fn cell_at(&self, map: usize, point: Vec2) -> Option<UVec2> {
        let map = &self.scene.tile_maps[map];
        let cell = ((point - self.corner(map)) / map.cell_size).floor();
        (cell.cmpge(Vec2::ZERO) & cell.cmplt(map.cells.size().as_vec2())).all().then(|| cell.as_uvec2())
    }

    /// The cell that a point lies in, on a map's grid as it would go on past the map's edges.
    pub fn grid_cell(&self, map: &TileMap, point: Vec2) -> IVec2 {
        ((point - self.corner(map)) / map.cell_size)
            .floor()
            .clamp(Vec2::splat(-1e8), Vec2::splat(1e8))
            .as_ivec2()
    }

    pub fn cell_center(&self, map: &TileMap, cell: IVec2) -> Vec2 {
        self.corner(map) + (cell.as_vec2() + 0.5) * map.cell_size
    }

    /// Whether a tile of any solid map is in the way of what walks over a cell of `map`.
    pub fn blocks_cell(&self, map: &TileMap, cell: IVec2) -> bool {
        let mut blocked = false;
        let area = Rect::around(self.cell_center(map, cell), map.cell_size * (0.5 - CELL_MARGIN));
        self.each(area, |tile| blocked |= !tile.one_way);
        blocked
    }

    /// Paints a cell with one of its set's terrains, counted from 1, or erases that, and joins its neighbours up.
    pub fn paint(&mut self, set: &TerrainSet, map: usize, at: UVec2, terrain: u32, erases: bool) {
        let (size, at) = (self.scene.tile_maps[map].cells.size().as_ivec2(), at.as_ivec2());
        let stroke = TerrainStroke { terrain, erases, covers: |cell| cell == at };
        for near in (0..9).map(|ninth| at + ninth_direction(ninth)) {
            let cell_at = |cell: IVec2| {
                (cell.cmpge(IVec2::ZERO) & cell.cmplt(size)).all().then(|| self.cell(map, cell.as_uvec2()))
            };
            let Some(now) = cell_at(near) else { continue };
            let tile = match set.repaint(&stroke, near, cell_at) {
                Repaint::Keep => None,
                Repaint::Clear => Some(None),
                Repaint::Fit(wish) => set.choose(wish, set.nearest(wish), near, now).map(Some),
            };
            tile.into_iter().for_each(|tile| self.edit(map, near.as_uvec2(), tile));
        }
    }

    #[inline]
    pub fn cell(&self, map: usize, at: UVec2) -> Cell {
        self.edits.get(map, at).unwrap_or_else(|| self.scene.tile_maps[map].cells.get(at.x, at.y))
    }

    /// Puts a tile, or none, in a cell.
    pub fn edit(&mut self, map: usize, at: UVec2, tile: Option<u32>) {
        let cell = tile.map_or(Cell::EMPTY, |tile| Cell::new(tile, 0));
        self.edits.set(
            map,
            at,
            Some(cell).filter(|&cell| cell != self.scene.tile_maps[map].cells.get(at.x, at.y)),
        );
    }

    /// The cells from a place to the right edge of its chunk, with their edits. `room` holds them if need be.
    #[inline]
    pub fn run<'a>(&'a self, map: usize, at: UVec2, room: &'a mut [Cell; CHUNK_SIDE as usize]) -> &'a [Cell] {
        if self.edits.is_empty() {
            return self.scene.tile_maps[map].cells.run(at.x, at.y).unwrap_or_default();
        }
        let run = &mut room[(at.x % CHUNK_SIDE) as usize..];
        run.iter_mut().zip(at.x..).for_each(|(cell, x)| *cell = self.cell(map, at.with_x(x)));
        run
    }

    pub fn is_empty(&self) -> bool {
        self.maps.is_empty()
    }

    /// The first solid map, whose cells flow fields use.
    pub fn grid(&self) -> Option<&TileMap> {
        self.maps.first().map(|&(index, _)| &self.scene.tile_maps[index])
    }

    /// Calls `found` with each solid tile whose cell meets `area`.
    #[inline]
    pub fn each(&self, area: Rect, mut found: impl FnMut(&Obstacle)) {
        for (index, shapes) in &self.maps {
            let map = &self.scene.tile_maps[*index];
            let (origin, (first, end)) = (self.corner(map), cells_under(map, area.moved(-self.shift())));
            for y in first.y..end.y {
                for x in first.x..end.x {
                    let cell = self.cell(*index, UVec2::new(x, y));
                    let Some(shape) = cell.tile().map(|tile| &shapes[tile]) else { continue };
                    let corner = IVec2::new(x as i32, y as i32).as_vec2();
                    if let Some(obstacle) =
                        place(shape, cell, |share| origin + (corner + share) * map.cell_size)
                    {
                        found(&obstacle);
                    }
                }
            }
        }
    }

    /// The first solid tile on a line: the share of `travel`, and the normal.
    pub fn entry(&self, from: Vec2, travel: Vec2) -> Option<(f32, Vec2)> {
        let cell = self.grid()?.cell_size.min_element();
        // A few cells at a time, so that a long diagonal does not search its whole box.
        let pieces = ((travel.abs().max_element() / (2.0 * cell)) as u32).clamp(1, 1 << 14);
        let mut first: Option<(f32, Vec2)> = None;
        for piece in 0..pieces {
            let [start, end] = [piece, piece + 1].map(|piece| piece as f32 / pieces as f32);
            self.each(
                Rect::point(from + travel * start).union(Rect::point(from + travel * end)),
                |obstacle| {
                    first = obstacle
                        .entry(from, travel)
                        .filter(|hit| first.is_none_or(|best| hit.0 < best.0))
                        .or(first);
                },
            );
            if first.is_some_and(|(share, _)| share <= end) {
                break;
            }
        }
        first
    }
}

/// A tile's shape, flipped as its cell says. `world` takes a point from shares of the cell to the world.
fn place(shape: &TileShape, cell: Cell, world: impl Fn(Vec2) -> Vec2) -> Option<Obstacle> {
    let whole = Obstacle::block(Rect { min: world(Vec2::ZERO), max: world(Vec2::ONE) });
    Some(match *shape {
        TileShape::Polygon { .. } => todo!(),
        TileShape::Empty => return None,
        TileShape::OneWay => Obstacle { one_way: true, ..whole },
        TileShape::Slope { left, right } if !cell.has(Cell::FLIP_Y | Cell::FLIP_DIAGONAL) => {
            let heights = if cell.has(Cell::FLIP_X) { [right, left] } else { [left, right] };
            Obstacle { top: heights.map(|height| world(Vec2::new(0.0, 1.0 - height)).y), ..whole }
        }
        TileShape::Solid | TileShape::Slope { .. } => whole,
        TileShape::Box { min, max } => {
            let [a, b] = [min, max].map(|corner| {
                let Vec2 { x, y } =
                    if cell.has(Cell::FLIP_DIAGONAL) { Vec2::new(corner.y, corner.x) } else { corner };
                let flip = |share: f32, flag| if cell.has(flag) { 1.0 - share } else { share };
                Rect::point(world(Vec2::new(flip(x, Cell::FLIP_X), flip(y, Cell::FLIP_Y))))
            });
            Obstacle::block(a.union(b))
        }
    })
}

impl Persist for Terrain {
    fn save(&self, out: &mut Writer) {
        let Self { scene: _, maps: _, edits, shift } = self;
        edits.save(&mut out.section("edits"));
        out.put("shift", shift);
    }

    fn load(&mut self, input: &mut Reader) -> Result<(), Misfit> {
        let Self { scene: _, maps: _, edits, shift } = self;
        edits.load(input)?;
        input.take().map(|saved| *shift = saved)
    }
}
