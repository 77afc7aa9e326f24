//! Drawing to a texture, and reading the pixels back.

use glam::UVec2;
use tickloft_shared::draw::{DrawList, FrameEffects};
use wgpu::{TextureFormat, TextureUsages};

use crate::textures::texture;
use crate::{RenderError, Renderer};

/// The side of the tiles that a large picture is drawn in. Every GLES 3.0 GPU has textures this large.
const TILE: u32 = 2048;

/// A texture that a [`Renderer`] can draw to, and that can be shown or read afterwards.
pub struct Offscreen {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
}

impl Offscreen {
    /// A side of 0 is taken as 1.
    pub fn new(renderer: &Renderer, size: UVec2) -> Result<Self, RenderError> {
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        let texture = texture(&renderer.device, size, renderer.format, usage)?;
        Ok(Self { view: texture.create_view(&Default::default()), texture })
    }

    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.texture.width(), self.texture.height())
    }

    /// Copies all of `patch` here, with its top left at `at`. It must fit.
    pub fn paste(&self, renderer: &Renderer, patch: &Self, at: UVec2) {
        let origin = wgpu::Origin3d { x: at.x, y: at.y, z: 0 };
        let to = wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() };
        let mut encoder = renderer.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(patch.texture.as_image_copy(), to, patch.texture.size());
        renderer.queue.submit([encoder.finish()]);
    }

    /// What was last drawn: RGBA with straight alpha, as image files have it, in rows from the top.
    pub fn read(&self, renderer: &Renderer) -> Result<Vec<u8>, RenderError> {
        let row_bytes = self.size().x * 4;
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = renderer.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size: u64::from(stride) * u64::from(self.size().y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = renderer.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            self.texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            self.texture.size(),
        );
        renderer.queue.submit([encoder.finish()]);
        // A failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        renderer.wait()?;
        let mapped = buffer.get_mapped_range(..).map_err(|error| RenderError::Device(error.to_string()))?;

        let mut pixels = Vec::with_capacity(row_bytes as usize * self.size().y as usize);
        for row in mapped.chunks(stride as usize) {
            pixels.extend_from_slice(&row[..row_bytes as usize]);
        }
        let blue_first = renderer.format == TextureFormat::Bgra8Unorm;
        for pixel in pixels.as_chunks_mut().0 {
            unpremultiply(pixel);
            if blue_first {
                pixel.swap(0, 2);
            }
        }
        Ok(pixels)
    }
}

impl Renderer {
    /// Draws `list` at `size` and returns its pixels as [`Offscreen::read`] does. It works in tiles, so
    /// the picture can be larger than any texture, unless it has an effect in which one pixel depends on others.
    pub fn picture(&mut self, list: &DrawList, size: UVec2) -> Result<Vec<u8>, RenderError> {
        let row_bytes = size.x as usize * 4;
        let mut picture = vec![0; row_bytes * size.y as usize];
        let reads_behind = !list.effects.uses.behind_readers.is_empty();
        let fits = size.max_element() <= self.device.limits().max_texture_dimension_2d;
        let is_whole = list.effects.now != FrameEffects::default() || reads_behind && fits;
        let side = if is_whole { size.max_element().max(1) } else { TILE };
        let tile = Offscreen::new(self, size.min(UVec2::splat(side)))?;
        for y in (0..size.y).step_by(side as usize) {
            for x in (0..size.x).step_by(side as usize) {
                self.draw_part(list, tile.view(), UVec2::new(x, y), tile.size())?;
                let pixels = tile.read(self)?;
                let (left, width) = (x as usize * 4, (size.x - x).min(side) as usize * 4);
                let rows = picture.chunks_mut(row_bytes).skip(y as usize);
                for (row, from) in rows.zip(pixels.chunks(tile.size().x as usize * 4)) {
                    row[left..left + width].copy_from_slice(&from[..width]);
                }
            }
        }
        Ok(picture)
    }
}

/// Converts to straight alpha. Additive light over nothing has colour but no alpha, so it is given enough to show.
fn unpremultiply(pixel: &mut [u8; 4]) {
    if pixel[3] == 255 || *pixel == [0; 4] {
        return;
    }
    let alpha = u32::from(pixel[0].max(pixel[1]).max(pixel[2]).max(pixel[3]));
    for channel in &mut pixel[..3] {
        *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha) as u8;
    }
    pixel[3] = alpha as u8;
}
