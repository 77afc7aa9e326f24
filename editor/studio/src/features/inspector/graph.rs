//! The forms for a graph's states and transitions.

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::document::Graph;
use tickloft_project::edits::graphs;
use tickloft_project::edits::selection::GraphPart;
use tickloft_project::problems::Step;
use tickloft_shared::game::{GraphState, GraphTransition};
use tickloft_shared::schema::{DescribedRecord, Record, Value};

use super::form::Form;
use super::problems::item;
use super::{FollowUp, page};
use crate::context::Context;
use crate::context::log::Level;
use crate::wording::count;

/// The steps to a part within its file.
pub fn steps_to(part: GraphPart) -> Vec<Step> {
    match part {
        GraphPart::Whole => Vec::new(),
        GraphPart::State(at) => item("states", Some(at)).into(),
        GraphPart::Transition(at) => item("transitions", Some(at)).into(),
    }
}

pub fn show(ui: &mut Ui, cx: &mut Context, name: &str, part: GraphPart) -> Option<()> {
    let mut file = cx.history.doc().graphs.get(name).filter(|graph| graphs::has(graph, part))?.clone();
    let (mut form, broken, mut refusal) =
        (Form::about(cx, &cx.history.focus.selection), file.is_broken(), None);
    match part {
        GraphPart::Whole => page(ui, (Icon::Workflow, name, "Graph of states"), broken, |ui| {
            let (states, transitions) = (file.states().len(), file.transitions().len());
            ui.label(format!(
                "{}, {}",
                count(states, "state", "states"),
                count(transitions, "transition", "transitions")
            ));
            ui.weak("Select a state or a transition. To use the graph, drag it from Assets onto an entity.");
        }),
        GraphPart::State(at) => {
            let mut fields = file.states()[at].clone();
            let title = Graph::text(&fields, "name").unwrap_or_default().to_owned();
            page(ui, (Icon::Workflow, &title, &format!("State of {name}")), broken, |ui| {
                match form.name_line(ui, "Name", &title) {
                    Some(new) if new.is_empty() || file.state(&new).is_some() => {
                        refusal = Some("A state needs a name that no other has.")
                    }
                    Some(new) => {
                        form.note("Rename to", &new);
                        fields.set("name", Value::Text(new));
                    }
                    None => {}
                }
                let of_blend: &[_] = if Graph::blend(&fields).is_empty() { &["by", "lag"] } else { &[] };
                let is_shown = |name: &str| !["name", "place"].contains(&name) && !of_blend.contains(&name);
                for field in GraphState::RECORD.fields.iter().filter(|field| is_shown(field.name)) {
                    form.fields(
                        ui,
                        &Record { fields: std::slice::from_ref(field), ..GraphState::RECORD },
                        &mut fields,
                        None,
                    );
                }
            });
            graphs::set_state(file.edit(), at, fields);
        }
        GraphPart::Transition(at) => {
            let mut fields = file.transitions()[at].clone();
            let states = Vec::from_iter(
                file.states().into_iter().filter_map(|it| Graph::text(it, "name")).map(str::to_owned),
            );
            form.choices = vec![("from", states.clone()), ("to", states)];
            let title = format!("To {}", Graph::text(&fields, "to").unwrap_or_default());
            page(ui, (Icon::ArrowRight, &title, &format!("Transition {} of {name}", at + 1)), broken, |ui| {
                form.fields(ui, &GraphTransition::RECORD, &mut fields, None)
            });
            graphs::set_transition(file.edit(), at, fields);
        }
    }
    let (follow_up, changed) = (FollowUp::of(&mut form), form.changed);
    refusal.into_iter().for_each(|why| cx.log.announce(Level::Warning, why));
    if let Some(label) = changed {
        cx.edit(&label, cx.gesture(), |doc, _| drop(doc.graphs.insert(name.to_owned(), file)));
    }
    follow_up.run(cx);
    Some(())
}
