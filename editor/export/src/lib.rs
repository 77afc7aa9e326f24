//! Turns a Tickloft pack into a signed Android app, and installs it. Needs no NDK, SDK or Java.

pub mod adb;
mod apk;
mod app;
mod error;
mod files;
mod job;
mod key;
mod player;
mod process;

pub use apk::signed_apk;
pub use app::{App, AppId, Orientation, Variant};
pub use error::{Error, Result};
pub use files::write_atomically;
pub use job::{Job, Progress};
pub use key::SigningKey;
pub use player::player_library;
