//! A frame's batches, kept for the list of draw calls.

use std::sync::Arc;

use tickloft_bake::Baked;
use tickloft_shared::draw::{Batch, DrawList, Geometry};

/// A draw list without its sprites.
pub struct DrawnFrame {
    pub baked: Arc<Baked>,
    /// The world's batches, then those of widgets' cameras, and then the screen's.
    pub batches: Vec<DrawnBatch>,
}

/// What a batch is drawn into.
#[derive(Clone, Copy, PartialEq)]
pub enum DrawnView {
    World,
    /// A widget's camera, by its slot.
    Camera(usize),
    Screen,
}

pub struct DrawnBatch {
    pub batch: Batch,
    pub view: DrawnView,
    /// How many sprites, tiles or triangles it draws.
    pub count: usize,
    /// The index in the pack of its first sprite's frame. Triangles have none.
    pub first_frame: Option<usize>,
    /// The same of its last sprite.
    pub last_frame: Option<usize>,
}

impl DrawnFrame {
    pub fn of(list: &DrawList, baked: Arc<Baked>) -> Self {
        let cameras = list.cameras.passes.iter();
        let views = [(DrawnView::World, &list.world_batches[..])]
            .into_iter()
            .chain(cameras.map(|it| (DrawnView::Camera(it.slot), &list.cameras.batches[it.batches.clone()])))
            .chain([(DrawnView::Screen, &list.screen_batches[..])]);
        let all = views.flat_map(|(view, batches)| batches.iter().map(move |batch| (view, batch)));
        let batches = all.filter(|(_, batch)| !batch.instances.is_empty()).map(|(view, batch)| {
            let frames = || list.contents(batch).map(|instance| instance.frame_index());
            DrawnBatch {
                batch: batch.clone(),
                view,
                count: if batch.geometry == Geometry::Mesh {
                    batch.instances.len() / 3
                } else {
                    frames().count()
                },
                first_frame: frames().next(),
                last_frame: frames().last(),
            }
        });
        Self { baked, batches: batches.collect() }
    }
}
