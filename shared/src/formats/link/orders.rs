//! What a studio tells a player, and the pack's sections, which travel both ways.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{LinkError, Message};
use crate::formats::pack::{MAX_SECTIONS, PackError, Section, SectionId};
use crate::formats::replay::Tweak;

/// The most bytes of sections that one connection may have waiting.
const MOST_ARRIVING: usize = 512 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Pause(bool),
    /// Pauses, and runs one step.
    Step,
    /// Starts the scene of this name.
    Go(String),
    Overlay(OverlayLevel),
    /// Changes the game, and records that. The studio's view of the game is a little old, so it names an entity by
    /// its `serial`, and the player works out the tweak's owner.
    Set {
        tweak: Tweak,
        serial: Option<u32>,
    },
}

/// What the game does once it has a new pack. Either way, a new run begins with the scene that it was in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resume {
    #[default]
    Restart,
    /// Plays the input that the scene has had so far, as fast as it can.
    Replay,
}

/// Each level adds to the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum OverlayLevel {
    #[default]
    Off,
    Fps,
    /// The 1% low and the last ten seconds.
    Graph,
    /// CPU and GPU time, draw calls, the fullest pools and allocations.
    Full,
}

impl OverlayLevel {
    pub const ALL: [Self; 4] = [Self::Off, Self::Fps, Self::Graph, Self::Full];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Fps => "fps",
            Self::Graph => "graph",
            Self::Full => "full",
        }
    }

    pub const fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

impl std::str::FromStr for OverlayLevel {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(name));
        found.ok_or("choose from off, fps, graph and full")
    }
}

/// A section travels block by block, so that frames and pings pass in between.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece<'a> {
    pub of: SectionId,
    pub bytes: Cow<'a, [u8]>,
    pub last: bool,
}

impl Section {
    /// The piece with a block, and the number of the next block, if there is one.
    pub fn piece(&self, block: usize) -> Result<(Message<'static>, Option<usize>), PackError> {
        let (bytes, last) = (self.read_block(block, &mut [0; _])?.to_vec(), block + 1 >= self.blocks());
        Ok((Message::Piece(Piece { of: self.id(), bytes: bytes.into(), last }), (!last).then_some(block + 1)))
    }
}

/// Puts one connection's pieces together. Memory grows only by the bytes that have come.
#[derive(Default)]
pub struct Arrivals {
    partial: Vec<u8>,
    partial_of: Option<SectionId>,
    whole: HashMap<SectionId, Section>,
    bytes: usize,
}

impl Arrivals {
    pub fn add(&mut self, piece: &Piece) -> Result<(), LinkError> {
        self.bytes += piece.bytes.len();
        if self.bytes > MOST_ARRIVING || self.whole.len() >= MAX_SECTIONS {
            return Err(LinkError::TooLong(self.bytes));
        }
        // A sender gives up a section that it cannot read to its end.
        if self.partial_of.replace(piece.of) != Some(piece.of) {
            self.partial.clear();
        }
        self.partial.extend_from_slice(&piece.bytes);
        if piece.last {
            let section = Section::new(piece.of.kind, std::mem::take(&mut self.partial));
            if section.id() != piece.of {
                return Err(LinkError::Garbled);
            }
            self.whole.insert(piece.of, section);
        }
        Ok(())
    }

    /// The sections that are whole.
    pub fn take(&mut self) -> HashMap<SectionId, Section> {
        self.bytes = self.partial.len();
        std::mem::take(&mut self.whole)
    }
}

/// The sections with these ids, if all are there.
pub fn gather(ids: &[SectionId], library: &HashMap<SectionId, Section>) -> Option<Vec<Section>> {
    ids.iter().map(|id| library.get(id).cloned()).collect()
}
