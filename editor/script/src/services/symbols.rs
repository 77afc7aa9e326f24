//! Every name in a project's scripts, with what it stands for, as the checker resolved it.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use tickloft_shared::game::FieldCatalog;

use super::declarations::{Declarations, Heading, SymbolKind};
use super::members;
use super::offers::{self, Completion};
use crate::check::{Meaning, Notes, Reference, Sheets, check};
use crate::compile::read_sheets;
use crate::flaw::{Flaws, Span};
use crate::syntax::Unit;
use crate::syntax::lexer::is_word_part;
use crate::typed::Checked;
use crate::types::{Data, Ty, Types};
use crate::{Context, Source};

/// Something that has a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// Its declaration or its signature.
    pub detail: String,
    pub doc: String,
    /// `None` for what is the engine's.
    pub declared: Option<Declaration>,
    /// The first symbol that must have the same name: itself, unless it is a variable that is read as `entity.name`
    /// and that several scripts declare.
    pub group: usize,
    /// An enum's members or a struct's fields. For a variable or a field, those of the type that it holds.
    pub parts: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// From the project's folder.
    pub path: String,
    /// The bytes of its name.
    pub span: Range<usize>,
    /// The byte after it, where a `was` would go.
    pub end: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub span: Range<usize>,
    /// A place in [`Symbols::all`].
    pub symbol: usize,
}

#[derive(Debug, Default)]
pub struct Symbols {
    pub all: Vec<Symbol>,
    /// By the path of a script or of a table's CSV file, and then in the order of its text. Declarations are among them.
    pub occurrences: BTreeMap<String, Vec<Occurrence>>,
}

impl Symbols {
    /// What cannot be read or has no meaning is left out.
    pub fn of<'a>(scripts: impl IntoIterator<Item = Source<'a>>, context: Context) -> Self {
        let mut units = Vec::from_iter(scripts.into_iter().map(Unit::read));
        let (sheets, _) = read_sheets(&mut units, context);
        let (checked, notes) = check(&units, &sheets, context, &mut Flaws::new(units.len()));
        let (symbols, places, of_engine) = Default::default();
        let found = vec![BTreeMap::new(); units.len()];
        let mut index = Index { units: &units, types: &checked.types, symbols, places, of_engine, found };
        (0..units.len()).for_each(|file| index.declare_file(file, &notes.references));
        index.link_parts(&checked, &notes);
        index.add_headers(&sheets);
        notes.references.iter().for_each(|reference| index.add(reference, &checked, context.fields));
        let occurrences = index.found.into_iter().zip(&units).map(|(found, unit)| {
            let each = found.into_iter().map(|(span, symbol)| Occurrence { span: span.range(), symbol });
            (path_of(unit), each.collect())
        });
        // Several tables can be read from one file.
        let mut merged = BTreeMap::<String, Vec<Occurrence>>::new();
        occurrences.for_each(|(path, found): (_, Vec<_>)| merged.entry(path).or_default().extend(found));
        merged.values_mut().for_each(|found| found.sort_by_key(|it| it.span.start));
        Self { all: index.symbols, occurrences: merged }
    }

    pub fn in_file(&self, path: &str) -> &[Occurrence] {
        self.occurrences.get(path).map_or(&[], Vec::as_slice)
    }

    /// The path and the bytes of the first name that stands for something else than the one at its place in `other`,
    /// whose scripts differ from these only in how names are spelled.
    pub fn first_difference<'s>(&'s self, other: &'s Self) -> Option<(&'s str, Range<usize>)> {
        let meaning = |symbols: &'s Self, found: &Occurrence| {
            let symbol = &symbols.all[found.symbol];
            if symbol.declared.is_some() { Ok(symbol.group) } else { Err(&symbol.name) }
        };
        self.occurrences.iter().find_map(|(path, own)| {
            let others = other.in_file(path);
            let differs = |at: &usize| {
                own.get(*at).map(|it| meaning(self, it)) != others.get(*at).map(|it| meaning(other, it))
            };
            let at = (0..own.len().max(others.len())).find(differs)?;
            Some((path.as_str(), own.get(at).or(own.last()).map_or(0..0, |it| it.span.clone())))
        })
    }
}

fn path_of(unit: &Unit) -> String {
    if unit.listing.sheet.is_some() { unit.listing.name.clone() } else { crate::path(&unit.listing.name) }
}

struct Index<'a> {
    units: &'a [Unit],
    types: &'a Types,
    symbols: Vec<Symbol>,
    /// The symbol that is declared at each file and span.
    places: HashMap<(usize, Span), usize>,
    /// The engine's symbols, by their details.
    of_engine: HashMap<String, usize>,
    /// For each file, the symbol at each span.
    found: Vec<BTreeMap<Span, usize>>,
}

impl Index<'_> {
    fn declare(&mut self, file: usize, heading: Heading) -> usize {
        let Heading { name, kind, mut detail, doc, span, whole, parts } = heading;
        let (at, place) = (self.symbols.len(), Span::new(span.start, span.end));
        if matches!(kind, SymbolKind::Enum | SymbolKind::Struct) {
            let shown =
                parts.iter().map(|part| if kind == SymbolKind::Enum { &*part.name } else { &*part.detail });
            detail = format!("{detail} {{ {} }}", Vec::from_iter(shown).join(", "));
        }
        let declared = Declaration { path: path_of(&self.units[file]), span, end: whole.end };
        // A handler's name is its event's.
        let declared = (kind != SymbolKind::Handler).then_some(declared);
        self.symbols.push(Symbol { name, kind, detail, doc, declared, group: at, parts: Vec::new() });
        self.places.insert((file, place), at);
        self.found[file].insert(place, at);
        self.symbols[at].parts = parts.into_iter().map(|part| self.declare(file, part)).collect();
        at
    }

    fn declare_file(&mut self, file: usize, references: &[Reference]) {
        let (unit, types) = (&self.units[file], self.types);
        if unit.listing.sheet.is_some() {
            return;
        }
        let declarations = Declarations::new(&unit.listing.text);
        declarations.of(&unit.tree).into_iter().for_each(|heading| _ = self.declare(file, heading));
        let is_own = |it: &&Reference| {
            it.file == file
                && matches!(it.meaning, Meaning::Declared(own, span) if (own, span) == (file, it.span))
        };
        let locals = BTreeMap::from_iter(references.iter().filter(is_own).map(|it| (it.span, it.ty)));
        for (span, ty) in locals {
            if !self.places.contains_key(&(file, span)) {
                let name = unit.listing.text[span.range()].to_owned();
                let detail = format!("let {name}: {}", types.name(ty));
                let doc = declarations.comment(declarations.keywords_before(span).start);
                let (kind, whole) = (SymbolKind::Local, span.range());
                self.declare(
                    file,
                    Heading { name, kind, detail, doc, span: span.range(), whole, parts: Vec::new() },
                );
            }
        }
    }

    /// The members or the fields of a type, or of the items of one.
    fn parts_of(&self, ty: Ty, notes: &Notes) -> Vec<usize> {
        match (notes.parts.get(&ty), self.types.data(ty)) {
            (Some((file, names)), _) => {
                names.iter().filter_map(|name| self.places.get(&(*file, name.span)).copied()).collect()
            }
            (_, Some(Data::Map(key, value, _))) => {
                [self.parts_of(key, notes), self.parts_of(value, notes)].concat()
            }
            (_, Some(Data::Array(item, _) | Data::List(item, _))) => self.parts_of(item, notes),
            _ => Vec::new(),
        }
    }

    fn link_parts(&mut self, checked: &Checked, notes: &Notes) {
        let types = self.types;
        let variables = checked.variables.iter().map(|it| (it.file, it.name.span, it.ty));
        let fields = notes.parts.iter().flat_map(|(ty, (file, names))| {
            names.iter().zip(types.fields(*ty)).map(|(name, field)| (*file, name.span, field.ty))
        });
        for (file, span, ty) in variables.chain(fields) {
            if let Some(&at) = self.places.get(&(file, span)) {
                self.symbols[at].parts = self.parts_of(ty, notes);
            }
        }
    }

    /// The titles of a CSV file's columns, where they are spelled as the table has them.
    fn add_headers(&mut self, sheets: &Sheets) {
        for (&(file, name), (unit, sheet)) in sheets {
            let first_cell = sheet.rows.first().and_then(|row| row.first()).map_or(0, |cell| cell.span.start);
            let above = &sheet.text[..sheet.text[..first_cell].rfind('\n').unwrap_or(0)];
            for column in self.places.get(&(file, name)).map_or(&[][..], |&table| &self.symbols[table].parts)
            {
                let title = &self.symbols[*column].name;
                let is_cell = |at: &usize| {
                    let (before, after) = (&above[..*at], &above[at + title.len()..]);
                    !before.trim_end_matches(' ').ends_with(is_word_part)
                        && !after.trim_start_matches(' ').starts_with(is_word_part)
                };
                let found = above.rmatch_indices(title.as_str()).map(|(at, _)| at).find(is_cell);
                self.found[*unit].extend(found.map(|at| (Span::new(at, at + title.len()), *column)));
            }
        }
    }

    fn add(&mut self, reference: &Reference, checked: &Checked, fields: &FieldCatalog) {
        let &Reference { file, span, ref meaning, .. } = reference;
        let symbol = match *meaning {
            Meaning::Declared(file, span) => self.places.get(&(file, span)).copied(),
            Meaning::OfEntity(field) => {
                let declarers = checked.variables.iter().filter(|it| it.field == Some(field));
                let place = |file: usize, span: Span| Some((file, *self.places.get(&(file, span))?));
                let all = Vec::from_iter(declarers.filter_map(|it| place(it.file, it.name.span)));
                let first = all.iter().map(|(_, at)| *at).min().unwrap_or(0);
                all.iter().for_each(|(_, at)| self.symbols[*at].group = first);
                all.iter().find(|(own, _)| *own == file).or(all.first()).map(|(_, at)| *at)
            }
            _ => self.engine_symbol(reference, fields),
        };
        if let Some(symbol) = symbol {
            self.found[file].entry(span).or_insert(symbol);
        }
    }

    fn engine_symbol(&mut self, reference: &Reference, fields: &FieldCatalog) -> Option<usize> {
        let name = &self.units[reference.file].listing.text[reference.span.range()];
        let typed = |name: &str| match reference.ty {
            Ty::Nothing => name.to_owned(),
            ty => format!("{name}: {}", self.types.name(ty)),
        };
        let (kind, Completion { detail, doc, .. }) = match &reference.meaning {
            Meaning::Native(native) => (SymbolKind::Function, offers::native(*native)),
            Meaning::Method(method) => (SymbolKind::Function, members::method(method)),
            Meaning::Argument(native) => {
                let signature = native.signature();
                let parameter = signature.parameters.iter().find(|it| it.name == name)?;
                let doc = format!("A parameter of `{}`. {}", signature.name, signature.doc.trim());
                (SymbolKind::Parameter, Completion::new(name, &offers::parameter(parameter), &doc))
            }
            Meaning::Property(property) => {
                let offer = offers::property(*property);
                (SymbolKind::Property, Completion { detail: format!("{name}: {}", offer.detail), ..offer })
            }
            Meaning::Component(path) => {
                let kind = if path.contains('.') { SymbolKind::Property } else { SymbolKind::Component };
                (kind, Completion::new(name, &typed(path), fields.get(path).map_or("", |field| &field.doc)))
            }
            Meaning::BuiltIn => {
                let doc = offers::built_in().find(|it| it.label == name).map(|it| it.doc).unwrap_or_default();
                let kind = match reference.ty {
                    Ty::Nothing => SymbolKind::Enum,
                    Ty::Enum(at) if self.types.enums[at].member(name).is_some() => SymbolKind::Member,
                    _ => SymbolKind::Local,
                };
                (kind, Completion::new(name, &typed(name), &doc))
            }
            Meaning::Declared(..) | Meaning::OfEntity(_) => return None,
        };
        let (next, name) = (self.symbols.len(), name.to_owned());
        let at = *self.of_engine.entry(format!("{detail}{doc}")).or_insert(next);
        let symbol = Symbol { name, kind, detail, doc, declared: None, group: next, parts: Vec::new() };
        self.symbols.extend((at == next).then_some(symbol));
        Some(at)
    }
}

impl Symbol {
    /// The engine's function of this name, for a name that the checker has not reached or that it treats specially.
    pub fn of_engine(name: &str) -> Option<Completion> {
        let natives = tickloft_shared::bytecode::Native::ALL.iter().copied();
        let native = natives.filter(|it| it.signature().name == name).map(offers::native);
        native.chain(offers::built_in()).find(|it| it.label == name)
    }
}
