//! A temporary folder to run the studio in, and the files that are found in one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::cli_driver::{assert_holds, exits, fails_saying};
use crate::tickloft;

pub struct Folder(TempDir);

impl Folder {
    /// Each file is its path and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        crate::readers::write(self.root(), name, content.as_ref());
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces the first `from`, which must be there.
    #[track_caller]
    pub fn replace(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert_holds(&text, from);
        self.write(name, text.replacen(from, to, 1));
    }

    /// A command that runs in this folder. Words are split at spaces, and `+` is a space within one.
    pub fn studio(&self, line: &str) -> Command {
        let mut command = tickloft();
        command.current_dir(self.root()).args(line.split(' ').map(|word| word.replace('+', " ")));
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> Output {
        exits(&mut self.studio(line), status)
    }

    #[track_caller]
    pub fn fails(&self, line: &str, expected: &str) {
        fails_saying(&mut self.studio(line), expected);
    }
}

/// By their paths below a folder.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Every file below `root`, hidden ones too. It can be called while they change.
pub fn paths(root: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut all: Vec<_> =
        entries.flat_map(|path| if path.is_dir() { paths(&path) } else { vec![path] }).collect();
    all.sort();
    all
}

pub fn contents(root: &Path) -> Files {
    let read = |path: PathBuf| (path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap());
    paths(root).into_iter().map(read).collect()
}
