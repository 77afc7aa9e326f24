//! Merges a tile map's cells and its size. A cell is known by its place from the map's top left corner.

use glam::UVec2;
use tickloft_shared::pack::Cell;

use super::version::Part;
use super::{BASE, OURS, THEIRS, three_way};
use crate::Catalog;
use crate::document::{MAX_SCENE_CELLS, TileGrid};
use crate::ron::Reader;
use crate::ron::tile_rows::{print_row, read_grid};

pub enum Grid {
    /// The text of `size` and of each row, and the cells that both sides painted differently.
    Merged { size: String, rows: Vec<String>, conflict: Option<String> },
    /// The two sides' cells cannot be merged, for this reason.
    Contested(&'static str),
}

impl Grid {
    pub fn conflict(&self) -> Option<&str> {
        match self {
            Self::Merged { conflict, .. } => conflict.as_deref(),
            Self::Contested(why) => Some(why),
        }
    }
}

/// None unless both sides changed the map's tiles or its size.
pub fn merge(maps: [Part; 3], winner: usize) -> Option<Grid> {
    let changed = |side: usize, field: &str| {
        let content = |side: usize| maps[side].field(field).map(Part::content);
        content(side) != content(BASE)
    };
    let sides = [OURS, THEIRS];
    sides
        .iter()
        .all(|&side| ["size", "rows", "loose"].iter().any(|field| changed(side, field)))
        .then_some(())?;
    let is_same = |field: &&str| {
        maps[OURS].field(field).map(Part::content) == maps[THEIRS].field(field).map(Part::content)
    };
    if ["size", "rows", "loose", "offset"].iter().all(is_same) {
        return None;
    }
    // Growing or cropping a map at its left or top moves its corner, and with it the place of every cell.
    if sides.iter().any(|&side| changed(side, "offset")) {
        return Some(Grid::Contested(
            "one branch moved the map's corner and its cells, and the other painted it",
        ));
    }
    Some(by_cell(maps, winner).unwrap_or_else(Grid::Contested))
}

fn read(map: Part, catalog: &Catalog) -> Result<TileGrid, &'static str> {
    let mut reader = Reader::new("", &map.version.text, catalog);
    let grid = read_grid(&mut reader, map.node, MAX_SCENE_CELLS);
    reader.problems.is_empty().then_some(grid).ok_or("both branches painted it, and one version has errors")
}

fn by_cell(maps: [Part; 3], winner: usize) -> Result<Grid, &'static str> {
    let catalog = Catalog::default();
    let grids = [read(maps[BASE], &catalog)?, read(maps[OURS], &catalog)?, read(maps[THEIRS], &catalog)?];
    let sizes = grids.each_ref().map(TileGrid::size);
    let size = three_way(sizes.map(|size| size.x)).zip(three_way(sizes.map(|size| size.y))).map(UVec2::from);
    let size = size.filter(|size| u64::from(size.x) * u64::from(size.y) <= MAX_SCENE_CELLS);
    let size = size.ok_or("both branches resized it")?;
    let written = maps.map(|map| Vec::from_iter(map.field("rows").into_iter().flat_map(Part::items)));

    let (mut rows, mut clashes) = (Vec::new(), Vec::new());
    for y in 0..written[OURS].len().max(written[THEIRS].len()) {
        let own = grids.each_ref().map(|grid| grid.row(y as u32));
        let width = if y < size.y as usize { size.x as usize } else { 0 };
        let mut row = Vec::new();
        for x in 0..own[OURS].len().max(own[THEIRS].len()) {
            let cells = own.each_ref().map(|row| row.get(x).copied().unwrap_or(Cell::EMPTY));
            match three_way(cells) {
                Some(Cell::EMPTY) => row.push(Cell::EMPTY),
                _ if x >= width => return Err("one branch painted cells that the other cropped away"),
                Some(cell) => row.push(cell),
                None => {
                    clashes.push((x, y));
                    row.push(cells[winner]);
                }
            }
        }
        while row.pop_if(|cell| *cell == Cell::EMPTY).is_some() {}
        if y < size.y as usize {
            let is_same = |side: usize| own[side] == row && sizes[side].x == size.x;
            let same =
                [OURS, THEIRS].into_iter().find_map(|side| written[side].get(y).filter(|_| is_same(side)));
            // Without `size`, the rows say how wide the map is.
            if maps[OURS].field("size").or(maps[THEIRS].field("size")).is_none() {
                row.resize(width, Cell::EMPTY);
            }
            rows.push(same.map_or_else(|| print_row(&row), |same| same.written().to_owned()));
        }
    }
    let conflict = clashes.first().map(|(x, y)| match clashes.len() - 1 {
        0 => format!("both branches painted the cell ({x}, {y})"),
        more => format!("both branches painted the cell ({x}, {y}), and {more} more"),
    });
    Ok(Grid::Merged { size: format!("({}, {})", size.x, size.y), rows, conflict })
}
