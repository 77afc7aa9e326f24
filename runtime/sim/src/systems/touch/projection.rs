//! Between points of the view and points of the world.

use glam::Vec2;

use crate::core::math::Rect;
use crate::scene::World;

/// The camera as it is drawn, but for blending and shake.
#[derive(Clone, Copy)]
pub(crate) struct Projection {
    center: Vec2,
    zoom: f32,
    /// Half of the view's size, in its own pixels.
    half: Vec2,
}

impl Projection {
    pub fn of(world: &World) -> Self {
        Self::with_view(world, world.state.run.input.view)
    }

    /// For a view of this size, which may have changed since the camera was last kept within the bounds.
    pub fn with_view(world: &World, size: Vec2) -> Self {
        let (camera, half) = (&world.state.now.camera, size * 0.5);
        let center = world
            .bounds()
            .map_or(camera.center, |bounds| bounds.shrunk(half / camera.zoom).clamp(camera.center));
        Self { center, zoom: camera.zoom, half }
    }

    pub fn to_world(self, screen: Vec2) -> Vec2 {
        self.center + (screen - self.half) / self.zoom
    }

    pub fn to_screen(self, point: Vec2) -> Vec2 {
        (point - self.center) * self.zoom + self.half
    }

    /// The part of the world that it shows.
    pub fn view(self) -> Rect {
        Rect::around(self.center, self.half / self.zoom)
    }
}
