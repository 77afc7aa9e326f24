//! Making, changing, reading and breaking joints.

use glam::Vec2;

use super::numbers::UNCOLOURED;
use super::solver::Layout;
use super::{BodyId, Joint, JointBreak, JointDef, JointError, JointId, JointReading, World};

impl World {
    pub fn create_joint(&mut self, def: &JointDef) -> Result<JointId, JointError> {
        self.check_joint_bodies(def)?;
        let joint = Joint {
            def: def.clamped(),
            forces: Default::default(),
            force: Vec2::ZERO,
            torque: 0.0,
            colour: UNCOLOURED,
        };
        let bodies = joint.bodies();
        let index = self.joints.insert(joint).ok_or(JointError::Full)?;
        self.body_joints.insert_pair(bodies, index);
        self.active_joints.insert(index);
        self.review_pair(bodies);
        Ok(JointId(self.joints.handle(index)))
    }

    pub fn destroy_joint(&mut self, joint: JointId) {
        if let Some(index) = self.joints.find(joint.0) {
            self.destroy_joint_at(index);
        }
    }

    pub fn joint(&self, joint: JointId) -> Option<&Joint> {
        self.joints.find(joint.0).map(|index| &self.joints[index])
    }

    /// Changes everything but the two bodies.
    pub fn set_joint(&mut self, joint: JointId, def: &JointDef) {
        let Some(index) = self.joints.find(joint.0) else { return };
        let joint = &mut self.joints[index];
        let (old, bodies) = (joint.def, joint.bodies());
        let new = JointDef { body_a: old.body_a, body_b: old.body_b, ..def.clamped() };
        if old == new {
            return;
        }
        joint.def = new;
        if !Layout::of(&old.kind, self.settings.slop).has_locks_of(&Layout::of(&new.kind, self.settings.slop))
        {
            joint.forces = Default::default();
        }
        if old.collide != new.collide {
            self.review_pair(bodies);
        }
        bodies.into_iter().for_each(|body| self.wake_at(body));
    }

    pub fn joint_reading(&self, joint: JointId) -> Option<JointReading> {
        let joint = self.joint(joint)?;
        let [a, b] = joint.bodies().map(|body| self.body_at(body));
        let (frame_a, frame_b) = (a.transform() * joint.def.frame_a, b.transform() * joint.def.frame_b);
        let gap = frame_b.position - frame_a.position;
        Some(JointReading {
            anchor_a: frame_a.position,
            anchor_b: frame_b.position,
            angle: frame_a.rotation.to(frame_b.rotation).angle(),
            spin: b.spin - a.spin,
            translation: gap.dot(frame_a.rotation.x_axis()),
            length: gap.length(),
        })
    }

    pub fn joints(&self) -> impl Iterator<Item = (JointId, &Joint)> {
        self.joints.iter().map(|(index, joint)| (JointId(self.joints.handle(index)), joint))
    }

    /// The newest first.
    pub fn joints_of(&self, body: BodyId) -> impl Iterator<Item = (JointId, &Joint)> {
        let joints = self.bodies.find(body.0).into_iter().flat_map(|body| self.body_joints.pairs(body));
        joints.map(|(index, _)| (JointId(self.joints.handle(index)), &self.joints[index]))
    }

    pub(super) fn check_joint_bodies(&self, def: &JointDef) -> Result<(), JointError> {
        if def.body_a.into_iter().chain([def.body_b]).any(|body| self.body(body).is_none()) {
            Err(JointError::NoSuchBody)
        } else if def.body_a == Some(def.body_b) {
            Err(JointError::SameBody)
        } else {
            Ok(())
        }
    }

    pub(super) fn destroy_joint_at(&mut self, index: u32) {
        let bodies = self.joints[index].bodies();
        self.body_joints.remove_pair(bodies, index);
        self.active_joints.remove(index);
        self.joints.remove(index);
        self.review_pair(bodies);
    }

    /// After the joints between two bodies have changed: wakes them, and lets them collide or not.
    fn review_pair(&mut self, bodies: [u32; 2]) {
        // Either would do, but a static body may have thousands of shapes and contacts.
        let body = if self.bodies[bodies[1]].is_static() { bodies[0] } else { bodies[1] };
        if self.are_joined_apart(bodies[0], bodies[1]) {
            self.destroy_contacts_of(body, |world, contact| {
                bodies.iter().all(|body| world.contacts[contact].bodies.contains(body))
            });
        } else {
            self.look_for_pairs_of(body);
        }
        bodies.into_iter().for_each(|body| self.wake_at(body));
    }

    /// Whether a joint keeps two bodies from colliding. Such a joint is in both lists, so the shorter decides.
    pub(super) fn are_joined_apart(&self, a: u32, b: u32) -> bool {
        let parts = |(joint, far): (u32, usize), other: u32| {
            self.joints[joint].bodies()[far] == other && !self.joints[joint].def.collide
        };
        self.body_joints
            .pairs(a)
            .zip(self.body_joints.pairs(b))
            .any(|(of_a, of_b)| parts(of_a, b) || parts(of_b, a))
    }

    /// Hands the solver each joint that can move something.
    pub(super) fn gather_joints(&mut self) {
        let mut cursor = 0;
        while let Some(index) = self.active_joints.next(&mut cursor) {
            let joint = &self.joints[index];
            let [a, b] = joint.bodies().map(|body| self.body_at(body));
            if !(a.awake || b.awake) {
                self.active_joints.remove(index);
            } else if a.is_dynamic() || b.is_dynamic() {
                self.solver.add_joint(index, joint, self.settings.slop);
            }
        }
    }

    pub(super) fn break_joints(&mut self) {
        while let Some(index) = self.solver.overloaded.pop() {
            let Joint { def: JointDef { user, body_a, body_b, .. }, force, torque, .. } = self.joints[index];
            let joint = JointId(self.joints.handle(index));
            self.events.add_break(JointBreak { joint, user, body_a, body_b, force, torque });
            self.destroy_joint_at(index);
        }
    }
}
