//! A collider as one list of shapes: reading it, placing it in the world, and writing it back.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use tickloft_physics::{Convex, Rotation};
use tickloft_shared::game::{Collider, ColliderPart, RigidBody, Shape, Solid, TileShape, Transform};
use tickloft_shared::schema::{Described, DescribedRecord, Value};

use super::entities::{field_or_default, prefab_of, set_field};
use super::outlines::{self, Limits};
use super::pose::{tidy_point, world_from_local};
use crate::document::{Component, Document, Entity, File, PartChange, from_value};

/// The fields of a `Collider` that say where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Shapes {
    /// Its own shape, and then those of `more`. Never empty.
    pub parts: Vec<ColliderPart>,
    pub turns: bool,
    /// The entity has a `RigidBody`.
    is_body: bool,
}

impl Default for Shapes {
    fn default() -> Self {
        Self { parts: vec![ColliderPart::default()], turns: false, is_body: false }
    }
}

impl Shapes {
    /// None if there are no parts. Those that a collider has no room for are left out.
    pub fn new(mut parts: Vec<ColliderPart>) -> Option<Self> {
        parts.truncate(Limits::COLLIDER.polygons);
        (!parts.is_empty()).then(|| Self { parts, ..Self::default() })
    }

    /// None if there is no `Collider` among `components`, or it cannot be read.
    pub fn of(components: &[Component]) -> Option<Self> {
        let record = &Collider::RECORD;
        let fields = &components.iter().find(|component| component.name == record.name)?.fields;
        let mut parts = vec![ColliderPart {
            shape: field_or_default(record, fields, "shape")?,
            offset: field_or_default(record, fields, "offset")?,
            angle: field_or_default(record, fields, "angle")?,
        }];
        parts.extend(field_or_default::<Vec<ColliderPart>>(record, fields, "more")?);
        let is_body = components.iter().any(|component| component.name == RigidBody::RECORD.name);
        Some(Self { parts, turns: field_or_default(record, fields, "turns")?, is_body })
    }

    /// The fields in which it differs from `before`.
    pub fn changes_from(&self, before: &Self) -> Vec<(&'static str, Value)> {
        let fields = |Self { parts, turns, .. }: &Self| {
            [
                ("shape", parts[0].shape.to_value()),
                ("offset", parts[0].offset.to_value()),
                ("turns", turns.to_value()),
                ("angle", parts[0].angle.to_value()),
                ("more", parts[1..].to_vec().to_value()),
            ]
        };
        fields(self)
            .into_iter()
            .zip(fields(before))
            .filter(|(new, old)| new != old)
            .map(|(new, _)| new)
            .collect()
    }

    /// A `Collider` that says this and no more.
    pub fn component(&self) -> Component {
        let fields = self.changes_from(&Self::default()).into_iter();
        fields.fold(Component::new(Collider::RECORD.name), |all, (name, value)| all.with(name, value))
    }

    /// Gives an entity these shapes, and a `Collider` if it has none. What its prefab says too is left out.
    pub fn give_to(&self, doc: &Document, entity: &mut Entity) {
        let prefab = prefab_of(doc, entity);
        let prefab = prefab.as_deref();
        let Some(before) = Self::of(&entity.merged_components(prefab)) else {
            entity.components.retain(|component| component.name != Collider::RECORD.name);
            return entity.components.push(self.component());
        };
        let inherited = prefab.and_then(|prefab| Self::of(&prefab.components)).unwrap_or_default();
        let own = self.changes_from(&inherited);
        for (field, value) in self.changes_from(&before) {
            let is_own = own.iter().any(|(name, _)| *name == field);
            set_field(doc, entity, &Collider::RECORD, field, is_own.then_some(value));
        }
    }

    /// Whether the shape at `index` is a box that stays upright however the entity turns.
    pub fn is_upright(&self, index: usize) -> bool {
        let ColliderPart { shape, angle, .. } = &self.parts[index];
        index == 0 && matches!(shape, Shape::Box { .. }) && *angle == 0.0 && !self.turns && !self.is_body
    }

    /// Takes the points of the shape at `index` to the world, for an entity at `pose`.
    pub fn frame(&self, index: usize, pose: Transform) -> Affine2 {
        let part = &self.parts[index];
        let centre = Affine2::from_translation(world_from_local(pose, part.offset));
        match part.shape {
            Shape::Circle { .. } => centre * Affine2::from_scale(Vec2::splat(pose.scale.abs().max_element())),
            _ if self.is_upright(index) => centre * Affine2::from_scale(pose.scale.abs()),
            _ => {
                let entity =
                    Affine2::from_angle(pose.rotation.to_radians()) * Affine2::from_scale(pose.scale);
                centre * entity * Affine2::from_angle(part.angle.to_radians())
            }
        }
    }

    /// The shape at `index` in the world, as the simulation has it: the points of its core, and the radius round them.
    pub fn outline(&self, index: usize, pose: Transform) -> (Vec<Vec2>, f32) {
        let (part, frame) = (&self.parts[index], self.frame(index, pose));
        match part.shape {
            Shape::Circle { radius } => (vec![frame.translation], radius * pose.scale.abs().max_element()),
            Shape::Capsule { extent } => {
                let angle = Rotation::from_angle(part.angle.to_radians());
                let capsule = Convex::capsule_in(extent).placed(part.offset, angle, pose.scale);
                let unscaled = Transform { scale: Vec2::ONE, ..pose };
                (
                    capsule.points().iter().map(|&end| world_from_local(unscaled, end)).collect(),
                    capsule.radius(),
                )
            }
            _ => (
                outlines::points(&part.shape).into_iter().map(|at| frame.transform_point2(at)).collect(),
                0.0,
            ),
        }
    }
}

/// The shape of terrain along these points: a polygon if it is closed and can be one, and else a chain.
pub fn terrain_shape(points: Vec<Vec2>, closed: bool) -> Shape {
    let polygon = Shape::Polygon { points: points.clone() };
    let fits = closed && points.len() <= Limits::COLLIDER.corners && outlines::fault(&polygon).is_none();
    if fits { polygon } else { Shape::Chain { points, closed } }
}

/// A `Solid` entity along points of the world. It stands at the first.
pub fn terrain(points: &[Vec2], closed: bool) -> Entity {
    let position = points.first().copied().unwrap_or_default();
    let shape =
        terrain_shape(points.iter().map(|&at| tidy_point(at - position, Vec2::ONE)).collect(), closed);
    let collider = Component::new(Collider::RECORD.name).with("shape", shape.to_value());
    let components = vec![collider, Component::new(Solid::RECORD.name)];
    Entity { name: Some("Terrain".into()), position, components, ..Entity::default() }
}

/// Puts a valid outline in the place of each that cannot be baked, so that the editor has a picture to mend them in.
/// False if there was none.
pub fn stand_in_for_faulty(doc: &mut Document) -> bool {
    fn mend<T: Clone + PartialEq>(file: &mut File<T>, change: impl FnOnce(&mut T)) -> bool {
        let mut mended = T::clone(file);
        change(&mut mended);
        let differs = mended != **file;
        if differs {
            *file.edit() = mended;
        }
        differs
    }
    let mut found = false;
    for file in doc.prefabs.values_mut() {
        found |= mend(file, |prefab| {
            mend_components(&mut prefab.components);
            prefab.children.iter_mut().for_each(mend_entity);
        });
    }
    for file in doc.scenes.values_mut() {
        found |= mend(file, |scene| {
            let with_fields =
                scene.entities.iter_mut().filter(|it| !it.components.is_empty() || !it.parts.is_empty());
            with_fields.for_each(|entity| mend_entity(Arc::make_mut(entity)));
        });
    }
    for file in doc.tile_sets.values_mut() {
        found |= mend(file, |set| {
            let all = set.tiles.iter_mut().filter_map(|tile| tile.shape.as_mut()).chain([&mut set.shape]);
            let polygons = all.filter(|shape| matches!(shape, TileShape::Polygon { .. }));
            polygons.for_each(|shape| *shape = outlines::as_tile_polygon(shape));
        });
    }
    found
}

fn mend_entity(entity: &mut Entity) {
    mend_components(&mut entity.components);
    entity.parts.iter_mut().for_each(mend_part);
    entity.children.iter_mut().for_each(mend_entity);
}

fn mend_part(part: &mut PartChange) {
    mend_components(&mut part.components);
    part.parts.iter_mut().for_each(mend_part);
}

fn mend_components(components: &mut [Component]) {
    let colliders = components.iter_mut().filter(|component| component.name == Collider::RECORD.name);
    colliders.flat_map(|collider| &mut collider.fields.0).for_each(|(_, value)| mend_value(value));
}

fn mend_value(value: &mut Value) {
    match value {
        Value::List(items) => items.iter_mut().for_each(mend_value),
        Value::Record(fields) => fields.0.iter_mut().for_each(|(_, value)| mend_value(value)),
        Value::Variant(..) => {
            let faulty = from_value::<Shape>(value).ok().filter(|shape| outlines::fault(shape).is_some());
            if let Some(polygon) = faulty.and_then(|shape| outlines::convert(&shape, "Polygon")) {
                *value = polygon.to_value();
            }
        }
        _ => {}
    }
}
