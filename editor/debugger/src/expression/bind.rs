//! Ties an expression to what it means in one scope, so that it can be followed through time.

use super::{Expr, Scope};

/// How much of an expression stays as it is now.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// `self`, and what its names stand for.
    Names,
    /// Also every index, key and entity on the way to a value.
    Place,
}

impl Scope<'_, '_> {
    /// `target.health` then follows whatever this entity's `target` is at each time.
    pub fn bind(&mut self, expr: &Expr) -> Expr {
        self.tie(expr, Tie::Names)
    }

    /// `target.health` is then the health of the entity that is the `target` now.
    pub fn pin(&mut self, expr: &Expr) -> Expr {
        self.tie(expr, Tie::Place)
    }

    fn tie(&mut self, expr: &Expr, tie: Tie) -> Expr {
        let mut both = |sides: &[Expr; 2]| Box::new(sides.each_ref().map(|side| self.tie(side, tie)));
        match expr {
            Expr::Binary(operator, sides) => Expr::Binary(*operator, both(sides)),
            Expr::Vector(sides) => Expr::Vector(both(sides)),
            Expr::Index(sides) => {
                let mut sides = both(sides);
                if let Some(index) = self.evaluate_or_name(&sides[1]).ok().filter(|_| tie == Tie::Place) {
                    sides[1] = self.literal(&index);
                }
                Expr::Index(sides)
            }
            Expr::Me => Expr::Entity(self.owner(self.me)),
            Expr::Name(name) => self.resolve(name),
            Expr::Member(of, name) => {
                let entity = self.evaluate(of).ok().and_then(|of| of.as_entity());
                match entity.filter(|entity| tie == Tie::Place && entity.0.0 != 0) {
                    Some(entity) => Expr::Entity(self.owner(entity)).member(name),
                    None => self.tie(of, tie).member(name),
                }
            }
            Expr::Not(part) => Expr::Not(Box::new(self.tie(part, tie))),
            Expr::Call(name, arguments) => {
                Expr::Call(name.clone(), arguments.iter().map(|argument| self.tie(argument, tie)).collect())
            }
            _ => expr.clone(),
        }
    }

    /// Words for a place that has been tied, which say whose it is. `None` for any other expression.
    pub fn describe(&mut self, expr: &Expr) -> Option<String> {
        let (scene, visit) = (self.scene, self.visit);
        match expr {
            Expr::Shared(name) => Some(name.clone()),
            Expr::Local(local) if local.owner.visit == visit => {
                Some(scene.symbols(local.script).locals[local.index].name.clone())
            }
            Expr::Own(owner, name) if owner.visit == visit => {
                Some(format!("{name} of {}", scene.owner_name(owner.handle)))
            }
            Expr::Member(of, name) => match **of {
                Expr::Entity(owner) if owner.visit == visit => {
                    Some(format!("{name} of {}", scene.entity_name(owner.handle)))
                }
                _ => Some(followed_by(&self.describe(of)?, &format!(".{name}"))),
            },
            Expr::Index(sides) => {
                let index = self
                    .describe(&sides[1])
                    .or_else(|| self.evaluate(&sides[1]).ok().map(|it| self.show(&it)))?;
                Some(followed_by(&self.describe(&sides[0])?, &format!("[{index}]")))
            }
            _ => None,
        }
    }
}

/// Adds to a path, before any words on whose it is.
fn followed_by(path: &str, step: &str) -> String {
    let (path, whose) = path.split_at(path.rfind(" of ").unwrap_or(path.len()));
    format!("{path}{step}{whose}")
}
