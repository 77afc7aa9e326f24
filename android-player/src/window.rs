//! Android's window, as wgpu and the player want it.

use std::sync::Arc;

use android_activity::AndroidApp;
use android_activity::ndk_sys::ANativeWindow;
use glam::UVec2;
use ndk::native_window::NativeWindow;
use wgpu::rwh::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

use crate::newer;
use crate::screen::{self, Measured};

/// Holds a reference to the window, so a surface made from it never dangles.
#[derive(Debug)]
pub struct Window {
    native: NativeWindow,
    android: AndroidApp,
    measured: Arc<Measured>,
}

impl Window {
    pub fn new(android: &AndroidApp, native: NativeWindow, measured: Arc<Measured>) -> Self {
        Self { native, android: android.clone(), measured }
    }
}

/// The window's size in pixels, or 0 for one that is going away, for which Android returns a negative error code.
pub fn size(native: &NativeWindow) -> UVec2 {
    [native.width(), native.height()].map(|side| side.max(0) as u32).into()
}

impl tickloft_player::Window for Window {
    fn refresh_rates(&self) -> Vec<f32> {
        screen::rates(&self.android)
    }

    /// Android 15 holds a game to 60 Hz unless it asks for more.
    fn request_rate(&self, hertz: f32) -> bool {
        /// The game follows whatever rate it is given.
        const COMPATIBILITY_DEFAULT: i8 = 0;

        // SAFETY: this is the function's signature in <android/native_window.h>, and `self` keeps the window alive.
        let answer = unsafe {
            newer::find::<SetFrameRate>(c"libnativewindow.so", c"ANativeWindow_setFrameRate")
                .map(|set| set(self.native.ptr().as_ptr(), hertz, COMPATIBILITY_DEFAULT))
        };
        if answer != Some(0) {
            screen::prefer_rate(&self.android, hertz);
        }
        true
    }

    fn lost_context(&self) -> bool {
        crate::guard::egl::is_lost()
    }

    fn is_dead(&self) -> bool {
        self.native.width() < 0
    }

    fn refresh_rate(&self) -> Option<f32> {
        Some(self.measured.hertz())
    }
}

type SetFrameRate = unsafe extern "C" fn(*mut ANativeWindow, f32, i8) -> i32;

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.native.window_handle()
    }
}

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::android())
    }
}
