//! What the words of a scene's state stand for. It is constant, and outlasts the game that it was taken from.

use std::sync::{Arc, LazyLock};

use tickloft_shared::game::{FieldCatalog, Scope};
use tickloft_shared::ids::{FieldId, SceneId, Tags, ValueId};
use tickloft_shared::pack::{FieldSpec, Pack};

use super::Part;
use crate::scene::level::{Level, LoadedPrefab, ValueWord};

/// Every built-in field that has a word. A pack lists only those that its game names.
pub(super) static BUILT_IN: LazyLock<Vec<FieldSpec>> = LazyLock::new(|| {
    let mut specs = Vec::new();
    for field in FieldCatalog::default().all() {
        specs.extend(FieldSpec::new(field, &specs));
    }
    specs
});

/// The place of one of a pack's fields in [`Catalog::fields`].
pub(super) fn field_place(pack: &Pack, field: FieldId) -> u16 {
    let built_in = BUILT_IN.iter().position(|spec| spec.name == pack.field(field).name);
    built_in.unwrap_or(BUILT_IN.len() + field.index()) as u16
}

pub(super) fn own_values(prefab: &LoadedPrefab) -> Vec<ValueId> {
    let all = prefab.variables.versions().iter().flat_map(|variables| &variables.values);
    let mut values: Vec<_> = all.map(|own| own.value).collect();
    values.sort_unstable();
    values.dedup();
    values
}

pub struct Catalog {
    /// With this scene's prefabs and programs in full.
    pub pack: Arc<Pack>,
    pub scene: SceneId,
    pub pools: Vec<Pool>,
    /// The built-in ones, and then the pack's.
    pub fields: Vec<FieldSpec>,
    /// Where each value's items begin in the table.
    first_slots: Vec<u32>,
    value_words: Vec<ValueWord>,
}

pub struct Pool {
    pub name: String,
    /// The project's prefab that its entities are instances of, or nothing.
    pub prefab: String,
    /// Those that its entities start with.
    pub tags: Tags,
    /// Places in [`Catalog::fields`].
    pub fields: Vec<u16>,
    pub values: Vec<ValueId>,
}

impl Catalog {
    pub(super) fn of(level: &Level) -> Self {
        let pack = level.pack.clone();
        let fields: Vec<_> = BUILT_IN.iter().chain(&pack.header.fields).cloned().collect();
        let listed = (0..pack.header.fields.len() as u16).map(|id| field_place(&pack, FieldId(id)));
        let places: Vec<_> = (0..BUILT_IN.len() as u16)
            .chain(listed.filter(|&at| usize::from(at) >= BUILT_IN.len()))
            .collect();
        let pool = |prefab: &LoadedPrefab| Pool {
            name: prefab.name.clone(),
            prefab: prefab.instance_of.clone(),
            tags: prefab.tags,
            fields: places
                .iter()
                .copied()
                .filter(|&at| prefab.owner_of(&fields[usize::from(at)]).is_some())
                .collect(),
            values: own_values(prefab),
        };
        let values = (0..pack.settings().values.len() as u16).map(ValueId);
        Self {
            scene: level.id,
            pools: level.prefabs.iter().map(pool).collect(),
            first_slots: values.map(|value| level.slot(value, 0) as u32).collect(),
            value_words: level.value_words.clone(),
            fields,
            pack,
        }
    }

    /// One item of a shared value, counted from 0.
    pub fn item(&self, value: ValueId, item: u32) -> Part {
        Part::Value(self.first_slots[value.index()] + item)
    }

    /// Where a word of `Space::Values` is kept. A vector has its `x` and its `y` apart.
    pub fn value_word(&self, word: u32) -> Option<(Part, Option<Part>)> {
        parts_of(*self.value_words.get(word as usize)?)
    }

    /// Whether it keeps what it holds when another scene starts.
    pub fn outlasts_scene(&self, part: Part) -> bool {
        let Part::Value(slot) = part else { return false };
        let value = self.first_slots.partition_point(|&first| first <= slot) - 1;
        matches!(self.pack.settings().values[value].scope, Scope::Run | Scope::Save)
    }
}

pub(super) fn parts_of(word: ValueWord) -> Option<(Part, Option<Part>)> {
    match word {
        ValueWord::Number(_, slot) => Some((Part::Value(slot), None)),
        ValueWord::Vector(x, y) => Some((Part::Value(x), Some(Part::Value(y)))),
        ValueWord::Global(word) => Some((Part::Global(word), None)),
        ValueWord::Missing => None,
    }
}
