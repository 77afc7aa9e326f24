//! What the importers of map editors share: a level as they describe it, and how it becomes a scene.

mod backdrop;
mod colliders;
mod json;
mod layers;
mod merge;
mod objects;
mod outlines;
mod properties;
mod store;
mod values;
mod world;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(super) use backdrop::{Backdrop, pixels_of};
use glam::{UVec2, Vec2};
pub(super) use json::{File, Item};
pub(super) use objects::{Figure, Object};
pub(super) use outlines::{Form, Outline};
pub(super) use properties::{Datum, same_words};
pub(super) use store::{Sharing, count_frames, has_room_for};
use tickloft_project::Problem;
use tickloft_project::document::{MAX_SCENE_CELLS, Scene, TileMap};
use tickloft_shared::Color;
use tickloft_shared::game::{Bounds, EnginePool, MAX_CAPACITY};
use tickloft_shared::pack::MAX_MAP_SIDE;
use tickloft_shared::schema::{Described, Value, units};
pub(super) use values::LevelProperty;

use crate::staging::{Import, refusal};

/// The warning for a set that [`has_room_for`] turns down.
pub(super) const ONLY_USED_TILES: &str =
    "the game has no room for all the tiles of these sets, so they have only those in use";
/// The most objects in one level.
const MAX_OBJECTS: usize = 100_000;

/// A map of Tiled's or a level of LDtk's.
pub(super) struct Level {
    /// Identifies it among the levels of its source, even after it is renamed there.
    pub key: String,
    pub name: String,
    pub background: Option<Color>,
    pub bounds: Bounds,
    /// The rectangle that its map editor would export as an image.
    pub canvas: Bounds,
    /// From back to front.
    pub layers: Vec<Layer>,
    /// Its own, and those of its layers.
    pub properties: Vec<LevelProperty>,
}

#[expect(clippy::large_enum_variant, reason = "a map has few layers, and most are of tiles")]
pub(super) enum Layer {
    Tiles(TileMap),
    Objects(ObjectLayer),
}

pub(super) struct ObjectLayer {
    pub name: String,
    pub parallax: Vec2,
    /// The view centre at which parallax leaves its objects at their stated positions.
    pub parallax_origin: Vec2,
    /// From back to front.
    pub objects: Vec<Object>,
}

/// What could not be carried over, gathered so that each kind is told once.
#[derive(Default)]
pub(super) struct Omissions(BTreeMap<&'static str, BTreeSet<String>>);

impl Omissions {
    /// Notes that `name` was affected. `what` is the warning's sentence, which the list of such names will follow.
    pub fn add(&mut self, what: &'static str, name: impl Into<String>) {
        self.0.entry(what).or_default().insert(name.into());
    }

    pub fn tell(self, import: &mut Import, file: &Path) {
        const LISTED: usize = 12;
        for (what, names) in self.0 {
            let listed: Vec<_> =
                names.iter().take(LISTED).map(|name| format!("`{}`", name.escape_debug())).collect();
            let more = if names.len() > LISTED {
                format!(" and {} more", names.len() - LISTED)
            } else {
                String::new()
            };
            import.warn(format!("{}: {what}: {}{more}", file.display(), listed.join(", ")));
        }
    }
}

/// Counts a level's cells as its layers are read, so that one which is too large is refused before it is unpacked.
#[derive(Default)]
pub(super) struct CellCount(u64);

impl CellCount {
    pub fn add(&mut self, file: &Path, size: UVec2) -> Result<(), Problem> {
        self.0 = self.0.saturating_add(u64::from(size.x) * u64::from(size.y));
        let why = if size.max_element() > MAX_MAP_SIDE {
            format!("a layer is {} by {} cells, and has at most {MAX_MAP_SIDE} on a side", size.x, size.y)
        } else if self.0 > MAX_SCENE_CELLS {
            format!("a level's layers hold at most {MAX_SCENE_CELLS} cells together, empty ones included")
        } else {
            return Ok(());
        };
        Err(refusal(file, &why).help("cut it into several".to_owned()))
    }
}

/// Whether a name has one of these words in it, in any letter case.
pub(super) fn mentions(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase().replace([' ', '_', '-'], "");
    words.iter().any(|word| name.contains(word))
}

/// A name from another program, as one part of a file's name. A `#` would mark it as one that the bake made up.
pub(super) fn plain_name(name: &str, otherwise: &str) -> String {
    tickloft_project::files::file_names::unreserved(&plain_words(name, otherwise))
}

/// As [`plain_name`], but a name that Windows reserves for devices is left as it is.
fn plain_words(name: &str, otherwise: &str) -> String {
    crate::staging::naming::plain_words(&name[..name.floor_char_boundary(80)].replace('#', "_"), otherwise)
}

impl Level {
    /// Makes its scene, or brings the one that it made before up to date.
    pub fn finish(
        mut self,
        import: &mut Import,
        file: &Path,
        omitted: &mut Omissions,
    ) -> Result<(), Problem> {
        self.check(file)?;
        let drawing_layers = layers::assign(import, &self.layers, omitted);
        let view = match import.doc.project.setting("view") {
            Some(Value::Vec2(view)) => view,
            _ => Vec2::ZERO,
        };
        let (mut scene, mut placer) = (Scene::default(), objects::Placer::default());
        for (layer, drawn_on) in std::mem::take(&mut self.layers).into_iter().zip(drawing_layers) {
            match layer {
                Layer::Tiles(mut map) => {
                    map.settings.layer = drawn_on.as_deref().map(Into::into);
                    scene.tile_maps.push(map);
                }
                Layer::Objects(layer) => placer.place(import, layer, drawn_on.as_deref(), view, omitted),
            }
        }
        scene.entities = std::mem::take(&mut placer.entities).into();
        self.settle(&mut scene, view, import);
        values::give(import, &mut scene, &self.properties, omitted);
        let name = store::scene(import, file, &self.key, &self.name, scene, omitted)?;
        placer.add_prefabs(import, &name);
        import.result.scenes.push(name);
        Ok(())
    }

    fn check(&self, file: &Path) -> Result<(), Problem> {
        let is_near = |at: Vec2| at.abs().cmple(Vec2::splat(units::LENGTH.max as f32)).all();
        let far = |what: String| {
            Err(refusal(file, &format!("{what} reaches further than {} px", units::LENGTH.max)))
        };
        if ![self.bounds, self.canvas].iter().all(|area| is_near(area.position) && is_near(area.size)) {
            return far(format!("`{}`", self.name));
        }
        let (mut cells, mut objects) = (CellCount::default(), 0);
        for layer in &self.layers {
            match layer {
                Layer::Tiles(TileMap { settings, grid }) => {
                    cells.add(file, grid.size())?;
                    let loose = grid.loose().iter().map(|loose| loose.at);
                    if !loose.chain([settings.offset, settings.parallax_origin]).all(is_near) {
                        return far(format!("the layer `{}`", settings.name.as_deref().unwrap_or_default()));
                    }
                }
                Layer::Objects(layer) => {
                    objects += layer.objects.len();
                    if !layer.objects.iter().all(|object| is_near(object.position) && is_near(object.size)) {
                        return far(format!("an object of the layer `{}`", layer.name));
                    }
                }
            }
        }
        if objects > MAX_OBJECTS {
            return Err(refusal(
                file,
                &format!("it has {objects} objects, and a level has at most {MAX_OBJECTS}"),
            ));
        }
        Ok(())
    }

    /// Gives the scene its settings, and room to draw every tile that the view can hold.
    fn settle(&self, scene: &mut Scene, view: Vec2, import: &Import) {
        if let Some(color) = self.background {
            scene.settings.set("background", Value::Color(color.with_alpha(255)));
        }
        if self.bounds.size.min_element() > 0.0 {
            scene.settings.set("bounds", self.bounds.to_value());
        }
        let (mut min, mut max, mut on_screen) = (Vec2::MAX, Vec2::MIN, 0);
        for map @ TileMap { settings, .. } in &scene.tile_maps {
            let cells =
                map.cells(import.doc.tile_sets.get(&settings.tile_set.0).map_or(Vec2::ONE, |set| set.size));
            (min, max) = (min.min(cells.bounds().0), max.max(cells.bounds().1));
            // Half as much again, for wider screens.
            let per_box = cells.cell_size.element_product() / cells.axes().determinant();
            let in_view = (view / cells.cell_size + 2.0).element_product() * per_box * 1.5;
            if settings.visible {
                let grid = &import.doc.drawn_map(map, &scene.tile_maps).into_owned().grid;
                on_screen += grid.numbers().count().min(in_view as usize + grid.loose().len());
            }
        }
        if (min, max - min) != (self.canvas.position, self.canvas.size)
            && self.canvas.size.min_element() > 0.0
        {
            scene.settings.set("canvas", self.canvas.to_value());
        }
        let (pool, needed) =
            (EnginePool::Tiles, on_screen.next_multiple_of(1024).min(MAX_CAPACITY as usize) as u32);
        let given = import.doc.project.budgets.engine.get(pool.name());
        // With no budget at all, the bake sizes the pool.
        if given.is_some_and(|given| needed > given.capacity) {
            scene.budgets.engine.insert(pool.name().to_owned(), needed.into());
        }
    }
}

/// Warns of the levels that an earlier import of this source made and that it no longer has.
pub(super) fn note_lost_levels(import: &mut Import, keys: &[String], omitted: &mut Omissions) {
    let earlier = import.earlier("levels").unwrap_or_default().to_owned();
    for key in earlier.split(' ').filter(|key| !keys.iter().any(|kept| kept == key)) {
        if let Some(name) =
            store::earlier_scene(import, key).filter(|name| import.doc.scenes.contains_key(name))
        {
            omitted.add(
                "these scenes' levels are gone from it; delete the scenes if you are done with them",
                name,
            );
        }
    }
    import.remember("levels", keys.join(" "));
}
