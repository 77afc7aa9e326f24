//! Reads blocks and their statements.

use super::tree::*;
use super::{Parsed, Parser};
use crate::flaw::Flaw;

/// Words that start a statement in other languages, and what to write here.
const HABITS: &[(&[&str], &str)] = &[
    (
        &["var", "local", "const", "int", "float"],
        "inside a handler or a function, a variable starts with `let`",
    ),
    (&["elif", "elseif", "elsif"], "write `else if`"),
    (&["switch", "case"], "write `match x { A => { … } else => { … } }`"),
    (&["await", "yield", "sleep"], "write `wait SECONDS` or `wait until CONDITION`"),
    (&["delete", "del"], "write `map.remove(key)` or `list.remove_at(index)`"),
    (&["goto"], "write `go STATE`"),
    (&["foreach"], "write `for item in ARRAY`"),
];

impl Parser<'_, '_> {
    pub(super) fn block(&mut self) -> Parsed<Block> {
        let mut block = Block::new();
        self.lines(false, |parser| {
            let statement = parser.statement()?;
            let ends_itself =
                matches!(statement.kind, Do::Choose(_) | Do::While(..) | Do::Repeat(..) | Do::For(..));
            block.push(statement);
            if ends_itself { Ok(()) } else { parser.end_line() }
        })?;
        Ok(block)
    }

    /// The operator of the assignment whose sign is so far ahead.
    fn assignment(&self, by: usize) -> Option<Option<Operator>> {
        match self.spelling(by).strip_suffix('=')? {
            "" => Some(None),
            sign => Operator::ALL.iter().find(|it| it.1 == sign && !it.0.is_test()).map(|it| Some(it.0)),
        }
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let (word, span) = (self.spelling(0), self.token().span);
        let is_variable = self.assignment(1).is_some() || matches!(self.spelling(1), "." | "[");
        let is_keyword = match word {
            "let" | "if" | "match" | "while" | "for" | "break" | "continue" | "return" => true,
            "loop" | "repeat" | "wait" | "go" => !is_variable,
            _ => false,
        };
        if !is_keyword {
            return self.plain_statement(is_variable);
        }
        self.advance();
        let kind = match word {
            "let" => Do::Let(self.local()?),
            "if" => Do::Choose(self.conditions(Self::block)?),
            "match" => Do::Choose(self.cases(Self::arm)?),
            "loop" => Do::While(None, self.block()?),
            "while" => Do::While(Some(self.expression()?), self.block()?),
            "repeat" => Do::Repeat(self.expression()?, self.block()?),
            "for" => self.for_loop()?,
            "break" => Do::Break,
            "continue" => Do::Continue,
            "return" => Do::Return(self.operand()?),
            "go" => Do::Go(self.name("a state's name")?),
            _ if !self.at_line_end() && self.eat("until") => Do::WaitUntil(self.expression()?),
            _ => Do::Wait(self.operand()?),
        };
        Ok(Statement { kind, span })
    }

    fn operand(&mut self) -> Parsed<Option<Expr>> {
        (!self.at_line_end() && !self.is(",")).then(|| self.expression()).transpose()
    }

    fn local(&mut self) -> Parsed<Binding> {
        if self.is("mut") && self.word_follows(1) {
            let flaw = Flaw::new(self.advance(), "scripts have no `mut`");
            self.report(flaw.help("delete it: every `let` can be assigned to"));
        }
        self.name("a name").and_then(|name| self.binding(name))
    }

    fn plain_statement(&mut self, is_variable: bool) -> Parsed<Statement> {
        let (word, span) = (self.spelling(0), self.token().span);
        let is_call = self.spelling(1) == "(" && !word.starts_with("el") && word != "switch";
        if let Some((_, help)) =
            HABITS.iter().find(|(words, _)| words.contains(&word) && !is_variable && !is_call)
        {
            return Err(
                self.report(Flaw::new(span, format!("a statement cannot start with `{word}`")).help(*help))
            );
        } else if word == "assert" && !is_variable && !is_call {
            let flaw = Flaw::new(span, "`assert` is a function");
            return Err(
                self.report(flaw.help("write `assert(CONDITION)` or `assert(CONDITION, \"message\")`"))
            );
        } else if word == "else" {
            return Err(self.report(Flaw::new(span, "this `else` has no `if`")));
        }
        let first = self.expression()?;
        if self.is(":") && self.word_follows(1) && self.spelling(2) == "(" {
            let flaw = Flaw::new(self.token().span, "a function is called with `.`");
            return Err(self.report(flaw.help(format!("write `.{}(…)`", self.spelling(1)))));
        }
        let kind = match self.assignment(0).filter(|_| !self.token().starts_line) {
            Some(operator) => {
                self.advance();
                let mut root = &first;
                while let Is::Member(inner, _) = &root.kind {
                    root = inner;
                }
                if let Is::Name(name) = &root.kind {
                    self.assigned.insert(name.clone());
                }
                Do::Assign(first, operator, self.expression()?)
            }
            None => Do::Evaluate(first),
        };
        Ok(Statement { kind, span: span.to(self.last_span()) })
    }

    fn for_loop(&mut self) -> Parsed<Do> {
        if self.is("(") || self.spelling(1) == "=" {
            let flaw = Flaw::new(self.last_span(), "this is not how `for` is written");
            return Err(self.report(flaw.help("write `for i in 0..10 { … }` or `for item in ARRAY { … }`")));
        }
        let (mut index, mut name) = (None, self.name("a name")?);
        if self.eat(",") {
            index = Some(std::mem::replace(&mut name, self.name("a name")?));
        }
        self.expect("in")?;
        let (from, inclusive) = (self.expression()?, self.is("..="));
        let series = match self.eat("..") || self.eat("..=") {
            true => Series::Range { from, to: self.expression()?, inclusive },
            false => Series::Of(from),
        };
        Ok(Do::For(index, name, series, self.block()?))
    }

    fn arm(&mut self) -> Parsed<Block> {
        if self.is("{") { self.block() } else { Ok(vec![self.statement()?]) }
    }

    /// What follows `if`.
    pub(super) fn conditions<T>(&mut self, body: fn(&mut Self) -> Parsed<T>) -> Parsed<Choice<T>> {
        let mut choice = Choice { subject: None, arms: Vec::new(), otherwise: None };
        loop {
            choice.arms.push((vec![self.expression()?], body(self)?));
            if self.spelling(1) == "=>" || !self.eat("else") {
                return Ok(choice);
            } else if !self.eat("if") {
                return Ok(Choice { otherwise: Some(body(self)?), ..choice });
            }
        }
    }

    /// What follows `match`.
    pub(super) fn cases<T>(&mut self, body: fn(&mut Self) -> Parsed<T>) -> Parsed<Choice<T>> {
        let mut choice = Choice { subject: Some(self.expression()?), arms: Vec::new(), otherwise: None };
        self.lines(false, |parser| {
            if choice.otherwise.is_some() {
                let flaw = Flaw::new(parser.token().span, "this comes after `else`, so it is never chosen");
                return Err(parser.report(flaw.help("put `else` last")));
            } else if parser.eat("else") || parser.eat("_") {
                parser.expect("=>")?;
                choice.otherwise = Some(body(parser)?);
            } else {
                let outer = std::mem::replace(&mut parser.in_cases, true);
                let cases = parser.list("=>", Self::expression);
                parser.in_cases = outer;
                choice.arms.push((cases?, body(parser)?));
            }
            parser.eat(",");
            Ok(())
        })?;
        Ok(choice)
    }
}
