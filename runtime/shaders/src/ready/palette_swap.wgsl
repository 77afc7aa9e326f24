// Replaces the picture's colours by those of another row of a palette.

// A picture up to 256 wide. Its top row has the colours to replace, and each other row what they become.
var<private> palette: Texture;
// The row to use. The top one is 0. @range(0, 4095)
var<private> row = 1;
// How far a colour may be from the palette's, and still be replaced. @range(0, 2)
var<private> tolerance = 0.02;

fn shade(pixel: Pixel) -> Color {
    let own = untinted(pixel.uv);
    let size = texture_size(palette);
    var nearest = tolerance + 0.001;
    var found = -1.0;
    for (var x = 0.5; x < min(size.x, 256.0) && own.a > 0.0; x += 1.0) {
        let listed = sample(palette, vec2f(x, 0.5) / size);
        let apart = distance(listed.rgb, own.rgb);
        if listed.a > 0.0 && apart < nearest {
            nearest = apart;
            found = x;
        }
    }
    if found < 0.0 {
        return pixel.color;
    }
    let swapped = sample(palette, vec2f(found, f32(row) + 0.5) / size);
    return tinted(Color(swapped.rgb, swapped.a * own.a));
}
