//! The functions that play a skeleton's clips, dress it, aim it and ask where its bones are.

use tickloft_shared::bytecode::{Native, Word};
use tickloft_shared::ids::{BoneId, RefKind, RigClipId, RigLayerId, SkinId};

use super::Arguments;
use crate::core::entity::EntityRow;
use crate::core::pose::Pose;
use crate::scene::World;
use crate::script::fault::Fault;
use crate::systems::motion::attach;
use crate::systems::skeletons::aims::{self, Target};
use crate::systems::skeletons::{self, Cue, seats, skins};

/// `None` for a function that is not one of these.
pub(super) fn call(
    world: &mut World,
    native: Native,
    a: &mut Arguments,
) -> Option<Result<Option<Word>, Fault>> {
    use Native::*;
    match native {
        Animate | BlendClips | StopAnimating | SeekClip | SetLayerWeight | Wear | TakeOff | Aim | AimAt
        | StopAiming => Some(change(world, native, a).map(|()| None)),
        IsAnimating | ClipTime | Wears | BonePosition | BoneAngle => Some(ask(world, native, a).map(Some)),
        _ => None,
    }
}

impl Arguments<'_> {
    fn skeleton(&mut self, world: &World) -> Result<EntityRow, Fault> {
        let who = self.entity(world)?;
        world.tables[who.pool].prefab.skeleton.exists().then_some(who).ok_or(Fault::Lacks("Skeleton"))
    }

    fn rig_clip(&mut self) -> Result<RigClipId, Fault> {
        self.id(RefKind::RigClip).map(RigClipId)
    }

    fn rig_layer(&mut self) -> Option<RigLayerId> {
        self.optional(RefKind::RigLayer).map(RigLayerId)
    }

    fn bone(&mut self) -> Result<BoneId, Fault> {
        self.id(RefKind::Bone).map(BoneId)
    }

    fn skin(&mut self) -> Result<SkinId, Fault> {
        self.id(RefKind::Skin).map(SkinId)
    }
}

fn change(world: &mut World, native: Native, a: &mut Arguments) -> Result<(), Fault> {
    let (done, part) = match native {
        Native::Animate | Native::BlendClips => {
            let clip = a.rig_clip()?;
            let blend = if native == Native::BlendClips { Some((a.rig_clip()?, a.single())) } else { None };
            let (fade, speed, layer, restart) = (a.single(), a.single(), a.rig_layer(), a.flag());
            let (cue, who) =
                (Cue { blend, layer, fade, speed, restart, ..Cue::new(clip) }, a.skeleton(world)?);
            (skeletons::play(world, who, cue), if layer.is_some() { "clip or layer" } else { "clip" })
        }
        Native::StopAnimating => {
            let (layer, fade, who) = (a.rig_layer(), a.single(), a.skeleton(world)?);
            (skeletons::stop(world, who, layer, fade), "layer")
        }
        Native::SeekClip => {
            let (seconds, layer, who) = (a.single(), a.rig_layer(), a.skeleton(world)?);
            (skeletons::seek(world, who, layer, seconds), "layer")
        }
        Native::SetLayerWeight => {
            let (layer, weight, who) = (RigLayerId(a.id(RefKind::RigLayer)?), a.single(), a.skeleton(world)?);
            (skeletons::set_weight(world, who, layer, weight), "layer")
        }
        Native::Wear | Native::TakeOff => {
            let (skin, who) = (a.skin()?, a.skeleton(world)?);
            (
                if native == Native::Wear {
                    skins::wear(world, who, skin)
                } else {
                    skins::take_off(world, who, skin)
                },
                "skin",
            )
        }
        Native::Aim | Native::AimAt => {
            let bone = a.bone()?;
            let target = if native == Native::Aim {
                Target::Point(a.vector())
            } else {
                Target::Entity(a.entity(world)?)
            };
            let (fade, who) = (a.single(), a.skeleton(world)?);
            (aims::aim(world, who, bone, target, fade), "bone with a constraint")
        }
        _ => {
            let (bone, fade, who) = (a.bone()?, a.single(), a.skeleton(world)?);
            (aims::stop(world, who, bone, fade), "bone with a constraint")
        }
    };
    done.ok_or(Fault::NotInRig(part))
}

fn ask(world: &mut World, native: Native, a: &mut Arguments) -> Result<Word, Fault> {
    Ok(match native {
        Native::IsAnimating => {
            let (clip, who) = (a.rig_clip()?, a.skeleton(world)?);
            Word::flag(skeletons::is_playing(world, who, clip))
        }
        Native::ClipTime => {
            let (layer, who) = (a.rig_layer(), a.skeleton(world)?);
            Word::decimal(skeletons::playing(world, who, layer).map_or(0.0, |playing| playing.time))
        }
        Native::Wears => {
            let (skin, who) = (a.skin()?, a.skeleton(world)?);
            Word::flag(skins::wears(world, who, skin))
        }
        Native::BonePosition => {
            let (bone, offset, who) = (a.bone()?, a.vector(), a.skeleton(world)?);
            let (entity, bone) = bone_of(world, who, bone)?;
            Word::vector(entity.point(bone.point(offset)))
        }
        _ => {
            let (bone, who) = (a.bone()?, a.skeleton(world)?);
            let (entity, bone) = bone_of(world, who, bone)?;
            Word::decimal(entity.heading(bone.rotation).to_degrees())
        }
    })
}

/// An entity's pose in the world, and a bone's within that.
fn bone_of(world: &mut World, who: EntityRow, bone: BoneId) -> Result<(Pose, Pose), Fault> {
    Ok((attach::pose_now(world, who), seats::bone_pose(world, who, bone).ok_or(Fault::NotInRig("bone"))?))
}
