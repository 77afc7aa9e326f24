// Lightens what lies behind by the picture's colours, never past white. Black changes nothing.
// @blend(screen) @unlit

fn shade(pixel: Pixel) -> Color {
    return pixel.color;
}
