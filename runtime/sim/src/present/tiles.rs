//! Turns the tiles that are on screen into instances, row by row, so that oversized tiles overlap as painted.

use glam::Vec2;
use tickloft_shared::draw::Instance;
use tickloft_shared::game::{EnginePool, Repeat};
use tickloft_shared::ids::{FrameId, LayerId};
use tickloft_shared::pack::{CHUNK_SIDE, Cell, Clip, Frame, TileMap};

use super::Lens;
use crate::level::Level;
use crate::math::{Angle, Limit, Rect};
use crate::physics::cells_under;
use crate::pool::{Meter, PoolUse};

pub(super) struct Tiles {
    /// For each map, how far any of its tiles reaches past its cell.
    overhangs: Vec<f32>,
    meter: Meter,
    /// In this frame.
    drawn: usize,
    /// The places of the maps that an editor has hidden.
    pub hidden: Vec<usize>,
}

impl Tiles {
    pub fn new(level: &Level) -> Self {
        let art = &level.pack.art;
        let overhang = |map: &TileMap| {
            let tiles = art.tile_sets[map.tile_set.index()].tiles.iter();
            let reaches = tiles.flat_map(|tile| {
                let clip =
                    tile.clip.iter().flat_map(|clip| &art.clips[clip.index()].frames).map(|step| step.frame);
                clip.chain(tile.frame).map(|frame| {
                    art.frames[frame.index()].size.max_element() + tile.offset.abs().max_element()
                })
            });
            reaches.fold(0.0f32, |most, reach| most.at_least(reach - map.cell_size.min_element()))
        };
        let overhangs = level.scene.tile_maps.iter().map(overhang).collect();
        Self {
            overhangs,
            meter: Meter::new(level.scene.budget(EnginePool::Tiles)),
            drawn: 0,
            hidden: Vec::new(),
        }
    }

    pub fn most_instances(&self) -> usize {
        if self.overhangs.is_empty() { 0 } else { self.meter.budget.capacity as usize }
    }

    pub fn usage(&self) -> PoolUse<'static> {
        self.meter.engine_usage(
            EnginePool::Tiles,
            self.drawn,
            if self.overhangs.is_empty() { 0 } else { size_of::<Instance>() },
        )
    }

    pub fn begin_frame(&mut self) {
        self.drawn = 0;
    }

    /// Without `budgeted`, it draws all that is in view and counts none of it.
    pub fn draw(
        &mut self,
        level: &Level,
        layer: LayerId,
        lens: Lens,
        seconds: f64,
        budgeted: bool,
        out: &mut Vec<Instance>,
    ) {
        for (index, &overhang) in
            self.overhangs.iter().enumerate().filter(|(index, _)| {
                level.scene.tile_maps[*index].layer == layer && !self.hidden.contains(index)
            })
        {
            let before = out.len();
            let room = if budgeted { self.meter.budget.capacity as usize - self.drawn } else { usize::MAX };
            let mut refused = 0;
            each_visible(level, index, lens.view.grown(Vec2::splat(overhang)), seconds, |instance| {
                if out.len() - before < room {
                    out.push(Instance { position: instance.position + lens.offset, ..instance });
                } else {
                    refused += 1;
                }
            });
            if budgeted {
                self.drawn += out.len() - before;
                self.meter.note(self.drawn);
                self.meter.refuse(refused);
            }
        }
    }
}

fn each_visible(level: &Level, index: usize, view: Rect, seconds: f64, mut draw: impl FnMut(Instance)) {
    let (art, map) = (&level.pack.art, &level.scene.tile_maps[index]);
    let mut edited = [Cell::EMPTY; CHUNK_SIDE as usize];
    let tiles = &art.tile_sets[map.tile_set.index()].tiles;
    let (first, end) = cells_under(map, view);
    // Neighbours are often the same tile, so the last one's instance is kept.
    let mut last: (Cell, Option<Instance>) = (Cell::EMPTY, None);
    for y in first.y..end.y {
        let mut x = first.x;
        while x < end.x {
            for (&cell, x) in level.terrain.run(index, glam::uvec2(x, y), &mut edited).iter().zip(x..end.x) {
                let Some(tile) = cell.tile() else { continue };
                if cell != last.0 {
                    let tile = &tiles[tile];
                    let frame =
                        tile.clip.map(|clip| frame_at(&art.clips[clip.index()], seconds)).or(tile.frame);
                    last = (
                        cell,
                        frame.map(|id| place(id, &art.frames[id.index()], cell, map.offset + tile.offset)),
                    );
                }
                if let Some(instance) = last.1 {
                    let position = instance.position + Vec2::new(x as f32, (y + 1) as f32) * map.cell_size;
                    draw(Instance { position, tint: map.tint, ..instance });
                }
            }
            x = (x / CHUNK_SIDE + 1) * CHUNK_SIDE;
        }
    }
}

/// The instance that puts the bottom left of a flipped frame at `corner`.
fn place(id: FrameId, frame: &Frame, cell: Cell, corner: Vec2) -> Instance {
    let sign = |flip| if cell.has(flip) { -1.0 } else { 1.0 };
    // Swapping x and y is a quarter turn of the picture upside down.
    let (rotation, scale, size) = match cell.has(Cell::FLIP_DIAGONAL) {
        true => (
            Angle::QUARTER,
            Vec2::new(sign(Cell::FLIP_Y), -sign(Cell::FLIP_X)),
            Vec2::new(frame.size.y, frame.size.x),
        ),
        false => (Angle::ZERO, Vec2::new(sign(Cell::FLIP_X), sign(Cell::FLIP_Y)), frame.size),
    };
    let position =
        corner + size * Vec2::new(0.5, -0.5) + rotation.rotate((frame.pivot - frame.size * 0.5) * scale);
    Instance { scale, rotation: rotation.packed(), ..Instance::new(id, position) }
}

fn frame_at(clip: &Clip, seconds: f64) -> FrameId {
    let turning = clip.frames.get(1..clip.frames.len() - 1).filter(|_| clip.repeat == Repeat::PingPong);
    let mut cycle = clip.frames.iter().chain(turning.unwrap_or_default().iter().rev());
    let length: f64 = cycle.clone().map(|step| f64::from(step.seconds)).sum();
    let mut left = if clip.repeat == Repeat::Once { seconds } else { seconds % length };
    let showing = cycle.find(|step| {
        left -= f64::from(step.seconds);
        left < 0.0
    });
    showing.unwrap_or(&clip.frames[clip.frames.len() - 1]).frame
}
