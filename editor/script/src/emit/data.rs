//! Builds and copies values of several words.

use tickloft_shared::bytecode::{self as code, Address, DataOp, MAX_CONSTANTS, Op, Register, Space};

use super::places::{Access, Place, Slot};
use super::{Emitter, Outlet, Val};
use crate::typed::{Expr, Kind, Piece};
use crate::types::{Data, Known, Ty};

/// Data of up to this many words is stored word by word.
const FEW: u32 = 3;

impl Emitter<'_> {
    fn operands(&mut self, of: Place, more: &[Val]) -> Register {
        self.in_a_row(&[&[Val::Data(of)], more].concat())
    }

    /// An operation that has no result.
    pub(super) fn data_op(&mut self, op: DataOp, (of, ty): (Place, Ty), more: &[Val]) {
        let (mark, first, layout) = (self.routine.top, self.operands(of, more), self.layout_of(ty));
        self.emit(Op::Data { to: 0, op, first, layout });
        self.routine.top = mark;
    }

    pub(super) fn data_value(&mut self, op: DataOp, (of, ty): (Place, Ty), more: &[Val], mark: usize) -> Val {
        let (first, layout) = (self.operands(of, more), self.layout_of(ty));
        self.compute(mark, None, |to| Op::Data { to, op, first, layout })
    }

    pub(super) fn data_pointer(
        &mut self,
        op: DataOp,
        (of, ty): (Place, Ty),
        more: &[Val],
        mark: usize,
    ) -> Place {
        let (first, layout) = (self.operands(of, more), self.layout_of(ty));
        self.pointer(mark, of.space(), |to| Op::Data { to, op, first, layout })
    }

    /// Says what an overflow of the last instruction is to name.
    pub(super) fn name_subject(&mut self, subject: &str) {
        let program = &mut self.draft.program;
        program
            .subjects
            .extend(self.routine.live.then(|| (program.code.len() as u16 - 1, subject.to_owned())));
    }

    pub(super) fn known_place(&mut self, known: &Known, ty: Ty) -> Place {
        if self.types.size(ty) as usize > MAX_CONSTANTS / 4 {
            let place = self.room_for(self.types.size(ty));
            self.store_known(known, ty, place);
            return place;
        }
        Place::at(Address { space: Space::Constants, word: self.constants(known.words()) })
    }

    pub(super) fn on_stack(&mut self, expr: &Expr) -> Place {
        let place = self.room_for(self.types.size(expr.ty));
        self.build(expr, place);
        place
    }

    /// A value of any size that no later change of a variable can reach.
    pub(super) fn detached(&mut self, expr: &Expr) -> Val {
        match expr.ty.is_data() {
            true if self.fold(expr).is_some() => Val::Data(self.place(expr, Access::Read)),
            true => Val::Data(self.on_stack(expr)),
            false => self.value(expr, None),
        }
    }

    /// A value of any size. One of several words is not copied.
    pub(super) fn any(&mut self, expr: &Expr) -> Val {
        if expr.ty.is_data() { Val::Data(self.place(expr, Access::Read)) } else { self.value(expr, None) }
    }

    /// Stores a value of any size.
    pub(super) fn copy(&mut self, val: &Val, ty: Ty, to: Place) {
        match val {
            Val::Known(known) if ty.is_data() => self.store_known(known, ty, to),
            Val::Data(_) => self.data_op(DataOp::Copy, (to, ty), std::slice::from_ref(val)),
            _ => self.store(&Slot::At(to), val),
        }
    }

    /// Whether it can be built right in a variable, since it reads none after it has begun to write.
    pub(super) fn builds_in_place(&mut self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Repeat(item) => !item.ty.is_data() || self.builds_in_place(item),
            _ => self.fold(expr).is_some(),
        }
    }

    /// Works out a value of any size into a place that it does not read. It frees all that it takes.
    pub(super) fn build(&mut self, expr: &Expr, to: Place) {
        let marks = (self.routine.top, self.routine.stack_top);
        self.deeper(|this| match this.fold(expr) {
            Some(known) => this.store_known(&known, expr.ty, to),
            None if expr.ty.is_data() => this.build_data(expr, to),
            None => {
                let val = this.value(expr, None);
                this.store(&Slot::At(to), &val);
            }
        });
        (self.routine.top, self.routine.stack_top) = marks;
    }

    fn build_data(&mut self, expr: &Expr, to: Place) {
        let (ty, whole) = (expr.ty, (to, expr.ty));
        match &expr.kind {
            Kind::Compose(parts) => {
                if let Some(data) = self.types.data(ty).filter(|data| data.has_length()) {
                    if parts.len() < data.capacity() as usize {
                        self.data_op(DataOp::Zero, whole, &[]);
                    }
                    self.store(&Slot::At(to), &Val::number(parts.len() as f64));
                }
                parts.iter().for_each(|(at, part)| self.build(part, to.plus(self.types.offset(ty, *at))));
            }
            Kind::Repeat(item) => {
                self.build(item, to);
                self.data_op(DataOp::Spread, whole, &[]);
            }
            Kind::Convert(from, subject) => {
                let items = self.place(from, Access::Read);
                self.data_op(DataOp::Zero, whole, &[]);
                self.append(whole, (items, from.ty), subject);
            }
            Kind::Format(pieces, subject) => {
                let template = self.template(pieces);
                self.data_op(DataOp::Zero, whole, &[]);
                self.data_op(DataOp::Write, whole, &[template]);
                self.name_subject(subject);
            }
            Kind::Choose(choice) => self.choose(choice, |this, arm| this.build(arm, to)),
            Kind::Call(function, arguments) => {
                _ = self.call(*function, arguments, expr.span, Some(Outlet::Data(to)))
            }
            Kind::InFile(file, inner) => self.in_file(*file, inner, |this| this.build(inner, to)),
            Kind::Method(call) => _ = self.method(call, ty, Some(to)),
            Kind::Local(_)
            | Kind::Variable(_)
            | Kind::Value(..)
            | Kind::OfEntity(..)
            | Kind::Field(..)
            | Kind::Item(_)
            | Kind::Entry(..) => {
                let from = self.any(expr);
                self.copy(&from, ty, to);
            }
            _ => debug_assert!(false, "{expr:?} is no data"),
        }
    }

    /// Adds the items of an array, a list or a text.
    pub(super) fn append(&mut self, to: (Place, Ty), (from, ty): (Place, Ty), subject: &str) {
        let count = self.length(from, ty);
        self.data_op(DataOp::Append, to, &[Val::Data(from.plus(self.types.offset(ty, 0))), count]);
        self.name_subject(subject);
    }

    pub(super) fn length(&mut self, all: Place, ty: Ty) -> Val {
        match self.types.data(ty) {
            Some(Data::Array(_, len)) => Val::number(len.into()),
            _ => self.load(&Slot::At(all), self.routine.top, None),
        }
    }

    /// Neither equal items nor spare room become constants.
    pub(super) fn store_known(&mut self, known: &Known, ty: Ty, to: Place) {
        let (whole, size) = ((to, ty), self.types.size(ty));
        self.spend(1);
        match (self.types.data(ty), known) {
            _ if size <= FEW => {
                let words = (0..).zip(known.words());
                words.for_each(|(at, word)| {
                    self.store(&Slot::At(to.plus(at)), &Val::Known(Known::Word(word)))
                });
            }
            _ if known.is_zero() => self.data_op(DataOp::Zero, whole, &[]),
            (Some(Data::Array(item, _)), Known::Repeat(first, _)) => {
                self.store_known(first, item, to);
                self.data_op(DataOp::Spread, whole, &[]);
            }
            (Some(data), _) if data.has_length() => {
                let word = self.constants(known.listed().iter().flat_map(Known::words).collect());
                let items = Val::Data(Place::at(Address { space: Space::Constants, word }));
                self.data_op(DataOp::Zero, whole, &[]);
                self.data_op(DataOp::Append, whole, &[items, Val::number(known.listed().len() as f64)]);
            }
            (_, Known::Parts(parts)) if size as usize > MAX_CONSTANTS / 4 => {
                for (at, part) in parts.iter().enumerate() {
                    let own = self
                        .types
                        .fields(ty)
                        .get(at)
                        .map(|field| field.ty)
                        .or(self.types.data(ty).map(Data::item));
                    self.store_known(part, own.unwrap_or(ty), to.plus(self.types.offset(ty, at)));
                }
            }
            _ => {
                let from = Val::Data(self.known_place(known, ty));
                self.data_op(DataOp::Copy, whole, &[from]);
            }
        }
    }

    /// The values of its holes stay in their registers until it is filled in.
    pub(super) fn template(&mut self, pieces: &[Piece]) -> Val {
        let pieces = pieces.iter().map(|piece| match piece {
            Piece::Words(words) => code::Piece::Words(words.clone()),
            Piece::Hole(hole) => {
                let val = self.any(hole);
                code::Piece::Hole(self.operand(&val), self.baked.bake(self.types, hole.ty))
            }
        });
        let (pieces, templates) = (pieces.collect(), &mut self.draft.program.templates);
        templates.push(pieces);
        Val::number(templates.len() as f64 - 1.0)
    }
}
