// Darkens what lies behind by the picture's colours. White changes nothing.
// @blend(multiply)

fn shade(pixel: Pixel) -> Color {
    return pixel.color;
}
