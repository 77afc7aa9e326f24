//! The Tickloft player as an Android NativeActivity.
