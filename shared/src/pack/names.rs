//! From a pack's indices to the names that it keeps, and back. Nothing here allocates.

use super::Pack;
use crate::game::ValueKind;
use crate::ids::{AxisId, Named, RefKind, SceneId, ValueId};

impl Pack {
    /// `None` also for art and sound, whose names a pack does not keep.
    pub fn name_of(&self, kind: RefKind, index: usize) -> Option<&str> {
        let settings = self.settings();
        Some(match kind {
            RefKind::Prefab => &self.prefabs.get(index)?.name,
            RefKind::Scene => &self.scenes.get(index)?.name,
            RefKind::Screen => &self.art.ui.screens.get(index)?.name,
            RefKind::Tag => self.header.tags.get(index)?,
            RefKind::Signal => self.header.signals.get(index)?,
            RefKind::CollisionLayer => settings.collision_layers.get(index)?,
            RefKind::Action => &settings.actions.get(index)?.name,
            RefKind::Axis => &settings.axes.get(index)?.name,
            RefKind::Value => &settings.values.get(index)?.name,
            RefKind::Item => &settings.items.get(index)?.name,
            RefKind::Bus => &settings.buses.get(index)?.name,
            _ => return None,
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

    /// The reverse of [`Self::name_in`].
    pub fn number_of(&self, kind: ValueKind, name: &str) -> Option<f64> {
        let names = (1..).map_while(|number| Some((number, self.name_in(kind, f64::from(number))?)));
        names.into_iter().find(|(_, own)| *own == name).map(|(number, _): (u32, _)| number.into())
    }
}
