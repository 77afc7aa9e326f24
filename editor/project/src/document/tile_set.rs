//! Tile sets. Paths are from the project's folder.

use std::collections::BTreeMap;

use glam::Vec2;
use tickloft_shared::game::TileShape;
pub use tickloft_shared::pack::Joins;
use tickloft_shared::pack::{Compression, Filter, HalfSize, TerrainSet, TerrainTile, TileFit};
use tickloft_shared::schema::Quantity;
use tickloft_shared::schema::units::*;
use tickloft_shared::{Color, record};

use super::art::{EXTENT, MANY, PIVOT, PIXELS};
use super::{Clip, ClipName, FrameName};

/// The highest number that a tile can have.
pub const MAX_TILE: u32 = 65_535;
/// The most terrains in a tile set.
pub const MAX_TERRAINS: usize = 255;

record! {
    /// The tiles that a map is painted with, numbered from 0: the cells of `image`, and then `frames`.
    pub struct TileSet {
        /// An image to cut into tiles. Each is also a frame, named as in "ground/3".
        image: Option<String> = None,
        /// Of one tile, and of a map's cells unless the map sets another.
        size: Vec2 = Vec2::splat(16.0) => Quantity::new("px", 1.0, 4096.0),
        /// Before the image's first column and first row.
        margin: u32 = 0 => PIXELS,
        /// Between the image's tiles.
        spacing: u32 = 0 => PIXELS,
        /// How the image is sampled.
        filter: Filter = Filter::Nearest,
        /// How its pages lie in GPU memory.
        compression: Compression = Compression::Lossless,
        /// When its tiles have half as many pixels along each side. They are drawn as large as ever.
        half_size: HalfSize = HalfSize::Never,
        /// How a tile meets a cell of another size.
        fit: TileFit = TileFit::Natural,
        /// Tiles that are frames of an atlas.
        frames: Vec<FrameName> = Vec::new() => MANY,
        /// Of tiles that set none. It blocks only in a map that is `solid`.
        shape: TileShape = TileShape::Solid,
        /// How its tiles grip rigid bodies. 0 is ice.
        friction: f32 = 0.6 => FRICTION,
        /// The share of their speed that rigid bodies keep off its tiles.
        bounce: f32 = 0.0 => FRACTION,
        /// Kinds of ground that the editor and scripts paint with, choosing the tiles that join up.
        terrains: Vec<Terrain> = Vec::new() => Quantity::ANY.at_most(MAX_TERRAINS),
        /// What is set for single tiles.
        tiles: Vec<TileSettings> = Vec::new() => MANY,
        /// Rules that place its tiles in a map by the cells of another.
        rule_sets: Vec<super::RuleSet> = Vec::new() => Quantity::ANY.at_most(256),
        /// Flipbooks for its tiles, as an atlas has them.
        clips: Vec<Clip> = Vec::new() => MANY,
    }

    /// What is set for one tile.
    pub struct TileSettings {
        /// Its number.
        tile: u32 => Quantity::new("", 0.0, MAX_TILE as f64),
        /// An image of its own, for a number beyond the set's cells and frames. It is a frame too.
        image: Option<String> = None,
        /// The part of that image that it shows.
        region: Option<TileRegion> = None,
        /// The part of its cell that it blocks.
        shape: Option<TileShape> = None,
        /// In place of the set's.
        friction: Option<f32> = None => FRICTION,
        /// In place of the set's.
        bounce: Option<f32> = None => FRACTION,
        /// Plays in place of its picture.
        clip: Option<ClipName> = None,
        /// Moves its picture.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// The terrain in each ninth of it, in rows from the top left: a place in `terrains` from 1, or 0.
        terrain: Vec<u32> = Vec::new() => Quantity::new("", 0.0, MAX_TERRAINS as f64).at_most(9),
        /// How often a terrain brush picks it, against other tiles that fit as well.
        chance: f32 = 1.0 => FACTOR,
    }

    /// A part of an image. What reaches past the image's edge is clear.
    #[derive(Copy)]
    pub struct TileRegion {
        /// Its top left corner.
        at: Vec2 = Vec2::ZERO => PIXELS,
        /// Width and height.
        size: Vec2 = Vec2::splat(16.0) => EXTENT,
        /// For sprites that show it, as a share of its size.
        pivot: Vec2 = Vec2::splat(0.5) => PIVOT,
    }

    /// A kind of ground.
    pub struct Terrain {
        /// What the editor and scripts call it.
        name: String,
        /// What the editor marks it with.
        color: Color = Color::rgb(0x4fc46a),
        /// Where its tiles must agree with their neighbours.
        joins: Joins = Joins::Both,
    }
}

impl TileSet {
    /// The name of the frame that a cell of a set's image, or a tile's own image, makes.
    pub fn frame_name(set: &str, tile: u32) -> String {
        format!("{set}/{tile}")
    }

    /// The tile set in a frame's or a clip's name of the form `SET/NUMBER`.
    pub fn owner_of(frame: &str) -> Option<&str> {
        frame.rsplit_once('/').filter(|(_, tile)| tile.parse::<u32>().is_ok()).map(|(set, _)| set)
    }

    /// What painting with its terrains needs to know.
    pub fn terrain_set(&self) -> TerrainSet {
        let marked = self.tiles.iter().filter_map(|&TileSettings { tile, ref terrain, chance, .. }| {
            Some((tile, TerrainTile { tile, marks: terrain.as_slice().try_into().ok()?, chance }))
        });
        TerrainSet {
            joins: self.terrains.iter().map(|terrain| terrain.joins).collect(),
            tiles: BTreeMap::from_iter(marked).into_values().collect(),
        }
    }

    pub fn tile(&self, tile: u32) -> Option<&TileSettings> {
        self.tiles.iter().find(|settings| settings.tile == tile)
    }

    /// Changes what is set for a tile. The list stays in order, and free of tiles that set nothing.
    pub fn change_tile(&mut self, tile: u32, change: impl FnOnce(&mut TileSettings)) {
        let plain = TileSettings { tile, ..TileSettings::default() };
        let at = self.tiles.iter().rposition(|settings| settings.tile == tile).unwrap_or_else(|| {
            let at = self.tiles.iter().rposition(|settings| settings.tile < tile).map_or(0, |at| at + 1);
            self.tiles.insert(at, plain.clone());
            at
        });
        change(&mut self.tiles[at]);
        if self.tiles[at] == plain {
            self.tiles.remove(at);
        }
    }
}
