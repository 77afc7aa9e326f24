// A transition: the old scene fades into the new one.

fn shade(pixel: Pixel) -> Color {
    return mix(previous(pixel.uv), pixel.color, pixel.progress);
}
