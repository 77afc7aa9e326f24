//! What a player can be built for.

/// The processor of an Android device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abi {
    Arm64,
    /// 32-bit ARM, which many cheap phones run even on a 64-bit chip.
    ArmV7,
    /// For the emulator.
    X86_64,
}

impl Abi {
    pub const ALL: [Self; 3] = [Self::Arm64, Self::ArmV7, Self::X86_64];

    /// The ABI's name on Android.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arm64 => "arm64-v8a",
            Self::ArmV7 => "armeabi-v7a",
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
    pub const ALL: [Self; 4] =
        [Self::Android(Abi::Arm64), Self::Android(Abi::ArmV7), Self::Android(Abi::X86_64), Self::Desktop];

    /// The Rust target triple.
    pub(crate) fn target(self) -> &'static str {
        match self {
            Self::Android(Abi::Arm64) => "aarch64-linux-android",
            Self::Android(Abi::ArmV7) => "armv7-linux-androideabi",
            Self::Android(Abi::X86_64) => "x86_64-linux-android",
            Self::Desktop => env!("TICKLOFT_TARGET"),
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Android(Abi::Arm64) => "Android player",
            Self::Android(Abi::ArmV7) => "Android player for 32-bit ARM",
            Self::Android(Abi::X86_64) => "Android player for x86-64",
            Self::Desktop => "desktop player",
        }
    }
}
