//! Checks graphs of states, and that the entities which have one can play its clips.

use std::collections::BTreeSet;

use tickloft_project::document::{Component, Graph};
use tickloft_project::problems::Step;
use tickloft_shared::game::{self, MAX_GRAPH_LAYERS};
use tickloft_shared::hints::suggest;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{DescribedRecord, Fields, Value};

use super::Checker;
use crate::findings::Place;
use crate::plan::Plan;

/// What a state and the points of its blend give as `field`.
fn named<'a>(state: &'a Fields, field: &'a str) -> impl Iterator<Item = &'a str> {
    [state].into_iter().chain(Graph::blend(state)).filter_map(move |it| Graph::text(it, field))
}

impl Checker<'_> {
    pub(super) fn graph(&mut self, graph: &Graph) {
        self.fields(&graph.fields, &game::Graph::RECORD, None);
        if self.place.is_broken() {
            return;
        }
        let (states, mut layers) = (graph.states(), BTreeSet::new());
        let targets: Vec<_> =
            graph.transitions().into_iter().filter_map(|it| Graph::text(it, "to")).collect();
        self.items("states", states.iter().enumerate(), |checker, (at, state)| {
            let Some(name) = Graph::text(state, "name") else { return };
            let is_first = layers.insert(Graph::text(state, "layer"));
            if name.is_empty() {
                checker.error_in("name", "a state needs a name".into(), None);
            } else if graph.state(name) != Some(at) {
                checker.error_in("name", format!("another state is named `{name}`"), "rename one".to_owned());
            } else if is_first && layers.len() > MAX_GRAPH_LAYERS {
                checker.error_in(
                    "layer",
                    format!("a graph plays on at most {MAX_GRAPH_LAYERS} layers"),
                    None,
                );
            } else if !is_first && !targets.contains(&name) {
                let message = format!("no transition leads to the state `{name}`");
                checker.found.warning(&checker.place, message, "add one, or delete the state".to_owned());
            }
            checker.graph_state(state);
        });
        let names = || states.iter().filter_map(|state| Graph::text(state, "name"));
        let layer_of = |name: &str| graph.state(name).map(|at| Graph::text(states[at], "layer"));
        self.items("transitions", graph.transitions(), |checker, transition| {
            let Some(to) = Graph::text(transition, "to") else { return };
            let sources = Graph::sources(transition).into_iter().map(|from| ("from", from));
            for (field, name) in sources.chain([("to", to)]) {
                if layer_of(name).is_none() {
                    checker.error_in(field, format!("there is no state `{name}`"), suggest(name, names()));
                } else if layer_of(to).is_some_and(|layer| layer_of(name) != Some(layer)) {
                    let help = "each layer has states and transitions of its own".to_owned();
                    checker.error_in(field, format!("`{name}` and `{to}` are on different layers"), help);
                }
            }
        });
    }

    fn graph_state(&mut self, state: &Fields) {
        let blend = Graph::blend(state);
        if !blend.is_empty() && ["clip", "flipbook"].iter().any(|field| Graph::text(state, field).is_some()) {
            let help = "make the clip a point of the blend".to_owned();
            self.error_in("blend", "a state plays a clip or a blend, and this has both".into(), help);
        }
        if Graph::text(state, "layer").is_some() && named(state, "flipbook").next().is_some() {
            self.error_in("layer", "a flipbook has no layers".into(), "take `layer` away".to_owned());
        }
        let place = |point: &Fields| point.get("at").and_then(Value::as_number).unwrap_or(0.0);
        self.within(Step::Field("blend"), |checker| {
            for (at, point) in blend.iter().enumerate() {
                let lacks = |field| Graph::text(point, field).is_none();
                let why = if ["clip", "flipbook"].into_iter().all(lacks) {
                    "a point of a blend needs a `clip` or a `flipbook`"
                } else if at > 0 && place(point) <= place(blend[at - 1]) {
                    "each point of a blend must be `at` more than the one before it"
                } else {
                    continue;
                };
                checker.found.error(&checker.place.index(at), why.into(), None);
            }
        });
    }

    /// A rule or a script may change the graph or the rig, so these are only warnings.
    pub(super) fn graph_players(&mut self, plan: &Plan) {
        let doc = self.doc;
        for kind in &plan.kinds {
            let find = |name: &str| kind.components.iter().find(|it: &&Component| it.name == name);
            let given = |component, field| find(component).and_then(|it| Graph::text(&it.fields, field));
            let own = given(game::AnimationGraph::RECORD.name, "graph");
            let Some((name, graph)) = own.and_then(|name| doc.graphs.get_key_value(name)) else { continue };
            let (states, place) = (graph.states(), Place::file(kind.file.clone(), false));
            let plays = |field| states.iter().any(|state| named(state, field).next().is_some());
            let players = [("clip", game::Skeleton::RECORD.name), ("flipbook", game::Animator::RECORD.name)];
            let needed: Vec<_> =
                players.into_iter().filter(|(field, _)| plays(field)).map(|it| it.1).collect();
            if let Some(first) = needed.first().filter(|_| needed.iter().all(|player| find(player).is_none()))
            {
                let message =
                    format!("`{}` has no {first} to play the clips of the graph `{name}`", kind.name);
                self.found.warning(&place, message, format!("add `{first}`"));
            }
            let rig = given(game::Skeleton::RECORD.name, "rig").and_then(|rig| doc.rigs.get_key_value(rig));
            let Some((rig_name, rig)) = rig.filter(|(_, rig)| !rig.is_broken()) else { continue };
            for (field, part) in [("clip", RefKind::RigClip), ("layer", RefKind::RigLayer)] {
                let (has, wanted) = (rig.names(part), states.iter().flat_map(|state| named(state, field)));
                // A name that no rig has is an error in the graph's own file.
                let wanted =
                    wanted.filter(|name| doc.rigs.values().any(|any| any.names(part).contains(name)));
                for lacked in BTreeSet::from_iter(wanted.filter(|wanted| !has.contains(wanted))) {
                    let message = format!(
                        "the graph `{name}` plays the {field} `{lacked}`, which the rig `{rig_name}` lacks"
                    );
                    self.found.warning(&place, message, suggest(lacked, has.iter().copied()));
                }
            }
        }
    }
}
