//! What a scene's rigid bodies can ask of the engine's pools.

use glam::Vec2;
use tickloft_shared::game::{Collider, Component, MAX_STAND_INS, Shape, Trigger};

use super::{Actor, Demand};

/// The solver keeps a contact for each pair of shapes that are near, touching or not. In a heap that is up to about
/// eight for each shape, and it is more while the heap falls.
const NEIGHBOURS: u64 = 12;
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

/// The longest side of its box.
fn span(shape: &Shape) -> f32 {
    match shape {
        Shape::Circle { radius } => 2.0 * radius,
        Shape::Box { size } | Shape::Capsule { extent: size } => size.max_element(),
        Shape::Polygon { points, .. } | Shape::Chain { points, .. } => {
            let [least, most] = [Vec2::min, Vec2::max].map(|pick| points.iter().copied().reduce(pick));
            least.zip(most).map_or(0.0, |(least, most)| (most - least).max_element())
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

    /// The most that `each` adds up to over the shapes of one of its entities.
    fn most(&self, each: impl Fn(&Shape) -> u64) -> u64 {
        self.colliders().map(|collider| shapes(collider).map(&each).sum()).max().unwrap_or(0)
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
        let bodies = || self.actors.iter().filter(|actor| actor.is_body());
        let all_pieces: u64 = bodies().map(|actor| actor.count * actor.most(pieces)).sum();
        if all_pieces == 0 {
            return 0;
        }
        let finest = self.finest_ground();
        let edges = |shape: &Shape| {
            let across = finest.map_or(0, |edge| ((span(shape) / edge) as u64).min(MOST_EDGES_EACH) + 2);
            (2 * across).min(MOST_EDGES_EACH)
        };
        let of_ground: u64 = bodies().map(|actor| actor.count * actor.most(edges)).sum();
        let is_character = |actor: &Actor| {
            use Component::*;
            actor.has(|it| matches!(it, Platformer(_) | TopDown(_) | Patrol(_) | Chase(_)))
        };
        let characters = self.entities(is_character).min(MAX_STAND_INS.into());
        // One long body, or one that is scaled up, can lie on many small `Solid` entities or tiles.
        let spare = MOST_EDGES_EACH;
        (NEIGHBOURS * all_pieces).max((all_pieces.saturating_mul(all_pieces) / 2).min(MOST_AT_ONE_POINT))
            + of_ground
            + NEIGHBOURS * characters
            + spare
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
