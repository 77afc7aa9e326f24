//! The three pipelines, and the layouts and samplers that go with them.

use tickloft_shared::draw::Instance;
use wgpu::{BindingType, PrimitiveTopology, ShaderStages, TextureSampleType};

use crate::shaders::shader;

pub(crate) struct Pipelines {
    pub sprites: wgpu::RenderPipeline,
    pub post: wgpu::RenderPipeline,
    pub bars: wgpu::RenderPipeline,
    pub uniform_layout: wgpu::BindGroupLayout,
    pub page_layout: wgpu::BindGroupLayout,
    pub world_layout: wgpu::BindGroupLayout,
    pub linear: wgpu::Sampler,
    pub nearest: wgpu::Sampler,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let layout = |types: &[BindingType]| {
            let entries: Vec<_> = (0..)
                .zip(types)
                .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
                    binding,
                    visibility: ShaderStages::VERTEX_FRAGMENT,
                    ty,
                    count: None,
                })
                .collect();
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let picture = texture(TextureSampleType::Float { filterable: true });
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let uniform_layout = layout(&[BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        }]);
        let page_layout = layout(&[texture(TextureSampleType::Uint), picture, sampler]);
        let world_layout = layout(&[picture, sampler]);

        let pipeline = |module: &wgpu::ShaderModule,
                        [vertex, fragment]: [&str; 2],
                        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
                        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
                        blend| {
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
                primitive: wgpu::PrimitiveState {
                    topology: PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState {
                        format,
                        blend,
                        write_mask: Default::default(),
                    })],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let sprite = device.create_shader_module(shader!("sprite.wgsl"));
        let post = device.create_shader_module(shader!("post.wgsl"));
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint32, 2 => Unorm8x4, 3 => Unorm8x4],
        };
        let filter = |filter| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        };
        let uniform = Some(&uniform_layout);
        Self {
            sprites: pipeline(
                &sprite,
                ["vertex", "fragment"],
                &[uniform, Some(&page_layout)],
                &[Some(instances)],
                Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ),
            post: pipeline(
                &post,
                ["post_vertex", "post_fragment"],
                &[uniform, Some(&world_layout)],
                &[],
                None,
            ),
            bars: pipeline(&post, ["bars_vertex", "bars_fragment"], &[uniform], &[], None),
            linear: filter(wgpu::FilterMode::Linear),
            nearest: filter(wgpu::FilterMode::Nearest),
            uniform_layout,
            page_layout,
            world_layout,
        }
    }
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
