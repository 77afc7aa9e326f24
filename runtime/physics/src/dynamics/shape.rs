//! A convex piece of a body, with its material and what it passes through.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::numbers::{FAR, within};
use super::store::Handle;
use super::{Body, Settings};
use crate::{Aabb, Convex, Limit};

/// The default is never a live shape's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ShapeId(pub(super) Handle);

impl ShapeId {
    /// Below the world's capacity, and shared with no other live shape.
    pub fn index(self) -> usize {
        self.0.index as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    /// The mass of a unit square.
    pub density: f32,
    /// A contact takes the geometric mean of its two.
    pub friction: f32,
    /// A contact takes the greater of its two.
    pub bounce: f32,
    /// The torque against rolling, as a share of the load times the radius. A contact takes the greater.
    pub rolling_resistance: f32,
    pub layers: u64,
    /// Two shapes pass through each other if either ignores a layer of the other.
    pub ignores: u64,
    /// Shapes of the same group pass through each other, unless it is 0.
    pub group: u32,
    /// Every fast body is swept against a wall, even a dynamic one. The terrain is a wall too.
    pub wall: bool,
    pub ignores_walls: bool,
    /// It blocks nothing, and reports its overlaps with shapes that are not sensors.
    pub sensor: bool,
    /// It blocks only what comes down on it.
    pub one_way: bool,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            density: 1.0,
            friction: 0.6,
            bounce: 0.0,
            rolling_resistance: 0.0,
            layers: 0,
            ignores: 0,
            group: 0,
            wall: false,
            ignores_walls: false,
            sensor: false,
            one_way: false,
        }
    }
}

impl Surface {
    pub(super) fn clamped(self) -> Self {
        Self {
            density: within(self.density, 0.0, 1e9),
            friction: within(self.friction, 0.0, 1e6),
            bounce: within(self.bounce, 0.0, 1.0),
            rolling_resistance: within(self.rolling_resistance, 0.0, 1e6),
            ..self
        }
    }

    #[inline]
    pub(super) fn ignores(&self, other: &Self) -> bool {
        self.ignores & other.layers != 0
            || (self.ignores_walls && other.wall)
            || (self.group != 0 && self.group == other.group)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(C)]
pub struct Shape {
    pub(super) body: u32,
    /// The tight box, in the world.
    #[serde(skip)]
    pub(super) bounds: Aabb,
    /// The box in the tree. It has room to move in, so that pairs are seldom looked for.
    pub(super) fat_bounds: Aabb,
    pub(super) surface: Surface,
    pub(super) geometry: Convex,
}

impl Shape {
    /// In its body's frame.
    pub fn geometry(&self) -> &Convex {
        &self.geometry
    }

    pub fn surface(&self) -> Surface {
        self.surface
    }

    /// What the fat box must hold for every contact to be made in time.
    #[inline]
    pub(super) fn needed_bounds(&self, body: &Body, settings: &Settings) -> Aabb {
        if body.is_static() { self.bounds } else { self.bounds.grown(settings.speculative()) }
    }

    /// A new fat box, for a shape that is expected to move by `ahead`.
    pub(super) fn fattened(&self, body: &Body, settings: &Settings, ahead: Vec2) -> Aabb {
        if body.is_static() {
            return self.bounds;
        }
        // Small shapes get small margins, or a heap of them would pair each with many.
        let size = self.bounds.size();
        let margin = (size.x.at_least(size.y) / 12.0).at_most(10.0 * settings.slop);
        let fat = self.needed_bounds(body, settings).grown(margin);
        fat.union(fat.shifted(ahead))
    }
}

pub(super) fn is_in_range(geometry: &Convex) -> bool {
    let near = |point: &Vec2| point.x.abs() <= FAR && point.y.abs() <= FAR;
    geometry.is_valid() && geometry.points().iter().all(near) && geometry.radius() <= FAR
}
