// Shows a slice of the picture, as a clock's hand sweeps it: for cooldowns and round bars.

// How much of the turn is filled. @range(0, 1)
var<private> amount = 0.75;
// Where it starts, in degrees clockwise from the top. @range(-360, 360)
var<private> start = 0.0;
// Fills the way that a clock turns.
var<private> clockwise = true;
// Multiplies the part that is not filled.
var<private> empty = Color(1, 1, 1, 0);

fn shade(pixel: Pixel) -> Color {
    let from_middle = pixel.area - 0.5;
    let turn = atan2(from_middle.x, 1e-6 - from_middle.y) / TAU - start / 360.0;
    // Measured from the middle of the slice, so that both of its edges are smoothed alike.
    let apart = abs(fract(select(-turn, turn, clockwise) - 0.5 * amount + 0.5) - 0.5);
    let one_pixel = length(vec2f(dpdx(from_middle.x), dpdy(from_middle.x)));
    let inside = (0.5 * amount - apart) * TAU * length(from_middle) / max(one_pixel, 1e-6);
    let filled = select(saturate(inside + 0.5), saturate(amount), amount <= 0.0 || amount >= 1.0);
    return pixel.color * mix(empty, Color(1), filled);
}
