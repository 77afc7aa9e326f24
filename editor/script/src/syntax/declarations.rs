//! Reads what stands at the top of a script: variables, enums, tables, functions, states and handlers.

use tickloft_shared::hints::did_you_mean;

use super::lexer::{TokenKind, unescape};
use super::tree::*;
use super::{Parsed, Parser, Reported};
use crate::flaw::Flaw;

const OPENERS: [&str; 10] =
    ["on", "struct", "state", "var", "setting", "const", "fn", "enum", "table", "use"];

impl Parser<'_, '_> {
    pub(super) fn file(mut self) -> Tree {
        let mut tree = Tree::default();
        while self.token().kind != TokenKind::End {
            let start = self.at;
            (self.unmatched, self.unclosed) = (None, false);
            if !self.eat(";") && self.declaration(&mut tree).is_err() {
                self.recover(start);
            }
        }
        Tree { attached: self.attached, ..tree }
    }

    fn declaration(&mut self, tree: &mut Tree) -> Parsed<()> {
        match self.spelling(0) {
            "use" => tree.uses.push(self.used()?),
            "const" => return self.variable(Storage::Const, tree),
            "var" => return self.variable(Storage::Instance, tree),
            "setting" => return self.variable(Storage::Setting, tree),
            "scene" => return self.variable(Storage::Scene, tree),
            "run" => return self.variable(Storage::Run, tree),
            "save" => return self.variable(Storage::Save, tree),
            "enum" => tree.enums.push(self.enumeration()?),
            "struct" => tree.structs.push(self.structure()?),
            "table" => tree.tables.push(self.table()?),
            "fn" => tree.functions.push(self.function()?),
            "state" => self.state(tree)?,
            "on" | "always" | "restart" => tree.handlers.push(self.handler(0)?),
            _ => return Err(self.no_declaration()),
        }
        Ok(())
    }

    fn no_declaration(&mut self) -> Reported {
        let (word, span) = (self.spelling(0), self.token().span);
        let help = match word {
            "}" => return self.report(Flaw::new(span, "this `}` closes nothing").help("delete it")),
            "function" | "func" | "def" | "fun" | "void" => "a function starts with `fn`".to_owned(),
            "let" | "local" | "int" | "float" => "outside a handler, a variable starts with `var`".to_owned(),
            "import" | "require" | "include" | "using" => {
                "bring in another script with `use NAME`".to_owned()
            }
            "class" | "type" | "record" | "interface" => "data with fields starts with `struct`".to_owned(),
            "impl" => "write `fn f(card: Card)` at the top, and call it as `card.f()`".to_owned(),
            "export" | "public" => "a variable for the inspector starts with `setting`".to_owned(),
            "global" | "static" => {
                "a shared variable starts with `scene var`, `run var` or `save var`".to_owned()
            }
            _ => match did_you_mean(word, OPENERS).filter(|_| self.word_follows(1)) {
                Some(help) => help,
                None => "statements go inside a handler, such as `on spawn { … }`".to_owned(),
            },
        };
        let written = &self.text[span.range()];
        self.report(Flaw::new(span, format!("a declaration cannot start with `{written}`")).help(help))
    }

    /// `use enemies/patterns`, or any name in quotes.
    fn used(&mut self) -> Parsed<Name> {
        self.advance();
        let name = if let TokenKind::Text(span) = self.token().kind {
            self.advance();
            Name { text: unescape(&self.text[span.range()]), span }
        } else {
            let mut span = self.word("a script's name")?.span;
            while self.eat("/") || self.eat("-") {
                span = span.to(self.word("a script's name")?.span);
            }
            Name { text: self.text[span.range()].to_owned(), span }
        };
        self.end_line().map(|()| name)
    }

    /// One whose type or value cannot be read is still declared, so that its uses raise nothing more.
    fn variable(&mut self, storage: Storage, tree: &mut Tree) -> Parsed<()> {
        let start = self.advance();
        if storage.is_shared() {
            self.expect("var")?;
        }
        let name = self.name("a name")?;
        let read = self.binding(name.clone()).and_then(|binding| {
            let indexed = !self.at_line_end() && self.eat("by");
            let by = indexed.then(|| self.name("the name of a shared number")).transpose()?;
            let renamed = storage == Storage::Save && !self.at_line_end() && self.eat("was");
            let was = renamed.then(|| self.name("the name that it had")).transpose()?;
            let span = start.to(self.last_span());
            self.end_line().map(|()| Variable { storage, binding, by, was, span })
        });
        let result = if read.is_ok() { Ok(()) } else { Err(Reported) };
        let value = Some(Expr { kind: Is::Wrong, span: name.span });
        let binding = Binding { span: name.span, name, ty: None, value };
        let span = start.to(self.last_span());
        tree.variables.push(read.unwrap_or(Variable { storage, binding, by: None, was: None, span }));
        result
    }

    pub(super) fn binding(&mut self, name: Name) -> Parsed<Binding> {
        let ty = self.eat(":").then(|| self.type_name()).transpose()?;
        let value = self.eat("=").then(|| self.expression()).transpose()?;
        if ty.is_none() && value.is_none() {
            let Name { text, span } = name;
            let flaw = Flaw::new(span, format!("`{text}` needs a type or a value"));
            return Err(self.report(flaw.help(format!("write `{text}: number` or `{text} = 0`"))));
        }
        Ok(Binding { span: name.span.to(self.last_span()), name, ty, value })
    }

    fn type_name(&mut self) -> Parsed<TypeName> {
        self.nested(self.in_brackets, |parser| {
            let span = parser.token().span;
            if parser.eat("[") {
                let item = parser.type_name()?;
                let length = parser.eat(";").then(|| parser.expression()).transpose()?;
                return parser.expect("]").map(|()| TypeName::Array(span, Box::new(item), length));
            }
            let name = parser.name("a type")?;
            if parser.is("[") && !parser.token().starts_line {
                let flaw =
                    Flaw::new(span.to(parser.token().span), "this is not how a list's type is written");
                return Err(
                    parser.report(flaw.help("write `list<number, 8>`, or for an array `[number; 8]`"))
                );
            }
            if !parser.is("<") {
                return Ok(TypeName::One(name));
            }
            parser.attach();
            parser.advance();
            parser.attach();
            parser.bounded(name)
        })
    }

    /// What follows the `<` of a list, a map or a text.
    fn bounded(&mut self, name: Name) -> Parsed<TypeName> {
        let (count, example) = match name.text.as_str() {
            "list" => (1, "list<number, 8>"),
            "map" => (2, "map<number, bool, 8>"),
            "text" => (0, "text<16>"),
            other => {
                let flaw = Flaw::new(name.span, format!("there is no type `{other}<…>`"));
                return Err(
                    self.report(flaw.help("choose from `list<item, 8>`, `map<key, value, 8>` and `text<8>`"))
                );
            }
        };
        let mut parts = Vec::new();
        let mut goes_on = true;
        while parts.len() < count {
            if !goes_on || !matches!(self.token().kind, TokenKind::Word(_) | TokenKind::Sign("[")) {
                let flaw = self.surprise("a type").help(format!("write it as `{example}`"));
                return Err(self.report(flaw));
            }
            parts.push(self.type_name()?);
            goes_on = self.eat(",");
        }
        let capacity = goes_on.then(|| self.binary(Operator::SUM)).transpose()?;
        self.attach();
        // The `>` may have been read as the start of a longer sign.
        let rest = match self.spelling(0) {
            ">" => {
                self.advance();
                return Ok(TypeName::Bounded(name, parts, capacity));
            }
            ">>" => ">",
            ">=" => "=",
            ">>=" => ">=",
            _ => {
                let flaw = self.surprise("`>`").help(format!("write it as `{example}`"));
                return Err(self.report(flaw));
            }
        };
        let token = &mut self.tokens[self.at];
        (token.kind, token.span.start) = (TokenKind::Sign(rest), token.span.start + 1);
        Ok(TypeName::Bounded(name, parts, capacity))
    }

    fn structure(&mut self) -> Parsed<Struct> {
        self.advance();
        let (name, mut fields, mut was) = (self.name("the struct's name")?, Vec::new(), Vec::new());
        self.lines(false, |parser| {
            if parser.word_follows(1) {
                let flaw = Flaw::new(parser.token().span, "a field starts with its name");
                return Err(parser.report(flaw.help(format!("write `{}: number`", parser.spelling(1)))));
            }
            let field = parser.name("a field's name").and_then(|name| parser.binding(name))?;
            was.push(parser.former_name()?);
            fields.push(field);
            if parser.eat(",") || parser.at_line_end() { Ok(()) } else { Err(parser.expected("`,` or `}`")) }
        })?;
        Ok(Struct { name, fields, was })
    }

    fn parameters(&mut self) -> Parsed<Vec<Binding>> {
        self.attach();
        self.expect("(")?;
        self.list(")", |parser| parser.name("a name").and_then(|name| parser.binding(name)))
    }

    fn enumeration(&mut self) -> Parsed<Enum> {
        self.advance();
        let (name, mut members, mut was) = (self.name("the enum's name")?, Vec::new(), Vec::new());
        self.lines(false, |parser| {
            members.push(parser.name("a member's name")?);
            was.push(parser.former_name()?);
            if parser.eat(",") || parser.at_line_end() { Ok(()) } else { Err(parser.expected("`,` or `}`")) }
        })?;
        Ok(Enum { name, members, was })
    }

    /// `was Axe`, `was "Axe"` or `was 3`, after a member or a cell.
    fn former_name(&mut self) -> Parsed<Option<Name>> {
        if self.at_line_end() || !self.eat("was") {
            return Ok(None);
        }
        let Expr { kind, span } = self.expression()?;
        let text = match kind {
            Is::Text(inside) => unescape(&self.text[inside.range()]),
            Is::Name(text) | Is::Member(_, Name { text, .. }) => text,
            Is::Number(number) => number.to_string(),
            _ => return Err(self.report(Flaw::new(span, "after `was` comes the name that it had"))),
        };
        Ok(Some(Name { text, span }))
    }

    /// A table's columns, and which of them is written as `key id: text`.
    fn columns(&mut self) -> Parsed<(Vec<Binding>, Option<usize>)> {
        self.attach();
        self.expect("(")?;
        let (mut key, mut count) = (None, 0);
        let columns = self.list(")", |parser| {
            if parser.spelling(0) == "key" && parser.word_follows(1) {
                let span = parser.advance();
                if key.replace(count).is_some() {
                    return Err(
                        parser.report(Flaw::new(span, "a table has one key").help("delete this `key`"))
                    );
                }
            }
            count += 1;
            parser.name("a name").and_then(|name| parser.binding(name))
        })?;
        Ok((columns, key))
    }

    fn table(&mut self) -> Parsed<Table> {
        self.advance();
        let (name, (columns, key)) = (self.name("the table's name")?, self.columns()?);
        let (mut rows, mut was) = (Vec::new(), Vec::new());
        if self.eat("from") {
            let TokenKind::Text(span) = self.token().kind else {
                return Err(self.expected("a CSV file's path in quotes"));
            };
            let from = Some(Name { text: unescape(&self.text[span.range()]), span });
            self.advance();
            return self.end_line().map(|()| Table { name, columns, from, rows, key, was });
        }
        self.lines(false, |parser| {
            let (start, mut row) = (parser.token().span, vec![parser.expression()?]);
            let mut former = parser.former_name()?;
            while parser.eat(",") && (row.len() < columns.len() || !parser.at_line_end()) {
                row.push(parser.expression()?);
                if former.is_none() {
                    former = parser.former_name()?;
                }
            }
            if !parser.at_line_end() {
                return Err(parser.expected("`,`"));
            } else if row.len() != columns.len() {
                let message =
                    format!("this row has {} cells, and the table has {} columns", row.len(), columns.len());
                let names: Vec<_> = columns.iter().map(|column| column.name.text.as_str()).collect();
                let flaw = Flaw::new(start.to(parser.last_span()), message);
                return Err(parser.report(flaw.help(format!("give `{}`", names.join(", ")))));
            }
            rows.push(row);
            was.push(former);
            Ok(())
        })?;
        Ok(Table { name, columns, from: None, rows, key, was })
    }

    fn body(&mut self) -> Parsed<Body> {
        self.assigned.clear();
        Ok(Body { block: self.block()?, assigned: std::mem::take(&mut self.assigned) })
    }

    fn function(&mut self) -> Parsed<Function> {
        let start = self.advance();
        let (name, parameters) = (self.name("the function's name")?, self.parameters()?);
        let result = self.eat("->").then(|| self.type_name()).transpose()?;
        let (head, mut body) = (start.to(self.last_span()), self.body()?);
        if result.is_some() {
            return_last(&mut body.block);
        }
        Ok(Function { name, parameters, result, head, body })
    }

    fn state(&mut self, tree: &mut Tree) -> Parsed<()> {
        self.advance();
        tree.states.push(self.name("the state's name")?);
        self.lines(true, |parser| {
            if !matches!(parser.spelling(0), "on" | "always" | "restart") {
                let help = match OPENERS.contains(&parser.spelling(0)) {
                    true => "move it out of the state",
                    false => "put statements in a handler, such as `on enter { … }`",
                };
                let flaw = Flaw::new(parser.token().span, "a state holds only handlers").help(help);
                return Err(parser.report(flaw));
            }
            tree.handlers.push(parser.handler(tree.states.len())?);
            Ok(())
        })
    }

    fn handler(&mut self, state: usize) -> Parsed<Handler> {
        let mut always = self.eat("always");
        let restarts = self.eat("restart");
        always |= self.eat("always");
        self.expect("on")?;
        let event = self.name("an event, such as `tick`")?;
        if self.is("(") && self.spelling(1) == ")" {
            let flaw = Flaw::new(self.token().span.to(self.ahead(1).span), "a handler has no parameters");
            return Err(self.report(flaw.help("delete the `()`")));
        }
        let has_argument = !self.is("{") && !self.is(":") && !self.at_line_end();
        let argument = has_argument.then(|| self.expression()).transpose()?;
        Ok(Handler { event, argument, state, always, restarts, body: self.body()? })
    }
}

/// Makes an expression that ends a function its result.
fn return_last(block: &mut Block) {
    let Some(last) = block.last_mut() else { return };
    last.kind = match std::mem::replace(&mut last.kind, Do::Break) {
        Do::Evaluate(result) => Do::Return(Some(result)),
        Do::Choose(mut choice) => {
            choice.arms.iter_mut().map(|(_, block)| block).chain(&mut choice.otherwise).for_each(return_last);
            Do::Choose(choice)
        }
        other => other,
    };
}
