//! Tile layers and auto-layers. LDtk stacks, nudges and fades tiles, and those that a grid cannot hold become loose.

use std::collections::HashSet;

use glam::Vec2;
use tickloft_project::Problem;
use tickloft_project::document::{TileGrid, TileMap, TileMapSettings};
use tickloft_shared::pack::{Cell, LooseTile};

use super::Reader;
use crate::maps::Item;

/// A layer's tiles, from back to front.
pub fn of(layer: Item<'_>) -> impl Iterator<Item = Item<'_>> {
    layer.list("gridTiles").chain(layer.list("autoLayerTiles"))
}

impl Reader<'_, '_> {
    pub fn tile_layer(
        &mut self,
        layer: Item,
        definition: Item,
        settings: TileMapSettings,
    ) -> Result<Option<TileMap>, Problem> {
        let (name, is_empty) = (layer.text("__identifier"), of(layer).next().is_none());
        if layer.has("autoTiles") || of(layer).any(|tile| !tile.has("px")) {
            let help = "open the project in a newer LDtk, and save it".to_owned();
            return Err(layer
                .refusal(&format!("the tiles of `{name}` are in the format of LDtk 0.3 or older"))
                .help(help));
        }
        let uid = self.set_of(layer).unwrap_or(-1);
        let can_gain_tiles = layer.text("__type") == "Tiles" || super::rules::has_rules(layer, definition);
        if is_empty && (!can_gain_tiles || !matches!(self.set(uid), Ok(Some(_)))) {
            return Ok(None);
        }
        let mut grid = TileGrid::new(self.size_of(layer)?);
        let Some(set) = self.set(uid)? else {
            self.omitted
                .add("these layers' tiles are LDtk's own icons or have no image, and were left out", name);
            return Ok(None);
        };
        let (cell, size) = (settings.cell_size.unwrap_or(Vec2::ONE), set.content.size);
        // LDtk aligns a tile to its cell by the layer's pivot, while Tickloft aligns it by the bottom left corner.
        let shift = (cell - size) * definition.pair("tilePivotX", "tilePivotY", 0.0)
            + Vec2::new(0.0, size.y - cell.y);
        let (mut covered, mut is_whole) = (HashSet::new(), true);
        for tile in of(layer) {
            let Some(number) = set.number(set.cell_at(tile.numbers("src").unwrap_or_default().into())) else {
                is_whole = false;
                continue;
            };
            let flips = [0, Cell::FLIP_X, Cell::FLIP_Y, Cell::FLIP_X | Cell::FLIP_Y]
                [tile.whole("f").unwrap_or(0usize) & 3];
            let at = Vec2::from(tile.numbers("px").unwrap_or_default());
            let alpha = (tile.number("a").unwrap_or(1.0).clamp(0.0, 1.0) * 255.0).round() as u8;
            let (placed, place) = (Cell::new(number, flips), (at / cell).as_uvec2());
            let fits =
                place.as_vec2() * cell == at && place.cmplt(grid.size()).all() && size.cmple(cell).all();
            if fits
                && alpha == 255
                && grid.get(place.x, place.y) == Cell::EMPTY
                && !covered.contains(&place.as_ivec2())
            {
                grid.set(place.x, place.y, placed);
            } else {
                grid.loose_mut().push(LooseTile { cell: placed, at, alpha });
                let (first, last) = ((at / cell).floor().as_ivec2(), (at / cell).ceil().as_ivec2());
                covered.extend([first, last, first.with_x(last.x), first.with_y(last.y)]);
            }
        }
        let settings = TileMapSettings {
            tile_set: set.name.as_str().into(),
            offset: settings.offset + shift,
            ..settings
        };
        if !is_whole {
            self.omitted.add("these layers have tiles that lie outside their image, and lack them", name);
        }
        Ok(Some(TileMap { settings, grid }))
    }
}
