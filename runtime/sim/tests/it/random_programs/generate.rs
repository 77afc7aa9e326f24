//! Makes well-typed programs that never fault. No list is ever empty, and every index is wrapped.

use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;

use super::program::{Expr, Function, Place, Program, Statement, Step, Type};

const TYPES: [Type; 7] =
    [Type::Number, Type::Pair, Type::Numbers, Type::Pairs, Type::Grid, Type::Table, Type::Text];

struct Generator<'r> {
    rng: &'r mut TestRng,
    /// What is in scope, and whether it can be assigned to.
    variables: Vec<(String, Type, bool)>,
    /// The functions that can be called, each with its parameters, its result and whether it may wait.
    functions: Vec<(Vec<Type>, Type, bool)>,
    /// The function that is being made, if it calls itself.
    recursive: Option<usize>,
    may_wait: bool,
    result: Option<Type>,
    loops: u32,
    /// What is being made stands twice in the text, or is worked out for each item, so it calls nothing.
    is_pure: bool,
}

pub fn program(rng: &mut TestRng) -> Program {
    let (variables, functions) = Default::default();
    let mut it = Generator {
        rng,
        variables,
        functions,
        recursive: None,
        may_wait: false,
        result: None,
        loops: 0,
        is_pure: false,
    };
    let types = TYPES.into_iter().chain([Type::Number, Type::Numbers]).enumerate();
    let variables: Vec<_> = types
        .map(|(at, ty)| (it.one_of(&["var", "scene var", "run var", "save var"]), format!("g{at}"), ty))
        .collect();
    it.variables = variables.iter().map(|(_, name, ty)| (name.clone(), *ty, true)).collect();
    let functions = (0..4).map(|at| it.function(at)).collect();
    (it.recursive, it.may_wait, it.result) = (None, true, None);
    Program { variables, functions, body: it.block(12, 2) }
}

impl Generator<'_> {
    fn one_of<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.rng.random_range(0..all.len())].clone()
    }

    fn function(&mut self, at: usize) -> Function {
        let (outer, is_recursive) = (self.variables.len(), self.rng.random_bool(0.3));
        let more: Vec<_> =
            (0..self.rng.random_range(0..3)).map(|nth| (format!("p{nth}"), self.one_of(&TYPES))).collect();
        let parameters = [vec![("depth".to_owned(), Type::Number)], more].concat();
        self.variables.extend(parameters.iter().map(|(name, ty)| (name.clone(), *ty, name != "depth")));
        let result = self.one_of(&[Type::Number, Type::Number, Type::Pair, Type::Numbers]);
        (self.may_wait, self.result, self.recursive) =
            (!is_recursive && self.rng.random_bool(0.3), Some(result), None);
        let signature: (Vec<_>, _, _) =
            (parameters.iter().map(|(_, ty)| *ty).collect(), result, self.may_wait);
        let is_done = Expr::Binary("<", Box::new([self.read("depth"), Expr::Number(1)]));
        let mut body = Vec::from_iter(
            is_recursive
                .then(|| Statement::If(is_done, vec![Statement::Return(self.expr(result, 0))], Vec::new())),
        );
        if is_recursive {
            self.recursive = Some(at);
            self.functions.push(signature.clone());
        }
        let len = self.one_of(&[0, 1, 4]);
        body.extend(self.block(len, 1));
        body.push(Statement::Return(self.expr(result, 2)));
        self.functions.extend((!is_recursive).then_some(signature));
        self.variables.truncate(outer);
        Function { parameters, result, body }
    }

    fn read(&self, variable: &str) -> Expr {
        Expr::Read(Place { variable: variable.into(), steps: Vec::new() })
    }

    fn pure(&mut self) -> Expr {
        let (outer, depth) = (std::mem::replace(&mut self.is_pure, true), self.rng.random_range(0..8) / 7);
        let expr = if outer { self.plain_number() } else { self.expr(Type::Number, depth) };
        self.is_pure = outer;
        expr
    }

    fn plain_number(&mut self) -> Expr {
        match self.rng.random_bool(0.5) {
            true => Expr::Number(self.rng.random_range(-3..9)),
            false => Expr::Read(self.variable(Type::Number, false)),
        }
    }

    fn variable(&mut self, ty: Type, writes: bool) -> Place {
        let fits =
            self.variables.iter().filter(|(_, own, is_writable)| *own == ty && (*is_writable || !writes));
        let names: Vec<_> = fits.map(|(name, ..)| name.clone()).collect();
        Place { variable: self.one_of(&names), steps: Vec::new() }
    }

    /// Only with `adds` does it go through a map, whose key is then added.
    fn place(&mut self, ty: Type, writes: bool, adds: bool) -> Place {
        let within = |this: &mut Self, owner, adds, step: fn(&mut Self) -> Step| {
            let mut place = this.place(owner, writes, adds);
            place.steps.push(step(this));
            place
        };
        match (ty, self.rng.random_range(0..6)) {
            (Type::Number, 0 | 1) => {
                within(self, Type::Pair, adds, |this| Step::Field(this.rng.random_range(0..2)))
            }
            (Type::Number, 2) => within(self, Type::Numbers, false, |this| Step::Item(this.pure())),
            (Type::Number, 3) => {
                let mut row = within(self, Type::Grid, false, |this| Step::Item(this.pure()));
                row.steps.push(Step::Item(self.pure()));
                row
            }
            (Type::Numbers, 0 | 1) => within(self, Type::Pair, adds, |_| Step::Field(2)),
            (Type::Pair, 0 | 1) => within(self, Type::Pairs, false, |this| Step::Item(this.pure())),
            (Type::Pair, 2 | 3) if adds => within(self, Type::Table, false, |this| Step::Key(this.pure())),
            _ => self.variable(ty, writes),
        }
    }

    fn call(&mut self, result: Option<Type>, depth: u32) -> Option<Expr> {
        let fits = |at: &usize| {
            result.is_none_or(|ty| ty == self.functions[*at].1) && (self.may_wait || !self.functions[*at].2)
        };
        let callable: Vec<_> = (0..self.functions.len()).filter(fits).collect();
        let function = (!callable.is_empty() && !self.is_pure).then(|| self.one_of(&callable))?;
        let deeper = match self.recursive == Some(function) {
            true => Expr::OneLess(Place { variable: "depth".into(), steps: Vec::new() }),
            false => Expr::Number(self.rng.random_range(0..3)),
        };
        // Data is handed over as itself, so it is a whole variable, which nothing moves.
        let arguments = self.functions[function].0.clone().into_iter().skip(1).map(|ty| match ty {
            Type::Number => self.expr(ty, depth),
            _ => Expr::Read(self.variable(ty, true)),
        });
        Some(Expr::Call(function, [deeper].into_iter().chain(arguments).collect()))
    }

    fn numbers<const N: usize>(&mut self, depth: u32) -> Box<[Expr; N]> {
        Box::new([(); N].map(|()| self.expr(Type::Number, depth)))
    }

    fn expr(&mut self, ty: Type, depth: u32) -> Expr {
        let Some(depth) = depth.checked_sub(1) else {
            return if ty == Type::Number && self.rng.random_bool(0.6) {
                self.plain_number()
            } else {
                Expr::Read(self.place(ty, false, false))
            };
        };
        let number = |this: &mut Self| Box::new(this.expr(Type::Number, depth));
        match (ty, self.rng.random_range(0..16)) {
            (_, 0..=2) if let Some(call) = self.call(Some(ty), depth) => call,
            (Type::Number | Type::Pair, 3) => Expr::If(Box::new([
                self.expr(Type::Number, depth),
                self.expr(ty, depth),
                self.expr(ty, depth),
            ])),
            (Type::Number, 4..10) => {
                let sign = self.one_of(&["+", "-", "*", "&", "|", "^", "and", "or", "<", ">=", "==", "!="]);
                Expr::Binary(sign, self.numbers(depth))
            }
            (Type::Number, 10) => Expr::Negate(number(self)),
            (Type::Number, 11) => {
                let ty = self.one_of(&[Type::Numbers, Type::Pairs, Type::Table, Type::Text]);
                Expr::Length(self.place(ty, false, false))
            }
            (Type::Number, 12) => Expr::Find(self.place(Type::Numbers, false, false), number(self)),
            (Type::Number, 13) => {
                Expr::CountAbove(self.place(Type::Numbers, false, false), Box::new(self.plain_number()))
            }
            (Type::Number, 14) => {
                let ty = self.one_of(&TYPES[1..]);
                Expr::Compare(ty, Box::new([(); 2].map(|()| self.place(ty, false, false))))
            }
            (Type::Pair, 4..7) => Expr::Get(self.variable(Type::Table, false), number(self)),
            (Type::Pair, 7..12) => Expr::Pair(self.numbers(depth)),
            (Type::Numbers | Type::Pairs, 4..10) => {
                let item = if ty == Type::Pairs { Type::Pair } else { Type::Number };
                Expr::Items((0..self.rng.random_range(1..4)).map(|_| self.expr(item, depth)).collect())
            }
            (Type::Grid, 4..10) => Expr::Grid(number(self)),
            (Type::Text, 4..14) => Expr::Digits(number(self)),
            _ => self.expr(ty, 0),
        }
    }

    fn block(&mut self, len: u32, depth: u32) -> Vec<Statement> {
        let outer = self.variables.len();
        let block = (0..len).map(|_| self.statement(depth)).collect();
        self.variables.truncate(outer);
        block
    }

    fn body(&mut self, name: &str, depth: u32) -> Vec<Statement> {
        self.variables.push((name.to_owned(), Type::Number, false));
        self.loops += 1;
        let body = self.block(3, depth - 1);
        self.loops -= 1;
        self.variables.pop();
        body
    }

    fn statement(&mut self, depth: u32) -> Statement {
        let (name, ty) = (format!("v{}", self.variables.len()), self.one_of(&TYPES));
        let (list, item) = self.one_of(&[(Type::Numbers, Type::Number), (Type::Pairs, Type::Pair)]);
        let only_if = |this: &mut Self, statement| {
            Statement::If(this.expr(Type::Number, 1), vec![statement], Vec::new())
        };
        match self.rng.random_range(0..26) {
            0..3 => {
                let value = self.expr(ty, 2);
                self.variables.push((name.clone(), ty, true));
                Statement::Let(name, ty, value)
            }
            3..6 => Statement::Assign(self.place(ty, true, true), "=", self.expr(ty, 2)),
            6 => Statement::Assign(self.place(Type::Text, true, false), "+=", self.expr(Type::Text, 1)),
            7 | 8 if let Some(call) = self.call(None, 1) => Statement::Call(call),
            9 => Statement::Insert(self.place(list, true, true), None, self.expr(item, 2)),
            10 => Statement::Insert(
                self.place(list, true, false),
                Some(self.expr(Type::Number, 1)),
                self.expr(item, 1),
            ),
            11 => Statement::RemoveAt(self.place(list, true, false), self.pure()),
            12 => Statement::RemoveKey(self.variable(Type::Table, true), self.expr(Type::Number, 1)),
            13 => Statement::Sort(
                self.place(list, true, false),
                (list == Type::Pairs).then_some(3),
                self.rng.random(),
            ),
            14 if self.rng.random() => Statement::Reverse(self.place(list, true, false)),
            14 => Statement::Raise(self.variable(Type::Pairs, true), self.rng.random_range(1..4)),
            15 | 16 if depth > 0 => {
                Statement::If(self.expr(Type::Number, 2), self.block(2, depth - 1), self.block(1, depth - 1))
            }
            17 if depth > 0 => Statement::Match(
                self.expr(Type::Number, 1),
                (0..2).map(|_| self.block(2, depth - 1)).collect(),
            ),
            18 if depth > 0 => {
                Statement::Count(name.clone(), self.expr(Type::Number, 1), self.body(&name, depth))
            }
            19 if depth > 0 => {
                let all = self.one_of(&[Type::Numbers, Type::Table]);
                Statement::Each(name.clone(), self.variable(all, false), self.body(&name, depth))
            }
            20 if self.loops > 0 => {
                let leave = if self.rng.random() { Statement::Break } else { Statement::Continue };
                only_if(self, leave)
            }
            21 if let Some(result) = self.result => {
                let leave = Statement::Return(self.expr(result, 1));
                only_if(self, leave)
            }
            20..23 if self.may_wait => Statement::Wait,
            _ => Statement::Assign(
                self.place(Type::Number, true, true),
                self.one_of(&["=", "+=", "-="]),
                self.expr(Type::Number, 3),
            ),
        }
    }
}
