//! Reads a text with values in it, such as `Score {score:06}`.

use tickloft_project::problems::Unplaced;
use tickloft_shared::hints::suggest;
use tickloft_shared::ids::ValueId;
use tickloft_shared::pack::{MAX_TEXT, NumberFormat, Piece};
use unicode_normalization::UnicodeNormalization;

/// What a text's placeholders can name.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    /// The project's, in order.
    pub values: &'a [String],
    /// What can follow `self.`. None for a text on a screen, which has no entity.
    pub own: Option<&'a [String]>,
}

pub fn parse(text: &str, names: Names) -> Result<Vec<Piece>, Unplaced> {
    if text.chars().count() > MAX_TEXT {
        return Err((
            format!("a text has at most {MAX_TEXT} characters"),
            Some("split it into several".into()),
        ));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\t', " ");
    // Macs write some accents as characters of their own, which would need shaping.
    let text: String = text.nfc().collect();
    let (mut pieces, mut words, mut rest) = (Vec::new(), String::new(), text.as_str());
    while let Some(at) = rest.find(['{', '}']) {
        words += &rest[..at];
        rest = &rest[at..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            words += &rest[..1];
            rest = &rest[2..];
            continue;
        }
        let (inside, after) =
            rest.strip_prefix('{').and_then(|rest| rest.split_once('}')).ok_or_else(|| {
                (
                    format!("`{}` has no partner", &rest[..1]),
                    Some("write a value as `{name}`, and a brace itself twice".into()),
                )
            })?;
        let (name, format) = inside.split_once(':').unwrap_or((inside, ""));
        let format = number_format(format.trim()).ok_or_else(|| {
            (
                format!("`{format}` is no way to show a number"),
                Some("choose from `.2` (decimals), `05` (zeros in front), `%` and `clock`".into()),
            )
        })?;
        pieces.extend((!words.is_empty()).then(|| Piece::Words(std::mem::take(&mut words))));
        pieces.push(
            placeholder(name.trim(), format, names)
                .map_err(|(why, help)| (format!("the placeholder `{{{inside}}}` {why}"), help))?,
        );
        rest = after;
    }
    words += rest;
    pieces.extend((!words.is_empty()).then_some(Piece::Words(words)));
    Ok(pieces)
}

fn placeholder(name: &str, format: NumberFormat, Names { values, own }: Names) -> Result<Piece, Unplaced> {
    if let Some(value) = values.iter().position(|value| value == name) {
        return Ok(Piece::Value(ValueId(value as u16), format));
    }
    let is_own = |name: &str| own.is_some_and(|own| own.iter().any(|own| own == name));
    let near = |name, names: &[String], otherwise: &str| {
        Some(suggest(name, names.iter().map(String::as_str)).unwrap_or(otherwise.into()))
    };
    Err(match (name.strip_prefix("self."), own) {
        (Some(name), _) if is_own(name) => return Ok(Piece::Own(name.to_owned(), format)),
        (Some(name), Some(own)) => {
            ("names no number of an entity".into(), near(name, own, "declare it in a script with `var`"))
        }
        (Some(_), None) => {
            ("is on a screen, which has no entity".into(), Some("show it with a `Label`".into()))
        }
        (None, _) if is_own(name) => {
            ("names no value".into(), Some(format!("in a label, write `{{self.{name}}}`")))
        }
        (None, _) => ("names no value".into(), near(name, values, "add it to `values` in project.ron")),
    })
}

fn number_format(format: &str) -> Option<NumberFormat> {
    let digits =
        |sign: char, most: u8| format.strip_prefix(sign)?.parse().ok().filter(|&digits| digits <= most);
    match format {
        "" => Some(NumberFormat::Plain),
        "%" => Some(NumberFormat::Percent),
        "clock" => Some(NumberFormat::Clock),
        _ => digits('.', 6).map(NumberFormat::Decimals).or(digits('0', 16).map(NumberFormat::Padded)),
    }
}
