//! What each fuzz target does with its input. A panic, a hang or a huge allocation is a finding.
//!
//! Checksums are put right on the way in, and whatever is accepted is then used as the product would use it.

pub mod bytecode;
pub mod catalogue;
pub mod font;
mod games;
mod graph;
pub mod link;
pub mod material;
pub mod merge;
pub mod pack;
pub mod recording;
pub mod save;
pub mod script;
pub mod sheet;
pub mod sound;
pub mod text;

use games::{Sample, samples};
pub use games::{files, write};

/// An input's first byte picks one of these, and the second a sample game.
pub struct Target(&'static [Reader]);

struct Reader {
    seeds: fn(&Sample) -> Vec<Vec<u8>>,
    /// Says whether the input was accepted.
    read: fn(&Sample, &[u8]) -> bool,
}

impl Target {
    pub fn seeds(&self) -> Vec<Vec<u8>> {
        let mut all = Vec::new();
        for (kind, reader) in (0..).zip(self.0) {
            for (game, sample) in (0..).zip(samples()) {
                all.extend((reader.seeds)(sample).iter().map(|seed| [&[kind, game], &seed[..]].concat()));
            }
        }
        all
    }

    /// Says whether the input was accepted.
    pub fn read(&self, input: &[u8]) -> bool {
        let [kind, game, rest @ ..] = input else { return false };
        (pick(self.0, *kind).read)(pick(samples(), *game), rest)
    }
}

fn pick<T>(all: &[T], byte: u8) -> &T {
    &all[usize::from(byte) % all.len()]
}

/// Each seed after a byte that says which of a game's parts it is.
fn numbered(parts: impl Iterator<Item = Vec<u8>>) -> Vec<Vec<u8>> {
    (0..=u8::MAX).zip(parts).map(|(number, part)| [vec![number], part].concat()).collect()
}
