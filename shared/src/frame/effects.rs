//! What is done to the whole picture.

/// The capacities are fixed when a scene loads.
#[derive(Clone, Debug, Default)]
pub struct EffectList {}

impl EffectList {
    pub fn clear(&mut self) {}
}
