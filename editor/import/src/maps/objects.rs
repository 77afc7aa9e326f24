//! Turns a map editor's objects into instances of the prefabs that their classes name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::Vec2;
use tickloft_project::document::{Component, Entity, EntityId, File, Prefab};
use tickloft_shared::Color;
use tickloft_shared::schema::{Value, units};

use super::properties::{self, Datum, same_words};
use super::{ObjectLayer, Omissions, Outline, colliders, layers, plain_name};
use crate::staging::Import;

/// The most points in a `Path`.
const MAX_PATH_POINTS: usize = 256;
/// How many earlier sprites each new one is tested against for overlap.
const OVERLAP_WINDOW: usize = 2000;

pub struct Object {
    /// An id that is the same at every import, so that changes can be merged.
    pub id: EntityId,
    pub name: String,
    pub class: String,
    pub position: Vec2,
    /// In degrees, clockwise.
    pub rotation: f32,
    /// The size of its bounding box.
    pub size: Vec2,
    /// The point of its box that is at `position`, as a share of the box.
    pub pivot: Vec2,
    /// Its size as a share of its kind's usual size.
    pub resize: Vec2,
    /// From `position`, before `rotation` and the scale of its figure.
    pub outline: Option<Outline>,
    pub figure: Option<Figure>,
    /// The points of its path, relative to `position`, which is the implied first point.
    pub path: Vec<Vec2>,
    /// The property that holds the path if the prefab has no `Path`.
    pub path_name: String,
    /// It is a wall, unless its class says what it is.
    pub solid: bool,
    pub properties: Vec<(String, Datum)>,
}

/// The picture that the editor shows an object with.
pub struct Figure {
    pub frame: String,
    pub clip: Option<String>,
    pub scale: Vec2,
    pub flips: [bool; 2],
    pub tint: Color,
    /// The collision shapes of its tile, from its middle and flipped with it.
    pub outlines: Vec<Outline>,
}

/// Places the objects of one level.
#[derive(Default)]
pub struct Placer {
    pub entities: Vec<Arc<Entity>>,
    /// The prefabs that the project lacks.
    prefabs: BTreeMap<String, Prefab>,
    classes: HashMap<String, Option<String>>,
    ids: HashSet<EntityId>,
    names: HashMap<String, u32>,
    /// For each drawing layer, the bounding box and the sort order of each sprite placed so far.
    drawn: HashMap<Option<String>, Vec<(Vec2, Vec2, i32)>>,
}

impl Object {
    /// A prefab that looks as this object does.
    fn prefab(&self) -> Prefab {
        let mut prefab = Prefab::default();
        if let Some(figure) = &self.figure {
            let sprite = Component::new("Sprite").with("frame", Value::Text(figure.frame.clone()));
            prefab.components.push(sprite.with("sort_by_feet", Value::Bool(true)));
            let animator = |clip: &String| Component::new("Animator").with("clip", Value::Text(clip.clone()));
            prefab.components.extend(figure.clip.as_ref().map(animator));
        }
        // Pictures with no class share one prefab, and only some of them block.
        if self.figure.is_none() || !self.class.is_empty() {
            prefab.components.extend(self.collision_components());
        }
        prefab
    }

    /// Adds the prefab of its class, unless the project has one.
    pub fn make_prefab(&self, import: &mut Import) {
        let name = Placer::default().prefab_name(import, self);
        import.doc.prefabs.entry(name).or_insert_with(|| File::new(self.prefab()));
    }

    /// The prefab of objects like it that have no class.
    fn plain_prefab(&self) -> &'static str {
        match (&self.figure, self.wants_collider()) {
            (Some(Figure { clip: Some(_), .. }), _) => "map/animation",
            (Some(_), _) => "map/picture",
            (None, false) => "map/marker",
            (None, _) if self.solid => "map/wall",
            (None, _) => "map/area",
        }
    }
}

/// Rounds to thousandths, which hides the floating-point error of a rotation.
fn rounded(point: Vec2) -> Vec2 {
    Vec2::from(point.to_array().map(|number| ((f64::from(number) * 1000.0).round() / 1000.0) as f32 + 0.0))
}

/// Gives an instance a field of one of its prefab's components, unless the prefab says the same.
pub fn set_field(entity: &mut Entity, prefab: &Prefab, component: &str, field: &str, value: Value) {
    let base = prefab.components.iter().find(|base| base.name == component);
    if base.is_some_and(|base| base.fields.get(field) == Some(&value)) {
        return;
    }
    match entity.components.iter_mut().find(|own| own.name == component) {
        Some(own) => own.fields.set(field, value),
        None => entity.components.push(Component::new(component).with(field, value)),
    }
}

impl Placer {
    pub fn place(
        &mut self,
        import: &Import,
        layer: ObjectLayer,
        drawn_on: Option<&str>,
        view: Vec2,
        omitted: &mut Omissions,
    ) {
        // Parallax layers line up here when the view's corner is at the origin, and in the map editor when the view's
        // centre is at `parallax_origin`.
        let shift = (view / 2.0 - layer.parallax_origin) * (1.0 - layer.parallax);
        for object in layer.objects {
            let name = self.prefab_name(import, &object);
            let prefab = match import.doc.prefab(&name) {
                Some(prefab) => File::new(prefab.into_owned()),
                None => {
                    File::new(self.prefabs.entry(name.clone()).or_insert_with(|| object.prefab()).clone())
                }
            };
            let mut entity = Entity {
                id: self.unique_id(object.id),
                name: self.unique_name(&object.name),
                rotation: object.rotation % 360.0,
                ..Entity::instance(
                    &name,
                    rounded(object.position + if object.figure.is_some() { shift } else { Vec2::ZERO }),
                )
            };
            let shows_figure = self.dress(import, &mut entity, &prefab, &object, drawn_on);
            let has_collider = object.give_collider(&mut entity, &prefab, shows_figure, omitted);
            let mut data = object_shape(&mut entity, &prefab, &object, has_collider);
            data.extend(object.properties);
            // Properties such as `one_way` also reach the components that only the instance has.
            let mut prefab = prefab;
            if has_collider && !colliders::has(&prefab, "Collider") {
                let added = ["Collider"].into_iter().chain(object.solid.then_some("Solid"));
                prefab.edit().components.extend(added.map(Component::new));
            }
            properties::apply(import, &mut entity, &prefab, data, omitted);
            self.entities.push(Arc::new(entity));
        }
    }

    /// The name of the prefab that matches the object's class, or its name if it has no class.
    fn prefab_name(&mut self, import: &Import, object: &Object) -> String {
        let class = if object.class.is_empty() { &object.name } else { &object.class };
        let found = self.classes.entry(class.clone()).or_insert_with(|| {
            let (class, names) =
                (plain_name(class, ""), || import.doc.prefabs.keys().chain(self.prefabs.keys()));
            let last = |name: &str| name.rsplit('/').next().is_some_and(|last| same_words(last, &class));
            let exact = names().find(|name| **name == class || name.replace('/', "_") == class);
            exact
                .or_else(|| names().find(|name| same_words(name, &class)))
                .or_else(|| names().find(|name| last(name)))
                .cloned()
        });
        match found {
            Some(name) if !class.is_empty() => name.clone(),
            _ if object.class.is_empty() => object.plain_prefab().to_owned(),
            _ => plain_name(class, "object"),
        }
    }

    fn unique_id(&mut self, mut id: EntityId) -> EntityId {
        while !self.ids.insert(id) {
            let seed = self.entities.len() as u64;
            id = EntityId::from_bits(xxhash_rust::xxh3::xxh3_64_with_seed(id.as_str().as_bytes(), seed));
        }
        id
    }

    fn unique_name(&mut self, name: &str) -> Option<String> {
        let mut unique = Some(name).filter(|name| !name.is_empty())?.to_owned();
        while self.names.contains_key(&unique) {
            let count = self.names.entry(name.to_owned()).or_default();
            *count += 1;
            unique = format!("{name} {count}");
        }
        self.names.insert(unique.clone(), 1);
        Some(unique)
    }

    /// Sets an instance's sprite and scale from the object. A prefab's own art is kept, unless that is a tile.
    /// True if it shows the object's figure.
    fn dress(
        &mut self,
        import: &Import,
        entity: &mut Entity,
        prefab: &Prefab,
        object: &Object,
        drawn_on: Option<&str>,
    ) -> bool {
        let part = |name: &str| prefab.components.iter().find(|component| component.name == name);
        let frame = part("Sprite")
            .map(|sprite| sprite.fields.get("frame").and_then(Value::as_text).unwrap_or_default());
        let set_of = |frame: &str| {
            frame.rsplit_once('/').is_some_and(|(set, _)| import.doc.tile_sets.contains_key(set))
        };
        let usual = prefab.scale.unwrap_or(Vec2::ONE);
        let mut scale = if frame.is_some() { usual * object.resize } else { usual };
        let own = |field: &str| part("Sprite")?.fields.get(field);
        let layer = drawn_on.filter(|_| object.figure.is_some()).or_else(|| own("layer")?.as_text());
        let by_y = (frame.is_some() || object.figure.is_some()) && layers::sorts_by_y(import, layer);
        // An instance's position is its middle, and where it stands is what must decide.
        if by_y && own("sort_by_feet").is_none() {
            set_field(entity, prefab, "Sprite", "sort_by_feet", Value::Bool(true));
        }
        if let Some(figure) = &object.figure {
            let mut set = |component, field, value| set_field(entity, prefab, component, field, value);
            if frame.is_none_or(set_of) {
                scale = figure.scale;
                set("Sprite", "frame", Value::Text(figure.frame.clone()));
                if let Some(clip) = &figure.clip {
                    set("Animator", "clip", Value::Text(clip.clone()));
                }
                if !by_y && let order @ 1.. = self.order(object, drawn_on) {
                    set("Sprite", "order", Value::Number(order.into()));
                }
            }
            for (field, _) in
                ["flip_x", "flip_y"].into_iter().zip(figure.flips).filter(|(_, flipped)| *flipped)
            {
                set("Sprite", field, Value::Bool(true));
            }
            if figure.tint != Color::WHITE {
                set("Sprite", "tint", Value::Color(figure.tint));
            }
            if let Some(layer) = drawn_on {
                set("Sprite", "layer", Value::Text(layer.to_owned()));
            }
        }
        let most = Vec2::splat(units::SCALE.max as f32);
        entity.scale = (scale != usual).then(|| scale.clamp(-most, most));
        object.figure.is_some() && frame.is_none_or(set_of)
    }

    /// The sprite's sort order: one above the earlier sprites that it overlaps, so that most keep the default of 0.
    fn order(&mut self, object: &Object, drawn_on: Option<&str>) -> i32 {
        let middle = object.position + (0.5 - object.pivot) * object.size;
        let half = if object.rotation == 0.0 { object.size } else { Vec2::splat(object.size.length()) } / 2.0;
        let (min, max, drawn) =
            (middle - half, middle + half, self.drawn.entry(drawn_on.map(Into::into)).or_default());
        let recent = drawn.iter().rev().take(OVERLAP_WINDOW);
        let covered = recent.filter(|other| other.0.cmplt(max).all() && other.1.cmpgt(min).all());
        let order = covered.map(|other| other.2 + 1).max().unwrap_or(0).min(i16::MAX.into());
        drawn.push((min, max, order));
        order
    }

    /// Adds the prefabs that the project lacks and that the scene uses.
    pub fn add_prefabs(self, import: &mut Import, scene: &str) {
        let entities = &import.doc.scenes[scene].entities;
        let used: HashSet<_> = entities.iter().filter_map(|entity| entity.prefab.clone()).collect();
        let wanted = self.prefabs.into_iter().filter(|(name, _)| used.contains(name));
        import.doc.prefabs.extend(wanted.map(|(name, prefab)| (name, File::new(prefab))));
    }
}

/// Gives an object's path to the component that can hold it. Returns what of its shape neither that nor its collider has.
fn object_shape(
    entity: &mut Entity,
    prefab: &Prefab,
    object: &Object,
    has_collider: bool,
) -> Vec<(String, Datum)> {
    let has = |name: &str| colliders::has(prefab, name);
    let mut rest = Vec::new();
    let is_sized = object.outline.is_some() && object.figure.is_none() && !object.is_drawn_by_points();
    if is_sized && !has_collider && !has("Sprite") {
        rest.push(("size".to_owned(), Datum::Point(object.size)));
    }
    let points = object.path.iter().map(|&point| rounded(point));
    let fits = object.path.len() <= MAX_PATH_POINTS
        && object.path.iter().all(|point| units::POSITION.admits(point.length().into()));
    match object.path.len() {
        0 => {}
        _ if has_collider && object.is_drawn_by_points() && !has("Script") => {}
        _ if has("Path") && fits => {
            set_field(entity, prefab, "Path", "points", Value::List(points.map(Value::Vec2).collect()))
        }
        _ => rest.push((object.path_name.clone(), Datum::List(points.map(Datum::Point).collect()))),
    }
    rest
}
