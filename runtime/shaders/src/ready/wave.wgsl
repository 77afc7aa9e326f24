// Ripples the picture, as a flag or a reflection does.
// @reach(amplitude)

// How far it moves, in world units. @range(0, 256)
var<private> amplitude = 3.0;
// From one crest to the next, in world units. @range(1, 10000)
var<private> wavelength = 32.0;
// Crests a second. @range(-100, 100)
var<private> speed = 1.0;
// Moves it up and down, and not from side to side.
var<private> vertical = false;

fn shade(pixel: Pixel) -> Color {
    let way = select(vec2f(1, 0), vec2f(0, 1), vertical);
    let along = dot(pixel.uv * pixel.size, way.yx);
    let shift = amplitude * sin(TAU * fract(along / wavelength - pixel.time * speed));
    return picture(pixel.uv + way * shift / pixel.size);
}
