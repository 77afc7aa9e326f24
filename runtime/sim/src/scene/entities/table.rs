//! Reading and moving one row of a table, whether or not it has a parent.

use glam::Vec2;

use super::columns::Table;
use super::motion::Link;
use crate::core::entity::Entity;
use crate::core::math::{Angle, TOP_SPEED};
use crate::core::pose::Pose;

impl Table<'_> {
    #[inline]
    pub fn len(&self) -> usize {
        self.liveness.slots.len()
    }

    #[inline]
    pub fn entity(&self, row: usize) -> Entity {
        Entity::new(self.prefab.pool, self.liveness.slots.key(row))
    }

    #[inline]
    pub fn variant(&self, row: usize) -> u32 {
        self.variant.get(row).copied().unwrap_or(0)
    }

    pub fn pose(&self, row: usize) -> Pose {
        Pose { position: self.position[row], rotation: self.rotation[row], scale: self.scale[row] }
    }

    /// As it is drawn, `blend` of the way through the last step.
    #[inline]
    pub fn blended_pose(&self, row: usize, blend: f32) -> Pose {
        Pose {
            position: self.position[row] - self.moved(row) * (1.0 - blend),
            rotation: self.previous_rotation[row].blend(self.rotation[row], blend),
            scale: self.scale[row],
        }
    }

    pub fn set_pose(&mut self, row: usize, pose: Pose) {
        self.liveness.turned = true;
        (self.position[row], self.rotation[row], self.scale[row]) =
            (pose.position, pose.rotation, pose.scale);
    }

    /// How far it has come in this step, by any means.
    #[inline]
    pub fn moved(&self, row: usize) -> Vec2 {
        self.position[row] - self.previous[row]
    }

    pub fn parent(&self, row: usize) -> Option<Entity> {
        self.link.get(row).map(|link| link.parent).filter(|&parent| parent != Entity::NONE)
    }

    /// Its parent, unless it is a rigid body that moves by itself.
    pub fn carrier(&self, row: usize) -> Option<Entity> {
        self.link.get(row).filter(|link| !link.free).map(|link| link.parent).filter(|&it| it != Entity::NONE)
    }

    fn link_mut(&mut self, row: usize) -> Option<&mut Link> {
        self.link.get_mut(row).filter(|link| link.parent != Entity::NONE && !link.free)
    }

    /// Its pose within its parent, or else within the world.
    pub fn local_pose(&self, row: usize) -> Pose {
        if self.carrier(row).is_some() { self.link[row].local } else { self.pose(row) }
    }

    /// Moves it within its parent, or else within the world, through anything.
    pub fn shift(&mut self, row: usize, by: Vec2) {
        match self.link_mut(row) {
            Some(link) => link.local.position += by,
            None => self.position[row] += by,
        }
    }

    /// Moves it at once: it is not drawn on the way, and touches nothing there.
    pub fn jump(&mut self, row: usize, by: Vec2) {
        self.shift(row, by);
        self.previous[row] += by;
        self.note_jump(row);
    }

    pub fn turn(&mut self, row: usize, by: Angle) {
        self.liveness.turned = true;
        match self.link_mut(row) {
            Some(link) => link.local.rotation += by,
            None => self.rotation[row] += by,
        }
    }

    /// Turns it to a heading within its parent, or else within the world. No heading leaves it as it is.
    pub fn face(&mut self, row: usize, heading: Vec2) {
        if heading != Vec2::ZERO {
            self.turn(row, Angle::of(heading) - self.local_pose(row).rotation);
        }
    }

    pub fn set_local_scale(&mut self, row: usize, scale: Vec2) {
        match self.link_mut(row) {
            Some(link) => link.local.scale = scale,
            None => self.scale[row] = scale,
        }
    }

    /// Mirrors it while `heading` is negative. Zero leaves it as it is.
    pub fn mirror(&mut self, row: usize, heading: f32) {
        if heading != 0.0 {
            let scale = self.local_pose(row).scale;
            self.set_local_scale(row, scale.with_x(scale.x.copysign(heading)));
        }
    }

    /// Whether it mirrors itself to face the way that it heads.
    pub fn mirrors(&self, row: usize) -> bool {
        let prefab = self.prefab;
        self.fields(&prefab.platformer, row).is_some_and(|own| own.mirror)
            || self.fields(&prefab.patrol, row).is_some_and(|own| own.mirror)
            || self.fields(&prefab.animator, row).is_some_and(|own| own.mirror)
    }

    /// The step from which its `Lifetime` counts.
    #[inline]
    pub fn lifetime_start(&self, row: usize) -> u32 {
        self.born[row] + self.lifetime_paused.get(row).copied().unwrap_or(0)
    }

    /// Does nothing to an entity that has no velocity.
    pub fn set_velocity(&mut self, row: usize, velocity: Vec2) {
        if let Some(cell) = self.velocity.get_mut(row) {
            *cell = velocity.clamp(Vec2::splat(-TOP_SPEED), Vec2::splat(TOP_SPEED));
        }
    }

    /// Adds to its velocity, and keeps its own steering from undoing that for `stagger` steps.
    pub fn push(&mut self, row: usize, by: Vec2, stagger: u32) {
        if let Some(&velocity) = self.velocity.get(row) {
            self.set_velocity(row, velocity + by);
        }
        if let Some(grounding) = self.grounding.get_mut(row) {
            grounding.stagger = stagger;
        }
        if let Some(jumping) = self.platformer.get_mut(row) {
            jumping.pushed();
        }
    }
}
