//! Puts a player, a pack and a description of the app together as a signed APK.

mod archive;
mod bytes;
mod chunk;
mod icon;
mod manifest;
mod resources;
mod signature;
mod xml;

use archive::Archive;

use crate::error::{Result, failed};
use crate::{App, SigningKey};

/// Android maps the library straight from the APK, on phones with 4 KB or 16 KB pages.
const PAGE: usize = 16 * 1024;
const WORD: usize = 4;
/// Well inside the 32-bit offsets of a ZIP file, which Android's signatures need.
const MAX_BYTES: usize = 2_000_000_000;

/// The bytes of the APK. The same arguments give the same bytes.
pub fn signed_apk(app: &App, player: &[u8], pack: &[u8], key: &SigningKey) -> Result<Vec<u8>> {
    app.check()?;
    if player.len() + pack.len() > MAX_BYTES {
        return Err(failed!("The game is over 2 GB, more than an APK holds. Remove or shrink some assets."));
    }
    let mut archive = Archive::default();
    archive.add("AndroidManifest.xml", &manifest::manifest(app).encode(), WORD);
    archive.add("resources.arsc", &resources::table(&app.id), WORD);
    archive.add(resources::ICON_PATH, &resources::adaptive_icon().encode(), WORD);
    archive.add(resources::FOREGROUND_PATH, &icon::foreground_png(app.icon.as_ref())?, WORD);
    archive.add(&format!("lib/arm64-v8a/lib{}.so", manifest::LIBRARY), player, PAGE);
    archive.add("assets/game.pack", pack, WORD);
    let block = signature::signing_block(archive.signed_sections(), key)?;
    Ok(archive.finish(&block))
}
