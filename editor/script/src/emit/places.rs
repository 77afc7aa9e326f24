//! Finds where a variable, a field or an item lies, and reads and writes one word there.

use tickloft_shared::bytecode::{Address, DataOp, Native, Op, Property, Register, Space};
use tickloft_shared::ids::{RefKind, ValueId};

use super::{Emitter, Val};
use crate::layout::Location;
use crate::typed::{Expr, Kind};
use crate::types::{Const, Data, Known, Ty};

/// Where a value starts in memory.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub base: Base,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Base {
    /// The start of a space, so the address is known at bake.
    Fixed(Space),
    /// The routine's own part of the stack.
    Stack,
    /// The address in a register, with the space that it is known to be in.
    Pointer(Register, Option<Space>),
}

impl Place {
    pub fn at(Address { space, word }: Address) -> Self {
        Self { base: Base::Fixed(space), offset: word }
    }

    pub fn behind(register: Register, space: Option<Space>) -> Self {
        Self { base: Base::Pointer(register, space), offset: 0 }
    }

    pub fn plus(self, words: u32) -> Self {
        Self { offset: self.offset + words, ..self }
    }

    pub fn space(self) -> Option<Space> {
        match self.base {
            Base::Fixed(space) => Some(space),
            Base::Stack => Some(Space::Stack),
            Base::Pointer(_, space) => space,
        }
    }

    pub(super) fn fixed_address(self) -> Option<Val> {
        let Base::Fixed(space) = self.base else { return None };
        Some(Val::Known(Known::Word(Const::Word(Address { space, word: self.offset }.to_word()))))
    }
}

/// A word that can be assigned to, and has not been read yet.
#[derive(Clone, Debug)]
pub(super) enum Slot {
    Local(Register),
    At(Place),
    /// An item of one word, whose index is checked as it is read or written.
    Item {
        a: Register,
        index: Register,
        layout: u16,
    },
    Value {
        of: Register,
        value: ValueId,
    },
    /// Another entity's variable.
    Field {
        of: Register,
        field: u16,
    },
    /// A component's field, by its name.
    Component {
        of: Val,
        field: Val,
    },
    /// A property of the entity in `of`, or else of `self`.
    Property {
        of: Option<Register>,
        property: Property,
    },
}

/// Whether a map's missing key is added on the way to a place, or is a fault.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

impl Emitter<'_> {
    /// Where the variable lies, if `of` is `self` and this script has it.
    fn own_variable(&self, of: &Val, field: u16) -> Option<Place> {
        let own = self.draft.program.variables.iter().find(|own| own.field == Some(field));
        own.filter(|_| matches!(of, Val::Me))
            .map(|own| Place::at(Address { space: Space::Memory, word: own.word.into() }))
    }

    /// `None` for an expression that is no place. The registers that lead to the slot stay taken.
    pub(super) fn slot(&mut self, expr: &Expr, access: Access) -> Option<Slot> {
        Some(match &expr.kind {
            &Kind::Local(local) if let Val::Register(register) = self.frame.locals[local.0] => {
                Slot::Local(register)
            }
            Kind::Variable(variable) => match self.layout.variables[variable.0] {
                Location::At(address) => Slot::At(Place::at(address)),
                Location::Value(value) => Slot::Value { of: 0, value },
            },
            Kind::Value(value, of) => {
                let of = of.as_ref().map_or(0, |of| self.in_register(of));
                Slot::Value { of, value: ValueId(*value as u16) }
            }
            Kind::Property(of, property) => {
                let of = self.value(of, None);
                Slot::Property {
                    of: (!matches!(of, Val::Me)).then(|| self.operand(&of)),
                    property: *property,
                }
            }
            Kind::OfEntity(of, field) => {
                let of = self.value(of, None);
                self.own_variable(&of, *field)
                    .map_or_else(|| Slot::Field { of: self.operand(&of), field: *field }, Slot::At)
            }
            Kind::Component(of, path) => {
                let field = Val::Known(Known::Word(Const::Name(RefKind::Field, path.as_str().into())));
                Slot::Component { of: self.value(of, None), field }
            }
            Kind::Item(sides) => {
                let (all, index) = (self.place(&sides[0], access), self.value(&sides[1], None));
                self.item_slot(all, sides[0].ty, &index)
            }
            Kind::Field(..) | Kind::Entry(..) => Slot::At(self.place(expr, access)),
            Kind::Length(all) => Slot::At(self.place(all, access)),
            _ => return None,
        })
    }

    /// An array's item whose index is known needs no check.
    fn known_item(&self, all: Place, ty: Ty, index: &Val) -> Option<Place> {
        let Some(Data::Array(_, len)) = self.types.data(ty) else { return None };
        let index = index.known_number().filter(|index| (0.0..len.into()).contains(index))?;
        Some(all.plus(self.types.offset(ty, index as usize)))
    }

    pub(super) fn item_slot(&mut self, all: Place, ty: Ty, index: &Val) -> Slot {
        match self.known_item(all, ty, index) {
            Some(place) => Slot::At(place),
            None => {
                Slot::Item { a: self.address(all), index: self.operand(index), layout: self.layout_of(ty) }
            }
        }
    }

    /// Frees the registers from `mark` on, and takes one for the address.
    pub(super) fn item_place(&mut self, all: Place, ty: Ty, index: &Val, mark: usize) -> Place {
        self.known_item(all, ty, index).unwrap_or_else(|| {
            let (a, index, layout) = (self.operand(&Val::Data(all)), self.operand(index), self.layout_of(ty));
            self.pointer(mark, all.space(), |to| Op::ItemAddress { to, a, index, layout })
        })
    }

    /// Writes an instruction whose result is an address.
    pub(super) fn pointer(
        &mut self,
        mark: usize,
        space: Option<Space>,
        op: impl FnOnce(Register) -> Op,
    ) -> Place {
        let to = self.result(mark, None);
        self.emit(op(to));
        self.routine.foreign.extend((space == Some(Space::Instances)).then_some(to));
        Place::behind(to, space)
    }

    pub(super) fn address(&mut self, place: Place) -> Register {
        self.operand(&Val::Data(place))
    }

    /// Where a value of several words lies, or a field or an entry of any size. One that is worked out is put on the stack.
    pub(super) fn place(&mut self, expr: &Expr, access: Access) -> Place {
        let place = self.deeper(|this| this.find_place(expr, access));
        place.unwrap_or(Place::at(Address::NOWHERE))
    }

    fn find_place(&mut self, expr: &Expr, access: Access) -> Place {
        let mark = self.routine.top;
        if let Some(known) = self.fold(expr).filter(|_| expr.ty.is_data()) {
            return self.known_place(&known, expr.ty);
        }
        match &expr.kind {
            &Kind::Local(local) if let Val::Data(place) = self.frame.locals[local.0] => place,
            Kind::Variable(variable) if let Location::At(address) = self.layout.variables[variable.0] => {
                Place::at(address)
            }
            Kind::Value(value, _) => Place::at(self.layout.project_lists[value]),
            Kind::OfEntity(of, field) => {
                let (of, field) = (self.value(of, None), *field);
                self.own_variable(&of, field).unwrap_or_else(|| {
                    let of = self.operand(&of);
                    self.pointer(mark, Some(Space::Instances), |to| Op::FieldAddress { to, of, field })
                })
            }
            Kind::Field(owner, field) => self.place(owner, access).plus(self.types.offset(owner.ty, *field)),
            Kind::Item(sides) => {
                let (all, index) = (self.place(&sides[0], access), self.value(&sides[1], None));
                self.item_place(all, sides[0].ty, &index, mark)
            }
            Kind::Entry(sides, subject) => {
                // The key comes first, as working it out may move the entries of a map that this one lies in.
                let key = self.detached(&sides[1]);
                let map = self.place(&sides[0], access);
                if access == Access::Read {
                    return self.data_pointer(DataOp::Lookup, (map, sides[0].ty), &[key], mark);
                }
                let start = self.types.default_of(expr.ty);
                let start = if start.is_zero() {
                    Place::at(Address::NOWHERE)
                } else {
                    self.known_place(&start, expr.ty)
                };
                let entry =
                    self.data_pointer(DataOp::Entry, (map, sides[0].ty), &[key, Val::Data(start)], mark);
                self.name_subject(subject);
                entry
            }
            _ => self.on_stack(expr),
        }
    }

    /// Reads a slot, after freeing the registers from `mark` on.
    pub(super) fn load(&mut self, slot: &Slot, mark: usize, to: Option<Register>) -> Val {
        match *slot {
            Slot::Local(register) => {
                self.routine.top = mark;
                Val::Register(register)
            }
            Slot::At(place) => match (place.base, u16::try_from(place.offset)) {
                (Base::Fixed(Space::Memory), Ok(word)) => self.compute(mark, to, |to| Op::Load { to, word }),
                (Base::Fixed(Space::Globals), Ok(word)) => {
                    self.compute(mark, to, |to| Op::LoadGlobal { to, word })
                }
                _ => {
                    let a = self.address(Place { offset: 0, ..place });
                    self.compute(mark, to, |to| Op::LoadAt { to, a, words: place.offset })
                }
            },
            Slot::Item { a, index, layout } => {
                self.compute(mark, to, |to| Op::LoadItem { to, a, index, layout })
            }
            Slot::Value { of, value } => self.compute(mark, to, |to| Op::LoadValue { to, of, value }),
            Slot::Field { of, field } => self.compute(mark, to, |to| Op::LoadField { to, of, field }),
            Slot::Component { ref of, ref field } => {
                let first = self.in_a_row(&[field.clone(), of.clone()]);
                self.compute(mark, to, |to| Op::Call { to, native: Native::GetField, first })
            }
            Slot::Property { of: Some(of), property } => {
                self.compute(mark, to, |to| Op::Get { to, of, property })
            }
            Slot::Property { of: None, property } => self.compute(mark, to, |to| Op::GetOwn { to, property }),
        }
    }

    pub(super) fn store(&mut self, slot: &Slot, val: &Val) {
        if let Slot::Local(to) = *slot {
            return self.put(val, to);
        }
        let (mark, b) = (self.routine.top, self.operand(val));
        let op = match *slot {
            Slot::Local(to) => Op::Copy { to, a: b },
            Slot::At(place) => match (place.base, u16::try_from(place.offset)) {
                (Base::Fixed(Space::Memory), Ok(word)) => Op::Store { word, a: b },
                (Base::Fixed(Space::Globals), Ok(word)) => Op::StoreGlobal { word, a: b },
                _ => Op::StoreAt { a: self.address(Place { offset: 0, ..place }), words: place.offset, b },
            },
            Slot::Item { a, index, layout } => Op::StoreItem { a, index, layout, b },
            Slot::Value { of, value } => Op::StoreValue { of, value, a: b },
            Slot::Field { of, field } => Op::StoreField { of, field, a: b },
            Slot::Component { ref of, ref field } => {
                let arguments = [field.clone(), Val::Register(b), of.clone()];
                self.note_native(Native::SetField, &arguments);
                Op::Call { to: 0, native: Native::SetField, first: self.in_a_row(&arguments) }
            }
            Slot::Property { of: Some(of), property } => Op::Set { of, property, a: b },
            Slot::Property { of: None, property } => Op::SetOwn { property, a: b },
        };
        self.emit(op);
        self.routine.top = mark;
    }
}
