//! Imports an LDtk project: a scene for each level of each world.

mod entities;
mod int_grids;
mod rules;
mod tile_sets;
mod tiles;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2};
use tickloft_bake::formats;
use tickloft_project::Problem;
use tickloft_project::document::{TileMap, TileMapSettings};
use tickloft_shared::Color;
use tickloft_shared::game::Bounds;
use tile_sets::Set;

use crate::maps::{
    self, Backdrop, CellCount, File, Item, Layer, Level, LevelProperty, ObjectLayer, Omissions, plain_name,
};
use crate::staging::{Import, refusal};

struct Reader<'a, 'b> {
    import: &'a mut Import<'b>,
    project: Item<'a>,
    omitted: Omissions,
    /// The tile sets by uid, with `None` for those that have no image file.
    sets: HashMap<i64, Option<Result<Set, Problem>>>,
    /// The tile set of each IntGrid layer, by the uid of its definition.
    grids: HashMap<i64, String>,
    cells: CellCount,
}

fn load(import: &mut Import, path: &Path) -> Result<File, Problem> {
    Ok(File::new(path, formats::json(&path.to_string_lossy(), &import.text(path)?)?))
}

pub(super) fn import(import: &mut Import, source: &Path) -> Result<(), Problem> {
    let (mut project, mut only) = (load(import, source)?, None);
    if !project.root().has("defs") {
        let level = project;
        project = load(import, &project_of(source)?)?;
        only = Some(level);
    }
    let root = project.root();
    let worlds: Vec<_> = root.list("worlds").collect();
    let mut levels: Vec<_> = root.list("levels").map(|level| ("", level)).collect();
    for world in &worlds {
        let name = if worlds.len() > 1 { world.text("identifier") } else { "" };
        levels.extend(world.list("levels").map(|level| (name, level)));
    }
    if let Some(only) = &only {
        levels.retain(|(_, level)| level.get("uid").json == only.root().get("uid").json);
    }
    project.check()?;
    if levels.is_empty() {
        return Err(refusal(
            source,
            if only.is_some() { "its project has no such level" } else { "it has no levels" },
        ));
    }
    let mut outside = Vec::new();
    for (_, level) in &levels {
        let written = level.text("externalRelPath");
        let is_outside = only.is_none() && !level.has("layerInstances") && !written.is_empty();
        outside.push(
            is_outside
                .then(|| import.locate(&project.path, written).and_then(|path| load(import, &path)))
                .transpose()?,
        );
    }
    let whole = levels
        .iter()
        .zip(&outside)
        .map(|(&(world, level), file)| (world, file.as_ref().or(only.as_ref()).map_or(level, File::root)));
    let levels: Vec<_> = whole.collect();

    let (omitted, sets, grids, cells) = Default::default();
    let mut reader = Reader { import, project: root, omitted, sets, grids, cells };
    reader.tile_sets(levels.iter().map(|(_, level)| *level));
    let mut keys = Vec::new();
    for (world, item) in levels {
        let mut key =
            item.whole("uid").map_or_else(|| format!("at-{}", keys.len()), |uid: i64| uid.to_string());
        while keys.contains(&key) {
            key.push('+');
        }
        let level = reader.level(world, item, key.clone())?;
        item.file.check().and(project.check())?;
        level.finish(reader.import, source, &mut reader.omitted)?;
        keys.push(key);
    }
    for problem in reader.sets.values().flatten().filter_map(|set| set.as_ref().err()) {
        reader
            .omitted
            .add("tile sets that no layer uses could not be read, and were left out", problem.summary());
    }
    maps::note_lost_levels(reader.import, &keys, &mut reader.omitted);
    reader.omitted.tell(import, source);
    Ok(())
}

/// Finds a level file's project. LDtk keeps the levels of `Game.ldtk` in the folder `Game` beside it.
fn project_of(level: &Path) -> Result<PathBuf, Problem> {
    let folder = level
        .canonicalize()
        .ok()
        .and_then(|level| Some(level.parent()?.as_os_str().to_owned()))
        .unwrap_or_default();
    let named = |ending: &str| PathBuf::from([folder.as_os_str(), ending.as_ref()].join("".as_ref()));
    [".ldtk", ".json"].into_iter().map(named).find(|path| path.is_file()).ok_or_else(|| {
        refusal(level, "it is one level of an LDtk project, which was not found")
            .help("import the .ldtk file".to_owned())
    })
}

fn color(item: Item, key: &str) -> Option<Color> {
    item.read(key, "a colour", |json| Color::parse(json.as_str()?))
}

/// How far a layer is moved, by its definition and in this level.
fn offset_of(layer: Item) -> Vec2 {
    match layer.has("__pxTotalOffsetX") {
        true => layer.pair("__pxTotalOffsetX", "__pxTotalOffsetY", 0.0),
        false => layer.pair("pxOffsetX", "pxOffsetY", 0.0),
    }
}

impl<'a> Reader<'a, '_> {
    /// The definition in one of the project's lists that `item` names in `key`. Null if there is none.
    fn definition(&self, list: &str, item: Item, key: &str) -> Item<'a> {
        let mut all = self.project.get("defs").list(list);
        all.find(|definition| definition.get("uid").json == item.get(key).json)
            .unwrap_or(self.project.get(""))
    }

    fn level(&mut self, world: &str, level: Item, key: String) -> Result<Level, Problem> {
        self.cells = CellCount::default();
        let bounds = Bounds { position: Vec2::ZERO, size: level.pair("pxWid", "pxHei", 0.0) };
        let mut layers = Vec::from_iter(self.backdrop(level, bounds.size)?.map(Layer::Tiles));
        let has_art =
            !layers.is_empty() || level.list("layerInstances").any(|layer| tiles::of(layer).next().is_some());
        for layer in level.list("layerInstances").rev() {
            let (name, definition) =
                (layer.text("__identifier"), self.definition("layers", layer, "layerDefUid"));
            let factor =
                definition.pair("parallaxFactorX", "parallaxFactorY", 0.0).clamp(Vec2::NEG_ONE, Vec2::ONE);
            let (parallax, parallax_origin) =
                (1.0 - factor, if factor == Vec2::ZERO { Vec2::ZERO } else { bounds.size / 2.0 });
            if factor.x != 0.0 && definition.flag("parallaxScaling").unwrap_or(true) {
                self.omitted.add("parallax does not scale layers here, so these keep their size", name);
            }
            let grid = layer.number("__gridSize").unwrap_or(0.0);
            if !(1.0..=4096.0).contains(&grid) {
                return Err(layer.refusal(&format!(
                    "the cells of the layer `{name}` are {grid} px, and a side is 1 to 4096"
                )));
            }
            let settings = TileMapSettings {
                name: Some(name.to_owned()),
                cell_size: Some(Vec2::splat(grid)),
                offset: offset_of(layer),
                tint: Color::WHITE.faded(layer.number("__opacity").unwrap_or(1.0).clamp(0.0, 1.0)),
                visible: layer.flag("visible").unwrap_or(true),
                parallax,
                parallax_origin,
                source: Some(format!("layer {}", layer.get("layerDefUid").json)),
                ..TileMapSettings::default()
            };
            match layer.text("__type") {
                "Entities" => {
                    let objects = self.entities(layer, &settings);
                    layers.push(Layer::Objects(ObjectLayer {
                        name: name.to_owned(),
                        parallax,
                        parallax_origin,
                        objects,
                    }));
                }
                kind @ ("IntGrid" | "Tiles" | "AutoLayer") => {
                    if kind == "IntGrid" {
                        let shown =
                            TileMapSettings { visible: settings.visible && !has_art, ..settings.clone() };
                        layers.push(Layer::Tiles(self.int_grid(layer, definition, shown)?));
                    }
                    layers.extend(self.tile_layer(layer, definition, settings)?.map(Layer::Tiles));
                }
                _ => {
                    self.omitted.add("these layers are of a kind that is not known, and were left out", name)
                }
            }
        }
        self.follow_rules(level, &mut layers);
        let cell = self.project.number("defaultGridSize").unwrap_or(16.0);
        let point = |value: Item| (value.pair("cx", "cy", 0.0) + 0.5) * cell;
        let fields = level.list("fieldInstances").filter(|field| field.has("__value"));
        let property = |field: Item| LevelProperty {
            owner: "level".to_owned(),
            is_own: true,
            name: field.text("__identifier").to_owned(),
            datum: entities::datum(field.get("__value"), field.text("__type"), &point),
        };
        let properties = fields.map(property).collect();
        let name = plain_name(level.text("identifier"), "level");
        let name = if world.is_empty() { name } else { format!("{}/{name}", plain_name(world, "world")) };
        let background = color(level, "__bgColor").or(color(self.project, "defaultLevelBgColor"));
        Ok(Level { key, name, background, bounds, canvas: bounds, layers, properties })
    }

    /// Reads a layer's size in cells, and counts it against the level's limit.
    fn size_of(&mut self, layer: Item) -> Result<UVec2, Problem> {
        let size = UVec2::new(layer.whole("__cWid").unwrap_or(0), layer.whole("__cHei").unwrap_or(0));
        self.cells.add(&layer.file.path, size).map(|()| size)
    }

    fn backdrop(&mut self, level: Item, size: Vec2) -> Result<Option<TileMap>, Problem> {
        if level.text("bgRelPath").is_empty() {
            return Ok(None);
        }
        let (source, place) = (&self.project.file.path, level.get("__bgPos"));
        let path = self.import.locate(source, level.text("bgRelPath"))?;
        let picture = &self.import.picture(&path)?;
        let repeats = level.text("bgPos") == "Repeat";
        let crop = place.numbers("cropRect").filter(|_| !repeats);
        let backdrop = Backdrop {
            picture,
            key: None,
            crop: crop
                .map(|[x, y, w, h]| (Vec2::new(x, y).round().as_uvec2(), Vec2::new(w, h).round().as_uvec2())),
            scale: place.numbers("scale").filter(|_| !repeats).map_or(Vec2::ONE, Vec2::from),
            repeat: [repeats; 2],
        };
        let mut map = backdrop.map(self.import, source, &mut self.omitted)?;
        map.settings.offset = match repeats {
            true => {
                ((size - picture.image.size().as_vec2()) * level.pair("bgPivotX", "bgPivotY", 0.0)).round()
            }
            false => place.numbers("topLeftPx").map_or(Vec2::ZERO, Vec2::from),
        };
        (map.settings.name, map.settings.source) =
            (Some("Background image".to_owned()), Some("background".to_owned()));
        Ok(Some(map))
    }
}
