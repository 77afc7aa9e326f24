//! A script's text, and the component that runs a script.

use tickloft_shared::schema::Value;

use super::{Component, File, Source};

/// `scripts/NAME.tick`. It is saved exactly as it stands, mistakes and all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// With the line ends and the byte order mark that its file has.
    pub text: String,
}

impl Script {
    pub const FOLDER: &'static str = tickloft_script::FOLDER;
    pub(crate) const ENDING: &'static str = tickloft_script::ENDING;

    /// A script's path from the project's folder.
    pub fn path(name: &str) -> String {
        tickloft_script::path(name)
    }

    pub fn read(text: String) -> File<Self> {
        File::read(Self { text: text.clone() }, Source { text, ..Source::default() })
    }
}

/// The component that runs a script. Its fields other than `name` are that script's settings.
pub const SCRIPT_COMPONENT: &str = "Script";

/// The script that one of these components runs.
pub fn script_of<'c>(components: impl IntoIterator<Item = &'c Component>) -> Option<&'c str> {
    components.into_iter().find(|component| component.name == SCRIPT_COMPONENT)?.fields.get("name")?.as_text()
}

/// The settings that a `Script` component gives. Any other component has none.
pub fn given_settings(component: &Component) -> impl Iterator<Item = &(String, Value)> {
    component.fields.0.iter().filter(|(name, _)| component.name == SCRIPT_COMPONENT && name != "name")
}
