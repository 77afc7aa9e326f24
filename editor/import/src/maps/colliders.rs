//! Decides which objects give their outlines to their instances, and which of them block.

use glam::Vec2;
use tickloft_project::document::{Component, Entity, Prefab};
use tickloft_project::edits::colliders::Shapes;

use super::objects::{Object, set_field};
use super::outlines::{Outline, collider};
use super::{Form, Omissions};

pub fn has(prefab: &Prefab, name: &str) -> bool {
    prefab.components.iter().any(|component| component.name == name)
}

/// Whether a prefab is no more than a picture or a marker, as an import makes them.
fn is_bare(prefab: &Prefab) -> bool {
    let only_drawn = prefab.components.iter().all(|it| ["Sprite", "Animator"].contains(&it.name.as_str()));
    only_drawn && prefab.tags.is_empty() && prefab.rules.is_empty() && prefab.children.is_empty()
}

impl Object {
    /// Those of its tile, or else its own. They are from its position, before its rotation and its picture's scale.
    fn outlines(&self) -> &[Outline] {
        match &self.figure {
            Some(figure) if !figure.outlines.is_empty() => &figure.outlines,
            _ => self.outline.as_slice(),
        }
    }

    /// Whether its path and its outline are the same points.
    pub fn is_drawn_by_points(&self) -> bool {
        let has_points = matches!(self.outline, Some(Outline { form: Form::Polygon(_) | Form::Line(_), .. }));
        has_points && !self.path.is_empty()
    }

    /// Whether it takes up room. A line that is no wall is a route, and a picture with no class is decoration.
    pub fn wants_collider(&self) -> bool {
        let is_decoration = self.figure.is_some() && self.class.is_empty();
        self.outlines().iter().any(|outline| self.solid || !(is_decoration || outline.is_line()))
    }

    /// The `Collider` and the `Solid` of a prefab that is made for it.
    pub fn collision_components(&self) -> Vec<Component> {
        let scale = self.figure.as_ref().map_or(Vec2::ONE, |figure| figure.scale);
        let shapes = collider(self.outlines(), self.rotation, scale).filter(|_| self.wants_collider());
        let Some((shapes, _)) = shapes else { return Vec::new() };
        [shapes.component()].into_iter().chain(self.solid.then(|| Component::new("Solid"))).collect()
    }

    /// Whether an instance takes the object's outline. A prefab with art of its own keeps the collider that suits that.
    fn shapes_instance(&self, prefab: &Prefab, scale: Vec2, shows_figure: bool) -> bool {
        let has = |name| has(prefab, name);
        match (&self.figure, has("Collider")) {
            (Some(figure), true) => shows_figure && (has("Solid") || !figure.outlines.is_empty()),
            (Some(figure), false) => {
                scale == figure.scale && self.wants_collider() && (self.solid || is_bare(prefab))
            }
            (None, _) if has("Sprite") => false,
            (None, true) if !self.is_drawn_by_points() => true,
            // A script may want the points for itself.
            (None, true) => !has("Path") && (has("Solid") || !has("Script")),
            (None, false) => {
                let is_polygon = matches!(self.outline, Some(Outline { form: Form::Polygon(_), .. }));
                is_bare(prefab) && (self.solid || is_polygon)
            }
        }
    }

    /// Gives an instance the object's outline, and the components for it that its prefab lacks. False if it has none,
    /// or the prefab has no use for one.
    pub fn give_collider(
        &self,
        entity: &mut Entity,
        prefab: &Prefab,
        shows_figure: bool,
        omitted: &mut Omissions,
    ) -> bool {
        let scale = entity.scale.or(prefab.scale).unwrap_or(Vec2::ONE);
        if !self.shapes_instance(prefab, scale, shows_figure) || scale.x * scale.y == 0.0 {
            return false;
        }
        // A tile's outlines scale with its picture. Any other is in the map's pixels, whatever the prefab's scale.
        let undone = if self.figure.is_some() { Vec2::ONE } else { scale.recip() };
        let outlines: Vec<_> = self.outlines().iter().map(|outline| outline.scaled(undone)).collect();
        // A rigid body's box turns with it unasked.
        let rotation = if has(prefab, "RigidBody") { 0.0 } else { self.rotation };
        let Some((shapes, is_exact)) = collider(&outlines, rotation, scale) else { return false };
        if !is_exact {
            omitted.add(
                "these objects' shapes are too tangled or too many for a collider, so they are hollow or lack some",
                entity.name.clone().unwrap_or_else(|| entity.id.to_string()),
            );
        }
        match Shapes::of(&prefab.components) {
            Some(inherited) => {
                for (field, value) in shapes.changes_from(&inherited) {
                    set_field(entity, prefab, "Collider", field, value);
                }
            }
            None => {
                entity.components.push(shapes.component());
                entity.components.extend(self.solid.then(|| Component::new("Solid")));
            }
        }
        true
    }
}
