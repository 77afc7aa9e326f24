//! The pipelines that draw batches: one for each [`Program`] that has been asked for.

use tickloft_shaders::{Input, Variant};
use tickloft_shared::draw::{GeometryKind, Instance, Program, TileSpan, Vertex};
use wgpu::{PrimitiveTopology, VertexAttribute, VertexStepMode, vertex_attr_array};

use crate::pipelines::{Pipelines, Recipe};
use crate::{RenderError, shaders};

const SPRITE: &[VertexAttribute] =
    &vertex_attr_array![0 => Float32x4, 1 => Uint32, 2 => Unorm8x4, 3 => Unorm8x4];
const SPAN: &[VertexAttribute] = &vertex_attr_array![0 => Sint16x2, 1 => Uint32];
const VERTEX: &[VertexAttribute] =
    &vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4, 3 => Uint32x2];

#[derive(Default)]
pub(crate) struct Programs {
    /// In the order of the programs.
    made: Vec<(Program, wgpu::RenderPipeline)>,
}

/// Whether its first bind group is the frame's inputs, and not the view alone.
pub(crate) fn reads_inputs(program: Program) -> bool {
    program.lit || program.material.is_some()
}

impl Programs {
    /// Makes its pipeline, unless that exists. True if it did.
    pub fn require(
        &mut self,
        device: &wgpu::Device,
        pipelines: &Pipelines,
        program: Program,
    ) -> Result<bool, RenderError> {
        let Err(place) = self.made.binary_search_by_key(&program, |made| made.0) else { return Ok(false) };
        let (input, array_stride, attributes) = match program.geometry {
            GeometryKind::Sprites => (Input::Sprites, size_of::<Instance>(), SPRITE),
            GeometryKind::Tiles => (Input::Tiles, size_of::<TileSpan>(), SPAN),
            GeometryKind::Mesh => (Input::Mesh, size_of::<Vertex>(), VERTEX),
        };
        if program.material.is_some() {
            return Err(RenderError::BadBatch);
        }
        let first = if reads_inputs(program) { &pipelines.inputs_layout } else { &pipelines.uniform_layout };
        let groups = [Some(first), Some(&pipelines.page_layout), Some(&pipelines.tiles_layout)];
        let recipe = Recipe {
            module: &shaders::built_in(device, &Variant { input, lit: program.lit, shaded: false }.name()),
            entry_points: ["vertex", "fragment"],
            bind_group_layouts: &groups[..if input == Input::Tiles { 3 } else { 2 }],
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: array_stride as u64,
                step_mode: if input == Input::Mesh {
                    VertexStepMode::Vertex
                } else {
                    VertexStepMode::Instance
                },
                attributes,
            })],
            topology: match input {
                Input::Sprites => PrimitiveTopology::TriangleStrip,
                Input::Tiles | Input::Mesh => PrimitiveTopology::TriangleList,
            },
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        self.made.insert(place, (program, recipe.make(device, pipelines.format)));
        Ok(true)
    }

    /// It must have been required.
    pub fn get(&self, program: Program) -> &wgpu::RenderPipeline {
        &self.made[self.made.partition_point(|made| made.0 < program)].1
    }
}
