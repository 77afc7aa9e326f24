//! Gives the names in compiled scripts their indices in one pack, and leaves out what that pack does not use.

use std::collections::BTreeSet;

use tickloft_shared::bytecode::{Fill, Image, Native, On, Op, Program, Scripts, SharedVariable, Word};
use tickloft_shared::game::Trigger;
use tickloft_shared::ids::{ActionId, RefKind, ScreenId, SignalId, Tags};
use tickloft_shared::schema::{Fields, Resolve, Value};

use crate::layout::{BakedTypes, Location};
use crate::source::name_of;
use crate::syntax::tree::Storage;
use crate::types::Const;
use crate::{Compiled, path};

type Linked<T> = Result<T, String>;

fn word(constant: &Const, names: &mut dyn Resolve) -> Linked<Word> {
    match constant {
        Const::Word(word) => Ok(*word),
        Const::Name(kind, name) => names.resolve(*kind, name).map(Word::reference),
        Const::Set(..) => bits(constant, names).map(Word::set),
    }
}

/// Of a set. Any other constant has none.
fn bits(constant: &Const, names: &mut dyn Resolve) -> Linked<u128> {
    match constant {
        Const::Set(kind, members) => names.set(*kind, members.iter().map(String::as_str).collect()),
        _ => Ok(0),
    }
}

fn words(constants: &[Const], names: &mut dyn Resolve) -> Linked<Vec<Word>> {
    constants.iter().map(|constant| word(constant, names)).collect()
}

impl Compiled {
    /// A script's bytecode with its names resolved. `screens` are those that its settings name.
    pub fn program(
        &self,
        script: &str,
        screens: BTreeSet<String>,
        with_log: bool,
        names: &mut dyn Resolve,
    ) -> Linked<Program> {
        let draft = self.scripts.get(script).ok_or_else(|| format!("there is no script `{script}`"))?;
        let mut program = draft.program.clone();
        (program.constants, program.memory) = (words(&draft.constants, names)?, words(&draft.memory, names)?);
        for (handler, (constants, awaited)) in program.handlers.iter_mut().zip(&draft.handlers) {
            handler.constants = words(constants, names)?;
            let tags = Tags(bits(awaited, names)?);
            let index = word(awaited, names)?.as_reference().unwrap_or(0) as u16;
            let On::Rule(trigger) = &mut handler.on else { continue };
            match trigger {
                Trigger::Touch { with }
                | Trigger::Impact { with, .. }
                | Trigger::Touching { with }
                | Trigger::Untouch { with }
                | Trigger::Drop { onto: with }
                | Trigger::Receive { from: with } => {
                    *with = tags;
                }
                Trigger::Pressed { action } | Trigger::Released { action } => *action = ActionId(index),
                Trigger::TimelineEnd { timeline } => timeline.0 = index,
                Trigger::Signal { signal } => *signal = SignalId(index),
                _ => {}
            }
        }
        for (function, constants) in program.functions.iter_mut().zip(&draft.functions) {
            function.constants = words(constants, names)?;
        }
        if !with_log {
            program.symbols = Vec::new();
            // Every instruction keeps its place and the arguments are still worked out, so the state is the same.
            draft.logged.iter().for_each(|&template| program.templates[template].clear());
            for (op, next) in program.code.iter_mut().zip(1..=u16::MAX) {
                if matches!(op, Op::Call { native: Native::Log, .. }) {
                    *op = Op::Jump { target: next };
                }
            }
        }
        let own = self.references(script).into_iter().filter(|(kind, _)| *kind == RefKind::Screen);
        let screens: BTreeSet<_> = own.map(|(_, name)| name).chain(screens).collect();
        let screens = screens.iter().map(|name| names.resolve(RefKind::Screen, name).map(ScreenId));
        program.screens = screens.collect::<Linked<_>>()?;
        Ok(program)
    }

    /// The values that these scripts declare or name, or the files that they take code from.
    pub fn values_used_by<'s>(&self, scripts: impl Iterator<Item = &'s str>) -> impl Iterator<Item = &str> {
        let drafts = scripts.filter_map(|script| self.scripts.get_key_value(script));
        let files: BTreeSet<_> = drafts
            .flat_map(|(name, draft)| draft.program.files.iter().cloned().chain([path(name)]))
            .collect();
        let names: BTreeSet<_> = files.iter().filter_map(|file| name_of(file)).collect();
        let is_in_files = |script: &String| names.contains(script.as_str());
        let named = self.mentions.iter().filter(|it| it.kind == RefKind::Value && is_in_files(&it.script));
        let named: BTreeSet<_> = named.map(|it| it.name.as_str()).collect();
        let own = self.layout.values.iter().filter(|value| {
            let declared = &self.variables[value.variable.0];
            is_in_files(&declared.script) || named.contains(&*declared.variable.name.text)
        });
        Vec::from_iter(own.map(|value| value.name.as_str())).into_iter().chain(named)
    }

    /// As [`Self::with_values`], where a variable that is not used holds no text and is not saved. A player's save
    /// keeps what it has of it, as of any value that a game lacks.
    pub fn with_used_values(&self, settings: &Fields, is_used: impl Fn(&str) -> bool) -> Fields {
        let mut all = self.with_values(settings);
        let mut specs = all.get("values").and_then(Value::as_list).unwrap_or_default().to_vec();
        for (spec, value) in specs.iter_mut().rev().zip(self.layout.values.iter().rev()) {
            if let Value::Record(fields) = spec
                && !is_used(&value.name)
            {
                fields.set("texts", Value::List(Vec::new()));
                fields.set("scope", Value::Variant("Run".into(), Fields::default()));
            }
        }
        all.set("values", Value::List(specs));
        all
    }

    /// All that scripts share, without their programs. Globals that no script in `running` uses start as zero, so they are
    /// the same whatever else the pack keeps.
    pub fn shared<'s>(
        &self,
        running: impl Iterator<Item = &'s str>,
        names: &mut dyn Resolve,
    ) -> Linked<Scripts> {
        let used: BTreeSet<_> =
            running.filter_map(|script| self.scripts.get(script)).flat_map(|draft| &draft.shared).collect();
        let mut fills = Vec::new();
        for fill in
            self.layout.starts.iter().filter(|(id, _)| used.contains(&id.0)).flat_map(|(_, fills)| fills)
        {
            fills.push(Fill { first: fill.first, times: fill.times, words: words(&fill.words, names)? });
        }
        fills.sort_by_key(|fill| fill.first);
        let mut types = BakedTypes::default();
        let variables = self.layout.compound.iter().filter_map(|id| {
            let (variable, Location::At(address)) =
                (&self.variables[id.0].variable, self.layout.variables[id.0])
            else {
                return None;
            };
            let (name, is_saved) = (variable.name.text.clone(), variable.storage == Storage::Save);
            let is_needed = is_saved || used.contains(&id.0);
            is_needed.then(|| SharedVariable {
                name,
                ty: types.bake(&self.types, variable.ty),
                address,
                is_saved,
            })
        });
        let (variables, globals) = (variables.collect(), Image { len: self.layout.globals, fills });
        Ok(Scripts {
            programs: Vec::new(),
            globals,
            columns: self.layout.columns.clone(),
            variables,
            types: types.finish(),
        })
    }

    /// The words of the script's memory that a component's `fields` set, each with its address.
    pub fn setting_words(
        &self,
        script: Option<&str>,
        fields: &Fields,
        names: &mut dyn Resolve,
    ) -> Linked<Vec<(u16, Word)>> {
        let mut set = Vec::new();
        for (setting, value) in self.given(script, fields) {
            let constants = setting.constants(value).map_err(|(message, _)| message)?;
            set.extend((setting.word..).zip(words(&constants, names)?));
        }
        Ok(set)
    }
}
