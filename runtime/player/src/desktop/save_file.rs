//! Where a desktop game keeps its save.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;

use tickloft_shared::pack::Pack;

use crate::saves::SaveFile;

/// Which kind of build is playing. Each has a save of its own, so that testing never touches real progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    /// A pack or an exported game.
    Release,
    /// A project that the studio runs.
    Development,
}

/// Where a game keeps its save, if the user has a home. The first time, that is a copy of the save under the game's
/// name, where the first release kept it.
pub fn save_file(pack: &Pack, edition: Edition) -> Option<PathBuf> {
    let folder = save_folder()?;
    let earlier = folder.join(file_name(&pack.settings().name));
    let within = if edition == Edition::Release { "apps" } else { "development" };
    let path = folder.join(within).join(file_name(&pack.header.save_id));
    match SaveFile::inherit(&path, &earlier) {
        Ok(()) => Some(path),
        // Fall back to the old save, since starting a new one would hide the player's progress for good.
        Err(error) if !path.exists() => {
            let (from, to) = (earlier.display(), path.display());
            let _ = writeln!(
                io::stderr(),
                "warning: cannot copy {from} to {to}: {error}; the game uses the first"
            );
            Some(earlier)
        }
        Err(_) => Some(path),
    }
}

fn save_folder() -> Option<PathBuf> {
    let folder = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let data = match env::consts::OS {
        "windows" => folder("APPDATA")?,
        "macos" => env::home_dir()?.join("Library/Application Support"),
        _ => folder("XDG_DATA_HOME").or_else(|| Some(env::home_dir()?.join(".local/share")))?,
    };
    Some(data.join("tickloft/saves"))
}

/// Any name becomes one plain file's name. The hash tells apart names that differ only in what is dropped.
fn file_name(game: &str) -> String {
    let plain: String =
        game.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(40).collect();
    // FNV-1a, which unlike the standard library's hash never changes.
    let hash =
        game.bytes().fold(0x811c_9dc5u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{plain}-{hash:08x}.save")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_games_name_never_leads_out_of_the_folder_of_saves() {
        assert_eq!(file_name("a"), "a-e40c292c.save");
        assert!(file_name("../Été: 2\\").starts_with("été2-"));
        assert_ne!(file_name("Go!"), file_name("Go?"));
    }
}
