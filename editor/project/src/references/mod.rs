//! The things that a project names: listing them, finding where each is used, renaming and deleting.

mod art;
mod fonts;
mod recordings;
mod rename;
mod strings;
mod walk;

use std::ops::Range;

use tickloft_shared::ids::RefKind;
use tickloft_shared::markup;
use tickloft_shared::schema::Value;

use crate::Project;
use crate::document::Timeline;
use crate::document::{
    Atlas, DECLARED, Document, Effect, EntityId, Graph, Material, Prefab, Rig, Scene, ScreenFile, Script,
    TileSet, declaring_setting,
};
use crate::files::fonts::{FOLDER as FONTS, is_font_name};
use crate::files::sounds;
use crate::folders::Stored;
use crate::strings::tables;

/// What a hole of a label starts with if it shows a number of the label's own entity.
pub(crate) const OWN: &str = "self.";

/// What sort of thing a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AssetKind {
    /// Something that other things refer to.
    Ref(RefKind),
    Atlas,
    Font,
    StringTable,
    Recording,
}

/// A file, or a name that some file declares.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Asset {
    pub kind: AssetKind,
    pub name: String,
}

/// One place that refers to an asset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    /// The file's path from the project's folder.
    pub file: String,
    pub entity: Option<EntityId>,
    /// The line, from 1, in a script, a string table or a recording. Otherwise 0.
    pub line: u32,
    /// Such as "player: Sprite frame".
    pub what: String,
}

/// The kinds that the document holds as files: the folder of each, and its files' ending.
const FILES: &[(AssetKind, &str, &str)] = &[
    (AssetKind::Ref(RefKind::Scene), Scene::FOLDER, Scene::ENDING),
    (AssetKind::Ref(RefKind::Prefab), Prefab::FOLDER, Prefab::ENDING),
    (AssetKind::Ref(RefKind::Effect), Effect::FOLDER, Effect::ENDING),
    (AssetKind::Ref(RefKind::Timeline), Timeline::FOLDER, Timeline::ENDING),
    (AssetKind::Ref(RefKind::Screen), ScreenFile::FOLDER, ScreenFile::ENDING),
    (AssetKind::Ref(RefKind::TileSet), TileSet::FOLDER, TileSet::ENDING),
    (AssetKind::Ref(RefKind::Script), Script::FOLDER, Script::ENDING),
    (AssetKind::Ref(RefKind::Material), Material::FOLDER, Material::ENDING),
    (AssetKind::Ref(RefKind::Graph), Graph::FOLDER, Graph::ENDING),
    (AssetKind::Atlas, Atlas::FOLDER, Atlas::ENDING),
    (AssetKind::Ref(RefKind::Rig), Rig::FOLDER, Rig::ENDING),
];

impl AssetKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Ref(RefKind::Text) => "key",
            Self::Ref(kind) => kind.noun(),
            Self::Atlas => "atlas",
            Self::Font => "font",
            Self::StringTable => "string table",
            Self::Recording => "recording",
        }
    }

    /// Whether each asset of this kind is a file of its own.
    pub fn is_file(self) -> bool {
        self.data_folder().is_some() || FILES.iter().any(|(kind, ..)| *kind == self)
    }

    /// For the files that are edited through [`Project::write_data`]: their folder, and a new one's ending.
    fn data_folder(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Ref(RefKind::Sound) => Some((sounds::FOLDER, "wav")),
            Self::StringTable => Some((tables::FOLDER, "csv")),
            Self::Recording => Some((recordings::FOLDER, "replay")),
            Self::Font => Some((FONTS, "ttf")),
            _ => None,
        }
    }

    /// The path that the file at `path`, which is of this kind, would have under another name.
    fn path_beside(self, path: &str, name: &str) -> String {
        let folder = self.data_folder().map(|(folder, _)| folder).or(path.split('/').next());
        format!("{}/{name}.{}", folder.unwrap_or_default(), path.rsplit('.').next().unwrap_or_default())
    }
}

impl Asset {
    pub fn new(kind: RefKind, name: &str) -> Self {
        Self { kind: AssetKind::Ref(kind), name: name.to_owned() }
    }

    /// The asset that a file is, by its path from the project's folder.
    pub fn at(path: &str) -> Option<Self> {
        let (folder, file) = path.split_once('/')?;
        let font =
            path.strip_prefix(FONTS).and_then(|rest| rest.strip_prefix('/')).filter(|_| is_font_name(path));
        let (kind, name) = match folder {
            _ if let Some(font) = font => (AssetKind::Font, font.rsplit_once('.')?.0),
            sounds::FOLDER => (AssetKind::Ref(RefKind::Sound), sounds::split_name(file)?.0),
            tables::FOLDER if tables::is_table(file) => (AssetKind::StringTable, file.rsplit_once('.')?.0),
            recordings::FOLDER => (AssetKind::Recording, file.strip_suffix(".replay")?),
            _ => {
                let (kind, _, ending) = FILES.iter().find(|(_, own, _)| *own == folder)?;
                (*kind, file.strip_suffix(ending)?)
            }
        };
        Some(Self { kind, name: name.to_owned() })
    }

    /// The path of its file, if it is of a kind that the document holds.
    pub fn document_path(&self) -> Option<String> {
        let (_, folder, ending) = FILES.iter().find(|(kind, ..)| *kind == self.kind)?;
        Some(format!("{folder}/{}{ending}", self.name))
    }

    /// Whether a reference is to it or to a part of it, as the frame "ground/3" is of a tile set.
    fn answers_to(&self, kind: RefKind, name: &str) -> bool {
        match (self.kind, kind) {
            (AssetKind::Ref(RefKind::Value), RefKind::Value) => is_value_or_field(name, &self.name),
            (AssetKind::Ref(own), _) if own == kind => name == self.name,
            (AssetKind::Ref(RefKind::TileSet), RefKind::Frame) => {
                TileSet::owner_of(name) == Some(self.name.as_str())
            }
            (_, RefKind::Text) => !placeholders(name, self).is_empty(),
            _ => false,
        }
    }
}

/// Whether a name is a value's, or that of one of its fields, as `hand.cost` is.
fn is_value_or_field(name: &str, value: &str) -> bool {
    name.strip_prefix(value).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn undeclare(doc: &mut Document, asset: &Asset) {
    for (_, setting) in DECLARED.iter().filter(|(kind, _)| AssetKind::Ref(*kind) == asset.kind) {
        let at = doc.project.declared(setting).iter().position(|name| *name == asset.name);
        if let (Some(at), Some(Value::List(mut items))) = (at, doc.project.setting(setting)) {
            items.remove(at);
            doc.project.edit().settings.set(setting, Value::List(items));
        }
    }
}

/// Where `text` names an asset in braces: a value as in `Score {score:06}`, or a frame as in `{#icon coin}`.
fn placeholders(text: &str, asset: &Asset) -> Vec<Range<usize>> {
    let (kind, names) = match asset.kind {
        _ if !text.contains(&asset.name) => return Vec::new(),
        AssetKind::Ref(RefKind::Value) => (RefKind::Value, markup::names(text)),
        AssetKind::Ref(RefKind::Frame | RefKind::TileSet) => (RefKind::Frame, markup::icons(text)),
        _ => return Vec::new(),
    };
    let own = names.into_iter().filter(|name| asset.answers_to(kind, &text[name.clone()]));
    own.map(|name| name.start..name.start + asset.name.len()).collect()
}

fn with_placeholders(text: &str, old: &Asset, new: &str) -> String {
    let mut edited = text.to_owned();
    placeholders(text, old).into_iter().rev().for_each(|span| edited.replace_range(span, new));
    edited
}

impl Project {
    /// The project's files, by path. It looks at the disk for sounds, fonts, string tables and recordings.
    pub fn assets(&self) -> Vec<(String, Asset)> {
        let data =
            [sounds::FOLDER, FONTS, tables::FOLDER, recordings::FOLDER].into_iter().flat_map(|folder| {
                let files = self.data_below(folder).unwrap_or_default();
                files.into_iter().map(move |file| format!("{folder}/{file}"))
            });
        let paths = self.doc.files().into_keys().chain(data);
        paths.filter_map(|path| Asset::at(&path).map(|asset| (path, asset))).collect()
    }

    /// The path of the file that an asset is, or that a new one of its name would be.
    pub fn path_of(&self, asset: &Asset) -> Option<String> {
        let Some((folder, ending)) = asset.kind.data_folder() else { return asset.document_path() };
        let found = self.assets().into_iter().find(|(_, known)| known == asset);
        Some(found.map_or_else(|| format!("{folder}/{}.{ending}", asset.name), |(path, _)| path))
    }

    /// The names of a kind that `project.ron` declares, such as layers and values.
    pub fn declared(&self, kind: RefKind) -> Vec<String> {
        declaring_setting(kind).map_or(Vec::new(), |setting| self.doc.project.declared(setting))
    }

    /// Every place that refers to one of `assets`. A string table is used through its keys, each a text `@key`.
    pub fn uses(&self, assets: &[Asset]) -> Vec<Use> {
        let mut uses = self.uses_in_game(assets);
        for recording in assets.iter().flat_map(|asset| self.rewritten_recordings(asset, "another")) {
            // Skip compact recordings (line 0): they list every scene and action, whether or not the run uses them.
            let lines = recording.lines.into_iter().filter(|&line| line > 0);
            let (file, what) = (recording.path, "A recording".to_owned());
            uses.extend(lines.map(|line| Use { file: file.clone(), entity: None, line, what: what.clone() }));
        }
        uses
    }

    /// Every name of a kind that its files refer to.
    pub(crate) fn named(&self, kind: RefKind) -> std::collections::BTreeSet<String> {
        let scripts = self.scripts();
        let in_scripts = scripts.mentions().iter().filter(|it| it.kind == kind).map(|it| it.name.clone());
        let mut names = std::collections::BTreeSet::from_iter(in_scripts);
        walk::walk(self, &mut |_, own, name| {
            names.extend((own == kind).then(|| name.to_owned()));
            None
        });
        names
    }

    fn uses_in_game(&self, assets: &[Asset]) -> Vec<Use> {
        let mut sought = assets.to_vec();
        for asset in assets.iter().filter(|asset| asset.kind == AssetKind::StringTable) {
            let keys = self.path_of(asset).into_iter().flat_map(|path| self.keys_in(&path));
            sought.extend(keys.map(|key| Asset::new(RefKind::Text, &key)));
        }
        let fonts = assets.iter().filter(|asset| asset.kind == AssetKind::Font);
        let mut uses = Vec::from_iter(fonts.flat_map(|font| self.font_uses(font)));
        walk::walk(self, &mut |site, kind, name| {
            if sought.iter().any(|asset| asset.answers_to(kind, name)) {
                let field = match site.field {
                    ("Entity", "prefab") => "an instance".into(),
                    (record, field) => format!("{record} {}", field.replace('_', " ")),
                };
                let what = if site.owner.is_empty() { field } else { format!("{}: {field}", site.owner) };
                uses.push(Use { file: site.file.clone(), entity: site.entity, line: 0, what });
            }
            None
        });
        for mention in self.scripts().mentions() {
            if sought.iter().any(|asset| asset.answers_to(mention.kind, &mention.name)) {
                let (file, text) = crate::script::file_of(&self.doc, mention);
                let what = text.lines().nth(mention.line as usize - 1).unwrap_or_default().trim().to_owned();
                uses.push(Use { file, entity: None, line: mention.line, what });
            }
        }
        for file in self.string_files() {
            let lines = self.lines_naming(&file, assets).into_iter();
            uses.extend(lines.map(|(line, what)| Use { file: file.clone(), entity: None, line, what }));
        }
        uses.dedup();
        uses
    }

    /// Why [`Self::delete`] would leave an asset where it is, and what to do instead.
    pub fn refuses_delete(&self, asset: &Asset) -> Option<&'static str> {
        let mut without = self.doc.clone();
        self.delete(&mut without, asset);
        (without == self.doc).then_some(match asset.kind {
            AssetKind::Ref(RefKind::Frame) if asset.name.starts_with("builtin/") => "Every game has this frame.",
            AssetKind::Ref(RefKind::Frame | RefKind::Clip) => {
                "It comes with others from one image, folder or tile set. Delete it there, or remove that source."
            }
            AssetKind::Ref(RefKind::Value) => "A script declares it. Delete it there.",
            _ => "It exists for as long as anything names it. Take it out of these places.",
        })
    }

    /// Removes an asset's file or its declaration from `doc`. What still refers to it becomes a problem.
    pub fn delete(&self, doc: &mut Document, asset: &Asset) {
        let Some(path) = self.path_of(asset) else {
            return match asset.kind {
                AssetKind::Ref(RefKind::Frame) => art::delete_frame(doc, &asset.name),
                AssetKind::Ref(RefKind::Clip) => art::delete_clip(doc, &asset.name),
                _ => undeclare(doc, asset),
            };
        };
        if asset.kind == AssetKind::Ref(RefKind::Prefab) {
            doc.pass_on_to_variants(&asset.name);
        }
        match Document::holds(&path) {
            true => doc.copy_file(&path, &Document::default()),
            false => self.write_data(doc, &path, None),
        }
        if asset.kind == AssetKind::Ref(RefKind::Prefab) {
            if doc.project.budgets.prefabs.contains_key(&asset.name) {
                doc.project.edit().budgets.prefabs.remove(&asset.name);
            }
            for scene in doc.scenes.values_mut().filter(|it| it.budgets.prefabs.contains_key(&asset.name)) {
                scene.edit().budgets.prefabs.remove(&asset.name);
            }
        }
    }

    /// Adds to `doc` a copy of an asset's file, comments and all.
    pub fn duplicate(&self, doc: &mut Document, asset: &Asset, name: &str) -> Result<(), String> {
        let from = self.path_of(asset).ok_or("Only a file can be copied.")?;
        let to = asset.kind.path_beside(&from, name);
        match self.doc.files().get(&from) {
            Some(file) if !file.read_problems().is_empty() => {
                return Err(format!("{from} has errors in its text. Mend those first."));
            }
            Some(&file) => doc.set_file(&to, Some(file)),
            None => {
                let bytes = self.read_data(&from).map_err(|why| format!("Cannot read {from}: {why}."))?;
                self.write_data(doc, &to, Some(bytes));
            }
        }
        Ok(())
    }
}
