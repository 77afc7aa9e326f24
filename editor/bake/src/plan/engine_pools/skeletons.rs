//! Sizes the room for the triangles of skeletons.

use tickloft_shared::game::Component;
use tickloft_shared::pack::{RigSize, rig_sizes};

use super::{Actor, Demand};

/// 9 MB, in the draw list and in every upload buffer.
const MOST_TRIANGLES: u64 = 1 << 16;
/// A rig with no mesh needs triangles only while a picture of it is skewed, as by a scale that squashes it. Each prefab
/// has room for this many of those.
const MOST_SKEWED: u64 = 256;

impl Demand<'_> {
    pub(super) fn skeleton_triangles(&self) -> u64 {
        let sizes = rig_sizes(&self.content.art.rigs.rigs);
        let of_actor = |actor: &Actor| {
            let is_its_own = |rig: usize| {
                actor.components.iter().any(|it| match it {
                    Component::Skeleton(own) => {
                        own.rig.index() == rig || actor.written.contains(&"Skeleton.rig")
                    }
                    _ => false,
                })
            };
            let own = (0..sizes.len()).filter(|&rig| is_its_own(rig)).filter_map(|rig| sizes[rig]);
            let count =
                |size: RigSize| if size.points > 0 { actor.count } else { actor.count.min(MOST_SKEWED) };
            own.map(|size| count(size) * size.triangles as u64).max().unwrap_or(0)
        };
        self.actors.iter().map(of_actor).sum::<u64>().min(MOST_TRIANGLES)
    }
}
