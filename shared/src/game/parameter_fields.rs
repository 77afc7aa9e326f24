//! Materials' parameters as fields of the `Material` component, such as "Material.amount".
//!
//! An entity's material can change in play, so a field stands for the parameter of that name in whichever material the
//! entity has. That needs one type for each name. Where materials disagree, the field has the material's name in it
//! too, as in "Material.outline.width". A ready material gives way to the project's own, so that a new release cannot
//! take a name from a game.

use std::collections::BTreeMap;

use super::{FieldCatalog, FieldInfo, FieldType};
use crate::ids::RefKind;
use crate::schema::{Quantity, Type};

/// The field that chooses an entity's material.
pub const MATERIAL_FIELD: &str = "Material.name";
/// The place of every parameter's field. No component has a word there.
pub const PARAMETER_PLACE: u16 = u16::MAX;

/// One parameter of one material.
#[derive(Clone, Copy)]
pub struct ParameterInfo<'a> {
    pub material: &'a str,
    pub is_ready: bool,
    pub name: &'a str,
    pub doc: &'a str,
    pub ty: Type,
    pub quantity: Quantity,
}

impl FieldType {
    /// For a parameter of this type. Whole numbers share a field with others, and are rounded as they are written.
    pub fn of_parameter(ty: Type) -> Self {
        match ty {
            Type::Bool => Self::Bool,
            Type::Vec2 => Self::Vector,
            Type::Color => Self::Color,
            Type::Ref(_) => Self::Ref { kind: RefKind::Frame, optional: false },
            _ => Self::Number,
        }
    }
}

/// The two names that a parameter's field can have: the short one, and the one with its material.
pub fn parameter_field_names(material: &str, parameter: &str) -> [String; 2] {
    let material = material.replace(|letter: char| !letter.is_alphanumeric(), "_");
    [format!("Material.{parameter}"), format!("Material.{material}.{parameter}")]
}

impl FieldCatalog {
    /// Adds the fields of all of a project's materials. Their order does not depend on that of `parameters`.
    pub fn with_parameters(mut self, parameters: &[ParameterInfo]) -> Self {
        // A plugin's component of the same name takes the place of the engine's.
        let Some(built_in) = self.get(MATERIAL_FIELD).and_then(|field| field.built_in) else { return self };
        let mut fields = BTreeMap::<String, FieldInfo>::new();
        for parameter in parameters {
            let ty = FieldType::of_parameter(parameter.ty);
            let has_rival = parameters.iter().any(|other| {
                other.name == parameter.name
                    && (parameter.is_ready || !other.is_ready)
                    && FieldType::of_parameter(other.ty) != ty
            });
            let [short, long] = parameter_field_names(parameter.material, parameter.name);
            let field = FieldInfo {
                name: if has_rival { long } else { short.clone() },
                doc: format!("Of `{}`. {}", parameter.material, parameter.doc).into(),
                ty: Some(ty),
                fixed: None,
                described: parameter.ty,
                quantity: parameter.quantity,
                built_in: Some(built_in),
                place: Some(PARAMETER_PLACE),
                within: None,
            };
            if has_rival {
                let why =
                    "materials give it different types; say whose it is, as in `Material.outline.width`";
                let ambiguous =
                    FieldInfo { name: short.clone(), ty: None, fixed: Some(why), ..field.clone() };
                fields.entry(short).or_insert(ambiguous);
            }
            match fields.get_mut(&field.name) {
                Some(known) if known.ty == field.ty => known.widen(&field),
                _ => _ = fields.insert(field.name.clone(), field),
            }
        }
        let end =
            self.0.iter().rposition(|field| field.built_in == Some(built_in)).map_or(0, |last| last + 1);
        self.0.splice(end..end, fields.into_values());
        self
    }
}

impl FieldInfo {
    /// Makes it admit all that another material's parameter of its name does.
    fn widen(&mut self, other: &Self) {
        self.quantity.min = self.quantity.min.min(other.quantity.min);
        self.quantity.max = self.quantity.max.max(other.quantity.max);
        if matches!(other.described, Type::Number) {
            self.described = Type::Number;
        }
        self.doc = format!("{} {}", self.doc, other.doc).into();
    }
}
