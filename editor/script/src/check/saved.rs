//! The names by which saves know members of enums and rows of tables, and the values that hold them or are indexed
//! by them.

use std::collections::{BTreeMap, BTreeSet};

use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::Member;

use super::declared::Lazy;
use super::{Checker, Frame};
use crate::Mention;
use crate::flaw::{Flaw, Span};
use crate::syntax::tree::{Name, Table};
use crate::typed::{Expr, FunctionId, GIVE_A_KEY, Kind, MemberUse, Path, Root, SavedNames};
use crate::types::{Const, Known, Ty};

#[derive(Default)]
pub struct Gathered {
    names: SavedNames,
    /// The tables whose rows have been given their names, or are being given them.
    named: BTreeSet<usize>,
    /// For each parameter that is data, what is handed to it.
    lent: BTreeMap<Root, BTreeSet<(Root, Path)>>,
}

fn is_distinct(names: &[String]) -> bool {
    BTreeSet::from_iter(names).len() == names.len()
}

impl SavedNames {
    /// False if that type is known to index it already.
    fn add_index(&mut self, place: (Root, Path), index: MemberUse) -> bool {
        let known = self.indices.entry(place).or_default();
        let is_new = known.iter().all(|other| other.ty != index.ty);
        known.extend(is_new.then_some(index));
        is_new
    }
}

impl Checker<'_> {
    /// The variable or the parameter that an expression is a part of, and the way to it.
    pub(super) fn place_of(&self, expr: &Expr) -> Option<(Root, Path)> {
        let (root, mut path) = match expr.root().kind {
            Kind::Variable(variable) => (Root::Variable(variable), Path::new()),
            Kind::Value(value, _) => (Root::Value(value), Path::new()),
            Kind::Local(local) => self.frame.locals[local.0].1.place.clone()?,
            _ => return None,
        };
        let steps = expr.owners().filter(|it| it.owner().is_some());
        let steps: Vec<_> =
            steps.map(|it| if let Kind::Field(_, field) = it.kind { Some(field) } else { None }).collect();
        path.extend(steps.into_iter().rev());
        Some((root, path))
    }

    pub(super) fn note_index(&mut self, array: &Expr, index: &Expr) {
        if let (Ty::Enum(_) | Ty::Row(_), Some(place)) = (index.ty, self.place_of(array)) {
            self.saved
                .names
                .add_index(place, MemberUse { ty: index.ty, file: self.frame.file, span: index.span });
        }
    }

    pub(super) fn note_lent(&mut self, argument: &Expr, function: FunctionId, parameter: usize) {
        let place = self.place_of(argument);
        self.saved.lent.entry(Root::Parameter(function, parameter)).or_default().extend(place);
    }

    /// What indexes a parameter also indexes all that is handed to it.
    pub(super) fn saved_names(&mut self) -> SavedNames {
        let Gathered { mut names, lent, .. } = std::mem::take(&mut self.saved);
        let uses =
            names.indices.iter().flat_map(|(place, uses)| uses.iter().map(|index| (place.clone(), *index)));
        let mut open: Vec<_> = uses.collect();
        while let Some(((root, path), index)) = open.pop() {
            for (source, way) in lent.get(&root).into_iter().flatten() {
                let place = (*source, [&way[..], &path].concat());
                open.extend(names.add_index(place.clone(), index).then_some((place, index)));
            }
        }
        for (at, known) in self.types.enums.iter().enumerate() {
            // The engine's enums, and a script's states.
            let plain =
                || known.members.iter().map(|name| Member { name: name.clone(), was: None }).collect();
            names.members.entry(Ty::Enum(at)).or_insert_with(plain);
        }
        names
    }

    /// Reports each `was` that would make two members, rows or fields one to a save.
    pub(super) fn distinct_in_saves(&mut self, ids: &[&str], was: &[Option<Name>]) {
        let mut counts = BTreeMap::<&str, usize>::new();
        ids.iter().for_each(|id| *counts.entry(id).or_default() += 1);
        for was in was.iter().flatten().filter(|was| counts.get(was.text.as_str()) > Some(&1)) {
            let flaw = Flaw::new(was.span, format!("saves would know two of these as `{}`", was.text));
            self.report(flaw.help("give the other one another name, or a `was` of its own"));
        }
    }

    pub(super) fn name_members(&mut self, ty: Ty, names: Vec<String>, was: &[Option<Name>]) {
        let member = |(at, name)| Member {
            name,
            was: was.get(at).and_then(|was: &Option<Name>| Some(was.as_ref()?.text.clone())),
        };
        let members: Vec<_> = names.into_iter().enumerate().map(member).collect();
        self.distinct_in_saves(&Vec::from_iter(members.iter().map(Member::saved_id)), was);
        self.saved.names.members.insert(ty, members);
    }

    /// A column's type and its cells.
    fn cells(&mut self, table: usize, column: usize) -> Option<(Ty, Vec<Const>)> {
        // One that is being worked out holds rows, which name no row.
        if self.declared.get(&Lazy::Column(table, column)).is_some_and(Option::is_none) {
            return None;
        }
        let declared = self.declared(Lazy::Column(table, column), &self.tables[table].1.columns[column].name);
        let (ty, Known::Parts(cells)) = (self.types.data(declared.ty)?.item(), declared.start) else {
            return None;
        };
        // A built text is known by its characters, as a `text` is.
        let letters = |cell: &Known| {
            String::from_iter(cell.listed().iter().filter_map(|it| char::from_u32(it.as_number() as u32)))
        };
        if self.types.text_capacity(ty).is_some() {
            return Some((
                Ty::TEXT,
                cells.iter().map(|cell| Const::Name(RefKind::Text, letters(cell).into())).collect(),
            ));
        }
        Some((ty, cells.iter().map(Known::constant).collect()))
    }

    /// A column's type and its cells as names. `None` if a cell is `none`, or the column has a mistake.
    fn cell_names(&mut self, table: usize, column: usize) -> Option<(Ty, Vec<String>)> {
        let (ty, cells) = self.cells(table, column)?;
        let name = |cell: &Const| match (cell, ty) {
            (Const::Name(_, name), _) => Some(name.to_string()),
            (Const::Set(_, names), _) => Some(names.join(" | ")),
            (_, Ty::Ref(_) | Ty::Set(_) | Ty::Entity | Ty::Row(_) | Ty::Data(_)) => None,
            (Const::Word(word), Ty::Enum(at)) => match self.saved.names.members.get(&ty) {
                Some(members) => Some(members.get(word.as_number() as usize)?.saved_id().to_owned()),
                None => self.types.enums[at].members.get(word.as_number() as usize).cloned(),
            },
            (Const::Word(word), Ty::Vector) => Some(word.as_vector().to_string()),
            (Const::Word(word), _) => Some(word.as_number().to_string()),
        };
        Some((ty, cells.iter().map(name).collect::<Option<_>>()?))
    }

    /// Rows are named by the declared key, or else by the first column of distinct names or texts, or else by a
    /// distinct first column.
    pub(super) fn name_rows(&mut self, at: usize) {
        if self.saved.named.insert(at) {
            self.in_frame(Frame { file: self.tables[at].0, ..Frame::default() }, |this| {
                this.find_row_names(at)
            });
        }
    }

    pub(super) fn row_names(&self, table: usize) -> Option<Vec<&str>> {
        Some(self.saved.names.members.get(&Ty::Row(table))?.iter().map(|row| row.name.as_str()).collect())
    }

    fn find_row_names(&mut self, at: usize) {
        let Table { columns, key, was, name, from, .. } = self.tables[at].1;
        let was = &match (from, self.sheet(at)) {
            (_, Some((_, sheet))) => Self::former_names(sheet),
            (Some(_), None) => return,
            (None, None) => was.clone(),
        };
        let mut distinct = |column| {
            let (ty, names) = self.cell_names(at, column).filter(|(_, names)| is_distinct(names))?;
            Some((ty, names, column))
        };
        let found = match *key {
            Some(key) => distinct(key),
            None => (0..columns.len())
                .find_map(|column| distinct(column).filter(|(ty, ..)| matches!(ty, Ty::Ref(_) | Ty::Enum(_))))
                .or_else(|| columns.first().and_then(|_| distinct(0))),
        };
        if let Some((_, names, column)) = found {
            let keys = self.renamable_rows(at, column, was);
            self.saved.names.keys.insert(at, keys);
            self.in_sheet(at, |this| this.name_members(Ty::Row(at), names, was));
        } else if let (Some(key), Some((_, sheet))) = (key, self.sheet(at)) {
            if sheet.rows.is_empty() {
                return;
            }
            let mut seen = BTreeSet::new();
            let cell = sheet
                .rows
                .iter()
                .map(|row| &row[*key])
                .find(|cell| cell.text.is_empty() || !seen.insert(&cell.text));
            let (span, what) = cell.map_or((0..0, "the keys are not all distinct".to_owned()), |cell| {
                (
                    cell.span.clone(),
                    if cell.text.is_empty() {
                        "this row has no key".into()
                    } else {
                        format!("an earlier row has the key `{}`", cell.text)
                    },
                )
            });
            self.in_sheet(at, |this| {
                this.report(
                    Flaw::new(Span::new(span.start, span.end), what).help("give each row a key of its own"),
                )
            });
        } else if let Some(key) = key {
            let flaw = Flaw::new(
                columns[*key].name.span,
                format!("this key does not tell the rows of `{}` apart", name.text),
            );
            self.report(flaw.help("give each row a key of its own"));
        } else if let Some(was) = was.iter().flatten().next() {
            let flaw = Flaw::new(was.span, format!("the rows of `{}` have no names", name.text));
            self.in_sheet(at, |this| this.report(flaw.help(GIVE_A_KEY)));
        }
    }

    /// The rows of a table that are known by a name of the project's, such as a prefab's, and have no `was`.
    fn renamable_rows(&mut self, at: usize, column: usize, was: &[Option<Name>]) -> Vec<Mention> {
        let ((file, table), (_, cells)) =
            (self.tables[at], self.cells(at, column).unwrap_or((Ty::Wrong, Vec::new())));
        let (file, ends): (_, Vec<_>) = match self.sheet(at) {
            Some((file, sheet)) => (file, sheet.rows.iter().map(|row| row[column].span.end).collect()),
            None => (file, table.rows.iter().map(|row| row[column].span.end).collect()),
        };
        let rows = cells.iter().zip(ends).zip(was).filter_map(|((cell, end), was)| {
            let (Const::Name(kind, name), None) = (cell, was) else { return None };
            Some(Mention::new(&self.units[file].listing, Span::new(end, end), *kind, name))
        });
        rows.collect()
    }
}
