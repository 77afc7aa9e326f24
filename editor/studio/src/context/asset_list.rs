//! The list of the project's files, and what several features do with an asset: add it, rename it and open it.

use std::path::Path;
use std::sync::Arc;

use tickloft_project::edits::assets;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use super::Context;
use super::log::Level;
use crate::wording::by_name;

/// The project's files, listed once for each revision, since that takes a look at the disk.
#[derive(Default)]
pub struct AssetList {
    revision: Option<u64>,
    files: Arc<[(String, Asset)]>,
    /// The sound that is being previewed, which lists mark.
    pub playing: Option<String>,
}

impl AssetList {
    pub fn is_playing(&self, sound: &str) -> bool {
        self.playing.as_deref() == Some(sound)
    }

    /// Invalidates the list, for when a recording may have come or gone. `replays/` is not watched, as play
    /// writes to it.
    pub fn list_again(&mut self) {
        self.revision = None;
    }
}

impl Context {
    /// The project's assets, each with its path, in the order of their names.
    pub fn asset_files(&mut self) -> Arc<[(String, Asset)]> {
        // Skip listing during a drag, which changes the revision in every frame and never adds or removes a file.
        if self.assets.revision != Some(self.history.revision()) && self.egui.dragged_id().is_none() {
            self.assets.revision = Some(self.history.revision());
            let mut files = self.history.project().assets();
            files.sort_by(|(_, a), (_, b)| by_name(&a.name, &b.name));
            self.assets.files = files.into();
        }
        self.assets.files.clone()
    }

    /// Adds an empty file, or declares a name. A sound or a recording needs its `bytes`.
    pub fn add_asset(&mut self, asset: &Asset, bytes: Option<Vec<u8>>) {
        let (project, name) = (self.history.project().clone(), &asset.name);
        self.edit(&format!("New {} {name}", asset.kind.noun()), None, |doc, _| {
            assets::add(&project, doc, asset, bytes)
        });
        if asset.kind != AssetKind::Ref(RefKind::Sound) {
            self.shell.open(asset);
        }
    }

    pub fn rename_asset(&mut self, asset: &Asset, name: &str) -> Result<(), String> {
        let renamed = self.history.project().renamed(asset, name)?;
        let new = Asset { kind: asset.kind, name: name.to_owned() };
        self.viewport.placing = None;
        self.history.rename(renamed, asset, &new);
        self.egui.request_repaint();
        Ok(())
    }

    /// Hands a file or a folder of the project to the program that the desktop has for it.
    pub fn open_externally(&mut self, path: &Path) {
        let path = self.history.project().root().join(path);
        if let Err(why) = open::that_detached(&path) {
            let text =
                format!("Cannot run the desktop's opener ({why}). Open it by hand: {}", path.display());
            self.log.announce(Level::Warning, text);
        }
    }
}
