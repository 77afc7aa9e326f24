//! The Tickloft player: the one frame loop behind the desktop window, the phone, `bench` and the editor.
//!
//! - [`Player`] runs and measures frames, and draws them on a [`Canvas`] if it is given one.
//! - [`App`] is the life cycle round it. A platform only feeds it [`Event`]s.
//! - [`Services`] give it speakers, a save file and a [`Platform`]. Without them it touches nothing.
//! - [`Timings`] keeps measured frames, from a player at hand or over the link, and sums them up.
//! - [`Verdict`] plays a recording and judges it. `Scenario` does so drawn and in real time, for a phone.
//!
//! This crate is internal to Tickloft, and may change in any release.

// Each module imports only from those before it in this order: host, audio and saves and link, profile, frame, app,
// replay and desktop.

mod app;
mod audio;
#[cfg(feature = "desktop")]
pub mod desktop;
mod error;
mod frame;
mod host;
#[cfg(feature = "link")]
pub mod link;
#[doc(hidden)]
pub mod plugins;
pub mod profile;
mod replay;
mod saves;

pub use app::{App, Event, PhoneInfo};
pub use audio::{Audition, Mixer};
#[cfg(feature = "desktop")]
pub use desktop::main;
pub use error::PlayerError;
pub use frame::canvas::Canvas;
pub use frame::services::Services;
pub use frame::{Advance, Player, Shown};
pub use host::clock::{Calendar, system_calendar};
pub use host::platform::Platform;
pub use host::seed::fresh_seed;
pub use host::speakers::{AudioFocus, Feed, Speakers};
pub use host::turn::Turn;
pub use host::window::Window;
pub use profile::timings::{LineReport, PoolReport, Report, Spread, Timings};
pub use replay::recording::Recording;
#[cfg(feature = "link")]
pub use replay::scenario::Scenario;
pub use replay::verdict::Verdict;
pub use replay::verify::verify;
