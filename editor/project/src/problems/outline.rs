//! Where each part of a file is written. It is kept with the text, so that placing a problem needs no second parse.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

/// One step down from a value to a part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Field(&'static str),
    Key(String),
    Index(usize),
}

/// A text's tree as a flat list: the root first, and each part's children together. Empty for a text that is not RON.
#[derive(Debug, Default)]
pub struct Outline(pub(crate) Vec<Part>);

#[derive(Debug)]
pub(crate) struct Part {
    /// The hash of its field's name or its key.
    pub key: u64,
    pub line: u32,
    /// The limit on a file's size keeps offsets within 32 bits.
    pub span: Range<u32>,
    pub parts: Range<u32>,
}

impl Outline {
    /// The line and the byte range of the part that `steps` lead to, or of its deepest ancestor that is in the text.
    pub fn follow(&self, steps: &[Step]) -> Option<(u32, Range<usize>)> {
        let wide = |range: &Range<u32>| range.start as usize..range.end as usize;
        let mut part = self.0.first()?;
        for step in steps {
            let parts = &self.0[wide(&part.parts)];
            let named = |name: &str| {
                let key = xxh3_64(name.as_bytes());
                parts.iter().find(|part| part.key == key)
            };
            let next = match step {
                Step::Field(name) => named(name),
                Step::Key(name) => named(name),
                Step::Index(at) => parts.get(*at),
            };
            let Some(next) = next else { break };
            part = next;
        }
        Some((part.line, wide(&part.span)))
    }
}
