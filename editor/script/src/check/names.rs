//! What each name means where it stands.

use std::collections::BTreeMap;

use tickloft_shared::bytecode::{Native, Property};
use tickloft_shared::game::Scope as Lasts;
use tickloft_shared::hints::{did_you_mean, suggest};
use tickloft_shared::ids::RefKind;

use super::{Checker, Meaning};
use crate::flaw::{Flaw, Span};
use crate::syntax::Unit;
use crate::syntax::tree::{self, Function, Is, Name, Operator, Storage};
use crate::typed::{Expr, Kind};
use crate::types::{Const, Data, ENGINE_ENUMS, EnumType, TableType, Ty};

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    /// A variable or a constant: the index of its file, and its index in that file.
    Variable(usize, usize),
    /// An enum or a table.
    Type(Ty),
    /// A place among the structs that are declared.
    Struct(usize),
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
    (&["len", "size"], "write `all.length`"),
    (&["pairs", "ipairs", "enumerate"], "write `for index, item in all`"),
    (&["table"], "call it on the list, as in `all.push(item)` or `all.sort()`"),
    (&["list", "List", "Array", "Vec"], "a list is declared by its type, as in `var all: list<number, 8>`"),
    (
        &["map", "Map", "Dictionary", "HashMap", "Set"],
        "a map is declared by its type, as in `var all: map<number, bool, 8>`",
    ),
    (
        &["str", "tostring", "String", "format"],
        "put it in braces, as in `\"{x}\"`, where a `text<16>` is wanted",
    ),
    (&["int", "parseInt"], "write `floor(x)`, or for a text `number(text)`"),
    (&["tonumber", "parseFloat", "Number", "float"], "write `number(x)`"),
    (&["xor", "bit", "bit32"], "write `&`, `|`, `^`, `~`, `<<` or `>>`"),
    (&["it"], "`it` is the item only after `by:` and `where:`, as in `all.find(where: it > 2)`"),
    (&["range"], "write `for i in 0..N`"),
    (&["PI", "TAU", "pi"], "angles are in degrees"),
    (&["end"], "end a block with `}`"),
];

pub fn habit(name: &str) -> Option<String> {
    HABITS.iter().find(|(names, _)| names.contains(&name)).map(|(_, help)| (*help).to_owned())
}

/// Whether it takes its type from where it stands, as `"bullet"` and `none` do.
pub fn is_untyped(expr: &tree::Expr) -> bool {
    match &expr.kind {
        Is::Binary(Operator::Join, sides) => sides.iter().all(is_untyped),
        other => matches!(other, Is::Text(_) | Is::None),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn gather_names(&mut self) {
        let values = self.context.values.iter().enumerate();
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
        let mut scope = Scope { states: self.types.enums.len(), ..Scope::default() };
        let states = tree.states.iter().map(|state| state.text.clone());
        self.types.enums.push(EnumType {
            name: "state".into(),
            members: ["none".into()].into_iter().chain(states).collect(),
        });
        self.distinct(&tree.states);
        self.note_parts(Ty::Enum(scope.states), &tree.states);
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
            items.push((&declared.name, Item::Type(Ty::Enum(self.types.enums.len()))));
            self.note_parts(Ty::Enum(self.types.enums.len()), &declared.members);
            let members: Vec<_> = declared.members.iter().map(|member| member.text.clone()).collect();
            self.name_members(Ty::Enum(self.types.enums.len()), members.clone(), &declared.was);
            self.types.enums.push(EnumType { name: declared.name.text.clone(), members });
        }
        for table in &tree.tables {
            self.distinct(table.columns.iter().map(|column| &column.name));
            items.push((&table.name, Item::Type(Ty::Row(self.tables.len()))));
            self.note_parts(Ty::Row(self.tables.len()), table.columns.iter().map(|column| &column.name));
            self.tables.push((file, table));
            // A file that could not be read has been reported, and stands for one row.
            let rows = table.from.as_ref().map_or(table.rows.len(), |_| {
                self.sheet(self.tables.len() - 1).map_or(1, |(_, it)| it.rows.len())
            });
            self.types.tables.push(TableType { name: table.name.text.clone(), rows });
        }
        for declared in &tree.structs {
            items.push((&declared.name, Item::Struct(self.structs.len())));
            self.structs.push((file, declared));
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
        let engine = || self.types.enums[..ENGINE_ENUMS.len()].iter().position(|it| it.name == text);
        let found = declared.map(|(_, item)| item).or_else(|| self.shared.get(text).copied());
        found.or_else(|| Some(Item::Type(Ty::Enum(engine()?))))
    }

    /// This file's items, and those that it is offered.
    pub(super) fn visible(&self) -> impl Iterator<Item = (&'a str, Item)> {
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
    ) -> Expr {
        // Finding a near name is slow.
        let is_shown = !self.flaws.is_full(self.frame.file);
        if is_shown && self.units.iter().all(Unit::is_whole) {
            self.report(Flaw::new(span, message).maybe_help(help(self)));
        }
        Expr::wrong(span)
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

    pub(super) fn name(&mut self, text: &str, span: Span, want: Option<Ty>) -> Expr {
        if let Some(local) = self.find_local(text) {
            self.refer_to_local(span, local);
            let (own, facts) = &mut self.frame.locals[local.0];
            facts.reads += 1;
            return Expr::new(Kind::Local(local), own.ty, span);
        } else if let Some(ty @ Ty::Enum(wanted)) = want
            && let Some(member) = self.types.enums[wanted].member(text)
        {
            self.refer_to_part(text, span, ty);
            return Expr::constant(Const::number(member as f64), ty, span);
        }
        let name = Name { text: text.to_owned(), span };
        let item = self.find_item(&name);
        self.refer_to_item(&name, item);
        match item {
            Some(Item::Variable(file, at)) => self.variable(file, at, &name, want),
            Some(Item::Type(ty)) => Expr::new(Kind::Whole, ty, span),
            Some(Item::Struct(_)) => {
                let flaw = Flaw::new(span, format!("`{text}` is a struct, and no value"));
                self.report(flaw.help(format!("make one with `{text}(…)`")))
            }
            Some(Item::Value(at)) => self.project_value(at, span, Expr::new(Kind::Me, Ty::Entity, span)),
            None => self.built_in(&name, want),
        }
    }

    /// `owner` matters only to an instance value.
    pub(super) fn project_value(&mut self, at: usize, span: Span, owner: Expr) -> Expr {
        let spec = &self.context.values[at];
        self.mention(span, RefKind::Value, &spec.name);
        let ty = Ty::of_value(spec.kind);
        if spec.count > 1 {
            return Expr::new(Kind::Value(at, None), self.data_type(Data::Array(ty, spec.count), span), span);
        }
        Expr::new(Kind::Value(at, (spec.scope == Lasts::Instance).then(|| Box::new(owner))), ty, span)
    }

    fn built_in(&mut self, name: &Name, want: Option<Ty>) -> Expr {
        let (text, span, file) = (name.text.as_str(), name.span, self.frame.file);
        match (text, self.frame.event) {
            ("dt", _) => {
                self.refer(text, span, Meaning::BuiltIn, Ty::Number);
                return Expr::number(self.context.dt, span);
            }
            ("state", _) => {
                self.refer(text, span, Meaning::BuiltIn, Ty::Enum(self.scopes[file].states));
                self.frame.own_names.push((file, name.clone()));
                return Expr::new(Kind::State, Ty::Enum(self.scopes[file].states), span);
            }
            ("other" | "amount", Some(event)) => {
                self.warn(Flaw::new(span, format!("`on {event}` has no `{text}`")));
                return Expr::constant(
                    Const::ZERO,
                    if text == "other" { Ty::Entity } else { Ty::Number },
                    span,
                );
            }
            ("other" | "amount", None) => {
                let flaw = Flaw::new(span, format!("only a handler sees `{text}`"));
                return self.report(flaw.help("pass it to the function as an argument"));
            }
            // What follows looks through every name, and no further problem would be shown.
            _ if self.flaws.is_full(file) => return Expr::wrong(span),
            _ => {}
        }
        let own = self
            .visible()
            .filter_map(|(_, item)| if let Item::Type(Ty::Enum(at)) = item { Some(at) } else { None });
        let enums: Vec<_> = own.chain([self.scopes[file].states]).collect();
        for enums in [enums, (0..ENGINE_ENUMS.len()).collect()] {
            let mut found = enums.into_iter().filter_map(|at| Some((at, self.types.enums[at].member(text)?)));
            match (found.next(), found.next()) {
                (Some((at, member)), None) => {
                    self.refer_to_part(text, span, Ty::Enum(at));
                    return Expr::constant(Const::number(member as f64), Ty::Enum(at), span);
                }
                (Some((at, _)), Some(_)) => {
                    let flaw = Flaw::new(span, format!("several enums have a member `{text}`"));
                    return self.report(flaw.help(format!("write `{}.{text}`", self.types.enums[at].name)));
                }
                _ => {}
            }
        }
        self.unknown(span, format!("there is no variable `{text}`"), |this| this.help_for(text, want))
    }

    fn help_for(&self, name: &str, want: Option<Ty>) -> Option<String> {
        let locals = self.frame.visible.iter().map(|local| self.frame.locals[local.0].0.name.text.as_str());
        let mut known: Vec<&str> = locals.chain(["self", "true", "false"]).collect();
        self.visible().for_each(|(name, _)| known.push(name));
        let is_function = self.scopes[self.frame.file].functions.contains_key(name)
            || Native::ALL.iter().any(|native| native.signature().name == name);
        match want {
            _ if let Some(help) = habit(name) => Some(help),
            _ if Property::ALL.iter().any(|property| property.name() == name) => {
                Some(format!("write `self.{name}`"))
            }
            Some(Ty::Enum(at)) => suggest(name, self.types.enums[at].members.iter().map(String::as_str)),
            Some(Ty::Ref(_) | Ty::Set(_)) => {
                did_you_mean(name, known).or(Some(format!("write a name in quotes: `\"{name}\"`")))
            }
            _ if is_function => Some(format!("call it: `{name}(…)`")),
            _ => (self.elsewhere(name, false).or_else(|| did_you_mean(name, known)))
                .or(Some(format!("declare it with `let {name} = …` here, or `var {name} = …` at the top"))),
        }
    }
}
