// The post pass with shock waves, bloom and colour tables. It follows post.wgsl, whose parts it uses.

struct Wave {
    // From the middle of the view.
    center: vec2f,
    radius: f32,
    half_width: f32,
    @size(16) strength: f32,
}

// As `ColorTable` in the draw list.
struct Table {
    origin: vec2f,
    across: vec2f,
    down: vec2f,
    steps: f32,
    columns: f32,
    @size(16) weight: f32,
}

struct Effects {
    view_size: vec2f,
    wave_count: u32,
    bloom_strength: f32,
    // As `screen.world`, for the bloom's texture.
    bloom: vec4f,
    tables: array<Table, 2>,
    waves: array<Wave, 8>,
}

@group(0) @binding(1) var<uniform> effects: Effects;
@group(0) @binding(2) var bloom: texture_2d<f32>;
@group(2) @binding(1) var first_page: texture_2d<f32>;
@group(3) @binding(1) var second_page: texture_2d<f32>;

struct FullCorner {
    @builtin(position) clip: vec4f,
    @location(0) share: vec2f,
    // 1 for each table whose green rises upwards.
    @location(1) @interpolate(flat, either) flipped: vec2f,
}

// The colour at `red_green` in the square for one step of blue.
fn in_square(page: texture_2d<f32>, table: Table, blue: f32, red_green: vec2f) -> vec3f {
    let row = floor((blue + 0.5) / table.columns);
    let at = vec2f(blue - row * table.columns, row) * table.steps + 0.5 + red_green * (table.steps - 1.0);
    let texel = table.origin + at.x * table.across + at.y * table.down;
    return textureSampleLevel(page, world_sampler, texel / vec2f(textureDimensions(page)), 0.0).rgb;
}

// Tools disagree on which way green runs. More red and more green both brighten, or in a negative both darken. So a
// table that brightens to the right and darkens downwards has its green upwards.
fn is_flipped(page: texture_2d<f32>, table: Table) -> f32 {
    let blue = floor(table.steps * 0.5);
    let across = in_square(page, table, blue, vec2f(1.0, 0.5)) - in_square(page, table, blue, vec2f(0.0, 0.5));
    let down = in_square(page, table, blue, vec2f(0.5, 1.0)) - in_square(page, table, blue, vec2f(0.5, 0.0));
    return f32(dot(across, vec3f(1.0)) * dot(down, vec3f(1.0)) < -0.001);
}

// How far a table moves a colour.
fn table_change(page: texture_2d<f32>, table: Table, flipped: f32, rgb: vec3f) -> vec3f {
    if table.weight == 0.0 {
        return vec3f(0.0);
    }
    let red_green = vec2f(rgb.r, abs(flipped - rgb.g));
    let blue = rgb.b * (table.steps - 1.0);
    let lower = min(floor(blue), table.steps - 2.0);
    let below = in_square(page, table, lower, red_green);
    return (mix(below, in_square(page, table, lower + 1.0, red_green), blue - lower) - rgb) * table.weight;
}

// Where the picture is read, for the pixel at `share`.
fn bent(share: vec2f) -> vec2f {
    let here = (screen.part.xy + share * screen.part.zw - 0.5) * effects.view_size;
    var shift = vec2f(0.0);
    for (var nth = 0u; nth < effects.wave_count; nth++) {
        let wave = effects.waves[nth];
        let away = here - wave.center;
        let far = length(away);
        let x = clamp((far - wave.radius) / wave.half_width, -1.0, 1.0);
        // x (1 - x²)² meets the picture with no crease at both rims, and its peak is 1 / 3.494. Within a half width
        // of the centre the push dies away, since it has no direction there.
        shift += away / max(far, wave.half_width) * (wave.strength * 3.494 * x * (1.0 - x * x) * (1.0 - x * x));
    }
    return share - shift / (effects.view_size * screen.part.zw);
}

@vertex
fn full_vertex(@builtin(vertex_index) index: u32) -> FullCorner {
    let share = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    let flipped = vec2f(is_flipped(first_page, effects.tables[0]), is_flipped(second_page, effects.tables[1]));
    return FullCorner(vec4f(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0), share, flipped);
}

@fragment
fn full_fragment(corner: FullCorner) -> @location(0) vec4f {
    let share = bent(corner.share);
    var texel = world_at(share);
    var noise = 0.0;
    if effects.bloom_strength > 0.0 {
        let glow = textureSampleLevel(bloom, world_sampler, min(share * effects.bloom.xy, effects.bloom.zw), 0.0);
        // A screen blend adds in the dark, and leaves detail in what is bright already.
        texel = vec4f(mix(texel.rgb, vec3f(1.0), saturate(glow.rgb * effects.bloom_strength)), texel.a);
        noise = dither(corner.clip.xy);
    }
    var rgb = graded(texel);
    let straight = saturate(rgb / max(texel.a, 1.0 / 255.0));
    rgb += texel.a * (table_change(first_page, effects.tables[0], corner.flipped.x, straight)
        + table_change(second_page, effects.tables[1], corner.flipped.y, straight));
    return covered(vec4f(rgb, texel.a), corner.share) + vec4f(vec3f(noise), 0.0);
}
