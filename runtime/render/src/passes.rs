//! Makes what a frame's plan needs, and carries out its passes.

use glam::UVec2;
use tickloft_shared::Color;
use tickloft_shared::alloc::graphics;
use tickloft_shared::draw::{DrawList, Viewport};

use crate::effects::{Fill, Filters, FullPost, Pass};
use crate::frame::{Frame, confine};
use crate::layout::{Block, Layout};
use crate::{RenderError, Renderer};

impl Renderer {
    /// Plans the frame's passes on a target of `size`, and makes whatever they need and is not there.
    pub(crate) fn plan_passes(
        &mut self,
        list: &DrawList,
        layout: &Layout,
        size: UVec2,
    ) -> Result<(), RenderError> {
        let (device, pipelines, effects) = (&self.device, &self.pipelines, &mut self.effects);
        // Textures that have to grow lose what they hold.
        let fits = size.cmple(self.targets.size()).all();
        effects.plan.make(list, layout, self.targets.kept.filter(|_| fits));
        if effects.plan.uses_textures() {
            let (size, room) = (size.max(self.targets.size()), effects.plan.room.union(self.targets.room()));
            self.targets.provide(device, pipelines, size, room)?;
        }
        if !effects.plan.readings.is_empty() && effects.filters.is_none() {
            effects.filters = Some(Filters::new(device, pipelines));
            self.made += 1;
        }
        if effects.plan.room.full_post {
            let post = effects.full_post.get_or_insert_with(|| FullPost::new(device, pipelines));
            self.made += u64::from(post.bind(device, pipelines, &self.upload, self.targets.bloom())?);
            let mut pages = list.effects.now.tables.iter().flatten().map(|table| table.page);
            if let Some(page) = pages.find(|&page| self.atlas.bind_group(page).is_none()) {
                return Err(RenderError::PageNotLoaded(page));
            }
        }
        Ok(())
    }

    /// Checks the materials that cover a frame, and makes what they lack. True if it has any.
    pub(crate) fn require_screen_materials(&mut self, list: &DrawList) -> Result<bool, RenderError> {
        let (now, mut any) = (&list.effects.now, false);
        for material in now.materials.into_iter().chain([now.crossing.and_then(|own| own.material)]).flatten()
        {
            if material.block as usize >= list.shading.blocks.len() {
                return Err(RenderError::BadBatch);
            }
            self.require_screen_material(material.shading.material)?;
            self.materials.check(&self.atlas, material.shading)?;
            any = true;
        }
        Ok(any)
    }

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
