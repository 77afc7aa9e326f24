//! Graphs of states: which transition each entity takes. `playback` plays the state that it is in.

mod playback;

use tickloft_shared::game::{Graph, GraphState, GraphTransition, Trigger};
use tickloft_shared::ids::GraphId;

use crate::core::entity::{Entity, EntityRow};
use crate::scene::entities::LayerProgress;
use crate::scene::level::GraphLayer;
use crate::scene::{EventKind, World};
use crate::systems::motion::clips::STILL;
use crate::systems::motion::measures;
use crate::systems::rules::actions::Cause;
use crate::systems::rules::triggers;

/// One layer of one entity's graph.
#[derive(Clone, Copy)]
struct Cursor<'w> {
    at: EntityRow,
    graph: &'w Graph,
    layer: &'w GraphLayer,
    /// The layer's place in the graph.
    index: usize,
}

impl<'w> Cursor<'w> {
    fn all(world: &World<'w>, at: EntityRow, id: GraphId) -> impl Iterator<Item = Self> + use<'w> {
        let level = world.level;
        let (graph, layers) = (&level.pack.art.graphs[id.index()], &level.graphs[id.index()].layers);
        layers.iter().enumerate().map(move |(index, layer)| Self { at, graph, layer, index })
    }

    fn progress<'a>(self, world: &'a mut World) -> &'a mut LayerProgress {
        &mut world.tables[self.at.pool].graph[self.at.row].layers[self.index]
    }

    /// The state that it is in, with its number. It enters the first if it is in none.
    fn state(self, world: &mut World) -> (u8, &'w GraphState) {
        let state = self.progress(world).state.filter(|&state| usize::from(state) < self.graph.states.len());
        let number = state.unwrap_or_else(|| {
            self.enter(world, self.layer.first, 0.0);
            self.layer.first
        });
        (number, &self.graph.states[usize::from(number)])
    }

    fn enter(self, world: &mut World, number: u8, fade: f32) {
        let state = &self.graph.states[usize::from(number)];
        *self.progress(world) = LayerProgress { state: Some(number), ..LayerProgress::default() };
        playback::start(world, self, state, fade);
        if let Some(signal) = state.sends {
            world.notify(self.at, EventKind::Signal(signal), Entity::NONE, 0.0);
        }
    }

    /// Takes the first transition that `is_set_off` accepts and whose conditions hold.
    fn follow(
        self,
        world: &mut World,
        cause: Cause,
        is_set_off: impl Fn(&mut World, &GraphTransition) -> bool,
    ) {
        let (number, _) = self.state(world);
        let mut is_held = false;
        for route in self.layer.routes.iter().filter(|route| route.from >> number & 1 == 1) {
            let transition = &self.graph.transitions[route.transition];
            let is_standing = transition.from.is_empty() && transition.on == Trigger::Always;
            if is_standing && is_held
                || !is_set_off(world, transition)
                || !transition.when.iter().all(|condition| triggers::holds(world, condition, cause))
            {
                continue;
            }
            if !is_standing || route.to != number {
                return self.enter(world, route.to, transition.fade);
            }
            // While the reason for being here lasts, lesser reasons for being elsewhere must wait, or it would flicker.
            is_held = true;
        }
    }
}

pub(crate) fn advance(world: &mut World) {
    world.each(
        |prefab| &prefab.animation_graph,
        |world, at, own| {
            let velocity = measures::velocity(world, at);
            if velocity.length_squared() > STILL * STILL {
                world.tables[at.pool].graph[at.row].heading = velocity;
            }
            for cursor in Cursor::all(world, at, own.graph) {
                let (_, state) = cursor.state(world);
                let age = cursor.progress(world).age.saturating_add(1);
                cursor.progress(world).age = age;
                let cause = Cause { me: Some(at), other: None, amount: 0.0 };
                cursor.follow(world, cause, |world, transition| match transition.on {
                    Trigger::Always if state.finishes && transition.from.is_empty() => {
                        playback::has_played_through(world, cursor, state)
                    }
                    Trigger::Always => true,
                    Trigger::ClipEnd => playback::has_played_through(world, cursor, state),
                    Trigger::Timer { every } => world.level.firings(every, age) > 0,
                    on => triggers::input_sets_off(world, on),
                });
                let (_, state) = cursor.state(world);
                playback::keep_up(world, cursor, state);
            }
        },
    );
}

/// Lets an entity's graph answer an event.
#[inline]
pub(crate) fn hear(world: &mut World, at: EntityRow, what: EventKind, other: Option<EntityRow>, amount: f64) {
    // The event does not say whose clip has ended, so `advance` asks each layer.
    if world.tables[at.pool].graph.is_empty() || what == EventKind::ClipEnd {
        return;
    }
    let Some(id) = world.fields(at, |prefab| &prefab.animation_graph).map(|own| own.graph) else { return };
    for cursor in Cursor::all(world, at, id) {
        cursor.follow(world, Cause { me: Some(at), other, amount }, |_, transition| {
            what.sets_off(transition.on)
        });
    }
}

impl World<'_> {
    /// The names of the states that an entity's graph is in, one for each layer. This allocates: it is for tools.
    #[doc(hidden)]
    pub fn graph_states(&self, entity: Entity) -> Vec<String> {
        let own = self
            .find(entity)
            .and_then(|at| Some((at, self.fields(at, |prefab| &prefab.animation_graph)?.graph)));
        let name = |Cursor { at, graph, index, .. }: Cursor| {
            let state = self.tables[at.pool].graph[at.row].layers[index].state?;
            Some(graph.states.get(usize::from(state))?.name.clone())
        };
        own.into_iter().flat_map(|(at, id)| Cursor::all(self, at, id)).filter_map(name).collect()
    }
}
