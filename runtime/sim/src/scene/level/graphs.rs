//! Graphs of states as the step reads them: with numbers in place of the states' names.

use tickloft_shared::game::{Graph, MAX_GRAPH_LAYERS, Trigger};
use tickloft_shared::ids::RigLayerId;
use tickloft_shared::pack::Pack;

use super::LoadedPrefab;
use crate::scene::events::EventKind;

pub(crate) struct LoadedGraph {
    pub layers: Vec<GraphLayer>,
}

/// The states that play on one layer of a rig. Each layer is in one of its states at a time.
pub(crate) struct GraphLayer {
    pub layer: Option<RigLayerId>,
    pub first: u8,
    pub routes: Vec<Route>,
}

/// A transition between states that exist.
pub(crate) struct Route {
    /// Its place in [`Graph::transitions`].
    pub transition: usize,
    /// One bit for each state.
    pub from: u64,
    pub to: u8,
}

impl LoadedGraph {
    /// What `check` refuses is left out: layers past the limit, and transitions that name no state of their layer.
    pub fn new(graph: &Graph) -> Self {
        let mut layers = Vec::<GraphLayer>::new();
        for (first, state) in (0..).zip(&graph.states) {
            if layers.len() < MAX_GRAPH_LAYERS && layers.iter().all(|own| own.layer != state.layer) {
                layers.push(GraphLayer { layer: state.layer, first, routes: Vec::new() });
            }
        }
        for own in &mut layers {
            let find =
                |name: &String| graph.states.iter().position(|it| it.name == *name && it.layer == own.layer);
            for (transition, fields) in graph.transitions.iter().enumerate() {
                let named = fields.from.iter().filter_map(find).fold(0, |all, state| all | 1 << state);
                let from = if fields.from.is_empty() { u64::MAX } else { named };
                own.routes.extend(find(&fields.to).map(|to| Route { transition, from, to: to as u8 }));
            }
        }
        Self { layers }
    }
}

impl LoadedPrefab {
    /// Subscribes it to the events that any graph which it can have waits for.
    pub(super) fn add_graphs(&mut self, pack: &Pack) {
        let any = self.writes("AnimationGraph.graph");
        for (index, graph) in pack.art.graphs.iter().enumerate() {
            if any || self.animation_graph.versions().iter().any(|own| own.graph.index() == index) {
                let triggers = graph.transitions.iter().map(|it| it.on).filter(|&on| on != Trigger::ClipEnd);
                triggers.filter_map(EventKind::awaited_by).for_each(|what| self.subscriptions.add(what));
            }
        }
    }
}
