//! What each part of a file is, for an editor's colours, and the file's outline.

use std::collections::BTreeMap;
use std::ops::Range;

use tickloft_script::{Heading, Highlight, SymbolKind, highlight};
use tickloft_shared::ids::RefKind;

use super::guide::{items, text_of, word};
use super::names::{Names, Target};
use super::texts::{is_ron, script_at};
use crate::ron::{Item, Node, NodeKind, lenient};
use crate::{AssetKind, Project};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// Going by how it is written.
    Written(Highlight),
    /// Going by what it stands for.
    Symbol { kind: SymbolKind, declares: bool, is_engines: bool },
}

/// The bytes of each part of a script or a RON file that is not plain, in order and apart.
pub fn colours(project: &Project, path: &str) -> Vec<(Range<usize>, Colour)> {
    let (text, names, mut parts) = (project.text(path).unwrap_or_default(), Names::new(project), Vec::new());
    if is_ron(path) {
        let (root, comments) = lenient::parse(&text);
        parts.extend(comments.into_iter().map(|span| (span, Highlight::Comment)));
        of_node(&root, &mut parts);
    } else if script_at(path).is_some() {
        parts = highlight(&text);
    }
    let mut all = BTreeMap::from_iter(
        parts.into_iter().map(|(span, it)| (span.start, (span.end, Colour::Written(it)))),
    );
    for name in names.in_file(path, &text) {
        let (kind, is_engines) =
            match (names.symbol(&name.target).map(|at| &names.symbols.all[at]), &name.target) {
                (Some(symbol), _) => (symbol.kind, symbol.declared.is_none()),
                (_, Target::Asset(asset)) if asset.kind == AssetKind::Ref(RefKind::Value) => {
                    (SymbolKind::Shared, false)
                }
                _ => continue,
            };
        // A name in a text's braces cuts that text in two.
        if let Some((&start, &(end, colour))) =
            all.range(..=name.span.start).next_back().filter(|it| it.1.0 > name.span.start)
        {
            all.insert(start, (name.span.start, colour));
            all.extend((end > name.span.end).then_some((name.span.end, (end, colour))));
        }
        let colour = Colour::Symbol { kind, declares: name.declares, is_engines };
        all.insert(name.span.start, (name.span.end, colour));
    }
    all.into_iter()
        .map(|(start, (end, colour))| (start..end, colour))
        .filter(|(span, _)| !span.is_empty())
        .collect()
}

fn of_node(node: &Node, parts: &mut Vec<(Range<usize>, Highlight)>) {
    parts.extend(match node.kind {
        NodeKind::None | NodeKind::Bool(_) => Some((node.span.clone(), Highlight::Keyword)),
        NodeKind::Number(_) => Some((node.span.clone(), Highlight::Number)),
        NodeKind::Text(_) => Some((node.span.clone(), Highlight::Text)),
        NodeKind::Group(_) | NodeKind::Other => word(node).map(|(_, span)| (span, Highlight::Type)),
    });
    for item in items(node) {
        parts.extend((!item.key.is_empty()).then(|| (item.head.clone(), Highlight::Property)));
        of_node(&item.node, parts);
    }
}

/// A script's declarations, or the fields of a RON file with all that has a name below them.
pub fn outline(path: &str, text: &str) -> Vec<Heading> {
    match is_ron(path) {
        true => items(&lenient::parse(text).0).iter().flat_map(|item| headings(item, true)).collect(),
        false => script_at(path).map_or(Vec::new(), |_| tickloft_script::outline(text)),
    }
}

fn headings(item: &Item, is_top: bool) -> Vec<Heading> {
    let (node, whole) = (&item.node, item.head.start..item.node.span.end);
    let parts = items(node).iter().flat_map(|item| headings(item, false)).collect();
    let named = ["name", "prefab", "id"].into_iter().filter_map(|key| node.field(key));
    let named = named
        .filter_map(|it| Some((text_of(it).filter(|name| !name.trim().is_empty())?, it.span.clone())))
        .next();
    let (name, span, kind) = match (word(node), named) {
        _ if is_top && !item.key.trim().is_empty() => {
            (item.key.as_str(), item.head.clone(), SymbolKind::Field)
        }
        (Some((name, span)), _) if item.key.is_empty() && span != whole => {
            (name, span, SymbolKind::Component)
        }
        (None, Some((name, span))) if item.key.is_empty() => (name, span, SymbolKind::Struct),
        _ => return parts,
    };
    let (name, detail, doc) = (name.to_owned(), String::new(), String::new());
    vec![Heading { name, kind, detail, doc, span, whole, parts }]
}
