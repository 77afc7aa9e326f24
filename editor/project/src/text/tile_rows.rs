//! Tile maps as text, a row to a line: `" 0  1  .  4h 2*40"`.
//!
//! A cell is a tile's number, or `.` for none. The letters `h`, `v` and `d` flip it, and `*` repeats it.

use std::fmt::Write;

use glam::UVec2;
use tickloft_shared::pack::{Cell, MAX_MAP_SIDE};
use tickloft_shared::schema::{Type, Value};

use super::Reader;
use super::layout::{Block, Breaks, Layout};
use super::node::Node;
use crate::document::{MAX_SCENE_CELLS, TileGrid, TileMap};

const FLIPS: [(char, u32); 3] = [('h', Cell::FLIP_X), ('v', Cell::FLIP_Y), ('d', Cell::FLIP_DIAGONAL)];
/// Shorter runs are written out, so that the columns of a small map line up.
const SHORTEST_RUN: usize = 48;

pub fn read_maps(reader: &mut Reader, list: Option<&Node>) -> Vec<TileMap> {
    let mut cells_left = MAX_SCENE_CELLS;
    let list = reader.list(list);
    list.map(|node| {
        let settings = reader.typed(node, "a tile map", &["size", "rows"]);
        let grid = read_grid(reader, node, cells_left);
        cells_left = cells_left.saturating_sub(area(grid.size()));
        TileMap { settings, grid }
    })
    .collect()
}

fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

fn read_grid(reader: &mut Reader, map: &Node, cells_left: u64) -> TileGrid {
    let too_large = || format!("a scene's tile maps hold at most {MAX_SCENE_CELLS} cells together");
    let size = map.field("size").and_then(|node| {
        let Value::Vec2(size) = reader.value(node, &Type::Vec2) else { return None };
        let cells = size.as_uvec2();
        if cells.as_vec2() != size || cells.max_element() > MAX_MAP_SIDE {
            reader.report(
                node,
                format!("a map's size is two whole numbers of cells, up to {MAX_MAP_SIDE}"),
                None,
            );
        } else if area(cells) > cells_left {
            reader.report(node, too_large(), None);
        } else {
            return Some(cells);
        }
        None
    });
    let most = size.unwrap_or(UVec2::splat(MAX_MAP_SIDE));
    let mut grid = TileGrid::new(size.unwrap_or_default());
    for (y, node) in (0..).zip(reader.list(map.field("rows"))) {
        if y == most.y {
            let help = "raise `size`, or delete rows; a merge may have kept two versions of one".to_owned();
            reader.report(node, format!("the map is {y} cells high, and has more rows than that"), help);
            break;
        }
        let Value::Text(text) = reader.value(node, &Type::Text) else { continue };
        match parse_row(&text, most.x as usize) {
            Ok(row) if area(grid.size().max(UVec2::new(row.len() as u32, y + 1))) > cells_left => {
                reader.report(node, too_large(), None);
                break;
            }
            Ok(row) => grid.fill_row(y, &row),
            Err((message, help)) => reader.report(node, message, help.to_owned()),
        }
    }
    grid
}

fn parse_row(text: &str, most: usize) -> Result<Vec<Cell>, (String, &'static str)> {
    let mut row = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()) {
        let Some((cell, count)) = parse_run(word) else {
            let help =
                "put spaces between cells: `3` is a tile, `.` is none, `3hvd` flips it and `3*10` repeats it";
            return Err((format!("`{word}` is not a cell"), help));
        };
        if count > most - row.len() {
            return Err((
                format!("this row has more than {most} cells"),
                "shorten it, or raise the map's `size`",
            ));
        }
        row.resize(row.len() + count, cell);
    }
    Ok(row)
}

fn parse_run(word: &str) -> Option<(Cell, usize)> {
    let (cell, count) =
        word.split_once('*').map_or(Some((word, 1)), |(cell, count)| Some((cell, count.parse().ok()?)))?;
    if cell == "." {
        return Some((Cell::EMPTY, count));
    }
    let (number, letters) = cell.split_at(cell.find(|c: char| !c.is_ascii_digit()).unwrap_or(cell.len()));
    let flip =
        |letter: char| FLIPS.iter().find(|flip| flip.0 == letter.to_ascii_lowercase()).map(|flip| flip.1);
    let flips = letters.chars().try_fold(0, |flips, letter| Some(flips | flip(letter)?))?;
    Some((Cell::new(number.parse().ok().filter(|&tile| tile < Cell::FLIP_DIAGONAL - 1)?, flips), count))
}

pub fn layout(map: &TileMap) -> Layout {
    let mut block = Block::typed(&map.settings);
    let size = map.grid.size();
    block.put("size", Layout::Atom(format!("({}, {})", size.x, size.y)));
    // Every row is written, so that a merge which doubles one is caught by the count.
    let rows = (0..size.y.min(MAX_MAP_SIDE)).map(|y| Layout::Atom(print_row(&map.grid.row(y))));
    block.put("rows", Block::list(rows, Breaks::LinePerItem));
    block.into()
}

fn print_row(row: &[Cell]) -> String {
    let (mut text, mut word) = (String::new(), String::new());
    for run in row.chunk_by(|a, b| a == b) {
        word.clear();
        match run[0].tile() {
            Some(tile) => _ = write!(word, "{tile}"),
            None => word.push('.'),
        }
        word.extend(FLIPS.iter().filter(|flip| run[0].has(flip.1)).map(|flip| flip.0));
        let (gap, is_short) = (if word.len() == 1 { "  " } else { " " }, run.len() < SHORTEST_RUN);
        for _ in 0..if is_short { run.len() } else { 1 } {
            text.extend([gap, &word]);
        }
        if !is_short {
            _ = write!(text, "*{}", run.len());
        }
    }
    format!("\"{}\"", text.strip_prefix(' ').unwrap_or_default())
}
