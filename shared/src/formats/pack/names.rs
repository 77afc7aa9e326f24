//! From a pack's indices to the names that it keeps, and back. Nothing here allocates.

use serde::{Deserialize, Serialize};

use super::Pack;
use crate::game::ValueKind;
use crate::ids::{AxisId, Named, RefKind, SceneId, ValueId};

/// A member of a script's enum, or a row of its table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    /// The name that it had first, if it has been renamed.
    pub was: Option<String>,
}

impl Member {
    /// What saves call it.
    pub fn saved_id(&self) -> &str {
        self.was.as_deref().unwrap_or(&self.name)
    }
}

/// What a value's numbers stand for, so that they can be saved by name. Either list can be empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueNames {
    pub value: ValueId,
    /// The members that it holds one of.
    pub holds: Vec<Member>,
    /// The members that index it.
    pub items: Vec<Member>,
    /// If it is a field of data that lies in two or more arrays or lists: those, outermost first.
    pub dimensions: Vec<Dimension>,
}

/// One of the arrays, lists, maps or texts that a value's numbers lie in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    pub len: u32,
    /// The members that index it, if any do.
    pub members: Vec<Member>,
}

impl Pack {
    /// `None` also for art and sound, whose names a pack does not keep.
    pub fn name_of(&self, kind: RefKind, index: usize) -> Option<&str> {
        let settings = self.settings();
        Some(match kind {
            RefKind::Prefab => &self.prefabs.get(index)?.name,
            RefKind::Scene => &self.scenes.get(index)?.name,
            RefKind::Screen => &self.art.ui.screens.get(index)?.name,
            RefKind::Timeline => &self.art.timelines.get(index)?.name,
            RefKind::Tag => self.header.tags.get(index)?,
            RefKind::Signal => self.header.signals.get(index)?,
            RefKind::CollisionLayer => settings.collision_layers.get(index)?,
            RefKind::Action => &settings.actions.get(index)?.name,
            RefKind::Axis => &settings.axes.get(index)?.name,
            RefKind::Value => &settings.values.get(index)?.name,
            RefKind::Item => &settings.items.get(index)?.name,
            RefKind::Bus => &settings.buses.get(index)?.name,
            RefKind::Layer => &settings.layers.get(index)?.name,
            RefKind::Field => &self.header.fields.get(index)?.name,
            RefKind::Terrain => self.header.terrains.get(index)?,
            RefKind::Material => &self.materials.get(index)?.name,
            _ => self.art.rigs.names(kind).get(index)?,
        })
    }

    pub fn named<T: Named>(&self, name: &str) -> Option<T> {
        let mut names = (0..).map_while(|index| self.name_of(T::KIND, index));
        names.position(|own| own == name).map(|index| T::at(index as u16))
    }

    pub fn scene_named(&self, name: &str) -> Option<SceneId> {
        self.named(name)
    }

    pub fn value_named(&self, name: &str) -> Option<ValueId> {
        self.named(name)
    }

    pub fn axis_named(&self, name: &str) -> Option<AxisId> {
        self.named(name)
    }

    /// What a value of a text, a scene or a language holds, by a name that outlasts updates.
    pub fn name_in(&self, kind: ValueKind, number: f64) -> Option<&str> {
        let at = (number as usize).checked_sub(1)?;
        match kind {
            ValueKind::Text => self.art.ui.texts.get(at).map(|text| text.name.as_str()),
            ValueKind::Scene => self.scenes.get(at).map(|scene| scene.name.as_str()),
            ValueKind::Language => self.art.ui.languages.get(at).map(String::as_str),
            _ => None,
        }
    }

    fn value_names(&self, value: ValueId) -> Option<&ValueNames> {
        self.header.value_names.iter().find(|names| names.value == value)
    }

    /// The members that a value holds one of, if it holds an enum or a row.
    pub fn members(&self, value: ValueId) -> &[Member] {
        self.value_names(value).map_or(&[], |names| &names.holds)
    }

    /// The members that index a list, if any do.
    pub fn item_names(&self, value: ValueId) -> &[Member] {
        self.value_names(value).map_or(&[], |names| &names.items)
    }

    /// Empty for a value that is one number, or a plain list.
    pub fn dimensions(&self, value: ValueId) -> &[Dimension] {
        self.value_names(value).map_or(&[], |names| &names.dimensions)
    }

    /// The characters that each text of a value of the kind `Letters` has room for.
    pub fn letters_each(&self, value: ValueId) -> usize {
        let count = self.settings().values[value.index()].count;
        self.dimensions(value).last().map_or(count, |last| last.len).clamp(1, count.max(1)) as usize
    }

    /// Every name that a value can hold, with its number.
    pub fn names_held(&self, value: ValueId) -> impl Iterator<Item = (f64, &str)> + Clone {
        let kind = self.settings().values[value.index()].kind;
        let of_kind =
            (1..).map(f64::from).map_while(move |number| Some((number, self.name_in(kind, number)?)));
        of_kind.chain((0..).map(f64::from).zip(self.members(value).iter().map(|member| member.name.as_str())))
    }

    /// The text, scene, language, member or row that one of a value's numbers stands for.
    pub fn name_held(&self, value: ValueId, number: f64) -> Option<&str> {
        let member = self.members(value).get(number as usize).filter(|_| number >= 0.0);
        self.name_in(self.settings().values[value.index()].kind, number)
            .or(member.map(|member| &*member.name))
    }

    /// The reverse of [`Self::name_held`]. A scene or a key also answers to a name that it had, unless another has that now.
    pub fn number_named(&self, value: ValueId, name: &str) -> Option<f64> {
        let had_name = |was: &[String]| was.iter().any(|was| was == name);
        let renamed = || match self.settings().values[value.index()].kind {
            ValueKind::Scene => self.scenes.iter().position(|scene| had_name(&scene.settings.was)),
            ValueKind::Text => self.art.ui.texts.iter().position(|text| had_name(&text.was)),
            _ => None,
        };
        let current = self.names_held(value).find(|(_, own)| *own == name).map(|(number, _)| number);
        current.or_else(|| renamed().map(|place| place as f64 + 1.0))
    }
}
