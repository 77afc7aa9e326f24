// Draws a line round the picture's shape.
// @reach(width)

// The line's colour.
var<private> color = Color(1, 1, 1, 1);
// The line's width, in world units. @range(0, 32)
var<private> width = 1.0;
// Draws the line without the picture.
var<private> only = false;

fn shade(pixel: Pixel) -> Color {
    let own = pixel.color;
    var cover = 0.0;
    if own.a < 1.0 {
        // A line of one texel looks along the axes only, as pixel artists draw it. A wider one looks all round, and
        // also part of the way, so that it misses no thin part.
        let step = width / pixel.size;
        let texels = max(step.x / pixel.texel.x, step.y / pixel.texel.y);
        let is_thin = texels < 1.01;
        let ways = select(16, 4, is_thin);
        for (var way = 0; way < ways; way++) {
            let angle = f32(way) * TAU / f32(ways);
            let offset = vec2f(cos(angle), sin(angle)) * step;
            cover = max(cover, untinted(pixel.uv + offset).a);
            if !is_thin {
                cover = max(cover, untinted(pixel.uv + offset * select(0.33, 0.66, (way & 1) == 0)).a);
            }
        }
    }
    let line = select(0.0, cover * color.a * (1.0 - own.a), width > 0.0);
    let kept = select(own.a, 0.0, only);
    return Color((own.rgb * kept + color.rgb * line) / max(kept + line, 1e-5), kept + line);
}
