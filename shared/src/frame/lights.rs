//! A frame's lights, and the edges that throw their shadows.

/// The capacities are fixed when a scene loads.
#[derive(Clone, Debug, Default)]
pub struct LightList {}

impl LightList {
    pub fn clear(&mut self) {}
}
