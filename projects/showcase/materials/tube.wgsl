// An old television: a bulging picture with scan lines.

// How far the glass bulges. @range(0, 0.5)
var<private> bend = 0.08;

fn shade(pixel: Pixel) -> Color {
    let out = pixel.uv * 2.0 - 1.0;
    let uv = out * (1.0 + bend * out.yx * out.yx) * 0.5 + 0.5;
    let inside = saturate(min(uv, 1.0 - uv) / pixel.texel);
    let lines = 0.9 + 0.2 * cos(uv.y * pixel.size.y * PI);
    return Color(picture(uv).rgb * lines * inside.x * inside.y, 1.0);
}
