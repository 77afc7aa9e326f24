//! What can go wrong between a draw list and its pixels.

use std::fmt;

use glam::UVec2;
use tickloft_shared::ids::PageId;
use tickloft_shared::pack::PackError;

const NO_GPU_ADVICE: &str = if cfg!(target_os = "android") {
    "restart the phone, and install any system update"
} else if cfg!(target_os = "linux") {
    "install one for Vulkan or OpenGL ES 3 (on Debian, mesa-vulkan-drivers also works without a GPU)"
} else {
    "update the graphics driver or the system"
};

#[derive(Clone, Debug, PartialEq)]
pub enum RenderError {
    /// No back end gave a device. Holds the reason for each one that was tried.
    NoGpu(String),
    /// The device was lost, ran out of memory or refused a command.
    Device(String),
    /// A page or a target is larger than the GPU's textures.
    TooLarge {
        size: UVec2,
        limit: u32,
    },
    TooManySprites {
        count: usize,
        limit: usize,
    },
    PageNotLoaded(PageId),
    /// A batch reaches past the list's instances.
    BadBatch,
    /// A material's shader is missing or damaged, or the driver refused it.
    Material {
        name: String,
        why: String,
    },
    Pack(PackError),
}

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoGpu(why) => write!(f, "no usable graphics driver was found ({why}); {NO_GPU_ADVICE}"),
            Self::Device(why) => write!(f, "the GPU failed: {why}"),
            Self::TooLarge { size, limit } => write!(
                f,
                "a texture of {}×{} is needed, and this GPU's are at most {limit}×{limit}",
                size.x, size.y
            ),
            Self::TooManySprites { count, limit } => write!(
                f,
                "the scene can draw {count} sprites at once, and this GPU takes {limit}; lower its budgets"
            ),
            Self::PageNotLoaded(page) => write!(f, "a sprite is on page {}, which is not loaded", page.0),
            Self::BadBatch => {
                write!(f, "a batch names sprites that the draw list lacks; check any plugin that edits it")
            }
            Self::Material { name, why } => write!(f, "the material `{name}` cannot be drawn: {why}"),
            Self::Pack(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for RenderError {}
