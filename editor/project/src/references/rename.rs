//! Gives an asset another name, along with everything that refers to it.

use std::collections::{BTreeMap, BTreeSet};

use tickloft_script::Mention;
use tickloft_shared::game::{EFFECTS_BUS, MUSIC_BUS, Scope, ValueKind, ValueSpec};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::Value;

use super::art::is_whole_image;
use super::{Asset, AssetKind, OWN, placeholders, walk, with_placeholders};
use crate::document::{Document, Material, Sheet, declaring_setting};
use crate::files::file_names;
use crate::{Problem, Project, script};

impl Asset {
    /// Whether a reference of this kind that answers to it is a text with its name somewhere in braces.
    fn is_within(&self, kind: RefKind) -> bool {
        kind == RefKind::Text && self.kind != AssetKind::Ref(RefKind::Text)
    }

    /// Why no project can give a new asset of this kind this name.
    pub fn misnamed(&self) -> Option<String> {
        let Self { kind, name } = self;
        if kind.is_file() && (!file_names::is_well_formed(name) || name.contains('#')) {
            return Some("A name cannot have \\ < > : \" | ? * or #, nor a dot at either end.".into());
        }
        if name.is_empty() || name.contains(|c: char| c.is_control() || "#{}:\"\\".contains(c)) {
            return Some("A name needs at least one character, and none of \\ \" : # { or }.".into());
        }
        file_names::check_unreserved(name).err().filter(|_| kind.is_file()).map(|why| why + ".")
    }
}

impl Project {
    /// Why a new asset, or the one that is called `old` now, cannot have this name.
    pub fn refuses_name(&self, asset: &Asset, old: Option<&str>) -> Option<String> {
        let Asset { kind, name } = asset;
        if let Some(why) = asset.misnamed() {
            return Some(why);
        }
        let mut taken: Vec<_> =
            self.assets().into_iter().filter(|(_, it)| it.kind == *kind).map(|(_, it)| it.name).collect();
        if let AssetKind::Ref(kind) = *kind {
            taken.extend(self.declared(kind));
        }
        match kind {
            AssetKind::Ref(RefKind::Value) => {
                taken.extend(self.scripts().shared_variables().map(str::to_owned))
            }
            AssetKind::Ref(RefKind::Text) if name.len() < 2 || !name.starts_with('@') => {
                return Some("A key needs at least one character after its @.".into());
            }
            AssetKind::Ref(RefKind::Text) => {
                taken.extend(self.string_files().flat_map(|path| self.keys_in(&path)));
            }
            _ => {}
        }
        // Some file systems would not tell two cases apart.
        let same =
            |other: &String| Some(other.as_str()) != old && other.to_lowercase() == name.to_lowercase();
        // A key that is used and missing is just what a row may be wanted for.
        let is_made_by_use = !kind.is_file() && *kind != AssetKind::Ref(RefKind::Text) && old != Some(name);
        let in_use = || is_made_by_use && !self.uses_in_game(std::slice::from_ref(asset)).is_empty();
        (taken.iter().any(same) || in_use()).then(|| format!("Another {} has this name.", kind.noun()))
    }

    /// The document with `asset` called `new` everywhere, or why it cannot be.
    pub fn renamed(&self, asset: &Asset, new: &str) -> Result<Document, String> {
        let old = asset.name.as_str();
        if let Some(why) = self.refuses_name(&Asset { kind: asset.kind, name: new.to_owned() }, Some(old)) {
            return Err(why);
        }
        self.with_uses_renamed(asset, new)
    }

    /// As [`Self::renamed`], for a name that is known to be free.
    pub(crate) fn with_uses_renamed(&self, asset: &Asset, new: &str) -> Result<Document, String> {
        let old = asset.name.as_str();
        if asset.kind == AssetKind::Ref(RefKind::Material) && new != old && Material::ready(new).is_some() {
            return Err("A ready material has this name.".into());
        }
        if new == old {
            return Ok(self.doc.clone());
        }
        // Text that could not be read may refer to it, and would be left behind.
        if let Some(path) = self.doc.broken_files().pop().or(self.script_error().map(|problem| problem.file))
        {
            return Err(format!("{path} has errors in its text, and may use this name. Mend it first."));
        }
        if let Some(why) = self.scripts_refuse_rename(asset) {
            return Err(why);
        }
        let mut doc = walk::walk(self, &mut |_, kind, name| {
            asset.answers_to(kind, name).then(|| match asset.is_within(kind) {
                true => with_placeholders(name, asset, new),
                false => format!("{new}{}", &name[old.len()..]),
            })
        });
        self.rename_in_scripts(&mut doc, asset, new);
        if asset.kind == AssetKind::Font {
            self.rename_font_uses(&mut doc, asset, new);
        }
        if asset.kind == AssetKind::Ref(RefKind::Scene) {
            self.keep_scene_name(&mut doc, old, new);
        }
        match asset.kind {
            kind if kind.is_file() => {
                // The file may refer to itself, so it is the edited one that moves.
                let mut edited = self.clone();
                edited.doc = doc.clone();
                edited.duplicate(&mut doc, asset, new)?;
                edited.delete(&mut doc, asset);
            }
            AssetKind::Ref(RefKind::Frame) => self.rename_frame(&mut doc, old, new)?,
            AssetKind::Ref(RefKind::Clip) => rename_clip(&mut doc, old, new)?,
            AssetKind::Ref(RefKind::Text) => {
                self.rename_key(&mut doc, old, new, self.saves_hold(ValueKind::Text))
            }
            AssetKind::Ref(RefKind::Value) if self.scripts().shared_variables().any(|value| value == old) => {
            }
            AssetKind::Ref(kind) => rename_declared(&mut doc, kind, old, new)?,
            AssetKind::Atlas | AssetKind::Font | AssetKind::StringTable | AssetKind::Recording => {}
        }
        self.rename_in_placeholders(&mut doc, asset, new);
        self.rename_in_recordings(&mut doc, asset, new);
        let mut renamed = self.clone();
        renamed.doc = doc;
        if asset.kind == AssetKind::Ref(RefKind::Value) && self.is_instance_value(old) {
            renamed.doc = renamed.with_own_holes_renamed(old, new);
        }
        match renamed.script_error() {
            Some(problem) => {
                Err(format!("A script cannot use this name. {}: {}.", problem.file, problem.message))
            }
            // Only a value's name stands among a script's own, which can hide it.
            None if asset.kind == AssetKind::Ref(RefKind::Value) => self.means_the_same(renamed),
            None => Ok(renamed.doc),
        }
    }

    /// Whether `project.ron` declares a value of which each entity has its own.
    pub(crate) fn is_instance_value(&self, name: &str) -> bool {
        let values = self.doc.project.settings.get("values").and_then(Value::as_list).unwrap_or_default();
        let mut specs = values.iter().filter_map(crate::values::unresolved::<ValueSpec>);
        specs.any(|spec| spec.scope == Scope::Instance && spec.name == name)
    }

    /// The document with `{self.OLD}` as `{self.NEW}` in every text.
    fn with_own_holes_renamed(&self, old: &str, new: &str) -> Document {
        let (old, new) = (Asset::new(RefKind::Value, &format!("{OWN}{old}")), format!("{OWN}{new}"));
        let mut doc = walk::walk(self, &mut |_, kind, text| {
            (kind == RefKind::Text && old.answers_to(kind, text)).then(|| with_placeholders(text, &old, &new))
        });
        self.rename_in_scripts(&mut doc, &old, &new);
        self.rename_in_placeholders(&mut doc, &old, &new);
        doc
    }

    /// The document of `renamed`, unless a name in one of its scripts stands for something else than it does here.
    pub(crate) fn means_the_same(&self, renamed: Self) -> Result<Document, String> {
        let (before, after) = (self.symbols(), renamed.symbols());
        let Some((path, span)) = before.first_difference(&after) else { return Ok(renamed.doc) };
        let script = Asset::at(path).and_then(|script| self.doc.scripts.get(&script.name));
        let line = script.map(|script| format!(":{}", script.text[..span.start].matches('\n').count() + 1));
        Err(format!("With this name, {path}{} would mean something else.", line.unwrap_or_default()))
    }

    pub(crate) fn rename_in_recordings(&self, doc: &mut Document, asset: &Asset, new: &str) {
        for recording in self.rewritten_recordings(asset, new) {
            self.write_data(doc, &recording.path, Some(recording.bytes.into()));
        }
    }

    /// Whether players' saves can hold a value of this kind.
    fn saves_hold(&self, kind: ValueKind) -> bool {
        let settings = self.scripts().with_values(&self.doc.project.settings);
        let values = settings.get("values").and_then(Value::as_list).unwrap_or_default();
        let mut specs = values.iter().filter_map(crate::values::unresolved::<ValueSpec>);
        specs.any(|spec| spec.scope == Scope::Save && spec.kind == kind)
    }

    /// Where players' saves can hold a scene, it goes on answering to its old name.
    fn keep_scene_name(&self, doc: &mut Document, old: &str, new: &str) {
        if self.saves_hold(ValueKind::Scene)
            && let Some(scene) = doc.scenes.get_mut(old)
        {
            let settings = &mut scene.edit().settings;
            let earlier = settings.get("was").and_then(Value::as_list).unwrap_or_default().iter();
            let earlier = earlier.filter(|name| name.as_text() != Some(new)).cloned();
            settings.set("was", Value::List(earlier.chain([Value::Text(old.to_owned())]).collect()));
        }
    }

    fn script_error(&self) -> Option<Problem> {
        let scripts = self.scripts();
        let error = scripts.diagnostics.iter().find(|diagnostic| !diagnostic.is_warning)?;
        Some(script::problem(&self.doc, error))
    }

    fn rename_in_scripts(&self, doc: &mut Document, asset: &Asset, new: &str) {
        let scripts = self.scripts();
        let (mut spans, mut sheets) = (BTreeSet::new(), BTreeMap::new());
        for mention in scripts.mentions().iter().filter(|it| asset.answers_to(it.kind, &it.name)) {
            let (Mention { script, span, kind, .. }, (_, text)) =
                (mention, script::file_of(&self.doc, mention));
            let written = &text[span.clone()];
            sheets.extend(
                mention
                    .sheet
                    .as_ref()
                    .filter(|_| !sheets.contains_key(&**script))
                    .map(|text| (&**script, text.to_string())),
            );
            let within = match asset.is_within(*kind) {
                true => placeholders(written, asset),
                false => Vec::from_iter(written.starts_with(&asset.name).then_some(0..asset.name.len())),
            };
            spans.extend(
                within
                    .into_iter()
                    .map(|part| (&**script, span.start + part.start, span.start + part.end, new)),
            );
        }
        // Players' saves know a value by its first name.
        let was = format!(" was {}", asset.name);
        let saved =
            scripts.saved_by_name(&asset.name).filter(|_| asset.kind == AssetKind::Ref(RefKind::Value));
        spans.extend(saved.map(|(script, end)| (script, end, end, was.as_str())));
        // And a row by its first key.
        let keys = scripts.saved_keys().iter().filter(|key| asset.answers_to(key.kind, &key.name));
        let keys: Vec<_> = keys.map(|key| (key, format!(" was {:?}", key.name))).collect();
        spans.extend(keys.iter().map(|(key, was)| (&*key.script, key.span.end, key.span.end, was.as_str())));
        for (script, start, end, new) in spans.into_iter().rev() {
            let text = sheets
                .get_mut(script)
                .or_else(|| doc.scripts.get_mut(script).map(|file| &mut file.edit().text));
            text.into_iter().for_each(|text| text.replace_range(start..end, new));
        }
        sheets
            .into_iter()
            .for_each(|(path, text)| self.write_data(doc, path, Some(text.into_bytes().into())));
    }

    /// Why scripts keep an asset from being renamed.
    fn scripts_refuse_rename(&self, asset: &Asset) -> Option<String> {
        let (scripts, old) = (self.scripts(), &asset.name);
        let mut keys = scripts
            .saved_keys()
            .iter()
            .filter(|key| key.sheet.is_some() && asset.answers_to(key.kind, &key.name));
        if let Some(Mention { script, line, name, .. }) = keys.next() {
            return Some(format!(
                "Saves know the row on line {line} of {script} by this name. First write {name} in a column headed `was` there."
            ));
        } else if asset.kind != AssetKind::Ref(RefKind::Value) {
            return None;
        } else if scripts.values().any(|value| value == old)
            && !scripts.shared_variables().any(|name| name == old)
        {
            return Some("This is a field of a script's data. Rename it in that script.".into());
        }
        let taken_for_field = self
            .doc
            .project
            .declared("values")
            .into_iter()
            .find(|name| name != old && asset.answers_to(RefKind::Value, name));
        taken_for_field
            .map(|name| format!("The value {name} reads as a field of this one. Rename that first."))
    }

    /// The source art keeps its name, since another program may be saving to it.
    fn rename_frame(&self, doc: &mut Document, old: &str, new: &str) -> Result<(), String> {
        for atlas in doc.atlases.values_mut() {
            let region =
                atlas.sheets.iter().enumerate().find_map(|(sheet, Sheet { regions, prefix, .. })| {
                    let own = old.strip_prefix(prefix.as_str())?;
                    Some((sheet, regions.iter().position(|region| region.name == own)?))
                });
            if let Some((sheet, region)) = region {
                let Sheet { regions, prefix, .. } = &mut atlas.edit().sheets[sheet];
                let own = new.strip_prefix(prefix.as_str());
                regions[region].name =
                    own.ok_or(format!("The frames of this sheet start with `{prefix}`."))?.to_owned();
                return Ok(());
            }
            let is_named =
                |sheet: &Sheet| sheet.frame.as_ref().is_some_and(|own| sheet.prefix.clone() + own == old);
            if let Some(sheet) = atlas.sheets.iter().position(is_named) {
                let Sheet { frame, prefix, .. } = &mut atlas.edit().sheets[sheet];
                let own = new.strip_prefix(prefix.as_str());
                *frame =
                    Some(own.ok_or(format!("The frames of this sheet start with `{prefix}`."))?.to_owned());
                return Ok(());
            }
            if let Some(at) = atlas.images.iter().position(|image| is_whole_image(image, old)) {
                let atlas = atlas.edit();
                let image = atlas.images.remove(at);
                atlas.sheets.push(Sheet { image, frame: Some(new.to_owned()), ..Sheet::default() });
                return Ok(());
            }
        }
        Err("This frame takes its name from its source file or its place in a grid, so it keeps it.".into())
    }
}

fn rename_clip(doc: &mut Document, old: &str, new: &str) -> Result<(), String> {
    for atlas in doc.atlases.values_mut() {
        if let Some(at) = atlas.clips.iter().position(|clip| clip.name == old) {
            atlas.edit().clips[at].name = new.to_owned();
            return Ok(());
        }
    }
    Err("This clip takes its name from its source file. Rename it there.".into())
}

/// Tags and signals are declared nowhere, so for them there is nothing more to do.
fn rename_declared(doc: &mut Document, kind: RefKind, old: &str, new: &str) -> Result<(), String> {
    let Some(setting) = declaring_setting(kind) else { return Ok(()) };
    let missing = || format!("The project declares no {} `{old}`.", kind.noun());
    let at = doc.project.declared(setting).iter().position(|name| name == old).ok_or_else(missing)?;
    let is_default = |name| match kind {
        RefKind::Layer => name == "main" && at > 0,
        RefKind::Bus => [EFFECTS_BUS, MUSIC_BUS].contains(&name),
        _ => false,
    };
    if let Some(name) = [old, new].into_iter().find(|name| is_default(*name)) {
        return Err(format!(
            "Whatever names no {} uses `{name}`, so this would change the game.",
            kind.noun()
        ));
    }
    let Some(Value::List(mut items)) = doc.project.setting(setting) else { return Err(missing()) };
    match &mut items[at] {
        Value::Record(fields) => {
            fields.set("name", Value::Text(new.to_owned()));
            // Players' saves know a value by its first name.
            let saved = matches!(fields.get("scope"), Some(Value::Variant(scope, _)) if scope == "Save");
            if saved && fields.get("id").is_none_or(|id| *id == Value::None) {
                fields.set("id", Value::Text(old.to_owned()));
            }
        }
        name => *name = Value::Text(new.to_owned()),
    }
    doc.project.edit().settings.set(setting, Value::List(items));
    Ok(())
}
