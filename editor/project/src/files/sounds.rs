//! Which files are sounds, by their place and name.

pub const FOLDER: &str = "sounds";
/// The largest sound file.
pub const MAX_SOUND_BYTES: u64 = 256 << 20;
pub const READ: [&str; 6] = ["wav", "wave", "ogg", "oga", "mp3", "flac"];
const UNREAD: [&str; 11] = ["aac", "aif", "aiff", "caf", "it", "m4a", "mid", "mod", "opus", "wma", "xm"];

/// Splits a file's name into a sound's name and its extension, if that is any audio format's, supported or not.
pub fn split_name(file: &str) -> Option<(&str, String)> {
    let (name, ending) = file.rsplit_once('.')?;
    let ending = ending.to_ascii_lowercase();
    READ.iter().chain(&UNREAD).any(|known| *known == ending).then_some((name, ending))
}
