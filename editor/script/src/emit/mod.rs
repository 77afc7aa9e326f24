//! Writes each script's instructions, from the typed tree.
//!
//! What is known at bake is folded, and code that cannot be reached is not written, so a scene needs no pool for what
//! only such code names. A function is inlined if it waits, if it is small, or if constant arguments may decide what it
//! names. Any other is written once, and called.

mod calls;
mod conditions;
mod data;
mod expressions;
mod handlers;
mod loops;
mod methods;
mod places;
mod routine;
mod statements;
mod symbols;

use std::collections::HashMap;

use places::Place;
use routine::{Label, Routine};
use tickloft_shared::bytecode::Register;

use crate::compiled::Draft;
use crate::flaw::{Flaw, Flaws, Span};
use crate::layout::{BakedTypes, Layout};
use crate::syntax::Unit;
use crate::typed::fold::Folder;
use crate::typed::{Body, Checked, Expr, FunctionId, LocalId};
use crate::types::{Const, Known, Types};

/// How deep expressions, blocks and calls go together, once functions are inlined. It bounds the stack.
const DEEPEST: usize = 160;
/// How many steps one script may take to write. It bounds the time.
const FUEL: usize = 4_000_000;
const INLINED: &str =
    "each call of a function that waits is a copy of it, so call from a loop rather than many times";

/// What an expression or a local comes to.
#[derive(Clone, Debug)]
enum Val {
    Known(Known),
    Me,
    Register(Register),
    /// A value of several words.
    Data(Place),
}

impl Val {
    const NOTHING: Self = Self::Known(Known::ZERO);

    fn number(number: f64) -> Self {
        Self::Known(Known::number(number))
    }

    fn known_number(&self) -> Option<f64> {
        if let Self::Known(known) = self { Some(known.as_number()) } else { None }
    }
}

/// Where `return` leaves a result.
#[derive(Clone, Copy)]
enum Outlet {
    Register(Register),
    Data(Place),
}

/// The handler or the function whose tree is being walked.
struct Frame<'a> {
    body: &'a Body,
    /// The file that its spans are in.
    file: usize,
    locals: Vec<Val>,
    /// For each open loop, where `continue` and `break` go.
    loops: Vec<[Label; 2]>,
    /// Where `return` goes, if it does not end the routine.
    exit: Option<Label>,
    result: Option<Outlet>,
    /// The statement that instructions are being written for.
    site: Span,
    /// What is being written is only shown by `log` or `assert`.
    is_logged: bool,
}

impl<'a> Frame<'a> {
    fn new(body: &'a Body, site: Span) -> Self {
        let locals = vec![Val::NOTHING; body.locals.len()];
        Self {
            body,
            file: body.file,
            locals,
            loops: Vec::new(),
            exit: None,
            result: None,
            site,
            is_logged: false,
        }
    }
}

struct Emitter<'a> {
    units: &'a [Unit],
    checked: &'a Checked,
    types: &'a Types,
    layout: &'a Layout,
    flaws: &'a mut Flaws,
    /// The script that is being written.
    file: usize,

    draft: Draft,
    baked: BakedTypes,
    notes: symbols::Notes,
    /// The files that its code comes from.
    files: Vec<usize>,
    constant_places: HashMap<Vec<Const>, u32>,
    /// The functions that it calls, and for each the routines that do, with `None` for a handler.
    called: Vec<(FunctionId, Vec<Option<usize>>)>,

    routine: Routine,
    frame: Frame<'a>,
    depth: usize,
    fuel: usize,
}

pub fn emit(units: &[Unit], checked: &Checked, layout: &Layout, file: usize, flaws: &mut Flaws) -> Draft {
    let nothing = Body { file, ..Body::default() };
    let emitter = Emitter {
        units,
        checked,
        types: &checked.types,
        layout,
        flaws,
        file,
        draft: Draft::default(),
        baked: BakedTypes::default(),
        notes: symbols::Notes::default(),
        files: Vec::new(),
        constant_places: HashMap::new(),
        called: Vec::new(),
        routine: Routine::default(),
        frame: Frame::new(&nothing, Span::default()),
        depth: 0,
        fuel: FUEL,
    };
    emitter.script()
}

impl<'a> Emitter<'a> {
    /// Reports a limit at the statement, and gives the script up.
    fn halt(&mut self, message: impl Into<String>, help: &str) {
        if self.fuel > 0 {
            self.flaws.add(self.frame.file, Flaw::new(self.frame.site, message).help(help));
        }
        (self.fuel, self.routine.live) = (0, false);
    }

    fn spend(&mut self, amount: usize) {
        if amount >= self.fuel {
            self.halt("the script is too large once its functions are inlined", INLINED);
        }
        self.fuel = self.fuel.saturating_sub(amount);
    }

    /// Every recursion passes through here. `None` where nothing can be reached.
    fn deeper<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.spend(1);
        if self.depth >= DEEPEST {
            self.halt(
                "calls and blocks nest too deeply here",
                "let fewer functions that wait call one another",
            );
        }
        self.depth += 1;
        let result = self.routine.live.then(|| walk(self));
        self.depth -= 1;
        result
    }

    fn in_frame<T>(&mut self, frame: Frame<'a>, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = walk(self);
        self.frame = outer;
        result
    }

    fn fold(&mut self, expr: &Expr) -> Option<Known> {
        let mut folder = Folder::new(self.types, &self.checked.functions);
        let local = |local: LocalId| {
            if let Val::Known(known) = &self.frame.locals[local.0] { Some(known.clone()) } else { None }
        };
        let known = folder.fold(expr, &local);
        self.spend(folder.steps);
        known
    }
}
