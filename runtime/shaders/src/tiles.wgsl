// Finds the quads of tiles in the cache of cells.

// `TileGrid` of the draw list, with its origin measured from the view's centre.
struct Grid {
    origin: vec2f,
    across: vec2f,
    down: vec2f,
    odd_column: vec2f,
    odd_row: vec2f,
    step: i32,
    block: u32,
}

@group(2) @binding(0) var<uniform> grid: Grid;
// The blocks of the draw list's `TileCache`, eight texels each, in rows of 1024 texels.
@group(2) @binding(1) var tile_cache: texture_2d<u32>;

fn cached(texel: u32) -> vec4u {
    return textureLoad(tile_cache, vec2u(texel & 1023u, texel >> 10u), 0);
}

// One instance is one `TileSpan`, with four vertices for each cell of its batch's longest.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) start: vec2i, @location(1) span: u32) -> Corner {
    let nth = index >> 2u;
    let place = u32(i32((span >> 16u) & 255u) + i32(nth) * grid.step) & 63u;
    let eight = cached((span & 0xffffu) * 8u + (place >> 3u));
    let four = select(eight.xy, eight.zw, (place & 4u) != 0u);
    let stamp = (select(four.x, four.y, (place & 2u) != 0u) >> ((place & 1u) * 16u)) & 0xffffu;
    if stamp == 0u || nth >= (span >> 24u) {
        var nowhere: Corner;
        nowhere.clip = vec4f(-1.0, -1.0, 0.0, 1.0);
        return nowhere;
    }

    let cell = start + vec2i(i32(nth) * grid.step, 0);
    let odd = vec2f(cell & vec2i(1));
    let at = f32(cell.x) * grid.across + f32(cell.y) * grid.down + odd.x * grid.odd_column + odd.y * grid.odd_row;
    let placement = bitcast<vec4f>(cached(stamp * 2u)) + vec4f(at, 0.0, 0.0);
    let rest = cached(stamp * 2u + 1u);
    let tint = vec4f((vec4u(rest.y) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
    var instance: Instance;
    instance.placement = placement;
    instance.frame_and_rotation = rest.x;
    instance.tint = tint;
#if SHADED
    instance.block = grid.block;
#endif
    return corner_of(index & 3u, instance, grid.origin);
}
