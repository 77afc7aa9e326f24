//! Resolves names and checks types: from the trees of all scripts to one typed tree.
//!
//! Declarations are worked out when they are first needed, so their order does not matter. A function is checked once,
//! whether or not anything calls it.

mod assign;
mod calls;
mod components;
mod declared;
mod effects;
mod expressions;
mod functions;
mod handlers;
mod loops;
mod members;
mod methods;
mod names;
mod natives;
mod operators;
mod references;
mod saved;
mod sheets;
mod statements;
mod texts;
mod type_names;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use declared::{Declared, Lazy};
use names::Scope;
pub use references::{Meaning, Reference};
use tickloft_shared::ids::RefKind;

use crate::flaw::{Diagnostic, Flaw, Flaws, Listing, Span};
use crate::syntax::{Unit, tree};
use crate::typed::fold::Folder;
use crate::typed::{Checked, Effects, Expr, Function, FunctionId, Local, LocalId, Path, Root, Variable};
use crate::types::{Known, Ty, Types};
use crate::{Context, Mention, Sheet};

/// How deep expressions, blocks and the declarations that they need go together. It bounds the stack.
const DEEPEST: usize = 160;
/// How many expressions and statements one script or one declaration may come to. It bounds the time.
const FUEL: usize = 2_000_000;

/// The CSV files of tables, by the file and the span of each table's name, each with its place among the units.
pub type Sheets = BTreeMap<(usize, Span), (usize, Sheet)>;

/// What checking finds beside the tree.
#[derive(Default)]
pub struct Notes {
    pub mentions: BTreeMap<(usize, Span, RefKind), Mention>,
    /// For each file, the widgets that its handlers wait for, each with the warning for when there is none.
    pub buttons: BTreeMap<usize, Vec<(String, Diagnostic)>>,
    /// For each file, the warning for when only scenes run it.
    pub needs_entity: BTreeMap<usize, Diagnostic>,
    pub shown: crate::mention::ShownWords,
    /// What each name was taken for, in the order of checking. What is checked twice is here twice.
    pub references: Vec<Reference>,
    /// The file and the names of the members, the columns or the fields of each type that a script declares.
    pub parts: HashMap<Ty, (usize, Vec<tree::Name>)>,
}

/// What the checker knows of a local, beside what the tree keeps.
#[derive(Clone, Default)]
struct LocalFacts {
    /// A loop sets it.
    is_fixed: bool,
    /// Its value, if it is never assigned to and that is known at bake.
    known: Option<Known>,
    /// The local whose item it is, in a `for`.
    item_of: Option<LocalId>,
    /// The variable or the parameter that it is, or is a part of.
    place: Option<(Root, Path)>,
    /// It starts as a copy of other data.
    is_copy: bool,
    /// It is the target of an assignment, or of a method that changes it.
    is_changed: bool,
    reads: usize,
}

/// The handler, the function or the declaration that is being checked.
#[derive(Default)]
struct Frame<'a> {
    file: usize,
    /// The names that its text assigns to.
    assigned: Option<&'a BTreeSet<String>>,
    locals: Vec<(Local, LocalFacts)>,
    /// The locals that are in scope, innermost last.
    visible: Vec<LocalId>,
    effects: Effects,
    /// The variables and states of its own script that it names. No other script can call a function that has any.
    own_names: Vec<(usize, tree::Name)>,
    /// For each loop that is open, whether a `break` leaves it.
    loops: Vec<bool>,
    /// Loops over entities that are open.
    searches: usize,
    /// How many `return`s, `wait`s and `go`s have been checked.
    ways_out: usize,
    /// The next statement cannot be reached.
    is_dead: bool,
    result: Option<Ty>,
    function: Option<&'a tree::Function>,
    /// The event of a handler.
    event: Option<&'static str>,
    /// Its parameters leave out a length, so it is checked once for each set of types.
    is_generic: bool,
    /// Those lengths are stand-ins, so that a function that nothing calls is checked too.
    is_trial: bool,
}

struct Checker<'a> {
    units: &'a [Unit],
    sheets: &'a Sheets,
    scopes: Vec<Scope<'a>>,
    /// What every script sees.
    shared: BTreeMap<&'a str, names::Item>,
    context: Context<'a>,
    /// Every table and every struct, with the file that declares it.
    tables: Vec<(usize, &'a tree::Table)>,
    structs: Vec<(usize, &'a tree::Struct)>,
    /// `None` while it is being worked out.
    declared: HashMap<Lazy, Option<Declared>>,
    /// Instance variables by name: each type that one has somewhere, and its number.
    fields: BTreeMap<&'a str, Vec<(Ty, u16)>>,
    instances: functions::Instances<'a>,
    later: effects::Later,
    saved: saved::Gathered,

    types: Types,
    variables: Vec<Variable>,
    functions: Vec<Function>,
    notes: Notes,
    flaws: &'a mut Flaws,

    frame: Frame<'a>,
    depth: usize,
    fuel: usize,
}

pub fn check(units: &[Unit], sheets: &Sheets, context: Context, flaws: &mut Flaws) -> (Checked, Notes) {
    let mut checker = Checker {
        units,
        sheets,
        scopes: Vec::new(),
        shared: BTreeMap::new(),
        context,
        tables: Vec::new(),
        structs: Vec::new(),
        declared: HashMap::new(),
        fields: BTreeMap::new(),
        instances: functions::Instances::default(),
        later: effects::Later::default(),
        saved: saved::Gathered::default(),
        types: Types::new(),
        variables: Vec::new(),
        functions: Vec::new(),
        notes: Notes::default(),
        flaws,
        frame: Frame::default(),
        depth: 0,
        fuel: FUEL,
    };
    checker.gather_names();
    checker.declare_all();
    let mut scripts: Vec<_> = (0..units.len()).map(|file| checker.script(file)).collect();
    checker.judge_calls(&mut scripts);
    let saved = checker.saved_names();
    let Checker { types, variables, functions, notes, .. } = checker;
    (Checked { types, variables, functions, scripts, saved }, notes)
}

impl<'a> Checker<'a> {
    fn listing(&self) -> &'a Listing {
        &self.units[self.frame.file].listing
    }

    fn written(&self, span: Span) -> &'a str {
        &self.listing().text[span.range()]
    }

    /// A table's CSV file, with its place among the units.
    fn sheet(&self, table: usize) -> Option<(usize, &'a Sheet)> {
        let (file, declared) = self.tables[table];
        self.sheets.get(&(file, declared.name.span)).map(|(unit, sheet)| (*unit, sheet))
    }

    /// Starts on something that stands by itself in a file.
    fn turn_to(&mut self, file: usize) {
        (self.frame, self.fuel) = (Frame { file, ..Frame::default() }, FUEL);
    }

    fn report(&mut self, flaw: Flaw) -> Expr {
        let span = flaw.span;
        if self.fuel > 0 {
            self.flaws.add(self.frame.file, flaw);
        }
        Expr::wrong(span)
    }

    fn warn(&mut self, flaw: Flaw) {
        self.report(flaw.warning());
    }

    /// Every recursion passes through here. `None` once the script has been given up.
    fn deeper<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= DEEPEST || self.fuel == 1 {
            let flaw = Flaw::new(span, "constants, defaults and blocks nest too deeply here");
            self.report(flaw.help("let fewer of them be worked out from one another"));
            self.fuel = 0;
        }
        self.fuel = self.fuel.checked_sub(1)?;
        self.frame.effects.size += 1;
        self.depth += 1;
        let result = check(self);
        self.depth -= 1;
        Some(result)
    }

    fn mention(&mut self, span: Span, kind: RefKind, name: &str) {
        let listing = self.listing();
        self.notes
            .mentions
            .entry((self.frame.file, span, kind))
            .or_insert_with(|| Mention::new(listing, span, kind, name));
    }

    /// Checks another function or declaration in the middle of this one. Gives its frame too.
    fn in_frame<T>(&mut self, frame: Frame<'a>, check: impl FnOnce(&mut Self) -> T) -> (T, Frame<'a>) {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = check(self);
        (result, std::mem::replace(&mut self.frame, outer))
    }

    /// Checks an expression of another declaration that becomes a part of this body, and sees none of its locals.
    fn in_file(&mut self, file: usize, check: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let Frame { file: own_file, visible, event, function, .. } = &mut self.frame;
        let outer =
            (std::mem::replace(own_file, file), std::mem::take(visible), event.take(), function.take());
        let expr = check(self);
        (self.frame.file, self.frame.visible, self.frame.event, self.frame.function) = outer;
        expr
    }

    fn add_local(&mut self, name: &tree::Name, ty: Ty, facts: LocalFacts) -> LocalId {
        let local = LocalId(self.frame.locals.len());
        self.frame.locals.push((Local { name: name.clone(), ty, is_written: false }, facts));
        self.frame.visible.push(local);
        self.refer_to_local(name.span, local);
        local
    }

    fn find_local(&self, name: &str) -> Option<LocalId> {
        self.frame.visible.iter().copied().rfind(|local| self.frame.locals[local.0].0.name.text == name)
    }

    /// Its value, if that is known at bake.
    fn known(&self, expr: &Expr) -> Option<Known> {
        let locals = |local: LocalId| self.frame.locals[local.0].1.known.clone();
        Folder::new(&self.types, &self.functions).fold(expr, &locals)
    }

    fn known_number(&self, expr: &Expr) -> Option<f64> {
        self.known(expr).as_ref().map(Known::as_number)
    }

    fn note_call(&mut self, function: FunctionId, span: Span) {
        self.frame.effects.calls.push(function);
        if self.frame.searches > 0 {
            self.later.calls_in_searches.push((function, self.frame.file, span));
        }
    }
}
