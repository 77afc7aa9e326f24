// Hands each pixel of the whole picture to a material.

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var source_sampler: sampler;
@group(2) @binding(0) var left_scene: texture_2d<f32>;
@group(2) @binding(1) var left_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    // From the view's centre.
    @location(0) place: vec2f,
    @location(1) @interpolate(flat, either) block: u32,
    @location(2) @interpolate(flat, either) parameters_a: vec4f,
    @location(3) @interpolate(flat, either) parameters_b: vec4f,
    @location(4) @interpolate(flat, either) parameters_c: vec4f,
    @location(5) @interpolate(flat, either) parameters_d: vec4f,
}

// One triangle covers the viewport. Its first vertex is four times its block.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let clip = vec2f(f32(index & 1u), f32((index >> 1u) & 1u)) * 4.0 - 1.0;
    let block = index >> 2u;
    return Corner(
        vec4f(clip, 0.0, 1.0),
        clip / view.clip_from_units,
        block,
        block_floats(block, 0u),
        block_floats(block, 1u),
        block_floats(block, 2u),
        block_floats(block, 3u),
    );
}

fn picture(uv: vec2f) -> Color {
    return straight(textureSampleLevel(source, source_sampler, behind_uv(uv), 0.0));
}

fn untinted(uv: vec2f) -> Color {
    return picture(uv);
}

fn tinted(color: Color) -> Color {
    return color;
}

fn behind(screen: vec2f) -> Color {
    return picture(screen);
}

fn previous(uv: vec2f) -> Color {
    let map = view.previous_from_screen;
    let inset = 0.5 / vec2f(textureDimensions(left_scene));
    let within = clamp(uv * map.xy, inset, map.xy - inset) + map.zw;
    return straight(textureSampleLevel(left_scene, left_sampler, within, 0.0));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    var pixel = pixel_at(corner.place, corner.block);
    pixel.uv = pixel.screen;
    pixel.area = pixel.screen;
    pixel.size = 1.0 / view.screen_from_units.xy;
    pixel.texel = view.units_per_pixel * view.screen_from_units.xy;
    pixel.color = picture(pixel.uv);
    let given = tl_run(pixel, corner.parameters_a, corner.parameters_b, corner.parameters_c, corner.parameters_d);
    return premultiplied(given);
}
