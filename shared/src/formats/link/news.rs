//! What a player tells of besides its frames: its console, its overflows and its device.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::OverlayLevel;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum News<'a> {
    Log(LogLine<'a>),
    Overflow(Overflow<'a>),
}

/// One line of a player's console. It displays with its place, and without its level.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogLine<'a> {
    pub level: LogLevel,
    /// The script that it came from, by its path in the project, and the line in it.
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
    /// A warning that puts an [`Overflow`] into words.
    Overflow,
}

impl LogLevel {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Info => "log",
            Self::Warning | Self::Overflow => "warning",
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

impl fmt::Display for LogLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.iter().try_for_each(|(file, line)| write!(f, "{file}:{line}: "))?;
        f.write_str(&self.text)
    }
}

/// A pool's first refusal since its scene was loaded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overflow<'a> {
    pub tick: u64,
    pub scene: Cow<'a, str>,
    pub pool: Cow<'a, str>,
    /// Whether the pool is a prefab's. A prefab can have the same name as one of the engine's pools.
    pub prefab: bool,
    pub cause: Option<Cause<'a>>,
}

/// What ordered a spawn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause<'a> {
    Script {
        file: Cow<'a, str>,
        line: u32,
    },
    Spawner {
        prefab: Cow<'a, str>,
    },
    /// A rule of this prefab, or with no prefab, of the scene or a screen.
    Rule {
        prefab: Option<Cow<'a, str>>,
    },
}

impl Cause<'_> {
    pub fn into_owned(self) -> Cause<'static> {
        let own = |text: Cow<str>| Cow::Owned(text.into_owned());
        match self {
            Self::Script { file, line } => Cause::Script { file: own(file), line },
            Self::Spawner { prefab } => Cause::Spawner { prefab: own(prefab) },
            Self::Rule { prefab } => Cause::Rule { prefab: prefab.map(own) },
        }
    }
}

impl fmt::Display for Cause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Script { file, line } => write!(f, "{file}:{line}"),
            Self::Spawner { prefab } => write!(f, "the Spawner of `{prefab}`"),
            Self::Rule { prefab: Some(prefab) } => write!(f, "a rule of `{prefab}`"),
            Self::Rule { prefab: None } => f.write_str("a rule of the scene"),
        }
    }
}

/// What a studio can change, and so can the user at the device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerState {
    pub paused: bool,
    pub overlay: OverlayLevel,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceInfo {
    pub model: String,
    /// `None` where the platform does not say.
    pub thermal: Option<Thermal>,
}

/// How hard the device is throttled, on Android's scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Thermal {
    Normal,
    Light,
    Moderate,
    Severe,
    Critical,
    Emergency,
    Shutdown,
}

impl Thermal {
    /// In the order of Android's `THERMAL_STATUS_*` numbers.
    pub const ALL: [Self; 7] = [
        Self::Normal,
        Self::Light,
        Self::Moderate,
        Self::Severe,
        Self::Critical,
        Self::Emergency,
        Self::Shutdown,
    ];

    pub const fn name(self) -> &'static str {
        ["normal", "light", "moderate", "severe", "critical", "emergency", "shutdown"][self as usize]
    }
}
