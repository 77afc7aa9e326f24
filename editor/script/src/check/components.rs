//! The fields of an entity's components, as in `self.Health.max`, and `tween`.

use tickloft_shared::bytecode::Native;
use tickloft_shared::game::FieldType;
use tickloft_shared::hints::suggest;
use tickloft_shared::ids::RefKind;

use super::calls::Formal;
use super::natives::fallback;
use super::{Checker, Meaning};
use crate::flaw::{Flaw, Span};
use crate::syntax::tree::{Call, Name};
use crate::typed::{Expr, Kind};
use crate::types::{Const, ENGINE_ENUMS, EnumType, Ty};

impl Checker<'_> {
    fn field_type(&mut self, ty: &FieldType) -> Ty {
        match *ty {
            FieldType::Bool => Ty::Bool,
            FieldType::Integer | FieldType::Number => Ty::Number,
            FieldType::Vector => Ty::Vector,
            FieldType::Color => Ty::Color,
            FieldType::Ref { kind, .. } => Ty::Ref(kind),
            FieldType::Set(kind) => Ty::Set(kind),
            FieldType::Choice { ref name, ref members } => {
                let enums = &mut self.types.enums;
                let is_it = |(at, known): (usize, &EnumType)| {
                    known.name == *name && (at < ENGINE_ENUMS.len() || known.members == *members)
                };
                Ty::Enum(enums.iter().enumerate().position(is_it).unwrap_or_else(|| {
                    enums.push(EnumType { name: name.clone(), members: members.clone() });
                    enums.len() - 1
                }))
            }
        }
    }

    /// `path` is a component, a record within one, or a field. Only a field has a type.
    pub(super) fn component(&mut self, entity: Box<Expr>, path: String, name: &Name) -> Expr {
        let span = entity.span.to(name.span);
        let ty = match self.context.fields.get(&path).map(|field| (&field.ty, field.fixed)) {
            None => Ty::Nothing,
            Some((Some(ty), None)) => {
                self.mention(name.span, RefKind::Field, &path);
                self.field_type(ty)
            }
            Some((_, why)) => {
                let message = format!("`{path}` cannot be reached in play: {}", why.unwrap_or_default());
                return self.report(Flaw::new(name.span, message));
            }
        };
        self.refer(&name.text, name.span, Meaning::Component(path.clone()), ty);
        Expr::new(Kind::Component(entity, path), ty, span)
    }

    /// Whether what follows a dot goes further into a component, and is no part of a field's value.
    pub(super) fn goes_into_component(&self, owner: &Expr, name: &Name) -> bool {
        let Kind::Component(_, path) = &owner.kind else { return false };
        owner.ty == Ty::Nothing || self.context.fields.members(path).contains(&name.text.as_str())
    }

    pub(super) fn component_member(&mut self, owner: Expr, name: &Name) -> Expr {
        let Kind::Component(entity, path) = owner.kind else { return owner };
        let members = self.context.fields.members(&path);
        if members.contains(&name.text.as_str()) {
            return self.component(entity, format!("{path}.{}", name.text), name);
        }
        let flaw = Flaw::new(name.span, format!("`{path}` has no field `{}`", name.text));
        self.report(flaw.maybe_help(suggest(&name.text, members)))
    }

    /// For a component or a record that stands where a value must.
    pub(super) fn no_field(&mut self, path: &str, span: Span) -> Expr {
        let help = format!("choose one of its fields: `{}`", self.context.fields.members(path).join("`, `"));
        self.report(Flaw::new(span, format!("`{path}` is no value by itself")).help(help))
    }

    /// `tween(self.Chase.speed, 0, 0.5)`. The field also says whose it is.
    pub(super) fn tween(&mut self, call: &Call, first: Option<Expr>) -> Option<Expr> {
        let (parameters, span) = (Native::TweenField.signature().parameters, call.name.span);
        let who = parameters.len() - 1;
        let formals =
            parameters[..who].iter().map(|it| Formal { name: it.name, is_optional: it.fallback.is_some() });
        let given = self.match_arguments(call, &Vec::from_iter(formals))?;
        let written = |at: usize| given.iter().find(|(place, _)| *place == at).map(|(_, expr)| *expr);
        let target = first.or_else(|| Some(self.value(written(0)?, None)))?;
        let (Kind::Component(entity, path), ty @ (Ty::Number | Ty::Vector | Ty::Color)) =
            (target.kind, target.ty)
        else {
            let flaw = Flaw::new(target.span, "only a component's number, vector or colour can be tweened");
            let help = "name one as in `self.Chase.speed`; a pose has `move_to`, `turn_by`, `scale_to` and `tint_to`";
            return (target.ty != Ty::Wrong).then(|| self.report(flaw.help(help)));
        };
        let field = Expr::constant(Const::Name(RefKind::Field, path.into()), Ty::Ref(RefKind::Field), span);
        let mut arguments = vec![(0, field), (who, *entity)];
        for (at, parameter) in parameters.iter().enumerate().take(who).skip(1) {
            let ty = if at == 1 { ty } else { parameter.ty.into() };
            let argument = written(at).map_or_else(|| fallback(parameter, span), |expr| self.typed(expr, ty));
            self.check_argument(Native::TweenField, parameter, &argument);
            arguments.push((at, argument));
        }
        Some(Expr::new(Kind::Native(Native::TweenField, arguments), Ty::Nothing, span))
    }
}
