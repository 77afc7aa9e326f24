//! Checking a drawn polygon, and tidying what does no harm.

use std::fmt;

use glam::Vec2;

use super::grid::{Cell, cells, cross};

/// Splitting takes a time that grows with the square of the corners, and more.
const MOST_CORNERS: usize = 1024;

/// Why points make no polygon. Corners are indices into the points as given, and an edge is named by its first corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PolygonError {
    TooFewCorners { distinct: usize },
    TooManyCorners { count: usize },
    NotFinite { corner: usize },
    NoArea,
    EdgesCross { first: usize, second: usize },
}

impl PolygonError {
    /// The corner to show.
    pub fn corner(&self) -> Option<usize> {
        match *self {
            Self::NotFinite { corner } | Self::EdgesCross { first: corner, .. } => Some(corner),
            Self::TooFewCorners { .. } | Self::TooManyCorners { .. } | Self::NoArea => None,
        }
    }
}

impl fmt::Display for PolygonError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::TooFewCorners { distinct } => {
                write!(f, "it needs 3 different corners or more, and has {distinct}")
            }
            Self::TooManyCorners { count } => {
                write!(f, "it has {count} corners, and the most is {MOST_CORNERS}")
            }
            Self::NotFinite { corner } => write!(f, "its corner {} is not a finite point", corner + 1),
            Self::NoArea => write!(f, "it encloses no area"),
            Self::EdgesCross { first, second } => {
                write!(f, "its edge from corner {} crosses its edge from corner {}", first + 1, second + 1)
            }
        }
    }
}

impl std::error::Error for PolygonError {}

/// The outline in positive winding, with no repeated points, no spikes of no width, and no corners on a straight line.
///
/// It may touch itself, and has a corner on both sides wherever it does.
pub fn validate_polygon(points: &[Vec2]) -> Result<Vec<Vec2>, PolygonError> {
    Ok(Ring::new(points)?.corners.iter().map(|corner| corner.point).collect())
}

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub point: Vec2,
    pub cell: Cell,
    /// The drawn edge that leaves this corner.
    drawn: usize,
}

/// A checked outline.
pub(super) struct Ring {
    pub corners: Vec<Corner>,
    /// The edges with the inside on one side and the outside on the other, by their first corners. The rest run out and
    /// back along one line, as the cut to a hole does.
    pub boundary: Vec<usize>,
}

impl Ring {
    pub fn new(points: &[Vec2]) -> Result<Self, PolygonError> {
        if points.len() > MOST_CORNERS {
            return Err(PolygonError::TooManyCorners { count: points.len() });
        }
        if let Some(corner) = points.iter().position(|point| !point.is_finite()) {
            return Err(PolygonError::NotFinite { corner });
        }
        let mut ring = Self { corners: welded(points)?, boundary: Vec::new() };
        ring.drop_straight_corners();
        ring.split_where_touching();
        ring.check_crossings()?;

        let all = 0..ring.corners.len();
        let origin = ring.corners.first().ok_or(PolygonError::NoArea)?.cell;
        let area: i128 = all.map(|index| ring.edge(index)).map(|(a, b)| i128::from(origin.turn(a, b))).sum();
        if area < 0 {
            // Each edge now leaves the corner at which it used to arrive.
            let drawn: Vec<usize> = ring.corners.iter().map(|corner| corner.drawn).collect();
            ring.corners[1..].reverse();
            ring.corners
                .iter_mut()
                .zip(drawn.into_iter().rev())
                .for_each(|(corner, drawn)| corner.drawn = drawn);
        }
        ring.find_boundary();
        ring.check_winding()?;
        if ring.boundary.is_empty() { Err(PolygonError::NoArea) } else { Ok(ring) }
    }

    pub fn after(&self, corner: usize) -> usize {
        (corner + 1) % self.corners.len()
    }

    pub fn edge(&self, corner: usize) -> (Cell, Cell) {
        (self.corners[corner].cell, self.corners[self.after(corner)].cell)
    }

    pub fn boundary_edges(&self) -> impl Iterator<Item = (Cell, Cell)> {
        self.boundary.iter().map(|&corner| self.edge(corner))
    }

    /// This takes repeated points and the tips of spikes too, since those are on a line with their neighbours.
    fn drop_straight_corners(&mut self) {
        let (mut index, mut kept) = (0, 0);
        while kept < self.corners.len() {
            let count = self.corners.len();
            index %= count;
            let previous = (index + count - 1) % count;
            let (before, (here, after)) = (self.corners[previous].cell, self.edge(index));
            if here.is_near_line(before, after) {
                if here == before {
                    self.corners[previous].drawn = self.corners[index].drawn;
                }
                self.corners.remove(index);
                kept = 0;
            } else {
                (index, kept) = (index + 1, kept + 1);
            }
        }
    }

    /// Gives an edge a corner wherever another corner lies on it, so that the outline meets itself only at corners.
    fn split_where_touching(&mut self) {
        let mut split = Vec::with_capacity(self.corners.len());
        for (index, &corner) in self.corners.iter().enumerate() {
            let (a, b) = self.edge(index);
            let touches = |other: &&Corner| other.cell.is_between(a, b) && other.cell.is_near_line(a, b);
            let mut touching: Vec<Corner> = self.corners.iter().filter(touches).copied().collect();
            touching.sort_by_key(|other| (a.dot(b, other.cell), other.cell));
            touching.dedup_by_key(|other| other.cell);
            split.push(corner);
            split.extend(touching.into_iter().map(|other| Corner { drawn: corner.drawn, ..other }));
        }
        self.corners = split;
    }

    fn check_crossings(&self) -> Result<(), PolygonError> {
        // Only an outline that runs over itself again and again gains so many corners by touching.
        if self.corners.len() > 4 * MOST_CORNERS {
            return Err(PolygonError::TooManyCorners { count: self.corners.len() });
        }
        for first in 0..self.corners.len() {
            let edge = self.edge(first);
            if let Some(second) = (first + 1..self.corners.len()).find(|&other| cross(edge, self.edge(other)))
            {
                return Err(self.crossing(first, second));
            }
        }
        Ok(())
    }

    fn find_boundary(&mut self) {
        for index in 0..self.corners.len() {
            let (a, b) = self.edge(index);
            match self.boundary.iter().position(|&other| self.edge(other) == (b, a)) {
                Some(opposite) => _ = self.boundary.remove(opposite),
                None => self.boundary.push(index),
            }
        }
    }

    /// An outline that crosses itself at a corner leaves some area inside out, or inside twice.
    fn check_winding(&self) -> Result<(), PolygonError> {
        let is_wrong = |&index: &usize| {
            let (a, b) = self.edge(index);
            let is_doubled = self.boundary_edges().filter(|&edge| edge == (a, b)).count() > 1;
            is_doubled || a.middle(b).winding((a, b), self.boundary_edges()) != 0
        };
        let mut wrong = self.boundary.iter().copied().filter(is_wrong).peekable();
        let Some(&first) = wrong.peek() else { return Ok(()) };
        let shares_corner = |index: usize| {
            let is_twin =
                |&other: &usize| other != index && self.corners[other].cell == self.corners[index].cell;
            (0..self.corners.len()).find(is_twin).map(|twin| (index, twin))
        };
        let (first, second) = wrong.find_map(shares_corner).unwrap_or((first, self.after(first)));
        Err(self.crossing(first, second))
    }

    fn crossing(&self, first: usize, second: usize) -> PolygonError {
        let (a, b) = (self.corners[first].drawn, self.corners[second].drawn);
        PolygonError::EdgesCross { first: a.min(b), second: a.max(b) }
    }
}

/// Points that differ only by rounding become one point.
fn welded(points: &[Vec2]) -> Result<Vec<Corner>, PolygonError> {
    let mut corners: Vec<Corner> = Vec::with_capacity(points.len());
    let mut distinct = 0;
    for (drawn, (&point, cell)) in points.iter().zip(cells(points)).enumerate() {
        let same = corners.iter().find(|corner| corner.cell.is_near(cell)).copied();
        distinct += usize::from(same.is_none());
        corners.push(same.map_or(Corner { point, cell, drawn }, |same| Corner { drawn, ..same }));
    }
    // A last point that closes the outline goes, so that the first stays first.
    while corners.len() > 1 && corners[corners.len() - 1].cell == corners[0].cell {
        corners.pop();
    }
    if distinct < 3 { Err(PolygonError::TooFewCorners { distinct }) } else { Ok(corners) }
}
