//! Reads a page's Markdown into a flat list of blocks. Each row of a table is a block, so that it can be gone to.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// A run of text in one style.
#[derive(Clone, Default)]
pub struct Span {
    pub text: String,
    pub is_code: bool,
    pub is_strong: bool,
    pub is_slanted: bool,
    pub link: Option<String>,
}

pub enum BlockKind {
    /// Its level, from 1.
    Heading(u8),
    /// Within `depth` lists. The first of an item has its bullet or number.
    Paragraph {
        depth: u8,
        marker: String,
    },
    Code {
        language: String,
    },
    /// With the share of the width that each column has.
    Row {
        is_header: bool,
        shares: Vec<f32>,
    },
    /// Its text describes it.
    Picture {
        link: String,
    },
}

pub struct Block {
    pub kind: BlockKind,
    /// Only a row has more than one.
    pub cells: Vec<Vec<Span>>,
    /// All of it without styles.
    pub text: String,
}

pub fn plain(spans: &[Span]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    cells: Vec<Vec<Span>>,
    spans: Vec<Span>,
    style: Span,
    /// For each open list, the next item's number if it has numbers.
    lists: Vec<Option<u64>>,
    marker: String,
    /// The language of the open code, or the link of the open picture.
    pending: String,
    table_start: usize,
}

pub fn read(text: &str) -> Vec<Block> {
    let mut reader = Reader::default();
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(tag) => reader.start(tag),
            Event::End(tag) => reader.end(tag),
            Event::Text(text) | Event::InlineHtml(text) => reader.add(&text, false),
            Event::Code(text) => reader.add(&text, true),
            Event::SoftBreak => reader.add(" ", false),
            Event::HardBreak => reader.add("\n", false),
            _ => {}
        }
    }
    reader.blocks
}

impl Reader {
    fn add(&mut self, text: &str, is_code: bool) {
        self.spans.push(Span { text: text.to_owned(), is_code, ..self.style.clone() });
    }

    fn finish(&mut self, kind: BlockKind) {
        if self.cells.is_empty() {
            self.cells.push(std::mem::take(&mut self.spans));
        }
        let cells = std::mem::take(&mut self.cells);
        let texts = cells.iter().map(|cell| plain(cell)).filter(|text| !text.is_empty());
        self.blocks.push(Block { kind, text: Vec::from_iter(texts).join("  ·  "), cells });
    }

    /// The items of a tight list have text with no paragraph round it, so this is called wherever one may end.
    fn finish_paragraph(&mut self) {
        if !self.spans.is_empty() {
            let marker = std::mem::take(&mut self.marker);
            self.finish(BlockKind::Paragraph { depth: self.lists.len() as u8, marker });
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        if matches!(tag, Tag::List(_) | Tag::CodeBlock(_) | Tag::Table(_) | Tag::Image { .. }) {
            self.finish_paragraph();
        }
        match tag {
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                let number = self.lists.last_mut().and_then(Option::as_mut);
                self.marker =
                    number.map_or("•".into(), |next| format!("{}.", std::mem::replace(next, *next + 1)));
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(text)) | Tag::Image { dest_url: text, .. } => {
                self.pending = text.into_string()
            }
            Tag::Table(_) => self.table_start = self.blocks.len(),
            Tag::Strong => self.style.is_strong = true,
            Tag::Emphasis => self.style.is_slanted = true,
            Tag::Link { dest_url, .. } => self.style.link = Some(dest_url.into_string()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::Item => self.finish_paragraph(),
            TagEnd::Heading(level) => self.finish(BlockKind::Heading(level as u8)),
            TagEnd::List(_) => _ = self.lists.pop(),
            TagEnd::CodeBlock | TagEnd::Image => {
                let text = std::mem::take(&mut self.pending);
                self.finish(match tag {
                    TagEnd::Image => BlockKind::Picture { link: text },
                    _ => BlockKind::Code { language: text },
                });
            }
            TagEnd::TableCell => self.cells.push(std::mem::take(&mut self.spans)),
            TagEnd::TableHead | TagEnd::TableRow => {
                self.finish(BlockKind::Row { is_header: tag == TagEnd::TableHead, shares: Vec::new() })
            }
            TagEnd::Table => share_columns(&mut self.blocks[self.table_start..]),
            TagEnd::Strong => self.style.is_strong = false,
            TagEnd::Emphasis => self.style.is_slanted = false,
            TagEnd::Link => self.style.link = None,
            _ => {}
        }
    }
}

/// Gives each column room for its longest word, and more the more text it has.
fn share_columns(rows: &mut [Block]) {
    let weight = |column: usize| {
        let texts = Vec::from_iter(rows.iter().filter_map(|row| Some(plain(row.cells.get(column)?))));
        let word = texts.iter().flat_map(|text| text.split(' ')).map(|word| word.chars().count()).max();
        let mean = texts.iter().map(|text| text.chars().count()).sum::<usize>() as f32 / texts.len() as f32;
        (word.unwrap_or(0).min(24) as f32 * 1.15).max(mean.min(120.0).powf(0.85)) + 3.0
    };
    let weights = Vec::from_iter((0..rows.first().map_or(0, |row| row.cells.len())).map(weight));
    let total: f32 = weights.iter().sum();
    for row in rows {
        if let BlockKind::Row { shares, .. } = &mut row.kind {
            *shares = weights.iter().map(|weight| weight / total).collect();
        }
    }
}
