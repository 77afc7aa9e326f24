//! Outlines, the search for a symbol, and semantic tokens.

use std::ops::Range;

use serde_json::{Value, json};
use tickloft_project::document::Script;
use tickloft_project::script::{Heading, Highlight, SymbolKind};
use tickloft_project::services::{self, Colour};

use super::answers::Asked;
use super::lines::Lines;
use super::workspace::Workspace;

const TOKEN_TYPES: [&str; 14] = [
    "comment",
    "keyword",
    "number",
    "string",
    "type",
    "function",
    "property",
    "variable",
    "parameter",
    "enum",
    "enumMember",
    "struct",
    "event",
    "class",
];
/// A token has one bit for each, in this order.
const TOKEN_MODIFIERS: [&str; 4] = ["declaration", "defaultLibrary", "readonly", "static"];
/// The protocol's kind of symbol for a file.
const FILE: u32 = 1;

pub fn legend() -> Value {
    json!({ "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS })
}

/// The protocol's kind of symbol, and its type of token.
fn kinds(kind: SymbolKind) -> (u32, &'static str) {
    match kind {
        SymbolKind::Local | SymbolKind::Variable | SymbolKind::Shared => (13, "variable"),
        SymbolKind::Parameter => (13, "parameter"),
        SymbolKind::Constant => (14, "variable"),
        SymbolKind::Setting | SymbolKind::Property => (7, "property"),
        SymbolKind::Field | SymbolKind::Column => (8, "property"),
        SymbolKind::Function => (12, "function"),
        SymbolKind::State => (3, "enumMember"),
        SymbolKind::Handler => (24, "event"),
        SymbolKind::Enum => (10, "enum"),
        SymbolKind::Member => (22, "enumMember"),
        SymbolKind::Struct | SymbolKind::Table => (23, "struct"),
        SymbolKind::Component => (5, "class"),
    }
}

fn token_of(colour: Colour) -> (&'static str, usize) {
    match colour {
        Colour::Written(Highlight::Comment) => ("comment", 0),
        Colour::Written(Highlight::Keyword) => ("keyword", 0),
        Colour::Written(Highlight::Number) => ("number", 0),
        Colour::Written(Highlight::Text) => ("string", 0),
        Colour::Written(Highlight::Type) => ("type", 0),
        Colour::Written(Highlight::Function) => ("function", 0),
        Colour::Written(Highlight::Property) => ("property", 0),
        Colour::Symbol { kind, declares, is_engines } => {
            let flags = [declares, is_engines, kind == SymbolKind::Constant, kind == SymbolKind::Shared];
            (kinds(kind).1, flags.iter().enumerate().map(|(bit, is_set)| usize::from(*is_set) << bit).sum())
        }
    }
}

/// Five numbers for each token: its line and its start, both from the token before, its length, its type and its modifiers.
pub fn tokens(asked: &Asked) -> Value {
    let (lines, mut data, mut last) = (&asked.lines, Vec::new(), (0, 0));
    for (span, colour) in services::colours(&asked.view.project, asked.path) {
        let (name, modifiers) = token_of(colour);
        let ty = TOKEN_TYPES.iter().position(|known| *known == name).unwrap_or(0);
        // A token lies within a line.
        for line in lines.place(span.start).0..=lines.place(span.end).0 {
            let Range { start, end } = lines.line(line);
            let (from, to) = (lines.place(span.start.max(start)).1, lines.place(span.end.min(end)).1);
            if to > from {
                data.extend([
                    line - last.0,
                    if line == last.0 { from - last.1 } else { from },
                    to - from,
                    ty,
                    modifiers,
                ]);
                last = (line, from);
            }
        }
    }
    json!({ "data": data })
}

/// A handler is known by all of its head, as in `on touch "coin"`.
fn title(heading: &Heading) -> &str {
    if heading.kind == SymbolKind::Handler { &heading.detail } else { &heading.name }
}

fn is_listed(heading: &&Heading) -> bool {
    heading.kind != SymbolKind::Parameter
}

fn tree(headings: &[Heading], lines: &Lines) -> Value {
    let each = headings.iter().filter(is_listed).map(|heading| {
        json!({
            "name": title(heading),
            "detail": heading.detail.lines().next().filter(|detail| *detail != title(heading)).unwrap_or_default(),
            "kind": kinds(heading.kind).0,
            "range": lines.range(&heading.whole),
            "selectionRange": lines.range(&heading.span),
            "children": tree(&heading.parts, lines),
        })
    });
    each.collect()
}

/// Adds each heading whose name has `query`, which is in lower case.
fn flatten(
    headings: &[Heading],
    owner: &str,
    query: &str,
    (uri, lines): (&str, &Lines),
    all: &mut Vec<Value>,
) {
    for heading in headings.iter().filter(is_listed) {
        if title(heading).to_lowercase().contains(query) {
            let (kind, location) =
                (kinds(heading.kind).0, json!({ "uri": uri, "range": lines.range(&heading.span) }));
            all.push(
                json!({ "name": title(heading), "kind": kind, "location": location, "containerName": owner }),
            );
        }
        flatten(&heading.parts, &heading.name, query, (uri, lines), all);
    }
}

pub fn of_document(asked: &Asked) -> Value {
    let headings = services::outline(asked.path, &asked.lines.text);
    if asked.client["textDocument"]["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true {
        return tree(&headings, &asked.lines);
    }
    let mut all = Vec::new();
    flatten(&headings, "", "", (&asked.view.uri(asked.path), &asked.lines), &mut all);
    all.into()
}

/// What scripts declare, and the prefabs, scenes and other files.
pub fn of_workspace(workspace: &mut Workspace, query: &str) -> Value {
    let (query, mut all) = (query.to_lowercase(), Vec::new());
    for view in workspace.views() {
        for script in view.project.doc.scripts.keys() {
            let path = Script::path(script);
            let lines = view.lines(&path);
            flatten(
                &services::outline(&path, &lines.text),
                script,
                &query,
                (&view.uri(&path), &lines),
                &mut all,
            );
        }
        let start = Lines::new(String::new(), true).range(&(0..0));
        for (path, asset) in
            view.project.assets().iter().filter(|it| it.1.name.to_lowercase().contains(&query))
        {
            let location = json!({ "uri": view.uri(path), "range": start });
            all.push(json!({ "name": asset.name, "kind": FILE, "location": location, "containerName": asset.kind.noun() }));
        }
    }
    all.into()
}
