//! Gives the selected entities other poses, as one edit or in the course of a drag.

use std::sync::Arc;

use glam::Vec2;
use tickloft_project::document::Entity;
use tickloft_project::edits::pose::{self, TransformTarget, TransformTargets};
use tickloft_shared::game::Transform;

use super::SceneEditor;
use crate::context::Context;
use crate::context::history::Gesture;

/// A drag of more entities than this moves them only in the preview, and edits the document when it ends.
const MOST_EDITED_LIVE: usize = 256;

/// A large drag that only the preview shows so far.
pub struct PendingMove {
    label: String,
    targets: TransformTargets,
    /// The world transform for each of `targets`.
    poses: Vec<Transform>,
}

/// The selected entities that can be moved: those that are not locked.
pub fn selected(cx: &Context) -> TransformTargets {
    let mut ids = cx.history.focus.selection.entities().to_vec();
    ids.retain(|&id| !cx.viewport.preview.as_ref().is_some_and(|preview| preview.is_locked(id)));
    cx.history.stage().map(|scene| TransformTargets::of(cx.history.doc(), &scene, &ids)).unwrap_or_default()
}

/// Gives each target another world transform.
pub fn set_poses(
    editor: &mut SceneEditor,
    cx: &mut Context,
    label: &str,
    targets: &TransformTargets,
    gesture: Option<Gesture>,
    to: impl Fn(&TransformTarget) -> Transform,
) {
    let poses: Vec<_> = targets.0.iter().map(to).collect();
    if gesture.is_some() && poses.len() > MOST_EDITED_LIVE {
        show_poses(cx, targets, poses.iter().copied());
        editor.pending_move = Some(PendingMove { label: label.to_owned(), targets: targets.clone(), poses });
    } else {
        write_poses(cx, label, targets, gesture, &poses);
    }
}

/// Moves the targets by `offset` world pixels from where they started.
pub fn shift(
    editor: &mut SceneEditor,
    cx: &mut Context,
    targets: &TransformTargets,
    offset: Vec2,
    gesture: Option<Gesture>,
) {
    set_poses(editor, cx, "Move", targets, gesture, |target| Transform {
        position: target.world.position + offset,
        ..target.world
    });
}

/// Makes the edit of a drag that has ended.
pub fn commit_move(editor: &mut SceneEditor, cx: &mut Context) {
    if cx.egui.dragged_id().is_none()
        && let Some(PendingMove { label, targets, poses }) = cancel_move(editor, cx)
    {
        write_poses(cx, &label, &targets, None, &poses);
    }
}

/// Ends a pending move, and shows its entities where the document has them again.
pub fn cancel_move(editor: &mut SceneEditor, cx: &mut Context) -> Option<PendingMove> {
    let pending_move = editor.pending_move.take()?;
    show_poses(cx, &pending_move.targets, pending_move.targets.0.iter().map(|target| target.world));
    Some(pending_move)
}

fn show_poses(cx: &mut Context, targets: &TransformTargets, poses: impl Iterator<Item = Transform>) {
    if let Some(preview) = &mut cx.viewport.preview {
        let all = targets.0.iter().zip(poses);
        preview.carry(all.map(|(target, to)| (target.at, target.id, pose::within(target.parent, to))));
    }
}

fn write_poses(
    cx: &mut Context,
    label: &str,
    targets: &TransformTargets,
    gesture: Option<Gesture>,
    poses: &[Transform],
) {
    cx.edit_stage(label, gesture, |doc, scene, _| {
        let entities = &mut *scene.entities;
        for (target, &to) in targets.0.iter().zip(poses) {
            if let Some(slot) = entities.get_mut(target.at).filter(|it| it.id == target.id) {
                let mut entity = Entity::clone(&target.entity);
                pose::put(doc, &mut entity, target.parent, to);
                *slot = Arc::new(entity);
            }
        }
    });
}

/// Gives each target another world transform, as a step of undo by itself.
pub fn pose_at_once(
    cx: &mut Context,
    label: &str,
    targets: &TransformTargets,
    to: impl Fn(&TransformTarget) -> Transform,
) {
    write_poses(cx, label, targets, None, &targets.0.iter().map(to).collect::<Vec<_>>());
}
