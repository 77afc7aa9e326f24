// What the light map's pass and the lit programs both know. The renderer's lights/grid.rs fills it.

struct Lighting {
    // The scale and the offset from a batch's clip space to the light map's texture.
    map_from_clip: vec4f,
    // The map's top left, from the view's centre, and the size in the world of the part of it that is used.
    grid: vec4f,
    // With 1 if the map was drawn in this frame, or else 0.
    ambient: vec4f,
    // With the rays that a light casts.
    sun: vec4f,
    // What a shadow takes from the sun, with how much its sides blur for each unit of its length.
    blocked_sun: vec4f,
    // The way to the sun along the screen, and from an edge to the end of its shadow.
    sun_way: vec4f,
    // The first is the size of a texel of the map in the world.
    texel: vec4f,
}

// The map holds 1 - exp(-light). Blending two of those as "screen" adds their light exactly, and 8 bits reach six
// times white with their finest steps in the dark.
fn encoded(light: vec4f) -> vec4f {
    return 1.0 - exp(-light);
}

fn decoded(texel: vec4f) -> vec4f {
    return -log(max(1.0 - texel, vec4f(0.5 / 255.0)));
}
