//! The graph panel: states as boxes, and transitions as arrows between them. The inspector shows what is selected.

mod diagram;
mod wording;

use eframe::egui::{Popup, Ui};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::Asset;
use tickloft_project::document::{File, Graph};
use tickloft_project::edits::graphs;
use tickloft_project::edits::selection::{GraphPart, Selection};
use tickloft_shared::game::{MAX_GRAPH_STATES, MAX_GRAPH_TRANSITIONS};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Fields, Value};

use crate::context::Context;
use crate::context::commands::{Command, Commands, GraphCommand};
use crate::context::known_names::known;
use crate::context::panels::Panel;
use crate::ui::camera::EditorCamera;
use crate::ui::widgets;

#[derive(Default)]
pub struct GraphEditor {
    open: Option<String>,
    camera: Option<EditorCamera>,
}

/// The open graph, as it is in this frame.
struct Open {
    name: String,
    graph: File<Graph>,
    part: GraphPart,
}

impl Open {
    fn select(&self, cx: &mut Context, part: GraphPart) {
        cx.history.focus.selection = Selection::Graph(self.name.clone(), part);
        cx.shell.reveal(Panel::Inspector);
    }

    /// `change` returns the part to select.
    fn edit(&self, cx: &mut Context, label: &str, change: impl FnOnce(&mut Graph) -> GraphPart) {
        cx.edit(label, cx.gesture(), |doc, focus| {
            if let Some(file) = doc.graphs.get_mut(&self.name) {
                focus.selection = Selection::Graph(self.name.clone(), change(file.edit()));
            }
        });
    }

    fn connect(&self, cx: &mut Context, from: Option<usize>, to: usize) {
        if self.graph.transitions().len() < MAX_GRAPH_TRANSITIONS {
            self.edit(cx, "Add a transition", |graph| {
                GraphPart::Transition(graphs::add_transition(graph, from, to))
            });
        }
    }

    /// The items of a menu that adds a state at a place: an empty one, or one for any clip of the project.
    fn state_menu(&self, ui: &mut Ui, cx: &mut Context, place: Vec2) {
        if self.graph.states().len() >= MAX_GRAPH_STATES {
            ui.weak(format!("A graph has at most {MAX_GRAPH_STATES} states."));
            return;
        }
        let mut chosen =
            widgets::menu_button(ui, Icon::SquareDashed, "Empty state").then(|| ("state".to_owned(), None));
        eframe::egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for (kind, glyph, field) in
                [(RefKind::RigClip, Icon::Bone, "clip"), (RefKind::Clip, Icon::Film, "flipbook")]
            {
                for name in known(cx, kind) {
                    if widgets::menu_button(ui, glyph, &name) {
                        chosen = Some((name, Some(field)));
                    }
                }
            }
        });
        if let Some((name, field)) = chosen {
            let fields =
                Fields(field.iter().map(|field| (field.to_string(), Value::Text(name.clone()))).collect());
            self.edit(cx, "Add a state", |graph| {
                GraphPart::State(graphs::add_state(graph, &name, place, fields))
            });
        }
    }
}

impl GraphEditor {
    pub fn open_asset(&self) -> Option<Asset> {
        self.open.as_deref().map(|name| Asset::new(RefKind::Graph, name))
    }

    pub fn follow_rename(&mut self, old: &Asset, new: &Asset) {
        if self.open_asset().as_ref() == Some(old) {
            self.open = Some(new.name.clone());
        }
    }

    /// Follows the selection to another graph.
    pub fn update(&mut self, cx: &Context) {
        if let Selection::Graph(name, _) = &cx.history.focus.selection
            && self.open.as_ref() != Some(name)
        {
            *self = Self { open: Some(name.clone()), camera: None };
        }
    }

    fn current(&self, cx: &Context) -> Option<Open> {
        let (name, graph) = cx.history.doc().graphs.get_key_value(self.open.as_ref()?)?;
        let part = match &cx.history.focus.selection {
            Selection::Graph(of, part) if of == name && graphs::has(graph, *part) => *part,
            _ => GraphPart::Whole,
        };
        Some(Open { name: name.clone(), graph: graph.clone(), part })
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(open) = self.current(cx) else {
            let advice = "A graph of states chooses an entity's clips. Click one in Assets, or make one.";
            return widgets::empty_state(ui, Icon::Workflow, "No graph is open", advice, |ui| {
                Command::NewGraph.button(ui, cx)
            });
        };
        ui.horizontal(|ui| self.toolbar(ui, cx, &open));
        if let Some(open) = self.current(cx) {
            diagram::show(ui, cx, &open, &mut self.camera);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Context, open: &Open) {
        Popup::menu(&widgets::button(ui, Icon::Plus, "Add state")).show(|ui| {
            open.state_menu(ui, cx, graphs::free_place(&open.graph));
        });
        if widgets::icon_button(ui, Icon::Maximize, "Frame the graph").clicked() {
            self.camera = None;
        }
        Command::DeleteGraphPart.tool(ui, cx);
        match open.part {
            GraphPart::Whole => drop(ui.weak(&open.name)),
            GraphPart::State(at) => {
                if widgets::button(ui, Icon::Flag, "Start here").clicked() {
                    open.edit(cx, "Start with a state", |graph| {
                        graphs::start_with(graph, at);
                        GraphPart::State(0)
                    });
                }
            }
            GraphPart::Transition(at) => {
                let later = Some(at + 1).filter(|&later| later < open.graph.transitions().len());
                for (glyph, name, to) in
                    [(Icon::ArrowUp, "Try sooner", at.checked_sub(1)), (Icon::ArrowDown, "Try later", later)]
                {
                    let button = ui.add_enabled(to.is_some(), |ui: &mut Ui| widgets::button(ui, glyph, name));
                    if let Some(to) = to.filter(|_| button.clicked()) {
                        open.edit(cx, name, |graph| {
                            graphs::swap_transitions(graph, at, to);
                            GraphPart::Transition(to)
                        });
                    }
                }
            }
        }
    }
}

impl Commands for GraphEditor {
    type Own = GraphCommand;

    fn is_enabled(&self, _: GraphCommand, cx: &Context) -> bool {
        self.current(cx).is_some_and(|open| open.part != GraphPart::Whole)
    }

    fn run(&mut self, GraphCommand::DeleteGraphPart: GraphCommand, cx: &mut Context) {
        let Some(open) = self.current(cx) else { return };
        open.edit(cx, "Delete from the graph", |graph| {
            match open.part {
                GraphPart::State(at) => graphs::remove_state(graph, at),
                GraphPart::Transition(at) => graphs::remove_transition(graph, at),
                GraphPart::Whole => {}
            }
            GraphPart::Whole
        });
    }
}
