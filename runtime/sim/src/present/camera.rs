//! The camera as one frame shows it: blended, shaken, and for pixel art snapped to the display's pixels.
//!
//! Snapping moves the still world by whole pixels, so that it never jitters against itself. But whatever travels with
//! the camera would then shake by the snap's error, which differs in every frame. So that error is added to it as
//! well, and on the screen it is where a camera with no snap would show it.

use glam::{BVec2, Vec2};
use tickloft_shared::draw::View;
use tickloft_shared::game::Scaling;
use tickloft_shared::ids::{LayerId, Tags};
use tickloft_shared::pack::Filter;

use super::LayerView;
use crate::core::entity::EntityRow;
use crate::core::math::Rect;
use crate::input::ViewLayout;
use crate::scene::World;
use crate::scene::effects::parallax_offset;

#[derive(Clone, Copy)]
pub(super) struct DrawnCamera {
    pub view: Rect,
    /// The same, without the rounding of its corners.
    pub exact: View,
    /// False for a tool's, unless that previews it.
    pub has_parallax: bool,
    /// The view that parallax goes by. Only a tool's differs from `view`.
    pub eye: Rect,
    /// The display's pixels to one of the world's, while it snaps to them.
    pixels: Option<Vec2>,
    /// What is added to all that travels with it.
    correction: Vec2,
    /// How far it came in the last step.
    moved: Vec2,
    follows: Tags,
    /// The axes along which it moves only when its target does.
    rigid: BVec2,
}

impl DrawnCamera {
    /// A tool's, which neither snaps nor follows.
    pub fn fixed(exact: View) -> Self {
        Self {
            view: Rect::around(exact.center, exact.size * 0.5),
            exact,
            has_parallax: false,
            eye: Rect::around(exact.center, exact.size * 0.5),
            pixels: None,
            correction: Vec2::ZERO,
            moved: Vec2::ZERO,
            follows: Tags::NONE,
            rigid: BVec2::FALSE,
        }
    }

    /// A tool's, with the parallax that a game's camera would have at `eye`.
    pub fn previewing(exact: View, eye: View) -> Self {
        Self { has_parallax: true, eye: Self::fixed(eye).view, ..Self::fixed(exact) }
    }

    /// A widget's, which snaps to its `pixels`, so that a map that is drawn small does not crawl as it moves.
    pub fn snapped(View { center, size }: View, pixels: Vec2, moved: Vec2) -> Self {
        let snapped = Vec2::from_array([0, 1].map(|axis| snap(center[axis], size[axis] * 0.5, pixels[axis])));
        Self {
            pixels: Some(pixels / size),
            correction: snapped - center,
            moved,
            ..Self::fixed(View { center: snapped, size })
        }
    }

    pub fn of(world: &World, blend: f32, layout: &ViewLayout) -> Self {
        let (level, camera, fields) = (world.level, &world.state.now.camera, world.level.settings().camera);
        let (center, zoom) = camera.blended(blend);
        let half = layout.view * (0.5 / zoom);
        // The screen may have changed shape since the last step confined the camera.
        let center = world.bounds().map_or(center, |bounds| bounds.shrunk(half).clamp(center));
        let center = center + world.effects.screen.shake_offset() / zoom;

        let follows = !fields.follow.is_empty();
        let has_pixel_art =
            || level.scene.pages.iter().any(|page| level.pack.pages[page.index()].filter == Filter::Nearest);
        // While it zooms, every texel is on the move anyway, and a snap would only make the picture wobble.
        let snaps = (level.scaling() == Scaling::PixelPerfect || follows && has_pixel_art())
            && camera.zoom == camera.previous.1;
        let drawn_size =
            (layout.viewport.size.as_vec2() * world.effects.render_scale()).round().max(Vec2::ONE);
        let snapped = if snaps {
            Vec2::from_array([0, 1].map(|axis| snap(center[axis], half[axis], drawn_size[axis])))
        } else {
            center
        };
        // An edge that falls on a pixel's centre is drawn as if it were a little up and to the left. Leaning that way
        // by more than positions are rounded keeps such an edge from flickering between two pixels.
        let lean = (center.abs() + half) * if follows { 3.0 * f32::EPSILON } else { 0.0 };
        Self {
            has_parallax: true,
            pixels: snaps.then(|| drawn_size / (2.0 * half)),
            correction: snapped - center - lean,
            moved: camera.center - camera.previous.0,
            follows: fields.follow,
            rigid: fields.look_ahead.cmpeq(Vec2::ZERO)
                & BVec2::splat(fields.smoothing == 0.0 && camera.held.is_none()),
            ..Self::fixed(View { center: snapped, size: 2.0 * half })
        }
    }

    pub fn layer_view(&self, world: &World, layer: LayerId, blend: f32) -> LayerView<'_> {
        let offset = self.parallax_offset(world.level.project().layers[layer.index()].parallax);
        LayerView { view: self.view.moved(-offset), offset, blend, camera: self }
    }

    /// How far parallax moves a layer.
    pub fn parallax_offset(&self, parallax: Vec2) -> Vec2 {
        self.whole_pixels(self.eye.min * (1.0 - parallax))
            .unwrap_or_else(|| parallax_offset(parallax, self.eye))
    }

    /// While it snaps, an offset of whole pixels of the display.
    pub fn whole_pixels(&self, offset: Vec2) -> Option<Vec2> {
        let pixels = self.pixels?;
        // Then to a power of two so coarse that its sums with the corners of the tiles in view are exact, and no seam
        // opens between them. Downwards, which is the way that ties fall.
        let reach = (self.view.min.abs().max(self.view.max.abs()) + offset.abs()).max_element();
        let grain = ((reach as u32).clamp(1 << 10, 1 << 16).next_power_of_two() as f32) * 2.0 * f32::EPSILON;
        // Ties go one way on both sides of the origin, so that a shift of the world moves nothing.
        Some(((offset * pixels + 0.5).floor() / pixels / grain).floor() * grain)
    }

    /// Whether [`Self::carry`] can be anything but zero.
    pub fn carries(&self) -> bool {
        self.correction != Vec2::ZERO && (self.moved != Vec2::ZERO || self.rigid.any())
    }

    /// What to add to where an entity is drawn. It travels with the camera, along an axis, if its speed is nearer the
    /// camera's than the still world's. That covers the target, its children, and the lift that they ride.
    #[inline]
    pub fn carry(&self, world: &World, at: EntityRow) -> Vec2 {
        let moved = world.tables[at.pool].moved(at.row);
        let mut travels = (moved * self.moved).cmpgt(self.moved * self.moved * 0.5);
        // Where the two stop together, dropping the correction would be all that moves.
        if self.rigid.any() {
            let mut lineage = std::iter::successors(Some(at), |&at| world.parent(at));
            travels |=
                self.rigid & BVec2::splat(lineage.any(|at| world.tables[at.pool].has(at.row, self.follows)));
        }
        Vec2::select(travels, self.correction, Vec2::ZERO)
    }
}

/// The nearest centre that puts the edge of a view of `pixels` on a whole pixel of the world. It is rounded up, which
/// moves the world the way that ties fall.
fn snap(center: f32, half: f32, pixels: f32) -> f32 {
    let (half, density) = (f64::from(half), f64::from(pixels) / (2.0 * f64::from(half)));
    let exact = libm::round((f64::from(center) - half) * density) / density + half;
    let near = exact as f32;
    if f64::from(near) < exact { near.next_up() } else { near }
}
