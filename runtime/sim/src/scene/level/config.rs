//! One component's fields for a prefab: its own, those of each instance that overrides them, and which of them each
//! entity stores for itself.

/// Shared by all rows of a pool. Variant 0 is the prefab as it is.
pub(crate) struct Config<T> {
    /// Empty if the prefab lacks the component.
    versions: Vec<T>,
    layout: ConfigLayout,
}

/// The part of a [`Config`] that is the same for every type of component.
#[derive(Clone, Default)]
pub(crate) struct ConfigLayout {
    /// A variant past the end has the prefab's own.
    version_of_variant: Vec<u32>,
    /// By version: whether it starts enabled.
    enabled: Vec<bool>,
    /// Which of an entity's written words holds `enabled`, if something writes that.
    pub enabled_cell: Option<usize>,
    /// For each field that something writes: the place of its word in the component, and which of an entity's
    /// written words holds it. In rising order, so that a choice comes before the fields of its variants.
    pub cells: Vec<(u16, usize)>,
    switches: bool,
    varies: bool,
}

impl ConfigLayout {
    #[inline]
    pub fn version(&self, variant: u32) -> usize {
        self.version_of_variant.get(variant as usize).map_or(0, |&version| version as usize)
    }

    #[inline]
    pub fn exists(&self) -> bool {
        !self.enabled.is_empty()
    }

    /// False too if the prefab lacks the component.
    #[inline]
    pub fn starts_enabled(&self, variant: u32) -> bool {
        self.enabled.get(self.version(variant)) == Some(&true)
    }

    /// Whether an entity's fields can be other than [`Config::versions`].
    #[inline]
    pub fn is_written(&self) -> bool {
        !self.cells.is_empty()
    }

    /// Whether it can be disabled for an entity.
    #[inline]
    pub fn switches(&self) -> bool {
        self.switches
    }

    /// Whether it is written or switches.
    #[inline]
    pub fn varies(&self) -> bool {
        self.varies
    }

    /// With no `place`, the cell is for `enabled`.
    pub(super) fn add_cell(&mut self, place: Option<u16>, cell: usize) {
        match place {
            Some(place) => self.cells.insert(self.cells.partition_point(|own| own.0 < place), (place, cell)),
            None => (self.enabled_cell, self.switches) = (Some(cell), true),
        }
        self.varies = true;
    }
}

impl<T> Default for Config<T> {
    fn default() -> Self {
        Self { versions: Vec::new(), layout: ConfigLayout::default() }
    }
}

impl<T> std::ops::Deref for Config<T> {
    type Target = ConfigLayout;

    #[inline]
    fn deref(&self) -> &ConfigLayout {
        &self.layout
    }
}

impl<T> Config<T> {
    /// Variants are added in rising order, from 0.
    pub(super) fn add(&mut self, variant: u32, fields: T, enabled: bool) {
        let layout = &mut self.layout;
        if variant > 0 {
            layout.version_of_variant.resize(variant as usize, 0);
            layout.version_of_variant.push(self.versions.len() as u32);
        }
        layout.enabled.push(enabled);
        layout.switches |= !enabled;
        layout.varies |= !enabled;
        self.versions.push(fields);
    }

    pub(super) fn layout_mut(&mut self) -> &mut ConfigLayout {
        &mut self.layout
    }

    /// As they were baked. What sizes or skips by these must also ask [`ConfigLayout::is_written`].
    pub fn versions(&self) -> &[T] {
        &self.versions
    }

    /// As it was baked, enabled or not. Systems use `Table::fields`, which knows what has been written since.
    #[inline]
    pub fn get(&self, variant: u32) -> Option<&T> {
        self.versions.get(self.layout.version(variant))
    }

    /// Something worked out from each version.
    pub fn map<U>(&self, derive: impl FnMut(&T) -> U) -> Config<U> {
        Config { versions: self.versions.iter().map(derive).collect(), layout: self.layout.clone() }
    }

    pub fn try_map<U>(&self, derive: impl FnMut(&T) -> Option<U>) -> Option<Config<U>> {
        let versions = self.versions.iter().map(derive).collect::<Option<_>>()?;
        Some(Config { versions, layout: self.layout.clone() })
    }
}
