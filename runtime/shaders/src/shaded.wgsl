// Hands a fragment to a material.

fn shaded_color(corner: Corner) -> vec4f {
    return plain_color(corner);
}
