//! Variants: prefabs that are another prefab, their base, with some changes.

use std::borrow::Cow;

use tickloft_shared::game::{Material, Script};
use tickloft_shared::schema::{DescribedRecord, Value};

use super::entity::overlay;
use super::{Component, Document, Entity, PartChange, Prefab};

/// The most bases above a prefab.
pub const MAX_BASES: usize = 16;

impl Prefab {
    /// This variant laid over its base. The result has that base's own base, if any, in place of it.
    pub fn over(&self, base: &Self) -> Self {
        let mut whole = base.clone();
        whole.tags.extend(self.tags.iter().filter(|tag| !base.tags.contains(tag)).cloned());
        whole.scale = self.scale.or(base.scale);
        overlay(&mut whole.components, &self.components);
        whole.rules.extend_from_slice(&self.rules);
        whole.change_parts(&self.parts);
        whole.children.extend_from_slice(&self.children);
        whole
    }

    /// As [`Self::over`], for a `base` that may itself be a variant, and is `whole` with all that it inherits.
    /// To repeat the name of a script or a material that `base` inherits is not to replace it, so its settings stay.
    pub(crate) fn over_variant(&self, base: &Self, whole: &Self) -> Self {
        let mut base = base.clone();
        for own in &self.components {
            if let Some(name) = whole.repeated_name(own)
                && let Some(below) = base.components.iter_mut().find(|below| below.name == own.name)
            {
                below.fields.set("name", name.clone());
            }
        }
        self.over(&base)
    }

    /// The `name` that a component gives, if this prefab's component of that kind has the same.
    pub(crate) fn repeated_name<'c>(&self, own: &'c Component) -> Option<&'c Value> {
        let inherited = self.components.iter().find(|it| it.name == own.name)?.fields.get("name")?;
        own.fields.get("name").filter(|name| *name == inherited)
    }

    /// Changes its own children, and overrides those that it has from a base.
    pub fn change_parts(&mut self, changes: &[PartChange]) {
        let is_inherited = |change: &&PartChange| {
            self.base.is_some() && Entity::among(&self.children, change.part).is_none()
        };
        let inherited: Vec<_> = changes.iter().filter(is_inherited).collect();
        inherited.into_iter().for_each(|change| change.join(&mut self.parts));
        self.children = PartChange::applied(changes, &self.children);
    }
}

impl Document {
    /// A prefab, its base, the base of that, and so on. It ends at a missing one, and one past [`MAX_BASES`] in a ring.
    pub fn lineage(&self, name: &str) -> impl Iterator<Item = (&str, &Prefab)> + use<'_> {
        let find =
            move |name: &str| self.prefabs.get_key_value(name).map(|(name, it)| (name.as_str(), &**it));
        std::iter::successors(find(name), move |(_, prefab)| find(prefab.base.as_deref()?))
            .take(MAX_BASES + 2)
    }

    /// A prefab as its instances have it: with all that it has from its bases.
    pub fn prefab(&self, name: &str) -> Option<Cow<'_, Prefab>> {
        let own = &**self.prefabs.get(name)?;
        if own.base.is_none() {
            return Some(Cow::Borrowed(own));
        }
        let lineage: Vec<_> = self.lineage(name).collect();
        Some(Cow::Owned(lineage.iter().rev().fold(Prefab::default(), |base, (_, own)| own.over(&base))))
    }

    /// As [`Self::prefab`], unless it or a base is missing or broken, so that part of it is not known.
    pub fn sound_prefab(&self, name: &str) -> Option<Cow<'_, Prefab>> {
        let is_whole = self.lineage(name).last()?.1.base.is_none();
        let is_read = self.lineage(name).all(|(name, _)| !self.prefabs[name].is_broken());
        self.prefab(name).filter(|_| is_whole && is_read)
    }

    /// The scale of a prefab's instances, if it or a base gives one.
    pub fn prefab_scale(&self, name: &str) -> Option<glam::Vec2> {
        self.lineage(name).find_map(|(_, prefab)| prefab.scale)
    }

    /// Moves all that a prefab says into its variants, which then follow its own base and stay as they were.
    pub fn pass_on_to_variants(&mut self, name: &str) {
        let Some(base) = self.prefabs.get(name).filter(|file| !file.is_broken()).cloned() else { return };
        let whole = self.prefab(name).unwrap_or_default().into_owned();
        let mut prefabs = self.prefabs.clone();
        for file in prefabs.values_mut().filter(|it| it.base.as_deref() == Some(name) && !it.is_broken()) {
            self.drop_repeated_names(&mut file.edit().parts, &whole.children);
            *file.edit() = file.over_variant(&base, &whole);
        }
        self.prefabs = prefabs;
    }

    /// Takes from overrides of `children` the names of scripts and materials that those have already. Laid over
    /// settings that inherit the name, such an override would otherwise replace them.
    pub(crate) fn drop_repeated_names(&self, changes: &mut [PartChange], children: &[Entity]) {
        for change in changes {
            let Some(part) = Entity::among(children, change.part) else { continue };
            let base = part.as_base(part.prefab.as_deref().and_then(|name| self.prefab(name)).as_deref());
            for own in &mut change.components {
                let has_settings = [Script::RECORD.name, Material::RECORD.name].contains(&own.name.as_str());
                if has_settings && base.repeated_name(own).is_some() {
                    own.fields.remove("name");
                }
            }
            self.drop_repeated_names(&mut change.parts, &base.children);
        }
    }
}
