//! Imports Tiled's orthogonal maps, tile sets and templates, as XML or as JSON.
//!
//! The `tiled` crate reads no JSON, and refuses some XML that Tiled opens. So XML is turned into the form
//! that Tiled's JSON has, and one reader serves both.

mod cells;
mod layers;
mod objects;
mod overhangs;
mod properties;
mod shapes;
mod terrains;
mod tile_sets;
mod xml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::Vec2;
use tickloft_bake::formats;
use tickloft_project::Problem;
use tile_sets::{Set, Sets};

use crate::maps::{File, Item, Level, Omissions, plain_name, same_words};
use crate::staging::Import;
use crate::staging::naming::file_stem;

struct Reader<'a, 'b> {
    import: &'a mut Import<'b>,
    /// The file that is being imported.
    source: &'a Path,
    omitted: Omissions,
    /// The size of the map's cells, in pixels.
    cell: Option<Vec2>,
    /// The tile sets that are files of their own.
    sets: HashMap<PathBuf, Result<Rc<Set>, Problem>>,
    templates: HashMap<String, Rc<(File, Sets)>>,
    /// The key of each set's import note, so that two sets of one name get different notes.
    keys: Vec<String>,
    /// How many objects have been read.
    objects: u32,
}

pub(super) fn import(import: &mut Import, source: &Path) -> Result<(), Problem> {
    let file = load(import, source)?;
    let root = file.root();
    let (sets, templates, keys) = Default::default();
    let mut reader = Reader {
        import,
        source,
        omitted: Omissions::default(),
        cell: None,
        sets,
        templates,
        keys,
        objects: 0,
    };
    let name = plain_name(&file_stem(source, "map"), "map");
    match root.text("type") {
        "template" => reader.template_alone(root, &name)?,
        "map" => reader.map(root, name)?,
        "" if root.has("layers") => reader.map(root, name)?,
        _ => drop(reader.tile_set(root, true, None)?),
    }
    reader.omitted.tell(import, source);
    Ok(())
}

fn load(import: &mut Import, path: &Path) -> Result<File, Problem> {
    let (text, name) = (import.text(path)?, path.to_string_lossy());

    let json = if formats::is_xml(&text) {
        xml::to_json(path, &formats::xml(&name, &text)?)?
    } else {
        formats::json(&name, &text)?
    };
    Ok(File::new(path, json))
}

impl Reader<'_, '_> {
    fn map(&mut self, map: Item, name: String) -> Result<(), Problem> {
        let orientation = map.text("orientation").trim().to_lowercase();
        if !matches!(orientation.as_str(), "orthogonal" | "") {
            let why =
                format!("the map is {}, and only orthogonal maps are supported", orientation.escape_debug());
            return Err(map.refusal(&why));
        }
        let cell = map.pair("tilewidth", "tileheight", 0.0);
        map.file.check()?;
        if cell.min_element() < 1.0 || cell.max_element() > 4096.0 {
            return Err(
                map.refusal(&format!("its cells are {} by {} px, and a side is 1 to 4096", cell.x, cell.y))
            );
        }
        self.cell = Some(cell);
        let mut sets = Sets::default();
        for entry in map.list("tilesets") {
            sets.add(entry.whole("firstgid").unwrap_or(1), self.set_entry(entry));
        }
        self.unused_properties(map, &[]);
        let (layers, bounds, canvas) = self.layers(map, &sets, cell)?;
        map.file.check()?;
        for problem in sets.failures() {
            self.import
                .warn(format!("a tile set that the map does not use was left out: {}", problem.summary()));
        }
        let background = properties::color(map, "backgroundcolor");
        let level = Level { key: "map".to_owned(), name, background, bounds, canvas, layers };
        level.finish(self.import, self.source, &mut self.omitted)
    }

    /// A template by itself becomes a prefab.
    fn template_alone(&mut self, template: Item, name: &str) -> Result<(), Problem> {
        let sets = self.template_sets(template);
        let mut object = self.object(template.get("object"), &sets, &Default::default())?;
        template.file.check()?;
        if object.class.is_empty() {
            object.class = name.to_owned();
        }
        object.make_prefab(self.import);
        Ok(())
    }

    /// Warns of the properties of a map, a layer, a tile set or a tile, other than `used`, since nothing can hold them.
    fn unused_properties(&mut self, owner: Item, used: &[&str]) {
        for (name, _) in properties::read(owner) {
            if !used.iter().any(|used| same_words(&name, used)) {
                self.omitted.add("these properties are not on objects, and were left out", name);
            }
        }
    }
}
