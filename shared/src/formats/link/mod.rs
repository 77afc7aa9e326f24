//! The live link's protocol, between a running player and a studio.
//!
//! Each side opens with [`greeting`], which holds its version and never changes shape. The studio then
//! sends [`Message::Hello`], and the player answers with its run and its scene, and streams its frames and its
//! recording. Frames can be dropped on the way. All else reaches a studio that is slow or late.

mod news;
mod orders;
mod wire;

use std::borrow::Cow;

pub use crate::formats::pack::SectionId;
pub use news::{Cause, DeviceInfo, LogLevel, LogLine, News, Overflow, PlayerState, Thermal};
pub use orders::{Arrivals, Order, OverlayLevel, Piece, Resume, gather};
use serde::{Deserialize, Serialize};
pub use wire::{Inbox, LinkError, MAX_HELLO_BYTES, MAX_MESSAGE_BYTES, decode, encode, encode_into, greeting};

use crate::frame::alloc::Counts;
use crate::game::{Policy, Quality};

/// The abstract Unix socket on which the debug app with this id listens.
pub fn phone_socket(app_id: &str) -> String {
    format!("tickloft.{app_id}")
}

/// Borrowed when it is sent, so that the game thread can encode one without allocating.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message<'a> {
    /// From the studio. A player on TCP wants its token.
    Hello {
        token: Cow<'a, str>,
    },
    /// The player's last word to a studio that it will not serve.
    Refused {
        why: Cow<'a, str>,
    },
    /// Describes the frames that follow.
    Scene(Cow<'a, SceneInfo>),
    Frame(Cow<'a, Sample>),
    Display(Cow<'a, DisplayInfo>),
    /// A console line or an overflow. Numbers rise, so that a studio can drop what it has received before.
    News {
        number: u64,
        news: News<'a>,
    },
    /// The player is there and has drawn nothing for a while, as in the background.
    Idle,
    /// A run has begun, with the player or with a reload, on the pack that these sections make.
    Run {
        run: u64,
        sections: Vec<SectionId>,
    },
    /// Part of the run's recording.
    Tape {
        offset: u64,
        bytes: Cow<'a, [u8]>,
    },
    State(PlayerState),
    Device(DeviceInfo),
    /// From the studio, and the player's answer with the same number.
    Ping(u64),
    Pong(u64),
    /// From the studio.
    Order(Order),
    /// From the studio: a request for sections of the running pack, which then come in pieces.
    Want(Vec<SectionId>),
    Piece(Piece<'a>),
    /// From the studio, after the pieces of each section that the running pack lacks.
    Reload {
        id: u64,
        sections: Vec<SectionId>,
        resume: Resume,
    },
    /// The player's reply to `Reload`. With an error, the old game goes on.
    Reloaded {
        id: u64,
        error: Option<Cow<'a, str>>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneInfo {
    /// Tells one run from another.
    pub run: u64,
    /// Counts the scenes that this run has loaded.
    pub load: u64,
    pub game: String,
    pub scene: String,
    /// The names of the profiler's lines, in the order of a frame.
    pub lines: Vec<String>,
    pub scripts: Vec<String>,
    pub pools: Vec<PoolInfo>,
    /// Those of the scripts that the scene runs: at most [`MAX_HANDLERS`].
    pub handlers: Vec<HandlerInfo>,
}

/// The most handlers that are timed in one scene.
pub const MAX_HANDLERS: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct HandlerInfo {
    pub script: String,
    /// Such as `on tick in Chasing`.
    pub name: String,
    /// Where its first statement is.
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PoolInfo {
    pub name: String,
    /// It is a prefab's, and not one of the engine's.
    pub prefab: bool,
    pub capacity: u32,
    pub policy: Policy,
    pub bytes: u64,
}

/// What the player draws to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DisplayInfo {
    /// The GPU's name and its back end.
    pub gpu: String,
    pub size: [u32; 2],
    /// The refresh rate that the player asked for, where the platform lets it ask.
    pub asked_hz: Option<f32>,
    /// The rate that the display runs at, where the platform says.
    pub granted_hz: Option<f32>,
    /// The GPU has timestamp queries.
    pub gpu_timing: bool,
}

/// All that was measured of one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub frame: FrameStats,
    /// Nanoseconds for each of [`SceneInfo::lines`], summed over the frame's steps.
    pub lines: Vec<u32>,
    /// The share of the line `scripts` that each of [`SceneInfo::scripts`] took, in nanoseconds.
    pub scripts: Vec<u32>,
    /// One for each of [`SceneInfo::pools`].
    pub pools: Vec<PoolSample>,
    /// Each of [`SceneInfo::handlers`] that ran, by its index, with its nanoseconds. They are timed only while a studio
    /// is connected.
    pub handlers: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameStats {
    /// Counts every frame of the run, so a gap shows how many samples were dropped.
    pub number: u64,
    /// The game's tick at the frame's end.
    pub tick: u64,
    /// When the frame began, from the start of the run.
    pub start_ns: u64,
    /// From the start of the frame before, or 0 after a load or a pause.
    pub interval_ns: u64,
    /// From the frame's start to its end, with any wait for the display.
    pub wall_ns: u64,
    /// The game thread's time on a processor.
    pub cpu_ns: u64,
    /// The GPU answers late, so this is for an earlier frame: its number, and its nanoseconds.
    pub gpu: Option<(u64, u64)>,
    /// That same frame's nanoseconds in each kind of pass.
    pub gpu_passes: crate::draw::PassTimes,
    pub steps: u32,
    pub spawns: u32,
    pub deaths: u32,
    pub sprites: u32,
    pub draw_calls: u32,
    pub uploaded_bytes: u64,
    pub allocations: Counts,
    /// The engine's allocations in the whole run so far, so that a studio which connects late misses none.
    pub engine_allocations_so_far: u64,
    pub quality: Quality,
}

/// `peak` and `overflows` count from the start of the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PoolSample {
    pub live: u32,
    pub peak: u32,
    pub overflows: u32,
}

impl Sample {
    /// The most bytes that it takes as a message, with this many lines and pools, and room for this many handlers.
    pub fn most_bytes(&self) -> usize {
        // A 32-bit number takes up to 5 bytes, and no field more than twice its size in memory.
        let numbers =
            self.lines.len() + self.scripts.len() + 3 * self.pools.len() + 2 * self.handlers.capacity();
        32 + 2 * size_of::<FrameStats>() + 5 * numbers
    }
}
