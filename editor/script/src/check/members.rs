//! What follows a dot or stands in square brackets: properties, variables, members, fields, columns and items.

use tickloft_shared::bytecode::{Native, Property};
use tickloft_shared::game::{Scope, ValueSpec};
use tickloft_shared::hints::{did_you_mean, suggest};

use super::declared::Lazy;
use super::names::Item;
use super::{Checker, Meaning};
use crate::flaw::Flaw;
use crate::syntax::tree::{self, Is, Name, Storage};
use crate::typed::{Expr, Kind};
use crate::types::{Const, Data, Ty};

impl Checker<'_> {
    pub(super) fn member(&mut self, owner: &tree::Expr, name: &Name, want: Option<Ty>) -> Expr {
        let owner = self.expression(owner, None);
        let (text, span) = (name.text.as_str(), owner.span.to(name.span));
        if matches!((owner.ty, &owner.kind), (Ty::Data(_) | Ty::Row(_), _) | (Ty::Enum(_), Kind::Whole)) {
            self.refer_to_part(text, name.span, owner.ty);
        }
        let part = ["x", "y"].iter().position(|part| *part == text);
        match (owner.ty, &owner.kind, part) {
            (Ty::Wrong, ..) => Expr::wrong(span),
            _ if self.goes_into_component(&owner, name) => self.component_member(owner, name),
            (Ty::Data(_), ..) => self.of_data(owner, name),
            (Ty::Enum(at), Kind::Whole, _) => match self.types.enums[at].member(text) {
                Some(member) => Expr::constant(Const::number(member as f64), owner.ty, span),
                None if text == "length" => Expr::number(self.types.enums[at].members.len() as f64, span),
                None => self.lacks(&owner, name, self.types.enums[at].members.clone()),
            },
            (Ty::Row(table), ..) => self.cell(table, owner, name),
            (Ty::Vector, _, Some(part)) => Expr::new(Kind::Part(Box::new(owner), part), Ty::Number, span),
            (Ty::Vector, ..) if text == "length" => {
                Expr::new(Kind::Native(Native::Length, vec![(0, owner)]), Ty::Number, span)
            }
            (Ty::Vector, ..) => self.lacks(&owner, name, ["x", "y", "length"].map(String::from).into()),
            (Ty::Entity, ..) => self.of_entity(owner, name, want),
            (Ty::TEXT, ..) if text == "length" => {
                let built = self.as_built_text(owner);
                self.length_of(built)
            }
            _ => self.lacks(&owner, name, Vec::new()),
        }
    }

    fn lacks(&mut self, owner: &Expr, name: &Name, has: Vec<String>) -> Expr {
        let help = suggest(&name.text, has.iter().map(String::as_str));
        self.report_lack(owner, name, help)
    }

    pub(super) fn report_lack(&mut self, owner: &Expr, name: &Name, help: Option<String>) -> Expr {
        let what = match owner.kind {
            Kind::Whole => format!("`{}`", self.types.name(owner.ty)),
            _ => self.describe(owner),
        };
        self.report(Flaw::new(name.span, format!("{what} has no `{}`", name.text)).maybe_help(help))
    }

    /// An array's length is known at bake.
    pub(super) fn length_of(&self, all: Expr) -> Expr {
        match (self.types.data(all.ty), all.span) {
            (Some(Data::Array(_, len)), span) => Expr::number(len.into(), span),
            (Some(_), span) => Expr::new(Kind::Length(Box::new(all)), Ty::Number, span),
            (None, span) => Expr::wrong(span),
        }
    }

    fn of_data(&mut self, owner: Expr, name: &Name) -> Expr {
        let (fields, span) = (self.types.fields(owner.ty), owner.span.to(name.span));
        match (self.types.data(owner.ty), name.text.as_str()) {
            (Some(Data::Struct(_)), text) => match fields.iter().position(|field| field.name == text) {
                Some(at) => Expr::new(Kind::Field(Box::new(owner), at), fields[at].ty, span),
                None => self.lacks(&owner, name, fields.iter().map(|field| field.name.clone()).collect()),
            },
            (_, "length") => self.length_of(owner),
            (Some(data), "capacity") => Expr::number(data.capacity().into(), span),
            _ => {
                let help = self.help_for_member(owner.ty, &name.text, false);
                self.report_lack(&owner, name, help)
            }
        }
    }

    /// A table's column, or a row's cell.
    fn cell(&mut self, table: usize, owner: Expr, name: &Name) -> Expr {
        let (declared, is_whole) = (self.tables[table].1, matches!(owner.kind, Kind::Whole));
        let names = || declared.columns.iter().map(|column| column.name.text.clone());
        let Some(column) = names().position(|column| column == name.text) else {
            return match is_whole && name.text == "length" {
                true => Expr::number(self.types.tables[table].rows as f64, name.span),
                false => self.lacks(&owner, name, names().collect()),
            };
        };
        let column = self.declared(Lazy::Column(table, column), name).at(owner.span);
        self.frame.effects.names_assets |= self.names_assets(column.ty);
        match self.types.data(column.ty) {
            Some(data) if !is_whole => Expr::of_two([column, owner], data.item(), Kind::Item),
            _ => column,
        }
    }

    fn of_entity(&mut self, entity: Expr, name: &Name, want: Option<Ty>) -> Expr {
        let (text, span) = (name.text.as_str(), entity.span.to(name.span));
        if let Some(&property) = Property::ALL.iter().find(|property| property.name() == text) {
            self.refer(text, name.span, Meaning::Property(property), Ty::Nothing);
            return Expr::new(Kind::Property(Box::new(entity), property), property.ty().into(), span);
        }
        let own = match self.scopes[self.frame.file].items.get(text) {
            Some(&Item::Variable(file, at))
                if matches!(
                    self.units[file].tree.variables[at].storage,
                    Storage::Instance | Storage::Setting
                ) =>
            {
                Some(self.declared(Lazy::Variable(file, at), name).ty)
            }
            _ => None,
        };
        let types = self.fields.get(text).map_or(&[][..], Vec::as_slice);
        let of_type = |ty: Option<Ty>| types.iter().find(|(own, _)| Some(*own) == ty);
        let only = |is_wanted: fn(Ty) -> bool| {
            let mut found = types.iter().filter(move |(ty, _)| is_wanted(*ty));
            found.next().filter(|_| found.next().is_none())
        };
        let chosen = of_type(own).or(of_type(want)).or(only(|_| true)).or(only(|ty| !ty.is_data()));
        let is_instance = |spec: &ValueSpec| spec.name == text && spec.scope == Scope::Instance;
        if own == Some(Ty::Wrong) {
            return Expr::wrong(span);
        } else if let Some(&(ty, field)) = chosen {
            // A function may be called from another script, whose variable it then means.
            match own.is_some() && matches!(entity.kind, Kind::Me) && self.frame.event.is_some() {
                true => self.refer_to_item(name, self.scopes[self.frame.file].items.get(text).copied()),
                false => self.refer(text, name.span, Meaning::OfEntity(field), ty),
            }
            return Expr::new(Kind::OfEntity(Box::new(entity), field), ty, span);
        } else if let [(a, _), (b, _), ..] = types {
            let message = format!(
                "`{text}` is {} in one script, and {} in another",
                self.types.a(*a),
                self.types.a(*b)
            );
            return self.report(Flaw::new(name.span, message).help("rename one of them"));
        } else if let Some(at) = self.context.values.iter().position(is_instance) {
            return self.project_value(at, name.span, entity);
        } else if !self.context.fields.members(text).is_empty() {
            return self.component(Box::new(entity), text.to_owned(), name);
        }
        self.unknown(name.span, format!("an entity has no `{text}`"), |this| {
            let names =
                Property::ALL.iter().map(|property| property.name()).chain(this.fields.keys().copied());
            let names = names.chain(
                this.context.fields.members("").into_iter().filter(|_| text.starts_with(char::is_uppercase)),
            );
            let field = this
                .context
                .fields
                .all()
                .iter()
                .find(|it| it.name.split_once('.').is_some_and(|it| it.1 == text));
            match text {
                "x" | "y" => Some(format!("write `.position.{text}`")),
                _ if Native::ALL.iter().any(|it| it.signature().name == text) => {
                    Some(format!("call it: `.{text}(…)`"))
                }
                _ if this.shared.contains_key(text) => Some(format!("it is shared, so write `{text}` alone")),
                _ => (did_you_mean(text, names)
                    .or(field.map(|field| format!("for a component's, write `.{}`", field.name))))
                .or(Some(format!("declare it with `var {text}` in that entity's script"))),
            }
        })
    }

    pub(super) fn index(&mut self, all: &tree::Expr, index: &tree::Expr) -> Expr {
        let mut all = self.expression(all, None);
        if all.ty == Ty::TEXT {
            all = self.as_built_text(all);
        }
        let (data, span) = (self.types.data(all.ty), all.span);
        let len = match (all.ty, &all.kind, data) {
            (_, _, Some(Data::Map(key, value, _))) => {
                let (subject, key) = (format!("`{}`", self.written(span)), self.typed(index, key));
                return Expr::of_two([all, key], value, |sides| Kind::Entry(sides, subject));
            }
            (Ty::Row(table), Kind::Whole, _) => self.types.tables[table].rows,
            (_, _, Some(Data::Struct(_)) | None) => {
                let help = match (all.ty, data) {
                    (Ty::Vector, _) => Some("write `.x` or `.y`"),
                    (Ty::Row(_), _) | (_, Some(_)) => Some("name a field with a dot, as in `card.cost`"),
                    _ => None,
                };
                return self.mismatch("an array, a list, a map or a table", &all, help);
            }
            (_, _, Some(data)) => data.capacity() as usize,
        };
        let at = match self.value(index, None) {
            at @ Expr { ty: Ty::Enum(_) | Ty::Row(_), .. } => at,
            at @ Expr { ty: Ty::Vector, .. } => {
                self.mismatch("a number", &at, Some("write `[at.y][at.x]`, or use a `map`"))
            }
            at @ Expr { ty: Ty::TEXT, .. } => {
                self.mismatch("a number", &at, Some("to look things up by name, use a `map`"))
            }
            other => self.expect(other, Ty::Number),
        };
        // Any other index may be guarded by a test, so it is left to the machine.
        let is_outside = matches!(index.kind, Is::Number(at) if !(0.0..len as f64).contains(&at));
        if is_outside && !self.frame.is_generic && !self.frame.is_dead {
            let flaw =
                Flaw::new(index.span, format!("there is no item {} among {len}", self.written(index.span)));
            return self.report(flaw.help(match index.kind {
                Is::Number(..0.0) => "the last is `.last()`".to_owned(),
                _ => format!("count from 0 to {}", len.saturating_sub(1)),
            }));
        }
        self.note_index(&all, &at);
        match data {
            _ if at.ty == Ty::Wrong => at,
            None => Expr::new(Kind::Cast(Box::new(at)), all.ty, span),
            Some(Data::Text(_)) => {
                let letter = Expr::of_two([all, at], Ty::Number, Kind::Item);
                Expr::new(Kind::Compose(vec![(0, letter)]), self.types.intern(Data::Text(1)), span)
            }
            Some(data) => Expr::of_two([all, at], data.item(), Kind::Item),
        }
    }
}
