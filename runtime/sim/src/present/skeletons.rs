//! Poses the skeletons that are in view, less often while they are small, and swings their springs.

use glam::{Affine2, Vec2};
use tickloft_shared::game::{MAX_CHAIN_LINKS, Skeleton};
use tickloft_shared::pack::RigSpring;

use super::chains::{self, Link, Swing};
use super::sprite_effects;
use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::scene::effects::{ChainState, ShownPose, parallax_offset};
use crate::scene::shapes::ShapeKind;
use crate::skeleton::{LoadedRig, Mixing, turn_branch};

/// One that is smaller on the display than this many pixels is posed in every second frame, and under half of that in
/// every fourth. It still moves with its entity in each.
const SMALL: f32 = 64.0;

/// What poses an entity's skeleton in a frame.
#[inline]
pub(super) fn mixing(world: &World, at: EntityRow, skeleton: &Skeleton, blend: f32) -> Mixing {
    let (table, behind) = (&world.tables[at.pool], if world.state.stopped() { 0.0 } else { 1.0 - blend });
    let mut mixing = table.mixing(at.row, skeleton, world.level.rigs.get(skeleton.rig), behind);
    mixing.age = sprite_effects::clock(world, blend)(table.born[at.row]);
    mixing
}

/// `pixels` is the width of the picture.
pub(super) fn advance(world: &mut World, seconds: f32, blend: f32, pixels: f32) {
    let (level, view) = (world.level, world.effects.view);
    if level.rigs.all().is_empty() {
        return;
    }
    world.spatial.invalidate();
    let frame = world.effects.poses.frame.wrapping_add(1);
    let mut pools = std::mem::take(&mut world.effects.poses.pools);
    world.each(
        |prefab| &prefab.skeleton,
        |world, at, skeleton| {
            let (rig, table) = (level.rigs.get(skeleton.rig), &world.tables[at.pool]);
            let Some(depth) = ShapeKind::Skeleton.depth(world, at) else { return };
            let offset = parallax_offset(level.project().layers[depth.layer.index()].parallax, view);
            let (pose, scale) = (table.blended_pose(at.row, blend), table.scale[at.row].abs().max_element());
            if !view.grown(Vec2::splat(rig.reach * scale)).contains(pose.position + offset) {
                return;
            }
            let (owner, size) = (table.entity(at.row), 2.0 * rig.rest_reach * scale * pixels / view.size().x);
            let shown = &mut pools[at.pool][owner.key().slot as usize];
            let was_shown =
                (shown.owner, shown.rig, shown.frame.wrapping_add(1)) == (owner, skeleton.rig, frame);
            (shown.owner, shown.rig, shown.frame) = (owner, skeleton.rig, frame);
            let every = 1 << (u32::from(size < SMALL) + u32::from(size < 0.5 * SMALL));
            if !was_shown {
                shown.springs.clear();
            } else if !frame.wrapping_add(owner.key().slot).is_multiple_of(every) {
                return;
            }
            let mixing = mixing(world, at, skeleton, blend);
            world.spatial.bones.poser.pose_into(rig, &mixing, &mut shown.posed);
            if !rig.springs.is_empty() {
                swing(world, rig, shown, pose.to_affine(), seconds * every as f32);
            }
        },
    );
    (world.effects.poses.pools, world.effects.poses.frame) = (pools, frame);
}

/// Swings each spring as a chain that rests where the clips have its bones, and then turns the bones to follow it.
#[inline(never)]
fn swing(world: &mut World, rig: &LoadedRig, shown: &mut ShownPose, space: Affine2, seconds: f32) {
    let (bones, to_rig) = (&mut shown.posed.bones, space.inverse());
    if !to_rig.is_finite()
        || !bones.iter().all(|bone| (space * *bone).translation.length_squared().is_finite())
    {
        return shown.springs.clear();
    }
    for (at, spring) in rig.springs.iter().enumerate() {
        let RigSpring { stiffness, damping, gravity, avoids, .. } = *spring;
        // A bone's tip is where the next one begins.
        let tip = |bones: &[Affine2], index: usize| match (
            usize::from(spring.bones[index]),
            spring.bones.get(index + 1),
        ) {
            (_, Some(&next)) => bones[usize::from(next)].translation,
            (last, None) => bones[last].transform_point2(Vec2::X * rig.bones[last].length),
        };
        let anchor = space.transform_point2(bones[usize::from(spring.bones[0])].translation);
        let (mut links, mut from) = ([Link::default(); MAX_CHAIN_LINKS], anchor);
        let links = &mut links[..spring.bones.len()];
        for (index, link) in links.iter_mut().enumerate() {
            let to = space.transform_point2(tip(bones, index));
            let thickness = 0.5 * spring.width * space.matrix2.determinant().abs().sqrt();
            *link = Link { rest: (to - from).normalize_or(Vec2::X), length: from.distance(to), thickness };
            from = to;
        }
        let reach = links.iter().map(|link| link.length).sum::<f32>() + 2.0 * links[0].thickness;
        let (circles, count) = chains::circles_near(world, anchor, reach, avoids);
        if shown.springs.len() == at {
            shown.springs.push(ChainState::straight(shown.owner, anchor, links));
        }
        let swing = Swing {
            links,
            stiffness,
            damping,
            gravity,
            circles: &circles[..count],
            terrain: &world.state.terrain,
        };
        shown.springs[at].swing(&swing, anchor, reach, seconds);
        for (index, &bone) in spring.bones.iter().enumerate() {
            let root = bones[usize::from(bone)].translation;
            let (has, wanted) = (
                tip(bones, index) - root,
                to_rig.transform_point2(shown.springs[at].points[index + 1]) - root,
            );
            turn_branch(
                rig,
                bone.into(),
                Vec2::new(has.dot(wanted), has.perp_dot(wanted)).normalize_or(Vec2::X),
                bones,
            );
        }
    }
}
