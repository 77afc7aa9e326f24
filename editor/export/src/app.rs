//! What Android is told about a game.

use std::fmt;

use image::RgbaImage;
use tickloft_project::document;

use crate::Abi;
use crate::error::{Result, failed};

/// A debug app has the live link, the debug key and `.debug` after its id, so that it installs beside the release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Debug,
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    Portrait,
    Landscape,
    Any,
}

/// A valid application id, such as `com.example.game`. It holds nothing that a shell would interpret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AppId(String);

impl AppId {
    /// The id under which `variant` of the game `id` is installed.
    pub fn new(id: &str, variant: Variant) -> Result<Self> {
        document::App::check_id(id).map_err(|help| failed!("{id:?} is not an Android app id; {help}."))?;
        Ok(Self(match variant {
            Variant::Debug => format!("{id}.debug"),
            Variant::Release => id.to_owned(),
        }))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for AppId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug)]
pub struct App {
    pub id: AppId,
    pub variant: Variant,
    /// The name under the icon.
    pub label: String,
    pub version_name: String,
    pub version_code: u32,
    pub target_api: u32,
    pub orientation: Orientation,
    /// The icon, of any size. Without one, the app gets Tickloft's own.
    pub icon: Option<RgbaImage>,
    /// Red, green and blue, behind the icon.
    pub icon_background: [u8; 3],
}

impl App {
    /// Android 8. `system-symbols.txt` lists only symbols that this level has.
    pub(crate) const MIN_API: u32 = 26;
    /// The highest version code that Google Play takes.
    const MAX_VERSION_CODE: u32 = 2_100_000_000;
    const MAX_TEXT_CHARS: usize = 1000;

    /// Finds what Android would refuse, so that nobody waits for a build to hear of it.
    pub fn check(&self) -> Result<()> {
        for (what, text) in [("name", &self.label), ("version name", &self.version_name)] {
            if text.trim().is_empty() || text.contains('\0') || text.chars().count() > Self::MAX_TEXT_CHARS {
                return Err(failed!(
                    "The app's {what} must be text of 1 to {} characters. Change it in project.ron.",
                    Self::MAX_TEXT_CHARS
                ));
            }
        }
        if !(1..=Self::MAX_VERSION_CODE).contains(&self.version_code) {
            return Err(failed!(
                "The version code {} is not between 1 and {}. Change it in project.ron.",
                self.version_code,
                Self::MAX_VERSION_CODE
            ));
        }
        Ok(())
    }
}

/// What Google Play would refuse in a bundle that is otherwise sound, each with what to do.
pub fn store_objections(id: &str, variant: Variant, target_api: u32, abis: &[Abi]) -> Vec<String> {
    /// The lowest target API that Google Play accepts. It rises each year.
    const LOWEST_TARGET: u32 = 36;
    let objections = [
        (variant == Variant::Debug, "Google Play takes no debug app. Export a release for it.".to_owned()),
        (
            id.starts_with("com.example."),
            "Google Play takes no id that starts with com.example. Set your own `id` under `app` in project.ron."
                .to_owned(),
        ),
        (
            abis.contains(&Abi::ArmV7) && !abis.contains(&Abi::Arm64),
            "Google Play takes a player for 32-bit ARM only beside that for 64-bit ARM. Include both.".to_owned(),
        ),
        (
            target_api < LOWEST_TARGET,
            format!(
                "Google Play wants a target API of {LOWEST_TARGET} or more. Raise `target_api` under `app` in \
                 project.ron."
            ),
        ),
    ];
    objections.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
}
