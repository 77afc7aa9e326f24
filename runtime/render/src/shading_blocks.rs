//! The texture in which shaders find a draw list's shading blocks.

use glam::UVec2;
use tickloft_shared::alloc::graphics;
use tickloft_shared::draw::ShadingBlock;
use wgpu::TextureUsages;

use crate::RenderError;
use crate::textures::texture;
use crate::upload::{Slot, Writer};

const TEXEL_BYTES: usize = 16;
/// material.wgsl has these two numbers.
const BLOCK_TEXELS: usize = 10;
const BLOCKS_IN_ROW: usize = 128;
const ROW_BYTES: usize = BLOCKS_IN_ROW * size_of::<ShadingBlock>();
const _: () = assert!(size_of::<ShadingBlock>() == BLOCK_TEXELS * TEXEL_BYTES);

pub(crate) struct ShadingBlocks {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// Where this frame's blocks start in its slot.
    start: usize,
}

impl ShadingBlocks {
    /// What this many need of an upload buffer, with the gap that aligns them.
    pub fn upload_bytes(blocks: usize) -> usize {
        blocks * size_of::<ShadingBlock>() + blocks.min(1) * TEXEL_BYTES
    }

    pub fn new(device: &wgpu::Device, blocks: usize) -> Result<Self, RenderError> {
        let size = UVec2::new((BLOCKS_IN_ROW * BLOCK_TEXELS) as u32, blocks.div_ceil(BLOCKS_IN_ROW) as u32);
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = texture(device, size, wgpu::TextureFormat::Rgba32Uint, usage)?;
        Ok(Self { view: texture.create_view(&Default::default()), texture, start: 0 })
    }

    pub fn write(&mut self, writer: &mut Writer, blocks: &[ShadingBlock]) {
        self.start = writer.append(TEXEL_BYTES, bytemuck::cast_slice(blocks));
    }

    /// Copies what [`Self::write`] appended: the whole rows, and then the rest.
    pub fn update(&self, encoder: &mut wgpu::CommandEncoder, slot: &Slot, blocks: usize) {
        let (rows, rest) = (blocks / BLOCKS_IN_ROW, blocks % BLOCKS_IN_ROW);
        for (top, across, height) in [(0, BLOCKS_IN_ROW, rows), (rows, rest, 1)] {
            if across * height == 0 {
                continue;
            }
            let (offset, bytes_per_row) = ((self.start + top * ROW_BYTES) as u64, Some(ROW_BYTES as u32));
            let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
            let from = wgpu::TexelCopyBufferInfo { buffer: slot.written(), layout };
            let origin = wgpu::Origin3d { x: 0, y: top as u32, z: 0 };
            let to = wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() };
            let (width, height) = ((across * BLOCK_TEXELS) as u32, height as u32);
            let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            graphics(|| encoder.copy_buffer_to_texture(from, to, size));
        }
    }
}
