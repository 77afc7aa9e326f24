// A transition: a circle closes on the old scene, and opens on the new one.

// Its middle, from (0, 0) at the top left of the screen to (1, 1).
var<private> center = vec2f(0.5, 0.5);
// What is round it.
var<private> color = Color(0, 0, 0, 1);

fn shade(pixel: Pixel) -> Color {
    let scene = select(pixel.color, previous(pixel.uv), pixel.progress < 0.5);
    let edge = pixel.texel.x * pixel.size.x;
    let widest = length(max(center, 1.0 - center) * pixel.size) + edge;
    let inside = widest * abs(2.0 * pixel.progress - 1.0) - length((pixel.uv - center) * pixel.size);
    return mix(color, scene, saturate(inside / edge));
}
