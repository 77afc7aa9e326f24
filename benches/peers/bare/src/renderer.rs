//! One pipeline and one draw call, from a ring of mapped buffers that the GPU reads in place.

use std::sync::Arc;

use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, CurrentSurfaceTexture, TextureFormat, WriteOnly};
use winit::window::Window;

use crate::rig::{BACKGROUND, VIEW};
use crate::sprites::INSTANCE_BYTES;

pub struct Renderer {
    surface: wgpu::Surface<'static>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    sheet: wgpu::BindGroup,
    /// Each buffer with its last use. The first is the next to be written.
    ring: [(wgpu::Buffer, Option<wgpu::SubmissionIndex>); 3],
}

impl Renderer {
    pub fn new(window: &Arc<Window>, sprites: usize) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            flags: wgpu::InstanceFlags::DISCARD_HAL_LABELS,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let surface = instance.create_surface(window.clone()).expect("a surface");
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).expect("a Vulkan driver");
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: wgpu::Features::MAPPABLE_PRIMARY_BUFFERS,
            ..Default::default()
        }))
        .expect("a device");

        let format = TextureFormat::Bgra8Unorm;
        let config = surface.get_default_config(&adapter, VIEW[0] as u32, VIEW[1] as u32).expect("a format");
        let present_mode = wgpu::PresentMode::AutoNoVsync;
        surface.configure(&device, &wgpu::SurfaceConfiguration { format, present_mode, ..config });

        let pipeline = pipeline(&device, format);
        let sheet = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&white_texel(&device, &queue)),
            }],
        });
        let buffer = wgpu::BufferDescriptor {
            label: None,
            size: (sprites.max(1) * INSTANCE_BYTES) as u64,
            usage: BufferUsages::MAP_WRITE | BufferUsages::VERTEX,
            mapped_at_creation: true,
        };
        let ring = std::array::from_fn(|_| (device.create_buffer(&buffer), None));
        Self { surface, device, queue, pipeline, sheet, ring }
    }

    /// `pack` writes instances and returns how many, which this returns too.
    pub fn draw(&mut self, pack: impl FnOnce(WriteOnly<'_, [u8]>) -> usize) -> usize {
        let (buffer, last_use) = &mut self.ring[0];
        if let submission_index @ Some(_) = last_use.take() {
            self.device
                .poll(wgpu::PollType::Wait { submission_index, timeout: None })
                .expect("a live device");
        }
        let count = pack(buffer.get_mapped_range_mut(..).expect("a mapped buffer").slice(..));
        buffer.unmap();

        let (CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            panic!("the window was hidden or resized");
        };
        let [r, g, b, a] = BACKGROUND.map(|channel| f64::from(channel) / 255.0);
        let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.sheet, &[]);
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(0..4, 0..count as u32);
        drop(pass);
        *last_use = Some(self.queue.submit([encoder.finish()]));
        buffer.map_async(wgpu::MapMode::Write, .., drop);
        self.queue.present(frame);
        self.ring.rotate_left(1);
        count
    }
}

fn pipeline(device: &wgpu::Device, format: TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("sprite.wgsl"));
    let instances = wgpu::VertexBufferLayout {
        array_stride: INSTANCE_BYTES as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Uint16x4, 2 => Unorm8x4],
    };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(instances)],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: Default::default() })],
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn white_texel(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), &[255; 4]);
    texture.create_view(&Default::default())
}
