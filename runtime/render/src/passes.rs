//! Begins, counts and times a frame's passes, and carries out those of its plan.

use glam::UVec2;
use tickloft_shared::Color;
use tickloft_shared::alloc::graphics;
pub(crate) use tickloft_shared::draw::PassKind;
use tickloft_shared::draw::{DrawList, Viewport};

use crate::Renderer;
use crate::effects::{Fill, Pass};
use crate::layout::{Block, Layout};
use crate::timer::{MOST_TIMED, Timer};

/// Begins a frame's passes, counts them and times them.
pub(crate) struct Frame<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    timer: Option<&'a Timer>,
    pub passes: u32,
    /// The kind of each pass so far.
    pub kinds: [PassKind; MOST_TIMED],
}

impl<'a> Frame<'a> {
    pub fn new(encoder: &'a mut wgpu::CommandEncoder, timer: Option<&'a Timer>) -> Self {
        Self { encoder, timer, passes: 0, kinds: [PassKind::Screen; _] }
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
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &views.map(|view| {
                Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
            }),
            timestamp_writes: self.timer.and_then(|timer| timer.writes(self.passes)),
            ..Default::default()
        };
        let mut pass = graphics(|| self.encoder.begin_render_pass(&descriptor));
        draw(&mut pass);
        graphics(|| drop(pass));
        if let Some(slot) = self.kinds.get_mut(self.passes as usize) {
            *slot = kind;
        }
        self.passes += 1;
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
        for planned in &self.effects.plan.passes {
            let view = planned.to.map_or(target, |surface| &self.targets.get(surface).view);
            frame.pass(planned.kind, [view], planned.clear, |pass| {
                if planned.to.is_some() {
                    confine(pass, Viewport { origin: UVec2::ZERO, size: planned.extent });
                    return self.draw_planned(pass, planned, list, &layout.on_texture());
                }
                if layout.is_empty() {
                    return;
                }
                if layout.has_bars() {
                    if planned.clear != Some(Color::BLACK) {
                        graphics(|| pass.set_pipeline(&self.pipelines.bars));
                        graphics(|| pass.set_bind_group(0, self.upload.slot().block(Block::Screen), &[]));
                        graphics(|| pass.draw(0..10, 0..1));
                    }
                    confine(pass, layout.visible);
                }
                self.draw_planned(pass, planned, list, layout);
            });
        }
    }

    fn draw_planned(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        planned: &Pass,
        list: &DrawList,
        layout: &Layout,
    ) {
        planned.under.iter().flatten().for_each(|&fill| self.fill(pass, fill, list));
        self.draw_batches(pass, Block::World, &list.world_batches[planned.world.clone()], layout);
        self.draw_batches(pass, Block::Hud, &list.screen_batches[planned.screen.clone()], layout);
        if let Some(fill) = planned.over {
            // The last batch may have been clipped.
            confine(pass, layout.visible);
            self.fill(pass, fill, list);
        }
    }

    fn fill(&self, pass: &mut wgpu::RenderPass<'_>, fill: Fill, list: &DrawList) {
        let (effects, slot) = (&self.effects, self.upload.slot());
        let group = |surface| &self.targets.get(surface).bind_group;
        match fill {
            Fill::Post(source) => {
                graphics(|| pass.set_pipeline(&self.pipelines.post));
                graphics(|| pass.set_bind_group(0, slot.block(Block::Screen), &[]));
                graphics(|| pass.set_bind_group(1, group(source), &[]));
                graphics(|| pass.draw(0..3, 0..1));
            }
            Fill::FullPost(source) => {
                // Where there is no table, any page will do.
                let [first, second] = list.effects.now.tables.map(|table| {
                    self.atlas.bind_group(table.map(|table| table.page).or(self.loaded_pages().next())?)
                });
                let post = effects.full_post.as_ref().expect("it is made for a plan that has it");
                post.draw(
                    pass,
                    self.upload.current,
                    effects.uniforms_at,
                    [Some(group(source)), first, second],
                );
            }
            Fill::Material { material, view, source, previous } => self.draw_screen_material(
                pass,
                view,
                material.shading,
                material.block,
                group(source),
                group(previous),
            ),
            Fill::Filter { filter, source, reading, weight } => {
                let filters = effects.filters.as_ref().expect("they are made for a plan that has one");
                filters.draw(pass, filter, group(source), slot.vertices(effects.reading_at(reading)), weight);
            }
        }
    }
}

pub(crate) fn confine(pass: &mut wgpu::RenderPass<'_>, Viewport { origin, size }: Viewport) {
    graphics(|| pass.set_viewport(origin.x as f32, origin.y as f32, size.x as f32, size.y as f32, 0.0, 1.0));
    graphics(|| pass.set_scissor_rect(origin.x, origin.y, size.x, size.y));
}
