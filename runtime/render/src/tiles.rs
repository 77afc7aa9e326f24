//! The GPU's copy of a draw list's tile cache, and the drawing of spans from it.

use std::ops::Range;

use glam::{UVec2, Vec2};
use tickloft_shared::alloc::graphics;
use tickloft_shared::draw::{STRIP_CELLS, TileBlock, TileCache, TileGrid, TileList, TileSpan};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, TextureUsages};

use crate::RenderError;
use crate::layout::BLOCK_BYTES;
use crate::pipelines::{Pipelines, bind_group};
use crate::textures::texture;
use crate::upload::{SLOTS, Slot, Upload, Writer};

/// Texels in a row of the texture. The shader has the same number.
const WIDTH: usize = 1024;
const TEXEL_BYTES: usize = 16;
const BLOCK_TEXELS: usize = size_of::<TileBlock>() / TEXEL_BYTES;
const BLOCKS_IN_ROW: usize = WIDTH / BLOCK_TEXELS;

/// The most that a list's tiles can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TileRoom {
    grids: usize,
    spans: usize,
    blocks: usize,
}

impl TileRoom {
    pub fn of(tiles: &TileList) -> Self {
        Self {
            grids: tiles.grids.capacity(),
            spans: tiles.spans.capacity(),
            blocks: tiles.cache.blocks().len(),
        }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            grids: self.grids.max(other.grids),
            spans: self.spans.max(other.spans),
            blocks: self.blocks.max(other.blocks),
        }
    }

    pub fn is_empty(self) -> bool {
        self.blocks == 0
    }

    /// What they can need of an upload buffer, with the gaps that align the grids and the blocks.
    pub fn upload_bytes(self) -> usize {
        if self.is_empty() {
            return 0;
        }
        self.spans * size_of::<TileSpan>()
            + (self.grids + 2) * BLOCK_BYTES
            + self.blocks * size_of::<TileBlock>()
    }
}

pub(crate) struct Tiles {
    /// Two triangles for each cell of a strip.
    indices: wgpu::Buffer,
    texture: wgpu::Texture,
    /// One for each slot of the upload ring.
    bind_groups: [wgpu::BindGroup; SLOTS],
    /// The id and the version of the cache that the texture mirrors.
    mirrored: (u64, u64),
    /// Where this frame's spans, grids and changed blocks start in its slot.
    spans_at: usize,
    grids_at: usize,
    blocks_at: usize,
}

impl Tiles {
    pub fn new(
        device: &wgpu::Device,
        pipelines: &Pipelines,
        upload: &Upload,
        room: TileRoom,
    ) -> Result<Self, RenderError> {
        let layout = &pipelines.tiles_layout;
        let size = UVec2::new(WIDTH as u32, room.blocks.div_ceil(BLOCKS_IN_ROW) as u32);
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = texture(device, size, wgpu::TextureFormat::Rgba32Uint, usage)?;
        let view = texture.create_view(&Default::default());
        // The same triangles as a sprite's strip has.
        let quads: [_; STRIP_CELLS] =
            std::array::from_fn(|cell| [0, 1, 2, 2, 1, 3].map(|corner| 4 * cell as u16 + corner));
        Ok(Self {
            indices: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("tile indices"),
                contents: bytemuck::cast_slice(&quads),
                usage: wgpu::BufferUsages::INDEX,
            }),
            bind_groups: upload.slots().each_ref().map(|slot| {
                bind_group(device, layout, [slot.uniform_block(0), BindingResource::TextureView(&view)])
            }),
            texture,
            mirrored: (0, 0),
            spans_at: 0,
            grids_at: 0,
            blocks_at: 0,
        })
    }

    /// Appends the spans and the grids, for the shaders to read, and then the blocks that the texture lacks.
    pub fn write(&mut self, writer: &mut Writer, tiles: &TileList, view_center: impl Fn(u16) -> Vec2) {
        self.spans_at = writer.append(4, bytemuck::cast_slice(&tiles.spans));
        for (nth, grid) in tiles.grids.iter().enumerate() {
            let mut block = [0; BLOCK_BYTES];
            let grid = TileGrid { origin: grid.origin - view_center(nth as u16), ..*grid };
            block[..size_of::<TileGrid>()].copy_from_slice(bytemuck::bytes_of(&grid));
            self.grids_at = writer.append(BLOCK_BYTES, &block) - nth * BLOCK_BYTES;
        }
        writer.end_shader_data();
        self.blocks_at = writer.append(TEXEL_BYTES, &[]);
        for run in self.stale(&tiles.cache) {
            writer.append(TEXEL_BYTES, bytemuck::cast_slice(&tiles.cache.blocks()[run]));
        }
    }

    /// Copies the blocks that [`Self::write`] appended to their places in the texture.
    pub fn update(&mut self, encoder: &mut wgpu::CommandEncoder, slot: &Slot, cache: &TileCache) {
        let mut offset = self.blocks_at as u64;
        for run in self.stale(cache) {
            let layout = wgpu::TexelCopyBufferLayout { offset, ..Default::default() };
            let (x, y) = (run.start % BLOCKS_IN_ROW * BLOCK_TEXELS, run.start / BLOCKS_IN_ROW);
            let origin = wgpu::Origin3d { x: x as u32, y: y as u32, z: 0 };
            let from = wgpu::TexelCopyBufferInfo { buffer: slot.written(), layout };
            let to = wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() };
            let size = wgpu::Extent3d { width: (run.len() * BLOCK_TEXELS) as u32, ..Default::default() };
            graphics(|| encoder.copy_buffer_to_texture(from, to, size));
            offset += (run.len() * size_of::<TileBlock>()) as u64;
        }
        self.mirrored = (cache.id(), cache.version());
    }

    /// The runs of blocks that have changed since the texture was updated. Each is within one of its rows.
    fn stale<'a>(&self, cache: &'a TileCache) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let (id, version) = self.mirrored;
        let since = if id == cache.id() && version <= cache.version() { version } else { 0 };
        let changed = if since == cache.version() { &[] } else { cache.changed() };
        let mut end = 0;
        let runs = changed
            .chunks(BLOCKS_IN_ROW)
            .flat_map(move |row| row.chunk_by(move |a, b| (*a > since) == (*b > since)));
        runs.filter_map(move |run| {
            end += run.len();
            (run[0] > since).then_some(end - run.len()..end)
        })
    }

    /// Sets the indices that every batch of tiles draws with, and gives their vertices.
    pub fn begin<'a>(&self, pass: &mut wgpu::RenderPass<'_>, slot: &'a Slot) -> wgpu::BufferSlice<'a> {
        graphics(|| pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16));
        slot.vertices(self.spans_at)
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        slot: usize,
        grid: u16,
        longest: u8,
        spans: Range<u32>,
    ) {
        let offset = (self.grids_at + usize::from(grid) * BLOCK_BYTES) as u32;
        graphics(|| pass.set_bind_group(2, &self.bind_groups[slot], &[offset]));
        graphics(|| pass.draw_indexed(0..6 * u32::from(longest), 0, spans));
    }
}
