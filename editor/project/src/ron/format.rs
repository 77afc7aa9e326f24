//! Tidies the indentation, the spaces and the blank lines of a RON file. Each line end stays where its author put it.

use super::layout::INDENT;
use super::lenient::{Kind, tokens};
use super::node::parse;
use crate::Problem;

/// The text in its layout, with the line ends and the byte order mark that it has, or else its mistake of syntax.
pub fn format(path: &str, text: &str) -> Result<String, Box<Problem>> {
    parse(path, text)?;
    let all = tokens(text);
    // No project file has a use for one, and a bracket or a space can be its letter.
    if let Some((_, span)) = all.iter().find(|(kind, _)| *kind == Kind::Sign('\'')) {
        let problem = Problem::error(path, "text goes in double quotes");
        return Err(problem.at_span(text, span.clone()).into());
    }
    let is_windows = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let line_end = if is_windows { "\r\n" } else { "\n" };
    let mut out: String = text.chars().take(1).filter(|&first| first == '\u{feff}').collect();
    // The indentation of the line that each open bracket is on, and of this line.
    let (mut open, mut level) = (Vec::<usize>::new(), 0);
    for (at, (kind, span)) in all.iter().enumerate() {
        let closes = matches!(kind, Kind::Sign(')' | ']' | '}'));
        if let Some((before, before_span)) = all[..at].last() {
            let (gap, opened) =
                (&text[before_span.end..span.start], matches!(before, Kind::Sign('(' | '[' | '{')));
            match (gap.matches('\n').count(), before, kind) {
                (0, Kind::Comment, _) => out += gap,
                (0, _, Kind::Sign(',' | ':')) => {}
                (0, _, Kind::Comment) | (0, Kind::Sign(','), _) if !closes => {
                    out += &" ".repeat(gap.chars().count().max(1))
                }
                (0, Kind::Sign(':'), _) => out += " ",
                (0, ..) => out += if opened || closes || *kind == Kind::Sign('(') { "" } else { gap },
                (lines, ..) => {
                    level = open.last().map_or(0, |outer| outer + usize::from(!closes));
                    out += &line_end.repeat(if opened || closes { 1 } else { lines.min(2) });
                    out += &INDENT.repeat(level);
                }
            }
        }
        out += text[span.clone()].trim_end();
        match kind {
            Kind::Sign('(' | '[' | '{') => open.push(level),
            _ if closes => level = open.pop().unwrap_or(0).min(level),
            _ => {}
        }
    }
    Ok(out + line_end)
}
