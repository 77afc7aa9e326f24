//! RON text as a tree of spans, in which the several ways to write one thing look alike.

use std::ops::Range;

use ron2::ast::{self, Expr, StructBody};
use ron2::error::{Error, Span};

use super::{pieces, syntax_errors};
use crate::Problem;

#[derive(Debug)]
pub struct Node {
    /// Includes a `Some( )` round it.
    pub span: Range<usize>,
    pub line: u32,
    pub kind: NodeKind,
}

#[derive(Debug)]
pub enum NodeKind {
    None,
    Bool(bool),
    Number(f64),
    Text(String),
    Group(Group),
    /// RON that no project file has a use for, such as bytes.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// `Name`, `Name(field: ..)`, `(field: ..)` or `()`.
    Struct,
    Tuple,
    List,
    Map,
}

#[derive(Debug)]
pub struct Group {
    pub shape: Shape,
    pub name: Option<String>,
    /// The byte range between its brackets, if it has any.
    pub inside: Option<Range<usize>>,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub struct Item {
    /// A field's name or a map's key. Empty in a list or a tuple.
    pub key: String,
    /// The bytes of the key, or of the value if there is no key.
    pub head: Range<usize>,
    pub line: u32,
    pub node: Node,
    pub comma: Option<usize>,
}

impl Node {
    pub fn group(&self, shape: Shape) -> Option<&Group> {
        match &self.kind {
            NodeKind::Group(group) if group.shape == shape => Some(group),
            _ => None,
        }
    }

    pub fn field(&self, name: &str) -> Option<&Node> {
        let NodeKind::Group(group) = &self.kind else { return None };
        group.items.iter().find(|item| item.key == name).map(|item| &item.node)
    }
}

pub fn parse(file: &str, text: &str) -> Result<Node, Problem> {
    let pieces = pieces::cut(text.as_bytes()).map_err(|(why, help, at)| {
        Problem::error(file, why).help(help.to_owned()).at_span(text, at..at + 1)
    })?;
    let root = pieces::parse(pieces, mend(text), text)
        .map_err(|error| syntax_errors::explain(file, text, &error))?;
    let empty = || {
        Problem::error(file, "the file is empty")
            .help("restore it, delete it, or write `()` for a file that sets nothing".to_owned())
    };
    root.ok_or_else(empty)
}

/// `mended` is `text` as [`mend`] gives it.
pub(super) fn parse_whole(mended: &str, text: &str) -> Result<Option<Node>, Error> {
    Ok(ast::parse_document(mended)?.value.map(|value| convert(value, text)))
}

/// Text that `ron2` accepts, with every offset as it was: it refuses a byte-order mark, and `.5` for `0.5`.
/// Numbers and strings are then read from the real text.
fn mend(text: &str) -> String {
    let mut mended = text.strip_prefix('\u{feff}').map_or(text.to_owned(), |rest| format!("   {rest}"));
    for (at, _) in text.match_indices('.') {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let starts_number = before.ends_with(|c: char| c.is_whitespace() || "([,:-+".contains(c));
        if starts_number && after.starts_with(|c: char| c.is_ascii_digit()) {
            mended.replace_range(at..=at, "0");
        }
    }
    mended
}

fn string(string: ast::StringExpr, text: &str) -> String {
    let real = &text[range(&string.span)];
    let again = (real != string.raw).then(|| ast::decode_string(real).ok()).flatten();
    again.map_or(string.value, |(value, _)| value)
}

fn range(span: &Span) -> Range<usize> {
    span.start_offset..span.end_offset
}

fn item(key: Option<(String, Span)>, value: Expr, comma: Option<Span>, text: &str) -> Item {
    let (key, head) = key.unwrap_or((String::new(), *value.span()));
    let (line, comma) = (head.start.line as u32, comma.map(|comma| comma.start_offset));
    Item { key, head: range(&head), line, node: convert(value, text), comma }
}

/// Collects into a vector of the exact size. `collect` would reuse `ron2`'s far larger allocation.
fn compact(items: impl ExactSizeIterator<Item = Item>) -> Vec<Item> {
    let mut all = Vec::with_capacity(items.len());
    all.extend(items);
    all
}

fn convert(expr: Expr, text: &str) -> Node {
    let (span, line) = (range(expr.span()), expr.span().start.line as u32);
    let group = |shape, name, open: Span, close: Span, items| {
        NodeKind::Group(Group { shape, name, inside: Some(open.end_offset..close.start_offset), items })
    };
    let fields = |fields: Vec<ast::StructField>| {
        let each = fields.into_iter();
        compact(each.map(|field| {
            item(Some((field.name.name.into(), field.name.span)), field.value, field.comma, text)
        }))
    };
    let tuple = |name, open, close, elements: Vec<ast::TupleElement>| {
        let shape = if elements.is_empty() { Shape::Struct } else { Shape::Tuple };
        group(
            shape,
            name,
            open,
            close,
            compact(elements.into_iter().map(|one| item(None, one.expr, one.comma, text))),
        )
    };
    let bare =
        |name, inside| NodeKind::Group(Group { shape: Shape::Struct, name, inside, items: Vec::new() });
    let kind = match expr {
        Expr::Unit(_) => bare(None, Some(span.start + 1..span.end - 1)),
        Expr::Bool(flag) => NodeKind::Bool(flag.value),
        Expr::Number(_) => parse_number(&text[span.clone()]).map_or(NodeKind::Other, NodeKind::Number),
        Expr::String(quoted) => NodeKind::Text(string(quoted, text)),
        Expr::Option(option) => option.value.map_or(NodeKind::None, |some| convert(some.expr, text).kind),
        Expr::Seq(list) => {
            let items = compact(list.items.into_iter().map(|one| item(None, one.expr, one.comma, text)));
            group(Shape::List, None, list.open_bracket, list.close_bracket, items)
        }
        Expr::Map(map) => {
            let entry = |entry: ast::MapEntry| {
                let key = match &entry.key {
                    Expr::String(quoted) => string(quoted.clone(), text),
                    Expr::Struct(word) => word.name.name.to_string(),
                    Expr::Number(number) => number.raw.to_string(),
                    _ => String::new(),
                };
                item(Some((key, *entry.key.span())), entry.value, entry.comma, text)
            };
            group(
                Shape::Map,
                None,
                map.open_brace,
                map.close_brace,
                compact(map.entries.into_iter().map(entry)),
            )
        }
        Expr::Tuple(body) => tuple(None, body.open_paren, body.close_paren, body.elements),
        Expr::AnonStruct(body) => {
            group(Shape::Struct, None, body.open_paren, body.close_paren, fields(body.fields))
        }
        Expr::Struct(named) => {
            let name = Some(named.name.name.into_owned());
            match named.body {
                None => bare(name, None),
                Some(StructBody::Tuple(body)) => {
                    tuple(name, body.open_paren, body.close_paren, body.elements)
                }
                Some(StructBody::Fields(body)) => {
                    group(Shape::Struct, name, body.open_brace, body.close_brace, fields(body.fields))
                }
            }
        }
        Expr::Char(_) | Expr::Byte(_) | Expr::Bytes(_) | Expr::Error(_) => NodeKind::Other,
    };
    Node { span, line, kind }
}

pub(super) fn parse_number(raw: &str) -> Option<f64> {
    let digits = raw.replace('_', "");
    let digits = ["f32", "f64"]
        .iter()
        .find_map(|suffix| digits.strip_suffix(suffix).filter(|_| !raw.starts_with("0x")))
        .unwrap_or(&digits);
    let whole =
        |prefix, radix| u64::from_str_radix(digits.strip_prefix(prefix)?, radix).ok().map(|n| n as f64);
    digits.parse().ok().or_else(|| whole("0x", 16)).or_else(|| whole("0b", 2)).or_else(|| whole("0o", 8))
}
