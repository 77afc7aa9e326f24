//! Gives a WGSL file of this folder to wgpu: as text, or with `parsed-shaders` as the build script parsed it,
//! which keeps the parser out of a phone's download.

#[cfg(not(feature = "parsed-shaders"))]
pub(crate) use wgpu::include_wgsl as shader;

#[cfg(feature = "parsed-shaders")]
macro_rules! shader {
    ($file:literal) => {
        $crate::shaders::parsed($file, include_bytes!(concat!(env!("OUT_DIR"), "/", $file)))
    };
}
#[cfg(feature = "parsed-shaders")]
pub(crate) use shader;

#[cfg(feature = "parsed-shaders")]
pub(crate) fn parsed(file: &'static str, bytes: &[u8]) -> wgpu::ShaderModuleDescriptor<'static> {
    let module: naga::Module = postcard::from_bytes(bytes).expect("the build script wrote it with this naga");
    wgpu::ShaderModuleDescriptor {
        label: Some(file),
        source: wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module)),
    }
}
