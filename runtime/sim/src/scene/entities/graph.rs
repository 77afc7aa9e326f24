//! Where each entity is in its graph of states. Field names are tags in the hash.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::game::MAX_GRAPH_LAYERS;
use tickloft_shared::ids::ClipId;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct GraphProgress {
    pub layers: [LayerProgress; MAX_GRAPH_LAYERS],
    /// Its velocity when it last moved.
    pub heading: Vec2,
    /// What its `Animator` is to play, and how fast.
    pub flipbook: Option<(ClipId, f32)>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct LayerProgress {
    /// None before the graph's first step.
    pub state: Option<u8>,
    /// The steps since that began.
    pub age: u32,
    /// The seconds of its flipbook that have been played.
    pub played: f32,
    /// Where it is in its blend.
    pub blend: f32,
}
