//! What compiling a project's scripts gives, and the questions that it answers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tickloft_shared::bytecode::symbols::Symbols;
use tickloft_shared::bytecode::{Native, Program};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::ValueNames;
use tickloft_shared::schema::{Fields, Value};

use crate::flaw::Diagnostic;
use crate::layout::{Layout, SharedValue};
use crate::mention::{Mention, ShownWords};
use crate::settings::Setting;
use crate::syntax::tree::Storage;
use crate::types::{Const, Types};

/// A project's scripts, compiled.
#[derive(Debug)]
pub struct Compiled {
    pub(crate) scripts: BTreeMap<String, Draft>,
    pub(crate) types: Types,
    pub(crate) variables: Vec<Shared>,
    pub(crate) layout: Layout,
    pub(crate) mentions: Vec<Mention>,
    pub shown: ShownWords,
    pub diagnostics: Vec<Diagnostic>,
    /// Every script could be read, so no declaration is missing.
    pub is_whole: bool,
}

/// A program whose names have no indices yet.
#[derive(Debug, Default)]
pub(crate) struct Draft {
    /// The program, less its constants, its memory and the names that its handlers wait for. Linking adds those.
    pub program: Program,
    pub constants: Vec<Const>,
    pub memory: Vec<Const>,
    /// For each handler, its constants, and the name or the tags that it waits for.
    pub handlers: Vec<(Vec<Const>, Const)>,
    /// For each function, its constants.
    pub functions: Vec<Vec<Const>>,
    pub settings: Vec<Setting>,
    /// The shared variables that it names, by their places among all variables.
    pub shared: BTreeSet<usize>,
    /// The widgets that it waits for, each with the warning for when there is none.
    pub buttons: Vec<(String, Diagnostic)>,
    /// The warning for when only scenes run it.
    pub needs_entity: Option<Diagnostic>,
    /// The places of the templates that only `log` fills in.
    pub logged: Vec<usize>,
    /// See [`Compiled::writes`].
    pub writes: Vec<(Native, Option<String>, bool)>,
    /// The texts that its code names, each with whether it is only logged.
    pub texts: BTreeMap<Arc<str>, bool>,
}

/// A variable, with the script that declares it.
#[derive(Debug)]
pub(crate) struct Shared {
    pub script: String,
    pub variable: crate::typed::Variable,
}

impl Compiled {
    /// What a script lets each prefab and instance set.
    pub fn settings(&self, script: &str) -> &[Setting] {
        self.scripts.get(script).map_or(&[], |draft| &draft.settings)
    }

    /// The names of the values that scripts declare.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.layout.values.iter().map(|value| value.name.as_str())
    }

    /// The shared variables that are values, or whose fields are.
    pub fn shared_variables(&self) -> impl Iterator<Item = &str> {
        let ids = BTreeSet::from_iter(self.layout.values.iter().map(|value| value.variable));
        ids.into_iter().map(|id| self.variables[id.0].variable.name.text.as_str())
    }

    /// Where the declaration of a `save` variable ends, if saves know it by this name.
    pub fn saved_by_name(&self, name: &str) -> Option<(&str, usize)> {
        let is_meant = |it: &&Shared| it.variable.name.text == name && it.variable.storage == Storage::Save;
        let Shared { script, variable } = self.variables.iter().find(is_meant)?;
        variable.was.is_none().then_some((script, variable.span.end))
    }

    /// What the numbers of values stand for, and how they lie.
    pub fn value_names(&self) -> &[ValueNames] {
        &self.layout.value_names
    }

    /// The cells that name a saved row which has no `was`. Each span is empty, and where that would go.
    pub fn saved_keys(&self) -> &[Mention] {
        &self.layout.saved_keys
    }

    /// By script, and then in the order of its text.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// What a script's code and variables can name as it runs.
    pub fn references(&self, script: &str) -> BTreeSet<(RefKind, String)> {
        let Some(draft) = self.scripts.get(script) else { return BTreeSet::new() };
        let of_routines =
            draft.handlers.iter().map(|(constants, _)| constants).chain(&draft.functions).flatten();
        draft.constants.iter().chain(of_routines).chain(self.starts(draft)).flat_map(Const::names).collect()
    }

    /// What a script's variables start as, with those that it shares outside the table of values.
    fn starts<'a>(&'a self, draft: &'a Draft) -> impl Iterator<Item = &'a Const> {
        let fills = self
            .layout
            .starts
            .iter()
            .filter(|(id, _)| draft.shared.contains(&id.0))
            .flat_map(|(_, fills)| fills);
        draft.memory.iter().chain(fills.flat_map(|fill| &fill.words))
    }

    /// The texts that a script names only for `log` and `assert`.
    pub fn logged_texts(&self, script: &str) -> BTreeSet<String> {
        let Some(draft) = self.scripts.get(script) else { return BTreeSet::new() };
        let kept: BTreeSet<_> = self.starts(draft).flat_map(Const::names).map(|(_, name)| name).collect();
        let logged =
            draft.texts.iter().filter(|(_, is_logged)| **is_logged).map(|(name, _)| name.to_string());
        logged.filter(|name| !kept.contains(name)).collect()
    }

    /// Each call by which a script can change an entity's fields, tags or parent: the function, any field's name, and
    /// whether the entity is known to be `self`.
    pub fn writes(&self, script: &str) -> impl Iterator<Item = (Native, Option<&str>, bool)> + use<'_> {
        let writes = self.scripts.get(script).into_iter().flat_map(|draft| &draft.writes);
        writes.map(|(native, field, is_own)| (*native, field.as_deref(), *is_own))
    }

    /// Whether a script can call one of the engine's functions.
    pub fn calls(&self, script: &str, native: Native) -> bool {
        self.scripts.get(script).is_some_and(|draft| draft.program.calls(native) > 0)
    }

    /// The lines of a file, by its path, on which a statement starts that has instructions.
    pub fn statement_lines(&self, file: &str) -> BTreeSet<u32> {
        let of_script = |draft: &Draft| {
            let place = draft.program.files.iter().position(|own| own == file)?;
            let statements = Symbols::of(&draft.program)?.statements.into_iter();
            Some(statements.filter(move |it| usize::from(it.line.0) == place).map(|it| it.line.1))
        };
        self.scripts.values().filter_map(of_script).flatten().collect()
    }

    /// The words that each entity with this script takes.
    pub fn memory(&self, script: &str) -> usize {
        self.scripts.get(script).map_or(0, |draft| draft.memory.len())
    }

    /// The warning for a script that only scenes run.
    pub fn needs_entity(&self, script: &str) -> Option<&Diagnostic> {
        self.scripts.get(script)?.needs_entity.as_ref()
    }

    /// The widgets that handlers wait for, each with the warning for when there is none.
    pub fn buttons(&self) -> impl Iterator<Item = &(String, Diagnostic)> {
        self.scripts.values().flat_map(|draft| &draft.buttons)
    }

    /// The project's settings, with the scripts' values after its own.
    pub fn with_values(&self, settings: &Fields) -> Fields {
        let mut all = settings.clone();
        let declared = settings.get("values").and_then(Value::as_list).unwrap_or_default();
        all.set(
            "values",
            Value::List(
                declared.iter().cloned().chain(self.layout.values.iter().map(SharedValue::spec)).collect(),
            ),
        );
        all
    }
}
