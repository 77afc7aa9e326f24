//! Adding, changing and removing a body's shapes.

use glam::Vec2;

use super::shape::is_in_range;
use super::{Body, BodyId, Full, Pool, Shape, ShapeId, Surface, World};
use crate::{Aabb, Convex, Limit};

impl World {
    /// A stale body, or geometry that is not finite, gives a handle that is stale.
    pub fn add_shape(&mut self, body: BodyId, geometry: Convex, surface: Surface) -> Result<ShapeId, Full> {
        self.add_shapes(body, [geometry], surface)?;
        Ok(self.scratch.first().map_or_else(ShapeId::default, |&shape| self.shape_id(shape)))
    }

    /// Adds all or none, and works out the mass once. Geometry that is not finite is skipped.
    pub fn add_shapes(
        &mut self,
        body: BodyId,
        geometries: impl IntoIterator<Item = Convex>,
        surface: Surface,
    ) -> Result<(), Full> {
        self.scratch.clear();
        let Some(body) = self.bodies.find(body.0) else { return Ok(()) };
        let surface = surface.clamped();
        for geometry in geometries.into_iter().filter(is_in_range) {
            let shape = Shape { body, bounds: Aabb::EMPTY, fat_bounds: Aabb::EMPTY, surface, geometry };
            let Some(index) = self.shapes.insert(shape) else {
                while let Some(added) = self.scratch.pop() {
                    self.unlink_shape(added);
                }
                return Err(Full(Pool::Shapes));
            };
            self.scratch.push(index);
            self.body_shapes.insert(body, index);
            self.replace_shape_bounds(index);
        }
        self.reshaped(body);
        Ok(())
    }

    pub fn remove_shape(&mut self, shape: ShapeId) {
        let Some(index) = self.shapes.find(shape.0) else { return };
        let body = self.shapes[index].body;
        self.destroy_contacts_of(body, |world, contact| world.contacts[contact].shapes.contains(&index));
        self.unlink_shape(index);
        self.reshaped(body);
    }

    pub fn remove_shapes(&mut self, body: BodyId) {
        let Some(body) = self.bodies.find(body.0) else { return };
        self.destroy_contacts_of(body, |_, _| true);
        let mut cursor = self.body_shapes.start(body);
        while let Some(shape) = self.body_shapes.next(&mut cursor) {
            self.unlink_shape(shape);
        }
        self.reshaped(body);
    }

    pub fn set_geometry(&mut self, shape: ShapeId, geometry: Convex) {
        let Some(index) = self.shapes.find(shape.0) else { return };
        if is_in_range(&geometry) && self.shapes[index].geometry != geometry {
            self.shapes[index].geometry = geometry;
            self.replace_shape_bounds(index);
            self.update_mass(self.shapes[index].body);
            self.disturb(self.shapes[index].body);
        }
    }

    pub fn set_surface(&mut self, shape: ShapeId, surface: Surface) {
        let Some(index) = self.shapes.find(shape.0) else { return };
        if self.replace_surface(index, surface.clamped()) {
            self.resurfaced(self.shapes[index].body);
        }
    }

    /// Of all of a body's shapes.
    pub fn set_surfaces(&mut self, body: BodyId, surface: Surface) {
        let Some(body) = self.bodies.find(body.0) else { return };
        let (mut cursor, mut changed, surface) = (self.body_shapes.start(body), false, surface.clamped());
        while let Some(shape) = self.body_shapes.next(&mut cursor) {
            changed |= self.replace_surface(shape, surface);
        }
        if changed {
            self.resurfaced(body);
        }
    }

    pub fn shape(&self, shape: ShapeId) -> Option<&Shape> {
        self.shapes.find(shape.0).map(|index| &self.shapes[index])
    }

    /// The newest first.
    pub fn shapes_of(&self, body: BodyId) -> impl Iterator<Item = (ShapeId, &Shape)> {
        let shapes = self.bodies.find(body.0).into_iter().flat_map(|body| self.body_shapes.iter(body));
        shapes.map(|index| (self.shape_id(index), &self.shapes[index]))
    }

    /// Visits the shapes whose boxes overlap `bounds`. The order is not state, so no result may depend on it.
    pub fn query(&self, bounds: Aabb, mut found: impl FnMut(BodyId, &Body, &Shape)) {
        for tree in [&self.broad_phase.obstacles, &self.broad_phase.dynamic] {
            tree.query(bounds, |index| {
                let shape = &self.shapes[index];
                if shape.bounds.overlaps(bounds) {
                    found(self.body_id(shape.body), &self.bodies[shape.body], shape);
                }
            });
        }
    }

    pub(super) fn shape_id(&self, index: u32) -> ShapeId {
        ShapeId(self.shapes.handle(index))
    }

    /// For a shape that has no contacts.
    fn unlink_shape(&mut self, index: u32) {
        let body = self.shapes[index].body;
        self.broad_phase.remove(index, &self.bodies[body]);
        self.body_shapes.remove(body, index);
        self.shapes.remove(index);
    }

    /// After a shape has come or gone. What rests on the other shapes of a static body sleeps on.
    fn reshaped(&mut self, body: u32) {
        if !self.bodies[body].is_static() {
            self.update_mass(body);
            self.disturb(body);
        }
    }

    /// Whether it differs.
    fn replace_surface(&mut self, shape: u32, surface: Surface) -> bool {
        let differs = self.shapes[shape].surface != surface;
        if differs {
            self.shapes[shape].surface = surface;
            self.broad_phase.moved.insert(shape);
            self.broad_phase.note_wall(shape, &self.shapes[shape], &self.bodies[self.shapes[shape].body]);
        }
        differs
    }

    fn resurfaced(&mut self, body: u32) {
        self.destroy_contacts_of(body, |world, contact| !world.is_wanted(contact));
        self.update_mass(body);
        self.disturb(body);
    }

    /// After a body has been placed other than by stepping.
    pub(super) fn replace_bounds(&mut self, body: u32) {
        let mut cursor = self.body_shapes.start(body);
        while let Some(shape) = self.body_shapes.next(&mut cursor) {
            self.replace_shape_bounds(shape);
        }
    }

    fn replace_shape_bounds(&mut self, index: u32) {
        let shape = &mut self.shapes[index];
        let body = &self.bodies[shape.body];
        shape.bounds = shape.geometry.bounds(body.transform());
        shape.fat_bounds = shape.fattened(body, &self.settings, Vec2::ZERO);
        self.broad_phase.insert(index, shape.fat_bounds, body);
        self.broad_phase.note_wall(index, shape, body);
    }

    /// After a step has moved a body. Only a shape that has left its fat box looks for new pairs.
    #[inline]
    pub(super) fn update_bounds(&mut self, body: u32, dt: f32) {
        let (shapes, body) = (self.body_shapes.iter(body), &self.bodies[body]);
        for index in shapes {
            let shape = &mut self.shapes[index];
            shape.bounds = shape.geometry.bounds(body.transform());
            if !shape.fat_bounds.contains(shape.needed_bounds(body, &self.settings)) {
                // Room for the next steps' travel, but not so much that the box pairs with what is far off.
                let most = 0.5 * shape.bounds.size();
                let ahead = (2.0 * dt * body.velocity).at_most(most).at_least(-most);
                shape.fat_bounds = shape.fattened(body, &self.settings, ahead);
                self.broad_phase.update(index, shape.fat_bounds, body);
            }
        }
    }
}
