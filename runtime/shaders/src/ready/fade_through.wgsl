// A transition: the old scene fades to a colour, and the new one fades in from it.

// What is seen half-way.
var<private> color = Color(0, 0, 0, 1);

fn shade(pixel: Pixel) -> Color {
    let scene = select(pixel.color, previous(pixel.uv), pixel.progress < 0.5);
    return mix(color, scene, abs(2.0 * pixel.progress - 1.0));
}
