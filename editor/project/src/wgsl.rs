//! Highlighting and completion for a material's text.

use std::collections::BTreeSet;
use std::ops::Range;

use tickloft_script::{Completion, Completions, Highlight};
use tickloft_shaders::{BUILT_IN_FUNCTIONS, Token, TokenKind, is_built_in, public_names, tokens};

const KEYWORDS: &str = "alias break case const const_assert continue continuing default discard else false fn \
    for if let loop private return struct switch true var while";
const TYPES: &str = "array bool f32 i32 mat2x2f mat3x3f u32 vec2f vec2i vec3f vec4f";

/// The bytes of each part that is not plain, in order.
pub fn highlight(text: &str) -> Vec<(Range<usize>, Highlight)> {
    let all: Vec<_> = tokens(text).collect();
    let kind = |at: usize, token: &Token| {
        let is_one_of = |words: &str| words.split(' ').any(|word| word == token.text);
        let is_type = token.text.starts_with(char::is_uppercase)
            || is_built_in(token.text) && !is_one_of(BUILT_IN_FUNCTIONS);
        Some(match token.kind {
            TokenKind::Comment => Highlight::Comment,
            TokenKind::Number => Highlight::Number,
            TokenKind::Symbol => return None,
            TokenKind::Word if at > 0 && all[at - 1].text == "." => Highlight::Property,
            TokenKind::Word if is_one_of(KEYWORDS) => Highlight::Keyword,
            TokenKind::Word if is_type => Highlight::Type,
            TokenKind::Word if all.get(at + 1)?.text == "(" => Highlight::Function,
            TokenKind::Word => return None,
        })
    };
    all.iter().enumerate().filter_map(|(at, token)| Some((token.span(), kind(at, token)?))).collect()
}

/// What could be typed at the byte `offset`.
pub fn completions(text: &str, offset: usize) -> Completions {
    let (all, offset): (Vec<_>, _) = (tokens(text).collect(), text.floor_char_boundary(offset));
    let mut before = &all[..all.partition_point(|token| token.start < offset)];
    let mut replace = offset..offset;
    match before.split_last().filter(|(last, _)| last.span().end >= offset) {
        Some((last, rest)) if last.kind == TokenKind::Word => (replace.start, before) = (last.start, rest),
        Some((last, _)) if last.kind != TokenKind::Symbol => {
            return Completions { replace, items: Vec::new() };
        }
        _ => {}
    }
    let item = |label: &str, detail: &str, doc: &str| Completion {
        label: label.to_owned(),
        detail: detail.to_owned(),
        doc: doc.to_owned(),
    };
    let public = |fields| {
        public_names().filter(move |it| it.is_field == fields).map(|it| item(it.name, it.signature, it.doc))
    };
    let is_pixel =
        |name: &str| all.windows(3).any(|it| [it[0].text, it[1].text, it[2].text] == [name, ":", "Pixel"]);
    let mut items: Vec<_> = match before {
        [.., owner, dot] if dot.text == "." && is_pixel(owner.text) => public(true).collect(),
        // A field of something else, or a name that is being made up.
        [.., last] if matches!(last.text, "." | "const" | "fn" | "let" | "struct" | "var") => Vec::new(),
        [.., space, close] if [space.text, close.text] == ["private", ">"] => Vec::new(),
        _ => {
            let is_declared = |it: &&[Token]| {
                let is_named = matches!(it[0].text, "const" | "fn" | "let" | "struct" | "var");
                it[1].kind == TokenKind::Word
                    && (is_named || it[2].text == ":" || it[0].text == ">" && it[2].text == "=")
            };
            let own: BTreeSet<_> = all.windows(3).filter(is_declared).map(|it| it[1].text).collect();
            let of_wgsl = [(BUILT_IN_FUNCTIONS, "function"), (TYPES, "type"), (KEYWORDS, "keyword")];
            let of_wgsl =
                of_wgsl.into_iter().flat_map(|(words, kind)| words.split(' ').map(move |it| (it, kind)));
            (own.iter().map(|name| item(name, "in this file", "")))
                .chain(public(false).filter(|it| !own.contains(it.label.as_str())))
                .chain(of_wgsl.map(|(word, kind)| item(word, kind, "")))
                .collect()
        }
    };
    let typed = text[replace.clone()].to_lowercase();
    items.retain(|item| item.label.to_lowercase().contains(&typed));
    items.sort_by_key(|item| !item.label.to_lowercase().starts_with(&typed));
    Completions { replace, items }
}
