//! A use of a material: its name, and beside that the values of its parameters.
//!
//! Which parameters there are depends on the material, so no [`Record`] can list them. A file's reader takes any other
//! field beside `name` by its looks, and the bake checks those against the material.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::ids::{FrameId, MaterialId, RefKind, Tags, ValueId};
use crate::schema::units::NUMBER;
use crate::schema::{
    Described, DescribedRecord, Field, Fields, Quantity, Record, Resolve, Type, Value, Visit,
};
use crate::word::Word;
use crate::{Color, record};

/// The ready material that changes nothing. What has a mask and no material is drawn with it.
pub const PLAIN_MATERIAL: &str = "plain";

/// The fields that every use has.
mod fixed {
    use super::*;

    record! {
        /// Draws with a shader. The values of its parameters are given beside its name.
        pub struct Material {
            /// A file in `materials/`, or a ready material. With none, it is drawn plainly until one is chosen in play.
            name: Option<MaterialId> = None,
            /// Parameters that follow values.
            follow: Vec<Follow> = Vec::new() => Quantity::ANY.at_most(16),
        }
    }
}

record! {
    /// Makes a material's parameter follow a value.
    pub struct Follow {
        /// One of the material's numbers or flags.
        parameter: String,
        /// Which value.
        value: ValueId,
        /// The parameter is 0 when the value is this.
        empty: f64 = 0.0 => NUMBER,
        /// The parameter is 1 when the value is this.
        full: f64 = 1.0 => NUMBER,
        /// A value that stands in for `full`.
        of: Option<ValueId> = None,
    }
}

/// A material, with the values that one use gives to its parameters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Material {
    pub name: Option<MaterialId>,
    pub follow: Vec<Follow>,
    /// By name, so that they outlast a change to the material's list of parameters.
    pub values: Vec<(String, ParameterValue)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParameterValue {
    Number(f32),
    Flag(bool),
    Vector(Vec2),
    Color(Color),
    Texture(FrameId),
}

impl ParameterValue {
    fn lower(value: &Value, names: &mut dyn Resolve) -> Result<Self, String> {
        Ok(match *value {
            Value::Number(number) => Self::Number(number as f32),
            Value::Bool(flag) => Self::Flag(flag),
            Value::Vec2(vector) => Self::Vector(vector),
            Value::Color(color) => Self::Color(color),
            _ => Self::Texture(FrameId::lower(value, names)?),
        })
    }

    fn to_value(self) -> Value {
        match self {
            Self::Number(number) => number.to_value(),
            Self::Flag(flag) => flag.to_value(),
            Self::Vector(vector) => vector.to_value(),
            Self::Color(color) => color.to_value(),
            Self::Texture(frame) => frame.to_value(),
        }
    }
}

impl Record {
    /// Whether it is a use of a material, which has that material's parameters beside its own fields.
    pub fn has_parameters(&self) -> bool {
        let names_material = |field: &Field| matches!(field.ty, Type::Optional(Type::Ref(RefKind::Material)));
        self.name == Material::RECORD.name && self.fields.first().is_some_and(names_material)
    }

    /// Those of `fields` that are a material's parameters. Any other record has none.
    pub fn parameters<'f>(&self, fields: &'f Fields) -> impl Iterator<Item = &'f (String, Value)> + use<'f> {
        let given = if self.has_parameters() { &fields.0[..] } else { &[] };
        given.iter().filter(|(name, _)| Material::COMPONENT.field(name).is_none())
    }
}

impl DescribedRecord for Material {
    const RECORD: Record = fixed::Material::RECORD;
    const FIELDS_AND_ENABLED: &'static [Field] = fixed::Material::FIELDS_AND_ENABLED;
}

impl Described for Material {
    const TYPE: Type = fixed::Material::TYPE;

    fn blank() -> Self {
        Self::default()
    }

    fn to_value(&self) -> Value {
        let fixed =
            [("name".to_owned(), self.name.to_value()), ("follow".to_owned(), self.follow.to_value())];
        let values = self.values.iter().map(|(name, value)| (name.clone(), value.to_value()));
        Value::Record(Fields(fixed.into_iter().chain(values).collect()))
    }

    fn lower(value: &Value, names: &mut dyn Resolve) -> Result<Self, String> {
        let fixed::Material { name, follow } = fixed::Material::lower(value, names)?;
        let mut values = Vec::new();
        for (name, value) in value.as_fields().into_iter().flat_map(|fields| Self::RECORD.parameters(fields))
        {
            let value = ParameterValue::lower(value, names).map_err(|why| format!("`{name}`: {why}"))?;
            values.push((name.clone(), value));
        }
        Ok(Self { name, follow, values })
    }

    fn visit(&self, _: &'static str, _: &Quantity, visitor: &mut dyn Visit) {
        let (field, any) = ("a parameter", &Quantity::ANY);
        self.name.visit("name", any, visitor);
        self.follow.visit("follow", &Self::RECORD.fields[1].quantity, visitor);
        for (_, value) in &self.values {
            match value {
                ParameterValue::Number(number) => number.visit(field, any, visitor),
                ParameterValue::Vector(vector) => vector.visit(field, any, visitor),
                ParameterValue::Texture(frame) => frame.visit(field, any, visitor),
                ParameterValue::Flag(_) | ParameterValue::Color(_) => {}
            }
        }
    }

    /// Its name is its one word. Parameters are fields by their names: see `FieldCatalog::with_parameters`.
    fn word(&self, place: u16) -> Word {
        if place == 0 { self.name.word(0) } else { Word::default() }
    }

    fn set_word(&mut self, place: u16, word: Word, wide_sets: &[Tags]) {
        if place == 0 {
            self.name.set_word(0, word, wide_sets);
        }
    }

    fn copy_words(&mut self, from: &Self) {
        self.name = from.name;
    }
}
