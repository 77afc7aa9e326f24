// What covers the screen rather than a sprite: the post pass, and the bars round the viewport.

struct Screen {
    // The viewport's left, top, right and bottom, in the target's clip space.
    viewport: vec4f,
    // The far corner of the world's picture in its texture, and the middle of the texel there.
    world: vec4f,
    // The origin and size of what this target shows, as shares of the whole viewport.
    part: vec4f,
    gain: vec3f,
    contrast: f32,
    cover: vec4f,
    saturation: f32,
    vignette: f32,
}

@group(0) @binding(0) var<uniform> screen: Screen;
@group(1) @binding(0) var world: texture_2d<f32>;
@group(1) @binding(1) var world_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) share: vec2f,
}

@vertex
fn post_vertex(@builtin(vertex_index) index: u32) -> Corner {
    let share = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0), share);
}

fn world_at(share: vec2f) -> vec4f {
    return textureSampleLevel(world, world_sampler, min(share * screen.world.xy, screen.world.zw), 0.0);
}

// Colours are premultiplied, so each constant is scaled by alpha.
fn graded(texel: vec4f) -> vec3f {
    let middle = 0.5 * texel.a;
    let rgb = (texel.rgb * screen.gain - middle) * screen.contrast + middle;
    return saturate(mix(vec3f(dot(rgb, vec3f(0.2126, 0.7152, 0.0722))), rgb, screen.saturation));
}

// Under the vignette, the flash and the fade.
fn covered(color: vec4f, share: vec2f) -> vec4f {
    let from_middle = (screen.part.xy + share * screen.part.zw) * 2.0 - 1.0;
    let rgb = color.rgb * (1.0 - screen.vignette * smoothstep(0.1, 1.0, dot(from_middle, from_middle) * 0.5));
    return vec4f(rgb, color.a) * (1.0 - screen.cover.a) + screen.cover;
}

@fragment
fn post_fragment(corner: Corner) -> @location(0) vec4f {
    let texel = world_at(corner.share);
    return covered(vec4f(graded(texel), texel.a), corner.share);
}

// A strip of ten vertices that goes round the viewport, in turn on its edge and on the target's.
@vertex
fn bars_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corner = (index >> 1u) & 3u;
    let edges = select(vec4f(-1.0, 1.0, 1.0, -1.0), screen.viewport, (index & 1u) != 0u);
    return vec4f(select(edges.xy, edges.zw, vec2(corner == 1u || corner == 2u, corner >= 2u)), 0.0, 1.0);
}

@fragment
fn bars_fragment() -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 1.0);
}
