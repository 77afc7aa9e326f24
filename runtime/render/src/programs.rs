//! The pipelines that draw batches: one for each [`Program`] that has been asked for.

use tickloft_shaders::{Input, Variant};
use tickloft_shared::draw::{GeometryKind, Instance, Program, ShadedSprite, TileSpan, Vertex};
use tickloft_shared::ids::MaterialId;
use tickloft_shared::pack::Surface;
use wgpu::{PrimitiveTopology, VertexAttribute, VertexStepMode, vertex_attr_array};

use crate::materials::Materials;
use crate::pipelines::{Pipelines, Recipe};
use crate::{RenderError, shaders};

const SPRITE: &[VertexAttribute] =
    &vertex_attr_array![0 => Float32x4, 1 => Uint32, 2 => Unorm8x4, 3 => Unorm8x4];
const SHADED_SPRITE: &[VertexAttribute] =
    &vertex_attr_array![0 => Float32x4, 1 => Uint32, 2 => Unorm8x4, 3 => Unorm8x4, 4 => Uint32];
const SPAN: &[VertexAttribute] = &vertex_attr_array![0 => Sint16x2, 1 => Uint32];
const VERTEX: &[VertexAttribute] = &vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x4, 3 => Unorm8x4, 4 => Uint32, 5 => Uint32, 6 => Uint32];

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
        materials: &Materials,
        program: Program,
    ) -> Result<bool, RenderError> {
        let Err(place) = self.made.binary_search_by_key(&program, |made| made.0) else { return Ok(false) };
        let (input, array_stride, attributes) = match program.geometry {
            GeometryKind::Sprites if program.material.is_some() => {
                (Input::Sprites, size_of::<ShadedSprite>(), SHADED_SPRITE)
            }
            GeometryKind::Sprites => (Input::Sprites, size_of::<Instance>(), SPRITE),
            GeometryKind::Tiles => (Input::Tiles, size_of::<TileSpan>(), SPAN),
            GeometryKind::Mesh => (Input::Mesh, size_of::<Vertex>(), VERTEX),
        };
        let first = if reads_inputs(program) { &pipelines.inputs_layout } else { &pipelines.uniform_layout };
        let (surface, step_mode, topology) = match program.geometry {
            GeometryKind::Sprites => {
                (Surface::Sprites, VertexStepMode::Instance, PrimitiveTopology::TriangleStrip)
            }
            GeometryKind::Tiles => {
                (Surface::Tiles, VertexStepMode::Instance, PrimitiveTopology::TriangleList)
            }
            GeometryKind::Mesh => (Surface::Mesh, VertexStepMode::Vertex, PrimitiveTopology::TriangleList),
        };
        // The third group is the tiles', or else the page of the masks. The fourth is a material's textures.
        let make = |module: &wgpu::ShaderModule, textures: Option<&wgpu::BindGroupLayout>, blend| {
            let third = if input == Input::Tiles { &pipelines.tiles_layout } else { &pipelines.page_layout };
            let groups = [Some(first), Some(&pipelines.page_layout), Some(third), textures];
            let used = if textures.is_some() { 4 } else { 2 + usize::from(input == Input::Tiles) };
            let layout =
                wgpu::VertexBufferLayout { array_stride: array_stride as u64, step_mode, attributes };
            let recipe = Recipe {
                module,
                entry_points: ["vertex", "fragment"],
                bind_group_layouts: &groups[..used],
                buffers: &[Some(layout)],
                topology,
                blend: Some(blend),
            };
            recipe.make(device, pipelines.format)
        };
        let pipeline = match program.material {
            Some(id) => {
                materials.pipeline(device, (id, surface, program.lit), |module, textures, blend| {
                    make(module, Some(textures), blend)
                })?
            }
            None => {
                let name = Variant { input, lit: program.lit, shaded: false }.name();
                make(&shaders::built_in(device, &name), None, wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)
            }
        };
        self.made.insert(place, (program, pipeline));
        Ok(true)
    }

    /// Drops the pipelines of the materials that are not to be kept.
    pub fn keep_materials(&mut self, keep: impl Fn(MaterialId) -> bool) {
        self.made.retain(|(program, _)| program.material.is_none_or(&keep));
    }

    /// It must have been required.
    pub fn get(&self, program: Program) -> &wgpu::RenderPipeline {
        &self.made[self.made.partition_point(|made| made.0 < program)].1
    }
}
