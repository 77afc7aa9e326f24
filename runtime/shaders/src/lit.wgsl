// Lights a fragment from the light map, with its page's normals and glow.

@group(0) @binding(1) var light_map: texture_2d<f32>;
@group(0) @binding(2) var light_directions: texture_2d<f32>;
#if SHADED
#else
@group(0) @binding(5) var smooth_sampler: sampler;
#endif
// Laid out as the page is. The pack's `PageVersion::surface` says what it holds.
@group(1) @binding(3) var page_surface: texture_2d<f32>;

const HAS_SURFACE = 0x20000000u;
// How much brighter a slope is that faces a low light.
const RELIEF = 1.5;

// A corner's `light`: its place on the light map, and its glow.
fn light_at(clip: vec4f, glow: f32) -> vec3f {
    return vec3f(clip.xy * view.lighting.map_from_clip.xy + view.lighting.map_from_clip.zw, glow);
}

#if MESH
fn surface_at(corner: Corner) -> vec4f {
    if (corner.style.x & MESH_TEXTURED) == 0u {
        return vec4f(0.0);
    }
    return mesh_filtered(corner, corner.uv, true);
}

// Where the picture's right and up point in the world.
fn surface_axes(corner: Corner) -> vec4f {
    let right = mesh_uv_steps.xz;
    let up = -mesh_uv_steps.yw;
    return vec4f(right / max(length(right), 1e-12), up / max(length(up), 1e-12));
}
#else
fn surface_axes(corner: Corner) -> vec4f {
    return corner.axes;
}

// What the draw list's `with_glow` put in a flash.
fn glow_in(flash: vec4f) -> f32 {
    return dot(vec3f(vec3u(flash.rgb * 255.0 + 0.5) & vec3u(3u)), vec3f(16.0, 4.0, 1.0)) / 63.0;
}

// A corner's `axes`: where its picture's right and up point in the world.
fn axes_of(instance: Instance) -> vec4f {
    let right = rotate(vec2f(1.0, 0.0), instance.frame_and_rotation >> 16u);
    let signs = sign(instance.placement.zw);
    return vec4f(right * signs.x, vec2f(right.y, -right.x) * signs.y);
}

fn surface_level(frame: vec2u, share: vec2f, level: u32) -> vec4f {
    let size = vec2f(texels(frame.y) >> vec2u(level));
    let texel = vec2f(texels(frame.x) >> vec2u(level)) + clamp(share * size, vec2f(0.5), size - 0.5);
    let uv = texel / vec2f(textureDimensions(page_surface) >> vec2u(level));
    return textureSampleLevel(page_surface, page_sampler, uv, f32(level));
}

fn surface_at(corner: Corner) -> vec4f {
    if corner.taps == 0.0 {
        return textureSampleLevel(page_surface, page_sampler, clamp(corner.uv, corner.sampling.xy, corner.sampling.zw), 0.0);
    }
    let level = corner.sampling.z;
    let finer = surface_level(corner.frame, corner.uv, u32(level));
    return mix(finer, surface_level(corner.frame, corner.uv, u32(ceil(level))), fract(level));
}
#endif

// What a slope makes of the light that a flat surface gets. `toward` is the part along the screen of the way to it.
fn relief(slope: vec2f, toward: vec2f) -> f32 {
    return max(sqrt(saturate(1.0 - dot(slope, slope))) + RELIEF * dot(slope, toward), 0.0);
}

fn lit_color(color: vec4f, corner: Corner) -> vec4f {
    let map = textureSampleLevel(light_map, smooth_sampler, corner.light.xy, 0.0) * view.lighting.ambient.w;
    var lamps = decoded(map).rgb;
    var sun = view.lighting.sun.rgb - view.lighting.blocked_sun.rgb * map.a;
    var glow = corner.light.z;
    var flash = vec3f(0.0);
    if (corner.frame.x & HAS_SURFACE) != 0u {
        let surface = surface_at(corner);
        let normal = (surface.rg * 255.0 - surface.a * 128.0) / 127.0;
        let axes = surface_axes(corner);
        let slope = normal.x * axes.xy + normal.y * axes.zw;
        let sides = decoded(textureSampleLevel(light_directions, smooth_sampler, corner.light.xy, 0.0));
        let toward = (sides.xz - sides.yw) / max(dot(lamps, vec3f(1.0 / 3.0)), 1e-3);
        lamps *= relief(slope, toward / max(length(toward), 1.0));
        sun *= relief(slope, view.lighting.sun_way.xy);
        glow = max(glow, surface.b);
    }
#if MESH
    flash = min(mesh_flash(corner) * (color.a / max(corner.multiply.a, 1e-3)), color.rgb);
#else
    flash = min(corner.add * (color.a / max(corner.multiply.a, 1e-3)), color.rgb);
#endif
    let falling = view.lighting.ambient.rgb + lamps + sun;
    let light = mix(falling, max(falling, vec3f(1.0)), glow);
    // No brighter than white at its own opacity, or a soft edge would shine as a rim.
    let lit = min((color.rgb - flash) * light + flash, max(color.rgb, vec3f(color.a)));
    // What has no alpha is itself light.
    return select(vec4f(lit, color.a), color, color.a == 0.0);
}
