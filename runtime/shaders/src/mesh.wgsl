// Triangles, with smooth outlines and pictures that repeat. The draw list's `Vertex` explains the numbers.

const COVERAGE = 7u;
const COVERS_BOX = 1u;
const COVERS_CAPSULE = 2u;
const COVERS_RING = 3u;
const COVERS_ARC = 4u;
const COVERS_ROUND_ARC = 5u;
const COVERS_CORNER = 6u;
const MESH_TEXTURED = 8u;
const MESH_REPEATS = vec2u(16u, 32u);
const MESH_ADDITIVE = 64u;
const MESH_TAPERS = 128u;
const MESH_FLASHES = 256u;
const MESH_GLOW_SHIFT = 9u;

// The most samples along the side of a picture that is squeezed more than the other.
const MESH_TAPS = 8.0;

struct Vertex {
    @location(0) position: vec2f,
    @location(1) uv: vec2f,
    @location(2) edge: vec4f,
    @location(3) color: vec4f,
    @location(4) frame_and_style: u32,
    @location(5) period: u32,
    @location(6) block: u32,
}

@vertex
fn vertex(input: Vertex) -> Corner {
    let style = input.frame_and_style >> 16u;
    var corner: Corner;
    corner.clip = vec4f((input.position - view.center) * view.clip_from_units, 0.0, 1.0);
    corner.uv = input.uv;
    let id = input.frame_and_style & 0xffffu;
    corner.frame = frame_entry(id).xy;
    corner.multiply = vec4f(input.color.rgb, f32((style & MESH_ADDITIVE) == 0u)) * input.color.a;
    corner.opacity = input.color.a;
    corner.edge = input.edge;
    if (style & MESH_FLASHES) != 0u {
        corner.multiply = vec4f(corner.multiply.rgb * (1.0 - input.edge.a), corner.multiply.a);
        corner.edge = vec4f(input.edge.rgb * input.edge.a * input.color.a, 0.0);
    }
    let period = vec2f(vec2u(input.period & 0xffffu, input.period >> 16u));
    let pixels = max(covered_pixels(id, corner.frame), vec2f(1e-6));
    let gap = max(select(period, period.yx, (corner.frame.x & ROTATED) != 0u) / pixels - 1.0, vec2f(0.0));
    corner.style = vec3u(style, bitcast<vec2u>(gap));
#if SHADED
    corner = with_block(corner, input.block, input.position - view.center, input.uv);
#endif
#if LIT
    corner.light = light_at(corner.clip, f32(style >> MESH_GLOW_SHIFT) / 127.0);
#endif
    return corner;
}

// How the uv, and the point of the shape's space, change from one pixel to the next: to the right in xy, and down in zw.
var<private> mesh_uv_steps: vec4f;
var<private> mesh_point_steps: vec4f;

// Takes the derivatives, which only code that every fragment runs can do, so that the rest may branch freely.
fn measured(given: Corner) -> Corner {
    var corner = given;
    let weight = select(1.0, max(given.edge.z, 1e-6), (given.style.x & MESH_TAPERS) != 0u);
    corner.uv.y /= weight;
#if SHADED
    // A block with no area of its own has the uv there.
    corner.shares = vec4f(corner.uv, select(given.shares.zw, corner.uv, all(given.shares.zw == given.shares.xy)));
#endif
    mesh_uv_steps = vec4f(dpdx(corner.uv), dpdy(corner.uv));
    mesh_point_steps = vec4f(dpdx(given.edge.xy), dpdy(given.edge.xy));
    return corner;
}

// The share of a pixel that is inside a straight edge, if its middle is `depth` inside. `normal` is of unit length.
fn inside_edge(depth: f32, normal: vec2f) -> f32 {
    let pixel = length(vec2f(dot(normal, mesh_point_steps.xy), dot(normal, mesh_point_steps.zw)));
    return saturate(depth / max(pixel, 1e-12) + 0.5);
}

// The share that is from `low` to `high` along `normal`. A band that is thinner than a pixel gets fainter, and the
// pixels across it always add up to its width.
fn inside_band(at: f32, low: f32, high: f32, normal: vec2f) -> f32 {
    return inside_edge(high - at, normal) - inside_edge(low - at, normal);
}

// The share that is from `low` to `high` away from the origin.
fn inside_ring(point: vec2f, low: f32, high: f32) -> f32 {
    let distance = length(point);
    return inside_band(distance, low, high, select(vec2f(1.0, 0.0), point / distance, distance > 1e-12));
}

fn inside_arc(point: vec2f, inner: f32, tangent: f32, is_round: bool) -> f32 {
    // The direction of the nearer end, and how far inside each of the two ends the point is.
    let side = select(-1.0, 1.0, point.y >= 0.0);
    let end = vec2f(1.0 - tangent * tangent, 2.0 * tangent * side) / (1.0 + tangent * tangent);
    let near_normal = vec2f(end.y, -end.x) * side;
    let far_normal = vec2f(end.y, end.x) * side;
    let depth = dot(point, near_normal);
    let ring = inside_ring(point, inner, 1.0);
    if is_round {
        let half = 0.5 * (1.0 - inner);
        return select(inside_ring(point - end * (1.0 - half), -half, half), ring, depth >= 0.0);
    }
    // Where the wedge, or the gap that it leaves, is narrow, both ends can cross one pixel.
    let near = inside_edge(depth, near_normal);
    let both = near + inside_edge(dot(point, far_normal), far_normal) - f32(end.x > 0.0);
    return ring * select(near, saturate(both), abs(end.x) > 0.7);
}

// How much of a fragment's pixel its shape covers.
fn coverage(corner: Corner) -> f32 {
    let kind = corner.style.x & COVERAGE;
    let point = corner.edge.xy;
    let z = corner.edge.z;
    let w = corner.edge.w;
    if kind == COVERS_BOX {
        return inside_band(point.x, -z, z, vec2f(1.0, 0.0)) * inside_band(point.y, -w, w, vec2f(0.0, 1.0));
    } else if kind == COVERS_CAPSULE {
        return inside_ring(vec2f(point.x, point.y - clamp(point.y, -w, w)), -z, z);
    } else if kind == COVERS_RING {
        return inside_ring(point, z, 1.0);
    } else if kind == COVERS_ARC || kind == COVERS_ROUND_ARC {
        return inside_arc(point, z, w, kind == COVERS_ROUND_ARC);
    } else if kind == COVERS_CORNER {
        if min(point.x, point.y) > 0.0 {
            return inside_ring(point, z - w, z);
        }
        let normal = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), point.x > point.y);
        return inside_band(dot(point, normal), z - w, z, normal);
    }
    return 1.0;
}

// A frame's picture, as it lies on the page.
struct MeshPicture {
    frame: vec2u,
    repeats: vec2<bool>,
    // The clear margin between two copies, as a share of what is stored.
    gap: vec2f,
    // It is read from the page of normals and glow.
    is_surface: bool,
}

fn mesh_sample(picture: MeshPicture, texel: vec2f, level: u32) -> vec4f {
    let uv = texel / vec2f(textureDimensions(page) >> vec2u(level));
#if LIT
    if picture.is_surface {
        return textureSampleLevel(page_surface, page_sampler, uv, f32(level));
    }
#endif
    return page_color(picture.frame, textureSampleLevel(page, page_sampler, uv, f32(level)));
}

// One level of the picture, where mipmaps.rs put it. No sample leaves the frame, so no neighbour on the page bleeds in.
// Within half a texel of a side that repeats, the rest of the filter's weight goes to the opposite side.
fn mesh_level(picture: MeshPicture, share: vec2f, level: u32) -> vec4f {
    let first = vec2f(texels(picture.frame.x) >> vec2u(level));
    let size = vec2f(texels(picture.frame.y) >> vec2u(level));
    let is_sharp = (picture.frame.x & NEAREST) != 0u;
    // The nudge settles a sharp picture's ties between texels all the same way.
    let nudged = share + select(0.0, 1.0 / 256.0, is_sharp) / size;
    let period = 1.0 + picture.gap;
    let at = select(nudged, nudged - period * floor((nudged + 0.5 * picture.gap) / period), picture.repeats) * size;
    let own = clamp(at, vec2f(0.5), size - 0.5);
    let past = select(abs(at - own), floor(abs(at - own) + 0.499), is_sharp);

    // It fades out past a side where it has been trimmed, and past one where its next copy fades in.
    let open = vec4f((vec4u(picture.frame.y) >> vec4u(26u, 27u, 28u, 29u)) & vec4u(1u));
    let kept = 1.0 - saturate(past) * max(select(open.xy, open.zw, at > own), vec2f(picture.repeats));
    var color = mesh_sample(picture, first + own, level) * (kept.x * kept.y);
    let wrapped = select(vec2f(0.0), saturate(past - picture.gap * size), picture.repeats);
    if wrapped.x + wrapped.y > 0.0 {
        let other = size - own;
        color += mesh_sample(picture, first + vec2f(other.x, own.y), level) * (wrapped.x * kept.y)
            + mesh_sample(picture, first + vec2f(own.x, other.y), level) * (kept.x * wrapped.y)
            + mesh_sample(picture, first + other, level) * (wrapped.x * wrapped.y);
    }
    return color;
}

// It chooses levels and taps as quad.wgsl does, for each fragment.
fn mesh_filtered(corner: Corner, uv: vec2f, is_surface: bool) -> vec4f {
    let rotated = (corner.frame.x & ROTATED) != 0u;
    let stored = vec2f(texels(corner.frame.y));
    let repeats = (vec2u(corner.style.x) & MESH_REPEATS) != vec2u(0u);
    let gap = bitcast<vec2f>(corner.style.yz);
    let picture = MeshPicture(corner.frame, select(repeats, repeats.yx, rotated), gap, is_surface);
    let share = select(uv, vec2f(1.0 - uv.y, uv.x), rotated);

    let under = vec2f(length(mesh_uv_steps.xz), length(mesh_uv_steps.yw));
    var footprint = clamp(select(under, under.yx, rotated) * stored, vec2f(1.0), stored);
    if (corner.frame.x & MIPMAPS) == 0u || max(footprint.x, footprint.y) <= 1.01 {
        footprint = vec2f(1.0);
    }
    let least = min(min(footprint.x, footprint.y), coarsest_texel(corner.frame));
    let level = (bitcast<u32>(least) >> 23u) - 127u;
    let size = texels(corner.frame.y) >> vec2u(level);
    let fraction = select(0.0, least / f32(1u << level) - 1.0, min(size.x, size.y) > 1u);
    let taps = clamp(ceil(max(footprint.x, footprint.y) / least - 0.01), 1.0, MESH_TAPS);
    let stride = (footprint - least) / stored / max(taps - 1.0, 1.0);
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < taps; tap += 1.0) {
        let place = share + (tap - 0.5 * (taps - 1.0)) * stride;
        var color = mesh_level(picture, place, level);
        if fraction > 0.0 {
            color = mix(color, mesh_level(picture, place, level + 1u), fraction);
        }
        sum += color;
    }
    return sum / taps;
}

// The picture's premultiplied colour at any uv.
fn mesh_texel(corner: Corner, uv: vec2f) -> vec4f {
    if (corner.style.x & MESH_TEXTURED) == 0u {
        return vec4f(1.0);
    }
    return mesh_filtered(corner, uv, false);
}

fn texel_at(corner: Corner) -> vec4f {
    return mesh_texel(corner, corner.uv);
}

// What a flash adds to an opaque texel.
fn mesh_flash(corner: Corner) -> vec3f {
    return select(vec3f(0.0), corner.edge.rgb, (corner.style.x & MESH_FLASHES) != 0u);
}

// What a fragment draws with no material and no light, before its coverage.
fn plain_color(corner: Corner) -> vec4f {
    let texel = texel_at(corner);
    return texel * corner.multiply + vec4f(mesh_flash(corner) * texel.a, 0.0);
}
