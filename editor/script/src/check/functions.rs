//! A script's own functions: their calls, and their bodies.

use std::collections::{HashMap, VecDeque};

use super::calls::Formal;
use super::{Checker, DEEPEST, Frame, LocalFacts};
use crate::flaw::Flaw;
use crate::syntax::tree::{self, Binding, Call, Do};
use crate::typed::{Body, Expr, Function, FunctionId, Kind, Root};
use crate::types::{ANY, Data, Ty};

/// How many times one function can be checked for other lengths.
const MOST_INSTANCES: usize = 256;

/// A function by its file and the byte at which its name starts.
type Key = (usize, usize);

/// Which functions have been checked with which types.
#[derive(Default)]
pub struct Instances<'a> {
    parameters: HashMap<Key, Vec<Ty>>,
    /// With whether the lengths are stand-ins.
    known: HashMap<Key, Vec<(FunctionId, bool)>>,
    /// Their bodies are checked in turn, and not at their calls, so a long chain of calls needs no deep recursion.
    waiting: VecDeque<(FunctionId, Frame<'a>)>,
}

impl<'a> Checker<'a> {
    /// A parameter with no type has that of its default.
    fn parameter_types(&mut self, file: usize, function: &tree::Function) -> Vec<Ty> {
        let key = (file, function.name.span.start);
        if let Some(types) = self.instances.parameters.get(&key) {
            return types.clone();
        }
        let type_of = |this: &mut Self, parameter: &Binding| match (&parameter.ty, &parameter.value) {
            (Some(name), _) => this.open_type(name),
            (None, default) => {
                let ty = default.as_ref().map_or(Ty::Wrong, |default| this.value(default, None).ty);
                if let Some(Data::Array(item, _)) = this.types.data(ty) {
                    this.types.intern(Data::Array(item, ANY))
                } else {
                    ty
                }
            }
        };
        let frame = Frame { file, ..Frame::default() };
        let (types, _) = self
            .in_frame(frame, |this| Vec::from_iter(function.parameters.iter().map(|it| type_of(this, it))));
        self.instances.parameters.insert(key, types.clone());
        types
    }

    /// Whether a function is meant, and not the method that has its name.
    pub(super) fn takes_first(
        &mut self,
        file: usize,
        function: &tree::Function,
        first: Option<&Expr>,
    ) -> bool {
        let Some(first) = first.filter(|first| first.ty.is_data()) else { return true };
        let is_own = self.frame.function.is_some_and(|own| std::ptr::eq(own, function));
        let types = self.parameter_types(file, function);
        // Within `fn shuffle(deck: list<Card>)`, `deck.shuffle()` is the list's own.
        !(is_own && types.len() == 1) && types.iter().any(|&ty| self.types.accepts(ty, first.ty))
    }

    pub(super) fn call_function(
        &mut self,
        call: &Call,
        file: usize,
        function: &'a tree::Function,
        mut first: Option<Expr>,
    ) -> Expr {
        let (parameters, span) = (&function.parameters, call.name.span);
        self.refer_to_function(call, file, function);
        let formal = |it: &'a Binding| Formal { name: &it.name.text, is_optional: it.value.is_some() };
        let Some(given) = self.match_arguments(call, &Vec::from_iter(parameters.iter().map(formal))) else {
            return Expr::wrong(span);
        };
        let mut types = self.parameter_types(file, function);
        let mut arguments: Vec<_> =
            given.iter().map(|&(at, expr)| (at, self.argument(expr, types[at], &mut first))).collect();
        for (at, parameter) in
            parameters.iter().enumerate().filter(|(at, _)| given.iter().all(|(taken, _)| taken != at))
        {
            let Some(default) = &parameter.value else { continue };
            let default = self.in_file(file, |this| this.typed(default, types[at]));
            arguments.push((at, default.wrapped(span, |default| Kind::InFile(file, default))));
        }
        arguments.iter().for_each(|(at, argument)| types[*at] = argument.ty);
        if types.contains(&Ty::Wrong) {
            return Expr::wrong(span);
        }
        let Some(id) = self.instance(file, function, types, self.frame.is_trial) else {
            let flaw = Flaw::new(
                span,
                format!("`{}` is called with more than {MOST_INSTANCES} lengths", call.name.text),
            );
            return self.report(flaw.help("pass a list, whose length can change"));
        };
        for (at, argument) in arguments.iter().filter(|(_, it)| it.ty.is_data()) {
            self.lend(argument, id, *at);
        }
        self.note_call(id, span);
        // What follows a call of a function that never comes back does not run.
        let last = function.body.block.last().map(|last| &last.kind);
        self.frame.is_dead |= function.body.block.len() == 1 && matches!(last, Some(Do::Go(_)));
        Expr::new(Kind::Call(id, arguments), self.functions[id.0].result.unwrap_or(Ty::Nothing), span)
    }

    fn instance(
        &mut self,
        file: usize,
        function: &'a tree::Function,
        parameters: Vec<Ty>,
        is_trial: bool,
    ) -> Option<FunctionId> {
        let is_generic = self.parameter_types(file, function).iter().any(|&ty| self.is_open(ty));
        let (key, is_trial) = ((file, function.name.span.start), is_trial && is_generic);
        let known = self.instances.known.entry(key).or_default();
        if let Some(&(id, _)) = known
            .iter()
            .find(|(id, trial)| *trial == is_trial && self.functions[id.0].parameters == parameters)
        {
            return Some(id);
        } else if known.len() > MOST_INSTANCES {
            return None;
        }
        let id = FunctionId(self.functions.len());
        known.push((id, is_trial));
        let (name, body) = (function.name.clone(), Body { file, ..Body::default() });
        self.functions.push(Function { name, parameters, result: None, body, is_recursive: false });
        let frame = Frame { file, function: Some(function), is_generic, is_trial, ..Frame::default() };
        let (result, frame) =
            self.in_frame(frame, |this| function.result.as_ref().map(|name| this.sized_type(name)));
        self.functions[id.0].result = result;
        let frame = Frame { result, assigned: Some(&function.body.assigned), ..frame };
        // One that is only a `return` can be worked out at bake, so its caller may need it now.
        match &function.body.block[..] {
            [tree::Statement { kind: Do::Return(_), .. }] if self.depth < DEEPEST / 4 => {
                self.function_body(id, frame)
            }
            _ => self.instances.waiting.push_back((id, frame)),
        }
        Some(id)
    }

    /// Checks the functions of a file, with stand-ins for the lengths that they leave out, and all that are waiting.
    pub(super) fn check_functions(&mut self, file: usize) {
        for function in &self.units[file].tree.functions {
            self.distinct(function.parameters.iter().map(|parameter| &parameter.name));
            let types = self.parameter_types(file, function);
            for (parameter, &ty) in function.parameters.iter().zip(&types) {
                parameter.value.iter().for_each(|default| _ = self.typed(default, ty));
            }
            let types = types.into_iter().map(|ty| self.stand_in(ty)).collect();
            self.instance(file, function, types, true);
        }
        while let Some((id, frame)) = self.instances.waiting.pop_front() {
            self.function_body(id, frame);
        }
    }

    fn stand_in(&mut self, ty: Ty) -> Ty {
        let data = match self.types.data(ty) {
            Some(Data::Array(item, len)) => Data::Array(self.stand_in(item), len.max(1)),
            Some(Data::List(item, capacity)) => Data::List(self.stand_in(item), capacity.max(1)),
            Some(Data::Map(key, value, capacity)) => {
                Data::Map(self.stand_in(key), self.stand_in(value), capacity.max(1))
            }
            _ => return ty,
        };
        self.types.intern(data)
    }

    fn function_body(&mut self, id: FunctionId, frame: Frame<'a>) {
        let Some(function) = frame.function else { return };
        let (block, frame) = self.in_frame(frame, |this| {
            for (at, (parameter, ty)) in
                function.parameters.iter().zip(this.functions[id.0].parameters.clone()).enumerate()
            {
                let place = Some((Root::Parameter(id, at), Vec::new()));
                this.add_local(&parameter.name, ty, LocalFacts { place, ..LocalFacts::default() });
            }
            let block = this.block(&function.body.block);
            if let Some(ty) = this.frame.result.filter(|&ty| !this.frame.is_dead && ty != Ty::Wrong) {
                let message =
                    format!("`{}` can end without returning {}", function.name.text, this.types.a(ty));
                this.report(Flaw::new(function.name.span, message).help("end it with `return`"));
            }
            block
        });
        let changed =
            frame.locals.iter().take(function.parameters.len()).enumerate().filter(|(_, it)| it.1.is_changed);
        self.later.changed_parameters.extend(changed.map(|(at, _)| (id, at)));
        self.later.own_names.insert(id, frame.own_names.clone());
        self.functions[id.0].body = frame.into_body(block);
    }
}

impl Frame<'_> {
    pub(super) fn into_body(self, block: crate::typed::Block) -> Body {
        let locals = self.locals.into_iter().map(|(local, _)| local).collect();
        Body { file: self.file, locals, block, effects: self.effects }
    }
}
