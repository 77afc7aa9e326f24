//! Follows graphs of states to the clips, values and signals that they name.

use tickloft_project::values;
use tickloft_shared::game::Graph;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::DescribedRecord;

use super::{Plan, References};

impl Plan<'_> {
    pub(super) fn follow_graphs(&self, references: &mut References) {
        // A condition can name another graph.
        let mut known = 0;
        while std::mem::replace(&mut known, references.len()) < references.len() {
            let named = references.iter().filter(|(kind, _)| *kind == RefKind::Graph);
            for graph in Vec::from_iter(named.filter_map(|(_, name)| self.doc.graphs.get(name))) {
                let mut add = |kind, name: &str| _ = references.insert((kind, name.to_owned()));
                values::field_references(&graph.fields, &Graph::RECORD, &mut add);
                self.add_field_values(graph.fields.get("transitions"), references);
            }
        }
    }
}
