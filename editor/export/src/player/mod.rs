//! The Android player's library: built once from the sources that the studio carries, then read from a cache.

mod build;
mod sources;
mod stubs;
mod toolchain;

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::thread;
use std::time::{Duration, SystemTime};

use crate::error::{Error, Result, failed};
use crate::files::{cache_folder, path_from_env, write_atomically};
use crate::{Job, Variant};

/// How many built players the cache keeps. The oldest go first.
const KEPT_PLAYERS: usize = 8;

/// The bytes of `libtickloft_player.so` for arm64. Only the first call for each variant needs Rust.
pub fn player_library(variant: Variant, job: &Job) -> Result<Vec<u8>> {
    if let Some(path) = path_from_env("TICKLOFT_ANDROID_PLAYER") {
        let library = fs::read(&path).map_err(Error::file("read TICKLOFT_ANDROID_PLAYER's file", &path))?;
        return is_whole_arm64_library(&library).then_some(library).ok_or_else(|| {
            failed!("{} is not an arm64 library. Correct or unset TICKLOFT_ANDROID_PLAYER.", path.display())
        });
    }

    let cache = cache_folder()?;
    let players = cache.join("players");
    let path = players.join(format!("android-arm64-{}.so", sources::hash(&build::recipe(variant))));
    let cached = || fs::read(&path).ok().filter(|library| is_whole_arm64_library(library));
    if let Some(library) = cached() {
        return Ok(library);
    }
    let workshop = cache.join("build");
    let _lock = lock(&workshop, job)?;
    if let Some(library) = cached() {
        return Ok(library);
    }
    let library = build::build(variant, &workshop, job)?;
    write_atomically(&path, &library)?;
    forget_old_players(&players);
    Ok(library)
}

/// Checks the ELF header, and that the section table, which comes last, is all there.
fn is_whole_arm64_library(bytes: &[u8]) -> bool {
    const SHARED_OBJECT: u64 = 3;
    const AARCH64: u64 = 183;
    let field = |at: usize, size: usize| {
        bytes[at..at + size].iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))
    };
    bytes.len() >= 64
        && bytes.starts_with(b"\x7fELF\x02\x01")
        && (field(16, 2), field(18, 2)) == (SHARED_OBJECT, AARCH64)
        && field(40, 8).saturating_add(field(58, 2) * field(60, 2)) <= bytes.len() as u64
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
        .filter(|file| file.file_name().to_string_lossy().starts_with("android-"))
        .filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path())))
        .collect();
    players.sort();
    for (_, path) in players.iter().rev().skip(KEPT_PLAYERS) {
        // One that cannot be removed only costs room.
        let _ = fs::remove_file(path);
    }
}
