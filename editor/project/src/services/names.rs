//! Every name in one file, with what it stands for: something of the project's, or of a script's.

use std::ops::Range;
use std::sync::Arc;

use tickloft_script::{SymbolKind, Symbols};
use tickloft_shared::game::HEALTH_NAMES;
use tickloft_shared::ids::RefKind;
use tickloft_shared::markup;
use tickloft_shared::schema::Type;

use super::guide::{Guide, Spot, text_of, touches, word};
use super::texts::{is_ron, script_at};
use crate::document::{DECLARED, ProjectFile, Script, TileSet, declaring_setting};
use crate::references::OWN;
use crate::ron::lenient::within_quotes;
use crate::{Asset, AssetKind, Project};

/// The kinds of name that files declare, other than `project.ron`: the folder of those files, and the list there.
const LISTS: &[(RefKind, &str, &str)] = &[
    (RefKind::Frame, "atlases", "sheets"),
    (RefKind::Clip, "atlases", "clips"),
    (RefKind::Terrain, "tilesets", "terrains"),
    (RefKind::Bone, "rigs", "bones"),
    (RefKind::RigClip, "rigs", "clips"),
    (RefKind::RigLayer, "rigs", "layers"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Asset(Asset),
    /// A place in [`Symbols::all`].
    Symbol(usize),
}

#[derive(Clone, Debug)]
pub struct Name {
    pub span: Range<usize>,
    pub target: Target,
    pub declares: bool,
}

/// Finds the names in a project's files.
pub struct Names<'a> {
    pub project: &'a Project,
    pub symbols: Arc<Symbols>,
    /// The names of the values of `project.ron`, and of the shared variables that are values.
    values: Vec<String>,
}

impl<'a> Names<'a> {
    pub fn new(project: &'a Project) -> Self {
        let mut values = project.declared(RefKind::Value);
        values.extend(project.scripts().shared_variables().map(str::to_owned));
        Self { project, symbols: project.symbols(), values }
    }

    pub fn is_value(&self, name: &str) -> bool {
        self.values.iter().any(|value| value == name)
    }

    pub fn is_same(&self, a: &Target, b: &Target) -> bool {
        match (a, b) {
            (Target::Symbol(a), Target::Symbol(b)) => {
                self.symbols.all[*a].group == self.symbols.all[*b].group
            }
            _ => a == b,
        }
    }

    pub fn spelling<'t>(&'t self, target: &'t Target) -> &'t str {
        match target {
            Target::Asset(asset) => &asset.name,
            Target::Symbol(symbol) => &self.symbols.all[*symbol].name,
        }
    }

    /// The symbols of these kinds that scripts declare under a name.
    pub fn declared(&self, name: &str, kinds: &[SymbolKind]) -> Vec<usize> {
        let all = self.symbols.all.iter().enumerate();
        all.filter(|(_, it)| it.name == name && kinds.contains(&it.kind)).map(|(at, _)| at).collect()
    }

    /// The script's symbol that a target is. A value is one if a script declares it.
    pub fn symbol(&self, target: &Target) -> Option<usize> {
        match target {
            Target::Symbol(symbol) => Some(*symbol),
            Target::Asset(Asset { kind: AssetKind::Ref(RefKind::Value), name }) => {
                self.declared(name, &[SymbolKind::Shared]).first().copied()
            }
            Target::Asset(_) => None,
        }
    }

    fn target(&self, symbol: usize) -> Target {
        match &self.symbols.all[symbol] {
            it if it.kind == SymbolKind::Shared && self.is_value(&it.name) => {
                Target::Asset(Asset::new(RefKind::Value, &it.name))
            }
            _ => Target::Symbol(symbol),
        }
    }

    /// In the order of the text. A name that may mean several things is here once for each.
    pub fn in_file(&self, path: &str, text: &str) -> Vec<Name> {
        let mut names = Vec::new();
        if is_ron(path) {
            let guide = Guide::new(self.project, path, text);
            guide.visit(None, &mut |spot| self.of_item(&guide, path, spot, &mut names));
        } else {
            self.of_script(path, text, &mut names);
        }
        names.sort_by_key(|name| name.span.start);
        names.dedup_by(|next, first| next.span == first.span && self.is_same(&next.target, &first.target));
        names
    }

    /// The paths of the files that can declare a name of a kind.
    pub fn declaring_files(&self, kind: RefKind) -> Vec<String> {
        let folder = LISTS.iter().find(|it| it.0 == kind).map(|it| it.1);
        let first_part = declaring_setting(kind).map(|_| ProjectFile::PATH).or(folder);
        self.project.doc.files().into_keys().filter(|path| path.split('/').next() == first_part).collect()
    }

    /// The shortest name that the byte `offset` touches.
    pub fn at(&self, path: &str, text: &str, offset: usize) -> Option<Name> {
        let touched = self.in_file(path, text).into_iter().filter(|name| touches(&name.span, offset));
        touched.min_by_key(|name| (name.span.end == offset, name.span.len()))
    }

    /// As [`Self::at`]. On a line that the compiler could not follow, it goes by the word's spelling: to the nearest name
    /// above that has it, or else to any declaration.
    pub fn guess_at(&self, path: &str, text: &str, offset: usize) -> Option<Name> {
        self.at(path, text, offset).or_else(|| {
            let script = script_at(path)?;
            self.project.scripts().diagnostics.iter().find(|it| it.script == script && !it.is_warning)?;
            let span = word_at(text, offset)?;
            let is_it = |symbol: &usize| self.symbols.all[*symbol].name == text[span.clone()];
            let above = self.symbols.in_file(path).iter().filter(|it| it.span.start < span.start).rev();
            let is_shared = |symbol: &usize| {
                !matches!(self.symbols.all[*symbol].kind, SymbolKind::Local | SymbolKind::Parameter)
            };
            let symbol =
                above.map(|it| it.symbol).chain((0..self.symbols.all.len()).filter(is_shared)).find(is_it)?;
            Some(Name { span, target: self.target(symbol), declares: false })
        })
    }

    /// Also of a table's CSV file, and of a material.
    fn of_script(&self, path: &str, text: &str, names: &mut Vec<Name>) {
        for found in self.symbols.in_file(path) {
            let declared = self.symbols.all[found.symbol].declared.as_ref();
            let declares = declared.is_some_and(|it| it.path == path && it.span == found.span);
            names.push(Name { span: found.span.clone(), target: self.target(found.symbol), declares });
        }
        let (scripts, script) = (self.project.scripts(), script_at(path));
        let own = scripts.mentions().iter().filter(|it| it.script == script.as_deref().unwrap_or(path));
        // A component's field is a symbol here.
        for mention in own.filter(|it| it.kind != RefKind::Field) {
            self.refer(mention.kind, &mention.name, mention.span.clone(), text, names);
        }
        let material = Asset::at(path).filter(|asset| asset.kind == AssetKind::Ref(RefKind::Material));
        if let Some(material) = material.and_then(|asset| self.project.doc.material(&asset.name)) {
            for span in material.parameters.iter().filter_map(|it| it.frame_span.clone()) {
                self.refer(RefKind::Frame, &text[span.clone()], span, text, names);
            }
        }
    }

    fn of_item(&self, guide: &Guide, path: &str, spot: &Spot, names: &mut Vec<Name>) {
        let (item, text) = (spot.item, guide.text);
        if (spot.key_above(2), spot.key_above(1)) == (Some("budgets"), Some("prefabs")) {
            self.refer(RefKind::Prefab, &item.key, within_quotes(text, &item.head), text, names);
        }
        // A setting that is an array has its members in a list.
        let of_setting = if item.key.is_empty() { spot.up.unwrap_or(spot) } else { spot };
        for (script, setting) in
            guide.settings(of_setting).into_iter().filter(|it| it.1.name == of_setting.item.key)
        {
            let is_own = |at: &usize| {
                self.symbols.all[*at].declared.as_ref().is_some_and(|it| it.path == Script::path(script))
            };
            let Some(symbol) = self.declared(&setting.name, &[SymbolKind::Setting]).into_iter().find(is_own)
            else {
                continue;
            };
            let member = word(&item.node).and_then(|(name, span)| Some((self.part(symbol, name)?, span)));
            let found = (!item.key.is_empty()).then(|| (symbol, item.head.clone())).into_iter().chain(member);
            names.extend(found.map(|(symbol, span)| Name {
                span,
                target: Target::Symbol(symbol),
                declares: false,
            }));
        }
        let Some(name) = text_of(&item.node) else { return };
        let span = within_quotes(text, &item.node.span);
        if let Some(asset) = declared_by(path, spot, name) {
            names.push(Name { span, target: Target::Asset(asset), declares: true });
        } else if let Some(Type::Ref(kind) | Type::Set(kind)) = spot.ty {
            self.refer(kind, name, span, text, names);
        }
    }

    fn part(&self, symbol: usize, name: &str) -> Option<usize> {
        self.symbols.all[symbol].parts.iter().copied().find(|part| self.symbols.all[*part].name == name)
    }

    /// Adds the names in a reference that is written at `span`.
    fn refer(&self, kind: RefKind, name: &str, span: Range<usize>, text: &str, names: &mut Vec<Name>) {
        let mut add = |span, asset| names.push(Name { span, target: Target::Asset(asset), declares: false });
        let (start, written) = (span.start, &text[span.clone()]);
        let tile_set = TileSet::owner_of(written).filter(|set| self.project.doc.tile_sets.contains_key(*set));
        match (kind, tile_set) {
            (RefKind::Text, _) => {
                if name.starts_with('@') && !name.starts_with("@@") {
                    add(span, Asset::new(kind, name));
                }
                for icon in markup::icons(written) {
                    let span = start + icon.start..start + icon.end;
                    self.refer(RefKind::Frame, &written[icon], span, text, names);
                }
                for hole in markup::names(written) {
                    self.refer_to_value(&written[hole.clone()], start + hole.start, names);
                }
            }
            (RefKind::Value, _) if written == name => self.refer_to_value(name, start, names),
            (RefKind::Frame, Some(set)) => add(start..start + set.len(), Asset::new(RefKind::TileSet, set)),
            _ => add(span, Asset::new(kind, name)),
        }
    }

    /// In `hand.cost`, the first word is a value, and the others are fields of a script's struct. A label can also show
    /// a number of its own entity, as `self.worth`.
    fn refer_to_value(&self, name: &str, start: usize, names: &mut Vec<Name>) {
        let root = if self.is_value(name) { name } else { name.split('.').next().unwrap_or(name) };
        let mut add = |span, target| names.push(Name { span, target, declares: false });
        if let Some(own) = name.strip_prefix(OWN).filter(|_| !self.is_value(root)) {
            let variables = self.declared(own, &[SymbolKind::Variable, SymbolKind::Setting]).into_iter();
            let value = self.project.is_instance_value(own).then(|| Asset::new(RefKind::Value, own));
            let all = variables
                .map(Target::Symbol)
                .chain(value.map(Target::Asset))
                .filter(|_| !HEALTH_NAMES.contains(&own));
            return all.for_each(|target| add(start + OWN.len()..start + name.len(), target));
        }
        let (value, mut end) = (Target::Asset(Asset::new(RefKind::Value, root)), start + root.len());
        let mut owner = self.symbol(&value);
        add(start..end, value);
        for field in name[root.len()..].split('.').skip(1) {
            end += 1 + field.len();
            if let Some(part) = owner.and_then(|owner| self.part(owner, field)) {
                add(end - field.len()..end, Target::Symbol(part));
                owner = Some(part);
            }
        }
    }
}

/// What a text of a RON file gives a name to, if anything.
fn declared_by(path: &str, spot: &Spot, name: &str) -> Option<Asset> {
    let list = match spot.item.key.as_str() {
        "" => spot.up,
        "name" => spot.up?.up,
        "frame" if spot.key_above(2) == Some("sheets") => spot.up?.up,
        _ => None,
    }?;
    let prefixed =
        |sheet: &Spot| format!("{}{name}", sheet.owner.field("prefix").and_then(text_of).unwrap_or_default());
    let (kind, name) = match (path.split('/').next()?, list.item.key.as_str()) {
        (ProjectFile::PATH, setting) if list.up.is_none() => {
            (DECLARED.iter().find(|(_, own)| *own == setting)?.0, name.to_owned())
        }
        ("atlases", "regions") => (RefKind::Frame, prefixed(list)),
        ("atlases", "sheets") => (RefKind::Frame, prefixed(spot)),
        (folder, key) if list.up.is_none() && spot.item.key == "name" => {
            (LISTS.iter().find(|it| (it.1, it.2) == (folder, key))?.0, name.to_owned())
        }
        _ => return None,
    };
    Some(Asset::new(kind, &name))
}

pub fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The bytes of the word that `offset` touches.
pub fn word_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let (before, after) = text.split_at_checked(offset)?;
    let span = before.trim_end_matches(is_word_part).len()
        ..text.len() - after.trim_start_matches(is_word_part).len();
    (!span.is_empty()).then_some(span)
}
