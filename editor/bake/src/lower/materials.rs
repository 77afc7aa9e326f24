//! Finds the ways in which a game can draw each material, so that the pack has no other shaders.

use tickloft_shared::pack::{self, Surface};

use super::{Lowered, Lowering};
use crate::materials;

impl Lowering<'_> {
    pub fn material(&self, name: &str) -> Lowered<pack::Material> {
        let file =
            self.project.doc.material_file(name).ok_or_else(|| format!("there is no material `{name}`"))?;
        materials::bake(name, file, &[Surface::Sprites, Surface::Tiles, Surface::Screen], true, &mut {
            self.tables
        })
    }
}
