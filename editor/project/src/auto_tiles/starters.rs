//! First rules for a rule set, made from a terrain so that art follows a collision map at once.

use glam::Vec2;

use crate::document::{CellTest, Joins, RuleSet, TileRule, TileSet, TileSettings};

/// What a tile with these marks asks of the cells round it.
fn tests(marks: &[u32], terrain: u32) -> Vec<CellTest> {
    let has = |ninth: usize| marks[ninth] == terrain;
    // A corner matters only where it is missing between two sides that are there.
    let matters = |&ninth: &usize| {
        let (column, row) = (ninth % 3, ninth / 3);
        column == 1 || row == 1 || (!has(ninth) && has(3 + column) && has(row * 3 + 1))
    };
    let test = |ninth: usize| CellTest {
        at: Vec2::new((ninth % 3) as f32, (ninth / 3) as f32) - 1.0,
        is: Vec::new(),
        not: !has(ninth),
    };
    (0..9).filter(matters).map(test).collect()
}

/// Rules that give every filled cell the tile that a brush of the set's first terrain would. With no terrain that
/// joins by its sides, one rule that gives it the first tile.
pub fn starting_rules(set: &TileSet, name: String) -> RuleSet {
    let first = (1..).zip(&set.terrains).find(|(_, terrain)| terrain.joins != Joins::Corners);
    let (terrain, joins) = first.map_or((u32::MAX, Joins::Both), |(number, it)| (number, it.joins));
    let is_used =
        |tile: &&TileSettings| tile.terrain.len() == 9 && tile.terrain[4] == terrain && tile.chance > 0.0;
    let asks = |tile: &TileSettings| {
        let mut all = tests(&tile.terrain, terrain);
        all.retain(|test| joins == Joins::Both || test.at.x * test.at.y == 0.0);
        all
    };
    let mut tiles: Vec<_> = set.tiles.iter().filter(is_used).map(|tile| (asks(tile), tile)).collect();
    tiles.sort_by(|a, b| b.0.len().cmp(&a.0.len()).then(a.1.chance.total_cmp(&b.1.chance)));
    let rule = |(at, (when, tile)): (usize, &(Vec<CellTest>, &TileSettings))| {
        // Of the cells that come this far, it takes its share among the tiles that fit as well.
        let rivals: f32 = tiles[at..].iter().filter(|it| it.0 == *when).map(|it| it.1.chance).sum();
        let chance = f64::from(tile.chance / rivals * 100.0).ceil().min(100.0) / 100.0;
        TileRule { id: at as u32, when: when.clone(), tiles: vec![tile.tile], chance, ..TileRule::default() }
    };
    let mut rules: Vec<_> = tiles.iter().enumerate().map(rule).collect();
    let inner = tiles.iter().rfind(|it| it.0.iter().all(|test| !test.not)).map_or(0, |it| it.1.tile);
    let id = rules.len() as u32;
    rules.push(TileRule { id, when: vec![CellTest::default()], tiles: vec![inner], ..TileRule::default() });
    RuleSet { name, rules, opaque: Vec::new() }
}
