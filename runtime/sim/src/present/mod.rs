//! Presentation: what follows the display rather than the step. It is not hashed, and rules cannot see it.

mod batcher;
mod blurs;
mod camera;
mod chains;
mod controls;
mod draw_builder;
mod field;
mod glyph_budget;
mod labels;
mod letters;
mod lights;
mod loading;
mod painter;
mod particles;
mod pictures;
mod screen;
mod screen_materials;
mod shading;
pub(crate) mod shapes;
mod skeletons;
mod sort;
mod sounds;
mod sprite_effects;
mod sprites;
mod texts;
mod tiles;
mod transition;
mod widget_cameras;
mod widgets;

use camera::DrawnCamera;
pub(crate) use draw_builder::DrawBuilder;
pub use draw_builder::ToolView;
use glam::Vec2;
pub(crate) use pictures::sprite_box;
pub(crate) use sounds::end_sounds;
pub(crate) use transition::Arrival;

use crate::core::math::Rect;
use crate::core::probe::{Line, Probe};
use crate::input::ViewLayout;
use crate::scene::World;

/// The camera as it applies to one layer.
#[derive(Clone, Copy)]
struct LayerView<'a> {
    /// The part of the layer that is on screen.
    view: Rect,
    /// Added to everything on the layer, for parallax.
    offset: Vec2,
    blend: f32,
    camera: &'a DrawnCamera,
}

pub(crate) fn advance(
    world: &mut World,
    seconds: f32,
    blend: f32,
    layout: &ViewLayout,
    probe: &mut dyn Probe,
) {
    world.effects.screen.advance(seconds);
    world.effects.view = DrawnCamera::of(world, blend, layout).view;
    probe.end(Line::View);
    let seconds = if world.state.stopped() { 0.0 } else { seconds };
    world.effects.screen.advance_waves(seconds);
    particles::advance(world, seconds, blend);
    probe.end(Line::Particles);
    chains::advance(world, seconds, blend);
    probe.end(Line::Chains);
    skeletons::advance(world, seconds, blend, layout.viewport.size.x as f32);
    probe.end(Line::Poses);
    shapes::advance(world, blend);
    probe.end(Line::Shapes);
    world.effects.texts.advance(seconds);
    probe.end(Line::Texts);
}

/// Moves the particles on by themselves, for a tool that sees `view`.
pub(crate) fn advance_particles(world: &mut World, view: Rect, seconds: f32) {
    world.effects.view = view;
    particles::advance(world, seconds, 1.0);
}
