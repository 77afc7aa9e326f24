//! Draws the tile maps, row by row, so that oversized tiles overlap as painted.
//!
//! A map with many tiles in view stays on the GPU, and a frame names only [`spans`] of it. Any other is drawn as
//! [`sprites`], and so is one that the cache has no room for. Both draw the same [`stamps`] in the same order. The
//! tiles of a map that sorts by y are sprites too, and wait in the sorter for the layer's others.

mod spans;
mod sprites;
mod stamps;
mod strips;

use glam::{UVec2, Vec2};
use spans::Spans;
use sprites::TilePainter;
use tickloft_shared::draw::{DrawList, Instance, TileCache, TileList};
use tickloft_shared::game::{EnginePool, Sort};
use tickloft_shared::ids::LayerId;
use tickloft_shared::pack::{TileMap, TileOrder};

use super::LayerView;
use super::batcher::Batcher;
use super::camera::DrawnCamera;
use super::shading::Shaded;
use super::sort::{Deferred, Sorter};
use crate::collision::Terrain;
use crate::core::math::{MinMax, Rect};
use crate::core::pool::{Meter, PoolUse};
use crate::scene::World;
use crate::scene::draw_order::{HEIGHT, height_at};
use crate::scene::level::Level;

/// The most copies of a repeating map that are drawn along one axis.
const MOST_COPIES: f32 = 1024.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Viewer {
    Game,
    /// Has no budget. `zoom` is the target's pixels for each of the world's.
    Tool {
        zoom: f32,
    },
}

/// One map, as a frame sees it.
#[derive(Clone, Copy)]
struct SeenMap<'a, 'w> {
    world: &'a World<'w>,
    /// Its place among the scene's maps.
    index: usize,
    map: &'a TileMap,
    /// The part of the map's own space whose cells can show.
    view: Rect,
    /// From that space to where it is drawn.
    shift: Vec2,
}

pub(super) struct Tiles {
    /// For each map, how far any of its tiles reaches past its cell.
    overhangs: Vec<f32>,
    /// None where the scene has too few tiles to keep any on the GPU.
    spans: Option<Spans>,
    meter: Meter,
    /// In this frame.
    drawn: usize,
    /// For each map, how the layer at hand shades it.
    shaded: Vec<Option<Shaded>>,
    /// The places of the maps that an editor has hidden.
    pub hidden: Vec<usize>,
}

impl Tiles {
    pub fn new(level: &Level) -> Self {
        let budget = level.scene.budget(EnginePool::Tiles);
        Self {
            overhangs: level.scene.tile_maps.iter().map(|map| level.pack.art.overhang(map)).collect(),
            spans: Spans::new(level, budget.capacity as usize),
            meter: Meter::new(budget),
            drawn: 0,
            shaded: vec![None; level.scene.tile_maps.len()],
            hidden: Vec::new(),
        }
    }

    /// The part of a draw list that it fills.
    pub fn new_list(&self) -> TileList {
        self.spans.as_ref().map(|spans| spans.new_list(self.overhangs.len())).unwrap_or_default()
    }

    pub fn most_instances(&self) -> usize {
        if self.overhangs.is_empty() { 0 } else { self.meter.budget.capacity as usize }
    }

    /// Makes room for the tiles that are sorted with sprites.
    pub fn make_room(&self, level: &Level, list: &mut DrawList, sorter: &mut Sorter) {
        let mut sorted = level.scene.tile_maps.iter().filter(|map| sorted_at(level, map).is_some());
        if sorted.clone().next().is_some() {
            sorter.make_room_for_deferred(self.most_instances());
        }
        // Each tile that has a material may start a batch, and so may the sprites after it.
        if sorted.any(|map| map.material.is_some()) {
            list.world_batches.reserve_exact(list.world_batches.capacity() + 2 * self.most_instances());
        }
    }

    /// Draws a tile that has waited in the sorter, with the material of its map.
    pub fn draw_shaded(&self, map: u32, tile: Instance, batcher: &mut Batcher) {
        if let Some(shaded) = self.shaded[map as usize] {
            batcher.add_shaded(&[tile], shaded);
        }
    }

    pub fn usage(&self) -> PoolUse<'static> {
        self.meter.engine_usage(
            EnginePool::Tiles,
            self.drawn,
            if self.overhangs.is_empty() { 0 } else { size_of::<Instance>() },
        )
    }

    /// Says that the maps themselves have changed.
    pub fn outdate(&mut self) {
        self.spans.iter_mut().for_each(Spans::outdate);
    }

    pub fn begin_frame(&mut self, world: &World, cache: &mut TileCache) {
        self.drawn = 0;
        self.spans.iter_mut().for_each(|spans| spans.begin_frame(world, cache));
    }

    /// Caches what a frame through `camera` would, and draws nothing.
    pub fn prefetch(&mut self, world: &World, camera: &DrawnCamera, cache: &mut TileCache) {
        for (index, map) in world.state.terrain.maps().iter().enumerate() {
            if let Some(seen) = self.see(world, index, camera.layer_view(world, map.layer, 1.0), Viewer::Game)
                && let Some(spans) = &mut self.spans
            {
                spans.find(seen, cache);
            }
        }
    }

    pub fn draw(
        &mut self,
        world: &World,
        layer: LayerId,
        layer_view: LayerView,
        viewer: Viewer,
        sorter: &mut Sorter,
        batcher: &mut Batcher,
    ) {
        for (index, _) in world.state.terrain.maps().iter().enumerate().filter(|(_, map)| map.layer == layer)
        {
            let Some(seen) = self.see(world, index, layer_view, viewer) else { continue };
            let budget = self.meter.budget.capacity as usize;
            let room = if viewer == Viewer::Game { budget - self.drawn } else { usize::MAX };
            let spans = self.spans.as_mut().filter(|_| !batcher.whole);
            let shaded = Shaded::of_use(world, seen.map.material.as_ref(), &mut batcher.list.shading);
            // Tiles that grew would overlap.
            shaded.inspect(|shaded| shaded.block_in(&mut batcher.list.shading).reach = 0.0);
            let kept = spans.and_then(|spans| spans.draw(seen, room, shaded, batcher));
            self.shaded[index] = shaded;
            let (drawn, refused) = if let Some(below) = sorted_at(world.level, seen.map) {
                let first = sorter.instances.len();
                let counts = seen.paint(viewer, kept, room, |tile, y| {
                    let height = height_at(y + below - layer_view.offset.y);
                    sorter.set_parts(HEIGHT, sorter.instances.len(), std::iter::once(height));
                    sorter.instances.push(tile);
                });
                if shaded.is_some() {
                    sorter.defer(first, Deferred::Tile(index as u32));
                }
                counts
            } else {
                let first = batcher.list.instances.len();
                let counts = seen.paint(viewer, kept, room, |tile, _| batcher.list.instances.push(tile));
                if let Some(shaded) = shaded {
                    batcher.shade_from(first, shaded);
                }
                counts
            };
            if viewer == Viewer::Game {
                self.drawn += drawn;
                self.meter.note(self.drawn);
                self.meter.refuse(refused);
            }
        }
    }

    /// None if the map is hidden.
    fn see<'a, 'w>(
        &self,
        world: &'a World<'w>,
        index: usize,
        layer_view: LayerView,
        viewer: Viewer,
    ) -> Option<SeenMap<'a, 'w>> {
        let terrain = &world.state.terrain;
        let map = Some(&terrain.maps()[index])
            .filter(|map| map.drawing.visible && !self.hidden.contains(&index))?;
        let drift = match viewer {
            Viewer::Game => drift(map, layer_view) + shift(world.level, terrain, map),
            Viewer::Tool { .. } if layer_view.camera.has_parallax => drift(map, layer_view) + terrain.shift(),
            Viewer::Tool { .. } => terrain.shift(),
        };
        let view = layer_view.view.moved(-drift).grown(Vec2::splat(self.overhangs[index]));
        Some(SeenMap { world, index, map, view, shift: layer_view.offset + drift })
    }
}

/// If a map's tiles are sorted with the sprites of its layer: how far below their cells' centres they stand.
fn sorted_at(level: &Level, map: &TileMap) -> Option<f32> {
    map.drawing.stands_at.filter(|_| level.project().layers[map.layer.index()].sort == Sort::Y)
}

impl SeenMap<'_, '_> {
    /// Hands `add` each tile as a sprite, with the y at which its cell's centre is drawn. If its cells were `kept` on
    /// the GPU, that is only the loose ones. Gives how many tiles were drawn in all, and how many had no `room`.
    #[inline]
    fn paint(
        self,
        viewer: Viewer,
        kept: Option<usize>,
        room: usize,
        mut add: impl FnMut(Instance, f32),
    ) -> (usize, u32) {
        let (mut drawn, mut refused) = (kept.unwrap_or(0), 0);
        let mut painter = TilePainter::new(self);
        for copy in self.copies().map(|copy| copy * self.period()) {
            let shift = self.shift + copy;
            let mut draw = |instance: Instance, y: f32| {
                if drawn < room {
                    add(Instance { position: instance.position + shift, ..instance }, y + shift.y);
                    drawn += 1;
                } else {
                    refused += 1;
                }
            };
            if kept.is_none() {
                painter.cells(self.view.moved(-copy), viewer, &mut draw);
            }
            painter.loose(self.view.moved(-copy), &mut draw);
        }
        (drawn, refused)
    }

    fn period(&self) -> Vec2 {
        self.map.cells.size().as_vec2() * self.map.cell_size
    }

    /// How many periods from the map itself each copy of it in view lies.
    fn copies(&self) -> impl Iterator<Item = Vec2> + use<> {
        let (map, view, period) = (self.map, self.view, self.period());
        let [(left, across), (top, down)] = [0, 1].map(|axis| {
            if !map.drawing.repeat[axis] || period[axis] == 0.0 {
                return (0.0, 1);
            }
            let [first, last] = [view.min, view.max].map(|edge| ((edge - map.offset) / period).floor()[axis]);
            (first, (last - first + 1.0).at_most(MOST_COPIES) as u32)
        });
        (0..down).flat_map(move |y| (0..across).map(move |x| Vec2::new(left + x as f32, top + y as f32)))
    }

    fn goes_leftwards(&self) -> bool {
        self.map.layout.is_orthogonal()
            && matches!(self.map.drawing.order, TileOrder::LeftDown | TileOrder::LeftUp)
    }

    fn goes_upwards(&self) -> bool {
        self.map.layout.is_orthogonal()
            && matches!(self.map.drawing.order, TileOrder::RightUp | TileOrder::LeftUp)
    }

    /// The rows from `first` to `end`, in the order of drawing.
    fn rows(&self, first: UVec2, end: UVec2) -> impl Iterator<Item = u32> + use<> {
        let upwards = self.goes_upwards();
        (first.y..end.y).map(move |row| if upwards { end.y - 1 - (row - first.y) } else { row })
    }
}

/// How far a map's own parallax moves it.
fn drift(map: &TileMap, layer_view: LayerView) -> Vec2 {
    let to_eye = layer_view.camera.eye.center() - layer_view.camera.view.center();
    let from_origin = layer_view.view.center() + layer_view.offset + to_eye - map.drawing.parallax_origin;
    let drift = from_origin * (1.0 - map.drawing.parallax);
    // Rounded so that the sums with tiles' corners are exact, and no seam opens between them.
    layer_view.camera.whole_pixels(drift).unwrap_or((drift * 64.0).round() / 64.0)
}

/// How far shifts of the world have moved a map's picture. The view has moved by all of them, which parallax
/// follows in part, so this makes up the rest. Whole periods of a repeating map are dropped, to keep it precise.
fn shift(level: &Level, terrain: &Terrain, map: &TileMap) -> Vec2 {
    let parallax = level.project().layers[map.layer.index()].parallax + map.drawing.parallax - 1.0;
    let (shift, period) = (terrain.exact_shift(), map.cells.size().as_vec2() * map.cell_size);
    Vec2::from_array([0, 1].map(|axis| {
        let shift = shift[axis] * f64::from(parallax[axis]);
        let repeats = map.drawing.repeat[axis] && period[axis] > 0.0;
        (if repeats { libm::fmod(shift, period[axis].into()) } else { shift }) as f32
    }))
}
