//! The open files as assets, for what the rest of the editor does with those: showing, renaming, dropping and
//! remembering them.

use eframe::egui::Ui;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use super::editor::Editor;
use super::{Language, ScriptTabs};
use crate::context::Context;
use crate::context::help::Topic;
use crate::ui::dropping;

fn asset_of(editor: &Editor) -> Asset {
    Asset::new(
        if editor.language == Language::Script { RefKind::Script } else { RefKind::Material },
        &editor.name,
    )
}

impl ScriptTabs {
    /// Opens a script or a material, and does not take the keyboard.
    pub fn bring_forward(&mut self, asset: &Asset) {
        self.current = self.open.iter().position(|editor| asset_of(editor) == *asset).unwrap_or_else(|| {
            let is_script = asset.kind == AssetKind::Ref(RefKind::Script);
            let language = if is_script { Language::Script } else { Language::Material };
            self.open.push(Editor::new(language, asset.name.clone()));
            self.open.len() - 1
        });
    }

    /// Those of the tabs in order, and then again the one in front.
    pub fn open_assets(&self) -> Vec<Asset> {
        self.open.iter().chain(self.open.get(self.current)).map(asset_of).collect()
    }

    pub fn help_topic(&self) -> Option<Topic> {
        let editor = self.open.get(self.current)?;
        Some(Topic::Word {
            word: editor.word().to_owned(),
            in_material: editor.language == Language::Material,
        })
    }

    pub fn follow_rename(&mut self, old: &Asset, new: &Asset) {
        self.open
            .iter_mut()
            .filter(|editor| asset_of(editor) == *old)
            .for_each(|it| it.name.clone_from(&new.name));
    }

    /// Writes the name of an asset that is dropped on a script, at its cursor. Other code is left to be opened.
    pub(super) fn take_dropped(&mut self, ui: &Ui, cx: &mut Context) {
        let Some(editor) = self.open.get_mut(self.current).filter(|it| it.language == Language::Script)
        else {
            return;
        };
        let is_named = |asset: &Asset| matches!(asset.kind, AssetKind::Ref(kind) if !matches!(kind, RefKind::Script | RefKind::Material));
        if let Some(Asset { kind, name }) =
            dropping::target(ui, ui.max_rect(), "Write its name at the cursor", is_named)
        {
            let text = if kind == AssetKind::Ref(RefKind::Value) { name } else { format!("\"{name}\"") };
            editor.insert(ui, cx, &text);
        }
    }
}
