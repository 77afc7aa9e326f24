// Copies, halves and doubles a picture, which lies at the origin of a texture that may be larger.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var source_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    // In the source's texels.
    @location(0) at: vec2f,
    @location(1) @interpolate(flat, either) extent: vec2f,
    @location(2) @interpolate(flat, either) threshold: f32,
}

// The attributes are `Reading` in the renderer's filters.rs.
@vertex
fn filter_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) span: vec2f,
    @location(1) extent: vec2f,
    @location(2) threshold: f32,
) -> Corner {
    let share = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0), share * span, extent, threshold);
}

fn tap(corner: Corner, offset: vec2f) -> vec4f {
    let uv = min(corner.at + offset, corner.extent - 0.5) / vec2f(textureDimensions(source));
    return textureSampleLevel(source, source_sampler, uv, 0.0);
}

fn four_taps(corner: Corner, reach: f32) -> vec4f {
    return 0.25 * (tap(corner, vec2f(-reach, -reach)) + tap(corner, vec2f(reach, -reach))
        + tap(corner, vec2f(-reach, reach)) + tap(corner, vec2f(reach, reach)));
}

fn bright_part(corner: Corner, offset: vec2f) -> vec3f {
    let rgb = tap(corner, offset).rgb;
    let over = max(rgb.r, max(rgb.g, rgb.b)) - corner.threshold;
    return rgb * smoothstep(0.0, 1.0, over / max(1.0 - corner.threshold, 0.001));
}

// Halves, and keeps what is bright. Each texel meets the threshold before any is averaged, so a spark gives the same
// light wherever it lies on the coarser grid, and does not flicker as it moves.
@fragment
fn bright(corner: Corner) -> @location(0) vec4f {
    let sum = bright_part(corner, vec2f(-0.5, -0.5)) + bright_part(corner, vec2f(0.5, -0.5))
        + bright_part(corner, vec2f(-0.5, 0.5)) + bright_part(corner, vec2f(0.5, 0.5));
    return vec4f(0.25 * sum, 1.0);
}

// Halves. Bilinear taps this far out weigh four texels 1, 3, 3, 1 along each axis.
@fragment
fn down(corner: Corner) -> @location(0) vec4f {
    return four_taps(corner, 0.75);
}

// Doubles, with a filter wide enough to hide the coarser grid.
@fragment
fn up(corner: Corner) -> @location(0) vec4f {
    return four_taps(corner, 0.5);
}

// The same, to a target of 8 bits.
@fragment
fn finish(corner: Corner) -> @location(0) vec4f {
    return four_taps(corner, 0.5) + vec4f(vec3f(dither(corner.clip.xy)), 0.0);
}

@fragment
fn copy(corner: Corner) -> @location(0) vec4f {
    return tap(corner, vec2f(0.0));
}
