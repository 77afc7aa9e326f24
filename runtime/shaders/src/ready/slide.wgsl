// A transition: the new scene pushes the old one off the screen.

// The way that both move, in degrees clockwise from the right. The nearest quarter turn counts. @range(-360, 360)
var<private> angle = 180.0;

fn shade(pixel: Pixel) -> Color {
    let turn = round(angle / 90.0) * 0.5 * PI;
    let way = round(vec2f(cos(turn), sin(turn)));
    // By whole pixels, so that both stay sharp.
    let uv = pixel.uv - round(way * pixel.progress / pixel.texel) * pixel.texel;
    if all(uv >= vec2f(0.0)) && all(uv < vec2f(1.0)) {
        return previous(uv);
    }
    return picture(uv + way);
}
