//! The block of tiles on the brush, and the cells that each tool covers.

use glam::{IVec2, UVec2};
use tickloft_project::document::TileGrid;
use tickloft_shared::pack::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    MirrorX,
    MirrorY,
    Clockwise,
}

/// The block of tiles on the brush. Its empty cells leave the map as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    size: IVec2,
    cells: Vec<Cell>,
}

impl Default for Pattern {
    fn default() -> Self {
        Self { size: IVec2::ONE, cells: vec![Cell::new(0, 0)] }
    }
}

impl Pattern {
    /// From the cells between two corners.
    pub fn new(a: IVec2, b: IVec2, cell: impl Fn(IVec2) -> Cell) -> Self {
        Self { size: (a - b).abs() + 1, cells: rectangle(a, b).map(cell).collect() }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The cell at `place`, with the pattern repeating in every direction.
    pub fn at(&self, place: IVec2) -> Cell {
        let place = place.rem_euclid(self.size);
        self.cells[(place.y * self.size.x + place.x) as usize]
    }

    pub fn tiles(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().filter_map(|cell| cell.tile())
    }

    pub fn turned(&self, turn: Turn) -> Self {
        let last = self.size - 1;
        let corner = if turn == Turn::Clockwise { IVec2::new(last.y, last.x) } else { last };
        Self::new(IVec2::ZERO, corner, |at| {
            let cell = self.at(match turn {
                Turn::MirrorX => at.with_x(last.x - at.x),
                Turn::MirrorY => at.with_y(last.y - at.y),
                Turn::Clockwise => IVec2::new(at.y, last.y - at.x),
            });
            let flips = match turn {
                Turn::MirrorX => Cell::FLIP_X,
                Turn::MirrorY => Cell::FLIP_Y,
                // A quarter turn swaps x and y, and with them the two mirrors, and then mirrors left and right.
                Turn::Clockwise if cell.has(Cell::FLIP_X) == cell.has(Cell::FLIP_Y) => {
                    Cell::FLIP_DIAGONAL | Cell::FLIP_X
                }
                Turn::Clockwise => Cell::FLIP_DIAGONAL | Cell::FLIP_Y,
            };
            if cell == Cell::EMPTY { cell } else { Cell(cell.0 ^ flips) }
        })
    }
}

/// The cells of the rectangle between two corners, inclusive, in rows.
pub fn rectangle(a: IVec2, b: IVec2) -> impl Iterator<Item = IVec2> {
    let (min, max) = (a.min(b), a.max(b));
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

/// The cells of a line, with both ends. Unless `diagonals`, each shares a side with the last, as a road's must.
pub fn line(from: IVec2, to: IVec2, diagonals: bool) -> Vec<IVec2> {
    let (steps, mut cells) = ((to - from).abs().max_element(), vec![from]);
    for step in 1..=steps {
        let (last, next) = (
            cells[cells.len() - 1],
            from + ((to - from).as_vec2() * (step as f32 / steps as f32)).round().as_ivec2(),
        );
        cells.extend((!diagonals && last.cmpne(next).all()).then_some(last.with_x(next.x)));
        cells.push(next);
    }
    cells
}

pub fn is_inside(grid: &TileGrid, at: IVec2) -> bool {
    at.min_element() >= 0 && at.as_uvec2().cmplt(grid.size()).all()
}

/// Empty outside the grid.
pub fn cell_at(grid: &TileGrid, at: IVec2) -> Cell {
    let UVec2 { x, y } = at.as_uvec2();
    grid.get(x, y)
}

/// A scanline flood fill: the cells that can be reached from `start` through those of its `kind`.
pub fn flood<K: PartialEq>(grid: &TileGrid, start: IVec2, kind: impl Fn(Cell) -> K) -> Vec<IVec2> {
    let (wanted, width) = (kind(cell_at(grid, start)), grid.size().x as usize);
    let (mut seen, mut found, mut seeds) =
        (vec![false; width * grid.size().y as usize], Vec::new(), vec![start]);
    let index = |at: IVec2| at.y as usize * width + at.x as usize;
    while let Some(mut at) = seeds.pop() {
        let is_open =
            |seen: &[bool], at| is_inside(grid, at) && !seen[index(at)] && kind(cell_at(grid, at)) == wanted;
        while is_open(&seen, at) && is_open(&seen, at - IVec2::X) {
            at.x -= 1;
        }
        let mut was_open = [false; 2];
        while is_open(&seen, at) {
            seen[index(at)] = true;
            found.push(at);
            for (next, was_open) in [at - IVec2::Y, at + IVec2::Y].into_iter().zip(&mut was_open) {
                let is_open = is_open(&seen, next);
                seeds.extend((is_open && !*was_open).then_some(next));
                *was_open = is_open;
            }
            at.x += 1;
        }
    }
    found
}
