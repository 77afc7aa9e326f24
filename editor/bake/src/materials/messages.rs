//! Turns naga's errors into flaws of the user's own text.

use std::error::Error;
use std::ops::Range;

use naga::front::wgsl::ParseError;
use naga::valid::{FunctionError, ValidationError};
use tickloft_project::document::{Material, MaterialFlaw};
use tickloft_shaders::{BUILT_IN_FUNCTIONS, PRIVATE_PREFIX, TokenKind, public_names, tokens};
use tickloft_shared::hints::{closest, did_you_mean};

pub(super) const SHADE: &str = "write `fn shade(pixel: Pixel) -> Color { return pixel.color; }`";

/// What people who know GLSL write, and WGSL's word for it.
const FROM_GLSL: [(&str, &str); 7] = [
    ("float", "f32"),
    ("int", "i32"),
    ("mod", "a - b * floor(a / b)"),
    ("dFdx", "dpdx"),
    ("dFdy", "dpdy"),
    ("texture", "sample"),
    ("texture2D", "sample"),
];

/// For what has no place of its own. It points at the name of `shade`.
pub(super) fn on_whole(material: &Material, message: String) -> MaterialFlaw {
    let shade = material.declarations().names.iter().find(|&span| material.text()[span.clone()] == *"shade");
    MaterialFlaw::new(shade.cloned().unwrap_or(0..0), message)
}

/// The engine's part is sound, so an error there comes of its call to `shade`.
fn wrong_shade(material: &Material) -> MaterialFlaw {
    on_whole(material, "`shade` must take a `Pixel` and return a `Color`".into()).help(SHADE.to_owned())
}

fn own_span(material: &Material, span: naga::Span) -> Option<Range<usize>> {
    span.to_range().filter(|span| material.text().get(span.clone()).is_some())
}

pub(super) fn of_parser(material: &Material, error: &ParseError) -> MaterialFlaw {
    let text = material.text();
    let mut labels = error.labels().filter_map(|(span, label)| Some((own_span(material, span)?, label)));
    let is_in_engine = error.labels().any(|(span, _)| span.to_range().is_some_and(|it| it.end > text.len()));
    let last = tokens(text).filter(|token| token.kind != TokenKind::Comment).last();
    match (labels.next(), last) {
        (_, Some(last)) if is_in_engine && !matches!(last.text, ";" | "}") => {
            MaterialFlaw::new(last.span(), "the file ends within a declaration")
                .help("is a `;` missing?".to_owned())
        }
        _ if is_in_engine => wrong_shade(material),
        (None, _) => on_whole(material, error.message().to_owned()),
        (Some((span, label)), _) => {
            let is_unknown = ["no definition in scope", "invalid field accessor", "unknown type"]
                .iter()
                .any(|start| error.message().starts_with(start));
            let help = match &text[span.clone()] {
                "?" => Some("write `select(if_false, if_true, condition)`".to_owned()),
                _ if is_unknown => near_name(text, span.clone()),
                _ => help_of(error, label),
            };
            MaterialFlaw::new(span, error.message().replace(PRIVATE_PREFIX, "")).help(help)
        }
    }
}

/// naga's notes, which are the lines of one sentence, or else a label that says more than the message.
fn help_of(error: &ParseError, label: &str) -> Option<String> {
    let notes = error.notes().collect::<Vec<_>>().join(" ");
    // It gives this advice for a function's parameter too, which cannot be a `var`.
    if notes.contains("with `var` instead of `let`") {
        return Some(
            "only a `var` can change; copy this to one, as in `var color = pixel.color;`".to_owned(),
        );
    }
    let help = if notes.is_empty() { label } else { &notes };
    (!error.message().contains(help)).then(|| help.replace(PRIVATE_PREFIX, ""))
}

fn near_name(text: &str, span: Range<usize>) -> Option<String> {
    let (typed, is_field) = (&text[span.clone()], text[..span.start].ends_with('.'));
    let public = |fields| public_names().filter(move |it| it.is_field == fields).map(|it| it.name);
    if is_field {
        return did_you_mean(typed, public(true));
    } else if let Some((_, word)) = FROM_GLSL.iter().find(|(glsl, _)| *glsl == typed) {
        return Some(format!("did you mean `{word}`?"));
    } else if public(true).any(|field| field == typed) {
        return Some(format!("did you mean `pixel.{typed}`?"));
    }
    let own = tokens(text).filter(|it| it.kind == TokenKind::Word && it.text != typed).map(|it| it.text);
    let near = closest(
        typed,
        own.chain(public(false).map(|name| -> &str { name })).chain(BUILT_IN_FUNCTIONS.split(' ')),
    )?;
    Some(format!("did you mean `{near}`?"))
}

pub(super) fn of_validator(material: &Material, error: &naga::WithSpan<ValidationError>) -> MaterialFlaw {
    // The spans and the causes both run from the function to the part of it that is at fault.
    let Some(span) = error.spans().filter_map(|(span, _)| own_span(material, *span)).last() else {
        return wrong_shade(material);
    };
    if let ValidationError::Function { name, source, .. } = error.as_inner() {
        match source {
            _ if name.starts_with(PRIVATE_PREFIX) => return wrong_shade(material),
            FunctionError::InvalidReturnType { expression: None, .. } => {
                return MaterialFlaw::new(span, format!("`{name}` can end without returning a value"));
            }
            FunctionError::InvalidReturnType { .. } => {
                return MaterialFlaw::new(span, format!("this is not of the type that `{name}` returns"));
            }
            FunctionError::InvalidStoreTypes { .. } => {
                return MaterialFlaw::new(span, "a variable is given a value of another type");
            }
            _ => {}
        }
    }
    let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
    let message = causes.last().map(ToString::to_string).unwrap_or_default();
    let help = message.contains("can't work with").then(|| {
        "both sides need the same kind of number, and vectors of one size; convert with `f32(…)` or `vec2f(…)`"
            .to_owned()
    });
    let message = if help.is_some() { "these types do not go together".to_owned() } else { plain(&message) };
    MaterialFlaw::new(span, message).help(help)
}

/// Drops the numbers by which naga names expressions, as in `[12]`, which mean nothing to the user.
fn plain(message: &str) -> String {
    let is_handle = |word: &str| word.starts_with('[') && word[1..].starts_with(|c: char| c.is_ascii_digit());
    let mut text = message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ");
    text.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    text
}
