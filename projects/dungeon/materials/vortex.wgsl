// The whirl of light in the well that leads down.
// @blend(add)

// Of its arms.
var<private> color = Color(0.2, 0.75, 1.0, 1.0);

fn shade(pixel: Pixel) -> Color {
    let from_middle = pixel.uv * 2.0 - 1.0;
    let radius = length(from_middle);
    // Turning the middle further than the rim winds plain noise into a spiral.
    let angle = pixel.time * 1.5 - radius * 5.0;
    let wound = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * from_middle;
    let arms = smoothstep(0.3, 0.9, noise(wound * 3.0 + 7.0));
    let heart = 1.0 - smoothstep(0.0, 0.55, radius);
    return Color(color.rgb * (0.2 + arms) + heart * heart, 1.0 - smoothstep(0.85, 1.0, radius));
}
