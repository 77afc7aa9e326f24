// A batch's page, and the table of frames.

// A texel for each frame, laid out by the renderer's atlas.rs.
@group(1) @binding(0) var frames: texture_2d<u32>;
@group(1) @binding(1) var page: texture_2d<f32>;
@group(1) @binding(2) var page_sampler: sampler;

const ROTATED = 0x4000000u;
const NEAREST = 0x8000000u;
const MIPMAPS = 0x10000000u;

fn frame_entry(id: u32) -> vec4u {
    return textureLoad(frames, vec2u(id & 255u, id >> 8u), 0);
}

// The position or the size in a word of a frame's entry.
fn texels(word: u32) -> vec2u {
    return vec2u(word, word >> 13u) & vec2u(0x1fffu);
}
