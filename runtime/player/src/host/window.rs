//! The window that a platform gives a player to draw in.

use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

/// A window of the platform.
pub trait Window: HasWindowHandle + HasDisplayHandle + std::fmt::Debug + Send + Sync {
    /// The refresh rates that its display offers, in hertz.
    fn refresh_rates(&self) -> Vec<f32> {
        Vec::new()
    }

    /// Asks the display for a refresh rate. False if the platform has no way to ask.
    fn request_rate(&self, _hertz: f32) -> bool {
        false
    }

    /// The rate that the display runs at.
    fn refresh_rate(&self) -> Option<f32> {
        None
    }

    /// Whether the OpenGL ES context is lost, which wgpu does not report.
    fn lost_context(&self) -> bool {
        false
    }

    /// Whether the system has abandoned it. Android can do that some time before it says so, and until then every
    /// call on the window fails as if the GPU were broken. Asking may take a call to another process.
    fn is_dead(&self) -> bool {
        false
    }
}
