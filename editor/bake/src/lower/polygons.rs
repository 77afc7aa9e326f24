//! Splits the polygons of colliders and tiles into convex pieces.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::Vec2;
use tickloft_physics::{Decomposition, MAX_CORNERS, decompose};
use tickloft_shared::pack::{MAX_PIECE_CORNERS, SplitPolygon};

use super::Lowered;

const _: () = assert!(MAX_PIECE_CORNERS == MAX_CORNERS);

/// Each distinct polygon is split once. `check` has refused any that cannot be.
pub fn split_polygons<'a>(
    polygons: impl Iterator<Item = &'a [Vec2]>,
) -> Lowered<BTreeMap<u64, SplitPolygon>> {
    let mut all = BTreeMap::new();
    for points in polygons {
        if let Entry::Vacant(entry) = all.entry(SplitPolygon::key(points)) {
            let Decomposition { outline, pieces } = decompose(points).map_err(|why| why.to_string())?;
            entry.insert(SplitPolygon { outline, pieces });
        }
    }
    Ok(all)
}
