//! The Tickloft player as an Android NativeActivity. It passes Android's events on, and `tickloft-player` decides.

#![cfg(target_os = "android")]
#![allow(unsafe_code)]

// Stands in for the NDK's libunwind.
extern crate unwinding;

mod activity;
mod display;
mod input;
mod java;
mod logcat;
mod platform;
mod safe_area;
mod window;

/// Runs on a thread of its own for the life of an activity. Android may keep the process and call it again, so
/// all state lives inside the call. Returning closes the activity.
#[unsafe(no_mangle)]
fn android_main(android: android_activity::AndroidApp) {
    logcat::install();
    if let Err(error) = activity::run(&android) {
        log::error!("The game cannot go on: {error}");
    }
}
