//! The components that a project may use: the engine's, and those of its Rust plugins.

use std::sync::Arc;

use tickloft_shared::game::{Component, ComponentType, FieldCatalog};

#[derive(Clone, Debug)]
pub struct Catalog {
    components: Vec<ComponentType>,
    fields: Arc<FieldCatalog>,
    plugins: Vec<String>,
}

impl Default for Catalog {
    /// The built-in components alone.
    fn default() -> Self {
        Self { components: Component::BUILT_IN.to_vec(), fields: Arc::default(), plugins: Vec::new() }
    }
}

impl Catalog {
    /// Adds a plugin, which every pack that is baked with this catalog then needs.
    pub fn with_plugin(mut self, name: &str, components: &[ComponentType]) -> Self {
        self.plugins.push(name.to_owned());
        // A later release may bring a component of the same name, which must not take the plugin's place.
        self.components.retain(|known| components.iter().all(|own| own.record.name != known.record.name));
        self.components.extend(components);
        self.fields = Arc::new(FieldCatalog::new(&self.components));
        self
    }

    pub fn components(&self) -> &[ComponentType] {
        &self.components
    }

    pub fn component(&self, name: &str) -> Option<&ComponentType> {
        self.components.iter().find(|component| component.record.name == name)
    }

    /// The components' fields, as scripts and rules name them.
    pub fn fields(&self) -> &FieldCatalog {
        &self.fields
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.components.iter().map(|component| component.record.name)
    }

    pub fn plugins(&self) -> &[String] {
        &self.plugins
    }
}
