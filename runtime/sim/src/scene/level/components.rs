//! A prefab's components, reached by their types or by a field that names one.

use tickloft_shared::bytecode::Word;
use tickloft_shared::game::*;
use tickloft_shared::pack::FieldSpec;
use tickloft_shared::schema::Described;

use super::config::{Config, ConfigLayout};

/// A [`Config`] of any component.
pub(crate) trait AnyConfig {
    fn layout(&self) -> &ConfigLayout;
    /// One field, as it was baked.
    fn word(&self, variant: u32, place: u16) -> Word;
}

impl<T: Described> AnyConfig for Config<T> {
    fn layout(&self) -> &ConfigLayout {
        self
    }

    fn word(&self, variant: u32, place: u16) -> Word {
        self.get(variant).map_or(Word::default(), |fields| fields.word(place))
    }
}

/// A plugin's component, whose type only the plugin knows.
pub(crate) struct PluginConfig {
    pub name: String,
    pub config: Config<PluginComponent>,
}

impl AnyConfig for PluginConfig {
    fn layout(&self) -> &ConfigLayout {
        &self.config
    }

    fn word(&self, variant: u32, place: u16) -> Word {
        let word = self.config.get(variant).and_then(|fields| fields.words.get(usize::from(place)));
        word.copied().unwrap_or_default()
    }
}

macro_rules! declare {
    ($($field:ident: $ty:ident,)*) => {
        #[derive(Default)]
        pub(crate) struct Components {
            $(pub $field: Config<$ty>,)*
            pub plugins: Vec<PluginConfig>,
            pub script_settings: Config<Vec<(u16, Word)>>,
        }

        impl Components {
            /// `disabled` names those that start so.
            pub(super) fn add(&mut self, variant: u32, components: &[Component], disabled: &[String]) {
                for component in components {
                    let enabled = disabled.iter().all(|name| name != component.name());
                    match component {
                        $(Component::$ty(fields) => self.$field.add(variant, fields.clone(), enabled),)*
                        Component::Plugin(fields) => self.plugin_mut(&fields.name).add(variant, fields.clone(), enabled),
                        Component::ScriptSettings(words) => self.script_settings.add(variant, words.clone(), true),
                    }
                }
            }

            /// The component that has a field, if the prefab has that component.
            pub fn owner_of(&self, field: &FieldSpec) -> Option<&dyn AnyConfig> {
                const BUILT_IN: &[fn(&Components) -> &dyn AnyConfig] = &[$(|all| &all.$field,)*];
                let config = match field.built_in {
                    Some(index) => BUILT_IN[usize::from(index)](self),
                    None => self.plugins.iter().find(|plugin| plugin.name == field.component())?,
                };
                config.layout().exists().then_some(config)
            }

            /// The prefab must have the field's component.
            pub(super) fn add_cell(&mut self, field: &FieldSpec, cell: usize) {
                const BUILT_IN: &[fn(&mut Components) -> &mut ConfigLayout] = &[$(|all| all.$field.layout_mut(),)*];
                let layout = match field.built_in {
                    Some(index) => BUILT_IN[usize::from(index)](self),
                    None => self.plugin_mut(field.component()).layout_mut(),
                };
                layout.add_cell(field.place, cell);
            }
        }
    };
}

tickloft_shared::for_each_component!(declare);

impl Components {
    fn plugin_mut(&mut self, name: &str) -> &mut Config<PluginComponent> {
        let at = self.plugins.iter().position(|plugin| plugin.name == name).unwrap_or_else(|| {
            self.plugins.push(PluginConfig { name: name.to_owned(), config: Config::default() });
            self.plugins.len() - 1
        });
        &mut self.plugins[at].config
    }

    /// Those that draw a line or a shape.
    pub fn shapes(&self) -> [&ConfigLayout; 8] {
        [
            &self.skeleton,
            &self.tiled_sprite,
            &self.polygon,
            &self.rectangle,
            &self.circle,
            &self.line,
            &self.beam,
            &self.trail,
        ]
    }

    /// Those that give an entity a velocity.
    pub fn movers(&self) -> [&ConfigLayout; 8] {
        [
            &self.top_down,
            &self.platformer,
            &self.patrol,
            &self.chase,
            &self.projectile,
            &self.body,
            &self.magnet,
            &self.rigid_body,
        ]
    }
}
