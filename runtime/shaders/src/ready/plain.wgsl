// Draws the picture as it is.

fn shade(pixel: Pixel) -> Color {
    return pixel.color;
}
