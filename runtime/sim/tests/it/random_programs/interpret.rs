//! What a program means, as the manual says it, with Rust's own collections.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::program::{CAPACITY, Expr, FIELDS, LETTERS, Place, Program, SIDE, Statement, Step, Type};

/// Beyond these, a program is left out.
const MOST_STEPS: u32 = 20_000;
const MOST_WAITS: u32 = 30;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Number(i64),
    Pair(Vec<Value>),
    List(Vec<Value>),
    Array(Vec<Value>),
    Map(BTreeMap<i64, Value>),
    Text(String),
}

use Value::{Array, List, Map, Number, Pair, Text};

impl Value {
    fn start(ty: Type) -> Self {
        match ty {
            Type::Number => Number(0),
            Type::Pair => Pair(vec![Number(0), Number(2), Self::start(Type::Numbers)]),
            Type::Numbers => List(vec![Number(1)]),
            Type::Pairs => List(vec![Self::start(Type::Pair)]),
            Type::Grid => Self::grid(Number(0)),
            Type::Table => Map(BTreeMap::new()),
            Type::Text => Text(String::new()),
        }
    }

    fn grid(item: Self) -> Self {
        Array(vec![Array(vec![item; SIDE as usize]); SIDE as usize])
    }

    fn number(&self) -> i64 {
        if let Number(number) = self { *number } else { unreachable!() }
    }

    fn parts(&mut self) -> &mut Vec<Self> {
        if let Pair(parts) | List(parts) | Array(parts) = self { parts } else { unreachable!() }
    }

    fn map(&mut self) -> &mut BTreeMap<i64, Self> {
        if let Map(map) = self { map } else { unreachable!() }
    }

    fn shown(&self) -> String {
        let joined = |all: Vec<String>| all.join(", ");
        match self {
            Number(number) => number.to_string(),
            Text(text) => text.clone(),
            Pair(parts) => format!(
                "Pair({})",
                joined(
                    FIELDS.iter().zip(parts).map(|(name, it)| format!("{name}: {}", it.shown())).collect()
                )
            ),
            List(items) | Array(items) => format!("[{}]", joined(items.iter().map(Self::shown).collect())),
            Map(map) => format!(
                "[{}]",
                joined(map.iter().map(|(key, it)| format!("{key}: {}", it.shown())).collect())
            ),
        }
    }
}

#[derive(Default)]
pub struct Outcome {
    pub lines: Vec<String>,
    pub waits: u32,
    pub overflows: u32,
}

/// Why a block ends early.
enum Leave {
    Break,
    Continue,
    Return(Value),
    TooLong,
}

type Variable = Rc<RefCell<Value>>;
/// A variable, and the fields, the indices and the keys that lead into it.
type Found = (Variable, Vec<i64>);

struct Interpreter<'p> {
    program: &'p Program,
    /// The globals first, and the innermost last.
    variables: Vec<(&'p str, Variable)>,
    steps: u32,
    outcome: Outcome,
}

/// `None` if it takes too long.
pub fn run(program: &Program) -> Option<Outcome> {
    let variables = program
        .variables
        .iter()
        .map(|(_, name, ty)| (name.as_str(), Rc::new(RefCell::new(Value::start(*ty)))));
    let mut it =
        Interpreter { program, variables: variables.collect(), steps: 0, outcome: Outcome::default() };
    it.block(&program.body).ok()?;
    Some(Outcome {
        lines: it.variables.iter().map(|(_, value)| value.borrow().shown()).collect(),
        ..it.outcome
    })
}

/// A key that a full map refused leads to nothing.
fn with<T>((variable, path): &Found, work: impl FnOnce(&mut Value) -> T) -> Option<T> {
    let mut value = variable.borrow_mut();
    let found = path.iter().try_fold(&mut *value, |value, step| match value {
        Map(map) => map.get_mut(step),
        other => Some(&mut other.parts()[*step as usize]),
    });
    found.map(work)
}

impl<'p> Interpreter<'p> {
    fn find(&mut self, place: &'p Place) -> Result<Found, Leave> {
        let mut found =
            (self.variables.iter().rfind(|(name, _)| *name == place.variable).unwrap().1.clone(), Vec::new());
        for step in &place.steps {
            let next = match step {
                Step::Field(field) => *field as i64,
                Step::Item(index) => {
                    self.number(index)?.rem_euclid(with(&found, |all| all.parts().len()).unwrap() as i64)
                }
                Step::Key(key) => {
                    let key = self.number(key)?.rem_euclid(6);
                    let add = |map: &mut Value| {
                        let has_room = map.map().len() < CAPACITY || map.map().contains_key(&key);
                        has_room
                            .then(|| _ = map.map().entry(key).or_insert(Value::start(Type::Pair)))
                            .is_some()
                    };
                    self.outcome.overflows += u32::from(with(&found, add) == Some(false));
                    key
                }
            };
            found.1.push(next);
        }
        Ok(found)
    }

    fn change<T>(
        &mut self,
        place: &'p Place,
        work: impl FnOnce(&mut Value) -> T,
    ) -> Result<Option<T>, Leave> {
        Ok(with(&self.find(place)?, work))
    }

    fn read(&mut self, place: &'p Place) -> Result<Value, Leave> {
        Ok(self.change(place, |value| value.clone())?.unwrap())
    }

    fn number(&mut self, expr: &'p Expr) -> Result<i64, Leave> {
        Ok(self.value(expr)?.number())
    }

    fn holds(&mut self, expr: &'p Expr) -> Result<bool, Leave> {
        Ok(self.number(expr)?.rem_euclid(2) == 1)
    }

    fn binary(&mut self, sign: &str, [left, right]: &'p [Expr; 2]) -> Result<i64, Leave> {
        match sign {
            "and" => return Ok((self.holds(left)? && !self.holds(right)?).into()),
            "or" => return Ok((self.holds(left)? || !self.holds(right)?).into()),
            _ => {}
        }
        let (a, b) = (self.number(left)?, self.number(right)?);
        let result = match sign {
            "<" => return Ok((a < b).into()),
            ">=" => return Ok((a >= b).into()),
            "==" => return Ok((a == b).into()),
            "!=" => return Ok((a != b).into()),
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "&" => a & b,
            "|" => a | b,
            _ => a ^ b,
        };
        Ok(result.rem_euclid(97) - 9)
    }

    fn value(&mut self, expr: &'p Expr) -> Result<Value, Leave> {
        self.steps += 1;
        Ok(match expr {
            _ if self.steps > MOST_STEPS => return Err(Leave::TooLong),
            Expr::Number(number) => Number(*number),
            Expr::OneLess(place) => Number(self.read(place)?.number() - 1),
            Expr::Read(place) => self.read(place)?,
            Expr::Binary(sign, sides) => Number(self.binary(sign, sides)?),
            Expr::Negate(inner) => Number(-self.number(inner)?),
            Expr::If(parts) => {
                let arm = if self.holds(&parts[0])? { 1 } else { 2 };
                self.value(&parts[arm])?
            }
            Expr::Length(all) => Number(match self.read(all)? {
                Map(map) => map.len(),
                Text(text) => text.len(),
                mut list => list.parts().len(),
            } as i64),
            Expr::Find(all, item) => {
                let item = self.value(item)?;
                Number(self.read(all)?.parts().iter().position(|own| *own == item).map_or(-1, |at| at as i64))
            }
            Expr::CountAbove(all, least) => {
                let least = self.value(least)?;
                Number(self.read(all)?.parts().iter().filter(|own| **own > least).count() as i64)
            }
            Expr::Compare(ty, sides) => {
                let order = self.read(&sides[0])?.cmp(&self.read(&sides[1])?) as i64;
                Number(if *ty == Type::Text { order } else { order.abs() })
            }
            Expr::Get(map, key) => {
                let key = self.number(key)?.rem_euclid(6);
                self.read(map)?.map().remove(&key).unwrap_or(Value::start(Type::Pair))
            }
            Expr::Pair(parts) => {
                let (b, a) = (self.value(&parts[0])?, self.value(&parts[1])?);
                Pair(vec![a, b, Value::start(Type::Numbers)])
            }
            Expr::Items(items) => List(items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?),
            Expr::Grid(item) => Value::grid(self.value(item)?),
            Expr::Digits(number) => Text(format!("n{}", self.number(number)?.rem_euclid(100))),
            Expr::Call(function, arguments) => self.call(*function, arguments)?,
        })
    }

    fn call(&mut self, function: usize, arguments: &'p [Expr]) -> Result<Value, Leave> {
        let (function, mut variables) =
            (&self.program.functions[function], self.variables[..self.program.variables.len()].to_vec());
        for ((name, ty), argument) in function.parameters.iter().zip(arguments) {
            let variable = match (ty, argument) {
                (Type::Number | Type::Text, _) => Rc::new(RefCell::new(self.value(argument)?)),
                (_, Expr::Read(place)) => self.find(place)?.0,
                _ => unreachable!(),
            };
            variables.push((name, variable));
        }
        let (outer, end) = (std::mem::replace(&mut self.variables, variables), self.block(&function.body));
        self.variables = outer;
        if let Err(Leave::Return(result)) = end { Ok(result) } else { Err(Leave::TooLong) }
    }

    fn block(&mut self, block: &'p [Statement]) -> Result<(), Leave> {
        let (outer, end) =
            (self.variables.len(), block.iter().try_for_each(|statement| self.statement(statement)));
        self.variables.truncate(outer);
        end
    }

    /// `next` gives the variable for each lap, by its number.
    fn laps(
        &mut self,
        name: &'p str,
        body: &'p [Statement],
        next: impl Fn(usize) -> Option<Value>,
    ) -> Result<(), Leave> {
        for value in (0..).map_while(next) {
            self.variables.push((name, Rc::new(RefCell::new(value))));
            let end = self.block(body);
            self.variables.pop();
            match end {
                Ok(()) | Err(Leave::Continue) => {}
                Err(Leave::Break) => break,
                other => return other,
            }
        }
        Ok(())
    }

    /// A cell of a grid is found before the right side is worked out, and any other place after it.
    fn assign(&mut self, place: &'p Place, sign: &str, value: &'p Expr) -> Result<(), Leave> {
        let variable = &self.variables.iter().rfind(|(name, _)| *name == place.variable).unwrap().1;
        let is_cell = !place.steps.is_empty() && matches!(*variable.borrow(), Array(_));
        let early = if is_cell { Some(self.find(place)?) } else { None };
        let value = self.value(value)?;
        let is_cut = with(&early.map_or_else(|| self.find(place), Ok)?, |old| {
            let new = match (sign, &*old, value) {
                ("=", _, value) => value,
                (_, Text(old), Text(more)) => Text(format!("{old}{more}")),
                ("+=", old, value) => Number(old.number() + value.number()),
                (_, old, value) => Number(old.number() - value.number()),
            };
            *old =
                if let Text(text) = &new { Text(text.chars().take(LETTERS).collect()) } else { new.clone() };
            *old != new
        });
        self.outcome.overflows += u32::from(is_cut == Some(true));
        Ok(())
    }

    fn statement(&mut self, statement: &'p Statement) -> Result<(), Leave> {
        match statement {
            Statement::Let(name, _, value) => {
                let value = self.value(value)?;
                self.variables.push((name, Rc::new(RefCell::new(value))));
            }
            Statement::Assign(place, sign, value) => self.assign(place, sign, value)?,
            Statement::Call(call) => _ = self.value(call)?,
            Statement::Insert(list, index, item) => {
                let (index, item) =
                    (index.as_ref().map(|index| self.number(index)).transpose()?, self.value(item)?);
                let add = |list: &mut Value| {
                    let index = index.map_or(list.parts().len(), |index| index.rem_euclid(2) as usize);
                    (list.parts().len() < CAPACITY).then(|| list.parts().insert(index, item)).is_some()
                };
                self.outcome.overflows += u32::from(self.change(list, add)? == Some(false));
            }
            Statement::RemoveAt(list, index) => {
                let (index, len) = (self.number(index)?, self.read(list)?.parts().len() as i64);
                self.change(list, |list| {
                    (len > 1).then(|| list.parts().remove(index.rem_euclid(len) as usize))
                })?;
            }
            Statement::RemoveKey(map, key) => {
                let key = self.number(key)?.rem_euclid(6);
                self.change(map, |map| map.map().remove(&key))?;
            }
            Statement::Sort(list, wrap, descending) => {
                let key = |item: &Value| {
                    wrap.map_or_else(
                        || item.number(),
                        |wrap| item.clone().parts()[0].number().rem_euclid(wrap),
                    )
                };
                self.change(list, |list| {
                    list.parts().sort_by_key(|item| if *descending { -key(item) } else { key(item) })
                })?;
            }
            Statement::Reverse(list) => _ = self.change(list, |list| list.parts().reverse())?,
            Statement::If(condition, yes, no) => {
                let arm = if self.holds(condition)? { yes } else { no };
                self.block(arm)?;
            }
            Statement::Match(subject, arms) => {
                let case = self.number(subject)?.rem_euclid(arms.len() as i64 + 1);
                self.block(arms.get(case as usize).map_or(&[], Vec::as_slice))?;
            }
            Statement::Count(name, end, body) => {
                let end = self.number(end)?.rem_euclid(4);
                self.laps(name, body, |lap| ((lap as i64) < end).then_some(Number(lap as i64)))?;
            }
            Statement::Each(name, all, body) => {
                let all = self.find(all)?;
                let item = |all: &mut Value, lap| match all {
                    Map(map) => map.keys().nth(lap).copied().map(Number),
                    list => list.parts().get(lap).cloned(),
                };
                self.laps(name, body, |lap| with(&all, |all| item(all, lap))?)?;
            }
            Statement::Raise(pairs, by) => {
                let raise = |pair: &mut Value| pair.parts()[0] = Number(pair.parts()[0].number() + by);
                self.change(pairs, |pairs| pairs.parts().iter_mut().for_each(raise))?;
            }
            Statement::Break => return Err(Leave::Break),
            Statement::Continue => return Err(Leave::Continue),
            Statement::Return(result) => return Err(Leave::Return(self.value(result)?)),
            Statement::Wait if self.outcome.waits == MOST_WAITS => return Err(Leave::TooLong),
            Statement::Wait => self.outcome.waits += 1,
        }
        Ok(())
    }
}
