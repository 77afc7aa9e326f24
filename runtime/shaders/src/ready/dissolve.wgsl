// Burns the picture away in patches.

// How much is gone. @range(0, 1)
var<private> amount = 0.5;
// The colour of the burning edge.
var<private> edge_color = Color(1, 0.55, 0.1, 1);
// The edge's width, as a share of `amount`. @range(0, 1)
var<private> edge = 0.08;
// The size of the patches, in world units. @range(0.1, 1000)
var<private> grain = 6.0;
// Burns whole texels, for pixel art.
var<private> blocky = false;

fn shade(pixel: Pixel) -> Color {
    // A pixel right on the edge between two texels shows the later one, so it burns with that.
    let uv = select(pixel.uv, (floor(pixel.uv / pixel.texel + 1.0 / 256.0) + 0.5) * pixel.texel, blocky);
    let at = uv * pixel.size / grain + pixel.seed * 97.0;
    // The sum of two noises bunches round a half, so it is spread out to burn at an even pace.
    let height = smoothstep(0.05, 0.95, 0.7 * noise(at) + 0.3 * noise(at * 2.7));
    // Above 0 all over at an amount of 0, even for the edge, and below 0 all over at 1.
    let left = height - mix(-edge - 0.001, 1.001, amount);
    let burning = select(0.0, edge_color.a, left < edge);
    return Color(mix(pixel.color.rgb, edge_color.rgb, burning), select(0.0, pixel.color.a, left > 0.0));
}
