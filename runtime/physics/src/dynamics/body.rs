//! A rigid body, and how its mass follows from its shapes.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::numbers::{FAR, each_within, length_within, within};
use super::store::Handle;
use super::{Settings, Shape};
use crate::{Form, Limit, Mass, Rotation, Transform};

const LIGHTEST: f32 = 1e-9;
const HEAVIEST: f32 = 1e15;
/// In radians a second.
pub(super) const MAX_SPIN: f32 = 1e4;

/// The default is never a live body's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId(pub(super) Handle);

impl BodyId {
    /// Below the world's capacity, and shared with no other live body.
    pub fn index(self) -> usize {
        self.0.index as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BodyKind {
    Static,
    /// Moves at the velocity that it is given, and is awake exactly while it does.
    Kinematic,
    Dynamic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyProperties {
    pub kind: BodyKind,
    /// With 0 it follows from the shapes' densities, and is 1 if they weigh nothing.
    pub mass: f32,
    /// The rate at which its velocity decays, a second.
    pub damping: f32,
    pub spin_damping: f32,
    pub gravity_scale: f32,
    /// It keeps a spin that is set, and nothing else turns it.
    pub fixed_rotation: bool,
    /// It is swept against dynamic bodies too.
    pub bullet: bool,
    pub sleeps: bool,
}

impl Default for BodyProperties {
    fn default() -> Self {
        Self {
            kind: BodyKind::Dynamic,
            mass: 0.0,
            damping: 0.0,
            spin_damping: 0.0,
            gravity_scale: 1.0,
            fixed_rotation: false,
            bullet: false,
            sleeps: true,
        }
    }
}

impl BodyProperties {
    pub(super) fn clamped(self) -> Self {
        Self {
            mass: within(self.mass, 0.0, HEAVIEST),
            damping: within(self.damping, 0.0, 1e9),
            spin_damping: within(self.spin_damping, 0.0, 1e9),
            gravity_scale: within(self.gravity_scale, -1e6, 1e6),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyDef {
    pub transform: Transform,
    /// Of its centre of mass.
    pub velocity: Vec2,
    pub spin: f32,
    pub properties: BodyProperties,
    /// Comes back in events.
    pub user: u64,
}

impl Default for BodyDef {
    fn default() -> Self {
        let properties = BodyProperties::default();
        Self { transform: Transform::IDENTITY, velocity: Vec2::ZERO, spin: 0.0, properties, user: 0 }
    }
}

/// What follows from a body's properties and shapes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(super) struct MassData {
    /// The most that its outline moves for each radian that it turns: 0 for a wheel.
    pub sweep_radius: f32,
    /// From its centre to its farthest point.
    pub radius: f32,
    /// Half the width of its thinnest shape.
    pub thickness: f32,
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
    /// The centre of mass in the body's frame. Other bodies than dynamic ones turn about their origin.
    pub centre: Vec2,
    pub mass: f32,
    pub inertia: f32,
}

impl MassData {
    pub fn of<'a>(
        properties: &BodyProperties,
        shapes: impl Iterator<Item = &'a Shape> + Clone,
        slop: f32,
    ) -> Self {
        let mut data = Self { thickness: FAR, ..Self::default() };
        if properties.kind == BodyKind::Static {
            return data;
        }
        let (mut total, mut has_weight) = (Mass::ZERO, false);
        if properties.kind == BodyKind::Dynamic {
            total = shapes.clone().map(|shape| shape.geometry.mass(shape.surface.density)).sum();
            has_weight = total.mass > 0.0;
            if !has_weight {
                total = shapes.clone().map(|shape| shape.geometry.mass(1.0)).sum();
            }
            data.centre = each_within(total.centre, FAR);
        }
        for Shape { geometry, .. } in shapes {
            let radius = geometry.max_extent(data.centre);
            data.radius = data.radius.at_least(radius);
            data.thickness = data.thickness.at_most(geometry.min_extent().at_least(slop));
            if geometry.form() != Form::Circle || radius - geometry.radius() > 0.01 * slop {
                data.sweep_radius = data.sweep_radius.at_least(radius);
            }
        }
        if properties.kind == BodyKind::Dynamic {
            let weighed = if has_weight { total.mass } else { 1.0 };
            data.mass =
                within(if properties.mass > 0.0 { properties.mass } else { weighed }, LIGHTEST, HEAVIEST);
            // The square of the radius of gyration. A body with no area turns like a small disc.
            let mut spread = total.inertia / total.mass;
            if !spread.is_finite() {
                let radius = data.radius.at_least(20.0 * slop);
                spread = 0.5 * radius * radius;
            }
            data.inertia = data.mass * within(spread, slop * slop, FAR * FAR);
            data.inverse_mass = 1.0 / data.mass;
            data.inverse_inertia = if properties.fixed_rotation { 0.0 } else { 1.0 / data.inertia };
        }
        data
    }
}

// What the narrow phase reads comes first, to share a cache line.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(C)]
pub struct Body {
    pub(super) centre: Vec2,
    pub(super) rotation: Rotation,
    pub(super) awake: bool,
    #[serde(skip)]
    pub(super) mass_data: MassData,
    pub(super) origin: Vec2,
    pub(super) velocity: Vec2,
    pub(super) spin: f32,
    /// For the next step only.
    pub(super) force: Vec2,
    pub(super) torque: f32,
    /// For how many seconds it has been slow enough to sleep.
    pub(super) still_for: f32,
    pub(super) properties: BodyProperties,
    pub(super) user: u64,
}

impl Body {
    /// At rest, asleep and with no mass yet.
    pub(super) fn new(transform: Transform, properties: BodyProperties, user: u64) -> Self {
        Self {
            centre: transform.position,
            rotation: transform.rotation,
            awake: false,
            mass_data: MassData { thickness: FAR, ..MassData::default() },
            origin: transform.position,
            velocity: Vec2::ZERO,
            spin: 0.0,
            force: Vec2::ZERO,
            torque: 0.0,
            still_for: 0.0,
            properties,
            user,
        }
    }

    pub(super) fn ground() -> Self {
        Self::new(Transform::IDENTITY, BodyProperties { kind: BodyKind::Static, ..Default::default() }, 0)
    }

    #[inline]
    pub fn transform(&self) -> Transform {
        Transform::new(self.origin, self.rotation)
    }

    /// Its centre of mass, in the world.
    pub fn centre(&self) -> Vec2 {
        self.centre
    }

    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    pub fn spin(&self) -> f32 {
        self.spin
    }

    /// Of the part of it that is at a point of the world.
    pub fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.velocity + self.spin * (point - self.centre).perp()
    }

    /// 0 unless it is dynamic.
    pub fn mass(&self) -> f32 {
        self.mass_data.mass
    }

    /// About its centre of mass. 0 unless it is dynamic.
    pub fn inertia(&self) -> f32 {
        self.mass_data.inertia
    }

    pub fn properties(&self) -> BodyProperties {
        self.properties
    }

    pub fn is_awake(&self) -> bool {
        self.awake
    }

    pub fn user(&self) -> u64 {
        self.user
    }

    #[inline]
    pub(super) fn is_dynamic(&self) -> bool {
        self.properties.kind == BodyKind::Dynamic
    }

    #[inline]
    pub(super) fn is_static(&self) -> bool {
        self.properties.kind == BodyKind::Static
    }

    pub(super) fn is_moving(&self) -> bool {
        self.velocity != Vec2::ZERO || self.spin != 0.0
    }

    /// A kinematic body must arrive where it is sent, so it has no limit but that of the arithmetic.
    #[inline]
    pub(super) fn max_speed(&self, settings: &Settings) -> f32 {
        if self.is_dynamic() { settings.max_speed } else { FAR }
    }

    /// Whether the motion differs from what it had.
    pub(super) fn set_motion(&mut self, velocity: Vec2, spin: f32, settings: &Settings) -> bool {
        let motion = (length_within(velocity, self.max_speed(settings)), within(spin, -MAX_SPIN, MAX_SPIN));
        let changes = !self.is_static() && motion != (self.velocity, self.spin);
        if changes {
            (self.velocity, self.spin) = motion;
        }
        changes
    }

    pub(super) fn place_origin(&mut self, transform: Transform) {
        (self.origin, self.rotation) = (transform.position, transform.rotation);
        self.centre = each_within(transform.apply(self.mass_data.centre), FAR);
    }

    #[inline]
    pub(super) fn place_centre(&mut self, centre: Vec2, rotation: Rotation) {
        (self.centre, self.rotation) = (each_within(centre, FAR), rotation);
        self.origin = self.centre - rotation.apply(self.mass_data.centre);
    }
}
