//! What a phone and a store are told about the game.

choice! {
    /// How the phone is held.
    #[derive(Copy, Eq)]
    pub enum Orientation {
        /// Landscape when the view is at least as wide as it is high, and otherwise portrait.
        Auto,
        /// On either long side.
        Landscape,
        /// Upright.
        Portrait,
        /// It turns with the phone.
        Any,
    }
}

record! {
    /// The game as an app.
    pub struct App {
        /// Such as "com.studio.game". It can never change once published. With none, "com.example." and the name.
        id: Option<String> = None,
        /// The name under its icon. With none, the game's name.
        label: Option<String> = None,
        /// The version that players see.
        version_name: String = "1.0".to_owned(),
        /// The version that stores compare. Raise it for each release.
        version_code: u32 = 1 => Quantity::new("", 1.0, 2_100_000_000.0),
        /// The Android version that it is made for. Google Play raises its minimum each year.
        target_api: u32 = 36 => Quantity::new("", 26.0, 99.0),
        /// How the phone is held.
        orientation: Orientation = Orientation::Auto,
        /// A square image, by its path from the project's folder.
        icon: Option<String> = None,
        /// Behind the icon, out to whatever shape the launcher cuts.
        icon_background: Color = Color::rgb(0x1b2238),
        /// A release that is larger fails to export.
        size_budget: Option<f32> = None => Quantity::new("MB", 0.001, 2000.0),
    }
}

use std::path::PathBuf;

use tickloft_shared::schema::Quantity;
use tickloft_shared::{Color, choice, record};

/// An [`App`] with every default filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct AppInfo {
    pub id: String,
    pub label: String,
    pub version_name: String,
    pub version_code: u32,
    /// Never [`Orientation::Auto`].
    pub orientation: Orientation,
    pub icon: Option<PathBuf>,
    pub icon_background: Color,
    pub target_api: u32,
    /// In megabytes.
    pub size_budget: Option<f32>,
}

impl App {
    /// Android names folders after the id, which caps its length.
    const MAX_ID_BYTES: usize = 200;

    /// The id of a game that sets none.
    pub(crate) fn default_id(game: &str) -> String {
        let word: String = game.chars().filter(char::is_ascii_alphanumeric).collect();
        let prefix = if word.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "game" };
        let mut id = format!("com.example.{prefix}{}", word.to_ascii_lowercase());
        id.truncate(Self::MAX_ID_BYTES);
        id
    }

    /// The id for a new project. A name in another alphabet, which [`Self::default_id`] drops, adds a hash.
    pub(crate) fn new_id(game: &str) -> String {
        let mut id = Self::default_id(game);
        // U+024F is the last of the accented Latin letters.
        if game.chars().any(|letter| letter > '\u{24f}') {
            let suffix = format!("_{:08x}", xxhash_rust::xxh3::xxh3_64(game.as_bytes()) as u32);
            id.truncate(Self::MAX_ID_BYTES - suffix.len());
            id += &suffix;
        }
        id
    }

    /// The key of the game's save on a desktop: its app id. An id that was made by dropping part of the name may be
    /// another game's too, so then the name is added.
    pub fn save_id(&self, game: &str) -> String {
        let default = Self::default_id(game);
        match &self.id {
            Some(id) if game.is_ascii() || *id != default => id.clone(),
            _ if game.chars().all(|letter| letter.is_ascii_alphanumeric() || " -_".contains(letter)) => {
                default
            }
            _ => format!("{default} {game}"),
        }
    }

    /// Accepts an id that Android does, or says what to write. Such an id holds nothing that a shell interprets.
    pub fn check_id(id: &str) -> Result<(), String> {
        let part = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphabetic())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        if id.contains('.') && id.split('.').all(part) && id.len() <= Self::MAX_ID_BYTES {
            return Ok(());
        }
        Err(format!(
            "write one such as \"com.studio.game\", of at most {} characters: parts between dots, each a letter \
             and then letters, digits or _",
            Self::MAX_ID_BYTES
        ))
    }
}
