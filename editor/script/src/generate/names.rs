//! What each name means where it stands.

use std::collections::BTreeMap;

use tickloft_shared::bytecode as code;
use tickloft_shared::bytecode::{Native, Property, STATE_WORD, Space};
use tickloft_shared::game::{Scope as Lasts, ValueKind, ValueSpec};
use tickloft_shared::hints::{did_you_mean, suggest};
use tickloft_shared::ids::{RefKind, ValueId};

use super::{At, Generator, Slot, Val};
use crate::flaw::{Flaw, Span};
use crate::syntax::tree::{Expr, Function, Is, Name, Operator, Storage};
use crate::types::{Const, ENGINE_ENUMS, EnumType, TYPE_NAMES, Ty};

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    /// A variable or a constant: the index of its file, and its index in that file.
    Variable(usize, usize),
    /// An enum or a table.
    Type(Ty),
    /// From `project.ron`.
    Value(usize),
}

/// What one file declares. Functions have names of their own, so a variable can share one.
#[derive(Default)]
pub struct Scope<'a> {
    pub items: BTreeMap<&'a str, Item>,
    pub functions: BTreeMap<&'a str, &'a Function>,
    pub uses: Vec<usize>,
    /// The enum whose members are `none` and its states.
    pub states: usize,
}

/// Names from other languages, and what to write here.
const HABITS: &[(&[&str], &str)] = &[
    (&["null", "nil", "None", "undefined"], "write `none`"),
    (&["this", "me"], "write `self`"),
    (&["delta", "delta_time", "deltaTime"], "the length of a step is `dt`"),
    (&["print", "println", "printf", "console"], "write `log(\"…\")`"),
    (&["math", "Math", "Mathf"], "maths needs nothing in front, as in `sin(x)`"),
    (&["Vector2", "Vec2", "vec2", "vector"], "write a vector as `(x, y)`"),
    (&["len"], "an array's length is `array.length`"),
    (&["range"], "write `for i in 0..N`"),
    (&["PI", "TAU", "pi"], "angles are in degrees"),
    (&["end"], "end a block with `}`"),
];

pub fn habit(name: &str) -> Option<String> {
    HABITS.iter().find(|(names, _)| names.contains(&name)).map(|(_, help)| (*help).to_owned())
}

/// Whether it takes its type from where it stands, as `"bullet"` and `none` do.
pub fn is_untyped(expr: &Expr) -> bool {
    match &expr.kind {
        Is::Binary(Operator::Join, sides) => sides.iter().all(is_untyped),
        other => matches!(other, Is::Text(_) | Is::None),
    }
}

fn type_of_value(spec: &ValueSpec) -> Ty {
    match spec.kind {
        ValueKind::Number | ValueKind::Whole | ValueKind::Language => Ty::Number,
        ValueKind::Flag => Ty::Bool,
        ValueKind::Text => Ty::Ref(RefKind::Text),
        ValueKind::Scene => Ty::Ref(RefKind::Scene),
        ValueKind::Frame => Ty::Ref(RefKind::Frame),
        ValueKind::Color => Ty::Color,
    }
}

impl<'a> Generator<'a> {
    pub(super) fn gather_names(&mut self) {
        let values = self.project_values.iter().enumerate();
        self.shared.extend(values.map(|(at, spec)| (spec.name.as_str(), Item::Value(at))));
        for file in 0..self.units.len() {
            self.frame.file = file;
            let scope = self.scope();
            self.scopes.push(scope);
        }
        for (file, unit) in self.units.iter().enumerate() {
            self.frame.file = file;
            for variable in unit.tree.variables.iter().filter(|it| !it.storage.is_shared()) {
                let name = &variable.binding.name;
                if self.shared.contains_key(name.text.as_str()) {
                    let flaw =
                        Flaw::new(name.span, format!("this hides the shared variable `{}`", name.text));
                    self.warn(flaw.help("rename it, or delete it to use the shared one"));
                }
            }
        }
    }

    pub(super) fn distinct<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>) {
        let mut seen = std::collections::BTreeSet::new();
        for name in names.into_iter().filter(|name| !seen.insert(&name.text)) {
            self.report(
                Flaw::new(name.span, format!("`{}` is declared twice", name.text))
                    .help("rename or delete one"),
            );
        }
    }

    fn scope(&mut self) -> Scope<'a> {
        let (file, units) = (self.frame.file, self.units);
        let (tree, mut items) = (&units[file].tree, Vec::new());
        let mut scope = Scope { states: self.enums.len(), ..Scope::default() };
        let states = tree.states.iter().map(|state| state.text.clone());
        self.enums.push(EnumType {
            name: "state".into(),
            members: ["none".into()].into_iter().chain(states).collect(),
        });
        self.distinct(&tree.states);
        for used in &tree.uses {
            self.mention(used.span, RefKind::Script, &used.text);
            let scripts = || units.iter().map(|unit| unit.listing.name.as_str());
            match scripts().position(|name| name == used.text) {
                Some(other) if other != file && !scope.uses.contains(&other) => scope.uses.push(other),
                Some(_) => {}
                None => {
                    let help = did_you_mean(&used.text, scripts())
                        .unwrap_or(format!("make scripts/{}.tick", used.text));
                    self.report(
                        Flaw::new(used.span, format!("there is no script `{}`", used.text)).help(help),
                    );
                }
            }
        }
        for declared in &tree.enums {
            self.distinct(&declared.members);
            if declared.members.is_empty() {
                self.report(Flaw::new(declared.name.span, "an enum needs a member"));
            }
            items.push((&declared.name, Item::Type(Ty::Enum(self.enums.len()))));
            let members: Vec<_> = declared.members.iter().map(|member| member.text.clone()).collect();
            self.name_members(Ty::Enum(self.enums.len()), members.clone(), &declared.was);
            self.enums.push(EnumType { name: declared.name.text.clone(), members });
        }
        for table in &tree.tables {
            self.distinct(table.columns.iter().map(|column| &column.name));
            items.push((&table.name, Item::Type(Ty::Row(self.tables.len()))));
            self.tables.push((file, table));
        }
        for (at, variable) in tree.variables.iter().enumerate() {
            let name = &variable.binding.name;
            items.push((name, Item::Variable(file, at)));
            if variable.storage.is_shared() {
                self.share(name, Item::Variable(file, at));
            }
        }
        items.sort_by_key(|(name, _)| name.span);
        self.distinct(items.iter().map(|(name, _)| *name));
        scope.items.extend(items.into_iter().rev().map(|(name, item)| (name.text.as_str(), item)));
        self.distinct(tree.functions.iter().map(|function| &function.name));
        scope
            .functions
            .extend(tree.functions.iter().rev().map(|function| (function.name.text.as_str(), function)));
        scope
    }

    fn share(&mut self, name: &'a Name, item: Item) {
        let place = match *self.shared.entry(&name.text).or_insert(item) {
            Item::Variable(file, _) if file == self.frame.file => return,
            Item::Variable(file, _) => format!("scripts/{}.tick", self.units[file].listing.name),
            _ => "project.ron".to_owned(),
        };
        let flaw = Flaw::new(name.span, format!("`{}` is already declared in {place}", name.text));
        self.report(flaw.help("delete one of the two: every script sees a shared variable"));
    }

    /// Whether `use` brings it in.
    fn is_offered(&self, item: Item) -> bool {
        !matches!(item, Item::Variable(file, at) if self.units[file].tree.variables[at].storage != Storage::Const)
    }

    /// Looks in this file, and then in those that it uses.
    fn find<T>(&mut self, name: &Name, get: impl Fn(&Self, usize) -> Option<T>) -> Option<(usize, T)> {
        let file = self.frame.file;
        if let Some(own) = get(self, file) {
            return Some((file, own));
        }
        let mut used = self.scopes[file].uses.iter().filter_map(|&other| Some((other, get(self, other)?)));
        let (first, second) = (used.next()?, used.next());
        if let Some((other, _)) = second {
            let [a, b] = [first.0, other].map(|file| &self.units[file].listing.name);
            self.report(
                Flaw::new(name.span, format!("both `{a}` and `{b}` declare `{}`", name.text))
                    .help("rename one"),
            );
        }
        Some(first)
    }

    pub(super) fn find_function(&mut self, name: &Name) -> Option<(usize, &'a Function)> {
        self.find(name, |this, file| this.scopes[file].functions.get(name.text.as_str()).copied())
    }

    pub(super) fn find_item(&mut self, name: &Name) -> Option<Item> {
        let text = name.text.as_str();
        let declared = self.find(name, |this, file| {
            this.scopes[file]
                .items
                .get(text)
                .copied()
                .filter(|&item| file == this.frame.file || this.is_offered(item))
        });
        let engine = || self.enums[..ENGINE_ENUMS.len()].iter().position(|it| it.name == text);
        let found = declared.map(|(_, item)| item).or_else(|| self.shared.get(text).copied());
        found.or_else(|| Some(Item::Type(Ty::Enum(engine()?))))
    }

    /// This file's items, and those that it is offered.
    fn visible(&self) -> impl Iterator<Item = (&'a str, Item)> {
        let own = &self.scopes[self.frame.file];
        let used =
            own.uses.iter().flat_map(|&file| &self.scopes[file].items).filter(|it| self.is_offered(*it.1));
        own.items.iter().chain(used).chain(&self.shared).map(|(name, item)| (*name, *item))
    }

    /// Reports a name that means nothing, unless it may stand in a part of a script that could not be read.
    pub(super) fn unknown(
        &mut self,
        span: Span,
        message: String,
        help: impl FnOnce(&Self) -> Option<String>,
    ) -> Val {
        // Finding a near name is slow.
        let is_shown = self.flaws[self.frame.file].len() < super::MOST_FLAWS && !self.is_inlined();
        if is_shown && self.units.iter().all(super::Unit::is_whole) {
            self.report(Flaw::new(span, message).maybe_help(help(self)));
        }
        Val::WRONG
    }

    /// The help for an unknown name, if another file declares it.
    pub(super) fn elsewhere(&self, name: &str, is_function: bool) -> Option<String> {
        self.scopes.iter().zip(self.units).find_map(|(scope, unit)| {
            let script = &unit.listing.name;
            let is_offered = match is_function {
                true => scope.functions.get(name).map(|_| true)?,
                false => self.is_offered(*scope.items.get(name)?),
            };
            Some(match is_offered {
                true => format!("add `use {script}` at the top"),
                false => format!("it is a variable of `{script}`; read an entity's own as `entity.{name}`"),
            })
        })
    }

    pub(super) fn named_type(&mut self, name: &Name) -> Ty {
        let declared = if let Some(Item::Type(ty)) = self.find_item(name) { Some(ty) } else { None };
        let states = (name.text == "state").then(|| Ty::Enum(self.scopes[self.frame.file].states));
        Ty::named(&name.text).or(declared).or(states).unwrap_or_else(|| {
            let meant = match name.text.to_lowercase().as_str() {
                "int" | "float" | "double" | "integer" | "f32" | "f64" | "i32" | "u32" => "number",
                "string" | "str" => "text",
                "vec2" | "vector2" | "point" => "vector",
                _ => &name.text,
            };
            let help = |this: &Self| {
                let own =
                    this.visible().filter(|(_, item)| matches!(item, Item::Type(_))).map(|(name, _)| name);
                this.elsewhere(&name.text, false)
                    .or_else(|| suggest(meant, own.chain(TYPE_NAMES.map(|it| it.0))))
            };
            self.unknown(name.span, format!("there is no type `{}`", name.text), help).ty
        })
    }

    pub(super) fn name(&mut self, text: &str, span: Span, want: Option<Ty>) -> Val {
        if let Some((_, local)) = self.frame.locals.iter().rfind(|(name, _)| name == text) {
            return local.clone();
        } else if let Some(ty @ Ty::Enum(wanted)) = want
            && let Some(member) = self.enums[wanted].member(text)
        {
            return Val::constant(ty, Const::number(member as f64));
        }
        let name = Name { text: text.to_owned(), span };
        match self.find_item(&name) {
            Some(Item::Variable(file, at)) => self.variable(file, at, &name, want),
            Some(Item::Type(ty)) => Val { ty, at: At::Whole },
            Some(Item::Value(at)) => self.project_value(at, span, &Val::ME),
            None => self.built_in(&name, want),
        }
    }

    /// `owner` matters only to an instance value.
    pub(super) fn project_value(&mut self, at: usize, span: Span, owner: &Val) -> Val {
        let (spec, value) = (&self.project_values[at], ValueId(at as u16));
        self.mention(span, RefKind::Value, &spec.name);
        let ty = type_of_value(spec);
        if spec.count > 1 {
            let len = spec.count.min(u16::MAX.into()) as u16;
            return Val { ty, at: At::Array(code::Span { space: Space::Value(value), first: 0, len }) };
        }
        let of = if spec.scope == Lasts::Instance { self.operand(owner) } else { 0 };
        Val::slot(ty, Slot::Value { of, value })
    }

    fn built_in(&mut self, name: &Name, want: Option<Ty>) -> Val {
        let (text, file) = (name.text.as_str(), self.frame.file);
        match (text, self.frame.event) {
            ("dt", _) => return Val::number(self.dt),
            ("state", _) if self.is_at_home(name) => {
                let ty = Ty::Enum(self.scopes[file].states);
                return self.load(ty, Slot::Memory(STATE_WORD), self.routine.top, None);
            }
            ("state", _) => return Val::WRONG,
            ("other" | "amount", Some(event)) => {
                self.warn(Flaw::new(name.span, format!("`on {event}` has no `{text}`")));
                return Val::constant(if text == "other" { Ty::Entity } else { Ty::Number }, Const::ZERO);
            }
            ("other" | "amount", None) => {
                let flaw = Flaw::new(name.span, format!("only a handler sees `{text}`"));
                return self.report(flaw.help("pass it to the function as an argument"));
            }
            // What follows looks through every name, and no further problem would be shown.
            _ if self.flaws[file].len() >= super::MOST_FLAWS => return Val::WRONG,
            _ => {}
        }
        let own = self
            .visible()
            .filter_map(|(_, item)| if let Item::Type(Ty::Enum(at)) = item { Some(at) } else { None });
        let enums: Vec<_> = own.chain([self.scopes[file].states]).collect();
        for enums in [enums, (0..ENGINE_ENUMS.len()).collect()] {
            let mut found = enums.into_iter().filter_map(|at| Some((at, self.enums[at].member(text)?)));
            match (found.next(), found.next()) {
                (Some((at, member)), None) => {
                    return Val::constant(Ty::Enum(at), Const::number(member as f64));
                }
                (Some((at, _)), Some(_)) => {
                    let flaw = Flaw::new(name.span, format!("several enums have a member `{text}`"));
                    return self.report(flaw.help(format!("write `{}.{text}`", self.enums[at].name)));
                }
                _ => {}
            }
        }
        self.unknown(name.span, format!("there is no variable `{text}`"), |this| this.help_for(text, want))
    }

    fn help_for(&self, name: &str, want: Option<Ty>) -> Option<String> {
        let locals = self.frame.locals.iter().map(|(name, _)| name.as_str());
        let mut known: Vec<&str> = locals.chain(["self", "true", "false"]).collect();
        self.visible().for_each(|(name, _)| known.push(name));
        let is_function = self.scopes[self.frame.file].functions.contains_key(name)
            || Native::ALL.iter().any(|native| native.signature().name == name);
        match want {
            _ if let Some(help) = habit(name) => Some(help),
            _ if Property::ALL.iter().any(|property| property.name() == name) => {
                Some(format!("write `self.{name}`"))
            }
            Some(Ty::Enum(at)) => suggest(name, self.enums[at].members.iter().map(String::as_str)),
            Some(Ty::Ref(_) | Ty::Set(_)) => {
                did_you_mean(name, known).or(Some(format!("write a name in quotes: `\"{name}\"`")))
            }
            _ if is_function => Some(format!("call it: `{name}(…)`")),
            _ => (self.elsewhere(name, false).or_else(|| did_you_mean(name, known)))
                .or(Some(format!("declare it with `let {name} = …` here, or `var {name} = …` at the top"))),
        }
    }

    /// Whether the text being walked is of the script being written, whose variables and states it can name.
    pub(super) fn is_at_home(&mut self, name: &Name) -> bool {
        let is_home = self.frame.file == self.draft.file;
        if !is_home {
            let (own, user) = (&self.listing().name, &self.units[self.draft.file].listing.name);
            let message = format!("`{}` belongs to `{own}`, but `{user}` calls this function", name.text);
            self.report(
                Flaw::new(name.span, message)
                    .help("pass it as an argument, or name a variable as `self.NAME`"),
            );
        }
        is_home
    }
}
