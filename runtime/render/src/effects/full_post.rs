//! The post pass that also has shock waves, bloom and colour tables.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use tickloft_shared::alloc::graphics;
use tickloft_shared::draw::{ColorTable, DrawList, MOST_WAVES, halved};
use wgpu::{BindingResource, TextureUsages};

use super::plan::BLOOM_LEVEL;
use crate::layout::{BLOCK_BYTES, Block, Layout};
use crate::pipelines::{self, PICTURE, Pipelines, Recipe, bind_group};
use crate::textures::texture;
use crate::upload::{SLOTS, Upload, Writer};
use crate::{RenderError, shaders};

/// `Effects` in full_post.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    view_size: Vec2,
    wave_count: u32,
    bloom_strength: f32,
    bloom: [Vec2; 2],
    tables: [[Vec2; 6]; 2],
    waves: [[Vec2; 4]; MOST_WAVES],
}

/// The first bind group for each slot of the upload ring, and what those were made from.
struct Bound {
    groups: [wgpu::BindGroup; SLOTS],
    buffer: wgpu::Buffer,
    bloom: Option<wgpu::TextureView>,
}

pub(crate) struct FullPost {
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    bound: Option<Bound>,
}

impl FullPost {
    /// With the gap that aligns them.
    pub const UPLOAD_BYTES: usize = BLOCK_BYTES + size_of::<Uniforms>();

    pub fn new(device: &wgpu::Device, pipelines: &Pipelines) -> Self {
        let layout =
            pipelines::layout(device, &[pipelines::uniforms(false), pipelines::uniforms(true), PICTURE]);
        let page = Some(&pipelines.page_layout);
        let recipe = Recipe {
            module: &shaders::built_in(device, "full post"),
            entry_points: ["full_vertex", "full_fragment"],
            bind_group_layouts: &[Some(&layout), Some(&pipelines.world_layout), page, page],
            buffers: &[],
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            blend: None,
        };
        Self { pipeline: recipe.make(device, pipelines.format), layout, bound: None }
    }

    /// Makes its bind groups, unless it has them for this ring and this texture. True if it did.
    pub fn bind(
        &mut self,
        device: &wgpu::Device,
        pipelines: &Pipelines,
        upload: &Upload,
        bloom: Option<&wgpu::TextureView>,
    ) -> Result<bool, RenderError> {
        let buffer = upload.slots()[0].written();
        if self.bound.as_ref().is_some_and(|bound| bound.buffer == *buffer && bound.bloom.as_ref() == bloom) {
            return Ok(false);
        }
        let view = match bloom {
            Some(view) => view.clone(),
            None => texture(device, UVec2::ONE, pipelines.format, TextureUsages::TEXTURE_BINDING)?
                .create_view(&Default::default()),
        };
        let groups = upload.slots().each_ref().map(|slot| {
            let resources = [
                slot.uniform_block(Block::Screen as usize),
                slot.appended_uniforms(size_of::<Uniforms>()),
                BindingResource::TextureView(&view),
            ];
            bind_group(device, &self.layout, resources)
        });
        self.bound = Some(Bound { groups, buffer: buffer.clone(), bloom: bloom.cloned() });
        Ok(true)
    }

    /// Appends a frame's uniforms, and returns where they start. `textures` is the size of the pictures' textures.
    pub fn write(writer: &mut Writer, list: &DrawList, layout: &Layout, textures: UVec2) -> usize {
        let (now, world) = (&list.effects.now, layout.world_extent());
        let level = halved(textures, BLOOM_LEVEL).as_vec2();
        let span = world.as_vec2() / (1 << BLOOM_LEVEL) as f32;
        let table = |ColorTable { origin, across, down, steps, columns, weight, .. }| {
            [origin, across, down, UVec2::new(steps, columns).as_vec2(), Vec2::X * weight, Vec2::ZERO]
        };
        // With no table, the vertex shader still divides by the columns.
        let no_table = [Vec2::ZERO, Vec2::ZERO, Vec2::ZERO, Vec2::ONE, Vec2::ZERO, Vec2::ZERO];
        let uniforms = Uniforms {
            view_size: list.world.size,
            wave_count: now.waves.iter().flatten().count() as u32,
            bloom_strength: now.bloom.map_or(0.0, |bloom| bloom.strength),
            bloom: [span / level, (span.ceil() - 0.5) / level],
            tables: now.tables.map(|own| own.map_or(no_table, table)),
            waves: now.waves.map(|wave| {
                wave.map_or([Vec2::ZERO; 4], |wave| {
                    let ring = Vec2::new(wave.radius, (wave.width * 0.5).max(1e-3));
                    [wave.center - list.world.center, ring, Vec2::X * wave.strength, Vec2::ZERO]
                })
            }),
        };
        writer.append(BLOCK_BYTES, bytemuck::bytes_of(&uniforms))
    }

    /// `groups` are those of the world's picture and of each table's page.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        slot: usize,
        uniforms_at: usize,
        groups: [Option<&wgpu::BindGroup>; 3],
    ) {
        let first = self.bound.as_ref().map(|bound| &bound.groups[slot]);
        graphics(|| pass.set_pipeline(&self.pipeline));
        graphics(|| pass.set_bind_group(0, first, &[uniforms_at as u32]));
        for (index, group) in (1..).zip(groups) {
            graphics(|| pass.set_bind_group(index, group, &[]));
        }
        graphics(|| pass.draw(0..3, 0..1));
    }
}
