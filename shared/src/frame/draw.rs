//! One frame's picture: what the simulation hands to the renderer.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use crate::Color;
use crate::ids::PageId;

/// One sprite, tile, particle or letter, as the GPU reads it.
// The vertex shader looks up the frame's rectangle and does the trigonometry: a corner is at
// `position + rotate(corner_from_pivot * scale)`. Tint, alpha, flash and additive blending all travel here, so
// only a change of page breaks a batch.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The position of the frame's pivot: in the world, or for a control or a widget in the view.
    pub position: Vec2,
    /// A negative scale mirrors the sprite.
    pub scale: Vec2,
    /// A [`FrameId`](crate::ids::FrameId), with [`Instance::ADDITIVE`] in the top bit.
    #[doc(hidden)]
    pub frame: u16,
    /// Clockwise, 65,536 to the turn. Quarter turns must come out exact, or turned tiles show seams.
    #[doc(hidden)]
    pub rotation: u16,
    /// Multiplies the texel.
    pub tint: Color,
    /// The tinted texel's colour moves to this one by this alpha; its coverage stays.
    pub flash: Color,
}

impl Instance {
    /// With premultiplied blending, a sprite that outputs zero alpha adds its light.
    #[doc(hidden)]
    pub const ADDITIVE: u16 = 1 << 15;

    /// An upright, untinted sprite.
    #[doc(hidden)]
    pub const fn new(frame: crate::ids::FrameId, position: Vec2) -> Self {
        Self {
            position,
            scale: Vec2::ONE,
            frame: frame.0,
            rotation: 0,
            tint: Color::WHITE,
            flash: Color::CLEAR,
        }
    }

    /// The frame's index, without the flag.
    #[doc(hidden)]
    pub const fn frame_index(&self) -> usize {
        (self.frame & !Self::ADDITIVE) as usize
    }
}

/// Takes a frame's first instances while they are still being made, which saves writing them to the list and
/// copying them from there.
#[doc(hidden)]
pub trait Outlet {
    /// Appends instances after those already sent in this frame.
    fn send(&mut self, instances: &[Instance]);
}

/// One draw call: a run of instances on one page.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Batch {
    pub page: PageId,
    pub instances: Range<u32>,
    /// Confines a screen batch to this part of the viewport, from the viewport's origin.
    pub clip: Option<Viewport>,
}

/// The rectangle of some space that fills the viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct View {
    pub center: Vec2,
    pub size: Vec2,
}

/// The part of the target that is drawn to, in its pixels. The rest is black.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Viewport {
    pub origin: UVec2,
    pub size: UVec2,
}

/// The one post pass. Its steps apply in the order of the fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Post {
    /// Multiplies red, green and blue.
    pub gain: [f32; 3],
    /// Scales the contrast about mid-grey (0.5). 1 changes nothing.
    pub contrast: f32,
    /// 0 is black and white.
    pub saturation: f32,
    /// How dark the corners are, from 0 to 1.
    pub vignette: f32,
    /// Flash and fade together, premultiplied, laid over the result.
    pub cover: [f32; 4],
}

impl Post {
    /// Changes nothing, so the renderer skips the pass.
    pub const OFF: Self =
        Self { gain: [1.0; 3], contrast: 1.0, saturation: 1.0, vignette: 0.0, cover: [0.0; 4] };
}

/// Drawn in this order: the clear colour, the world, the post pass, and then controls and screens.
#[derive(Clone, Debug)]
pub struct DrawList {
    /// How many instances went to an [`Outlet`]. They come before `instances`, and batches count them.
    #[doc(hidden)]
    pub sent: u32,
    /// In the order of drawing. A hook may change them, and must not add or remove any. Its capacity is fixed
    /// when a scene loads, and is the most that any frame of the scene draws.
    pub instances: Vec<Instance>,
    /// Seen through `world`, at `render_scale`.
    #[doc(hidden)]
    pub world_batches: Vec<Batch>,
    /// Seen through `screen`, at full resolution.
    #[doc(hidden)]
    pub screen_batches: Vec<Batch>,
    #[doc(hidden)]
    pub world: View,
    #[doc(hidden)]
    pub screen: View,
    #[doc(hidden)]
    pub viewport: Viewport,
    /// Fills the viewport. It may be transparent.
    pub clear: Color,
    /// Applies to the world alone.
    pub post: Post,
    /// The world's resolution as a share of the viewport's, above 0 and up to 1.
    #[doc(hidden)]
    pub render_scale: f32,
}

impl DrawList {
    /// A list that holds `instances` sprites without growing. On one page they need one batch; on several,
    /// each sprite might start its own.
    #[doc(hidden)]
    pub fn with_capacity(instances: usize, pages: usize) -> Self {
        let batches = if pages > 1 { instances } else { 1 };
        Self {
            sent: 0,
            instances: Vec::with_capacity(instances),
            world_batches: Vec::with_capacity(batches),
            screen_batches: Vec::with_capacity(batches),
            world: View::default(),
            screen: View::default(),
            viewport: Viewport::default(),
            clear: Color::BLACK,
            post: Post::OFF,
            render_scale: 1.0,
        }
    }

    /// How many sprites the frame has, including those that were sent to an outlet.
    #[doc(hidden)]
    pub fn sprites(&self) -> u32 {
        self.sent + self.instances.len() as u32
    }

    #[doc(hidden)]
    pub fn draw_calls(&self) -> usize {
        self.world_batches.len() + self.screen_batches.len()
    }
}
