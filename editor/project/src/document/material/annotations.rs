//! Reads a material's comments, which hold its documentation and annotations such as `@range(0, 1)`.

use std::ops::Range;

use tickloft_shaders::Token;
use tickloft_shared::hints::did_you_mean;

use super::MaterialFlaw;

const KNOWN: [&str; 5] = ["blend", "frame", "range", "reach", "unlit"];

pub(super) struct Annotation<'a> {
    pub name: &'a str,
    /// What stands between its brackets, trimmed, and where that starts.
    pub argument: &'a str,
    pub argument_start: usize,
    pub span: Range<usize>,
}

impl Annotation<'_> {
    pub fn flaw(&self, message: impl Into<String>, help: &str) -> MaterialFlaw {
        MaterialFlaw::new(self.span.clone(), message).help(help.to_owned())
    }
}

/// What some comments say.
#[derive(Default)]
pub(super) struct Comments<'a> {
    /// Their words without the annotations, in one line.
    pub doc: String,
    pub annotations: Vec<Annotation<'a>>,
}

impl<'a> Comments<'a> {
    /// Any other word after an `@`, such as an author's address, is part of the documentation.
    pub fn add(&mut self, comment: Token<'a>, flaws: &mut Vec<MaterialFlaw>) {
        let text = comment.text;
        let (mut doc, mut at) = (String::new(), text.len() - text.trim_start_matches(['/', '!']).len());
        while let Some(sign) = text[at..].find('@').map(|found| at + found) {
            doc += &text[at..sign];
            let word = &text[sign + 1..];
            let name = &word[..word.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(word.len())];
            at = sign + 1 + name.len();
            let stands_alone = !text[..sign].ends_with(char::is_alphanumeric);
            let has_argument = text[at..].starts_with('(');
            if !(stands_alone && KNOWN.contains(&name)) {
                let near = (stands_alone && has_argument).then(|| did_you_mean(name, KNOWN)).flatten();
                let span = comment.start + sign..comment.start + at;
                let flaw = |near| MaterialFlaw::new(span, format!("there is no `@{name}`")).help(near);
                flaws.extend(near.map(flaw));
                doc += &text[sign..at];
                continue;
            }
            let mut inside = at..at;
            if has_argument {
                inside = at + 1..closing_bracket(&text[at..]).map_or(text.len(), |found| at + found);
                at = text.len().min(inside.end + 1);
            }
            let argument = text[inside.clone()].trim_start();
            self.annotations.push(Annotation {
                name,
                argument: argument.trim_end(),
                argument_start: comment.start + inside.end - argument.len(),
                span: comment.start + sign..comment.start + at,
            });
        }
        for word in (doc + &text[at..]).split_whitespace() {
            self.doc.extend([if self.doc.is_empty() { "" } else { " " }, word]);
        }
    }
}

/// The first one that is not within quotes.
fn closing_bracket(text: &str) -> Option<usize> {
    let mut quoted = false;
    text.find(|c| {
        quoted ^= c == '"';
        c == ')' && !quoted
    })
}
