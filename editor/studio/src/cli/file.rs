//! Writes a command's output file whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Failure, Outcome};
use crate::operations::export::KEY_EXTENSIONS;

const SOURCE_EXTENSIONS: [&str; 6] = ["ron", "tick", "csv", "tsv", "po", "pot"];

/// An output file, opened before the work that fills it so that a bad path is reported at once.
pub(super) struct OutputFile {
    path: PathBuf,
    /// Where it is written until it is whole. A pipe or a device is written directly.
    draft: Option<PathBuf>,
    writer: BufWriter<File>,
}

impl OutputFile {
    /// Makes any folders that are missing. It refuses to replace a key or a project's source.
    pub fn create(path: &Path) -> Result<Self, Failure> {
        spare_sources(path)?;
        Self::replace(path)
    }

    /// As [`Self::create`], but it may replace any file. One that is replaced keeps its permissions.
    pub fn replace(path: &Path) -> Result<Self, Failure> {
        let open = || {
            if let Some(folder) = path.parent() {
                fs::create_dir_all(folder)?;
            }
            let is_special = fs::symlink_metadata(path).is_ok_and(|found| !found.is_file());
            let draft =
                (!is_special).then(|| path.with_added_extension(format!("{}.part", std::process::id())));
            let writer = BufWriter::new(File::create(draft.as_deref().unwrap_or(path))?);
            let output = Self { path: path.to_owned(), draft, writer };
            if !is_special && let Ok(old) = fs::metadata(path) {
                output.writer.get_ref().set_permissions(old.permissions())?;
            }
            Ok(output)
        };
        open().map_err(|error: std::io::Error| cannot_write(path, error))
    }

    pub fn write(mut self, fill: impl FnOnce(&mut dyn Write) -> Outcome) -> Outcome {
        let written = fill(&mut self.writer).and_then(|()| {
            self.writer.flush()?;
            Ok(self.draft.as_ref().map_or(Ok(()), |draft| fs::rename(draft, &self.path))?)
        });
        written.map_err(|failure| match failure {
            Failure::Problem(why) => cannot_write(&self.path, why),
            other => other,
        })
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        // After a success it has been renamed, and there is nothing to remove.
        if let Some(draft) = &self.draft {
            let _ = fs::remove_file(draft);
        }
    }
}

/// Refuses to overwrite a scene, a script or a key, so that a mistyped output path cannot destroy one.
pub(super) fn spare_sources(path: &Path) -> Outcome {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if path.is_file() && (SOURCE_EXTENSIONS.contains(&&*extension) || KEY_EXTENSIONS.contains(&&*extension)) {
        return Err(cannot_write(path, "it is a key or a part of a project; name another file"));
    }
    Ok(())
}

fn cannot_write(path: &Path, why: impl std::fmt::Display) -> Failure {
    Failure::Problem(format!("cannot write {}: {why}", path.display()))
}
