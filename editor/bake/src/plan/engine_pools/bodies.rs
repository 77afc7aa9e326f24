//! What a scene's rigid bodies can ask of the engine's pools.

use glam::Vec2;
use tickloft_shared::game::{Collider, Component, MAX_STAND_INS, Shape, Trigger};

use super::{Actor, Demand};

/// The solver keeps a contact for each pair of shapes that are near, touching or not. In a heap of squares that
/// tumbles, that is about ten for each.
const NEIGHBOURS: u64 = 14;
/// A plank has two more for each time that it is longer than it is thick, up to this many.
const MOST_NEIGHBOURS: u64 = 48;
/// Bodies that spawn at one point are all near each other. This is every pair of 128.
const MOST_AT_ONE_POINT: u64 = 8192;
/// For one body that is much larger than the tiles or the links of a chain.
const MOST_EDGES_EACH: u64 = 512;
/// How many others a body may strike in one step, on average.
const IMPACTS_EACH: u64 = 4;

fn shapes(collider: &Collider) -> impl Iterator<Item = &Shape> {
    [&collider.shape].into_iter().chain(collider.more.iter().map(|part| &part.shape))
}

/// About how many convex pieces the solver has for it.
fn pieces(shape: &Shape) -> u64 {
    match shape {
        Shape::Polygon { points, .. } => (points.len() as u64 / 3).max(1),
        Shape::Chain { points, .. } => points.len() as u64,
        _ => 1,
    }
}

/// The width and height of its box.
fn size(shape: &Shape) -> Vec2 {
    match shape {
        Shape::Circle { radius } => Vec2::splat(2.0 * radius),
        Shape::Box { size } | Shape::Capsule { extent: size } => *size,
        Shape::Polygon { points, .. } | Shape::Chain { points, .. } => {
            let [least, most] = [Vec2::min, Vec2::max].map(|pick| points.iter().copied().reduce(pick));
            least.zip(most).map_or(Vec2::ZERO, |(least, most)| most - least)
        }
    }
}

impl Actor<'_> {
    fn is_body(&self) -> bool {
        self.has(|it| matches!(it, Component::RigidBody(_)))
    }

    fn colliders(&self) -> impl Iterator<Item = &Collider> {
        self.components
            .iter()
            .filter_map(|it| if let Component::Collider(own) = it { Some(own) } else { None })
    }

    /// What `each` adds up to over the shapes of all its entities, if each is as its most demanding one.
    /// `each` is also given the shape's size at that entity's scale.
    fn total(&self, each: impl Fn(&Shape, Vec2) -> u64) -> u64 {
        let by = |key: fn(Vec2) -> f32| {
            self.scales.iter().map(|it| it.abs()).max_by(|&a, &b| key(a).total_cmp(&key(b)))
        };
        let scales = [by(Vec2::max_element), by(|it| it.max_element() / it.min_element())];
        let sums = scales.into_iter().flatten().flat_map(|scale| {
            let each = &each;
            self.colliders()
                .map(move |own| shapes(own).map(|shape| each(shape, size(shape) * scale)).sum::<u64>())
        });
        self.count * sums.max().unwrap_or(0)
    }
}

impl Demand<'_> {
    /// The length of the shortest edges that the ground is made of: a tile's side, or the mean link of a chain.
    fn finest_ground(&self) -> Option<f32> {
        let cells =
            self.scene.tile_maps.iter().filter(|map| map.solid).map(|map| map.cell_size.min_element());
        let chains = self.actors.iter().flat_map(Actor::colliders).flat_map(shapes).filter_map(|shape| {
            let Shape::Chain { points, .. } = shape else { return None };
            Some(points.windows(2).map(|link| link[0].distance(link[1])).sum::<f32>() / points.len() as f32)
        });
        cells.chain(chains).reduce(f32::min)
    }

    /// A heap of every body, each of which also lies in a corner of the ground.
    pub(super) fn body_contacts(&self) -> u64 {
        let total = |each: &dyn Fn(&Shape, Vec2) -> u64| -> u64 {
            self.actors.iter().filter(|actor| actor.is_body()).map(|actor| actor.total(each)).sum()
        };
        let all_pieces = total(&|shape, _| pieces(shape));
        if all_pieces == 0 {
            return 0;
        }
        let in_a_heap = total(&|shape, size| {
            let thinness = ((size.max_element() / size.min_element()) as u64).min(MOST_NEIGHBOURS);
            pieces(shape) * (NEIGHBOURS + 2 * thinness.saturating_sub(1)).min(MOST_NEIGHBOURS)
        });
        let at_one_point = (all_pieces.saturating_mul(all_pieces) / 2).min(MOST_AT_ONE_POINT);
        let of_ground = self.finest_ground().map_or(0, |edge| {
            total(&|_, size| 2 * (((size.max_element() / edge) as u64).min(MOST_EDGES_EACH / 2) + 2))
        });
        let is_character = |actor: &Actor| {
            use Component::*;
            actor.has(|it| matches!(it, Platformer(_) | TopDown(_) | Patrol(_) | Chase(_)))
        };
        let characters = self.entities(is_character).min(MAX_STAND_INS.into());
        // One long body, or one that is scaled up, can lie on many small `Solid` entities or tiles.
        let spare = MOST_EDGES_EACH;
        in_a_heap.max(at_one_point) + of_ground + NEIGHBOURS * characters + spare
    }

    /// Both sides hear of an impact, and up to three entities of a joint that breaks. One floor may hear of them all.
    pub(super) fn body_events(&self) -> u64 {
        let is_heard = |wanted: fn(Trigger) -> bool| {
            u64::from(self.actors.iter().any(|actor| actor.triggers().any(wanted)))
        };
        let joints = self.entities(|actor| actor.has(|it| it.name().ends_with("Joint")));
        is_heard(|on| matches!(on, Trigger::Impact { .. }))
            * 2
            * IMPACTS_EACH
            * self.entities(|actor| actor.is_body())
            + is_heard(|on| on == Trigger::JointBreak) * 3 * joints
    }
}
