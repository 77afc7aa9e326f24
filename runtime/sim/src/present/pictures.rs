//! Where an entity's picture lies, and how many instances it can take.

use glam::Vec2;
use tickloft_shared::pack::Frame;

use crate::core::entity::EntityRow;
use crate::core::math::{Angle, Rect};
use crate::core::pose::Pose;
use crate::scene::World;
use crate::scene::entities::SpriteState;
use crate::scene::level::LoadedPrefab;

/// The most instances that one entity of a prefab draws.
pub(super) fn most_instances(prefab: &LoadedPrefab) -> usize {
    let fades =
        prefab.animator.is_written() || prefab.animator.versions().iter().any(|animator| animator.fade > 0.0);
    usize::from(prefab.sprite.exists()) * if prefab.nine_slice.exists() { 9 } else { 1 + usize::from(fades) }
}

/// The picture's own pose: the entity's, with the sprite's turn and flips.
#[inline]
pub(super) fn picture_pose(entity: Pose, sprite: SpriteState) -> Pose {
    let rotation = entity.turned(Angle(u32::from(sprite.angle) << 16));
    Pose { position: entity.position, rotation, scale: entity.scale * sprite.signs() }
}

/// A sprite's pose, and its rectangle within that pose.
pub(crate) fn sprite_box(world: &World, at: EntityRow) -> Option<(Pose, Rect)> {
    let table = &world.tables[at.pool];
    let sprite = *table.sprite.get(at.row)?;
    let frame = &world.level.pack.art.frames[sprite.frame().index()];
    let rect = match world.fields(at, |prefab| &prefab.nine_slice) {
        Some(slice) => stretched(frame, slice.size),
        None => Rect { min: frame.corner(), max: frame.corner() + frame.stored_size() },
    };
    Some((picture_pose(table.pose(at.row), sprite), rect))
}

pub(super) fn stretched(frame: &Frame, size: Vec2) -> Rect {
    let min = -frame.pivot / frame.size.max(Vec2::ONE) * size;
    Rect { min, max: min + size }
}
