//! The methods of arrays, lists, maps and texts.
//!
//! Arguments are worked out and copied before the receiver is found, since either may move what the other points at.

use tickloft_shared::bytecode::{DataOp, Op};

use super::places::{Access, Place, Slot};
use super::{Emitter, Val};
use crate::syntax::tree::Operator;
use crate::typed::{Expr, LocalId, Method, MethodCall};
use crate::types::{Data, Ty};

impl Emitter<'_> {
    /// A copy of what lies at a place: in a register, or for data at `to` or else on the stack.
    pub(super) fn read(&mut self, from: Place, ty: Ty, to: Option<Place>) -> Val {
        if !ty.is_data() {
            return self.load(&Slot::At(from), self.routine.top, None);
        }
        let to = to.unwrap_or_else(|| self.room_for(self.types.size(ty)));
        self.copy(&Val::Data(from), ty, to);
        Val::Data(to)
    }

    /// Makes a text of one character.
    pub(super) fn store_letter(&mut self, code: &Val, to: Place) {
        self.store(&Slot::At(to), &Val::number(1.0));
        self.store(&Slot::At(to.plus(1)), code);
    }

    fn add(&mut self, val: &Val, amount: f64, to: Option<u8>) -> Val {
        self.arithmetic(
            Operator::Add,
            (Ty::Number, val.clone()),
            (Ty::Number, Val::number(amount)),
            self.routine.top,
            to,
        )
    }

    /// A result of several words goes to `to`.
    pub(super) fn method(&mut self, call: &MethodCall, ty: Ty, to: Option<Place>) -> Val {
        let was_logged = std::mem::take(&mut self.frame.is_logged);
        let result = match (call.method, to) {
            (Method::Slice | Method::Upper | Method::Lower, Some(to)) => self.changed_copy(call, to),
            _ => self.in_place(call, ty, to),
        };
        self.frame.is_logged = was_logged;
        result
    }

    fn changed_copy(&mut self, call: &MethodCall, to: Place) -> Val {
        let arguments: Vec<_> = call.arguments.iter().map(|argument| self.value(argument, None)).collect();
        self.build(&call.receiver, to);
        let op = match call.method {
            Method::Upper => DataOp::Upper,
            Method::Lower => DataOp::Lower,
            _ => DataOp::Slice,
        };
        self.data_op(op, (to, call.receiver.ty), &arguments);
        Val::Data(to)
    }

    fn in_place(&mut self, call: &MethodCall, ty: Ty, to: Option<Place>) -> Val {
        use Method::*;
        let MethodCall { method, ref receiver, ref arguments, it, ref subject } = *call;
        let mut val = |argument| if method == Pick { self.any(argument) } else { self.detached(argument) };
        let vals: Vec<_> = arguments.iter().skip(it.is_some().into()).map(&mut val).collect();
        let adds = matches!(method, Push | Insert | Append);
        let all = (self.place(receiver, if adds { Access::Write } else { Access::Read }), receiver.ty);
        let (mark, Some(data)) = (self.routine.top, self.types.data(receiver.ty)) else {
            return Val::NOTHING;
        };
        match (method, it, &vals[..]) {
            (Push | Insert, _, [index @ .., item]) => {
                let gap = self.data_pointer(
                    if method == Push { DataOp::Push } else { DataOp::Insert },
                    all,
                    index,
                    mark,
                );
                self.name_subject(subject);
                self.copy(item, data.item(), gap);
            }
            (Append, _, &[Val::Data(more)]) => self.append(all, (more, arguments[0].ty), subject),
            (Pop | Last | RemoveAt, ..) => return self.take_item(call, all, vals.first(), to),
            (Find | Count | Remove, Some(it), _) => {
                return self.scan(method, all, Sought::Passing(it, &arguments[0]));
            }
            (Count, None, [item]) => return self.scan(method, all, Sought::Equal(item)),
            (Find, ..) if matches!(data, Data::Text(_)) => {
                return self.data_value(DataOp::Search, all, &vals, mark);
            }
            (Find, ..) => return self.data_value(DataOp::Find, all, &vals, mark),
            (Remove, ..) => {
                let (index, missing) = (self.data_value(DataOp::Find, all, &vals, mark), self.label());
                let (a, b) = (self.operand(&Val::number(0.0)), self.operand(&index));
                let found = self.compute(self.routine.top, None, |to| Op::AtMost { to, a, b });
                self.branch_on_flag(&found, false, missing);
                self.data_op(DataOp::Remove, all, &[index]);
                self.bind(missing);
                return found;
            }
            (Get, _, [key, otherwise]) => return self.get(all, key, otherwise, (ty, to)),
            (Sort, _, [descending]) => self.sort(all, it.map(|it| (it, &arguments[0])), descending),
            (Fill, _, [item]) => {
                self.each_index(all, |this, index, _| {
                    let place = this.item_place(all.0, all.1, &Val::Register(index), this.routine.top);
                    this.copy(item, data.item(), place);
                });
            }
            (Pick, _, [weights]) => {
                let layout = Val::number(self.layout_of(arguments[0].ty).into());
                return self.data_value(DataOp::Pick, all, &[weights.clone(), layout], mark);
            }
            (Parse, ..) => return self.data_value(DataOp::Parse, all, &[], mark),
            (Clear, ..) => self.data_op(DataOp::Clear, all, &[]),
            (Shuffle, ..) => self.data_op(DataOp::Shuffle, all, &[]),
            (Reverse, ..) => self.data_op(DataOp::Reverse, all, &[]),
            _ => debug_assert!(!self.routine.live, "{call:?} has the wrong arguments"),
        }
        Val::NOTHING
    }

    /// `last`, `pop` and `remove_at`.
    fn take_item(
        &mut self,
        call: &MethodCall,
        all: (Place, Ty),
        index: Option<&Val>,
        to: Option<Place>,
    ) -> Val {
        let (mark, data) = (self.routine.top, self.types.data(all.1));
        let place = match index {
            Some(index) => self.item_place(all.0, all.1, index, mark),
            None => self.data_pointer(DataOp::Last, all, &[], mark),
        };
        let item = self.read(place, data.map_or(Ty::Number, Data::item), to);
        if let (Some(Data::Text(_)), Some(to)) = (data, to) {
            self.store_letter(&item, to);
        }
        if call.method != Method::Last {
            let index = index.cloned().unwrap_or_else(|| {
                let len = self.length(all.0, all.1);
                self.add(&len, -1.0, None)
            });
            self.data_op(DataOp::Remove, all, &[index]);
        }
        item
    }

    fn get(&mut self, map: (Place, Ty), key: &Val, otherwise: &Val, (ty, to): (Ty, Option<Place>)) -> Val {
        let (result, missing, end) = (self.take(1), self.label(), self.label());
        let give = |this: &mut Self, val: &Val| match to {
            Some(to) => this.copy(val, ty, to),
            None => this.put(val, result),
        };
        let index = self.data_value(DataOp::Find, map, std::slice::from_ref(key), self.routine.top);
        self.branch_on(
            Operator::Less,
            [(Ty::Number, index.clone()), (Ty::Number, Val::number(0.0))],
            true,
            missing,
        );
        let key_size = self.types.data(map.1).map_or(0, |data| self.types.size(data.item()));
        let value = self.item_place(map.0, map.1, &index, self.routine.top).plus(key_size);
        let value = if ty.is_data() { Val::Data(value) } else { self.read(value, ty, None) };
        give(self, &value);
        self.jump(end);
        self.bind(missing);
        give(self, otherwise);
        self.bind(end);
        Val::Register(result)
    }

    /// Finds, counts or removes the items that are sought. Removing moves each item that stays once.
    fn scan(&mut self, method: Method, all: (Place, Ty), sought: Sought) -> Val {
        let (result, item_type) = (self.take(1), self.types.data(all.1).map_or(Ty::Number, Data::item));
        let found = Val::Register(result);
        self.put(&Val::number(if method == Method::Find { -1.0 } else { 0.0 }), result);
        let counter = self.each_index(all, |this, index, end| {
            let (index, fails, next) = (Val::Register(index), this.label(), this.label());
            let item = this.item(all, &index);
            match sought {
                Sought::Equal(other) => {
                    this.branch_on(
                        Operator::Equal,
                        [(item_type, item.clone()), (item_type, other.clone())],
                        false,
                        fails,
                    );
                }
                Sought::Passing(it, test) => {
                    this.frame.locals[it.0] = item.clone();
                    this.branch(test, false, fails);
                }
            }
            if method == Method::Find {
                this.put(&index, result);
                this.jump(end);
            }
            this.add(&found, 1.0, Some(result));
            this.jump(next);
            this.bind(fails);
            if method == Method::Remove {
                let kept = this.arithmetic(
                    Operator::Subtract,
                    (Ty::Number, index),
                    (Ty::Number, found.clone()),
                    this.routine.top,
                    None,
                );
                let place = this.item_place(all.0, all.1, &kept, this.routine.top);
                this.copy(&item, item_type, place);
            }
            this.bind(next);
        });
        if method == Method::Remove {
            let sides = ((Ty::Number, Val::Register(counter)), (Ty::Number, found.clone()));
            let kept = self.arithmetic(Operator::Subtract, sides.0, sides.1, self.routine.top, None);
            self.data_op(DataOp::Slice, all, &[Val::number(0.0), kept]);
        }
        found
    }

    /// Each key is worked out once. With none, the items are their own keys.
    fn sort(&mut self, all: (Place, Ty), key: Option<(LocalId, &Expr)>, descending: &Val) {
        let capacity = self.types.data(all.1).map_or(0, Data::capacity);
        let keys = key.and_then(|(it, key)| {
            let ty = self.types.find(Data::Array(key.ty, capacity))?;
            let keys = self.room_for(self.types.size(ty));
            self.each_index(all, |this, index, _| {
                let index = Val::Register(index);
                this.frame.locals[it.0] = this.item(all, &index);
                let place = this.item_place(keys, ty, &index, this.routine.top);
                this.build(key, place);
            });
            Some((keys, ty))
        });
        let ((keys, ty), scratch) = (keys.unwrap_or(all), self.room_for(capacity));
        let layout = Val::number(self.layout_of(ty).into());
        self.data_op(DataOp::Sort, all, &[Val::Data(keys), layout, Val::Data(scratch), descending.clone()]);
    }
}

#[derive(Clone, Copy)]
enum Sought<'a> {
    Equal(&'a Val),
    /// The local that is the item, and the test.
    Passing(LocalId, &'a Expr),
}
