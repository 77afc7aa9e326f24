//! Rules that choose a map's tiles from the cells of another, such as art from a collision map.

use glam::Vec2;
use tickloft_shared::schema::Quantity;
use tickloft_shared::schema::units::*;
use tickloft_shared::{choice, record};

/// How far from its cell a rule can look.
pub const MAX_RULE_REACH: i32 = 4;
/// The most rules in a rule set.
pub const MAX_TILE_RULES: usize = 4096;

const TILES: Quantity = Quantity::new("", 0.0, super::MAX_TILE as f64).at_most(65_536);
const NUDGE: Quantity = Quantity::new("px", -4096.0, 4096.0);
const SEED: Quantity = Quantity::new("", 0.0, 1e9);

record! {
    /// Makes a map's tiles follow another map. Tiles that are painted on it by hand take the place of the rules'.
    pub struct AutoTiles {
        /// The name of the map whose cells the rules read.
        from: String,
        /// One of the rule sets of this map's tile set.
        rules: String,
        /// Another seed gives other random choices.
        seed: u32 = 0 => SEED,
        /// Groups of rules that this map does without.
        without: Vec<String> = Vec::new(),
        /// The name of a map whose filled cells the rules leave alone.
        except: Option<String> = None,
        /// Where the patches of an imported map lay in the program that made it.
        kept_patches: Vec<KeptPatches> = Vec::new() => Quantity::ANY.at_most(MAX_TILE_RULES),
    }

    /// Says for some cells whether they are in a rule's patches.
    pub struct KeptPatches {
        /// That rule's `id`.
        rule: u32 => SEED,
        /// A character for each cell: `#` is in a patch, `.` is not, and any other leaves it to the rule's noise.
        rows: Vec<String> = Vec::new() => Quantity::ANY.at_most(16_384),
    }

    /// Rules that place the tiles of a tile set.
    pub struct RuleSet {
        /// What maps call it.
        name: String,
        /// Each cell tries them in order. An earlier rule's tiles lie over a later one's.
        rules: Vec<TileRule> = Vec::new() => Quantity::ANY.at_most(MAX_TILE_RULES),
        /// Tiles that hide all below them, so that a rule which places one squarely always stops.
        opaque: Vec<u32> = Vec::new() => TILES,
    }

    /// Places a tile in each cell whose surroundings pass its tests.
    pub struct TileRule {
        /// What the editor lists it under. A map can do without a group.
        group: String = String::new(),
        /// Rules with different ids make different random choices, which stay when rules are reordered.
        id: u32 = 0 => SEED,
        /// It is tried.
        active: bool = true,
        /// All of these must hold.
        when: Vec<CellTest> = Vec::new() => Quantity::ANY.at_most(81),
        /// It places one of these or of `stamps`, at random.
        tiles: Vec<u32> = Vec::new() => TILES,
        /// Several tiles that are placed together.
        stamps: Vec<TileStamp> = Vec::new(),
        /// The share of the fitting cells that it takes.
        chance: f64 = 1.0 => FRACTION,
        /// A cell that it takes tries no further rule.
        stops: bool = true,
        /// It is also tried mirrored left and right, with its tiles mirrored too.
        flip_x: bool = false,
        /// It is also tried mirrored top and bottom.
        flip_y: bool = false,
        /// What its tests find beyond the edge of the map.
        beyond: Beyond = Beyond::Nearest,
        /// It takes only every so many columns and rows.
        every: Vec2 = Vec2::ONE => Quantity::new("cells", 1.0, 4096.0),
        /// The column and the row that `every` counts from.
        phase: Vec2 = Vec2::ZERO => Quantity::new("cells", -4096.0, 4096.0),
        /// Shifts every second of those rows or columns by a cell.
        stagger: Stagger = Stagger::Off,
        /// It takes only the cells in patches of noise, which cover about half of the map.
        patches: Option<Patches> = None,
        /// Moves its tiles.
        offset: Vec2 = Vec2::ZERO => NUDGE,
        /// The least that its tiles are moved at random.
        jitter_min: Vec2 = Vec2::ZERO => NUDGE,
        /// The most that its tiles are moved at random.
        jitter_max: Vec2 = Vec2::ZERO => NUDGE,
        /// Of its tiles.
        opacity: f32 = 1.0 => FRACTION,
    }

    /// What a rule asks of one cell of the map that it reads.
    pub struct CellTest {
        /// In cells from the one that is tried.
        at: Vec2 = Vec2::ZERO => Quantity::new("cells", -MAX_RULE_REACH as f64, MAX_RULE_REACH as f64),
        /// The cell holds one of these. With none, any tile will do.
        is: Vec<u32> = Vec::new() => TILES,
        /// The opposite must hold.
        not: bool = false,
    }

    /// Several tiles that a rule places together.
    pub struct TileStamp {
        /// From back to front.
        tiles: Vec<StampTile> = Vec::new() => Quantity::ANY.at_most(1024),
    }

    /// One tile of a stamp.
    #[derive(Copy)]
    pub struct StampTile {
        /// Its number.
        tile: u32 => TILES,
        /// From the cell that the rule took.
        at: Vec2 = Vec2::ZERO => NUDGE,
    }

    /// Smooth noise, which gathers a rule's tiles in patches.
    #[derive(Copy)]
    pub struct Patches {
        /// Rules with one seed have the same patches.
        seed: u32 = 0 => SEED,
        /// Less gives larger patches.
        scale: f32 = 0.2 => Quantity::new("×", 0.001, 1.0),
        /// More give rougher edges.
        octaves: u32 = 2 => Quantity::new("", 1.0, 8.0),
    }
}

choice! {
    /// What a rule finds beyond the edge of the map that it reads.
    #[derive(Copy, Eq)]
    pub enum Beyond {
        /// The nearest cell of the map, as if that went on.
        Nearest,
        /// No tile.
        Empty,
        /// One tile everywhere.
        Tile {
            /// Its number.
            tile: u32 = 0 => TILES,
        },
        /// Nothing that passes any test.
        Fails,
    }

    /// Staggers the cells that a rule's `every` takes.
    #[derive(Copy, Eq)]
    pub enum Stagger {
        /// They lie in straight lines.
        Off,
        /// Every second row of them is shifted.
        Rows,
        /// Every second column of them is shifted.
        Columns,
    }
}

impl TileRule {
    /// The number of every tile that it can place.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        let stamped = self.stamps.iter().flat_map(|stamp| &stamp.tiles).map(|it| it.tile);
        self.tiles.iter().copied().chain(stamped)
    }
}

impl RuleSet {
    /// An id that none of its rules has.
    pub fn free_id(&self) -> u32 {
        self.rules.iter().map(|rule| rule.id + 1).max().unwrap_or(0)
    }
}
