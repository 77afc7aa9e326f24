//! Tries a map's rules on single cells.

use glam::{IVec2, Vec2};
use tickloft_shared::pack::{Cell, LooseTile};

use super::chance::{is_in_patch, roll};
use crate::document::{
    AutoTiles, Beyond, CellTest, MAX_RULE_REACH, RuleSet, Stagger, StampTile, TileGrid, TileMap, TileRule,
    TileSet,
};

/// A map's rules, with the maps that they read.
pub struct Tiler<'a> {
    auto: &'a AutoTiles,
    set: &'a RuleSet,
    /// Those that are active and that the map does not do without, in order.
    pub(super) rules: Vec<&'a TileRule>,
    pub(super) source: &'a TileGrid,
    pub(super) except: Option<&'a TileGrid>,
    /// What has been painted on the map by hand.
    pub(super) own: &'a TileGrid,
    pub(super) cell_size: Vec2,
}

/// The tiles of the source that one cell's rules can see, in rows.
type Window = [[Option<u32>; WINDOW_SIDE]; WINDOW_SIDE];
const WINDOW_SIDE: usize = 2 * MAX_RULE_REACH as usize + 1;

/// The first of `maps` with this name.
pub fn map_named(maps: &[TileMap], name: &str) -> Option<usize> {
    maps.iter().position(|map| map.settings.name.as_deref() == Some(name))
}

impl<'a> Tiler<'a> {
    /// For `map`, which is painted with `set` and lies among `maps`. `None` if it follows no map, or names what is missing.
    pub fn new(map: &'a TileMap, set: &'a TileSet, maps: &'a [TileMap]) -> Option<Self> {
        let auto = map.settings.auto.as_ref()?;
        let rule_set = set.rule_sets.iter().find(|rules| rules.name == auto.rules)?;
        let grid = |name: &str| Some(&maps[map_named(maps, name)?].grid);
        let is_used = |rule: &&TileRule| {
            rule.active && !auto.without.contains(&rule.group) && rule.numbers().next().is_some()
        };
        Some(Self {
            auto,
            set: rule_set,
            rules: rule_set.rules.iter().filter(is_used).collect(),
            source: grid(&auto.from)?,
            except: auto.except.as_deref().and_then(grid),
            own: &map.grid,
            cell_size: map.cells(set.size).cell_size,
        })
    }

    pub fn rules(&self) -> &[&'a TileRule] {
        &self.rules
    }

    /// The most cells between one that a rule takes and one that its tiles touch.
    pub(super) fn reach(&self) -> i32 {
        let of_rule = |rule: &&TileRule| {
            let stamped = rule.stamps.iter().flat_map(|stamp| &stamp.tiles);
            let spread = stamped.fold(Vec2::ZERO, |most, it| most.max(it.at.abs()));
            let pixels = spread + rule.offset.abs() + rule.jitter_min.abs().max(rule.jitter_max.abs());
            (pixels / self.cell_size).ceil().max_element() as i32
        };
        self.rules.iter().map(of_rule).max().unwrap_or(0)
    }

    /// Moves a window to a cell. Along a row, only its last column is new.
    pub(super) fn slide(&self, window: &mut Option<(IVec2, Window)>, cell: IVec2) {
        let is_next = window.as_ref().is_some_and(|(at, _)| *at + IVec2::X == cell);
        let (at, rows) = window.get_or_insert((cell, [[None; _]; _]));
        *at = cell;
        for (y, row) in (-MAX_RULE_REACH..).zip(rows) {
            row.rotate_left(1);
            let columns = (-MAX_RULE_REACH..).zip(row).skip(if is_next { WINDOW_SIDE - 1 } else { 0 });
            for (x, tile) in columns {
                let nearest =
                    (cell + IVec2::new(x, y)).min(self.source.size().as_ivec2() - 1).max(IVec2::ZERO);
                *tile = self.source.get(nearest.x as u32, nearest.y as u32).tile().map(|tile| tile as u32);
            }
        }
    }

    /// Whether a rule would take a cell, were it tried there and in one of its patches.
    pub fn fits(&self, rule: &TileRule, cell: IVec2) -> bool {
        let mut window = None;
        self.slide(&mut window, cell);
        window.is_some_and(|(_, window)| self.mirrorings(rule, cell, &window).next().is_some())
    }

    /// The ways in which a rule's tests hold at a cell: bit 0 is mirrored across, and bit 1 down.
    fn mirrorings(&self, rule: &TileRule, cell: IVec2, window: &Window) -> impl Iterator<Item = u32> {
        let allowed = u32::from(rule.flip_x) | u32::from(rule.flip_y) << 1;
        let holds = move |mirror: &u32| {
            rule.when.iter().all(|test| self.passes(test, rule.beyond, cell, signs(*mirror), window))
        };
        let is_drawn = move |_: &u32| {
            let luck = || roll(self.auto.seed.wrapping_add(rule.id), cell, 100);
            is_on_lattice(rule, cell) && (rule.chance >= 1.0 || f64::from(luck()) < rule.chance * 100.0)
        };
        (0..=allowed).filter(move |mirror| mirror & !allowed == 0).filter(holds).filter(is_drawn)
    }

    fn passes(&self, test: &CellTest, beyond: Beyond, cell: IVec2, signs: IVec2, window: &Window) -> bool {
        let step =
            test.at.as_ivec2().clamp(IVec2::splat(-MAX_RULE_REACH), IVec2::splat(MAX_RULE_REACH)) * signs;
        let tile = match beyond {
            _ if beyond == Beyond::Nearest || (cell + step).as_uvec2().cmplt(self.source.size()).all() => {
                window[(step.y + MAX_RULE_REACH) as usize][(step.x + MAX_RULE_REACH) as usize]
            }
            Beyond::Tile { tile } => Some(tile),
            Beyond::Fails => return false,
            Beyond::Empty | Beyond::Nearest => None,
        };
        tile.is_some_and(|tile| test.is.is_empty() || test.is.contains(&tile)) != test.not
    }

    fn is_in_patches(&self, rule: &TileRule, cell: IVec2) -> bool {
        let Some(patches) = rule.patches else { return true };
        let kept = self.auto.kept_patches.iter().find(|kept| kept.rule == rule.id);
        match kept.and_then(|kept| kept.rows.get(cell.y as usize)?.as_bytes().get(cell.x as usize)) {
            Some(b'#') => true,
            Some(b'.') => false,
            _ => is_in_patch(patches, self.auto.seed, cell),
        }
    }

    /// Hands `place` each tile that the rules give a cell, with its rule's index in [`Self::rules`].
    pub(super) fn tile(&self, cell: IVec2, window: &Window, mut place: impl FnMut(usize, LooseTile)) {
        let is_filled = |grid: &TileGrid| grid.get(cell.x as u32, cell.y as u32) != Cell::EMPTY;
        if is_filled(self.own) || self.except.is_some_and(is_filled) {
            return;
        }
        for (index, rule) in self.rules.iter().enumerate() {
            let mut is_hidden = false;
            for mirror in self.mirrorings(rule, cell, window).filter(|_| self.is_in_patches(rule, cell)) {
                let is_square = [rule.offset, rule.jitter_min, rule.jitter_max] == [Vec2::ZERO; 3];
                self.choose(rule, cell, mirror, |number, tile| {
                    is_hidden |= is_square && rule.opacity >= 1.0 && self.set.opaque.contains(&number);
                    place(index, tile);
                });
                if rule.stops {
                    return;
                }
            }
            if is_hidden {
                return;
            }
        }
    }

    fn choose(&self, rule: &TileRule, cell: IVec2, mirror: u32, mut place: impl FnMut(u32, LooseTile)) {
        let seed = self.auto.seed.wrapping_add(rule.id);
        let jitter = |axis: usize, salt: u32| {
            let [a, b] = [rule.jitter_min[axis] as i32, rule.jitter_max[axis] as i32];
            (a.min(b) + roll(seed.wrapping_add(salt), cell, a.abs_diff(b).saturating_add(1)) as i32) as f32
        };
        let nudge = rule.offset + Vec2::new(jitter(0, mirror), jitter(1, 1));
        let flips = [0, Cell::FLIP_X, Cell::FLIP_Y, Cell::FLIP_X | Cell::FLIP_Y][mirror as usize];
        let mut put = |StampTile { tile, at }: StampTile| {
            let at = cell.as_vec2() * self.cell_size + (at + nudge) * signs(mirror).as_vec2();
            let alpha = (rule.opacity * 255.0).round() as u8;
            place(tile, LooseTile { cell: Cell::new(tile, flips), at, alpha });
        };
        let count = rule.tiles.len() + rule.stamps.len();
        let chosen = roll(seed.wrapping_add(mirror), cell, count as u32) as usize;
        match rule.tiles.get(chosen) {
            Some(&tile) => put(StampTile { tile, at: Vec2::ZERO }),
            None => rule.stamps[chosen - rule.tiles.len()].tiles.iter().copied().for_each(put),
        }
    }
}

fn signs(mirror: u32) -> IVec2 {
    IVec2::new(1 - 2 * (mirror as i32 & 1), 1 - (mirror as i32 & 2))
}

/// Whether a cell is among those that a rule's `every` takes.
fn is_on_lattice(rule: &TileRule, cell: IVec2) -> bool {
    let every = rule.every.as_ivec2().max(IVec2::ONE);
    let mut from = rule.phase.as_ivec2();
    match rule.stagger {
        Stagger::Off => {}
        Stagger::Rows => from.x = -(cell.y / every.y % 2),
        Stagger::Columns => from.y = -(cell.x / every.x % 2),
    }
    cell.wrapping_sub(from) % every == IVec2::ZERO
}
