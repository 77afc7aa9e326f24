//! What a capture's file holds: a [`Run`], from version 2 of its format the [`Passes`], and from 3 the [`Handlers`].
//!
//! Captures open in every later release, while the link's types change freely. So these types are the file's own,
//! are made of nothing but numbers, texts and each other, and never change: postcard stores fields and variants by
//! position. To store more, raise `Format::CAPTURE` and put a further record after the last.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use tickloft_shared::draw::PassKind;
use tickloft_shared::{alloc, game, link};

use super::capture::{self, Capture};

/// Converts between a stored type and the one that the studio works with.
trait Stored<Live> {
    fn store(live: &Live) -> Self;
    fn load(self) -> Live;
}

macro_rules! unchanged {
    ($($ty:ty),*) => {$(
        impl Stored<$ty> for $ty {
            fn store(live: &$ty) -> Self {
                live.to_owned()
            }

            fn load(self) -> $ty {
                self
            }
        }
    )*};
}

unchanged!(bool, u32, u64, usize, f32, [u32; 2], String);

/// Declares a stored struct whose fields have the names of the live one's. Those after `..` are left to a later record.
macro_rules! stored_struct {
    ($($name:ident for $live:path { $($field:ident: $ty:ty),* $(,)? } $(..$later:ident)?)*) => {$(
        #[derive(Serialize, Deserialize)]
        struct $name { $($field: $ty),* }

        impl Stored<$live> for $name {
            fn store(live: &$live) -> Self {
                Self { $($field: Stored::store(&live.$field)),* }
            }

            fn load(self) -> $live {
                type Live = $live;
                Live { $($field: self.$field.load(),)* $($later: Default::default())? }
            }
        }
    )*};
}

/// The same for an enum without fields.
macro_rules! stored_enum {
    ($($name:ident for $live:path { $($variant:ident),* })*) => {$(
        #[derive(Serialize, Deserialize)]
        enum $name { $($variant),* }

        impl Stored<$live> for $name {
            fn store(live: &$live) -> Self {
                type Live = $live;
                match live { $(Live::$variant => Self::$variant),* }
            }

            fn load(self) -> $live {
                match self { $(Self::$variant => <$live>::$variant),* }
            }
        }
    )*};
}

/// All of a capture but its pack.
#[derive(Serialize, Deserialize)]
pub(super) struct Run {
    run: u64,
    game: String,
    device: Device,
    display: Option<Display>,
    lines: Vec<String>,
    scripts: Vec<String>,
    frames: Vec<Frame>,
    visits: Vec<Visit>,
    dropped: u64,
    overflows: Vec<Overflow>,
    log: Vec<LogLine>,
    /// In the compact form of a recording, which has a version of its own.
    recording: Vec<u8>,
}

stored_struct! {
    Device for link::DeviceInfo { model: String, thermal: Option<Thermal> }
    Display for link::DisplayInfo {
        gpu: String, size: [u32; 2], asked_hz: Option<f32>, granted_hz: Option<f32>, gpu_timing: bool,
    }
    Frame for capture::Frame {
        stats: FrameStats, visit: usize, gpu_ns: Option<u64>, lines: Vec<u32>, scripts: Vec<u32>, live: Vec<u32>,
        refused: u32,
    } ..handlers
    FrameStats for link::FrameStats {
        number: u64, tick: u64, start_ns: u64, interval_ns: u64, wall_ns: u64, cpu_ns: u64, gpu: Option<(u64, u64)>,
        steps: u32, spawns: u32, deaths: u32, sprites: u32, draw_calls: u32, uploaded_bytes: u64,
        allocations: Allocations, engine_allocations_so_far: u64, quality: Quality,
    } ..gpu_passes
    Allocations for alloc::Counts { engine: u64, graphics: u64 }
    Visit for capture::Visit { scene: Scene, first_frame: Option<u64>, pools: Vec<PoolSample> }
    Scene for link::SceneInfo {
        run: u64, load: u64, game: String, scene: String, lines: Vec<String>, scripts: Vec<String>, pools: Vec<Pool>,
    } ..handlers
    Handler for link::HandlerInfo { script: String, name: String, file: String, line: u32 }
    Pool for link::PoolInfo { name: String, prefab: bool, capacity: u32, policy: Policy, bytes: u64 }
    PoolSample for link::PoolSample { live: u32, peak: u32, overflows: u32 }
    Overflow for link::Overflow<'static> { tick: u64, scene: String, pool: String, prefab: bool, cause: Option<Cause> }
    LogLine for link::LogLine<'static> { level: LogLevel, source: Option<(String, u32)>, text: String }
}

stored_enum! {
    Thermal for link::Thermal { Normal, Light, Moderate, Severe, Critical, Emergency, Shutdown }
    Quality for game::Quality { High, Medium, Low }
    Policy for game::Policy { Refuse, Recycle }
    LogLevel for link::LogLevel { Info, Warning, Error, Panic, Overflow }
}

#[derive(Serialize, Deserialize)]
enum Cause {
    Script { file: String, line: u32 },
    Spawner { prefab: String },
    Rule { prefab: Option<String> },
}

impl Stored<link::Cause<'static>> for Cause {
    fn store(live: &link::Cause<'static>) -> Self {
        match live {
            link::Cause::Script { file, line } => Self::Script { file: file.to_string(), line: *line },
            link::Cause::Spawner { prefab } => Self::Spawner { prefab: prefab.to_string() },
            link::Cause::Rule { prefab } => Self::Rule { prefab: Stored::store(prefab) },
        }
    }

    fn load(self) -> link::Cause<'static> {
        match self {
            Self::Script { file, line } => link::Cause::Script { file: file.into(), line },
            Self::Spawner { prefab } => link::Cause::Spawner { prefab: prefab.into() },
            Self::Rule { prefab } => link::Cause::Rule { prefab: prefab.load() },
        }
    }
}

impl Stored<Cow<'static, str>> for String {
    fn store(live: &Cow<'static, str>) -> Self {
        live.to_string()
    }

    fn load(self) -> Cow<'static, str> {
        self.into()
    }
}

impl<L, S: Stored<L>> Stored<Option<L>> for Option<S> {
    fn store(live: &Option<L>) -> Self {
        live.as_ref().map(S::store)
    }

    fn load(self) -> Option<L> {
        self.map(S::load)
    }
}

impl<L, M, S: Stored<L>, T: Stored<M>> Stored<(L, M)> for (S, T) {
    fn store(live: &(L, M)) -> Self {
        (S::store(&live.0), T::store(&live.1))
    }

    fn load(self) -> (L, M) {
        (self.0.load(), self.1.load())
    }
}

macro_rules! stored_as_list {
    ($($list:ty),*) => {$(
        impl<L, S: Stored<L>> Stored<$list> for Vec<S> {
            fn store(live: &$list) -> Self {
                live.iter().map(S::store).collect()
            }

            fn load(self) -> $list {
                self.into_iter().map(S::load).collect()
            }
        }
    )*};
}

stored_as_list!(Vec<L>, VecDeque<L>, Box<[L]>);

impl Run {
    pub(super) fn of(capture: &Capture) -> Self {
        Self {
            run: capture.run,
            game: capture.game.clone(),
            device: Stored::store(&capture.device),
            display: Stored::store(&capture.display),
            lines: capture.lines.clone(),
            scripts: capture.scripts.clone(),
            frames: Stored::store(&capture.frames),
            visits: Stored::store(&capture.visits),
            dropped: capture.dropped,
            overflows: Stored::store(&capture.overflows),
            log: Stored::store(&capture.log),
            recording: capture.tape.clone(),
        }
    }

    /// Converts it to a capture that has no pack, and whose recording is yet to be decoded.
    pub(super) fn into_capture(self) -> Capture {
        Capture {
            run: self.run,
            game: self.game,
            device: self.device.load(),
            display: self.display.load(),
            lines: self.lines,
            scripts: self.scripts,
            frames: self.frames.load(),
            visits: self.visits.load(),
            dropped: self.dropped,
            overflows: self.overflows.load(),
            log: self.log.load(),
            tape: self.recording,
            ..Capture::default()
        }
    }
}

/// The GPU's time by kind of pass. Kinds go by name, so that later releases can have others.
#[derive(Serialize, Deserialize)]
pub(super) struct Passes(Vec<(String, Vec<u32>)>);

impl Passes {
    /// Each kind that took any time, with a number for each frame.
    pub(super) fn of(capture: &Capture) -> Self {
        let column = |kind: PassKind| -> (String, Vec<u32>) {
            (
                kind.name().into(),
                capture.frames.iter().map(|frame| frame.stats.gpu_passes[kind as usize]).collect(),
            )
        };
        Self(
            PassKind::ALL
                .into_iter()
                .map(column)
                .filter(|(_, nanos)| nanos.iter().any(|&it| it > 0))
                .collect(),
        )
    }

    pub(super) fn add_to(self, capture: &mut Capture) {
        for (name, column) in self.0 {
            let Some(kind) = PassKind::ALL.iter().position(|kind| kind.name() == name) else { continue };
            capture
                .frames
                .iter_mut()
                .zip(column)
                .for_each(|(frame, nanos)| frame.stats.gpu_passes[kind] = nanos);
        }
    }
}

/// Scripts' handlers, and for each frame those that ran, by their places in that list, with their nanoseconds.
#[derive(Serialize, Deserialize)]
pub(super) struct Handlers(Vec<Handler>, Vec<Vec<(u32, u32)>>);

impl Handlers {
    pub(super) fn of(capture: &Capture) -> Self {
        Self(
            Stored::store(&capture.handlers),
            capture.frames.iter().map(|frame| frame.handlers.to_vec()).collect(),
        )
    }

    pub(super) fn add_to(self, capture: &mut Capture) {
        capture.handlers = self.0.load();
        capture.frames.iter_mut().zip(self.1).for_each(|(frame, times)| frame.handlers = times.into());
    }
}
