//! What a new row's columns are initialised from.

use tickloft_shared::ids::LayerId;

use super::motion::Link;
use crate::core::math::Angle;
use crate::core::pose::Pose;
use crate::scene::level::{Config, Level, LoadedPrefab};

/// Everything that a column's initial value may depend on.
pub(crate) struct SpawnContext<'w> {
    pub prefab: &'w LoadedPrefab,
    pub level: &'w Level,
    pub variant: u32,
    pub name: u32,
    pub pose: Pose,
    pub link: Link,
    pub time: u32,
    pub heading: Angle,
    /// Along the heading, on top of its own.
    pub speed: f32,
    pub power: f64,
}

impl<'w> SpawnContext<'w> {
    /// The fields of a component that the prefab is known to have.
    pub fn fields<T>(&self, component: impl Fn(&'w LoadedPrefab) -> &'w Config<T>) -> &'w T {
        component(self.prefab).get(self.variant).expect("a column exists only with its component")
    }

    /// The fields of a component, if the entity starts with it enabled.
    pub fn enabled<T>(&self, component: impl Fn(&'w LoadedPrefab) -> &'w Config<T>) -> Option<&'w T> {
        let config = component(self.prefab);
        config.get(self.variant).filter(|_| config.starts_enabled(self.variant))
    }

    pub fn layer(&self, layer: Option<LayerId>) -> LayerId {
        layer.unwrap_or(self.level.default_layer)
    }
}

/// The initial value of one column, for a column that names no `from`.
pub(crate) trait FromSpawn {
    fn from_spawn(spawn: &SpawnContext) -> Self;
}
