//! The players that games are exported with: taken from beside the studio, or built once from the sources that
//! it carries and then read from a cache.

mod build;
mod elf;
mod game_crates;
mod notices;

mod sources;
mod stubs;
mod toolchain;
// Compiled here only so that it is formatted and linted.
#[cfg(test)]
#[expect(dead_code)]
mod wrapper;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, thread};

use sources::Sources;

use crate::error::{Error, Result, failed};
use crate::files::{cache_folder, path_from_env, write_atomically};
use crate::platform::{Abi, Platform};
use crate::{Job, Variant};

/// How many built players the cache keeps. The oldest go first.
const KEPT_PLAYERS: usize = 16;
const PLAYERS: &str = "players";

/// A built player.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Player {
    /// The library or the program, stripped.
    pub binary: Vec<u8>,
    /// For a release, the same with its symbols. Otherwise empty.
    pub symbols: Vec<u8>,
    /// The licences of all that it links.
    pub notices: String,
}

/// Which player is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    pub platform: Platform,
    pub variant: Variant,
    /// A library crate that defines `PLUGINS`, or a folder whose `mod.rs` does.
    pub plugins: Option<&'a Path>,
}

impl Order<'_> {
    /// Finds or builds the player. Only the first call for each kind needs Rust, and none if the studio came with it.
    pub fn player(self, job: &Job) -> Result<Player> {
        if let Platform::Android(abi) = self.platform
            && let Some(path) = path_from_env("TICKLOFT_ANDROID_PLAYER")
        {
            let binary =
                fs::read(&path).map_err(Error::file("read TICKLOFT_ANDROID_PLAYER's file", &path))?;
            if elf::library_abi(&binary) == Some(abi) {
                return Ok(Player { binary, ..Player::default() });
            } else if abi == Abi::Arm64 {
                return Err(failed!(
                    "{} is not an arm64 library. Correct or unset TICKLOFT_ANDROID_PLAYER.",
                    path.display()
                ));
            }
        }
        let sources = Sources::with_plugins(self.plugins)?;
        let name = self.file_name(&sources);
        if let Some(player) = shipped_folder().and_then(|folder| Player::read(&folder.join(&name))) {
            return Ok(player);
        }
        let cache = cache_folder()?;
        let (path, workshop) = (cache.join(PLAYERS).join(name), cache.join("build"));
        if let Some(player) = Player::read(&path) {
            return Ok(player);
        }
        let _lock = lock(&workshop, job)?;
        if let Some(player) = Player::read(&path) {
            return Ok(player);
        }
        let player = build::build(self, &sources, &workshop, job)?;
        write_atomically(&path, &player.to_bytes())?;
        forget_old_players(&cache.join(PLAYERS));
        Ok(player)
    }

    /// Puts the player where a studio that lies in `folder` finds it.
    pub fn ship(self, folder: &Path, job: &Job) -> Result<PathBuf> {
        let path = folder.join(PLAYERS).join(self.file_name(&Sources::with_plugins(self.plugins)?));
        write_atomically(&path, &self.player(job)?.to_bytes()).map(|()| path)
    }

    /// The cache file's name. It includes a hash of the sources and the build recipe, so a stale player is never used.
    fn file_name(self, sources: &Sources) -> String {
        let variant = if self.variant == Variant::Debug { "debug" } else { "release" };
        format!("{}-{variant}-{}.player", self.platform.target(), sources.hash(&build::recipe(self)))
    }
}

fn shipped_folder() -> Option<PathBuf> {
    Some(env::current_exe().and_then(fs::canonicalize).ok()?.with_file_name(PLAYERS))
}

impl Player {
    /// The cache file's format: each part after its length, and then a CRC-32 of it all.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for part in [&self.binary, &self.symbols, self.notices.as_bytes()] {
            bytes.extend((part.len() as u32).to_le_bytes());
            bytes.extend(part);
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// `None` if it is missing or damaged.
    fn read(path: &Path) -> Option<Self> {
        let bytes = fs::read(path).ok()?;
        let (mut rest, _) =
            bytes.split_last_chunk().filter(|(rest, sum)| crc32fast::hash(rest).to_le_bytes() == **sum)?;
        let mut part = || {
            let len = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
            rest.split_off(..len as usize).map(<[u8]>::to_vec)
        };
        Some(Self { binary: part()?, symbols: part()?, notices: String::from_utf8(part()?).ok()? })
    }
}

/// Keeps other exports out of the build folder until the returned file is dropped.
fn lock(workshop: &Path, job: &Job) -> Result<File> {
    let path = workshop.join("lock");
    let file = fs::create_dir_all(workshop).and_then(|()| File::create(&path));
    let file = file.map_err(Error::file("write", &path))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => job.step("Waiting for another export to build the player")?,
            Err(TryLockError::Error(error)) => return Err(Error::file("lock", &path)(error)),
        }
        thread::sleep(Duration::from_millis(100));
    }
}

fn forget_old_players(folder: &Path) {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut players: Vec<(SystemTime, _)> = files
        .filter(|file| file.file_name().to_string_lossy().ends_with(".player"))
        .filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path())))
        .collect();
    players.sort();
    for (_, path) in players.iter().rev().skip(KEPT_PLAYERS) {
        // One that cannot be removed only costs room.
        let _ = fs::remove_file(path);
    }
}
