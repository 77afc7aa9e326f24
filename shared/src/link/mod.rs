//! The live link's protocol: what a running player tells the studio.
//!
//! Each side opens with [`greeting`], which holds its version and never changes shape. The studio then
//! sends [`Message::Hello`], and the player answers with the scene that it is in and streams its frames.

mod wire;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
pub use wire::{
    Inbox, LINK_VERSION, LinkError, MAX_HELLO_BYTES, MAX_MESSAGE_BYTES, decode, encode, encode_into, greeting,
};

use crate::alloc::Counts;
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
    /// A warning, such as an overflow.
    Log(Cow<'a, str>),
    /// The player is there and has drawn nothing for a while, as in the background.
    Idle,
}

/// One line of a player's console. It displays with its place, and without its level.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogLine<'a> {
    pub level: LogLevel,
    /// The script that it came from, from the project's folder, and the line in it.
    pub source: Option<(Cow<'a, str>, u32)>,
    pub text: Cow<'a, str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LogLevel {
    /// A script's `log`.
    Info,
    Warning,
    /// A fault that stopped a script's handler.
    Error,
    Panic,
}

impl LogLevel {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Info => "log",
            Self::Warning => "warning",
            Self::Error => "error",
            Self::Panic => "panic",
        }
    }
}

impl<'a> LogLine<'a> {
    pub fn warning(text: &'a str) -> Self {
        Self { level: LogLevel::Warning, source: None, text: text.into() }
    }

    pub fn into_owned(self) -> LogLine<'static> {
        let source = self.source.map(|(file, line)| (file.into_owned().into(), line));
        LogLine { level: self.level, source, text: self.text.into_owned().into() }
    }
}

impl std::fmt::Display for LogLine<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.source.iter().try_for_each(|(file, line)| write!(f, "{file}:{line}: "))?;
        f.write_str(&self.text)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneInfo {
    /// Tells one start of a player from another.
    pub run: u64,
    /// Counts the scenes that this run has loaded.
    pub load: u64,
    pub game: String,
    pub scene: String,
    /// The frame's lines, in order.
    pub lines: Vec<String>,
    pub pools: Vec<PoolInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PoolInfo {
    pub name: String,
    pub capacity: u32,
    pub policy: Policy,
    pub bytes: u64,
}

/// What the player draws to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DisplayInfo {
    /// With its back end.
    pub gpu: String,
    pub size: [u32; 2],
    /// The refresh rate that the player asked for, where the platform lets it ask.
    pub asked_hz: Option<f32>,
    /// The rate that the display runs at, where the platform says.
    pub granted_hz: Option<f32>,
}

/// All that was measured of one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub frame: FrameStats,
    /// Nanoseconds for each of [`SceneInfo::lines`], summed over the frame's steps.
    pub lines: Vec<u32>,
    /// One for each of [`SceneInfo::pools`].
    pub pools: Vec<PoolSample>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameStats {
    /// Counts every frame of the run, so a gap shows how many samples were dropped.
    pub number: u64,
    /// The game's tick at the frame's end.
    pub tick: u64,
    /// From the start of the run.
    pub start_ns: u64,
    /// From the start of the frame before, or 0 after a load or a pause.
    pub interval_ns: u64,
    /// From the frame's start to its end, with any wait for the display.
    pub wall_ns: u64,
    /// The game thread's time on a processor.
    pub cpu_ns: u64,
    pub steps: u32,
    pub spawns: u32,
    pub deaths: u32,
    pub sprites: u32,
    pub draw_calls: u32,
    pub uploaded_bytes: u64,
    pub allocations: Counts,
    /// The engine's, in every frame of the run so far. A studio that connects late misses none.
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
    /// The most bytes that it takes as a message, with this many lines and pools.
    pub fn most_bytes(&self) -> usize {
        // A 32-bit number takes up to 5 bytes, and no field more than twice its size in memory.
        32 + 2 * size_of::<FrameStats>() + 5 * self.lines.len() + 15 * self.pools.len()
    }
}
