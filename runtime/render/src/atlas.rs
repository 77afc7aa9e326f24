//! The pages that are on the GPU, and the table in which the vertex shader looks frames up.

use std::sync::Arc;

use glam::UVec2;
use tickloft_shared::ids::PageId;
use tickloft_shared::pack::{Filter, Frame, Pack, Page};
use wgpu::{BindingResource, TextureUsages};

use crate::offscreen::texture;
use crate::pipelines::{Pipelines, bind_group};
use crate::{FORMAT, RenderError};

/// Frames in a row of the table. The shader has the same number.
const TABLE_WIDTH: usize = 256;

struct Loaded {
    source: Arc<Page>,
    texture: wgpu::Texture,
    bind_group: wgpu::BindGroup,
}

#[derive(Default)]
pub(crate) struct Atlas {
    /// The loaded pages, indexed by [`PageId`].
    pages: Vec<Option<Loaded>>,
    entries: Vec<[u32; 4]>,
    table: Option<wgpu::Texture>,
    /// Textures made so far.
    pub made: u64,
}

impl Atlas {
    /// Leaves exactly the `wanted` pages loaded. One that is already there stays, even under another id.
    pub fn load(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        pipelines: &Pipelines,
        pack: &Pack,
        wanted: &[PageId],
    ) -> Result<(), RenderError> {
        let mut old: Vec<Loaded> = self.pages.drain(..).flatten().collect();
        let mut plan = Vec::new();
        for &id in wanted {
            let source = pack.pages.get(id.index()).ok_or(RenderError::PageNotLoaded(id))?;
            let same = old.iter().position(|old| Arc::ptr_eq(&old.source, source) || old.source == *source);
            if plan.iter().all(|(planned, _, _)| *planned != id) {
                plan.push((id, source, same.map(|at| old.swap_remove(at).texture)));
            }
        }
        // Free unused pages before making new ones, so that two scenes' pages are never in memory together.
        for unused in old {
            unused.texture.destroy();
        }

        let mut entries: Vec<_> = pack.art.frames.iter().map(|frame| entry(pack, frame)).collect();
        entries.resize(entries.len().max(1).next_multiple_of(TABLE_WIDTH), [0; 4]);
        let table = match self.table.take().filter(|_| entries == self.entries) {
            Some(table) => table,
            None => {
                let size = UVec2::new(TABLE_WIDTH as u32, (entries.len() / TABLE_WIDTH) as u32);
                self.upload(
                    device,
                    queue,
                    size,
                    wgpu::TextureFormat::Rgba32Uint,
                    bytemuck::cast_slice(&entries),
                )?
            }
        };
        let table_view = table.create_view(&Default::default());
        (self.table, self.entries) = (Some(table), entries);

        self.pages.resize_with(pack.pages.len(), || None);
        for (id, source, kept) in plan {
            let texture = match kept {
                Some(texture) => texture,
                None => {
                    let pixels = source.pixels().map_err(RenderError::Pack)?;
                    self.upload(device, queue, UVec2::new(source.width, source.height), FORMAT, &pixels)?
                }
            };
            let sampler = match source.filter {
                Filter::Linear => &pipelines.linear,
                Filter::Nearest => &pipelines.nearest,
            };
            let view = texture.create_view(&Default::default());
            let resources = [
                BindingResource::TextureView(&table_view),
                BindingResource::TextureView(&view),
                BindingResource::Sampler(sampler),
            ];
            let bind_group = bind_group(device, &pipelines.page_layout, resources);
            self.pages[id.index()] = Some(Loaded { source: source.clone(), texture, bind_group });
        }
        Ok(())
    }

    fn upload(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        size: UVec2,
        format: wgpu::TextureFormat,
        texels: &[u8],
    ) -> Result<wgpu::Texture, RenderError> {
        let texture =
            texture(device, size, format, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST)?;
        let bytes_per_row = Some(texels.len() as u32 / texture.height());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        queue.write_texture(texture.as_image_copy(), texels, layout, texture.size());
        self.made += 1;
        Ok(texture)
    }

    pub fn bind_group(&self, page: PageId) -> Option<&wgpu::BindGroup> {
        Some(&self.pages.get(page.index())?.as_ref()?.bind_group)
    }

    pub fn loaded(&self) -> impl Iterator<Item = PageId> {
        (0..).zip(&self.pages).filter(|(_, page)| page.is_some()).map(|(id, _)| PageId(id))
    }
}

/// Packs a frame into one texel of the table: `x | y << 16`; `width | height << 16`, with the flags "rotated" in bit 15
/// and "nearest" in bit 31; and the corner's x and y as float bits.
fn entry(pack: &Pack, frame: &Frame) -> [u32; 4] {
    let [x, y, width, height] = frame.rect.map(u32::from);
    let nearest = pack.pages.get(frame.page.index()).is_some_and(|page| page.filter == Filter::Nearest);
    let size = width | u32::from(frame.rotated) << 15 | height << 16 | u32::from(nearest) << 31;
    [x | y << 16, size, frame.corner().x.to_bits(), frame.corner().y.to_bits()]
}
