//! Where each part of a file is written. It is kept with the text, so that placing a problem needs no second parse.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::node::{Kind, Node, Step};

/// The root is first, and each part's own parts lie together. It is empty for a text that is not RON.
#[derive(Debug, Default)]
pub struct Outline(Vec<Part>);

#[derive(Debug)]
struct Part {
    /// The hash of its field's name or its key.
    key: u64,
    line: u32,
    /// The limit on a file's size keeps offsets within 32 bits.
    span: Range<u32>,
    parts: Range<u32>,
}

impl Outline {
    pub fn of(root: &Node) -> Self {
        let mut outline = Self(vec![Part::new("", root)]);
        outline.add_parts(0, root);
        outline.0.shrink_to_fit();
        outline
    }

    fn add_parts(&mut self, owner: usize, node: &Node) {
        let Kind::Group(group) = &node.kind else { return };
        let first = self.0.len();
        self.0.extend(group.items.iter().map(|item| Part::new(&item.key, &item.node)));
        self.0[owner].parts = first as u32..self.0.len() as u32;
        group.items.iter().zip(first..).for_each(|(item, at)| self.add_parts(at, &item.node));
    }

    /// The line and the bytes of the part that `steps` lead to, or of the last on the way that was written.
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

impl Part {
    fn new(key: &str, node: &Node) -> Self {
        let span = node.span.start as u32..node.span.end as u32;
        Self { key: xxh3_64(key.as_bytes()), line: node.line, span, parts: 0..0 }
    }
}
