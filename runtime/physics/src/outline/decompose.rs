//! Splitting a polygon into convex pieces: a greedy triangulation, whose triangles are then merged (Hertel-Mehlhorn).
//!
//! Taking the shortest diagonals first gives well-shaped triangles. Unlike ear clipping it needs no special case where an
//! outline touches itself, since it works on places and not on the order of corners.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::grid::{Cell, cross};
use super::validate::{PolygonError, Ring};
use crate::shapes::{Convex, MAX_CORNERS};

/// The sine of the least turn at a piece's corner. Two edges on one line would tie as the reference edge of a contact.
const LEAST_TURN: f64 = 1e-4;

/// A polygon as convex pieces that cover it and do not overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Decomposition {
    /// As [`validate_polygon`](crate::validate_polygon) gives it.
    pub outline: Vec<Vec2>,
    /// From 3 to 8 indices into `outline` for each piece, in positive winding.
    pub pieces: Vec<Vec<u16>>,
}

impl Decomposition {
    pub fn shapes(&self) -> impl Iterator<Item = Convex> {
        self.pieces.iter().map(|corners| Convex::piece(&self.outline, corners))
    }
}

type Edge = (Cell, Cell);

/// Checks a polygon and splits it. A convex one of up to [`MAX_CORNERS`] corners stays whole.
pub fn decompose(points: &[Vec2]) -> Result<Decomposition, PolygonError> {
    let ring = Ring::new(points)?;
    let diagonals = diagonals(&ring);
    let triangles = triangles(&ring, &diagonals);
    // Removing the long diagonals first leaves the cuts at narrow places, which suits most outlines. Along a smooth
    // curve it fills the middle pieces and strands the thin ones at the rim, and the other order does better.
    let long_first = merged(triangles.clone(), diagonals.iter().rev());
    let short_first = merged(triangles, diagonals.iter());
    let pieces = if short_first.len() < long_first.len() { short_first } else { long_first };
    Ok(Decomposition {
        outline: ring.corners.iter().map(|corner| corner.point).collect(),
        pieces: pieces.iter().map(|piece| indices(&ring, piece)).collect(),
    })
}

/// The diagonals that triangulate the inside, shortest first.
fn diagonals(ring: &Ring) -> Vec<Edge> {
    let boundary: BTreeSet<Edge> = ring.boundary_edges().collect();
    let mut places: Vec<Cell> = boundary.iter().map(|edge| edge.0).collect();
    places.dedup();
    let mut pairs: Vec<(usize, usize)> =
        (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    pairs.sort_by_cached_key(|&(a, b)| places[a].distance_squared(places[b]));

    // Diagonals outside the polygon are drawn too: they cost little, and they spare most pairs the test of winding.
    let mut drawn: Vec<Edge> = boundary.iter().copied().collect();
    let mut last_obstacle = vec![0; places.len()];
    let (mut inside, mut grazing) = (Vec::new(), Vec::new());
    let mut draw = |edge @ (a, b): Edge, drawn: &mut Vec<Edge>| {
        drawn.push(edge);
        if a.middle(b).winding(edge, ring.boundary_edges()) != 0 {
            inside.push(edge);
        }
    };
    for (from, to) in pairs {
        let (a, b) = (places[from], places[to]);
        if [from, to].iter().any(|&end| cross((a, b), drawn[last_obstacle[end]])) {
            continue;
        }
        if let Some(obstacle) = drawn.iter().position(|&edge| cross((a, b), edge)) {
            last_obstacle[from] = obstacle;
            continue;
        }
        let beside = || places.iter().filter(|place| place.is_between(a, b));
        if boundary.contains(&(a, b))
            || boundary.contains(&(b, a))
            || beside().any(|&place| a.turn(b, place) == 0)
        {
            continue;
        }
        match beside().all(|&place| is_convex(a, place, b) || is_convex(b, place, a)) {
            true => draw((a, b), &mut drawn),
            false => grazing.push((a, b)),
        }
    }
    // One that all but meets a corner cuts off a sliver, so it is drawn only where nothing else would do.
    for diagonal in grazing {
        if !drawn.iter().any(|&edge| cross(diagonal, edge)) {
            draw(diagonal, &mut drawn);
        }
    }
    inside
}

fn triangles(ring: &Ring, diagonals: &[Edge]) -> Vec<Vec<Cell>> {
    let mut leaving: BTreeMap<Cell, Vec<Cell>> = BTreeMap::new();
    for (a, b) in ring.boundary_edges().chain(diagonals.iter().flat_map(|&(a, b)| [(a, b), (b, a)])) {
        leaving.entry(a).or_default().push(b);
    }
    let ends = |from: Cell| leaving.get(&from).map_or(&[][..], Vec::as_slice);
    let mut triangles = Vec::new();
    for (&a, others) in &leaving {
        for &b in others {
            // Larger triangles on this edge hold the smallest one, which is the face.
            let apexes = ends(b).iter().filter(|&&c| a.turn(b, c) > 0 && ends(c).contains(&a));
            // Each face is met from all three of its edges, and kept from its first corner.
            if let Some(&c) = apexes.min_by_key(|&&c| a.turn(b, c)).filter(|&&c| a < b && a < c) {
                triangles.push(vec![a, b, c]);
            }
        }
    }
    triangles
}

/// Removes each diagonal in turn whose two pieces make one that is convex and small enough.
fn merged<'a>(mut pieces: Vec<Vec<Cell>>, diagonals: impl Iterator<Item = &'a Edge>) -> Vec<Vec<Cell>> {
    let mut owners: BTreeMap<Edge, usize> = BTreeMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        owners.extend(edges(piece).map(|edge| (edge, index)));
    }
    for &(a, b) in diagonals {
        let (Some(&left), Some(&right)) = (owners.get(&(a, b)), owners.get(&(b, a))) else { continue };
        // Each piece from the diagonal's far end, round to the corner before its near end.
        let round_from = |piece: usize, start: Cell| {
            let corners = pieces[piece].iter().cycle().skip_while(move |&&corner| corner != start);
            corners.take(pieces[piece].len() - 1).copied()
        };
        let joined: Vec<Cell> = round_from(left, b).chain(round_from(right, a)).collect();
        let count = joined.len();
        let turns_at =
            |i: usize| is_convex(joined[(i + count - 1) % count], joined[i], joined[(i + 1) % count]);
        if count <= MAX_CORNERS && turns_at(0) && turns_at(pieces[left].len() - 1) {
            owners.extend(edges(&joined).map(|edge| (edge, left)));
            (pieces[left], pieces[right]) = (joined, Vec::new());
        }
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

fn edges(piece: &[Cell]) -> impl Iterator<Item = Edge> {
    (0..piece.len()).map(|i| (piece[i], piece[(i + 1) % piece.len()]))
}

fn is_convex(before: Cell, corner: Cell, after: Cell) -> bool {
    let lengths = (corner.distance_squared(before) as f64 * corner.distance_squared(after) as f64).sqrt();
    let turn = before.turn(corner, after) as f64;
    turn > LEAST_TURN * lengths || (turn > 0.0 && corner.dot(before, after) > 0)
}

/// Where the outline visits a place twice, the piece takes the visit whose edge it has.
fn indices(ring: &Ring, piece: &[Cell]) -> Vec<u16> {
    let starting = |edge: Edge| ring.boundary.iter().copied().find(|&corner| ring.edge(corner) == edge);
    let count = piece.len();
    let index = |i: usize| {
        let (before, here, after) = (piece[(i + count - 1) % count], piece[i], piece[(i + 1) % count]);
        starting((here, after))
            .or_else(|| starting((before, here)).map(|corner| ring.after(corner)))
            .or_else(|| ring.corners.iter().position(|corner| corner.cell == here))
    };
    (0..count).filter_map(index).map(|index| index as u16).collect()
}
