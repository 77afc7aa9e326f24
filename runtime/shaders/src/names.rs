//! Keeps the engine's names apart from a material's, and lists those that a material can use.

use std::collections::BTreeSet;

use crate::{Token, TokenKind, tokens};

/// Starts each of the engine's own names in a program with a material.
pub const PRIVATE_PREFIX: &str = "tl_";

/// WGSL's own functions that a material can call.
pub const BUILT_IN_FUNCTIONS: &str = "abs acos acosh all any asin asinh atan atan2 atanh bitcast ceil clamp cos \
    cosh cross degrees determinant distance dot dpdx dpdy exp exp2 faceForward floor fma fract fwidth inverseSqrt \
    length log log2 max min mix modf normalize pow radians reflect refract round saturate select sign sin sinh \
    smoothstep sqrt step tan tanh transpose trunc";

/// Whether WGSL gives a name a meaning that the engine's part of a program may depend on.
pub fn is_built_in(name: &str) -> bool {
    let others = "array bool f32 function i32 private ptr sampler textureDimensions textureLoad textureSample \
        textureSampleGrad textureSampleLevel texture_2d u32 uniform";
    let is_shaped =
        |shape: &str| matches!(shape.as_bytes(), [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4']);
    let shape = name.strip_prefix("vec").or(name.strip_prefix("mat"));
    BUILT_IN_FUNCTIONS.split(' ').chain(others.split(' ')).any(|known| known == name)
        || shape.is_some_and(|shape| is_shaped(shape.strip_suffix(['f', 'i', 'u']).unwrap_or(shape)))
}

/// Something that the engine gives to materials.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicName {
    pub name: &'static str,
    /// Its declaration, without any body.
    pub signature: &'static str,
    pub doc: &'static str,
    /// It is a field of `Pixel`.
    pub is_field: bool,
}

/// Each is declared under a comment of one line that starts with three slashes.
pub fn public_names() -> impl Iterator<Item = PublicName> {
    let lines = [include_str!("material.wgsl"), include_str!("shaded.wgsl")].into_iter().flat_map(str::lines);
    lines.clone().zip(lines.skip(1)).filter_map(|(comment, line)| {
        let (doc, is_field) = (comment.trim_start().strip_prefix("/// ")?, line.starts_with(' '));
        let name = tokens(line).nth(usize::from(!is_field))?.text;
        Some(PublicName { name, signature: line.trim_matches([' ', '{', ',', ';']), doc, is_field })
    })
}

/// Gives the prefix to all that `engine` declares, except the public names that are not `taken`. So a material may
/// declare any name, also one that a later release makes public.
pub fn hide_names(engine: &str, taken: impl Fn(&str) -> bool) -> String {
    let code: Vec<_> = tokens(engine).filter(|token| token.kind != TokenKind::Comment).collect();
    let mut hidden = declared(&code);
    for public in public_names().filter(|public| !public.is_field && !taken(public.name)) {
        hidden.remove(public.name);
    }
    let (mut text, mut done, mut in_struct) = (String::new(), 0, false);
    for (at, token) in code.iter().enumerate().skip(1) {
        let (before, after) = (code[at - 1].text, code.get(at + 1).map_or("", |next| next.text));
        in_struct = (in_struct || before == "struct") && token.text != "}";
        let is_field_or_attribute = matches!(before, "." | "@") || in_struct && after == ":";
        if !is_field_or_attribute && hidden.contains(token.text) {
            text.extend([&engine[done..token.start], PRIVATE_PREFIX]);
            done = token.start;
        }
    }
    text + &engine[done..]
}

/// The names that are declared outside any function.
fn declared<'a>(code: &[Token<'a>]) -> BTreeSet<&'a str> {
    let (mut names, mut depth) = (BTreeSet::new(), 0);
    for (at, token) in code.iter().enumerate() {
        match token.text {
            "{" => depth += 1,
            "}" => depth -= 1,
            "alias" | "const" | "fn" | "struct" | "var" if depth == 0 => {
                let has_space = code[at + 1].text == "<";
                names.insert(code[at + if has_space { 4 } else { 1 }].text);
            }
            _ => {}
        }
    }
    names
}
