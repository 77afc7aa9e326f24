//! Finds functions that came after Android 8. Importing one would stop the game from loading there.

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

/// Looks up `function` with `dlsym`. The library is never closed, so the pointer stays valid.
///
/// # Safety
/// `F` is the type of a pointer to that function.
pub unsafe fn find<F: Copy>(library: &CStr, function: &CStr) -> Option<F> {
    const { assert!(size_of::<F>() == size_of::<*mut c_void>()) };
    // SAFETY: both names end in NUL, the library is open when it is searched, and the caller promises the rest.
    unsafe {
        let library = NonNull::new(libc::dlopen(library.as_ptr(), libc::RTLD_NOW))?;
        let function = NonNull::new(libc::dlsym(library.as_ptr(), function.as_ptr()))?;
        Some(std::mem::transmute_copy(&function))
    }
}
