//! The layouts and samplers that pipelines share, and how a pipeline is made.

use wgpu::{BindingType, PrimitiveTopology, ShaderStages, TextureSampleType};

use crate::shaders;

pub(crate) const PICTURE: BindingType = texture(TextureSampleType::Float { filterable: true });
pub(crate) const TABLE: BindingType = texture(TextureSampleType::Uint);
pub(crate) const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

pub(crate) struct Pipelines {
    pub post: wgpu::RenderPipeline,
    pub bars: wgpu::RenderPipeline,
    pub uniform_layout: wgpu::BindGroupLayout,
    /// In place of `uniform_layout`, where there is light or a material.
    pub inputs_layout: wgpu::BindGroupLayout,
    pub page_layout: wgpu::BindGroupLayout,
    pub tiles_layout: wgpu::BindGroupLayout,
    pub world_layout: wgpu::BindGroupLayout,
    pub linear: wgpu::Sampler,
    pub nearest: wgpu::Sampler,
    /// Of every target that batches are drawn to.
    pub format: wgpu::TextureFormat,
}

/// What sets one pipeline apart from the others.
#[derive(Clone, Copy)]
pub(crate) struct Recipe<'a> {
    pub module: &'a wgpu::ShaderModule,
    /// The vertex shader and the fragment shader.
    pub entry_points: [&'a str; 2],
    pub bind_group_layouts: &'a [Option<&'a wgpu::BindGroupLayout>],
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub topology: PrimitiveTopology,
    pub blend: Option<wgpu::BlendState>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let uniform_layout = layout(device, &[uniforms(false)]);
        let world_layout = layout(device, &[PICTURE, SAMPLER]);
        let post = Recipe {
            module: &shaders::built_in(device, "post"),
            entry_points: ["post_vertex", "post_fragment"],
            bind_group_layouts: &[Some(&uniform_layout), Some(&world_layout)],
            buffers: &[],
            topology: PrimitiveTopology::TriangleStrip,
            blend: None,
        };
        let bars = Recipe {
            entry_points: ["bars_vertex", "bars_fragment"],
            bind_group_layouts: &[Some(&uniform_layout)],
            ..post
        };
        let [post, bars] = [post, bars].map(|recipe| recipe.make(device, format));
        // The shader names each level that it samples, and blends between them itself.
        let [linear, nearest] = [wgpu::FilterMode::Linear, wgpu::FilterMode::Nearest].map(|filter| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        });
        Self {
            post,
            bars,
            uniform_layout,
            inputs_layout: layout(device, &[uniforms(false), PICTURE, PICTURE, PICTURE, TABLE, SAMPLER]),
            page_layout: layout(device, &[TABLE, PICTURE, SAMPLER, PICTURE]),
            tiles_layout: layout(device, &[uniforms(true), TABLE]),
            world_layout,
            linear,
            nearest,
            format,
        }
    }
}

impl Recipe<'_> {
    pub fn make(&self, device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
        self.make_for(device, format, 1)
    }

    /// For a pass with several targets, which all blend alike.
    pub fn make_for(
        &self,
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        targets: usize,
    ) -> wgpu::RenderPipeline {
        let Self { module, entry_points: [vertex, fragment], bind_group_layouts, buffers, topology, blend } =
            *self;
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts,
            ..Default::default()
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &vec![
                    Some(wgpu::ColorTargetState { format, blend, write_mask: Default::default() });
                    targets
                ],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

pub(crate) fn layout(device: &wgpu::Device, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

const fn texture(sample_type: TextureSampleType) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

pub(crate) const fn uniforms(has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset, min_binding_size: None }
}

pub(crate) fn bind_group<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource<'_>; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
