// A flame in the sprite's tint, which fills its picture.
// @unlit

// How fast it licks upwards. @range(0, 10)
var<private> speed = 3.2;

fn shade(pixel: Pixel) -> Color {
    let height = 1.0 - pixel.uv.y;
    // The seed keeps two flames from moving as one.
    let rising = vec2f(pixel.uv.x * 4.0 + pixel.seed * 50.0, height * 3.5 - pixel.time * speed);
    let gust = noise(rising) - 0.5 + (noise(rising * 2.3) - 0.5) * 0.5;

    // A drop, round below and pointed above, which the gusts bend most at its tip.
    let across = (pixel.uv.x - 0.5 + gust * height * 0.4) * (2.4 + height * 2.6);
    let along = (height - 0.24) / select(0.7, 0.22, height < 0.24);
    let heat = 1.0 - length(vec2f(across, along)) + gust * height * 0.6;

    let tint = pixel.color.rgb;
    let body = mix(tint * tint, tint, smoothstep(0.1, 0.4, heat));
    return Color(mix(body, vec3f(1.0, 0.95, 0.7), smoothstep(0.55, 0.95, heat)), smoothstep(0.0, 0.14, heat));
}
