//! The pages that are built into the studio, and where their links lead.

use std::sync::LazyLock;

use super::markdown::{self, Block, BlockKind};

/// Each file by its path in the repository. `build.rs` lists them.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/manual.rs"));
/// Links in the editor's own code start from here.
const BASE: &str = "docs/";
/// The manual's list of its own pages.
pub const CONTENTS: &str = "../README.md#manual";

pub static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
    let texts = FILES.iter().filter(|(path, _)| path.ends_with(".md"));
    texts
        .map(|&(path, bytes)| Page { path, blocks: markdown::read(&String::from_utf8_lossy(bytes)) })
        .collect()
});

/// The manual's own pages in the order of its contents. Any that those leave out come last.
pub static CHAPTERS: LazyLock<Vec<usize>> = LazyLock::new(|| {
    let contents = Spot::of(CONTENTS).unwrap_or_default();
    let listed =
        Vec::from_iter(contents.page().blocks[contents.block..].iter().flat_map(|it| contents.links(it)));
    let mut own = Vec::from_iter((0..PAGES.len()).filter(|&page| PAGES[page].path.starts_with(BASE)));
    own.sort_by_key(|&page| listed.iter().position(|spot| spot.page == page).unwrap_or(usize::MAX));
    own
});

pub struct Page {
    pub path: &'static str,
    pub blocks: Vec<Block>,
}

/// A block of a page, by their indices.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Spot {
    pub page: usize,
    pub block: usize,
}

/// The path that a relative link leads to, from the file at `from`.
fn resolve(from: &str, link: &str) -> String {
    let mut parts = Vec::from_iter(from.split('/'));
    if !link.is_empty() {
        parts.pop();
    }
    for part in link.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." { _ = parts.pop() } else { parts.push(part) }
    }
    parts.join("/")
}

/// A heading as links name it.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&letter| letter.is_alphanumeric() || " -_".contains(letter));
    kept.map(|letter| if letter == ' ' { '-' } else { letter }).collect::<String>().to_lowercase()
}

/// Where a link in the file at `from` leads, if that is in the manual. A folder stands for its README.
pub fn follow(from: &str, link: &str) -> Option<Spot> {
    let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
    let path = resolve(from, file);
    let page = PAGES
        .iter()
        .position(|page| page.path == path || page.path.strip_suffix("/README.md") == Some(&path))?;
    let named =
        |name: &str, skipped| PAGES[page].headings().filter(|(.., text)| anchor(text) == name).nth(skipped);
    // The second heading of one name is `name-1`.
    let repeated = || fragment.rsplit_once('-').and_then(|(name, count)| named(name, count.parse().ok()?));
    let block = if fragment.is_empty() { 0 } else { named(fragment, 0).or_else(repeated)?.0 };
    Some(Spot { page, block })
}

impl Page {
    pub fn title(&self) -> &str {
        self.headings().next().map_or(self.path, |(.., text)| text)
    }

    /// Each with its index among the blocks, and its level.
    pub fn headings(&self) -> impl Iterator<Item = (usize, u8, &str)> {
        self.blocks.iter().enumerate().filter_map(|(at, block)| match block.kind {
            BlockKind::Heading(level) => Some((at, level, block.text.as_str())),
            _ => None,
        })
    }

    /// The bytes of a picture that it shows.
    pub fn picture(&self, link: &str) -> Option<&'static [u8]> {
        let path = resolve(self.path, link);
        FILES.iter().find(|(own, _)| *own == path).map(|&(_, bytes)| bytes)
    }
}

impl Spot {
    /// Where a link leads from the manual's own folder.
    pub fn of(link: &str) -> Option<Self> {
        follow(BASE, link)
    }

    pub fn page(self) -> &'static Page {
        &PAGES[self.page]
    }

    pub fn block(self) -> &'static Block {
        &self.page().blocks[self.block]
    }

    /// This and each block after it on its page.
    pub fn onwards(self) -> impl Iterator<Item = Self> + Clone {
        (self.block..self.page().blocks.len()).map(move |block| Self { block, ..self })
    }

    /// Where the links of a block of its page lead.
    pub fn links(self, block: &Block) -> impl Iterator<Item = Self> {
        block.cells.iter().flatten().filter_map(move |span| follow(self.page().path, span.link.as_ref()?))
    }

    /// Such as "Scripts › Types".
    pub fn trail(self) -> String {
        let page = self.page();
        match page.headings().skip(1).take_while(|(at, ..)| *at <= self.block).last() {
            Some((.., heading)) => format!("{} › {heading}", page.title()),
            None => page.title().to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_to_a_page_leads_to_its_heading_and_every_picture_is_there() {
        let mut broken = Vec::new();
        for page in CHAPTERS.iter().map(|&page| &PAGES[page]) {
            for block in &page.blocks {
                let links = block.cells.iter().flatten().filter_map(|span| span.link.as_ref());
                let own = links
                    .filter(|link| link.starts_with('#') || (link.contains(".md") && !link.contains("://")));
                broken.extend(
                    own.filter(|link| follow(page.path, link).is_none()).map(|link| (page.path, link)),
                );
                if let BlockKind::Picture { link } = &block.kind {
                    broken.extend(page.picture(link).is_none().then_some((page.path, link)));
                }
            }
        }
        assert!(broken.is_empty() && CHAPTERS.len() > 30, "{broken:#?}");
    }
}
