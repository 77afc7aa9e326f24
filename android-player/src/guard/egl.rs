//! Lets the player outlive a lost OpenGL ES context, on which wgpu panics in every call, even as it drops things.
//!
//! After a loss these wrappers keep no context current, which makes GL do nothing, and report success wherever wgpu
//! would panic on a failure. So it can finish its frame and let go of the window, and the player opens the GPU again.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Address;

/// A display, a context or a surface.
type Handle = *mut c_void;

const TRUE: u32 = 1;
const CONTEXT_LOST: i32 = 0x300E;
const SIGNALED: i32 = 0x9119;

/// The player has one context at a time.
static LOST: AtomicBool = AtomicBool::new(false);

/// True from the loss until wgpu has destroyed that context.
pub fn is_lost() -> bool {
    LOST.load(Relaxed)
}

stand_ins! {
    fn eglGetProcAddress(name: *const c_char) -> Address {
        stand_in(CStr::from_ptr(name), real::eglGetProcAddress(name))
    }

    fn eglGetError() -> i32 {
        real::eglGetError()
    }

    fn eglMakeCurrent(display: Handle, draw: Handle, read: Handle, context: Handle) -> u32 {
        despite_loss(display, &|| real::eglMakeCurrent(display, draw, read, context))
    }

    fn eglSwapBuffers(display: Handle, surface: Handle) -> u32 {
        despite_loss(display, &|| real::eglSwapBuffers(display, surface))
    }

    fn eglDestroyContext(display: Handle, context: Handle) -> u32 {
        LOST.store(false, Relaxed);
        real::eglDestroyContext(display, context)
    }

    /// A context lost while opening reports a version that is too old for wgpu, which then skips the adapter.
    fn glGetString(which: u32) -> *const c_char {
        if is_lost() { c"OpenGL ES 2.0".as_ptr() } else { real::glGetString(which) }
    }

    /// A lost context's work counts as done, as GL's extension for robustness has it. wgpu asks for nothing else.
    fn glGetSynciv(sync: Handle, which: u32, room: i32, length: *mut i32, values: *mut i32) -> () {
        if is_lost() { values.write(SIGNALED) } else { real::glGetSynciv(sync, which, room, length, values) }
    }

    /// A lost context returns the name 0 from this and the functions below, even before EGL reports the loss.
    fn glCreateShader(kind: u32) -> u32 {
        real::glCreateShader(kind).max(1)
    }

    fn glCreateProgram() -> u32 {
        real::glCreateProgram().max(1)
    }

    fn glGenFramebuffers(count: i32, names: *mut u32) -> () {
        generate(real::glGenFramebuffers, count, names)
    }

    fn glGenRenderbuffers(count: i32, names: *mut u32) -> () {
        generate(real::glGenRenderbuffers, count, names)
    }

    fn glGenSamplers(count: i32, names: *mut u32) -> () {
        generate(real::glGenSamplers, count, names)
    }

    fn glGenTextures(count: i32, names: *mut u32) -> () {
        generate(real::glGenTextures, count, names)
    }
}

/// Makes a call of EGL, and notes a loss that it reports.
unsafe fn despite_loss(display: Handle, call: &dyn Fn() -> u32) -> u32 {
    if is_lost() || call() == TRUE {
        return TRUE;
    }
    // SAFETY: any display may be told to have nothing current.
    unsafe {
        if real::eglGetError() != CONTEXT_LOST {
            // `eglGetError` has cleared the error, so repeat the call to set it again for wgpu.
            return call();
        }
        real::eglMakeCurrent(display, null_mut(), null_mut(), null_mut());
    }
    LOST.store(true, Relaxed);
    TRUE
}

unsafe fn generate(real: unsafe fn(i32, *mut u32), count: i32, names: *mut u32) {
    // SAFETY: wgpu gives room for so many names, and sets them to 0 first.
    let names = unsafe {
        real(count, names);
        std::slice::from_raw_parts_mut(names, count as usize)
    };
    names.iter_mut().for_each(|name| *name = 1.max(*name));
}
