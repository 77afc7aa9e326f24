//! Calls of the engine's functions and of a script's own.

use tickloft_shared::bytecode::{self as code, Inlined, Native, Op, Register, Space, Type};

use super::places::{Access, Place};
use super::routine::Routine;
use super::symbols::statement_reads;
use super::{DEEPEST, Emitter, Frame, Outlet, Val};
use crate::flaw::Span;
use crate::typed::{Arguments, Expr, Function, FunctionId, Kind};
use crate::types::Data;

/// A function of up to this many expressions and statements costs less as a copy than as a call.
const SMALL: usize = 48;
/// Once a script has this many instructions, only what must be is inlined.
const CROWDED: usize = code::MAX_CODE / 2;

impl<'a> Emitter<'a> {
    pub(super) fn native(&mut self, native: Native, arguments: &Arguments, to: Option<Register>) -> Val {
        let (signature, mark) = (native.signature(), self.routine.top);
        let was_logged = std::mem::take(&mut self.frame.is_logged);
        // A lone argument is read where it lies.
        let window = (arguments.len() != 1).then(|| self.take(arguments.len()));
        let mut vals = vec![Val::NOTHING; arguments.len()];
        for (at, argument) in arguments {
            vals[*at] = match (signature.parameters[*at].ty, &argument.kind) {
                (Type::Template, _) if native == Native::Log => self.logged_template(argument),
                (Type::Template, Kind::Format(pieces, _)) => self.template(pieces),
                (Type::List(_), _) if Native::DRAWING.contains(&native) => {
                    self.list_argument(argument, Access::Read)
                }
                (Type::List(_), _) => self.list_argument(argument, Access::Write),
                _ => self.value(argument, window.map(|first| first.wrapping_add(*at as Register))),
            };
        }
        self.frame.is_logged = was_logged;
        self.note_native(native, &vals);
        let first = window.unwrap_or_else(|| self.operand(&vals[0]));
        for ((val, parameter), at) in vals.iter().zip(signature.parameters).zip(0..) {
            let a = first.wrapping_add(at);
            if window.is_some() {
                self.put(val, a);
            }
            // A constant that is written in the call has had its warning at bake.
            let is_doubtful = match val.known_number() {
                Some(number) => parameter.is_changed_by_range(number) && self.frame.exit.is_some(),
                None => parameter.is_changed_by_range(f64::MAX) || parameter.is_changed_by_range(f64::MIN),
            };
            if is_doubtful && signature.group != "Maths" {
                self.emit(Op::CheckRange { a, native, parameter: at });
            }
        }
        if signature.result.is_none() {
            self.emit(Op::Call { to: 0, native, first });
            return Val::NOTHING;
        }
        self.compute(mark, to, |to| Op::Call { to, native, first })
    }

    /// What the bake needs to know of a call, to size what it uses.
    pub(super) fn note_native(&mut self, native: Native, arguments: &[Val]) {
        match (native, arguments) {
            _ if !self.routine.live => {}
            (Native::Zoom, [to, ..]) => self.draft.program.zooms.push(to.known_number().map(|to| to as f32)),
            (Native::SetField | Native::TweenField, [Val::Known(field), .., who]) => {
                let field = field.constant().names().pop().map(|(_, name)| name);
                self.draft.writes.push((native, field, matches!(who, Val::Me)));
            }
            (Native::AddTag | Native::RemoveTag | Native::Attach, [.., who]) => {
                self.draft.writes.push((native, None, matches!(who, Val::Me)));
            }
            _ => {}
        }
    }

    /// The list's address, with its capacity.
    fn list_argument(&mut self, list: &Expr, access: Access) -> Val {
        let (mark, place) = (self.routine.top, self.place(list, access));
        let (a, layout) = (self.address(place), self.layout_of(list.ty));
        self.compute(mark, None, |to| Op::ListAddress { to, a, layout })
    }

    /// A result of several words needs an outlet.
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        arguments: &Arguments,
        span: Span,
        outlet: Option<Outlet>,
    ) -> Val {
        let (function, mark) = (&self.checked.functions[id.0], self.routine.top);
        let was_logged = std::mem::take(&mut self.frame.is_logged);
        let mut vals = vec![Val::NOTHING; function.parameters.len()];
        for (at, argument) in arguments {
            vals[*at] =
                self.argument(argument, function.body.locals.get(*at).is_some_and(|it| it.is_written));
        }
        self.frame.is_logged = was_logged;
        if self.should_inline(function, &vals) {
            return self.inline(function, vals, span, outlet);
        }
        for (val, &ty) in vals.iter_mut().zip(&function.parameters) {
            if let (Val::Known(known), true) = (&val, ty.is_data()) {
                *val = Val::Data(self.known_place(known, ty));
            }
        }
        vals.extend(if let Some(Outlet::Data(to)) = outlet { Some(Val::Data(to)) } else { None });
        let first = self.in_a_row(&vals);
        if !self.routine.live {
            return Val::NOTHING;
        }
        let place = self.called.iter().position(|(known, _)| *known == id).unwrap_or_else(|| {
            self.called.push((id, Vec::new()));
            self.called.len() - 1
        });
        self.called[place].1.push(self.routine.function);
        let to = self.result(mark, if let Some(Outlet::Register(to)) = outlet { Some(to) } else { None });
        self.emit_at(Op::Invoke { to, function: place as u16, first }, span);
        Val::Register(to)
    }

    /// What a function may change is copied, unless it is data that is handed over as itself.
    fn argument(&mut self, argument: &Expr, is_written: bool) -> Val {
        let mark = self.routine.top;
        match self.fold(argument) {
            Some(known) if !is_written => Val::Known(known),
            _ if !argument.ty.is_data() => {
                let val = self.value(argument, None);
                if is_written { self.own_register(&val, mark) } else { val }
            }
            Some(_) => Val::Data(self.on_stack(argument)),
            None if matches!(self.types.data(argument.ty), Some(Data::Text(_))) => {
                Val::Data(self.on_stack(argument))
            }
            None => match self.place(argument, Access::Read) {
                place if is_written && place.space() == Some(Space::Constants) => {
                    self.read(place, argument.ty, None)
                }
                place => Val::Data(place),
            },
        }
    }

    fn should_inline(&self, function: &Function, arguments: &[Val]) -> bool {
        let effects = &function.body.effects;
        let is_steered = effects.names_assets && arguments.iter().any(|val| matches!(val, Val::Known(_)));
        let has_room =
            self.draft.program.code.len() < CROWDED && self.depth < DEEPEST / 2 && self.routine.top < 128;
        !function.is_recursive && (effects.waits || (has_room && (effects.size <= SMALL || is_steered)))
    }

    fn inline(
        &mut self,
        function: &'a Function,
        arguments: Vec<Val>,
        span: Span,
        outlet: Option<Outlet>,
    ) -> Val {
        let (first, called_at) = (self.draft.program.code.len() as u16, self.line(span));
        let mut frame = Frame { exit: Some(self.label()), ..Frame::new(&function.body, function.name.span) };
        frame.locals.iter_mut().zip(arguments).for_each(|(local, val)| *local = val);
        let to = if let Some(Outlet::Register(to)) = outlet { Some(to) } else { None };
        self.notes.nesting += 1;
        let result = self.in_frame(frame, |this| this.scoped(|this| this.inlined_body(function, to, outlet)));
        self.notes.nesting -= 1;
        let code = first..self.draft.program.code.len() as u16;
        self.draft.program.inlined.extend((!code.is_empty()).then(|| Inlined {
            code,
            function: function.name.text.clone(),
            called_at,
        }));
        result
    }

    fn inlined_body(&mut self, function: &Function, to: Option<Register>, outlet: Option<Outlet>) -> Val {
        self.declare_parameters(function.parameters.len());
        match function.only_result() {
            Some(only) if !only.ty.is_data() => {
                let statement = &function.body.block[0];
                self.frame.site = statement.span;
                self.noted((statement.span, true), statement_reads(&statement.kind), |this| {
                    this.value(only, to)
                })
            }
            _ => {
                let register =
                    function.result.filter(|ty| !ty.is_data()).map(|_| self.result(self.routine.top, to));
                self.frame.result = register.map(Outlet::Register).or(outlet);
                self.block(&function.body.block);
                self.frame.exit.into_iter().for_each(|exit| self.bind(exit));
                register.map_or(Val::NOTHING, Val::Register)
            }
        }
    }

    /// Writes a function that is called. Its arguments arrive in its first registers, and after them the address for a
    /// result of several words.
    pub(super) fn function(&mut self, place: usize) {
        let function = &self.checked.functions[self.called[place].0.0];
        let mut frame = Frame::new(&function.body, function.name.span);
        for ((local, ty), at) in frame.locals.iter_mut().zip(&function.parameters).zip(0..=Register::MAX) {
            *local = if ty.is_data() { Val::Data(Place::behind(at, None)) } else { Val::Register(at) };
        }
        let count = function.parameters.len();
        frame.result = function
            .result
            .filter(|ty| ty.is_data())
            .map(|_| Outlet::Data(Place::behind(count as Register, None)));
        let (first, parameters) =
            (self.draft.program.code.len(), count + usize::from(frame.result.is_some()));
        self.routine = Routine::starting_at(parameters, Some(place));
        self.routine.live = self.fuel > 0;
        self.here();
        self.in_frame(frame, |this| {
            this.scoped(|this| {
                this.declare_parameters(count);
                this.block(&function.body.block);
                this.end_routine(&Val::Register(0));
            })
        });
        self.shorten_jumps(first);
        let Routine { registers, frame, constants, .. } = std::mem::take(&mut self.routine);
        self.draft.functions.push(constants);
        let (name, code) = (function.name.text.clone(), first as u16..self.draft.program.code.len() as u16);
        let (parameters, registers) = (parameters as u8, registers as u8);
        self.draft.program.functions.push(code::Function {
            name,
            code,
            parameters,
            registers,
            frame,
            ..code::Function::default()
        });
    }
}
