//! What a scene needs to know of its materials and masks, worked out once.

use std::collections::BTreeSet;

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{
    FieldType, MATERIAL_FIELD, Material, PLAIN_MATERIAL, ParameterValue, parameter_field_names,
};
use tickloft_shared::ids::{EffectId, FieldId, FrameId, MaterialId};
use tickloft_shared::pack::{self, FieldSpec, MAX_PARAMETER_FLOATS, Pack, Parameter, ParameterKind, Reach};

use super::{Config, Level, LoadedPrefab};
use crate::core::math::MinMax;

/// A material's parameters, as it lays them out.
pub(crate) type Parameters = [f32; MAX_PARAMETER_FLOATS];

#[derive(Default)]
pub(crate) struct Materials {
    /// By pool.
    pub pools: Vec<PoolMaterials>,
    /// What a masked thing with no material is drawn with. `None` if the pack has no mask.
    pub plain: Option<MaterialId>,
    /// The particle effects that the scene draws with a material.
    pub effects: Vec<EffectId>,
    /// By material and then by field: which of that material's parameters the field is.
    parameter_of_field: Vec<Vec<Option<u8>>>,
}

pub(crate) struct PoolMaterials {
    /// The parameters of each version of its `Material`.
    pub baked: Config<Parameters>,
    /// All that its entities can be drawn with.
    pub possible: Vec<MaterialId>,
    /// Its entities can be below a mask.
    pub is_maskable: bool,
    /// False only if its entities are always drawn plainly.
    pub is_shaded: bool,
    /// The farthest that any of its entities draws past its picture, or `None` if that changes in play.
    pub reach: Option<f32>,
}

impl Materials {
    pub(super) fn new(level: &Level) -> Self {
        let pack = &level.pack;
        let plain =
            pack.materials.iter().position(|it| it.name == PLAIN_MATERIAL).map(|at| MaterialId(at as u16));
        let mask = plain.filter(|_| level.prefabs.iter().any(|prefab| prefab.mask.exists()));
        let effects = (0..).map(EffectId).zip(&pack.art.effects).filter(|(_, effect)| {
            effect
                .material
                .as_ref()
                .and_then(|it| it.name)
                .is_some_and(|it| level.scene.materials.contains(&it))
        });
        let of_fields = |material: &pack::Material| {
            pack.header.fields.iter().map(|it| parameter_of(material, it)).collect()
        };
        Self {
            pools: level.prefabs.iter().map(|prefab| PoolMaterials::new(level, prefab, mask)).collect(),
            plain,
            effects: effects.map(|(id, _)| id).collect(),
            parameter_of_field: pack.materials.iter().map(|material| of_fields(material)).collect(),
        }
    }

    /// The parameter of a material that a field stands for, if it has one.
    #[inline]
    pub fn parameter<'p>(
        &self,
        pack: &'p Pack,
        material: MaterialId,
        field: FieldId,
    ) -> Option<&'p Parameter> {
        let place = self.parameter_of_field[material.index()][field.index()]?;
        Some(&pack.materials[material.index()].parameters[usize::from(place)])
    }
}

impl PoolMaterials {
    /// `mask` is the plain material, if the scene has a mask.
    fn new(level: &Level, prefab: &LoadedPrefab, mask: Option<MaterialId>) -> Self {
        let (pack, uses) = (&level.pack, prefab.material.versions());
        let baked = prefab.material.map(|it| baked_parameters(pack, it));
        let chosen = if prefab.writes(MATERIAL_FIELD) { &level.scene.materials[..] } else { &[] };
        let mask = mask.filter(|_| prefab.attachable);
        let possible: BTreeSet<_> =
            uses.iter().filter_map(|it| it.name).chain(chosen.iter().copied()).chain(mask).collect();
        let reaches = possible.iter().any(|it| pack.materials[it.index()].reach != Reach::None);
        let varies = prefab.material.is_written() || uses.iter().any(|it| !it.follow.is_empty());
        let reach_of =
            |(it, parameters): (&Material, _)| Some(pack.materials[it.name?.index()].reach_of(parameters));
        Self {
            reach: (!(reaches && varies))
                .then(|| uses.iter().zip(baked.versions()).filter_map(reach_of).fold(0.0, MinMax::at_least)),
            is_maskable: mask.is_some(),
            is_shaded: !possible.is_empty() || prefab.mask.exists(),
            possible: possible.into_iter().collect(),
            baked,
        }
    }
}

fn parameter_of(material: &pack::Material, field: &FieldSpec) -> Option<u8> {
    let is_it = |parameter: &Parameter| {
        field.is_parameter()
            && field.ty == FieldType::of_parameter(parameter.kind.ty())
            && parameter_field_names(&material.name, &parameter.name).contains(&field.name)
    };
    material.parameters.iter().position(is_it).map(|place| place as u8)
}

/// A material's defaults, with the values that one use gives. It does not allocate.
pub(crate) fn baked_parameters(pack: &Pack, given: &Material) -> Parameters {
    let Some(material) = given.name.map(|id| &pack.materials[id.index()]) else {
        return Parameters::default();
    };
    let mut parameters = material.defaults();
    for (name, value) in &given.values {
        if let Some(parameter) = material.parameter(name) {
            store_parameter(&mut parameters, parameter, *value);
        }
    }
    parameters
}

/// Brings the value within the parameter's range. One of another type changes nothing.
pub(crate) fn store_parameter(parameters: &mut Parameters, parameter: &Parameter, value: ParameterValue) {
    let (floats, within) =
        (&mut parameters[parameter.places()], |it: f32| it.clamp(parameter.min, parameter.max));
    match (parameter.kind, value) {
        (ParameterKind::Number, ParameterValue::Number(number)) => floats[0] = within(number),
        (ParameterKind::Integer, ParameterValue::Number(number)) => floats[0] = within(number.round()),
        (ParameterKind::Flag, ParameterValue::Number(number)) => floats[0] = (number > 0.0).into(),
        (ParameterKind::Flag, ParameterValue::Flag(flag)) => floats[0] = flag.into(),
        (ParameterKind::Vector, ParameterValue::Vector(vector)) => vector.map(within).write_to_slice(floats),
        (ParameterKind::Color, ParameterValue::Color(color)) => floats.copy_from_slice(&color.to_unit()),
        (ParameterKind::Texture, ParameterValue::Texture(frame)) => floats[0] = frame.0.into(),
        _ => {}
    }
}

/// A parameter's floats as a word.
pub(crate) fn parameter_word(parameter: &Parameter, floats: &[f32]) -> Word {
    match parameter.kind {
        ParameterKind::Number | ParameterKind::Integer | ParameterKind::Flag => Word::decimal(floats[0]),
        ParameterKind::Vector => Word::vector(Vec2::from_slice(floats)),
        ParameterKind::Color => Word::color(std::array::from_fn(|at| (floats[at] * 255.0).round() as u8)),
        ParameterKind::Texture => Word::reference(floats[0] as u16),
    }
}

pub(crate) fn parameter_value(parameter: &Parameter, word: Word) -> ParameterValue {
    match parameter.kind {
        ParameterKind::Number | ParameterKind::Integer => ParameterValue::Number(word.as_number() as f32),
        ParameterKind::Flag => ParameterValue::Flag(word.as_flag()),
        ParameterKind::Vector => ParameterValue::Vector(word.as_vector()),
        ParameterKind::Color => ParameterValue::Color(Color(word.as_color())),
        ParameterKind::Texture => ParameterValue::Texture(FrameId(word.as_reference().unwrap_or(0) as u16)),
    }
}
