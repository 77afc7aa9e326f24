//! Works an expression out. It changes nothing, so only functions that merely read are known.

use glam::Vec2;
use tickloft_script::watch::Operator;
use tickloft_shared::bytecode::{BitOp, Type};
use tickloft_sim::debug::{Datum, Part};

use super::{Expr, Outcome, Scope, Value};

const FUNCTIONS: &str = "`abs`, `floor`, `round`, `min`, `max`, `length`, `distance` and `count`";

impl<'s> Scope<'s, '_> {
    pub fn evaluate(&mut self, expr: &Expr) -> Outcome<Value<'s>> {
        Ok(match expr {
            &Expr::Word(word, ty) => Value::Plain(word, ty),
            Expr::Text(text) => Value::Text(text.clone()),
            Expr::Me => Value::entity(self.me),
            Expr::Name(name) => {
                let resolved = self.resolve(name);
                self.evaluate(&resolved)?
            }
            &Expr::Entity(owner) => Value::entity(self.handle(owner)?),
            Expr::Own(owner, name) => {
                let owner = self.handle(*owner)?;
                let variable = self.variable(owner, name);
                variable.unwrap_or_else(|| {
                    Err(format!("{} does not exist at this time", self.scene.owner_name(owner)))
                })?
            }
            &Expr::Local(local) => self.local(local)?,
            Expr::Shared(name) => self.shared(name)?,
            Expr::Member(of, name) => {
                let of = self.evaluate(of)?;
                // A choice, such as a collider's shape, is both a field and what its variant's fields follow.
                self.member(&of, name).or_else(|why| self.field_of_variant(expr).ok_or(why))?
            }
            Expr::Index(sides) => {
                let of = self.evaluate(&sides[0])?;
                let index = self.evaluate_or_name(&sides[1])?;
                self.item(&of, &index)?
            }
            Expr::Not(part) => Value::flag(!self.evaluate(part)?.as_flag()?),
            Expr::Vector(parts) => {
                let (x, y) = (self.number(&parts[0])?, self.number(&parts[1])?);
                Value::vector(Vec2::new(x as f32, y as f32))
            }
            Expr::Binary(operator, sides) => self.binary(*operator, sides)?,
            Expr::Call(name, arguments) => self.call(name, arguments)?,
        })
    }

    fn field_of_variant(&mut self, expr: &Expr) -> Option<Value<'s>> {
        let Expr::Member(choice, name) = expr else { return None };
        let Expr::Member(component, choice) = &**choice else { return None };
        let component = self.evaluate(component).ok().filter(|it| matches!(it, Value::Fields(..)))?;
        self.member(&component, &format!("{choice}.{name}")).ok()
    }

    fn number(&mut self, expr: &Expr) -> Outcome<f64> {
        let value = self.evaluate(expr)?;
        value.as_number().ok_or_else(|| format!("{} is not a number", self.show(&value)))
    }

    /// A member of an enum is written `Wand` or `Weapon.Wand`, and a state by its name. Those are no variables.
    pub(super) fn evaluate_or_name(&mut self, expr: &Expr) -> Outcome<Value<'s>> {
        self.evaluate(expr).or_else(|why| {
            let name = member_name(expr).ok_or(why.clone())?;
            let (scene, shared) = (self.scene, &self.scene.pack().scripts.types);
            let own = scene
                .scripts()
                .flat_map(|script| [&scene.program(script).types, &scene.symbols(script).types]);
            let members = own
                .chain([shared])
                .flat_map(|types| &types.enums)
                .find(|it| it.iter().any(|own| own == name));
            let place = members.and_then(|members| members.iter().position(|own| own == name));
            place.map(|place| Value::number(place as f64)).ok_or(why)
        })
    }

    /// The two sides of a comparison, of which one may name a member of the other's kind.
    fn sides(&mut self, [left, right]: &[Expr; 2]) -> Outcome<[Value<'s>; 2]> {
        let like = |other: &Outcome<Value<'s>>, expr: &Expr| {
            let (Ok(Value::Member(_, names)), name) = (other, member_name(expr)?) else { return None };
            names.iter().find(|own| own.1 == name).map(|own| Value::Member(own.0, names.clone()))
        };
        let (a, b) = (self.evaluate(left), self.evaluate(right));
        // A variable is itself, whatever its name. A state may share its name with a prefab, though.
        let is_open =
            |side: &Outcome<Value>| side.as_ref().ok().is_none_or(|side| side.as_entity().is_some());
        Ok(match (like(&b, left).filter(|_| is_open(&a)), like(&a, right).filter(|_| is_open(&b))) {
            (_, Some(member)) => [a?, member],
            (Some(member), _) => [member, b?],
            _ => [a?, b?],
        })
    }

    pub(super) fn are_equal(&mut self, a: &Value<'s>, b: &Value<'s>) -> Outcome<bool> {
        if let Some((a, b)) = a.as_number().zip(b.as_number()) {
            return Ok(a == b);
        }
        match (a, b) {
            (Value::Text(text), data @ Value::Data(..)) | (data @ Value::Data(..), Value::Text(text)) => {
                Ok(*text == self.show(data))
            }
            (Value::Text(_), _) | (_, Value::Text(_)) => Ok(self.name_of(a) == self.name_of(b)),
            _ => Ok(self.content(a)? == self.content(b)?),
        }
    }

    fn binary(&mut self, operator: Operator, sides: &[Expr; 2]) -> Outcome<Value<'s>> {
        use Operator::*;
        if let And | Or = operator {
            let first = self.evaluate(&sides[0])?.as_flag()?;
            return Ok(Value::flag(if first == (operator == Or) {
                first
            } else {
                self.evaluate(&sides[1])?.as_flag()?
            }));
        }
        let [left, right] = self.sides(sides)?;
        if let Equal | Unequal = operator {
            return Ok(Value::flag(self.are_equal(&left, &right)? == (operator == Equal)));
        }
        if let Some((a, b)) = left.as_number().zip(right.as_number()) {
            let bits = |op: BitOp| op.apply(a, b).unwrap_or(f64::NAN);
            let number = match operator {
                Less => return Ok(Value::flag(a < b)),
                AtMost => return Ok(Value::flag(a <= b)),
                Greater => return Ok(Value::flag(a > b)),
                AtLeast => return Ok(Value::flag(a >= b)),
                Add => a + b,
                Subtract => a - b,
                Multiply => a * b,
                Divide => a / b,
                Remainder => a - (a / b).floor() * b,
                Join => bits(BitOp::Or),
                BitXor => bits(BitOp::Xor),
                BitAnd => bits(BitOp::And),
                ShiftLeft => bits(BitOp::ShiftLeft),
                ShiftRight => bits(BitOp::ShiftRight),
                And | Or | Equal | Unequal => unreachable!("they have been dealt with"),
            };
            return if number.is_finite() {
                Ok(Value::number(number))
            } else {
                Err("the result is no number".into())
            };
        }
        let spread =
            |side: &Value| side.as_vector().or(side.as_number().map(|number| Vec2::splat(number as f32)));
        match (operator, spread(&left).zip(spread(&right))) {
            (Add, Some((a, b))) => Ok(Value::vector(a + b)),
            (Subtract, Some((a, b))) => Ok(Value::vector(a - b)),
            (Multiply, Some((a, b))) => Ok(Value::vector(a * b)),
            (Divide, Some((a, b))) => Ok(Value::vector(a / b)),
            _ => Err(format!(
                "`{}` does not work on {} and {}",
                operator.sign(),
                self.show(&left),
                self.show(&right)
            )),
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expr]) -> Outcome<Value<'s>> {
        let given = arguments.iter().map(|argument| self.evaluate(argument)).collect::<Outcome<Vec<_>>>()?;
        let numbers = given.iter().map(Value::as_number).collect::<Option<Vec<_>>>().unwrap_or_default();
        Ok(Value::number(match (name, &numbers[..], &given[..]) {
            ("abs", [a], _) => a.abs(),
            ("floor", [a], _) => a.floor(),
            ("round", [a], _) => a.round(),
            ("min", [a, b], _) => a.min(*b),
            ("max", [a, b], _) => a.max(*b),
            ("length", _, [Value::Plain(a, Type::Vector)]) => a.as_vector().length().into(),
            ("distance", _, [Value::Plain(a, Type::Vector), Value::Plain(b, Type::Vector)]) => {
                a.as_vector().distance(b.as_vector()).into()
            }
            ("count", _, [Value::Text(called)]) => {
                let pools = self.scene.pools_called(called);
                if pools.is_empty() {
                    return Err(format!("there is no prefab or tag `{called}` here"));
                }
                let counts = pools.into_iter().filter_map(|pool| self.read(Datum::shared(Part::Count(pool))));
                counts.map(|count| count.as_number()).sum()
            }
            _ => return Err(format!("the debugger cannot call `{name}` like this; it knows {FUNCTIONS}")),
        }))
    }
}

fn member_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) | Expr::Shared(name) => Some(name),
        Expr::Member(of, name) if matches!(**of, Expr::Name(_) | Expr::Shared(_)) => Some(name),
        _ => None,
    }
}
