//! LDtk's tile sets. A part of an image that is not one whole cell becomes a tile of its own, after the cells.

use glam::{UVec2, Vec2};
use tickloft_bake::art::MAX_FRAME_SIDE;
use tickloft_project::Problem;
use tickloft_project::document::{Grid, MAX_IMAGE_SIDE, MAX_TILE, TileRegion, TileSet, TileSettings};

use super::{Reader, entities, tiles};
use crate::maps::{Item, ONLY_USED_TILES, Sharing, count_frames, has_room_for, plain_name};

pub struct Set {
    /// The set's name in the project.
    pub name: String,
    pub content: TileSet,
    /// How many cells its image has across and down.
    cells: UVec2,
}

impl Set {
    /// One tile's part of the image, from its corner.
    pub fn cell_at(&self, at: Vec2) -> TileRegion {
        TileRegion { at, size: self.content.size, ..TileRegion::default() }
    }

    pub fn number(&self, region: TileRegion) -> Option<u32> {
        let TileSet { size, margin, spacing, tiles, .. } = &self.content;
        let cell = (region.at - *margin as f32) / (size + *spacing as f32);
        if region == self.cell_at(region.at)
            && cell.as_uvec2().as_vec2() == cell
            && cell.as_uvec2().cmplt(self.cells).all()
        {
            return Some(cell.y as u32 * self.cells.x + cell.x as u32);
        }
        tiles.iter().find(|tile| tile.region == Some(region)).map(|tile| tile.tile)
    }

    fn include(&mut self, image: &str, region: TileRegion) {
        let tile = self.cells.element_product() + self.content.tiles.len() as u32;
        let is_sound = region.at.min_element() >= 0.0
            && region.size.min_element() >= 1.0
            && region.at.max_element() <= MAX_IMAGE_SIDE as f32
            && region.size.max_element() <= MAX_FRAME_SIDE as f32;
        if is_sound && tile <= MAX_TILE && self.number(region).is_none() {
            let (image, region) = (Some(image.to_owned()), Some(region));
            self.content.tiles.push(TileSettings { tile, image, region, ..TileSettings::default() });
        }
    }
}

impl Reader<'_, '_> {
    pub fn tile_sets<'a>(&mut self, levels: impl Iterator<Item = Item<'a>>) {
        let layers: Vec<_> = levels.flat_map(|level| level.list("layerInstances")).collect();
        for definition in self.project.get("defs").list("tilesets") {
            let uid = definition.whole("uid").unwrap_or(0);
            let set =
                (!definition.text("relPath").is_empty()).then(|| self.tile_set(definition, uid, &layers));
            self.sets.insert(uid, set);
        }
    }

    /// The tile set with this uid. `None` if it has no image file, as with LDtk's built-in icons.
    pub fn set(&self, uid: i64) -> Result<Option<&Set>, Problem> {
        self.sets.get(&uid).and_then(Option::as_ref).map(|set| set.as_ref().map_err(Clone::clone)).transpose()
    }

    /// The uid of the set that a layer's tiles come from. Old versions say it only in the definition.
    pub fn set_of(&self, layer: Item) -> Option<i64> {
        let definition = self.definition("layers", layer, "layerDefUid");
        let own = layer.whole("__tilesetDefUid").or(layer.whole("overrideTilesetUid"));
        own.or(definition.whole("tilesetDefUid")).or(definition.whole("autoTilesetDefUid"))
    }

    fn tile_set(&mut self, definition: Item, uid: i64, layers: &[Item]) -> Result<Set, Problem> {
        let (source, name) = (&self.project.file.path, plain_name(definition.text("identifier"), "tiles"));
        let [side, margin, spacing] = ["tileGridSize", "padding", "spacing"]
            .map(|key| definition.whole::<u16>(key).map_or(0, u32::from).min(MAX_IMAGE_SIDE));
        if !(1..=MAX_FRAME_SIDE).contains(&side) {
            return Err(definition.refusal(&format!(
                "the tiles of `{name}` are {side} px, and a side is 1 to {MAX_FRAME_SIDE}"
            )));
        }
        let path = self.import.locate(source, definition.text("relPath"))?;
        let picture = self.import.picture(&path)?;
        let mut cells =
            Grid { size: Vec2::splat(side as f32), margin, spacing }.cells_in(picture.image.size());
        let image = self.import.bring(&picture)?;
        if !has_room_for(self.import, &image, Vec2::splat(side as f32), cells.element_product()) {
            self.omitted.add(ONLY_USED_TILES, name.clone());
            cells = UVec2::ZERO;
        }
        let whole = (cells.min_element() > 0).then(|| image.clone());
        let content =
            TileSet { image: whole, size: Vec2::splat(side as f32), margin, spacing, ..TileSet::default() };
        let mut set = Set { name, content, cells };
        for &layer in layers {
            let is_ours = self.set_of(layer) == Some(uid);
            for tile in tiles::of(layer).take_while(|_| is_ours) {
                set.include(&image, set.cell_at(tile.numbers("src").unwrap_or_default().into()));
            }
            for entity in layer.list("entityInstances") {
                let shown = entities::picture(entity, self.definition("entities", entity, "defUid"));
                shown
                    .into_iter()
                    .filter(|shown| shown.0 == uid)
                    .for_each(|(_, region)| set.include(&image, region));
            }
        }
        set.content.rule_sets = self.rule_sets(definition, layers, |corner| {
            set.include(&image, set.cell_at(corner));
            set.number(set.cell_at(corner))
        });
        if definition.list("customData").next().is_some()
            || definition.list("enumTags").any(|tag| tag.list("tileIds").next().is_some())
        {
            self.omitted
                .add("the tags and custom data on the tiles of these sets were left out", set.name.clone());
        }
        let make = |_: &str| set.content.clone();
        set.name =
            Sharing::Copy.store(self.import, source, &uid.to_string(), &set.name, make, &mut self.omitted)?;
        count_frames(self.import, &set.name, 0..cells.element_product() + set.content.tiles.len() as u32);
        Ok(set)
    }
}
