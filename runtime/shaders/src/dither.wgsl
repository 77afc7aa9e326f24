// What to add to a smooth gradient so that 8 bits show no bands. It stays under half a step, so a colour that is
// exactly on one keeps it. The two factors are those of the R2 sequence, which spreads evenly over any patch.
fn dither(pixel: vec2f) -> f32 {
    return (fract(dot(floor(pixel) % 256.0, vec2f(0.7548777, 0.5698403))) - 0.5) * (0.9 / 255.0);
}
