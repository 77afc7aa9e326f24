//! Gives the name at a place another spelling, in every file that has it.
//!
//! A rename is made on a copy, which is then compiled. It is refused unless every name there stands for what it did, and
//! players' saves are read as they were.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tickloft_script::{Symbol, SymbolKind};
use tickloft_shared::game::{Scope, ValueSpec};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::Value;

use super::names::{Name, Names, Target, is_word_part};
use super::texts::{Found, is_ron, script_at, spliced};
use crate::document::{Document, declaring_setting};
use crate::references::OWN;
use crate::{Asset, AssetKind, Project, values};

/// The bytes of the name at a place, or why nothing there can be renamed.
pub fn renamable(project: &Project, path: &str, offset: usize) -> Result<Range<usize>, String> {
    Names::new(project).to_rename(path, offset).map(|name| name.span)
}

/// The document with the name at a place spelled as `new` everywhere, or why it cannot be.
pub fn rename(project: &Project, path: &str, offset: usize, new: &str) -> Result<Document, String> {
    let names = Names::new(project);
    match names.to_rename(path, offset)?.target {
        Target::Asset(asset) => project.renamed(&asset, new),
        Target::Symbol(symbol) if names.symbols.all[symbol].name == new => Ok(project.doc.clone()),
        Target::Symbol(symbol) => names.rename_symbol(symbol, new),
    }
}

/// Whether [`Project::renamed`] renames what declares a name of this kind, and not only what refers to it.
fn is_followed(kind: RefKind) -> bool {
    use RefKind::{Clip, Frame, Signal, Tag, Text};
    AssetKind::Ref(kind).is_file()
        || declaring_setting(kind).is_some()
        || matches!(kind, Clip | Frame | Signal | Tag | Text)
}

/// What players' saves know each value by, with the members and the rows that it holds or is indexed by.
fn saved_ids(project: &Project) -> BTreeMap<String, Vec<String>> {
    let scripts = project.scripts();
    let settings = scripts.with_values(&project.doc.project.settings);
    let specs = settings.get("values").and_then(Value::as_list).unwrap_or_default().iter().enumerate();
    let saved = specs.filter_map(|(at, spec)| {
        let spec = values::unresolved::<ValueSpec>(spec).filter(|spec| spec.scope == Scope::Save)?;
        let names = scripts.value_names().iter().filter(|names| names.value.index() == at);
        let members = names.flat_map(|names| {
            names.holds.iter().chain(&names.items).chain(names.dimensions.iter().flat_map(|it| &it.members))
        });
        Some((spec.id.unwrap_or(spec.name), members.map(|member| member.saved_id().to_owned()).collect()))
    });
    saved.collect()
}

fn with_doc(project: &Project, doc: Document) -> Project {
    let mut edited = project.clone();
    edited.doc = doc;
    edited
}

impl Names<'_> {
    fn to_rename(&self, path: &str, offset: usize) -> Result<Name, String> {
        let text = self.project.text(path).unwrap_or_default();
        let name = self.guess_at(path, &text, offset).ok_or("There is no name here that can be renamed.")?;
        let is_engines = match &name.target {
            Target::Symbol(symbol) => self.symbols.all[*symbol].declared.is_none(),
            Target::Asset(asset) => asset.kind == AssetKind::Ref(RefKind::Field),
        };
        let spelling = self.spelling(&name.target);
        match &name.target {
            _ if is_engines => Err(format!("`{spelling}` is one of the engine's names.")),
            Target::Asset(asset) if asset.kind.is_file() && self.declarations(&name.target).is_empty() => {
                Err(format!("The project has no file for the {} `{spelling}`.", asset.kind.noun()))
            }
            Target::Asset(Asset { kind: AssetKind::Ref(kind), .. }) if !is_followed(*kind) => {
                Err(format!("A {} is renamed in the panel of the file that has it.", kind.noun()))
            }
            _ => Ok(name),
        }
    }

    /// Text that could not be read may use a name, and would be left behind.
    fn refuse_if_broken(&self, project: &Project, symbol: &Symbol) -> Result<(), String> {
        let own = symbol.declared.as_ref().and_then(|it| script_at(&it.path));
        let is_private = matches!(symbol.kind, SymbolKind::Local | SymbolKind::State);
        let scripts = project.scripts();
        let mut errors = scripts.diagnostics.iter().filter(|it| !it.is_warning);
        match errors.find(|it| !is_private || Some(&it.script) == own.as_ref()) {
            Some(error) => {
                let problem = crate::script::problem(&project.doc, error);
                Err(format!("{}:{}: {}", problem.file, problem.line, problem.message))
            }
            None => Ok(()),
        }
    }

    fn rename_symbol(&self, at: usize, new: &str) -> Result<Document, String> {
        let (project, symbol) = (self.project, &self.symbols.all[at]);
        if !new.chars().all(is_word_part) || !new.starts_with(|first: char| !first.is_ascii_digit()) {
            return Err("A name is made of letters, digits and _, and does not start with a digit.".into());
        }
        self.refuse_if_broken(project, symbol).map_err(|error| format!("Mend this error first. {error}."))?;
        let is_in_data =
            !matches!(symbol.kind, SymbolKind::Local | SymbolKind::Parameter | SymbolKind::Function);
        let may_use_it =
            |path: &String| is_in_data && project.text(path).is_none_or(|text| text.contains(&symbol.name));
        if let Some(path) = project.doc.broken_files().into_iter().find(may_use_it) {
            return Err(format!("{path} has errors in its text, and may use this name. Mend it first."));
        }
        let mut renamed = self.respelled(at, new, false)?;
        let is_usable = |renamed: &Project| {
            self.refuse_if_broken(renamed, symbol)
                .map_err(|error| format!("This name cannot be used. {error}."))
        };
        is_usable(&renamed)?;
        let saved = saved_ids(project);
        if saved_ids(&renamed) != saved && matches!(symbol.kind, SymbolKind::Member | SymbolKind::Field) {
            renamed = self.respelled(at, new, true)?;
            is_usable(&renamed)?;
        }
        if saved_ids(&renamed) != saved {
            return Err(format!("Players' saves know `{}` by this name.", symbol.name));
        }
        self.compare_names(&renamed, new)?;
        let doc = project.means_the_same(renamed)?;
        self.follow_in_data(with_doc(project, doc), at, new)
    }

    /// The project with a symbol's new spelling in its scripts and RON files. With `keeps_old`, its declaration says what
    /// it `was`.
    fn respelled(&self, at: usize, new: &str, keeps_old: bool) -> Result<Project, String> {
        let (project, symbol, target) = (self.project, &self.symbols.all[at], Target::Symbol(at));
        let (mut doc, was) = (project.doc.clone(), format!(" was {}", symbol.name));
        for (path, text) in project.sources_with(&symbol.name) {
            let (own, others): (Vec<_>, Vec<_>) =
                self.in_file(&path, &text).into_iter().partition(|name| self.is_same(&name.target, &target));
            let spans = BTreeSet::from_iter(own.iter().map(|name| (name.span.start, name.span.end)));
            if let Some(other) =
                others.iter().find(|other| spans.contains(&(other.span.start, other.span.end)))
            {
                let line = Found::all(&path, &text, [(other.span.clone(), false)])[0].line;
                return Err(format!("{path}:{line} may mean this `{}`, or another script's.", symbol.name));
            }
            let mut edits = Vec::from_iter(spans.into_iter().map(|(start, end)| (start..end, new)));
            let declared = symbol.declared.as_ref().filter(|it| keeps_old && it.path == path);
            edits.extend(declared.map(|it| (it.end..it.end, was.as_str())));
            edits.sort_by_key(|(span, _)| span.start);
            if !edits.is_empty() {
                project.put_text(&mut doc, &path, spliced(&text, edits));
            }
        }
        Ok(with_doc(project, doc))
    }

    /// Refuses if a RON file's names have come to stand for other things, as when a label would show another variable.
    fn compare_names(&self, renamed: &Project, new: &str) -> Result<(), String> {
        let after = Names::new(renamed);
        for (path, text) in renamed.sources_with(new).filter(|(path, _)| is_ron(path)) {
            let targets = |names: &Names, text: &str| {
                Vec::from_iter(names.in_file(&path, text).into_iter().map(|it| it.target))
            };
            if targets(self, &self.project.text(&path).unwrap_or_default()) != targets(&after, &text) {
                return Err(format!("With this name, {path} would mean something else."));
            }
        }
        Ok(())
    }

    /// String tables and recordings name the fields of shared data, and a table's text can show an entity's variable.
    fn follow_in_data(&self, mut renamed: Project, at: usize, new: &str) -> Result<Document, String> {
        let (before, after, symbol) = (self.project.scripts(), renamed.scripts(), &self.symbols.all[at]);
        let mut doc = renamed.doc.clone();
        let values = before
            .values()
            .zip(after.values())
            .filter(|(old, new)| symbol.kind == SymbolKind::Field && old != new);
        for (old, new) in values {
            let old = Asset::new(RefKind::Value, old);
            renamed.rename_in_placeholders(&mut doc, &old, new);
            renamed.rename_in_recordings(&mut doc, &old, new);
            renamed.doc = doc.clone();
        }
        let of_entity = [SymbolKind::Variable, SymbolKind::Setting];
        let hole = [Asset::new(RefKind::Value, &format!("{OWN}{}", symbol.name))];
        let is_shown = |path: &String| !renamed.lines_naming(path, &hole).is_empty();
        if of_entity.contains(&symbol.kind)
            && let Some(table) = renamed.string_files().find(is_shown)
        {
            if self
                .declared(&symbol.name, &of_entity)
                .into_iter()
                .any(|it| self.symbols.all[it].group != symbol.group)
            {
                return Err(format!("{table} may mean this `{}`, or another script's.", symbol.name));
            }
            renamed.rename_in_placeholders(&mut doc, &hole[0], &format!("{OWN}{new}"));
        }
        Ok(doc)
    }
}
