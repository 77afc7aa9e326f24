//! A frame's batches, kept for the list of draw calls.

use std::sync::Arc;

use tickloft_bake::Baked;
use tickloft_shared::draw::{Batch, DrawList};

/// A draw list without its sprites.
pub struct DrawnFrame {
    pub baked: Arc<Baked>,
    /// The world's batches, and then the screen's.
    pub batches: Vec<DrawnBatch>,
    /// How many of them are the world's.
    pub world_batches: usize,
}

pub struct DrawnBatch {
    pub batch: Batch,
    /// How many sprites or tiles it draws.
    pub sprites: usize,
    /// The index in the pack of its first sprite's frame.
    pub first_frame: usize,
    /// The same of its last sprite.
    pub last_frame: usize,
}

impl DrawnFrame {
    pub fn of(list: &DrawList, baked: Arc<Baked>) -> Self {
        let all =
            list.world_batches.iter().chain(&list.screen_batches).filter(|batch| !batch.instances.is_empty());
        let batches = all.map(|batch| {
            let frames = || list.contents(batch).map(|instance| instance.frame_index());
            DrawnBatch {
                batch: batch.clone(),
                sprites: frames().count(),
                first_frame: frames().next().unwrap_or(0),
                last_frame: frames().last().unwrap_or(0),
            }
        });
        Self { baked, batches: batches.collect(), world_batches: list.world_batches.len() }
    }
}
