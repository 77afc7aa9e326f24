// A transition: a straight edge crosses the screen, with the new scene behind it.

// The way that the edge moves, in degrees clockwise from the right. @range(-360, 360)
var<private> angle = 0.0;
// The width of the edge, as a share of its way. @range(0, 1)
var<private> softness = 0.1;

fn shade(pixel: Pixel) -> Color {
    let way = vec2f(cos(radians(angle)), sin(radians(angle))) * pixel.size;
    let along = 0.5 + dot(pixel.uv - 0.5, way) / (abs(way.x) + abs(way.y));
    let width = max(softness, pixel.texel.x);
    let passed = (pixel.progress * (1.0 + width) - along) / width;
    return mix(previous(pixel.uv), pixel.color, smoothstep(0.0, 1.0, passed));
}
