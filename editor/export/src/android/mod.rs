//! Android's two packages, and what they share: the manifest, the icon and the ZIP container.

mod aab;
mod apk;
mod archive;
mod bytes;
mod chunk;
mod icon;
mod jar;
mod manifest;
mod proto;
mod resources;
mod signature;
mod xml;

pub use aab::signed_aab;
pub use apk::signed_apk;
use archive::Archive;

use crate::error::{Result, failed};
use crate::{Abi, App, Player};

/// Well inside the 32-bit offsets of a ZIP file, which Android's signatures need.
const MAX_BYTES: usize = 2_000_000_000;
const PACK_PATH: &str = "assets/game.pack";
const NOTICES_PATH: &str = "assets/NOTICES.txt";

/// What goes into an app.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    pub app: &'a App,
    pub players: &'a [(Abi, Player)],
    pub pack: &'a [u8],
    /// Licence notices. If empty, the app has no file of them.
    pub notices: &'a str,
}

impl Contents<'_> {
    fn check(&self) -> Result<()> {
        self.app.check()?;
        let players = self.players.iter().map(|(_, player)| player.binary.len() + player.symbols.len());
        if players.sum::<usize>() + self.pack.len() > MAX_BYTES {
            return Err(failed!(
                "The game is over 2 GB, more than an app holds. Remove or shrink some assets."
            ));
        }
        Ok(())
    }

    /// Each player's library with its symbols, under the name that Google Play and `ndk-stack` look for.
    fn symbol_files(&self) -> impl Iterator<Item = (String, &[u8])> {
        let known = self.players.iter().filter(|(_, player)| !player.symbols.is_empty());
        known.map(|(abi, player)| {
            (format!("{}/lib{}.so.sym", abi.name(), manifest::LIBRARY), &player.symbols[..])
        })
    }

    /// A ZIP file of the native symbols, as the Play Console takes it. `None` if no player has any.
    pub fn symbols_zip(&self) -> Option<Vec<u8>> {
        let mut archive = Archive::default();
        self.symbol_files().for_each(|(name, symbols)| archive.add_compressed(&name, symbols));
        self.symbol_files().next().map(|_| archive.finish(&[]))
    }
}

fn library_path(abi: Abi) -> String {
    format!("lib/{}/lib{}.so", abi.name(), manifest::LIBRARY)
}
