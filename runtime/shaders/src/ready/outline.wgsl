// Draws a line round the picture's shape.
// @reach(width)

// The line's colour.
var<private> color = Color(1, 1, 1, 1);
// The line's width, in world units. @range(0, 32)
var<private> width = 1.0;
// Draws the line without the picture.
var<private> only = false;

// Points that are each turned by this from the last cover a disc evenly.
const GOLDEN_ANGLE = 2.399963;

fn alpha_towards(uv: vec2f, angle: f32, far: vec2f) -> f32 {
    return untinted(uv + vec2f(cos(angle), sin(angle)) * far).a;
}

fn shade(pixel: Pixel) -> Color {
    let own = pixel.color;
    var cover = 0.0;
    if own.a < 1.0 {
        // A line of one texel looks along the axes only, as pixel artists draw it. A wider one looks all round, about
        // a texel apart, and also along a spiral within that, so that it misses no thin part.
        let step = width / pixel.size;
        let texels = max(step.x / pixel.texel.x, step.y / pixel.texel.y);
        let is_thin = texels < 1.01;
        let ways = select(min(ceil(texels * 1.25), 10.0) * 4.0, 4.0, is_thin);
        for (var way = 0.0; way < ways && cover < 1.0; way += 1.0) {
            cover = max(cover, alpha_towards(pixel.uv, way * TAU / ways, step));
            if !is_thin {
                cover = max(cover, alpha_towards(pixel.uv, way * GOLDEN_ANGLE, step * sqrt(way / ways)));
            }
        }
    }
    let line = select(0.0, cover * color.a * (1.0 - own.a), width > 0.0);
    let kept = select(own.a, 0.0, only);
    return Color((own.rgb * kept + color.rgb * line) / max(kept + line, 1e-5), kept + line);
}
