//! Writes a module for each back end and throws the result away, to find at bake what a phone would find at load.

use naga::back::{glsl, hlsl, msl, spv};
use naga::valid::ModuleInfo;

pub(super) fn write_all(module: &naga::Module, info: &ModuleInfo) -> Result<(), String> {
    let refusal = |name: &str, why: &dyn std::fmt::Display| format!("{name} cannot run this material: {why}");
    let options = glsl::Options { version: glsl::Version::new_gles(300), ..Default::default() };
    for entry in &module.entry_points {
        let stage = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        glsl::Writer::new(String::new(), module, info, &options, &stage, Default::default())
            .and_then(|mut writer| writer.write())
            .map_err(|why| refusal("OpenGL ES 3.0", &why))?;
    }
    spv::write_vec(module, info, &Default::default(), None).map_err(|why| refusal("Vulkan", &why))?;
    let options = msl::Options { lang_version: (2, 0), ..Default::default() };
    msl::write_string(module, info, &options, &Default::default()).map_err(|why| refusal("Metal", &why))?;
    hlsl::Writer::new(String::new(), &Default::default(), &Default::default())
        .write(module, info, None)
        .map_err(|why| refusal("Direct3D 12", &why))?;
    Ok(())
}
