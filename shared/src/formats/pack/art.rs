//! The frames that are cut from pages, and clips of frames.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::choice;
use crate::game::Repeat;
use crate::ids::{FrameId, PageId, SignalId};

/// The longest side of a page. GLES 3.0 promises 2048, and phones of Android 8 or later have 4096.
pub const MAX_PAGE_SIDE: u32 = 4096;

/// The frames that every pack starts with, for what the engine draws by itself. All are white, and all but
/// the glyphs have their pivot in the middle.
pub mod builtin {
    use crate::ids::{FrameId, PageId};

    /// They are all on this page, which every scene loads. It may hold the game's own frames too.
    pub const PAGE: PageId = PageId(0);
    /// A square of one pixel, with sharp edges at any scale.
    pub const PIXEL: FrameId = FrameId(0);
    /// A disc that fades towards its rim.
    pub const GLOW: FrameId = FrameId(1);
    /// A disc with a smooth edge.
    pub const DISC: FrameId = FrameId(2);
    /// A thin ring with a smooth edge.
    pub const RING: FrameId = FrameId(3);
    /// The space, followed by the rest of printable ASCII. Glyphs are monospaced: a frame's `size.x` is the
    /// advance, its pivot is on the baseline at the left, and `pivot.y` is the height of a capital.
    pub const FIRST_GLYPH: FrameId = FrameId(4);
    pub const COUNT: usize = 4 + 95;

    /// The glyph for a byte of ASCII, or a question mark.
    pub const fn glyph(byte: u8) -> FrameId {
        let byte = if matches!(byte, b' '..=b'~') { byte } else { b'?' };
        FrameId(FIRST_GLYPH.0 + (byte - b' ') as u16)
    }
}

choice! {
    /// How a picture is sampled when it is scaled or turned.
    #[derive(Copy, Eq, Hash)]
    pub enum Filter {
        /// Smooth.
        Linear,
        /// Sharp, for pixel art.
        Nearest,
    }
}

/// One picture on a page. Lengths are in pixels of the upright picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub page: PageId,
    /// x, y, width and height of what is stored, as it lies on the page.
    pub rect: [u16; 4],
    /// It is stored turned a quarter clockwise, so the width and height in `rect` are swapped.
    pub rotated: bool,
    /// Its texels for each pixel of the upright picture, if that is not 1: a drawing is stored finer than it is drawn.
    pub density: Option<Vec2>,
    /// The whole picture, before its transparent edges were trimmed.
    pub size: Vec2,
    /// The top left of what is stored, within the whole picture.
    pub trim: Vec2,
    /// The point of the whole picture that sits at the entity's position.
    pub pivot: Vec2,
    /// With nine-slice borders: the first of nine frames in a row, left to right and then top to bottom.
    /// They are untrimmed, have their pivot at the top left, and may be empty.
    pub slices: Option<FrameId>,
}

impl Frame {
    /// The size of what is stored, upright and in pixels.
    pub fn stored_size(&self) -> Vec2 {
        let size = Vec2::new(self.rect[2].into(), self.rect[3].into());
        let upright = if self.rotated { Vec2::new(size.y, size.x) } else { size };
        self.density.map_or(upright, |density| upright / density)
    }

    /// The top left of what is drawn, from the pivot.
    pub fn corner(&self) -> Vec2 {
        self.trim - self.pivot
    }

    /// Of the circle round its pivot that holds it.
    pub fn radius(&self) -> f32 {
        self.corner().abs().max((self.corner() + self.stored_size()).abs()).length()
    }
}

/// A flipbook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// Never empty.
    pub frames: Vec<ClipFrame>,
    pub repeat: Repeat,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClipFrame {
    pub frame: FrameId,
    /// At least a millisecond.
    pub seconds: f32,
    /// Sent to the entity as this frame begins.
    pub signal: Option<SignalId>,
}
