//! Rigs as posing reads them, worked out once from the baked ones.

use std::ops::Range;

use glam::{Affine2, Vec2};
use tickloft_shared::Color;
use tickloft_shared::game::{Key, Repeat};
use tickloft_shared::ids::{BoneId, FrameId, RigClipId, RigId, RigLayerId, SignalId, SkinId};
use tickloft_shared::pack::rig_limits::MAX_RIG_DEPTH;
use tickloft_shared::pack::*;

use super::bones::BonePlacer;
use super::channels::Channels;
use super::curves::Curves;
use super::mixer::Look;
use super::trig::affine;
use crate::core::math::MinMax;

/// Keys, signals and ends count as reached this much early, in seconds, so that six steps of 1/60 s do come to 0.1 s.
pub(crate) const HAIR: f32 = 1e-4;

/// The key whose value a track that steps has at a time. Before its first key, it has none.
#[inline]
pub(super) fn stepped<T>(keys: &[Key<T>], time: f32) -> Option<&Key<T>> {
    keys[..keys.partition_point(|key| key.at <= time + HAIR)].last()
}

/// A game's rigs, by their ids. Those that a scene cannot show are empty.
#[derive(Default)]
pub struct Rigs(Vec<LoadedRig>);

#[derive(Default)]
pub(crate) struct LoadedRig {
    pub bones: Vec<RigBone>,
    pub constraints: Vec<RigConstraint>,
    pub springs: Vec<RigSpring>,
    pub clips: Vec<LoadedClip>,
    /// Those over the base layer.
    pub layers: Vec<LoadedLayer>,
    pub skins: Vec<SkinId>,
    /// Some slot can show another rig.
    pub holds_rigs: bool,
    /// In any pose, all that it draws is within this distance of its origin.
    pub reach: f32,
    /// The same at rest.
    pub rest_reach: f32,
    pub size: RigSize,
    pub(super) slots: Vec<LoadedSlot>,
    /// Slot by slot.
    pub(super) attachments: Vec<LoadedAttachment>,
    pub(super) meshes: Vec<LoadedMesh>,
    pub(super) channels: Channels,
    pub(super) order: Vec<PoseStep>,
    /// What it shows while it wears no skin, unless it `has_slot_keys`.
    pub(super) rest_looks: Vec<Look>,
    pub(super) has_slot_keys: bool,
    pub(super) has_skew: bool,
}

pub(crate) struct LoadedLayer {
    pub id: RigLayerId,
    pub weight: f32,
    pub(super) is_additive: bool,
    /// What it moves: by bone, and as a share of each channel.
    bones: Vec<bool>,
    pub(super) channels: Vec<f32>,
}

pub(crate) struct LoadedClip {
    pub id: RigClipId,
    pub seconds: f32,
    pub repeat: Repeat,
    pub(super) fade_in: f32,
    pub signals: Vec<(f32, SignalId)>,
    pub(super) curves: Curves,
    pub(super) slots: Vec<SlotKeys>,
    pub(super) order: Vec<Key<Vec<u16>>>,
    /// Constraints, with the way that each bends.
    pub(super) bends: Vec<(u16, Vec<Key<bool>>)>,
    /// Places among the rig's attachments, with their points' offsets.
    pub(super) deforms: Vec<(u32, Vec<Key<Vec<Vec2>>>)>,
}

pub(super) struct LoadedSlot {
    pub bone: u16,
    pub shows: Option<u16>,
    pub tint: Color,
    attachments: Range<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct LoadedAttachment {
    /// Within its bone.
    pub local: Affine2,
    pub content: Content,
    pub bone: u16,
    pub slot: u16,
    pub additive: bool,
    choice: u16,
    skin: Option<u8>,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    Nothing,
    /// With the radius of the picture round its pivot.
    Sprite(FrameId, f32),
    /// With a place among the rig's meshes.
    Mesh(FrameId, u32),
    Rig(RigId, Option<RigClipId>),
}

pub(super) struct LoadedMesh {
    pub points: Vec<Vec2>,
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<[u16; 3]>,
    /// Each bone, with the transform from the mesh's space to its own.
    pub bindings: Vec<(u16, Affine2)>,
    pub influences: Vec<Influence>,
}

impl Rigs {
    /// Each rig must have passed [`Rig::check_structure`].
    pub fn new(baked: &[Rig], frames: &[Frame]) -> Self {
        Self::only(baked, frames, (0..baked.len()).map(|id| RigId(id as u16)))
    }

    /// Loads those that are `wanted`, and the rigs in their slots.
    pub(crate) fn only(baked: &[Rig], frames: &[Frame], wanted: impl Iterator<Item = RigId>) -> Self {
        let mut wanted: Vec<_> = wanted.collect();
        if wanted.is_empty() {
            return Self::default();
        }
        let (sizes, mut loaded) = (rig_sizes(baked), Vec::from_iter(baked.iter().map(|_| None)));
        while let Some(id) = wanted.pop() {
            if let Some(place @ None) = loaded.get_mut(id.index()) {
                let rig = LoadedRig::new(&baked[id.index()], frames, sizes[id.index()]);
                wanted.extend(rig.attachments.iter().filter_map(|it| match it.content {
                    Content::Rig(inner, _) => Some(inner),
                    _ => None,
                }));
                *place = Some(rig);
            }
        }
        let mut rigs = Self(loaded.into_iter().map(Option::unwrap_or_default).collect());
        // Each round carries the reach of inner rigs one level out.
        for at in (0..MAX_RIG_DEPTH).flat_map(|_| 0..baked.len()) {
            (rigs.0[at].reach, rigs.0[at].rest_reach) = super::reach::of(&rigs.0[at], &rigs);
        }
        rigs
    }

    #[inline]
    pub(crate) fn get(&self, id: RigId) -> &LoadedRig {
        &self.0[id.index()]
    }

    pub(crate) fn all(&self) -> &[LoadedRig] {
        &self.0
    }
}

impl LoadedRig {
    /// With no `size` it nests wrongly, which only a tool's rig can, and the rigs in its slots are left out.
    fn new(baked: &Rig, frames: &[Frame], size: Option<RigSize>) -> Self {
        let channels = Channels::new(baked);
        let layer = |it: &RigLayer| LoadedLayer {
            id: it.id,
            weight: it.weight,
            is_additive: it.additive,
            bones: it.mask.clone(),
            channels: channels.mask(baked, &it.mask),
        };
        let skews = |clip: &RigClip| clip.bones.iter().any(|keys| !keys.skew.is_empty());
        let mut rig = Self {
            bones: baked.bones.clone(),
            constraints: baked.constraints.clone(),
            springs: baked.springs.clone(),
            layers: baked.layers.iter().map(layer).collect(),
            skins: baked.skins.clone(),
            holds_rigs: baked
                .slots
                .iter()
                .flat_map(|slot| &slot.attachments)
                .any(|it| matches!(it.picture, RigPicture::Rig(..))),
            size: size.unwrap_or_default(),
            order: baked.pose_order().expect("its structure has been checked"),
            has_slot_keys: baked.clips.iter().any(|clip| !clip.slots.is_empty() || !clip.order.is_empty()),
            has_skew: baked.bones.iter().any(|bone| bone.rest.skew != 0.0) || baked.clips.iter().any(skews),
            channels,
            ..Self::default()
        };
        let at_rest = rig.bones_at_rest();
        for (at, slot) in (0..).zip(&baked.slots) {
            let first = rig.attachments.len() as u32;
            for RigAttachment { choice, skin, transform, picture } in &slot.attachments {
                let (local, frame) =
                    (affine(*transform), |id: &FrameId| frames.get(id.index()).copied().unwrap_or_default());
                let content = match picture {
                    RigPicture::Sprite(id) => Content::Sprite(*id, frame(id).radius()),
                    RigPicture::Mesh(id, mesh) => {
                        rig.meshes.push(LoadedMesh::new(mesh, &frame(id), (slot.bone, local), &at_rest));
                        Content::Mesh(*id, rig.meshes.len() as u32 - 1)
                    }
                    RigPicture::Rig(inner, clip) if size.is_some() => Content::Rig(*inner, *clip),
                    RigPicture::Rig(..) | RigPicture::Nothing => Content::Nothing,
                };
                let (bone, additive, choice, skin) = (slot.bone, slot.additive, *choice, *skin);
                rig.attachments.push(LoadedAttachment {
                    local,
                    content,
                    bone,
                    slot: at,
                    additive,
                    choice,
                    skin,
                });
            }
            let attachments = first..rig.attachments.len() as u32;
            rig.slots.push(LoadedSlot { bone: slot.bone, shows: slot.shows, tint: slot.tint, attachments });
            let shown = slot.shows.and_then(|choice| rig.attachment(at.into(), choice, &[]));
            rig.rest_looks.extend(shown.map(|attachment| Look { attachment, tint: slot.tint }));
        }
        rig.clips = baked.clips.iter().map(|clip| LoadedClip::new(clip, baked, &rig)).collect();
        rig
    }

    /// Without constraints.
    pub(super) fn bones_at_rest(&self) -> Vec<Affine2> {
        let mut bones = Vec::new();
        BonePlacer::new(self.channels.stride).place(self, &self.channels.rest, None, &mut bones);
        bones
    }

    pub fn bone(&self, id: BoneId) -> Option<usize> {
        self.bones.iter().position(|bone| bone.id == id)
    }

    pub fn clip(&self, id: RigClipId) -> Option<u16> {
        self.clips.iter().position(|clip| clip.id == id).map(|at| at as u16)
    }

    pub fn skin(&self, id: SkinId) -> Option<u8> {
        self.skins.iter().position(|&skin| skin == id).map(|at| at as u8)
    }

    /// The number of a layer, which is 0 for the base.
    pub fn layer_number(&self, id: Option<RigLayerId>) -> Option<u8> {
        id.map_or(Some(0), |id| self.layers.iter().position(|layer| layer.id == id).map(|at| at as u8 + 1))
    }

    /// `None` for the base layer.
    #[inline]
    pub(super) fn layer(&self, number: u8) -> Option<&LoadedLayer> {
        self.layers.get(usize::from(number).checked_sub(1)?)
    }

    #[inline]
    pub(super) fn moves(&self, layer: u8, bone: u16) -> bool {
        self.layer(layer).is_none_or(|layer| layer.bones[usize::from(bone)])
    }

    /// What a slot shows for a choice: that of the last of `skins` which has one, or else its own.
    #[inline]
    pub(super) fn attachment(&self, slot: usize, choice: u16, skins: &[Option<u8>]) -> Option<u32> {
        let of_skin = |skin: Option<u8>| {
            let is_it = |&at: &u32| {
                (self.attachments[at as usize].choice, self.attachments[at as usize].skin) == (choice, skin)
            };
            self.slots[slot].attachments.clone().find(is_it)
        };
        skins.iter().rev().flatten().find_map(|&skin| of_skin(Some(skin))).or_else(|| of_skin(None))
    }

    /// Whether one skin stands in for all that another has.
    pub fn covers(&self, over: u8, under: u8) -> bool {
        self.attachments.iter().filter(|it| it.skin == Some(under)).all(|it| {
            let shown = self.attachment(it.slot.into(), it.choice, &[Some(over)]);
            shown.is_some_and(|at| self.attachments[at as usize].skin == Some(over))
        })
    }
}

impl LoadedClip {
    fn new(clip: &RigClip, baked: &Rig, rig: &LoadedRig) -> Self {
        let deform = |keys: &DeformKeys| {
            (
                rig.slots[usize::from(keys.slot)].attachments.start + u32::from(keys.attachment),
                keys.offsets.clone(),
            )
        };
        Self {
            id: clip.id,
            seconds: clip.seconds,
            repeat: clip.repeat,
            fade_in: clip.fade_in,
            signals: clip.signals.clone(),
            curves: Curves::new(baked, clip, &rig.channels),
            slots: clip.slots.iter().map(|keys| SlotKeys { tint: Vec::new(), ..keys.clone() }).collect(),
            order: clip.order.clone(),
            bends: clip.constraints.iter().map(|keys| (keys.constraint, keys.clockwise.clone())).collect(),
            deforms: clip.deforms.iter().map(deform).collect(),
        }
    }

    /// The seconds after which it is back at its start, or has ended.
    #[inline]
    pub fn cycle(&self) -> f32 {
        if self.repeat == Repeat::PingPong { 2.0 * self.seconds } else { self.seconds }
    }

    /// Its own time, after it has played for so long.
    #[inline]
    pub fn time_after(&self, elapsed: f32) -> f32 {
        let is_within = elapsed < self.cycle() || self.repeat == Repeat::Once;
        let time = if is_within { elapsed } else { libm::fmodf(elapsed + HAIR, self.cycle()) - HAIR };
        if self.repeat == Repeat::PingPong { time.at_most(self.cycle() - time) } else { time }
            .clamp(0.0, self.seconds)
    }
}

impl LoadedMesh {
    /// `own` is its slot's bone, and where the mesh lies within that.
    fn new(mesh: &RigMesh, frame: &Frame, own: (u16, Affine2), at_rest: &[Affine2]) -> Self {
        let bind = |&(bone, given): &(u16, Option<[Vec2; 3]>)| match given {
            Some([x_axis, y_axis, origin]) => (bone, Affine2::from_cols(x_axis, y_axis, origin)),
            // A bone that is scaled to nothing at rest has no inverse.
            None if bone == own.0 || at_rest[usize::from(bone)].matrix2.determinant() == 0.0 => own,
            None => (bone, at_rest[usize::from(bone)].inverse() * at_rest[usize::from(own.0)] * own.1),
        };
        let lying_under =
            || mesh.points.iter().map(|point| (point + frame.pivot) / frame.size.max(Vec2::ONE)).collect();
        Self {
            points: mesh.points.clone(),
            uvs: if mesh.uvs.is_empty() { lying_under() } else { mesh.uvs.clone() },
            triangles: mesh.triangles.clone(),
            bindings: mesh.bindings.iter().map(bind).collect(),
            influences: mesh.influences.clone(),
        }
    }
}
