//! What a material may not do although it is WGSL, and the mistakes that naga would report in the engine's text.

use tickloft_project::document::{Material, MaterialFlaw};
use tickloft_shaders::{PRIVATE_PREFIX, Token, TokenKind, is_built_in, tokens};

use super::messages;

/// Brackets within brackets. Each `else` counts as one more, as naga nests it.
const MOST_NESTING: usize = 48;
/// Operators from an expression's outside to its innermost part. Compilers recurse once for each.
const MOST_OPERATORS: usize = 256;
const MOST_TYPE_BYTES: u32 = 16 << 10;

/// naga writes these for GLSL ES 3.00 with functions that came in 3.10, so only a phone's driver would refuse them.
const NOT_IN_GLES: &str = "countOneBits countTrailingZeros dot4I8Packed dot4U8Packed extractBits firstLeadingBit \
    firstTrailingBit insertBits ldexp reverseBits unpack4xI8 unpack4xU8";

/// All that is found before naga reads the text.
pub(super) fn flaws(material: &Material) -> Vec<MaterialFlaw> {
    let (text, declared) = (material.text(), material.declarations());
    if !declared.flaws.is_empty() {
        return declared.flaws.clone();
    }
    // A comment that is left open would swallow this semicolon, and after it the engine's part.
    let closed = format!("{text}\n;");
    if let Some(last) = tokens(&closed).last().filter(|last| last.kind == TokenKind::Comment) {
        return vec![MaterialFlaw::new(last.start..last.start + 2, "this comment is never closed")];
    }
    let code: Vec<_> = tokens(text).filter(|token| token.kind != TokenKind::Comment).collect();
    if let Err(flaw) = check_nesting(&code) {
        return vec![flaw];
    }
    let mut flaws = Vec::new();
    let own: Vec<_> = declared.names.iter().map(|span| &text[span.clone()]).collect();
    for (span, &name) in declared.names.iter().zip(&own) {
        let owner = match name {
            "Color" | "Pixel" | "Texture" => "one of the engine's types",
            _ if is_built_in(name) => "part of WGSL",
            _ => continue,
        };
        let flaw = MaterialFlaw::new(span.clone(), format!("`{name}` is {owner}"));
        flaws.push(flaw.help("choose another name".to_owned()));
    }
    for (at, token) in code.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word) {
        let (name, before) = (token.text, at.checked_sub(1).map_or("", |before| code[before].text));
        let is_called = code.get(at + 1).is_some_and(|next| next.text == "(") && !own.contains(&name);
        let message = if name.starts_with(PRIVATE_PREFIX) {
            format!("names that start with `{PRIVATE_PREFIX}` are the engine's")
        } else if before == "@" && matches!(name, "compute" | "fragment" | "vertex") {
            "a material has no entry point, as the engine calls its `shade`".to_owned()
        } else if is_called && NOT_IN_GLES.split(' ').any(|lacked| lacked == name) {
            format!("OpenGL ES 3.0 has no `{name}`")
        } else {
            continue;
        };
        flaws.push(MaterialFlaw::new(token.span(), message));
    }
    if !own.contains(&"shade") {
        flaws.push(
            MaterialFlaw::new(0..0, "this material has no function `shade`").help(messages::SHADE.to_owned()),
        );
    }
    flaws
}

/// An open bracket, and what has been counted within it.
#[derive(Default)]
struct Level<'a> {
    opener: Option<Token<'a>>,
    elses: usize,
    /// Of the current item, with those of its deepest bracket; and the most of any item.
    operators: usize,
    inner: usize,
    deepest: usize,
}

fn check_nesting(code: &[Token]) -> Result<(), MaterialFlaw> {
    let (mut level, mut outer) = (Level::default(), Vec::<Level>::new());
    for (at, token) in code.iter().enumerate() {
        let flaw = |message: String| MaterialFlaw::new(token.span(), message);
        match token.text {
            "(" | "[" | "{" => {
                level.operators += usize::from(token.text == "[");
                outer.push(std::mem::replace(&mut level, Level { opener: Some(*token), ..Level::default() }));
            }
            ")" | "]" | "}" => {
                let inner = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                match inner.opener.map(|opener| (opener, [opener.text, token.text])) {
                    Some((_, ["(", ")"] | ["[", "]"])) => level.inner = level.inner.max(inner.deepest),
                    Some((_, ["{", "}"])) => (level.operators, level.inner) = (0, 0),
                    Some((opener, _)) if opener.text != "{" => return Err(never_closed(opener)),
                    _ => return Err(flaw(format!("this `{}` closes nothing", token.text))),
                }
                if token.text == "}" && code.get(at + 1).is_none_or(|next| next.text != "else") {
                    level.elses = 0;
                }
            }
            "," | ";" => (level.operators, level.inner) = (0, 0),
            "else" => level.elses += 1,
            _ => level.operators += usize::from(token.kind == TokenKind::Symbol),
        }
        level.deepest = level.deepest.max(level.operators + level.inner);
        if outer.len() + outer.iter().map(|level| level.elses).sum::<usize>() > MOST_NESTING {
            let help = "move a part to a function, or write `switch` for a long row of `else if`";
            return Err(flaw(format!("this is nested more than {MOST_NESTING} deep")).help(help.to_owned()));
        } else if level.deepest > MOST_OPERATORS {
            let message = format!("this expression has more than {MOST_OPERATORS} operators");
            return Err(flaw(message).help("give a part of it a name with `let`".to_owned()));
        }
    }
    level.opener.map_or(Ok(()), |opener| Err(never_closed(opener)))
}

fn never_closed(opener: Token) -> MaterialFlaw {
    MaterialFlaw::new(opener.span(), format!("this `{}` is never closed", opener.text))
}

/// Refuses arrays that GLES 3.0 lacks, or that no phone has the registers for.
pub(super) fn check_types(material: &Material, module: &naga::Module) -> Result<(), MaterialFlaw> {
    let is_array = |inner: &naga::TypeInner| matches!(inner, naga::TypeInner::Array { .. });
    for (_, ty) in module.types.iter() {
        let naga::TypeInner::Array { base, .. } = ty.inner else { continue };
        let message = if is_array(&module.types[base].inner) {
            "OpenGL ES 3.0 has no arrays of arrays".to_owned()
        } else if ty.inner.try_size(module.to_ctx()).is_none_or(|bytes| bytes > MOST_TYPE_BYTES) {
            format!("an array is at most {} kB", MOST_TYPE_BYTES >> 10)
        } else {
            continue;
        };
        // naga keeps no span for a type with no name. A line with two arrays is the likeliest, and else the first.
        let (text, mut arrays) = (material.text(), Vec::new());
        arrays.extend(tokens(text).filter(|token| token.text == "array"));
        let nested = arrays.windows(2).find(|pair| !text[pair[0].start..pair[1].start].contains([';', ')']));
        let span = nested.map(|pair| &pair[0]).or(arrays.first()).map_or(0..0, Token::span);
        return Err(MaterialFlaw::new(span, message));
    }
    Ok(())
}
