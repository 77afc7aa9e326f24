//! Loops of every kind.

use tickloft_shared::bytecode::{Native, Op, Property, Register};

use super::places::{Access, Place, Slot};
use super::routine::Label;
use super::{Emitter, Val};
use crate::typed::{Arguments, Block, Expr, Kind, LocalId};
use crate::types::{Data, Ty};

impl Emitter<'_> {
    fn lap(&mut self, body: &Block, end: Label) {
        let next = self.label();
        self.frame.loops.push([next, end]);
        self.block(body);
        self.frame.loops.pop();
        self.bind(next);
    }

    pub(super) fn while_loop(&mut self, condition: Option<&Expr>, body: &Block) {
        let (target, end) = (self.here(), self.label());
        condition.into_iter().for_each(|condition| self.branch(condition, false, end));
        self.lap(body, end);
        self.emit(Op::Jump { target });
        self.bind(end);
    }

    pub(super) fn count_loop(
        &mut self,
        local: Option<LocalId>,
        [from, to]: [&Expr; 2],
        inclusive: bool,
        body: &Block,
    ) {
        let counter = self.take(1);
        let from = self.value(from, Some(counter));
        self.put(&from, counter);
        // The end stays as it is while the loop runs.
        let (mark, to) = (self.routine.top, self.value(to, None));
        let to = if let Val::Known(_) = to { to } else { self.own_register(&to, mark) };
        local.into_iter().for_each(|local| self.declare(local, Val::Register(counter), false));
        let runs = from.known_number().zip(to.known_number()).is_some_and(|(from, to)| from < to);
        self.count(counter, runs, inclusive, |_| to.clone(), |this, end| this.lap(body, end));
    }

    /// Counts by 1 from what is in `counter`, and asks `to` for the end before each lap. `runs` if there is surely one.
    fn count(
        &mut self,
        counter: Register,
        runs: bool,
        inclusive: bool,
        to: impl Fn(&mut Self) -> Val,
        lap: impl FnOnce(&mut Self, Label),
    ) {
        let (end, marks) = (self.label(), (self.routine.top, self.routine.stack_top));
        if !runs {
            let limit = to(self);
            let (a, b) = (self.operand(&limit), counter);
            self.jump_with(
                if inclusive {
                    Op::JumpIfLess { a, b, target: 0 }
                } else {
                    Op::JumpIfAtMost { a, b, target: 0 }
                },
                end,
            );
            self.routine.top = marks.0;
        }
        let target = self.here();
        lap(self, end);
        (self.routine.top, self.routine.stack_top) = marks;
        let limit = to(self);
        let (a, one, b) = (counter, self.operand(&Val::number(1.0)), self.operand(&limit));
        self.emit(Op::Add { to: a, a, b: one });
        self.emit(if inclusive {
            Op::JumpIfAtMost { a, b, target }
        } else {
            Op::JumpIfLess { a, b, target }
        });
        self.bind(end);
        self.routine.top = marks.0;
    }

    /// Goes through the indices of an array, a list, a map or a text, as long as it is at each lap. The counter stays taken.
    pub(super) fn each_index(
        &mut self,
        (all, ty): (Place, Ty),
        lap: impl FnOnce(&mut Self, Register, Label),
    ) -> Register {
        let (counter, is_array) = (self.take(1), matches!(self.types.data(ty), Some(Data::Array(..))));
        self.put(&Val::number(0.0), counter);
        self.count(
            counter,
            is_array,
            false,
            |this| this.length(all, ty),
            |this, end| lap(this, counter, end),
        );
        counter
    }

    /// An item of one word is read, and a longer one is that item itself.
    pub(super) fn item(&mut self, (all, ty): (Place, Ty), index: &Val) -> Val {
        let mark = self.routine.top;
        if self.types.data(ty).is_some_and(|data| data.item().is_data()) {
            return Val::Data(self.item_place(all, ty, index, mark));
        }
        let slot = self.item_slot(all, ty, index);
        self.load(&slot, mark, None)
    }

    pub(super) fn each_loop(
        &mut self,
        index: Option<LocalId>,
        item: Option<LocalId>,
        of: &Expr,
        body: &Block,
    ) {
        let all = (self.place(of, Access::Read), of.ty);
        self.each_index(all, |this, counter, end| {
            let counter = Val::Register(counter);
            let vals = match this.types.data(of.ty) {
                Some(Data::Map(key, value, _)) => {
                    let entry = this.item_place(all.0, all.1, &counter, this.routine.top);
                    let at_value = entry.plus(this.types.size(key));
                    // The key is copied, so that the loop can still name an entry that it has removed.
                    let key = this.read(entry, key, None);
                    [
                        key,
                        if value.is_data() { Val::Data(at_value) } else { this.read(at_value, value, None) },
                    ]
                }
                Some(Data::Text(_)) => {
                    let (code, letter) = (this.item(all, &counter), this.room_for(2));
                    this.store_letter(&code, letter);
                    [counter, Val::Data(letter)]
                }
                _ => [counter.clone(), this.item(all, &counter)],
            };
            for (local, val) in [index, item].into_iter().zip(vals) {
                local.into_iter().for_each(|local| this.declare(local, val.clone(), false));
            }
            this.lap(body, end);
        });
    }

    /// `for e in all(…)` and `for e in within(…)`.
    pub(super) fn search(&mut self, entity: LocalId, arguments: &Arguments, body: &Block) {
        // The order of the registers of `Op::Next`.
        let first = self.take(5);
        let [cursor, tags, centre, radius] = [1, 2, 3, 4].map(|at| first + at);
        arguments.iter().for_each(|(at, argument)| self.evaluate_into(argument, tags + *at as Register));
        self.put(&Val::number(0.0), cursor);
        if arguments.len() == 1 {
            self.put(&Val::number(-1.0), radius);
        } else {
            if arguments.len() == 2 {
                self.own_position(centre);
            }
            // A negative radius would mean no limit.
            self.emit(Op::Copy { to: first, a: radius });
            self.emit(Op::Call { to: radius, native: Native::Max, first });
        }
        let (target, end) = (self.here(), self.label());
        self.jump_with(Op::Next { first, target: 0 }, end);
        self.declare(entity, Val::Register(first), false);
        self.lap(body, end);
        self.emit(Op::Jump { target });
        self.bind(end);
    }

    /// `for e in overlap_circle(…)` and its like.
    pub(super) fn overlaps(&mut self, entity: LocalId, step: Native, arguments: &Arguments, body: &Block) {
        // The arguments, and then the entity, which is also the last argument. Then two for testing it.
        let first = self.take(arguments.len() + 3);
        let [found, nobody, is_over] =
            [0, 1, 2].map(|at| first.wrapping_add(arguments.len() as Register + at));
        for (at, argument) in arguments {
            self.evaluate_into(argument, first.wrapping_add(*at as Register));
        }
        [found, nobody].into_iter().for_each(|to| self.put(&Val::NOTHING, to));
        let (target, end) = (self.here(), self.label());
        self.emit(Op::Call { to: found, native: step, first });
        self.emit(Op::EqualEntities { to: is_over, a: found, b: nobody });
        self.jump_with(Op::JumpIf { a: is_over, target: 0 }, end);
        self.declare(entity, Val::Register(found), false);
        self.lap(body, end);
        self.emit(Op::Jump { target });
        self.bind(end);
    }

    /// The entity's position, or in a scene's script the centre of the view.
    fn own_position(&mut self, to: Register) {
        let (is_scene, end, mark) = (self.label(), self.label(), self.routine.top);
        self.evaluate_into(&Expr::new(Kind::Me, Ty::Entity, self.frame.site), to);
        let nobody = self.operand(&Val::NOTHING);
        self.emit(Op::EqualEntities { to, a: to, b: nobody });
        self.jump_with(Op::JumpIf { a: to, target: 0 }, is_scene);
        self.load(&Slot::Property { of: None, property: Property::Position }, mark, Some(to));
        self.jump(end);
        self.bind(is_scene);
        self.emit(Op::Call { to, native: Native::ViewCenter, first: 0 });
        self.bind(end);
    }
}
