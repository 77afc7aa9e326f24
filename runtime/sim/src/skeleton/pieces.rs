//! Turns a posed rig into the pictures that it shows: places sprites, skins meshes, and poses the rigs in its slots.

use glam::{Affine2, Vec2};
use tickloft_shared::Color;
use tickloft_shared::game::span;
use tickloft_shared::ids::{FrameId, RigId};
use tickloft_shared::pack::RigSize;

use super::inner::inner_mixing;
use super::mixing::Mixing;
use super::poser::{Posed, Posing};
use super::rig::{Content, LoadedMesh, LoadedRig, Rigs};

/// One picture of a posed rig.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// A slot of the outermost rig.
    pub slot: usize,
    pub frame: FrameId,
    pub tint: Color,
    pub additive: bool,
    pub form: Form<'a>,
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    /// The frame's pivot is at the origin of this space.
    Sprite(Affine2),
    /// `uvs` are shares of the whole picture.
    Mesh { points: &'a [Vec2], uvs: &'a [Vec2], triangles: &'a [[u16; 3]] },
}

#[derive(Clone, Copy)]
enum Shape {
    Sprite(Affine2),
    Mesh { rig: RigId, mesh: u32, first_point: u32 },
}

#[derive(Clone, Copy)]
struct Gathered {
    shape: Shape,
    tint: Color,
    frame: FrameId,
    slot: u16,
    additive: bool,
}

/// What a rig takes from the slot that it is in.
#[derive(Clone, Copy)]
struct Holder {
    slot: u16,
    tint: Color,
    additive: bool,
}

pub(super) struct Pieces {
    gathered: Vec<Gathered>,
    /// Of all the meshes that are gathered.
    points: Vec<Vec2>,
    /// These two are of the mesh that is being skinned.
    deformed: Vec<Vec2>,
    bound: Vec<Affine2>,
}

impl Pieces {
    pub fn new(rigs: &Rigs) -> Self {
        let size = rigs.all().iter().fold(RigSize::default(), |most, rig| most.zip(rig.size, usize::max));
        let bindings = rigs.all().iter().flat_map(|rig| &rig.meshes).map(|mesh| mesh.bindings.len());
        Self {
            gathered: Vec::with_capacity(size.pieces),
            points: Vec::with_capacity(size.points),
            deformed: Vec::with_capacity(size.points),
            bound: Vec::with_capacity(bindings.max().unwrap_or(0)),
        }
    }

    #[inline]
    pub fn iter<'a>(&'a self, rigs: &'a Rigs) -> impl Iterator<Item = Piece<'a>> + Clone {
        self.gathered.iter().map(move |&Gathered { shape, tint, frame, slot, additive }| {
            let form = match shape {
                Shape::Sprite(space) => Form::Sprite(space),
                Shape::Mesh { rig, mesh, first_point } => {
                    let LoadedMesh { uvs, triangles, .. } = &rigs.get(rig).meshes[mesh as usize];
                    Form::Mesh { points: &self.points[first_point as usize..][..uvs.len()], uvs, triangles }
                }
            };
            Piece { slot: slot.into(), frame, tint, additive, form }
        })
    }

    /// `spare` has a pose for each depth of rigs within this one.
    #[inline]
    pub fn gather(
        &mut self,
        rigs: &Rigs,
        subject: (RigId, &Mixing, &Posed),
        space: Affine2,
        posing: &mut Posing,
        spare: &mut [Posed],
    ) {
        self.gathered.clear();
        self.points.clear();
        self.add(rigs, subject, (space, None), posing, spare);
    }

    fn add(
        &mut self,
        rigs: &Rigs,
        (id, mixing, posed): (RigId, &Mixing, &Posed),
        (space, holder): (Affine2, Option<Holder>),
        posing: &mut Posing,
        spare: &mut [Posed],
    ) {
        let rig = rigs.get(id);
        for look in posed.looks.iter().filter(|look| look.tint.alpha() != 0) {
            let attachment = &rig.attachments[look.attachment as usize];
            let own = Holder { slot: attachment.slot, tint: look.tint, additive: attachment.additive };
            let Holder { slot, tint, additive } = holder.map_or(own, |outer| Holder {
                tint: outer.tint.times(own.tint),
                additive: outer.additive || own.additive,
                ..outer
            });
            let placed = space * (posed.bones[usize::from(attachment.bone)] * attachment.local);
            match attachment.content {
                Content::Nothing => {}
                Content::Sprite(frame, _) => {
                    self.gathered.push(Gathered { shape: Shape::Sprite(placed), tint, frame, slot, additive })
                }
                Content::Mesh(frame, mesh) => {
                    let shape = Shape::Mesh { rig: id, mesh, first_point: self.points.len() as u32 };
                    self.gathered.push(Gathered { shape, tint, frame, slot, additive });
                    self.deform(rig, look.attachment, &rig.meshes[mesh as usize], mixing);
                    self.skin(&rig.meshes[mesh as usize], &posed.bones, space);
                }
                Content::Rig(inner, usual) => {
                    let Some((pose, deeper)) = spare.split_first_mut() else { continue };
                    let mixing = inner_mixing(rig, attachment.slot, mixing, rigs.get(inner), usual);
                    posing.pose(rigs.get(inner), &mixing, pose);
                    self.add(
                        rigs,
                        (inner, &mixing, &*pose),
                        (placed, Some(Holder { slot, tint, additive })),
                        posing,
                        deeper,
                    );
                }
            }
        }
    }

    #[inline(never)]
    fn deform(&mut self, rig: &LoadedRig, attachment: u32, mesh: &LoadedMesh, mixing: &Mixing) {
        self.deformed.clear();
        self.deformed.extend_from_slice(&mesh.points);
        let bone = rig.attachments[attachment as usize].bone;
        mixing.each_share(|layer, clip, time, weight| {
            let keys = rig.clips[usize::from(clip)]
                .deforms
                .iter()
                .find(|it| it.0 == attachment && rig.moves(layer, bone));
            if let Some((from, to, share)) = keys.and_then(|it| span(&it.1, time)) {
                for (offsets, weight) in [(from, weight * (1.0 - share)), (to, weight * share)] {
                    self.deformed
                        .iter_mut()
                        .zip(offsets)
                        .for_each(|(point, offset)| *point += offset * weight);
                }
            }
        });
    }

    #[inline(never)]
    fn skin(&mut self, mesh: &LoadedMesh, bones: &[Affine2], space: Affine2) {
        // Weights add up to 1 only within their rounding, so a far origin stays out of the sum.
        let (first, turned) = (self.points.len(), Affine2 { translation: Vec2::ZERO, ..space });
        self.bound.clear();
        self.bound
            .extend(mesh.bindings.iter().map(|&(bone, bound)| turned * bones[usize::from(bone)] * bound));
        self.points.resize(first + mesh.points.len(), space.translation);
        for influence in &mesh.influences {
            let (point, bound) = (usize::from(influence.point), self.bound[usize::from(influence.binding)]);
            self.points[first + point] += bound.transform_point2(self.deformed[point]) * influence.weight;
        }
    }
}
