// The block of uniforms that says where a pass looks. The renderer's layout.rs fills it.

struct View {
    center: vec2f,
    clip_from_units: vec2f,
    units_per_pixel: f32,
    // These are for materials. Each `a_from_b` is a scale and an offset.
    time: f32,
    screen_from_units: vec4f,
    behind_from_screen: vec4f,
    behind_limits: vec4f,
    previous_from_screen: vec4f,
#if LIT
    lighting: Lighting,
#endif
}

@group(0) @binding(0) var<uniform> view: View;
