//! Makes a texture, or says that it is too large.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use crate::RenderError;

pub(crate) fn texture(
    device: &wgpu::Device,
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> Result<wgpu::Texture, RenderError> {
    texture_with_levels(device, size, 1, format, usage)
}

pub(crate) fn texture_with_levels(
    device: &wgpu::Device,
    size: UVec2,
    mip_level_count: u32,
    format: TextureFormat,
    usage: TextureUsages,
) -> Result<wgpu::Texture, RenderError> {
    let limit = device.limits().max_texture_dimension_2d;
    if size.max_element() > limit {
        return Err(RenderError::TooLarge { size, limit });
    }
    Ok(device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x.max(1), height: size.y.max(1), depth_or_array_layers: 1 },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }))
}
