//! Tiled's objects, with what their templates and their tiles give them.

use std::path::Path;
use std::rc::Rc;

use glam::Vec2;
use tickloft_project::Problem;
use tickloft_project::document::{EntityId, TileSet};
use tickloft_project::edits::pose::turn;
use tickloft_shared::Color;
use tickloft_shared::game::TileShape;
use tickloft_shared::pack::{Cell, TileFit};

use super::layers::Style;
use super::properties::{self, SOLID};
use super::tile_sets::{Set, Sets, Tile};
use super::{Reader, load};
use crate::maps::{Datum, Figure, File, Form, Item, Object, Outline, same_words};
use crate::staging::naming::file_stem;

/// Tiled 1.9 calls it `class`, and the versions before and after it `type`.
pub fn class(item: Item<'_>) -> &str {
    Some(item.text("class")).filter(|class| !class.is_empty()).unwrap_or(item.text("type"))
}

/// The corners of a polygon or a polyline, relative to the object's position.
fn points(object: Item) -> Vec<Vec2> {
    object.list("polygon").chain(object.list("polyline")).map(|point| point.pair("x", "y", 0.0)).collect()
}

/// What an object that shows no tile is drawn as, from its position and before its rotation. None for a point or a text.
pub fn outline(object: Item, size: Vec2) -> Option<Outline> {
    let (points, is) = (points(object), |shape| object.flag(shape).unwrap_or(false));
    let form = match points.len() {
        0 if size == Vec2::ZERO || is("point") || object.has("text") => return None,
        0 if size.min_element() == 0.0 => Form::Line(vec![-size / 2.0, size / 2.0]),
        0 if is("ellipse") => Form::Ellipse(size),
        0 if is("capsule") => Form::Capsule(size),
        0 => Form::Rectangle(size),
        1 => return None,
        3.. if object.has("polygon") => return Some(Outline::new(Form::Polygon(points))),
        _ => return Some(Outline::new(Form::Line(points))),
    };
    Some(Outline { offset: size / 2.0, ..Outline::new(form) })
}

fn is_shaped(object: Item) -> bool {
    ["polygon", "polyline", "ellipse", "capsule", "point", "text"].iter().any(|key| object.has(key))
}

impl Reader<'_, '_> {
    /// A layer's objects, from back to front.
    pub fn objects_of(&mut self, layer: Item, sets: &Sets, style: &Style) -> Result<Vec<Object>, Problem> {
        let mut items: Vec<_> = layer.list("objects").collect();
        // Sort by y only if the layer may have sprites. Other objects keep the order that they were placed in.
        if layer.text("draworder") != "index"
            && items.iter().any(|item| item.has("gid") || item.has("template"))
        {
            items.sort_by(|a, b| a.number("y").unwrap_or(0.0).total_cmp(&b.number("y").unwrap_or(0.0)));
        }
        items.into_iter().map(|item| self.object(item, sets, style)).collect()
    }

    pub fn template_sets(&mut self, template: Item) -> Sets {
        let (mut sets, entry) = (Sets::default(), template.get("tileset"));
        if template.has("tileset") {
            sets.add(entry.whole("firstgid").unwrap_or(1), self.set_entry(entry));
        }
        sets
    }

    fn template(&mut self, from: &Path, written: &str) -> Result<Rc<(File, Sets)>, Problem> {
        if !self.templates.contains_key(written) {
            let path = self.import.locate(from, written)?;
            let file = load(self.import, &path)?;
            if !file.root().has("object") {
                return Err(file.root().refusal("it is not a template"));
            }
            let sets = self.template_sets(file.root());
            self.templates.insert(written.to_owned(), Rc::new((file, sets)));
        }
        Ok(self.templates[written].clone())
    }

    pub fn object(&mut self, own: Item, sets: &Sets, style: &Style) -> Result<Object, Problem> {
        let written = own.text("template");
        let template = (!written.is_empty()).then(|| self.template(&own.file.path, written)).transpose()?;
        let (base, base_sets) =
            template.as_ref().map_or((own, sets), |template| (template.0.root().get("object"), &template.1));
        let from = |key: &str| if own.has(key) { own } else { base };
        self.objects += 1;
        let id = own
            .whole("id")
            .filter(|&id| id > 0)
            .map_or(format!("unnumbered-{}", self.objects), properties::entity_id);
        let shape = if is_shaped(own) { own } else { base };
        let mut object = Object {
            id: EntityId::new(&id).unwrap_or_else(EntityId::random),
            name: from("name").text("name").to_owned(),
            class: (if class(own).is_empty() { class(base) } else { class(own) }).to_owned(),
            position: own.pair("x", "y", 0.0) + style.offset,
            rotation: from("rotation").number("rotation").unwrap_or(0.0),
            size: Vec2::from(["width", "height"].map(|key| from(key).number(key).unwrap_or(0.0).abs())),
            pivot: Vec2::splat(0.5),
            resize: Vec2::ONE,
            outline: None,
            figure: None,
            path: points(shape),
            path_name: "points".to_owned(),
            solid: false,
            properties: Vec::new(),
        };
        let label = if object.name.is_empty() { id } else { object.name.clone() };
        // The offset from the object's position to its centre, before rotation.
        let (mut middle, mut shown) = (object.size / 2.0, None);
        if let Some(gid) = from("gid").whole::<u32>("gid").filter(|&gid| gid != 0) {
            match (if own.has("gid") { sets } else { base_sets }).find(gid)? {
                Some((set, tile)) => {
                    let is_seen = style.visible && from("visible").flag("visible").unwrap_or(true);
                    let opacity = if is_seen {
                        from("opacity").number("opacity").unwrap_or(1.0).clamp(0.0, 1.0)
                    } else {
                        0.0
                    };
                    middle = show_tile(&mut object, set, tile, Cell(gid), style.tint().faded(opacity));
                    shown = Some((set, tile));
                }
                None => self.omitted.add(
                    "these objects show tiles that no tile set holds, and have no picture",
                    label.clone(),
                ),
            }
        } else if let Some(&first) = object.path.first() {
            (middle, object.outline) = (first, outline(shape, object.size));
            object.path =
                object.path[1..].iter().map(|&point| turn(point - first, object.rotation)).collect();
        } else if shape.has("text") {
            object
                .properties
                .push(("text".to_owned(), Datum::Text(shape.get("text").text("text").to_owned())));
            self.omitted.add("text objects are not drawn, so these are markers that list their text", label);
        } else {
            object.outline = outline(shape, object.size);
        }
        object.outline.iter_mut().for_each(|outline| outline.offset -= middle);
        object.position += turn(middle, object.rotation);
        if object.figure.is_some() && Cell(from("gid").whole("gid").unwrap_or(0)).has(Cell::FLIP_DIAGONAL) {
            object.rotation += 90.0;
        }
        for (name, datum) in properties::read(base).into_iter().chain(properties::read(own)) {
            object.properties.retain(|(earlier, _)| *earlier != name);
            object.properties.push((name, datum));
        }
        settle_blocking(&mut object, shown, style);
        if let Some(template) = template.as_ref().filter(|_| object.class.is_empty()) {
            object.class = file_stem(&template.0.path, "template");
        }
        base.file.check()?;
        Ok(object)
    }
}

/// Decides whether an object is a wall. `shown` is its tile, which blocks as it would on a tile layer.
fn settle_blocking(object: &mut Object, shown: Option<(&Rc<Set>, u32)>, style: &Style) {
    let said = properties::flag(&object.properties, &SOLID);
    // A class says what an object is, and a coin with a collision shape is no wall.
    let is_scenery = object.class.is_empty() && style.parallax == Vec2::ONE;
    let tile_blocks = shown.is_some_and(|(set, tile)| set.tiles.get(&tile).is_some_and(Tile::blocks));
    object.solid = said.or(style.solid).unwrap_or(is_scenery && tile_blocks);
    match shown {
        Some((set, tile)) => {
            let is_filled = said == Some(true) || tile_blocks || set.content.shape != TileShape::Empty;
            let size = set.size_of(tile).filter(|_| object.solid && is_filled);
            object.outline = size.map(|size| Outline::new(Form::Rectangle(size)));
        }
        // A rectangle with no height is a point's stand-in, unless it is a wall.
        None => drop(object.outline.take_if(|it| it.is_line() && object.path.is_empty() && !object.solid)),
    }
    let is_sized = object.outline.is_some() && shown.is_none() && object.path.is_empty();
    let has_shape = object.outline.is_some() || shown.is_some();
    if is_sized || has_shape && object.class.is_empty() {
        object.properties.retain(|(name, _)| !SOLID.iter().any(|solid| same_words(name, solid)));
    }
}

/// Gives an object a tile's picture, class and properties. Returns the offset from its position to its centre.
fn show_tile(object: &mut Object, set: &Set, tile: u32, flips: Cell, tint: Color) -> Vec2 {
    let natural = set.size_of(tile).unwrap_or(Vec2::ONE);
    if object.size.min_element() <= 0.0 {
        object.size = natural;
    }
    object.resize = object.size / natural;
    let scale = if set.content.fit == TileFit::Inside {
        Vec2::splat(object.resize.min_element())
    } else {
        object.resize
    };
    if let Some(tile) = set.tiles.get(&tile) {
        object.properties.clone_from(&tile.properties);
        if object.class.is_empty() {
            object.class.clone_from(&tile.class);
        }
    }
    let (across, down) = (flips.has(Cell::FLIP_X), flips.has(Cell::FLIP_Y));
    // Swapping x and y is a quarter turn of the picture upside down, about its bottom left corner.
    let (flips, swap) = match flips.has(Cell::FLIP_DIAGONAL) {
        true => ([down, !across], Vec2::splat((object.size.y - object.size.x) / 2.0)),
        false => ([across, down], Vec2::ZERO),
    };
    let signs = Vec2::from(flips.map(|flipped| if flipped { -1.0 } else { 1.0 }));
    let placed =
        |drawn: &Outline| Outline { offset: drawn.offset - natural / 2.0, ..drawn.clone() }.scaled(signs);
    object.figure = Some(Figure {
        outlines: set.tiles.get(&tile).into_iter().flat_map(|tile| &tile.outlines).map(placed).collect(),
        frame: TileSet::frame_name(&set.name, tile),
        clip: set.clip_of(tile),
        scale,
        flips,
        tint,
    });
    (0.5 - set.alignment) * object.size + set.offset * scale + swap
}
