//! Where a draw list falls on a target, and the uniforms that say so to the shaders.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use tickloft_shared::draw::{DrawList, MAX_CAMERAS, Post, View, Viewport};

/// The stride of uniform blocks in a buffer: an offset alignment that every GPU accepts.
pub(crate) const BLOCK_BYTES: usize = 256;

/// The place of `View`'s `behind_from_screen`, in floats. Its limits and `previous_from_screen` follow.
const BEHIND_FROM_SCREEN: usize = 12;

/// The uniform blocks, in the order that they lie in the upload buffer.
#[derive(Clone, Copy)]
pub(crate) enum Block {
    World,
    Hud,
    Camera0,
    Camera1,
    Camera2,
    Camera3,
    Screen,
}

impl Block {
    pub const CAMERAS: [Self; MAX_CAMERAS] = [Self::Camera0, Self::Camera1, Self::Camera2, Self::Camera3];
    pub const COUNT: usize = Self::Screen as usize + 1;
}

pub(crate) type Uniforms = [[f32; BLOCK_BYTES / 4]; Block::COUNT];

/// `Screen` in post.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Screen {
    viewport: [f32; 4],
    world: [f32; 4],
    part: [f32; 4],
    gain: [f32; 3],
    contrast: f32,
    cover: [f32; 4],
    saturation: f32,
    vignette: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The part of the list's viewport that is on the target, in the target's pixels. It may be empty.
    pub visible: Viewport,
    /// The size that the world is drawn at, when it has to go through the post pass.
    pub world_size: Option<UVec2>,
    target: UVec2,
    /// The offset from the viewport's origin to that of its visible part.
    skipped: UVec2,
}

impl Layout {
    /// Lays out a target of `target` pixels that shows the list's picture from `origin` onwards.
    pub fn new(list: &DrawList, origin: UVec2, target: UVec2) -> Self {
        let end = origin.saturating_add(target);
        let min = list.viewport.origin.clamp(origin, end);
        let max = list.viewport.origin.saturating_add(list.viewport.size).clamp(origin, end);
        let visible = Viewport { origin: min - origin, size: max - min };
        let scale = if list.render_scale > 0.0 { list.render_scale.min(1.0) } else { 1.0 };
        let has_post = scale < 1.0 || list.post != Post::OFF || list.effects.now.need_full_post();
        let world_size = (visible.size.min_element() > 0 && has_post)
            .then(|| (visible.size.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE));
        Self { visible, world_size, target, skipped: min.saturating_sub(list.viewport.origin) }
    }

    /// The size that the world is drawn at.
    pub fn world_extent(&self) -> UVec2 {
        self.world_size.unwrap_or(self.visible.size)
    }

    /// The same picture, at the origin of a texture.
    pub fn on_texture(&self) -> Self {
        Self { visible: Viewport { origin: UVec2::ZERO, ..self.visible }, ..*self }
    }

    /// The scissor rectangle for a batch's clip, in the target's pixels.
    pub fn scissor(&self, clip: Option<Viewport>) -> Viewport {
        let Some(Viewport { origin, size }) = clip else { return self.visible };
        let [min, max] = [origin, origin.saturating_add(size)]
            .map(|corner| corner.saturating_sub(self.skipped).min(self.visible.size));
        Viewport { origin: self.visible.origin + min, size: max - min }
    }

    pub fn is_empty(&self) -> bool {
        self.visible.size.min_element() == 0
    }

    pub fn has_bars(&self) -> bool {
        self.visible.size != self.target
    }

    /// Tells materials where the picture so far and the one that was kept lie, in textures of this size.
    pub fn fill_pictures(
        &self,
        uniforms: &mut Uniforms,
        list: &DrawList,
        textures: UVec2,
        kept: Option<UVec2>,
    ) {
        let [textures, whole, size] =
            [textures, list.viewport.size, self.visible.size].map(|size| size.max(UVec2::ONE).as_vec2());
        for (block, extent) in [(Block::World, self.world_extent()), (Block::Hud, self.visible.size)] {
            let far = extent.as_vec2() / textures;
            let previous =
                kept.filter(|_| matches!(block, Block::Hud) && list.effects.now.crossing.is_some());
            let floats = [
                pair(far * whole / size, -far * self.skipped.as_vec2() / size),
                pair(0.5 / textures, far - 0.5 / textures),
                pair(previous.map_or(far, |kept| kept.as_vec2() / textures), Vec2::ZERO),
            ];
            uniforms[block as usize][BEHIND_FROM_SCREEN..][..12].copy_from_slice(floats.as_flattened());
        }
    }

    /// `world_texture` is the size of the texture that the post pass reads.
    pub fn uniforms(&self, list: &DrawList, world_texture: UVec2) -> Uniforms {
        let (whole, size) = (list.viewport.size.max(UVec2::ONE).as_vec2(), self.visible.size.as_vec2());
        let skipped = self.skipped.as_vec2();
        let view = |view: View, resolution: f32| {
            // This order of operations keeps the tiles of a 1:1 picture on exact pixel centres, however large it is.
            let units_per_pixel = view.size / whole;
            let center = view.center + (skipped + (size - whole) * 0.5) * units_per_pixel;
            let [x, y, across, down] = pair(center, Vec2::new(2.0, -2.0) / (size * units_per_pixel));
            [x, y, across, down, units_per_pixel.min_element() / resolution]
        };
        let clip =
            |pixel: UVec2| (pixel.as_vec2() / self.target.as_vec2() * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let (world, texture) = (self.world_size.unwrap_or(UVec2::ONE).as_vec2(), world_texture.as_vec2());
        let Post { gain, contrast, saturation, vignette, cover } = list.post;
        let screen = Screen {
            viewport: pair(clip(self.visible.origin), clip(self.visible.origin + self.visible.size)),
            world: pair(world / texture, (world - 0.5) / texture),
            part: pair(skipped / whole, size / whole),
            gain,
            contrast,
            cover,
            saturation,
            vignette,
        };
        let mut uniforms = Uniforms::zeroed();
        let mut put =
            |block: Block, data: &[f32]| uniforms[block as usize][..data.len()].copy_from_slice(data);
        put(Block::World, &view(list.world, self.world_size.map_or(1.0, |_| (world / size).max_element())));
        put(Block::Hud, &view(list.screen, 1.0));
        put(Block::Screen, bytemuck::cast_slice(&[screen]));
        for camera in &list.cameras.passes {
            // All but where it looks is as the world has it.
            let (View { center, size }, mut block) = (camera.view, uniforms[Block::World as usize]);
            block[..4].copy_from_slice(&pair(center, Vec2::new(2.0, -2.0) / size));
            block[4] = (size / camera.size.as_vec2()).min_element();
            uniforms[Block::CAMERAS[camera.slot] as usize] = block;
        }
        uniforms
    }
}

fn pair(first: Vec2, second: Vec2) -> [f32; 4] {
    [first.x, first.y, second.x, second.y]
}
