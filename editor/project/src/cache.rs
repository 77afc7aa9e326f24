//! The folder of what is derived or belongs to one computer. It is never in git, and can be deleted.

use std::path::Path;

use crate::disk;

pub const FOLDER: &str = ".tickloft/cache";

/// The file that keeps the folder out of git in a project that has no rule for it, unless it is there.
pub fn ignore_file(root: &Path) -> Option<disk::Change> {
    let path = format!("{FOLDER}/.gitignore");
    (!root.join(&path).exists()).then(|| (path, Some(b"*\n".to_vec())))
}
