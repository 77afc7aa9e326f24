//! The renderer: loads what a scene needs, and turns each draw list into one or two passes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{UVec2, Vec2};
use tickloft_shared::Color;
use tickloft_shared::alloc::graphics;
use tickloft_shared::draw::{Batch, DrawList, Instance, Outlet, Post, View, Viewport};
use tickloft_shared::ids::PageId;
use tickloft_shared::pack::{Pack, builtin};
use wgpu::{BindingResource, TextureUsages};

use crate::atlas::Atlas;
use crate::layout::{Block, Layout};
use crate::offscreen::texture;
use crate::pipelines::{Pipelines, bind_group};
use crate::timer::{GpuTime, Timer};
use crate::upload::{SLOTS, Upload};
use crate::waiting::Waiting;
use crate::{Gpu, Offscreen, RenderError};

/// What one call of [`Renderer::draw`] asked of the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Drawn {
    /// One, or two with post effects or a render scale.
    pub passes: u32,
    pub uploaded_bytes: u64,
    /// The GPU's time for an earlier draw, while [`Renderer::set_timing`] is on.
    pub gpu_time: Option<GpuTime>,
}

/// The texture that the world is drawn to on its way to the post pass.
struct World {
    size: UVec2,
    view: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
}

/// Draws to targets of one format.
///
/// A game calls [`load`](Self::load) and [`reserve`](Self::reserve) as a scene loads, and then
/// [`draw`](Self::draw) makes nothing. A tool can leave `reserve` out, and `draw` grows what it needs.
pub struct Renderer {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) format: wgpu::TextureFormat,
    pipelines: Pipelines,
    atlas: Atlas,
    upload: Upload,
    waiting: Waiting,
    timer: Option<Timer>,
    world: Option<World>,
    sprite_limit: usize,
    made: u64,
}

impl Renderer {
    /// `format` should not be sRGB, or colours blend and show otherwise than they were drawn.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let pipelines = Pipelines::new(device, format);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            format,
            upload: Upload::new(device, &pipelines.uniform_layout, 0),
            waiting: Waiting::Blocked(device.clone()),
            timer: Timer::new(device, queue),
            pipelines,
            atlas: Atlas::default(),
            world: None,
            sprite_limit: Upload::limit(device),
            made: 0,
        }
    }

    /// Waits by polling `gpu`, the one that it draws with, so that a lost device is an error and never a panic. Polling
    /// costs a little processor time, but with vsync there is seldom a wait.
    pub fn outlive(&mut self, gpu: &Gpu) {
        self.waiting = Waiting::Looking(gpu.clone());
    }

    /// Loads `pages` of `pack` and unloads every other. A page whose pixels are already on the GPU stays
    /// there, also when it came from an earlier pack.
    pub fn load(&mut self, pack: &Pack, pages: &[PageId]) -> Result<(), RenderError> {
        self.atlas.load(&self.device, &self.queue, &self.pipelines, pack, pages)
    }

    /// Allocates all that drawing `sprites` to a target of `size` can need, and warms up every pipeline, page and
    /// buffer with a draw, since drivers put off their slowest work until first use.
    pub fn reserve(&mut self, size: UVec2, sprites: usize) -> Result<(), RenderError> {
        let mut list = self.one_pixel_on(Color::WHITE);
        self.resize_upload(sprites.max(1))?;
        if self.world.as_ref().is_none_or(|world| world.size != size) {
            self.make_world(size)?;
        }
        let scratch = texture(&self.device, UVec2::splat(2), self.format, TextureUsages::RENDER_ATTACHMENT)?;
        let scratch = scratch.create_view(&Default::default());
        for post in [Post { vignette: 1.0, ..Post::OFF }, Post::OFF] {
            list.post = post;
            for _ in 0..SLOTS {
                self.draw(&list, &scratch, UVec2::splat(2))?;
            }
        }
        self.wait()
    }

    /// Draws a white sprite on black and looks at the result, since a broken driver can draw nothing and report no
    /// error. It leaves only the built-in page loaded.
    pub fn draws_sprites(&mut self, pack: &Pack) -> Result<bool, RenderError> {
        self.load(pack, &[builtin::PAGE])?;
        let target = Offscreen::new(self, UVec2::ONE)?;
        self.draw(&self.one_pixel_on(Color::BLACK), target.view(), UVec2::ONE)?;
        Ok(target.read(self)?[..3] != [0; 3])
    }

    /// A picture of one pixel, covered by a sprite from each loaded page, in the world and on the screen.
    fn one_pixel_on(&self, clear: Color) -> DrawList {
        let mut list = DrawList::with_capacity(1, 1);
        list.instances.push(Instance::new(builtin::PIXEL, Vec2::ZERO));
        list.world_batches =
            self.loaded_pages().map(|page| Batch { page, instances: 0..1, clip: None }).collect();
        list.screen_batches.clone_from(&list.world_batches);
        list.world = View { center: Vec2::ZERO, size: Vec2::ONE };
        list.screen = list.world;
        list.viewport.size = UVec2::ONE;
        list.clear = clear;
        list
    }

    /// Draws `list` to `target`, which is `size` pixels large, and submits it.
    pub fn draw(
        &mut self,
        list: &DrawList,
        target: &wgpu::TextureView,
        size: UVec2,
    ) -> Result<Drawn, RenderError> {
        self.draw_part(list, target, UVec2::ZERO, size)
    }

    /// Waits until the GPU has freed an upload buffer, and returns it for the next list's sprites. It holds as many
    /// sprites as were reserved.
    pub fn outlet(&mut self) -> Result<&mut dyn Outlet, RenderError> {
        self.upload.open(&self.waiting)?;
        Ok(&mut self.upload)
    }

    /// Waits until the GPU has drawn all that was submitted.
    pub fn wait(&self) -> Result<(), RenderError> {
        let done = graphics(|| Arc::new(AtomicBool::new(false)));
        let theirs = done.clone();
        graphics(|| self.queue.on_submitted_work_done(move || theirs.store(true, Ordering::Release)));
        self.waiting.until(None, || done.load(Ordering::Acquire))
    }

    /// Whether the device has timestamp queries.
    pub fn can_time(&self) -> bool {
        self.timer.is_some()
    }

    /// Times each draw on the GPU, where it can. That costs a little, so it starts off.
    pub fn set_timing(&mut self, wanted: bool) {
        self.timer.iter_mut().for_each(|timer| timer.wanted = wanted);
    }

    pub fn loaded_pages(&self) -> impl Iterator<Item = PageId> {
        self.atlas.loaded()
    }

    /// How many textures and sets of buffers it has made. It stands still while a scene plays.
    pub fn resources_made(&self) -> u64 {
        self.made + self.atlas.made
    }

    /// As `draw`, for a target that shows only the part of the picture that starts at `origin`.
    pub(crate) fn draw_part(
        &mut self,
        list: &DrawList,
        target: &wgpu::TextureView,
        origin: UVec2,
        size: UVec2,
    ) -> Result<Drawn, RenderError> {
        let layout = Layout::new(list, origin, size);
        self.make_room(list, &layout)?;
        let world = self.world.as_ref().zip(layout.world_size);
        let uniforms = layout.uniforms(list, world.map_or(UVec2::ONE, |(world, _)| world.size));
        let mut encoder = graphics(|| self.device.create_command_encoder(&Default::default()));
        let uploaded_bytes = self.upload.write(&self.waiting, &mut encoder, &uniforms, list)?;
        let gpu_time = self.timer.as_mut().and_then(Timer::begin);
        let stamps = |first, last| self.timer.as_ref()?.writes(first, last);
        let slot = self.upload.slot();

        if let Some((world, size)) = world {
            let mut pass = begin(&mut encoder, &world.view, list.clear, stamps(true, false));
            confine(&mut pass, Viewport { origin: UVec2::ZERO, size });
            self.sprites(&mut pass, Block::World, &list.world_batches, &layout);
            graphics(|| drop(pass));
        }
        let clear = if world.is_some() || layout.is_empty() { Color::BLACK } else { list.clear };
        let mut pass = begin(&mut encoder, target, clear, stamps(world.is_none(), true));
        if !layout.is_empty() {
            if layout.has_bars() {
                if clear != Color::BLACK {
                    graphics(|| pass.set_pipeline(&self.pipelines.bars));
                    graphics(|| pass.set_bind_group(0, slot.block(Block::Screen), &[]));
                    graphics(|| pass.draw(0..10, 0..1));
                }
                confine(&mut pass, layout.visible);
            }
            if let Some((world, _)) = world {
                graphics(|| pass.set_pipeline(&self.pipelines.post));
                graphics(|| pass.set_bind_group(0, slot.block(Block::Screen), &[]));
                graphics(|| pass.set_bind_group(1, &world.bind_group, &[]));
                graphics(|| pass.draw(0..3, 0..1));
            } else {
                self.sprites(&mut pass, Block::World, &list.world_batches, &layout);
            }
            self.sprites(&mut pass, Block::Hud, &list.screen_batches, &layout);
        }
        graphics(|| drop(pass));

        let passes = 1 + u32::from(world.is_some());
        self.timer.iter().for_each(|timer| timer.resolve(&mut encoder));
        let commands = graphics(|| encoder.finish());
        self.upload.submitted(graphics(|| self.queue.submit([commands])));
        self.timer.iter_mut().for_each(Timer::submitted);
        Ok(Drawn { passes, uploaded_bytes, gpu_time })
    }

    fn sprites(&self, pass: &mut wgpu::RenderPass<'_>, view: Block, batches: &[Batch], layout: &Layout) {
        if batches.is_empty() {
            return;
        }
        let slot = self.upload.slot();
        graphics(|| pass.set_pipeline(&self.pipelines.sprites));
        graphics(|| pass.set_bind_group(0, slot.block(view), &[]));
        graphics(|| pass.set_vertex_buffer(0, slot.instances()));
        let mut clip = None;
        for batch in batches {
            if matches!(view, Block::Hud) && std::mem::replace(&mut clip, batch.clip) != batch.clip {
                let Viewport { origin, size } = layout.scissor(clip);
                graphics(|| pass.set_scissor_rect(origin.x, origin.y, size.x, size.y));
            }
            graphics(|| pass.set_bind_group(1, self.atlas.bind_group(batch.page), &[]));
            // GLES 3.0 has no base instance. wgpu moves the buffer's offset instead, which is all that
            // the shader needs, since it never reads the instance's index.
            graphics(|| pass.draw(0..4, batch.instances.clone()));
        }
    }

    /// Checks the list, and grows whatever [`reserve`](Self::reserve) has not made large enough.
    fn make_room(&mut self, list: &DrawList, layout: &Layout) -> Result<(), RenderError> {
        let sprites = list.sprites() as usize;
        for batch in list.world_batches.iter().chain(&list.screen_batches) {
            self.atlas.bind_group(batch.page).ok_or(RenderError::PageNotLoaded(batch.page))?;
            if batch.instances.start > batch.instances.end || batch.instances.end as usize > sprites {
                return Err(RenderError::BadBatch);
            }
        }
        if sprites > self.upload.capacity {
            self.resize_upload(sprites.next_power_of_two().min(self.sprite_limit).max(sprites))?;
        }
        let room = self.world.as_ref().map_or(UVec2::ZERO, |world| world.size);
        match layout.world_size {
            Some(size) if size.cmpgt(room).any() => self.make_world(size.max(room)),
            _ => Ok(()),
        }
    }

    fn resize_upload(&mut self, count: usize) -> Result<(), RenderError> {
        if count > self.sprite_limit {
            return Err(RenderError::TooManySprites { count, limit: self.sprite_limit });
        }
        if count != self.upload.capacity {
            self.upload = Upload::new(&self.device, &self.pipelines.uniform_layout, count);
            self.made += 1;
        }
        Ok(())
    }

    fn make_world(&mut self, size: UVec2) -> Result<(), RenderError> {
        self.world = None;
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let view = texture(&self.device, size, self.format, usage)?.create_view(&Default::default());
        let resources =
            [BindingResource::TextureView(&view), BindingResource::Sampler(&self.pipelines.linear)];
        let bind_group = bind_group(&self.device, &self.pipelines.world_layout, resources);
        self.world = Some(World { size: size.max(UVec2::ONE), view, bind_group });
        self.made += 1;
        Ok(())
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: Color,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
) -> wgpu::RenderPass<'a> {
    let [r, g, b, a] = clear.to_unit().map(f64::from);
    let load = wgpu::LoadOp::Clear(wgpu::Color { r: r * a, g: g * a, b: b * a, a });
    let descriptor = wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })],
        timestamp_writes,
        ..Default::default()
    };
    graphics(|| encoder.begin_render_pass(&descriptor))
}

fn confine(pass: &mut wgpu::RenderPass<'_>, Viewport { origin, size }: Viewport) {
    graphics(|| pass.set_viewport(origin.x as f32, origin.y as f32, size.x as f32, size.y as f32, 0.0, 1.0));
    graphics(|| pass.set_scissor_rect(origin.x, origin.y, size.x, size.y));
}
