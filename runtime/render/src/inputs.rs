//! The first bind group of a program with light or a material: the view, and the textures of the whole frame.

use glam::UVec2;
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use crate::layout::Block;
use crate::pipelines::{Pipelines, bind_group};
use crate::textures::texture;
use crate::upload::{SLOTS, Upload};
use crate::{FORMAT, RenderError};

/// Bindings 1 to 4, in this order. Binding 5 is a smooth sampler. What a scene lacks is one clear texel.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct FrameTextures {
    pub light_color: Option<TextureView>,
    pub light_direction: Option<TextureView>,
    pub behind: Option<TextureView>,
    pub shading_blocks: Option<TextureView>,
}

pub(crate) struct Inputs {
    pub textures: FrameTextures,
    /// For each slot of the upload ring, and each of its uniform blocks.
    groups: [[wgpu::BindGroup; Block::COUNT]; SLOTS],
}

impl Inputs {
    pub fn new(
        device: &wgpu::Device,
        pipelines: &Pipelines,
        upload: &Upload,
        textures: FrameTextures,
    ) -> Result<Self, RenderError> {
        let [no_picture, no_table] = [FORMAT, TextureFormat::Rgba32Uint].map(|format| {
            texture(device, UVec2::ONE, format, TextureUsages::TEXTURE_BINDING)
                .map(|texture| texture.create_view(&Default::default()))
        });
        let (no_picture, no_table) = (no_picture?, no_table?);
        let FrameTextures { light_color, light_direction, behind, shading_blocks } = &textures;
        let groups = upload.slots().each_ref().map(|slot| {
            std::array::from_fn(|block| {
                let resources = [
                    slot.uniform_block(block),
                    BindingResource::TextureView(light_color.as_ref().unwrap_or(&no_picture)),
                    BindingResource::TextureView(light_direction.as_ref().unwrap_or(&no_picture)),
                    BindingResource::TextureView(behind.as_ref().unwrap_or(&no_picture)),
                    BindingResource::TextureView(shading_blocks.as_ref().unwrap_or(&no_table)),
                    BindingResource::Sampler(&pipelines.linear),
                ];
                bind_group(device, &pipelines.inputs_layout, resources)
            })
        });
        Ok(Self { textures, groups })
    }

    pub fn group(&self, slot: usize, view: Block) -> &wgpu::BindGroup {
        &self.groups[slot][view as usize]
    }
}
