//! The commands that add, rename, copy and delete assets.

use tickloft_project::edits::assets::NewFile;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use super::{Assets, dialogs};
use crate::context::Context;
use crate::context::commands::{AssetCommand, Commands};
use crate::context::requests::AssetDialog;

impl Commands for Assets {
    type Own = AssetCommand;

    fn is_enabled(&self, command: AssetCommand, cx: &Context) -> bool {
        match command {
            AssetCommand::DeleteScene => cx.history.doc().scenes.len() > 1,
            AssetCommand::RenameAsset | AssetCommand::DeleteAsset => self.chosen.is_some(),
            AssetCommand::DuplicateAsset => self.chosen.as_ref().is_some_and(|asset| asset.kind.is_file()),
            _ => true,
        }
    }

    fn run(&mut self, command: AssetCommand, cx: &mut Context) {
        let file = |what, name: &str| AssetDialog::NewFile(what, name.to_owned());
        let new = |kind, name: &str| AssetDialog::New(kind, name.to_owned());
        let dialog = match command {
            AssetCommand::RenameAsset => return self.ask_about_chosen(cx, AssetDialog::Rename),
            AssetCommand::DuplicateAsset => return self.ask_about_chosen(cx, AssetDialog::Duplicate),
            AssetCommand::DeleteAsset => return self.ask_about_chosen(cx, AssetDialog::Delete),
            AssetCommand::NewScene => file(NewFile::Scene, "level"),
            AssetCommand::DeleteScene => {
                AssetDialog::Delete(Asset::new(RefKind::Scene, &cx.history.focus.scene))
            }
            AssetCommand::NewPrefab => file(NewFile::Prefab, "prefab"),
            AssetCommand::NewEffect => file(NewFile::Effect, "effect"),
            AssetCommand::NewTimeline => file(NewFile::Timeline, "timeline"),
            AssetCommand::NewScreen => new(AssetKind::Ref(RefKind::Screen), "hud"),
            AssetCommand::NewScript => new(AssetKind::Ref(RefKind::Script), "script"),
            AssetCommand::NewMaterial => new(AssetKind::Ref(RefKind::Material), "material"),
            AssetCommand::NewTileSet => new(AssetKind::Ref(RefKind::TileSet), "ground"),
            AssetCommand::NewAtlas => new(AssetKind::Atlas, "main"),
            AssetCommand::NewRig => new(AssetKind::Ref(RefKind::Rig), "character"),
            AssetCommand::NewGraph => new(AssetKind::Ref(RefKind::Graph), "character"),
            AssetCommand::NewStrings => new(AssetKind::StringTable, "texts"),
        };
        dialogs::ask(cx, dialog);
    }
}
