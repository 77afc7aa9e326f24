//! Baked rigs. A rig's parts refer to each other by their places in its lists.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Color;
use crate::game::{ConstraintKind, Inherit, Key, Repeat};
use crate::ids::{BoneId, CollisionLayers, FrameId, RefKind, RigClipId, RigId, RigLayerId, SignalId, SkinId};

/// The most that one rig can have.
pub mod rig_limits {
    use crate::schema::Quantity;

    pub const MAX_BONES: usize = 512;
    pub const MAX_SLOTS: usize = 512;
    /// Of one slot, over all skins.
    pub const MAX_ATTACHMENTS: usize = 256;
    pub const MAX_SKINS: usize = 255;
    pub const MAX_CONSTRAINTS: usize = 64;
    pub const MAX_SPRINGS: usize = 32;
    /// With the base layer.
    pub const MAX_RIG_LAYERS: usize = 4;
    pub const MAX_RIG_CLIPS: usize = 1024;
    /// Of one track.
    pub const MAX_KEYS: usize = 16_384;
    pub const MAX_MESH_POINTS: usize = 4096;
    pub const MAX_MESH_CORNERS: usize = 6 * MAX_MESH_POINTS;
    /// A rig in a rig in a rig in a rig.
    pub const MAX_RIG_DEPTH: usize = 4;
    /// What one character can show at once, with the rigs in its slots.
    pub const MAX_RIG_PIECES: usize = 4096;
    pub const MAX_RIG_TRIANGLES: usize = 1 << 16;

    pub const RIG_POSITION: Quantity = Quantity::new("px", -1e6, 1e6);
    pub const UV: Quantity = Quantity::new("", -100.0, 100.0);
}

/// The kinds of name that exist once some rig has a part of that name. All rigs share their ids, so one script can
/// play "run" on any of them.
pub const RIG_PARTS: [RefKind; 4] = [RefKind::RigClip, RefKind::Bone, RefKind::Skin, RefKind::RigLayer];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    /// A parent comes before its children.
    pub bones: Vec<RigBone>,
    /// From the back.
    pub slots: Vec<RigSlot>,
    pub skins: Vec<SkinId>,
    pub constraints: Vec<RigConstraint>,
    pub springs: Vec<RigSpring>,
    /// Those over the base layer.
    pub layers: Vec<RigLayer>,
    pub clips: Vec<RigClip>,
}

/// Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigTransform {
    pub position: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
    pub skew: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigBone {
    pub id: BoneId,
    pub parent: Option<u16>,
    pub rest: RigTransform,
    pub length: f32,
    pub inherit: Inherit,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigSlot {
    pub bone: u16,
    pub attachments: Vec<RigAttachment>,
    /// Its choice at rest.
    pub shows: Option<u16>,
    pub tint: Color,
    pub additive: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigAttachment {
    /// Stands for its name. Those of one slot that have the same choice differ in their skins.
    pub choice: u16,
    pub skin: Option<u8>,
    pub transform: RigTransform,
    pub picture: RigPicture,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RigPicture {
    Nothing,
    Sprite(FrameId),
    Mesh(FrameId, RigMesh),
    /// With the clip that it plays when no other applies.
    Rig(RigId, Option<RigClipId>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigMesh {
    pub points: Vec<Vec2>,
    /// One for each point, or none.
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<[u16; 3]>,
    /// Each bone that pulls it, with the columns of the transform from the mesh's space to that bone's. With none,
    /// that is worked out from the rig at rest.
    pub bindings: Vec<(u16, Option<[Vec2; 3]>)>,
    /// Those of each point add up to 1.
    pub influences: Vec<Influence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Influence {
    pub point: u16,
    pub binding: u16,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigConstraint {
    pub bone: u16,
    pub kind: ConstraintKind,
    pub target: Option<u16>,
    pub weight: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigSpring {
    pub bones: Vec<u16>,
    pub stiffness: f32,
    pub damping: f32,
    pub gravity: Vec2,
    pub width: f32,
    pub avoids: CollisionLayers,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigLayer {
    pub id: RigLayerId,
    /// By bone: whether the layer moves it.
    pub mask: Vec<bool>,
    pub additive: bool,
    pub weight: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigClip {
    pub id: RigClipId,
    pub seconds: f32,
    pub repeat: Repeat,
    /// The seconds of the cross-fade into it, when the keys of a slot that its rig is in start it.
    pub fade_in: f32,
    pub bones: Vec<BoneKeys>,
    pub slots: Vec<SlotKeys>,
    /// Each key has every slot, from the back.
    pub order: Vec<Key<Vec<u16>>>,
    pub constraints: Vec<ConstraintKeys>,
    pub deforms: Vec<DeformKeys>,
    pub signals: Vec<(f32, SignalId)>,
}

/// From the bone's rest: the scale multiplies, and the others add.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoneKeys {
    pub bone: u16,
    pub position: Vec<Key<Vec2>>,
    pub rotation: Vec<Key<f32>>,
    pub scale: Vec<Key<Vec2>>,
    pub skew: Vec<Key<f32>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlotKeys {
    pub slot: u16,
    /// Choices.
    pub shows: Vec<Key<Option<u16>>>,
    pub tint: Vec<Key<Color>>,
    pub plays: Vec<Key<RigClipId>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConstraintKeys {
    pub constraint: u16,
    pub weight: Vec<Key<f32>>,
    pub clockwise: Vec<Key<bool>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeformKeys {
    pub slot: u16,
    /// A place among the slot's attachments.
    pub attachment: u16,
    pub offsets: Vec<Key<Vec<Vec2>>>,
}

/// The game's rigs, and the names that their parts' ids stand for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RigTable {
    pub rigs: Vec<Rig>,
    /// In the order of [`RIG_PARTS`].
    pub part_names: [Vec<String>; 4],
}

impl RigTable {
    /// Those of one of [`RIG_PARTS`].
    pub fn names(&self, kind: RefKind) -> &[String] {
        RIG_PARTS.iter().position(|&own| own == kind).map_or(&[], |at| &self.part_names[at])
    }
}
