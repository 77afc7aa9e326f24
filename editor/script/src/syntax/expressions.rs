//! Reads expressions.

use super::lexer::TokenKind;
use super::tree::*;
use super::{Parsed, Parser, RESERVED};
use crate::flaw::Flaw;

impl Parser<'_, '_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.binary(0)
    }

    /// Reads operators that bind at least as tightly as `least`.
    pub(super) fn binary(&mut self, least: u8) -> Parsed<Expr> {
        self.nested(self.in_brackets, |parser| {
            let (mut left, mut compared) = (parser.unary()?, false);
            while let Some(&(operator, _, binds)) = Operator::ALL.iter().find(|it| parser.is(it.1)) {
                // No statement starts with `and` or `or`, so a line may.
                let new_line = parser.line_has_ended() && binds >= Operator::COMPARISON;
                if binds < least || new_line {
                    break;
                }
                let sign = parser.advance();
                if std::mem::replace(&mut compared, binds == Operator::COMPARISON) && compared {
                    let flaw = Flaw::new(sign, "comparisons cannot be chained");
                    return Err(parser.report(flaw.help("write `a < b and b < c`")));
                }
                parser.deepen()?;
                let right = parser.binary(binds + 1)?;
                left = Expr {
                    span: left.span.to(right.span),
                    kind: Is::Binary(operator, Box::new([left, right])),
                };
            }
            if parser.is("in") && !parser.token().starts_line {
                let flaw = Flaw::new(parser.token().span, "`in` belongs only in a `for`");
                return Err(parser.report(flaw.help("write `all.contains(item)`")));
            }
            Ok(left)
        })
    }

    fn line_has_ended(&self) -> bool {
        self.token().starts_line && !self.in_brackets
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.token().span;
        let kind = if self.eat("not") {
            Is::Not(Box::new(self.binary(Operator::COMPARISON)?))
        } else if self.eat("~") {
            self.attach();
            Is::Invert(Box::new(self.binary(u8::MAX)?))
        } else if self.eat("-") {
            self.attach();
            match self.binary(u8::MAX)? {
                Expr { kind: Is::Number(number), .. } => Is::Number(0.0 - number),
                other => Is::Negate(Box::new(other)),
            }
        } else {
            return self.postfix();
        };
        Ok(Expr { kind, span: start.to(self.last_span()) })
    }

    fn postfix(&mut self) -> Parsed<Expr> {
        let start = self.token().span;
        let mut kind = self.primary()?;
        loop {
            let inner = Expr { kind, span: start.to(self.last_span()) };
            kind = if self.eat(".") {
                let name = self.word("a property or a function")?;
                if self.opens("(") {
                    self.call(Some(inner), name)?
                } else {
                    Is::Member(Box::new(inner), name)
                }
            } else if self.opens("[") {
                let index = self.nested(true, Self::expression)?;
                if self.is("..") || self.is(":") || self.is(",") {
                    let help = if self.is(",") { "write `[y][x]`" } else { "write `.slice(from, to)`" };
                    let flaw = self.surprise("`]`").help(help);
                    return Err(self.report(flaw));
                }
                self.expect("]")?;
                Is::Index(Box::new([inner, index]))
            } else {
                return Ok(inner);
            };
            self.deepen()?;
        }
    }

    fn opens(&mut self, bracket: &str) -> bool {
        let opens = !self.token().starts_line && self.is(bracket);
        if opens {
            self.attach();
            self.advance();
        }
        opens
    }

    fn call(&mut self, receiver: Option<Expr>, name: Name) -> Parsed<Is> {
        let arguments = self.list(")", |parser| {
            let named =
                matches!(parser.spelling(1), ":" | "=") && matches!(parser.token().kind, TokenKind::Word(_));
            let name = named.then(|| parser.word("a name")).transpose()?;
            if named && !parser.eat(":") {
                let flaw = Flaw::new(parser.advance(), "an argument is named with `:`");
                parser.report(flaw.help("write `name: value`"));
            }
            Ok((name, parser.expression()?))
        })?;
        Ok(Is::Call(Box::new(Call { receiver, name, arguments })))
    }

    fn primary(&mut self) -> Parsed<Is> {
        let token = self.token();
        let plain = match token.kind {
            TokenKind::Number(number) => Is::Number(number),
            TokenKind::Color(color) => Is::Color(color),
            TokenKind::Text(inside) => Is::Text(inside),
            TokenKind::Word(word @ ("true" | "false")) => Is::Bool(word == "true"),
            TokenKind::Word("none") => Is::None,
            TokenKind::Word("self") => Is::Me,
            TokenKind::Word("if" | "match") => return self.choice(),
            TokenKind::Sign("(") if !self.starts_closure() => return self.round_brackets(),
            TokenKind::Sign("[") => return self.array(),
            TokenKind::Sign("{")
                if self.at > 0 && matches!(self.tokens[self.at - 1].spelling(), "=" | "(" | ",") =>
            {
                let flaw = Flaw::new(token.span, "braces do not make a value");
                let help = "write a list as `[a, b]` and a struct as `Card(cost: 2)`; a `map<key, value, 8>` starts empty";
                return Err(self.report(flaw.help(help)));
            }
            _ if self.starts_closure() => {
                let flaw = Flaw::new(token.span, "a function cannot be written as a value");
                let help = "call the item `it`, as in `sort(by: it.cost)` or `find(where: it.cost > 2)`";
                return Err(self.report(flaw.help(help)));
            }
            TokenKind::Word("new") if self.word_follows(1) && self.spelling(2) == "(" => {
                return Err(self.report(Flaw::new(token.span, "scripts have no `new`").help("delete it")));
            }
            TokenKind::Word(_) if self.starts_braced_struct() => {
                let flaw = Flaw::new(self.ahead(1).span, "a struct's fields go in round brackets");
                return Err(self.report(flaw.help(format!(
                    "write `{}({}: …)`",
                    self.spelling(0),
                    self.spelling(2)
                ))));
            }
            TokenKind::Word(word) if !RESERVED.contains(&word) && !self.starts_declaration() => {
                let name = self.word("a name")?;
                return if self.opens("(") { self.call(None, name) } else { Ok(Is::Name(name.text)) };
            }
            _ => return Err(self.expected("a value")),
        };
        self.advance();
        Ok(plain)
    }

    /// As other languages write one: `x => …`, `(a, b) => …`, `|x| …` or `fn(x) …`, as an argument.
    fn starts_closure(&self) -> bool {
        let is_argument = self.at > 1 && matches!(self.tokens[self.at - 1].spelling(), "(" | ":" | ",");
        let ends_list = |by: usize| self.spelling(by) == ")" && self.spelling(by + 1) == "=>";
        let is_arrow = self.spelling(1) == "=>"
            || (self.is("(") && (ends_list(2) || (self.spelling(2) == "," && ends_list(4))));
        is_argument
            && (self.is("|") || (self.is("fn") && self.spelling(1) == "(") || (is_arrow && !self.in_cases))
    }

    /// `Card { cost: 2 }`. No block starts with a name and a colon.
    fn starts_braced_struct(&self) -> bool {
        self.spelling(0).starts_with(char::is_uppercase) && self.spelling(1) == "{" && self.spelling(3) == ":"
    }

    fn choice(&mut self) -> Parsed<Is> {
        let is_match = self.is("match");
        self.advance();
        let arm = |parser: &mut Self| if parser.is("{") { parser.braced() } else { parser.expression() };
        let choice = if is_match { self.cases(arm) } else { self.conditions(Self::braced) };
        Ok(Is::Choose(Box::new(choice?)))
    }

    fn braced(&mut self) -> Parsed<Expr> {
        self.expect("{")?;
        let inner = self.nested(true, Self::expression)?;
        self.expect("}").map(|()| inner)
    }

    fn round_brackets(&mut self) -> Parsed<Is> {
        let start = self.advance();
        let mut items = self.list(")", Self::expression)?.into_iter();
        match (items.next(), items.next(), items.next()) {
            (Some(only), None, _) => Ok(only.kind),
            (Some(x), Some(y), None) => Ok(Is::Vector(Box::new([x, y]))),
            _ => {
                let flaw =
                    Flaw::new(start.to(self.last_span()), "round brackets hold one value, or a vector's two");
                Err(self.report(flaw.help("write a vector as `(x, y)`, and an array as `[a, b, c]`")))
            }
        }
    }

    fn array(&mut self) -> Parsed<Is> {
        self.advance();
        if self.eat("]") {
            return Ok(Is::Array(Vec::new()));
        }
        let first = self.nested(true, Self::expression)?;
        if self.eat(";") {
            let count = self.nested(true, Self::expression)?;
            return self.expect("]").map(|()| Is::Filled(Box::new([first, count])));
        } else if self.is(":") {
            let flaw = Flaw::new(self.token().span, "a map starts empty");
            return Err(self.report(flaw.help("fill it in a handler, as in `best[7] = 3`")));
        } else if !self.eat(",") && !self.is("]") {
            return Err(self.expected("`,` or `]`"));
        }
        Ok(Is::Array([first].into_iter().chain(self.list("]", Self::expression)?).collect()))
    }
}
