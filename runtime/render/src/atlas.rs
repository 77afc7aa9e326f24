//! The pages that are on the GPU, and the table in which the vertex shader looks frames up.

use std::sync::Arc;

use glam::UVec2;
use tickloft_shared::draw::MAX_CAMERAS;
use tickloft_shared::ids::{FrameId, PageId};
use tickloft_shared::pack::{Filter, Frame, Pack, Page, builtin};
use wgpu::{BindingResource, TextureUsages};

use crate::mipmaps::{self, Rect};
use crate::pipelines::{Pipelines, bind_group};
use crate::textures::texture_with_levels;
use crate::{FORMAT, RenderError};

/// Frames in a row of the table. The shader has the same number.
pub(crate) const TABLE_WIDTH: usize = 256;

struct Loaded {
    source: Arc<Page>,
    /// The frames that its mipmaps were made for.
    rects: Vec<Rect>,
    /// Its pixels, and then its surface if it has one.
    textures: Vec<wgpu::Texture>,
    bind_group: wgpu::BindGroup,
}

/// What a widget's camera draws to.
struct CameraPage {
    size: UVec2,
    view: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
}

#[derive(Default)]
pub(crate) struct Atlas {
    /// By slot.
    cameras: Vec<CameraPage>,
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
        self.cameras.clear();
        let mut old: Vec<Loaded> = self.pages.drain(..).flatten().collect();
        let mut plan = Vec::<(PageId, &Arc<Page>, Vec<Rect>, _)>::new();
        for &id in wanted {
            let source = pack.pages.get(id.index()).ok_or(RenderError::PageNotLoaded(id))?;
            let rects = mipmaps::rects(pack, id);
            let same = old.iter().position(|old| {
                old.rects == rects && (Arc::ptr_eq(&old.source, source) || old.source == *source)
            });
            if plan.iter().all(|(planned, ..)| *planned != id) {
                plan.push((id, source, rects, same.map(|at| old.swap_remove(at).textures)));
            }
        }
        // Free unused pages before making new ones, so that two scenes' pages are never in memory together.
        for unused in old {
            unused.textures.iter().for_each(wgpu::Texture::destroy);
        }

        let mut entries: Vec<_> =
            (0..).zip(&pack.art.frames).map(|(id, frame)| entry(pack, id, frame)).collect();
        entries.resize(entries.len().max(1).next_multiple_of(TABLE_WIDTH), [0; 4]);
        if !pack.materials.is_empty() {
            let half = entries.len();
            entries.extend(pack.art.frames.iter().map(trim_entry));
            entries.resize(2 * half, [0; 4]);
        }
        let table = match self.table.take().filter(|_| entries == self.entries) {
            Some(table) => table,
            None => {
                let size = UVec2::new(TABLE_WIDTH as u32, (entries.len() / TABLE_WIDTH) as u32);
                let table = self.make(device, size, 1, wgpu::TextureFormat::Rgba32Uint)?;
                write_level(queue, &table, 0, bytemuck::cast_slice(&entries));
                table
            }
        };
        let table_view = table.create_view(&Default::default());
        (self.table, self.entries) = (Some(table), entries);

        self.pages.resize_with(pack.pages.len(), || None);
        for (id, source, rects, kept) in plan {
            let mut textures: Vec<_> = kept.unwrap_or_default();
            if textures.is_empty() {
                for pixels in std::iter::once(source.pixels()).chain(source.surface()) {
                    let mut pixels = pixels.map_err(RenderError::Pack)?;
                    let size = UVec2::new(source.width, source.height);
                    let texture = self.make(device, size, source.levels(), FORMAT)?;
                    write_level(queue, &texture, 0, &pixels);
                    for level in 1..source.levels() {
                        pixels = mipmaps::halve(&pixels, size, level, &rects);
                        write_level(queue, &texture, level, &pixels);
                    }
                    textures.push(texture);
                }
            }
            let sampler = match source.filter {
                Filter::Linear => &pipelines.linear,
                Filter::Nearest => &pipelines.nearest,
            };
            let view = textures[0].create_view(&Default::default());
            let surface = textures.get(1).map(|surface| surface.create_view(&Default::default()));
            let resources = [
                BindingResource::TextureView(&table_view),
                BindingResource::TextureView(&view),
                BindingResource::Sampler(sampler),
                // A page with no surface stands in for its own, which is never read.
                BindingResource::TextureView(surface.as_ref().unwrap_or(&view)),
            ];
            let bind_group = bind_group(device, &pipelines.page_layout, resources);
            self.pages[id.index()] = Some(Loaded { source: source.clone(), rects, textures, bind_group });
        }
        Ok(())
    }

    fn make(
        &mut self,
        device: &wgpu::Device,
        size: UVec2,
        levels: u32,
        format: wgpu::TextureFormat,
    ) -> Result<wgpu::Texture, RenderError> {
        self.made += 1;
        texture_with_levels(
            device,
            size,
            levels,
            format,
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        )
    }

    pub fn bind_group(&self, page: PageId) -> Option<&wgpu::BindGroup> {
        match page.camera() {
            Some(slot) => Some(&self.cameras.get(slot)?.bind_group),
            None => Some(&self.pages.get(page.index())?.as_ref()?.bind_group),
        }
    }

    pub fn has_frame(&self, frame: FrameId) -> bool {
        frame.index() < self.entries.len()
    }

    /// Gives each camera a page of just its size.
    pub fn fit_cameras(
        &mut self,
        device: &wgpu::Device,
        pipelines: &Pipelines,
        sizes: &[UVec2],
    ) -> Result<(), RenderError> {
        let is_fitted = self.cameras.iter().map(|page| &page.size).eq(sizes);
        let Some(table) = self.table.as_ref().filter(|_| !is_fitted) else { return Ok(()) };
        let table = table.create_view(&Default::default());
        self.cameras.clear();
        for &size in sizes.iter().take(MAX_CAMERAS) {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            let view = texture_with_levels(device, size, 1, pipelines.format, usage)?
                .create_view(&Default::default());
            let resources = [
                BindingResource::TextureView(&table),
                BindingResource::TextureView(&view),
                BindingResource::Sampler(&pipelines.linear),
                BindingResource::TextureView(&view),
            ];
            let bind_group = bind_group(device, &pipelines.page_layout, resources);
            self.cameras.push(CameraPage { size, view, bind_group });
            self.made += 1;
        }
        Ok(())
    }

    /// The table of frames, and a camera's page.
    pub fn camera(&self, slot: usize) -> Option<(&wgpu::Texture, &wgpu::TextureView)> {
        self.table.as_ref().zip(self.cameras.get(slot).map(|page| &page.view))
    }

    pub fn table(&self) -> Option<wgpu::TextureView> {
        Some(self.table.as_ref()?.create_view(&Default::default()))
    }

    /// Each loaded page, with its sampler.
    pub fn views<'a>(
        &self,
        pipelines: &'a Pipelines,
    ) -> impl Iterator<Item = (PageId, wgpu::TextureView, &'a wgpu::Sampler)> {
        (0..).zip(&self.pages).filter_map(|(id, page)| {
            let Loaded { source, textures, .. } = page.as_ref()?;
            let sampler =
                if source.filter == Filter::Nearest { &pipelines.nearest } else { &pipelines.linear };
            Some((PageId(id), textures[0].create_view(&Default::default()), sampler))
        })
    }

    /// Whether a loaded page has normals or glow.
    pub fn has_surfaces(&self) -> bool {
        self.pages.iter().flatten().any(|page| page.source.has_surface())
    }

    pub fn loaded(&self) -> impl Iterator<Item = PageId> {
        (0..).zip(&self.pages).filter(|(_, page)| page.is_some()).map(|(id, _)| PageId(id))
    }
}

fn write_level(queue: &wgpu::Queue, texture: &wgpu::Texture, mip_level: u32, texels: &[u8]) {
    let size = texture.size().mip_level_size(mip_level, texture.dimension());
    let bytes_per_row = Some(texels.len() as u32 / size.height);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
        texels,
        layout,
        size,
    );
}

/// Packs a frame into one texel of the table. The first word is `x | y << 13`, with the flags "rotated", "nearest",
/// "has mipmaps" and "has a surface" from bit 26. The second is `width | height << 13`, with its [`open_sides`] from bit 26. The others
/// are the corner's x and y as float bits.
fn entry(pack: &Pack, id: usize, frame: &Frame) -> [u32; 4] {
    let [x, y, width, height] = frame.rect.map(u32::from);
    let nearest = pack.pages.get(frame.page.index()).is_some_and(|page| page.filter == Filter::Nearest);
    let has_surface = pack.pages.get(frame.page.index()).is_some_and(|page| page.has_surface());
    let bits = |flags: &[bool]| flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u32::from(flag)) << 26;
    [
        x | y << 13 | bits(&[frame.rotated, nearest, mipmaps::has_mipmaps(pack, id, frame), has_surface]),
        width | height << 13 | bits(&open_sides(id, frame)),
        frame.corner().x.to_bits(),
        frame.corner().y.to_bits(),
    ]
}

/// What materials know of a frame besides: how much was trimmed before it and after it, each as `x | y << 16`. A glyph
/// can reach past its advance, and then nothing was.
fn trim_entry(frame: &Frame) -> [u32; 4] {
    let [before, after] = [frame.trim, frame.size - frame.trim - frame.stored_size()]
        .map(|cut| cut.ceil().as_uvec2().min(UVec2::splat(1 << 14)));
    [before.x | before.y << 16, after.x | after.y << 16, 0, 0]
}

/// Whether the picture goes on, clear, past the left, top, right and bottom of what lies on the page. Scaled down, it
/// fades out there as if it had not been trimmed. Its other sides stay hard, so that it meets its neighbours.
fn open_sides(id: usize, frame: &Frame) -> [bool; 4] {
    let is_round = [builtin::GLOW, builtin::DISC, builtin::RING].map(FrameId::index).contains(&id);
    let rest = frame.size - frame.trim - frame.stored_size();
    let [left, top, right, bottom] =
        [frame.trim.x, frame.trim.y, rest.x, rest.y].map(|cut| is_round || cut > 0.0);
    if frame.rotated { [bottom, left, top, right] } else { [left, top, right, bottom] }
}
