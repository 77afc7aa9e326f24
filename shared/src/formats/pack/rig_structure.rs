//! What follows from how a rig is put together: whether it is sound, the order of posing, and how much it can draw.

use glam::Vec2;

use super::rig::rig_limits::*;
use super::rig::*;
use crate::game::{ConstraintKind, Key, MAX_CHAIN_LINKS, first_out_of_order};
use crate::schema::units::*;
use crate::schema::{Described, Quantity, Visit};

/// One step of posing a rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoseStep {
    /// Places a bone from its parent.
    Bone(u16),
    Constraint(u16),
}

/// The most that one character shows at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RigSize {
    pub pieces: usize,
    /// With two for each sprite.
    pub triangles: usize,
    /// Of its meshes.
    pub points: usize,
}

fn ensure(holds: bool, why: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(why) }
}

fn are_in_order<T>(keys: &[Key<T>]) -> bool {
    first_out_of_order(keys).is_none()
}

impl Rig {
    /// The bone of a constraint that is nearest to the root. The rig's indices must be sound.
    fn root_of(&self, constraint: &RigConstraint) -> u16 {
        let parent = self.bones[usize::from(constraint.bone)].parent;
        parent
            .filter(|_| matches!(constraint.kind, ConstraintKind::TwoBone { .. }))
            .unwrap_or(constraint.bone)
    }

    /// Each bone after its parent and its constraints' targets, and each constraint before the bones below those that it
    /// turns. The error is a constraint that moves its own target.
    pub fn pose_order(&self) -> Result<Vec<PoseStep>, usize> {
        let count = self.bones.len();
        let (mut steps, mut is_placed, mut is_final) = (Vec::new(), vec![false; count], vec![false; count]);
        let roots: Vec<_> = self.constraints.iter().map(|constraint| self.root_of(constraint)).collect();
        while is_final.contains(&false) {
            let (mut has_advanced, mut waiting) = (false, None);
            for (at, bone) in self.bones.iter().enumerate() {
                if is_final[at] || bone.parent.is_some_and(|parent| !is_final[usize::from(parent)]) {
                    continue;
                }
                let own =
                    || self.constraints.iter().enumerate().filter(|(it, _)| usize::from(roots[*it]) == at);
                let waits =
                    |it: &RigConstraint| it.target.is_some_and(|target| !is_final[usize::from(target)]);
                if let Some((constraint, _)) = own().find(|(_, it)| waits(it)) {
                    waiting = Some(constraint);
                    continue;
                }
                let mut place = |bone: u16, steps: &mut Vec<PoseStep>| {
                    if !std::mem::replace(&mut is_placed[usize::from(bone)], true) {
                        steps.push(PoseStep::Bone(bone));
                    }
                };
                place(at as u16, &mut steps);
                for (index, constraint) in own() {
                    place(constraint.bone, &mut steps);
                    steps.push(PoseStep::Constraint(index as u16));
                }
                (is_final[at], has_advanced) = (true, true);
            }
            if !has_advanced {
                return Err(waiting.unwrap_or(0));
            }
        }
        Ok(steps)
    }

    /// Checks every place that one of its parts gives for another.
    pub fn check_structure(&self) -> Result<(), &'static str> {
        let lengths = [
            (self.bones.len(), MAX_BONES),
            (self.slots.len(), MAX_SLOTS),
            (self.skins.len(), MAX_SKINS),
            (self.constraints.len(), MAX_CONSTRAINTS),
            (self.springs.len(), MAX_SPRINGS),
            (self.layers.len(), MAX_RIG_LAYERS - 1),
            (self.clips.len(), MAX_RIG_CLIPS),
        ];
        ensure(lengths.iter().all(|(len, most)| len <= most), "it has too many parts")?;
        let is_bone = |bone: u16| usize::from(bone) < self.bones.len();
        let parent = |bone: u16| self.bones[usize::from(bone)].parent;
        let follows_parent = |(at, bone): (u16, &RigBone)| bone.parent.is_none_or(|parent| parent < at);
        ensure((0..).zip(&self.bones).all(follows_parent), "a bone comes before its parent")?;
        for slot in &self.slots {
            ensure(is_bone(slot.bone) && slot.attachments.len() <= MAX_ATTACHMENTS, "a slot is unsound")?;
            for attachment in &slot.attachments {
                ensure(
                    attachment.skin.is_none_or(|it| usize::from(it) < self.skins.len()),
                    "a skin is missing",
                )?;
                if let RigPicture::Mesh(_, mesh) = &attachment.picture {
                    ensure(
                        mesh.is_sound() && mesh.bindings.iter().all(|it| is_bone(it.0)),
                        "a mesh is unsound",
                    )?;
                }
            }
        }
        for RigConstraint { bone, kind, target, .. } in &self.constraints {
            ensure(is_bone(*bone) && target.is_none_or(is_bone), "a constraint names a missing bone")?;
            let is_alone = matches!(kind, ConstraintKind::TwoBone { .. }) && parent(*bone).is_none();
            ensure(!is_alone, "a constraint of two bones has only one")?;
        }
        ensure(self.pose_order().is_ok(), "a constraint moves its own target")?;
        for RigSpring { bones, .. } in &self.springs {
            let is_chain = (1..=MAX_CHAIN_LINKS).contains(&bones.len())
                && bones.iter().all(|&bone| is_bone(bone))
                && bones.windows(2).all(|pair| parent(pair[1]) == Some(pair[0]));
            ensure(is_chain, "a spring's bones are no chain")?;
        }
        ensure(
            self.layers.iter().all(|it| it.mask.len() == self.bones.len()),
            "a layer's mask does not fit",
        )?;
        ensure(self.clips.iter().all(|clip| self.admits(clip)), "a clip's keys do not fit it")
    }

    fn admits(&self, clip: &RigClip) -> bool {
        let is_slot = |slot: u16| usize::from(slot) < self.slots.len();
        let of_bone = |keys: &BoneKeys| {
            usize::from(keys.bone) < self.bones.len()
                && [&keys.position, &keys.scale].iter().all(|keys| are_in_order(keys))
                && [&keys.rotation, &keys.skew].iter().all(|keys| are_in_order(keys))
        };
        let of_slot = |keys: &SlotKeys| {
            is_slot(keys.slot)
                && are_in_order(&keys.shows)
                && are_in_order(&keys.tint)
                && are_in_order(&keys.plays)
        };
        let of_constraint = |keys: &ConstraintKeys| {
            usize::from(keys.constraint) < self.constraints.len()
                && are_in_order(&keys.weight)
                && are_in_order(&keys.clockwise)
        };
        let of_mesh = |keys: &DeformKeys| {
            let slot = self.slots.get(usize::from(keys.slot));
            slot.is_some_and(|it| usize::from(keys.attachment) < it.attachments.len())
                && are_in_order(&keys.offsets)
        };
        let is_order = |key: &Key<Vec<u16>>| {
            let mut sorted = key.value.clone();
            sorted.sort_unstable();
            sorted.into_iter().eq(0..self.slots.len() as u16)
        };
        clip.bones.iter().all(of_bone)
            && clip.slots.iter().all(of_slot)
            && clip.constraints.iter().all(of_constraint)
            && clip.deforms.iter().all(of_mesh)
            && clip.order.iter().all(is_order)
            && are_in_order(&clip.order)
    }

    /// Shows the visitor every number with its range, and every id.
    pub fn visit(&self, visitor: &mut dyn Visit) {
        let any = &Quantity::ANY;
        for bone in &self.bones {
            bone.id.visit("bone", any, visitor);
            bone.rest.visit(visitor);
            bone.length.visit("length", &LENGTH, visitor);
        }
        for attachment in self.slots.iter().flat_map(|slot| &slot.attachments) {
            attachment.transform.visit(visitor);
            match &attachment.picture {
                RigPicture::Nothing => {}
                RigPicture::Sprite(frame) => frame.visit("frame", any, visitor),
                RigPicture::Mesh(frame, mesh) => {
                    frame.visit("frame", any, visitor);
                    mesh.points.visit("points", &RIG_POSITION.at_most(MAX_MESH_POINTS), visitor);
                    mesh.uvs.visit("uvs", &UV.at_most(MAX_MESH_POINTS), visitor);
                    let columns = mesh.bindings.iter().flat_map(|it| it.1).flatten();
                    columns.for_each(|column: Vec2| column.visit("bound", &RIG_POSITION, visitor));
                    mesh.influences.iter().for_each(|it| it.weight.visit("weights", &FRACTION, visitor));
                }
                RigPicture::Rig(rig, clip) => {
                    rig.visit("rig", any, visitor);
                    clip.visit("clip", any, visitor);
                }
            }
        }
        self.skins.visit("skin", any, visitor);
        for constraint in &self.constraints {
            constraint.kind.visit("kind", any, visitor);
            constraint.weight.visit("weight", &FRACTION, visitor);
        }
        for spring in &self.springs {
            spring.stiffness.visit("stiffness", &FRACTION, visitor);
            spring.damping.visit("damping", &PER_SECOND, visitor);
            spring.gravity.visit("gravity", &ACCELERATION, visitor);
            spring.width.visit("width", &SIZE, visitor);
            spring.avoids.visit("avoids", any, visitor);
        }
        for layer in &self.layers {
            layer.id.visit("layer", any, visitor);
            layer.weight.visit("weight", &FRACTION, visitor);
        }
        self.clips.iter().for_each(|clip| clip.visit(visitor));
    }
}

impl RigTransform {
    fn visit(&self, visitor: &mut dyn Visit) {
        self.position.visit("position", &RIG_POSITION, visitor);
        self.rotation.visit("rotation", &ANGLE, visitor);
        self.scale.visit("scale", &SCALE, visitor);
        self.skew.visit("skew", &ANGLE, visitor);
    }
}

impl RigClip {
    fn visit(&self, visitor: &mut dyn Visit) {
        let many = &Quantity::ANY.at_most(MAX_KEYS);
        self.id.visit("clip", many, visitor);
        self.seconds.visit("seconds", &PERIOD, visitor);
        self.fade_in.visit("fade_in", &SECONDS, visitor);
        for keys in &self.bones {
            keys.position.visit("position", many, visitor);
            keys.rotation.visit("rotation", many, visitor);
            keys.scale.visit("scale", many, visitor);
            keys.skew.visit("skew", many, visitor);
        }
        for keys in &self.slots {
            keys.shows.iter().for_each(|key| key.with(false).visit("shows", many, visitor));
            keys.tint.visit("tint", many, visitor);
            keys.plays.visit("plays", many, visitor);
        }
        self.order.iter().for_each(|key| key.with(false).visit("order", many, visitor));
        for keys in &self.constraints {
            keys.weight.visit("weight", many, visitor);
            keys.clockwise.visit("clockwise", many, visitor);
        }
        self.deforms.iter().for_each(|keys| keys.offsets.visit("offsets", many, visitor));
        for (at, signal) in &self.signals {
            at.visit("at", &SECONDS, visitor);
            signal.visit("signal", many, visitor);
        }
    }
}

impl RigMesh {
    fn is_sound(&self) -> bool {
        let is_point = |point: u16| usize::from(point) < self.points.len();
        self.points.len() <= MAX_MESH_POINTS
            && self.bindings.len() <= MAX_BONES + 1
            && (self.uvs.is_empty() || self.uvs.len() == self.points.len())
            && self.triangles.as_flattened().iter().all(|&corner| is_point(corner))
            && self
                .influences
                .iter()
                .all(|it| is_point(it.point) && usize::from(it.binding) < self.bindings.len())
    }
}

/// The size of each rig. It is `None` for one that holds itself, a missing rig, or rigs more than [`MAX_RIG_DEPTH`] deep.
pub fn rig_sizes(rigs: &[Rig]) -> Vec<Option<RigSize>> {
    // Each round settles the rigs that hold only those of earlier rounds.
    (0..MAX_RIG_DEPTH).fold(vec![None; rigs.len()], |known: Vec<Option<RigSize>>, _| {
        let size_of_rig = |rig: &Rig| {
            let mut sum = RigSize::default();
            for slot in &rig.slots {
                let mut most = RigSize::default();
                for attachment in &slot.attachments {
                    let own = match &attachment.picture {
                        RigPicture::Nothing => RigSize::default(),
                        RigPicture::Sprite(_) => RigSize { pieces: 1, triangles: 2, points: 0 },
                        RigPicture::Mesh(_, mesh) => {
                            RigSize { pieces: 1, triangles: mesh.triangles.len(), points: mesh.points.len() }
                        }
                        // It counts as a piece itself, which bounds the work for rigs that show nothing.
                        RigPicture::Rig(rig, _) => {
                            let inner = (*known.get(rig.index())?)?;
                            RigSize { pieces: inner.pieces.saturating_add(1), ..inner }
                        }
                    };
                    most = most.zip(own, usize::max);
                }
                sum = sum.zip(most, usize::saturating_add);
            }
            Some(sum)
        };
        rigs.iter().map(size_of_rig).collect()
    })
}

impl RigSize {
    /// Combines each count with another's.
    pub fn zip(self, other: Self, with: fn(usize, usize) -> usize) -> Self {
        Self {
            pieces: with(self.pieces, other.pieces),
            triangles: with(self.triangles, other.triangles),
            points: with(self.points, other.points),
        }
    }

    pub fn is_within_limits(self) -> bool {
        self.pieces <= MAX_RIG_PIECES && self.triangles.max(self.points) <= MAX_RIG_TRIANGLES
    }
}
