//! Finds places in the manual: those that have some words, and the one that describes a topic.

use super::library::{CHAPTERS, PAGES, Spot};
use super::markdown::BlockKind;
use crate::context::help::Topic;

const MOST_RESULTS: usize = 60;
/// Where the fields of these records are described, though no heading has their names.
const HOMES: [(&str, &str); 8] = [
    ("Widget", "ui.md#widgets"),
    ("ScreenSettings", "ui.md#screens"),
    ("Transform", "scenes.md#the-inspector"),
    ("Entity", "scenes.md#the-inspector"),
    ("Atlas", "assets.md"),
    ("TileSet", "maps.md"),
    ("TileMapSettings", "maps.md"),
    ("App", "export.md"),
];

/// Every block of the pages at these links.
fn blocks_of(links: &'static [&str]) -> impl Iterator<Item = Spot> + Clone {
    links.iter().filter_map(|link| Spot::of(link)).flat_map(Spot::onwards)
}

fn everywhere() -> impl Iterator<Item = Spot> + Clone {
    CHAPTERS.iter().flat_map(|&page| Spot { page, block: 0 }.onwards())
}

fn is_heading(spot: Spot) -> bool {
    matches!(spot.block().kind, BlockKind::Heading(_))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The names that a table's row is about: each piece of code in its first cell that has any text begins with one.
fn subjects(spot: Spot) -> impl Iterator<Item = &'static str> {
    let block = spot.block();
    let cell = block
        .cells
        .iter()
        .find(|cell| !cell.is_empty())
        .filter(|_| matches!(block.kind, BlockKind::Row { .. }));
    let code = cell.into_iter().flatten().filter(|span| span.is_code);
    code.filter_map(|span| {
        words(span.text.strip_prefix("fn ").or(span.text.strip_prefix("on ")).unwrap_or(&span.text)).next()
    })
}

/// The heading that is `name`, or else the row that is about it.
fn definition(mut among: impl Iterator<Item = Spot> + Clone, name: &str) -> Option<Spot> {
    let heading = among.clone().find(|&spot| is_heading(spot) && spot.block().text == name);
    heading.or_else(|| among.find(|&spot| subjects(spot).any(|subject| subject == name)))
}

/// The first block with `name` in code within a sentence, or else in an example.
fn mention(mut among: impl Iterator<Item = Spot> + Clone, name: &str) -> Option<Spot> {
    let has = |text: &str| words(text).any(|word| word == name);
    let inline =
        among.clone().find(|spot| spot.block().cells.iter().flatten().any(|it| it.is_code && has(&it.text)));
    inline.or_else(|| {
        among.find(|spot| matches!(spot.block().kind, BlockKind::Code { .. }) && has(&spot.block().text))
    })
}

fn record(name: &str) -> Option<Spot> {
    let home = HOMES.iter().find(|(own, _)| *own == name).and_then(|(_, link)| Spot::of(link));
    home.or_else(|| definition(blocks_of(&["components.md"]), name))
        .or_else(|| definition(everywhere(), name))
}

/// `None` if the manual says nothing of it.
pub fn look_up(topic: &Topic) -> Option<Spot> {
    match topic {
        Topic::Page(link) => Spot::of(link),
        Topic::Name(name) => record(name),
        Topic::Field { record: name, field } => {
            let start = record(name)?;
            let is_whole_page = start.block == 0;
            let below = start.onwards().skip(1).take_while(move |&spot| is_whole_page || !is_heading(spot));
            definition(below.clone(), field).or_else(|| mention(below, field)).or(Some(start))
        }
        Topic::Word { word, in_material } => {
            let pages: &[&str] = match in_material {
                true => &["materials.md"],
                false => &["scripts.md", "data.md", "fields.md"],
            };
            let listed = || definition(blocks_of(&["script-reference.md"]), word).filter(|_| !in_material);
            let told = |page| definition(blocks_of(page), word).or_else(|| mention(blocks_of(page), word));
            match word.is_empty() {
                true => Spot::of(pages[0]),
                false => listed()
                    .or_else(|| pages.chunks(1).find_map(told))
                    .or_else(|| definition(everywhere(), word)),
            }
        }
        // The table of panels has a row for each, whose first link leads to the rest.
        Topic::Panel(panel) => {
            let is_own = |spot: &Spot| {
                let block = spot.block();
                let titles = super::markdown::plain(&block.cells[0]);
                matches!(block.kind, BlockKind::Row { .. })
                    && titles.split(", ").any(|title| title == panel.title())
            };
            let row = blocks_of(&["editor.md#panels"]).find(is_own)?;
            row.links(row.block()).next().or(Some(row))
        }
    }
}

/// The blocks that have every word of `query`, the best first: headings, then rows about a word, then the rest.
pub fn search(query: &str) -> Vec<Spot> {
    let query = query.trim().to_lowercase();
    let others = (0..PAGES.len()).filter(|page| !CHAPTERS.contains(page));
    let all = everywhere().chain(others.flat_map(|page| Spot { page, block: 0 }.onwards()));
    let (mut found, mut heading) = (Vec::new(), String::new());
    for spot in all {
        let text = spot.block().text.to_lowercase();
        if is_heading(spot) {
            heading.clone_from(&text);
        }
        // A word may be in the heading above, so that "health max" finds that field's row.
        let mut words = query.split_whitespace();
        if words.clone().any(|it| text.contains(it))
            && words.all(|it| text.contains(it) || heading.contains(it))
        {
            let is_subject =
                subjects(spot).any(|it| query.split_whitespace().any(|word| word.eq_ignore_ascii_case(it)));
            let ways = [text == query, is_subject, is_heading(spot), text.contains(&query), true];
            found.push((ways.iter().position(|&fits| fits), spot));
        }
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().take(MOST_RESULTS).map(|(_, spot)| spot).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::panels::Panel;

    #[test]
    fn every_panel_has_a_place_in_the_manual() {
        let lacking = Panel::ALL.iter().filter(|&&panel| look_up(&Topic::Panel(panel)).is_none());
        assert_eq!(Vec::from_iter(lacking), [&Panel::Scene; 0]);
        assert!(HOMES.iter().all(|(_, link)| Spot::of(link).is_some()));
    }
}
