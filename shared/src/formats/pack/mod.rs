//! The pack: a baked game, which is all that a player reads.
//!
//! A pack is a list of [`Section`]s, each with the hash of its content, so that a re-bake and a reload
//! touch only what changed. A player reads the tables at its start, and each other section when it is needed.
//! Nothing uses a pack before [`Pack::validate`] has accepted it.

mod art;
mod cell_grid;
mod container;
mod debug_map;
mod deferred;
mod entities;
mod fields;
mod glyphs;
mod lettering;
mod locale;
mod material;
mod names;
mod nesting;
mod open;
mod page;
mod parts;
mod polygons;
mod rig;
mod rig_structure;
mod section;
mod sound;
mod source;
mod terrains;
mod tile_layout;
mod tiles;
mod timeline;
mod ui;
mod validate;
mod verify_scripts;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fmt, io};

pub use art::*;
pub use cell_grid::CellGrid;
pub use container::MAX_SECTIONS;
pub use debug_map::*;
pub use deferred::Deferred;
pub use entities::*;
pub use fields::{FieldSpec, Writes};
pub use glyphs::{GlyphId, GlyphPicture, GlyphSet, Glyphs, shaping_section};
pub use lettering::*;
pub use locale::*;
pub use material::*;
pub use names::{Dimension, Member, ValueNames};
pub use nesting::decode_nested;
pub use page::*;
pub use polygons::{MAX_PIECE_CORNERS, SplitPolygon, polygons_of};
pub use rig::*;
pub use rig_structure::{PoseStep, RigSize, rig_sizes};
pub use section::{BlockBuffer, Section, SectionId, SectionKind, SectionReader};
use serde::{Deserialize, Serialize};
pub use sound::*;
pub use source::Source;
pub use terrains::*;
pub use tile_layout::*;
pub use tiles::*;
pub use timeline::{MAX_PLAYING_TRACKS, Timeline, name_key};
pub use ui::*;

use crate::formats::bytecode::Scripts;
use crate::formats::header::Format;
use crate::game::{Effect, Settings};
use crate::ids::{RefKind, Tags};

#[derive(Clone, Debug, PartialEq)]
pub struct Pack {
    pub header: Arc<Header>,
    pub art: Arc<Art>,
    pub prefabs: Arc<Vec<Prefab>>,
    pub scripts: Arc<Scripts>,
    pub scenes: Vec<Arc<Scene>>,
    pub pages: Vec<Arc<Page>>,
    pub sounds: Vec<Arc<Sound>>,
    pub materials: Vec<Arc<Material>>,
    /// A pack from [`Pack::open`] has this, and only outlines of its scenes, prefabs and programs: little more than their
    /// names. [`Pack::for_scene`] reads those of one scene.
    pub deferred: Option<Arc<Deferred>>,
}

/// What holds for the whole game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub settings: Settings,
    pub tags: Vec<String>,
    pub signals: Vec<String>,
    /// The Rust plugins that a player needs to run it.
    pub plugins: Vec<String>,
    /// Tells the game's save from other games' on a desktop.
    pub save_id: String,
    /// For the values that outlast a scene and have to do with a script's enum or table.
    pub value_names: Vec<ValueNames>,
    /// The components' fields that scripts and rules name.
    pub fields: Vec<FieldSpec>,
    /// The sets of tags whose words are keys, in the order of those.
    pub wide_tag_sets: Vec<Tags>,
    /// The terrains of all tile sets. Two sets may share a name.
    pub terrains: Vec<String>,
    /// The polygons of colliders and tiles, each under its [`SplitPolygon::key`].
    pub polygons: BTreeMap<u64, SplitPolygon>,
}

/// The tables that describe pictures. Their pixels are in the pages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Art {
    /// Starts with the [`builtin`] frames.
    pub frames: Vec<Frame>,
    pub clips: Vec<Clip>,
    pub effects: Vec<Effect>,
    pub timelines: Vec<Timeline>,
    pub tile_sets: Vec<TileSet>,
    pub graphs: Vec<crate::game::Graph>,
    pub ui: Ui,
    pub rigs: RigTable,
}

impl Art {
    /// How far any of a map's tiles can reach past its cell.
    pub fn overhang(&self, map: &TileMap) -> f32 {
        let reaches = self.tile_sets[map.tile_set.index()].tiles.iter().flat_map(|tile| {
            let clip =
                tile.clip.iter().flat_map(|clip| &self.clips[clip.index()].frames).map(|step| step.frame);
            clip.chain(tile.frame)
                .map(|frame| self.frames[frame.index()].size.max_element() + tile.offset.abs().max_element())
        });
        // The corners of a picture that is turned by 60° stand out.
        let turned = if map.layout.is_hexagonal() { 1.25 } else { 1.0 };
        reaches.fold(0.0, |most, reach| (turned * reach - map.cell_size.min_element()).max(most))
    }
}

impl Pack {
    pub fn settings(&self) -> &Settings {
        &self.header.settings
    }

    /// How many of `kind` it has.
    pub fn count(&self, kind: RefKind) -> usize {
        let settings = self.settings();
        match kind {
            RefKind::Frame => self.art.frames.len(),
            RefKind::Clip => self.art.clips.len(),
            RefKind::Effect => self.art.effects.len(),
            RefKind::Timeline => self.art.timelines.len(),
            RefKind::TileSet => self.art.tile_sets.len(),
            RefKind::Graph => self.art.graphs.len(),
            RefKind::Prefab => self.prefabs.len(),
            RefKind::Scene => self.scenes.len(),
            RefKind::Tag => self.header.tags.len(),
            RefKind::Signal => self.header.signals.len(),
            RefKind::Layer => settings.layers.len(),
            RefKind::CollisionLayer => settings.collision_layers.len(),
            RefKind::Action => settings.actions.len(),
            RefKind::Axis => settings.axes.len(),
            RefKind::Value => settings.values.len(),
            RefKind::Item => settings.items.len(),
            RefKind::Screen => self.art.ui.screens.len(),
            RefKind::Style => settings.styles.len(),
            RefKind::Text => self.art.ui.texts.len(),
            RefKind::Sound => self.sounds.len(),
            RefKind::Bus => settings.buses.len(),
            RefKind::Script => self.scripts.programs.len(),
            RefKind::Field => self.header.fields.len(),
            RefKind::Terrain => self.header.terrains.len(),
            RefKind::Material => self.materials.len(),
            RefKind::Rig => self.art.rigs.rigs.len(),
            RefKind::RigClip | RefKind::Bone | RefKind::Skin | RefKind::RigLayer => {
                self.art.rigs.names(kind).len()
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PackError {
    NotAPack,
    /// Baked for another format version than this player reads.
    Version(u32),
    /// The system gave an error.
    Unreadable(String),
    /// Cut short, or changed since it was written.
    Damaged(String),
    /// Whole, but what it says cannot be played.
    Invalid(String),
}

impl fmt::Display for PackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAPack => write!(f, "this is not a Tickloft pack; make one with `tickloft export pack`"),
            Self::Version(found) => {
                write!(f, "{}; export the game again with the matching studio", Format::PACK.refusal(*found))
            }
            Self::Unreadable(why) => write!(f, "the pack cannot be read ({why})"),
            Self::Damaged(why) => write!(f, "the pack is damaged ({why}); export the game again"),
            Self::Invalid(why) => write!(f, "the pack cannot be played: {why}"),
        }
    }
}

impl std::error::Error for PackError {}

impl From<PackError> for io::Error {
    fn from(error: PackError) -> Self {
        Self::other(error)
    }
}

impl From<io::Error> for PackError {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::Unreadable(error.to_string()))
    }
}
