//! Android's window, as wgpu and the player want it.

use std::ffi::c_void;
use std::ptr::NonNull;

use android_activity::AndroidApp;
use android_activity::ndk_sys::ANativeWindow;
use glam::UVec2;
use ndk::native_window::NativeWindow;
use wgpu::rwh::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

use crate::display;

/// Holds a reference to the window, so a surface made from it never dangles.
#[derive(Debug)]
pub struct Window {
    native: NativeWindow,
    android: AndroidApp,
}

impl Window {
    pub fn current(android: &AndroidApp) -> Option<Self> {
        Some(Self { native: android.native_window()?, android: android.clone() })
    }

    /// In pixels. Android answers with a negative error code for a window that is going away.
    pub fn size(&self) -> UVec2 {
        [self.native.width(), self.native.height()].map(|side| side.max(0) as u32).into()
    }
}

impl tickloft_player::Window for Window {
    /// Android 15 holds a game to 60 Hz unless it asks for more. Before Android 11 there is no way to ask.
    fn request_rate(&self) -> Option<f32> {
        /// Android picks the nearest rate that the display has.
        const GUESS_HZ: f32 = 120.0;
        /// The game follows whatever rate it is given.
        const COMPATIBILITY_DEFAULT: i8 = 0;

        let set_frame_rate = find_set_frame_rate()?;
        let hertz = display::best_rate(&self.android).unwrap_or(GUESS_HZ);
        // SAFETY: `self` keeps the window alive.
        let status = unsafe { set_frame_rate(self.native.ptr().as_ptr(), hertz, COMPATIBILITY_DEFAULT) };
        (status == 0).then_some(hertz)
    }

    fn refresh_rate(&self) -> Option<f32> {
        display::rate(&self.android)
    }
}

type SetFrameRate = unsafe extern "C" fn(*mut ANativeWindow, f32, i8) -> i32;

/// Importing this function would stop the game from loading on Android 8 to 10.
fn find_set_frame_rate() -> Option<SetFrameRate> {
    // SAFETY: the name ends in NUL. The library is never closed, so what is found in it stays valid.
    let library = NonNull::new(unsafe { libc::dlopen(c"libnativewindow.so".as_ptr(), libc::RTLD_NOW) })?;
    // SAFETY: the library is open, and the name ends in NUL.
    let function =
        NonNull::new(unsafe { libc::dlsym(library.as_ptr(), c"ANativeWindow_setFrameRate".as_ptr()) })?;
    // SAFETY: this is the function's signature in <android/native_window.h>.
    Some(unsafe { std::mem::transmute::<*mut c_void, SetFrameRate>(function.as_ptr()) })
}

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
