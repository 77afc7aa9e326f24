//! Works out each variable, constant, column and struct that stands at the top of a script.

use tickloft_shared::ids::RefKind;

use super::names::{Item, is_untyped};
use super::{Checker, Frame};
use crate::flaw::{Flaw, Span};
use crate::syntax::tree::{self, Binding, Name, Storage};
use crate::typed::{Expr, Kind, Variable, VariableId};
use crate::types::{Data, Field, Known, StructType, Ty};

/// The most rows of a table.
pub const MAX_ROWS: usize = 65_535;

/// Something that is worked out when it is first needed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lazy {
    /// A variable: the index of its file, and its index among that file's variables.
    Variable(usize, usize),
    /// A column: the index of its table, and its index in that table.
    Column(usize, usize),
    Struct(usize),
}

#[derive(Clone)]
pub struct Declared {
    pub ty: Ty,
    /// A constant's value, or how a variable starts.
    pub start: Known,
    pub variable: Option<VariableId>,
}

impl Declared {
    const WRONG: Self = Self { ty: Ty::Wrong, start: Known::ZERO, variable: None };

    pub fn at(self, span: Span) -> Expr {
        match self.variable {
            _ if self.ty == Ty::Wrong => Expr::wrong(span),
            Some(variable) => Expr::new(Kind::Variable(variable), self.ty, span),
            None => Expr::new(Kind::Known(self.start), self.ty, span),
        }
    }
}

/// A constant such as `"bullet"`, which takes its type from each place where it is used.
pub fn untyped_constant(variable: &tree::Variable) -> Option<&tree::Expr> {
    let Binding { ty, value, .. } = &variable.binding;
    value.as_ref().filter(|value| variable.storage == Storage::Const && ty.is_none() && is_untyped(value))
}

impl<'a> Checker<'a> {
    pub(super) fn declare_all(&mut self) {
        // By name, so that moving a declaration changes no value's place.
        let shared = self.shared.values().filter_map(|item| match *item {
            Item::Variable(file, at) => Some((file, at)),
            _ => None,
        });
        let shared: Vec<_> = shared.collect();
        let units = self.units.iter().enumerate();
        let all = units.flat_map(|(file, unit)| (0..unit.tree.variables.len()).map(move |at| (file, at)));
        for (file, at) in shared.into_iter().chain(all) {
            let variable = &self.units[file].tree.variables[at];
            if untyped_constant(variable).is_none() {
                self.turn_to(file);
                self.declared(Lazy::Variable(file, at), &variable.binding.name);
            }
        }
        for (at, (file, declared)) in self.structs.clone().into_iter().enumerate() {
            self.turn_to(file);
            self.declared(Lazy::Struct(at), &declared.name);
        }
        for (at, (file, table)) in self.tables.clone().into_iter().enumerate() {
            self.turn_to(file);
            if !(1..=MAX_ROWS).contains(&self.types.tables[at].rows) {
                self.report(Flaw::new(table.name.span, format!("a table has from 1 to {MAX_ROWS} rows")));
            }
            for (column, binding) in table.columns.iter().enumerate() {
                self.declared(Lazy::Column(at, column), &binding.name);
            }
            self.name_rows(at);
        }
    }

    /// `name` is where it is asked for.
    pub(super) fn declared(&mut self, lazy: Lazy, name: &Name) -> Declared {
        match self.declared.get(&lazy) {
            Some(Some(declared)) => return declared.clone(),
            Some(None) => {
                self.report(match lazy {
                    Lazy::Struct(_) => {
                        Flaw::new(name.span, format!("`{}` would hold itself, and have no end", name.text))
                            .help("keep them all in one list, and hold an index into that")
                    }
                    _ => Flaw::new(name.span, format!("`{}` is worked out from itself", name.text)),
                });
                return Declared::WRONG;
            }
            None => self.declared.insert(lazy, None),
        };
        let file = match lazy {
            Lazy::Variable(file, _) => file,
            Lazy::Column(table, _) => self.tables[table].0,
            Lazy::Struct(at) => self.structs[at].0,
        };
        let declared = self.deeper(name.span, |this| {
            this.in_frame(Frame { file, ..Frame::default() }, |this| match lazy {
                Lazy::Variable(_, at) => this.declare(&this.units[file].tree.variables[at]),
                Lazy::Column(table, column) => this.column(table, column),
                Lazy::Struct(at) => this.structure(this.structs[at].1),
            })
        });
        let declared = declared.and_then(|(declared, _)| declared).unwrap_or(Declared::WRONG);
        self.declared.insert(lazy, Some(declared.clone()));
        declared
    }

    pub(super) fn variable(&mut self, file: usize, at: usize, name: &Name, want: Option<Ty>) -> Expr {
        let variable = &self.units[file].tree.variables[at];
        if let Some(value) = untyped_constant(variable) {
            let is_quotable = |want: &Ty| {
                matches!(want, Ty::Ref(_) | Ty::Set(_) | Ty::Entity)
                    || self.types.text_capacity(*want).is_some()
            };
            let want = want.filter(is_quotable);
            let value = self.in_file(file, |this| this.value(value, want));
            return value.wrapped(name.span, |value| Kind::InFile(file, value));
        }
        let declared = self.declared(Lazy::Variable(file, at), name);
        match declared.variable {
            Some(shared) if variable.storage.is_shared() => {
                self.frame.effects.shared.insert(shared);
                self.mention(name.span, RefKind::Value, &name.text);
            }
            Some(_) => self.frame.own_names.push((file, name.clone())),
            None => self.frame.effects.names_assets |= self.names_assets(declared.ty),
        }
        declared.at(name.span)
    }

    /// Whether a constant of this type can name what a scene needs a pool or a budget for.
    pub(super) fn names_assets(&self, ty: Ty) -> bool {
        match self.types.data(ty) {
            Some(Data::Struct(_)) => self.types.fields(ty).iter().any(|field| self.names_assets(field.ty)),
            Some(data) => self.names_assets(data.item()),
            None => matches!(ty, Ty::Ref(kind) if kind != RefKind::Text),
        }
    }

    pub(super) fn at_bake(&mut self, expr: &Expr) -> Option<Known> {
        let known = self.known(expr);
        if known.is_none() && expr.ty != Ty::Wrong && !self.flaws.has_error_in(self.frame.file, expr.span) {
            let flaw = Flaw::new(expr.span, "this must be known when the game is baked");
            self.report(
                flaw.help("use numbers, names and constants here, and work out the rest in a handler"),
            );
        }
        known
    }

    /// What a variable or a field starts as.
    pub(super) fn starting_value(&mut self, binding: &Binding) -> Expr {
        match (binding.ty.as_ref().map(|name| self.sized_type(name)), &binding.value) {
            (Some(ty), Some(value)) => self.typed_for(value, ty, &binding.name.text),
            (None, Some(value)) => self.value(value, None),
            (Some(ty), None) if ty != Ty::Wrong => {
                Expr::new(Kind::Known(self.types.default_of(ty)), ty, binding.name.span)
            }
            _ => Expr::wrong(binding.name.span),
        }
    }

    fn declare(&mut self, variable: &'a tree::Variable) -> Option<Declared> {
        let tree::Variable { storage, binding, span, by, was } = variable;
        let value = self.starting_value(binding);
        let (ty, start, name) = (value.ty, self.at_bake(&value)?, &binding.name);
        if *storage == Storage::Const {
            return Some(Declared { ty, start, variable: None });
        } else if *storage == Storage::Setting {
            self.check_setting(name, ty);
        }
        let field = (!storage.is_shared()).then(|| {
            let next = self.fields.values().map(Vec::len).sum::<usize>() as u16;
            let known = self.fields.entry(&name.text).or_default();
            known.extend(known.iter().all(|(other, _)| *other != ty).then_some((ty, next)));
            known.iter().find(|(other, _)| *other == ty).map_or(next, |(_, field)| *field)
        });
        if storage.is_shared() {
            self.mention(name.span, RefKind::Value, &name.text);
        }
        let (file, storage, by, was) = (self.frame.file, *storage, by.clone(), was.clone());
        let variable = Some(VariableId(self.variables.len()));
        self.variables.push(Variable {
            file,
            name: name.clone(),
            span: *span,
            storage,
            ty,
            start: start.clone(),
            by,
            was,
            field,
        });
        Some(Declared { ty, start, variable })
    }

    fn check_setting(&mut self, name: &Name, ty: Ty) {
        let item = if let Some(Data::Array(item, _)) = self.types.data(ty) { item } else { ty };
        let (message, help) = match item {
            Ty::Entity => (
                "a setting cannot be an entity".to_owned(),
                "make it `tags`, and find the entity with `nearest`",
            ),
            Ty::Data(_) => (
                format!("a setting cannot be {}", self.types.a(ty)),
                "give each part a setting of its own, or make it a row of a table",
            ),
            _ if name.text == "name" => (
                "a setting cannot be called `name`".to_owned(),
                "`Script(name: …)` says which script, so call it something else",
            ),
            _ => return,
        };
        self.report(Flaw::new(name.span, message).help(help));
    }

    fn column(&mut self, at: usize, column: usize) -> Option<Declared> {
        let table = self.tables[at].1;
        let Binding { name, ty, value, .. } = &table.columns[column];
        let (Some(ty), None) = (ty, value) else {
            self.report(
                Flaw::new(name.span, "a column has a name and a type").help("write it as `cost: number`"),
            );
            return None;
        };
        let item = self.sized_type(ty);
        let cells = table.rows.iter().take(MAX_ROWS).map(|row| {
            let cell = self.typed(&row[column], item);
            self.at_bake(&cell).unwrap_or_else(|| self.types.default_of(item))
        });
        let mut cells: Vec<_> = cells.collect();
        if let Some((_, sheet)) = self.sheet(at).filter(|(_, sheet)| sheet.rows.len() <= MAX_ROWS) {
            cells = self.sheet_column(at, sheet, column, item);
        }
        let ty =
            (!cells.is_empty()).then(|| self.data_type(Data::Array(item, cells.len() as u32), name.span))?;
        Some(Declared { ty, start: Known::Parts(cells.into()), variable: None })
    }

    fn structure(&mut self, declared: &tree::Struct) -> Option<Declared> {
        self.distinct(declared.fields.iter().map(|field| &field.name));
        let saved_ids =
            declared.fields.iter().zip(&declared.was).map(|(field, was)| was.as_ref().unwrap_or(&field.name));
        self.distinct_in_saves(&Vec::from_iter(saved_ids.map(|id| id.text.as_str())), &declared.was);
        if declared.fields.is_empty() {
            self.report(
                Flaw::new(declared.name.span, "a struct needs a field")
                    .help("write one such as `cost: number`"),
            );
            return None;
        }
        let fields = declared.fields.iter().zip(&declared.was).map(|(field, was)| {
            let start = self.starting_value(field);
            let (name, was) = (field.name.text.clone(), was.as_ref().map(|was| was.text.clone()));
            Some(Field { name, was, ty: start.ty, default: self.at_bake(&start)? })
        });
        let fields = Vec::from_iter(fields).into_iter().collect::<Option<_>>()?;
        self.types.structs.push(StructType { name: declared.name.text.clone(), fields });
        let ty = self.data_type(Data::Struct(self.types.structs.len() - 1), declared.name.span);
        self.note_parts(ty, declared.fields.iter().map(|field| &field.name));
        Some(Declared { ty, start: Known::ZERO, variable: None })
    }
}
