//! The pipelines of filters.wgsl, which copy, halve and double a picture.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use tickloft_shared::alloc::graphics;
use wgpu::{BlendComponent, BlendFactor};

use super::targets::CHAIN_FORMAT;
use crate::pipelines::{Pipelines, Recipe};
use crate::shaders;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Filter {
    Bright,
    Down,
    Up,
    /// As `Up`, from the chain's first level to a picture.
    Finish,
    Copy,
}

/// How one draw reads its source. It travels as an instance, which needs no bind group.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Reading {
    /// The source's texels that fill the viewport, and those that hold its picture.
    pub span: Vec2,
    pub extent: Vec2,
    pub threshold: f32,
}

/// In the order of [`Filter`].
pub(crate) struct Filters([wgpu::RenderPipeline; 5]);

impl Filters {
    pub fn new(device: &wgpu::Device, pipelines: &Pipelines) -> Self {
        let module = shaders::built_in(device, "filters");
        let mix = BlendComponent {
            src_factor: BlendFactor::Constant,
            dst_factor: BlendFactor::OneMinusConstant,
            operation: wgpu::BlendOperation::Add,
        };
        let mix = Some(wgpu::BlendState { color: mix, alpha: mix });
        let filters = [
            ("bright", CHAIN_FORMAT, None),
            ("down", CHAIN_FORMAT, None),
            ("up", CHAIN_FORMAT, mix),
            ("finish", pipelines.format, mix),
            ("copy", pipelines.format, mix),
        ];
        Self(filters.map(|(fragment, format, blend)| {
            let recipe = Recipe {
                module: &module,
                entry_points: ["filter_vertex", fragment],
                bind_group_layouts: &[Some(&pipelines.world_layout)],
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Reading>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32],
                })],
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                blend,
            };
            recipe.make(device, format)
        }))
    }

    /// Covers the viewport. All but the filters that halve mix with what is there, by `weight`.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        filter: Filter,
        source: &wgpu::BindGroup,
        reading: wgpu::BufferSlice<'_>,
        weight: f32,
    ) {
        let [r, g, b, a] = [f64::from(weight); 4];
        graphics(|| pass.set_pipeline(&self.0[filter as usize]));
        graphics(|| pass.set_blend_constant(wgpu::Color { r, g, b, a }));
        graphics(|| pass.set_bind_group(0, source, &[]));
        graphics(|| pass.set_vertex_buffer(0, reading));
        graphics(|| pass.draw(0..3, 0..1));
    }
}
