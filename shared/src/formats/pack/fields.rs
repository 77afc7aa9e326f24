//! The components' fields that a game's scripts and rules name, and what they may change of a pool's entities.

use serde::{Deserialize, Serialize};

use super::Pack;
use crate::game::{FieldCatalog, FieldInfo, FieldType, MATERIAL_FIELD, PARAMETER_PLACE};
use crate::ids::{FieldId, RefKind, Tags};
use crate::word::Word;

/// What a player needs of a [`FieldInfo`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldSpec {
    /// Also its tag in the state's hash.
    pub name: String,
    pub ty: FieldType,
    pub range: [f64; 2],
    /// Its component's place among the built-in ones, or `None` for a plugin's.
    pub built_in: Option<u8>,
    /// The place of its word in its component, or `None` for the engine's `enabled`.
    pub place: Option<u16>,
    /// For a field of one variant: the choice, which comes earlier in the pack, and that variant.
    pub within: Option<(FieldId, u16)>,
}

impl FieldSpec {
    /// `None` for a field that cannot change. `earlier` are the pack's fields before it.
    pub fn new(field: &FieldInfo, earlier: &[Self]) -> Option<Self> {
        let within = match &field.within {
            Some((choice, variant)) => {
                Some((FieldId(earlier.iter().position(|other| other.name == *choice)? as u16), *variant))
            }
            None => None,
        };
        Some(Self {
            name: field.name.clone(),
            ty: field.ty.clone()?,
            range: [field.quantity.min, field.quantity.max],
            built_in: field.built_in,
            place: field.place,
            within,
        })
    }

    /// Whether it is a parameter of the entity's material.
    #[inline]
    pub fn is_parameter(&self) -> bool {
        self.built_in.is_some() && self.place == Some(PARAMETER_PLACE)
    }

    pub fn component(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }
}

/// What scripts and rules may change of one pool's entities. Only that is stored for each entity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Writes {
    /// In rising order.
    pub fields: Vec<FieldId>,
    pub tags: bool,
    /// They may be attached to a parent.
    pub parent: bool,
}

impl Pack {
    pub fn field(&self, id: FieldId) -> &FieldSpec {
        &self.header.fields[id.index()]
    }

    #[inline]
    pub fn tags_of(&self, word: Word) -> Tags {
        Tags::of_word(word, &self.header.wide_tag_sets)
    }

    /// The nearest to `word` that a field can hold, whatever its bits. `None` if the field needs a name and this is none.
    pub fn fitted(&self, field: &FieldSpec, word: Word) -> Option<Word> {
        let within = |number: f64, [min, max]: [f64; 2]| match number {
            _ if number > max => max,
            _ if number >= min => number,
            _ => min,
        };
        Some(match field.ty {
            FieldType::Bool => Word::flag(word.as_flag()),
            // Adding zero turns -0 into 0.
            FieldType::Integer => Word::number(within(word.as_number().round(), field.range) + 0.0),
            FieldType::Number => Word::number(within(word.as_number(), field.range)),
            FieldType::Vector => {
                Word::vector(word.as_vector().map(|part| within(part.into(), field.range) as f32))
            }
            FieldType::Color => Word::color(word.as_color()),
            FieldType::Ref { kind, optional } => {
                match word.as_reference().filter(|&at| at < self.count(kind)) {
                    Some(index) => Word::reference(index as u16),
                    None => return optional.then_some(Word::default()),
                }
            }
            FieldType::Set(RefKind::Tag) => Word::set(self.tags_of(word).bits()),
            FieldType::Set(_) => Word::set((word.as_number() as u32).into()),
            FieldType::Choice { ref members, .. } => {
                Word::number((word.as_number() as usize).min(members.len().saturating_sub(1)) as f64)
            }
        })
    }

    /// A built-in field must be just what this player knows by its name.
    pub(super) fn fields_are_known(&self) -> bool {
        let (fields, mut catalog) = (&self.header.fields, None);
        fields.iter().enumerate().all(|(at, field)| match field.built_in {
            Some(_) if field.is_parameter() => {
                let chooser = catalog.get_or_insert_with(FieldCatalog::default).get(MATERIAL_FIELD);
                chooser.is_some_and(|chooser| chooser.built_in == field.built_in)
                    && field.within.is_none()
                    && field.range.iter().all(|bound| bound.is_finite())
            }
            Some(_) => {
                let known = catalog.get_or_insert_with(FieldCatalog::default).get(&field.name);
                known.and_then(|known| FieldSpec::new(known, &fields[..at])).as_ref() == Some(field)
            }
            None => {
                field.range.iter().all(|bound| !bound.is_nan())
                    && field.within.is_none_or(|(choice, _)| choice.index() < at)
            }
        })
    }
}
