//! The requests whose answers are edits. The client makes them, so that they are its own to undo and to save.

use std::ops::Range;

use lsp_server::ErrorCode;
use serde_json::{Map, Value, json};
use tickloft_project::services::{self, FileChange};

use super::Refusal;
use super::answers::Asked;
use super::lines::Lines;

fn text_edits(lines: &Lines, edits: &[(Range<usize>, String)]) -> Value {
    let end = if lines.ends_in_cr { "\r" } else { "\n" };
    let each = edits.iter().map(|(span, text)| (lines.range(span), text.replace('\n', end)));
    each.map(|(range, text)| json!({ "range": range, "newText": text })).collect()
}

/// A file with a mistake of syntax is left as it is, with no complaint, since clients format on every save. The mistake
/// is among its problems.
pub fn format(asked: &Asked) -> Result<Value, Refusal> {
    let text = &asked.lines.text;
    let formatted = services::format(asked.path, text).and_then(Result::ok);
    Ok(formatted.map_or(Value::Null, |new| text_edits(&asked.lines, &services::changes(text, &new))))
}

pub fn prepare_rename(asked: &Asked) -> Result<Value, Refusal> {
    let span = services::renamable(&asked.view.project, asked.path, asked.offset()?)?;
    Ok(json!({ "range": asked.lines.range(&span), "placeholder": asked.lines.text[span] }))
}

pub fn rename(asked: &Asked) -> Result<Value, Refusal> {
    let (view, missing) =
        (asked.view, || Refusal(ErrorCode::InvalidParams, "The request has no new name.".into()));
    let new = asked.params["newName"].as_str().ok_or_else(missing)?;
    let renamed = services::rename(&view.project, asked.path, asked.offset()?, new)?;
    let changes = services::file_changes(&view.project, renamed)?;

    let can = &asked.client["workspace"]["workspaceEdit"];
    let can_move =
        can["resourceOperations"].as_array().is_some_and(|all| all.iter().any(|it| *it == "rename"));
    if let Some(moved) = changes.iter().find(|change| change.moves_to.is_some()).filter(|_| !can_move) {
        return Err(format!("This would move {}, and your editor cannot move files.", moved.path).into());
    }
    let edited = changes.iter().filter(|change| !change.edits.is_empty());
    let edits = |change: &FileChange| text_edits(&view.lines(&change.path), &change.edits);
    if !can_move && can["documentChanges"] != true {
        return Ok(
            json!({ "changes": Map::from_iter(edited.map(|change| (view.uri(&change.path), edits(change)))) }),
        );
    }
    let edited = edited.map(|change| {
        let version = view.buffers.get(&change.path).and_then(|buffer| buffer.version);
        json!({ "textDocument": { "uri": view.uri(&change.path), "version": version }, "edits": edits(change) })
    });
    let moved = changes.iter().filter_map(|change| {
        let (from, to) = (view.uri(&change.path), view.uri(change.moves_to.as_ref()?));
        Some(json!({ "kind": "rename", "oldUri": from, "newUri": to }))
    });
    Ok(json!({ "documentChanges": Vec::from_iter(edited.chain(moved)) }))
}
