// Draws the light map: its colour holds all points and cones, and its alpha the sun's shadows. A second target, for
// normal maps, holds how much of that light comes from the right, the left, below and above.

// The world's block of uniforms, as view.wgsl has it.
struct View {
    center: vec4f,
    others: array<vec4f, 5>,
    lighting: Lighting,
}

@group(0) @binding(0) var<uniform> view: View;
// A row of `ShadowRay`s for each light with shadows.
@group(1) @binding(0) var rays: texture_2d<u32>;

const PI = 3.141592653589793;
// A light is a fan of this many triangles.
const SECTORS = 8u;
const WIDEST_PENUMBRA = 1.0 / 12.0;

struct Targets {
    @location(0) color: vec4f,
    @location(1) directions: vec4f,
}

fn clip_of(from_center: vec2f) -> vec4f {
    let share = (from_center - view.lighting.grid.xy) / view.lighting.grid.zw;
    return vec4f(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0);
}

// The fields are those of the draw list's `DrawnLight`.
struct Light {
    @builtin(position) clip: vec4f,
    // From the light, and from where its rays start.
    @location(0) offsets: vec4f,
    @location(1) @interpolate(flat, either) color_and_radius: vec4f,
    // Its direction, and the cosines of its outer and inner angles.
    @location(2) @interpolate(flat, either) cone: vec4f,
    // Falloff, height, shadow and row.
    @location(3) @interpolate(flat, either) rest: vec4f,
    // One over its reach, and its size as a share of that, times the rays in a radian.
    @location(4) @interpolate(flat, either) fan: vec2f,
}

@vertex
fn light_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) places: vec4f,
    @location(1) color_and_radius: vec4f,
    @location(2) shape: vec4f,
    @location(3) rest: vec4f,
) -> Light {
    let is_point = shape.y > PI - 1e-4;
    let spoke = index / 3u + index % 3u / 2u;
    // A point's last spoke is its first, to the bit.
    let share = f32(select(spoke, spoke % SECTORS, is_point)) / f32(SECTORS);
    let angle = shape.x + shape.y * (2.0 * share - 1.0);
    let rim = select(color_and_radius.w / cos(shape.y / f32(SECTORS)), 0.0, index % 3u == 0u);
    let offset = vec2f(cos(angle), sin(angle)) * rim;

    var light: Light;
    light.clip = clip_of(places.xy - view.center.xy + offset);
    light.offsets = vec4f(offset, offset - places.zw);
    light.color_and_radius = color_and_radius;
    light.cone = vec4f(cos(shape.x), sin(shape.x), select(cos(shape.yz), vec2f(-3.0, -2.0), is_point));
    light.rest = vec4f(shape.w, rest.xyz);
    let reach = color_and_radius.w + length(places.zw);
    light.fan = vec2f(1.0, rest.w * view.lighting.sun.w / (2.0 * PI)) / reach;
    return light;
}

// How much light is left on one ray at a share of its length. The simulation's fan.rs derives it.
fn along_ray(light: Light, ray: u32, distance: f32) -> f32 {
    let words = textureLoad(rays, vec2u(ray, u32(light.rest.w + 0.5)), 0);
    let distances = max(vec4f(words & vec4u(0xffffu)) / 65535.0, vec4f(1e-5));
    let others = vec4f(words >> vec4u(16u));
    let near = distances.x;
    let into = saturate((distance - near) / max(others.x / 65535.0 - near, 1e-5));
    let widths = light.fan.y * (1.0 / distances.yzw - 1.0 / clamp(distance, 1e-5, near));
    let clear = saturate((others.yzw + 0.5) / 256.0 / clamp(widths, vec3f(1e-4), vec3f(WIDEST_PENUMBRA * view.lighting.sun.w)));
    return (1.0 - into * into) * smoothstep(0.0, 1.0, min(clear.x, min(clear.y, clear.z)));
}

fn light_at(light: Light) -> vec3f {
    let offset = light.offsets.xy;
    let distance = max(length(offset), 1e-4);
    let share = distance / light.color_and_radius.w;
    var strength = select(0.0, pow(max(1.0 - share * share, 1e-6), light.rest.x), share < 1.0);
    let within = (dot(offset, light.cone.xy) / distance - light.cone.z) / max(light.cone.w - light.cone.z, 1e-5);
    strength *= smoothstep(0.0, 1.0, within);
    if light.rest.z > 0.0 && strength > 0.0 {
        let way = light.offsets.zw;
        let count = u32(view.lighting.sun.w);
        let place = (atan2(way.y, select(way.x, 1e-6, way.x == 0.0)) / (2.0 * PI) + 1.0) * f32(count);
        let first = u32(place) % count;
        let along = length(way) * light.fan.x;
        let left = mix(along_ray(light, first, along), along_ray(light, (first + 1u) % count, along), fract(place));
        strength *= mix(1.0, left, light.rest.z);
    }
    return light.color_and_radius.rgb * strength;
}

// Moves it by less than half of a step either way, which breaks up bands and leaves no light as none.
fn dithered(light: vec3f, texel: vec2f) -> vec4f {
    let noise = fract(dot(floor(texel), vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(encoded(vec4f(light, 0.0)).rgb + noise * (0.9 / 255.0), 0.0);
}

@fragment
fn light_fragment(light: Light) -> @location(0) vec4f {
    return dithered(light_at(light), light.clip.xy);
}

@fragment
fn directed_light_fragment(light: Light) -> Targets {
    let color = light_at(light);
    let toward = normalize(vec3f(-light.offsets.xy, light.rest.y)).xy * dot(color, vec3f(1.0 / 3.0));
    return Targets(dithered(color, light.clip.xy), encoded(max(vec4f(toward, -toward).xzyw, vec4f(0.0))));
}

// Places are measured across the sun's light and along it.
struct Shadow {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
    @location(1) @interpolate(flat, either) ends: vec4f,
}

// One instance is one edge that faces away from the sun: a strip of four vertices round its shadow.
@vertex
fn shadow_vertex(@builtin(vertex_index) index: u32, @location(0) edge: vec4f) -> Shadow {
    let reach = length(view.lighting.sun_way.zw);
    let along = view.lighting.sun_way.zw / reach;
    let axes = mat2x2f(vec2f(-along.y, along.x), along);
    let ends = vec4f((edge.xy - view.center.xy) * axes, (edge.zw - view.center.xy) * axes);
    let texel = view.lighting.texel.x;
    let blur = texel + view.lighting.blocked_sun.w * (reach + abs(ends.y - ends.w));
    let least = min(ends.xy, ends.zw) - vec2f(blur, texel);
    let most = max(ends.xy, ends.zw) + vec2f(blur, reach);
    let place = select(least, most, vec2((index & 1u) != 0u, index >= 2u));
    return Shadow(clip_of(axes * place), place, ends);
}

// The share of the sun that one edge hides. Two edges work out the same blur at the end that they share, so their
// shares add up with no seam.
fn hidden_by(shadow: Shadow) -> vec4f {
    let texel = view.lighting.texel.x;
    let widths = 0.5 * texel + view.lighting.blocked_sun.w * max(shadow.place.y - shadow.ends.yw, vec2f(0.0));
    let past = smoothstep(vec2f(-1.0), vec2f(1.0), (shadow.place.x - shadow.ends.xz) / widths);
    let share = saturate((shadow.place.x - shadow.ends.x) / max(shadow.ends.z - shadow.ends.x, 1e-4));
    let behind = shadow.place.y - mix(shadow.ends.y, shadow.ends.w, share);
    let ending = smoothstep(0.6, 1.0, behind / length(view.lighting.sun_way.zw));
    return vec4f(0.0, 0.0, 0.0, saturate(past.x - past.y) * saturate(behind / texel + 0.5) * (1.0 - ending));
}

@fragment
fn shadow_fragment(shadow: Shadow) -> @location(0) vec4f {
    return hidden_by(shadow);
}

@fragment
fn directed_shadow_fragment(shadow: Shadow) -> Targets {
    return Targets(hidden_by(shadow), vec4f(0.0));
}
