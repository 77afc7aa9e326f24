//! Keeps the viewport's tabs, grid, and what is hidden and locked, from one run of the editor to the next.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::tabs::Tab;
use super::{Viewport, phones};
use crate::editor::history::Selection;
use crate::editor::marks::{Marks, Thing};
use crate::editor::workspace::Workspace;

/// Within the project, in the folder that version control leaves out.
const FILE: &str = ".tickloft/scenes.json";

/// What the file holds, once it has been looked for.
#[derive(Default)]
pub struct Session(Option<Value>);

/// Reads the file the first time, and writes it after any input that changed what it holds.
pub fn tend(workspace: &mut Workspace) {
    let (viewport, path) = (&mut workspace.viewport, workspace.history.project().root().join(FILE));
    if viewport.session.0.is_none() {
        let read = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        restore(viewport, &read.unwrap_or_default());
        viewport.session.0 = Some(describe(viewport));
    } else if workspace.ctx.dragged_id().is_none() {
        let now = describe(viewport);
        if viewport.session.0.as_ref() != Some(&now) {
            // It is only a convenience, so a read-only folder is nothing to report.
            let _ = write(&path, &now);
            viewport.session.0 = Some(now);
        }
    }
}

fn write(path: &Path, session: &Value) -> std::io::Result<()> {
    match path.parent().map(fs::create_dir) {
        Some(Err(error)) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => fs::write(path, session.to_string()),
    }
}

fn describe(viewport: &Viewport) -> Value {
    // A single tab says nothing, and so merely opening a project writes nothing.
    let tabs = viewport.tabs.open.iter().filter(|_| viewport.tabs.open.len() > 1);
    let tabs: Vec<_> = tabs.map(|(tab, _)| [tab.describe().1, tab.describe().2]).collect();
    let texts =
        |things: &std::collections::BTreeSet<Thing>| things.iter().map(Thing::to_text).collect::<Vec<_>>();
    let marks = viewport.marks.iter().filter(|(_, marks)| **marks != Marks::default());
    let marks: serde_json::Map<_, _> = marks
        .map(|(scene, it)| {
            (scene.clone(), json!({ "hidden": texts(&it.hidden), "locked": texts(&it.locked) }))
        })
        .collect();
    json!({
        "tabs": tabs,
        "marks": marks,
        "grid": viewport.grid.0,
        "snap": viewport.snap,
        "snap_to_entities": viewport.snap_to_entities,
        "show_grid": viewport.show_grid,
        "show_colliders": viewport.show_colliders,
        "phone": viewport.phone.map(|at| phones::ALL[at].name),
    })
}

/// Whatever is missing or makes no sense keeps its default.
fn restore(viewport: &mut Viewport, session: &Value) {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let tab = |pair: Value| Some((Tab::new(pair[0].as_str()?, pair[1].as_str()?)?, Selection::Scene));
    viewport.tabs.open = list(&session["tabs"]).into_iter().filter_map(tab).collect();
    for (scene, marks) in session["marks"].as_object().into_iter().flatten() {
        let things =
            |key: &str| list(&marks[key]).iter().filter_map(|it| Thing::from_text(it.as_str()?)).collect();
        viewport.marks.insert(scene.clone(), Marks { hidden: things("hidden"), locked: things("locked") });
    }
    viewport.grid.0 = session["grid"].as_f64().map_or(viewport.grid.0, |grid| grid.clamp(1.0, 4096.0) as f32);
    viewport.phone = phones::ALL.iter().position(|phone| session["phone"] == phone.name);
    [viewport.snap, viewport.snap_to_entities, viewport.show_grid, viewport.show_colliders] =
        ["snap", "snap_to_entities", "show_grid", "show_colliders"].map(|key| session[key] == true);
}
