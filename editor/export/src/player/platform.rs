//! What a player can be built for.

/// The processor of an Android device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abi {
    Arm64,
    /// For the emulator.
    X86_64,
}

impl Abi {
    /// As Android calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arm64 => "arm64-v8a",
            Self::X86_64 => "x86_64",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Android(Abi),
    /// The system that the studio runs on.
    Desktop,
}

impl Platform {
    pub const ALL: [Self; 3] = [Self::Android(Abi::Arm64), Self::Android(Abi::X86_64), Self::Desktop];

    /// As Rust calls it.
    pub(super) fn target(self) -> &'static str {
        match self {
            Self::Android(Abi::Arm64) => "aarch64-linux-android",
            Self::Android(Abi::X86_64) => "x86_64-linux-android",
            Self::Desktop => env!("TICKLOFT_TARGET"),
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Android(Abi::Arm64) => "Android player",
            Self::Android(Abi::X86_64) => "Android player for x86-64",
            Self::Desktop => "desktop player",
        }
    }
}
