//! What follows from who calls whom, once every body has been checked: which functions wait or call themselves, and the
//! mistakes that depend on that.

use std::collections::{BTreeMap, BTreeSet};

use super::Checker;
use crate::events::Event;
use crate::flaw::{Flaw, Span};
use crate::syntax::tree::Name;
use crate::typed::{Do, Effects, Function, FunctionId, Kind, Script, reachable};

/// What is judged at the end. Each has the file and the span that a report would mark.
#[derive(Default)]
pub struct Later {
    /// Loops that nothing in their own text leaves, with the calls in them.
    pub endless_loops: Vec<(Vec<FunctionId>, usize, Span)>,
    pub calls_in_searches: Vec<(FunctionId, usize, Span)>,
    /// Constants that are handed to a function as one of its parameters.
    pub constant_arguments: Vec<(FunctionId, usize, usize, Span)>,
    pub changed_parameters: BTreeSet<(FunctionId, usize)>,
    /// The variables and the states of a script that each function names.
    pub own_names: BTreeMap<FunctionId, Vec<(usize, Name)>>,
    /// The states that some `go` names, each with its file.
    pub entered: BTreeSet<(usize, usize)>,
}

pub fn wait_in_search(span: Span) -> Flaw {
    Flaw::new(span, "a loop over entities cannot wait")
        .help("wait before or after the loop, or `send` each entity a signal")
}

/// The groups of functions that call one another, with each group after those that it calls. This is Kosaraju's
/// algorithm, with stacks of its own so that a long chain of calls is no deep recursion.
fn groups(functions: &[Function]) -> Vec<Vec<usize>> {
    let callees = |function: usize| functions[function].body.effects.calls.iter().map(|callee| callee.0);
    let mut callers = vec![Vec::new(); functions.len()];
    (0..functions.len()).for_each(|caller| callees(caller).for_each(|callee| callers[callee].push(caller)));
    let (mut is_seen, mut finished) = (vec![false; functions.len()], Vec::new());
    let mut open: Vec<_> = (0..functions.len()).map(|function| (function, false)).collect();
    while let Some((function, is_finished)) = open.pop() {
        if is_finished {
            finished.push(function);
        } else if !std::mem::replace(&mut is_seen[function], true) {
            open.push((function, true));
            open.extend(callers[function].iter().map(|&caller| (caller, false)));
        }
    }
    let group_of = |first: usize| {
        let (mut group, mut open) = (Vec::new(), vec![first]);
        while let Some(function) = open.pop() {
            if std::mem::replace(&mut is_seen[function], false) {
                group.push(function);
                open.extend(callees(function));
            }
        }
        group
    };
    finished.into_iter().rev().map(group_of).filter(|group| !group.is_empty()).collect()
}

impl Effects {
    fn flags(&self) -> [bool; 3] {
        [self.waits, self.goes, self.names_assets]
    }

    fn add_flags(&mut self, [waits, goes, names_assets]: [bool; 3]) {
        self.waits |= waits;
        self.goes |= goes;
        self.names_assets |= names_assets;
    }
}

impl Checker<'_> {
    pub(super) fn judge_calls(&mut self, scripts: &mut [Script]) {
        groups(&self.functions).iter().for_each(|group| self.spread_effects(group));
        for (file, script) in scripts.iter_mut().enumerate() {
            for effects in script.handlers.iter_mut().map(|handler| &mut handler.body.effects) {
                effects
                    .calls
                    .clone()
                    .iter()
                    .for_each(|callee| effects.add_flags(self.functions[callee.0].body.effects.flags()));
            }
            self.judge_script(file, script);
        }
        let effects = |function: &FunctionId| &self.functions[function.0].body.effects;
        for &(ref calls, file, span) in &self.later.endless_loops {
            if !calls.iter().map(effects).any(|effects| effects.waits || effects.goes) {
                let flaw = Flaw::new(span, "this loop never waits and never ends")
                    .help("put a `wait` or a `break` in it");
                self.flaws.add(file, flaw.warning());
            }
        }
        for &(_, file, span) in
            self.later.calls_in_searches.iter().filter(|(function, ..)| effects(function).waits)
        {
            self.flaws.add(file, wait_in_search(span));
        }
        for &(function, parameter, file, span) in &self.later.constant_arguments {
            if self.later.changed_parameters.contains(&(function, parameter)) {
                let message =
                    format!("`{}` changes this, and it is a constant", self.functions[function.0].name.text);
                self.flaws
                    .add(file, Flaw::new(span, message).help("copy it with `let`, or declare it with `var`"));
            }
        }
    }

    /// The groups that it calls are done already.
    fn spread_effects(&mut self, group: &[usize]) {
        let is_recursive =
            group.len() > 1 || self.functions[group[0]].body.effects.calls.contains(&FunctionId(group[0]));
        let mut all = Effects::default();
        for effects in group.iter().map(|&function| &self.functions[function].body.effects) {
            for effects in
                effects.calls.iter().map(|callee| &self.functions[callee.0].body.effects).chain([effects])
            {
                all.add_flags(effects.flags());
                all.size = all.size.saturating_add(effects.size);
            }
        }
        for &at in group {
            let function = &mut self.functions[at];
            (function.is_recursive, function.body.effects.size) = (is_recursive, all.size);
            function.body.effects.add_flags(all.flags());
            let (name, first) = (&function.name, function.body.block.first().map(|first| &first.kind));
            let calls_at_once = matches!(first, Some(Do::Evaluate(call) | Do::Return(Some(call))) if matches!(call.kind, Kind::Call(callee, _) if callee.0 == at));
            let flaw = match (is_recursive && all.waits, calls_at_once) {
                (true, _) => Flaw::new(name.span, format!("`{}` calls itself, so it cannot wait", name.text))
                    .help("write it as a loop"),
                (_, true) => Flaw::new(name.span, format!("`{}` calls itself without end", name.text))
                    .help("test first whether it is done"),
                _ => continue,
            };
            self.flaws.add(function.body.file, flaw);
        }
    }

    fn judge_script(&mut self, file: usize, script: &Script) {
        let (units, user) = (self.units, &self.units[file].listing.name);
        let called = reachable(&self.functions, script.handlers.iter().map(|handler| &handler.body));
        for (home, name) in
            called.iter().filter_map(|it| self.later.own_names.get(it)).flatten().filter(|it| it.0 != file)
        {
            let message = format!(
                "`{}` belongs to `{}`, but `{user}` calls this function",
                name.text, units[*home].listing.name
            );
            self.flaws.add(
                *home,
                Flaw::new(name.span, message)
                    .help("pass it as an argument, or name a variable as `self.NAME`"),
            );
        }
        let own_self =
            |effects: &Effects| effects.uses_self.map(|(file, span)| (file, span, "`self`".to_owned()));
        let in_handlers = script.handlers.iter().find_map(|handler| {
            let event = Event::named(&handler.event.text).filter(|event| event.needs_entity);
            event
                .map(|event| (file, handler.event.span, format!("`on {}`", event.name)))
                .or_else(|| own_self(&handler.body.effects))
        });
        let in_functions =
            || called.iter().find_map(|function| own_self(&self.functions[function.0].body.effects));
        if let Some((place, span, what)) = in_handlers.or_else(in_functions) {
            let flaw = Flaw::new(span, format!("{what} needs an entity, and `{user}` is a scene's script"));
            let flaw = flaw.help("find an entity with `nearest`, or give the script to a prefab");
            self.notes.needs_entity.insert(file, units[place].listing.diagnostic(flaw.warning()));
        }
        for handler in script
            .handlers
            .iter()
            .filter(|it| it.body.effects.waits && matches!(&*it.event.text, "exit" | "destroyed"))
        {
            let flaw = Flaw::new(
                handler.event.span,
                format!("`on {}` never goes on after a `wait`", handler.event.text),
            );
            self.flaws.add(
                file,
                flaw.help("wait before it happens, or let another state or entity wait").warning(),
            );
        }
        for (at, state) in units[file].tree.states.iter().enumerate().skip(1) {
            if !self.later.entered.contains(&(file, at)) && !self.flaws.has_error(file) {
                let flaw = Flaw::new(state.span, format!("nothing goes to the state `{}`", state.text));
                self.flaws.add(
                    file,
                    flaw.help(format!("write `go {}` somewhere, or delete it", state.text)).warning(),
                );
            }
        }
    }
}
