//! The fields that a project's scripts and rules can name: its components', and its materials' parameters.

use std::sync::Arc;

use tickloft_shared::game::{FieldCatalog, ParameterInfo};

use crate::document::{Declarations, Document};
use crate::{Catalog, Project};

/// What each material declares, with its name and whether it is a ready one.
#[derive(Debug)]
pub(crate) struct DeclaredMaterials(Vec<(String, bool, Arc<Declarations>)>);

impl DeclaredMaterials {
    pub fn of(doc: &Document) -> Self {
        let declared = |name: String| {
            let (is_ready, declarations) = (!doc.materials.contains_key(&name), doc.material(&name)?);
            Some((name, is_ready, declarations))
        };
        Self(doc.material_names().into_iter().filter_map(declared).collect())
    }

    fn parameters(&self) -> impl Iterator<Item = ParameterInfo<'_>> {
        self.0.iter().flat_map(|(material, is_ready, declarations)| {
            declarations.parameters.iter().map(|parameter| ParameterInfo {
                material,
                is_ready: *is_ready,
                name: &parameter.spec.name,
                doc: &parameter.doc,
                ty: parameter.spec.kind.ty(),
                quantity: parameter.spec.quantity(),
            })
        })
    }

    pub fn fields(&self, catalog: &Catalog) -> FieldCatalog {
        catalog.fields().clone().with_parameters(&Vec::from_iter(self.parameters()))
    }
}

/// Equal where scripts compile alike, so that an edit to the rest of a shader compiles none.
impl PartialEq for DeclaredMaterials {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|all| {
            all.parameters().map(|it| (it.material, it.is_ready, it.name, std::mem::discriminant(&it.ty)))
        });
        own.eq(others)
    }
}

impl Project {
    /// It is made afresh by each call.
    pub fn fields(&self) -> FieldCatalog {
        DeclaredMaterials::of(&self.doc).fields(self.catalog())
    }
}
