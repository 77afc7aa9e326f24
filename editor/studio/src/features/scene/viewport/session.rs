//! Keeps the viewport's tabs, grid, and what is hidden and locked, from one run of the editor to the next.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tickloft_project::edits::selection::Selection;
use tickloft_project::files::local_state;

use super::tabs::Tab;
use crate::context::Context;
use crate::context::viewport::Viewport;
use crate::context::viewport::marks::{Marks, SceneItem};
use crate::features::scene::SceneEditor;
use crate::ui::viewport::phones;

/// Within the project, in the folder that version control leaves out.
const FILE: &str = ".tickloft/scenes.ron";

/// The state that the file was last known to hold, or `None` until it has been read.
#[derive(Default)]
pub struct Session(Option<Value>);

/// Reads the file the first time, and writes it after any input that changed what it holds.
pub fn tend(editor: &mut SceneEditor, cx: &mut Context) {
    let (viewport, path) = (&mut cx.viewport, cx.history.project().root().join(FILE));
    if editor.session.0.is_none() {
        let read = local_state::read(&path);
        restore(editor, viewport, &read.unwrap_or_default());
        editor.session.0 = Some(describe(editor, viewport));
    } else if cx.egui.dragged_id().is_none() {
        let now = describe(editor, viewport);
        if editor.session.0.as_ref() != Some(&now) {
            // It is only a convenience, so a read-only folder is nothing to report.
            let _ = write(&path, &now);
            editor.session.0 = Some(now);
        }
    }
}

fn write(path: &Path, session: &Value) -> std::io::Result<()> {
    match path.parent().map(fs::create_dir) {
        Some(Err(error)) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => fs::write(path, local_state::to_text(session)),
    }
}

fn describe(editor: &SceneEditor, viewport: &Viewport) -> Value {
    // A single tab is not recorded, so that merely opening a project writes nothing.
    let tabs = editor.tabs.open.iter().filter(|_| editor.tabs.open.len() > 1);
    let tabs: Vec<_> = tabs.map(|(tab, _)| [tab.describe().1, tab.describe().2]).collect();
    let texts = |things: &std::collections::BTreeSet<SceneItem>| {
        things.iter().map(SceneItem::to_text).collect::<Vec<_>>()
    };
    let marks = viewport.marks_by_scene.iter().filter(|(_, marks)| **marks != Marks::default());
    let marks: serde_json::Map<_, _> = marks
        .map(|(scene, it)| {
            (scene.clone(), json!({ "hidden": texts(&it.hidden), "locked": texts(&it.locked) }))
        })
        .collect();
    json!({
        "tabs": tabs,
        "marks": marks,
        "grid": viewport.grid,
        "snap": viewport.snap,
        "snap_to_entities": editor.snap_to_entities,
        "show_grid": editor.show_grid,
        "show_colliders": editor.show_colliders,
        "unlit": editor.is_unlit,
        "flat": editor.is_flat,
        "phone": viewport.phone.map(|at| phones::ALL[at].name),
    })
}

/// Whatever is missing or makes no sense keeps its default.
fn restore(editor: &mut SceneEditor, viewport: &mut Viewport, session: &Value) {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let tab = |pair: Value| Some((Tab::new(pair[0].as_str()?, pair[1].as_str()?)?, Selection::Scene));
    editor.tabs.open = list(&session["tabs"]).into_iter().filter_map(tab).collect();
    for (scene, marks) in session["marks"].as_object().into_iter().flatten() {
        let things = |key: &str| {
            list(&marks[key]).iter().filter_map(|it| SceneItem::from_text(it.as_str()?)).collect()
        };
        viewport
            .marks_by_scene
            .insert(scene.clone(), Marks { hidden: things("hidden"), locked: things("locked") });
    }
    viewport.grid = session["grid"].as_f64().map_or(viewport.grid, |grid| grid.clamp(1.0, 4096.0) as f32);
    viewport.phone = phones::ALL.iter().position(|phone| session["phone"] == phone.name);
    editor.is_unlit = session["unlit"] == true;
    editor.is_flat = session["flat"] == true;
    [viewport.snap, editor.snap_to_entities, editor.show_grid, editor.show_colliders] =
        ["snap", "snap_to_entities", "show_grid", "show_colliders"].map(|key| session[key] == true);
}
