//! An attachment's mesh with each point's weights, as it is edited, and the way back into its rig.

use std::collections::BTreeSet;

use glam::{Affine2, Vec2};

use super::{art_pose, bones_over, ends, inverse, is_within, rest_pose};
use crate::document::{self, Binding, DeformTrack, Rig};
use crate::edits::meshes::{Mesh, Weights, automatic_weights};
use crate::edits::pose::tidy;

/// A bone counts for a mesh's automatic weights if this much of it lies over the mesh.
const MOSTLY: f32 = 0.6;

#[derive(Clone, Debug)]
pub struct Skinned {
    slot: usize,
    own: usize,
    /// From the picture's pivot.
    pub mesh: Mesh,
    /// One for each point. Their bones are places in the rig's list.
    pub weights: Vec<Weights>,
    /// One for each point, or none.
    uvs: Vec<Vec2>,
}

impl Skinned {
    /// None if the attachment has no mesh, or one whose lists disagree.
    pub fn of(rig: &Rig, slot: usize, own: usize) -> Option<Self> {
        let document::Mesh { points, triangles, uvs, bones } =
            rig.slots.get(slot)?.attachments.get(own)?.mesh.as_ref()?;
        if triangles.iter().any(|&at| at as usize >= points.len()) || ![0, points.len()].contains(&uvs.len())
        {
            return None;
        }
        let carrier = rig.bone(&rig.slots[slot].bone)?;
        let pulls: Vec<_> = bones.iter().filter_map(|it| Some((rig.bone(&it.bone)?, &it.weights))).collect();
        let weights = (0..points.len()).map(|at| {
            let weights = Weights::new(pulls.iter().filter_map(|(bone, all)| Some((*bone, *all.get(at)?))));
            if weights.0.is_empty() { Weights::new([(carrier, 1.0)]) } else { weights }
        });
        let triangles =
            triangles.chunks_exact(3).map(|it| [it[0], it[1], it[2]].map(|at| at as usize)).collect();
        Some(Self {
            slot,
            own,
            mesh: Mesh { points: points.clone(), triangles },
            weights: weights.collect(),
            uvs: uvs.clone(),
        })
    }

    /// Gives an attachment a new mesh, or none. Keys that moved the old one's points go with it.
    pub fn replace(rig: &mut Rig, slot: usize, own: usize, mesh: Option<Mesh>) {
        let name = (rig.slots[slot].name.clone(), rig.slots[slot].attachments[own].clone());
        let is_own =
            |it: &DeformTrack| (&it.slot, &it.attachment, &it.skin) == (&name.0, &name.1.name, &name.1.skin);
        rig.clips.iter_mut().for_each(|clip| clip.deforms.retain(|track| !is_own(track)));
        rig.slots[slot].attachments[own].mesh = None;
        if let Some(mesh) = mesh {
            let mut new = Self {
                slot,
                own,
                weights: vec![Weights::default(); mesh.points.len()],
                mesh,
                uvs: Vec::new(),
            };
            new.weigh(rig, &new.bones_over(rig));
            new.store(rig);
        }
    }

    pub fn store(&self, rig: &mut Rig) {
        let slot = &mut rig.slots[self.slot];
        let before = slot.attachments[self.own].mesh.take().unwrap_or_default().bones;
        let binding = |at: usize| {
            let bone = rig.bones[at].name.clone();
            let bound =
                before.iter().find(|it| it.bone == bone).map(|it| it.bound.clone()).unwrap_or_default();
            Binding { bone, weights: self.weights.iter().map(|weights| weights.of(at)).collect(), bound }
        };
        slot.attachments[self.own].mesh = Some(document::Mesh {
            points: self.mesh.points.iter().map(|point| point.map(|part| tidy(part, 2))).collect(),
            triangles: self.mesh.triangles.iter().flatten().map(|&at| at as u32).collect(),
            uvs: self.uvs.clone(),
            bones: self.bones().into_iter().map(binding).collect(),
        });
    }

    /// The bones that pull any point.
    pub fn bones(&self) -> BTreeSet<usize> {
        self.weights.iter().flat_map(|weights| &weights.0).map(|(bone, _)| *bone).collect()
    }

    /// The bones that lie mostly over it. A wing is drawn over a leg, so those of its slot's own branch come first.
    pub fn bones_over(&self, rig: &Rig) -> BTreeSet<usize> {
        let over = bones_over(rig, self.slot, self.own, |point| self.mesh.contains(point));
        let over = over.into_iter().filter(|(_, share)| *share >= MOSTLY).map(|(bone, _)| bone);
        let carrier = rig.bone(&rig.slots[self.slot].bone);
        let (own, others): (BTreeSet<_>, _) =
            over.partition(|&bone| carrier.is_some_and(|top| is_within(rig, bone, top)));
        if own.is_empty() { others } else { own }
    }

    /// Shares every point out among these bones. With none, the slot's bone carries it all.
    pub fn weigh(&mut self, rig: &Rig, bones: &BTreeSet<usize>) {
        let Some(to_art) = art_pose(rig, self.slot, self.own).map(inverse) else { return };
        let pose = rest_pose(rig);
        let in_art =
            |&at: &usize| (at, ends(&rig.bones[at], pose[at]).map(|end| to_art.transform_point2(end)));
        self.weights = automatic_weights(&self.mesh, &Vec::from_iter(bones.iter().map(in_art)));
    }

    /// For each point, what takes it from the picture to where bones in this pose put it.
    pub fn transforms(&self, rig: &Rig, pose: &[Affine2]) -> Vec<Affine2> {
        let (rest, art) = (rest_pose(rig), art_pose(rig, self.slot, self.own).unwrap_or_default());
        let bindings = rig.slots[self.slot].attachments[self.own].mesh.iter().flat_map(|mesh| &mesh.bones);
        let pull = |bone: usize| match bindings
            .clone()
            .find(|it| it.bone == rig.bones[bone].name)
            .map(|it| &it.bound[..])
        {
            Some(&[x, y, origin]) => pose[bone] * Affine2::from_cols(x, y, origin),
            _ => pose[bone] * inverse(rest[bone]) * art,
        };
        let blend = |weights: &Weights| {
            weights.0.iter().fold(Affine2::ZERO, |sum, &(bone, share)| {
                let own = pull(bone);
                Affine2::from_mat2_translation(
                    sum.matrix2 + own.matrix2 * share,
                    sum.translation + own.translation * share,
                )
            })
        };
        self.weights.iter().map(blend).collect()
    }

    /// The weights and the spot of the picture that the mesh has at a point now.
    fn sample(&self, point: Vec2) -> Option<(Weights, Option<Vec2>)> {
        let (corners, shares) = self.mesh.locate(point)?;
        let weights = Weights::mix((0..3).map(|at| (&self.weights[corners[at]], shares[at].max(0.0))));
        let uv =
            || (0..3).map(|at| self.uvs[corners[at]] * shares[at]).sum::<Vec2>().clamp(Vec2::ZERO, Vec2::ONE);
        Some((weights, (!self.uvs.is_empty()).then(uv)))
    }

    /// Each of these three leaves the picture as it is, and gives None where the mesh would fold or fall apart.
    pub fn add_point(mut self, rig: &mut Rig, point: Vec2, snap: f32) -> Option<()> {
        let (weights, uv) = self.sample(point)?;
        self.mesh = self.mesh.with_point(point, snap)?;
        self.weights.push(weights);
        self.uvs.extend(uv);
        self.store(rig);
        Some(())
    }

    pub fn move_point(mut self, rig: &mut Rig, at: usize, to: Vec2) -> Option<()> {
        let (_, uv) = self.sample(to)?;
        self.mesh = self.mesh.with_point_at(at, to)?;
        uv.into_iter().for_each(|uv| self.uvs[at] = uv);
        self.store(rig);
        Some(())
    }

    pub fn remove_point(mut self, rig: &mut Rig, at: usize) -> Option<()> {
        self.mesh = self.mesh.without_point(at)?;
        self.weights.remove(at);
        let (slot, attachment) = (&rig.slots[self.slot].name, &rig.slots[self.slot].attachments[self.own]);
        let tracks = rig.clips.iter_mut().flat_map(|clip| &mut clip.deforms);
        let own = tracks
            .filter(|it| (&it.slot, &it.attachment, &it.skin) == (slot, &attachment.name, &attachment.skin));
        let offsets = own.flat_map(|track| &mut track.offsets).map(|key| &mut key.value);
        offsets.chain([&mut self.uvs]).filter(|list| at < list.len()).for_each(|list| _ = list.remove(at));
        self.store(rig);
        Some(())
    }
}
