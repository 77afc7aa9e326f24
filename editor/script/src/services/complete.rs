//! Works out from the tokens before the cursor what could be typed there.

use std::collections::HashSet;
use std::ops::Range;

use tickloft_shared::bytecode::{Native, Property};
use tickloft_shared::game::FieldCatalog;
use tickloft_shared::ids::RefKind;

use super::highlight::type_names;
use super::offers::{self, Completion, Read, plain};
use crate::Source;
use crate::events::{Argument, EVENTS, Event};
use crate::flaw::Span;
use crate::syntax::RESERVED;
use crate::syntax::lexer::{Token, TokenKind, is_word_part, tokens};
use crate::syntax::tree::{Binding, Storage, TypeName};
use crate::types::{EnumType, Ty};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The bytes that a chosen item replaces: what has been typed of it.
    pub replace: Range<usize>,
    /// Those that start with what has been typed come first, and then those that contain it.
    pub items: Vec<Completion>,
}

/// A parameter of the call that the cursor is in.
struct Formal {
    name: String,
    detail: String,
    ty: Option<Ty>,
    members: Vec<String>,
}

/// What a project has that a script can name.
pub struct Surroundings<'a> {
    pub scripts: Vec<Source<'a>>,
    /// The names of the widgets of all screens.
    pub widgets: Vec<&'a str>,
    /// The names of the values that `project.ron` declares.
    pub values: Vec<String>,
    pub fields: &'a FieldCatalog,
}

pub(super) struct Cursor<'a> {
    pub project: &'a Surroundings<'a>,
    pub scripts: Vec<Read>,
    /// Up to what is being typed, without comments.
    pub before: Vec<Token<'a>>,
}

/// What could be typed at the byte `offset` of `text`, which stands in for the saved `script`. `known` lists
/// the project's names of a kind.
pub fn completions(
    project: &Surroundings,
    script: &str,
    text: &str,
    offset: usize,
    known: &dyn Fn(RefKind) -> Vec<String>,
) -> Completions {
    let offset = text.floor_char_boundary(offset);
    let read = |from: usize, to: usize| {
        let mut all = tokens(text, Span::new(from, to), &mut Vec::new());
        all.pop();
        all
    };
    let (mut before, mut start) = (read(0, offset), text[..offset].trim_end_matches(is_word_part).len());
    let (mut is_quoted, nothing) = (false, Completions { replace: offset..offset, items: Vec::new() });
    match before.last().filter(|last| last.span.end == offset).map(|last| last.kind) {
        Some(TokenKind::Comment | TokenKind::Number(_) | TokenKind::Color(_)) => return nothing,
        Some(TokenKind::Text(inside)) if inside.end < offset => return nothing,
        Some(TokenKind::Text(inside)) => {
            before.pop();
            match text[inside.range()]
                .rfind(['{', '}'])
                .filter(|&at| text[inside.start + at..].starts_with('{'))
            {
                Some(brace) => before.extend(read(inside.start + brace, start)),
                None => (start, is_quoted) = (inside.start, true),
            }
        }
        Some(TokenKind::Word(_)) => _ = before.pop(),
        _ => {}
    }
    before.retain(|token| token.kind != TokenKind::Comment);
    let on_new_line = before.last().is_none_or(|last| text[last.span.end.min(start)..start].contains('\n'));
    let cursor = Cursor { project, scripts: offers::read_all(&project.scripts, script, text), before };
    let mut items = if is_quoted { cursor.names(known) } else { cursor.words(on_new_line) };
    let (typed, mut seen) = (text[start..offset].to_lowercase(), HashSet::new());
    items.retain(|item| item.label.to_lowercase().contains(&typed) && seen.insert(item.label.clone()));
    items.sort_by_key(|item| !item.label.to_lowercase().starts_with(&typed));
    Completions { replace: start..offset, items }
}

impl Cursor<'_> {
    /// The word or the sign so far back, from 1.
    pub fn back(&self, by: usize) -> &str {
        self.before.len().checked_sub(by).map_or("", |at| self.before[at].spelling())
    }

    pub fn visible(&self) -> impl Iterator<Item = &Read> {
        self.scripts.iter().filter(|script| script.is_visible)
    }

    /// The places of the brackets of any shape that are still open, outermost first.
    pub fn open(&self) -> Vec<usize> {
        let mut open = Vec::new();
        for (at, token) in self.before.iter().enumerate() {
            match token.spelling() {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => _ = open.pop(),
                _ => {}
            }
        }
        open
    }

    fn members(&self, of: &str) -> Vec<String> {
        let mut own = self.visible().flat_map(|script| &script.tree.enums);
        let own = own
            .find(|it| it.name.text == of)
            .map(|it| it.members.iter().map(|member| member.text.clone()).collect());
        own.or_else(|| EnumType::of_engine().find(|it| it.name == of).map(|it| it.members))
            .unwrap_or_default()
    }

    fn formals(&self, function: &str) -> Vec<Formal> {
        let bare =
            |name: &str, ty| Formal { name: name.to_owned(), detail: String::new(), ty, members: Vec::new() };
        let own = |parameter: &Binding| {
            let ty = if let Some(TypeName::One(ty)) = &parameter.ty { ty.text.as_str() } else { "" };
            Formal {
                detail: ty.to_owned(),
                members: self.members(ty),
                ..bare(&parameter.name.text, Ty::named(ty))
            }
        };
        let (mut functions, tags) =
            (self.visible().flat_map(|script| &script.tree.functions), Ty::named("tags"));
        if let Some(found) = functions.find(|it| it.name.text == function) {
            return found.parameters.iter().map(own).collect();
        } else if let Some(found) = self.structure(function) {
            return found.fields.iter().map(own).collect();
        } else if let Some(native) = Native::ALL.iter().find(|it| it.signature().name == function) {
            let formals = native.signature().parameters.iter().map(|it| Formal {
                detail: offers::parameter(it),
                members: offers::engine_enum(it.ty).map_or(Vec::new(), |it| it.members),
                ..bare(it.name, Some(it.ty.into()))
            });
            return formals.collect();
        }
        match function {
            "sort" => vec![bare("by", None), bare("descending", None)],
            "find" | "contains" | "remove" => vec![bare("item", None), bare("where", None)],
            "all" => vec![bare("tags", tags)],
            "within" => vec![bare("radius", None), bare("tags", tags), bare("of", None)],
            other => Vec::from_iter(Ty::named(other).map(|ty| bare("x", Some(ty)))),
        }
    }

    /// The parameters of the call that the cursor is in, and the place of the one being given.
    fn call(&self) -> Option<(Vec<Formal>, Option<usize>)> {
        let bracket = *self.open().last().filter(|&&at| self.before[at].spelling() == "(")?;
        let formals = self.formals(self.before[bracket.checked_sub(1)?].spelling());
        let (mut depth, mut place, mut name) = (0, 0, None);
        for pair in self.before[bracket..].windows(2) {
            match (pair[1].spelling(), depth) {
                ("(" | "[" | "{", _) => depth += 1,
                (")" | "]" | "}", _) => depth -= 1,
                (",", 0) => (place, name) = (place + 1, None),
                (":", 0) => name = Some(pair[0].spelling()),
                _ => {}
            }
        }
        let given = name.map_or(Some(place), |name| formals.iter().position(|formal| formal.name == name));
        Some((formals, given))
    }

    /// Within quotes.
    fn names(&self, known: &dyn Fn(RefKind) -> Vec<String>) -> Vec<Completion> {
        // The first of several tags says what they all are.
        let tokens = self.before.iter().rev();
        let joined = tokens
            .take_while(|token| matches!(token.kind, TokenKind::Text(_) | TokenKind::Sign("|")))
            .count();
        let back = |by| self.back(joined + by);
        let ty = match (back(2), back(1)) {
            (_, "use") => Some(Ty::Ref(RefKind::Script)),
            ("on", event) => match Event::named(event).map(|event| event.argument) {
                Some(Argument::Tags) => Some(Ty::Set(RefKind::Tag)),
                Some(Argument::Name(kind)) => Some(Ty::Ref(kind)),
                Some(Argument::Widget) => return plain(self.project.widgets.iter().copied(), "widget"),
                _ => None,
            },
            // A declared type, or a property that has its type's name.
            (name, "=" | "==" | "!=") => Ty::named(name),
            _ => self.call().and_then(|(formals, given)| formals.get(given?)?.ty),
        };
        let Some(Ty::Ref(kind) | Ty::Set(kind)) = ty else { return Vec::new() };
        plain(known(kind).iter().map(String::as_str), kind.noun())
    }

    fn words(&self, on_new_line: bool) -> Vec<Completion> {
        let (open, own) = (self.open(), &self.scripts[0]);
        let opener = |at: usize| self.before[at.saturating_sub(2)].spelling();
        let last = if on_new_line { "" } else { self.back(1) };
        let declares = ["let", "var", "const", "setting"].contains(&self.back(3))
            || matches!(open[..], [bracket] if self.before[bracket].spelling() == "(" || opener(bracket) == "struct");
        match (last, &open[..]) {
            (".", _) => self.after_dot(),
            ("on", _) => EVENTS.iter().map(|it| Completion::new(it.name, &it.example(), it.doc)).collect(),
            ("go", _) => plain(own.tree.states.iter().map(|state| state.text.as_str()), "state"),
            ("use", []) => {
                plain(self.scripts[1..].iter().map(|script| script.listing.name.as_str()), "script")
            }
            ("let" | "var" | "const" | "setting" | "fn" | "for", _)
            | ("state" | "enum" | "table" | "struct", []) => Vec::new(),
            (":", _) if !declares => self.values(),
            (":" | "->", _) | ("<", _) if last != "<" || matches!(self.back(2), "list" | "map") => {
                let own = self.visible().flat_map(Read::types);
                plain(type_names(), "type").into_iter().chain(own).collect()
            }
            ("scene" | "run" | "save", []) => plain(["var"], "keyword"),
            ("" | "always" | "restart" | "}" | ";", []) => {
                let variables = ["var", "setting", "const", "scene var", "run var", "save var"];
                let others =
                    ["on", "state", "fn", "enum", "struct", "table", "use", "always on", "restart on"];
                plain(others.into_iter().chain(variables), "keyword")
            }
            ("" | "{" | "}", &[brace]) if opener(brace) == "state" => {
                plain(["on", "always on", "restart on"], "keyword")
            }
            _ => self.values(),
        }
    }

    fn after_dot(&self) -> Vec<Completion> {
        let (owner, members) = (self.back(2), self.members(self.back(2)));
        let is_vector = Property::ALL.iter().any(|it| it.name() == owner && Ty::from(it.ty()) == Ty::Vector);
        let (components, is_in_component) = self.components();
        if is_in_component {
            return components;
        } else if let Some(members) = self.members_of_data() {
            return members;
        } else if !members.is_empty() {
            return plain(members.iter().map(String::as_str).chain(["length"]), owner);
        } else if is_vector {
            return plain(["x", "y", "length"], "number");
        }
        let tables = || self.visible().flat_map(|script| &script.tree.tables);
        let is_table = tables().any(|table| table.name.text == owner);
        let columns = tables().filter(|table| !is_table || table.name.text == owner).flat_map(|table| {
            table.columns.iter().map(|column| Completion::new(&column.name.text, &table.name.text, ""))
        });
        let mut items = Vec::new();
        if !is_table {
            items.extend(Property::ALL.iter().copied().map(offers::property));
            let scripts = if owner == "self" { &self.scripts[..1] } else { &self.scripts[..] };
            let is_own = |storage| matches!(storage, Storage::Instance | Storage::Setting);
            items.extend(scripts.iter().flat_map(|script| script.variables(is_own)));
            let takes_who =
                |native: &&Native| native.signature().parameters.iter().any(|it| it.name == "who");
            items.extend(Native::ALL.iter().filter(takes_who).copied().map(offers::native).chain(components));
        }
        if !matches!(owner, "self" | "other") {
            items.extend(
                columns.chain(plain(
                    ["length", "x", "y"].into_iter().take(if is_table { 1 } else { 3 }),
                    "number",
                )),
            );
        }
        items
    }

    /// The `let`s, loop variables and parameters of the blocks that are open, latest first.
    fn locals(&self) -> Vec<Completion> {
        let (mut locals, mut depth, mut in_head) = (Vec::new(), 0usize, false);
        for (at, pair) in self.before.windows(2).enumerate() {
            match (pair[0].spelling(), pair[1].spelling()) {
                (_, "{") => (depth, in_head) = (depth + 1, false),
                (_, "}") => {
                    depth = depth.saturating_sub(1);
                    locals.retain(|&(_, own)| own <= depth);
                }
                ("fn", _) => in_head = true,
                ("let", name) => locals.push((name, depth)),
                (",", name) if self.before[at.saturating_sub(2)].spelling() == "for" => {
                    locals.push((name, depth + 1))
                }
                ("for", name) => locals.push((name, depth + 1)),
                (name, ":" | "=") if in_head && matches!(self.before[at - 1].spelling(), "(" | ",") => {
                    locals.push((name, depth + 1));
                }
                _ => {}
            }
        }
        plain(locals.into_iter().rev().map(|(name, _)| name).filter(|name| !name.is_empty()), "local")
    }

    fn values(&self) -> Vec<Completion> {
        let mut items = Vec::new();
        if let Some((formals, given)) = self.call() {
            let members = given
                .and_then(|at| formals.get(at))
                .iter()
                .flat_map(|it| it.members.clone())
                .collect::<Vec<_>>();
            items.extend(plain(members.iter().map(String::as_str), "member"));
            let is_named_first =
                self.back(1) == "(" && (self.structure(self.back(2)).is_some() || self.back(2) == "sort");
            let named = formals
                .iter()
                .filter(|_| is_named_first || self.back(1) == ",")
                .skip((!is_named_first).into());
            items.extend(
                named.map(|formal| Completion::new(&format!("{}:", formal.name), &formal.detail, "")),
            );
        }
        items.extend(self.locals());
        items.extend(self.scripts[0].variables(|_| true));
        for script in &self.scripts {
            items.extend(script.variables(|storage| {
                storage.is_shared() || (script.is_visible && storage == Storage::Const)
            }));
        }
        items.extend(plain(self.project.values.iter().map(String::as_str), "value"));
        for script in self.visible() {
            items.extend(
                script.tree.functions.iter().map(|function| script.function(function)).chain(script.types()),
            );
            for declared in &script.tree.enums {
                items.extend(plain(
                    declared.members.iter().map(|member| member.text.as_str()),
                    &declared.name.text,
                ));
            }
        }
        let keywords = ["wait", "until", "go", "loop", "repeat", "state"];
        items.extend(plain(keywords.iter().chain(RESERVED).copied().filter(|word| *word != "fn"), "keyword"));
        items.extend(Native::ALL.iter().copied().map(offers::native).chain(offers::built_in()));
        items
    }
}
