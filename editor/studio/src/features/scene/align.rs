//! Aligning, spacing and mirroring the selected entities.

use std::collections::HashMap;

use glam::Vec2;
use tickloft_project::document::EntityId;
use tickloft_project::edits::pose::{self, Aabb, EntityTree, TransformTargets};
use tickloft_shared::game::Transform;

use super::moving;
use crate::context::Context;

/// The selected targets, and the bounding box of each with its descendants.
fn boxes(cx: &Context) -> (TransformTargets, HashMap<EntityId, Aabb>) {
    let targets = moving::selected(cx);
    let origin = |target: &pose::TransformTarget| (target.world.position, target.world.position);
    let mut boxes: HashMap<_, Option<Aabb>> = targets.0.iter().map(|target| (target.id, None)).collect();
    if let (Some(scene), Some(preview)) = (cx.history.stage(), &cx.viewport.preview) {
        let tree = EntityTree::of(&scene);
        for shape in preview.shapes() {
            let top = tree.upwards(Some(shape.id)).find(|above| boxes.contains_key(&above.id));
            if let Some(all) = top.and_then(|top| boxes.get_mut(&top.id)) {
                *all = pose::union(all.iter().copied().chain([shape.bounds()]));
            }
        }
    }
    let boxes = targets.0.iter().map(|target| (target.id, boxes[&target.id].unwrap_or(origin(target))));
    let boxes = boxes.collect();
    (targets, boxes)
}

fn slide(
    cx: &mut Context,
    label: &str,
    targets: &TransformTargets,
    axis: usize,
    by: impl Fn(EntityId) -> f32,
) {
    moving::pose_at_once(cx, label, targets, |target| Transform {
        position: target.world.position + Vec2::AXES[axis] * by(target.id),
        ..target.world
    });
}

/// Lines up the edges or middles that lie `share` of the way along an axis. One entity alone lines up with
/// the game's view.
pub fn align(cx: &mut Context, label: &str, axis: usize, share: f32) {
    let (targets, boxes) = boxes(cx);
    let view = cx.viewport.preview.as_ref().filter(|_| boxes.len() == 1).map(|preview| preview.game_view());
    let Some(all) = view.or(pose::union(boxes.values().copied())) else { return };
    let line = |(min, max): Aabb| min.lerp(max, share)[axis];
    slide(cx, label, &targets, axis, |id| line(all) - line(boxes[&id]));
}

/// Evens out the gaps along an axis. The outermost two stay.
pub fn distribute(cx: &mut Context, label: &str, axis: usize) {
    let (targets, boxes) = boxes(cx);
    let mut spans: Vec<_> = boxes.iter().map(|(&id, (min, max))| (min[axis], max[axis], id)).collect();
    spans.sort_by(|a, b| (a.0 + a.1).total_cmp(&(b.0 + b.1)).then(a.2.cmp(&b.2)));
    let [first, .., last] = spans[..] else { return };
    let filled: f32 = spans.iter().map(|(min, max, _)| max - min).sum();
    let (gap, mut next) = ((last.1 - first.0 - filled) / (spans.len() - 1) as f32, first.0);
    let mut moves = HashMap::new();
    for (min, max, id) in spans {
        moves.insert(id, next - min);
        next += max - min + gap;
    }
    slide(cx, label, &targets, axis, |id| moves[&id]);
}

/// Mirrors the selection as a whole along an axis.
pub fn flip(cx: &mut Context, label: &str, axis: usize) {
    let targets = moving::selected(cx);
    let (pivot, mirror) = (targets.pivot(), Vec2::ONE - 2.0 * Vec2::AXES[axis]);
    moving::pose_at_once(cx, label, &targets, |target| Transform {
        position: pivot + (target.world.position - pivot) * mirror,
        rotation: -target.world.rotation,
        scale: target.world.scale * mirror,
    });
}
