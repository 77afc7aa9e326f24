//! Making, changing and destroying bodies.

use glam::Vec2;

use super::body::MassData;
use super::numbers::sound;
use super::{Body, BodyDef, BodyId, BodyProperties, Full, Pool, World};
use crate::Transform;

impl World {
    pub fn create_body(&mut self, def: &BodyDef) -> Result<BodyId, Full> {
        let transform = sound(def.transform).unwrap_or(Transform::IDENTITY);
        let mut body = Body::new(transform, def.properties.clamped(), def.user);
        body.set_motion(def.velocity, def.spin, &self.settings);
        let index = self.bodies.insert(body).ok_or(Full(Pool::Bodies))?;
        self.update_mass(index);
        self.wake_at(index);
        Ok(self.body_id(index))
    }

    /// With its shapes and its joints.
    pub fn destroy_body(&mut self, body: BodyId) {
        let Some(index) = self.bodies.find(body.0) else { return };
        let mut cursor = self.body_joints.start(index);
        while let Some((joint, _)) = self.body_joints.next_pair(&mut cursor) {
            self.destroy_joint_at(joint);
        }
        self.remove_shapes(body);
        self.awake_bodies.remove(index);
        self.bodies.remove(index);
    }

    pub fn body(&self, body: BodyId) -> Option<&Body> {
        self.bodies.find(body.0).map(|index| &self.bodies[index])
    }

    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.bodies.iter().map(|(index, body)| (self.body_id(index), body))
    }

    /// The bodies that were awake in the last step, with those that it put to sleep.
    pub fn moved(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.solver.bodies.members().iter().filter_map(|member| Some((member.id, self.body(member.id)?)))
    }

    pub fn set_properties(&mut self, body: BodyId, properties: BodyProperties) {
        let Some(index) = self.bodies.find(body.0) else { return };
        let (old, new) = (self.bodies[index].properties, properties.clamped());
        if old == new {
            return;
        }
        if old.kind != new.kind {
            self.change_kind(index, new);
        }
        self.bodies[index].properties = new;
        if (old.kind, old.mass, old.fixed_rotation) != (new.kind, new.mass, new.fixed_rotation) {
            self.update_mass(index);
            self.disturb(index);
        }
        self.wake_at(index);
    }

    /// The kind decides which pairs have contacts, which side of them is which, and which tree holds the shapes.
    fn change_kind(&mut self, index: u32, properties: BodyProperties) {
        self.destroy_contacts_of(index, |_, _| true);
        self.awake_bodies.remove(index);
        let body = &mut self.bodies[index];
        let old = std::mem::replace(body, Body::new(body.transform(), properties, body.user));
        body.set_motion(old.velocity, old.spin, &self.settings);
        body.mass_data.mass = old.mass_data.mass;
        for shape in self.body_shapes.iter(index) {
            self.broad_phase.remove(shape, &old);
        }
        self.replace_bounds(index);
    }

    /// Teleports it. It keeps its velocity.
    pub fn set_transform(&mut self, body: BodyId, transform: Transform) {
        let (Some(index), Some(transform)) = (self.bodies.find(body.0), sound(transform)) else { return };
        if self.bodies[index].transform() != transform {
            self.bodies[index].place_origin(transform);
            self.replace_bounds(index);
            self.disturb(index);
        }
    }

    /// Gives it the velocity and the spin that bring it to `target` in `dt` seconds.
    pub fn move_to(&mut self, body: BodyId, target: Transform, dt: f32) {
        let (Some(now), Some(target), true) = (self.body(body), sound(target), dt > 0.0) else { return };
        // Rounding never quite brings a rotation to its target, and a body that has arrived must come to rest.
        let angle = now.rotation.to(target.rotation).angle();
        let spin = if angle.abs() < 1e-6 { 0.0 } else { angle / dt };
        self.set_motion(body, (target.apply(now.mass_data.centre) - now.centre) / dt, spin);
    }

    /// Of its centre of mass.
    pub fn set_velocity(&mut self, body: BodyId, velocity: Vec2) {
        if let (Some(now), true) = (self.body(body), velocity.is_finite()) {
            self.set_motion(body, velocity, now.spin);
        }
    }

    pub fn set_spin(&mut self, body: BodyId, spin: f32) {
        if let (Some(now), true) = (self.body(body), spin.is_finite()) {
            self.set_motion(body, now.velocity, spin);
        }
    }

    /// For a body that is live.
    pub(super) fn set_motion(&mut self, body: BodyId, velocity: Vec2, spin: f32) {
        if self.bodies[body.0.index].set_motion(velocity, spin, &self.settings) {
            self.wake_at(body.0.index);
        }
    }

    pub(super) fn body_id(&self, index: u32) -> BodyId {
        BodyId(self.bodies.handle(index))
    }

    pub(super) fn mass_data_of(&self, index: u32) -> MassData {
        let shapes = self.body_shapes.iter(index).map(|shape| &self.shapes[shape]);
        MassData::of(&self.bodies[index].properties, shapes, self.settings.slop)
    }

    /// The body's origin stays where it is.
    pub(super) fn update_mass(&mut self, index: u32) {
        let new = self.mass_data_of(index);
        let body = &mut self.bodies[index];
        let old = std::mem::replace(&mut body.mass_data, new);
        if old.centre != new.centre {
            body.place_origin(body.transform());
        }
        // The forces that held up a much heavier body would throw this one.
        if new.mass < 0.5 * old.mass {
            self.body_contacts.pairs(index).for_each(|(contact, _)| self.contacts[contact].forces = [0.0; 4]);
            self.body_joints
                .pairs(index)
                .for_each(|(joint, _)| self.joints[joint].forces = Default::default());
        }
    }

    /// After a body has changed other than by stepping: outdates its contacts, and wakes it and what it holds.
    pub(super) fn disturb(&mut self, index: u32) {
        self.wake_at(index);
        let mut cursor = self.body_contacts.start(index);
        while let Some((contact, far)) = self.body_contacts.next_pair(&mut cursor) {
            self.active_contacts.insert(contact);
            let contact = &mut self.contacts[contact];
            (contact.stale, contact.slack) = (true, 0.0);
            if contact.holds() {
                let other = contact.bodies[far];
                self.wake_at(other);
            }
        }
        cursor = self.body_joints.start(index);
        while let Some((joint, far)) = self.body_joints.next_pair(&mut cursor) {
            self.wake_at(self.joints[joint].bodies()[far]);
        }
    }
}
