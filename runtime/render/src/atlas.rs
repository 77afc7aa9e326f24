//! The pages that are on the GPU, with the table of their frames.

use glam::UVec2;
use tickloft_shared::draw::MAX_CAMERAS;
use tickloft_shared::game::Quality;
use tickloft_shared::ids::{FrameId, PageId};
use tickloft_shared::pack::{Band, Filter, Pack};
use wgpu::{BindingResource, TextureUsages};

use crate::frame_table::{self, Entry, TABLE_WIDTH};
use crate::page_upload::{PageUpload, write_band};
use crate::pipelines::{Pipelines, bind_group};
use crate::textures::{texture, texture_with_levels};
use crate::{RenderError, mipmaps};

struct Loaded {
    upload: PageUpload,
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
    /// The order in which their texels are written.
    order: Vec<PageId>,
    /// How many bands were to be written when the pages were last chosen.
    bands: usize,
    /// The low tier takes the pages of half size, where there are any.
    pub is_low: bool,
    entries: Vec<Entry>,
    table: Option<wgpu::Texture>,
    /// Textures made so far.
    pub made: u64,
}

impl Atlas {
    /// Leaves exactly the `wanted` pages with textures, to which [`Self::upload_next`] brings their texels. One that is
    /// already there or under way stays, even under another id, and one that has changed a little is retouched at once.
    pub fn want(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        pipelines: &Pipelines,
        pack: &Pack,
        wanted: &[PageId],
    ) -> Result<(), RenderError> {
        let quality = if self.is_low { Quality::Low } else { Quality::High };
        let mut old: Vec<_> = self.pages.drain(..).flatten().map(|page| page.upload).collect();
        let mut plan = Vec::new();
        self.order.clear();
        for &id in wanted {
            let source = pack.pages.get(id.index()).ok_or(RenderError::PageNotLoaded(id))?;
            if !self.order.contains(&id) {
                let rects = mipmaps::rects(pack, id, quality);
                let same = old.iter().position(|old| old.is_for(source, quality, &rects));
                plan.push((id, source, rects, same.map(|at| old.swap_remove(at))));
                self.order.push(id);
            }
        }
        for (_, source, rects, kept) in plan.iter_mut().filter(|(.., kept)| kept.is_none()) {
            if let Some((at, stale)) =
                old.iter().enumerate().find_map(|(at, old)| Some((at, old.stale(source, quality, rects)?)))
            {
                kept.insert(old.swap_remove(at)).retouch(queue, source, rects, &stale)?;
            }
        }
        // Free unused pages before making new ones, so that two scenes' pages are never in memory together.
        for unused in old {
            unused.textures.iter().for_each(wgpu::Texture::destroy);
        }

        let entries = frame_table::entries(pack, quality);
        let table = match self.table.take().filter(|_| entries == self.entries) {
            Some(table) => table,
            None => {
                // Their bind groups hold the table.
                self.cameras.clear();
                let size = UVec2::new(TABLE_WIDTH as u32, (entries.len() / TABLE_WIDTH) as u32);
                let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
                let table = texture(device, size, wgpu::TextureFormat::Rgba32Uint, usage)?;
                let bytes = bytemuck::cast_slice::<Entry, u8>(&entries).to_vec();
                write_band(queue, &table, &Band { level: 0, top: 0, size, bytes });
                self.made += 1;
                table
            }
        };
        let table_view = table.create_view(&Default::default());
        (self.table, self.entries) = (Some(table), entries);

        self.pages.resize_with(pack.pages.len(), || None);
        for (id, source, rects, kept) in plan {
            let upload = match kept {
                Some(kept) => kept,
                None => {
                    self.made += 1 + u64::from(source.has_surface());
                    PageUpload::new(device, source, quality, rects)?
                }
            };
            let sampler = match source.filter {
                Filter::Linear => &pipelines.linear,
                Filter::Nearest => &pipelines.nearest,
            };
            let view = upload.textures[0].create_view(&Default::default());
            let surface = upload.textures.get(1).map(|surface| surface.create_view(&Default::default()));
            let resources = [
                BindingResource::TextureView(&table_view),
                BindingResource::TextureView(&view),
                BindingResource::Sampler(sampler),
                // A page with no surface stands in for its own, which is never read.
                BindingResource::TextureView(surface.as_ref().unwrap_or(&view)),
            ];
            let bind_group = bind_group(device, &pipelines.page_layout, resources);
            self.pages[id.index()] = Some(Loaded { upload, bind_group });
        }
        self.bands = self.bands_left();
        Ok(())
    }

    fn bands_left(&self) -> usize {
        self.pages.iter().flatten().map(|page| page.upload.bands_left()).sum()
    }

    /// Writes one band, if any is left. Gives the bytes that the queue now holds more, and the share that is done.
    pub fn upload_next(&mut self, queue: &wgpu::Queue) -> Result<Option<(usize, f32)>, RenderError> {
        for id in &self.order {
            if let Some(Some(page)) = self.pages.get_mut(id.index())
                && page.upload.bands_left() > 0
            {
                let staged = page.upload.advance(queue)?;
                return Ok(Some((staged, 1.0 - self.bands_left() as f32 / self.bands.max(1) as f32)));
            }
        }
        Ok(None)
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
            let PageUpload { source, textures, .. } = &page.as_ref()?.upload;
            let sampler =
                if source.filter == Filter::Nearest { &pipelines.nearest } else { &pipelines.linear };
            Some((PageId(id), textures[0].create_view(&Default::default()), sampler))
        })
    }

    /// Whether a loaded page has normals or glow.
    pub fn has_surfaces(&self) -> bool {
        self.pages.iter().flatten().any(|page| page.upload.source.has_surface())
    }

    pub fn is_whole(&self, page: PageId) -> bool {
        matches!(self.pages.get(page.index()), Some(Some(page)) if page.upload.bands_left() == 0)
    }

    pub fn loaded(&self) -> impl Iterator<Item = PageId> {
        (0..).zip(&self.pages).filter(|(_, page)| page.is_some()).map(|(id, _)| PageId(id))
    }
}
