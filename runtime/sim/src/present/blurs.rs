//! Blur under a menu. While the screens are painted, a blur's place is that of the first instance after it. Cutting
//! the batches turns that into the place of a batch.

use tickloft_shared::draw::{Batch, Blur, DrawList, MOST_BLURS};
use tickloft_shared::ids::PageId;

/// Adds a blur on top. If there is no room, the lowest goes, which the others would hide anyway.
pub(super) fn add(blurs: &mut [Option<Blur>; MOST_BLURS], blur: Blur) {
    let free = blurs.iter().position(Option::is_none).unwrap_or_else(|| {
        blurs.rotate_left(1);
        MOST_BLURS - 1
    });
    blurs[free] = Some(blur);
}

/// How many of a frame's blurs have their batch.
#[derive(Default)]
pub(super) struct Placed(usize);

impl Placed {
    /// Call it when the instances before `until` have their batches.
    pub fn up_to(&mut self, list: &mut DrawList, until: usize) {
        for blur in
            list.effects.now.blurs[self.0..].iter_mut().flatten().take_while(|blur| blur.before <= until)
        {
            blur.before = list.screen_batches.len() - self.0;
            // Nothing goes on from this one, so no batch reaches across the blur.
            list.screen_batches.push(Batch::sprites(PageId(0), u32::MAX..u32::MAX));
            self.0 += 1;
        }
    }

    pub fn finish(self, list: &mut DrawList) {
        if self.0 > 0 {
            list.screen_batches.retain(|batch| batch.instances.start != u32::MAX);
        }
    }
}
