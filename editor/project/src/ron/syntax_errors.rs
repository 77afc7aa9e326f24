//! Explains why a text is not RON, with a suggested fix for the usual mistakes.

use ron2::error::ErrorKind;

use crate::Problem;

pub fn explain(file: &str, text: &str, error: &ron2::error::Error) -> Problem {
    if let Some(at) = text.find("\n<<<<<<< ").map(|at| at + 1).or(text.starts_with("<<<<<<< ").then_some(0)) {
        return Problem::error(file, "a merge left a conflict here")
            .help("keep the lines that you want, and delete those of <<<<<<<, ======= and >>>>>>>".to_owned())
            .at_span(text, at..at + 7);
    }
    let span = error.span();
    let end_of_text = text.trim_end().len();
    let at = text.floor_char_boundary(if span.is_synthetic() {
        end_of_text
    } else {
        span.start_offset.min(end_of_text)
    });
    let (before, rest) = (text[..at].trim_end(), &text[at..]);
    let line = rest.lines().next().unwrap_or_default();
    let why = error.kind().to_string();
    let why: String = why.chars().take(1).flat_map(char::to_lowercase).chain(why.chars().skip(1)).collect();
    let help = if matches!(error.kind(), ErrorKind::ExceededRecursionLimit) {
        "brackets nest at most 128 deep"
    } else if at == end_of_text {
        "the file ends too soon: close every `(`, `[` and `\"`"
    } else if rest.starts_with(['“', '”', '‘', '’', '\'']) {
        "put text in straight double quotes"
    } else if rest.starts_with('#') {
        "a comment starts with `//`, and a colour goes in quotes: \"#ff8800\""
    } else if rest.starts_with(':') && before.ends_with('"') {
        "a field's name has no quotes; only the keys in `{ }` do"
    } else if rest.starts_with(':') {
        "is a `]`, or the `(` that opens these fields, missing before this?"
    } else if rest.starts_with('{') {
        "fields go in `( )`, not in `{ }`"
    } else if rest.starts_with(',') && before.ends_with(',') {
        "delete this second comma"
    } else if matches!(error.kind(), ErrorKind::TrailingCharacters) {
        "the file's outermost `( )` has already closed: is there one `)` too many?"
    } else if rest.starts_with(|c: char| c.is_ascii_digit())
        && text[..at].strip_suffix(',').is_some_and(|whole| whole.ends_with(|c: char| c.is_ascii_digit()))
    {
        "write a fraction with a point, as in 0.5, and a pair in brackets, as in (1, 2)"
    } else if rest.starts_with('=') {
        "write a field as `name: value`"
    } else if rest.starts_with(|c: char| c.is_whitespace() || c == '\u{200b}' || c == '\u{feff}') {
        "this is an invisible character, not a plain space: delete it"
    } else if line.contains('\\') || before.ends_with('\\') {
        "write paths with `/`; in text, a backslash is written `\\\\`"
    } else if !before.ends_with([',', '(', '[', '{', ':']) && !rest.starts_with([')', ']', '}']) {
        "is a comma or a colon missing before this?"
    } else {
        "check the brackets, commas and quotes up to here"
    };
    Problem::error(file, format!("this is not valid RON: {why}"))
        .help(help.to_owned())
        .at_span(text, at..span.end_offset.max(at + 1))
}
