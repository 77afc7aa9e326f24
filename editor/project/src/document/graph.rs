//! A graph of states as its file has it.

use tickloft_shared::schema::{Fields, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    /// Fields of [`Graph`](tickloft_shared::game::Graph).
    pub fields: Fields,
}

impl Graph {
    /// The fields of each state.
    pub fn states(&self) -> Vec<&Fields> {
        records(&self.fields, "states")
    }

    /// The fields of each transition.
    pub fn transitions(&self) -> Vec<&Fields> {
        records(&self.fields, "transitions")
    }

    pub fn state(&self, name: &str) -> Option<usize> {
        self.states().iter().position(|state| Self::text(state, "name") == Some(name))
    }

    /// A name that a state, a point of its blend or a transition gives.
    pub fn text<'a>(fields: &'a Fields, name: &str) -> Option<&'a str> {
        fields.get(name)?.as_text()
    }

    /// The points of a state's blend.
    pub fn blend(state: &Fields) -> Vec<&Fields> {
        records(state, "blend")
    }

    /// The states that a transition leaves. It has none if it leaves any.
    pub fn sources(transition: &Fields) -> Vec<&str> {
        let names = transition.get("from").and_then(Value::as_list).unwrap_or_default();
        names.iter().filter_map(Value::as_text).collect()
    }
}

/// What the reader could not make a record of counts as an empty one, so that the others keep their places.
fn records<'a>(fields: &'a Fields, list: &str) -> Vec<&'a Fields> {
    static EMPTY: Fields = Fields(Vec::new());
    let items = fields.get(list).and_then(Value::as_list).unwrap_or_default();
    items.iter().map(|item| item.as_fields().unwrap_or(&EMPTY)).collect()
}
