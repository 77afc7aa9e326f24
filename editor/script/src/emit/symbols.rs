//! Notes for the debugger where statements start, where locals lie, and what each statement reads.

use std::ops::Range;

use tickloft_shared::bytecode::symbols::{self, Holder, Symbols};
use tickloft_shared::bytecode::{Address, Word};

use super::places::{Base, Place};
use super::{Emitter, Val};
use crate::flaw::Span;
use crate::layout::BakedTypes;
use crate::typed::{Do, Expr, Kind, LocalId, Piece};
use crate::types::{Const, Known};

/// The end of what is still being written.
const OPEN: u16 = u16::MAX;
/// A constant local of more words than this is not shown.
const MOST_WORDS: u32 = 256;

#[derive(Default)]
pub struct Notes {
    pub symbols: Symbols,
    types: BakedTypes,
    /// How many inlined functions are being written.
    pub nesting: u8,
}

impl Notes {
    /// The last instruction has been taken back, so that there are `len`.
    pub fn shorten(&mut self, len: u16) {
        // What ends with it has been written since the latest statement, or local, that is still open.
        let is_closed = |code: &&mut Range<u16>| code.end != OPEN;
        let statements =
            self.symbols.statements.iter_mut().map(|it| &mut it.code).rev().take_while(is_closed);
        let locals = self.symbols.locals.iter_mut().map(|it| &mut it.code).rev().take_while(is_closed);
        statements.chain(locals).for_each(|code| *code = code.start.min(len)..code.end.min(len));
    }

    pub fn finish(self) -> Symbols {
        let Self { mut symbols, types, .. } = self;
        symbols.locals.retain(|local| !local.code.is_empty());
        symbols.statements.retain(|statement| !statement.code.is_empty());
        // A `loop` starts where its first statement does, and is no step of its own.
        symbols.statements.reverse();
        symbols.statements.dedup_by_key(|statement| (statement.code.start, statement.nesting));
        symbols.statements.reverse();
        Symbols { types: types.finish(), ..symbols }
    }
}

impl Emitter<'_> {
    fn next_place(&self) -> u16 {
        self.draft.program.code.len() as u16
    }

    /// Notes what `write` writes as one statement.
    pub(super) fn noted<T>(
        &mut self,
        (span, is_return): (Span, bool),
        reads: Vec<Span>,
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let text = &self.units[self.frame.file].listing.text;
        let mut texts: Vec<String> = Vec::new();
        for read in reads.into_iter().filter_map(|span| text.get(span.range())) {
            texts.extend((!texts.iter().any(|known| known == read)).then(|| read.to_owned()));
        }
        let (index, code) = (self.notes.symbols.statements.len(), self.next_place()..OPEN);
        let nesting = self.notes.nesting;
        let line = self.line(span);
        self.notes.symbols.statements.push(symbols::Statement {
            code,
            line,
            nesting,
            is_return,
            reads: texts,
        });
        let result = write(self);
        let (end, statements) = (self.next_place(), &mut self.notes.symbols.statements);
        statements[index].code.end = end;
        if statements[index].code.is_empty() {
            statements.truncate(index);
        }
        result
    }

    /// The locals that `write` declares end with it.
    pub(super) fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let (first, result) = (self.notes.symbols.locals.len(), write(self));
        let end = self.next_place();
        let open = self.notes.symbols.locals[first..].iter_mut().filter(|local| local.code.end == OPEN);
        open.for_each(|local| local.code.end = end);
        if self.notes.symbols.locals.get(first).is_some_and(|local| local.code.start >= end) {
            self.notes.symbols.locals.truncate(first);
        }
        result
    }

    /// Gives a local its value from the next instruction on.
    pub(super) fn declare(&mut self, id: LocalId, val: Val, is_parameter: bool) {
        let body = self.frame.body;
        let local = &body.locals[id.0];
        let holder = match &val {
            &Val::Register(register) => Some(Holder::Register(register)),
            Val::Me => Some(Holder::Me),
            Val::Known(known) if self.types.size(local.ty) <= MOST_WORDS => constant(known),
            Val::Known(_) => None,
            &Val::Data(Place { base, offset }) => Some(match base {
                Base::Fixed(space) => Holder::At(Address { space, word: offset }),
                Base::Stack => Holder::Stack(offset),
                Base::Pointer(register, _) => Holder::Behind(register, offset),
            }),
        };
        self.frame.locals[id.0] = val;
        if let Some(holder) = holder.filter(|_| self.routine.live) {
            let local = symbols::Local {
                name: local.name.text.clone(),
                ty: self.notes.types.bake(self.types, local.ty),
                holder,
                code: self.next_place()..OPEN,
                line: self.line(local.name.span),
                nesting: self.notes.nesting,
                is_parameter,
                is_written: local.is_written,
            };
            self.notes.symbols.locals.push(local);
        }
    }

    /// Notes the first `count` locals, which have their values already.
    pub(super) fn declare_parameters(&mut self, count: usize) {
        for at in 0..count.min(self.frame.locals.len()) {
            self.declare(LocalId(at), self.frame.locals[at].clone(), true);
        }
    }
}

/// Names have no indices yet, so data that holds one is left out.
fn constant(known: &Known) -> Option<Holder> {
    let word = |constant: &Const| if let Const::Word(word) = constant { Some(*word) } else { None };
    match known {
        Known::Word(Const::Name(_, name)) => Some(Holder::Name(name.to_string())),
        Known::Word(Const::Set(_, names)) => Some(Holder::Name(names.join(" | "))),
        _ => known.words().iter().map(word).collect::<Option<Vec<Word>>>().map(Holder::Words),
    }
}

/// What a statement reads itself, without the statements of its blocks.
pub fn statement_reads(statement: &Do) -> Vec<Span> {
    let mut spans = Vec::new();
    let read: Vec<&Expr> = match statement {
        Do::Assign(target, None, value) => {
            way_reads(target, &mut spans);
            vec![value]
        }
        Do::Assign(target, Some(_), value) => vec![value, target],
        Do::Let(_, one)
        | Do::Evaluate(one)
        | Do::Wait(one)
        | Do::WaitUntil(one)
        | Do::Each { of: one, .. } => {
            vec![one]
        }
        Do::While(one, _) | Do::Return(one) => one.iter().collect(),
        Do::Choose(choice) => {
            choice.subject.iter().chain(choice.arms.iter().flat_map(|arm| &arm.0)).collect()
        }
        Do::Count { from, to, .. } => vec![from, to],
        Do::Search { arguments, .. } | Do::Overlaps { arguments, .. } => {
            arguments.iter().map(|it| &it.1).collect()
        }
        Do::Break | Do::Continue | Do::Go(_) => Vec::new(),
    };
    read.into_iter().for_each(|expr| reads(expr, &mut spans));
    spans
}

fn reads(expr: &Expr, spans: &mut Vec<Span>) {
    use Kind::*;
    let parts: Vec<&Expr> = match &expr.kind {
        Wrong | Known(_) | Whole | Me | InFile(..) => Vec::new(),
        State | Local(_) | Variable(_) | Value(..) | Property(..) | Component(..) | OfEntity(..)
        | Part(..) | Field(..) | Item(_) | Entry(..) | Length(_) => {
            spans.push(expr.span);
            return way_reads(expr, spans);
        }
        Cast(one) | Repeat(one) | Convert(one, _) | Negate(one) | Not(one) => vec![&**one],
        Vector(two) | Arithmetic(_, two) | Compare(_, two) | Logic(_, two) | Assert(two) => {
            two.iter().collect()
        }
        Compose(arguments) | Native(_, arguments) | Call(_, arguments) => {
            arguments.iter().map(|it| &it.1).collect()
        }
        Format(pieces, _) => pieces
            .iter()
            .filter_map(|piece| if let Piece::Hole(hole) = piece { Some(hole) } else { None })
            .collect(),
        Choose(choice) => {
            let arms = choice.arms.iter().flat_map(|(cases, result)| cases.iter().chain([result]));
            choice.subject.iter().chain(arms).chain(&choice.otherwise).collect()
        }
        Method(call) => [&call.receiver].into_iter().chain(&call.arguments).collect(),
    };
    parts.into_iter().for_each(|part| reads(part, spans));
}

/// What is read on the way to a place: its indices, its keys and the entity that has it.
fn way_reads(place: &Expr, spans: &mut Vec<Span>) {
    use Kind::*;
    match &place.kind {
        Property(of, _) | Component(of, _) | OfEntity(of, _) | Value(_, Some(of)) => reads(of, spans),
        Part(owner, _) | Field(owner, _) | Length(owner) => way_reads(owner, spans),
        Item(sides) | Entry(sides, _) => {
            way_reads(&sides[0], spans);
            reads(&sides[1], spans);
        }
        State | Local(_) | Variable(_) | Value(..) => {}
        _ => reads(place, spans),
    }
}
