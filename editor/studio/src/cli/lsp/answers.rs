//! Answers the client's requests.

use std::sync::PoisonError;

use lsp_server::ErrorCode;
use serde_json::{Value, json};
use tickloft_project::script::{self, CallHelp, Completion};
use tickloft_project::services::{self, Found};
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use super::lines::Lines;
use super::workspace::{View, Workspace};
use super::{Refusal, edits, symbols};

/// A request about one file.
pub struct Asked<'a> {
    pub view: &'a View,
    pub path: &'a str,
    pub lines: Lines,
    pub params: &'a Value,
    /// The client's capabilities.
    pub client: &'a Value,
}

impl Asked<'_> {
    pub fn offset(&self) -> Result<usize, Refusal> {
        let missing = || Refusal(ErrorCode::InvalidParams, "The request has no position.".into());
        self.lines.offset(&self.params["position"]).ok_or_else(missing)
    }
}

pub fn answer(
    workspace: &mut Workspace,
    client: &Value,
    method: &str,
    params: &Value,
) -> Result<Value, Refusal> {
    let respond: fn(&Asked) -> Result<Value, Refusal> = match method {
        "workspace/symbol" => {
            return Ok(symbols::of_workspace(workspace, params["query"].as_str().unwrap_or_default()));
        }
        "textDocument/completion" => completion,
        "textDocument/hover" => hover,
        "textDocument/signatureHelp" => signature_help,
        "textDocument/definition" => definition,
        "textDocument/references" => references,
        "textDocument/prepareRename" => edits::prepare_rename,
        "textDocument/rename" => edits::rename,
        "textDocument/formatting" => edits::format,
        "textDocument/documentSymbol" => |asked| Ok(symbols::of_document(asked)),
        "textDocument/semanticTokens/full" => |asked| Ok(symbols::tokens(asked)),
        _ => return Err(Refusal(ErrorCode::MethodNotFound, format!("Tickloft does not answer `{method}`."))),
    };
    let missing = || Refusal(ErrorCode::InvalidParams, "The request names no file.".into());
    let uri = params["textDocument"]["uri"].as_str().ok_or_else(missing)?;
    let Some((open, path)) = workspace.find(uri) else { return Ok(Value::Null) };
    // What is to be written must not rest on an old reading.
    if method == "textDocument/rename" {
        open.disk_changed();
    }
    let view = open.view();
    respond(&Asked { view, path: &path, lines: view.lines(&path), params, client })
}

/// The protocol's kind of item, which only chooses its icon.
fn completion_kind(item: &Completion) -> u32 {
    match item.detail.strip_prefix(item.label.trim_end_matches([':', ' '])) {
        _ if item.detail == "keyword" => 14,
        _ if item.label.starts_with(char::is_uppercase) => 7,
        _ if item.detail.starts_with("fn ") => 3,
        Some(rest) if rest.starts_with('(') => 3,
        Some(rest) if rest.starts_with(':') => 5,
        _ => 6,
    }
}

fn completion(asked: &Asked) -> Result<Value, Refusal> {
    let View { project, art, .. } = asked.view;
    let known = |kind| {
        let art = art.lock().unwrap_or_else(PoisonError::into_inner);
        let of_art = art.0.keys().filter(|asset| asset.kind == AssetKind::Ref(kind));
        let of_art = Vec::from_iter(of_art.map(|asset| asset.name.clone()));
        if of_art.is_empty() { services::known_names(project, kind) } else { of_art }
    };
    let offered = services::completions(project, asked.path, asked.offset()?, &known);
    let range = asked.lines.range(&offered.replace);
    let items = offered.items.iter().enumerate().map(|(at, item)| {
        json!({
            "label": item.label.trim_end(),
            "kind": completion_kind(item),
            "detail": item.detail,
            "documentation": item.doc,
            "sortText": format!("{at:05}"),
            "textEdit": { "range": range, "newText": item.label },
        })
    });
    // They are sifted by what has been typed, so a backspace must ask again.
    Ok(json!({ "isIncomplete": !offered.replace.is_empty(), "items": Vec::from_iter(items) }))
}

/// A comment is plain text with code in backticks, so all else that Markdown would act on is escaped.
fn markdown(doc: &str) -> String {
    let (mut out, is_paired, mut is_code) =
        (String::new(), doc.matches('`').count().is_multiple_of(2), false);
    for letter in doc.chars() {
        is_code ^= letter == '`' && is_paired;
        let is_special = "\\*_<>[]#&~|".contains(letter) || (letter == '`' && !is_paired);
        out.extend((is_special && !is_code).then_some('\\').into_iter().chain([letter]));
    }
    out
}

fn hover(asked: &Asked) -> Result<Value, Refusal> {
    let Some(found) = services::hover(&asked.view.project, asked.path, asked.offset()?) else {
        return Ok(Value::Null);
    };
    let formats = asked.client["textDocument"]["hover"]["contentFormat"].as_array();
    let (kind, value) = match formats.is_some_and(|all| all.iter().any(|format| *format == "markdown")) {
        true => ("markdown", format!("```tick\n{}\n```\n\n{}", found.detail, markdown(&found.doc))),
        false => ("plaintext", format!("{}\n\n{}", found.detail, found.doc)),
    };
    Ok(
        json!({ "contents": { "kind": kind, "value": value.trim_end() }, "range": asked.lines.range(&found.span) }),
    )
}

fn signature_help(asked: &Asked) -> Result<Value, Refusal> {
    let Some(script) = Asset::at(asked.path).filter(|it| it.kind == AssetKind::Ref(RefKind::Script)) else {
        return Ok(Value::Null);
    };
    let all = script::signature_help(&asked.view.project, &script.name, &asked.lines.text, asked.offset()?);
    let active = |help: &CallHelp| help.active.unwrap_or(help.parameters.len());
    let signatures = all.iter().map(|help| {
        let units = |byte: usize| help.label[..byte].encode_utf16().count();
        let parameters = help.parameters.iter().map(|it| json!({ "label": [units(it.start), units(it.end)] }));
        let parameters = Vec::from_iter(parameters);
        json!({ "label": help.label, "documentation": help.doc, "parameters": parameters, "activeParameter": active(help) })
    });
    let signatures = Vec::from_iter(signatures);
    let help = all.first().map(
        |first| json!({ "signatures": signatures, "activeSignature": 0, "activeParameter": active(first) }),
    );
    Ok(help.unwrap_or_default())
}

fn locations(view: &View, places: &[Found]) -> Value {
    let each = places.chunk_by(|a, b| a.file == b.file).flat_map(|of_file| {
        let (uri, lines) = (view.uri(&of_file[0].file), view.lines(&of_file[0].file));
        of_file.iter().map(move |place| json!({ "uri": uri, "range": lines.range(&place.span) }))
    });
    each.collect()
}

fn definition(asked: &Asked) -> Result<Value, Refusal> {
    let (View { project, art, .. }, offset) = (asked.view, asked.offset()?);
    let mut places = services::definitions(project, asked.path, offset);
    if places.is_empty()
        && let Some(asset) = services::asset_at(project, asked.path, offset)
    {
        let atlas = art.lock().unwrap_or_else(PoisonError::into_inner).0.get(&asset).cloned().flatten();
        places.extend(atlas.map(|atlas| Found::start_of(&atlas)));
    }
    Ok(locations(asked.view, &places))
}

fn references(asked: &Asked) -> Result<Value, Refusal> {
    let mut places = services::uses(&asked.view.project, asked.path, asked.offset()?);
    places.retain(|place| !place.declares || asked.params["context"]["includeDeclaration"] != false);
    Ok(locations(asked.view, &places))
}
