//! Gives a built-in program to wgpu: as text, or with `parsed-shaders` as the build script parsed it, which keeps the
//! parser out of a phone's download.

pub(crate) fn built_in(device: &wgpu::Device, name: &str) -> wgpu::ShaderModule {
    let source = source(name).expect("the renderer asks only for programs that are listed");
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source })
}

#[cfg(not(feature = "parsed-shaders"))]
fn source(name: &str) -> Option<wgpu::ShaderSource<'static>> {
    let (_, text) = tickloft_shaders::built_in().find(|(known, _)| known == name)?;
    Some(wgpu::ShaderSource::Wgsl(text().into()))
}

#[cfg(feature = "parsed-shaders")]
fn source(name: &str) -> Option<wgpu::ShaderSource<'static>> {
    let programs: Vec<(&str, &[u8])> =
        postcard::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/programs"))).ok()?;
    let (_, bytes) = programs.into_iter().find(|&(known, _)| known == name)?;
    Some(wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(postcard::from_bytes(bytes).ok()?)))
}
