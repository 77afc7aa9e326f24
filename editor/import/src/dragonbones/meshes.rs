//! A display's triangles, and their weights.

use glam::{Affine2, Vec2};
use tickloft_project::document::{Binding, Mesh};
use tickloft_shared::pack::rig_limits::MAX_MESH_POINTS;

use super::pictures::Picture;
use super::{name_of, numbers_in, tidy, tidy_pair};
use crate::maps::Item;

pub(super) fn pairs(numbers: &[f32]) -> impl Iterator<Item = Vec2> {
    numbers.as_chunks::<2>().0.iter().map(|&pair| tidy_pair(pair.into()))
}

/// `None` if its lists do not fit each other, or it is weighted and does not say in what pose.
pub(super) fn read(geometry: Item, picture: &Picture, armature: Item) -> Option<Mesh> {
    let (corner, size) = picture.kept;
    let points = Vec::from_iter(pairs(&numbers_in(geometry, "vertices")));
    let uvs = Vec::from_iter(
        pairs(&numbers_in(geometry, "uvs")).map(|uv| tidy_pair((corner + uv * size) / picture.size)),
    );
    let triangles = numbers_in(geometry, "triangles");
    let is_sound = points.len() <= MAX_MESH_POINTS
        && uvs.len() == points.len()
        && triangles.len().is_multiple_of(3)
        && triangles.iter().all(|corner| (0.0..points.len() as f32).contains(corner));
    let bones = if is_sound && geometry.has("weights") {
        bindings(geometry, points.len(), armature)?
    } else {
        Vec::new()
    };
    is_sound.then(|| Mesh {
        points,
        triangles: triangles.into_iter().map(|corner| corner as u32).collect(),
        uvs,
        bones,
    })
}

/// `slotPose` leads from the mesh to the armature as it was bound. `bonePose` has, for each bone, its place among the
/// armature's and its own matrix then. `weights` has, for each point, a count and so many bones with their weights.
fn bindings(geometry: Item, count: usize, armature: Item) -> Option<Vec<Binding>> {
    let mesh_pose = Affine2::from_cols_array(&geometry.numbers("slotPose")?);
    let poses = numbers_in(geometry, "bonePose");
    let (poses, mut bindings) = (poses.as_chunks::<7>().0, Vec::new());
    if poses.len() > armature.list("bone").count() {
        return None;
    }
    for [bone, pose @ ..] in poses {
        let bound = Some(Affine2::from_cols_array(pose).inverse() * mesh_pose).filter(Affine2::is_finite)?;
        bindings.push(Binding {
            bone: name_of(armature.list("bone").nth(*bone as usize)?).to_owned(),
            weights: vec![0.0; count],
            bound: pairs(&bound.to_cols_array()).collect(),
        });
    }
    let mut numbers = numbers_in(geometry, "weights").into_iter();
    for point in 0..count {
        for _ in 0..numbers.next()? as usize {
            let (bone, weight) = (numbers.next()?, numbers.next()?);
            let own = &mut bindings[poses.iter().position(|pose| pose[0] == bone)?].weights[point];
            *own = tidy((*own + weight).clamp(0.0, 1.0).into());
        }
    }
    Some(bindings)
}
