//! What a step reports, and the contacts as users see them.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::contacts::Pair;
use super::store::{Account, Fixed, Gauge, StateReader, StateWriter};
use super::{BodyId, JointId, ShapeId, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    pub body: BodyId,
    pub shape: ShapeId,
    /// The body's.
    pub user: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Other {
    Shape(Side),
    Terrain { key: u64 },
}

/// Two shapes have begun or ceased to touch. After an end, their handles may be stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContactEvent {
    pub began: bool,
    pub sensor: bool,
    pub own: Side,
    pub other: Other,
}

/// Two bodies, or a body and the terrain, have struck each other. A step has one for each such pair, however many
/// of their shapes met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    pub own: Side,
    pub other: Other,
    pub point: Vec2,
    /// From `other` to `own`.
    pub normal: Vec2,
    /// How fast they met, along the normal.
    pub speed: f32,
    pub impulse: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointBreak {
    /// Already destroyed.
    pub joint: JointId,
    pub user: u64,
    pub body_a: Option<BodyId>,
    pub body_b: BodyId,
    pub force: Vec2,
    pub torque: f32,
}

/// Two shapes that touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub own: Side,
    pub other: Other,
    pub sensor: bool,
    /// From `other` to `own`.
    pub normal: Vec2,
    /// Along the normal, over the last step in which they were awake.
    pub impulse: f32,
    points: [Vec2; 2],
    count: usize,
}

impl Touch {
    /// One or two, in the world.
    pub fn points(&self) -> &[Vec2] {
        &self.points[..self.count]
    }
}

pub(super) struct Events {
    /// Those of the last step, and then those caused since. The latter come with the next step, and are state.
    contacts: Fixed<ContactEvent>,
    reported: usize,
    impacts: Fixed<Impact>,
    breaks: Fixed<JointBreak>,
    pub gauge: Gauge,
}

impl Events {
    pub fn new(account: &mut Account) -> Self {
        let (contacts, impacts, breaks) = (account.list(), account.list(), account.list());
        Self { contacts, reported: 0, impacts, breaks, gauge: Gauge::new(account.capacity) }
    }

    pub fn longest(&self) -> usize {
        self.contacts.len().max(self.impacts.len()).max(self.breaks.len())
    }

    pub fn begin_step(&mut self) {
        self.contacts.remove_first(std::mem::take(&mut self.reported));
        self.impacts.clear();
        self.breaks.clear();
    }

    pub fn end_step(&mut self) {
        self.reported = self.contacts.len();
    }

    pub fn clear(&mut self) {
        self.end_step();
        self.begin_step();
    }

    pub fn add_break(&mut self, event: JointBreak) {
        if self.gauge.admit(self.breaks.len()) {
            self.breaks.push(event);
        }
    }

    pub fn save(&self, out: &mut impl StateWriter) {
        out.put("events", &self.contacts[self.reported..]);
    }

    pub fn load(&mut self, input: &mut impl StateReader) -> Option<()> {
        for _ in 0..input.take::<usize>()? {
            self.gauge.admit(self.contacts.len()).then_some(())?;
            self.contacts.push(input.take()?);
        }
        Some(())
    }
}

impl World {
    /// Of the last step, after the ends that were caused before it. A snapshot holds no step's events.
    pub fn contact_events(&self) -> &[ContactEvent] {
        &self.events.contacts[..self.events.reported]
    }

    pub fn impacts(&self) -> &[Impact] {
        &self.events.impacts
    }

    pub fn joint_breaks(&self) -> &[JointBreak] {
        &self.events.breaks
    }

    /// Those of sleeping bodies too.
    pub fn touches(&self) -> impl Iterator<Item = Touch> {
        self.contacts.iter().filter_map(|(index, _)| self.touch(index))
    }

    /// In each, `own` is `body`.
    pub fn touches_of(&self, body: BodyId) -> impl Iterator<Item = Touch> {
        let contacts = self.bodies.find(body.0).into_iter().flat_map(|body| self.body_contacts.pairs(body));
        contacts.filter_map(|(index, _)| self.touch(index)).map(move |touch| match touch.other {
            Other::Shape(own) if own.body == body => {
                Touch { own, other: Other::Shape(touch.own), normal: -touch.normal, ..touch }
            }
            _ => touch,
        })
    }

    fn touch(&self, index: u32) -> Option<Touch> {
        let contact = Some(&self.contacts[index]).filter(|contact| contact.touching)?;
        let ((own, other), normal) = (self.sides(index), contact.normal);
        let points =
            contact.points.map(|point| self.bodies[contact.bodies[1]].centre + point.anchor_b(normal));
        let (sensor, impulse, count) = (contact.sensor, contact.impulse(), contact.count.into());
        Some(Touch { own, other, sensor, normal, impulse, points, count })
    }

    /// B and A.
    fn sides(&self, contact: u32) -> (Side, Other) {
        let side = |shape: u32| {
            let body = self.shapes[shape].body;
            Side { body: self.body_id(body), shape: self.shape_id(shape), user: self.bodies[body].user }
        };
        match self.pair_of(contact) {
            Pair::Shapes(a, b) => (side(b), Other::Shape(side(a))),
            Pair::Terrain(edge, b) => (side(b), Other::Terrain { key: edge.key }),
        }
    }

    #[inline]
    pub(super) fn set_touching(&mut self, index: u32, touching: bool) {
        let contact = &mut self.contacts[index];
        if std::mem::replace(&mut contact.touching, touching) != touching
            && self.events.gauge.admit(self.events.contacts.len())
        {
            let (sensor, (own, other)) = (contact.sensor, self.sides(index));
            self.events.contacts.push(ContactEvent { began: touching, sensor, own, other });
        }
    }

    /// Merges the solver's hits by pair of bodies. The point and the normal are the means, weighted by impulse.
    pub(super) fn report_impacts(&mut self) {
        let mut hits = std::mem::take(&mut self.solver.hits);
        hits.retain(|hit| {
            hit.speed() > self.settings.impact_speed && self.contacts[hit.contact].impulse() > 0.0
        });
        hits.sort_unstable_by_key(|hit| (hit.bodies, hit.contact));
        for pair in hits.chunk_by(|a, b| a.bodies == b.bodies) {
            let contacts = pair.iter().map(|hit| &self.contacts[hit.contact]);
            let impulse: f32 = contacts.clone().map(|contact| contact.impulse()).sum();
            let (mut anchor, mut normal) = (Vec2::ZERO, Vec2::ZERO);
            for contact in contacts {
                for (point, share) in contact.points.iter().zip(contact.impulses.map(|part| part / impulse)) {
                    anchor += share * point.anchor_b(contact.normal);
                    normal += share * contact.normal;
                }
            }
            let fastest =
                pair.iter().fold(&pair[0], |best, hit| if hit.speed() > best.speed() { hit } else { best });
            let ((own, other), speed) = (self.sides(fastest.contact), fastest.speed());
            let normal = normal.try_normalize().unwrap_or(self.contacts[fastest.contact].normal);
            let point = self.bodies[fastest.bodies[1]].centre + anchor;
            if self.events.gauge.admit(self.events.impacts.len()) {
                self.events.impacts.push(Impact { own, other, point, normal, speed, impulse });
            }
        }
        self.solver.hits = hits;
    }
}
