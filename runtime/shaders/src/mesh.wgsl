// Triangles.

@vertex
fn vertex(
    @location(0) position: vec2f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) frame_and_block: vec2u,
) -> Corner {
    var corner: Corner;
    corner.clip = vec4f((position - view.center) * view.clip_from_units, 0.0, 1.0);
    corner.uv = uv;
    corner.frame = frame_entry(frame_and_block.x & 0x7fffu).xy;
    corner.multiply = vec4f(color.rgb * color.a, color.a);
#if LIT
    corner.light = light_at(corner.clip, 0.0);
#endif
    return corner;
}

// What a fragment draws with no material and no light.
fn plain_color(corner: Corner) -> vec4f {
    let texel = vec2f(texels(corner.frame.x)) + corner.uv * vec2f(texels(corner.frame.y));
    return textureSampleLevel(page, page_sampler, texel / vec2f(textureDimensions(page)), 0.0) * corner.multiply;
}
