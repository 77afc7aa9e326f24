//! A save on disk. Whenever the power fails, the last save or the one before it is whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tickloft_shared::save::{Save, SaveError};

/// Far more than any game's values come to.
const MAX_BYTES: u64 = 256 << 20;
const PREVIOUS: &str = ".previous";
const STAGED: &str = ".new";
const DAMAGED: &str = ".damaged";
#[cfg(feature = "desktop")]
const INHERITED: &str = ".inherited";

pub(crate) struct SaveFile {
    pub path: PathBuf,
    /// The file is damaged, so it must not become the previous save.
    damaged: bool,
}

/// What was found where a game keeps its save.
pub(crate) struct Found {
    pub save: Save,
    /// None if writing could destroy a save that this player cannot read.
    pub file: Option<SaveFile>,
    pub warning: Option<String>,
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

pub(crate) fn read(path: &Path) -> io::Result<Result<Save, SaveError>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(Save::from_bytes(&bytes))
}

impl SaveFile {
    pub fn open(path: PathBuf) -> Found {
        let unreadable = |why: &dyn std::fmt::Display| Found {
            save: Save::default(),
            file: None,
            warning: Some(format!(
                "cannot load {}: {why}; it is left as it is, and nothing is saved",
                path.display()
            )),
        };
        let (save, damaged) = match read(&path) {
            Ok(Ok(save)) => (Some(save), false),
            Ok(Err(SaveError::Damaged)) => (None, true),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                (None, false)
            }
            Ok(Err(error)) => return unreadable(&error),
            Err(error) => return unreadable(&error),
        };
        // A whole staged save means that the last write stopped between its two renames.
        let whole = |ending| read(&beside(&path, ending)).ok()?.ok();
        let stopped =
            || whole(STAGED).inspect(|_| _ = damaged || fs::rename(beside(&path, STAGED), &path).is_ok());
        // With no damage and no staged save, the file was deleted in order to start afresh.
        let save = save.or_else(stopped).or_else(|| whole(PREVIOUS).filter(|_| damaged));
        let warning = damaged.then(|| {
            let outcome =
                if save.is_some() { "the save before it was loaded" } else { "the game starts afresh" };
            format!("{} is damaged, so {outcome}", path.display())
        });
        Found { save: save.unwrap_or_default(), file: Some(Self { path, damaged }), warning }
    }

    /// Starts the save at `path` as a copy of the one at `earlier`, which stays. That is done only once, so that
    /// deleting the save still resets the game.
    #[cfg(feature = "desktop")]
    pub fn inherit(path: &Path, earlier: &Path) -> io::Result<()> {
        let note = beside(path, INHERITED);
        if note.exists() || !earlier.exists() {
            return Ok(());
        }
        if !path.exists() {
            Self { path: path.to_owned(), damaged: false }.write_bytes(&fs::read(earlier)?)?;
            // Copy the backup too, in case the inherited save is damaged.
            if let Ok(previous) = fs::read(beside(earlier, PREVIOUS)) {
                fs::write(beside(path, PREVIOUS), previous)?;
            }
        }
        fs::write(note, format!("{}\n", earlier.display()))
    }

    pub fn write(&mut self, save: &Save) -> io::Result<()> {
        self.write_bytes(&save.to_bytes())
    }

    fn write_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        let folder =
            self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let staged = beside(&self.path, STAGED);
        let mut file = File::create(&staged)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        match fs::rename(&self.path, beside(&self.path, if self.damaged { DAMAGED } else { PREVIOUS })) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => self.damaged = false,
        }
        fs::rename(staged, &self.path)?;
        // Syncing the folder makes the renames durable. Not every system can do it.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}
