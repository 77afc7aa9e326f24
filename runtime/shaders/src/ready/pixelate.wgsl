// A transition: the old scene breaks into ever larger squares, and the new one comes out of them.

// The side of the squares half-way, in the view. @range(1, 512)
var<private> cell = 24.0;

fn shade(pixel: Pixel) -> Color {
    let side = cell * (1.0 - abs(2.0 * pixel.progress - 1.0)) / pixel.size;
    let square = max(round(side / pixel.texel), vec2f(1.0)) * pixel.texel;
    // The squares grow from the corner of a pixel in the middle of the screen.
    let middle = round(0.5 / pixel.texel) * pixel.texel;
    let uv = (floor((pixel.uv - middle) / square) + 0.5) * square + middle;
    return mix(previous(uv), picture(uv), smoothstep(0.35, 0.65, pixel.progress));
}
