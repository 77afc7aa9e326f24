//! Where the user's cache and keys live, and how to write a file so that it is never seen half written.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use tempfile::NamedTempFile;

use crate::Payload;
use crate::error::{Error, Result, failed};

/// A path from the environment. An empty variable counts as unset.
pub(crate) fn path_from_env(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).and_then(|value| std::path::absolute(value).ok())
}

pub(crate) fn cache_folder() -> Result<PathBuf> {
    user_folder("TICKLOFT_CACHE_DIR", dirs::cache_dir())
}

/// The user's folder for signing keys and the editor's saved state.
pub fn config_folder() -> Result<PathBuf> {
    user_folder("TICKLOFT_CONFIG_DIR", dirs::config_dir())
}

fn user_folder(variable: &str, usual: Option<PathBuf>) -> Result<PathBuf> {
    path_from_env(variable)
        .or_else(|| Some(usual?.join("tickloft")))
        .ok_or_else(|| failed!("This user has no home folder. Set {variable} to a folder for Tickloft."))
}

/// Replaces `path` with `bytes` in one step, making its folder if need be. A file keeps its permissions.
pub fn write_atomically(path: &Path, bytes: &(impl Payload + ?Sized)) -> Result<()> {
    if path.is_dir() {
        return Err(failed!("Cannot write {}: it is a folder. Name a file instead.", path.display()));
    }
    // Follow a symbolic link and write straight to a device, since a rename would replace the link or device itself.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let written = if fs::metadata(&target).is_ok_and(|existing| !existing.is_file()) {
        fs::File::create(&target).and_then(|mut file| bytes.write_to(&mut file))
    } else {
        staged(&target, bytes, 0o666).and_then(|file| {
            if let Ok(old) = fs::metadata(&target) {
                file.as_file().set_permissions(old.permissions())?;
            }
            Ok(file.persist(&target).map(drop)?)
        })
    };
    written.map_err(Error::file("write", path))
}

/// Makes a file that only its owner can read. Fails with `AlreadyExists` rather than replace one.
pub(crate) fn create_secret(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Ok(staged(path, bytes, 0o600)?.persist_noclobber(path).map(drop)?)
}

/// A finished temporary file beside `path`, on the same file system so that it can be renamed.
fn staged(path: &Path, bytes: &(impl Payload + ?Sized), unix_mode: u32) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(unix_mode));
    #[cfg(not(unix))]
    let _ = unix_mode;
    let mut file = builder.prefix(".tickloft-").tempfile_in(folder)?;
    bytes.write_to(&mut file)?;
    file.as_file().sync_all()?;
    Ok(file)
}
