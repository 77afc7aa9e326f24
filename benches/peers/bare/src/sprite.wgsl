// One instance is one sprite: a strip of four vertices. The sheet is a row of one-texel frames.

@group(0) @binding(0) var sheet: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) frame: u32,
    @location(1) @interpolate(flat, either) tint: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) position: vec2f,
    @location(1) look: vec4u,
    @location(2) tint: vec4f,
) -> Corner {
    let offset = (vec2f(f32(index & 1u), f32(index >> 1u)) - 0.5) * vec2f(look.xy) / 16.0;
    let angle = f32(look.w) * (6.283185307179586 / 65536.0);
    let turn = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle));
    let clip = (position + turn * offset) / vec2f(80.0, -60.0) + vec2f(-1.0, 1.0);
    return Corner(vec4f(clip, 0.0, 1.0), look.z, vec4f(tint.rgb * tint.a, tint.a));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return textureLoad(sheet, vec2u(corner.frame, 0u), 0) * corner.tint;
}
