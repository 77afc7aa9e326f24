//! Bakes a material: numbers its textures' frames, and compiles it for each way in which the game can draw it.

use tickloft_project::document::DeclaredParameter;
use tickloft_shared::pack::{self, MaterialBlend, ParameterKind};

use super::{Lowered, Lowering};

impl Lowering<'_> {
    pub fn material(&self, name: &str) -> Lowered<pack::Material> {
        let file =
            self.project.doc.material_file(name).ok_or_else(|| format!("there is no material `{name}`"))?;
        let declared = file.declarations();
        let parameter = |DeclaredParameter { spec, default, .. }: &DeclaredParameter| match spec.kind {
            ParameterKind::Texture => {
                Ok(pack::Parameter { default: spec.lower(default, &mut { self.tables })?, ..spec.clone() })
            }
            _ => Ok(spec.clone()),
        };
        Ok(pack::Material {
            name: name.to_owned(),
            parameters: declared.parameters.iter().map(parameter).collect::<Lowered<_>>()?,
            blend: declared.blend,
            lit: !declared.unlit && declared.blend != MaterialBlend::Multiply,
            reach: declared.reach,
            ..pack::Material::default()
        })
    }
}
