//! Gives the selected entities other poses, as one edit or in the course of a drag.

use std::sync::Arc;

use glam::Vec2;
use tickloft_project::document::Entity;
use tickloft_shared::game::Transform;

use super::history::Gesture;
use super::pose::{self, Grip, Held};
use super::workspace::Workspace;

/// A drag of more entities than this moves only their picture, and edits them when it ends.
const MOST_EDITED_LIVE: usize = 256;

/// A drag that the document has yet to hear of.
pub struct Carried {
    label: String,
    grip: Grip,
    /// In the world, for each of the grip.
    poses: Vec<Transform>,
}

impl Workspace {
    /// The selection, less what is locked.
    pub fn grip(&self) -> Grip {
        let mut ids = self.history.focus.selection.entities().to_vec();
        ids.retain(|&id| !self.preview.as_ref().is_some_and(|preview| preview.is_locked(id)));
        self.stage().map(|scene| Grip::of(self.history.doc(), &scene, &ids)).unwrap_or_default()
    }

    /// Gives each gripped entity another pose in the world.
    pub fn pose(
        &mut self,
        label: &str,
        grip: &Grip,
        gesture: Option<Gesture>,
        to: impl Fn(&Held) -> Transform,
    ) {
        let poses: Vec<_> = grip.0.iter().map(to).collect();
        if gesture.is_some() && poses.len() > MOST_EDITED_LIVE {
            self.show_poses(grip, poses.iter().copied());
            self.carried = Some(Carried { label: label.to_owned(), grip: grip.clone(), poses });
        } else {
            self.write_poses(label, grip, gesture, &poses);
        }
    }

    /// Puts the gripped entities `offset` world pixels from where they stood.
    pub fn shift(&mut self, grip: &Grip, offset: Vec2, gesture: Option<Gesture>) {
        self.pose("Move", grip, gesture, |held| Transform {
            position: held.world.position + offset,
            ..held.world
        });
    }

    /// Makes the edit of a drag that has ended.
    pub fn put_down(&mut self) {
        if self.ctx.dragged_id().is_none()
            && let Some(Carried { label, grip, poses }) = self.put_back()
        {
            self.write_poses(&label, &grip, None, &poses);
        }
    }

    /// Shows what is carried where the document has it again.
    pub fn put_back(&mut self) -> Option<Carried> {
        let carried = self.carried.take()?;
        self.show_poses(&carried.grip, carried.grip.0.iter().map(|held| held.world));
        Some(carried)
    }

    fn show_poses(&mut self, grip: &Grip, poses: impl Iterator<Item = Transform>) {
        if let Some(preview) = &mut self.preview {
            let all = grip.0.iter().zip(poses);
            preview.carry(all.map(|(held, to)| (held.at, held.id, pose::within(held.parent, to))));
        }
    }

    fn write_poses(&mut self, label: &str, grip: &Grip, gesture: Option<Gesture>, poses: &[Transform]) {
        self.edit_stage(label, gesture, |doc, scene, _| {
            let entities = &mut *scene.entities;
            for (held, &to) in grip.0.iter().zip(poses) {
                if let Some(slot) = entities.get_mut(held.at).filter(|it| it.id == held.id) {
                    let mut entity = Entity::clone(&held.entity);
                    pose::put(doc, &mut entity, held.parent, to);
                    *slot = Arc::new(entity);
                }
            }
        });
    }
}
