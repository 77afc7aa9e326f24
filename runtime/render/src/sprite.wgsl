// One instance is one sprite: a strip of four vertices, placed from its frame's entry in the table.

struct View {
    center: vec2f,
    clip_from_units: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;
// A texel for each frame, laid out by atlas.rs.
@group(1) @binding(0) var frames: texture_2d<u32>;
@group(1) @binding(1) var page: texture_2d<f32>;
@group(1) @binding(2) var page_sampler: sampler;

struct Instance {
    @location(0) placement: vec4f,
    @location(1) frame_and_rotation: u32,
    @location(2) tint: vec4f,
    @location(3) flash: vec4f,
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // The middles of the frame's outermost texels. Sampling stays within them, so no neighbour bleeds in.
    @location(1) @interpolate(flat, either) bounds: vec4f,
    @location(2) @interpolate(flat, either) multiply: vec4f,
    @location(3) @interpolate(flat, either) add: vec3f,
}

// Whole quarter turns only swap and negate, so turned tiles land exactly where upright ones do.
fn rotate(point: vec2f, rotation: u32) -> vec2f {
    let rest = rotation & 0x3fffu;
    let angle = f32(rest) * (6.283185307179586 / 65536.0);
    let turn = vec2f(cos(angle), sin(angle));
    let turned = vec2f(point.x * turn.x - point.y * turn.y, point.x * turn.y + point.y * turn.x);
    var result = select(turned, point, rest == 0u);
    result = select(result, vec2f(-result.y, result.x), (rotation & 0x4000u) != 0u);
    return select(result, -result, (rotation & 0x8000u) != 0u);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Corner {
    let id = instance.frame_and_rotation & 0x7fffu;
    let additive = (instance.frame_and_rotation & 0x8000u) != 0u;
    let frame = textureLoad(frames, vec2u(id & 255u, id >> 8u), 0);
    let origin = vec2f(f32(frame.x & 0xffffu), f32(frame.x >> 16u));
    let stored = vec2f(f32(frame.y & 0x7fffu), f32((frame.y >> 16u) & 0x7fffu));
    let rotated = (frame.y & 0x8000u) != 0u;
    let nearest = (frame.y & 0x80000000u) != 0u;

    let share = vec2f(f32(index & 1u), f32(index >> 1u));
    let from_pivot = bitcast<vec2f>(frame.zw) + share * select(stored, stored.yx, rotated);
    let position =
        instance.placement.xy + rotate(from_pivot * instance.placement.zw, instance.frame_and_rotation >> 16u);

    // Half-way between pixels, a sharp sprite is sampled right on its texels' edges. The nudge settles
    // every such tie the same way, which keeps its columns even.
    let nudge = select(0.0, 1.0 / 256.0, nearest) * vec2f(select(1.0, -1.0, rotated), 1.0);
    let texel = origin + select(share, vec2f(1.0 - share.y, share.x), rotated) * stored + nudge;
    let page_size = vec2f(textureDimensions(page));

    let tint = instance.tint;
    let flash = instance.flash;
    var corner: Corner;
    corner.clip = vec4f((position - view.center) * view.clip_from_units, 0.0, 1.0);
    corner.uv = texel / page_size;
    corner.bounds = vec4f(origin + 0.5, origin + stored - 0.5) / page_size.xyxy;
    corner.multiply = vec4f(tint.rgb * tint.a * (1.0 - flash.a), select(tint.a, 0.0, additive));
    corner.add = flash.rgb * flash.a * tint.a;
    return corner;
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    let texel = textureSampleLevel(page, page_sampler, clamp(corner.uv, corner.bounds.xy, corner.bounds.zw), 0.0);
    return texel * corner.multiply + vec4f(corner.add * texel.a, 0.0);
}
