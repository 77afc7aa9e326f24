//! Static ground of any size, which the world asks for edge by edge, only where bodies move.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::numbers::{FAR, each_within};
use super::{Surface, World};
use crate::{Aabb, Convex};

/// A stretch of the terrain's outline, in the world. It blocks from one side, as [`Convex::one_sided`] does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TerrainEdge {
    /// The same whenever this edge is given, and no other edge's.
    pub key: u64,
    /// The outline's corner before `a`. It keeps bodies from snagging on the join.
    pub before: Option<Vec2>,
    pub a: Vec2,
    pub b: Vec2,
    pub after: Option<Vec2>,
    pub friction: f32,
    pub bounce: f32,
    pub one_way: bool,
}

pub trait Terrain {
    /// Gives every edge that may overlap `bounds`, in an order that depends only on the terrain. More do no harm.
    fn edges(&self, bounds: Aabb, found: &mut dyn FnMut(TerrainEdge));
}

pub struct NoTerrain;

impl Terrain for NoTerrain {
    fn edges(&self, _: Aabb, _: &mut dyn FnMut(TerrainEdge)) {}
}

impl TerrainEdge {
    pub(super) fn bounds(&self) -> Aabb {
        Aabb::of_points(&[self.a, self.b])
    }

    pub(super) fn geometry(&self) -> Convex {
        Convex::one_sided(self.before, self.a, self.b, self.after)
    }

    pub(super) fn surface(&self) -> Surface {
        let Self { friction, bounce, one_way, .. } = *self;
        Surface { friction, bounce, one_way, wall: true, ..Surface::default() }.clamped()
    }

    pub(super) fn is_in_range(&self) -> bool {
        let corners = [self.before, Some(self.a), Some(self.b), self.after];
        corners.into_iter().flatten().all(|corner| each_within(corner, FAR) == corner)
    }

    pub(super) fn shift(&mut self, by: Vec2) {
        let corners = [self.before.as_mut(), Some(&mut self.a), Some(&mut self.b), self.after.as_mut()];
        corners.into_iter().flatten().for_each(|corner| *corner = each_within(*corner + by, FAR));
    }
}

impl World {
    /// Call this after an edit, with a box over the whole of each edge that came, went or changed, even if only in
    /// its neighbours. It wakes what is there.
    pub fn terrain_changed(&mut self, bounds: Aabb) {
        // A contact's points outlive a drift of the speculative distance.
        self.for_dynamic_bodies_in(bounds.grown(2.0 * self.settings.speculative()), |world, body| {
            world.destroy_contacts_of(body, |world, contact| {
                world.contacts[contact].is_with_terrain()
                    && world.edges[contact as usize].bounds().overlaps(bounds)
            });
            world.look_for_pairs_of(body);
            world.wake_at(body);
        });
    }
}
