//! The passes of a frame, in order, and the textures between them.

use glam::UVec2;
use tickloft_shared::Color;
use tickloft_shared::alloc::graphics;
pub(crate) use tickloft_shared::draw::PassKind;
use tickloft_shared::draw::{DrawList, Viewport};
use wgpu::{BindingResource, TextureUsages};

use crate::layout::{Block, Layout};
use crate::offscreen::texture;
use crate::pipelines::{Pipelines, bind_group};
use crate::timer::Timer;
use crate::{RenderError, Renderer};

/// Begins a frame's passes, counts them and times them.
pub(crate) struct Frame<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    timer: Option<&'a Timer>,
    pub passes: u32,
}

impl<'a> Frame<'a> {
    pub fn new(encoder: &'a mut wgpu::CommandEncoder, timer: Option<&'a Timer>) -> Self {
        Self { encoder, timer, passes: 0 }
    }

    /// Runs `draw` in a pass on `views`, which are cleared first unless `clear` is `None`.
    pub fn pass<const N: usize>(
        &mut self,
        kind: PassKind,
        views: [&wgpu::TextureView; N],
        clear: Option<Color>,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        let load = clear.map_or(wgpu::LoadOp::Load, |clear| {
            let [r, g, b, a] = clear.to_unit().map(f64::from);
            wgpu::LoadOp::Clear(wgpu::Color { r: r * a, g: g * a, b: b * a, a })
        });
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let (first, last) = (self.passes == 0, kind == PassKind::Screen);
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &views.map(|view| {
                Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
            }),
            timestamp_writes: self
                .timer
                .filter(|_| first || last)
                .and_then(|timer| timer.writes(first, last)),
            ..Default::default()
        };
        let mut pass = graphics(|| self.encoder.begin_render_pass(&descriptor));
        draw(&mut pass);
        graphics(|| drop(pass));
        self.passes += 1;
    }
}

/// The texture that the world is drawn to on its way to the post pass.
struct World {
    size: UVec2,
    view: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
}

#[derive(Default)]
pub(crate) struct Targets {
    world: Option<World>,
    /// Textures made so far.
    pub made: u64,
}

impl Targets {
    /// Makes them for a target of just this size.
    pub fn reserve(
        &mut self,
        device: &wgpu::Device,
        pipelines: &Pipelines,
        size: UVec2,
    ) -> Result<(), RenderError> {
        if self.world.as_ref().is_some_and(|world| world.size == size) {
            return Ok(());
        }
        self.world = None;
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let view = texture(device, size, pipelines.format, usage)?.create_view(&Default::default());
        let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(&pipelines.linear)];
        let bind_group = bind_group(device, &pipelines.world_layout, resources);
        self.world = Some(World { size: size.max(UVec2::ONE), view, bind_group });
        self.made += 1;
        Ok(())
    }

    pub fn grow(
        &mut self,
        device: &wgpu::Device,
        pipelines: &Pipelines,
        layout: &Layout,
    ) -> Result<(), RenderError> {
        let room = self.world.as_ref().map_or(UVec2::ZERO, |world| world.size);
        match layout.world_size {
            Some(size) if size.cmpgt(room).any() => self.reserve(device, pipelines, size.max(room)),
            _ => Ok(()),
        }
    }

    /// The size of the texture that the post pass reads.
    pub fn world_size(&self, layout: &Layout) -> UVec2 {
        self.world.as_ref().zip(layout.world_size).map_or(UVec2::ONE, |(world, _)| world.size)
    }
}

impl Renderer {
    pub(crate) fn draw_passes(
        &self,
        frame: &mut Frame,
        list: &DrawList,
        layout: &Layout,
        target: &wgpu::TextureView,
    ) {
        let (slot, world) = (self.upload.slot(), self.targets.world.as_ref().zip(layout.world_size));
        if let Some((world, size)) = world {
            frame.pass(PassKind::World, [&world.view], Some(list.clear), |pass| {
                confine(pass, Viewport { origin: UVec2::ZERO, size });
                self.draw_batches(pass, Block::World, &list.world_batches, layout);
            });
        }
        let clear = if world.is_some() || layout.is_empty() { Color::BLACK } else { list.clear };
        frame.pass(PassKind::Screen, [target], Some(clear), |pass| {
            if layout.is_empty() {
                return;
            }
            if layout.has_bars() {
                if clear != Color::BLACK {
                    graphics(|| pass.set_pipeline(&self.pipelines.bars));
                    graphics(|| pass.set_bind_group(0, slot.block(Block::Screen), &[]));
                    graphics(|| pass.draw(0..10, 0..1));
                }
                confine(pass, layout.visible);
            }
            if let Some((world, _)) = world {
                graphics(|| pass.set_pipeline(&self.pipelines.post));
                graphics(|| pass.set_bind_group(0, slot.block(Block::Screen), &[]));
                graphics(|| pass.set_bind_group(1, &world.bind_group, &[]));
                graphics(|| pass.draw(0..3, 0..1));
            } else {
                self.draw_batches(pass, Block::World, &list.world_batches, layout);
            }
            self.draw_batches(pass, Block::Hud, &list.screen_batches, layout);
        });
    }
}

pub(crate) fn confine(pass: &mut wgpu::RenderPass<'_>, Viewport { origin, size }: Viewport) {
    graphics(|| pass.set_viewport(origin.x as f32, origin.y as f32, size.x as f32, size.y as f32, 0.0, 1.0));
    graphics(|| pass.set_scissor_rect(origin.x, origin.y, size.x, size.y));
}
