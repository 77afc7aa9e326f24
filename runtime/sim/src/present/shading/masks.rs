//! Finds the mask above an entity, and where a frame draws it.

use glam::{Affine2, Vec2};
use tickloft_shared::draw::BlockMask;
use tickloft_shared::game::MaskShape;
use tickloft_shared::ids::{FrameId, PageId};
use tickloft_shared::pack::{Frame, builtin};

use super::inverse;
use crate::core::entity::EntityRow;
use crate::core::math::{MinMax, Rect};
use crate::core::pose::Pose;
use crate::present::LayerView;
use crate::present::pictures::{picture_pose, stretched};
use crate::scene::World;

#[derive(Clone, Copy, Default)]
pub(super) struct DrawnMask {
    pub mask: BlockMask,
    /// That of its picture, if it is one.
    pub page: Option<PageId>,
}

impl DrawnMask {
    /// `rect` is in the space that `transform` leads from, as in [`Self::picture`].
    pub fn rounded(transform: Affine2, rect: Rect, radius: f32) -> Self {
        let half_size = rect.size() * 0.5;
        // Even the smoothing of an edge would show a speck of what has no size.
        let center = if half_size.min_element() > 0.0 {
            transform * Affine2::from_translation(rect.center())
        } else {
            Affine2::ZERO
        };
        let (from_world, radius) = (inverse(center).to_cols_array(), radius.at_most(half_size.min_element()));
        Self {
            mask: BlockMask { shape: BlockMask::BOX, from_world, half_size, radius, ..BlockMask::default() },
            page: None,
        }
    }

    pub fn picture(transform: Affine2, rect: Rect, frame: FrameId, frames: &[Frame]) -> Self {
        let plain = Self::rounded(transform, rect, 0.0);
        if frame == builtin::PIXEL {
            return plain;
        }
        let mask = BlockMask { shape: BlockMask::FRAME, frame: frame.0.into(), ..plain.mask };
        Self { mask, page: Some(frames[frame.index()].page) }
    }
}

/// The nearest of an entity's ancestors that has a mask which is enabled.
#[inline]
pub(super) fn owner(world: &World, at: EntityRow) -> Option<EntityRow> {
    let parent = world.level.materials.pools[at.pool].is_maskable.then(|| world.parent(at))?;
    std::iter::successors(parent, |&above| world.parent(above)).find(|above| {
        let table = &world.tables[above.pool];
        table.is_enabled(&table.prefab.mask, above.row)
    })
}

/// `layer_view` is that of what is masked. A mask with a sprite has the parallax of that sprite's layer instead.
pub(super) fn above(world: &World, masked: EntityRow, mut layer_view: LayerView) -> Option<DrawnMask> {
    let at = owner(world, masked)?;
    let (fields, sprite) =
        (world.fields(at, |prefab| &prefab.mask)?, world.tables[at.pool].sprite.get(at.row));
    if let Some(sprite) = sprite.filter(|_| layer_view.camera.has_parallax) {
        let parallax = world.level.project().layers[usize::from(sprite.layer)].parallax;
        layer_view.offset = layer_view.camera.parallax_offset(parallax);
    }
    let shape = |half_size: Vec2, radius: f32| {
        let transform = to_affine(drawn_pose(world, at, layer_view));
        let mut drawn = DrawnMask::rounded(transform, Rect::around(fields.offset, half_size), radius);
        drawn.mask.softness = fields.softness;
        drawn
    };
    let mut drawn = match fields.shape {
        MaskShape::Circle { radius } => shape(Vec2::splat(radius), radius),
        MaskShape::Box { size, corner } => shape(size * 0.5, corner),
        MaskShape::Sprite => {
            let (transform, rect) = whole_picture(world, at, layer_view)?;
            DrawnMask::picture(transform, rect, sprite?.frame(), &world.level.pack.art.frames)
        }
    };
    drawn.mask.invert = fields.outside.into();
    Some(drawn)
}

/// Where a frame draws an entity's sprite, untrimmed and stretched by any `NineSlice`: a transform, and a rectangle
/// in the space that it leads from.
pub(super) fn whole_picture(world: &World, at: EntityRow, layer_view: LayerView) -> Option<(Affine2, Rect)> {
    let sprite = *world.tables[at.pool].sprite.get(at.row)?;
    let frame = &world.level.pack.art.frames[sprite.frame().index()];
    let size = world.fields(at, |prefab| &prefab.nine_slice).map_or(frame.size, |slice| slice.size);
    Some((to_affine(picture_pose(drawn_pose(world, at, layer_view), sprite)), stretched(frame, size)))
}

fn drawn_pose(world: &World, at: EntityRow, layer_view: LayerView) -> Pose {
    let pose = world.tables[at.pool].blended_pose(at.row, layer_view.blend);
    Pose { position: pose.position + layer_view.offset + layer_view.camera.carry(world, at), ..pose }
}

fn to_affine(pose: Pose) -> Affine2 {
    let across = pose.rotation.direction();
    Affine2::from_cols(across * pose.scale.x, across.perp() * pose.scale.y, pose.position)
}
