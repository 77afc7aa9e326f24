//! What can be done with any asset: list it, open it, make one, rename it and delete it.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use lucide_icons::Icon;
use tickloft_project::document::{DECLARED, File, Script};
use tickloft_project::{Asset, AssetKind, StringTable, Use};
use tickloft_shared::game::Settings;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{DescribedRecord, Type, Value};

use super::dialogs::Dialog;
use super::dock::Pane;
use super::history::{Focus, Selection};
use super::log::{Cause, Level};
use super::panels::code::FIRST_TEXT;
use super::staging::Alone;
use super::workspace::Workspace;

/// The project's files, listed once for each revision, since that takes a look at the disk.
#[derive(Default)]
pub struct Library {
    revision: Option<u64>,
    files: Arc<[(String, Asset)]>,
    /// The path of the string table that its panel shows.
    pub table: Option<String>,
    /// A frame or a clip that the atlas panel is to turn to.
    pub art: Option<Asset>,
    /// A script for the scripts panel to open, and a line of it or 0.
    pub script: Option<(String, u32)>,
}

impl Library {
    /// For when a recording may have come or gone. Their folder is not watched, as a player writes to it in play.
    pub fn list_again(&mut self) {
        self.revision = None;
    }
}

pub fn icon(kind: AssetKind) -> Icon {
    match kind {
        AssetKind::Ref(RefKind::Scene) => Icon::Clapperboard,
        AssetKind::Ref(RefKind::Prefab) => Icon::Box,
        AssetKind::Ref(RefKind::Effect) => Icon::Sparkles,
        AssetKind::Ref(RefKind::Screen) => Icon::PanelsTopLeft,
        AssetKind::Ref(RefKind::TileSet) => Icon::Grid3x3,
        AssetKind::Ref(RefKind::Sound) => Icon::AudioLines,
        AssetKind::Ref(RefKind::Script) => Icon::FileCode,
        AssetKind::Ref(RefKind::Frame) => Icon::Image,
        AssetKind::Ref(RefKind::Clip) => Icon::Film,
        AssetKind::Ref(RefKind::Signal) => Icon::Radio,
        AssetKind::Ref(RefKind::Value) => Icon::Variable,
        AssetKind::Ref(_) => Icon::Tag,
        AssetKind::Atlas => Icon::Images,
        AssetKind::StringTable => Icon::Languages,
        AssetKind::Recording => Icon::FlaskConical,
    }
}

/// What the inspector shows for an asset, if it has a form there.
pub fn selection(Asset { kind, name }: &Asset) -> Option<Selection> {
    let select = match kind {
        AssetKind::Ref(RefKind::Prefab) => Selection::Prefab,
        AssetKind::Ref(RefKind::Effect) => Selection::Effect,
        AssetKind::Ref(RefKind::Screen) => Selection::Screen,
        AssetKind::Ref(RefKind::TileSet) => Selection::TileSet,
        AssetKind::Atlas => Selection::Atlas,
        _ => return None,
    };
    Some(select(name.clone()))
}

impl Workspace {
    /// Each with its path.
    pub fn files(&mut self) -> Arc<[(String, Asset)]> {
        // No drag adds or removes a file.
        if self.library.revision != Some(self.history.revision()) && self.ctx.dragged_id().is_none() {
            self.library.revision = Some(self.history.revision());
            self.library.files = self.history.project().assets().into();
        }
        self.library.files.clone()
    }

    /// Shows an asset where it is edited.
    pub fn open(&mut self, asset: &Asset) {
        match (asset.kind, selection(asset)) {
            (_, Some(selection)) => {
                self.history.focus.selection = selection;
                self.reveal.push(Pane::Inspector);
            }
            (AssetKind::Ref(RefKind::Scene), _) => {
                self.history.focus.open_scene(&asset.name);
                self.reveal.extend([Pane::Scene, Pane::Inspector]);
            }
            (AssetKind::Ref(RefKind::Script), _) => {
                self.library.script = Some((asset.name.clone(), 0));
                self.reveal.push(Pane::Code);
            }
            (AssetKind::Ref(RefKind::Sound), _) => self.listen_to(asset),
            (AssetKind::Ref(RefKind::Frame | RefKind::Clip), _) => {
                self.library.art = Some(asset.clone());
                self.reveal.push(Pane::Atlas);
            }
            (AssetKind::Ref(RefKind::Tag | RefKind::Signal | RefKind::Value), _) => {
                self.dialog = Some(Dialog::uses(self, asset, false))
            }
            (AssetKind::StringTable, _) => {
                self.library.table = self.history.project().path_of(asset);
                self.reveal.push(Pane::Strings);
            }
            _ => {}
        }
    }

    /// Shows the place that a problem, a line of the console or a use points at.
    pub fn go_to(&mut self, cause: &Cause) {
        let Some(asset) = Asset::at(&cause.file) else {
            return self.reveal.extend((cause.file == "project.ron").then_some(Pane::Settings));
        };
        if asset.kind == AssetKind::Recording {
            return self.open_outside(cause.file.as_ref());
        }
        self.open(&asset);
        self.library.script.iter_mut().for_each(|(_, line)| *line = cause.line);
        let scene = self.history.scene().filter(|_| asset.kind == AssetKind::Ref(RefKind::Scene));
        if let Some(id) = cause.entity.filter(|&id| scene.is_some_and(|scene| scene.entity(id).is_some())) {
            self.history.focus.selection = Selection::of(vec![id]);
            super::actions::Action::FrameSelection.perform(self);
        }
    }

    /// An atlas is used through its frames and clips, which the last bake knows.
    pub fn uses(&self, asset: &Asset) -> Vec<Use> {
        let (project, mut sought) = (self.history.project(), vec![asset.clone()]);
        let own = project.path_of(asset).unwrap_or_default();
        if let Some(pictures) = self.pictures.as_ref().filter(|_| asset.kind == AssetKind::Atlas) {
            let debug = &pictures.baked.debug;
            for (kind, origins) in [(RefKind::Frame, &debug.frames), (RefKind::Clip, &debug.clips)] {
                sought
                    .extend(origins.iter().filter(|it| it.file == own).map(|it| Asset::new(kind, &it.name)));
            }
        }
        project.uses(&sought).into_iter().filter(|place| place.file != own).collect()
    }

    /// Adds an empty file, or declares a name. A sound or a recording needs its `bytes`.
    pub fn add_asset(&mut self, asset: &Asset, bytes: Option<Vec<u8>>) {
        let (project, name) = (self.history.project().clone(), asset.name.clone());
        self.edit(&format!("New {} {name}", asset.kind.noun()), None, |doc, _| match asset.kind {
            AssetKind::Ref(RefKind::Screen) => drop(doc.screens.insert(name, File::default())),
            AssetKind::Ref(RefKind::TileSet) => drop(doc.tile_sets.insert(name, File::default())),
            AssetKind::Ref(RefKind::Script) => {
                drop(doc.scripts.insert(name, File::new(Script { text: FIRST_TEXT.into() })))
            }
            AssetKind::Atlas => drop(doc.atlases.insert(name, File::default())),
            AssetKind::Ref(RefKind::Sound) | AssetKind::StringTable | AssetKind::Recording => {
                let bytes = bytes.unwrap_or_else(|| StringTable::default().to_bytes());
                project.write_data(doc, &project.path_of(asset).unwrap_or_default(), Some(bytes.into()));
            }
            AssetKind::Ref(kind) => {
                let setting = DECLARED.iter().find(|(own, _)| *own == kind);
                let Some(field) = setting.and_then(|(_, name)| Settings::RECORD.field(name)) else { return };
                let (Some(Value::List(mut items)), Type::List(item)) =
                    (doc.project.setting(field.name), field.ty)
                else {
                    return;
                };
                items.push(match tickloft_project::values::blank(item, &field.quantity) {
                    Value::Record(mut fields) => {
                        fields.set("name", Value::Text(name));
                        Value::Record(fields)
                    }
                    _ => Value::Text(name),
                });
                doc.project.edit().settings.set(field.name, Value::List(items));
            }
        });
        if asset.kind != AssetKind::Ref(RefKind::Sound) {
            self.open(asset);
        }
    }

    pub fn rename(&mut self, asset: &Asset, name: &str) -> Result<(), String> {
        let renamed = self.history.project().renamed(asset, name)?;
        let new = Asset { kind: asset.kind, name: name.to_owned() };
        self.stamp = None;
        let shown =
            self.library.table.is_some() && self.library.table == self.history.project().path_of(asset);
        self.edit(&format!("Rename {} to {name}", asset.name), None, |doc, focus| {
            *doc = renamed;
            follow_rename(focus, asset, &new);
        });
        if shown {
            self.open(&new);
        }
        Ok(())
    }

    pub fn copy_asset(&mut self, asset: &Asset, name: &str) -> Result<(), String> {
        let mut copied = self.history.doc().clone();
        self.history.project().duplicate(&mut copied, asset, name)?;
        self.edit(&format!("Duplicate {}", asset.name), None, |doc, _| *doc = copied);
        Ok(())
    }

    pub fn delete_asset(&mut self, asset: &Asset) {
        let project = self.history.project().clone();
        self.stamp = None;
        self.edit(&format!("Delete {}", asset.name), None, |doc, focus| {
            project.delete(doc, asset);
            if selection(asset).as_ref() == Some(&focus.selection) {
                focus.selection = Selection::Scene;
            }
        });
    }

    /// Hands a file or a folder of the project to the program that the desktop has for it.
    pub fn open_outside(&mut self, path: &Path) {
        let opener = match std::env::consts::OS {
            "macos" => "open",
            "windows" => "explorer",
            _ => "xdg-open",
        };
        let path = self.history.project().root().join(path);
        match Command::new(opener).arg(&path).stdin(Stdio::null()).spawn() {
            Ok(mut child) => drop(std::thread::spawn(move || child.wait())),
            Err(why) => {
                let text = format!("Cannot run {opener} ({why}). Open it by hand: {}", path.display());
                self.log.announce(Level::Warning, text);
            }
        }
    }
}

/// Keeps the user on what they were working on.
fn follow_rename(focus: &mut Focus, old: &Asset, new: &Asset) {
    if old.kind == AssetKind::Ref(RefKind::Scene) && focus.scene == old.name {
        focus.scene.clone_from(&new.name);
    }
    match (&mut focus.alone, old.kind) {
        (Some(Alone::Prefab(name)), AssetKind::Ref(RefKind::Prefab))
        | (Some(Alone::Effect(name)), AssetKind::Ref(RefKind::Effect))
        | (Some(Alone::Screen(name)), AssetKind::Ref(RefKind::Screen))
            if *name == old.name =>
        {
            name.clone_from(&new.name);
        }
        _ => {}
    }
    if let Some(renamed) = selection(new).filter(|_| selection(old).as_ref() == Some(&focus.selection)) {
        focus.selection = renamed;
    }
}
