//! Gives a project's scripts to the compiler, and keeps the last result.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

pub use tickloft_script::{
    CallHelp, Compiled, Completion, Completions, Heading, Highlight, Mention, Setting, SymbolKind, highlight,
    keywords, type_names,
};
use tickloft_script::{Context, Diagnostic, Source, Surroundings, Symbols};
use tickloft_shared::game::{Settings, ValueSpec};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::Value;

use crate::document::{Document, File, Script};
use crate::fields::DeclaredMaterials;
use crate::files::disk::Stamp;
use crate::values::unresolved;
use crate::{Catalog, Problem, Project, sheets};

type Scripts = BTreeMap<String, File<Script>>;

/// All that compiling reads.
#[derive(Debug, PartialEq)]
struct Inputs {
    scripts: Scripts,
    values: Option<Value>,
    tick_rate: Option<f64>,
    /// The values that screens take icons or colours from.
    bound: BTreeSet<String>,
    catalog: SameCatalog,
    materials: DeclaredMaterials,
}

/// A project's catalog is replaced when its plugins change, and never edited.
#[derive(Debug)]
struct SameCatalog(Arc<Catalog>);

impl PartialEq for SameCatalog {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// The last compilation, which a project shares with its clones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cache(Arc<Mutex<Option<Compilation>>>);

#[derive(Debug)]
struct Compilation {
    inputs: Inputs,
    /// The CSV files that it asked for, and how each stood just before.
    sheets: Vec<(String, Option<Stamp>)>,
    compiled: Arc<Compiled>,
    /// Made when an editor first asks.
    symbols: Option<Arc<Symbols>>,
}

fn stamp(project: &Project, written: &str) -> Option<Stamp> {
    project.data_stamp(&project.find_data(written).ok()?).ok()
}

fn sources(scripts: &Scripts) -> impl Iterator<Item = Source<'_>> {
    scripts.iter().map(|(name, file)| Source { name, text: &file.text, is_unreadable: file.is_unreadable() })
}

impl Inputs {
    fn of(project: &Project) -> Self {
        let (doc, catalog) = (&project.doc, SameCatalog(project.catalog.clone()));
        let widgets = doc.screens.values().flat_map(|screen| screen.flattened());
        let bound = widgets
            .flat_map(|(_, fields)| ["icon_value", "color_value", "fill_value"].map(|name| fields.get(name)));
        let bound = bound.filter_map(|value| value?.as_text()).map(str::to_owned).collect();
        let setting = |name| doc.project.settings.get(name);
        let tick_rate = setting("tick_rate").and_then(Value::as_number);
        let (values, materials) = (setting("values").cloned(), DeclaredMaterials::of(doc));
        Self { scripts: doc.scripts.clone(), values, tick_rate, bound, catalog, materials }
    }

    fn compile(self, project: &Project) -> Compilation {
        let (compiled, sheets) =
            self.run(project, |context| Arc::new(tickloft_script::compile(sources(&self.scripts), context)));
        Compilation { inputs: self, sheets, compiled, symbols: None }
    }

    /// Runs the compiler or a part of it. Gives also the CSV files that it asked for, and how each stood.
    fn run<T>(
        &self,
        project: &Project,
        pass: impl FnOnce(Context) -> T,
    ) -> (T, Vec<(String, Option<Stamp>)>) {
        let asked = RefCell::new(Vec::new());
        let sheets = |path: &str, columns: &[&str]| {
            asked.borrow_mut().push((path.to_owned(), stamp(project, path)));
            sheets::read(project, path, columns)
        };
        let declared = self.values.as_ref().and_then(Value::as_list).unwrap_or_default();
        let values: Vec<ValueSpec> =
            declared.iter().map(|spec| unresolved(spec).unwrap_or_default()).collect();
        let rate = self.tick_rate.filter(|&rate| rate >= 1.0).unwrap_or(Settings::default().tick_rate.into());
        let context = Context {
            values: &values,
            bound: &self.bound,
            fields: &self.materials.fields(&self.catalog.0),
            sheets: &sheets,
            dt: 1.0 / rate,
        };
        (pass(context), asked.take())
    }
}

impl Project {
    /// Its scripts as they are now. They are compiled again only when one of them, a table's file or a value has changed.
    pub fn scripts(&self) -> Arc<Compiled> {
        let inputs = Inputs::of(self);
        let last = || self.compiled.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_current = |last: &&Compilation| {
            last.inputs == inputs && last.sheets.iter().all(|(path, was)| stamp(self, path) == *was)
        };
        if let Some(last) = last().as_ref().filter(is_current) {
            return last.compiled.clone();
        }
        let compilation = inputs.compile(self);
        last().insert(compilation).compiled.clone()
    }

    /// What each name in its scripts stands for. It is kept for as long as [`Self::scripts`] is.
    pub(crate) fn symbols(&self) -> Arc<Symbols> {
        let compiled = self.scripts();
        let last = || self.compiled.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_current = |last: &&mut Compilation| Arc::ptr_eq(&last.compiled, &compiled);
        if let Some(symbols) = last().as_mut().filter(is_current).and_then(|last| last.symbols.clone()) {
            return symbols;
        }
        let index = |context: Context| Arc::new(Symbols::of(sources(&self.doc.scripts), context));
        let (symbols, _) = Inputs::of(self).run(self, index);
        if let Some(last) = last().as_mut().filter(is_current) {
            last.symbols = Some(symbols.clone());
        }
        symbols
    }
}

/// A diagnostic from compiling the scripts of `doc`, with its excerpt.
pub fn problem(doc: &Document, diagnostic: &Diagnostic) -> Problem {
    problem_in(
        diagnostic.sheet.as_deref().unwrap_or_else(|| &doc.scripts[&diagnostic.script].text),
        diagnostic,
    )
}

fn problem_in(text: &str, diagnostic: &Diagnostic) -> Problem {
    let Diagnostic { script, sheet, line, span, message, help, is_warning } = diagnostic.clone();
    let problem = Problem::error(&if sheet.is_some() { script } else { Script::path(&script) }, message)
        .help(help)
        .at(text, line, span);
    if is_warning { problem.warning() } else { problem }
}

/// What the compiler would find in `script` if it held `text`. Whether the prefabs, sounds and so on that it
/// names exist is left to the baker's check, which needs the disk.
pub fn problems(project: &Project, script: &str, text: &str) -> Vec<Problem> {
    let own = |compiled: &Compiled| {
        let diagnostics = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.script == script);
        diagnostics.map(|diagnostic| problem_in(text, diagnostic)).collect()
    };
    if project.doc.scripts.get(script).is_some_and(|file| file.text == text) {
        return own(&project.scripts());
    }
    let mut inputs = Inputs::of(project);
    inputs.scripts.insert(script.to_owned(), File::new(Script { text: text.to_owned() }));
    own(&inputs.compile(project).compiled)
}

/// What could be typed at the byte `offset` of `text`, which stands in for the saved `script`. `known` lists
/// the project's names of a kind.
pub fn completions(
    project: &Project,
    script: &str,
    text: &str,
    offset: usize,
    known: &dyn Fn(RefKind) -> Vec<String>,
) -> Completions {
    with_surroundings(project, |all| tickloft_script::completions(all, script, text, offset, known))
}

/// The signatures of the call that is open at the byte `offset` of `text`, which stands in for the saved `script`.
pub fn signature_help(project: &Project, script: &str, text: &str, offset: usize) -> Vec<CallHelp> {
    with_surroundings(project, |all| tickloft_script::signature_help(all, script, text, offset))
}

/// A script's text, laid out in the one style, or its first mistake of syntax, as a problem of the file at `path`.
pub(crate) fn format(path: &str, text: &str) -> Result<String, Box<Problem>> {
    tickloft_script::format(path, text).map_err(|diagnostic| {
        let mut problem = problem_in(text, &diagnostic);
        path.clone_into(&mut problem.file);
        problem.into()
    })
}

fn with_surroundings<T>(project: &Project, ask: impl FnOnce(&Surroundings) -> T) -> T {
    let widgets = project.doc.screens.values().flat_map(|screen| screen.flattened());
    let surroundings = Surroundings {
        scripts: sources(&project.doc.scripts).collect(),
        widgets: widgets.filter_map(|(_, fields)| fields.get("name")?.as_text()).collect(),
        values: project.doc.project.declared("values"),
        fields: &project.fields(),
    };
    ask(&surroundings)
}

/// The path and the text of the script, or of the table's CSV file, that has a mention.
pub fn file_of<'m>(doc: &'m Document, mention: &'m Mention) -> (String, &'m str) {
    match &mention.sheet {
        Some(text) => (mention.script.clone(), text),
        None => (Script::path(&mention.script), &doc.scripts[&mention.script].text),
    }
}
