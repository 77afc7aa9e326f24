//! Finds functions that came after Android 8. Importing one would stop the game from loading there.

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

/// The library is never closed, so what is found stays valid.
pub fn find(library: &CStr, function: &CStr) -> Option<NonNull<c_void>> {
    // SAFETY: the name ends in NUL.
    let library = NonNull::new(unsafe { libc::dlopen(library.as_ptr(), libc::RTLD_NOW) })?;
    // SAFETY: the library is open, and the name ends in NUL.
    NonNull::new(unsafe { libc::dlsym(library.as_ptr(), function.as_ptr()) })
}
