//! Edits to a graph of states, which keep its transitions naming states that exist.

use glam::Vec2;
use tickloft_shared::schema::{Fields, Value};

use super::selection::GraphPart;
use crate::document::Graph;

/// How far apart the editor lays out states that have no place, in points.
const SPACING: Vec2 = Vec2::new(230.0, 110.0);
/// Where it draws the box that stands for any state: left of the grid.
pub const ANY_STATE: Vec2 = Vec2::new(-SPACING.x, SPACING.y / 2.0);

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

fn change_list<R>(graph: &mut Graph, list: &str, change: impl FnOnce(&mut Vec<Value>) -> R) -> R {
    let mut items = graph.fields.get(list).and_then(Value::as_list).unwrap_or_default().to_vec();
    let result = change(&mut items);
    match items.is_empty() {
        true => drop(graph.fields.remove(list)),
        false => graph.fields.set(list, Value::List(items)),
    }
    result
}

/// Whether a graph has this part. An edit or an undo may have taken it away.
pub fn has(graph: &Graph, part: GraphPart) -> bool {
    match part {
        GraphPart::Whole => true,
        GraphPart::State(at) => at < graph.states().len(),
        GraphPart::Transition(at) => at < graph.transitions().len(),
    }
}

/// The places of a grid whose middle column is set lower, so that arrows along a row pass it.
fn in_grid(at: usize) -> Vec2 {
    Vec2::new((at % 3) as f32, (at / 3) as f32 + (at % 3 % 2) as f32 / 2.0) * SPACING
}

/// Where each state is drawn. One that has no place goes into a grid.
pub fn places(graph: &Graph) -> Vec<Vec2> {
    let place = |(at, state): (usize, &Fields)| match state.get("place") {
        Some(&Value::Vec2(place)) => place,
        _ => in_grid(at),
    };
    graph.states().into_iter().enumerate().map(place).collect()
}

/// A place that no state is near.
pub fn free_place(graph: &Graph) -> Vec2 {
    let taken = places(graph);
    let is_free = |place: &Vec2| taken.iter().all(|other| (other - place).abs().cmpgt(SPACING * 0.7).any());
    (0..).map(in_grid).find(is_free).unwrap_or_default()
}

/// Adds a state, named `stem` or that with a number, and returns its place in the list.
pub fn add_state(graph: &mut Graph, stem: &str, place: Vec2, more: Fields) -> usize {
    let name = super::numbering::numbered(stem, |name| graph.state(name).is_some());
    let mut fields = Fields([vec![("name".to_owned(), text(&name))], more.0].concat());
    fields.set("place", Value::Vec2(place.round()));
    change_list(graph, "states", |states| {
        states.push(Value::Record(fields));
        states.len() - 1
    })
}

/// Replaces a state's fields. Transitions follow a change of its name.
pub fn set_state(graph: &mut Graph, at: usize, fields: Fields) {
    let old = Graph::text(graph.states()[at], "name").unwrap_or_default().to_owned();
    let new = text(Graph::text(&fields, "name").unwrap_or_default());
    change_list(graph, "states", |states| states[at] = Value::Record(fields));
    change_list(graph, "transitions", |transitions| {
        for transition in transitions {
            let Value::Record(Fields(fields)) = transition else { continue };
            for (key, value) in fields {
                let names = match (key.as_str(), value) {
                    ("from", Value::List(names)) => &mut names[..],
                    ("to", name) => std::slice::from_mut(name),
                    _ => continue,
                };
                names
                    .iter_mut()
                    .filter(|name| name.as_text() == Some(&old))
                    .for_each(|name| name.clone_from(&new));
            }
        }
    });
}

/// Removes a state, and the transitions that lead to it or leave nothing else.
pub fn remove_state(graph: &mut Graph, at: usize) {
    let gone = text(Graph::text(graph.states()[at], "name").unwrap_or_default());
    change_list(graph, "states", |states| states.remove(at));
    change_list(graph, "transitions", |transitions| {
        transitions.retain_mut(|transition| {
            let Value::Record(fields) = transition else { return true };
            if let Some(Value::List(from)) = fields.get_mut("from")
                && from.contains(&gone)
            {
                from.retain(|name| *name != gone);
                if from.is_empty() {
                    return false;
                }
            }
            fields.get("to") != Some(&gone)
        })
    });
}

/// Makes a state the one that its layer starts in. It is then the first of the list.
pub fn start_with(graph: &mut Graph, at: usize) {
    for (at, place) in places(graph).into_iter().enumerate() {
        move_state(graph, at, place);
    }
    change_list(graph, "states", |states| states[..=at].rotate_right(1));
}

pub fn move_state(graph: &mut Graph, at: usize, place: Vec2) {
    let mut fields = graph.states()[at].clone();
    fields.set("place", Value::Vec2(place.round()));
    set_state(graph, at, fields);
}

/// Adds a transition from a state, or from any, and returns its place in the list.
pub fn add_transition(graph: &mut Graph, from: Option<usize>, to: usize) -> usize {
    let name = |at: usize| text(Graph::text(graph.states()[at], "name").unwrap_or_default());
    let mut fields = Fields::default();
    from.into_iter().for_each(|from| fields.set("from", Value::List(vec![name(from)])));
    fields.set("to", name(to));
    change_list(graph, "transitions", |transitions| {
        transitions.push(Value::Record(fields));
        transitions.len() - 1
    })
}

pub fn set_transition(graph: &mut Graph, at: usize, fields: Fields) {
    change_list(graph, "transitions", |transitions| transitions[at] = Value::Record(fields));
}

pub fn remove_transition(graph: &mut Graph, at: usize) {
    change_list(graph, "transitions", |transitions| transitions.remove(at));
}

/// Changes which of two transitions is tried first.
pub fn swap_transitions(graph: &mut Graph, one: usize, other: usize) {
    change_list(graph, "transitions", |transitions| transitions.swap(one, other));
}
