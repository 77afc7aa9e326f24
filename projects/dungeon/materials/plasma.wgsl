// The hero's beam: a white core in a rippling sheath of the beam's tint.
// @blend(add)

fn shade(pixel: Pixel) -> Color {
    // On a line, `uv.x` runs along it and `uv.y` across.
    let ripple = noise(vec2f(pixel.uv.x * 14.0 - pixel.time * 26.0, pixel.uv.y * 4.0));
    let inside = (1.0 - abs(pixel.uv.y * 2.0 - 1.0)) * (0.7 + 0.5 * ripple) * smoothstep(0.0, 0.03, pixel.uv.x);
    return Color(mix(pixel.color.rgb, vec3f(1.0), smoothstep(0.7, 0.95, inside)), smoothstep(0.1, 0.65, inside));
}
