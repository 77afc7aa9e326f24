//! The names in a project's recordings.

use std::io;

use tickloft_shared::ids::RefKind::{self, *};
use tickloft_shared::replay::Replay;

use super::{Asset, AssetKind};
use crate::Project;

pub(super) const FOLDER: &str = "replays";
const NAMED: [RefKind; 8] = [Scene, Screen, Prefab, Tag, Value, Action, Axis, Text];

/// A recording after a rename.
pub(super) struct Rewritten {
    pub path: String,
    pub bytes: Vec<u8>,
    /// The numbers of the lines that changed. A compact recording has no lines, and gives a single 0.
    pub lines: Vec<u32>,
}

impl Project {
    /// The paths of its recordings, for [`Self::read_data`].
    pub fn recordings(&self) -> io::Result<Vec<String>> {
        let files = self.data_below(FOLDER)?.into_iter();
        Ok(files.filter(|file| file.ends_with(".replay")).map(|file| format!("{FOLDER}/{file}")).collect())
    }

    /// The recordings that name `asset`, as they would be if it were called `new`.
    pub(super) fn rewritten_recordings(&self, asset: &Asset, new: &str) -> Vec<Rewritten> {
        let AssetKind::Ref(kind) = asset.kind else { return Vec::new() };
        // In `count coin`, a tag takes priority over a prefab of the same name, so renaming that prefab
        // changes nothing.
        let is_tag = || !self.uses_in_game(&[Asset::new(Tag, &asset.name)]).is_empty();
        if !NAMED.contains(&kind) || (kind == Prefab && is_tag()) {
            return Vec::new();
        }
        let rewrite = |path: String| {
            let (bytes, lines) = Replay::renamed(&self.read_data(&path).ok()?, kind, &asset.name, new)?;
            Some(Rewritten { path, bytes, lines })
        };
        self.recordings().unwrap_or_default().into_iter().filter_map(rewrite).collect()
    }
}
