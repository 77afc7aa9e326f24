//! Sleep. An island is the dynamic bodies that contacts and joints tie together, and it sleeps and wakes as one.
//!
//! Islands are not kept. They are worked out from the solver's constraints every few steps while some body is sleepy,
//! and waking floods through the same contacts and joints. So nothing is merged or split as contacts come and go.

use glam::Vec2;

use super::{BodyId, World};

const STEPS_BETWEEN_CHECKS: u8 = 7;

impl World {
    /// Wakes its island, and keeps that awake for a while.
    pub fn wake(&mut self, body: BodyId) {
        if let Some(index) = self.bodies.find(body.0) {
            self.wake_at(index);
        }
    }

    /// Stops its island and puts that to sleep, as for a level that starts at rest. It wakes again at once if it
    /// meets what is awake, overlaps something or has a motor running.
    pub fn sleep(&mut self, body: BodyId) {
        let is_awake =
            |world: &Self, index: u32| world.body_at(index).awake && world.body_at(index).is_dynamic();
        let Some(first) = self.bodies.find(body.0).filter(|&index| is_awake(self, index)) else { return };
        let mut is_moved = false;
        self.put_to_sleep(first);
        self.waking.push(first);
        while let Some(index) = self.waking.pop() {
            self.scratch.clear();
            let contacts =
                self.body_contacts.pairs(index).filter(|&(contact, _)| self.contacts[contact].holds());
            let touched = contacts.map(|(contact, far)| self.contacts[contact].bodies[far]);
            let joined = self.body_joints.pairs(index).map(|(joint, far)| self.joints[joint].bodies()[far]);
            touched.chain(joined).for_each(|other| self.scratch.push(other));
            is_moved |= self.body_joints.pairs(index).any(|(joint, _)| self.joints[joint].is_driven());
            while let Some(other) = self.scratch.pop() {
                if is_awake(self, other) {
                    self.put_to_sleep(other);
                    self.waking.push(other);
                }
                is_moved |= self.body_at(other).awake;
            }
        }
        if is_moved {
            self.wake_at(first);
        }
    }

    pub fn awake_count(&self) -> usize {
        self.awake_bodies.len()
    }

    /// For any body or the ground. One that is static, or kinematic and at rest, stays as it is.
    pub(super) fn wake_at(&mut self, index: u32) {
        let Some(body) = self.bodies.get_mut(index) else { return };
        body.still_for = 0.0;
        if body.awake || !(body.is_dynamic() || body.is_moving()) {
            return;
        }
        self.mark_awake(index);
        while let Some(index) = self.waking.pop() {
            let mut cursor = self.body_contacts.start(index);
            while let Some((contact, far)) = self.body_contacts.next_pair(&mut cursor) {
                if self.active_contacts.insert(contact) {
                    self.due_contacts.insert(contact);
                }
                if self.contacts[contact].holds() {
                    self.spread_waking(self.contacts[contact].bodies[far]);
                }
            }
            cursor = self.body_joints.start(index);
            while let Some((joint, far)) = self.body_joints.next_pair(&mut cursor) {
                self.active_joints.insert(joint);
                self.spread_waking(self.joints[joint].bodies()[far]);
            }
        }
    }

    fn spread_waking(&mut self, index: u32) {
        let body = self.body_at(index);
        if body.is_dynamic() && !body.awake {
            self.mark_awake(index);
        }
    }

    fn mark_awake(&mut self, index: u32) {
        let body = &mut self.bodies[index];
        (body.awake, body.still_for) = (true, 0.0);
        self.awake_bodies.insert(index);
        self.waking.push(index);
    }

    pub(super) fn put_to_sleep(&mut self, index: u32) {
        let body = &mut self.bodies[index];
        (body.awake, body.velocity, body.spin, body.still_for) = (false, Vec2::ZERO, 0.0, 0.0);
        (body.force, body.torque) = (Vec2::ZERO, 0.0);
        self.awake_bodies.remove(index);
    }

    /// After a step in which some dynamic body was sleepy.
    pub(super) fn sleep_still_islands(&mut self) {
        if self.sleep_countdown > 0 {
            self.sleep_countdown -= 1;
            return;
        }
        self.sleep_countdown = STEPS_BETWEEN_CHECKS;
        self.solver.find_restless(&self.bodies, &self.joints);
        for at in 0..self.solver.bodies.members().len() {
            let index = self.solver.bodies.members()[at].id.0.index;
            if self.bodies[index].is_dynamic() && !self.solver.is_restless(index) {
                self.put_to_sleep(index);
            }
        }
    }
}
