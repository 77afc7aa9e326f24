//! What a scene's lights can ask of the engine's pools.

use tickloft_shared::game::{Component, Shape};

use super::{Actor, Demand};

/// More than these on one screen are too slow for a phone, so a game has to ask for them.
const MOST_LIGHTS: u64 = 1024;
const MOST_SHADOWS: u64 = 64;
const LEAST_EDGES: u64 = 4096;
const MOST_EDGES: u64 = 1 << 16;
/// Of a large circle or capsule.
const ROUND_EDGES: usize = 34;

impl Demand<'_> {
    pub(super) fn lights(&self) -> u64 {
        self.entities(|actor| actor.has(|it| matches!(it, Component::Light(_)))).min(MOST_LIGHTS)
    }

    pub(super) fn shadows(&self) -> u64 {
        let has_shadows = |actor: &Actor| {
            let written = actor.written.contains(&"Light.shadows");
            actor
                .components
                .iter()
                .any(|it| matches!(it, Component::Light(light) if light.shadows || written))
        };
        self.entities(has_shadows).min(MOST_SHADOWS)
    }

    pub(super) fn shadow_edges(&self) -> u64 {
        if self.shadows() == 0 {
            return 0;
        }
        let of_shape = |shape: &Shape| match shape {
            Shape::Polygon { points } | Shape::Chain { points, .. } => points.len(),
            Shape::Box { .. } => 4,
            Shape::Circle { .. } | Shape::Capsule { .. } => ROUND_EDGES,
        };
        let of_actor = |actor: &Actor| {
            let edges = actor.components.iter().map(|component| match component {
                Component::Collider(it) => {
                    of_shape(&it.shape) + it.more.iter().map(|part| of_shape(&part.shape)).sum::<usize>()
                }
                _ => 0,
            });
            actor.count * edges.max().unwrap_or(0) as u64
        };
        let casts =
            |actor: &&Actor| actor.has(|it| matches!(it, Component::Solid(_) | Component::ShadowCaster(_)));
        let of_entities: u64 = self.actors.iter().filter(casts).map(of_actor).sum();
        // A chequerboard has two edges for each cell, and lights stand outside the view too.
        (LEAST_EDGES + 2 * u64::from(self.tiles()) + of_entities).min(MOST_EDGES)
    }
}
