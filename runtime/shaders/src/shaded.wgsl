// Hands a batch's fragment to a material, and masks what that gives.

@group(0) @binding(3) var behind_texture: texture_2d<f32>;
@group(0) @binding(5) var smooth_sampler: sampler;
#if MASK_PAGE
@group(2) @binding(1) var mask_page: texture_2d<f32>;
@group(2) @binding(2) var mask_sampler: sampler;
#endif

// The shapes of `BlockMask`.
const MASK_FRAME = 1u;
const MASK_BOX = 2u;

// The fragment that is being shaded, for the functions that a material calls.
var<private> shaded: Corner;

// Adds a corner's block to it. `position` is from the view's centre.
fn with_block(plain: Corner, block: u32, position: vec2f, uv: vec2f) -> Corner {
    var corner = plain;
    corner.parameters_a = block_floats(block, 0u);
    corner.parameters_b = block_floats(block, 1u);
    corner.parameters_c = block_floats(block, 2u);
    corner.parameters_d = block_floats(block, 3u);
    let axes = block_floats(block, 4u);
    let world = position + view.center;
    let area = axes.xy * world.x + axes.zw * world.y + block_floats(block, 5u).xy;
    corner.shares = vec4f(uv, select(area, uv, all(axes == vec4f(0.0))));
    corner.place = vec4f(position, 0.0, 0.0);
    corner.details.z = block | (block_words(block, 6u).w << 24u);
    return corner;
}

#if MESH
fn opacity() -> f32 {
    return shaded.opacity;
}

fn picture_color(uv: vec2f) -> vec4f {
    return mesh_texel(shaded, uv);
}

// A mesh has no one scale, so it is measured from how the position and the picture change across the pixel.
fn picture_size() -> vec2f {
    let across = vec4f(dpdx(shaded.place.xy), dpdx(shaded.shares.xy));
    let down = vec4f(dpdy(shaded.place.xy), dpdy(shaded.shares.xy));
    let sides = vec2f(length(across.xy * down.w - down.xy * across.w), length(down.xy * across.z - across.xy * down.z));
    return max(sides / max(abs(across.z * down.w - down.z * across.w), 1e-20), vec2f(1e-6));
}

fn picture_texels() -> vec2f {
    return max(stored_size(shaded.frame), vec2f(1.0));
}
#else
// The world units that one texel of a quad covers, upright.
fn texel_size(instance: Instance, frame: vec2u) -> vec2f {
    let density = texel_density(instance.frame_and_rotation & 0xffffu, frame);
    return abs(instance.placement.zw) / select(density, density.yx, (frame.x & ROTATED) != 0u);
}

// How far a quad's corner moves, as a share of its frame on the page. A material may draw where the picture is clear, so
// the quad takes back what was trimmed, and then grows by the block's reach.
fn growth(upright: vec2f, instance: Instance, frame: vec2u) -> vec2f {
    let whole = whole_frame(instance.frame_and_rotation & 0xffffu);
    let stored = max(stored_size(frame), vec2f(1.0));
    let margin = block_floats(instance.block, 5u).z / max(texel_size(instance, frame), vec2f(1e-6));
    let before = halves(whole.x);
    let grown = select(-before - margin, halves(whole.y) - before - stored + margin, upright > vec2f(0.5)) / stored;
    return select(grown, vec2f(-grown.y, grown.x), (frame.x & ROTATED) != 0u);
}

// `share` is of the frame as it lies on the page.
fn shaded_corner(plain: Corner, instance: Instance, position: vec2f, share: vec2f) -> Corner {
    let whole = whole_frame(instance.frame_and_rotation & 0xffffu);
    let upright = select(share, vec2f(share.y, 1.0 - share.x), (plain.frame.x & ROTATED) != 0u);
    let uv = (upright * stored_size(plain.frame) + halves(whole.x)) / halves(whole.y);
    var corner = with_block(plain, instance.block, position, uv);
    corner.place = vec4f(position, max(halves(whole.y) * texel_size(instance, plain.frame), vec2f(1e-6)));
    corner.details = vec4u(whole, corner.details.z, bitcast<u32>(instance.tint.a));
    return corner;
}

fn opacity() -> f32 {
    return bitcast<f32>(shaded.details.w);
}

fn picture_color(uv: vec2f) -> vec4f {
    let frame = shaded.frame;
    let rotated = (frame.x & ROTATED) != 0u;
    let upright = (uv * picture_texels() - halves(shaded.details.x)) / max(stored_size(frame), vec2f(1.0));
    let share = select(upright, vec2f(1.0 - upright.y, upright.x), rotated);
    // With taps, an open side fades out by itself. The allowance keeps rounding from opening seams between tiles.
    let beyond = vec4f(-share, share - 1.0) * (1.0 - open_sides(frame) * min(shaded.taps, 1.0));
    if any(beyond > vec4f(1e-4)) {
        return vec4f(0.0);
    }
    var corner = shaded;
    let on_page = vec2f(texels(frame.x)) + share * vec2f(texels(frame.y)) + nudge_of(frame);
    corner.uv = select(on_page / vec2f(textureDimensions(page)), share, corner.taps > 0.0);
    return texel_at(corner);
}

fn picture_size() -> vec2f {
    return shaded.place.zw;
}

fn picture_texels() -> vec2f {
    return halves(shaded.details.y);
}
#endif

/// The picture's colour at any `uv`, with no tint or flash. It is clear outside the picture.
fn untinted(uv: vec2f) -> Color {
    return straight(picture_color(uv));
}

/// Gives a colour the picture's tint and flash.
fn tinted(color: Color) -> Color {
#if MESH
    return Color((color.rgb * shaded.multiply.rgb + mesh_flash(shaded)) / max(opacity(), 1e-6), color.a);
#else
    return Color((color.rgb * shaded.multiply.rgb + shaded.add) / max(opacity(), 1e-6), color.a);
#endif
}

/// The picture's colour at any `uv`, as `pixel.color` is at `pixel.uv`. It is clear outside the picture.
fn picture(uv: vec2f) -> Color {
    return tinted(untinted(uv));
}

/// What has been drawn so far, at a place on the screen such as `pixel.screen`.
fn behind(screen: vec2f) -> Color {
    return straight(textureSampleLevel(behind_texture, smooth_sampler, behind_uv(screen), 0.0));
}

/// In a transition, the picture of the scene that is being left. It is clear on anything but the whole screen.
fn previous(uv: vec2f) -> Color {
    return Color(0.0);
}

// How much of a fragment its mask lets through. `across` and `down` are the world's steps from one pixel to the next.
fn mask_cover(shape: u32, block: u32, world: vec2f, across: vec2f, down: vec2f) -> f32 {
    let axes = block_floats(block, 7u);
    let to_mask = mat2x2f(axes.xy, axes.zw);
    let at = to_mask * world + block_floats(block, 8u).xy;
    let half = max(block_floats(block, 8u).zw, vec2f(1e-6));
    let rest = block_words(block, 9u);
    var cover = 0.0;
    if shape == MASK_FRAME {
#if MASK_PAGE
        if all(abs(at) <= half) {
            cover = texture_color(Texture(rest.x, MASK_SLOT), 0.5 + 0.5 * at / half, false).a;
        }
#endif
    } else {
        // The distance past the edge, and the way in which that grows.
        var past: f32;
        var outward: vec2f;
        if shape == MASK_BOX {
            let radius = min(bitcast<f32>(rest.y), min(half.x, half.y));
            let over = abs(at) - half + radius;
            past = length(max(over, vec2f(0.0))) + min(max(over.x, over.y), 0.0) - radius;
            outward = select(step(over.yx, over), over, all(over > vec2f(0.0))) * sign(at);
        } else {
            let scaled = max(abs(at / half), vec2f(1e-6));
            past = (length(scaled) - 1.0) * length(scaled) / length(scaled / half);
            outward = scaled / half * sign(at);
        }
        let normal = outward / max(length(outward), 1e-20);
        let one_pixel = length(vec2f(dot(normal, to_mask * across), dot(normal, to_mask * down)));
        cover = saturate(0.5 - past / max(max(bitcast<f32>(rest.z), one_pixel), 1e-6));
    }
    return select(cover, 1.0 - cover, rest.w != 0u);
}

fn shaded_color(corner: Corner) -> vec4f {
    shaded = corner;
    let block = corner.details.z & 0xffffffu;
    let across = dpdx(corner.place.xy);
    let down = dpdy(corner.place.xy);
    var pixel = pixel_at(corner.place.xy, block);
    pixel.uv = corner.shares.xy;
    pixel.area = corner.shares.zw;
    pixel.size = picture_size();
    pixel.texel = 1.0 / picture_texels();
    pixel.color = picture(pixel.uv);
    let given = tl_run(pixel, corner.parameters_a, corner.parameters_b, corner.parameters_c, corner.parameters_d);
    var color = premultiplied(given) * opacity();
    let shape = corner.details.z >> 24u;
    if shape != 0u {
        color *= mask_cover(shape, block, pixel.world, across, down);
    }
    // What has no alpha adds its light.
    return vec4f(color.rgb, select(color.a, 0.0, tl_adds || (corner.multiply.a == 0.0 && !tl_multiplies)));
}
