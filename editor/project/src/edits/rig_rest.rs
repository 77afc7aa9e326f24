//! Where a rig's bones lie at rest, and so where the entities that sit on them do.

use glam::{Affine2, Mat2, Vec2};
use tickloft_shared::game::{OnBone, Skeleton, Transform};
use tickloft_shared::schema::DescribedRecord;

use crate::document::{Attachment, Bone, Document, Entity, File, Rig};

/// A bone's or an attachment's own transform, as its file has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    pub position: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
    pub skew: f32,
}

impl Placing {
    pub fn of_bone(&Bone { position, rotation, scale, skew, .. }: &Bone) -> Self {
        Self { position, rotation, scale, skew }
    }

    pub fn of_attachment(&Attachment { position, rotation, scale, skew, .. }: &Attachment) -> Self {
        Self { position, rotation, scale, skew }
    }

    pub fn matrix(self) -> Affine2 {
        let [x_axis, y_axis] =
            [0.0, 90.0 + self.skew].map(|turn| Vec2::from_angle((self.rotation + turn).to_radians()));
        Affine2::from_cols(x_axis * self.scale.x, y_axis * self.scale.y, self.position)
    }
}

pub fn parent_of(rig: &Rig, bone: usize) -> Option<usize> {
    rig.bone(rig.bones[bone].parent.as_deref()?).filter(|&parent| parent < bone)
}

/// The two frames that a bone takes from its parent: the one that its position is in, and the one that it turns in.
pub fn frames_of(bone: &Bone, parent: Affine2) -> (Affine2, Mat2) {
    let (inherit, turn) = (bone.inherit, Mat2::from_angle(parent.x_axis.to_angle()));
    let is_mirrored = inherit.mirroring && parent.matrix2.determinant() < 0.0;
    let mirror = Mat2::from_diagonal(Vec2::new(1.0, if is_mirrored { -1.0 } else { 1.0 }));
    let turning = match (inherit.rotation, inherit.scale) {
        (true, true) => parent.matrix2,
        (true, false) => turn * mirror,
        (false, true) => turn.transpose() * parent.matrix2,
        (false, false) => mirror,
    };
    (if inherit.position { parent } else { Affine2::IDENTITY }, turning)
}

/// Every bone at rest, from the rig's origin.
pub fn rest_pose(rig: &Rig) -> Vec<Affine2> {
    let mut pose = Vec::<Affine2>::new();
    for (at, bone) in rig.bones.iter().enumerate() {
        let (placing, turning) = frames_of(bone, parent_of(rig, at).map_or(Affine2::IDENTITY, |it| pose[it]));
        let own = Placing::of_bone(bone).matrix();
        pose.push(Affine2::from_mat2_translation(
            turning * own.matrix2,
            placing.transform_point2(own.translation),
        ));
    }
    pose
}

/// A name that an entity gives in a component, or has from its prefab.
fn named(doc: &Document, entity: &Entity, component: &str, field: &str) -> Option<String> {
    let prefab = entity.prefab.as_ref().and_then(|name| doc.prefab(name));
    let inherited = prefab.iter().flat_map(|prefab| &prefab.components);
    let mut all = entity.components.iter().chain(inherited).filter(|own| own.name == component);
    all.find_map(|own| own.fields.get(field)?.as_text()).map(str::to_owned)
}

pub fn rig_of<'a>(doc: &'a Document, entity: &Entity) -> Option<&'a File<Rig>> {
    doc.rigs.get(&named(doc, entity, Skeleton::RECORD.name, "rig")?)
}

pub fn bone_of(doc: &Document, entity: &Entity) -> Option<String> {
    named(doc, entity, OnBone::RECORD.name, "bone")
}

/// Where the bone that a child sits on is at rest, from its parent.
pub fn rest_of_seat(doc: &Document, parent: &Entity, child: &Entity) -> Option<Transform> {
    let (rig, bone) = (rig_of(doc, parent)?, bone_of(doc, child)?);
    let pose = rest_pose(rig)[rig.bone(&bone)?];
    let scale = Vec2::new(pose.x_axis.length(), pose.y_axis.length().copysign(pose.matrix2.determinant()));
    Some(Transform { position: pose.translation, rotation: pose.x_axis.to_angle().to_degrees(), scale })
}
