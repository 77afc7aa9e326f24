//! Renames the parts of a rig, along with all that names them.

use tickloft_shared::ids::RefKind;

use crate::document::{Document, Rig};
use crate::edits::selection::RigPart;
use crate::{Asset, Project};

/// Something of a rig that has a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Named {
    Part(RigPart),
    /// The name that clips show an attachment by.
    Attachment(usize, usize),
    /// The skin that an attachment is in, wherever the rig has it.
    SkinOf(usize, usize),
}

pub fn name_of(rig: &Rig, named: Named) -> Option<&str> {
    Some(match named {
        Named::Part(RigPart::Bone(at)) => &rig.bones.get(at)?.name,
        Named::Part(RigPart::Slot(at, _)) => &rig.slots.get(at)?.name,
        Named::Part(RigPart::Constraint(at)) => rig.constraints.get(at)?.name(),
        Named::Part(RigPart::Layer(at)) => &rig.layers.get(at)?.name,
        Named::Part(RigPart::Clip(at)) => &rig.clips.get(at)?.name,
        Named::Part(RigPart::Whole | RigPart::Spring(_)) => return None,
        Named::Attachment(at, own) => &rig.slots.get(at)?.attachments.get(own)?.name,
        Named::SkinOf(at, own) => rig.slots.get(at)?.attachments.get(own)?.skin.as_ref()?,
    })
}

pub(super) fn each_bone_name(rig: &mut Rig, mut visit: impl FnMut(&mut String)) {
    let Rig { bones, slots, constraints, springs, layers, clips } = rig;
    bones
        .iter_mut()
        .flat_map(|bone| [Some(&mut bone.name), bone.parent.as_mut()])
        .flatten()
        .for_each(&mut visit);
    for slot in slots {
        visit(&mut slot.bone);
        let meshes = slot.attachments.iter_mut().filter_map(|it| it.mesh.as_mut());
        meshes.flat_map(|mesh| &mut mesh.bones).for_each(|binding| visit(&mut binding.bone));
    }
    constraints
        .iter_mut()
        .flat_map(|it| [Some(&mut it.bone), it.target.as_mut()])
        .flatten()
        .for_each(&mut visit);
    springs.iter_mut().flat_map(|spring| &mut spring.bones).for_each(&mut visit);
    layers.iter_mut().flat_map(|layer| &mut layer.bones).for_each(&mut visit);
    clips.iter_mut().flat_map(|clip| &mut clip.bones).for_each(|track| visit(&mut track.bone));
}

/// Calls `visit` with every name of the same kind as `named`, wherever the rig gives or uses one.
fn each_name(rig: &mut Rig, named: Named, mut visit: impl FnMut(&mut String)) {
    match named {
        Named::Part(RigPart::Bone(_)) => each_bone_name(rig, visit),
        Named::Part(RigPart::Slot(..)) => {
            rig.slots.iter_mut().for_each(|slot| visit(&mut slot.name));
            for clip in &mut rig.clips {
                clip.slots.iter_mut().for_each(|track| visit(&mut track.slot));
                clip.deforms.iter_mut().for_each(|track| visit(&mut track.slot));
                clip.order.iter_mut().flat_map(|key| &mut key.value).for_each(&mut visit);
            }
        }
        Named::Part(RigPart::Constraint(_)) => {
            rig.constraints.iter_mut().filter_map(|it| it.name.as_mut()).for_each(&mut visit);
            rig.clips
                .iter_mut()
                .flat_map(|clip| &mut clip.constraints)
                .for_each(|it| visit(&mut it.constraint));
        }
        Named::Part(RigPart::Layer(_)) => rig.layers.iter_mut().for_each(|layer| visit(&mut layer.name)),
        Named::Part(RigPart::Clip(_)) => rig.clips.iter_mut().for_each(|clip| visit(&mut clip.name)),
        Named::Part(RigPart::Whole | RigPart::Spring(_)) => {}
        Named::Attachment(at, _) => {
            let slot = &mut rig.slots[at];
            slot.attachments.iter_mut().map(|it| &mut it.name).chain(&mut slot.shows).for_each(&mut visit);
            for clip in &mut rig.clips {
                let keys =
                    clip.slots.iter_mut().filter(|it| it.slot == slot.name).flat_map(|it| &mut it.shows);
                keys.filter_map(|key| key.value.as_mut()).for_each(&mut visit);
                clip.deforms
                    .iter_mut()
                    .filter(|it| it.slot == slot.name)
                    .for_each(|it| visit(&mut it.attachment));
            }
        }
        Named::SkinOf(..) => {
            let own = rig.slots.iter_mut().flat_map(|slot| &mut slot.attachments).map(|it| &mut it.skin);
            let keyed = rig.clips.iter_mut().flat_map(|clip| &mut clip.deforms).map(|it| &mut it.skin);
            own.chain(keyed).flatten().for_each(visit);
        }
    }
}

/// The document with a part of a rig called `new`, or why it cannot be. Prefabs, graphs and scripts follow, unless
/// another rig has the old name too: they may mean that one.
pub fn rename(project: &Project, rig_name: &str, named: Named, new: &str) -> Result<Document, String> {
    let mut rig = Rig::clone(project.doc.rigs.get(rig_name).ok_or("The rig is gone.")?);
    let old = name_of(&rig, named).ok_or("It has no name.")?.to_owned();
    if let Some(why) = Asset::new(RefKind::Bone, new).misnamed() {
        return Err(why);
    }
    // A constraint that goes by its bone's name needs one of its own, for its tracks to know it by.
    if matches!(named, Named::Part(RigPart::Bone(_) | RigPart::Constraint(_))) {
        rig.constraints.iter_mut().for_each(|it| it.name = Some(it.name().to_owned()));
    }
    let mut is_taken = false;
    each_name(&mut rig, named, |name| is_taken |= name == new);
    if is_taken && new != old {
        return Err(format!("The rig has another `{new}` already."));
    }
    let mut change = |name: &mut String| {
        if *name == old {
            new.clone_into(name);
        }
    };
    each_name(&mut rig, named, &mut change);
    if matches!(named, Named::Part(RigPart::Bone(_))) && rig.constraints.iter().all(|it| it.name() != new) {
        each_name(&mut rig, Named::Part(RigPart::Constraint(0)), &mut change);
    }
    rig.constraints.iter_mut().for_each(|it| _ = it.name.take_if(|name| *name == it.bone));
    let kind = match named {
        Named::Part(RigPart::Bone(_)) => Some(RefKind::Bone),
        Named::Part(RigPart::Layer(_)) => Some(RefKind::RigLayer),
        Named::Part(RigPart::Clip(_)) => Some(RefKind::RigClip),
        Named::SkinOf(..) => Some(RefKind::Skin),
        Named::Part(_) | Named::Attachment(..) => None,
    };
    let others = || project.doc.rigs.iter().filter(|(name, _)| *name != rig_name);
    let mut doc =
        match kind.filter(|&kind| others().all(|(_, other)| !other.names(kind).contains(&old.as_str()))) {
            Some(kind) => project.with_uses_renamed(&Asset::new(kind, &old), new)?,
            None => project.doc.clone(),
        };
    doc.rigs.get_mut(rig_name).into_iter().for_each(|file| file.edit().clone_from(&rig));
    Ok(doc)
}
