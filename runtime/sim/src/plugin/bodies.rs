//! What a plugin can ask of rigid bodies, or do to them. Explosions, gravity and joints are actions, for `act`.

use glam::Vec2;

use crate::core::entity::Entity;
use crate::scene::World;
use crate::systems::physics::forces::{self, Push};

impl World<'_> {
    fn push_body(&mut self, entity: Entity, push: Push) {
        self.find(entity).and_then(|at| forces::apply(self, at, push));
    }

    /// Pushes a rigid body through the next step. `offset` is from its centre of mass, in the world's axes.
    pub fn apply_force(&mut self, entity: Entity, force: Vec2, offset: Vec2) {
        self.push_body(entity, Push::Force { by: force, offset });
    }

    /// Changes a rigid body's velocity at once, by the impulse over its mass.
    pub fn apply_impulse(&mut self, entity: Entity, impulse: Vec2, offset: Vec2) {
        self.push_body(entity, Push::Impulse { by: impulse, offset });
    }

    /// Twists a rigid body clockwise through the next step.
    pub fn apply_torque(&mut self, entity: Entity, torque: f32) {
        self.push_body(entity, Push::Torque(torque));
    }

    /// `None` for an entity with no `RigidBody`, and 0 while that is kinematic or disabled.
    pub fn mass(&mut self, entity: Entity) -> Option<f32> {
        Some(forces::body(self, self.find(entity)?)?.mass())
    }

    /// Clockwise, in degrees a second. `None` for an entity with no `RigidBody`.
    pub fn spin(&self, entity: Entity) -> Option<f32> {
        let at = self.find(entity).filter(|at| self.level.prefabs[at.pool].rigid_body.exists())?;
        Some(self.tables[at.pool].rigid[at.row].spin.to_degrees())
    }

    /// Whether it is a rigid body that has come to rest.
    pub fn is_asleep(&self, entity: Entity) -> bool {
        let own = self.find(entity).and_then(|at| self.tables[at.pool].rigid.get(at.row));
        let body =
            own.filter(|own| own.simulated).and_then(|own| self.state.physics.as_ref()?.world.body(own.id));
        body.is_some_and(|body| !body.is_awake())
    }
}
