// Lights a fragment from the light map.

fn lit_color(color: vec4f, corner: Corner) -> vec4f {
    return color;
}
