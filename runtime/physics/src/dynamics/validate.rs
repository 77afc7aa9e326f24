//! The world's invariants.

use glam::Vec2;

use super::contact::Contact;
use super::contacts::Pair;
use super::numbers::{FAR, STRONGEST, UNCOLOURED, is_unit};
use super::shape::is_in_range;
use super::store::{Links, NONE};
use super::{Body, World};

type Checked = Result<(), &'static str>;

fn ensure(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn all_within(numbers: &[f32], most: f32) -> bool {
    numbers.iter().all(|number| number.abs() <= most)
}

/// Origins and boxes reach farther than centres do, by up to a few sizes of a shape.
fn all_near(points: &[Vec2]) -> bool {
    points.iter().all(|point| all_within(&point.to_array(), 100.0 * FAR))
}

impl World {
    /// Gives the first invariant that is broken. It is slow, and meant for tests and debug builds.
    pub fn validate(&self) -> Result<(), &'static str> {
        self.validate_state()?;
        self.validate_lists()?;
        self.validate_sleep()?;
        self.validate_pairs()
    }

    /// What restored state must satisfy for no later step to go wrong. It uses no index.
    pub(super) fn validate_state(&self) -> Checked {
        ensure(all_near(self.gravity.as_slice()), "gravity is out of range")?;
        self.bodies.iter().try_for_each(|(_, body)| validate_body(body))?;
        for (_, shape) in self.shapes.iter() {
            ensure(self.bodies.is_live(shape.body), "a shape has no body")?;
            ensure(is_in_range(&shape.geometry), "a shape's geometry is out of range")?;
            ensure(shape.surface == shape.surface.clamped(), "a shape's surface is out of range")?;
            ensure(all_near(&[shape.fat_bounds.min, shape.fat_bounds.max]), "a fat box is out of range")?;
        }
        for (index, contact) in self.contacts.iter() {
            let [a, b] = contact.shapes;
            ensure(
                (a == NONE || self.shapes.is_live(a)) && self.shapes.is_live(b),
                "a contact has no shape",
            )?;
            let pair = self.pair_of(index);
            ensure(contact.bodies == self.bodies_of(pair), "a contact's bodies are not its shapes'")?;
            ensure(contact.bodies[0] != contact.bodies[1], "a body has a contact with itself")?;
            match pair {
                Pair::Shapes(..) => {
                    ensure(self.ordered(a, b).shapes() == [a, b], "a contact's sides are swapped")?
                }
                Pair::Terrain(edge, _) => ensure(edge.is_in_range(), "an edge is out of range")?,
            }
            validate_contact(contact)?;
        }
        for (_, joint) in self.joints.iter() {
            ensure(self.check_joint_bodies(&joint.def).is_ok(), "a joint lacks two bodies")?;
            ensure(
                joint.def == joint.def.clamped() && joint.colour <= UNCOLOURED,
                "a joint is out of range",
            )?;
            let (kept, mean) = (joint.forces, [joint.force.x, joint.force.y, joint.torque, 0.0]);
            let forces = [kept.lock, kept.linear, kept.angular, mean];
            ensure(all_within(forces.as_flattened(), STRONGEST), "a joint's forces are out of range")?;
        }
        Ok(())
    }

    fn validate_lists(&self) -> Checked {
        // If each node that is listed belongs there, and there are as many as there should be, all are listed.
        let check = |links: &Links, count: usize, owner: &dyn Fn(u32) -> Option<u32>, otherwise| {
            let nodes =
                self.bodies.iter().flat_map(|(body, _)| links.iter(body).map(move |node| (body, node)));
            let mut nodes = nodes.take(count + 1);
            ensure(
                nodes.clone().count() == count && nodes.all(|(body, node)| owner(node) == Some(body)),
                otherwise,
            )
        };
        let ends = |bodies: [u32; 2]| bodies.iter().filter(|&&body| body != NONE).count();
        check(
            &self.body_shapes,
            self.shapes.len() as usize,
            &|node| self.shapes.is_live(node).then(|| self.shapes[node].body),
            "the lists of shapes are wrong",
        )?;
        check(
            &self.body_contacts,
            self.contacts.iter().map(|(_, contact)| ends(contact.bodies)).sum(),
            &|node| {
                self.contacts.is_live(node / 2).then(|| self.contacts[node / 2].bodies[node as usize % 2])
            },
            "the lists of contacts are wrong",
        )?;
        check(
            &self.body_joints,
            self.joints.iter().map(|(_, joint)| ends(joint.bodies())).sum(),
            &|node| self.joints.is_live(node / 2).then(|| self.joints[node / 2].bodies()[node as usize % 2]),
            "the lists of joints are wrong",
        )?;
        let is_current = |(index, body): (u32, &Body)| body.mass_data == self.mass_data_of(index);
        ensure(self.bodies.iter().all(is_current), "a body's mass is not that of its shapes")
    }

    fn validate_sleep(&self) -> Checked {
        let awake = self.bodies.iter().filter(|(_, body)| body.awake).map(|(index, _)| index);
        ensure(awake.eq(self.awake_bodies.iter()), "the set of awake bodies is wrong")?;
        ensure(
            self.active_contacts.iter().all(|index| self.contacts.is_live(index)),
            "a dead contact is active",
        )?;
        ensure(self.active_joints.iter().all(|index| self.joints.is_live(index)), "a dead joint is active")?;
        let check = |bodies: [u32; 2], is_active: bool, holds: bool| {
            let bodies = bodies.map(|body| self.body_at(body));
            let some_awake = bodies.iter().any(|body| body.awake);
            let some_asleep = bodies.iter().any(|body| body.is_dynamic() && !body.awake);
            ensure(is_active || !some_awake, "a constraint of an awake body is not active")?;
            ensure(!(holds && some_awake && some_asleep), "only part of an island sleeps")
        };
        for (index, contact) in self.contacts.iter() {
            check(contact.bodies, self.active_contacts.contains(index), contact.holds())?;
            ensure(!contact.stale || self.active_contacts.contains(index), "a stale contact is not active")?;
        }
        self.joints
            .iter()
            .try_for_each(|(index, joint)| check(joint.bodies(), self.active_joints.contains(index), true))
    }

    fn validate_pairs(&self) -> Checked {
        for (index, _) in self.contacts.iter() {
            ensure(
                self.find_contact(self.pair_of(index)) == Some(index),
                "a contact is not in the pair table",
            )?;
            ensure(self.is_wanted(index), "shapes that pass through each other have a contact")?;
        }
        let phase = &self.broad_phase;
        ensure(
            phase.obstacles.len() + phase.dynamic.len() == self.shapes.len() as usize,
            "a tree has a dead shape",
        )?;
        for (index, shape) in self.shapes.iter() {
            let body = &self.bodies[shape.body];
            let tree = if body.is_dynamic() { &phase.dynamic } else { &phase.obstacles };
            ensure(tree.bounds(index) == Some(shape.fat_bounds), "a shape's box is not the one in its tree")?;
            ensure(shape.bounds == shape.geometry.bounds(body.transform()), "a shape's box is out of date")?;
            ensure(
                shape.fat_bounds.contains(shape.needed_bounds(body, &self.settings)),
                "a shape has left its fat box",
            )?;
            let is_wall = shape.surface.wall && body.is_dynamic();
            ensure(phase.dynamic_walls.contains(index) == is_wall, "the set of dynamic walls is wrong")?;
            let mut all_paired = true;
            phase.dynamic.query(shape.fat_bounds, |other| {
                all_paired &= phase.moved.contains(index)
                    || phase.moved.contains(other)
                    || !self.may_meet(shape, &self.shapes[other])
                    || self.find_contact(self.ordered(index, other)).is_some();
            });
            ensure(all_paired, "a pair has no contact and will not be looked for")?;
        }
        Ok(())
    }
}

fn validate_body(body: &Body) -> Checked {
    ensure(
        all_near(&[body.centre, body.origin]) && is_unit(body.rotation),
        "a body's place is out of range",
    )?;
    ensure(
        all_near(&[body.velocity, Vec2::new(body.spin, body.still_for)]),
        "a body's motion is out of range",
    )?;
    ensure(
        all_within(&[body.force.x, body.force.y, body.torque], STRONGEST),
        "a body's force is out of range",
    )?;
    ensure(body.properties == body.properties.clamped(), "a body's properties are out of range")?;
    ensure(!(body.awake && body.is_static()), "a static body is awake")?;
    ensure(body.awake || !body.is_moving(), "a sleeping body moves")
}

fn validate_contact(contact: &Contact) -> Checked {
    ensure(
        contact.count <= 2 && contact.colour <= UNCOLOURED,
        "a contact's count or colour is out of range",
    )?;
    ensure(contact.count > 0 || !contact.touching, "a contact touches at no point")?;
    let Contact { slack, friction, rolling_resistance, bounce, forces, impulses, points, .. } = *contact;
    let is_sound = all_near(&[contact.offset, contact.normal])
        && contact.rotations.into_iter().all(is_unit)
        && all_within(&[slack, friction, rolling_resistance, bounce], STRONGEST)
        && all_within(&[impulses[0], impulses[1], points[0].separation, points[1].separation], STRONGEST)
        && all_within([forces, points[0].arms, points[1].arms].as_flattened(), STRONGEST);
    ensure(is_sound, "a contact's numbers are out of range")
}
