//! The whole text of a program: the material first, so that naga's spans are the user's, and then the engine's part.

use std::fmt::Write;

use tickloft_project::document::Material;
use tickloft_shaders::{Input, Variant, hide_names};
use tickloft_shared::pack::{MaterialBlend, ParameterKind, Surface};

pub(super) fn text(material: &Material, surface: Surface, lit: bool) -> String {
    let input = match surface {
        Surface::Sprites => Input::Sprites,
        Surface::Tiles => Input::Tiles,
        Surface::Mesh => Input::Mesh,
        Surface::Screen => Input::Screen,
    };
    let (own, declared) = (material.text(), material.declarations());
    let is_taken = |name: &str| declared.names.iter().any(|span| own[span.clone()] == *name);
    let engine = hide_names(&Variant { input, lit, shaded: true }.text(), is_taken);
    // WGSL has no byte order mark. The spaces take as many bytes.
    format!("{}\n{}{engine}", own.replace('\u{feff}', "   "), glue(material))
}

/// What the engine's part needs of this one material. `tl_run` sets the parameters, and calls `shade`.
fn glue(material: &Material) -> String {
    let declared = material.declarations();
    let (adds, multiplies) =
        (declared.blend == MaterialBlend::Add, declared.blend == MaterialBlend::Multiply);
    let mut text = format!("const tl_adds = {adds};\nconst tl_multiplies = {multiplies};\n");
    text += "fn tl_run(tl_given: Pixel, tl_0: vec4f, tl_1: vec4f, tl_2: vec4f, tl_3: vec4f) -> vec4f {\n";
    let mut slots = 0..;
    for parameter in declared.parameters.iter().map(|parameter| &parameter.spec) {
        let floats: Vec<_> = parameter.places().map(|at| format!("tl_{}[{}]", at / 4, at % 4)).collect();
        let floats = floats.join(", ");
        let value = match parameter.kind {
            ParameterKind::Number => floats,
            ParameterKind::Integer => format!("i32(round({floats}))"),
            ParameterKind::Flag => format!("{floats} != 0.0"),
            ParameterKind::Vector => format!("vec2f({floats})"),
            ParameterKind::Color => format!("vec4f({floats})"),
            ParameterKind::Texture => format!("Texture(u32({floats}), {}u)", slots.next().unwrap_or(0)),
        };
        // Writing to a string cannot fail.
        let _ = writeln!(text, "    {} = {value};", parameter.name);
    }
    text + "    return shade(tl_given);\n}\n"
}
