//! Skeletons: the clips that they play, what they wear and aim at, and the children on their bones. A step only keeps
//! time. It poses a rig when a child or a script needs a bone, and never to draw it.

pub mod aims;
mod clips;
pub mod seats;
pub mod skins;

pub(crate) use clips::{Cue, continue_as, is_playing, play, playing, seek, set_weight, stop};
use tickloft_shared::game::Skeleton;

use super::motion::clips::{STILL, pace};
use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::scene::entities::{Aims, SkeletonState};
use crate::skeleton::LoadedRig;

/// An entity's fields and its rig, enabled or not.
pub(crate) fn rig_of<'w>(world: &World<'w>, at: EntityRow) -> Option<(Skeleton, &'w LoadedRig)> {
    let skeleton = world.stored_fields(at, |prefab| &prefab.skeleton)?.into_owned();
    let rig = world.level.rigs.get(skeleton.rig);
    Some((skeleton, rig))
}

pub(crate) fn advance(world: &mut World) {
    let level = world.level;
    if level.rigs.all().is_empty() {
        return;
    }
    world.each(
        |prefab| &prefab.skeleton,
        |world, at, skeleton| {
            let (rig, table) = (level.rigs.get(skeleton.rig), &mut world.tables[at.pool]);
            if skeleton.mirror {
                let heading = pace(table, at.row, level.rate).x;
                table.mirror(at.row, if heading.abs() > STILL { heading } else { 0.0 });
            }
            clips::advance(world, at, skeleton, rig);
            if !rig.constraints.is_empty() {
                aims::advance(world, at, skeleton);
            }
        },
    );
    seats::refresh(world);
}

/// Call it when an entity has been given another rig, whose parts are not the old one's.
pub(crate) fn start_again(world: &mut World, at: EntityRow) {
    let Some((skeleton, rig)) = rig_of(world, at) else { return };
    let table = &mut world.tables[at.pool];
    table.skeleton[at.row] = SkeletonState::new(&skeleton, rig);
    table.aims.get_mut(at.row).into_iter().for_each(|aims| *aims = Aims::default());
    world.spatial.bones.outdate();
}
