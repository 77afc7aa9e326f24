//! A script's text.

use super::{File, Source};

/// `scripts/NAME.tick`. It is saved exactly as it stands, mistakes and all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// With the line ends and the byte order mark that its file has.
    pub text: String,
}

impl Script {
    pub(crate) const FOLDER: &'static str = "scripts";
    pub(crate) const ENDING: &'static str = ".tick";

    /// From the project's folder.
    pub fn path(name: &str) -> String {
        format!("{}/{name}{}", Self::FOLDER, Self::ENDING)
    }

    pub(crate) fn read(text: String) -> File<Self> {
        File::read(Self { text: text.clone() }, Source { text, ..Source::default() })
    }
}
