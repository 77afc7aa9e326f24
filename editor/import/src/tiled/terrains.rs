//! Reads a tile set's Wang sets, and the terrains of older versions, as terrains to paint with.

use std::collections::BTreeMap;

use serde_json::Value;
use tickloft_project::document::{Joins, MAX_TERRAINS, Terrain};

use super::properties::color;
use crate::maps::{Item, Omissions};

/// The terrains, and for each tile its terrain in each cell of a 3×3 grid, or 0 for none.
pub fn read(
    set: Item,
    tiles: &[(u32, Item)],
    omitted: &mut Omissions,
) -> (Vec<Terrain>, BTreeMap<u32, Vec<u32>>) {
    let (mut terrains, mut marks) = (Vec::new(), BTreeMap::new());
    let plain = Terrain::default();
    for terrain in set.list("terrains").take(MAX_TERRAINS) {
        terrains.push(Terrain { name: terrain.text("name").to_owned(), joins: Joins::Corners, ..plain });
    }
    for &(tile, item) in tiles {
        if let [top_left, top_right, bottom_left, bottom_right] = *numbers(item.get("terrain")) {
            let known = |number: Option<u32>| {
                number.filter(|&at| (at as usize) < terrains.len()).map_or(0, |at| at + 1)
            };
            let corners = [top_left, None, top_right, None, None, None, bottom_left, None, bottom_right];
            marks.insert(tile, corners.map(known).into());
        }
    }
    for wang in set.list("wangsets") {
        let (first, count) = (terrains.len(), wang.list("colors").count());
        if count == 0 || first + count > MAX_TERRAINS {
            omitted.add(
                "these terrain sets are empty, too many, or from before Tiled 1.5, and were left out",
                wang.text("name"),
            );
            continue;
        }
        let joins = match wang.text("type") {
            "edge" => Joins::Sides,
            "mixed" if count == 1 => Joins::Both,
            _ => Joins::Corners,
        };
        for item in wang.list("colors") {
            let name = Some(item.text("name")).filter(|name| !name.is_empty()).unwrap_or(wang.text("name"));
            terrains.push(Terrain {
                name: name.to_owned(),
                color: color(item, "color").unwrap_or(plain.color),
                joins,
            });
        }
        for item in wang.list("wangtiles") {
            let known = |number: Option<u32>| {
                number.filter(|&at| at > 0 && at as usize <= count).map_or(0, |at| first as u32 + at)
            };
            let sides: Vec<_> = numbers(item.get("wangid")).into_iter().map(known).collect();
            match item.whole("tileid").filter(|_| sides.len() == 8) {
                Some(tile) if !marks.contains_key(&tile) => {
                    // Tiled goes clockwise from the top, and does not mark the middle.
                    let mut ninths = [7, 0, 1, 6, 0, 2, 5, 4, 3].map(|at| sides[at]);
                    ninths[4] = sides.into_iter().max().filter(|_| joins != Joins::Corners).unwrap_or(0);
                    marks.insert(tile, ninths.into());
                }
                _ => omitted
                    .add("these terrain sets lack the tiles that an earlier one has too", wang.text("name")),
            }
        }
    }
    (terrains, marks)
}

/// A list, or text with commas. What is empty or negative is none.
fn numbers(item: Item) -> Vec<Option<u32>> {
    match item.json {
        Value::String(text) => text.split(',').map(|number| number.trim().parse().ok()).collect(),
        Value::Array(items) => items.iter().map(|number| number.as_u64()?.try_into().ok()).collect(),
        _ => Vec::new(),
    }
}
