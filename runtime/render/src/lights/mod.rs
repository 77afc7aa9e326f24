//! The light map: one small pass before the world, with a draw call for all lights and one for the sun's shadows.

mod grid;

use bytemuck::Zeroable;
use glam::{UVec2, Vec2};
pub(crate) use grid::Grid;
use tickloft_shared::Color;
use tickloft_shared::alloc::graphics;
use tickloft_shared::draw::{DrawnLight, LightList, MOST_SHADOW_RAYS, PassKind, ShadowRay, Viewport};
use wgpu::{
    BindingResource, BlendComponent, BlendFactor, BlendOperation, BlendState, PrimitiveTopology,
    TextureUsages, TextureView, vertex_attr_array,
};

use crate::frame::{Frame, confine};
use crate::layout::Block;
use crate::pipelines::{Pipelines, Recipe, TABLE, bind_group, layout};
use crate::textures::texture;
use crate::upload::{Slot, Writer};
use crate::{FORMAT, RenderError, shaders};

/// A light is a fan of eight triangles.
const LIGHT_VERTICES: u32 = 24;
/// The rays of any quality fill a whole number of these.
const ROW_ALIGNMENT: usize = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize;

/// The most that a list's lights can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LightRoom {
    lights: usize,
    sun_edges: usize,
    rays: usize,
    rows: usize,
}

impl LightRoom {
    pub fn of(list: &LightList) -> Self {
        Self {
            lights: list.lights.capacity(),
            sun_edges: list.sun_edges.capacity(),
            rays: list.rays.capacity(),
            rows: (list.rays.capacity() / MOST_SHADOW_RAYS).max(list.rays.len() / list.ray_count()),
        }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            lights: self.lights.max(other.lights),
            sun_edges: self.sun_edges.max(other.sun_edges),
            rays: self.rays.max(other.rays),
            rows: self.rows.max(other.rows),
        }
    }

    pub fn is_empty(self) -> bool {
        self.lights + self.sun_edges == 0
    }

    pub fn upload_bytes(self) -> usize {
        self.lights * size_of::<DrawnLight>()
            + self.sun_edges * size_of::<[Vec2; 2]>()
            + self.rays * size_of::<ShadowRay>()
            + if self.rays > 0 { ROW_ALIGNMENT } else { 0 }
    }

    /// A list that draws all that this has room for, and changes no pixel.
    pub fn warm_up_list(self) -> LightList {
        let mut list = LightList {
            lights: vec![DrawnLight { radius: 1.0, height: 1.0, ..Zeroable::zeroed() }; self.lights.min(1)],
            sun_edges: vec![Zeroable::zeroed(); self.sun_edges.min(1)],
            rays: vec![ShadowRay::OPEN; self.rows.min(1) * MOST_SHADOW_RAYS],
            ..LightList::default()
        };
        list.sun.shadow = Vec2::X;
        list
    }
}

/// What a [`LightMap`] is made for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LightNeeds {
    pub size: UVec2,
    pub room: LightRoom,
    /// A page has normals, so the directions are drawn too.
    pub directed: bool,
}

struct LightPipelines {
    lights: wgpu::RenderPipeline,
    sun_shadows: wgpu::RenderPipeline,
    rays_layout: wgpu::BindGroupLayout,
}

pub(crate) struct LightMap {
    pub needs: LightNeeds,
    pub color: TextureView,
    pub directions: Option<TextureView>,
    rays: wgpu::Texture,
    rays_group: wgpu::BindGroup,
    pipelines: LightPipelines,
    /// Where this frame's lights, sun's edges and rays start in its slot.
    starts: [usize; 3],
}

impl LightPipelines {
    fn new(device: &wgpu::Device, shared: &Pipelines, directed: bool) -> Self {
        let rays_layout = layout(device, &[TABLE]);
        let adding = |dst_factor| BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor,
            operation: BlendOperation::Add,
        };
        let instances = |array_stride: usize, attributes| {
            let (array_stride, step_mode) = (array_stride as u64, wgpu::VertexStepMode::Instance);
            [Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })]
        };
        let of_light = vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4];
        let lights = Recipe {
            module: &shaders::built_in(device, "light map"),
            entry_points: [
                "light_vertex",
                if directed { "directed_light_fragment" } else { "light_fragment" },
            ],
            bind_group_layouts: &[Some(&shared.uniform_layout), Some(&rays_layout)],
            buffers: &instances(size_of::<DrawnLight>(), &of_light[..]),
            topology: PrimitiveTopology::TriangleList,
            blend: Some(BlendState {
                color: adding(BlendFactor::OneMinusSrc),
                alpha: adding(BlendFactor::OneMinusSrcAlpha),
            }),
        };
        let sun_shadows = Recipe {
            entry_points: [
                "shadow_vertex",
                if directed { "directed_shadow_fragment" } else { "shadow_fragment" },
            ],
            buffers: &instances(size_of::<[Vec2; 2]>(), &of_light[..1]),
            topology: PrimitiveTopology::TriangleStrip,
            blend: Some(BlendState { color: adding(BlendFactor::One), alpha: adding(BlendFactor::One) }),
            ..lights
        };
        let [lights, sun_shadows] =
            [lights, sun_shadows].map(|recipe| recipe.make_for(device, FORMAT, 1 + usize::from(directed)));
        Self { lights, sun_shadows, rays_layout }
    }
}

impl LightMap {
    /// Leaves one in `place` that meets `needs`. True if it had to make it.
    pub fn provide(
        place: &mut Option<Self>,
        device: &wgpu::Device,
        shared: &Pipelines,
        needs: LightNeeds,
    ) -> Result<bool, RenderError> {
        if place.as_ref().is_some_and(|map| map.needs == needs) {
            return Ok(false);
        }
        let kept = place.take().filter(|old| old.needs.directed == needs.directed).map(|old| old.pipelines);
        let pipelines = kept.unwrap_or_else(|| LightPipelines::new(device, shared, needs.directed));
        let target = || {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            texture(device, needs.size, FORMAT, usage).map(|texture| texture.create_view(&Default::default()))
        };
        let size = UVec2::new(MOST_SHADOW_RAYS as u32, needs.room.rows as u32);
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let rays = texture(device, size, wgpu::TextureFormat::Rgba32Uint, usage)?;
        let rays_view = rays.create_view(&Default::default());
        *place = Some(Self {
            needs,
            color: target()?,
            directions: needs.directed.then(target).transpose()?,
            rays_group: bind_group(
                device,
                &pipelines.rays_layout,
                [BindingResource::TextureView(&rays_view)],
            ),
            rays,
            pipelines,
            starts: [0; 3],
        });
        Ok(true)
    }

    /// Appends the instances, for the shaders to read, and then the rays.
    pub fn write(&mut self, writer: &mut Writer, list: &LightList) {
        let lights = writer.append(4, bytemuck::cast_slice(&list.lights));
        let sun_edges = writer.append(4, bytemuck::cast_slice(&list.sun_edges));
        writer.end_shader_data();
        self.starts = [lights, sun_edges, writer.append(ROW_ALIGNMENT, bytemuck::cast_slice(&list.rays))];
    }

    /// Draws what [`Self::write`] appended to `slot`.
    pub fn draw(&self, frame: &mut Frame, slot: &Slot, list: &LightList, grid: Grid) {
        let [lights_at, edges_at, rays_at] = self.starts;
        let (width, height) = (list.ray_count() as u32, (list.rays.len() / list.ray_count()) as u32);
        if height > 0 {
            let bytes_per_row = Some(width * size_of::<ShadowRay>() as u32);
            let layout =
                wgpu::TexelCopyBufferLayout { offset: rays_at as u64, bytes_per_row, rows_per_image: None };
            let from = wgpu::TexelCopyBufferInfo { buffer: slot.written(), layout };
            let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            graphics(|| frame.encoder.copy_buffer_to_texture(from, self.rays.as_image_copy(), size));
        }
        let draw = |pass: &mut wgpu::RenderPass<'_>| {
            confine(pass, Viewport { origin: UVec2::ZERO, size: grid.size });
            let calls = [
                (&self.pipelines.lights, lights_at, LIGHT_VERTICES, list.lights.len()),
                (&self.pipelines.sun_shadows, edges_at, 4, list.sun_edges.len()),
            ];
            for (pipeline, start, vertices, count) in calls.into_iter().filter(|call| call.3 > 0) {
                graphics(|| pass.set_pipeline(pipeline));
                graphics(|| pass.set_bind_group(0, slot.block(Block::World), &[]));
                graphics(|| pass.set_bind_group(1, &self.rays_group, &[]));
                graphics(|| pass.set_vertex_buffer(0, slot.vertices(start)));
                graphics(|| pass.draw(0..vertices, 0..count as u32));
            }
        };
        match &self.directions {
            Some(directions) => {
                frame.pass(PassKind::Lights, [&self.color, directions], Some(Color::CLEAR), draw)
            }
            None => frame.pass(PassKind::Lights, [&self.color], Some(Color::CLEAR), draw),
        }
    }
}
