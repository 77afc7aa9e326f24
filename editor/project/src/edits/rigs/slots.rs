//! Places art in a rig, binds it to bones, and gives a slot further pictures and skins.

use glam::{Affine2, Vec2};

use super::{Placing, ends, inverse, rest_pose};
use crate::document::{Attachment, Rig, Slot};
use crate::edits::numbering::numbered;

/// The last part of a frame's name, without its folders.
fn stem(frame: &str) -> &str {
    frame.rsplit('/').next().unwrap_or(frame)
}

/// Adds a slot in front of the others, with a picture's pivot at a point of the rest pose. Returns its place.
pub fn add_art(rig: &mut Rig, frame: &str, at: Vec2) -> usize {
    if rig.bones.is_empty() {
        rig.bones = super::first().bones;
    }
    rig.slots.push(Slot {
        name: numbered(stem(frame), |name| rig.slot(name).is_some()),
        bone: rig.bones[0].name.clone(),
        attachments: vec![Attachment { frame: Some(frame.into()), ..Attachment::default() }],
        ..Slot::default()
    });
    let slot = rig.slots.len() - 1;
    place_art(rig, slot, 0, Affine2::from_translation(at.round()));
    slot
}

/// Where an attachment lies at rest, from the rig's origin.
pub fn art_pose(rig: &Rig, slot: usize, own: usize) -> Option<Affine2> {
    let slot = rig.slots.get(slot)?;
    Some(rest_pose(rig)[rig.bone(&slot.bone)?] * Placing::of_attachment(slot.attachments.get(own)?).matrix())
}

pub fn place_art(rig: &mut Rig, slot: usize, own: usize, pose: Affine2) {
    if let Some(bone) = rig.bone(&rig.slots[slot].bone) {
        Placing::of(inverse(rest_pose(rig)[bone]) * pose)
            .give_attachment(&mut rig.slots[slot].attachments[own]);
    }
}

/// Puts a slot on a bone. Its art stays where it lies.
pub fn bind(rig: &mut Rig, slot: usize, bone: usize) {
    let poses: Vec<_> = (0..rig.slots[slot].attachments.len()).map(|own| art_pose(rig, slot, own)).collect();
    rig.slots[slot].bone = rig.bones[bone].name.clone();
    for (own, pose) in poses.into_iter().enumerate() {
        pose.into_iter().for_each(|pose| place_art(rig, slot, own, pose));
    }
}

/// The bones that lie over an attachment, each with the share of its length that does. `covers` takes a point from the
/// picture's pivot.
pub fn bones_over(rig: &Rig, slot: usize, own: usize, covers: impl Fn(Vec2) -> bool) -> Vec<(usize, f32)> {
    const SAMPLES: usize = 16;
    let Some(to_art) = art_pose(rig, slot, own).map(inverse) else { return Vec::new() };
    let share = |[from, to]: [Vec2; 2]| {
        let points = (0..SAMPLES).map(|at| from.lerp(to, (at as f32 + 0.5) / SAMPLES as f32));
        points.filter(|&point| covers(to_art.transform_point2(point))).count() as f32 / SAMPLES as f32
    };
    let bones = rig.bones.iter().zip(rest_pose(rig)).enumerate().filter(|(_, (bone, _))| bone.length > 0.0);
    bones.map(|(at, (bone, pose))| (at, share(ends(bone, pose)))).filter(|(_, share)| *share > 0.0).collect()
}

/// Adds a picture that lies as one of the slot's does. With a skin it stands in for that one, and else it has a name of
/// its own, for clips to show. Returns its place.
pub fn add_attachment(rig: &mut Rig, slot: usize, like: usize, frame: &str, skin: Option<&str>) -> usize {
    let all = &mut rig.slots[slot].attachments;
    let mut new = Attachment {
        frame: Some(frame.into()),
        mesh: None,
        rig: None,
        ..all.get(like).cloned().unwrap_or_default()
    };
    new.skin = skin.map(str::to_owned);
    if skin.is_none() || all.iter().any(|it| (&it.name, &it.skin) == (&new.name, &new.skin)) {
        new.name = numbered(stem(frame), |name| all.iter().any(|it| it.name == name));
    }
    all.push(new);
    all.len() - 1
}

pub(super) fn remove_attachment(rig: &mut Rig, at: usize, own: usize) {
    let slot = &mut rig.slots[at];
    let Attachment { name, skin, .. } = slot.attachments.remove(own);
    let is_gone = slot.attachments.iter().all(|it| it.name != name);
    slot.shows.take_if(|shown| is_gone && *shown == name);
    for clip in &mut rig.clips {
        clip.deforms
            .retain(|track| (&track.slot, &track.attachment, &track.skin) != (&slot.name, &name, &skin));
        for track in clip.slots.iter_mut().filter(|track| is_gone && track.slot == slot.name) {
            track.shows.retain(|key| key.value.as_ref() != Some(&name));
        }
    }
}
