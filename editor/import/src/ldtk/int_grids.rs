//! An IntGrid layer becomes a tile map of plain colours, in which the value 1 is tile 1.

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};
use tickloft_project::Problem;
use tickloft_project::document::{TileGrid, TileMap, TileMapSettings, TileSet};
use tickloft_shared::Color;
use tickloft_shared::game::TileShape;
use tickloft_shared::pack::{Cell, TileFit};

use super::{Reader, color};
use crate::maps::{Item, Sharing, mentions, plain_name};

const MAX_VALUE: u32 = 4095;
/// The side of each colour's square, in pixels, and how many are in a row of their image.
const SWATCH: u32 = 8;
const COLUMNS: u32 = 16;
/// A layer is solid if its name, or that of one of its values, contains one of these.
const WALLS: [&str; 6] = ["colli", "solid", "wall", "platform", "block", "obstacle"];
const ONE_WAY: [&str; 2] = ["oneway", "jumpthrough"];
/// A value whose name contains one of these is not solid.
const PASSAGES: [&str; 14] = [
    "ladder",
    "water",
    "lava",
    "acid",
    "spike",
    "rope",
    "vine",
    "empty",
    "floor",
    "background",
    "hazard",
    "trigger",
    "stair",
    "path",
];

/// Each value, with its definition. Before LDtk 1.0 a value was its place in the list.
pub fn values(definition: Item<'_>) -> impl Iterator<Item = (u32, Item<'_>)> {
    (1..)
        .zip(definition.list("intGridValues"))
        .map(|(place, value)| (value.whole("value").unwrap_or(place), value))
}

/// What the map of a layer's values is called.
pub fn map_name(layer: &str) -> String {
    format!("{layer} (values)")
}

/// What says whether a value blocks: its own name, or if that tells nothing, the name of its group.
fn telling_name<'a>(definition: Item<'a>, value: Item<'a>) -> &'a str {
    let own = value.text("identifier");
    let group = definition
        .list("intGridValuesGroups")
        .find(|group| group.get("uid").json == value.get("groupUid").json);
    let tells = [&WALLS[..], &PASSAGES, &ONE_WAY].iter().any(|words| mentions(own, words));
    group.map(|group| group.text("identifier")).filter(|group| !tells && !group.is_empty()).unwrap_or(own)
}

impl Reader<'_, '_> {
    pub fn int_grid(
        &mut self,
        layer: Item,
        definition: Item,
        settings: TileMapSettings,
    ) -> Result<TileMap, Problem> {
        let (name, size) = (layer.text("__identifier"), self.size_of(layer)?);
        let count = values(definition).map(|(value, _)| value).max().unwrap_or(0).min(MAX_VALUE) + 1;
        let listed = (0..)
            .zip(layer.list("intGridCsv"))
            .map(|(at, value)| (at, value.as_number().unwrap_or(-1.0) as i64));
        let old = layer.list("intGrid").filter(|_| !layer.has("intGridCsv"));
        let old =
            old.map(|cell| (cell.whole("coordId").unwrap_or(0), cell.whole::<i64>("v").unwrap_or(-1) + 1));
        let mut grid = TileGrid::new(size);
        for (at, value) in listed.chain(old).filter(|&(_, value)| value != 0) {
            match u32::try_from(value).ok().filter(|&value| value < count && at < size.element_product()) {
                Some(value) => grid.set(at % size.x, at / size.x, Cell::new(value, 0)),
                None => self
                    .omitted
                    .add("these IntGrid layers have values that are not defined, and lack them", name),
            }
        }
        let uid = layer.whole("layerDefUid").unwrap_or(0);
        if !self.grids.contains_key(&uid) {
            let set = self.swatches(definition, name, uid, count)?;
            self.grids.insert(uid, set);
        }
        let mut names = values(definition).map(|(_, value)| telling_name(definition, value)).chain([name]);
        let is_unnamed =
            name == "IntGrid" && values(definition).all(|(_, value)| value.text("identifier").is_empty());
        let settings = TileMapSettings {
            name: Some(map_name(name)),
            tile_set: self.grids[&uid].as_str().into(),
            solid: is_unnamed || names.any(|name| mentions(name, &WALLS)),
            source: Some(format!("values {uid}")),
            ..settings
        };
        Ok(TileMap { settings, grid })
    }

    fn swatches(&mut self, definition: Item, layer: &str, uid: i64, count: u32) -> Result<String, Problem> {
        let mut colors = vec![Color::CLEAR; count.next_multiple_of(COLUMNS) as usize];
        let mut set =
            TileSet { size: Vec2::splat(SWATCH as f32), fit: TileFit::Stretch, ..TileSet::default() };
        for (value, item) in values(definition).filter(|(value, _)| *value < count) {
            colors[value as usize] = color(item, "color").unwrap_or(Color::BLACK);
            let name = telling_name(definition, item);
            let shape = match () {
                () if mentions(name, &ONE_WAY) => Some(TileShape::OneWay),
                () if mentions(name, &PASSAGES) && !mentions(name, &WALLS) => Some(TileShape::Empty),
                () => None,
            };
            set.change_tile(value, |tile| tile.shape = shape);
        }
        let size = UVec2::new(count.min(COLUMNS), count.div_ceil(COLUMNS)) * SWATCH;
        let pixels = RgbaImage::from_fn(size.x, size.y, |x, y| {
            Rgba(colors[(y / SWATCH * COLUMNS + x / SWATCH) as usize].0)
        });
        let name = format!("{}-values", plain_name(layer, "IntGrid"));
        set.image = Some(self.import.bring_pixels(&name, &pixels)?);
        let source = &self.project.file.path;
        Sharing::Copy.store(
            self.import,
            source,
            &format!("values {uid}"),
            &name,
            |_| set.clone(),
            &mut self.omitted,
        )
    }
}
