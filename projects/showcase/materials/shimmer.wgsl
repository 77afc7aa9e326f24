// Sends bands of light across the picture.

// How bright they are. @range(0, 1)
var<private> strength = 0.5;

fn shade(pixel: Pixel) -> Color {
    let band = sin((pixel.world.x + pixel.world.y) * 0.05 - pixel.time * 2.0);
    return Color(pixel.color.rgb + strength * smoothstep(0.6, 1.0, band), pixel.color.a);
}
