//! Values as a tree of rows, of which only the unfolded ones have their parts worked out.

use std::collections::BTreeSet;

use tickloft_shared::bytecode::Type;

use crate::expression::{Child, Expr, Outcome, Scope, Subject, Value};

/// The most parts that are listed of one value.
const MOST_PARTS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// How many rows it is a part of.
    pub depth: usize,
    pub name: String,
    /// The error says why it has none.
    pub value: Result<String, String>,
    /// It means the same at any moment.
    pub subject: Subject,
    /// What [`Focus::unfolded`](super::Focus::unfolded) calls it, if it has parts.
    pub fold: Option<String>,
    /// How many of its parts are not listed, though it is unfolded.
    pub left_out: usize,
    /// Whether it is numbers that outlast a handler, as a plot needs.
    pub can_plot: bool,
}

pub(super) struct Rows<'a> {
    /// It keeps the folds of one list apart from another's.
    list: &'static str,
    unfolded: &'a BTreeSet<String>,
    pub rows: Vec<Row>,
}

impl<'a> Rows<'a> {
    pub fn new(list: &'static str, unfolded: &'a BTreeSet<String>) -> Self {
        Self { list, unfolded, rows: Vec::new() }
    }

    /// With `only_known`, what has no value gets no row.
    pub fn add(&mut self, scope: &mut Scope, Subject { label, expr }: &Subject, only_known: bool) {
        let subject = Subject { label: label.clone(), expr: scope.bind(expr) };
        let value = scope.evaluate(&subject.expr);
        if value.is_ok() || !only_known {
            self.push(scope, 0, label.clone(), subject, value);
        }
    }

    /// Lists a value's parts without the value itself.
    pub fn add_parts<'s>(
        &mut self,
        scope: &mut Scope<'s, '_>,
        depth: usize,
        of: &Subject,
        value: &Value<'s>,
    ) -> usize {
        let (parts, count) = scope.children(value, MOST_PARTS).unwrap_or_default();
        let left_out = count - parts.len();
        for Child { name, key, value } in parts {
            let subject = match key {
                Some(key) => Subject {
                    label: format!("{}[{name}]", of.label),
                    expr: Expr::Index(Box::new([of.expr.clone(), key])),
                },
                None => Subject { label: format!("{}.{name}", of.label), expr: of.expr.member(&name) },
            };
            self.push(scope, depth, name, subject, value);
        }
        left_out
    }

    fn push<'s>(
        &mut self,
        scope: &mut Scope<'s, '_>,
        depth: usize,
        name: String,
        subject: Subject,
        value: Outcome<Value<'s>>,
    ) {
        let has_parts = match value {
            Ok(Value::Plain(word, ty)) => ty == Type::Vector || ty == Type::Entity && word.0 != 0,
            Ok(Value::Data(..) | Value::List(_) | Value::Fields(..)) => true,
            _ => false,
        };
        let is_numbers =
            value.as_ref().is_ok_and(|value| value.as_number().is_some() || value.as_vector().is_some());
        let (fold, at) = (has_parts.then(|| format!("{}/{}", self.list, subject.label)), self.rows.len());
        let is_unfolded = fold.as_ref().is_some_and(|fold| self.unfolded.contains(fold));
        self.rows.push(Row {
            depth,
            name,
            value: value.as_ref().map(|value| scope.show(value)).map_err(String::clone),
            can_plot: is_numbers && subject.expr.local().is_none(),
            subject: subject.clone(),
            fold,
            left_out: 0,
        });
        if let Some(value) = value.ok().filter(|_| is_unfolded) {
            self.rows[at].left_out = self.add_parts(scope, depth + 1, &subject, &value);
        }
    }
}
